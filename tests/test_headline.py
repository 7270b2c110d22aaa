"""A report's first sentence claims only what was checked."""

from support import grade, write_spec

from grader.report.wording import headline


def test_work_that_only_a_person_marks_is_not_called_right(tmp_path):
    spec = "format: 1\nname: a\nlanguage: python\nrubric: [{id: house, points: 10, check: manual}]"
    assert headline(grade(write_spec(tmp_path, spec), "1 / 0\n", "house.py")) == (
        "Items worth 10 are marked later. Nothing here shows yet whether the program is right."
    )
