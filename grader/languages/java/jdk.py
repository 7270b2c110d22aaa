"""The JDK on this machine, and our runtime built with it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from grader.errors import GraderError, InputError
from grader.languages.java.bytecode.class_file import ClassFile
from grader.languages.java.bytecode.rewrite import Signatures
from grader.languages.language import Tools
from grader.run.machine import Machine
from grader.run.prebuilt import build_trusted, find_tool, prebuilt, run_trusted

OLDEST = 17
_RUNTIME = Path(__file__).resolve().parent / "runtime"
_WARM_UP = _RUNTIME / "warm_up/WarmUp.java"
_ARCHIVE = "classes.jsa"
# Quick to start, with few threads and small reservations, and alike on every machine.
_JVM_FLAGS = (
    "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-XX:ActiveProcessorCount=1",
    "-XX:ReservedCodeCacheSize=32m", "-XX:CompressedClassSpaceSize=128m", "-Xms32m", "-Xrs",
    "-XX:+DisableAttachMechanism", "-XX:-OmitStackTraceInFastThrow", "-Xlog:disable",
    "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8",
    "-Duser.language=en", "-Duser.country=US", "-Duser.timezone=UTC", "-Djava.awt.headless=true",
    "-Djava.io.tmpdir=.", "-Duser.home=.",
)  # fmt: skip
_UNSAFE = "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED"
# Compiled code would keep one game's salt for `Set.of` and `Map.of`: see HashOrder.java.
_READERS_OF_THE_SALT = (
    "Set12::toArray", "Set12::forEach", "Set12$1::*", "SetN$SetNIterator::*", "MapN$MapNIterator::*",
)  # fmt: skip
_RUNTIME_FLAGS = (
    _UNSAFE,
    # Identity hash codes that we do not set are counted off, in place of being drawn.
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:hashCode=3",
    "-XX:CompileCommand=quiet",
    *(
        f"-XX:CompileCommand=exclude,java.util.ImmutableCollections${reader}"
        for reader in _READERS_OF_THE_SALT
    ),
)
# Joining strings without invokedynamic spares each game the linking of its call sites.
_JAVAC = (
    "-m", "jdk.compiler/com.sun.tools.javac.Main", "-encoding", "UTF-8", "-proc:none", "-g",
    "-nowarn", "-XDstringConcat=inline",
)  # fmt: skip


class Jdk(Tools, frozen=True, kw_only=True):
    java: str
    release: int
    folder: Path
    runtime: dict[bytes, Signatures]

    def jvm(self, heap_mb: int) -> list[str]:
        return [self.java, *_JVM_FLAGS, f"-Xmx{heap_mb}m", *_sharing(self.folder)]

    def jvm_for_programs(self, heap_mb: int) -> list[str]:
        return [*self.jvm(heap_mb), *_RUNTIME_FLAGS]

    @property
    def javac(self) -> list[str]:
        return [*self.jvm(512), "-Xss16m", *_JAVAC]


def find_jdk(machine: Machine, jars: Sequence[Path]) -> Jdk:
    """Finds the JDK and builds our runtime. `jars` are those of this machine that may be used."""
    home = _home()
    java, about = str(home / "bin/java"), (home / "release").read_text()
    found = re.search(r'^JAVA_VERSION="((\d+)[^"]*)"', about, re.M)
    if not found or int(found[2]) < OLDEST:
        raise InputError(f"The JDK in {home} is too old: Java {OLDEST} or later is needed.")
    sources = [*_RUNTIME.rglob("*.java"), Path(__file__)]
    tools = [java, str(home / "lib/modules")]
    folder = prebuilt("java", tools, sources, lambda folder: _build_runtime(java, folder))
    classes = (ClassFile(path.read_bytes()) for path in (folder / "grader").iterdir())
    # Debian keeps a JDK's settings in /etc, behind links.
    linked = {path.resolve() for path in (*home.glob("conf/**/*"), *home.glob("lib/*"))}
    settings = sorted(path for path in linked if path.is_file() and home not in path.parents)
    return Jdk(
        f"Java {found[2]}",
        f"{found[1]} {folder.name} {[(jar.name, jar.stat().st_size) for jar in jars]}",
        machine.access([java], [home, folder, *settings, *jars]),
        java=java,
        release=int(found[2]),
        folder=folder,
        runtime={one.name: {(m.name, m.descriptor) for m in one.methods} for one in classes},
    )


def _home() -> Path:
    if home := os.environ.get("JAVA_HOME"):
        if not Path(home, "bin/javac").exists():
            raise InputError(f'JAVA_HOME names "{home}", which holds no JDK.')
        return Path(home, "bin/javac").resolve().parent.parent
    javac = Path(find_tool("JDK", "JAVAC", ("javac",))).resolve()
    if (javac.parent.parent / "release").exists():
        return javac.parent.parent
    # A version manager's shim, or the stub of macOS: the JVM behind it knows its home.
    said = run_trusted([str(javac), "-J-XshowSettings:properties", "-version"], Path("/")).stderr
    if not (found := re.search(r"java\.home = (.+)", said)):
        raise GraderError(f"{javac} does not work; set JAVA_HOME to a JDK")
    return Path(found[1])


def _build_runtime(java: str, folder: Path) -> None:
    """Compiles our runtime, and archives the JDK's parsed classes, which halves the time to start."""
    jvm, listed = [java, *_JVM_FLAGS], "-XX:DumpLoadedClassList="
    sources = map(str, _RUNTIME.rglob("*.java"))
    build_trusted([*jvm, f"{listed}1.list", *_JAVAC, _UNSAFE, "-d", ".", *sources], folder)
    build_trusted([*jvm, f"{listed}2.list", "-cp", ".", _WARM_UP.stem], folder)
    lines = (
        line for path in sorted(folder.glob("*.list")) for line in path.read_text().split("\n")
    )
    # Later JDKs number each line, and the two lists would clash.
    names = dict.fromkeys(line.partition(" id:")[0] for line in lines if "/" in line)
    (folder / "all.list").write_text("\n".join(names) + "\n")
    dump = ["-Xshare:dump", "-XX:SharedClassListFile=all.list", f"-XX:SharedArchiveFile={_ARCHIVE}"]
    if run_trusted([*jvm, "-Xmx512m", *dump], folder).returncode:
        (folder / _ARCHIVE).unlink(missing_ok=True)


def _sharing(folder: Path) -> list[str]:
    return [f"-XX:SharedArchiveFile={folder / _ARCHIVE}"] if (folder / _ARCHIVE).exists() else []
