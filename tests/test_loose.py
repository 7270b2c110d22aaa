"""Loose comparison: `expect`, any prompt, and what a student is shown in place of a pattern."""

import re

import pytest
from support import cli, explained, failure, grade, not_passed, write, write_spec

from grader.author.importers.formats.regexes import from_javascript, from_posix
from grader.checks.loading import load_spec
from grader.errors import SpecError
from grader.output.compare import without_patterns
from grader.output.loose import fits
from grader.output.regex_example import example_of
from grader.spec.tests import Compare, Expected

HEAD = "format: 1\nname: loose\nlanguage: python\n"
NEAR = Compare(relative_tolerance=0.0001)


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (Expected(contains="even"), ["n? 8 is even\nBye\n"], ["EVEN", ""]),
        (Expected(contains="even", compare=Compare(forgive=("case",))), ["EVEN"], ["odd"]),
        (Expected(ends_with="Area: 9"), ["Side? Area: 9\n\n"], ["Area: 9\nBye", "Area: 90"]),
        (Expected(ends_with="is 2.5 m", compare=NEAR), ["1? is 2.50001 m\n"], ["is 2.6 m"]),
        (Expected(words="is prime"), ["7 IS... Prime!\n"], ["is not prime", "is prime 7", ""]),
        (Expected(numbers="2 -5"), ["2h -5.", "(1-10)? +02,-5"], ["2 5", "2.0 -5", "1 2 -5", "2"]),
        (Expected(numbers="2 5"), ["2-5", "2:05", "wait...2 5"], ["25"]),
        (Expected(numbers="... 2.0 0.0", compare=NEAR), ["7 2 1e-5"], ["2.001 0", "2 0 7"]),
        (Expected(text="a", compare=Compare(forgive=())), ["a", "a\n"], ["a\n\n", " a", "a "]),
        (Expected(text="a", compare=Compare(forgive=("outer-space",))), ["\n a \n"], ["a a"]),
        (Expected(regex=r"\b10\n"), ["Sum: 10\n"], ["110\n"]),
    ],
)
def test_what_each_kind_accepts(expected, right, wrong):
    assert [text for text in right + wrong if fits(text, expected, Compare())] == right


@pytest.mark.parametrize(
    ("regex", "right", "wrong"),
    [
        (from_javascript(r"^(?<n>\d)\k<n>$"), "11", "11\n"),
        (from_javascript(r"a[^]b\e[\w-.]{,2}"), "a\nbe-{,2}", "a\nbe-"),
        (from_javascript(r".*\b10\b.*"), "é10", "a10"),
        (from_posix(r".*a.b$", True, False), "A\nb", "a b\n"),
        (from_posix(r"^[[:digit:]]+[^x]y$", False, True), "a\n12 y\nb", "12\ny"),
        (from_posix(r"\d[\n]\<a+?)", False, False), "d\\a)", "1\na)"),
    ],
)
def test_other_tools_expressions_keep_their_meaning(regex, right, wrong):
    assert re.search(regex, right)
    assert not re.search(regex, wrong)


def test_an_example_is_plain_and_fits():
    regexes = [r"(?i)(invalid|error)", r"Sum\s*=\s*\d+\.\d{2}\b", r"a.*b[^,]+", r"(?!x)x"]
    assert list(map(example_of, regexes)) == ["invalid", "Sum = 1.11", "a…b…", None]


def test_a_pattern_is_shown_as_what_was_printed_or_else_as_an_example():
    assert without_patterns(r"a {{(\d)\1}} b {{[a-z]+}}.", "a 77 c 5.") == "a 77 b x."


def test_loose_tests_are_explained_in_plain_words_and_are_never_wording(tmp_path):
    spec = write_spec(
        tmp_path,
        HEAD,
        r"""
        rubric:
          - {id: parity, points: 1}
          - {id: twice, points: 1}
          - {id: form, points: 1}
          - {id: time, points: 1}
          - {id: either, points: 1}
          - {id: wording, check: wording, points: 1}
        games:
          - {name: a, item: parity, input: "8\n", expect: {contains: even}}
          - {name: b, item: twice, input: "4\n", expect: {numbers: "... 8"}}
          - {name: c, item: form, input: "4\n", expect: {regex: 'twice\s+\b8\b'}}
          - {name: d, item: time, input: "0\n", patterns: true, output: "n? {{\\d+}} ms: 0\n"}
          - {name: e, item: either, input: "3\n", expect: [{words: no}, {exit_status: 0}]}
        """,
    )
    source = (
        'n = int(input("n? "))\nif n:\n    print("odd" if n % 2 else "even", "twice", n * 2)\n'
        'else:\n    print(37, "ms:", 0)\n'
    )
    assert not_passed(grade(spec, source, "a.py")) == {}
    wrong = source.replace("n * 2", "n * 3").replace('", 0)', '", 5)')
    student = explained(spec, wrong, "a.py")
    assert not_passed(student) == {"twice": "fail", "form": "fail", "time": "fail"}
    assert [failure(student, one).summary for one in ("twice", "form", "time")] == [
        "The program should print the number 8 last. It prints 12.",
        'The program should print something like "twice 8". It prints "n? even twice 12".',
        'The program should print "n? 37 ms: 0", but prints "n? 37 ms: 5".',
    ]
    assert failure(student, "twice").example.turns[0].expected == "n? even twice 8\n"
    assert failure(student, "twice").places[0].line == 3


def test_any_prompt_will_do_but_no_second_answer(tmp_path):
    spec = write_spec(
        tmp_path,
        HEAD,
        r"""
        compare: {forgive: [prompts]}
        rubric: [{id: dialogue, points: 1}, {id: lines, points: 1}]
        games:
          - {name: a, item: dialogue, transcript: "A: <<1>>\nB: <<2>>\n3\n"}
          - {name: b, item: lines, input: "1\n2\n", expect: {numbers: "3"}, hidden: true, message: Add.}
        """,
    )
    source = 'a = int(input("Hello\\nNumber 1? "))\nprint("Number 2?")\nprint(a + int(input()))\n'
    assert not_passed(grade(spec, source, "a.py")) == {}
    reads_twice = (
        "import sys\nprint(sum(map(int, sys.stdin.read().split() + sys.stdin.readlines())))"
    )
    assert not_passed(grade(spec, reads_twice, "a.py")).keys() == {"dialogue"}
    assert not_passed(grade(spec, source + "print(4)\n", "a.py")).keys() == {"dialogue", "lines"}
    told = cli(
        "check", spec, write(tmp_path / "a.py", source.replace("+", "-")), "--item", "lines"
    ).stdout
    assert "A hidden test failed" in told
    assert "Add." in told


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("expect: {contains: a, words: b}", "give one of contains"),
        ("expect: {numbers: two}", "write only numbers"),
        ("expect: [{regex: '('}]", "no regular expression"),
        ("expect: {regex: a, example: b}", "not found in this example"),
        ("expect: {text: a}, output: a", "in place of the output"),
    ],
)
def test_a_mistake_in_expect_is_named(tmp_path, keys, words):
    spec = write_spec(tmp_path, HEAD, f"rubric: [{{id: a}}]\ngames: [{{name: a, item: a, {keys}}}]")
    with pytest.raises(SpecError, match=f"spec.yaml:5: .*{words}"):
        load_spec(spec)
