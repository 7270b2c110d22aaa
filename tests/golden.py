"""The samples' verdicts and causes, in the form that tests/golden/ keeps.

To accept a change, run `python tests/golden.py` and read the diff.
"""

import tempfile

import yaml
from support import ROOT

import grader

ASSIGNMENTS = ("mastermind", "tictactoe", "hangman", "nim", "pig", "blackjack")


def verdicts(results):
    return {student.id: _verdict(student) for student in results.students}


def stored(assignment):
    return yaml.safe_load(_path(assignment).read_text())


def _verdict(student):
    lost = [item for item in student.items if item.status != "pass"]
    return {"score": student.score, "lost": {item.id: _loss(item) for item in lost}}


def _loss(item):
    loss = {
        "status": item.status,
        "blocked_by": item.blocked_by,
        "parts": {part.id: part.status for part in item.parts},
        "causes": sorted({one.cause.id for one in item.failures if one.cause}),
    }
    return {key: value for key, value in loss.items() if value}


def _path(assignment):
    return ROOT / "tests/golden" / f"{assignment}.yaml"


if __name__ == "__main__":
    for name in ASSIGNMENTS:
        with tempfile.TemporaryDirectory() as out:
            graded = grader.grade(name, ROOT / "submissions" / name, out, cache=False)
        _path(name).write_text(yaml.dump(verdicts(graded), default_flow_style=None, width=100))
