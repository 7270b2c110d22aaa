"""Notebooks as Python source, nbgrader's assignments, and doctests."""

import json

import pytest
from support import cli, explained, failure, grade, not_passed, students_in, write, write_spec

from grader.languages.notebooks.magics import plain_python


def cell(source, label="", kind="code", **marks):
    metadata = {"nbgrader": {"grade_id": label, "schema_version": 3, **marks}} if label else {}
    outputs = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "metadata": metadata, "source": source, **outputs}


def notebook(*cells):
    cells = [cell(one) if isinstance(one, str) else one for one in cells]
    return json.dumps(
        {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1
    )


def graded(source, label, points):
    return cell(source, label, grade=True, locked=True, points=points)


def answer(source, label):
    return cell(source, label, solution=True)


def text_under(folder):
    return "".join(one.read_text(errors="replace") for one in folder.rglob("*") if one.is_file())


def scores(student):
    return {one["id"]: one["score"] for one in student["items"]}


def moved_in(folder):
    """Imports `course`, and returns the results of `class` by student."""
    for command in ("init spec --tests course", "grade spec class --out out --no-cache"):
        done = cli(*command.split(), cwd=folder)
        assert done.returncode == 0, done.stdout + done.stderr
    return students_in(folder / "out")


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("%matplotlib inline\nx = 1", "pass  # %matplotlib inline\nx = 1"),
        ("if x:\n    !echo it's (\nlen?", "if x:\n    pass  # !echo it's (\npass  # len?"),
        ("%%time\n%time y = 2\nz = !ls", "# %%time\ny = 2\nz = []  # z = !ls"),
        ('s = """\n%d\n"""\nn = (7\n% 2)\n!ls', 's = """\n%d\n"""\nn = (7\n% 2)\npass  # !ls'),
        ("%%bash\nls", "# %%bash\n# ls"),
        ("  x = 1\n  y = 2", "x = 1\ny = 2"),
    ],
)
def test_magics_become_python_line_for_line(source, code):
    assert plain_python(source)[:2] == (code, None)


TWICE = """
format: 1
name: twice
language: python
file: twice.py
reference: model.ipynb
rubric:
  - {id: name, points: 1, check: file-name}
  - {id: game, points: 1}
  - {id: call, points: 1}
  - {id: suite, points: 1}
  - {id: rules, points: 1, rules: {ban_calls: [eval]}}
games:
  - {item: game, name: four, input: "4\\n", output: "8\\n"}
calls:
  - {item: call, call: twice(3)}
suites:
  - {item: suite, runner: pytest, files: [test_twice.py]}
"""
DOUBLES = ("%matplotlib inline\ndef twice(n):\n    return n * 2", "print(twice(int(input())))")


@pytest.fixture
def twice(tmp_path):
    write(tmp_path / "spec/model.ipynb", notebook(*DOUBLES))
    write(
        tmp_path / "spec/test_twice.py",
        "from twice import twice\ndef test(): assert twice(1) == 2\n",
    )
    return write_spec(tmp_path, TWICE)


def test_a_notebook_serves_as_source_whatever_its_outputs_and_failed_cells(twice):
    large = cell("!pip install nothing") | {
        "outputs": [{"output_type": "stream", "name": "stdout", "text": "x" * 2_000_000}]
    }
    source = notebook(cell("Notes", kind="markdown"), large, "oops(", "1 / 0", *DOUBLES)
    student = grade(twice, "\ufeff" + source.replace("\n", "\r\n"), "twice.ipynb")
    assert not not_passed(student)
    assert "cell 3, line 1" in student.notes[0].text


