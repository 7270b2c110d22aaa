"""What an output folder remembers from the last grading into it."""

import contextlib
from pathlib import Path

import msgspec

from grader.errors import InputError
from grader.files import check_replaceable, write_whole
from grader.results.findings import Record
from grader.results.stored import Results, read_results

FORMAT = 1
_ROSTER = ".grader/roster"
_FILE = ".grader/options.json"


class Options(Record, frozen=True):
    """The options of the last grading, which `results.json` holds too.

    Forgetting one would lift penalties or undo overrides.
    """

    format: int
    spec: str
    roster: str = ""
    column: str | None = None
    overrides: str = ""
    more_overrides: tuple[str, ...] = ()


def recall(out: Path) -> tuple[Results | None, Options | None, list[str]]:
    """Returns the last results and options, and a warning if some are lost. Raises `InputError`."""
    stored = out / "results.json"
    if stored.exists():
        check_replaceable(stored)
        try:
            results = read_results(stored)
        except InputError as error:
            raise InputError(
                f"{error}. It is left as it is; to grade here anyway, move it away."
            ) from None
        return results, _options_in(results), []
    if not (out / ".grader/written").exists():
        return None, None, []
    lost = f"{stored} is missing, so changed scores cannot be listed."
    with contextlib.suppress(OSError, ValueError):
        options = msgspec.json.decode((out / _FILE).read_bytes(), type=Options)
        if options.format == FORMAT:
            return None, options, [f"{lost} The last roster and overrides still apply."]
    return (
        None,
        None,
        [f"{lost} Any --roster and --overrides given before are forgotten; give them again."],
    )


def remember(out: Path, results: Results) -> None:
    write_whole(out / _FILE, msgspec.json.encode(_options_in(results)))


def _options_in(results: Results) -> Options:
    run = results.run
    if run is None:
        return Options(FORMAT, results.spec)
    return Options(FORMAT, results.spec, run.roster, run.column, run.overrides, run.more_overrides)


def keep_roster(out: Path, roster: Path | None) -> None:
    """Copies the roster into the output folder.

    A marker has only that folder, and the upload must follow their marks.
    """
    kept = roster and out / f"{_ROSTER}{roster.suffix.lower()}"
    if roster and kept:
        write_whole(kept, roster.read_bytes())
    for old in (one for one in out.glob(f"{_ROSTER}*") if one != kept):
        old.unlink()


def kept_roster(out: Path) -> Path | None:
    return next(out.glob(f"{_ROSTER}*"), None)
