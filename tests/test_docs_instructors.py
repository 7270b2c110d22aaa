"""Follows docs/instructors.md with a class of 30 in each LMS's shape."""

import zipfile

import courses
import lms
import pytest
from support import cli, doc_block, doc_blocks, edited_spec, shell, students_in, write

from grader.intake.roster import read_roster
from grader.results.stored import read_results

PAGE = "docs/instructors.md"
GRADE, REGRADE = [block for block in doc_blocks(PAGE, "sh") if "--out graded" in block]
REPORT = doc_block(PAGE, "sh", "report graded --roster")
SIMILARITY = doc_block(PAGE, "sh", "--similarity")
OVERRIDES = doc_block(PAGE, "yaml", "students:")
DEADLINE = doc_block(PAGE, "yaml", "deadline:")
SCORES = {n: 0 if n == lms.SENDS_PDF else 75 if n % 3 == 0 else 100 for n in lms.STUDENTS}
GRADE_COLUMN = {"canvas": 6, "moodle": 3, "blackboard": 3, "brightspace": 4}
KEPT_COLUMNS = {
    "canvas": (0, 1, 2, 3, 4, 6),
    "moodle": range(7),
    "blackboard": range(4),
    "brightspace": (0, 1, 4, 5),
}


def by_number(out):
    students = read_results(out).students
    return {int(student.name.rpartition("Número")[2]): student for student in students}


@pytest.fixture(scope="module")
def known_programs(tmp_path_factory):
    """Puts the class's two programs into the cache, so that each is graded once."""
    folder = tmp_path_factory.mktemp("programs")
    for name, source in lms.SOURCES.items():
        write(folder / "class" / name / "mastermind.c", source)
    assert cli("grade", "mastermind", "class", "--out", "out", cwd=folder).returncode == 0


@pytest.mark.usefixtures("known_programs")
@pytest.mark.slow_but_one_in(5)
@pytest.mark.parametrize("system", lms.SYSTEMS)
def test_from_the_download_to_the_upload(system, tmp_path):
    _, gradebook = lms.download(system, tmp_path)
    out = tmp_path / "graded"
    assert shell(GRADE, tmp_path).returncode == 0
    students = by_number(out)
    assert {n: student.score for n, student in students.items()} == SCORES
    assert "essay.pdf" in students[lms.SENDS_PDF].problem
    assert [person.name for person in read_results(out).absent] == ["Sample Número31"]
    assert "10 students" in (out / "index.html").read_text()

    write(out / "overrides.yaml", OVERRIDES.replace("4103", students[3].id))
    regraded = shell(REGRADE, tmp_path)
    assert f"Changed: {students[3].id}, 75 to 95: whites: an override" in regraded.stdout
    assert read_results(out).run.from_cache == 30
    page = (out / students[3].report).read_text()
    assert "changed the score from 0 to 20. Right idea." in page and "together" in page

    (out / students[3].report).unlink()
    (tmp_path / "submissions.zip").unlink()
    if system == "gradescope":
        return
    assert shell(REPORT, tmp_path).returncode == 0
    assert (out / students[3].report).read_text() == page
    before, after = (read_roster(path).sheet for path in (gradebook, out / "gradebook-upload.csv"))
    expected = [[field.value for field in row.fields] for row in before.rows]
    for n, score in (SCORES | {3: 95}).items():
        expected[n - 32][GRADE_COLUMN[system]] = str(score)
    kept = KEPT_COLUMNS[system]
    assert [[field.value for field in row.fields] for row in after.rows] == [
        [row[column] for column in kept] for row in expected[:-1]
    ]
    assert (after.mark, after.encoding, after.headings) == (
        before.mark,
        before.encoding,
        type(before.headings)(before.headings[column] for column in kept),
    )

    returned = {
        "canvas": "número3sample_4103_903_feedback.txt",
        "moodle": "Sample Número3_7303_assignsubmission_file_/report.html",
    }
    if system in returned:
        with zipfile.ZipFile(out / "feedback-upload.zip") as archive:
            assert len(archive.namelist()) == 30 - (system == "canvas")  # None can pass for a PDF.
            assert b"already black" in archive.read(returned[system])


@pytest.mark.slow
@pytest.mark.parametrize("system", lms.SYSTEMS)
def test_the_deadline(system, tmp_path):
    lms.download(system, tmp_path)
    edited_spec(tmp_path, "mastermind", "compare:\n", DEADLINE + "compare:\n")
    shell(GRADE, tmp_path)
    late = by_number(tmp_path / "graded")[lms.LATE]
    if system == "canvas":
        assert (
            late.score == 100 and "marks these late" in (tmp_path / "graded/index.html").read_text()
        )
        return
    assert {n: s.score for n, s in by_number(tmp_path / "graded").items()} == SCORES | {
        lms.LATE: 90
    }
    write(
        tmp_path / "extra.yaml", f'format: 1\nstudents: {{"{late.id}": {{due: 2031-03-05 21:26}}}}'
    )
    assert (
        "late penalty went from 10% to 0%"
        in shell(GRADE.strip() + " --overrides extra.yaml", tmp_path).stdout
    )
    shell(GRADE, tmp_path)
    assert by_number(tmp_path / "graded")[lms.LATE].score == 100


def test_similarity_changes_nothing_but_the_class_page(tmp_path, page):
    pytest.importorskip("compare50")
    for name in ("a", "b", "c"):
        write(tmp_path / f"class/{name}/mastermind.c", lms.SOURCES["right"])
    write(tmp_path / "skeleton.c", "#include <stdio.h>\n")
    cli("grade", "mastermind", "class", "--out", "graded", cwd=tmp_path)
    before = students_in(tmp_path / "graded"), (tmp_path / "graded/students/a.html").read_text()
    assert shell(SIMILARITY, tmp_path).returncode == 0
    assert (
        students_in(tmp_path / "graded"),
        (tmp_path / "graded/students/a.html").read_text(),
    ) == before
    page.goto((tmp_path / "graded/index.html").as_uri())
    page.click("text=Similar submissions")
    assert page.url.endswith("similarity/index.html")
    assert len(list((tmp_path / "graded/similarity").glob("match_*.html"))) == 3


def test_the_page_on_marking(tmp_path):
    split = doc_block("docs/marking.md", "sh", "grader split")
    report = doc_block("docs/marking.md", "sh", "grader report")
    courses.make_course(tmp_path, {"s1": courses.RIGHT, "s2": courses.HALF})
    cli("grade", "spec", "class", "--out", "graded", cwd=tmp_path)
    assert "bo, 1 student" in shell(split, tmp_path).stdout
    write(tmp_path / "graded/marks/ann.yaml", doc_block("docs/marking.md", "yaml", "comments:"))
    assert shell(report, tmp_path).returncode == 0
    assert students_in(tmp_path / "graded")["s1"]["score"] == 14
