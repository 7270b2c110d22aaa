"""Compiles a submission: plainly, for judging, and with sanitizers, for finding memory errors.

The plain build is the one that earns marks, since it behaves as the student's own does. The
sanitizer build compiles in the background meanwhile.
"""

import functools
import re
from collections.abc import Sequence
from pathlib import Path

from grader.errors import GraderError
from grader.run.build import Build, Sources
from grader.run.harness import Exposed, instrument
from grader.run.toolchain import FILL_WITH_PATTERN, SANITIZER_FLAGS
from grader.run.workshop import ToolResult, ToolRun, Workshop
from grader.source import macros
from grader.source.c_parser import parse_c
from grader.source.facts import Facts
from grader.source.preprocessed import Preprocessed
from grader.spec.model import Harness, Spec, needs_parsing

_WARNINGS = ("-Wall", "-Wno-unknown-pragmas")
_CHECK_BY_CALL = "--param=asan-instrumentation-with-call-threshold=0"
_FILL_WITH_ZERO = "-ftrivial-auto-var-init=zero"
# Macros can blow a small source up; past this it is not a first-year program.
_MAX_EXPANSION = 8
_LIBRARYS_NAME = re.compile(rb"(?m)^/.*: note: previous (?:declaration|definition)")
_OUR_TROUBLE = re.compile(
    rb"No space left on device|Disk quota exceeded|cannot execute '|Killed signal|Cannot allocate memory"
)
_UNDEFINED = re.compile(rb"undefined reference to [`'](\w+)|undefined symbol: (\w+)")
_ERROR = re.compile(rb"\berror: ")
_COPY = ".as-written/"


