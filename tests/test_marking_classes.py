"""Marks by hand in whole classes: spreadsheets, groups, drafts and the files of an earlier release."""

import json
import shutil

from courses import DEADLINE, HALF, RIGHT, SPEC, grades, make_course, marking, regrade, rows, scores
from marking_page import click, comment, press, visit
from playwright.sync_api import expect
from support import ROOT, cli, students_in, write

WORKSHEET = """\
Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (submission)
Participant 1,Al One,Submitted for grading,Red,,15.00,"Wednesday, 5 March 2031, 9:15 PM"
Participant 2,Bea Two,Submitted for grading,Red,,15.00,"Wednesday, 5 March 2031, 9:15 PM"
Participant 3,Cai Three,Draft (not submitted),Blue,,15.00,"Monday, 3 March 2031, 9:15 PM"
"""


def teams(folder):
    programs = {"Red_1_assignsubmission_file": RIGHT, "Blue_2_assignsubmission_file": HALF}
    write(make_course(folder, programs, SPEC + DEADLINE) / "sheet.csv", WORKSHEET)
    regrade(folder, "--roster", "sheet.csv")
    return folder / "out"


def uploaded(out):
    return {row["Identifier"][-1]: row["Grade"] for row in rows(out / "gradebook-upload.csv")}


def waive(page, name, reason):
    page.focus(f"#waive-{name}")
    press(page, "Space", f":{reason}", "Enter")


def test_a_group_is_marked_at_once_and_one_member_apart(tmp_path, page):
    with marking(out := teams(tmp_path), "ann") as link:
        comment(visit(page, link), "Long.", "-1")
        page.check("#alone")
        waive(page, "late", "Ill.")
        page.focus("#score-style")
        press(page, ":2", "Enter")
    assert uploaded(out) == {"1": "12", "2": "12.5"}
    assert "late: waived (ann). Ill." in grades(tmp_path)["1"]["by hand"]


def test_a_members_own_row_never_changes_the_rest_of_the_group(tmp_path, page):
    def styles():
        return [students_in(out)[one]["items"][2]["score"] for one in "12"]

    with marking(out := teams(tmp_path), "ann") as link:
        visit(page, link).check("#alone")
        page.focus("#score-style")
        press(page, ":1", "Enter", "ArrowRight", "s", ":4", "Enter")
        expect(page.locator("form[data-item=style]")).to_contain_text(
            "Al One has a score of their own, 1"
        )
        press(page, "ArrowLeft", "s", "Tab", ":Did little.", "Enter")
    assert styles() == [1, 4]
    with marking(out, "ann") as link:
        press(visit(page, link), "ArrowRight", "s", "Backspace", "Enter")
    assert styles() == [4, 4]


def test_a_draft_counts_only_while_it_is_accepted(tmp_path, page):
    with marking(out := teams(tmp_path), "ann") as link:
        press(visit(page, link), "ArrowLeft", "f")
        expect(page.locator("#score strong")).to_have_text("?")
        waive(page, "draft", "Forgot the button.")
    assert uploaded(out) == {"3": "11"}
    assert "draft: accepted (ann)" in grades(tmp_path)["3"]["by hand"]
    with marking(out, "ann") as link:
        press(visit(page, link), "u")
    assert uploaded(out) == {}


def test_a_sheet_meets_the_page_and_a_regrade(tmp_path, page):
    cli("split", out := teams(tmp_path), "bo", "--sheets")
    sheet = out / "marks/bo.csv"
    write(sheet, sheet.read_text().replace("1.html,,", "1.html,3,Fair."))
    with marking(out, "ann") as link:
        visit(page, link)
        while "One" not in page.inner_text("h1"):
            press(page, "ArrowRight")
        expect(page.locator("form[data-item=style]")).to_contain_text("bo.csv gives 3: Fair.")
        comment(page, "Long.", "-1")
        expect(page.locator("#said")).to_contain_text("conflict")
        click(page, "Take back")
    assert uploaded(out) == {"1": "11.5", "2": "11.5"}
    write(tmp_path / "class/Red_1_assignsubmission_file/p.py", HALF)
    regrade(tmp_path)
    assert uploaded(out) == {}
    with marking(out, "ann") as link:
        click(visit(page, link), "The marks hold")
    assert uploaded(out) == {"1": "7.5", "2": "7.5"}
    write(sheet, sheet.read_text().replace(",3,Fair.", ",1,Fair."))
    cli("report", out)
    assert uploaded(out) == {}, "nobody has held this mark against the new work"


def test_a_total_and_another_markers_part_conflict(tmp_path, page):
    regrade(make_course(tmp_path, {"s1": HALF}))
    with marking(tmp_path / "out", "ann") as link:
        visit(page, link).focus("#score-doubles")
        press(page, ":7", "Tab", ":Close.", "Enter")
    part = "format: 1\nstudents: {s1: {items: {doubles/large: 3}}}"
    write(tmp_path / "out/marks/bo.yaml", part)
    with marking(tmp_path / "out", "ann") as link:
        expect(visit(page, link).locator(".notice")).to_contain_text("7 and marks/bo.yaml gives 9")
        page.focus("#score-doubles")
        press(page, "Enter")
    assert scores(tmp_path) == {"s1": 7}


def test_markers_files_of_format_1_give_the_same_scores(tmp_path):
    stored = ROOT / "tests/formats/1/markers"
    regrade(make_course(tmp_path, {f"s{n}": RIGHT if n % 2 else HALF for n in range(1, 7)}))
    shutil.copytree(stored, tmp_path / "out/marks")
    regrade(tmp_path)
    found = {
        key: [one["score"], *(item["score"] for item in one["items"])]
        for key, one in students_in(tmp_path / "out").items()
    }
    assert found == json.loads((stored / "scores.json").read_text())


def test_a_stored_starting_score_goes_with_its_last_comment(tmp_path, page):
    regrade(make_course(tmp_path, {"s1": RIGHT}))
    text = """\
format: 1
comments: {%s-1: {text: Long., item: style, points: %d}}
students: {s1: {items: {style: {score: 5}}, comments: [{id: %s-1}]}}
"""
    write(tmp_path / "out/marks/ann.yaml", text % ("ann", -1, "ann"))
    other = write(tmp_path / "out/marks/bo.yaml", text % ("bo", -2, "bo"))
    with marking(tmp_path / "out", "ann") as link:
        expect(visit(page, link).locator(".notice")).to_contain_text("4 and marks/bo.yaml gives 3")
        other.unlink()
        press(page, "ArrowRight")
        comment(page, "Dense.", "-2")
        expect(page.locator("#said")).to_contain_text("style is now 2")
        for _ in range(2):
            page.get_by_role("button", name="Take back").first.click()
            press(page, "Escape")
        expect(page.locator("#left")).to_have_text("1 of 1 left")
