"""Follows docs/source-rules.md with its own specs and programs."""

from support import doc_blocks, failure, grade, item, not_passed, write_spec

PAGE = "docs/source-rules.md"
SORTING, DIGITS, BOARD, HEADER = doc_blocks(PAGE, "yaml")
ORDER, PILE = doc_blocks(PAGE, "python")
BANNED, UNDECIDED = doc_blocks(PAGE, "text")


def test_a_ban_on_a_function(tmp_path):
    student = grade(write_spec(tmp_path, SORTING), ORDER, "order.py")
    assert not_passed(student) == {"own-sort": "fail"}
    assert failure(student, "own-sort").summary == BANNED.strip()
    assert failure(student, "own-sort").line == 5


def test_recursion_is_found_or_left_to_the_instructor(tmp_path):
    spec = write_spec(tmp_path, DIGITS)
    assert not_passed(grade(spec, doc_blocks(PAGE, "c")[0], "digits.c")) == {}
    found = item(grade(spec, f"{PILE}\ndef digit_sum(n): pass\n", "pile.py"), "recursive")
    assert (found.status, found.is_undecided) == ("skip", True)
    assert found.detail == f"pile.py, line 6: {UNDECIDED.strip()}"


def test_a_required_array(tmp_path):
    spec = write_spec(tmp_path, BOARD)
    assert not_passed(grade(spec, "board = [[' '] * 3 for _ in range(3)]", "a.py")) == {}
    assert not_passed(grade(spec, "board = [' '] * 9", "a.py")) == {"board": "fail"}


def test_a_header(tmp_path):
    spec, code = write_spec(tmp_path, HEADER), "// Purpose: none\nint main(void) { }\n"
    assert not_passed(grade(spec, f"// Author: Ann\n{code}", "a.c")) == {}
    assert not_passed(grade(spec, f"// Author: Your name here\n{code}", "a.c")) == {
        "header": "fail"
    }
