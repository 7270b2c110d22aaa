"""GitHub Classroom's tests, moved in. The courses are our own, in the formats that its tools read."""

import json
from pathlib import Path

import pytest
from support import cli, need, students_in, write

from grader.author.importers.course import Course
from grader.author.importers.formats import classroom
from grader.errors import InputError
from grader.spec.tests import Expected

JSON = ".github/classroom/autograding.json"
WORKFLOW = ".github/workflows/classroom.yml"
UNIT = (
    "import unittest\nfrom twice import twice\nclass Twice(unittest.TestCase):\n"
    "    def test_small(self):\n        self.assertEqual(twice(1), 2)\n"
    "    def test_large(self):\n        self.assertEqual(twice(9), 18)\n"
    "if __name__ == '__main__':\n    unittest.main()\n"
)
PYTHON = {"twice.py": "# TODO\n", "test_twice.py": UNIT}


def step(run, **keys):
    return {"name": run, "run": run, "points": 1, **keys}


def with_tests(files, *tests):
    return {**files, JSON: json.dumps({"tests": tests}, indent=1)}


def workflow(*steps):
    return {WORKFLOW: "jobs:\n  grade:\n    steps:\n" + "".join(f"    - {one}\n" for one in steps)}


def grader(kind, name, keys):
    return f"id: {name}\n      uses: classroom-resources/autograding-{kind}-grader@v1\n      with: {{{keys}}}"


def read(files):
    return classroom.read(
        Course(Path("lab"), {name: text.encode() for name, text in files.items()})
    )


def grade_class(home, course, **students):
    """Returns the points of each student's items."""
    for name, text in course.items():
        write(home / "course" / name, text)
    for student, files in students.items():
        for name, text in files.items():
            write(home / "class" / student / name, text)
    for command in ("init spec --tests course", "grade spec class --out out"):
        done = cli(*command.split(), cwd=home)
        assert done.returncode == 0, done.stdout + done.stderr
    found = students_in(home / "out")
    return {name: [item["score"] for item in one["items"]] for name, one in found.items()}


def test_python_runs_and_commands_keep_classrooms_comparisons(tmp_path):
    course = with_tests(
        {"a.py": "# TODO\n", "b.py": "# TODO\n", "unit.txt": "cm\n"},
        step(
            "python3 a.py", input="2\r\n3", output=" 5 cm\r\nbye\r\n", comparison="exact", points=2
        ),
        step("echo 4 | python b.py x", output=r"^(?<n>8)x$", comparison="regex"),
        step("python b.py y | tr y z", input="1", output="2z", comparison="exact"),
        step("false; python a.py > out.txt", input="1\n1", setup="sudo -H pip3 install pytest"),
        step("cat out.txt", output="2 cm", points=None),
    )
    a = "import sys\nprint(int(input()) + int(input()), open('unit.txt').read() + 'bye')\n"
    b = "import sys\nprint('noise', file=sys.stderr)\nprint(f'{2 * int(input())}{sys.argv[1]}')\n"
    scores = grade_class(
        tmp_path,
        course,
        right={"a.py": a, "b.py": b},
        wrong={"a.py": a + "sys.exit(1)\n", "b.py": b.replace("2 *", "3 *")},
    )
    assert scores == {"right": [2, 1, 1, 1, 0], "wrong": [0, 0, 0, 0, 0]}
    failures = json.dumps(students_in(tmp_path / "out")["wrong"])
    assert r"It should print exactly \"2z\". It prints \"3z\"" in failures


def test_a_workflows_graders_share_and_compare_as_they_do(tmp_path):
    io = "test-name: Run, command: python main.py, input: 007, comparison-method: exact"
    course = {**PYTHON, "main.py": "# TODO\n"} | workflow(
        "run: pip install -r requirements.txt",
        grader("python", "unit", "max-score: 5"),
        grader("io", "run", f"{io}, expected-output: '007', max-score: 2.9"),
        grader("command", "extra", "test-name: Extra, command: python twice.py, max-score: 4"),
        "{uses: classroom-resources/autograding-grading-reporter@v1, with: {runners: 'unit,run'}}",
    )
    scores = grade_class(
        tmp_path,
        course,
        right={"twice.py": "def twice(n):\n    return 2 * n\n", "main.py": "print(input())\n"},
        half={"twice.py": "def twice(n):\n    return n + 1\n", "main.py": "print(int(input()))\n"},
    )
    assert scores == {"right": [5, 2, 0], "half": [2.5, 0, 0]}


