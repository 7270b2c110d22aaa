"""Places, proved hints, and differences that read rightly."""

import json

import pytest
from support import causes, cli, explained, failure, need, students_in, variant, write, write_spec

SUM_SPEC = """\
format: 1
name: sum
languages: [c, cpp, python, java]
rubric:
  - {id: compiles, check: compiles, gate: true}
  - {id: sum, points: 10}
games:
  - {name: one, item: sum, input: "1\\n", output: "Sum: 1\\n"}
  - {name: three, item: sum, input: "3\\n", output: "Sum: 6\\n"}
  - {name: ten, item: sum, input: "10\\n", output: "Sum: 55\\n"}
"""
# In each, the loop is on line 5, its body on line 6, and the answer is printed on line 9.
SUMS = {
    "a.c": """\
#include <stdio.h>
int main(void) {
    int n, i = 1, total = 0, marks[5] = {0};
    scanf("%d", &n);
    while (i <= n) {
        total += i;
        i += 1;
    }
    printf("Sum: %d\\n", total);
    return 0;
}
""",
    "a.cpp": """\
#include <iostream>
int main() {
    int n, i = 1, total = 0;
    std::cin >> n;
    while (i <= n) {
        total += i;
        i += 1;
    }
    std::cout << "Sum: " << total << "\\n";
}
""",
    "a.py": """\
n = int(input())
i = 1
total = 0

while i <= n:
    total += i
    i += 1

print("Sum:", total)
""",
    "A.java": """\
public class A {
    public static void main(String[] args) {
        int i = 1, total = 0;
        int n = new java.util.Scanner(System.in).nextInt();
        while (i <= n) {
            total += i;
            i += 1;
        }
        System.out.println("Sum: " + total);
    }
}
""",
}
each_language = pytest.mark.parametrize("name", SUMS)


def wrong_sum(name, *edits):
    need("javac") if name.endswith(".java") else None
    source = SUMS[name]
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return source


def sum_failure(folder, name, *edits, more="", spec=SUM_SPEC):
    return failure(explained(write_spec(folder, spec, more), wrong_sum(name, *edits), name), "sum")


def lines(found):
    return [(place.line, place.kind) for place in found.places]


@pytest.mark.slow_but_one_in(2)
@each_language
def test_a_hint_gives_the_line_and_the_kind_but_not_the_edit(tmp_path, name):
    found = sum_failure(tmp_path, name, "i <= n", "i < n")
    assert lines(found) == [(5, "edit-comparison"), (9, "printed")]
    assert found.places[0].file == name and "<=" not in found.places[0].text
    assert '"Sum: 1"' in found.summary and '"Sum: 0"' in found.summary


@pytest.mark.slow_but_one_in(3)
@each_language
def test_an_endless_loop_gets_its_line_and_what_never_changes(tmp_path, name):
    more = "hints: none\nlimits: {cpu_seconds: 0.5}\n"
    (place,) = sum_failure(tmp_path, name, "i += 1", "total -= i", more=more).places
    assert (place.line, place.kind) == (5, "loop") and "i stays 1" in place.text


@pytest.mark.slow_but_one_in(2)
@each_language
def test_a_crash_gets_its_line_and_the_values_there(tmp_path, name):
    crash = "total += i // (n - 3)" if name == "a.py" else "total += i / (n - 3)"
    spec = SUM_SPEC.replace('"1\\n", output: "Sum: 1', '"0\\n", output: "Sum: 0')
    found = sum_failure(tmp_path, name, "total += i", crash, more="hints: none\n", spec=spec)
    assert lines(found) == [(6, "crash")] and "n is 3" in found.places[0].text


def test_an_overrun_gives_the_index_and_the_size(tmp_path):
    spec = SUM_SPEC.replace("games:", "  - {id: memory, check: memory, points: 1}\ngames:")
    source = wrong_sum("a.c", "total += i;", "total += i; marks[i] = 0 * marks[0];")
    found = failure(explained(write_spec(tmp_path, spec, "hints: none\n"), source, "a.c"), "memory")
    assert found.places[0].line == 6
    assert "i is 5" in found.places[0].text and "marks has 5 places" in found.places[0].text


