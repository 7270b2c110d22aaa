"""Data that hidden tests open by a computed name stays out of the students' copy."""

import pytest
from support import cli, write, write_spec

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
    assert "secret/1.out" in done.stderr and bool(done.returncode) == (given is None), done.stderr
    if given is not None:
        copied = {name for name in files if (tmp_path / "copy/course" / name).exists()}
        assert copied == {"test_open.py", "README.md", "task.txt", *given}