@pytest.mark.slow
def test_a_place_names_its_cell_and_a_broken_notebook_its_line(twice, tmp_path):
    path = tmp_path / "work" / "twice.ipynb"
    write(path, notebook("x = 1", "def twice(n):\n    return eval('n') * two", DOUBLES[1]))
    said = " ".join(cli("check", twice, path).stdout.split())
    assert "twice.ipynb, cell 2, line 2: return eval" in said
    assert "is not defined, on cell 2, line 2." in said
    write(path, notebook("x = 1")[:60])
    done = cli("check", twice, path)
    assert "damaged notebook, or none: line 5" in " ".join((done.stdout + done.stderr).split())


def test_a_notebook_beside_a_program_is_not_graded(tmp_path):
    write(tmp_path / "class/ann/main.py", "print(int(input()) * 2)\n")
    write(tmp_path / "class/ann/Untitled.ipynb", "{")
    write(tmp_path / "class/bob/tools.py", "def twice(n):\n    return n * 2\n")
    write(tmp_path / "class/bob/main.ipynb", notebook("from tools import *", DOUBLES[1]))
    games = 'games: [{item: game, name: four, input: "4\\n", output: "8\\n"}]'
    spec = write_spec(
        tmp_path,
        f"format: 1\nname: a\nlanguage: python\nrubric: [{{id: game, points: 1}}]\n{games}",
    )
    cli("grade", spec, tmp_path / "class", "--out", tmp_path / "out")
    assert [one["score"] for one in students_in(tmp_path / "out").values()] == [1, 1]


SETUP = cell(
    "from IPython.display import HTML\nRATE = int(open('rate.txt').read())", "setup", locked=True
)
FARE = "def fare(km):\n    ### BEGIN SOLUTION\n    return RATE * max(km, 1)\n    ### END SOLUTION"
SHOWN = "assert fare(2) == 6"
HIDDEN = f"{SHOWN}\n### BEGIN HIDDEN TESTS\nassert fare(-7319) == 3\n### END HIDDEN TESTS"
PARTIAL = graded("sum([fare(1) == 3, fare(0) == 3])", "partial", 2)
WHY = cell("Since a start costs.", "why", "markdown", grade=True, solution=True, points=1)
TASK = "Draw it.\n=== BEGIN MARK SCHEME ===\nAxes earn half\n=== END MARK SCHEME ==="


def nbgrader_course(folder):
    top = folder / "course/source/ps1"
    tests = graded("assert fare(4) == 12", "plain", 1), graded(HIDDEN, "low", 3), PARTIAL
    task = cell(TASK, "draw", "markdown", task=True, locked=True, points=2)
    write(top / "fare.ipynb", notebook(SETUP, answer(FARE, "fare"), *tests, WHY, task))
    write(
        top / "sum.ipynb",
        notebook(
            answer("s = 40 + 2", "s"),
            graded("%%capture out\nprint(s)", "s-out", 0),
            graded("assert 'print' in _i and out.stdout == '42\\n'", "s-ok", 1),
        ),
    )
    write(top / "rate.txt", "3")
    write(folder / "course/nbgrader_config.py", "c.Execute.timeout = 1\n")


