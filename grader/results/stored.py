"""The stored results: `results.json`. Every report is rendered from these alone."""

import hashlib
from pathlib import Path

import msgspec

from grader._version import __version__
from grader.errors import GraderError, InputError
from grader.files import SIGNATURE, read_bytes
from grader.results.findings import Diagnostic, Failure, Finding, Note, Place, Record, Status
from grader.results.overrides import MarkFile
from grader.results.pictures import Exhibit
from grader.submission import Absentee, Ignored, Origin

FORMAT = 1
GENERATOR = f"{SIGNATURE} {__version__}"
_MAX_BYTES = 4 << 30

Points = int | float


class PartResult(Record, frozen=True):
    id: str
    title: str
    status: Status
    score: Points | None
    max_score: Points
    is_overridden: bool = False
    automatic_score: Points | None = None
    comment: str = ""


class ItemResult(Record, frozen=True):
    """One rubric item. `score` is None when the grader, not the student, failed."""

    id: str
    status: Status
    score: Points | None
    max_score: Points
    title: str = ""
    gate: bool = False
    extra: bool = False
    parts: tuple[PartResult, ...] = ()
    failures: tuple[Failure, ...] = ()
    blocked_by: str = ""
    detail: str = ""
    is_manual: bool = False
    """Decided later: by a person, or by tests that this copy of the spec lacks."""
    is_waived: bool = False
    is_overridden: bool = False
    automatic_score: Points | None = None
    """What the grader gave, where the instructor set another score."""
    comment: str = ""
    places: tuple[Place, ...] = ()
    """The lines that its failures point at, the best first."""
    automatic_status: Status | None = None
    automatic_detail: str = ""
    marked_by: str = ""
    is_undecided: bool = False
    """The grader cannot tell whether all of it is right, so it waits for the instructor."""
    findings: tuple[Finding, ...] = ()
    """Kept if they hold questions, so that any answers can be applied to them."""
    waived_by: str = ""
    is_partly_marked: bool = False
    """Some parts have a mark, but one that is undecided has none."""

    @property
    def questions(self) -> list[Failure]:
        """Returns the failures whose questions decide it, whether or not they are answered yet."""
        undecided = (finding for finding in self.findings if finding.is_undecided)
        return [failure for finding in undecided for failure in finding.failures]

    @property
    def beyond_parts(self) -> float:
        """Returns what a person added to the sum of its parts."""
        return (
            round((self.score or 0) - sum(one.score or 0 for one in self.parts), 4)
            if self.parts and self.is_overridden
            else 0
        )

    @property
    def awaits_marking(self) -> bool:
        return self.is_manual and not self.is_overridden

    @property
    def awaits_decision(self) -> bool:
        """Says whether it is unmarked, and undecided in a way that can move the score."""
        is_counted = self.max_score > 0 or self.gate
        is_marked = self.is_overridden and not self.is_partly_marked
        return self.is_undecided and is_counted and not (is_marked or self.is_waived)

    @property
    def closes_gate(self) -> bool:
        has_some = self.is_overridden and bool(self.score)
        return (
            self.gate
            and self.status != "pass"
            and not (self.is_waived or self.awaits_marking or has_some)
        )

    @property
    def is_required(self) -> bool:
        is_counted = self.max_score > 0 and not self.extra and not self.awaits_marking
        return is_counted or (self.gate and not self.is_waived and not self.awaits_marking)


class Lateness(Record, frozen=True):
    due: str
    submitted: str | None = None
    days: int = 0
    percent: float = 0
    is_extended: bool = False
    is_waived: bool = False
    waived_percent: float = 0
    comment: str = ""
    waived_by: str = ""


class Comment(Record, frozen=True):
    """A marker's, on a line or on the whole. Its points count once, on however many lines it stands."""

    id: str
    text: str
    item: str = ""
    points: Points = 0
    file: str = ""
    line: int = 0
    is_uncounted: bool = False
    """Its points are not in the score: one was typed, or the item has no agreed mark."""
    is_outdated: bool = False
    """Its line is one of work that has since been replaced."""

    @property
    def place(self) -> tuple[str, str, int]:
        return self.id, self.file, self.line


class Listing(Record, frozen=True):
    """A source file as text."""

    name: str
    text: str
    handed_in_as: str = ""
    """If it was moved: where it was handed in, from the program's folder there."""


