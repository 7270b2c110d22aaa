"""Finds the compiler, tries what it can do, and builds our own C files with it, once."""

import contextlib
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import msgspec

from grader.errors import GraderError, InputError
from grader.files import check_room
from grader.spec.languages import LANGUAGES, Language
from grader.text import listing

NATIVE = Path(__file__).resolve().parent / "native"
SANITIZER_FLAGS = (
    "-fsanitize=address,bounds,null,integer-divide-by-zero,vla-bound",
    "-fno-sanitize-recover=all",
    "-fno-common",  # AddressSanitizer cannot guard common symbols.
    "-g1",
    "-gdwarf-4",
)
# An uninitialised variable then holds the same wrong value on every run.
FILL_WITH_PATTERN = "-ftrivial-auto-var-init=pattern"
_OPTIONAL_FLAGS = (
    FILL_WITH_PATTERN,
    "-fno-stack-protector",
    "-fuse-ld=gold",
    "-fno-use-linker-plugin",
)
_RUNTIME_PARTS = ("start", "chance", "bulk", "streams", "calls", "rewind")
_PYTHON_RUNTIME = "python_runtime.py"
_PROBE = "sanitized"
_RECORD = "toolchain.json"
_CAN_WRAP = sys.platform != "darwin"
_EMPTY_HEADERS = ("dos.h", "process.h", "io.h", "tchar.h", "direct.h", "stdafx.h", "pch.h")
_STANDARD_HEADERS = ("stdio.h", "stdlib.h", "string.h", "time.h", "math.h", "ctype.h")


class Toolchain(msgspec.Struct, frozen=True):
    compiler: str
    version: str
    folder: str
    flags: tuple[str, ...]
    has_sanitizers: bool
    checksum: str = ""
    """Of the folder's files, since a damaged one would fail every program."""

    @property
    def launcher(self) -> Path:
        return Path(self.folder, "launcher")

    @property
    def fence(self) -> Path:
        return Path(self.folder, "fence.o")

    @property
    def sanitizer_probe(self) -> Path:
        return Path(self.folder, _PROBE)

    @property
    def windows_headers(self) -> Path:
        return Path(self.folder, "windows")

    def runtime(self, windows_habits: bool) -> list[str]:
        """Linker arguments that put chance, and bulk play, under our control."""
        parts = [*_RUNTIME_PARTS, *(["habits"] if windows_habits else [])]
        arguments = [f"{self.folder}/{part}.o" for part in parts]
        if _CAN_WRAP:
            arguments += [f"@{self.folder}/{part}.wrap" for part in parts]
            arguments += ["-Wl,-z,now"]  # Or each game in bulk would look the same symbols up.
        return [*arguments, "-lm"]


def cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    folder = Path(os.environ.get("GRADER_CACHE") or Path(base, "grader")).absolute()
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    # A shared temporary folder is safe to run programs from only if it is ours alone.
    folder = Path(tempfile.gettempdir(), f"grader-cache-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise InputError(
            f"{folder} belongs to another user; set GRADER_CACHE to a folder of yours."
        )
    return folder


def find_compiler(language: Language) -> str:
    chosen = os.environ.get(language.compiler_variable)
    for name in [chosen] if chosen else language.compilers:
        if path := shutil.which(name):
            return str(Path(path).absolute())
    if chosen:
        raise InputError(f'{language.compiler_variable} names "{chosen}", which is not installed.')
    names = listing(language.compilers[:2], "or")
    raise InputError(f"No {language.title} compiler was found: install {names}.")


def find_toolchain(language: Language) -> Toolchain:
    compiler = find_compiler(language)
    stamp = Path(compiler).stat()
    identity = hashlib.sha256(repr((compiler, stamp.st_size, stamp.st_mtime, language)).encode())
    for path in (*sorted(NATIVE.rglob("*.[ch]")), NATIVE / _PYTHON_RUNTIME, Path(__file__)):
        identity.update(path.read_bytes())
    folder = cache_folder() / f"toolchain-{identity.hexdigest()[:16]}"
    if (toolchain := _stored(folder)) is None:
        _prepare(compiler, language, folder)
        if (toolchain := _stored(folder)) is None:
            raise GraderError(f"{folder} is damaged and cannot be replaced; delete it")
    if toolchain.has_sanitizers:
        return toolchain
    # They may have been installed since.
    with tempfile.TemporaryDirectory(dir=folder.parent) as aside:
        if not _accepts(compiler, language, [*toolchain.flags, *SANITIZER_FLAGS], Path(aside, "a")):
            return toolchain
    _prepare(compiler, language, folder, is_outdated=True)
    return _stored(folder) or toolchain