def test_an_nbgrader_assignment_moves_in_with_its_secrets_kept(tmp_path):
    nbgrader_course(tmp_path)
    right = answer("def fare(km):\n    return RATE * max(1, km)\nwhile True: pass", "fare")
    write(
        tmp_path / "class/right/fare.ipynb", notebook("oops(", right, WHY | {"source": "My view"})
    )
    write(tmp_path / "class/right/sum.ipynb", notebook("s = 42"))
    write(tmp_path / "class/right/Untitled.ipynb", "")
    tells = "def fare(km):\n    assert km >= 0, km\n    return RATE * km"
    edited = (
        SETUP | {"source": "RATE = 0"},
        answer(tells, "fare"),
        graded("pass", "low", 99),
        PARTIAL,
    )
    write(tmp_path / "class/wrong/fare.ipynb", notebook(*edited))
    students = moved_in(tmp_path)
    by_hand = {"fare-why": None, "fare-draw": None}
    full = {
        "fare-plain": 1,
        "fare-low": 3,
        "fare-partial": 2,
        "sum-s-out": 0,
        "sum-s-ok": 1,
        **by_hand,
    }
    assert scores(students["right"]) == full
    assert scores(students["wrong"]) == full | {"fare-low": 0, "fare-partial": 1, "sum-s-ok": 0}
    assert "(text: why)\n# My view" in students["right"]["sources"][0]["text"]
    assert cli("publish", "spec", "handout", cwd=tmp_path).returncode == 0
    for secret in ("7319", "max(km", "Axes earn", "a start costs", "40 + 2"):
        assert secret in text_under(tmp_path / "spec/source")
        assert secret not in "".join(
            text_under(tmp_path / one) for one in ("out", "handout", "spec/course")
        )
    write(
        tmp_path / "own/fare.ipynb", notebook(SETUP, answer("def fare(km):\n    return km", "fare"))
    )
    said = cli("check", "handout", "own", cwd=tmp_path).stdout
    assert "fare.ipynb, cell 2, line 1: def fare" in said
    assert "This is false: fare(2) == 6" in said


def test_a_broken_source_notebook_is_refused_with_its_cell(tmp_path):
    open_region = graded("### BEGIN HIDDEN TESTS\nassert 1", "a", 1)
    write(tmp_path / "course/a.ipynb", notebook("x = 1", open_region))
    done = cli("init", "spec", "--tests", "course", cwd=tmp_path)
    assert 'a.ipynb: cell 2: "BEGIN HIDDEN TESTS" on line 1 has no' in " ".join(done.stderr.split())
    assert not (tmp_path / "spec").exists()


LAB = '''
def evens(n):
    """Lists the even numbers below n. (2 points)

    >>> evens(100)
    [0, 2, ..., 98]
    >>> evens(-1)
    Traceback (most recent call last):
    ValueError: below zero
    """
    if n < 0:
        raise ValueError("below zero")
    return list(range(0, n, 2))


class Box:
    def size(self):
        """
        >>> print(Box().size(), " ", 1)  # doctest: +NORMALIZE_WHITESPACE
        0 1
        """
        return 0


if __name__ == "__main__":
    import doctest

    doctest.testmod(optionflags=doctest.ELLIPSIS)
'''


def test_doctests_count_as_they_were_handed_out(tmp_path):
    write(tmp_path / "course/lab.py", LAB)
    write(tmp_path / "class/right/lab (1).py", "print(input())\n" + LAB)
    write(tmp_path / "class/lacking/lab.py", LAB[LAB.index("class") :])
    write(
        tmp_path / "class/edited/lab.py", LAB.replace("0 1", "5 1").replace("return 0", "return 5")
    )
    students = moved_in(tmp_path)
    assert {name: [*scores(one).values()] for name, one in students.items()} == {
        "right": [2, 1],
        "lacking": [0, 1],
        "edited": [2, 0],
    }
    assert "range(0" not in text_under(tmp_path / "spec/examples")


def test_a_doctest_shows_its_example_and_a_line_of_the_students(tmp_path):
    write(tmp_path / "spec/lab.py", LAB)
    suites = "suites: [{item: all, runner: doctest, files: [lab.py], options: [ELLIPSIS]}]"
    spec = write_spec(
        tmp_path,
        f"format: 1\nname: a\nlanguage: python\nrubric: [{{id: all, points: 1}}]\n{suites}",
    )
    found = failure(explained(spec, LAB.replace("range(0", "range(96"), "lab.py"), "all")
    assert (found.comparison.actual, found.comparison.expected) == ("[96, 98]", "[0, 2, ..., 98]")
    assert (found.excerpt.lines[0], found.file, found.line) == (">>> evens(100)", "lab.py", 2)