def test_a_course_of_games_alone_is_published_with_its_helpers(tmp_path):
    files = {"a.py": "# TODO\n", "given.py": "UNIT = 'cm'\n"}
    for name, text in with_tests(files, step("python a.py", output="cm")).items():
        write(tmp_path / "course" / name, text)
    write(tmp_path / "a.py", "from given import UNIT\nprint(UNIT)\n")
    for command in ("init spec --tests course", "publish spec copy", "check copy a.py"):
        done = cli(*command.split(), cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
    assert "1 / 1" in done.stdout


@pytest.mark.slow
def test_steps_use_what_earlier_ones_have_built(tmp_path):
    need("gcc")
    course = with_tests(
        {"one.c": "/* TODO */\n", "two.c": "/* TODO */\n", ".github/check.sh": "./one | grep 1\n"},
        step("gcc -std=c99 one.c -o one"),
        step("./one", output="1"),
        step("./a.out | cat", setup="gcc two.c", output="2"),
        step("./a.out | cat", setup="gcc one.c", output="1"),
        step("./a.out | head", setup="gcc two.c", output="2"),
        step("sh .github/check.sh"),
    )
    program = '#include <stdio.h>\nint main(void) {{ puts("{}"); }}\n'.format
    scores = grade_class(
        tmp_path,
        course,
        right={"one.c": program(1), "two.c": program(2)},
        broken={"one.c": program(1), "two.c": "int main(void) { oops }"},
    )
    assert scores == {"right": [1] * 6, "broken": [1, 1, 0, 1, 0, 1]}


@pytest.mark.parametrize(
    ("setup", "run", "program", "given", "arguments", "flags"),
    [
        ("", "python3 ./ex.py 'a b' < in.txt", "ex.py", "5\n", ("a b",), []),
        ("", r"printf '1\n2' | python -u ex.py", "ex.py", "1\n2", (), []),
        ("", "cat in.txt | python ex.py", "ex.py", "5\n", (), []),
        ("g++ -std=c++11 -O2 ex.cpp -o ex", "./ex 3", "ex.cpp", "9", ("3",), ["-std=c++11"]),
        ("", "gcc ex.c -lm && echo 1 2 | ./a.out", "ex.c", "1 2\n", (), []),
        ("mkdir out; javac -d out Ex.java", "java -cp out Ex a", "Ex.java", "9", ("a",), []),
    ],
)
def test_a_run_of_the_program_is_a_game(setup, run, program, given, arguments, flags):
    draft = read(with_tests({"in.txt": "5\r\n"}, step(run, setup=setup, input="9", output="x\r\n")))
    (game,) = draft.games
    assert (game.program, game.input, game.arguments) == (program, given, arguments)
    assert (game.expect, draft.flags, draft.submitted) == (Expected(contains="x"), flags, [program])


@pytest.mark.parametrize(
    ("run", "select"),
    [
        ("pytest -q", ()),
        ("python3 -m pytest ./test_twice.py::Twice -v", ("test_twice.py::Twice",)),
        (
            "pytest test_twice.py -k 'small or large'",
            ("test_twice.py*small*", "test_twice.py*large*"),
        ),
        ("python -m unittest", ("test_twice.py",)),
        ("python -m unittest test_twice.Twice.test_small", ("test_twice.py::Twice::test_small",)),
        ("python test_twice.py Twice", ("test_twice.py::Twice",)),
        ("pytest -k 'not small'", None),
        ("pytest -k SMALL", None),
        ("pytest --cov-fail-under=90", None),
    ],
)
def test_pytest_and_unittest_select_the_same_tests_or_stay_commands(run, select):
    (suite,) = read(with_tests(PYTHON, step(run))).suites
    expected = ("command", (), run) if select is None else ("pytest", select, ())
    assert (suite.runner, suite.select, suite.command) == expected


def test_installs_become_requirements_wherever_they_stand():
    setup = (
        "sudo apt-get update && sudo apt-get install -y valgrind; python -m venv .venv\n"
        "if [ -f requirements.txt ]; then pip install -U pip -r requirements.txt; fi && ./setup.sh"
    )
    script = "#!/bin/sh\r\npip3 install 'pandas>=2' || true\r\nmkdir data\r\ntouch data/x\r\n"
    files = {**PYTHON, "requirements.txt": "numpy\n", "setup.sh": script}
    draft = read(with_tests(files, step("pytest", setup=setup)))
    assert (draft.system_packages, draft.packages) == (["valgrind"], ["numpy", "pandas>=2"])
    assert draft.suites[0].setup == ("./setup.sh",)
    assert draft.workspace["setup.sh"] == b"#!/bin/sh\nmkdir data\ntouch data/x\n"


def test_what_cannot_be_carried_over_keeps_its_points_for_a_person():
    tests = [
        step("pytest"),
        step("git log", points=3),
        step("pytest", setup="wget x"),
        step("sh test.sh"),
    ]
    draft = read(with_tests(PYTHON, *tests))
    assert [(one.check, one.points) for one in draft.rubric[1:]] == [
        ("manual", n) for n in (3, 1, 1)
    ]
    for line, reason in zip(
        draft.not_carried_over, ("a repository", "the network", "does not have"), strict=False
    ):
        assert reason in line


def test_build_files_count_only_as_far_as_the_steps_use_them():
    makefile = "all: tester\ntester: tests.c pile.c\n\tcc $^ -o $@\nold: main.c\n\tcc $^ -o $@\n"
    files = {
        "Makefile": makefile,
        "tests.c": "int main() {}",
        "pile.c": "int n(void) { return n; }",
    }
    assert read(with_tests(files, step("./tester", setup="make"))).submitted == ["pile.c"]
    files = {"pom.xml": "<project/>", "Sum.java": "class Sum {}"}
    assert read(with_tests(files, step("javac Sum.java"))).submitted == ["Sum.java"]
    files["Old.java"] = "public class Sum {}"
    assert not read(with_tests(files, step("java Sum", setup="javac Sum.java"))).games


def test_tests_without_points_get_one_each():
    draft = read(with_tests(PYTHON, step("pytest", points=None), step("python twice.py", points=0)))
    assert [one.points for one in draft.rubric] == [1, 1]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({JSON: '{"tests": [\n{"name": }]}'}, "autograding.json:2: this is not JSON"),
        ({JSON: "[]"}, 'a list of "tests"'),
        (with_tests(PYTHON), "this has no tests"),
        (with_tests(PYTHON, step("pytest", points="many")), 'json:4: the "points" of "pytest"'),
        (with_tests(PYTHON, step("pytest", output=["a"])), '"output" of "pytest" should be text'),
        (with_tests({"app.js": ""}, step("node app.js")), "not for a program in C"),
        (
            with_tests({"SumTest.java": "", "work.jar": "PK Sum.class"}, step("java SumTest")),
            "work.jar: the tests take Sum from this jar",
        ),
        (with_tests(PYTHON, step("curl example")), "none of its tests can be carried over"),
        (PYTHON | workflow(grader("io", "a", "command: python twice.py")), "fails every program"),
        (PYTHON | workflow(grader("python", "a", "max-score: '['")), '"max-score" of "a"'),
    ],
)
def test_a_broken_course_is_refused_with_its_place(files, message):
    with pytest.raises(InputError, match=message):
        read(files)


@pytest.mark.slow
def test_a_command_starts_pytest_without_the_graders_plugin(tmp_path):
    course = with_tests(PYTHON, step("pytest -q | grep '2 passed'"))
    course["conftest.py"] = (
        "def pytest_configure(config):\n    assert config.pluginmanager.is_blocked('grader')\n"
    )
    right = {"twice.py": "def twice(n):\n    return 2 * n\n"}
    assert grade_class(tmp_path, course, right=right) == {"right": [1]}


@pytest.mark.slow
def test_a_command_that_raises_is_told_by_its_exception(tmp_path):
    course = with_tests(PYTHON, step("python -c 'import twice; twice.twice(1)'"))
    grade_class(tmp_path, course, wrong={"twice.py": "def twice(n):\n    return n / 0\n"})
    said = " ".join(cli("check", "spec", "class/wrong", cwd=tmp_path).stdout.split())
    assert "fails: ZeroDivisionError: division by zero" in said
    assert "twice.py:2: return n / 0" in said


def test_a_command_that_is_only_a_comment_is_left_for_a_person():
    draft = read(with_tests(PYTHON, step("pytest"), step("# To be written.")))
    assert [one.check for one in draft.rubric] == ["play", "manual"]
