"""Grades programs whose marks are known, to show whether this machine gives the same."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from grader.batch.grading import grade_intake
from grader.batch.machine import own_machine
from grader.batch.settings import Settings
from grader.checks.loading import load_spec
from grader.languages import language_for
from grader.submission import Intake, SourceFile, Submission
from grader.text import listing

_FOLDER = Path(__file__).with_name("known")


class _Mistake(NamedTuple):
    """An edit of the right C program, and the one item that it costs."""

    title: str
    old: str
    new: str
    item: str


_MISTAKES = (
    _Mistake("a wrong answer", 'puts("No.")', 'puts("Yes.")', "play"),
    _Mistake("a misspelt prompt", '"Guess: "', '"guess: "', "wording"),
    _Mistake("no seed", "srand(time(NULL));", "", "secret"),
    _Mistake("an overrun", "seen[7]", "seen[6]", "memory"),
    _Mistake("a banned call", "    srand", 'strcpy(prompt, "Guess: "); srand', "no-copy"),
    _Mistake("an endless loop", "{ return 2", "{ while (n) {} return 2", "function"),
)


def wrong_marks(titles: Collection[str]) -> tuple[int, list[str]]:
    """Grades the known programs in these languages.

    Returns their number, and words for each that got other marks.
    """
    assignment = load_spec(_FOLDER)
    known = [
        one
        for one in _programs()
        if language_for(one[0].programs[0], assignment.spec).title in titles
    ]
    intake = Intake(tuple(submission for submission, _ in known))
    settings = Settings(use_cache=False, hints=False)
    results = grade_intake(assignment, own_machine(assignment, True), intake, settings)
    wrong = []
    for student, (_, due) in zip(results.students, known, strict=True):
        if (lost := [item.id for item in student.items if item.status != "pass"]) != due:
            wrong.append(
                f"{student.id} lost {listing(lost) or 'nothing'}, not {listing(due) or 'nothing'}"
            )
    return len(known), wrong


def _programs() -> Iterator[tuple[Submission, list[str]]]:
    def submission(title: str, name: str, text: str) -> Submission:
        return Submission(title, (SourceFile(name, text.encode()),), (name,))

    for path in sorted(_FOLDER.glob("[dD]ie.*")):
        yield submission(f"the right {path.name}", path.name, path.read_text()), []
    for title, old, new, item in _MISTAKES:
        text = (_FOLDER / "die.c").read_text().replace(old, new)
        yield submission(f"die.c with {title}", "die.c", text), [item]
