"""`grader init --tests`: what every importer shares, and pytest, JUnit and pairs."""

import shutil

import pytest
from support import cli, doc_block, grade, need, write

from grader.author.importers.choosing import choose
from grader.author.importers.completing import complete
from grader.author.importers.course import read_course
from grader.author.importers.draft import Draft
from grader.checks.loading import load_spec

TESTS = """\
import rain
def test_none(): assert rain.total([]) == 0
def test_one(): assert rain.total([4]) == 4
def test_file(): assert rain.total(map(int, open("data/rain.txt"))) == 12
"""
COURSE = {"tests/test_rain.py": TESTS, "data/rain.txt": "5\n7\n"}
RIGHT = "def total(days):\n    return sum(days)  # by-the-teacher\n"
STARTER = "def total(days):\n    # Add them up.\n    return 0\n"


def course_of(tmp_path, files):
    for name, content in files.items():
        write(tmp_path / "course" / name, content)
    return tmp_path / "course"


def init(tmp_path, files, *more):
    course_of(tmp_path, files)
    return cli("init", "rain", "--tests", "course", *more, cwd=tmp_path)


def holding(folder, text):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [str(path.relative_to(folder)) for path in files if text.encode() in path.read_bytes()]


def completed(tmp_path, files):
    """Returns the draft of a workspace whose importer has said nothing more."""
    course = choose(read_course(course_of(tmp_path, files)))[0]
    draft = Draft(workspace=dict(course.files))
    complete(draft, course)
    return draft


@pytest.mark.parametrize(
    ("needed", "stray"),
    [
        (
            {
                "Makefile": "test:\n\tcc src/sum.c tests/sum.c && ./a.out\n\tcc demo/sum.c\n",
                "src/sum.c": "int sum(void) { /* TODO */ }\n",
                "tests/sum.c": "#include <assert.h>\nint main(void) { assert(sum()); }\n",
                "demo/sum.c": "// See the instructor.\nint main(void) { return 0; }\n",
            },
            ["instructor/sum.c", "src/sum.c~", "src/sum.c.orig"],
        ),
        (
            {
                "pom.xml": "<project/>",
                "src/main/java/Sum.java": "class Sum { /* TODO */ }\n",
                "src/test/java/SumTest.java": "class SumTest { @Test void one() {} }\n",
                "target/dependency/gson.jar": "",
                "demo/Sum.java": "package demo;\nclass Sum {}\n",
            },
            ["last-year/Sum.java", "target/sum-1.jar", "target/site/Sum.java.html"],
        ),
    ],
)
def test_no_stray_copy_of_a_students_file_is_kept(needed, stray, tmp_path):
    course = read_course(course_of(tmp_path, {**needed, **dict.fromkeys(stray, "by-the-teacher")}))
    draft = Draft(workspace=dict(course.files), submitted=[[*needed][1]])
    complete(draft, course)
    assert set(draft.workspace) == set(needed)
    assert stray[0] in draft.not_carried_over[0]


def test_a_folder_for_the_staff_is_the_solution_unless_it_holds_tools(tmp_path):
    files = {**COURSE, "instructor/rain.py": RIGHT}
    assert completed(tmp_path / "a", files).reference == {"rain.py": RIGHT.encode()}
    assert not completed(tmp_path / "b", {**COURSE, "instructor/make_data.py": ""}).reference


@pytest.mark.parametrize(
    ("body", "theirs"),
    [
        ("assert new Dog().legs == 4;", []),
        ("/* TODO: print what is expected */", ["DogTester.java"]),
    ],
)
def test_a_tester_is_the_courses_once_it_is_written(body, theirs, tmp_path):
    steps = '{"tests": [{"name": "a", "setup": "javac *.java", "run": "java DogTester"}]}'
    files = {
        ".github/classroom/autograding.json": steps,
        "Dog.java": "class Dog { /* TODO */ }",
        "DogTester.java": f"class DogTester {{ public static void main(String[] a) {{ {body} }} }}",
    }
    course, kinds = choose(read_course(course_of(tmp_path, files)))
    draft = kinds[0].importer.read(course)
    assert [*draft.submitted, *draft.editable] == ["Dog.java", *theirs]


