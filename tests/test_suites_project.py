"""A spec with a `workspace`: whose files are whose, and what the spec's copies carry."""

import csv
import zipfile

import pytest
from support import cli, item, need, students_in, write

import grader
from grader.batch.portable import portable
from grader.checks.loading import load_spec
from grader.errors import SpecError
from grader.files import write_new_folder
from grader.intake.own_work import read_own_work
from grader.spec.assignment import read_assignment
from grader.spec.document import Document

PILE = "int top(void) { return CAPACITY; }\n"
C_COURSE = {
    "Makefile": "unit: tests/unit.c src/pile.c\n\tcc -Iinclude -DCAPACITY=4 -o $@ $^\ncheck:\n\t./unit\n",
    "include/pile.h": "int top(void);\n",
    "src/pile.c": "int top(void) { return 4; } /* A starter. */\n",
    "src/pile.o": b"\x7fELF",
    "tests/unit.c": '#include "pile.h"\nint main(void) { return top() != 4; }\n',
    ".git/config": "",
}
C_SPEC = """\
format: 1
name: pile
workspace: {folder: course, submitted: SUBMITTED}
rubric: [{id: unit, points: 1}]
suites: [{item: unit, runner: command, command: make unit check}]
"""


def write_all(folder, files):
    for name, content in files.items():
        write(folder / name, content)
    return folder


def taken(tmp_path, files, submitted="[src/pile.c]"):
    write_all(tmp_path / "spec/course", C_COURSE)
    assignment = read_assignment(
        Document(write(tmp_path / "spec/spec.yaml", C_SPEC.replace("SUBMITTED", submitted)))
    )
    if isinstance(files, str):
        files = dict.fromkeys(files.split("|"), PILE)
    work = write_all(tmp_path / "work", files)
    return read_own_work(work, assignment.spec, course=assignment.course)


@pytest.mark.parametrize(
    ("submitted", "handed_in", "paths"),
    [
        (
            "[src/pile.c]",
            "lab/v2/src/pile.c|lab/v2/notes.txt|lab/README.md",
            "notes.txt src/pile.c",
        ),
        ("[src/pile.c]", "pile.c|more.c|more.h", "src/more.c src/more.h src/pile.c"),
        ("[src/pile.c, src/main.c]", "Pile (1).c|ada_7_main-2.c", "src/main.c src/pile.c"),
        ("[src/pile.c]", "answer.c|unit.c", "src/pile.c"),
        ("[src/pile.c, src/main.c]", "answer.c", "answer.c"),
        ("[a.c, b.c]", "q1/a.c|q2/b.c", "a.c b.c"),
        ("['src/*.c']", "lab/pile.c|lab/main.c", "src/main.c src/pile.c"),
        ("['*.c']", "lab/src/pile.c|lab/tests/unit.c", "src/pile.c"),
        ("[src/pile.c]", "target/src/pile.c|target/src/pile.o", "src/pile.c"),
        ("[include/pile.h]", "pile.h", "include/pile.h"),
        ("[]", "lab/Makefile|lab/src/more.c", "src/more.c"),
        (
            "[src/pile.c]",
            "src/pile.c|src/pile.o|GNUmakefile|Makefile.sh|check|unit/a.txt|tests/mine.c|conftest.py"
            "|pytest.ini|sitecustomize.py|include/pile.h|include/assert.h|.git/HEAD|env/pyvenv.cfg"
            "|env/a.c|build/CMakeCache.txt|build/probe.c|target/A.class|target/b.txt|TEST-A.xml",
            "src/pile.c",
        ),
    ],
)
def test_a_project_is_laid_out_as_the_course_expects(submitted, handed_in, paths, tmp_path):
    files = dict.fromkeys(handed_in.split("|"), PILE)
    files |= {name: C_COURSE["tests/unit.c"] for name in files if name.endswith("unit.c")}
    submission = taken(tmp_path, files, submitted)
    assert not submission.problem
    assert " ".join(one.name for one in submission.project) == paths


