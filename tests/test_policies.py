"""Groups, which attempt counts, late days, and what each LMS does with what it is given."""

import io
import zipfile
from datetime import datetime

import pytest
from courses import AUTOMATIC, DEADLINE, HALF, RIGHT, WRONG, make_course, regrade, rows, scores
from support import students_in, write

from grader.intake.lms.brightspace import _time
from grader.results.lateness import judge_lateness
from grader.spec.model import Deadline
from grader.submission import Origin

WORKSHEET = "Identifier,Full name,Status,Due date,Grade,Maximum grade,Last modified (submission)\n"


def graded(folder, programs, roster=None, more=""):
    make_course(folder, programs, AUTOMATIC + more)
    regrade(folder, *(["--roster", write(folder / "roster.csv", roster)] if roster else []))
    return scores(folder)


def class_page(folder):
    return (folder / "out/index.html").read_text()


@pytest.mark.parametrize("handed_in", ["a", "Red team"])
def test_a_group_shares_what_one_hands_in(tmp_path, handed_in):
    roster = "id,group\na,Red team\nb,Red team\nc,Blue\nd,\n"
    assert graded(tmp_path, {handed_in: RIGHT, "c": HALF}, roster) == {"a": 10, "b": 10, "c": 6}
    write(
        tmp_path / "out/overrides.yaml",
        "format: 1\ngroups: {Red team: {items: {doubles: 7}}}\nstudents: {b: {items: {doubles: 3}}}",
    )
    regrade(tmp_path)
    assert scores(tmp_path) == {"a": 7, "b": 3, "c": 6}


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("", {"a": 10, "b": 6}),
        ("group_work: false", {"a": 10, "b": 6}),
        ("group_work: true", dict.fromkeys("abc", 6)),
    ],
)
def test_members_who_hand_in_different_work_stay_apart_unless_the_spec_says(
    tmp_path, setting, expected
):
    roster = "id,group,submitted\na,1,2031-03-01 10:00\nb,1,2031-03-02 10:00\nc,1,\n"
    assert graded(tmp_path, {"a": RIGHT, "b": HALF}, roster, setting) == expected
    assert ("handed in different work" in class_page(tmp_path)) == (not setting)


def test_a_groups_attempts_with_no_times_wait_for_a_person(tmp_path):
    found = graded(tmp_path, {"a": RIGHT, "b": HALF}, "id,group\na,1\nb,1\n", "group_work: true")
    assert found == {"a": None, "b": None}


ATTEMPTS = {
    "1-5 - Al One - Mar 2, 2031 900 AM": RIGHT,
    "1-5 - Al One - Mar 4, 2031 900 AM": HALF,
    "1-5 - Al One - Mar 6, 2031 900 AM": RIGHT + "# Two days late.",
    "1-5 - Al One - Mar 7, 2031 900 AM": WRONG,
}


@pytest.mark.parametrize(("rule", "score"), [("latest", 0), ("best", 10), ("last-on-time", 6)])
def test_the_spec_says_which_attempt_counts_and_an_override_for_one_student(tmp_path, rule, score):
    assert graded(tmp_path, ATTEMPTS, more=f"{DEADLINE}attempt: {rule}") == {"1": score}
    for entry in ("attempt: 3", "attempt: last-on-time, due: 2031-03-06 12:00"):
        write(tmp_path / "out/overrides.yaml", f"format: 1\nstudents: {{1: {{{entry}}}}}")
        regrade(tmp_path)
        assert scores(tmp_path) == {"1": 10 if "due" in entry else 8}


@pytest.mark.parametrize(
    ("due", "submitted", "days"),
    [
        ("2031-11-01 20:00", "2031-11-02 19:30", 1),
        ("2031-11-01 20:00", "2031-11-02 20:01", 2),
        ("2031-03-08 20:00", "2031-03-09 20:30", 2),
        ("2031-11-02 01:50", "2031-11-02 01:10-05:00", 1),
    ],
)
def test_late_days_are_counted_on_the_deadlines_clock(due, submitted, days):
    deadline = Deadline(due=due, zone="America/New_York", penalty_percent_per_day=10)
    assert (
        judge_lateness(deadline, Origin(submitted=datetime.fromisoformat(submitted)), None).days
        == days
    )


