"""A small course with a manual item, and the ways to grade and mark it."""

import contextlib
import csv
import os
import signal
from pathlib import Path

from forked_command import ForkedCommand
from support import cli, students_in, wait_until, write

SPEC = """\
format: 1
name: double
language: python
rubric:
  - {id: compiles, check: compiles, gate: true}
  - id: doubles
    title: Doubles a number
    parts: [{id: small, points: 6}, {id: large, points: 4}]
  - {id: style, title: Style, check: manual, points: 5}
games:
  - {name: five, item: doubles/small, input: "5\\n", output: "10\\n"}
  - {name: many, item: doubles/large, input: "500\\n", output: "1000\\n"}
"""
AUTOMATIC = SPEC.replace("  - {id: style, title: Style, check: manual, points: 5}\n", "")
DEADLINE = "deadline: {due: 2031-03-04 23:59, zone: Europe/London, penalty_percent_per_day: 10}\n"
RIGHT = "n = int(input())\nprint(2 * n)\n"
HALF = "n = int(input())\nprint(2 * n % 1000)\n"
WRONG = "n = int(input())\nprint(3 * n)\n"
BROKEN = "print(\n"


def make_course(folder, programs, spec=SPEC):
    write(folder / "spec/spec.yaml", spec)
    for name, text in programs.items():
        write(folder / "class" / (name if "." in name else f"{name}/p.py"), text)
    return folder


def regrade(folder, *more):
    done = cli("grade", "spec", "class", "--out", "out", "--no-hints", *more, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def scores(folder):
    return {key: one["score"] for key, one in students_in(folder / "out").items()}


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grades(folder):
    return {row["id"]: row for row in rows(folder / "out/grades.csv")}


@contextlib.contextmanager
def marking(out, marker, *more, ending=signal.SIGINT):
    """Gives the link of a running `grader mark`."""
    words = ["mark", str(out), "--as", marker, "--no-browser", *map(str, more)]
    server = ForkedCommand(words, Path.cwd(), dict(os.environ))
    try:
        wait_until(lambda: server.out.read_text().count("\n") >= 2 or not server.process.is_alive())
        assert server.out.read_text().startswith("Marking as"), server.errors.read_text()
        yield server.out.read_text().splitlines()[1].strip()
    finally:
        if server.process.is_alive():
            os.kill(server.process.pid, ending)
        errors = server.finish(seconds=60).stderr
    assert "Traceback" not in errors, errors
