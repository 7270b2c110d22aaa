"""Moving in courses that use make, CMake, Maven or Gradle: the spec runs the tests that they would."""

import zipfile
from pathlib import Path

import pytest
from support import cli, need, write

import grader
from grader.author.importers.builds.course_build import build_of
from grader.author.importers.course import Course
from grader.author.importers.draft import NotCarriedOver
from grader.author.importers.formats import cmake, java_builds, make
from grader.author.importers.steps.build_tools import is_java_build, suite_of
from grader.errors import InputError

SUM_H = "int sum(int a, int b);\n"
RIGHT = '#include "sum.h"\nint sum(int a, int b) { return a + b; }\n'
WRONG = RIGHT.replace("a + b", "a < 0 ? 0 : a + b")
ASSERTS = '#include <assert.h>\n#include "sum.h"\nint main(void) {{ assert({}); }}\n'
MAKE_COURSE = {
    "Makefile": """CPPFLAGS = -Iinclude
NAMES := $(patsubst tests/%.c,%,$(wildcard tests/*.c))
test: $(addprefix test-,$(NAMES))
test-%: bin-%
\t./$<
bin-%: tests/%.c src/sum.o
\t$(CC) $(CPPFLAGS) $^ -o $@
sum: src/main.o src/sum.o
\t$(CC) $^ -o $@
check-output:
\t./sum | grep -x 3
check-quietly: sum
\t./sum | grep -x 3 || echo FAILED
clean-tests:
\trm -f bin-*
""",
    "include/sum.h": SUM_H,
    "src/main.c": '#include <stdio.h>\n#include "sum.h"\nint main(void) { printf("%d\\n", sum(1, 2)); }\n',
    "tests/small.c": ASSERTS.format("sum(1, 1) == 2"),
    "tests/negative.c": ASSERTS.format("sum(-1, 3) == 2"),
}
GOOGLETEST = """#include <gtest/gtest.h>
#include "sum.h"
TEST(Small, One) { EXPECT_EQ(sum(1, 1), 2); }
TEST(Small, Two) { EXPECT_EQ(sum(2, 2), 4); }
TEST(Negative, One) { EXPECT_EQ(sum(-1, 3), 2); }
TEST(Negative, DISABLED_Two) { FAIL(); }
"""
CMAKE_COURSE = {
    "CMakeLists.txt": """cmake_minimum_required(VERSION 3.14)
project(sums CXX)
include(FetchContent)
FetchContent_Declare(googletest URL https://example.invalid/google/googletest/v1.zip)
FetchContent_MakeAvailable(googletest)
include_directories(.)
add_library(${PROJECT_NAME} sum.cpp)
option(BUILD_TESTS "Build the tests" OFF)
if(BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
""",
    "tests/CMakeLists.txt": """function(unit name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} sums ${ARGN})
endfunction()
unit(sum_test gtest_main)
include(GoogleTest)
gtest_discover_tests(sum_test)
unit(twice_test)
add_test(NAME twice COMMAND twice_test)
""",
    "sum.h": SUM_H,
    "tests/sum_test.cpp": GOOGLETEST,
    "tests/twice_test.cpp": "int twice(int);\nint main() { return twice(2) != 4; }\n",
}
PROGRAMS = {
    "Makefile": "g: g.cpp sum.cpp\n\tg++ $^ -o $@\nc: c.o\nd: d.cpp\n",
    "g.cpp": GOOGLETEST,
    "c.cpp": '#include "catch.hpp"\nTEST_CASE("Adds", "[a][b]") {}\nTEST_CASE("Takes", "[b]") {}\nTEST_CASE("Slow", "[.][c]") {}',
    "d.cpp": '#include "doctest.h"\nTEST_SUITE("s") { TEST_CASE("Adds") {} }\nTEST_CASE("Takes") {}',
}  # fmt: skip


def junit(name, *methods, package="shop"):
    tests = "".join(f"{one} {{ Assertions.assertEquals(2, Till.two()); }}\n" for one in methods)
    return f"package {package};\nimport org.junit.jupiter.api.*;\nclass {name} {{\n{tests}}}\n"


JAVA = {
    "src/test/java/shop/TillTest.java": junit(
        "TillTest", "@Test void adds()", '@Test @Tag("slow") void addsMany()', "@Test void takes()"
    ),
    "src/test/java/shop/BagTest.java": junit("BagTest", "@Test void holds()"),
    "src/test/java/shop/Extras.java": junit("Extras", "@Test void more()"),
    "pom.xml": "<project/>",
    "build.gradle": "test { useJUnitPlatform() }",
}
SUREFIRE = "<project><build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration>{}</configuration></plugin></plugins></build></project>"


