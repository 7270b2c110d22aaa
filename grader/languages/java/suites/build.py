"""Compiles a JUnit suite together with all of a student's classes, and readies it to run."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from grader.errors import GraderError
from grader.languages.java.bytecode.class_file import CLASS, METHOD, ClassFile
from grader.languages.java.grammar import public_type
from grader.languages.java.javac_build import JavacBuild
from grader.languages.java.libraries import unpack_used_jars
from grader.languages.java.messages import JavacError, javac_errors
from grader.languages.java.releases import named_release
from grader.languages.java.suites import guard
from grader.languages.java.suites.jars import (
    classes_in,
    junit_jars,
    junit_runner,
    missing_library,
    missing_library_method,
)
from grader.languages.java.suites.missing_parts import without_errors
from grader.languages.java.suites.source import JavaSource, simple_name
from grader.languages.java.suites.written_tests import JunitTest, written_tests
from grader.run.executable import Executable
from grader.text import decode, shorten

PROJECT = "project"
"""The folder that holds the files as the course and the student have them."""
_SOURCES, _CLASSES, _LIBRARIES, _LOG = "sources", "classes", "libraries", "javac.log"
_RESOURCE_FOLDERS = (
    "src/test/resources", "src/main/resources", ".", "src", "src/test/java", "src/main/java", "test",
)  # fmt: skip
_MAX_ROUNDS = 30
_THREADS = 128
_SWITCHES_OFF = (b"Lorg/junit/Ignore;", b"Lorg/junit/jupiter/api/Disabled;")
_EXITS = (b"System_exit", b"Runtime_exit", b"Runtime_halt")
_BAD_SYNTAX = re.compile(
    r"^(?:'.+'|<identifier>|class, .*) expected$|^illegal (?:start|character)|^unclosed"
    r"|^reached end of file|^not a statement|preview feature|not supported in -source"
)
_JAVAC_FLAGS = (
    "-Xmaxerrs", "5000", "-implicit:none", "-sourcepath", "", "-Xstdout", _LOG,
    "-XDshould-stop.ifError=FLOW",
)  # fmt: skip


class SuiteBuild(JavacBuild):
    """A suite and a program in one folder. `compile_suite` comes first."""

    def compile_suite(
        self,
        course: Sequence[JavaSource],
        students: Sequence[JavaSource],
        tests: Sequence[JunitTest],
        build_files: str | None,
    ) -> None:
        """Compiles all that can be compiled. Raises `GraderError`.

        Of two files of the student's with one class, the first counts. `build_files` is the text of
        the course's, or None if the tests are a student's, for whom no jar is missing.
        """
        self.course, self.students = course, students
        self.removed: dict[str, str] = {}
        """Why a class, a method or a field is left out, by its simple name."""
        self.errors: dict[str, tuple[str, int]] = {}
        """For such a reason that lies in a file of the student's: the file and the line."""
        self._build_files = build_files
        self.jars = [*self.jars, *sorted((self.folder / PROJECT).rglob("*.jar"))]
        self._course_jars = self.jars
        # Tests that are not run are compiled too, and may be for another version.
        versions = {test.version for test in (*tests, *written_tests(course))}
        for version in sorted(versions, reverse=True):
            self.jars = junit_jars(self.jars, version)
        self._runner = junit_runner(self.tools, self.jars)
        (self.folder / _CLASSES).mkdir()
        self._compile_rounds(*self._prepared())

    def finish(self, runs_disabled: bool) -> list[ClassFile]:
        """Points the classes at our runtime. Returns those that are the student's."""
        taken, students = {name for one in self.course for name in one.types}, []
        paths = sorted((self.folder / _CLASSES).rglob("*.class"))
        for path in paths:
            code = ClassFile(data := path.read_bytes())
            name = code.dotted_name
            if guard.TOOL_PACKAGE.match(name) and name.partition("$")[0] not in taken:
                path.unlink()
            elif name.partition("$")[0] not in taken:
                students.append(code)
            elif runs_disabled:
                for mark in _SWITCHES_OFF:  # The JVM passes over an annotation that it cannot find.
                    data = data.replace(mark, mark[:-2] + b"_;")
                path.write_bytes(data)
        paths = [path for path in paths if path.exists()]
        for path, code in zip(paths, self.rewrite_classes(paths), strict=True):
            path.write_bytes(bytes(_with_exits_caught(code)))
        libraries = self.folder / _LIBRARIES
        self.rewrite_classes(unpack_used_jars(self._course_jars, students, libraries))
        return students

    def has_test(self, test: JunitTest) -> bool:
        return test.id in self._compiled_tests

    def junit(self, program: Executable, plan: Path, has_real_clock: bool) -> Executable:
        """Returns JUnit, started as the program would be, to run what the file `plan` says."""
        resources = (self.folder / PROJECT / one for one in _RESOURCE_FOLDERS)
        path = [
            *(self.tools.folder, self._runner, self.folder / _CLASSES, self.folder / _LIBRARIES),
            *self.jars,
            *resources,
        ]
        jvm, nothing = program.command[: program.command.index("-cp")], str(self.folder / "none")
        command = [*jvm, "-ea", "-cp", ":".join(map(str, path))]
        readable = (*program.access.readable, str(self.folder), str(self._runner))
        return dataclasses.replace(
            program,
            command=[*command, "grader.Launch", nothing, nothing, "grader_junit.Main", str(plan)],
            access=dataclasses.replace(program.access, readable=readable),
            folder=self.folder,
            files={name.removeprefix(f"{PROJECT}/"): name for name in self.sources.data},
            homes=(".",),
            environment={"GRADER_REAL_CLOCK": "1"} if has_real_clock else {},
            runtime_threads=_THREADS,
        )

    def _prepared(self) -> tuple[dict[str, JavaSource], dict[str, JavaSource]]:
        """Returns the course's files and the student's as they are compiled, by their names here."""
        taken = {name for one in self.course for name in one.types}
        named = {word for one in self.course for word in one.words}
        students, declared = [], set[str]()
        for source in self.students:
            source = guard.without_shadows(source, taken)
            is_named = any(simple_name(name) in named for name in source.types)
            is_test = "junit" in source.words and bool(written_tests([source]))
            is_copy = bool(source.types) and source.types.keys() <= declared
            if source.data and not is_copy and (is_named or not is_test):
                students.append(guard.with_equals_watched(source))
                declared |= source.types.keys()
        tools = {name for jar in self.jars for name in classes_in(jar)}
        course = [guard.with_tools_named(one, declared, tools) for one in self.course]
        return (
            {f"{_SOURCES}/c{at}/{file_name(one)}": one for at, one in enumerate(course)},
            {f"{_SOURCES}/s{at}/{file_name(one)}": one for at, one in enumerate(students)},
        )

    def _compile_rounds(
        self, course: dict[str, JavaSource], students: dict[str, JavaSource]
    ) -> None:
        as_written = dict(course)
        for _ in range(_MAX_ROUNDS):
            errors = self._javac({**course, **students})
            if not errors:
                self._compiled_tests = {one.id for one in written_tests([*course.values()])}
                return
            self.check_release()
            if course == as_written and self._build_files is not None:
                self._check_course(errors, course, self._build_files)
            # The tests' errors may only follow from these.
            broken = [one for one in errors if one.file in students]
            for error in broken:
                if source := students.pop(error.file, None):
                    self._leave_out(source, error)
            if broken:
                continue
            for name in {one.file for one in errors}:
                own = [(one, self._reason(one)) for one in errors if one.file == name]
                course[name] = without_errors(course[name], own, self.removed)
        raise GraderError(f"the tests could not be built: {errors[0].message}")

    def _leave_out(self, source: JavaSource, error: JavacError) -> None:
        reason = self.removed.get(error.missing)
        if reason is None:
            reason = f"{PurePosixPath(source.path).name} does not compile: {error.message}"
            self.errors[reason] = source.path, error.line
        for name in (*source.types, PurePosixPath(source.path).stem):
            self.removed.setdefault(simple_name(name), reason)

    def _reason(self, error: JavacError) -> str:
        own = f"This test does not compile with the program: {error.message}"
        return self.removed.get(error.missing) or self._wrong_package(error.missing) or own

    def _wrong_package(self, name: str) -> str:
        """Returns words for a class that the student has, but not where the tests look for it."""
        owners = [one for one in self.students if name in map(simple_name, one.types)]
        users = [one for one in self.course if name in one.words]
        packages = {_package_for(name, one) for one in users}
        if len(owners) != 1 or len(packages) != 1 or packages & {None, owners[0].package}:
            return ""
        package, file = packages.pop(), PurePosixPath(owners[0].path).name
        if package:
            return (
                f"The tests look for {name} in a package. Start {file} with `package {package};`."
            )
        return (
            f"The tests look for {name} outside any package. Take the `package` line out of {file}."
        )

    def _check_course(
        self, errors: Sequence[JavacError], course: Mapping[str, JavaSource], build_files: str
    ) -> None:
        """Raises `GraderError` for an error that no program could mend."""
        own = [one.package for one in (*self.course, *self.students)]
        own = [one for one in own if not guard.TOOL_PACKAGE.match(one)]
        classes = {
            simple_name(name) for one in (*self.course, *self.students) for name in one.types
        }
        for error in errors:
            name = missing_library(error, error.file in course, own, build_files)
            if not name and error.file in course and error.owner not in classes:
                name = missing_library_method(error, self.jars)
            if name:
                raise GraderError(f'the tests need {name}; list its jar under "build.jars"')
            if error.file in course and _BAD_SYNTAX.search(error.message.partition("; ")[0]):
                raise GraderError(f"{course[error.file].path}:{error.line}: {error.message}")

    def _javac(self, sources: Mapping[str, JavaSource]) -> list[JavacError]:
        for name, source in sources.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(source.data)
        for old in (self.folder / _CLASSES).rglob("*.class"):
            old.unlink()
        # Warnings were judged in the program's own build.
        flags = [one for one in self.spec_flags if not re.match(r"-W|-X\w*lint", one)]
        if not named_release(flags):
            flags += self.preview_flags
        path = ":".join(map(str, (self._runner, *self.jars)))
        command = [*self.tools.javac, *flags, *_JAVAC_FLAGS, "-cp", path, "-d", _CLASSES, *sources]
        access = self.tools.access
        access = dataclasses.replace(access, readable=(*access.readable, str(self._runner)))
        result = self.run_tool(command, caps_memory=False, access=access).result()
        if result.succeeded:
            return []
        log = result.log + b"".join(one.read_bytes() for one in self.folder.glob(_LOG))
        if errors := [one for one in javac_errors(log) if one.file in sources]:
            return errors
        said = shorten(decode(log), 300) or result.ending.value
        raise GraderError(f"the tests could not be built: {said}")


def _package_for(name: str, source: JavaSource) -> str | None:
    """Returns the package in which a file looks for a class; None if it may be one of several."""
    packages = (one.rpartition(".") for one in source.imports)
    imported = {package: last for package, _, last in packages if last in (name, "*")}
    if named := [package for package, last in imported.items() if last == name]:
        return named[0]
    others = (one for one in imported if not guard.TOOL_PACKAGE.match(f"{one}."))
    return None if any(not one.startswith("java.") for one in others) else source.package


def _with_exits_caught(code: ClassFile) -> ClassFile:
    """Points a rewritten class's exits at junit/Watch.java, where they end only the test."""
    for index, (owner, name, _) in code.called().items():
        if owner == b"grader/Calls" and name in _EXITS:
            watch = code.add(CLASS, b"grader_junit/Watch")
            code.constants[index] = code.constant(METHOD, watch, code.constants[index].indexes[1])
    return code


def file_name(source: JavaSource) -> str:
    """Returns the name under which a file is compiled, which javac insists on and an LMS may change."""
    stem = public_type(source.data) or PurePosixPath(source.path).stem
    return re.sub(r"[^\w$-]", "_", stem) + ".java"