def test_a_variable_with_no_starting_value_is_named(tmp_path):
    found = sum_failure(tmp_path, "a.c", "total = 0", "total")
    assert found.cause.id == "uninitialised" and found.cause.text.startswith("total (line 3)")
    assert found.places[0].line == 3


def test_an_unset_variable_that_does_no_harm_is_not_blamed(tmp_path):
    found = sum_failure(tmp_path, "a.c", "int n,", "int spare, n,", "i <= n", "i < n")
    assert found.cause is None and found.places[0].line == 5


def test_old_c_with_no_int_before_main_gets_its_hint(tmp_path):
    found = sum_failure(tmp_path, "a.c", "int main(void)", "main()", "i <= n", "i < n")
    assert lines(found)[0] == (5, "edit-comparison")


def test_a_linker_error_gets_the_line_of_the_name(tmp_path):
    student = explained(write_spec(tmp_path, SUM_SPEC), wrong_sum("a.c", "printf", "prinf"), "a.c")
    assert failure(student, "compiles").shown_places[0].line == 9


def test_two_mistakes_get_a_hint_of_two_lines(tmp_path):
    found = sum_failure(tmp_path, "a.c", "i <= n", "i < n", "Sum:", "sum")
    assert {line for line, kind in lines(found) if kind.startswith("edit")} == {5, 9}


def test_with_no_repair_there_is_no_hint_but_the_line_that_printed(tmp_path):
    found = sum_failure(tmp_path, "a.py", "total += i", "total = len(bin(7 ** i)) * 13 + 17")
    assert lines(found) == [(6, "suspect"), (9, "printed")]


def test_an_edit_that_breaks_a_hidden_test_is_no_hint(tmp_path):
    spec = SUM_SPEC + '  - {name: x, item: sum, input: "4\\n", output: "Sum: 6\\n", hidden: true}\n'
    found = sum_failure(tmp_path, "a.c", "i <= n", "i < n", spec=spec)
    assert found.places and not any(kind.startswith("edit") for _, kind in lines(found))


def test_a_failure_of_a_hidden_test_alone_gets_no_place(tmp_path):
    spec = (
        SUM_SPEC
        + '  - {name: x, item: sum, input: "77\\n", output: "Sum: 3003\\n", hidden: true}\n'
    )
    found = sum_failure(tmp_path, "a.c", "i <= n", "i <= n && i < 50", spec=spec)
    assert found.hidden and not found.shown_places


def test_a_spec_can_show_the_edit(tmp_path):
    found = sum_failure(tmp_path, "a.c", "i <= n", "i < n", more="hints: edit\n")
    assert "Write `i <= n` for `i < n`." in found.places[0].text


def test_a_space_from_the_comma_of_print_is_found():
    source = variant(
        "guess",
        'print("Correct!" if guess else f"The number was {number}.")',
        'if guess:\n    print("Correct!")\nelse:\n    print("The number was", number, ".")',
        suffix="py",
    )
    assert failure(explained("guess", source, "guess.py"), "wording").places[0].kind == "edit-comma"


def test_a_bad_draw_points_at_the_line_that_draws():
    source = variant("mastermind", "rand() % HIGHEST_DIGIT + 1", "rand() % 7 + 1")
    (place,) = failure(explained("mastermind", source), "secret").places
    assert "rand()" in source.splitlines()[place.line - 1] and place.kind == "draw"


def test_a_wrong_number_is_not_called_punctuation(tmp_path):
    student = explained(
        write_spec(tmp_path, SUM_SPEC), wrong_sum("a.c", "total +=", "total -="), "a.c"
    )
    assert causes(student) == set() and failure(student, "sum").places[0].line == 6


