"""Generated input, the end of input, binary files, any order, points and defaults."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import HEADERS, cli, failure, grade, need, not_passed, slow_case, write

import grader
from grader.output.binary_files import compare_bytes
from grader.spec.inputs import Decisions, Drawing
from grader.spec.tests import Input

HEAD = "format: 1\nname: s\nlanguages: [c, python, java]\nrubric: [{id: a, points: 1}]\n"
# Shrinking starts a program hundreds of times, and one in C starts ten times sooner than Python.
LARGEST = (
    HEADERS
    + """int next(void) { int value = 0; scanf("%d", &value); return value; }
int main(void) {
    int most = 0;
    for (int left = next(); left > 0; left--) { int n = next(); if (n > most) most = n; }
    printf("%d\\n", most);
}"""
)
SORTER = (
    HEADERS
    + """int order(const void *a, const void *b) { return strcmp(*(char **)a, *(char **)b); }
int main(int count, char **words) {
    qsort(words + 1, count - 1, sizeof *words, order);
    for (int at = 1; at < count; at++) printf(at > 1 ? " %s" : "%s", words[at]);
    puts("");
    return 0;
}"""
)
ADDER = (
    HEADERS
    + 'int main(void) { int n, s = 0; while (scanf("%d", &n) == 1) s += n; printf("%d\\n", s); }'
)


def spec_with(folder, text, reference=None):
    more = f"reference: {write(folder / 'spec/r.c', reference).name}\n" if reference else ""
    return write(folder / "spec/spec.yaml", HEAD + more + text)


@given(st.lists(st.integers(0, 40), max_size=30), st.booleans())
def test_any_decisions_give_what_is_described_and_give_it_again(numbers, at_random):
    inputs = [
        Input(range=("0", "6"), name="n"),
        Input(list=Input(range=("1", "6")), length="n", sorted=True, distinct=True, separator=","),
        Input(letters="a-c ", length=(2, 3), repeat="n"),
        Input(range=("n", "n + 1")),
        "of {n}",
    ]
    decisions = Decisions(numbers, random.Random(repr(numbers)) if at_random else None)
    n, listed, *words, near, last = lines = Drawing(decisions).lines(inputs)
    values = [int(one) for one in listed.split(",") if one]
    assert len(values) == len(words) == int(n) and values == sorted(set(values))
    assert all(2 <= len(one) <= 3 and not one.strip("abc ") for one in words)
    assert int(near) - int(n) in (0, 1) and last == f"of {n}"
    assert Drawing(Decisions(decisions.made)).lines(inputs) == lines


def test_n_and_then_n_values_shrink_together(tmp_path):
    text = "generate: [{item: a, games: 4, piped: true, inputs: [{range: [1, 9], name: n}, {range: [0, 99], repeat: n}]}]"
    spec = spec_with(tmp_path, text, LARGEST)
    wrong = LARGEST.replace("n = next()", "n = next() % 50")
    assert failure(grade(spec, wrong, "a.c"), "a").example.input == "1\n50\n"
    assert cli("replay", spec, write(tmp_path / "a.c", wrong)).stdout.startswith("0\n")
    assert cli("publish", spec, tmp_path / "copy").returncode == 0
    assert [grade(tmp_path / "copy", one, "a.c").score for one in (LARGEST, wrong)] == [1, 0]


def test_generated_arguments_and_a_default_exit_status(tmp_path):
    spec = spec_with(
        tmp_path,
        "defaults: {exit_status: 0}\ngenerate: [{item: a, games: 4, arguments: [{letters: a-c, length: 1, repeat: [0, 4]}]}]",
        SORTER,
    )
    assert grade(spec, SORTER, "a.c").score == 1
    unsorted = grade(spec, SORTER.replace("count - 1", "0"), "a.c")
    assert len(failure(unsorted, "a").example.arguments) == 2
    failing = grade(spec, SORTER.replace("return 0", "return 3"), "a.c")
    assert "exit status should be 0" in failure(failing, "a").summary


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.c", ADDER),
        ("a.py", "import sys\nprint(sum(map(int, sys.stdin)))"),
        slow_case("A.java", "class A { public static void main(String[] a) { var in = new java.util.Scanner(System.in); int s = 0; while (in.hasNextInt()) s += in.nextInt(); System.out.println(s); } }"),
    ],
)  # fmt: skip
def test_a_typed_end_of_input(name, source, tmp_path):
    need("javac")
    text = 'games: [{name: a, item: a, transcript: "<<1>>\\n<<2>>\\n<<Ctrl-D>>\\n3\\n"}]\n'
    text += "generate: [{item: a, games: 3, inputs: [{range: [1, 9], repeat: [0, 3]}, Ctrl-D]}]"
    spec = spec_with(tmp_path, text, ADDER)
    assert grade(spec, source, name).score == 1
    assert grade(spec, "input(); input(); input(); print(3)", "a.py").score == 0


def test_lines_in_any_order(tmp_path):
    text = 'compare: {any_order: true, tolerance: 0.1}\ngames: [{name: a, item: a, input: "", output: "a 1\\nb 2\\nb 2\\n"}]'
    spec = spec_with(tmp_path, text)
    outputs = ["b 2\\na 1.05\\nb 2", "b 2\\na 1", "b 2\\na 1\\na 1", "b 2\\na 1\\nb 2\\nb 2"]
    assert [grade(spec, f"print('{one}', end='')", "a.py").score for one in outputs] == [1, 0, 0, 0]


def test_points_for_each_game(tmp_path):
    games = "games:\n  - {name: one, item: a, input: '1', output: '1'}\n  - {name: two, item: a, input: '2', output: '4', points: 2}"
    spec = spec_with(tmp_path, "defaults: {points: 1}\n" + games)
    with pytest.raises(grader.SpecError, match="add up to 3"):
        grader.load_spec(spec)
    write(spec, spec.read_text().replace("id: a, points: 1", "id: a"))
    student = grade(spec, "print(input())", "a.py")
    assert (student.score, student.max_score) == (1, 3)
    write(spec, spec.read_text().replace("defaults: {points: 1}\n", ""))
    with pytest.raises(grader.SpecError, match=r'spec.yaml:6: other tests of "a" have "points"'):
        grader.load_spec(spec)


def test_binary_files_are_given_and_compared_whole(tmp_path):
    data = bytes(range(256)) * 5000 + b"\r\n"
    write(tmp_path / "spec/in.bin", data)
    write(tmp_path / "spec/out.bin", data[::-1])
    spec = spec_with(
        tmp_path,
        "games: [{name: a, item: a, files: {i: {from: in.bin}}, expect_files: {o: {from: out.bin}}}]",
    )
    cli("publish", spec, tmp_path / "copy")
    right = "open('o', 'wb').write(open('i', 'rb').read()[::-1])"
    assert not_passed(grade(tmp_path / "copy", right, "a.py")) == {}
    write(tmp_path / "a.py", right.replace("[::-1]", "[::-1].replace(b'\\r', b'\\n')"))
    said = " ".join(cli("check", spec, tmp_path / "a.py").stdout.split())
    assert "the byte at offset 1 is 0x0a, and should be 0x0d" in said and "0a 0d ff fe" in said


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (b"\1\2\xff\0", "file-unchanged"),
        (b"\3\4", "stops-at-ff"),
        (b"\3\4\xfe", "stops-at-zero"),
        (b"\3\4\xfe\1\xff", "byte-too-many"),
        (b"\3\4\xc3\xbe\1", "bytes-as-text"),
        (b"\4\3\1\xfe", "byte-order"),
        (b"\3\5\xfe\1", None),
        (b"", None),
    ],
)
def test_the_bytes_name_a_cause_only_if_they_fit_it(written, cause):
    found = compare_bytes("o", written, b"\3\4\xfe\1", [b"\1\2\xff\0"])[1]
    assert (found and found.id) == cause
