"""Failures are counted and grouped by mistake, in a student's report and on the class page."""

import pytest
from pages import only_in_chromium
from support import cli, write, write_spec

from grader.explain.edits.kinds import KINDS
from grader.output.differences import both_values
from grader.report.check_text import plain_report
from grader.report.class_mistakes import class_mistakes
from grader.report.diff import columns
from grader.report.html import render_student_page
from grader.report.mistakes import things_to_fix
from grader.report.topics import EDIT_TOPICS
from grader.report.wording import headline
from grader.results.findings import Cause, Comparison, Example, Failure, Place, Turn
from grader.results.stored import ItemResult, Listing, StudentResult, read_results
from grader.run.transcript import Chance


def student_with(*failures_by_item, detail=""):
    items = (
        ItemResult(f"i{at}", "fail", 0, 1, f"Item {at}", failures=tuple(failures), detail=detail)
        for at, failures in enumerate(failures_by_item)
    )
    return StudentResult(
        id="s",
        name="",
        score=0,
        max_score=9,
        report="s.html",
        items=tuple(items),
        sources=(Listing("a.c", "x;\n" * 50),),
    )


def listed(number, *places, cause=None):
    example = Example((Turn("1", "2"),), (), Chance(), caption=f"Test: {number}.")
    return Failure(f"Wrong in {number}.", cause, example, places=places)


def test_things_to_fix_are_mistakes_and_not_tests_or_items():
    def asserted(call):
        return Failure(f"{call} fails: no", comparison=Comparison(call, "1", "2"))

    def headline_of(*failures_by_item, detail=""):
        return headline(student_with(*failures_by_item, detail=detail))

    three = [asserted(one) for one in ("f(1)", "g(1)", "h(1)")]
    assert headline_of(three, detail="0 of 3 tests passed") == "3 things to fix."
    of_one = [asserted(one) for one in ("f(1)", "f(2)")]
    assert headline_of(of_one, detail="0 of 2 tests passed").startswith("2 failures. One mistake")
    printed, slip = Place("a.c", 4, "", "printed"), Cause("letter-case", "A capital.")
    assert headline_of(*([listed(n, printed)] for n in range(5))).startswith("5 failures.")
    assert headline_of(*([listed(n, printed, cause=slip)] for n in range(5))) == "1 thing to fix."
    stubs = ([Failure("test_it fails: not written", file=name, line=2)] for name in "ab")
    assert len(things_to_fix(student_with(*stubs))) == 2


def test_a_mistake_counts_once_though_one_of_its_items_has_another():
    start, division = Place("a.c", 3, "", "edit-reset"), Place("a.c", 9, "", "edit-division")
    student = student_with([listed(1, start), listed(2, division)], [listed(3, start)])
    assert headline(student) == "2 things to fix."
    assert [one.item for one in class_mistakes([student])] == ["i0 and i1", "i0"]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("class")
    tests = [(1, "no"), (5, "yes"), (7, "yes"), (9, "yes")]
    games = [f'{{name: g{n}, item: t{n}, input: "{n}\\n", output: "{due}\\n"}}' for n, due in tests]
    rubric = [f"{{id: t{n}, points: 1}}" for n, _ in tests]
    write_spec(
        root,
        "format: 1\nname: large\nlanguage: python\n",
        f"rubric: [{', '.join(rubric)}]\ngames: [{', '.join(games)}]\n",
    )
    for name, source in {
        "silent": "input()\n",
        "mute": "n = input()\n",
        "capital": 'print("Yes" if int(input()) >= 5 else "no")\n',
        "capitals": 'print("yes" if int(input()) >= 5 else "No")\n',
    }.items():
        write(root / "class" / name / "a.py", source)
    cli("grade", "spec", "class", "--out", "out", "--no-hints", "--jobs", "1", cwd=root)
    return root / "out"


