"""Each recipe in docs/architecture.md, followed with its own code."""

import shutil
import sys
import types

from support import (
    DOUBLER,
    DOUBLING_SPEC,
    ROOT,
    cli,
    doc_blocks,
    failure,
    grade,
    need,
    not_passed,
    write,
    write_spec,
)

import grader
import grader.checks
from grader.author.importers import choosing
from grader.author.importers.table import Importer
from grader.cli import main
from grader.intake.lms import SYSTEMS
from grader.languages import LANGUAGES
from grader.report.formats import FORMATS, Format

LANGUAGE, CHECK, TEST_KEYS, TEST_CHECK, RUNNER, IMPORTER, HINT, LMS, OUTPUT = doc_blocks(
    "docs/architecture.md", "python"
)
REFUSING_SPEC = """\
format: 1
name: usage
rubric:
  - {id: too-few, points: 1}
  - {id: too-many, points: 2}
  - {id: memory, points: 4, check: memory}
refuses:
  - {item: too-few, arguments: []}
  - {item: too-many, arguments: [sword, swordfish], hidden: true}
"""


def module(code):
    made = types.ModuleType("recipe")
    exec(code, vars(made))
    return made


def cli_of(package, *arguments):
    """Runs the command from an edited copy of the package, in a new interpreter."""
    return cli(*arguments, cwd=package.parent, env={"PYTHONPATH": str(package.parent)}, fresh=True)


def test_a_language(tmp_path, monkeypatch):
    need("perl")
    monkeypatch.setitem(LANGUAGES, "perl", module(LANGUAGE).Perl())
    spec, source = (
        write_spec(tmp_path, more="languages: [c, perl]"),
        'print "n? "; print 2 * <STDIN>, "\\n";',
    )
    assert grade(spec, source, "a.pl").score == 10
    assert not_passed(grade(spec, source.replace("2", "3"), "a.pl")) == {"doubles": "fail"}
    assert not_passed(grade(spec, source + "{", "a.pl"))["compiles"] == "fail"


def test_a_check(tmp_path):
    """In a copy of the package, since the spec's words are types."""
    copy = shutil.copytree(ROOT / "grader", tmp_path / "copy/grader")
    write(copy / "checks/no_warnings.py", CHECK)
    for name, old, new in [
        ("spec/model.py", '"file-name",', '"file-name", "no-warnings",'),
        (
            "checks/table.py",
            'CheckRow("manual:',
            'CheckRow("no_warnings:NoWarnings"), CheckRow("manual:',
        ),
    ]:
        write(copy / name, (copy / name).read_text().replace(old, new))
    item = "  - {id: clean, points: 2, check: no-warnings}\ngames:"
    spec = write_spec(tmp_path, DOUBLING_SPEC.replace("games:", item))
    for source, score in (DOUBLER, 12), (DOUBLER.replace("int n", "int m, n"), 10):
        done = cli_of(copy, "check", spec, write(tmp_path / "a.c", source))
        assert f"{score} / 12" in done.stdout, done.stderr


def test_a_kind_of_test(tmp_path):
    """Three files make it graded, replayed under the sanitizers, and published."""
    copy = shutil.copytree(ROOT / "grader", tmp_path / "copy/grader")
    write(copy / "checks/refusals.py", TEST_CHECK)
    for name, old, new in [
        ("spec/model.py", "class Spec(", f"{TEST_KEYS}\n\nclass Spec("),
        (
            "spec/model.py",
            "\n    suites: ",
            "\n    refuses: tuple[Refusal, ...] = ()\n    suites: ",
        ),
        ("spec/model.py", "*self.suites", "*self.suites, *self.refuses"),
        (
            "checks/table.py",
            'CheckRow("memory:',
            'CheckRow("refusals:Refusals"), CheckRow("memory:',
        ),
    ]:
        write(copy / name, (copy / name).read_text().replace(old, new))
    spec = write_spec(tmp_path, REFUSING_SPEC)

    def check(spec, body):
        source = f"int main(int argc, char **argv) {{ {body} }}\n"
        done = cli_of(copy, "check", spec, write(tmp_path / "a.c", source))
        return done.stdout + done.stderr

    assert "7 / 7" in check(spec, "return argc != 2;")
    assert "5 / 7" in check(spec, "return argc < 2;")
    assert "3 / 7" in check(spec, "int seen[3] = {0}; seen[argc] = 1; return argc != 2;")
    done = cli_of(copy, "publish", spec, tmp_path / "public")
    assert done.returncode == 0, done.stderr
    published = (tmp_path / "public/spec.yaml").read_text()
    assert "refuses:" in published and "swordfish" not in published
    assert "worth 2 are marked later" in check(tmp_path / "public", "return argc != 2;")


