"""A class of 30 invented students, in the shape that each LMS gives it."""

import io
import zipfile
from datetime import datetime, timedelta

from support import variant, write

SOURCES = {"right": variant("mastermind"), "whites": variant("mastermind", " - blacks;", ";")}
ON_TIME = datetime(2031, 3, 4, 21, 26)
STUDENTS = range(1, 31)
ABSENT, LATE, SENDS_PDF, SENDS_ZIP, RESUBMITS = 31, 2, 4, 5, 7


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def last_name(n):
    return f"Número{n}"


def time_of(n):
    return ON_TIME + timedelta(days=n == LATE)


def work_of(n):
    source = SOURCES["whites" if n % 3 == 0 else "right"]
    if n == SENDS_ZIP:
        return "work.zip", zipped(
            {"lab/src/mastermind.c": source, "__MACOSX/lab/._mastermind.c": "x"}
        )
    return ("essay.pdf", "%PDF") if n == SENDS_PDF else ("mastermind.c", source)


def attempts():
    yield RESUBMITS, ON_TIME - timedelta(days=3), "mastermind.c", "not C at all"
    yield from ((n, time_of(n), *work_of(n)) for n in STUDENTS)


def canvas():
    files = {}
    for n in STUDENTS:
        name, content = work_of(n)
        name = name.replace(".c", "-1.c") if n == RESUBMITS else name
        files[f"número{n}sample_{'LATE_' * (n == LATE)}{4100 + n}_{900 + n}_{name}"] = content
    rows = [
        f'"{last_name(n)}, Sample",{4100 + n},{4131 - n},u{n},A,3.50,,=SUM(1)'
        for n in (*STUDENTS, ABSENT)
    ]
    head = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),Mastermind (12),Current Score"
    return files, "\n".join([head, "    Points Possible,,,,,5,100,(read only)", *rows, ""]).encode()


def moodle():
    files = {
        f"Sample {last_name(n)}_{7300 + n}_assignsubmission_file/{work_of(n)[0]}": work_of(n)[1]
        for n in STUDENTS
    }
    head = 'Identifier,"Full name",Status,Grade,"Maximum Grade","Last modified (submission)","Last modified (grade)","Feedback comments"'
    rows = [
        f'"Participant {7300 + n}","Sample {last_name(n)}",Submitted,,100.00,"{time_of(n):%A, %-d %B %Y, %-I:%M %p}",-,"Two\nlines"'
        for n in (*STUDENTS, ABSENT)
    ]
    return files, "\r\n".join([head, *rows]).encode("utf-8-sig")


def blackboard():
    files = {}
    for n, time, name, content in attempts():
        stem = f"Lab_4_user_{n}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
        files[f"{stem}_altered{name[-4:]}"] = content
        files[f"{stem}.txt"] = (
            f"Name: Sample {last_name(n)} (user_{n})\nAssignment: Lab_4\nDate Submitted: {time:%A, %-d %B %Y %H:%M:%S} o'clock GMT\n\n"
            f"Comments:\nName: Someone Else (other)\n\nFiles:\n\tOriginal filename: {name}\n\tFilename: {stem}_altered{name[-4:]}\n"
        )
    rows = [f'"{last_name(n)}"\t"Sample"\t"user_{n}"\t"Needs Grading"' for n in (*STUDENTS, ABSENT)]
    head = '"Last Name"\t"First Name"\t"Username"\t"Mastermind [Total Pts: 100 Score] |700123"'
    return files, "\n".join([head, *rows, ""]).encode("utf-16")


def brightspace():
    files = {
        f"{500 + n}-88 - Sample {last_name(n)} - {time:%b %-d, %Y %-I%M %p}/{name}": content
        for n, time, name, content in attempts()
    }
    rows = [f"#{532 - n:05},#u{n},{last_name(n)},Sample,,#" for n in (*STUDENTS, ABSENT)]
    head = "OrgDefinedId,Username,Last Name,First Name,Mastermind Points Grade <Numeric MaxPoints:100>,End-of-Line Indicator"
    return {**files, "index.html": "<html>"}, "\n".join([head, *rows, ""]).encode()


def gradescope():
    top = "assignment_9_export"
    files = {f"{top}/submission_{n}/{work_of(n)[0]}": work_of(n)[1] for n in STUDENTS}
    files[f"{top}/submission_metadata.yml"] = "---\n" + "".join(
        f"submission_{n}:\n  :submitters:\n  - :name: Sample {last_name(n)}\n    :sid: '{n:05}'\n  :created_at: {time_of(n)}.123456000 Z\n...\n"
        for n in STUDENTS
    )
    return files, "".join(
        ["SID;Name\n", *(f"{n};Sample {last_name(n)}\n" for n in (*STUDENTS, ABSENT))]
    ).encode("cp1252")


SYSTEMS = {
    function.__name__: function
    for function in (canvas, moodle, blackboard, brightspace, gradescope)
}


def download(system, folder):
    files, gradebook = SYSTEMS[system]()
    return write(folder / "submissions.zip", zipped(files)), write(
        folder / "gradebook.csv", gradebook
    )
