"""Compiles a Java program, finds its main class, and readies it for our runtime."""

import contextlib
import functools
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from grader.errors import GraderError
from grader.languages.build import Build
from grader.languages.hints import describe_error
from grader.languages.java.bytecode.class_file import (
    PUBLIC,
    STATIC,
    WITH_ARGUMENTS,
    ClassFile,
    Member,
)
from grader.languages.java.bytecode.rewrite import rewrite
from grader.languages.java.grammar import is_compact, public_type
from grader.languages.java.hints import HINTS, NO_MAIN
from grader.languages.java.jdk import Jdk
from grader.languages.java.libraries import unpack_used_jars
from grader.languages.java.releases import (
    PREVIEW,
    SIMPLE_MAIN_SINCE,
    library_classes,
    named_release,
    newer_feature,
    with_modules_read,
    without_release,
)
from grader.results.findings import Diagnostic
from grader.run.executable import Executable
from grader.run.tools import ToolResult
from grader.run.transcript import Ending, Transcript
from grader.source.facts import Unit
from grader.text import decode

_CLASSES, _LIBRARIES = ".classes", ".library-classes"
_CRASH_STATUS = 113
_BAD_FLAGS_STATUS = 2
_UPLOAD_NUMBER = re.compile(r"(?:-\d+| ?\(\d+\))+$")
_MISSING = re.compile(rb"symbol: +(?:class|variable) (\w+)|error: package (\w+) does not exist")
_OUR_TROUBLE = re.compile(rb"No space left on device|Error occurred during initialization of VM.*")
# Javac gives the name that it missed three lines below its message.
_SYMBOL = re.compile(rb"(cannot find symbol)\n.*\n.*\n +symbol: +(.*)")
_THROWN = re.compile(
    r'Exception in thread "main" (?:\w+\.)*([\w$]+)(?:: (.*))?(?:\n.*?)*?(?:\tat .*:(\d+)\)|\Z)'
)
_GOES_ROUND_STREAMS = re.compile(rb"java/io/FileDescriptor|/dev/(?:std|tty|fd)|addShutdownHook")
_OPENS_FILES = re.compile(
    rb"java/(?:io/(?:File|RandomAccess)|nio/file)"
    rb"|java/(?:io/Print\w+|util/Formatter) <init> \(Ljava/lang/String"
)


