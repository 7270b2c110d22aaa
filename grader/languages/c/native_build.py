"""Compiles C or C++: plainly, for judging, and with sanitizers, for finding memory errors.

The plain build is the one that earns marks, since it behaves as the student's own does. The
sanitizer build compiles in the background meanwhile.
"""

import dataclasses
import functools
import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from tree_sitter import Node

from grader.errors import GraderError
from grader.languages.build import Build, LeakFinder, Refiller, Sanitized
from grader.languages.c import macros
from grader.languages.c.members import GUARDED, guarded_inputs
from grader.languages.c.messages import in_gnu_words, placed, read_compiler_log
from grader.languages.c.preprocessed import Preprocessed
from grader.languages.c.sanitizer_report import SanitizerReader
from grader.languages.c.toolchain import (
    FILL_WITH_PATTERN,
    SANITIZER_FLAGS,
    TRAP_DIVISION,
    Toolchain,
)
from grader.languages.hints import advised
from grader.results.findings import Diagnostic
from grader.run.executable import Executable, memory_cap
from grader.run.tools import ToolResult, ToolRun
from grader.source.facts import Facts, Unit, Where
from grader.text import decode, shorten

WARNINGS = ("-Wall", "-Wno-unknown-pragmas")
_FATAL_WARNINGS = ("-Werror", "-pedantic-errors")
_CHECK_BY_CALL = "--param=asan-instrumentation-with-call-threshold=0"
_SANITIZER_OPTIONS = (
    "symbolize=0:detect_leaks=0:allocator_may_return_null=1:quarantine_size_mb=16:"
    "malloc_context_size=0:detect_odr_violation=0:"
    "detect_stack_use_after_return=1:max_uar_stack_size_log=16"
)
# Macros can blow a small source up; past this it is not a first-year program.
_MAX_EXPANSION = 8
_LIBRARYS_NAME = re.compile(rb"(?m)^/.*: note: previous (?:declaration|definition)")
_OUR_TROUBLE = re.compile(
    rb"No space left on device|Disk quota exceeded|cannot execute '|Killed signal|Cannot allocate memory"
)
_UNDEFINED = re.compile(rb"undefined reference to [`'](?:\w+::)*(\w+)")
# What the library cannot do with a stream of ours; and what runtime/endless.c cannot follow.
_NEEDS_REAL_STDIN = re.compile(rb"\b(?:freopen|wcin|\w{0,2}wscanf|f?getw[cs]|getwchar|fwide)\b")
_HAS_HIDDEN_STATE = re.compile(rb"\b(?:exec[lv]\w{0,2}|mmap|timer_create|SIGVTALRM|freopen)\b")
_COPY = ".as-written/"
_OPEN_ENDED_STRUCT = re.compile(rb"\[\s*[01]\s*\]\s*;\s*\}")
_ADDRESSES_AT_ONCE = 400


