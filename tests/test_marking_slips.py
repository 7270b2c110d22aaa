"""Ordinary slips on the marking page, in a real browser. None may change a mark unseen."""

import shutil
import socket

import pytest
from courses import DEADLINE, HALF, RIGHT, SPEC, grades, make_course, marking, regrade, rows
from marking_page import click, comment, press, settle, visit
from playwright.sync_api import expect
from support import cli, students_in, wait_until, write

# Each test starts a server and drives a browser. `test_marking.py` covers the usual use.
pytestmark = pytest.mark.slow

TEN = SPEC.replace("check: manual, points: 5", "check: manual, points: 10") + DEADLINE
ROSTER = """\
id,name,submitted,double,email
s1,Mo Li,2031-03-01 10:00,,qz77@example.org
s2,Adá Łovelace,2031-03-01 10:00,
s3,Max Müller,2031-03-05 10:00,
"""
SOURCES = {
    "s1": "# qz77, mo li, with Ada Lovelace and ada_test\n" + RIGHT,
    "s2/nickname_7.py": "class AdaTest: ada_test = adalovelace = 'LOVELACE, Mo'\n" + HALF,
    "s3": "# mueller, Muller\n" + RIGHT + "max(1, 2)\n",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = make_course(tmp_path_factory.mktemp("course"), SOURCES, TEN)
    write(folder / "roster.csv", ROSTER)
    regrade(folder, "--roster", "roster.csv")
    return folder


@pytest.fixture
def course(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def style(course, student="s1"):
    """The item's score, as grades.csv has it."""
    return grades(course)[student]["style"]


def leave_by_button(page):
    click(page, "Next unmarked")


def leave_by_blank_space(page):
    for _ in range(2):
        page.click("#score-style")
        page.click("h1")
        settle(page)


def press_enter_twice(page):
    press(page, "Enter", "Enter")


@pytest.mark.parametrize(
    ("leave", "second", "choice", "kept"),
    [
        (leave_by_button, "ann", "Drop it", "8"),
        (leave_by_blank_space, "ann", "Save what I typed", "4"),
        (leave_by_button, "bo", "Save what I typed", "4"),
        (press_enter_twice, "bo", "Drop it", "8"),
    ],
)
def test_a_stale_score_is_saved_only_by_choice(course, page, leave, second, choice, kept):
    with marking(course / "out", "ann") as first, marking(course / "out", second) as link:
        other = visit(page.context.new_page(), first)
        visit(page, first if second == "ann" else link)
        press(other, "s", ":8", "Enter")
        press(page, "s", ":4")
        leave(page)
        click(page, "Next unmarked")
        expect(page.locator("#said")).to_contain_text("Not saved")
        expect(page.locator("h1")).to_contain_text("Mo Li")
        expect(page.locator("form[data-item=style]")).to_contain_text("8 / 10")
        assert all("score: 4" not in one.read_text() for one in (course / "out/marks").iterdir())
        click(page, choice)
        click(page, "Next unmarked")
        expect(page.locator("h1")).to_contain_text("Łovelace")
    assert style(course) == kept


def test_a_stale_overall_comment_is_saved_only_by_choice(course, page):
    with marking(course / "out", "ann") as link:
        other = visit(page.context.new_page(), link)
        visit(page, link)
        press(other, "o", ":First.", "Enter")
        press(page, "o", ":Second.")
        for _ in range(2):
            click(page, "Next unmarked")
        expect(page.locator(".choice")).to_contain_text('Saved now: "First."')
        expect(page.locator("#overall")).to_have_value("Second.")
    assert students_in(course / "out")["s1"]["comment"] == "First."


def test_typed_text_is_held_when_the_page_is_drawn_anew_over_another_mark(course, page):
    with marking(course / "out", "ann") as link:
        other = visit(page.context.new_page(), link)
        visit(page, link)
        page.evaluate("document.querySelector('#score-style').value = '4'")
        press(other, "s", ":8", "Enter")
        press(page, "h", "n")
        expect(page.locator(".choice")).to_be_visible()
    assert style(course) == "8"


def test_comments_on_separate_copies_conflict_with_their_sums(course, page):
    copy = shutil.copytree(course / "out", course / "copy")
    for folder, marker, points in (course / "out", "ann", "-3"), (copy, "bo", "-5"):
        with marking(folder, marker) as link:
            comment(visit(page, link), "Untidy.", points)
    shutil.copy(copy / "marks/bo.yaml", course / "out/marks")
    assert cli("report", course / "out").returncode == 0
    assert grades(course)["s1"]["waits for"].startswith("a conflict")
    said = "marks/ann.yaml gives 7 and marks/bo.yaml gives 5"
    assert said in (course / "out/index.html").read_text()
    with marking(course / "out", "cy") as link:
        press(visit(page, link), "s", ":6", "Enter")
    assert grades(course)["s1"]["score"] == "16"


def test_an_edit_on_one_copy_does_not_change_a_comment_given_on_another(course, page):
    with marking(course / "out", "ann") as link:
        comment(visit(page, link), "Naming.", "-1")
    copy = shutil.copytree(course / "out", course / "copy")
    with marking(course / "out", "ann") as link:
        press(visit(page, link), "1")
    with marking(copy, "bo") as link:
        press(visit(page, link), "e", "Enter", "Tab", ":-6", "Enter")
    shutil.copy(copy / "marks/bo.yaml", course / "out/marks")
    cli("report", course / "out")
    assert (grades(course)["s1"]["score"], grades(course)["s2"]["score"]) == ("14", "")
    with marking(course / "out", "ann") as link:
        expect(visit(page, link).locator(".notice")).to_contain_text("changed to -6")
        press(page, "1")
    assert grades(course)["s2"]["score"] == "10"


@pytest.mark.parametrize("first", ["1", ""])
def test_a_corrected_comment_counts_as_it_now_is(course, page, first):
    with marking(course / "out", "ann") as link:
        comment(visit(page, link), "Long.", first)
        press(page, "e", "Enter", "Tab", ":-1", "Enter")
        expect(page.locator("#said")).to_contain_text("style is now 9")
    assert grades(course)["s1"]["score"] == "19"


@pytest.mark.parametrize("points", ["-2", "2"])
def test_a_comment_taken_back_leaves_the_item_unmarked(course, page, points):
    with marking(course / "out", "ann") as link:
        comment(visit(page, link), "Long.", points)
        click(page, "Take back")
        expect(page.locator("#said")).to_contain_text("style is unmarked")
    assert (grades(course)["s1"]["score"], style(course)) == ("", "")


def test_a_score_with_a_sign_is_refused(course, page):
    with marking(course / "out", "ann") as link:
        press(visit(page, link), "s", ":5", "Enter", "s", ":+3", "Enter")
        expect(page.locator("#said")).to_contain_text("with no sign")
        press(page, "Escape")
    assert style(course) == "5"


def test_a_typed_score_is_what_is_recorded(course, page):
    with marking(course / "out", "ann") as link:
        comment(visit(page, link), "Long.", "-3")
        press(page, "s", ":6", "Enter")
        expect(page.locator("#said")).to_contain_text("Saved: style: 6.")
        expect(page.locator("#given")).to_contain_text("-3 on style is not counted")
    assert style(course) == "6"
    report = (course / "out/students/s1.html").read_text()
    assert "Long." in report and "-3 on" not in report


def test_undo_takes_back_the_change_of_its_own_tab(course, page):
    with marking(course / "out", "ann") as link:
        other = visit(page.context.new_page(), link)
        press(visit(page, link), "s", ":1", "Enter")
        press(other, "ArrowRight", "s", ":2", "Enter")
        page.reload()
        settle(page)
        press(page, "u")
        expect(page.locator("#said")).to_have_text("Undone: style: 1.")
        press(page, "u")
        expect(page.locator("#said")).to_contain_text("nothing to undo")
        press(page, "ArrowRight", "s", ":3", "Enter")
        expect(other.locator("#said")).to_contain_text("changed elsewhere")
        press(other, "u")
        expect(other.locator("#said")).to_contain_text("another tab")
    assert (style(course), style(course, "s2")) == ("", "3")


def test_a_cancelled_comment_does_not_come_back(course, page):
    with marking(course / "out", "ann") as link:
        press(visit(page, link), "c", ":Rude.", "Tab", ":-4", "Escape", "ArrowRight", "c")
        for name in "text", "points":
            expect(page.locator(f"#writing [name={name}]")).to_have_value("")


def test_a_mark_on_replaced_work_is_not_uploaded_until_it_is_given_again(course, page):
    def uploaded():
        return {row["id"]: row["double"] for row in rows(course / "out/gradebook-upload.csv")}

    write(course / "roster.csv", ROSTER)
    with marking(course / "out", "ann") as link:
        press(visit(page, link), "ArrowRight", "s", ":2", "Enter", "o", ":Hm.", "Enter")
    write(course / "class/s2/nickname_7.py", RIGHT)
    regrade(course, "--roster", "roster.csv")
    assert uploaded()["s2"] == grades(course)["s2"]["score"] == ""
    with marking(course / "out", "ann") as link:
        press(visit(page, link), "ArrowRight")
        expect(page.locator(".notice")).to_contain_text("Replaced")
        press(page, "s", ":2", "Enter")
        expect(page.locator(".notice")).to_have_count(0)
    assert uploaded()["s2"] == grades(course)["s2"]["score"] == "12"


NOTED = """\
# Ask Bo about late work.
format: 1
students:
  # Came to office hours.
  s1:
    comment: "Number #1"  # keep this kind
    items: {style: 3}
  s3:  # to do
    comment: |  # long
      # Not a note.
# The end.
"""


def test_notes_in_a_markers_file_are_kept(course, page):
    file = write(course / "out/marks/ann.yaml", NOTED.replace("\n", "\r\n").encode("utf-16"))
    with marking(course / "out", "ann") as link:
        press(visit(page, link), "f", "ArrowLeft", "s", ":4", "Enter")
    lines = [line.strip() for line in file.read_text().split("\n")]
    assert [line for line in lines if line.startswith("# ")] == [
        "# Ask Bo about late work.",
        "# Came to office hours.",
        "# keep this kind",
        "# to do",
        "# long",
        "# The end.",
    ]
    assert lines[lines.index("# keep this kind") + 1] == "s1:"
    assert (style(course), style(course, "s2")) == ("4", "10")


def test_hidden_names_show_nowhere_and_are_kept_in_what_is_saved(course, page):
    with marking(course / "out", "ann") as link:
        press(visit(page, link), "s", ":5", "Tab", ":Good, Mo.", "Enter", "o", ":Mo Li", "Enter")
        comment(page, "Ask Ada about nickname_7.py")
    with marking(course / "out", "ann", "--hide-names") as link:
        visit(page, link)
        for _ in range(3):
            shown = page.inner_html("#desk").lower()
            for name in "qz77", "mo li", "mo.", "mo'", "ada", "ovelace", "mueller", "muller":
                assert name not in shown
            if "Student 2" in page.inner_text("h1"):
                assert "nickname" not in shown
            if "Student 3" in page.inner_text("h1"):
                assert "max(1, 2)" in page.inner_text("#code")
            press(page, "ArrowRight")
        press(page, "ArrowLeft", "o", "End", ":, well done.", "Enter")
        press(page, "s", ":6", "Enter")
    student = students_in(course / "out")["s1"]
    assert (student["comment"], student["items"][2]["comment"]) == (
        "Mo Li, well done.",
        "Good, Mo.",
    )


def test_back_goes_to_the_last_student(course, page):
    with marking(course / "out", "ann") as link:
        press(visit(page, link), "ArrowRight", "ArrowRight")
        for name in "Łovelace", "Mo Li":
            page.go_back()
            expect(page.locator("h1")).to_contain_text(name)
        page.go_forward()
        expect(page.locator("h1")).to_contain_text("Łovelace")


def test_after_a_restart_a_tab_keeps_its_text_and_names_the_new_link(course, page):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    with marking(course / "out", "ann", "--port", port) as link:
        visit(page, link)
    with marking(course / "out", "ann", "--port", port):
        press(page, "o", ":Not lost.", "Enter")
        for where in "#said", "#published":
            expect(page.locator(where)).to_contain_text("started again. Open its new link")
            expect(page.locator(f"{where} code")).to_have_text("grader mark")
        expect(page.locator("#overall")).to_have_value("Not lost.")


def test_a_waiver_of_lateness_says_who_gave_it(course, page):
    with marking(course / "out", "ann") as link:
        press(visit(page, link), "ArrowLeft", "f")
        wait_until(lambda: grades(course)["s3"]["score"] == "18")
        page.focus("#waive-late")
        press(page, "Space", ":Ill.", "Enter")
    with marking(course / "out", "bo") as link:
        press(visit(page, link), "ArrowLeft")
        expect(page.locator(".waiver")).to_contain_text("by ann")
    assert grades(course)["s3"]["score"] == "20"
    assert "late: waived (ann). Ill." in grades(course)["s3"]["by hand"]
