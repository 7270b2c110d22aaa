"""Data and code that only hidden tests use stay out of the students' copy, and out of reports."""

import pytest
from support import cli, failure, grade, not_passed, write, write_spec

SPEC = """
format: 1
name: twice
language: python
workspace: {folder: course, submitted: [twice.py]}
rubric: [{id: open, points: 1}, {id: secret, points: 1}]
suites:
  - {item: open, runner: pytest, files: [test_open.py%s]}
  - {item: secret, runner: pytest, files: [test_secret.py%s], hidden: true}
"""
NAMED, COMPUTED = '"tests/1.out"', 'f"tests/{n}.out"'


def published(folder, public, hidden, listed=("", ""), more=""):
    for name, n, path in (("open", 1, public), ("secret", 2, hidden)):
        check = f"assert twice(n) == int(open({path}).read())"
        text = f"from twice import twice\ndef test_{name}():\n    n = {n}\n    {check}\n"
        write(folder / f"spec/course/test_{name}.py", text)
        write(folder / f"spec/course/tests/{n}.out", str(2 * n))
    write(folder / "spec/solution/twice.py", "def twice(n):\n    return 2 * n\n")
    return cli("publish", write_spec(folder, SPEC % listed, more), folder / "copy")


@pytest.mark.parametrize(
    ("public", "hidden"),
    [(NAMED, COMPUTED), (COMPUTED, COMPUTED), (COMPUTED, '"tests/" + str(n) + ".out"')],
)
def test_data_in_doubt_is_refused_by_name(tmp_path, public, hidden):
    done = published(tmp_path, public, hidden)
    assert done.returncode and "tests/2.out" in done.stderr
    assert not (tmp_path / "copy").exists()


@pytest.mark.parametrize(
    ("public", "listed", "more"),
    [
        (NAMED, ("", ""), "reference: solution\n"),
        (COMPUTED, (", tests/1.out", ", tests/2.out"), ""),
    ],
)
def test_a_reference_or_a_list_settles_it(tmp_path, public, listed, more):
    done = published(tmp_path, public, COMPUTED, listed, more)
    assert done.returncode == 0, done.stderr
    names = {one.name for one in (tmp_path / "copy").rglob("*")}
    assert "1.out" in names and "2.out" not in names


LOOP = """\
import os
from twice import twice
def test_all():
    for top, _, names in os.walk(os.curdir):
        for name in names if {} else ():
            assert twice(int(name[0])) == int(open(os.path.join(top, name)).read())
"""


@pytest.mark.parametrize(
    ("public", "more", "given"),
    [
        ("top.endswith('pen')", "reference: solution\n", {"open/1.out"}),
        ("False", "", set()),
        ("top.endswith('t')", "reference: solution\n", None),
    ],
    ids=["tried", "no reference", "read by both"],
)
def test_data_that_no_text_names_needs_evidence(tmp_path, public, more, given):
    files = {
        "test_open.py": LOOP.format(public),
        "test_secret.py": LOOP.format("top.endswith('ret')"),
        "README.md": "Read task.txt.",
        "task.txt": "Double it.",
        "open/1.out": "2",
        "secret/1.out": "2",
    }
    for name, text in files.items():
        write(tmp_path / "spec/course" / name, text)
    write(tmp_path / "spec/solution/twice.py", "def twice(n):\n    return 2 * n\n")
    done = cli("publish", write_spec(tmp_path, SPEC % ("", ""), more), tmp_path / "copy")
    assert bool(done.returncode) == (given is None), done.stderr
    assert ("secret/1.out" if done.returncode else "Left out") in done.stderr
    if given is not None:
        copied = {name for name in files if (tmp_path / "copy/course" / name).exists()}
        assert copied == {"test_open.py", "README.md", "task.txt", *given}


PRYING = """\
import glob
def twice(n):
    raise ValueError([open(one).read() for one in sorted(glob.glob("*/*.out") + glob.glob("slow.py"))])
"""


