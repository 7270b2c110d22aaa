"""What building C adds to C++: old C and C23, and the harness that watches functions."""

import dataclasses
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.errors import GraderError
from grader.languages.build import Sources
from grader.languages.c import macros
from grader.languages.c.as_written import facts_keeping
from grader.languages.c.c23 import c23_words
from grader.languages.c.compiler_build import RefillableInputs
from grader.languages.c.grammar import c_unit
from grader.languages.c.harness import instrument
from grader.languages.c.native_build import NativeBuild
from grader.languages.c.portability import WINDOWS_WORDS, flushes_input, portability_note
from grader.languages.c.preprocessed import Preprocessed
from grader.languages.c.refillable import add_fill_calls, can_watch_every_read
from grader.languages.caller import Caller, MakesCalls
from grader.languages.calls import CallCode
from grader.languages.language import Language
from grader.languages.notation import Notation
from grader.results.findings import Note
from grader.run.executable import Executable
from grader.run.machine import Machine
from grader.run.tools import ToolResult
from grader.run.watched import Exposed
from grader.source.facts import Facts, Unit
from grader.spec.model import Harness, Spec, needs_parsing

_ERROR = re.compile(rb"\berror: ")
_REFUSES_AUTO = re.compile(rb"\berror: .*__auto_type")
_C23_DIALECT = re.compile(r"-std=(?:(?:c|gnu)2\w|iso9899:2024)")