def encoded(texts):
    return {path: text.encode() for path, text in texts.items()}


def course(texts):
    return Course(Path("course"), encoded(texts))


def moved_in(folder, texts):
    for path, text in texts.items():
        write(folder / "course" / path, text)
    done = cli("init", folder / "spec", "--tests", folder / "course")
    assert done.returncode == 0, done.stderr
    return done.stdout


def scores(folder, name, texts):
    for path, text in texts.items():
        write(folder / name / path, text)
    return {one.id: one.score for one in grader.check(folder / "spec", folder / name).items}


def test_each_target_of_a_makefile_is_an_item_and_a_given_file_may_be_changed(tmp_path):
    need("make")
    said = moved_in(tmp_path, MAKE_COURSE)
    assert '"check-quietly" is left for you' in said
    full = {"test-small": 1, "test-negative": 1, "check-output": 1, "check-quietly": None}
    assert scores(tmp_path, "wrong", {"sum.c": WRONG}) == {**full, "test-negative": 0}
    changed = {"include/sum.h": f"{SUM_H}#define PLUS +\n", "src/sum.c": RIGHT.replace("+", "PLUS")}
    assert scores(tmp_path, "right", {**MAKE_COURSE, **changed}) == full


@pytest.mark.slow
def test_finished_work_that_is_slow_gets_the_time_that_it_needs(tmp_path):
    need("make")
    makefile = "test: unit\n\tsleep 33\n\t./unit\nunit: test.c sum.c\n\tcc $^ -o $@\n"
    texts = {"sum.h": SUM_H, "sum.c": RIGHT, "test.c": ASSERTS.format("sum(1, 1) == 2")}
    assert "scores 1 / 1" in moved_in(tmp_path, {**texts, "Makefile": makefile})
    assert "seconds: 180" in (tmp_path / "spec/spec.yaml").read_text()


@pytest.mark.slow
def test_cmake_uses_the_installed_googletest_and_one_program_costs_only_its_tests(tmp_path):
    need("cmake")
    moved_in(tmp_path, CMAKE_COURSE)
    assert scores(tmp_path, "wrong", {"sum.cpp": WRONG}) == {"sum_test": 2, "twice_test": 0}
    whole = {"sum.cpp": f"{RIGHT}int twice(int n) {{ return 2 * n; }}\n"}
    assert scores(tmp_path, "right", whole) == {"sum_test": 3, "twice_test": 1}


@pytest.mark.slow
def test_a_maven_project_is_graded_by_class(tmp_path):
    need("javac")
    newer = "<project><properties><maven.compiler.release>99</maven.compiler.release></properties></project>"
    said = moved_in(tmp_path, {**JAVA, "pom.xml": newer})
    assert "does not run 1 test, such as Extras.more" in " ".join(said.split())
    till = {"Till.java": "package shop; class Till { static int two() { return 2; } }"}
    assert scores(tmp_path, "right", till) == {"BagTest": 1, "TillTest": 3}
    write(tmp_path / "newer/Till.java", till["Till.java"].replace("2;", "List.of(2).getSome();"))
    done = cli("check", tmp_path / "spec", tmp_path / "newer")
    assert "asks for Java 99" in " ".join((done.stdout + done.stderr).split())


@pytest.mark.slow
def test_a_source_that_maven_would_not_compile_cannot_stand_in_for_a_students():
    texts = {
        "pom.xml": "<project/>",
        "src/test/java/SumTest.java": "import org.junit.Test; class SumTest { @Test void a() {} }",
        "drafts/Second.java": "class Sum {}",
    }
    draft = java_builds.read_maven(course(texts))
    assert [*draft.workspace] == [*texts][:2]
    assert "drafts/Second.java" in draft.not_carried_over[0]


def test_a_gradle_subproject_finds_its_files(tmp_path):
    need("javac")
    reads = '@Test void reads() { Assertions.assertTrue(new java.io.File("a.txt").exists() && getClass().getResource("/b.txt") != null); } void other()'
    texts = {"settings.gradle": "include 'app'", "app/build.gradle": "", "app/a.txt": "", "app/src/test/resources/b.txt": ""}  # fmt: skip
    moved_in(tmp_path, {**texts, "app/src/test/java/shop/BagTest.java": junit("BagTest", reads)})
    till = {"Till.java": "package shop; class Till { static int two() { return 2; } }"}
    assert scores(tmp_path, "right", till) == {"BagTest": 1}