@pytest.mark.parametrize(
    ("submitted", "files", "words", "is_ambiguous"),
    [
        ("[src/pile.c]", {"a/src/pile.c": "1", "b/src/pile.c": "2"}, "could be src/pile.c", True),
        ("[src/pile.c]", {"pile (1).c": "1", "pile (2).c": "2"}, "could be src/pile.c", True),
        ("[]", {"src/pile.c": PILE}, 'under "submitted"', True),
        ("[]", {"src/pile.c": C_COURSE["src/pile.c"]}, "no C source", False),
        ("[src/pile.c]", {"Makefile": "", "tests/unit.c": ""}, "no C source", False),
        ("[src/pile.c]", {"src/pile.c": b" " * (9 << 20)}, "limit of 8,448 KB", True),
    ],
)
def test_nothing_is_guessed_of_a_project(submitted, files, words, is_ambiguous, tmp_path):
    submission = taken(tmp_path, files, submitted)
    assert words in submission.problem and submission.is_ambiguous == is_ambiguous


def test_naming_the_program_settles_which_version_counts(tmp_path):
    taken(tmp_path, {"pile (1).c": "1", "pile (2).c": "2"})
    assignment = load_spec(tmp_path / "spec")
    chosen = read_own_work(tmp_path / "work/pile (2).c", assignment.spec, course=assignment.course)
    assert [(one.name, one.data) for one in chosen.project] == [("src/pile.c", b"2")]


def test_a_copy_has_the_workspace_without_starters(tmp_path):
    taken(tmp_path, "pile.c")
    spec = C_SPEC.replace("SUBMITTED", "['*.c']").replace("course", "../spec/course/")
    original = load_spec(write(tmp_path / "other/spec.yaml", spec))
    write_new_folder(tmp_path / "copy", portable(original))
    assert load_spec(tmp_path / "copy").course == original.course
    assert sorted(original.course) == ["Makefile", "include/pile.h", "tests/unit.c"]
    with pytest.raises(SpecError, match="holds the spec"):
        load_spec(write(tmp_path / "spec/spec.yaml", spec.replace("../spec/course/", ".")))


PYTHON_SPEC = {
    "spec.yaml": """\
format: 1
name: fares
language: python
workspace: {folder: course, submitted: [fares/price.py]}
reference: course/solution
rubric: [{id: price}, {id: more, points: 1}]
suites:
  - {item: price, runner: pytest, points: {test_adult: 3, test_child: 2}}
  - {item: more, runner: pytest, select: ["test_more*"]}
""",
    "course/fares/__init__.py": "",
    "course/fares/price.py": "def price(age): return 10\n",
    "course/solution/fares/price.py": "def price(age): return 10 if age > 15 else 5  # Private.\n",
    "course/tests/__init__.py": "",
    "course/tests/test_price.py": """import pytest
from fares.price import price
def test_adult(): assert price(30) == 10
def test_child(): assert price(3) == 5
def test_more(): assert price(16) == 10
@pytest.mark.skip
def test_more_later(): assert price(99) == 0
""",
}


def test_a_class_is_graded_in_a_workspace(tmp_path):
    write_all(tmp_path / "spec", PYTHON_SPEC)
    with zipfile.ZipFile(write(tmp_path / "class/ada.zip", ""), "w") as archive:
        archive.writestr("lab/fares/price.py", "def price(age):\n    return 100 // (age - 3) + 7\n")
        archive.writestr("lab/tests/test_price.py", "def test_child(): pass")
    write(tmp_path / "class/bob/fares/other.py", "x = 1")
    write(tmp_path / "class/bob/fares/another.py", "x = 2")
    done = cli("grade", "spec", "class", "--out", "out", cwd=tmp_path)
    assert "has disabled 1" in " ".join((done.stdout + done.stderr).split())
    ada, bob = (students_in(tmp_path / "out")[name] for name in ("ada", "bob"))
    assert (ada["score"], bob["score"]) == (3, 0)
    assert [one["name"] for one in ada["sources"]] == ["fares/price.py"]
    price = ada["items"][0]
    assert [(one["title"], one["score"]) for one in price["parts"]] == [
        ("test_adult", 3),
        ("test_child", 0),
    ]
    assert (price["failures"][0]["file"], price["failures"][0]["line"]) == ("fares/price.py", 2)
    row = next(csv.DictReader((tmp_path / "out/grades.csv").read_text("utf-8-sig").splitlines()))
    assert row["price"] == "3"

    done = cli("validate", "spec", cwd=tmp_path)
    assert done.returncode == 0 and "gets full marks" in done.stdout and "disabled 1" in done.stdout
    cli("gradescope", "spec", "upload.zip", cwd=tmp_path)
    names = zipfile.ZipFile(tmp_path / "upload.zip").namelist()
    assert "spec/course/tests/test_price.py" in names and "spec/course/fares/price.py" not in names


