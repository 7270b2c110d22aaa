"""Proves edits: they are written into the real source, which is then graded from the start."""

import contextlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.explain.edits.kinds import OF_TEXT
from grader.explain.further_tests import Reference
from grader.explain.probed import Subject
from grader.judge.retries import GradingPass
from grader.languages.debugging import Debuggable
from grader.languages.source import Edit
from grader.results.questions import settled
from grader.run.runner import Runner
from grader.run.transcript import Game
from grader.submission import Submission
from grader.text import decode

# An edit is written in with no care for how it looks.
_OF_LAYOUT = re.compile(r"does not guard|misleading indentation|empty body")
_MAX_SANITIZED_GAMES = 8


class Prover(NamedTuple):
    """What proving an edit needs from the grading of a class."""

    regrade: Callable[[Submission], contextlib.AbstractContextManager[GradingPass | None]]
    """Judges a changed copy as the program itself was judged. None if it does not compile."""
    reference: Reference


def checks_passed(
    subject: Subject,
    attempt: GradingPass,
    edits: Sequence[Edit],
    mended: Sequence[Game],
    prover: Prover,
) -> set[str]:
    """Returns the checks that pass with the edits; none if they bring a warning or a memory error."""
    with prover.regrade(_edited(subject, attempt.variant.work.submission, edits)) as graded:
        if graded is None or _warnings(graded) - _warnings(attempt):
            return set()
        if _may_overrun_unseen(subject, edits):
            games = [game for game in mended if not game.call][:_MAX_SANITIZED_GAMES]
            spoilt = _first_memory_error(graded, games)
            if spoilt and not _first_memory_error(attempt, [spoilt]):
                return set()
        findings = graded.examination.findings
        return {name for name, one in findings.items() if settled(one).status == "pass"}


def _edited(subject: Subject, submission: Submission, edits: Sequence[Edit]) -> Submission:
    texts = {
        subject.shown_name(source.name): source.changed(changes).encode("latin-1")
        for source in subject.sources
        if (changes := [change for one in edits if one.source is source for change in one.changes])
    }
    files = (replace(one, data=texts.get(one.name, one.data)) for one in submission.files)
    return replace(submission, files=tuple(files))


def _warnings(graded: GradingPass) -> Counter[str]:
    work = graded.variant.work
    found = work.build.diagnostics(work.compiled.log) if work.build and work.compiled else ()
    return Counter(one.message for one in found if not _OF_LAYOUT.search(one.message))


def _may_overrun_unseen(subject: Subject, edits: Sequence[Edit]) -> bool:
    """Says whether the sanitizers are worth a build. With a memory item, grading has used them."""
    if subject.build.spec.item_checking("memory") or all(one.kind in OF_TEXT for one in edits):
        return False
    types = (one.type for source in subject.sources for one in source.variables)
    return any(re.search(r"\[|\*$|vector|string", one) for one in types)


def _first_memory_error(graded: GradingPass, games: Sequence[Game]) -> Game | None:
    build = graded.variant.build
    sanitized = build.sanitized_now() if games and isinstance(build, Debuggable) else None
    if not (sanitized and sanitized.executable):
        return None
    with Runner(sanitized.executable, graded.variant.options) as runner:
        played = runner.play_all(games)
    return next((t.game for t in played if sanitized.error_in(decode(t.sanitizer_report))), None)