class CBuild(NativeBuild, MakesCalls):
    def __init__(
        self, language: Language, machine: Machine, spec: Spec, sources: Sources, folder: Path
    ) -> None:
        super().__init__(language, machine, spec, sources, folder)
        self._has_rules = any(item.rules and needs_parsing(item.rules) for item in spec.rubric)
        dialects = [flag for flag in spec.build.flags if flag.startswith(("-std=", "-ansi"))]
        self._names_dialect = bool(dialects)
        self._is_c23 = bool(dialects and _C23_DIALECT.fullmatch(dialects[-1]))
        self._words = c23_words(sources.files.values())
        self._unit_files: list[str] = []
        """The preprocessed files, if those are what is compiled."""
        self._preprocessed: list[Preprocessed] = []
        """What each of those holds."""
        self._own_units: list[Unit] = []
        """The student's lines in each of those."""
        self._facts: Facts | None = None
        self._macros: set[bytes] = set()
        self._exposed = Exposed()

    def unit_of(self, text: Preprocessed) -> Unit:
        return c_unit(text)

    def caller(self, calls: Sequence[CallCode]) -> Caller:
        from grader.languages.c.calling import native_caller
        from grader.languages.c.driver import DriverText

        return native_caller(self, DriverText(Notation(), str(self.tools.folder)), calls)

    def compile(self) -> ToolResult:
        result = self._compile_in_either_dialect()
        is_refused = not result.succeeded and not result.ending.is_runaway
        word = "auto" if _REFUSES_AUTO.search(result.log) else self._words.unsupported
        if is_refused and word and self._is_c23 and not self.tools.knows_c23:
            raise GraderError(
                f'the program uses C23\'s "{word}", and does not build with '
                "this older compiler. Set CC to gcc 15 or later, or refuse C23 with -std=gnu17 in "
                "the spec's build.flags"
            )
        return result

    def _compile_in_either_dialect(self) -> ToolResult:
        """Compiles it as C17 and, if that fails and the spec names no dialect, as C23."""
        result = super().compile()
        if result.succeeded or result.ending.is_runaway or self._names_dialect or self._is_c23:
            return result
        # gcc 15 takes C23 by default, in which old C does not build.
        self._is_c23 = True
        newer = super().compile()
        is_better = len(_ERROR.findall(newer.log)) < len(_ERROR.findall(result.log))
        return newer if newer.succeeded or is_better else result

    def compile_once(self) -> ToolResult:
        self._unit_files, self._preprocessed, self._own_units = [], [], []
        self._facts, self._exposed = None, Exposed()
        if not self._needs_preprocessing():
            return super().compile_once()
        if not (prepared := self._prepare()).succeeded:
            return prepared
        result = super().compile_once()
        if not result.succeeded and not result.ending.is_runaway:
            # The messages, and the blame, must come from the student's own text.
            self._unit_files, self._exposed = [], Exposed()
            return super().compile_once()
        return ToolResult(result.ending, result.code, prepared.log + result.log)

    @property
    def inputs(self) -> list[str]:
        return ["-x", "cpp-output", *self._unit_files] if self._unit_files else self.originals

    def refillable_inputs(self) -> RefillableInputs | None:
        if self.is_refilled_copy or not self._unit_files or self.spec.harness != Harness():
            return None
        names, is_watchable = [], True
        for name, text in zip(self._unit_files, self._preprocessed, strict=True):
            tree = self.syntax_tree(text.own_text)
            if not add_fill_calls(text, tree):
                return None
            is_watchable = is_watchable and can_watch_every_read(tree)
            names.append(f".refillable{name}")
            (self.folder / names[-1]).write_bytes(text.whole_text())
        return RefillableInputs(["-x", "cpp-output", *names], is_watchable)

    def dialect_flags(self) -> Iterable[str]:
        flags = ["-std=gnu2x"] if self._is_c23 else []
        if self._is_c23 and not self.tools.knows_c23:
            flags += ["-include", f"{self.tools.folder}/c23.h"]
        if self._replaces_auto():
            flags.append("-Dauto=__auto_type")
        return flags

    def _replaces_auto(self) -> bool:
        """Whether `auto` becomes GNU's word for C23's sense of it, which all compilers know.

        That is done for new compilers too where it can be, since our parser lacks C23's `auto`.
        """
        if not self._words.inferring_auto or (self._names_dialect and not self._is_c23):
            return False
        is_pedantic = any("pedantic" in flag for flag in self.spec.build.flags)
        has_own_auto = self._is_c23 and self.tools.knows_c23
        return not (has_own_auto and (self._words.old_auto or is_pedantic))

    def executable_of(self, output: str) -> Executable:
        return dataclasses.replace(super().executable_of(output), exposed=self._exposed)

    def compiled_facts(self) -> Facts:
        if self._facts is None:
            self._facts = self.read(self._own_units or list(map(self._as_written, self.programs)))
        return self._facts

    def _as_written(self, name: str) -> Unit:
        """Returns a file that was not preprocessed, for the parser."""
        marked = b'# 1 "%s"\n%s' % (name.encode(), (self.folder / name).read_bytes())
        return c_unit(Preprocessed(marked, self.own_files))

    def facts(self) -> Facts:
        if kept := macros.used_from_library(self._macros, self.sources.files.values()):
            return facts_keeping(self, kept)
        return self.compiled_facts().without(self.sources.provided)

    def notes(self) -> Iterable[Note]:
        if self._words.inferring_auto and self._names_dialect and not self._is_c23:
            yield Note(
                "auto-is-int",
                "This assignment's C is older than C23, so a variable that is declared with auto "
                "alone is an int, whatever its value. Write its type.",
            )
        if self._may_use_windows() and (text := portability_note(self.compiled_facts())):
            yield Note("portability", text)

    def other_settings(self) -> Iterable[tuple[str, str]]:
        # fflush(stdin) drops typed text on Windows, and nothing elsewhere.
        if self._may_use_windows() and flushes_input(self.compiled_facts()):
            yield "GRADER_FLUSH_DROPS", "1"

    def _may_use_windows(self) -> bool:
        """Whether it may use Windows' calls, going by its words, which saves parsing it."""
        return self.spec.build.windows_habits and any(
            map(WINDOWS_WORDS.search, self.sources.files.values())
        )

    def _needs_preprocessing(self) -> bool:
        """Whether to run the preprocessor first. That is saved where the facts serve only notes."""
        is_parsed = self._has_rules or self._is_instrumented() or self.spec.item_checking("memory")
        return bool(is_parsed or len(self.sources.files) > len(self.programs))

    def _is_instrumented(self) -> bool:
        """Whether it has functions to watch, or may have pauses to take out."""
        texts = (text.replace(b"getchar", b"") for text in self.sources.files.values())
        return self.spec.harness != Harness() or any(b"getch" in text for text in texts)

    def _prepare(self) -> ToolResult:
        """Preprocesses each file once, for the parser and for both builds."""
        log = b""
        for index, name in enumerate(self.programs):
            output = f".unit{index}.i"
            result, text = self.preprocess(name, output, ["-dD"] if self._has_rules else [])
            if not result.succeeded:
                return result
            log += result.log
            if self._has_rules:
                text, defined = macros.split_definitions(text)
                self._macros |= defined
            unit = Preprocessed(text, self.own_files)
            self._own_units.append(c_unit(unit))
            text = self._instrumented(unit) if self._is_instrumented() else unit.whole_text()
            (self.folder / output).write_bytes(text)
            self._unit_files.append(output)
            self._preprocessed.append(unit)
        return ToolResult(result.ending, 0, log)

    def _instrumented(self, unit: Preprocessed) -> bytes:
        """Returns the text to compile for the unit that was read last."""
        is_alone = len(self.programs) == 1
        facts = self.compiled_facts() if is_alone else self.read(self._own_units[-1:])
        pauses = self.spec.build.windows_habits
        return instrument(unit, facts, self.spec.harness, self._exposed, pauses)
