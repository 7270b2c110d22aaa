"""Reads a folder of tests as a course keeps it: pairs of input and output, or a suite's files."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from grader.errors import InputError
from grader.text import listing

_INPUTS = ("in", "input", "inputs", "stdin", "inp")
_OUTPUTS = (
    "out",
    "output",
    "outputs",
    "ans",
    "answer",
    "answers",
    "expected",
    "exp",
    "stdout",
    "sol",
    "ok",
)
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")


def files_under(path: Path) -> list[Path]:
    """Returns the files in a folder, without hidden ones, and with 2 before 10."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(f"{path}: there is no such file or folder.")
    found = (one for one in path.rglob("*") if one.is_file())
    kept = (
        one
        for one in found
        if not any(
            part.startswith((".", "__")) and part != "__init__.py"
            for part in one.relative_to(path).parts
        )
    )
    return sorted(kept, key=lambda one: re.sub(r"\d+", lambda n: n[0].zfill(12), str(one)))


def pairs_in(folder: Path, files: Sequence[Path]) -> dict[str, tuple[Path, Path]]:
    """Returns each test's input and output, by a name for it. Their paths differ in one kind of word."""
    sides = defaultdict[tuple[str, ...], tuple[list[Path], list[Path]]](lambda: ([], []))
    for path in files:
        words = [word.lower() for word in _WORDS.findall(path.relative_to(folder).as_posix())]
        # The last such word decides, so that `input/3.out` is an output.
        if roles := [word for word in words if word in _INPUTS + _OUTPUTS]:
            key = tuple(word for word in words if word not in (*_INPUTS, *_OUTPUTS, "txt"))
            inputs, outputs = sides[key]
            if roles[-1] in _OUTPUTS:
                outputs.append(path)
            else:
                inputs.append(path)
    if not any(inputs for inputs, _ in sides.values()):
        raise InputError(
            f"{folder}: there is no test here. Input has a name like 1.in, in.1.txt or input_001.txt."
        )
    pairs = {}
    for key, (inputs, outputs) in sides.items():
        if not inputs:
            raise InputError(
                f"{outputs[0]}: there is no input for it, with a name that differs only in saying so"
            )
        if len(inputs) > 1 or len(outputs) != 1:
            rivals = listing([one.name for one in (*inputs[1:], *outputs)])
            problem = (
                f"it could go with {rivals}; keep just one output for each input"
                if rivals
                else "there is no output for it"
            )
            raise InputError(f"{inputs[0]}: {problem}")
        is_plain = inputs[0].suffix.lower() == ".in" and inputs[0].parent == outputs[0].parent
        plain = PurePosixPath(inputs[0].relative_to(folder)).with_suffix("")
        pairs[str(plain) if is_plain else "-".join(key) or "test"] = inputs[0], outputs[0]
    return pairs