class StudentResult(Record, frozen=True):
    """One student's result.

    `score` is None while something needs a person: a grader error, or an ambiguity.
    """

    id: str
    score: Points | None
    max_score: Points
    report: str
    items: tuple[ItemResult, ...]
    name: str = ""
    earned: Points | None = None
    """The sum of the items, where a gate or a penalty made `score` differ from it."""
    path: str = ""
    """The program, relative to the student's own folder."""
    problem: str = ""
    notes: tuple[Note, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    compiler_log: str = ""
    sources: tuple[Listing, ...] = ()
    ignored: tuple[Ignored, ...] = ()
    comment: str = ""
    concern: str = ""
    """For the instructor alone."""
    lateness: Lateness | None = None
    origin: Origin = Origin()
    doubts: tuple[str, ...] = ()
    """What the games could not show, for the instructor alone."""
    is_ambiguous: bool = False
    is_draft: bool = False
    """The LMS has it as never handed in, and nobody has accepted it."""
    comments: tuple[Comment, ...] = ()
    conflicts: tuple[str, ...] = ()
    """Marks that cannot all hold. The score waits for them."""
    outdated: tuple[str, ...] = ()
    """The files whose marks were given to work that has since been replaced."""
    other_attempt: Points | None = None
    """The most that another attempt could score, if this one was chosen with questions on it."""
    accepted_by: str = ""
    """Who accepted its draft."""
    exhibits: tuple[Exhibit, ...] = ()

    @property
    def work(self) -> str:
        """Returns a stamp of the sources.

        It starts with a letter, so that no spreadsheet reads a number.
        """
        texts = sorted(one.text for one in self.sources)
        return "w" + hashlib.sha256(msgspec.json.encode(texts)).hexdigest()[:10]

    @property
    def cancelled_marks(self) -> float:
        """Returns the points from a person that a gate takes away."""
        if not any(item.closes_gate for item in self.items):
            return 0
        return sum(item.score or 0 for item in self.items if item.is_overridden)

    @property
    def late_percent(self) -> float:
        return self.lateness.percent if self.lateness else 0

    @property
    def is_final(self) -> bool:
        """Says whether the score may go into a gradebook."""
        is_waiting = any(item.awaits_marking or item.awaits_decision for item in self.items)
        return self.score is not None and not (is_waiting or self.outdated or self.is_outscored)

    @property
    def is_outscored(self) -> bool:
        """Says whether answers have left this attempt below another.

        The next grading will take that one.
        """
        if self.other_attempt is None or any(item.awaits_decision for item in self.items):
            return False
        by_hand = sum(
            (item.score or 0) - (item.automatic_score or 0)
            for item in self.items
            if item.is_overridden
        )
        return (self.score or 0) - by_hand < self.other_attempt

    @property
    def has_error(self) -> bool:
        return any(item.status == "error" for item in self.items)

    @property
    def passed(self) -> bool:
        """Says whether every required item passed. Extra credit and advice are not required."""
        return all(item.status == "pass" for item in self.items if item.is_required)

    @property
    def to_fix(self) -> list[ItemResult]:
        """Returns the items that have failures to show, in the best order for the student."""
        blockers = {item.blocked_by for item in self.items}

        def urgency(item: ItemResult) -> tuple[float, ...]:
            lost = item.max_score - (item.score or 0)
            comes_later = not item.closes_gate, item.id not in blockers, not item.is_required
            return *comes_later, all(one.hidden for one in item.failures), -lost

        shown = (i for i in self.items if i.status == "fail" or (i.status == "skip" and i.failures))
        return sorted(shown, key=urgency)


class ScoreChange(Record, frozen=True):
    student: str
    before: Points | None
    after: Points | None
    reason: str


class Run(Record, frozen=True):
    """All that may differ between two gradings of the same input."""

    started: str
    seconds: float
    compiler: str
    sandbox: bool
    sanitizers: bool
    from_cache: int
    warnings: tuple[str, ...] = ()
    changes: tuple[ScoreChange, ...] = ()
    overrides: str = ""
    roster: str = ""
    column: str | None = None
    more_overrides: tuple[str, ...] = ()
    given: dict[str, MarkFile] | None = None
    """What the overrides held, since a marker has only the output folder."""


class Results(Record, frozen=True):
    format: int
    generator: str
    spec: str
    seed: int
    students: tuple[StudentResult, ...]
    title: str = ""
    language: str = "c"
    spec_argument: str = ""
    """How the commands in reports name the spec."""
    is_own_check: bool = False
    """Then each `path` is as the user gave it."""
    style: str = ""
    unassigned: tuple[Ignored, ...] = ()
    absent: tuple[Absentee, ...] = ()
    run: Run | None = None
    unused_marks: tuple[str, ...] = ()


def encode_results(results: Results) -> bytes:
    return msgspec.json.format(msgspec.json.encode(results), indent=1) + b"\n"


def results_file(path: Path) -> Path:
    return path / "results.json" if path.is_dir() else path


def read_results(path: str | Path) -> Results:
    """Reads a `results.json`, or the one in an output folder. Raises `InputError`."""
    file = results_file(Path(path))
    data = read_bytes(file, _MAX_BYTES)
    try:
        version = msgspec.json.decode(data, type=_Versioned).format
        if version != FORMAT:
            raise InputError(f"{file}: format {version} needs a newer grader than this one")
        return msgspec.json.decode(data, type=Results)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{file}: this is not a results file: {error}") from None


class _Versioned(Record, frozen=True):
    format: int


def only_student(results: Results) -> StudentResult:
    """Returns the result of a run on one submission. Raises if it reached no verdict."""
    student = results.students[0]
    if student.has_error:
        raise GraderError(next(item.detail for item in student.items if item.status == "error"))
    return student
