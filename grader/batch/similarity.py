"""Hands the stored sources to compare50. What it finds is never read back into any score."""

import importlib.util
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from grader.errors import GraderError, InputError
from grader.files import SIGNATURE, read_bytes
from grader.results.stored import Results
from grader.text import decode, to_utf8

FOLDER = "similarity"
_MAX_HANDOUT_BYTES = 1 << 20


def compare_submissions(results: Results, out: Path, handed_out: Sequence[Path]) -> None:
    if importlib.util.find_spec("compare50") is None:
        raise InputError("This needs compare50: install the grader with its [similarity] extra.")
    target = out / FOLDER
    if target.exists() and not (target / f".{SIGNATURE}").exists():
        raise InputError(
            f"{target}: grader did not write this, and will not replace it; move it first"
        )
    students = [student for student in results.students if student.sources]
    if len(students) < 2:
        raise InputError(f"{out}: there are fewer than two programs to compare.")
    with tempfile.TemporaryDirectory(dir=out / ".grader") as name:
        work = Path(name).resolve()
        # Under their reports' names, which are safe in any page or command.
        folders = [f"./{Path(student.report).stem}" for student in students]
        for folder, student in zip(folders, students, strict=True):
            (work / folder).mkdir()
            for number, source in enumerate(student.sources, 1):
                (work / folder / f"file{number}{_suffix(source.name)}").write_text(
                    source.text, "utf-8"
                )
        given = [
            f"handed-out.{number}{_suffix(path.name)}" for number, path in enumerate(handed_out)
        ]
        for copy, path in zip(given, handed_out, strict=True):
            (work / copy).write_text(decode(to_utf8(read_bytes(path, _MAX_HANDOUT_BYTES))), "utf-8")
        command = [sys.executable, "-m", "compare50", *folders, "-o", ".out"]
        if given:
            command += ["-d", *given]
        done = subprocess.run(
            command, cwd=work, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        if not (work / ".out/index.html").exists():
            raise GraderError(f"compare50 stopped: {(done.stdout + done.stderr).strip()[-300:]}")
        (work / ".out" / f".{SIGNATURE}").touch()
        shutil.rmtree(target, ignore_errors=True)
        (work / ".out").rename(target)


def _suffix(name: str) -> str:
    return re.sub(r"[^a-z.]", "", Path(name).suffix.lower())
