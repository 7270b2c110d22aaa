"""`suites` with `runner: command`, such as a linter. It runs in the sandbox, among the student's sources."""

import re
import sys
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.checks.suites.check import split_of
from grader.checks.suites.files import files_of
from grader.errors import GraderError, without_quotes
from grader.judge.check import Check, Needs, RunContext
from grader.languages.build import Build
from grader.results.findings import Failure
from grader.run.machine import find_command
from grader.run.tools import ToolResult
from grader.spec.model import Spec
from grader.spec.tests import Suite
from grader.text import decode, shorten

_MAX_OUTPUT = 6000
_NOT_STARTED = re.compile(
    r"\S*python\S*: No module named.*|.*: (?:command )?not found$|.*error while loading shared.*",
    re.M,
)


class CommandSuites(Check):
    @staticmethod
    def applies_to(spec: Spec) -> bool:
        return any(suite.command for suite in spec.suites)

    def decides(self) -> Collection[str]:
        return [suite.item for suite in self.spec.suites if suite.command]

    def needs(self) -> Needs:
        # The third word is the tool's name in `{python} -m NAME`.
        return Needs(commands=[word for suite in self.spec.suites for word in suite.command[:3]])

    def judge(self, play: RunContext) -> None:
        for suite in self.spec.suites:
            if not suite.command:
                continue
            sources, given = play.build.stored_sources, files_of(suite, self.assignment)
            own = [name for name in sources.files if name not in sources.provided]
            # Without the student's data files, since one could be the command's settings.
            with play.build.copy(type(play.build), sources._replace(data=given)) as copy:
                for name, data in given.items():
                    (copy.folder / name).write_bytes(data)
                result = _run(copy, [*_words(suite.command, own)], given)
                output = decode(result.log).replace(f"{copy.folder}/", "").strip()
            # What runs beside hidden tests can print them.
            is_hidden = suite.hidden or play.shared.once(split_of).refuses(suite)
            if not result.succeeded and (trouble := _NOT_STARTED.match(output)):
                with without_quotes(is_hidden):
                    raise GraderError(
                        f'the command of "{suite.item}" could not start: {shorten(trouble[0], 200)}'
                    )
            play.verdict.passed(suite.item)
            if not result.succeeded:
                failure = _failure(play.build, replace(suite, hidden=is_hidden), result, output)
                play.verdict.fail_with(suite.item, [failure])


def _words(command: Sequence[str], own: Sequence[str]) -> Iterator[str]:
    """Yields the words of the command, with its blanks filled in."""
    names = [name if name[0].isalnum() else f"./{name}" for name in own]
    for word, following in zip(command, (*command[1:], ""), strict=True):
        if word == "{python}":
            yield sys.executable
            if following == "-m":
                yield "-I"  # A student's file must not stand in for the module that is run.
        elif word == "{sources}":
            yield from names
        else:
            yield word.replace("{source}", names[0])


def _run(build: Build, words: Sequence[str], given: Collection[str]) -> ToolResult:
    is_given = words[0].removeprefix("./") in given
    if (tool := str(build.folder / words[0]) if is_given else find_command(words[0])) is None:
        raise GraderError(f'the spec needs the command "{words[0]}", which is not installed')
    if is_given:
        Path(tool).chmod(0o755)
    access = build.machine.access([] if is_given else [tool])
    if Path(tool).parent == Path(sys.executable).parent:
        # A tool in the grader's own environment needs all of that, and the Python behind it.
        settings = [*Path(sys.prefix).glob("pyvenv.cfg")]
        folders = [str(Path(sys.prefix, name)) for name in ("bin", "lib")]
        access = build.machine.access([sys.executable, *folders], settings)
    return build.run_tool([tool, *words[1:]], False, access).result()


def _failure(build: Build, suite: Suite, result: ToolResult, output: str) -> Failure:
    named = (one for one in suite.command if one not in ("{python}", "-m"))
    name = Path(next(named, sys.executable)).name
    if result.ending.is_runaway:
        return Failure(
            f"{name} was stopped at its {result.ending.value.replace('-', ' ')}.",
            hidden=suite.hidden,
        )
    files = "|".join(map(re.escape, build.stored_sources.files))
    found = re.search(rf"(?m)^(?:\./)?({files}):(\d{{1,9}})\b.*", output)
    first = found[0] if found else output.partition("\n")[0] or f"it exits with {result.code}"
    return Failure(
        f"{name} reports: {shorten(first, 300)}",
        file=build.shown_names.get(found[1], found[1]) if found else "",
        line=int(found[2]) if found else 0,
        hidden=suite.hidden,
        output=shorten(output, _MAX_OUTPUT) if output != first else "",
    )
