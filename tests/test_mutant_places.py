"""Mutants change code, and leave comments, strings and directives alone."""

import pytest

from grader.author.mutants import mutants
from grader.languages import LANGUAGES


@pytest.mark.parametrize(
    ("language", "source", "changed"),
    [
        ("c", "#include <a.h>\n#define N 4 // 5\nchar s[] = \"é + 1\", c = '-';", ["N 5", "N 3"]),
        ("cpp", 'int a = R"(1 + 2)"[b * c]; /* 3 */', ["b + c"]),
        ("java", 'class A { String s = "é < 1" + t; } // 2', ['" - t']),
        ("python", '"""1 + 2"""\n[f"é - {a * b:3}"]  # 4', ["{a + b:3}"]),
    ],
)
def test_only_code_is_changed(language, source, changed):
    lines = [one.after for one in mutants(source, LANGUAGES[language])]
    assert len(lines) == len(changed), lines
    assert all(part in line for part, line in zip(changed, lines, strict=True))
