"""The marking page, in a real browser and by the keyboard alone."""

import json
import shutil
import signal
import urllib.error
import urllib.request
import zipfile

import pytest
from courses import (
    BROKEN,
    DEADLINE,
    HALF,
    RIGHT,
    SPEC,
    WRONG,
    grades,
    make_course,
    marking,
    regrade,
    rows,
    scores,
)
from marking_page import press, settle, visit
from playwright.sync_api import expect
from support import ROOT, cli, students_in, wait_until, write


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    programs = {"s1": f"# By Łukasz Nowak\n{RIGHT}", "s2": HALF, "s3": HALF + "\n", "s4": BROKEN}
    folder = make_course(tmp_path_factory.mktemp("course"), programs)
    write(
        folder / "roster.csv",
        "id,name\ns1,Łukasz Nowak\ns2,Bo Two\ns3,Cy Three\ns4,<b>Di</b> Four\n",
    )
    regrade(folder, "--roster", "roster.csv")
    return folder


@pytest.fixture
def course(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def test_a_class_is_marked_from_the_output_folder_alone(course, page):
    for name in ("spec", "class"):
        shutil.rmtree(course / name)
    with marking(course / "out", "ann") as link:
        visit(page, link)
        expect(page.locator("#left")).to_have_text("4 of 4 left")
        press(page, "s", ":3,5", "Tab", ":Terse.", "Enter")
        expect(page.locator("#said")).to_have_text("Saved: style: 3.5.")
        assert "Terse." in (course / "out/marks/ann.yaml").read_text()
        press(page, "n", "f")
        expect(page.locator("#left")).to_have_text("2 of 4 left")
        expect(page.locator("#published")).to_have_text("Reports are up to date.")
        assert [row["score"] for row in grades(course).values()] == ["13.5", "11", "", ""]
        assert "Terse." in (course / "out/students/s1.html").read_text()


def test_keys_typed_faster_than_the_server_answers_all_count(course, page):
    with marking(course / "out", "ann") as link:
        visit(page, link)
        page.keyboard.type("s4\nns2\nnf")
        settle(page)
    assert scores(course) == {"s1": 14, "s2": 8, "s3": 11, "s4": 0}


def test_a_comment_is_reused_with_a_key_and_changed_for_everyone(course, page):
    with marking(course / "out", "ann") as link:
        visit(page, link)
        press(page, "j", "j", "c", ":Name it better.", "Tab", ":-1", "Enter")
        expect(page.locator("#line-0-2 + .remark")).to_contain_text("Name it better. (-1 on style)")
        press(page, "n", "1", "j", "1")
        expect(page.locator("#score strong")).to_have_text("10")
        press(page, "e", "Enter", "Tab", ":-2", "Enter")
        expect(page.locator("#said")).to_contain_text("for 2 students")
    assert scores(course) == {"s1": 13, "s2": 9, "s3": 6, "s4": 0}
    assert "Name it better. (-2 on style)" in (course / "out/students/s1.html").read_text()


def test_a_comment_goes_to_all_who_made_one_mistake_and_is_undone_at_once(course, page):
    with marking(course / "out", "ann") as link:
        visit(page, link)
        press(
            page,
            "ArrowRight",
            "c",
            ":Nearly.",
            "Tab",
            ":2",
            "Tab",
            "ArrowDown",
            "Enter",
            "g",
            "Enter",
        )
        wait_until(lambda: scores(course) == {"s1": 10, "s2": 8, "s3": 8, "s4": 0})
        expect(page.locator("#left")).to_have_text("4 of 4 left")
        press(page, "u")
    assert scores(course) == {"s1": 10, "s2": 8, "s3": 6, "s4": 0}


def test_a_part_is_changed_only_with_a_reason_and_the_report_adds_up(course, page):
    with marking(course / "out", "ann") as link:
        visit(page, link)
        press(page, "ArrowRight")
        page.focus('[id="score-doubles/large"]')
        press(page, ":3", "Enter")
        expect(page.locator("#said")).to_contain_text("Give a reason")
        press(page, ":Only the modulus.", "Enter")
    page.goto((course / "out/students/s2.html").as_uri())
    row = page.locator("tr", has_text="Doubles a number").inner_text()
    assert all(text in row for text in ("6 / 6", "3 / 4", "9 / 10"))
    assert "from 6 (ann). large: Only the modulus." in grades(course)["s2"]["by hand"]


def test_a_gate_that_cancels_marks_says_so_and_can_be_waived(course, page):
    with marking(course / "out", "ann") as link:
        visit(page, link)
        press(page, "ArrowLeft", "f")
        expect(page.locator("h1")).to_contain_text("<b>Di</b> Four")
        expect(page.locator(".notice")).to_contain_text("A gate cancels the 5")
        wait_until(
            lambda: "cancels the 5 given by hand" in (course / "out/students/s4.html").read_text()
        )
        page.focus("#waive-compiles")
        press(page, "Space", ":One bracket.", "Enter")
    assert scores(course)["s4"] == 5


def test_a_crash_loses_no_change_no_undo_and_no_typed_text(course, page):
    with marking(course / "out", "ann", ending=signal.SIGKILL) as link:
        visit(page, link)
        press(page, "f", "n", "f")
    press(page, "o", ":Not lost.", "Enter")
    expect(page.locator("#said")).to_contain_text("Not saved")
    expect(page.locator("#overall")).to_have_value("Not lost.")
    press(page, "Escape")
    with marking(course / "out", "ann") as link:
        visit(page, link)
        expect(page.locator("#left")).to_have_text("2 of 4 left")
        press(page, "u")
        expect(page.locator("h1")).to_contain_text("Bo Two")
    assert [row["score"] for row in grades(course).values()] == ["15", "", "", ""]


def test_a_stale_tab_overwrites_nothing_and_keeps_its_text(course, page):
    with marking(course / "out", "ann") as link:
        other = page.context.new_page()
        for tab in page, other:
            visit(tab, link)
        press(other, "s", ":2", "Enter")
        press(page, "o", ":Good start.", "Enter")
        expect(page.locator("#said")).to_contain_text("changed elsewhere")
        expect(page.locator("#score-style")).to_have_value("2")
        expect(page.locator("#overall")).to_have_value("Good start.")
        page.get_by_role("button", name="Save what I typed").click()
        settle(page)
    student = students_in(course / "out")["s1"]
    assert (student["score"], student["comment"]) == (12, "Good start.")


def test_leaving_a_box_saves_it(course, page):
    with marking(course / "out", "ann") as link:
        visit(page, link)
        page.fill("#score-style", "1")
        page.get_by_role("button", name="Next unmarked").click()
        expect(page.locator("h1")).to_contain_text("Bo Two")
    assert scores(course)["s1"] == 11


def test_names_can_be_hidden_in_the_source_too(course, page):
    with marking(course / "out", "ann", "--hide-names") as link:
        visit(page, link)
        assert "Nowak" not in page.content() and "s1" not in page.inner_text("body")
        press(page, "h", "ArrowRight", "/", ":lukasz", "Enter")
        expect(page.locator("h1")).to_contain_text("Łukasz Nowak")


def test_a_conflict_is_settled_on_the_page(course, page):
    for name, score in ("bo", 1), ("cy", 2):
        write(
            course / f"out/marks/{name}.yaml",
            f"format: 1\nstudents: {{s1: {{items: {{style: {score}}}}}}}",
        )
    with marking(course / "out", "ann") as link:
        visit(page, link)
        expect(page.locator(".notice")).to_contain_text(
            "marks/bo.yaml gives 1 and marks/cy.yaml gives 2"
        )
        press(page, "s", ":2", "Enter")
        expect(page.locator("#score strong")).to_have_text("12")
        write(course / "out/marks/bo.yaml", "format: 1\nstudents: {s1: {items: {style: 0}}}")
        wait_until(lambda: scores(course)["s1"] is None)


def test_a_regrade_is_followed_and_a_mark_on_replaced_work_is_flagged(course, page):
    with marking(course / "out", "ann") as link:
        visit(page, link)
        press(page, "f")
        write(course / "class/s1/p.py", WRONG)
        regrade(course, "--roster", "roster.csv")
        assert "has changed since it was marked" in (course / "out/index.html").read_text()
        press(page, "ArrowRight", "ArrowLeft")
        page.get_by_role("button", name="The marks hold").press("Enter")
        expect(page.locator("#left")).to_have_text("3 of 4 left")
    assert (
        scores(course)["s1"] == 5
        and "since it was marked" not in (course / "out/index.html").read_text()
    )


def test_a_file_that_cannot_be_read_is_never_written_over(course, page):
    with marking(course / "out", "ann") as link:
        visit(page, link)
        damaged = write(course / "out/marks/ann.yaml", "format: 1\n<<<<<<< HEAD\nstudents: {}\n")
        press(page, "f")
        expect(page.locator("#said")).to_contain_text("ann.yaml:")
    assert "<<<<<<<" in damaged.read_text()


def test_the_page_answers_only_its_own_link(course):
    def status(link, **options):
        try:
            return (
                urllib.request.build_opener(urllib.request.ProxyHandler({}))
                .open(urllib.request.Request(link, **options))
                .status
            )
        except urllib.error.HTTPError as error:
            return error.code

    with marking(course / "out", "ann") as link:
        assert link.startswith("http://127.0.0.1:") and status(link) == 200
        assert status(link[:-2] + "/student") == status(link.rsplit("/", 2)[0]) == 403
        assert status(link, headers={"Host": "other.invalid"}) == 400
        assert status(link + "change", data=json.dumps({"seen": 1}).encode()) == 400


def test_a_released_output_folder_can_be_marked(tmp_path, page):
    stored = next(ROOT.glob("tests/formats/1/**/results.json")).parent
    before = students_in(shutil.copytree(stored, tmp_path / "out"))
    with marking(tmp_path / "out", "ann") as link:
        visit(page, link)
        press(page, "o", ":Seen.", "Enter")
    after = students_in(tmp_path / "out")
    assert sum("Seen." in one.get("comment", "") for one in after.values()) == 1
    for key, one in before.items():
        assert after[key]["score"] == one["score"]
        assert [(i["score"], i.get("comment")) for i in after[key]["items"]] == [
            (i["score"], i.get("comment")) for i in one["items"]
        ]


def test_a_moodle_class_goes_through_two_markers_and_a_regrade_to_its_upload(tmp_path, page):
    """Team 1 is late, but for one member's extension; 2 left a draft; 5 replaces its work."""
    on_time, late = "Tuesday, 4 March 2031, 9:15 PM", "Wednesday, 5 March 2031, 9:15 PM"
    lines = [
        "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (submission),Last modified (grade),Feedback comments"
    ]
    for number in range(24):
        team = number // 4
        status = "Draft (not submitted)" if team == 2 else "Submitted for grading"
        status += " - Extension granted until: Friday, 7 March 2031, 11:59 PM" * (number == 4)
        lines.append(
            f'Participant {number},Student N{number},"{status}",Team {team},,30.00,"{late if team == 1 else on_time}",-,'
        )
    write(tmp_path / "sheet.csv", "\n".join(lines))
    programs = {
        f"Team {team}_{team + 1}_assignsubmission_file": RIGHT + f"# {team}" for team in range(6)
    }
    regrade(make_course(tmp_path, programs, SPEC + DEADLINE), "--roster", "sheet.csv")
    assert "ann, 12 students" in cli("split", "out", "ann", "bo", cwd=tmp_path).stdout
    for marker, score in ("ann", ":5"), ("bo", ":3"):
        with marking(tmp_path / "out", marker) as link:
            visit(page, link)
            expect(page.locator("#left")).to_have_text("3 of 3 left in your share")
            press(page, *["s", score, "Enter", "n"] * 3)
    write(tmp_path / "class/Team 5_6_assignsubmission_file/p.py", HALF)
    regrade(tmp_path)
    upload = rows(tmp_path / "out/gradebook-upload.csv")
    given = {int(row["Identifier"].split()[1]): float(row["Grade"]) for row in upload}
    assert "Feedback comments" not in upload[0] and not given.keys() & {8, 9, 10, 11}
    # Ann has teams 0, 3 and 5, in the order of their members' ids as text.
    by_team = {0: 30, 1: 23, 3: 30, 4: 26}
    assert given == {n: by_team[n // 4] for n in range(20) if n // 4 != 2} | {4: 26}
    names = zipfile.ZipFile(tmp_path / "out/feedback-upload.zip").namelist()
    assert sorted(name.split("_")[0] for name in names) == ["Team 0", "Team 3", "Team 4"]
