"""`suites`: pytest, JUnit, commands, and the students' own tests."""

import subprocess

import pytest
from support import cli, failure, grade, item, need, not_passed, write

import grader

HEAD = "format: 1\nname: s\nlimits: {cpu_seconds: 0.3}\n"
WORDS = """import os
def longest(words):
    return max(words)
def first(words):
    return words[0]
def loop():
    while True: pass
def leave():
    os._exit(0)
"""
TESTS = """import unittest, pytest
from words import first, longest, loop, leave, absent
@pytest.mark.parametrize("words", [["a"], ["b", "aa"]])
def test_longest(words):
    assert longest(words) == words[-1]
def test_loop():
    loop()
def test_leave():
    leave()
def test_absent():
    with pytest.raises(Exception):
        absent()
@pytest.mark.skip
def test_later():
    assert first("a") == "b"
def test_skips_itself():
    if first("a"): pytest.skip("not yet")
def test_data(letters):
    assert first(letters) == open("data.txt").read()
class First(unittest.TestCase):
    def test_first(self):
        self.assertEqual(first("ab"), "a")
    def test_each(self):
        for word in "a", "":
            with self.subTest(word):
                first(word)
    @unittest.skip("later")
    def test_off(self):
        self.assertEqual(first("ab"), "a")
"""


def pytest_spec(folder, more="", tests=TESTS):
    write(folder / "spec/tests/test_words.py", tests)
    write(
        folder / "spec/tests/conftest.py",
        "import pytest\n@pytest.fixture\ndef letters(): return 'xy'",
    )
    write(folder / "spec/tests/data.txt", "x")
    suite = f"{{item: a, runner: pytest, files: [tests/test_words.py, tests/conftest.py, tests/data.txt], {more}}}"
    text = (
        f"{HEAD}language: python\nfile: words.py\nrubric: [{{id: a, points: 9}}]\nsuites: [{suite}]"
    )
    return write(folder / "spec/spec.yaml", text)


def test_each_pytest_test_earns_its_share(tmp_path):
    student = grade(pytest_spec(tmp_path, "share: true"), WORDS, "renamed.py")
    told = {one.summary.split()[0]: one for one in item(student, "a").failures}
    assert (student.score, item(student, "a").detail) == (3, "3 of 9 tests passed"), told
    assert "gives 'b'; the test expects 'aa'" in told["test_longest[words1]"].summary
    assert "without stopping" in told["test_loop"].summary
    assert "ended the whole process" in told["test_leave"].summary
    assert "There is no `absent` in words.py" in told["test_absent"].summary
    assert "not yet" in told["test_skips_itself"].summary
    assert "IndexError" in told["First.test_each"].summary and told["First.test_each"].line == 5


