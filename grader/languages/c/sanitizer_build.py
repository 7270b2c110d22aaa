"""The build with sanitizers, which compiles in the background while the plain one is judged."""

import dataclasses
import functools
import re
import shutil
from collections.abc import Sequence

from grader.languages.c.addresses import own_place, places_of
from grader.languages.c.compiler_build import CompilerBuild
from grader.languages.c.members import GUARDED, guarded_inputs
from grader.languages.c.sanitizer_report import SanitizerReader
from grader.languages.c.toolchain import SANITIZER_FLAGS
from grader.run.executable import Executable, memory_cap
from grader.run.tools import ToolRun
from grader.source.facts import Where

_OUTPUT = ".sanitized"
# It compiles faster than inline checks, and finds the same.
_CHECK_BY_CALL = "--param=asan-instrumentation-with-call-threshold=0"
_HARMLESS_FLAGS = ("-std=", "-ansi", "-pedantic", "-W", "-D", "-I", "-L", "-l", "-g", "-O0")
_SANITIZER_OPTIONS = (
    "symbolize=0:detect_leaks=0:allocator_may_return_null=1:quarantine_size_mb=16:"
    "malloc_context_size=0:detect_odr_violation=0:"
    "detect_stack_use_after_return=1:max_uar_stack_size_log=16"
)
# For games that have been found free of memory errors, and whose output alone is wanted.
_FEWER_CHECKS = "detect_stack_use_after_return=0:check_printf=0:replace_intrin=0:poison_heap=0"
_MOST_FILLED_BYTES = 1 << 16  # As in runtime/fill.c.
_OPEN_ENDED_STRUCT = re.compile(rb"\[\s*[01]\s*\]\s*;\s*\}")


class SanitizerBuild:
    def __init__(self, build: CompilerBuild) -> None:
        self._build = build
        self._compiling: ToolRun | None = None
        self.is_refillable = False
        """Whether a fill reaches all that the program may use unset. See `refillable.py`."""

    def start(self) -> None:
        build = self._build
        refillable = build.refillable_inputs()
        self.is_refillable = refillable is not None
        inputs = guarded_inputs(build, refillable.arguments if refillable else build.inputs)
        if refillable and refillable.is_watchable and self._calls_before_each_read():
            folder = build.tools.folder
            inputs = [*inputs, "-x", "none", f"{folder}/reads.o", f"@{folder}/reads.wrap"]
        self._compiling = self._link(inputs)

    def _calls_before_each_read(self) -> bool:
        """Whether runtime/reads.c would hear of every read. An optimiser leaves some out."""
        tools, flags = self._build.tools, self._build.spec.build.flags
        changes_code = any(not flag.startswith(_HARMLESS_FLAGS) for flag in flags)
        return tools.can_wrap and not (tools.is_clang or changes_code)

    def cancel(self) -> None:
        if self._compiling:
            self._compiling.close()
            self._compiling = None

    @functools.cached_property
    def reader(self) -> SanitizerReader:
        """The executable, once the compiler has finished, and the means to read its reports."""
        build = self._build
        executable = self._executable() if self._finish() else None
        return SanitizerReader(executable, build.compiled_facts, self._locate, build.shown_names)

    def filled_with(self, byte: str) -> Executable | None:
        """Returns the executable with that in its new blocks, and its slowest checks turned off.

        None unless a fill reaches all that it may use unset.
        """
        if not (self.is_refillable and self.reader.executable):
            return None
        blocks = f"malloc_fill_byte={byte}:max_malloc_fill_size={_MOST_FILLED_BYTES}"
        options = f"{_SANITIZER_OPTIONS}:{_FEWER_CHECKS}:{blocks}"
        # Waiting for the compiler may have shown that it builds only without the calls.
        return self._executable(options) if self.is_refillable else None

    def _finish(self) -> bool:
        """Waits for the compiler, and returns whether it built. What we added may be in its way."""
        build = self._build
        if self._compiling is None:
            return False
        if build.result_of(self._compiling).succeeded:
            return True
        if self.is_refillable:
            self.is_refillable = False
            if build.result_of(self._link(guarded_inputs(build, build.inputs))).succeeded:
                return True
        has_guards = (build.folder / GUARDED).exists()
        return has_guards and build.result_of(self._link(build.inputs)).succeeded

    def _link(self, inputs: Sequence[str]) -> ToolRun:
        build = self._build
        flags = [*SANITIZER_FLAGS, "-D_GLIBCXX_ASSERTIONS", "-w"]
        if not build.tools.is_clang:
            flags.append(_CHECK_BY_CALL)
            if not build.uses(_OPEN_ENDED_STRUCT):
                # Unless it is strict, gcc lets any index pass in a struct's last member.
                flags.append("-fsanitize=bounds-strict")
        return build.link(_OUTPUT, flags, [f"{build.tools.folder}/fence.o"], inputs)

    def _executable(self, options: str = _SANITIZER_OPTIONS) -> Executable:
        limits = self._build.spec.limits
        environment = dict.fromkeys(("ASAN_OPTIONS", "UBSAN_OPTIONS"), options)
        return dataclasses.replace(
            self._build.executable_of(_OUTPUT),
            environment=environment | {"GRADER_MEMORY": str(memory_cap(limits))},
            runtime_memory_mb=limits.memory_mb // 4 + 64,
            caps_memory=False,
            is_sanitized=True,
        )

    def _locate(self, addresses: Sequence[str]) -> Where | None:
        """Returns the first of these addresses that is in the student's source.

        The sanitizers' own look-up takes longer than all the games together.
        """
        if shutil.which("addr2line"):
            for place in places_of(self._build, _OUTPUT, addresses):
                if own := own_place(self._build, place):
                    return own
        return None
