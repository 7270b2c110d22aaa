"""Suites that were written for Gradescope, with gradescope-utils."""

import json
import subprocess
import sys

import pytest
from support import cli, grade, item, write, write_spec

HEAD = """
import os, subprocess, unittest
from gradescope_utils.autograder_utils.decorators import *
from gradescope_utils.autograder_utils.files import check_submitted_files
import marks
"""

SCORED = """
class Parts(unittest.TestCase):
    @weight(3)
    @number("1.10")
    def test_a_wrong(self):
        '''The top of two'''
        self.assertEqual(marks.top([1, 2]), 2)
    @weight(5)
    @number("1.2")
    @hide_errors("Try a longer list.")
    def test_b_quiet(self): self.assertEqual(marks.top([1, 4417]), 4417)
    @weight(2)
    def test_right(self): self.assertEqual(marks.top([2, 1]), 2)
    @partial_credit(4)
    def test_zero(self, set_score=None): set_score(0)
    @partial_credit(4)
    def test_some_then_fails(self, set_score=None):
        set_score(1.5)
        self.fail("late")
    @partial_credit(1)
    def test_never_set(self, set_score=None): pass
    def test_no_weight(self): pass
    @leaderboard("speed")
    @weight(9)
    def test_board(self, set_leaderboard_value=None): set_leaderboard_value(1)
    @weight(1)
    @visibility("after_due_date")
    def test_late(self): self.assertEqual(marks.top([1, 7731]), 7731)

class Beyond(unittest.TestCase):
    @partial_credit(2)
    def test_up(self, set_score=None): set_score(3)
    @partial_credit(2)
    def test_down(self, set_score=None): set_score(-1)
"""

RUN_NATIVELY = """
import unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
JSONTestRunner().run(unittest.defaultTestLoader.discover("."))
"""
FIRST = "def top(xs):\n    return xs[0]\n"


def spec_with(folder, tests, items):
    """`items` gives each item's points, and what it selects."""
    rubric = [{"id": name, "points": points} for name, (points, _) in items.items()]
    suites = [
        {"item": name, "runner": "pytest", "files": ["test_top.py"], "share": True, "select": [one]}
        for name, (_, one) in items.items()
    ]
    write(folder / "spec/test_top.py", HEAD + tests)
    spec = {"format": 1, "name": "top", "language": "python", "file": "marks.py"}
    spec |= {"build": {"packages": ["gradescope-utils>=0.4"]}, "rubric": rubric, "suites": suites}
    return write_spec(folder, json.dumps(spec))


def test_scores_are_those_of_gradescopes_own_runner(tmp_path):
    items = {"parts": (20, "Parts"), "up": (2, "test_up"), "down": (2, "test_down")}
    spec = spec_with(tmp_path, SCORED, items)
    student = grade(spec, FIRST, "marks.py")
    write(spec.with_name("marks.py"), FIRST)
    native = subprocess.check_output([sys.executable, "-c", RUN_NATIVELY], cwd=spec.parent)
    assert student.score == json.loads(native)["score"]
    assert [one.score for one in student.items] == [4.5, 3, -1]
    said = [one.summary for one in item(student, "parts").failures]
    assert said[0] == "1.2) Parts.test_b_quiet fails: Try a longer list."
    assert said[1].startswith("1.10) The top of two fails")
    assert "Parts.test_zero fails: It scored 0 of 4." in said
    assert not any(secret in repr(student) for secret in ("4417", "7731", "test_late"))


PLACES = """
class Places(unittest.TestCase):
    def test_files(self):
        wanted = ["marks.py", "report.txt", "test_top.py"]
        self.assertEqual(check_submitted_files(wanted), wanted[1:])
    def test_folders(self):
        os.chdir("/autograder/submission")
        self.assertEqual(os.listdir(), ["marks.py"])
        self.assertTrue(os.path.isfile("/autograder/source/test_top.py"))
    def test_another_python(self):
        subprocess.run(["python3", "-c", "import gradescope_utils"], check=True)

class Metadata(unittest.TestCase):
    @tags("late")
    def test_on_time(self): open("/autograder/submission_metadata.json")
"""


def test_gradescopes_folders_are_there_and_its_metadata_is_left_to_the_instructor(tmp_path):
    spec = spec_with(tmp_path, PLACES, {"places": (3, "Places"), "time": (1, "late")})
    student = grade(spec, FIRST, "marks.py")
    assert item(student, "places").score == 3, item(student, "places")
    assert item(student, "time").is_undecided


@pytest.mark.slow
def test_the_students_copy_holds_no_hidden_test(tmp_path):
    spec = spec_with(tmp_path, SCORED, {"all": (24, "*")})
    done = cli("publish", spec, tmp_path / "copy")
    assert done.returncode == 0, done.stderr
    (copy,) = (tmp_path / "copy").rglob("test_top.py")
    assert "test_right" in copy.read_text() and "7731" not in copy.read_text()
