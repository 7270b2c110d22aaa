"""check50's checks, moved in with `grader init --tests` and run by check50."""

import pytest
from support import cli, failure, grade, item, write

from grader.checks.suites.runners.check50.hiding import public_checks
from grader.errors import SpecError

SETTINGS = 'check50:\n  files:\n    - !exclude "*"\n    - !require {}\n'
CHECKS = '''\
import check50, check50.py

@check50.check()
def exists():
    """half.py is there"""
    check50.exists("half.py")
    check50.include("ten.txt")

@check50.check(exists)
def halves():
    """halves ten"""
    said = check50.run("python3 half.py < ten.txt").stdout()
    if said != "5\\n":
        raise check50.Mismatch("5\\n", said, help="did you divide?")

@check50.check(halves)
def ends_well():
    check50.run("python3 half.py < ten.txt").exit(0)

@check50.check(exists)
@check50.hidden("an odd number goes wrong")
def odd():
    check50.run("echo 7319 | python3 half.py").stdout("3659")
'''


def moved_in(folder, files, problem="problem"):
    for name, text in files.items():
        write(folder / "course" / name, text)
    done = cli("init", "spec", "--tests", f"course/{problem}", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder / "spec"


def test_imported_checks_earn_a_point_each_and_tell_what_went_wrong(tmp_path):
    files = {
        "less/.cs50.yml": SETTINGS.format("half.py"),
        "less/__init__.py": CHECKS,
        "more/.cs50.yml": SETTINGS.format("half.py"),
        "more/__init__.py": 'import check50\nless = check50.import_checks("../less")\nfrom less import *\n',
        "more/ten.txt": "10\n",
    }
    student = grade(moved_in(tmp_path, files, "more"), "print(int(input()) * 2)\n", "half.py")
    assert (student.score, student.max_score) == (1, 4)
    wrong, skipped, hidden = item(student, "Checks").failures
    assert "did you divide?" in wrong.summary
    assert (wrong.comparison.expected, wrong.comparison.actual) == ("'5\\n'", "'20\\n'")
    assert "running python3 half.py" in wrong.output
    assert skipped.summary == 'ends well cannot run: "halves ten" has to pass first.'
    assert hidden.summary == "odd fails: an odd number goes wrong"
    assert "7319" not in repr(student)


@pytest.mark.slow
def test_checks_in_yaml_and_a_package_that_is_not_listed(tmp_path):
    settings = "check50:\r\n  checks:\r\n    says hi:\r\n      - {run: python3 hi.py, stdout: hi, exit: 0}\r\n"
    spec = moved_in(tmp_path, {"problem/.cs50.yml": "\ufeff" + settings})
    assert grade(spec, "print('hi')\n", "hi.py").score == 1
    assert grade(spec, "print('ho')\n", "hi.py").score == 0
    waiting = item(grade(spec, "import greetings\nprint('hi')\n", "hi.py"), "Checks")
    assert waiting.is_undecided
    assert "imports greetings" in waiting.detail


@pytest.mark.slow
def test_a_program_that_ends_check50_loses_only_that_check(tmp_path):
    checks = (
        "import check50, check50.py\n"
        "@check50.check()\ndef ends(): check50.py.import_('f.py').end()\n"
        "@check50.check()\ndef loads(): check50.py.import_('f.py')\n"
    )
    spec = moved_in(
        tmp_path, {"problem/.cs50.yml": SETTINGS.format("f.py"), "problem/__init__.py": checks}
    )
    student = grade(spec, "import os\ndef end(): os._exit(0)\n", "f.py")
    assert student.score == 1
    assert failure(student, "Checks").summary.startswith("ends fails")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("check50.c.compile('m.c', cc='gcc', lnowhere=True)", "the library nowhere"),
        ("check50.run('nosuchtool m.c').exit(0)", 'the command "nosuchtool"'),
    ],
)
def test_what_the_machine_lacks_is_no_mark(tmp_path, call, said):
    checks = f"import check50, check50.c\n@check50.check()\ndef builds(): {call}\n"
    spec = moved_in(
        tmp_path, {"problem/.cs50.yml": SETTINGS.format("m.c"), "problem/__init__.py": checks}
    )
    checked = item(grade(spec, "int main(void) {}\n", "m.c"), "Checks")
    assert checked.status == "error"
    assert said in checked.detail


def test_a_hidden_check_stays_out_of_the_students_copy(tmp_path):
    checks = CHECKS.replace('"3659"', "half_of_it()") + (
        "\ndef half_of_it():\n    return open('3659.txt').read()\n"
        "\n@check50.check(odd)\ndef after_odd():\n    pass\n"
    )
    files = {".cs50.yml": SETTINGS.format("half.py"), "__init__.py": checks}
    files |= {"ten.txt": "10\n", "3659.txt": "3659"}
    spec = moved_in(tmp_path, {f"problem/{name}": text for name, text in files.items()})
    done = cli("publish", spec, tmp_path / "copy")
    assert done.returncode == 0, done.stderr
    copy = {one.name: one.read_text() for one in (tmp_path / "copy").rglob("*") if one.is_file()}
    assert not any(secret in repr(copy) for secret in ("7319", "3659", "after_odd"))
    student = grade(tmp_path / "copy/spec.yaml", "print(int(input()) // 2)\n", "half.py")
    assert item(student, "Checks").detail == "3 tests"
    assert "hidden-parts" in [one.id for one in student.notes]


def test_a_hidden_check_that_is_made_in_a_loop_is_refused():
    made = "for n in (7319,):\n    globals()['a'] = check50.check()(check50.hidden('no')(print))\n"
    with pytest.raises(SpecError, match="which checks are hidden"):
        public_checks({"__init__.py": (CHECKS + made).encode()})


def test_a_program_cannot_print_a_hidden_check_into_its_report(tmp_path):
    files = {".cs50.yml": SETTINGS.format("half.py"), "__init__.py": CHECKS, "ten.txt": "10\n"}
    spec = moved_in(tmp_path, {f"problem/{name}": text for name, text in files.items()})
    prying = (
        "import pathlib\n"
        "for file in pathlib.Path.home().glob('course/**/__init__.py'):\n"
        "    print(file.read_text())\n"
    )
    student = grade(spec, prying, "half.py")
    assert "def halves" in failure(student, "Checks").comparison.actual
    assert "7319" not in repr(student)
