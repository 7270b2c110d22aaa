"""Weighs how easily edits could have mended their tests by chance.

Of hundreds of edits, some will happen to give one right answer. So an edit must bring right more
answers the rarer such a mistake is, and the more freely it can be tuned to fit them.
"""

import enum
from collections import Counter
from collections.abc import Collection

from grader.explain.causes.naming import Named
from grader.explain.causes.table import WHATEVER_THE_BOUNDS
from grader.explain.edits.kinds import FIT_ANY_ANSWER, OF_TEXT
from grader.explain.edits.ranking import Candidate
from grader.explain.further_tests import Agreement
from grader.explain.history.outline import outline_of
from grader.explain.probed import Subject
from grader.explain.search import Trial
from grader.languages.source import Edit
from grader.run.transcript import Transcript
from grader.source.tree import LOOPS

_COMMON = 0.7
_LATE_IN_THE_SEARCH = 200
_WORDS_FOR_AN_ANSWER, _REPEATS_FOR_AN_ANSWER, _RIGHT_TESTS_FOR_AN_ANSWER = 4, 3, 8
_MENDED_FOR_EACH_LEFT = 3


class Standing(enum.Enum):
    SOUND = enum.auto()
    INCOMPLETE = enum.auto()
    """It mends a mistake, but the reference shows that more is wrong. Another may do better."""
    REFUSED = enum.auto()
    """The evidence is against it, or too little speaks for it."""


def standing_of(trial: Trial, agreement: Agreement | None) -> Standing:
    if _spoils_right_tests(trial) or (agreement and _is_refuted(trial, agreement)):
        return Standing.REFUSED
    if agreement is None and _needs_a_reference(trial):
        return Standing.REFUSED
    if _answers_mended(trial, agreement) < _answers_needed(trial, agreement):
        return Standing.REFUSED
    is_whole = agreement is None or not agreement.wrong or trial.others
    return Standing.SOUND if is_whole else Standing.INCOMPLETE


def works_around(subject: Subject, candidate: Candidate, causes: Collection[Named]) -> bool:
    """Says whether an edit could pass by keeping the tests from a named mistake, and leave that in.

    It tunes how often a loop around the mistake goes round, or makes elsewhere a swap that is undone.
    """
    statement, kind = outline_of(subject)[candidate.site], candidate.edit.kind
    file = subject.shown_name(statement.site.source.name)
    named = [one for one in causes if one.place.file == file and one.place.line != statement.line]
    if statement.node.type in LOOPS and kind in (*FIT_ANY_ANSWER, "operator"):
        lines = range(statement.line, statement.node.end_point[0] + 2)
        return any(one.place.line in lines and one.cause.id in WHATEVER_THE_BOUNDS for one in named)
    return kind == "order" and any(one.cause.id == "swapped-back" for one in named)


def _needs_a_reference(trial: Trial) -> bool:
    """Says whether a rare edit leaves tests wrong. Only further input tells that from luck."""
    return bool(trial.others) and not all(
        _is_common(edit) or edit.kind in OF_TEXT for edit in trial.edits
    )


def _spoils_right_tests(trial: Trial) -> bool:
    """Says whether an edit changes what right tests work out, or adds words to what they print.

    A loose test may let that pass.
    """
    if not any(edit.kind in OF_TEXT for edit in trial.edits):
        return trial.changes_right_output
    texts = (
        (edit.source.text[start:end].strip("\"'"), new)
        for edit in trial.edits
        for start, end, new in edit.changes
        if edit.kind == "text"
    )
    return trial.kept > 0 and any(
        old in new and len(new.split()) > len(old.split()) + 1 for old, new in texts
    )


def _is_refuted(trial: Trial, agreement: Agreement) -> bool:
    if agreement.broken:
        return True
    if trial.others or agreement.mended >= _MENDED_FOR_EACH_LEFT * agreement.wrong:
        return False
    return bool(agreement.changed) or not all(map(_is_common, trial.edits))


def _is_common(edit: Edit) -> bool:
    # An error for an empty list is rarely met by chance, though guards are tried late.
    return edit.kind == "guard" or edit.weight >= _COMMON


def _answers_needed(trial: Trial, agreement: Agreement | None) -> float:
    needed = 0.0
    for number, edit in zip(trial.numbers, trial.edits, strict=True):
        # In real programs with no reference to refute them, these are the kinds that pass by luck.
        # A bound that is off by one is mostly true.
        if agreement is None and edit.kind in {*FIT_ANY_ANSWER, "operator"} - {"bound"}:
            needed += 1.5
        if _is_common(edit):
            needed += 1
        else:
            needed += 3.5 if edit.kind in FIT_ANY_ANSWER else 2
            needed += 0.5 * (number > _LATE_IN_THE_SEARCH)
    return needed


def _answers_mended(trial: Trial, agreement: Agreement | None) -> float:
    """Returns the evidence for edits, in units of one short answer that has come right."""
    sizes = {
        after.outputs: _words_changed(test.played, after) for test, after in trial.mended.items()
    }
    answers = sum(min(max(size / _WORDS_FOR_AN_ANSWER, 1), 3) for size in sizes.values())
    answers += (len(trial.mended) - len(sizes)) / _REPEATS_FOR_AN_ANSWER
    answers += min(trial.kept / _RIGHT_TESTS_FOR_AN_ANSWER, 1)
    if agreement and not agreement.wrong:
        answers += min(agreement.kept / _RIGHT_TESTS_FOR_AN_ANSWER, 1)
    return answers + (agreement.mended / _REPEATS_FOR_AN_ANSWER if agreement else 0)


def _words_changed(before: Transcript, after: Transcript) -> int:
    """Returns how many values are new in the output. Fixed words come right all at once."""
    old, new = (Counter(b" ".join(one.outputs).split()) for one in (before, after))
    return sum(any(chr(byte).isdigit() for byte in word) for word in new - old)
