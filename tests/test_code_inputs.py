"""Whatever a model or a referee reads is fresh in every score, and is in every copy of the spec."""

import sys

import pytest
from support import cli, write, write_spec

import grader

MODEL_SPEC = """\
format: 1
name: times
language: python
model: model.py
wording: {ask: "n? ", answer: "{n}"}
rubric: [{id: times, points: 10}]
"""
MODEL = """\
from pathlib import Path
from grader.model import Model
HERE = Path(__file__).parent
{top}

class Times(Model):
    def start(self, screen):
        return screen.ask("ask", 0, item="times")

    def moves(self, state):
        return ["1", "5", "7"]

    def turn(self, state, move, screen):
        screen.say("answer", item="times", n=int(move) * {factor})
        return screen.end(item="times")
"""
REFEREE_SPEC = """\
format: 1
name: times
language: python
referee: referee.py
rubric: [{id: times, points: 10}]
"""
REFEREE = """\
from pathlib import Path
from grader.referee import Game
HERE = Path(__file__).parent
CHECKS = ["times"]
{top}

def judge(program, spec, seed, verdict):
    wanted = str(5 * {factor}).encode()
    game = program.play(Game(("5",)))
    if wanted in game.outputs[-1]:
        verdict.passed("times")
    else:
        verdict.fail("times", "It is wrong.", game)
"""
DATA = 'int((HERE / "data/factor.txt").read_text())'
ON_PATH = "import sys; sys.path.append(str(HERE / 'lib')); from factor import FACTOR"
WAYS = {
    "a model's data": ("model", "", DATA, "data/factor.txt"),
    "a model's helper": ("model", "from .lib.factor import FACTOR", "FACTOR", "lib/factor.py"),
    "a helper on the path": ("model", ON_PATH, "FACTOR", "lib/factor.py"),
    "data read only in play": ("referee", "", DATA, "data/factor.txt"),
}


@pytest.fixture(autouse=True)
def forget_the_helper(monkeypatch):
    """Undoes a model's import through `sys.path`, which a later test's fork would inherit."""
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield
    sys.modules.pop("factor", None)


def make(folder, kind, top, factor):
    spec, code = (MODEL_SPEC, MODEL) if kind == "model" else (REFEREE_SPEC, REFEREE)
    write_spec(folder, spec)
    write(folder / f"spec/{kind}.py", code.format(top=top, factor=factor))
    write(folder / "spec/data/factor.txt", "2")
    write(folder / "spec/lib/factor.py", "FACTOR = 2")
    write(folder / "spec/notes.txt", "for staff")
    write(folder / "class/s1/a.py", 'print(2 * int(input("n? ")))')


def by_command(folder):
    done = cli("grade", "spec", "class", "--out", "spec/out", "--no-hints", cwd=folder)
    assert done.returncode == 0, done.stderr
    return grader.read_results(folder / "spec/out")


def in_this_process(folder):
    return grader.grade(folder / "spec", folder / "class", folder / "spec/out", hints=False)


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize("grade", [by_command, in_this_process])
@pytest.mark.parametrize("way", WAYS)
def test_an_edit_to_what_the_code_reads_is_graded_afresh(tmp_path, way, grade):
    *how, name = WAYS[way]
    make(tmp_path, *how)
    assert grade(tmp_path).students[0].score == 10
    write(tmp_path / "spec/notes.txt", "edited")
    assert grade(tmp_path).run.from_cache == 1
    file = tmp_path / "spec" / name
    write(file, file.read_text().replace("2", "3"))
    assert grade(tmp_path).students[0].score == 0


def test_code_that_starts_a_program_is_never_served_from_the_cache(tmp_path):
    read = 'int(subprocess.check_output(["cat", HERE / "data/factor.txt"]))'
    make(tmp_path, "model", "import subprocess", read)
    assert in_this_process(tmp_path).students[0].score == 10
    write(tmp_path / "spec/data/factor.txt", "3")
    assert in_this_process(tmp_path).students[0].score == 0


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("way", WAYS)
def test_the_students_copy_has_what_the_code_reads_and_no_more(tmp_path, way):
    kind, top, factor, name = WAYS[way]
    make(tmp_path, kind, f"{top}\ndef seldom():\n    from .lib import rare", factor)
    write(tmp_path / "spec/lib/rare.py", "")
    done = cli("publish", "spec", "times", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    copy = tmp_path / "times"
    files = {path.relative_to(copy).as_posix() for path in copy.rglob("[!.]*.*")}
    assert files == {"spec.yaml", f"{kind}.py", name, "lib/rare.py"}
    (tmp_path / "spec").rename(tmp_path / "gone")
    assert cli("check", "times", "class/s1", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("factor", "said"),
    [
        ('int((HERE / "../two.txt").read_text())', "outside the spec's folder"),
        ('int(open("two.txt").read())', "in whatever folder the grader is run from"),
        ('int(open("TOP/spec/data/factor.txt").read())', "a copy of it would not work"),
        ('(HERE / "solution.py").read_text().count("n? ") * 2', "students must not have"),
    ],
)
def test_a_copy_that_would_not_work_is_refused(tmp_path, factor, said):
    make(tmp_path, "model", "", factor.replace("TOP", str(tmp_path)))
    write_spec(tmp_path, MODEL_SPEC, "reference: solution.py\n")
    write(tmp_path / "spec/solution.py", 'print(2 * int(input("n? ")))')
    write(tmp_path / "two.txt", "2")
    done = cli("publish", "spec", "times", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "times").exists()) == (2, False)
    assert said in done.stderr