def test_a_class_that_only_the_solution_has_keeps_its_name_and_is_handed_in(tmp_path):
    files = {
        "Main.java": "class Main { Dog dog; }",
        "solution/Dog.java": "public class Dog {}",
        "1.in": "",
        "1.out": "",
    }
    course = choose(read_course(course_of(tmp_path, files)))[0]
    draft = Draft(workspace=dict(course.files), submitted=["Main.java"])
    complete(draft, course)
    assert draft.submitted == [*draft.reference] == ["Main.java", "Dog.java"]
    assert draft.reference["Dog.java"] == b"public class Dog {}"


def test_a_copy_of_a_java_starter_in_a_workspace_is_no_file_of_the_courses(tmp_path):
    files = {
        "src/Sum.java": "class Sum {}",
        "old/Sum.java": "class Sum {}",
        "demo/Sum.java": "package demo; class Sum {}",
        "SumTest.java": "import org.junit.Test; public class SumTest { @Test public void a() {} }",
    }
    course_of(tmp_path, files)
    text = (
        "format: 1\nname: sum\nlanguage: java\nrubric: [{id: a, points: 1}]\n"
        "suites: [{item: a, runner: junit}]\nworkspace: {folder: course, submitted: [src/]}\n"
    )
    write(tmp_path / "spec.yaml", text)
    assert {*load_spec(tmp_path).course} == {"demo/Sum.java", "SumTest.java"}


def test_the_manuals_example_from_a_zip(tmp_path):
    files = {**COURSE, "starter/rain.py": STARTER, "solution/rain.py": RIGHT}
    shutil.make_archive(tmp_path / "lab", "zip", tmp_path, course_of(tmp_path, files).name)
    done = cli("init", "rain", "--tests", "lab.zip", cwd=tmp_path)
    assert done.stdout == doc_block("docs/moving-in.md", "text", "Found pytest")
    assert holding(tmp_path / "rain", "by-the-teacher") == ["reference/rain.py"]
    assert (tmp_path / "rain/course/rain.py").read_text() == STARTER
    assert cli("publish", "rain", "handout", cwd=tmp_path).returncode == 0
    assert holding(tmp_path / "handout", "by-the-teacher") == []


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize(
    ("work", "said", "kept"),
    [
        (RIGHT, "scores 3 / 3, so it is the reference", ["reference/rain.py"]),
        (STARTER, "scores 1 / 3, and is taken for a starter", ["course/rain.py"]),
        ("def total(days):\n    return -len([*days])\n", "a starter", ["course/rain.py"]),
        ("def total(days):\n    return max(days, default=0)\n", "2 / 3. It may be nearly", []),
        (f"{RIGHT}def mean(days):\n    pass\n", "the tests check too little", []),
    ],
)
def test_work_in_place_of_a_starter_is_told_by_its_score(work, said, kept, tmp_path):
    assert said in init(tmp_path, {**COURSE, "rain.py": work}).stdout
    assert holding(tmp_path / "rain", "def total") == kept


@pytest.mark.slow
def test_a_solution_that_fails_is_told_with_its_cause(tmp_path):
    write(tmp_path / "model.py", STARTER)
    said = init(tmp_path, COURSE, "--reference", "model.py").stdout
    assert "The solution scores only 1 / 3" in said and "test_one" in said


@pytest.mark.slow
def test_hidden_tests_and_a_solution_that_tests_use_are_never_published(tmp_path):
    files = {
        **COURSE,
        "rain_solution.py": RIGHT,
        "tests/test_same.py": "import rain, rain_solution\n"
        "def test_same(): assert rain.total([1, 2]) == rain_solution.total([1, 2])\n",
        "tests/hidden/test_more.py": "import rain\ndef test_big(): assert rain.total([4711]) == 4711",
        "Solutions.pdf": "by-the-teacher",
    }
    assert "The solution scores 5 / 5" in init(tmp_path, files).stdout
    assert cli("publish", "rain", "handout", cwd=tmp_path).returncode == 0
    assert holding(tmp_path / "handout", "by-the-teacher") == []
    assert holding(tmp_path / "handout", "4711") == []
    assert grade(tmp_path / "rain", RIGHT, "rain.py").score == 5


