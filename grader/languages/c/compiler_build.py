"""Runs a compiler of gcc's kind on a program: its flags, its inputs, its messages and its outputs."""

import dataclasses
import functools
import re
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tree_sitter import Node

from grader.errors import GraderError
from grader.languages.build import Build
from grader.languages.c.messages import in_gnu_words, placed, read_compiler_log
from grader.languages.c.preprocessed import Preprocessed
from grader.languages.c.toolchain import Toolchain
from grader.languages.hints import advised
from grader.results.findings import Diagnostic
from grader.run.executable import Executable
from grader.run.tools import ToolResult, ToolRun
from grader.source.facts import Facts, Unit
from grader.text import decode

# Macros can blow a small source up; past this it is not a first-year program.
_MAX_EXPANSION = 8
_OUR_TROUBLE = re.compile(
    rb"No space left on device|Disk quota exceeded|cannot execute '|Killed signal|Cannot allocate memory"
    rb"|(?m:^[^\s:]+: error: (?:unrecognized command.line option|unknown argument).*)"
    rb"|(?m:^error: invalid value '.*' in '-std=.*)"
)
# Compilers from before 2024 know C23 only by these names, which the later ones still take.
_OLDER_SPELLINGS = {"-std=c23": "-std=c2x", "-std=gnu23": "-std=gnu2x"}
# What the library cannot do with a stream of ours; and what runtime/endless.c cannot follow.
_NEEDS_REAL_STDIN = re.compile(rb"\b(?:freopen|wcin|\w{0,2}wscanf|f?getw[cs]|getwchar|fwide)\b")
_HAS_HIDDEN_STATE = re.compile(rb"\b(?:exec[lv]\w{0,2}|mmap|timer_create|SIGVTALRM|freopen)\b")
FATAL_WARNINGS = ("-Werror", "-pedantic-errors")
_TURNS_ON_WARNINGS = re.compile(r"-W(?!no-|l,)|-pedantic")


def without_warnings(flags: Iterable[str]) -> list[str]:
    """Returns the flags but for those that turn warnings on, to which only the program is held."""
    return [flag for flag in flags if not _TURNS_ON_WARNINGS.match(flag)]


class RefillableInputs(NamedTuple):
    arguments: list[str]
    is_watchable: bool
    """Whether runtime/reads.c can see every read of what may be unset."""