class JavacBuild(Build):
    tools: Jdk
    main_class = ""
    opens_files = needs_a_terminal = is_copy = False

    def stored_name(self, name: str) -> str:
        """Returns the name of the file's public class, which javac insists on and an LMS may change."""
        safe = super().stored_name(name)
        if is_compact(self.sources.files[name]):
            return self._compact_name(name, PurePosixPath(safe))
        own = public_type(self.sources.files[name])
        wanted = str(PurePosixPath(safe).with_name(f"{own}.java")) if own else safe
        is_taken = wanted != name and (wanted in self.sources.files or name in self.sources.spare)
        return f"{safe[:-5]}.java" if is_taken or not own else wanted

    def _compact_name(self, name: str, safe: PurePosixPath) -> str:
        """Returns a name for a compact source file, whose class takes its name from the file."""
        stem = PurePosixPath(name).stem
        original = _UPLOAD_NUMBER.sub("", stem)
        if str(PurePosixPath(name).with_name(f"{original}.java")) not in self.sources.files:
            stem = original
        word = re.sub(r"^(?=\d|$)|\W", "_", stem, flags=re.A)
        return str(safe.with_name(f"{word}.java"))

    @property
    def spec_flags(self) -> Sequence[str]:
        flags = self._written_flags
        return without_release(flags) if self._lacking_release else flags

    @property
    def _written_flags(self) -> Sequence[str]:
        # In a spec for several languages, the flags are those of C.
        return self.spec.build.flags if self.spec.language == self.language.name else ()

    @property
    def _lacking_release(self) -> int | None:
        """The release that the spec names, if it is newer than this JDK. Most programs do without."""
        named = named_release(self._written_flags) or 0
        return named if named > self.tools.release and PREVIEW not in self._written_flags else None

    def check_release(self) -> None:
        """Raises `GraderError` if the compiler's error may come from this JDK's release."""
        if self._lacking_release:
            raise GraderError(
                f"the spec asks for Java {self._lacking_release}, and the program does not compile "
                f"with this Java {self.tools.release}. Set JAVA_HOME to a newer JDK"
            )

    @property
    def preview_flags(self) -> list[str]:
        """The flags that javac needs for anything that is built with this program."""
        return [PREVIEW, "--release", str(self.tools.release)] if PREVIEW in self.spec_flags else []

    def compile(self) -> ToolResult:
        for name in _CLASSES, _LIBRARIES:
            (self.folder / name).mkdir(exist_ok=True)
        named = (name for name in self.sources.files if name.lower().endswith(".java"))
        others = (*self.sources.programs, *self.sources.spare)
        self.programs += [name for name in named if name not in others]
        if all(map(self.spec.is_own_test, self.programs)):
            # They are built with the programs that they test.
            return ToolResult(Ending.EXITED, 0, b"")
        result = self.javac(self.programs)
        while not result.succeeded and (needed := self.needed_sources(result.log)[:1]):
            self.programs += needed
            result = self.javac(self.programs)
        if result.succeeded:
            return self._finish(result)
        self.check_release()
        if self._is_jdk_too_old():
            sources = ((self.folder / name).read_bytes() for name in self.programs)
            if feature := newer_feature(sources, result.log):
                raise self._needs_newer_jdk(feature)
        return result

    def _is_jdk_too_old(self) -> bool:
        """Says whether it lacks the simple programs of Java 25, which the spec does not rule out."""
        return self.tools.release < SIMPLE_MAIN_SINCE and not named_release(self.spec_flags)

    def _needs_newer_jdk(self, feature: str) -> GraderError:
        return GraderError(
            f"the program needs Java {SIMPLE_MAIN_SINCE} for {feature}, and this is Java "
            f"{self.tools.release}. Set JAVA_HOME to a newer JDK, or refuse such programs with "
            f"--release={self.tools.release} in the spec's build.flags"
        )

    def source_units(self) -> Sequence[Unit]:
        return [with_modules_read(unit, self._packages) for unit in super().source_units()]

    @functools.cached_property
    def _packages(self) -> dict[str, str]:
        """Where javac found each class of the library. `rewrite_classes` fills it."""
        return {}

    @functools.cached_property
    def jars(self) -> list[Path]:
        return [self.folder / name for name in self.sources.libraries]

    @contextlib.contextmanager
    def compiled_copy(self, data: Mapping[str, bytes]) -> Iterator["JavacBuild"]:
        """Gives a copy of the compiled program, with these data files as well."""
        with self.copy(
            JavacBuild, self.stored_sources._replace(data={**self.sources.data, **data})
        ) as other:
            for name in _CLASSES, _LIBRARIES:
                shutil.copytree(self.folder / name, other.folder / name)
            other.opens_files, other.needs_a_terminal = self.opens_files, self.needs_a_terminal
            other.is_copy = True
            yield other

    def class_paths(self, start: str = "") -> list[Path]:
        return sorted((self.folder / _CLASSES).rglob(f"{start}*.class"))

    def rewrite_classes(self, paths: Sequence[Path]) -> list[ClassFile]:
        """Points these class files at our runtime, and notes what they need of a game."""
        classes = []
        for path in paths:
            code = ClassFile(data := path.read_bytes())
            self._packages |= library_classes(data)
            self.needs_a_terminal |= bool(_GOES_ROUND_STREAMS.search(data))
            calls = b"\n".join(map(b" ".join, code.called().values()))
            self.opens_files |= bool(_OPENS_FILES.search(calls))
            classes.append(code := rewrite(code, self.tools.runtime))
            path.write_bytes(bytes(code))
        return classes

    @functools.cached_property
    def executable(self) -> Executable:
        limits = self.spec.limits
        classes, libraries = self.folder / _CLASSES, self.folder / _LIBRARIES
        return self.runnable(
            [
                *self.tools.jvm_for_programs(limits.memory_mb),
                *self.preview_flags[:1],
                "--add-opens=java.base/java.io=ALL-UNNAMED",
                *("-cp", ":".join(map(str, (self.tools.folder, *self.jars)))),
                *("grader.Launch", str(classes), str(libraries), self.main_class),
            ],
            [classes, libraries, *self.jars],
            environment={"GRADER_USES_FILES": "1"} if self.opens_files else {},
            server="none" if self.needs_a_terminal else "trusted",
            notices="all",
            writes_files=self.opens_files,
            start_seconds=0.3,
            runtime_memory_mb=256,
            runtime_threads=24,
            caps_memory=False,
            crash_status=_CRASH_STATUS,
            describe_crash=_describe_crash,
        )

    def diagnostics(self, log: bytes) -> tuple[Diagnostic, ...]:
        return super().diagnostics(_SYMBOL.sub(rb"\1: \2", log))

    def javac(self, files: Sequence[str]) -> ToolResult:
        flags = self.spec_flags
        ours = [self.tools.folder] if self.is_copy else []
        flags = ("-Xmaxerrs", "400", "-implicit:none", "-sourcepath", "") if self.is_copy else flags
        if not named_release(flags):
            flags = (*flags, *self.preview_flags)
        path = ":".join(map(str, (_CLASSES, *self.jars, *ours)))
        command = [*self.tools.javac, "-cp", path, "-d", _CLASSES, *flags, *files]
        result = self.run_tool(command, caps_memory=False).result()
        if not result.succeeded and (trouble := _OUR_TROUBLE.match(result.log.lstrip())):
            raise GraderError(f"the compiler could not work: {decode(trouble[0])}")
        if result.ending is Ending.EXITED and result.code == _BAD_FLAGS_STATUS and self.spec_flags:
            reason = decode(result.log).strip().partition("\n")[0].removeprefix("error: ")
            raise GraderError(f"Java {self.tools.release} refuses the spec's build.flags: {reason}")
        return result

    def needed_sources(self, log: bytes) -> list[str]:
        """Returns the spare sources that declare a class that javac missed."""
        names = b"|".join(filter(None, map(b"".join, _MISSING.findall(log))))
        declares = re.compile(rb"\b(?:class|interface|enum|record)\s+(?:%s)\b" % names)
        unused = (name for name in self.spare if names and name not in self.programs)
        return [name for name in unused if declares.search((self.folder / name).read_bytes())]

    def _finish(self, compiled: ToolResult) -> ToolResult:
        """Rewrites the classes, and fails if one must be started and none can be."""
        classes = self.rewrite_classes(self.class_paths())
        self.rewrite_classes(unpack_used_jars(self.jars, classes, self.folder / _LIBRARIES))
        mains = [code for code in classes if self._can_start(code)]
        if self.spec.needs_main and not mains:
            methods = ((one.name, one.descriptor) for code in classes for one in code.methods)
            if self._is_jdk_too_old() and (b"main", b"()V") in methods:
                raise self._needs_newer_jdk("a main with no parameter")
            return ToolResult(
                Ending.EXITED, 1, f"{self.programs[0]}:1: error: {NO_MAIN}\n".encode()
            )
        file = PurePosixPath(self.programs[0])

        def rank(code: ClassFile) -> tuple[bool, bool, bool]:
            is_in_the_file = any(one.data == file.name.encode() for one in code.constants)
            is_named_so = code.name.rpartition(b"/")[2] == file.stem.encode()
            is_classic = self.spec.needs_main and any(map(_is_classic_main, code.methods))
            return is_in_the_file, is_named_so, is_classic

        best = max(mains if self.spec.needs_main else classes, key=rank, default=None)
        self.main_class = best.dotted_name if best else ""
        return compiled

    def _can_start(self, code: ClassFile) -> bool:
        if (named_release(self.spec_flags) or self.tools.release) < SIMPLE_MAIN_SINCE:
            return any(map(_is_classic_main, code.methods))
        main = code.main_method()
        return main is not None and (bool(main.flags & STATIC) or code.has_plain_constructor())


def _is_classic_main(method: Member) -> bool:
    is_public_static = method.flags & (PUBLIC | STATIC) == PUBLIC | STATIC
    return (method.name, method.descriptor) == (b"main", WITH_ARGUMENTS) and is_public_static


def _describe_crash(game: Transcript) -> str:
    thrown = _THROWN.findall(decode(game.outputs[-1][-4000:] + game.sanitizer_report[-4000:]))
    name, detail, line = thrown[-1] if thrown else ("", "", "")
    return describe_error(name, detail, line, HINTS) if name else ""
