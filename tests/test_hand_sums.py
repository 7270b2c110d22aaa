"""What marks in files come to in `grades.csv`."""

import unicodedata

from courses import BROKEN, HALF, RIGHT, grades, make_course, regrade
from support import write


def test_a_comment_takes_back_part_of_an_earlier_one(tmp_path):
    course = make_course(tmp_path, {"s1": RIGHT, "s2": HALF, "s3": BROKEN})
    marks = """format: 1
comments:
  less: {text: Terse., item: style, points: -3}
  more: {text: But tidy., item: style, points: 1}
students:
  s1: {comments: [{id: less, kind: own}, {id: more, kind: own}]}
  s2: {comments: [{id: less, kind: spread}, {id: more, kind: own}]}
"""
    write(course / "out/marks/ann.yaml", marks)
    regrade(course)
    assert [(row["compiles"], row["style"]) for row in grades(course).values()] == [
        ("passed", "3"),
        ("passed", "3"),
        ("failed", ""),
    ]


def test_a_groups_accents_may_be_written_in_either_way(tmp_path):
    composed, decomposed = (unicodedata.normalize(form, "Équipe") for form in ("NFC", "NFD"))
    course = make_course(tmp_path, {composed: RIGHT})
    write(course / "roster.csv", f"id,name,group\ns1,A B,{composed}\ns2,C D,{decomposed}\n")
    write(
        course / "out/overrides.yaml",
        f"format: 1\ngroups: {{{decomposed}: {{items: {{style: 4}}}}}}",
    )
    regrade(course, "--roster", "roster.csv")
    assert {key: row["style"] for key, row in grades(course).items()} == {"s1": "4", "s2": "4"}
