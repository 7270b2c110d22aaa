"""Finds a C or C++ compiler, tries what it can do, and builds our runtime with it, once."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grader.languages.language import Tools
from grader.run.machine import Machine
from grader.run.prebuilt import build_trusted, find_tool, prebuilt, run_trusted

_RUNTIME = Path(__file__).resolve().parent / "runtime"
SANITIZER_FLAGS = (
    "-fsanitize=address,bounds,null,integer-divide-by-zero,vla-bound",
    "-fno-sanitize-recover=all",
    "-fno-common",  # AddressSanitizer cannot guard common symbols.
    "-g1",
    "-gdwarf-4",
)
# An uninitialised variable then holds the same wrong value on every run.
FILL_WITH_PATTERN = "-ftrivial-auto-var-init=pattern"
_FILL_WITH_ZERO = "-ftrivial-auto-var-init=zero"
_CLANG_ALLOWS_ZERO = "-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang"
_OPTIONAL_FLAGS = (
    FILL_WITH_PATTERN,
    "-fno-stack-protector",
    "-fuse-ld=gold",
    "-fno-use-linker-plugin",
)
_RUNTIME_PARTS = (
    "start", "chance", "bulk", "streams", "redirect", "waiting", "calls", "regions", "rewind",
    "endless", "trace", "recording",
)  # fmt: skip
# On ARM, a division by zero gives 0. It must stop the program there too.
TRAP_DIVISION: tuple[str, ...] = ()
if os.uname().machine != "x86_64":
    TRAP_DIVISION = ("-fsanitize=integer-divide-by-zero", "-fsanitize-undefined-trap-on-error")
_PROBE = "sanitized"
_WRAPS = "runtime.wrap"
_ZERO_FLAGS = "zero.flags"
_KNOWS_C23 = "c23"
_EMPTY_PROGRAM = "int main(void) { return 0; }\n"
_C23_PROGRAM = "constexpr bool no = false; int main() { auto p = nullptr; return p || no; }\n"
_OTHER_PARTS = ("windows_calls", "fence", "answer", "leaks", "fill")
_EMPTY_HEADERS = ("dos.h", "process.h", "io.h", "tchar.h", "direct.h", "stdafx.h", "pch.h")
_STANDARD_HEADERS = ("stdio.h", "stdlib.h", "string.h", "time.h", "math.h", "ctype.h")


class Dialect(NamedTuple):
    """How one language is put to a compiler of gcc's kind."""

    title: str
    variable: str
    compilers: tuple[str, ...]
    compile_as: str
    flags: tuple[str, ...]
    lenient_flags: tuple[str, ...] = ()
    """Used if the compiler accepts them, unless the spec makes warnings errors."""
    runtime_flags: tuple[str, ...] = ()
    driver_flags: tuple[str, ...] = ()


class Toolchain(Tools, frozen=True, kw_only=True):
    dialect: Dialect
    compiler: str
    folder: Path
    flags: tuple[str, ...]
    zero_flags: tuple[str, ...]
    """Those that fill with 0 in place of the pattern; none if the compiler cannot."""
    can_wrap: bool
    """Whether its linker is of GNU's kind. A Mac's is not."""
    knows_c23: bool
    """Whether it has C23's keywords, as gcc has from 13 on and clang from 19."""

    @property
    def is_clang(self) -> bool:
        return "clang" in self.version

    def runtime(self, windows_calls: bool) -> list[str]:
        """Returns the linker's arguments that put randomness and bulk play under our control."""
        parts = ["runtime", "windows_calls"] if windows_calls else ["runtime"]
        arguments = [f"{self.folder}/{part}.o" for part in parts]
        if self.can_wrap:
            arguments += [f"@{self.folder}/{part}.wrap" for part in parts]
            arguments += ["-Wl,-z,now"]  # Or each game in bulk would look the same symbols up.
        return arguments


def find_toolchain(machine: Machine, dialect: Dialect, tries_sanitizers: bool) -> Toolchain:
    """Returns the compiler for a dialect, with our runtime built for it. Raises `InputError`."""
    compiler = find_tool(f"{dialect.title} compiler", dialect.variable, dialect.compilers)
    sources = [
        *_RUNTIME.rglob("*.[ch]*"),
        *_RUNTIME.parent.parent.glob("*/__init__.py"),
        Path(__file__),
    ]

    def folder_for_tools(again: bool) -> Path:
        name = f"toolchain-{dialect.variable.lower()}"
        return prebuilt(name, [compiler], sources, lambda to: _make(compiler, dialect, to), again)

    folder = folder_for_tools(again=False)
    version, *flags = (folder / "description").read_text().splitlines()
    if tries_sanitizers and not (folder / _PROBE).exists():
        # They may have been installed since.
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            trial = Path(scratch, _PROBE)
            folder_for_tools(again=_accepts(compiler, dialect, [*flags, *SANITIZER_FLAGS], trial))
    access = machine.access([compiler], [folder])
    # Being installed is not enough: they cannot start under `ulimit -v`, nor on some kernels.
    probe = ["/usr/bin/env", "ASAN_OPTIONS=detect_leaks=0", str(folder / _PROBE)]
    lacks_sanitizers = tries_sanitizers and not machine.can_run(probe, access)
    return Toolchain(
        version,
        f"{folder.name} {lacks_sanitizers}",
        access,
        lacks_sanitizers,
        dialect=dialect,
        compiler=compiler,
        folder=folder,
        flags=tuple(flags),
        zero_flags=tuple((folder / _ZERO_FLAGS).read_text().split()),
        can_wrap=(folder / _WRAPS).exists(),
        knows_c23=(folder / _KNOWS_C23).exists(),
    )


