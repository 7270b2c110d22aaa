import io
import os
import re
import subprocess
import tarfile
from datetime import datetime

import pytest
from lms import SYSTEMS, zipped
from support import DOUBLER, DOUBLING_SPEC, cli, need, students_in, write, write_spec

from grader.checks.loading import load_spec
from grader.errors import InputError
from grader.intake.archives import archive
from grader.intake.collect import read_class
from grader.intake.roster import read_roster
from grader.results.lateness import judge_lateness
from grader.results.overrides import Overrides
from grader.spec.model import Deadline
from grader.submission import Origin

MAIN = "int main(void) {}"
GRADE = ["grade", "spec", "class", "--out", "out"]


def intake(source, spec="mastermind"):
    return read_class(source, load_spec(spec).spec, Overrides())


def from_zip(tmp_path, files, spec="mastermind"):
    return intake(write(tmp_path / "class.zip", zipped(files)), spec)


@pytest.mark.parametrize("system", SYSTEMS)
def test_an_unpacked_download_reads_like_the_archive(system, tmp_path):
    files = SYSTEMS[system]()[0]
    for name, content in files.items():
        write(tmp_path / "unpacked/download" / name, content)
    assert intake(tmp_path / "unpacked") == from_zip(tmp_path, files)


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("anon_aB3xZ_900231_mastermind.c", "aB3xZ"),
        ("7_LATE_4101_900231_mastermind-0f8fad5b-d9cb-469f-a165-70867728950e.c", "4101"),
        ("Participant_7301_assignsubmission_file_mastermind.c", "7301"),
        ("Team Red_88_assignsubmission_file_/src/mastermind.c", "88"),
        ("Default group_assignsubmission_file/mastermind.c", "Default group"),
        ("512-88 - A - B - Mar 4, 2031 10_15 PM - mastermind.c", "512"),
        ("s1\\lab\\mastermind.c", "s1"),
    ],
)
def test_other_spellings(name, student, tmp_path):
    (one,) = from_zip(tmp_path, {name: MAIN}).submissions
    assert (one.id, one.programs[0].removeprefix("src/")) == (student, "mastermind.c")


def test_a_class_zipped_by_hand_with_every_file_accounted_for(tmp_path):
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w:gz") as packed:
        packed.add(write(tmp_path / "lab.c", MAIN), "lab.c")
    found = from_zip(
        tmp_path,
        {
            "__MACOSX/class/._a": "", "class/notes.txt": "", "class/empty/": "", "class/d.tar.gz": tar.getvalue(),
            "class/a/mastermind.c": '#include "my.h"\n' + MAIN, "class/a/my.h": "", "class/a/old.c": MAIN, "class/a/a.out": "",
            "class/b/v1/x.c": MAIN, "class/b/v2/x.c": MAIN + " ", "class/c/x.c": MAIN, "class/c/copy/x.c": MAIN,
        },
    )  # fmt: skip
    a, b, c, d, empty = found.submissions
    assert ([file.name for file in a.files], {one.path for one in a.ignored}) == (
        ["mastermind.c", "my.h"],
        {"old.c", "a.out"},
    )
    assert b.is_ambiguous and "v1/x.c and v2/x.c" in b.problem
    assert (c.programs, d.id, d.programs, d.is_renamed) == (("x.c",), "d", ("lab.c",), False)
    assert "Nothing was handed in" in empty.problem
    assert {one.path for one in found.unassigned} == {"__MACOSX", "notes.txt"}


PROJECTS = {
    "folders": dict.fromkeys(["src/a.py", "tests/test_a.py", "setup.py"], ""),
    "src among others": dict.fromkeys(["src/a.py", "tools/b.py", "demo/c.py"], ""),
    "src alone": dict.fromkeys(["src/a.py", "src/b.py", "src/c.py"], ""),
    "maven": dict.fromkeys(["pom.xml", "src/main/java/A.java", "src/test/java/ATest.java"], ""),
    "package": {"run.py": "import game.a", "game/a.py": "", "tools/b.py": ""},
    "modules": {"a.py": "import b, c", "b.py": "", "c.py": ""},
    "headers": {"a.c": '#include "b.h"', "b.c": '#include "c.h"', "c.c": "", "b.h": "", "c.h": ""},
    "classes": {"A.java": "class A { B b; C c; }", "B.java": "class B {}", "C.java": "class C {}"},
}