class NativeBuild(Build):
    def __init__(self, workshop: Workshop, spec: Spec, sources: Sources, folder: Path) -> None:
        super().__init__(workshop, spec, sources, folder)
        self._toolchain = workshop.toolchain_for(self.language)
        self._sanitizing: ToolRun | None = None
        self._sanitized: Path | None = None
        self._own_files = {*sources.files, *self.shown_names}
        self._inputs = self._originals
        self._is_c23 = False
        self._is_strict = bool({"-Werror", "-pedantic-errors"} & {*spec.build.flags})
        self._has_rules = any(item.rules and needs_parsing(item.rules) for item in spec.rubric)
        self._macros: set[bytes] = set()
        self._standard_names_only = False
        self._unparsed: dict[str, bytes] = {}

    @property
    def facts(self) -> Facts:
        for name, text in self._unparsed.items():
            marked = b'# 1 "%s"\n%s' % (name.encode(), text)
            self._facts.add(parse_c(Preprocessed(marked, self._own_files)))
        self._unparsed = {}
        return self._facts

    @functools.cached_property
    def own_facts(self) -> Facts:
        texts = {
            name: path.read_bytes()
            for name in self._own_files
            if (path := self.folder / name).exists()
        }
        if not (used := macros.used_from_library(self._macros, texts.values())):
            return super().own_facts
        for name, text in texts.items():
            (copy := self.folder / _COPY / name).parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(macros.disguise(text, used))
        facts = Facts()
        for name in self.programs:
            result, text = self._preprocess(_COPY + name, ".as-written.i", ["-w", "-iquote", "."])
            if not result.succeeded:
                return super().own_facts
            text = macros.undisguise(text).replace(_COPY.encode(), b"")
            facts.add(parse_c(Preprocessed(text, self._own_files)))
        return facts.without(self.sources.provided)

    @property
    def name(self) -> str:
        return f"./{Path(self.spec.file or self.sources.programs[0]).stem}"

    @property
    def _originals(self) -> list[str]:
        return ["-x", self.language.compile_as, *self.programs]

    def may_mention(self, *words: str) -> bool:
        if not self._unparsed:
            return True
        whole_words = re.compile(rf"\b(?:{'|'.join(map(re.escape, words))})\b".lower().encode())
        return any(whole_words.search(text.lower()) for text in self._unparsed.values())

    @property
    def executable(self) -> Path:
        return self.folder / ".plain"

    def command(self, executable: Path) -> list[str]:
        return [str(executable)]

    def compile(self) -> ToolResult:
        """Tries the ways in which a right program may be meant, until one builds."""
        result = self._compile()
        while not result.succeeded and (needed := self._needed_sources(result.log)):
            self.programs += needed
            result = self._compile()
        if not result.succeeded and _LIBRARYS_NAME.search(result.log):
            # Standard C leaves names such as `random` and `index` to the student.
            self._standard_names_only = True
            result = self._compile()
        names_dialect = any(f.startswith(("-std=", "-ansi")) for f in self.spec.build.flags)
        if (
            result.succeeded
            or result.ending.is_runaway
            or names_dialect
            or self.language.compile_as != "c"
        ):
            return result
        # gcc 15 takes C23 by default, in which old C does not build.
        self._is_c23 = True
        newer = self._compile()
        if not newer.succeeded and self._needed_sources(newer.log):
            return self.compile()
        is_better = len(_ERROR.findall(newer.log)) < len(_ERROR.findall(result.log))
        return newer if newer.succeeded or is_better else result

    def _needed_sources(self, log: bytes) -> list[str]:
        """The first spare source that may define what the linker missed."""
        names = b"|".join(b"".join(found) for found in _UNDEFINED.findall(log))
        unlinked = (name for name in self.spare if name not in self.programs)
        texts = {name: (self.folder / name).read_bytes() for name in unlinked} if names else {}
        # A function's body is better evidence than a mention, which may be a call.
        for pattern in rb"\b(?:%s)\s*\([^;{]*\{", rb"\b(?:%s)\b":
            if found := [name for name, text in texts.items() if re.search(pattern % names, text)]:
                return found[:1]
        return []

    def _compile(self) -> ToolResult:
        self._inputs, self._facts, self.exposed = self._originals, Facts(), Exposed()
        sanitize = self.spec.item_checking("memory") is not None
        if self.language.compile_as != "c" or (not sanitize and self._read_as_written()):
            return self._compile_both(sanitize)
        if self._is_strict:
            # Some warnings are given only for text that has not been preprocessed.
            check = [*_WARNINGS, *self._flags(), "-fsyntax-only", *self._originals]
            if not (
                strict := self._checked(self.run_tool([self._toolchain.compiler, *check]))
            ).succeeded:
                return strict
        prepared = self._prepare()
        if not prepared.succeeded:
            return prepared
        result = self._compile_both(sanitize)
        if not result.succeeded and not result.ending.is_runaway:
            # The messages, and the blame, must come from the student's own text.
            self._inputs, self.exposed = self._originals, Exposed()
            return self._compile_both(sanitize)
        return ToolResult(result.ending, result.code, prepared.log + result.log)

    @property
    def expects_sanitizers(self) -> bool:
        return self._toolchain.has_sanitizers

    def sanitized(self) -> Path | None:
        if self._sanitizing is not None:
            run, self._sanitizing = self._sanitizing, None
            self._sanitized = self._finish(run, ".sanitized")[1]
        return self._sanitized

    def zero_filled(self) -> Path | None:
        """A build whose uninitialised variables hold 0, as they often happen to at home."""
        if FILL_WITH_PATTERN not in self._toolchain.flags:
            return None
        return self._finish(self._link(".zeroed", [_FILL_WITH_ZERO]), ".zeroed")[1]

    def debuggable(self) -> Path | None:
        return self._finish(self._link(".debug", ["-g"]), ".debug")[1]

    def flow_warnings(self) -> bytes:
        """Compilers follow values through loops only when they optimise."""
        flags = [flag for flag in self._flags() if flag != FILL_WITH_PATTERN]
        deeper = ["-Wconditional-uninitialized"] if "clang" in self._toolchain.version else []
        arguments = [*flags, "-O1", "-Wall", *deeper, "-S", *self._originals]
        return self.run_tool([self._toolchain.compiler, *arguments]).result().log

    def _flags(self) -> list[str]:
        toolchain = self._toolchain
        habits = ["-idirafter", str(toolchain.windows_headers), "-Derrno_t=int"]
        if self.language.compile_as != "c":
            habits += ["-include", "habits.h"]
        # Old C defines a global in several files. But the linker takes such a global for undefined,
        # and would wrap one that is named `time`.
        common = "-fcommon" if len(self.programs) > 1 else "-fno-common"
        return [
            *(
                f
                for f in toolchain.flags
                if not (self._is_strict and f in self.language.lenient_flags)
            ),
            common,
            *(["-std=gnu2x", "-include", f"{toolchain.folder}/c23.h"] if self._is_c23 else []),
            *(["-idirafter", "."] if self.sources.provided else []),
            *(["-D__STRICT_ANSI__", "-fno-builtin"] if self._standard_names_only else []),
            *(habits if self.spec.build.windows_habits else []),
            *self.spec.build.flags,
            *(["-Qunused-arguments"] if "clang" in toolchain.version else []),
        ]

    def _read_as_written(self) -> bool:
        """Saves a run of the preprocessor where the facts serve only notes, and decide no marks."""
        texts = {name: (self.folder / name).read_bytes() for name in self.programs}
        has_rules = any(item.rules for item in self.spec.rubric) or self.spec.harness != Harness()
        has_helpers = self._own_files - {*texts}
        may_pause = any(b"getch" in text.replace(b"getchar", b"") for text in texts.values())
        self._unparsed = {} if has_rules or has_helpers or may_pause else texts
        return bool(self._unparsed)

    def _prepare(self) -> ToolResult:
        """Preprocesses each file once, for the parser and for both builds."""
        inputs, log = ["-x", "cpp-output"], b""
        for index, name in enumerate(self.programs):
            output = self.folder / f".unit{index}.i"
            result, text = self._preprocess(name, output.name, ["-dD"] if self._has_rules else [])
            if not result.succeeded:
                return result
            log += result.log
            text, defined = macros.split_definitions(text) if self._has_rules else (text, set())
            self._macros |= defined
            unit = Preprocessed(text, self._own_files)
            facts = parse_c(unit)
            self._facts.add(facts)
            habits = self.spec.build.windows_habits
            output.write_bytes(instrument(unit, facts, self.spec.harness, self.exposed, habits))
            inputs.append(output.name)
        self._inputs = inputs
        return ToolResult(result.ending, 0, log)

    def _preprocess(self, name: str, output: str, flags: Sequence[str]) -> tuple[ToolResult, bytes]:
        arguments = [*self._flags(), *flags, "-E", "-dI", "-x", "c", name, "-o", output]
        result = self._checked(self.run_tool([self._toolchain.compiler, *arguments]))
        if not result.succeeded:
            return result, b""
        limit_kb = self.spec.limits.source_kb * _MAX_EXPANSION + 1024
        if (self.folder / output).stat().st_size > limit_kb << 10:
            return ToolResult(
                result.ending, 1, b"error: macros make this source far too large"
            ), b""
        return result, (self.folder / output).read_bytes()

    def _compile_both(self, sanitize: bool) -> ToolResult:
        plain = self._link(self.executable.name, _WARNINGS)
        if sanitize and self._toolchain.has_sanitizers:
            # Checks made by call compile faster than inline ones, and find the same.
            by_call = [] if "clang" in self._toolchain.version else [_CHECK_BY_CALL]
            self._sanitizing = self._link(
                ".sanitized",
                [*SANITIZER_FLAGS, *by_call, "-w"],
                [str(self._toolchain.fence), *self._inputs],
            )
        result = self._finish(plain, self.executable.name)[0]
        if not result.succeeded and self._sanitizing:
            self._sanitizing.close()
            self._sanitizing = None
        return result

    def _link(self, output: str, flags: Sequence[str], inputs: Sequence[str] = ()) -> ToolRun:
        toolchain = self._toolchain
        runtime = toolchain.runtime(self.spec.build.windows_habits)
        libraries = [flag for flag in self.spec.build.flags if flag.startswith("-l")]
        # The spec's flags go after our warnings, so that it can turn one off.
        early = [flag for flag in flags if flag.startswith("-W")]
        late = [flag for flag in flags if flag not in early]
        arguments = [
            *early,
            *self._flags(),
            *late,
            *(inputs or self._inputs),
            "-x",
            "none",
            *runtime,
        ]
        return self.run_tool([toolchain.compiler, "-pipe", *arguments, *libraries, "-o", output])

    def _finish(self, run: ToolRun, output: str) -> tuple[ToolResult, Path | None]:
        result = self._checked(run)
        if not result.succeeded:
            return result, None
        # The sandbox lets no one change a file's mode, the linker included.
        (self.folder / output).chmod(0o755)
        return result, self.folder / output

    def _checked(self, run: ToolRun) -> ToolResult:
        result = run.result()
        if not result.succeeded and (trouble := _OUR_TROUBLE.search(result.log)):
            raise GraderError(f"the compiler could not work: {trouble[0].decode()}")
        return result
