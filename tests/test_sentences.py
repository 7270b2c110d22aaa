"""What is said of a difference in output must be true of the program, and not of one test alone."""

import pytest
from support import failure, grade, write_spec

from grader.output.loose import put_right
from grader.output.slip_evidence import Output, confirmed_slip
from grader.output.wording.fixed_text import FixedText
from grader.spec.tests import Compare, Expected


@pytest.mark.parametrize(
    ("source", "shown", "others", "slip"),
    [
        ('"Hi %s"', ("Hi Al", "Hi, Al", "Al"), [], "punctuation-missing"),
        ('"Hi %s"', ("Hi Al", "Hi, Al", "Hi, Al"), [], None),
        ('"%c"', ("wait now", "wait, now"), [], None),
        ('"%d"', ("12", "12\n"), [("7", "7\n")], "spacing-missing"),
        ('"* "', ("* \n* *", " * \n* *"), [("*\n* *\n* * *", "  *\n * *\n* * *")], None),
        ('"circle"', ("circle", "Circle"), [("3", "4")], "letter-case"),
        ("'a' 'z'", ("hello", "Hello", "hello"), [], None),
        ('"Recieved"', ("Recieved", "Received"), [], "spelling"),
        ('"increasing" "decreasing"', ("increasing", "decreasing"), [], None),
        ('"increasing"', ("increasing", "decreasing"), [("increasing", "increasing")], None),
        ('"%d"', ("1\n3\n5", "3"), [("1\n3", "2")], None),
        ('"debug %d"', ("debug 1\n3", "3"), [("debug 1\n3", "2")], "line-extra"),
        ('"No"', ("Yes\nNo", "Yes"), [("No", "No"), ("No", "Yes")], None),
        ('"%d"', ("3", "3.5"), [("4", "4.25"), ("2", "2")], "fraction-lost"),
        ('"%d"', ("3", "3.5"), [("9", "4.25")], None),
        ('"%g"', ("3", "3.5"), [("1.5", "1.5")], None),
        ('"%d"', ("1", "001"), [("21", "21")], None),
        ('"%d"', ("1", "01"), [("21", "21")], "leading-zeros"),
    ],
)
def test_a_slip_is_named_only_if_all_the_evidence_bears_it_out(source, shown, others, slip):
    found = confirmed_slip(Output(*shown), [Output(*one) for one in others], FixedText([source]))
    assert (found and found.id) == slip


@pytest.mark.parametrize(
    ("printed", "example", "shown"),
    [
        ("A number > \nDone now.\n", "0\nDone now.", "A number > \n0\nDone now.\n"),
        ("A number\n2\nDone now.\n", "1\n2\nDone now.", "A number\n1\n2\nDone now.\n"),
        ("Type the sides: ", "9 is the most", "Type the sides: 9 is the most\n"),
        ("Sides: 4 is the most\n", "9 is the most", "Sides: 9 is the most\n"),
        ("Text? The key is \x1d\n", "The key is +", "Text? The key is +\n"),
        ("Your mark: no luck\n", "Grade B", "Your mark: Grade B\n"),
        (">Grade is C\n", "Grade is B", ">Grade is B\n"),
        ("When?It is 9:30\n", "It is 8:30", "When?It is 8:30\n"),
        ("n? Sum: 4\n", "Sum: 5", "n? Sum: 5\n"),
    ],
)
def test_an_example_takes_the_place_of_the_answer_and_never_of_a_prompt(printed, example, shown):
    expected = Expected(regex=example.replace("+", r"\+"), example=example)
    assert put_right(printed, expected, Compare()) == shown


def test_a_call_is_told_with_its_input_and_with_what_was_due(tmp_path):
    spec = write_spec(
        tmp_path,
        """
        format: 1
        name: calls
        language: python
        rubric: [{id: a, points: 1}, {id: b, points: 1}, {id: c, points: 1}, {id: d, points: 1}]
        calls:
          - {item: a, setup: "xs = [4, 5]", call: "last(xs)", returns: "5"}
          - {item: b, call: "first([4])", returns: "4"}
          - {item: c, call: 'echo("so, so")', prints: "so, so\\n"}
          - {item: d, call: 'greet("Al")', prints: "Hi, Al\\n"}
        """,
    )
    source = (
        "def last(xs):\n    return xs[2]\n"
        "def echo(text):\n    print(text[:2] + text[3:])\n"
        'def greet(name):\n    print("Hi", name)\n'
    )
    student = grade(spec, source, "a.py")
    crash, missing, data, text = (failure(student, one) for one in "abcd")
    assert crash.summary.startswith("`last(xs)`, after `xs = [4, 5]`, stops with IndexError")
    assert crash.summary.endswith("It should return 5.")
    assert missing.summary.endswith("It should return 4.")
    assert (data.cause, text.cause.id) == (None, "punctuation-missing")
