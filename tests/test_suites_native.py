"""Commands, builds, and the test programs of C and C++, with the real tools."""

import json
from pathlib import Path

import pytest
from support import cli, need, students_in, write
from workspaces import allows_own_tmp

from grader.checks.loading import load_spec
from grader.checks.suites.check import Suites

SUM_H = "int sum(int a, int b);\n"
RIGHT = '#include "sum.h"\nint sum(int a, int b) {\n  return a + b;\n}\n'


def sum_that(statement):
    """A `sum` whose line 4 does something when it is given 7."""
    return (
        '#include <stdlib.h>\n#include "sum.h"\nint sum(int a, int b) {\n'
        f"  if (a == 7) {{ {statement} }}\n  return a + b;\n}}\n"
    )


def graded(folder, course, suites, students, name="sum.cpp", setup=(), **more):
    """Grades a class, with an item for each suite. Returns each student's items by their ids."""
    for path, text in course.items():
        write(folder / "spec/course" / path, text)
    spec = {
        "format": 1,
        "name": "sum",
        "language": "c" if name.endswith(".c") else "cpp",
        "workspace": {"folder": "course", "setup": setup},
        "rubric": [{"id": one, "points": 12} for one in suites],
        "suites": [{"item": one, **suite} for one, suite in suites.items()],
        **more,
    }
    write(folder / "spec/spec.yaml", json.dumps(spec))
    for student, files in students.items():
        for path, text in (files if isinstance(files, dict) else {name: files}).items():
            write(folder / "class" / student / path, text)
    done = cli("grade", folder / "spec", folder / "class", "--out", folder / "out", "--jobs", "1")
    assert (folder / "out/results.json").exists(), done.stderr
    results = students_in(folder / "out")
    return {who: {item["id"]: item for item in one["items"]} for who, one in results.items()}


def statuses(items):
    return {name: item["status"] for name, item in items.items() if item["status"] != "pass"}


def summaries(item):
    return [one["summary"] for one in item.get("failures", ())]


def command(line, **more):
    return {"runner": "command", "command": line, **more}


UNIT_C = '#include <assert.h>\n#include "sum.h"\nint main(void) {\n  assert(sum(7, 1) == 8);\n}\n'


def test_builds_are_shared_and_fail_only_what_needs_them(tmp_path):
    need("make")
    course = {"sum.h": SUM_H, "unit.c": UNIT_C, "Makefile": "unit: unit.c sum.c\n\tcc $^ -o $@\n"}
    suites = {
        "unit": command(["./unit"], setup=["echo built >> log", "make"], seconds=0.5),
        "once": command("test $(cat log | wc -l) = 2"),
        "tool": command("no-such-tool sum.c"),
        "made": command("./never-built"),
    }
    students = {"right": RIGHT, "wrong": sum_that("return 0;"), "typo": sum_that("return c;")}
    students["hangs"] = sum_that("for (;;);")
    got = graded(tmp_path, course, suites, students, "sum.c", ["echo first >> log"])
    assert statuses(got["right"]) == {"tool": "error", "made": "fail"}
    for student in ("wrong", "typo", "hangs"):
        assert statuses(got[student]) == {"unit": "fail", "tool": "error", "made": "fail"}
    assert "did not make ./never-built" in summaries(got["right"]["made"])[0]
    assert got["wrong"]["unit"]["failures"][0]["excerpt"]["failed_line"] == 4
    (typo,) = got["typo"]["unit"]["failures"]
    assert (typo["file"], typo["line"]) == ("sum.c", 4) and typo["cause"]["id"].startswith(
        "compile"
    )
    assert "0.5 s" in summaries(got["hangs"]["unit"])[0]


def test_a_shared_object_is_used_only_where_it_is_the_same(tmp_path):
    # What the assembler reads is not in the preprocessed text, so it shows where an object was made.
    unit = (
        "#include <stdio.h>\n#include <limit.h>\nextern char stamp[];\n"
        '__asm__(".data\\nstamp: .incbin \\"stamp\\"\\n.byte 0\\n.text");\n'
        'int main(void) { printf("%s %d", stamp, LIMIT); return 1; }\n'
    )
    course = {"unit.c": unit, "given/limit.h": "#define LIMIT 1\n", "stamp": "class"}
    setup = ["printf own > stamp", "gcc -I. -Igiven unit.c sum.c -o unit"]
    students = {name: {"sum.c": f"int {name};\n"} for name in "abcd"}
    students["c"]["limit.h"] = "#define LIMIT 2\n"
    got = graded(tmp_path, course, {"a": command("./unit")}, students, "sum.c", setup)
    said = {who: summaries(items["a"])[0].partition(": ")[2] for who, items in got.items()}
    assert said.pop("c") == "own 2"
    assert sorted(said.values()) in (["class 1", "class 1", "own 1"], ["class 1"] * 3)


