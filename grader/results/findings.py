"""What was found in one submission. It holds no points, so new points need no new run."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import force_setattr

from grader.results.pictures import Exhibit
from grader.results.walkthrough import Walkthrough
from grader.run.transcript import Chance
from grader.spec.meanings import Answer, fingerprint

Status = Literal["pass", "fail", "skip", "error"]
EDIT = "edit-"
"""Starts the kind of a place at which a change is proved to be enough."""
MESSAGE = "message: "
"""Starts the id of a cause that is a test's own `message`."""
_FAULTY = ("unset", "crash", "loop", "cause")


class Record(Struct, frozen=True, omit_defaults=True):
    """Something that is stored as JSON."""


class Cell(Record, frozen=True):
    """One square or peg of a drawing. `kind` is a list of class names for the spec's own CSS."""

    text: str = ""
    kind: str = ""


class Figure(Record, frozen=True):
    """A small drawing made by a referee: rows of cells, with a caption."""

    caption: str
    rows: tuple[tuple[Cell, ...], ...]
    kind: str = ""

    def __post_init__(self) -> None:
        """Takes lists for tuples, since a failure must be hashable, and refuses any other shape."""
        rows = tuple(self.rows)
        if not all(isinstance(row, list | tuple) for row in rows):
            raise TypeError("a Figure takes a list of rows, each of them a list of Cell")
        if not all(isinstance(cell, Cell) for row in rows for cell in row):
            raise TypeError("a Figure's rows hold Cell objects; write Cell(text) for each")
        force_setattr(self, "rows", tuple(map(tuple, rows)))


class Cause(Record, frozen=True):
    """A named mistake. Students who share an `id` are grouped on the class page."""

    id: str
    text: str


class Turn(Record, frozen=True):
    """What was printed, what should have been if that differs, and what was typed next."""

    printed: str
    expected: str | None = None
    typed: str | None = None
    skipped_before: int = 0
    """Turns left out of a long game just before this one."""


class Example(Record, frozen=True):
    """A game that shows a failure, with all that is needed to play it again."""

    turns: tuple[Turn, ...]
    moves: tuple[str, ...]
    chance: Chance
    ending: str = ""
    """How it ended, in words, if that is worth saying."""
    caption: str = ""
    setup: str = ""
    """The arguments, files and input that the program was given, in words."""
    arguments: tuple[str, ...] = ()
    input: str | None = None
    """Piped input, if it is short."""
    is_call: bool = False
    """Then `setup` holds its code."""
    program: str = ""
    """Which program it is of, where the spec names several."""
    forgiven: tuple[str, ...] = ()
    """The kinds of difference that cost nothing, as the spec names them."""


class Place(Record, frozen=True):
    """A line of the student's source, and what it has to do with a failure."""

    file: str
    line: int
    text: str = ""
    kind: str = ""
    step: int | None = None
    """The moment that it speaks of, as an index into the steps of the failing run's recording."""


class Question(Record, frozen=True):
    """A question for the instructor: do a program's own words mean what was due? Values are masked
    in both texts.
    """

    printed: str
    due: str
    replaces_message: bool = False
    """The program never prints the due text, so it loses wording whatever else it loses."""
    may_show_input: bool = False
    is_due_hidden: bool = False
    """Only hidden tests have the due text."""
    is_eliminated: bool = False
    """It can only mean what was due, and is taken to unless someone says otherwise."""
    suggested: str = ""
    """The expected text for which the spec lists some of these words."""
    answer: Answer = ""
    answered_by: tuple[str, ...] = ()
    """The spec, or markers' files. If there is no answer even so, they disagree."""

    @property
    def outcome(self) -> Answer:
        """Returns its answer, or what is taken for that. It is empty while the question is open."""
        is_presumed = self.is_eliminated and not self.answered_by
        return "same" if is_presumed else self.answer

    @property
    def key(self) -> tuple[str, str]:
        """Returns a key that is the same wherever these words stand in place of those."""
        return fingerprint(self.printed), fingerprint(self.due)


class Comparison(Record, frozen=True):
    """What a failed assertion compared. A side that is not known is empty."""

    call: str = ""
    """The code that gave the student's value."""
    actual: str = ""
    expected: str = ""


class Excerpt(Record, frozen=True):
    """A failed test's own lines."""

    file: str
    first_line: int
    lines: tuple[str, ...]
    failed_line: int = 0


class Failure(Record, frozen=True):
    summary: str
    cause: Cause | None = None
    example: Example | None = None
    figures: tuple[Figure, ...] = ()
    file: str = ""
    line: int = 0
    hidden: bool = False
    output: str = ""
    """What a test or a command said."""
    places: tuple[Place, ...] = ()
    """The best first. Where there are none, `file` and `line` may give one."""
    question: Question | None = None
    """It is a failure only if the instructor's answer makes it one."""
    excerpt: Excerpt | None = None
    comparison: Comparison | None = None
    history: tuple[Place, ...] = ()
    """The few steps that led to the wrong output, in the order of time."""
    walkthrough: Walkthrough | None = None
    shared_input: str = ""
    """A sentence on what the inputs of the failing tests have, and that of no passing one."""

    @property
    def shown_places(self) -> tuple[Place, ...]:
        if not self.places and self.file and self.line:
            return (Place(self.file, self.line),)
        return self.places

    @property
    def faulty_line(self) -> tuple[str, int] | None:
        """Returns the file and the line of its first place, if the mistake is known to be there."""
        # A suspect before a crash or an unset variable only leads up to it.
        first = next((one for one in self.shown_places if one.kind != "suspect"), None)
        if first and (first.kind in _FAULTY or first.kind.startswith(EDIT)):
            return first.file, first.line
        return None

    @property
    def mistake(self) -> object:
        """Returns a key that is the same for failures that are known to come from one mistake."""
        files = (
            self.shown_places[0].file if self.shown_places else self.file,
            self.excerpt.file if self.excerpt else "",
            self.example.program if self.example else "",
        )
        return self.faulty_line or (self.summary, self.line, *files)

    @property
    def length(self) -> float:
        return len(self.example.moves) if self.example else float("inf")


class Finding(Record, frozen=True):
    """The verdict on one item, or on one part of it."""

    status: Status
    failures: tuple[Failure, ...] = ()
    blocked_by: str = ""
    detail: str = ""
    """What was tried, or what went wrong on our side."""
    share: float = 0
    """Of the points, what is earned though it fails. With a bonus it is over 1, even in a pass."""
    is_undecided: bool = False
    """A skip that the evidence does not decide. It waits for the instructor.

    Its `failures`, if it has any, are the questions that would decide it.
    """


class Note(Record, frozen=True):
    """Advice that costs nothing."""

    id: str
    text: str
    for_instructor: bool = False
    """It is also counted on the class page."""


class Diagnostic(Record, frozen=True):
    """One message from the compiler."""

    level: Literal["error", "warning"]
    message: str
    file: str = ""
    line: int = 0
    advice: str = ""


class Examination(Record, frozen=True):
    findings: dict[str, Finding]
    notes: tuple[Note, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    compiler_log: str = ""
    review_flags: tuple[str, ...] = ()
    """What the grader cannot tell, for the instructor alone."""
    spec_warnings: tuple[str, ...] = ()
    """What the spec's author should know, whoever's work it was."""
    exhibits: tuple[Exhibit, ...] = ()