@pytest.fixture(scope="module")
def graded_class(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    edits = {"ann": ("i <= n", "i < n"), "bo": ("i <= n", "n > i"), "cy": ("total = 0", "total")}
    for student, edit in edits.items():
        write(folder / "class" / student / "a.c", wrong_sum("a.c", *edit))
    spec = write_spec(folder, SUM_SPEC)
    for out, more in ("out", ()), ("plain", ("--no-hints",)):
        assert cli("grade", spec, folder / "class", "--out", folder / out, *more).returncode == 0
    return folder


def test_hints_change_no_mark_and_can_be_turned_off(graded_class):
    hinted, plain = (students_in(graded_class / out) for out in ("out", "plain"))
    assert [one["score"] for one in hinted.values()] == [one["score"] for one in plain.values()]
    assert hinted["ann"]["items"][1]["places"][0]["line"] == 5
    assert "edit-" in json.dumps(hinted) and "edit-" not in json.dumps(plain)


def test_the_class_page_groups_by_the_kind_of_edit(graded_class, page):
    page.goto((graded_class / "out/index.html").as_uri())
    text = page.inner_text("body")
    assert "comparison is not the right one" in text and "Other faults" not in text


def test_a_place_in_a_report_links_to_its_marked_line(graded_class, page):
    page.goto((graded_class / "out" / students_in(graded_class / "out")["ann"]["report"]).as_uri())
    page.get_by_role("link", name="line 5").first.click()
    assert "while (i < n)" in page.locator(":target").inner_text()


def test_the_terminal_quotes_the_line_and_ci_annotates_it(graded_class):
    check = ("check", graded_class / "spec", "a.c")
    said = cli(*check, cwd=graded_class / "class/ann", env={"GITHUB_ACTIONS": "true"}).stdout
    assert "while (i < n) {" in said and "file=a.c,line=5" in said


def one_test(folder, output, printed):
    games = [{"name": "t", "item": "a", "input": "", "output": output}]
    spec = {"format": 1, "name": "t", "language": "python", "games": games}
    write_spec(folder, json.dumps({**spec, "rubric": [{"id": "a", "points": 1}]}))
    write(folder / "a.py", f"print({printed!r}, end='')")
    return cli("check", "spec", "a.py", cwd=folder).stdout


def test_expected_never_shows_the_students_text(tmp_path):
    said = one_test(tmp_path, "Balance: 500.00\nLeft: 3\n", "Balance: 500.0\nLeft: 4\n")
    assert "expected │ Balance: 500.00" in said


def test_runaway_output_is_folded(tmp_path):
    assert len(one_test(tmp_path, "#\n", "#\n" * 3000).splitlines()) < 80


def test_missing_text_leads_to_the_test_that_skips_it(tmp_path):
    source = SUMS["a.py"].replace('print("Sum:"', 'if n % 7 == total % 7 == 5:\n    print("Sum:"')
    spec = write_spec(tmp_path, SUM_SPEC + "hints: none\n")
    source = source.replace("n = int(input())", 'n = int(input("n? "))')
    write(spec, spec.read_text().replace('output: "', 'output: "n? '))
    place = failure(explained(spec, source, "a.py"), "sum").places[0]
    assert place.line == 9 and "Line 10 would print" in place.text


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize(
    ("loop", "words"),
    [
        ('for (i = 0; i < 5; total++)\nscanf("%d", &marks[i]);', "i stays 0"),
        ('while (n != 0)\nscanf("%d", &n);', "At the end of the input"),
    ],
)
def test_the_end_of_input_is_blamed_only_for_a_loop_that_waits_for_a_value(tmp_path, loop, words):
    source = SUMS["a.c"].replace("    while", f"{loop}\n    while")
    spec = write_spec(tmp_path, SUM_SPEC, "limits: {cpu_seconds: 0.3}")
    places = failure(explained(spec, source, "a.c"), "sum").places
    assert [words in one.text for one in places if one.line == 5] == [True]