def _make(compiler: str, dialect: Dialect, folder: Path) -> None:
    """Fills the folder with our compiled runtime, and with the flags that the compiler accepts."""
    from concurrent.futures import ThreadPoolExecutor

    command = [compiler, "-x", "c", "-std=gnu11", "-O1", "-fPIC", "-w", *dialect.runtime_flags]
    can_wrap = _accepts(compiler, dialect, ["-Wl,--wrap=unused"], folder.parent / "wrap")
    if not can_wrap:
        command.append("-DGRADER_NO_WRAP")

    def compile_part(part: str, *more: str) -> None:
        source = str(_RUNTIME / f"{part}.c")
        build_trusted([*command, *more, "-c", source, "-o", f"{part}.o"], folder)

    def list_wraps(name: str, parts: Sequence[str], *more: str) -> None:
        """Writes the linker's flags that send calls of the library to these parts' wrappers."""
        sources = [str(_RUNTIME / f"{part}.c") for part in parts]
        text = run_trusted([*command, "-E", *sources], folder).stdout
        names = dict.fromkeys(re.findall(r"\b__wrap_(\w+)", text))
        flags = [*(f"-Wl,--wrap={one}" for one in names), *more]
        (folder / f"{name}.wrap").write_text(" ".join(flags))

    def is_accepted(flag: str) -> bool:
        return _accepts(compiler, dialect, ["-Werror", flag], folder.parent / flag)

    optional = (*dialect.lenient_flags, *_OPTIONAL_FLAGS)
    with ThreadPoolExecutor() as pool:
        accepted = pool.map(is_accepted, optional)
        list(pool.map(compile_part, (*_RUNTIME_PARTS, *_OTHER_PARTS)))
    flags = (*dialect.flags, *(flag for flag, ok in zip(optional, accepted, strict=True) if ok))
    # One object links sooner than a dozen.
    objects = [f"{part}.o" for part in _RUNTIME_PARTS]
    build_trusted([compiler, "-r", "-nostdlib", *objects, "-o", "runtime.o"], folder)
    for name in objects:
        (folder / name).unlink()
    if can_wrap:
        list_wraps("runtime", _RUNTIME_PARTS)
        list_wraps("windows_calls", ["windows_calls"])
        compile_part("reads", "-O3", "-ftls-model=local-exec", "-fno-plt")
        list_wraps("reads", ["reads"])
        for part in ("leaks", "fill"):
            # They refer to operator new weakly, which alone would not keep C++'s library linked.
            list_wraps(part, [part], "-Wl,--no-as-needed")
    else:
        flags += ("-D_FORTIFY_SOURCE=0",)  # A Mac's checked string functions would stop an overrun.
    _write_windows_headers(folder / "windows")
    for name in ("c23.h", "answer.h", "answer.hpp", "fill.h", "recording.h"):
        shutil.copyfile(_RUNTIME / name, folder / name)
    (folder / _ZERO_FLAGS).write_text(" ".join(_zero_flags(compiler, dialect, folder.parent)))
    _accepts(compiler, dialect, [*flags, *SANITIZER_FLAGS], folder / _PROBE)
    if dialect.compile_as == "c":
        _accepts(compiler, dialect, ["-std=gnu2x"], folder / _KNOWS_C23, _C23_PROGRAM)
    version = run_trusted([compiler, "--version"], folder).stdout.partition("\n")[0]
    (folder / "description").write_text("\n".join([version, *flags]))


def _zero_flags(compiler: str, dialect: Dialect, scratch: Path) -> list[str]:
    """Returns the flags with which the compiler fills unset variables with 0; none if it cannot."""
    # clang wants the second flag before 16, and refuses it from 18 on.
    for flags in [_FILL_WITH_ZERO], [_FILL_WITH_ZERO, _CLANG_ALLOWS_ZERO]:
        if _accepts(compiler, dialect, flags, scratch / "zero"):
            return flags
    return []


def _write_windows_headers(folder: Path) -> None:
    shutil.copytree(_RUNTIME / "windows", folder, copy_function=shutil.copyfile)
    for name in _EMPTY_HEADERS:
        (folder / name).write_text("#include <stdio.h>\n")
    # Windows finds a header in any letter case.
    for name in (*_STANDARD_HEADERS, *(path.name for path in list(folder.iterdir()))):
        for spelling in (name.capitalize(), name.upper()):
            if not (folder / spelling).exists():
                (folder / spelling).write_text(f"#include <{name}>\n")


def _accepts(
    compiler: str,
    dialect: Dialect,
    flags: Sequence[str],
    output: Path,
    source: str = _EMPTY_PROGRAM,
) -> bool:
    """Builds a small program with these flags as `output`, and returns whether that worked."""
    command = [compiler, *flags, "-x", dialect.compile_as, "-", "-o", str(output)]
    return run_trusted(command, output.parent, source).returncode == 0