@pytest.mark.parametrize("project", PROJECTS)
def test_a_class_of_one_is_not_split_into_the_parts_of_its_project(project, tmp_path):
    files = {f"ada/{path}": text for path, text in PROJECTS[project].items()}
    for path, text in files.items():
        write(tmp_path / "class" / path, text)
    for found in (intake(tmp_path / "class", "guess"), from_zip(tmp_path, files, "guess")):
        assert [one.id for one in found.submissions] == ["ada"]


def test_a_wrapped_class_is_no_project_and_a_bare_project_is_no_class(tmp_path):
    for paths in (
        ["ada.py", "bo.py", "guess.py"],
        ["ada/src/a.py", "bo/a.py", "tests/a.py"],
        ["ada/src/a.py", "bo/src/a.py", "src/a.py"],
    ):
        files = {f"class/{path}": "import a, guess_helper" for path in paths}
        assert len(from_zip(tmp_path, files, "guess").submissions) == 3
    with pytest.raises(InputError, match=r"class\.zip: with .*src.* this is one project"):
        from_zip(tmp_path, PROJECTS["folders"], "guess")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"../x.c": ""}, "points outside"),
        ({"/x.c": ""}, "points outside"),
        ({"a/" * 30 + "x.c": ""}, "nested more than 24"),
        ({f"{n}.c": "" for n in range(11)}, "limit of 10 files"),
        ({"x.c": "0" * (2 << 20)}, "limit of 1 MB"),
    ],
)
def test_bad_archives_are_refused(files, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "STUDENT_LIMITS", archive.ArchiveLimits(10, 1))
    held, other = from_zip(tmp_path, {"s1/work.zip": zipped(files), "s2/x.c": MAIN}).submissions
    assert held.is_ambiguous and cause in held.problem and other.programs
    monkeypatch.setattr("grader.intake.collect.CLASS_LIMITS", archive.ArchiveLimits(10, 1))
    with pytest.raises(InputError, match=f"class.zip: refused: .*{cause}"):
        from_zip(tmp_path, files)


def test_archives_nested_too_deep_or_damaged(tmp_path):
    content = zipped({"x.c": MAIN})
    for _ in range(3):
        content = zipped({"inner.zip": content})
    deep, damaged = from_zip(tmp_path, {"s1/a.zip": content, "s2/a.zip": "junk"}).submissions
    assert "nested more than 3" in deep.problem and "damaged" in damaged.problem


@pytest.mark.parametrize(
    "content",
    [
        "id,name\n007,Zoë A\n".encode("utf-8-sig"),
        "Class list\r\n\r\nNAME;ID;\r\nZoë A;7;\r\n;;\r\n".encode("cp1252"),
        'sep=\t\nStudent ID\tLast name\tFirst name\n"007"\tA\tZoë'.encode("utf-16"),
        'Email, Name\n007@example.edu, "A, Zoë"\n'.encode(),
    ],
)
def test_a_roster_as_people_save_it(content, tmp_path):
    roster = read_roster(write(tmp_path / "r.csv", content))
    assert (
        [person.name for person in roster.find("007", "", Origin())]
        == ["Zoë A"]
        == [p.name for p in roster.people]
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n", ":1: no row of headings"),
        ("id\n1\n2\n1\n", ':4: "1" is also on line 2'),
        ("id,name\n1,A, B\n", ":2: more cells"),
        ('id,name\n1,"A\n2,B\n', ":2: a quotation mark"),
        ("PK\x03\x04", ": this is a workbook"),
    ],
)
def test_a_bad_roster_is_named_with_its_line(content, message, tmp_path):
    with pytest.raises(InputError, match=re.escape(f"r.csv{message}")):
        read_roster(write(tmp_path / "r.csv", content))


@pytest.mark.parametrize(
    ("submitted", "hint", "percent"),
    [
        ("2031-03-30 00:09:59", "", 0),
        ("2031-03-30 00:10:01", "", 10),
        ("2031-03-31 00:09", "", 10),
        ("2031-03-31 00:11", "", 20),
        ("2031-03-29 20:00", "EDT", 0),
        ("2031-03-29 20:30", "EDT", 10),
        ("2031-04-09 12:00", "IST", 0),
        ("2031-04-02 00:11", "", 100),
    ],
)
def test_lateness_across_a_change_of_clocks(submitted, hint, percent):
    deadline = Deadline(
        due="2031-03-29 23:59",
        zone="Europe/London",
        grace_minutes=10,
        penalty_percent_per_day=10,
        cutoff="2031-04-01 23:59",
    )
    origin = Origin(submitted=datetime.fromisoformat(submitted), zone_hint=hint)
    assert judge_lateness(deadline, origin, None).percent == percent


