"""Builds a JUnit suite against a program. A test that does not compile fails alone."""

import contextlib
import dataclasses
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from grader.errors import GraderError
from grader.languages.java.class_file import ClassFile
from grader.languages.java.grammar import method_bodies
from grader.languages.java.jars import junit_jars
from grader.languages.java.javac_build import JavacBuild
from grader.languages.java.messages import JavacError, javac_errors
from grader.languages.suites import TestRun
from grader.spec.tests import Suite
from grader.text import decode, shorten

_RUNNERS = Path(__file__).parent / "junit"
_LIBRARY = re.compile(r"package ((?:org|com|net|io|junit|jakarta|javafx)\b[\w.]*) does not exist")
_MAX_ROUNDS = 12
_ABSTRACT = 0x400


@contextlib.contextmanager
def junit_run(program: JavacBuild, suite: Suite, files: Mapping[str, bytes]) -> Iterator[TestRun]:
    tests = {
        name: program.language.clean(data) for name, data in files.items() if name.endswith(".java")
    }
    version = 5 if any(b"org.junit.jupiter" in one for one in tests.values()) else 4
    runner = f"GraderJunit{version}"
    with program.compiled_copy(
        {name: data for name, data in files.items() if name not in tests}
    ) as build:
        build.main_class = runner
        build.jars = junit_jars(build.jars, version)
        own = set(build.class_paths())
        (build.folder / f"{runner}.java").write_bytes((_RUNNERS / f"{runner}.java").read_bytes())
        broken = _compile(build, tests, f"{runner}.java", suite)
        made = [
            path
            for path in build.class_paths()
            if path not in own and not path.name.startswith(runner)
        ]
        classes = [
            decode(code.name).replace("/", ".")
            for path in made
            if _has_tests(code := ClassFile(path.read_bytes()), made, path)
        ]
        build.rewrite_classes(made)
        settings = {
            "GRADER_TEST_CLASSES": "\n".join(classes),
            "GRADER_TEST_FILES": "\n".join(PurePosixPath(name).name for name in tests),
            "GRADER_SELECT": "\n".join(suite.select),
            "GRADER_RUN_DISABLED": "1" if suite.run_disabled else "",
        }
        yield TestRun(
            dataclasses.replace(build.executable, environment=settings) if classes else None, broken
        )


def _has_tests(code: ClassFile, made: Sequence[Path], path: Path) -> bool:
    """Whether a class has tests: its own, or in a class that it holds or extends."""
    inner = [one.read_bytes() for one in made if one.name.startswith((path.name, f"{path.stem}$"))]
    parent = code.class_name(code.index_at(4))
    is_marked = (
        re.search(rb"org/junit/[\w/]*(?:Test|RunWith|TestFactory);", b"".join(inner))
        or b"Test" in parent
    )
    return bool(is_marked) and "$" not in path.stem and not code.index_at(0) & _ABSTRACT


def _compile(
    build: JavacBuild, tests: dict[str, bytes], runner: str, suite: Suite
) -> dict[str, str]:
    """Compiles the tests. Returns the files that had to be left out, each with the reason."""
    left, broken, needed = dict(tests), dict[str, str](), list[str]()
    for _ in range(_MAX_ROUNDS):
        for name, source in left.items():
            (build.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (build.folder / name).write_bytes(source)
        if (result := build.javac([runner, *left, *needed])).succeeded:
            return broken
        errors = javac_errors(result.log)
        if (library := _LIBRARY.search(decode(result.log))) and not suite.own_tests:
            raise GraderError(
                f'the tests need the package {library[1]}; list its jar under "build.jars"'
            )
        if more := [one for one in build.needed_sources(result.log) if one not in needed]:
            needed += more
            continue
        if not errors or errors[0].file == runner:
            raise GraderError(
                f"the tests could not be built: {shorten(decode(result.log), 300) or result.ending.value}"
            )
        for name in [*left]:
            own = [one for one in errors if one.file == name or one.file in needed]
            if own and (
                patched := _without_errors(left[name], [one for one in own if one.file == name])
            ):
                left[name] = patched
            elif own:
                broken[name] = f"{own[0].file}:{own[0].line}: {own[0].message}"
                del left[name]
        needed = [one for one in needed if all(error.file != one for error in errors)]
    return {**dict.fromkeys(left, "it does not compile"), **broken}


def _without_errors(source: bytes, errors: Sequence[JavacError]) -> bytes | None:
    """Returns the source with each method that has an error made to fail with it.

    None if an error is in no method.
    """
    bodies, changed = method_bodies(source), dict[range, JavacError]()
    for error in errors:
        body = next((one for one in bodies if error.line in one[0]), None)
        if body is None:
            return None
        changed.setdefault(body[1], error)
    for span, error in sorted(changed.items(), key=lambda one: -one[0].start):
        message = json.dumps(f"This test does not compile with the program: {error.message}")
        stand_in = f"{{ throw new AssertionError({message}); }}".encode() + b"\n" * source.count(
            b"\n", span.start, span.stop
        )
        source = source[: span.start] + stand_in + source[span.stop :]
    return source if changed else None