def test_a_report_is_read_test_by_test(tmp_path):
    report = (
        '<testsuite><testcase classname="s" name="a"/><testcase name="c"><skipped/></testcase>'
        '<testcase name="b"><failure message="no">sum.c:2: bad</failure></testcase></testsuite>'
    )
    suites = {
        "a": command("cp made r.xml", report="r.xml", select=["s.a", "b", "d", "e"], share=True),
        "skipped": command("cp made r.xml", report="r.xml", select=["c"]),
        "stale": command("true", report="r.xml"),
        "script": command("./odd.sh"),
        "checker": command("echo sum.c:2: error: long; false"),
        "header": command("cc -c needs.c"),
        "library": command("cc sum.c -lno_such"),
    }
    course = {
        "made": report,
        "odd.sh": "#!/no/such\n",
        "sum.h": SUM_H,
        "needs.c": "#include <no/such.h>\n",
    }
    items = graded(tmp_path, course, suites, {"s": RIGHT}, "sum.c")["s"]
    assert items.pop("skipped")["status"] == "skip"
    assert statuses(items) == dict.fromkeys(["a", "stale", "checker"], "fail") | dict.fromkeys(
        ["script", "header", "library"], "error"
    )
    assert "cannot run" not in summaries(items["checker"])[0]
    assert items["a"]["score"] == 3 and items["a"]["failures"][0]["line"] == 2


@pytest.mark.slow
def test_memory_reports_give_the_students_line(tmp_path):
    need("valgrind")
    suites = {
        "valgrind": command("valgrind -q --leak-check=full --error-exitcode=1 ./unit"),
        "sanitizer": command("cc -fsanitize=address unit.c sum.c -o checked && ./checked"),
    }
    students = {
        "right": RIGHT,
        "leaks": sum_that("*(volatile char *)malloc(8) = 1;"),
        "overruns": sum_that("char *p = malloc(8); p[8] = 1; free(p);"),
    }
    course, setup = {"sum.h": SUM_H, "unit.c": UNIT_C}, ["cc unit.c sum.c -o unit"]
    got = graded(tmp_path, course, suites, students, "sum.c", setup)
    assert statuses(got.pop("right")) == {}
    for items in got.values():
        assert [item["failures"][0]["line"] for item in items.values()] == [4, 4], items


