"""The stored results: `results.json`. Every report is rendered from these alone."""

from pathlib import Path

import msgspec

from grader._version import __version__
from grader.errors import InputError
from grader.files import SIGNATURE, read_bytes
from grader.intake.submission import Ignored
from grader.judge.findings import Diagnostic, Failure, Note, Record, Status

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

    @property
    def is_required(self) -> bool:
        return self.gate or (self.max_score > 0 and not self.extra)


class Listing(Record, frozen=True):
    """A source file as text."""

    name: str
    text: str


class StudentResult(Record, frozen=True):
    """`score` is None while something needs a person: a grader error, or an ambiguity."""

    id: str
    score: Points | None
    max_score: Points
    report: str
    items: tuple[ItemResult, ...]
    name: str = ""
    earned: Points | None = None
    """The sum of the items, where a gate or a penalty made `score` differ from it."""
    problem: str = ""
    notes: tuple[Note, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    compiler_log: str = ""
    sources: tuple[Listing, ...] = ()
    ignored: tuple[Ignored, ...] = ()

    @property
    def has_error(self) -> bool:
        return any(item.status == "error" for item in self.items)

    @property
    def passed(self) -> bool:
        """Every required item passed. Extra credit and advice are not required."""
        return all(item.status == "pass" for item in self.items if item.is_required)

    @property
    def to_fix(self) -> list[ItemResult]:
        """Failed items, in the order that is best for the student to take them."""
        blockers = {item.blocked_by for item in self.items}

        def urgency(item: ItemResult) -> tuple[bool, bool, bool, float]:
            lost = item.max_score - (item.score or 0)
            return not item.gate, item.id not in blockers, not item.is_required, -lost

        return sorted((item for item in self.items if item.status == "fail"), key=urgency)


class Run(Record, frozen=True):
    """All that may differ between two gradings of the same input."""

    started: str
    seconds: float
    compiler: str
    sandbox: bool
    sanitizers: bool
    from_cache: int
    warnings: tuple[str, ...] = ()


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
    style: str = ""
    unassigned: tuple[Ignored, ...] = ()
    run: Run | None = None


def encode_results(results: Results) -> bytes:
    return msgspec.json.format(msgspec.json.encode(results), indent=1) + b"\n"


def read_results(path: str | Path) -> Results:
    """Reads a `results.json`, or the one in an output folder. Raises `InputError`."""
    file = Path(path, "results.json") if Path(path).is_dir() else Path(path)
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