@pytest.mark.parametrize(
    ("files", "submitted", "reference"),
    [
        ({}, ["rain.py"], []),
        ({"units.py": "MM = 1"}, ["rain.py"], []),
        ({"rain.py": RIGHT, "units.py": "MM = 1"}, ["rain.py", "units.py"], []),
        ({"src/rain.py": STARTER, "src/units.py": "MM = 1"}, ["src/rain.py"], []),
        ({"rain.py": STARTER, ".meta/example.py": RIGHT}, ["rain.py"], ["rain.py"]),
        ({"rain_solution.py": RIGHT}, ["rain.py"], ["rain.py"]),
        ({"src/rain.py": "", "Lab1 Solution/rain.py": RIGHT}, ["src/rain.py"], ["src/rain.py"]),
        (
            {"tests/test_b.py": "from solution import f\nimport scipy", "solution.py": ""},
            ["solution.py", "rain.py"],
            [],
        ),
        (
            {
                "tests/test_b.py": "from lab import a\nrun(['python', 'b.py'])",
                "lab/__init__.py": "",
            },
            ["lab/a.py", "b.py", "rain.py"],
            [],
        ),
    ],
)
def test_what_students_hand_in(files, submitted, reference, tmp_path):
    draft = completed(tmp_path, {**COURSE, **files})
    assert (draft.submitted, [*draft.reference]) == (submitted, reference)


def test_what_a_build_names_is_handed_in(tmp_path):
    files = {
        "Makefile": "test: unit\n\t./unit\nunit: pile.o tests/unit.c util.o\n%.o: %.c\n",
        "tests/unit.c": '#include "pile.h"\n#include "extra.h"',
        "util.c": "int one(void) { return 1; }",
        "main.c": "int main(void) {\n  /* Read the moves. */\n  return 0;\n}",
        "pile.h": "int top(void);",
    }
    draft = completed(tmp_path, {**files, "tests/1.in": "", "tests/1.out": ""})
    assert (draft.language, draft.submitted) == ("c", ["main.c", "pile.c", "extra.h"])


def test_packages_come_from_lists_and_imports(tmp_path):
    files = {
        "requirements.txt": "pytest==6.0\r\nblack\r\nrich==0.1 # old\r\n-r more.txt\r\n".encode(
            "utf-16"
        ),
        "more.txt": "no-such-package>=2\n-e ../common\n",
        "pyproject.toml": '[project]\ndependencies = ["packaging"]',
        "tests/conftest.py": "import yaml, json",
        "rain.py": RIGHT,
    }
    said = init(tmp_path, {**COURSE, **files}).stdout
    spec = load_spec(tmp_path / "rain").spec
    assert spec.build.packages == ("rich", "no-such-package>=2", "packaging", "PyYAML")
    assert "run: pip install 'no-such-package>=2'\n" in said
    for left in "rich==0.1", "-e ../common":
        assert left in said and left in (tmp_path / "rain/spec.yaml").read_text()
    assert holding(tmp_path / "rain", "by-the-teacher") == []


@pytest.mark.parametrize(
    ("files", "error"),
    [
        ({"tests/test_b.py": "def test_a():\n  x = (1 2)\n"}, "course/tests/test_b.py:2: "),
        ({"requirements.txt": "numpy\npandas 2\n"}, "course/requirements.txt:2: "),
        ({"pyproject.toml": "[project]\n\nname = lab\n"}, "course/pyproject.toml:3: "),
    ],
)
def test_a_broken_file_is_named_and_nothing_is_written(files, error, tmp_path):
    done = init(tmp_path, {**COURSE, **files})
    assert done.returncode == 2 and error in done.stderr
    assert not (tmp_path / "rain").exists()


