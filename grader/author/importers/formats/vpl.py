"""Moodle VPL's cases. Each becomes a test with `expect`, worth what VPL takes off for it."""

import math
import re
from collections.abc import Sequence

from grader.author.importers.course import Course, text_of
from grader.author.importers.draft import Draft
from grader.author.importers.formats.regexes import from_posix
from grader.author.importers.formats.vpl_cases import LATER_TAGS, Case, read_cases
from grader.author.importers.hand_in import language_among
from grader.languages import language_of
from grader.output.loose import EARLIER_NUMBERS
from grader.spec.tests import Compare, Defaults, Expected, FileFrom, Files, ScriptedGame
from grader.text import count, listing, some_of

_USUAL_RANGE, _WIDE_RANGE = 10, 100
_TOLERANCE = Compare(relative_tolerance=0.0001)
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_ARGUMENT = re.compile(r"""'([^']*)'?|"([^"]*)"?|([^ ]+)""")


def find(course: Course) -> Sequence[str]:
    named = course.find("vpl_evaluate.cases", "execution*/vpl_evaluate.cases")
    return named or [one for one in course.find("*.cases", "*.vpl") if "/" not in one]


def read(course: Course) -> Draft:
    path, *others = find(course)
    if others:
        raise course.error(path, f"{others[0]} has cases too; give the file of one assignment")
    draft, folder = Draft(), path.rpartition("/")[0]
    _check_scripts(course.under(folder), draft)
    found = read_cases(course.text(path))
    if not found.cases:
        raise course.error(path, 'this has no case; one starts with "case ="')
    amounts = [_amount(case, course, path) for case in found.cases]
    plain = [amount for amount, is_share in filter(None, amounts) if not is_share]
    top = _WIDE_RANGE if max(plain, default=0) > _USUAL_RANGE else _USUAL_RANGE
    for number, (case, amount) in enumerate(zip(found.cases, amounts, strict=True), 1):
        points = top / len(found.cases)
        if amount:
            points = min(amount[0] * top / 100 if amount[1] else amount[0], top)
        try:
            _add(case, case.name or f"Test {number}", round(points, 4), draft)
        except ValueError as error:
            raise course.error(path, f"in this case, {error}", case.line) from None
    total = sum(item.points for item in draft.rubric)
    if not math.isclose(total, top):
        draft.keys["out_of"] = top
    if total < top - 0.01:  # VPL gives nothing for a program that does not compile.
        draft.add("compiles", 0, check="compiles", gate=True)
    draft.keys["compare"] = Compare(forgive=("carriage-returns", "prompts"))
    if files := _data_files(course.under(folder), course.text(path), draft):
        draft.keys["defaults"] = Defaults(files=files)
    if language_among([*course.files, *course.solution]) is None:
        draft.keys["languages"] = ("c", "cpp", "python", "java")
    draft.carried_over.append(
        f"The file does not give the activity's maximum grade, so it is taken as {top}."
    )
    if len(sources := [one for one in course.files if language_of(one)]) > 1:
        draft.not_carried_over.append(
            f'If VPL adds any of {some_of(sources)} to each hand-in, list those under "build.provided".'
        )
    for lines, what in (
        (found.unknown, "VPL does not know the tag either, so it is passed over"),
        (
            found.misplaced,
            "the setting is applied, though VPL takes it for more of the value above",
        ),
    ):
        if lines:
            draft.not_carried_over.append(
                f"{path}, {count(len(lines), 'line')} from line {lines[0]} on: {what}."
            )
    return draft


def _check_scripts(course: Course, draft: Draft) -> None:
    """Refuses a course whose own script takes the place of VPL's evaluator."""
    for path in course.find("vpl_evaluate.sh", "vpl_run.sh"):
        if not re.search(r"(?m)^\s*[^#\s]", course.text(path)):
            continue
        if "evaluate" in path.lower():
            raise course.error(
                path,
                "this script decides VPL's grade; to use only the cases, give their file alone",
            )
        draft.not_carried_over.append(
            f'{path} is not run. Put any flags that it has under "build".'
        )


def _amount(case: Case, course: Course, path: str) -> tuple[float, bool] | None:
    """Returns a case's own reduction, and whether that is a percentage. No number counts as 0."""
    if (text := case.settings.get("gradereduction")) is None:
        return None
    amount = float(found[0]) if (found := _NUMBER.match(text)) else 0
    if amount < 0:
        raise course.error(path, "failing this case would raise the grade", case.line)
    return amount, text.endswith("%")


def _add(case: Case, name: str, points: float, draft: Draft) -> None:
    """Adds a case's item. Raises ValueError if the file cannot be carried over."""
    settings = case.settings
    if settings.get("variation"):
        raise ValueError(
            "each student has a variation of their own; make a file for each variation"
        )
    if later := [tag for tag in LATER_TAGS if tag in settings]:
        raise ValueError(f'"{listing(later)}" is for GIOTES; only VPL\'s default evaluator is read')
    expect = [_expected(one) for one in case.outputs]
    if "expectedexitcode" in settings:
        if not (status := re.match(r"\d+", settings["expectedexitcode"])):
            raise ValueError("the expected exit code is no number from 0 to 255")
        expect.append(Expected(exit_status=int(status[0])))
    if other := settings.get("programtorun"):
        draft.add_manual(name, points, f"it runs {other} in place of the student's program")
    elif not expect:
        draft.add_manual(name, points, "it has no output, so VPL fails every program")
    else:
        arguments = _ARGUMENT.findall(settings.get("programarguments", ""))
        game = ScriptedGame(
            name=name,
            # VPL shows the message in place of the input and the output.
            hidden=bool(settings.get("failmessage")),
            message=settings.get("failmessage", ""),
            arguments=tuple(map("".join, arguments)),
            input=case.input,
            expect=expect[0] if len(expect) == 1 else tuple(expect),
        )
        draft.add(name, points, game)


def _expected(output: str) -> Expected:
    """Tells the kind of an output by its look, as VPL does."""
    text = output.strip(" \t\n\r\f\v")
    if exact := re.fullmatch(r'"(.*)"|\*"(.+)"', text, re.S):
        return Expected(text=exact[1], ends_with=exact[2])
    if len(text) > 2 and (regex := re.fullmatch(r"/(.*)/([^/]*)", text, re.S)):
        if set(regex[2]) - set("im "):
            raise ValueError('a regular expression may have only "i" and "m" after it')
        return Expected(regex=from_posix(regex[1], "i" in regex[2], "m" in regex[2]))
    numbers = text.replace("*", " ").split()
    if not all(map(_NUMBER.fullmatch, numbers)):
        return Expected(words=text)
    numbers = [re.sub(r"\.(?!\d)", ".0", one) for one in numbers]
    is_whole = all(one.lstrip("+-").isdecimal() for one in numbers)
    listed = [EARLIER_NUMBERS, *numbers] if text.startswith("*") else numbers
    return Expected(numbers=" ".join(listed), compare=None if is_whole else _TOLERANCE)


def _data_files(course: Course, cases: str, draft: Draft) -> Files:
    """Carries the files beside the cases that a case or a source names."""
    everything = {**course.files, **course.solution}
    named = "\n".join(
        [cases, *(text_of(data) for one, data in everything.items() if language_of(one))]
    )
    return {
        path: FileFrom(path=draft.carry(f"files/{path}", data))
        for path, data in course.files.items()
        if re.fullmatch(r"\w[\w .-]*\.\w+", path) and path in named
        if not (language_of(path) or path.lower().endswith((".h", ".hpp", ".cases", ".vpl")))
    }