@only_in_chromium
def test_the_class_page_has_a_group_for_each_mistake_and_keeps_it_open(page, graded):
    page.goto((graded / "index.html").as_uri())
    assert page.locator(".mistake summary strong").all_inner_texts() == ["2 students"] * 2
    assert page.locator(".mistake summary b").all_inner_texts() == [
        "Printing exactly what the handout shows",
        "Working through a test by hand: t1",
    ]
    second = page.locator(".mistake").nth(1)
    second.locator("summary").click()
    page.wait_for_url("**#toggled=*")
    second.get_by_role("link", name="silent").click()
    page.wait_for_url("**/silent.html")
    page.go_back()
    assert second.get_by_role("link", name="silent").is_visible()


def test_an_overrun_is_told_though_its_mistake_costs_another_item(graded):
    hint = Place("a.c", 46, "A change here is enough.", "edit-bound")
    crash = Place("a.c", 47, "It stops here.", "crash")
    overrun = Failure("Line 47 writes pool[8].", file="a.c", line=47, places=(crash, hint))
    results = read_results(graded)
    student = student_with([listed(1, hint)], [overrun])
    assert headline(student) == "1 thing to fix."
    assert 'The same mistake as in "i0". Line 47 writes' in plain_report(results, student)
    card = render_student_page(results, student).partition('id="item-i1"')[2]
    assert overrun.summary in card.partition("</section>")[0]


def test_a_shared_line_is_not_called_one_mistake_and_is_shown_once(graded):
    results = read_results(graded)
    crash, step = Place("a.c", 4, "It stops here.", "crash"), Place("a.c", 9, "It is 0.", "suspect")
    student = student_with(
        *([listed(n, place)] for n, place in enumerate([crash, crash, step, step]))
    )
    page = render_student_page(results, student)
    assert "same mistake" not in (plain_report(results, student) + page).lower()
    assert page.count('class="card failure"') == 2
    assert "Wrong in 3." in page.partition('<details id="item-i3"')[2]


def test_a_line_in_another_place_is_called_neither_missing_nor_extra():
    assert both_values("1\n3\n5\n9\n", "1\n5\n9\n3\n") == 'prints "3", but not where it is due'
    assert both_values("1\n3\n5\n", "1\n5\n") == 'should print "3", but leaves that out'


def test_forgiven_spacing_is_not_marked():
    def marked(*forgiven):
        example = Example((Turn("1\n7", "1 \n8 \n"),), (), Chance(), forgiven=forgiven)
        return [span.text for span in columns(example).expected if span.kind == "differs"]

    assert marked() == ["·", "8·↵\n"]
    assert marked("trailing-spaces", "final-blank-lines") == ["8"]


def test_what_is_expected_never_repeats_an_earlier_turn():
    turns = (Turn("Hi! Leter? ", None, "a"), Turn("Lives: 6\n", "Lives: 5\n"))
    before, expected, _ = columns(Example(turns, ("a",), Chance()))
    assert ["".join(span.text for span in one) for one in (before, expected)] == [
        "Hi! Leter? a\n",
        "Lives: 5\n",
    ]


def test_each_kind_of_edit_has_something_to_teach():
    assert KINDS.keys() <= EDIT_TOPICS.keys()


def test_a_row_of_numbers_is_marked_place_by_place():
    example = Example((Turn("1 3 2 4\n", "1 2 3 4\n"),), (), Chance())
    _, *sides = columns(example)
    marked = [[span.text for span in side if span.kind == "differs"] for side in sides]
    assert marked == [["2", "3"], ["3", "2"]]


def test_no_more_is_claimed_of_failures_than_is_known(graded):
    named, step = Place("a.c", 4, "It is lost.", "cause"), Place("a.c", 9, "It is 0.", "suspect")
    assert headline(student_with([listed(1, named)])) == "At least 1 thing to fix."
    crash, hint = Place("a.c", 4, "It stops.", "crash"), Place("a.c", 2, "Add one.", "edit-guard")
    one_is_mended = student_with([listed(1, crash, hint)], [listed(2, crash)])
    assert headline(one_is_mended) == "At least 1 thing to fix."
    nothing = Cause("text-missing", "Nothing is printed.")
    student = student_with(*([listed(n, step, cause=nothing)] for n in (1, 1, 2)))
    text = plain_report(read_results(graded), student)
    assert "3 failures." in text and 'i1: It fails in the same way as "i0".' in text
