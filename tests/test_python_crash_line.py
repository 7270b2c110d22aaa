"""The line that a Python crash is told on."""

from support import DOUBLING_SPEC, failure, grade, write_spec


def test_it_is_the_innermost_call(tmp_path):
    source = 'def first(xs):\n    return xs[0]\n\ninput("n? ")\nfirst([])\n'
    student = grade(write_spec(tmp_path, DOUBLING_SPEC + "language: python\n"), source, "a.py")
    assert "out of range, on line 2." in failure(student, "doubles").summary