@pytest.mark.parametrize(
    "text",
    [
        "Mar 4, 2031 915 PM",
        "04 March 2031 2115",
        "4 Mar 2031 9_15 pm",
        "4 mars 2031 21 h 15",
        "4 de marzo de 2031 2115",
        "4 maart 2031 21.15",
        "2031-03-04 2115",
    ],
)
def test_brightspace_dates_follow_the_locale(text):
    assert _time(text) == datetime(2031, 3, 4, 21, 15)


def test_attempts_whose_order_cannot_be_told_are_one_student_who_waits(tmp_path):
    programs = {"1-5 - Al One - 03_04_2031 2115": RIGHT, "1-5 - Al One - 04_03_2031 2115": HALF}
    assert graded(tmp_path, programs) == {"1": None}


def test_brightspace_gets_its_own_columns_and_a_zip_of_feedback(tmp_path):
    roster = (
        "OrgDefinedId,Last Name,First Name,Quiz Points Grade,Double Points Grade,End-of-Line Indicator\n"
        "#007,One,Al,3,,#\n#008,Two,Bo,4,5,#\n"
    )
    graded(tmp_path, {"1-5 - Al One - 04 March 2031 2115": RIGHT}, roster)
    upload = (tmp_path / "out/gradebook-upload.csv").read_text()
    assert upload == "OrgDefinedId,Double Points Grade,End-of-Line Indicator\n#007,10,#\n"
    names = zipfile.ZipFile(tmp_path / "out/feedback-upload.zip").namelist()
    assert names == ["1-5 - Al One - 04 March 2031 2115/report.html"]


def test_canvas_feedback_is_of_the_kind_of_the_upload_that_it_is_named_after(tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("p.py", RIGHT)
    programs = {
        "al_101_5_lab4.zip": packed.getvalue(),
        "bo_102_6_p.py": RIGHT,
        "bo_102_7_report.pdf": b"%PDF-1.4",
        "cy_103_8_report.pdf": b"%PDF-1.4",
    }
    graded(tmp_path, programs)
    feedback = zipfile.ZipFile(tmp_path / "out/feedback-upload.zip")
    assert feedback.namelist() == ["al_101_5_feedback.zip", "bo_102_6_feedback.txt"]
    assert zipfile.ZipFile(feedback.open("al_101_5_feedback.zip")).namelist() == ["report.html"]
    assert "it would not open" in class_page(tmp_path)


def test_moodle_extensions_own_due_dates_and_drafts(tmp_path):
    def day(number):
        return f"{number} March 2031, 11:59 PM"

    people = [
        (f"Submitted for grading - Extension granted until: Friday, {day(7)} - Graded", day(4)),
        ("Submitted for grading", day(7)),
        ("Submitted for grading - 3 days late", day(1)),
        ("Draft (not submitted)", day(7)),
    ]
    roster = WORKSHEET + "".join(
        f'Participant {n},P N{n},"{status}","{due}",,10,"{day(7)}"\n'
        for n, (status, due) in enumerate(people)
    )
    programs = {f"P N{n}_{n}_assignsubmission_file": RIGHT for n in range(4)}
    assert graded(tmp_path, programs, roster, DEADLINE) == {"0": 10, "1": 10, "2": 7, "3": None}
    write(tmp_path / "out/overrides.yaml", "format: 1\nstudents: {3: {waive: [draft]}}")
    regrade(tmp_path)
    assert scores(tmp_path)["3"] == 10


def test_a_moodle_teams_number_is_never_taken_for_a_participants(tmp_path):
    roster = WORKSHEET + "Participant 17,Al One,,,,10,-\nParticipant 18,Bo Two,,,,10,-\n"
    programs = {
        "Red team_17_assignsubmission_file": RIGHT,
        "Participant_18_assignsubmission_file": HALF,
    }
    assert graded(tmp_path, programs, roster) == {"Red team (17)": 10, "18": 6}
    assert [(r["Identifier"], r["Grade"]) for r in rows(tmp_path / "out/gradebook-upload.csv")] == [
        ("Participant 18", "6")
    ]
    assert "matches no one" in students_in(tmp_path / "out")["Red team (17)"]["concern"]