class CompilerBuild(Build):
    tools: Toolchain
    headers_kb = 1024
    """Room for the system's headers in a preprocessed file."""
    standard_names_only = False
    """Whether the library's names beyond standard C are left to the student."""
    is_refilled_copy = False
    """Whether it is one of the copies of `filling.py`, which have fill calls of their own."""

    def unit_of(self, text: Preprocessed) -> Unit:
        return text.unit()

    def syntax_tree(self, source: bytes) -> Node:
        assert self.language.grammar is not None
        return self.language.grammar.parse(source)

    def build_like(self, other: "CompilerBuild") -> None:
        """Takes over what compiling another copy of the program has found out."""
        self.standard_names_only = other.standard_names_only

    @property
    def originals(self) -> list[str]:
        """The compiler's arguments for the sources as the student wrote them."""
        return ["-x", self.tools.dialect.compile_as, *self.programs]

    @property
    def inputs(self) -> list[str]:
        """The compiler's arguments for what is built, which a subclass may have prepared."""
        return self.originals

    def refillable_inputs(self) -> RefillableInputs | None:
        """Returns inputs in which a fill reaches all that may be used unset, if there can be any."""
        return None

    @property
    def own_files(self) -> set[str]:
        return {*self.sources.files, *self.shown_names}

    @property
    def is_strict(self) -> bool:
        """Whether the spec makes warnings errors."""
        return any(flag in FATAL_WARNINGS for flag in self.spec.build.flags)

    @functools.cached_property
    def executable(self) -> Executable:
        return self.executable_of(".plain")

    def executable_of(self, output: str) -> Executable:
        """Returns the executable for a file that `link` has made."""
        # The sandbox lets no one change a file's mode, the linker included.
        (path := self.folder / output).touch()
        path.chmod(0o755)
        name = f"./{Path(self.spec.file or self.sources.programs[0]).stem}"
        return self.runnable(
            [f"../{self.folder.name}/{output}"],
            [path],
            name=name,
            server="checked",
            notices="start" if self.uses(_NEEDS_REAL_STDIN) else "all",
            environment={"GRADER_UNWATCHED": "1"} if self.uses(_HAS_HIDDEN_STATE) else {},
        )

    def uses(self, names: re.Pattern[bytes]) -> bool:
        """Whether any of the program's files holds the pattern."""
        return any(map(names.search, self.sources.files.values()))

    def diagnostics(self, log: bytes) -> tuple[Diagnostic, ...]:
        own = {name: self.sources.files[name] for name in self.sources.programs}
        found = (placed(one, own) for one in read_compiler_log(decode(log), self.shown_names))
        return advised(found, self.language.hints, self.line_at)

    def shown_log(self, log: bytes) -> str:
        log = log.replace(bytes(self.tools.folder), b"grader")
        return super().shown_log(
            re.sub(rb"(?:\./)?(?:cc\w{6}|\S+-[0-9a-f]{6})\.o\b", b"program.o", log)
        )

    def compiled_facts(self) -> Facts:
        """Returns the facts of the text that the compiler saw, if that was parsed."""
        return Facts()

    def flags(self) -> list[str]:
        """Returns the flags that every run of the compiler gets, with the spec's after ours."""
        tools, options = self.tools, self.spec.build
        flags = list(tools.flags)
        if self.is_strict:
            flags = [flag for flag in flags if flag not in tools.dialect.lenient_flags]
        # Old C defines a global in several files. But the linker takes such a global for
        # undefined, and would wrap one that is named `time`.
        flags.append("-fcommon" if len(self.programs) > 1 else "-fno-common")
        folders = {str(PurePosixPath(name).parent) for name in self.sources.files}
        if self.sources.provided or len(folders) > 1:
            for folder in sorted(folders):
                flags += [f"-iquote{folder}", f"-idirafter{folder}"]
        if self.standard_names_only:
            flags += ["-D__STRICT_ANSI__", "-fno-builtin"]
        if options.windows_habits:
            flags += ["-idirafter", f"{tools.folder}/windows", "-Derrno_t=int"]
        flags += self.dialect_flags()
        flags += [_OLDER_SPELLINGS.get(flag, flag) for flag in options.flags]
        if tools.is_clang:
            flags.append("-Qunused-arguments")
        return flags

    def dialect_flags(self) -> Iterable[str]:
        return ()

    def preprocess(self, name: str, output: str, flags: Sequence[str]) -> tuple[ToolResult, bytes]:
        """Runs the preprocessor on one file. Returns its result, and the text if it succeeded."""
        language = ["-x", self.tools.dialect.compile_as]
        result = self.result_of(
            self.run_compiler([*self.flags(), *flags, "-E", "-dI", *language, name, "-o", output])
        )
        if not result.succeeded:
            return result, b""
        limit_kb = self.spec.limits.source_kb * _MAX_EXPANSION + self.headers_kb
        if (self.folder / output).stat().st_size > limit_kb << 10:
            refusal = ToolResult(result.ending, 1, b"error: macros make this source far too large")
            return refusal, b""
        return result, (self.folder / output).read_bytes()

    def run_compiler(self, arguments: Sequence[str]) -> ToolRun:
        # In ASCII, since its messages are parsed.
        return self.run_tool([self.tools.compiler, *arguments], LC_ALL="C")

    def result_of(self, run: ToolRun) -> ToolResult:
        """Waits for a run's result. Raises `GraderError` if the machine is why it failed."""
        result = run.result()
        result = dataclasses.replace(result, log=in_gnu_words(result.log))
        if not result.succeeded and (trouble := _OUR_TROUBLE.search(result.log)):
            raise GraderError(f"the compiler could not work: {decode(trouble[0])}")
        return result

    def link(
        self, output: str, flags: Sequence[str], first: Sequence[str] = (), own: Sequence[str] = ()
    ) -> ToolRun:
        """Starts compiling and linking `output`. `own` takes the place of the usual inputs."""
        own = own or self.inputs
        runtime = self.tools.runtime(self.spec.build.windows_habits)
        libraries = [flag for flag in self.spec.build.flags if flag.startswith("-l")]
        # The spec's flags go after our warnings, so that it can turn one off.
        early = [flag for flag in flags if flag.startswith("-W")]
        late = [flag for flag in flags if flag not in early]
        inputs = [*first, *own, "-x", "none", *runtime]
        if self.tools.dialect.runtime_flags and not self.tools.can_wrap:
            inputs = [*runtime, *first, *own, "-x", "none"]  # See runtime/start.c.
        inputs += ["-lm", *libraries]
        linkers = [flag for flag in self.flags() if flag.startswith("-fuse-ld")]
        if linkers == ["-fuse-ld=gold"]:
            inputs += _gold_flags(self.spec.build.flags)
        return self.run_compiler(["-pipe", *early, *self.flags(), *late, *inputs, "-o", output])


def _gold_flags(spec_flags: Sequence[str]) -> list[str]:
    """Returns the flags that only the gold linker gets."""
    # It needs little of each library, and nothing reads the checksum of a build.
    flags = ["-Wl,--no-map-whole-files", "-Wl,--build-id=none"]
    if any(flag.startswith("-l") for flag in spec_flags):
        flags.append("-Wl,-L/usr/local/lib")  # The usual linker looks there, and gold does not.
    return flags