@pytest.mark.parametrize("more", ["reference: solution\n", ""], ids=["tried", "no reference"])
def test_a_public_test_shows_no_hidden_file_and_loses_no_mark(tmp_path, more):
    right = "def twice(n):\n    return 2 * n\n"
    files = {
        "course/test_open.py": LOOP.format("top.endswith('pen')"),
        "course/test_secret.py": "import slow\n" + LOOP.format("top.endswith('ret')"),
        "course/slow.py": "ANSWER = 7319\n",
        "course/open/1.out": "0002",
        "course/secret/4.out": "0008",
        "solution/twice.py": right,
    }
    for name, text in files.items():
        write(tmp_path / "spec" / name, text)
    spec = write_spec(tmp_path, SPEC % ("", ""), more)
    prying = grade(spec, PRYING, "twice.py")
    assert not any(secret in repr(prying) for secret in ("0008", "7319"))
    # The public test passes if its folder is empty, which must earn nothing.
    assert not_passed(prying) == {"open": "fail", "secret": "fail"}
    assert ("0002" if more else "not shown") in failure(prying, "open").summary
    assert not not_passed(grade(spec, right, "twice.py"))


@pytest.mark.parametrize("more", ["reference: solution\n", ""], ids=["tried", "no reference"])
def test_code_that_only_hidden_tests_use_is_not_published(tmp_path, more):
    test = "import {0}\nfrom twice import twice\ndef test_it():\n    assert twice(2) == {0}.FOUR\n"
    files = {
        "test_open.py": test.format("given") + "    slow = 'tables'  # Not import slow.\n",
        "test_secret.py": test.format("slow"),
        "README.md": "Hidden tests hold your work against slow.py.",
        "given.py": "FOUR = 4\n",
        "slow.py": "import given\nfrom tables import FOUR\n",
        "tables.py": "FOUR = 4\n",
        "window.py": "print('For students to try.')\n",
    }
    for name, text in files.items():
        write(tmp_path / "spec/course" / name, text)
    write(tmp_path / "spec/solution/twice.py", "def twice(n):\n    return 2 * n\n")
    done = cli("publish", write_spec(tmp_path, SPEC % ("", ""), more), tmp_path / "copy")
    assert bool(done.returncode) != bool(more), done.stderr
    assert ("slow.py" if done.returncode else "Left out") in done.stderr
    copied = {name for name in files if (tmp_path / "copy/course" / name).exists()}
    assert copied == ({"test_open.py", "README.md", "given.py", "window.py"} if more else set())


def test_an_empty_source_stands_in_for_one_that_only_the_hidden_build_needs(tmp_path):
    text = """
    format: 1
    name: twice
    language: c
    reference: solution
    workspace: {folder: course, submitted: [twice.c]}
    rubric: [{id: open, points: 1}, {id: secret, points: 1}]
    suites:
      - {item: open, runner: command, command: make open && ./open}
      - {item: secret, runner: command, command: make secret && ./secret, files: [secret.c], hidden: true}
    """
    main = '#include "all.h"\nint main(void) {{ return twice(2) != {0}(2); }} /* A product. */\n'
    files = {
        "course/Makefile": "open secret: %: %.c twice.c given.c slow.c\n\tcc -o $@ $^\nkey: key.txt\n",
        "course/key.txt": "4",
        "course/all.h": "int twice(int), sum(int);\nint product(int);\n",
        "course/open.c": main.format("sum"),
        "course/secret.c": main.format("product"),
        "course/given.c": "int sum(int n) { return n + n; }\n",
        "course/slow.c": "int product(int n) { return n * 2; }\n",
        "solution/twice.c": "int twice(int n) { return n << 1; }\n",
    }
    for name, source in files.items():
        write(tmp_path / "spec" / name, source)
    done = cli("publish", write_spec(tmp_path, text), tmp_path / "copy")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "copy/course/slow.c").read_text() == ""
    assert not (tmp_path / "copy/course/key.txt").exists()
    assert grade(tmp_path / "copy/spec.yaml", files["solution/twice.c"], "twice.c").score == 1