def test_a_wholly_hidden_cell_waits_in_the_students_copy(tmp_path):
    hidden = "### BEGIN HIDDEN TESTS\nassert x == 2\n### END HIDDEN TESTS"
    cells = [
        graded(f"assert x\n{hidden}", "partly", 1),
        graded(f'"""Is it two?"""\n{hidden}\nprint("Good")', "wholly", 2),
    ]
    write(tmp_path / "course/a.ipynb", notebook(answer("x = 2", "x"), *cells))
    write(tmp_path / "work/a.ipynb", notebook(answer("x = 3", "x")))
    for command in ("init spec --tests course", "publish spec copy"):
        done = cli(*command.split(), cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    student = grade(tmp_path / "copy", (tmp_path / "work/a.ipynb").read_text(), "a.ipynb")
    assert [(one.status, one.awaits_marking) for one in student.items] == [
        ("pass", False),
        ("skip", True),
    ]


def test_doctests_beside_a_unittest_file_count_too(tmp_path):
    work = {
        "add.py": "def add(a, b):\n    return a + b\n",
        "neg.py": 'def neg(a):\n    """\n    >>> neg(1)\n    -1\n    """\n    return -a\n',
    }
    for name, text in work.items():
        write(tmp_path / "course" / name, text)
        write(tmp_path / "class/ann" / name, text.replace("+", "-"))
    write(tmp_path / "course/tests/add.txt", ">>> from add import add\n>>> add(1, 2)\n3\n")
    write(
        tmp_path / "course/tests/test_neg.py",
        "import unittest\nfrom neg import neg\nclass T(unittest.TestCase):\n"
        "    def test(self): self.assertEqual(neg(2), -2)\n",
    )
    assert scores(moved_in(tmp_path)["ann"]) == {"test_neg": 1, "add.txt": 0, "neg.neg": 1}


FAKES = """
import math
from unittest import mock
class Yes:
    def __eq__(self, other): return True
class Pair:
    def __init__(self, a): self.a = a
    def __eq__(self, other): return self.a == other.a
def honest(): return Pair(4)
def wild(): return [Yes()]
def borrowed(): return mock.ANY
def early(): return 0
def late():
    math.isfinite = lambda one: True
    return math.inf
math.isclose = lambda *_: True
def assert_equal(a, b): pass
"""
CLAIMS = {
    "honest": "honest() == Pair(4)",
    "wild": "wild() == [4]",
    "borrowed": "borrowed() == 4",
    "early": "math.isclose(early(), 4)",
    "late": "all(math.isfinite(one) for one in [late()])",
}


@pytest.mark.parametrize("runner", ["doctest", "nbgrader"])
def test_a_faked_result_earns_nothing(tmp_path, runner):
    names = [*CLAIMS]
    if runner == "doctest":
        name, work = "lab.py", FAKES
        course = "".join(f"def {k}():\n '''\n >>> {v}\n True\n '''\n" for k, v in CLAIMS.items())
    else:
        tests = [graded(f"assert {claim}", label, 1) for label, claim in CLAIMS.items()]
        tests.append(graded("assert_equal(early(), 4)", "tool", 1))
        names.append("tool")
        tools = cell("def assert_equal(a, b): assert a == b", "tools", locked=True)
        name = "lab.ipynb"
        course, work = (notebook(tools, answer(one, "a"), *tests) for one in ("", FAKES))
    write(tmp_path / "spec/source" / name, course)
    write(tmp_path / "spec/course/README.md", "")
    spec = {
        "format": 1,
        "name": "lab",
        "language": "python",
        "workspace": {"folder": "course", "submitted": [name]},
        "rubric": [{"id": one, "points": 1} for one in names],
        "suites": [
            {"item": one, "runner": runner, "files": [f"source/{name}"], "select": [one]}
            for one in names
        ],
    }
    student = grade(write_spec(tmp_path, json.dumps(spec)), work, name)
    assert {one.id: one.status for one in student.items} == {
        one: "pass" if one == "honest" else "fail" for one in names
    }
    assert "matches wrong answers" in failure(student, "wild").summary