class NativeBuild(Build):
    tools: Toolchain
    headers_kb = 1024
    """Room for the system's headers in a preprocessed file."""
    warnings: Sequence[str] = WARNINGS
    _sanitizing: ToolRun | None = None
    _standard_names_only = False

    def unit_of(self, text: Preprocessed) -> Unit:
        return text.unit()

    def syntax_tree(self, source: bytes) -> Node:
        assert self.language.grammar is not None
        return self.language.grammar.parse(source)

    def compile(self) -> ToolResult:
        """Tries the ways in which a right program may be meant, until one builds."""
        result = self.compile_once()
        while not result.succeeded and (needed := self.needed_sources(result.log)):
            self.programs += needed
            result = self.compile_once()
        if (
            not result.succeeded
            and _LIBRARYS_NAME.search(result.log)
            and not self._standard_names_only
        ):
            # Standard C leaves names such as `random` and `index` to the student.
            self._standard_names_only = True
            result = self.compile()
        return result

    def build_like(self, other: "NativeBuild") -> None:
        """Takes over what compiling another copy of the program has found out."""
        self._standard_names_only = other._standard_names_only

    def compile_once(self) -> ToolResult:
        if not any(flag.startswith(_FATAL_WARNINGS) for flag in self.flags()):
            return self._compile_with(self.warnings)
        # Warnings decide a mark here, so they must be those that the student gets at home. gcc
        # drops some for a filled variable, for preprocessed text, and if it only checks syntax.
        flags = [flag for flag in self.flags() if flag != FILL_WITH_PATTERN]
        as_written = self.run_compiler([*WARNINGS, *flags, "-S", *self.originals])
        built = self._compile_with(["-w"]) if self.is_linked else None
        warned = self.checked(as_written)
        if built is None or not warned.succeeded:
            return warned
        return dataclasses.replace(built, log=warned.log + built.log)

    def _compile_with(self, warnings: Sequence[str]) -> ToolResult:
        if not self.is_linked:
            return self.checked(
                self.run_compiler([*warnings, *self.flags(), "-fsyntax-only", *self.inputs])
            )
        plain = self._link(".plain", [*warnings, *TRAP_DIVISION])
        if self.spec.item_checking("memory") and not self.tools.lacks_sanitizers:
            self._sanitizing = self._sanitize(guarded_inputs(self))
        result = self.checked(plain)
        if not result.succeeded and self._sanitizing:
            self._sanitizing.close()
            self._sanitizing = None
        return result

    def _sanitize(self, inputs: Sequence[str]) -> ToolRun:
        flags = [*SANITIZER_FLAGS, "-D_GLIBCXX_ASSERTIONS", "-w"]
        if not self.tools.is_clang:
            flags.append(
                _CHECK_BY_CALL
            )  # It compiles faster than inline checks, and finds the same.
            # Unless it is strict, gcc lets any index pass in a struct's last member.
            flags += [] if self._uses(_OPEN_ENDED_STRUCT) else ["-fsanitize=bounds-strict"]
        return self._link(".sanitized", flags, [f"{self.tools.folder}/fence.o"], inputs)

    def needed_sources(self, log: bytes) -> list[str]:
        """The first spare source that may define what the linker missed."""
        names = b"|".join(_UNDEFINED.findall(log))
        unlinked = (name for name in self.spare if name not in self.programs)
        texts = {name: (self.folder / name).read_bytes() for name in unlinked} if names else {}
        # A function's body is better evidence than a mention, which may be a call.
        for pattern in rb"\b(?:%s)\s*\([^;{]*\{", rb"\b(?:%s)\b":
            if found := [name for name, text in texts.items() if re.search(pattern % names, text)]:
                return found[:1]
        return []

    @property
    def originals(self) -> list[str]:
        return ["-x", self.tools.dialect.compile_as, *self.programs]

    @property
    def inputs(self) -> list[str]:
        return self.originals

    @property
    def own_files(self) -> set[str]:
        return {*self.sources.files, *self.shown_names}

    @property
    def is_linked(self) -> bool:
        """A program whose functions alone are judged may lack main(), and those not yet written."""
        return self.spec.needs_main

    @property
    def is_strict(self) -> bool:
        return bool({"-Werror", "-pedantic-errors"} & {*self.spec.build.flags})

    @functools.cached_property
    def executable(self) -> Executable:
        return self.started(".plain")

    def started(self, output: str) -> Executable:
        # The sandbox lets no one change a file's mode, the linker included.
        (path := self.folder / output).touch()
        path.chmod(0o755)
        name = f"./{Path(self.spec.file or self.sources.programs[0]).stem}"
        return self.runnable(
            [f"../{self.folder.name}/{output}"],
            [path],
            name=name,
            server="checked",
            notices="start" if self._uses(_NEEDS_REAL_STDIN) else "all",
            environment={"GRADER_UNWATCHED": "1"} if self._uses(_HAS_HIDDEN_STATE) else {},
        )

    def _uses(self, names: re.Pattern[bytes]) -> bool:
        return any(map(names.search, self.sources.files.values()))

    def sanitized(self) -> Sanitized | None:
        return None if self.tools.lacks_sanitizers else self._sanitized

    @functools.cached_property
    def _sanitized(self) -> Sanitized:
        executable = None
        is_built = self._sanitizing is not None and self.checked(self._sanitizing).succeeded
        if self._sanitizing and not is_built and (self.folder / GUARDED).exists():
            is_built = self.checked(self._sanitize(self.inputs)).succeeded
        if is_built:
            environment = dict.fromkeys(("ASAN_OPTIONS", "UBSAN_OPTIONS"), _SANITIZER_OPTIONS)
            executable = dataclasses.replace(
                self.started(".sanitized"),
                environment=environment | {"GRADER_MEMORY": str(memory_cap(self.spec.limits))},
                runtime_memory_mb=self.spec.limits.memory_mb // 4 + 64,
                caps_memory=False,
                is_sanitized=True,
            )
        return SanitizerReader(executable, self.compiled_facts, self._locate, self.shown_names)

    def refiller(self) -> Refiller:
        from grader.languages.c.filling import NativeRefiller

        return NativeRefiller(self)

    def debugger(self) -> Sequence[str]:
        is_built = self.checked(self._link(".debug", ["-g"])).succeeded
        return ["gdb", "-q", "--args", *self.started(".debug").command] if is_built else ()

    def leak_finder(self) -> LeakFinder:
        from grader.languages.c.leaks import LEAK_FLAGS, NativeLeakFinder

        if not self.tools.can_wrap:
            raise GraderError("leaks can be checked only on Linux")
        ours = [f"{self.tools.folder}/leaks.o", f"@{self.tools.folder}/leaks.wrap", "-ldl"]
        if not (built := self.checked(self._link(".leaks", LEAK_FLAGS, ours))).succeeded:
            raise GraderError(
                f"the check for leaks could not be built: {shorten(decode(built.log), 200)}"
            )
        return NativeLeakFinder(
            self.started(".leaks"), functools.partial(self._places, ".leaks"), self._own_place
        )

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
        """Of the text that the compiler saw, if that was parsed."""
        return Facts()

    def facts_keeping(self, kept: set[bytes]) -> Facts:
        """Of the student's files, preprocessed but for the macros in `kept`."""
        for name in self.own_files:
            if (path := self.folder / name).exists():
                (copy := self.folder / _COPY / name).parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(macros.disguise(path.read_bytes(), kept))
        units = []
        for name in self.programs:
            folder = str(PurePosixPath(name).parent)
            result, text = self.preprocess(_COPY + name, ".as-written.i", ["-w", "-iquote", folder])
            if not result.succeeded:
                result, text = self.preprocess(name, ".as-written.i", ["-w"])
            text = macros.undisguise(text).replace(_COPY.encode(), b"")
            units.append(self.unit_of(Preprocessed(text, self.own_files)))
        return self.read(units).without(self.sources.provided)

    def library_macros(self, defined: set[bytes]) -> set[bytes]:
        return macros.used_from_library(defined, self.sources.files.values())

    def flags(self) -> list[str]:
        tools, options = self.tools, self.spec.build
        headers = {str(PurePosixPath(name).parent) for name in self.sources.files}
        has_other_folders = self.sources.provided or len(headers) > 1
        return [
            *(f for f in tools.flags if not (self.is_strict and f in tools.dialect.lenient_flags)),
            # Old C defines a global in several files. But the linker takes such a global for
            # undefined, and would wrap one that is named `time`.
            "-fcommon" if len(self.programs) > 1 else "-fno-common",
            *(
                f"-i{how}{f}"
                for f in sorted(headers)
                for how in ("quote", "dirafter")
                if has_other_folders
            ),
            *(["-D__STRICT_ANSI__", "-fno-builtin"] if self._standard_names_only else []),
            *(
                ["-idirafter", f"{tools.folder}/windows", "-Derrno_t=int"]
                if options.windows_habits
                else []
            ),
            *self.dialect_flags(),
            *options.flags,
            *(["-Qunused-arguments"] if tools.is_clang else []),
        ]

    def dialect_flags(self) -> Iterable[str]:
        return ()

    def preprocess(self, name: str, output: str, flags: Sequence[str]) -> tuple[ToolResult, bytes]:
        language = ["-x", self.tools.dialect.compile_as]
        result = self.checked(
            self.run_compiler([*self.flags(), *flags, "-E", "-dI", *language, name, "-o", output])
        )
        if not result.succeeded:
            return result, b""
        limit_kb = self.spec.limits.source_kb * _MAX_EXPANSION + self.headers_kb
        if (self.folder / output).stat().st_size > limit_kb << 10:
            return ToolResult(
                result.ending, 1, b"error: macros make this source far too large"
            ), b""
        return result, (self.folder / output).read_bytes()

    def run_compiler(self, arguments: Sequence[str]) -> ToolRun:
        # In ASCII, since its messages are parsed.
        return self.run_tool([self.tools.compiler, *arguments], LC_ALL="C")

    def checked(self, run: ToolRun) -> ToolResult:
        result = run.result()
        result = dataclasses.replace(result, log=in_gnu_words(result.log))
        if not result.succeeded and (trouble := _OUR_TROUBLE.search(result.log)):
            raise GraderError(f"the compiler could not work: {trouble[0].decode()}")
        return result

    def _link(
        self, output: str, flags: Sequence[str], first: Sequence[str] = (), own: Sequence[str] = ()
    ) -> ToolRun:
        """`own` takes the place of the usual inputs."""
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
        return self.run_compiler(["-pipe", *early, *self.flags(), *late, *inputs, "-o", output])

    def _locate(self, addresses: Sequence[str]) -> Where | None:
        """The first of these addresses that is in the student's source."""
        # The sanitizers' own look-up takes longer than all the games together.
        places = self._places(".sanitized", addresses) if shutil.which("addr2line") else []
        return next(filter(None, map(self._own_place, places)), None)

    def _places(self, output: str, addresses: Sequence[str]) -> list[Where]:
        """For each address in a build's code, its line, and its file's name without the folder."""
        if (tool := shutil.which("addr2line")) is None:
            raise GraderError("addr2line is not installed; it comes with binutils")
        lines: list[str] = []
        for start in range(0, len(addresses), _ADDRESSES_AT_ONCE):
            run = self.run_tool([tool, "-s", "-e", output, *addresses[start:][:_ADDRESSES_AT_ONCE]])
            lines += decode(run.result().log).splitlines()
        found = (
            re.match(r"(.*):(\d+|\?)( \(.*\))?$", line)
            for line in lines
            if not line.startswith(tool)
        )
        return [Where(one[1], int(one[2].strip("?") or 0)) for one in found if one]

    def _own_place(self, place: Where) -> Where | None:
        own = {Path(name).name: name for name in self.own_files if (self.folder / name).exists()}
        return Where(own[place.file], place.line) if place.line and place.file in own else None