def test_init_keeps_a_courses_layout_and_gives_disabled_tests_no_points(tmp_path):
    write_all(tmp_path, {k: v for k, v in PYTHON_SPEC.items() if "solution" not in k})
    reference = write(tmp_path / "price.py", PYTHON_SPEC["course/solution/fares/price.py"])
    cli("init", "new", "--tests", "course", "--reference", reference, cwd=tmp_path)
    assert load_spec(tmp_path / "new").spec.workspace.submitted == ("fares/price.py",)
    done = cli("check", "new", reference, cwd=tmp_path)
    assert "3 / 3" in done.stdout and "has disabled 1" in " ".join(done.stderr.split())


@pytest.mark.slow
def test_compiles_and_rules_go_with_a_workspace(tmp_path):
    need("make")
    write_all(tmp_path / "spec/course", C_COURSE)
    spec = C_SPEC.replace("SUBMITTED", "[src/pile.c], setup: [make unit]").replace(
        "rubric: [",
        "rubric: [{id: builds, check: compiles, gate: true}, {id: tidy, points: 2, rules: {ban_constructs: [goto]}}, ",
    )
    write(tmp_path / "spec/spec.yaml", spec)
    right, two = '#include "pile.h"\nint top(void) { return 4; }\n', "int main(void) { GO }\n"
    programs = {
        "mains/pile.c": right,
        "mains/a.c": two.replace("GO", ""),
        "mains/b.c": two.replace("GO", "end: goto end;"),
        "flag/pile.c": PILE,
        "broken/pile.c": "int top(void) { return 4 }",
    }
    students = grader.grade(
        tmp_path / "spec", write_all(tmp_path / "class", programs), tmp_path / "out"
    ).students
    statuses = {one.id: " ".join(it.status for it in one.items) for one in students}
    assert statuses == {
        "mains": "pass fail pass",
        "flag": "pass skip pass",
        "broken": "fail skip skip",
    }
    assert item(next(one for one in students if one.id == "flag"), "tidy").is_undecided


def test_a_flat_java_upload_gets_its_packages_folders(tmp_path):
    spec = C_SPEC.replace("SUBMITTED", "[src/main/java/]") + "language: java\n"
    write_all(tmp_path, {"spec.yaml": spec, "course/pom.xml": ""})
    files = {"Cart.java": "package shop.core; class Cart {}", "Main.java": "class Main {}"}
    assignment = read_assignment(Document(tmp_path / "spec.yaml"))
    work = read_own_work(write_all(tmp_path / "work", files), assignment.spec)
    paths = ["src/main/java/Main.java", "src/main/java/shop/core/Cart.java"]
    assert sorted(one.name for one in work.files) == paths


def test_empty_folders_reach_the_tests_and_annotations_name_files_as_handed_in(tmp_path):
    spec = """\
format: 1
name: case
language: python
workspace: {folder: course, submitted: [app/first.py, lib/second.py]}
rubric: [{id: shell, points: 1}, {id: folder, points: 1}, {id: crash, points: 1}]
suites:
  - {item: shell, runner: command, command: rmdir out/logs}
  - {item: folder, runner: pytest, select: [test_folder]}
  - {item: crash, runner: pytest, select: [test_crash]}
"""
    tests = """import os, lib.second
def test_folder(): assert os.listdir("out/logs") == []
def test_crash(): lib.second.half()
"""
    work = {"work/first.py": "x = 1\n", "work/Second (1).py": "def half():\n    return 1 / 0\n"}
    write_all(tmp_path, {"spec/spec.yaml": spec, "spec/course/test_it.py": tests, **work})
    (tmp_path / "spec/course/out/logs").mkdir(parents=True)
    write_new_folder(tmp_path / "copy", portable(load_spec(tmp_path / "spec")))
    github = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(tmp_path)}
    said = cli("check", "copy", "work", cwd=tmp_path, env=github).stdout
    assert "case: 2 / 3" in said and "::error file=work/Second (1).py,line=2," in said


def test_a_setup_that_no_suite_would_run_is_refused(tmp_path):
    write(tmp_path / "course/a.txt", ">>> 1\n1\n")
    text = """format: 1
name: a
language: python
workspace: {folder: course, submitted: [a.py], setup: [touch made]}
rubric: [{id: a, points: 1}]
suites: [{item: a, runner: doctest, files: [a.txt]}]
"""
    with pytest.raises(SpecError, match='runs no "setup"'):
        load_spec(write(tmp_path / "spec.yaml", text))
