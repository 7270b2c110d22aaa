from hypothesis import given
from hypothesis import strategies as st
from support import DOUBLER, DOUBLING_SPEC, grade, not_passed, write_spec

from grader.output.compare import fits_pattern, normalise, same_text
from grader.output.near_miss import name_slip
from grader.report.diff import mark_differences
from grader.spec.tests import Compare

TEXT = st.text("aB1.: \t\r\n", max_size=20)
LINES = st.lists(st.text("aB1.: ", max_size=8), min_size=1, max_size=4)
DEFAULT = Compare()


@given(
    LINES,
    st.sampled_from(["\n", " \n", "\t \n", "\r\n", "  \r\n"]),
    st.sampled_from(["", "\n", "\n\n"]),
)
def test_what_a_handout_cannot_show_is_forgiven(lines, line_end, ending):
    assert same_text(line_end.join(lines) + ending, "\n".join(lines) + "\n", DEFAULT, final=True)


@given(TEXT, st.integers(0, 20), st.sampled_from("aB1.:"), st.booleans())
def test_any_other_character_counts(text, at, extra, final):
    assert not same_text(text[:at] + extra + text[at:], text, DEFAULT, final)


@given(TEXT, TEXT)
def test_byte_for_byte_forgives_nothing(one, other):
    assert same_text(one, other, Compare(forgive=()), final=True) == (one == other)


@given(LINES.map("\n".join), st.booleans())
def test_normalising_twice_changes_nothing(text, final):
    assert normalise(normalise(text, DEFAULT, final), DEFAULT, final) == normalise(
        text, DEFAULT, final
    )


@given(TEXT, TEXT)
def test_a_difference_is_always_marked_and_never_invisible(one, other):
    marked = [
        span.text
        for side in mark_differences(one, other)
        for span in side
        if span.kind == "differs"
    ]
    assert bool(marked) == (one != other)
    assert all(text.strip() for text in marked)
    assert one != other or name_slip(one, other) is None
    name_slip(one, other)


def test_another_word_is_no_misspelling_and_a_drawing_has_no_words():
    assert name_slip("Too low.", "Too high.") is None
    assert name_slip("***\n", "#####\n ##\n") is None
    assert name_slip("Too hihg.", "Too high.").id == "spelling"


def test_the_space_after_a_prompt_and_blank_lines_count():
    assert not same_text("n?", "n? ", DEFAULT)
    assert not same_text("a\n\nb\n", "a\nb\n", DEFAULT, final=True)


def test_wording_is_judged_apart_from_logic_with_no_referee(tmp_path):
    text = DOUBLING_SPEC.replace("games:", "  - {id: words, check: wording, points: 1}\ngames:")
    spec = write_spec(tmp_path, text.replace("      10", "      Twice is 10"))
    right = DOUBLER.replace("%d\\n", "Twice is %d\\n")
    assert not_passed(grade(spec, right.replace("n? ", "Give 1 number: "))) == {"words": "fail"}
    assert not_passed(grade(spec, right.replace("Twice is", "twice is:"))) == {"words": "fail"}
    assert not_passed(grade(spec, right.replace("2 *", "3 *"))) == {"doubles": "fail"}
    assert not_passed(grade(spec, right.replace("Twice", "Half"))) == {
        "doubles": "skip",
        "words": "fail",
    }


def test_large_whole_numbers_are_compared_exactly():
    near = Compare(tolerance=1e-6)
    assert not same_text("15511210043330986055303168", "15511210043330985984000000", near)
    assert not same_text("1e999999999999", "1", near) and same_text(
        "1" * 400 + ".0", "1" * 400, near
    )


def test_patterns_go_with_a_tolerance_and_may_follow_the_last_line():
    near = Compare(tolerance=0.1)
    assert fits_pattern("3 ms, mean 2.51", "{{\\d+}} ms, mean 2.50", near)
    assert not fits_pattern("3 ms, mean 2.71", "{{\\d+}} ms, mean 2.50", near)
    assert not fits_pattern("mean 12.5", "{{.*}}2.5", near)
    assert all(
        fits_pattern(text, "12\n{{.*}}", DEFAULT, final=True) for text in ("12", "12\n", "12\nx\n")
    )
    assert not fits_pattern("12\n", "12\n{{.+}}", DEFAULT, final=True)
