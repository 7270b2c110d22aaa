"""check50's checks, moved in with `grader init --tests` and run by check50."""

import pytest
from support import cli, failure, grade, item, write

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
