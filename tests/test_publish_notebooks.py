"""Starter repositories of assignments that are written in notebooks."""

import json

import nbformat
import pytest
from support import cli, write, write_spec
from test_import_notebooks import answer, graded, notebook

from grader.author.publishing.starters import refuse_stray_solution, starters_of
from grader.checks.loading import load_spec
from grader.errors import SpecError

CELLS = """
format: 1
name: sums
language: python
workspace: {folder: course, submitted: [sums.ipynb]}
rubric: [{id: sum, points: 1}]
suites: [{item: sum, runner: nbgrader, files: [source/sums.ipynb]}]
"""
PROGRAMS = """
format: 1
name: two
language: python
rubric: [{id: a, points: 1, program: ex1.py}, {id: b, points: 1, program: ex2.py}]
games: [{item: a, name: a, input: "", output: "1\\n"}, {item: b, name: b, input: "", output: "2\\n"}]
starter: given
"""
SOURCE = notebook(
    answer("s = 7310 + 9", "s"),
    graded("assert s > 0\n### BEGIN HIDDEN TESTS\nassert s == 7319\n### END HIDDEN TESTS", "t", 1),
)
FINISHED = notebook(answer("s = 7310 + 9", "s"))


def cells_spec(folder, files, more=""):
    for name, text in {"source/sums.ipynb": SOURCE, "course/data.txt": "", **files}.items():
        write(folder / "spec" / name, text)
    return write_spec(folder, CELLS, more)


@pytest.mark.parametrize(
    ("files", "more"),
    [
        ({}, ""),
        ({"course/sums.ipynb": FINISHED}, ""),
        ({"given/sums.ipynb": SOURCE}, "starter: given\n"),
    ],
    ids=["absent", "finished", "source"],
)
def test_a_starter_notebook_has_its_questions_and_no_secret(tmp_path, files, more):
    starters = starters_of(load_spec(str(cells_spec(tmp_path, files, more))))
    text = starters.files["sums.ipynb"].decode()
    nbformat.validate(json.loads(text))
    assert "YOUR CODE HERE" in text and "assert s > 0" in text and "731" not in text
    assert not starters.remark


def test_a_copy_of_the_reference_notebook_is_refused(tmp_path):
    spec = cells_spec(tmp_path, {"model/sums.ipynb": FINISHED}, "reference: model\n")
    with pytest.raises(SpecError, match="is the same as the reference"):
        refuse_stray_solution(load_spec(str(spec)), {"course/old.ipynb": FINISHED.encode()})


@pytest.mark.slow
def test_no_empty_program_lies_beside_a_starter_notebook(tmp_path):
    write(tmp_path / "spec/given/ex1.ipynb", notebook("print(1)"))
    out = tmp_path / "out"
    done = cli("publish", write_spec(tmp_path, PROGRAMS), out, "--starter")
    assert sorted(one.name for one in out.glob("ex*")) == ["ex1.ipynb", "ex2.py"], done.stderr
    write(out / "ex2.py", "print(2)\n")
    done = cli("check", cwd=out)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "no program uses it" not in done.stdout


def test_a_self_check_says_that_hidden_parts_were_cut(tmp_path):
    cli("publish", cells_spec(tmp_path, {}), tmp_path / "copy")
    write(tmp_path / "work/sums.ipynb", notebook(answer("s = 1", "s")))
    done = cli("check", tmp_path / "copy", tmp_path / "work/sums.ipynb")
    assert 'lacks the hidden tests of "sum"' in " ".join(done.stdout.split()), done.stderr