def test_a_date_that_could_be_two_days_is_refused(tmp_path):
    roster = read_roster(
        write(tmp_path / "r.csv", "id,submitted\n1,2031/03/04 10:00\n2,03/04/2031 10:00\n")
    )
    assert roster.time_of(roster.people[0]) == datetime(2031, 3, 4, 10)
    with pytest.raises(InputError, match=r"r\.csv:3: .* not clearly one time"):
        roster.time_of(roster.people[1])


def test_git_gives_the_time_and_file_dates_never_do(tmp_path):
    write_spec(
        tmp_path, more="deadline: {due: 2001-01-01 12:00, zone: UTC, cutoff: 2001-01-01 12:00}"
    )
    for name, date in (
        ("lab-1-early-bird", "2001-01-01T13:00+02:00"),
        ("lab-1-late", "2001-01-01T13:00Z"),
        ("copy", None),
    ):
        clone = write(tmp_path / "class" / name / "main.c", DOUBLER).parent
        for command in (
            (
                ["init"],
                ["add", "."],
                ["-c", "user.name=t", "-c", "user.email=t@example.invalid", "commit", "-m", "Work"],
            )
            if date
            else ()
        ):
            subprocess.run(
                [need("git"), *command],
                cwd=clone,
                env={**os.environ, "GIT_COMMITTER_DATE": date},
                check=True,
                capture_output=True,
            )
    write(tmp_path / "r.csv", "github,name\nbird,Wrong\nearly-bird,Right\n")
    cli(*GRADE, "--roster", "r.csv", cwd=tmp_path)
    students = students_in(tmp_path / "out")
    assert {name: one["score"] for name, one in students.items()} == {
        "copy": 10,
        "lab-1-early-bird": 10,
        "lab-1-late": 0,
    }
    assert students["lab-1-early-bird"]["name"] == "Right"
    assert "matches no one" in students["copy"]["concern"]


def test_what_needs_a_person_never_goes_out_as_a_grade(tmp_path):
    rubric = "  - {id: name, check: file-name, gate: true}\n  - {id: style, check: manual, points: 10}\nfile: a.c\ngames:"
    write_spec(tmp_path, DOUBLING_SPEC.replace("games:", rubric))
    for name in ("1/a.c", "2/b.c", "3/b.c", "3/c.c"):
        write(tmp_path / "class" / name, f"// {name}\n" + DOUBLER)
    write(
        tmp_path / "g.csv",
        "Student;ID;Lab (5);Exam (6)\nPoints Possible;;10,0;9\nA;1;old;\nB;2;old;\nC;3;old;\n",
    )
    assert "--column" in cli(*GRADE, "--roster", "g.csv", cwd=tmp_path).stderr
    write(
        tmp_path / "out/overrides.yaml",
        "format: 1\nstudents:\n  2: {waive: [name], items: {style: 5}}\n",
    )
    cli(*GRADE, "--roster", "g.csv", "--column", "lab", cwd=tmp_path)
    assert (
        (tmp_path / "out/gradebook-upload.csv")
        .read_text()
        .endswith("A;1;old;\nB;2;7,5;\nC;3;old;\n")
    )
    write(
        tmp_path / "out/overrides.yaml",
        "format: 1\nstudents:\n  3: {program: c.c, waive: [name]}\n",
    )
    cli(*GRADE, cwd=tmp_path)
    assert students_in(tmp_path / "out")["3"]["score"] == 10
    assert "B;2;old;" in (tmp_path / "out/gradebook-upload.csv").read_text()


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("s2: {comment: x}", 'no student "s2"'),
        ("s1: {items: {double: 1}}", 'try "doubles"'),
        ("s1: {items: {doubles: 11}}", "at most 10"),
        ("s1: {waive: [doubles]}", "cannot be waived"),
        ("s1: {due: Friday}", "write a date"),
    ],
)
def test_a_bad_override_stops_the_run_with_its_line(override, message, tmp_path):
    write_spec(tmp_path)
    write(tmp_path / "class/s1.c", DOUBLER)
    write(tmp_path / "out/overrides.yaml", f"format: 1\nstudents:\n  {override}\n")
    done = cli(*GRADE, cwd=tmp_path)
    assert done.returncode == 2 and "overrides.yaml:3: " in done.stderr and message in done.stderr


