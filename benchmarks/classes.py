"""Classes to grade, made from the sample programs. No two submissions are the same."""

import itertools
import subprocess
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "reference/mastermind/mastermind.c"


def write_class(folder: Path, programs: list[Path], size: int) -> Path:
    for number, program in zip(range(size), itertools.cycle(programs)):
        (folder / f"s{number}").mkdir(parents=True)
        own_line = b"\nint student_number = %d;\n" % number
        (folder / f"s{number}" / program.name).write_bytes(program.read_bytes() + own_line)
    return folder


def mixed_programs(assignment: str) -> list[Path]:
    """Two correct programs to each faulty one. Only those that plain gcc builds, for the floor's sake."""
    samples = ROOT / "submissions" / assignment
    verdicts = yaml.safe_load(samples.with_suffix(".expected.yaml").read_text())["programs"]
    correct: list[Path] = []
    faulty: list[Path] = []
    for name in verdicts:
        program = next((samples / name).iterdir())
        command = ["gcc", "-w", "-x", "c", str(program), "-lm", "-o", "/dev/null"]
        if subprocess.run(command, capture_output=True).returncode == 0:
            (correct if name.startswith("correct") else faulty).append(program)
    right = itertools.cycle(correct)
    return [program for wrong in faulty for program in (next(right), next(right), wrong)]