def test_a_runner_of_suites(tmp_path):
    copy = shutil.copytree(ROOT / "grader", tmp_path / "copy/grader")
    write(copy / "checks/suites/runners/scripts.py", RUNNER)
    for name, old, new in [
        ("spec/tests.py", '"ctest",', '"ctest", "scripts",'),
        ("checks/suites/runners/table.py", '"ctest":', '"scripts": "scripts.Scripts", "ctest":'),
    ]:
        write(copy / name, (copy / name).read_text().replace(old, new))
    spec = write_spec(
        tmp_path,
        """\
        format: 1
        name: scripts
        workspace: {folder: course, submitted: [a.c], setup: [cc a.c]}
        rubric: [{id: doubles}]
        suites: [{item: doubles, runner: scripts, points: {"*2.sh": 1, "*3.sh": 2}}]
        """,
    )
    for n in 2, 3:
        write(spec.parent / f"course/tests/{n}.sh", f"echo {n} | ./a.out | grep {2 * n}")
    done = cli_of(copy, "check", spec, write(tmp_path / "a.c", DOUBLER.replace("2 * n", "n * n")))
    assert "1 / 3" in done.stdout and "tests/3.sh fails" in done.stdout, done.stderr


def test_an_importer(tmp_path, monkeypatch, capsys):
    marks = module(IMPORTER)
    row = Importer("a table of marks", marks.find, marks.read)
    monkeypatch.setattr(choosing, "IMPORTERS", (row, *choosing.IMPORTERS))
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "course/solution/a.py", "print(2 * int(input()))")
    write(tmp_path / "course/marks.csv", "two,1,2,4\nthree,many,3,6\n")
    assert main(["init", "spec", "--tests", "course"]) == 2
    assert "course/marks.csv:2: a row is" in capsys.readouterr().err
    write(tmp_path / "course/marks.csv", "two,1,2,4\nthree,2,3,6\nstyle,4,,\n")
    assert main(["init", "spec", "--tests", "course"]) == 0
    said = capsys.readouterr().out
    assert "The solution scores 3 / 3" in said and '"style" is left for you' in said
    assert grade(tmp_path / "spec", "print(int(input()) ** 2)", "a.py").score == 1


def test_a_hint(tmp_path, monkeypatch):
    hint = module(HINT).OLD_PRINT
    monkeypatch.setattr(LANGUAGES["python"], "hints", (hint, *LANGUAGES["python"].hints))
    student = grade(write_spec(tmp_path, more="language: python"), hint.example, "a.py")
    assert failure(student, "compiles").cause.text == hint.advice


def test_an_lms(tmp_path, monkeypatch):
    monkeypatch.setitem(SYSTEMS, "campus", module(LMS).Campus())
    write(tmp_path / "class/work of s1/a.c", DOUBLER)
    roster = write(tmp_path / "roster.csv", "Username,Mark: double /20\ns1,\n")
    grader.grade(write_spec(tmp_path), tmp_path / "class", tmp_path / "out", roster=roster)
    assert "s1,20" in next((tmp_path / "out").glob("*upload*")).read_text()


def test_an_output(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "recipe", module(OUTPUT))
    monkeypatch.setitem(FORMATS, "score", Format("write the score", "recipe:render_score"))
    program = write(tmp_path / "a.c", DOUBLER)
    assert (
        main(["check", str(write_spec(tmp_path)), str(program), "--score", str(tmp_path / "s")])
        == 0
    )
    assert (tmp_path / "s").read_text() == "10\n"