def test_selecting_and_all_or_nothing(tmp_path):
    assert (
        grade(pytest_spec(tmp_path, "select: [test_first, 'test_da*']"), WORDS, "words.py").score
        == 9
    )
    assert grade(pytest_spec(tmp_path, "select: [First]"), WORDS, "words.py").score == 0
    spec = pytest_spec(tmp_path, "select: [test_later, test_off], run_disabled: true, share: true")
    assert grade(spec, WORDS, "words.py").score == 4.5
    assert grade(pytest_spec(tmp_path, "select: [nothing]"), WORDS, "words.py").has_error


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("input()", "reads input as soon as it is imported"),
        ("exit()", "ends as soon as it is imported"),
        ("import os; os._exit(0)", "ended the whole process"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_tests_that_do_not_report_earn_nothing(source, words, tmp_path):
    student = grade(pytest_spec(tmp_path, "share: true"), WORDS + source, "words.py")
    assert student.score == 0 and words in failure(student, "a").summary


def test_a_students_files_cannot_change_the_run_and_a_hidden_suite_stays_hidden(tmp_path):
    spec = pytest_spec(tmp_path, "select: [test_longest], hidden: true")
    write(tmp_path / "work/words.py", WORDS + "# conftest pytest.ini")
    write(tmp_path / "work/test_words.py", "def test_longest(): pass")
    write(tmp_path / "work/pytest.ini", "[pytest]\npython_functions = none")
    write(tmp_path / "work/pytest.py", "raise SystemExit")
    write(tmp_path / "work/conftest.py", "import words; words.longest = lambda w: w[-1]")
    done = cli("check", spec, tmp_path / "work")
    assert "0 / 9" in done.stdout and "test_longest" not in done.stdout
    cli("publish", spec, tmp_path / "copy")
    assert [path.name for path in (tmp_path / "copy").glob("[!.]*")] == ["spec.yaml"]
    assert item(grade(tmp_path / "copy", WORDS, "words.py"), "a").awaits_marking


def test_a_package_must_be_listed(tmp_path):
    spec = pytest_spec(
        tmp_path, tests="import jinja2\ndef test_it(): assert jinja2.Template('a').render()"
    )
    undecided = item(grade(spec, WORDS, "words.py"), "a")
    assert undecided.is_undecided and "build.packages" in undecided.detail
    write(spec, spec.read_text() + "\nbuild: {packages: [jinja2]}")
    assert grade(spec, WORDS, "words.py").score == 9
    write(spec, spec.read_text().replace("jinja2", "no-such-thing"))
    assert "pip install no-such-thing" in item(grade(spec, WORDS, "words.py"), "a").detail


COUNTER = """public class Counter {
    int n;
    void up() { n++; }
    int share(int by) { return n / by; }
    void loop() { while (true) {} }
    void leave() { System.exit(0); }
}"""
JUNIT = """
public class CounterTest {
    Counter c;
    @BEFORE public void make() { c = new Counter(); }
    @Test public void starts() { assertEquals(0, c.n); }
    @Test public void wrong() { c.up(); assertEquals(2, c.n); }
    @Test public void loops() { c.loop(); }
    @Test public void leaves() { c.leave(); }
    @Test public void missing() { c.reset(); }
    @Test public void throwing() { c.share(0); }
    @Test public void counts() { c.up(); assertEquals(Twice.of(1), c.n + 1); }
    @OFF @Test public void later() { fail(); }
}"""
FLAVOURS = {
    4: ("import org.junit.*; import static org.junit.Assert.*;", "Before", "Ignore"),
    5: (
        "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*;",
        "BeforeEach",
        "Disabled",
    ),
}


def junit_spec(folder, version, more=""):
    need("javac")
    imports, before, off = FLAVOURS[version]
    write(
        folder / "spec/CounterTest.java",
        imports + JUNIT.replace("BEFORE", before).replace("OFF", off),
    )
    write(
        folder / "Twice.java",
        "public class Twice { public static int of(int n) { return 2 * n; } }",
    )
    subprocess.run(
        "javac Twice.java && jar cf spec/twice.jar Twice.class", shell=True, cwd=folder, check=True
    )
    suite = f"{{item: a, runner: junit, files: [CounterTest.java], share: true, {more}}}"
    text = f"{HEAD}language: java\nbuild: {{jars: [twice.jar]}}\nrubric: [{{id: a, points: 7}}]\nsuites: [{suite}]"
    return write(folder / "spec/spec.yaml", text)


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("version", [4, 5])
def test_junit(version, tmp_path):
    spec = junit_spec(tmp_path, version)
    student = grade(spec, COUNTER, "Counter.java")
    told = {one.summary.split()[0].partition(".")[2]: one for one in item(student, "a").failures}
    assert student.score == 2, (item(student, "a").detail, told)
    assert "<2> but was" in told["wrong"].summary and told["wrong"].excerpt.failed_line == 6
    assert "without stopping" in told["loops"].summary and "ended" in told["leaves"].summary
    assert "cannot find symbol; symbol: method reset()" in told["missing"].summary
    assert (told["throwing"].file, told["throwing"].line) == ("Counter.java", 4)


@pytest.mark.slow
@pytest.mark.parametrize("version", [4, 5])
def test_junit_runs_what_is_selected_and_tells_of_a_missing_class(version, tmp_path):
    spec = junit_spec(tmp_path, version)
    write(
        spec,
        spec.read_text().replace("true, ", "true, select: [later, starts], run_disabled: true"),
    )
    assert grade(spec, COUNTER, "Counter.java").score == 3.5
    empty = grade(spec, "class Other {}", "Other.java")
    assert empty.score == 0 and "starts cannot run" in failure(empty, "a").summary


def test_a_command_decides_an_item(tmp_path):
    suites = [
        "{item: lint, runner: command, command: [ruff, check, --output-format=concise, --no-cache, '{sources}']}",
        "{item: module, runner: command, command: ['{python}', -m, py_compile, '{source}']}",
        "{item: short, runner: command, files: [short.sh], command: [./short.sh, '{source}']}",
    ]
    rubric = "[{id: lint, points: 1}, {id: module, points: 1}, {id: short, points: 1}]"
    write(
        tmp_path / "spec/short.sh",
        '#!/bin/sh\ntest "$(wc -l <"$1")" -lt 2 || { echo Too long; exit 1; }',
    )
    spec = write(
        tmp_path / "spec/spec.yaml",
        f"{HEAD}language: python\nrubric: {rubric}\nsuites: [{', '.join(suites)}]",
    )
    clean = grade(spec, "print(1)\n", "a.py")
    assert clean.score == 3, clean.items
    student = grade(spec, "print(1)\nprint(two)\n", "a.py")
    assert not_passed(student) == {"lint": "fail", "short": "fail"}
    assert failure(student, "lint").line == 2 and "Too long" in failure(student, "short").summary
    for old, new in ("ruff", "no-such-tool"), ("py_compile", "no_such_module"):
        broken = write(spec.with_name("broken.yaml"), spec.read_text().replace(old, new))
        assert grade(broken, "print(1)\n", "a.py").has_error


def test_students_own_tests(tmp_path):
    for name, body in (
        ("sign", "(n > 0) - (n < 0)"),
        ("zero", "1 if n >= 0 else -1"),
        ("minus", "int(n > 0)"),
    ):
        write(tmp_path / f"spec/{name}.py", f"def sign(n):\n    return {body}  # Private.")
    suite = (
        "{item: a, runner: pytest, own_tests: 'test_*.py', wrong: [zero.py, minus.py], share: true}"
    )
    text = f"{HEAD}language: python\nreference: sign.py\nrubric: [{{id: a, points: 2}}]\nsuites: [{suite}]"
    spec = write(tmp_path / "spec/spec.yaml", text)
    tests = {
        "full": "assert [sign(0), sign(-1)] == [0, -1]",
        "half": "assert sign(0) == 0",
        "wrong": "assert False, open('sign.py').read()",
    }
    for name, test in tests.items():
        write(
            tmp_path / f"class/{name}/test_sign.py",
            f"from sign import sign\ndef test_it():\n    {test}",
        )
    write(tmp_path / "class/full/sign.py", "def sign(n): pass")
    write(tmp_path / "class/none/sign.py", "def sign(n): pass")
    students = {
        one.id: one for one in grader.grade(spec, tmp_path / "class", tmp_path / "out").students
    }
    assert {name: one.score for name, one in students.items()} == {
        "full": 2,
        "half": 1,
        "wrong": 0,
        "none": 0,
    }
    assert '"minus"' in failure(students["half"], "a").summary
    assert "test_it fails on a right program" in failure(students["wrong"], "a").summary
    assert "Private" not in (tmp_path / "out/results.json").read_text()


@pytest.mark.slow
def test_students_own_junit_tests(tmp_path):
    need("javac")
    write(tmp_path / "spec/Counter.java", COUNTER)
    write(tmp_path / "spec/Stuck.java", COUNTER.replace("n++", ""))
    suite = "{item: a, runner: junit, own_tests: '*Test.java', wrong: [Stuck.java]}"
    text = f"{HEAD}language: java\nreference: Counter.java\nrubric: [{{id: a, points: 2}}]\nsuites: [{suite}]"
    test = "public class MyTest { @Test public void up() { var c = new Counter(); c.up(); assertEquals(1, c.n); } }"
    assert (
        grade(write(tmp_path / "spec/spec.yaml", text), FLAVOURS[4][0] + test, "MyTest.java").score
        == 2
    )