STEPS = {
    "./g": ("googletest", ()),
    "./g --gtest_filter=Small.* --gtest_color=no": ("googletest", ("Small",)),
    "./g --gtest_filter=*.One-Negative.*": ("googletest", ("Small.One",)),
    "./g --gtest_repeat=3": ("command", ()),
    "make c && ./c [A]": ("catch2", ("[a]",)),
    './c "takes,[c]"': ("catch2", ("Takes", "[.]")),
    "./c [none]": ("command", ()),
    "./c ~[a]": ("command", ()),
    "./d -tc=tak*": ("doctest-cpp", ("Takes",)),
    "./d -ts=s": ("doctest-cpp", ("s",)),
    "./c | tail": ("command", ()),
    "make test": ("command", ()),
    "mvn -B clean test": ("junit", ("TillTest", "BagTest")),
    "mvn test -Dtest=Extras,shop.BagTest": ("junit", ("BagTest", "Extras")),
    "./mvnw test '-Dtest=Till*#adds+takes'": ("junit", ("TillTest#adds", "TillTest#takes")),
    "mvn test '-Dtest=*Test,!TillTest'": ("junit", ("BagTest",)),
    "mvn test -Dgroups=slow": ("junit", ("TillTest#addsMany",)),
    "chmod +x gradlew; ./gradlew test": ("junit", ()),
    "gradle test --tests TillTest.adds": ("junit", ("TillTest#adds",)),
    "gradle test --tests '*Bag*' --tests shop.Extras": ("junit", ("BagTest", "Extras")),
    "javac *.java && java -jar junit-platform-console-standalone.jar -cp . --scan-classpath": ("junit", ("TillTest", "BagTest")),
    "java -jar lib/junit-platform-console-1.9.jar -m shop.TillTest#takes": ("junit", ("TillTest#takes",)),
}  # fmt: skip


@pytest.mark.parametrize("line", STEPS)
def test_a_step_picks_the_tests_that_its_tool_would(line):
    suite = suite_of(line, [], encoded(JAVA if STEPS[line][0] == "junit" else PROGRAMS))
    assert (suite.runner, suite.select) == STEPS[line]


def test_a_step_that_runs_cmake_in_a_folder_finds_the_installed_package():
    line = "mkdir b && cd b && cmake .. && cmake --build . && ctest -R Small"
    suite = suite_of(line, [], encoded(CMAKE_COURSE))
    assert (suite.command, suite.select) == ("ctest --test-dir b", ("Small",))
    flag = '-DFETCHCONTENT_SOURCE_DIR_GOOGLETEST="$top/installed-packages/googletest"'
    assert suite.setup == (f"top=$PWD; mkdir b && cd b && cmake {flag} .. && cmake --build .",)


def test_an_empty_submodule_of_a_framework_gets_the_installed_package():
    build = build_of(encoded({"CMakeLists.txt": "add_subdirectory(lib/googletest)", "a.cpp": ""}))
    assert b"find_package(GTest" in build.added["lib/googletest/CMakeLists.txt"]


def test_a_step_that_no_suite_can_stand_for_is_not_taken_for_one():
    assert suite_of("./sum < 1.in", [], encoded(PROGRAMS)) is None
    lines = ("mvn checkstyle:check", "gradle run", "mvn test -Dtest=None", "mvn test | grep OK")
    for line in (*lines, "mvn package -DskipTests", "mvn test -Pextra"):
        with pytest.raises(NotCarriedOver):
            suite_of(line, [], encoded(JAVA))
    assert is_java_build("chmod +x gradlew && ./gradlew assemble") and not is_java_build("mvn test")


@pytest.mark.parametrize(
    ("path", "text", "points"),
    [
        ("pom.xml", SUREFIRE.format("<excludes><exclude>**/Bag*.java</exclude></excludes><excludedGroups>slow</excludedGroups>"), {"TillTest": 2}),
        ("pom.xml", SUREFIRE.format("<includes><include>**/*</include></includes>"), {"TillTest": 3, "BagTest": 1, "Extras": 1}),
        ("build.gradle", "test {\n useJUnitPlatform { excludeTags 'slow' } // exclude '**/Till*'\n exclude '**/Bag*'\n}", {"TillTest": 2, "Extras": 1}),
        ("build.gradle", 'tasks.named<Test>("test") { filter { includeTestsMatching("*.adds*") } }', {"TillTest": 2}),
        ("src/test/java/shop/BagTest.java", junit("BagTest", '@Test @GradedTest(name="Holds", max_score=2.5) void a()', "@Test @GradedTest void b()"), {"Holds": 2.5, "BagTest.b": 1}),
    ],
)  # fmt: skip
def test_a_java_build_file_decides_which_tests_count(path, text, points):
    read = java_builds.read_gradle if "gradle" in path else java_builds.read_maven
    assert {one.id: one.points for one in read(course({**JAVA, path: text})).rubric} == points