@pytest.mark.parametrize(
    ("roster", "student", "name", "system"),
    [
        ("OrgDefinedId,Username\n#512,#other", "512", "Bo Lee", "brightspace"),
        ("Identifier,Full name\nParticipant 7399,Wei Wang", "7304", "Wei Wang", "moodle"),
        ("username,name\nlee,Tom Lee", "ann-lee", "", ""),
    ],
)
def test_work_is_never_given_to_someone_who_only_looks_alike(
    roster, student, name, system, tmp_path
):
    assert read_roster(write(tmp_path / "r.csv", roster)).find(student, name, Origin(system)) == []


def test_marks_already_in_the_gradebook_are_safe(tmp_path):
    write_spec(tmp_path)
    for name in "12":
        write(tmp_path / f"class/{name}.c", DOUBLER)
    write(tmp_path / "g.csv", "Student,ID,Midterm (7)\nA,1,18\nB,2,EX\n")
    assert "--column" in cli(*GRADE, "--roster", "g.csv", cwd=tmp_path).stderr
    assert not (tmp_path / "out/gradebook-upload.csv").exists()
    cli(*GRADE, "--column", "Midterm", cwd=tmp_path)
    assert (tmp_path / "out/gradebook-upload.csv").read_text().endswith("A,1,10\nB,2,EX\n")


def test_an_empty_last_attempt_is_no_zero(tmp_path):
    stem = "Lab_u_attempt_2031-03-04-22-1{}-00"
    (held,) = from_zip(
        tmp_path, {stem.format(0) + "_mastermind.c": MAIN, stem.format(5) + ".txt": ""}
    ).submissions
    assert held.is_ambiguous and "an earlier one has mastermind.c" in held.problem


def test_a_canvas_group_with_a_number_in_its_name(tmp_path):
    (one,) = from_zip(tmp_path, {"team_2_4104_900234_mastermind.c": MAIN}).submissions
    assert (one.id, one.programs) == ("4104", ("mastermind.c",))


def test_a_gradescope_name_in_base64(tmp_path):
    metadata = "submission_1:\n  :submitters:\n  - :name: !binary |-\n      U2FtcGxlIMOFc2E=\n    :sid: '7'\n"
    files = {"submission_1/mastermind.c": MAIN, "submission_metadata.yml": metadata}
    assert [(s.id, s.name) for s in from_zip(tmp_path, files).submissions] == [("7", "Sample Åsa")]


@pytest.mark.parametrize("kind", ["xz", "bz2"])
def test_other_compressed_tars_are_opened(kind, tmp_path):
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode=f"w:{kind}") as packed:
        packed.add(write(tmp_path / "lab.c", MAIN), "lab.c")
    one, _ = from_zip(tmp_path, {f"s1.tar.{kind}": tar.getvalue(), "s2.c": MAIN}).submissions
    assert (one.id, one.programs) == ("s1", ("lab.c",))


@pytest.mark.parametrize("form", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_a_tars_long_name_counts_against_a_limit(form):
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w:gz", format=form) as packed:
        packed.addfile(tarfile.TarInfo("a" * (2 << 20)))
    with pytest.raises(InputError, match="name or header is larger than the limit"):
        archive.read_archive(io.BytesIO(tar.getvalue()), "a.tgz", archive.STUDENT_LIMITS)


@pytest.mark.parametrize(
    ("name", "content", "said", "waits"),
    [
        ("lab.7z", "", "7-Zip", True),
        ("lab.RAR", "", "RAR", True),
        ("lab.docx", "", "Word", False),
        ("lab.pdf", "", "PDF", False),
        ("mastermind.c", "{\\rtf1\\ansi int main", "RTF", False),
        ("mastermind.c", "%PDF-1.7", "PDF", False),
    ],
)
def test_a_document_or_a_closed_archive_is_named(name, content, said, waits, tmp_path):
    one, _ = from_zip(tmp_path, {f"s1/{name}": content, "s2/a.c": MAIN}).submissions
    assert said in one.problem and (one.programs, one.is_ambiguous) == ((), waits)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_an_upload_keeps_its_encoding(encoding, mark, tmp_path):
    text = f"{mark}id,name,grade\r\n1,Zoë Łuk,\r\n"
    sheet = read_roster(write(tmp_path / "r.csv", text.encode(encoding))).sheet
    assert sheet.with_cells(2, {2: "7"}) == text.replace("k,", "k,7").encode(encoding)


def test_an_item_named_as_a_column_gets_its_own(tmp_path):
    write_spec(tmp_path, DOUBLING_SPEC.replace("doubles", "Score"))
    write(tmp_path / "class/s1.c", DOUBLER)
    cli(*GRADE, cwd=tmp_path)
    assert (
        '"score","max_score","compiles","Score (item)"' in (tmp_path / "out/grades.csv").read_text()
    )
