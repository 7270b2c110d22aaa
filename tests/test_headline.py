"""A report's short sentences claim only what was checked, and say where to look."""

from support import grade, results_of, write_spec

from grader.report.check_text import plain_report
from grader.report.wording import headline


def test_work_that_only_a_person_marks_is_not_called_right(tmp_path):
    spec = "format: 1\nname: a\nlanguage: python\nrubric: [{id: house, points: 10, check: manual}]"
    assert headline(grade(write_spec(tmp_path, spec), "1 / 0\n", "house.py")) == (
        "Items worth 10 are marked later. Nothing here shows yet whether the program is right."
    )


def test_a_broken_rule_that_is_told_in_brief_has_its_line(tmp_path):
    spec = """format: 1
name: a
language: python
rubric:
  - {id: own-max, points: 1, rules: {ban_calls: [max]}}
  - {id: own-min, points: 1, rules: {ban_calls: [min]}}
"""
    results = results_of(write_spec(tmp_path, spec), "max(1, 2)\nmin(1, 2)\n", "a.py")
    assert "own-min: min() is not allowed in this assignment. See line 2." in plain_report(
        results, results.students[0]
    )