def test_a_broken_junit_file_is_named(tmp_path):
    done = init(tmp_path, {"ATest.java": "class ATest {\n@Test void one() { A.f(; }\n}"})
    assert "course/ATest.java:2: " in done.stderr


def test_tests_may_lie_with_the_solution_alone(tmp_path):
    files = {f"solution/{name}": text for name, text in {**COURSE, "rain.py": RIGHT}.items()}
    draft = completed(tmp_path, {**files, "starter/rain.py": STARTER})
    assert draft.workspace.keys() == {*COURSE, "rain.py"} and not draft.not_carried_over
    assert (draft.workspace["rain.py"], draft.reference["rain.py"]) == (
        STARTER.encode(),
        RIGHT.encode(),
    )


@pytest.mark.slow
@pytest.mark.parametrize("has_solution", [False, True])
def test_pytest_may_run_a_c_program(has_solution, tmp_path):
    tests = """import pytest, subprocess
def run(n):
    subprocess.run(["cc", "twice.c", "-o", "twice"], check=True)
    return int(subprocess.run(["./twice"], input=f"{n}", text=True, capture_output=True).stdout)
def test_two(): assert run(2) == 4
@pytest.mark.parametrize("n", [3, 4])
def test_more(n): assert run(n) == 2 * n
"""
    right = '#include <stdio.h>\nint main(void) { int n; scanf("%d", &n); printf("%d", 2 * n); }'
    solution = {"solution/twice.c": right} if has_solution else {}
    assert "hand in twice.c" in init(tmp_path, {"test_twice.py": tests, **solution}).stdout
    for source, is_right in (right, True), (right.replace("2 * n", "n * n"), False):
        said = cli("check", "rain", write(tmp_path / "twice.c", source), cwd=tmp_path).stdout
        assert ("2 / 2" in said) == is_right and " / 2" in said and "0 / 2" not in said


def test_several_assignments_are_refused_and_one_is_found(tmp_path):
    files = {f"labs/lab{n}/{name}": text for n in (1, 2) for name, text in COURSE.items()}
    assert "2 assignments: labs/lab1 and labs/lab2" in init(tmp_path, files).stderr
    shutil.rmtree(tmp_path / "course/labs/lab2")
    assert [*choose(read_course(tmp_path / "course"))[0].files] == sorted(COURSE)
    (tmp_path / "course/more").symlink_to(tmp_path)
    assert "course/more: this link is not followed" in init(tmp_path, {}).stderr


@pytest.mark.slow
def test_pairs_with_a_solution_and_other_kinds_beside_them(tmp_path):
    files = {"data/sample/1.in": "2\n", "data/sample/1.ans": "4\n", "data/sample/1.args": "-v"}
    files |= {"data/secret/1.in": "5\n", "data/secret/1.ans": "10\n"}
    files["main.py"] = "# Double the number.\n"
    said = init(tmp_path, {**files, "sol.py": "print(2 * int(input()))"}).stdout
    assert "scores 2 / 2" in said and "1.args, went unused" in said
    assert holding(tmp_path / "rain", "Double the") == [load_spec(tmp_path / "rain").spec.starter]
    games = load_spec(tmp_path / "rain").spec.games
    assert [(one.item, one.hidden) for one in games] == [("sample-1", False), ("secret-1", True)]
    shutil.rmtree(tmp_path / "rain")
    assert "pairs of input and output (data/sample/1.in)" in init(tmp_path, COURSE).stdout


@pytest.mark.slow
def test_a_junit_folder(tmp_path):
    need("javac")
    right = "package lab;\npublic class Rain { public static int twice(int n) { return 2 * n; } }"
    test = """package lab;
        public class RainTest extends junit.framework.TestCase {
            public void testZero() { assertEquals(0, Rain.twice(0)); }
            public void testThree() { assertEquals(6, Rain.twice(3)); }
        }"""
    said = init(tmp_path, {"test/lab/RainTest.java": test, "README": ""})
    assert "Students hand in src/lab/Rain.java." in said.stdout
    assert grade(tmp_path / "rain", right.replace("2 *", "n *"), "Rain.java").score == 1
