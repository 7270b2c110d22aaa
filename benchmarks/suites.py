"""Courses with tests of their own, and the line that runs each at home."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

_TESTS = range(20)
_JARS = "/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar"
_CPP = {"sum.cpp": '#include "sum.h"\nint sum(int a, int b) { return a + b; }\n// STUDENT\n'}
_HEADER = {"sum.h": "int sum(int a, int b);\n"}
_CMAKE = """cmake_minimum_required(VERSION 3.20)
project(sum CXX)
find_package(GTest REQUIRED)
add_executable(tester tests.cpp sum.cpp)
target_link_libraries(tester GTest::gtest_main)
"""


class Course(NamedTuple):
    title: str
    students: int
    language: str
    files: Mapping[str, str]
    answer: Mapping[str, str]
    """The student's files. Each has its own text in place of `STUDENT`."""
    suite: Mapping[str, object]
    at_home: str


def _tests(pattern: str) -> str:
    return "".join(pattern.replace("NUMBER", str(number)) for number in _TESTS)


COURSES = (
    Course(
        "pytest",
        40,
        "python",
        {
            "test_sums.py": "from sums import add\n"
            + _tests("def test_NUMBER():\n    assert add(NUMBER, 0) == NUMBER\n")
        },
        {"sums.py": "def add(a, b):\n    return a + b\n# STUDENT\n"},
        {"runner": "pytest", "files": ["test_sums.py"]},
        f"{sys.executable} -m pytest -q",
    ),
    Course(
        "JUnit",
        20,
        "java",
        {
            "SumTest.java": "import org.junit.*;\npublic class SumTest {\n"
            + _tests(
                "@Test public void tNUMBER() { Assert.assertEquals(NUMBER, Sum.of(NUMBER, 0)); }\n"
            )
            + "}\n"
        },
        {"Sum.java": "class Sum { static int of(int a, int b) { return a + b; } }\n// STUDENT\n"},
        {"runner": "junit", "files": ["SumTest.java"]},
        f"javac -cp {_JARS} *.java && java -ea -cp .:{_JARS} org.junit.runner.JUnitCore SumTest",
    ),
    Course(
        "make and Catch2",
        6,
        "cpp",
        {
            **_HEADER,
            "Makefile": "tester: tests.cpp sum.cpp\n\tg++ tests.cpp sum.cpp -o tester\n",
            "tests.cpp": '#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n#include "sum.h"\n'
            + _tests('TEST_CASE("NUMBER") { REQUIRE(sum(NUMBER, 0) == NUMBER); }\n'),
        },
        _CPP,
        {"runner": "catch2", "setup": ["make"], "command": "./tester"},
        "make && ./tester",
    ),
    Course(
        "CMake and GoogleTest",
        12,
        "cpp",
        {
            **_HEADER,
            "CMakeLists.txt": _CMAKE,
            "tests.cpp": '#include <gtest/gtest.h>\n#include "sum.h"\n'
            + _tests("TEST(Sum, OfNUMBER) { EXPECT_EQ(sum(NUMBER, 0), NUMBER); }\n"),
        },
        _CPP,
        {
            "runner": "googletest",
            "setup": ["cmake -B build", "cmake --build build"],
            "command": "build/tester",
        },
        "cmake -B build && cmake --build build && build/tester",
    ),
)


def write_course(folder: Path, course: Course, size: int) -> None:
    """Writes `spec`, the hand-ins under `class`, and each with the course's files under `home`."""
    spec = {
        "format": 1,
        "name": "sums",
        "language": course.language,
        "workspace": {"folder": "course", "submitted": list(course.answer)},
        "rubric": [{"id": "tests", "points": 1}],
        "suites": [{"item": "tests", "share": True, **course.suite}],
    }
    _write(folder / "spec", {"spec.yaml": json.dumps(spec)})
    _write(folder / "spec/course", course.files)
    for name in (f"s{number}" for number in range(size)):
        own = {path: text.replace("STUDENT", name) for path, text in course.answer.items()}
        _write(folder / "class" / name, own)
        _write(folder / "home" / name, {**course.files, **own})


def _write(folder: Path, files: Mapping[str, str]) -> None:
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)
