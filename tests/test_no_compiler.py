"""A self-check of Python or Java on a machine with no C compiler."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from support import (
    GRADER,
    ROOT,
    cli,
    need,
    processes_under,
    slow_case,
    wait_until,
    write,
    write_spec,
)

SPEC = """\
format: 1
name: limits
language: python
file: work.py
limits: {cpu_seconds: 0.5, wall_seconds: 1, memory_mb: 128, processes: 4}
rubric:
  - {id: right, points: 1}
  - {id: leaves, points: 1}
  - {id: spins, points: 1}
  - {id: grows, points: 1}
  - {id: crowds, points: 1}
  - {id: called, points: 1}
  - {id: suite, points: 1}
games:
  - {name: right, item: right, input: "right\\n", output: "ok\\n"}
  - {name: leaves, item: leaves, input: "leave\\n", output: "ok\\n"}
  - {name: spins, item: spins, input: "spin\\n", output: "ok\\n"}
  - {name: grows, item: grows, input: "grow\\n", output: "ok\\n"}
  - {name: crowds, item: crowds, input: "crowd\\n", output: "ok\\n"}
calls:
  - {item: called, call: twice(2), returns: "4"}
suites:
  - {item: suite, runner: pytest, files: [test_work.py]}
"""
WORK = """\
import itertools, os, threading

def twice(n):
    return 2 * n

if __name__ == "__main__":
    word = input()
    if word == "leave" and os.fork() == 0:
        os.setsid()
        threading.Event().wait(60)
    if word == "spin":
        for n in itertools.count():
            pass
    if word == "grow":
        block = b"x" * (200 << 20)
    if word == "crowd":
        for _ in range(5):
            if os.fork() == 0:
                threading.Event().wait(60)
        os.wait()
    print("ok")
"""


@pytest.fixture
def bare(tmp_path):
    """The environment of a machine with no compiler, on which the grader has never run."""
    (tmp_path / "tmp").mkdir()
    folders = {"PATH": "bin", "GRADER_CACHE": "cache", "TMPDIR": "tmp"}
    return {"CC": "", "CXX": "", **{key: str(tmp_path / name) for key, name in folders.items()}}


def marks(done):
    return re.findall(r"(?m)^ *([✓✗○?!]) +(\S+)", done.stdout)


def test_limits_hold_and_nothing_is_left(tmp_path, bare):
    spec = write_spec(tmp_path, SPEC)
    tests = "from work import twice\n\ndef test_twice():\n    assert twice(3) == 6\n"
    write(spec.with_name("test_work.py"), tests)
    work = write(tmp_path / "own/work.py", WORK)
    done = cli("check", spec, work, "--no-hints", env=bare, fresh=True)
    assert "".join(sign for sign, _ in marks(done)) == "✓✓✗✗✗✓✓", done.stdout + done.stderr
    said = " ".join((done.stdout + done.stderr).split())
    assert said.count("no sandbox") == 1 and "needs a C compiler" in said
    assert "128 MB" in said and "processes" in said, said
    assert not processes_under(tmp_path / "tmp")


def test_a_class_is_refused_and_c_is_told_what_it_lacks(tmp_path, bare):
    write(tmp_path / "class/ann/guess.c", "int main(void) {}")
    done = cli("grade", "guess", "class", cwd=tmp_path, env=bare)
    assert done.returncode == 2 and "C compiler" in done.stderr and "--no-sandbox" in done.stderr
    done = cli("check", "guess", "class/ann", cwd=tmp_path, env=bare)
    assert done.returncode == 2 and "No C compiler was found" in done.stderr


@pytest.mark.slow
def test_a_killed_grader_leaves_nothing(tmp_path, bare):
    spec = write_spec(tmp_path, SPEC.partition("calls:")[0].replace("0.5", "50"))
    spec.write_text(re.sub(r".*id: (called|suite).*\n", "", spec.read_text()))
    started = tmp_path / "started"
    work = write(tmp_path / "own/work.py", f"open({str(started)!r}, 'w')\nsum(range(10**11))\n")
    with subprocess.Popen([*GRADER, "check", spec, work], env={**os.environ, **bare}) as grader:
        wait_until(started.exists)
        grader.kill()
    wait_until(lambda: not processes_under(tmp_path / "tmp"), 10)


@pytest.mark.parametrize(
    "name, suffix",
    [slow_case("nim", "py"), slow_case("toolbox", "java"), slow_case("guess", "java")],
)
def test_a_model_answer_gets_full_marks(name, suffix, bare):
    java_home = str(Path(need("javac")).resolve().parent.parent)
    program = ROOT / "reference" / name / f"{name}.{suffix}"
    done = cli("check", name, program, env={**bare, "JAVA_HOME": java_home}, fresh=True)
    assert done.returncode == 0 and "no sandbox" in done.stderr, done.stdout + done.stderr