def test_a_dependency_is_ours_or_kept_or_downloaded_or_named_as_missing(tmp_path, monkeypatch):
    def pom(*names, more=""):
        one = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>${{v}}</version></dependency>"
        listed = "".join(one.format(*name.split(":")) for name in names)
        return f"<project><properties><v>1</v>{more}</properties><dependencies>{listed}</dependencies></project>"

    monkeypatch.setenv("HOME", str(tmp_path))
    for name, needs in {"top": ["a.b:inner"], "inner": []}.items():
        path = write(tmp_path / f".m2/repository/a/b/{name}/1/{name}-1.pom", pom(*needs))
        zipfile.ZipFile(path.with_suffix(".jar"), "w").close()
    release = "<maven.compiler.release>11</maven.compiler.release>"
    own = pom("junit:junit", "a.b:top", "a.b:kept", "a.b:gone", more=release)
    build = build_of(encoded({**JAVA, "pom.xml": own, "lib/kept-1.jar": ""}))
    assert ([*build.jars], build.flags) == (["lib/top-1.jar", "lib/inner-1.jar"], ["--release=11"])
    assert "needs a.b:gone:1, which" in build.not_carried_over[0]


@pytest.mark.parametrize(
    ("read", "texts", "said"),
    [
        (make.read, {"Makefile": "test: a\n    ./a\n", "a.c": ""}, "Makefile:2: .* tab"),
        (make.read, {"Makefile": "A = $(A)\ntest: $(A)\n", "a.c": ""}, "refer to themselves"),
        (make.read, {"Makefile": "test: test.c\n\tcc test.c\n\t./a.out", "test.c": 'int main() { puts("FAIL"); }'}, "No test here can fail"),
        (cmake.read, {"CMakeLists.txt": "project(a)\nadd_test(a b\n"}, "CMakeLists.txt:2: .* never closed"),
        (cmake.read, {"CMakeLists.txt": "\nFetchContent_Declare(fmt URL https://example.invalid/fmt)"}, ":2: this downloads fmt"),
        (java_builds.read_maven, {**JAVA, "pom.xml": "<project>\n<a></project>"}, "pom.xml:2: this is not XML"),
        (java_builds.read_maven, {**JAVA, "pom.xml": "<project><modules><module>a</module></modules></project>"}, "has modules"),
        (java_builds.read_gradle, {**JAVA, "build.gradle": "\ntest {"}, "build.gradle:2: "),
    ],
)  # fmt: skip
def test_a_course_that_cannot_be_moved_in_is_refused_with_its_place(read, texts, said):
    with pytest.raises(InputError, match=said):
        read(course(texts))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_build_files_are_read_however_they_were_saved(encoding):
    pom = f'<?xml version="1.0" encoding="UTF-16"?>\n{SUREFIRE.format("<test>Extras</test>")}'
    for read, path, texts in (
        (java_builds.read_maven, "pom.xml", {**JAVA, "pom.xml": pom}),
        (cmake.read, "CMakeLists.txt", CMAKE_COURSE),
    ):
        saved = {**encoded(texts), path: texts[path].replace("\n", "\r\n").encode(encoding)}
        assert read(Course(Path("course"), saved)).suites == read(course(texts)).suites


@pytest.mark.slow
def test_a_target_that_is_named_as_hidden_is_not_published(tmp_path):
    files = {**MAKE_COURSE, "tests/hidden.c": ASSERTS.format("sum(-70707, 70708) == 1")}
    for name, text in files.items():
        write(tmp_path / "course" / name, text)
    assert cli("init", "spec", "--tests", "course", cwd=tmp_path).returncode == 0
    done = cli("publish", "spec", "copy", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    copied = [path.read_text() for path in (tmp_path / "copy").rglob("*") if path.is_file()]
    assert copied and not any("70707" in text for text in copied)
    for source, status in (RIGHT, "pass"), (WRONG, "fail"):
        student = grader.check(tmp_path / "spec", write(tmp_path / status / "sum.c", source))
        assert next(one.status for one in student.items if one.id == "test-hidden") == status