GOOGLETEST = """#include <gtest/gtest.h>
#include "sum.h"
TEST(Small, Adds) { EXPECT_EQ(sum(1, 1), 2); }
TEST(Odd, Seven) {
  EXPECT_EQ(8, sum(7, 1));
}
struct Many : testing::TestWithParam<int> {};
TEST_P(Many, Zero) { EXPECT_EQ(sum(GetParam(), 0), GetParam()); }
INSTANTIATE_TEST_SUITE_P(Some, Many, testing::Values(1, 2));
TEST(Small, DISABLED_Later) { FAIL(); }
// TEST(Small, Gone) {}
"""
CATCH2 = """#include <catch2/catch.hpp>
#include "sum.h"
TEST_CASE("-adds, [small] \\"ones\\"", "[small]") { SECTION("a") { CHECK(sum(1, 1) == 2); } SECTION("b") {} }
TEST_CASE("seven", "[odd]") {
  SECTION("and one") { REQUIRE(8 == sum(7, 1)); }
}
TEMPLATE_TEST_CASE("each type", "[small]", int, char) { CHECK(sum(TestType(1), 0) == 1); }
TEST_CASE("later", "[.]") { FAIL(); }
"""
DOCTEST = """#include <doctest/doctest.h>
#include "sum.h"
SCENARIO("adds, small") { SUBCASE("a") { CHECK(sum(1, 1) == 2); } SUBCASE("b") {} }
TEST_SUITE("odd") { TEST_CASE("seven") {
  SUBCASE("and one") { REQUIRE(8 == sum(7, 1)); }
} }
TEST_CASE_TEMPLATE("each type", T, int, char) { CHECK(sum(T(1), 0) == 1); }
TEST_CASE("later" * doctest::skip()) { FAIL("no"); }
"""
CMAKE = """cmake_minimum_required(VERSION 3.21)
project(sum CXX)
find_package(GTest REQUIRED)
add_executable(tester tests.cpp sum.cpp)
target_link_libraries(tester GTest::gtest_main)
enable_testing()
include(GoogleTest)
gtest_discover_tests(tester)
"""
TOOLS = {
    "googletest": ({"tests.cpp": GOOGLETEST}, "Odd", "g++ *.cpp -lgtest -lgtest_main -o tester"),
    "catch2": ({"tests.cpp": CATCH2}, "[odd]", "g++ *.cpp -lCatch2WithMain -o tester"),
    "doctest-cpp": (
        {"tests.cpp": DOCTEST},
        "odd",
        "g++ -DDOCTEST_CONFIG_IMPLEMENT_WITH_MAIN *.cpp -o tester",
    ),
    "ctest": (
        {"tests.cpp": GOOGLETEST, "CMakeLists.txt": CMAKE},
        "Odd",
        "cmake -B build && cmake --build build && cp build/tester .",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("has_reference", [False, True])
@pytest.mark.parametrize("runner", TOOLS)
def test_one_bad_test_costs_only_itself(tmp_path, runner, has_reference):
    files, group, build = TOOLS[runner]
    need("cmake" if runner == "ctest" else "g++")
    program = {"runner": runner, "seconds": 1} | (
        {} if runner == "ctest" else {"command": "./tester"}
    )
    suites = {
        "all": {**program, "share": True},
        "odd": {**program, "select": [group]},
        "plain": command("./tester", seconds=1),
    }
    students = {"right": RIGHT, "wrong": sum_that("return 0;"), "exits": sum_that("exit(0);")}
    more = {}
    if has_reference:
        more["reference"] = write(tmp_path / "spec/sum.cpp", RIGHT).name
    else:
        students |= {"crashes": sum_that("*(volatile int *)0 = 1;"), "hangs": sum_that("for (;;);")}
    got = graded(tmp_path, {"sum.h": SUM_H, **files}, suites, students, setup=[build], **more)
    assert statuses(got.pop("right")) == {}
    for who, items in got.items():
        assert statuses(items) == dict.fromkeys(suites, "fail"), (who, items)
        assert items["all"]["score"] == 8, (who, items)
    (wrong,) = got["wrong"]["odd"]["failures"]
    assert wrong["comparison"] == {"call": "sum(7, 1)", "actual": "0", "expected": "8"}
    assert (wrong["excerpt"]["first_line"], wrong["excerpt"]["failed_line"]) == (4, 5)
    assert "exit" in summaries(got["exits"]["odd"])[0]


def test_a_limit_that_the_reference_meets_is_no_mark(tmp_path):
    write(tmp_path / "spec/sum.c", sum_that("for (;;);"))
    course, setup = {"sum.h": SUM_H, "unit.c": UNIT_C}, ["cc unit.c sum.c -o unit"]
    suites, students = {"a": command("./unit", seconds=0.2)}, {"s": sum_that("for (;;);")}
    items = graded(tmp_path, course, suites, students, "sum.c", setup, reference="sum.c")["s"]
    assert statuses(items) == {"a": "error"}


def test_needs_name_the_tools_and_packages(tmp_path):
    write(tmp_path / "course/Makefile", "check:\n\tvalgrind ./tester\n")
    write(tmp_path / "course/tests.cpp", CATCH2)
    spec = write(
        tmp_path / "spec.yaml",
        "format: 1\nname: a\nlanguage: cpp\nworkspace: {folder: course}\nrubric: [{id: a, points: 1}]\n"
        "suites: [{item: a, runner: command, command: make check}]",
    )
    needs = Suites(load_spec(spec)).needs()
    assert needs.commands == ["make", "valgrind"]
    assert needs.system_packages == ["make", "valgrind", "catch2"]


@pytest.mark.parametrize("tmp", ["/tmp", "/t'm'p"])
def test_a_path_in_tmp_is_never_a_mark_and_a_script_needs_no_first_line(tmp_path, tmp):
    out = f"{tmp}/{tmp_path.name}-closed"
    suites = {
        "plain": command(["./plain.sh"]),
        "written": command(f"(echo a > {out}) 2> /dev/null"),
        "unnoticed": command(f"diff sum.c sum.h > {out} || true; test ! -s {out}"),
        "folder": command(f"mkdir {out}"),
        "own": command("echo a > $TMPDIR/a; cat $TMPDIR/b"),
    }
    course = {"sum.h": SUM_H, "plain.sh": "[[ -f sum.c ]]\n"}
    got = graded(tmp_path, course, suites, {"right": RIGHT}, "sum.c")
    held = dict.fromkeys(("written", "unnoticed", "folder"), "skip")
    if tmp == "/tmp" and allows_own_tmp():
        held = {
            "unnoticed": "fail",
            "folder": "fail",
        }  # The files differ, and `out` is there by then.
    assert statuses(got["right"]) == {**held, "own": "fail"}
    assert not Path(f"/tmp/{tmp_path.name}-closed").exists()


def test_validate_tells_of_an_item_that_the_reference_leaves_open(tmp_path):
    write(tmp_path / "spec/sum.c", "int a;")
    suites = {"a": command(f"mkdir /t'm'p/{tmp_path.name}-closed")}
    graded(tmp_path, {"sum.h": SUM_H}, suites, {"a": RIGHT}, "sum.c", reference="sum.c")
    done = cli("validate", tmp_path / "spec")
    assert done.returncode == 1 and "TMPDIR" in done.stdout


@pytest.mark.slow
def test_java_in_a_shell_has_a_temporary_folder(tmp_path):
    need("javac")
    made = 'System.out.print(java.io.File.createTempFile("abc", "").exists());'
    course = {
        "A.java": f"class A {{ public static void main(String[] a) throws Exception {{ {made} }} }}"
    }
    suites = {"a": command('javac A.java; test "$(java A 2>&1)" = true')}
    assert statuses(graded(tmp_path, course, suites, {"right": "int a;"}, "sum.c")["right"]) == {}