def _stored(folder: Path) -> Toolchain | None:
    """None if it is missing or damaged."""
    with contextlib.suppress(OSError, ValueError):
        toolchain = msgspec.json.decode((folder / _RECORD).read_bytes(), type=Toolchain)
        if toolchain.checksum == _checksum(folder):
            return msgspec.structs.replace(toolchain, folder=str(folder))
    return None


def _checksum(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.name != _RECORD:
            digest.update(repr((path.name, os.access(path, os.X_OK))).encode() + path.read_bytes())
    return digest.hexdigest()


def _prepare(compiler: str, language: Language, folder: Path, is_outdated: bool = False) -> None:
    """Built aside and renamed, so that graders starting together never see half of it."""
    from concurrent.futures import ThreadPoolExecutor

    with tempfile.TemporaryDirectory(dir=folder.parent) as aside, ThreadPoolExecutor() as pool:
        work = Path(aside, "work")
        work.mkdir()
        c = [compiler, "-x", LANGUAGES["c"].compile_as, "-std=gnu11", "-O1", "-fPIC", "-w"]
        c += [] if _CAN_WRAP else ["-DGRADER_NO_WRAP"]
        c += [] if language.compile_as == "c" else ["-DGRADER_WORKS_BEFORE_MAIN"]
        jobs = [
            [*c, f"{NATIVE}/launcher.c", "-x", "c", f"{NATIVE}/confine.c", "-o", f"{work}/launcher"]
        ]
        for part in (*_RUNTIME_PARTS, "habits", "fence"):
            jobs.append([*c, "-c", f"{NATIVE}/{part}.c", "-o", f"{work}/{part}.o"])
            source = (NATIVE / f"{part}.c").read_text()
            names = re.findall(r"(?:WRAP\(|__wrap_)(\w+)", source)
            (work / f"{part}.wrap").write_text(" ".join(f"-Wl,--wrap={name}" for name in names))
        builds = pool.map(lambda job: _run(job, aside), jobs)
        optional = (*language.lenient_flags, *_OPTIONAL_FLAGS)
        accepted = pool.map(
            lambda flag: _accepts(compiler, language, ["-Werror", flag], Path(aside, flag)),
            optional,
        )
        flags = (*language.flags, *(f for f, ok in zip(optional, accepted, strict=True) if ok))
        for done in builds:
            if done.returncode:
                problem = next((line for line in done.stderr.splitlines() if "error" in line), "")
                raise GraderError(f"{compiler} cannot build a simple program: {problem}")
        _write_windows_headers(work / "windows")
        for name in _PYTHON_RUNTIME, "c23.h":
            shutil.copyfile(NATIVE / name, work / name)
        version = _run([compiler, "--version"], aside).stdout.partition("\n")[0]
        sanitizers = _accepts(compiler, language, [*flags, *SANITIZER_FLAGS], work / _PROBE)
        # On a full disk, what the compiler can do would have been taken for what it cannot.
        check_room(work)
        toolchain = Toolchain(compiler, version, "", flags, sanitizers, _checksum(work))
        (work / _RECORD).write_bytes(msgspec.json.encode(toolchain))
        with contextlib.suppress(OSError):
            if folder.exists() and (is_outdated or _stored(folder) is None):
                folder.rename(Path(aside, "old"))
            work.rename(folder)


def _write_windows_headers(folder: Path) -> None:
    shutil.copytree(NATIVE / "windows", folder, copy_function=shutil.copyfile)
    for name in _EMPTY_HEADERS:
        (folder / name).write_text("#include <stdio.h>\n")
    # Windows finds a header in any letter case.
    for name in (*_STANDARD_HEADERS, *(path.name for path in list(folder.iterdir()))):
        for spelling in (name.capitalize(), name.upper()):
            if not (folder / spelling).exists():
                (folder / spelling).write_text(f"#include <{name}>\n")


def _accepts(compiler: str, language: Language, flags: Sequence[str], output: Path) -> bool:
    command = [compiler, *flags, "-x", language.compile_as, "-", "-o", str(output)]
    return _run(command, str(output.parent), "int main(void) { return 0; }\n").returncode == 0


def _run(command: Sequence[str], scratch: str, text: str = "") -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "TMPDIR": scratch}
    return subprocess.run(
        command, input=text, capture_output=True, text=True, errors="replace", env=environment
    )
