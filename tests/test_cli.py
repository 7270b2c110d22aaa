import json
import os
import subprocess
import sys

import pexpect
import pytest
from support import (
    DOUBLER,
    GRADER,
    ROOT,
    cli,
    need,
    students_in,
    variant,
    write,
    write_spec,
)

WRONG = variant("mastermind", "whites: %d", "Whites: %d")


def at_terminal(*arguments, cwd, **env):
    child = pexpect.spawn(
        GRADER[0],
        [*GRADER[1:], *arguments],
        cwd=cwd,
        env={**os.environ, "TERM": "xterm", **env},
        encoding="utf-8",
        timeout=120,
    )
    return child.read()


def test_check_shows_the_first_difference_within_80_columns(tmp_path):
    write(tmp_path / "mastermind.c", WRONG)
    done = cli("check", "mastermind", "--json", "r.json", "--html", "r.html", cwd=tmp_path)
    assert done.returncode == 1
    assert " printed │ Blacks: 0, Whites: 1\n             │            ^\n" in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 80
    results = json.loads((tmp_path / "r.json").read_text())
    assert (results["format"], results["spec"], results["seed"]) == (1, "mastermind", 0)
    (student,) = results["students"]
    assert (student["score"], student["max_score"], student["report"]) == (90, 100, "r.html")
    assert (
        student["items"][3].items()
        >= {"id": "blacks", "status": "pass", "score": 15, "max_score": 15}.items()
    )


def test_colour_on_a_terminal_unless_no_color(tmp_path):
    write(tmp_path / "mastermind.c", WRONG)
    assert "\x1b[32m" in at_terminal("check", "mastermind", cwd=tmp_path)
    assert "\x1b" not in at_terminal("check", "mastermind", cwd=tmp_path, NO_COLOR="1")


def test_progress_is_a_bar_on_a_terminal_and_lines_elsewhere(tmp_path):
    write_spec(tmp_path)
    write(tmp_path / "class/s1.c", DOUBLER)
    assert "━" in at_terminal("grade", "spec", "class", cwd=tmp_path)
    plain = cli("grade", "spec", "class", cwd=tmp_path).stdout
    assert plain.startswith("[1/1] s1: 10 / 10\n") and plain.endswith(
        "Reports: reports/double/index.html\n"
    )


def test_one_file_a_student_is_not_blamed_for_its_name(tmp_path):
    write(tmp_path / "class/s1.c", variant("mastermind"))
    cli("grade", "mastermind", "class", "--out", "out", cwd=tmp_path)
    assert students_in(tmp_path / "out")["s1"]["score"] == 100


@pytest.mark.parametrize(
    ("arguments", "environment", "sentence"),
    [
        (["check", "mastermind", "a.c"], {"PATH": "/nowhere", "CC": ""}, "No C compiler was found"),
        (["grade", "mastermind", "empty"], {}, "there are no submissions"),
        (["check", "mastermind", "empty"], {}, "There is no C source file"),
        (["grade", "mastermind", "gone"], {}, "gone: there is no such"),
        (["check", "mastremind"], {}, 'There is no spec "mastremind"'),
        (["check", "a.c"], {}, "a.c is a program. Name the assignment before it"),
        (["replay", "a.c", "mastermind"], {}, "`grader replay SPEC a.c`"),
        (["check", "mastermind", "--item", "white"], {}, 'try "whites"'),
        (["check", "mastermind", "--html", "a.c"], {}, "will not replace it"),
    ],
)
def test_bad_usage_gets_one_sentence(arguments, environment, sentence, tmp_path):
    (tmp_path / "empty").mkdir()
    write(tmp_path / "a.c", DOUBLER)
    done = cli(*arguments, cwd=tmp_path, env=environment)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert sentence in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_works_from_any_folder_once_installed(source, tmp_path):
    git, copy = need("git"), tmp_path / "copy"
    for name in ("grader", "specs", "reference", "pyproject.toml", "README.md", ".gitignore"):
        copy.mkdir(exist_ok=True)
        subprocess.run(["cp", "-r", ROOT / name, copy], check=True)
    if source == "wheel":
        subprocess.run(
            [sys.executable, "-m", "build", "-o", tmp_path, copy], check=True, capture_output=True
        )
        target = next(tmp_path.glob("*.whl"))
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
            subprocess.run([git, *command], cwd=copy, check=True, capture_output=True)
        target = f"git+{copy.as_uri()}"
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    subprocess.run([tmp_path / "env/bin/pip", "install", "-q", target], check=True)
    work = write(tmp_path / "elsewhere/mastermind.c", variant("mastermind")).parent
    done = subprocess.run(
        [tmp_path / "env/bin/grader", "check", "mastermind", "--html", "r.html"],
        cwd=work,
        capture_output=True,
        text=True,
    )
    assert done.stdout.startswith("Mastermind: 100 / 100"), done.stderr
    assert ".pegs" in (work / "r.html").read_text()
    assert not list((tmp_path / "env").rglob("mastermind.c"))


def test_a_check_starts_without_the_modules_that_it_seldom_or_only_later_needs():
    code = "import sys, grader.cli.check, grader.cli.checking; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "grader.batch.grading" in loaded
    assert not {"rich", "yaml", "tarfile", "zoneinfo", "compileall", "pygments"} & set(loaded)


def test_a_right_program_loads_nothing_for_failures_and_the_process_ends_in_order():
    code = (
        "import atexit, sys; from grader.cli import main; code = main();"
        "atexit.register(lambda: print(*sys.modules, end='')); sys.exit(code)"
    )
    program = ROOT / "reference/mastermind/mastermind.c"
    words = ["check", "mastermind", program, "--no-cache", "--min-score", "101"]
    done = subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith("Mastermind: 100 / 100")
    loaded = {name.removeprefix("grader.") for name in done.stdout.splitlines()[-1].split()}
    assert "checks.model.model_verdict" in loaded
    assert not {"checks.model.failures", "explain.diagnosis", "results.marks"} & loaded
