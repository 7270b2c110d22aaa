"""Weighs how easily edits could have mended their tests by chance.

Of hundreds of edits, some will happen to give one right answer. So an edit must bring right more
answers the rarer such a mistake is, and the more freely it can be tuned to fit them. Evidence is
counted in answers: one is a short answer that has come right. `_NEEDS` says how much each kind needs.
"""

import enum
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from grader.explain.causes.naming import Named
from grader.explain.causes.table import WHATEVER_THE_BOUNDS
from grader.explain.edits.kinds import OF_TEXT
from grader.explain.edits.ranking import Candidate
from grader.explain.further_tests import Agreement
from grader.explain.history.outline import outline_of
from grader.explain.probed import Subject
from grader.explain.search import Trial
from grader.languages.source import Edit
from grader.run.transcript import Transcript
from grader.source.tree import LOOPS

_COMMON = 0.7
"""The weight from which an edit undoes a common slip."""
_ANSWERS_IF_COMMON = 1
_LATE_IN_THE_SEARCH, _MORE_IF_LATE = 200, 0.5
_WORDS_FOR_AN_ANSWER, _REPEATS_FOR_AN_ANSWER, _RIGHT_TESTS_FOR_AN_ANSWER = 4, 3, 8
_MENDED_FOR_EACH_LEFT = 3


class _Needs(NamedTuple):
    """The evidence that a kind of edit needs."""

    answers_if_rare: float = 2
    more_without_a_reference: float = 0
    """It is set for the kinds that pass by luck in real programs, when nothing can refute them."""
    counts_as_common: bool = False
    """Whatever its weight."""
    hides_in_its_loop: Collection[str] = ()
    """Mistakes in a loop's body that such an edit of the loop's head can keep the tests from."""
    hides_anywhere: Collection[str] = ()


_FITS_ANY_ANSWER = _Needs(
    answers_if_rare=3.5, more_without_a_reference=1.5, hides_in_its_loop=WHATEVER_THE_BOUNDS
)
_NEEDS = {
    # These tune a number, or take work away.
    "constant": _FITS_ANY_ANSWER,
    "not-constant": _FITS_ANY_ANSWER,
    "term": _FITS_ANY_ANSWER,
    "extra": _FITS_ANY_ANSWER,
    "limit": _FITS_ANY_ANSWER,
    "result": _FITS_ANY_ANSWER,
    # A bound that is off by one is mostly true, even with no reference.
    "bound": _Needs(answers_if_rare=3.5, hides_in_its_loop=WHATEVER_THE_BOUNDS),
    "operator": _Needs(more_without_a_reference=1.5, hides_in_its_loop=WHATEVER_THE_BOUNDS),
    # It can make elsewhere the swap that a loop undoes.
    "order": _Needs(hides_anywhere=("swapped-back",)),
    # Guards are tried late, but an error for an empty list is rarely met by chance.
    "guard": _Needs(counts_as_common=True),
}


class Standing(enum.Enum):
    """How far the evidence supports a repair."""

    SOUND = enum.auto()
    INCOMPLETE = enum.auto()
    """It mends a mistake, but the reference shows that more is wrong. Another may do better."""
    REFUSED = enum.auto()
    """The evidence is against it, or too little speaks for it."""


def standing_of(trial: Trial, agreement: Agreement | None) -> Standing:
    """Weighs a trial. `agreement` is None if the reference cannot be asked."""
    if _spoils_right_tests(trial) or (agreement and _is_refuted(trial, agreement)):
        return Standing.REFUSED
    if agreement is None and _needs_a_reference(trial):
        return Standing.REFUSED
    if _answers_mended(trial, agreement) < _answers_needed(trial, agreement):
        return Standing.REFUSED
    is_whole = agreement is None or not agreement.wrong or trial.others
    return Standing.SOUND if is_whole else Standing.INCOMPLETE


def hides_a_mistake(subject: Subject, candidate: Candidate, causes: Collection[Named]) -> bool:
    """Says whether an edit could pass by keeping the tests from a named mistake on another line."""
    statement, needs = outline_of(subject)[candidate.site], _needs(candidate.edit)
    file = subject.shown_name(statement.site.source.name)
    last_line = statement.node.end_point[0] + 1
    for cause, place in causes:
        if place.file != file or place.line == statement.line:
            continue
        is_in_its_loop = statement.node.type in LOOPS and statement.line < place.line <= last_line
        if cause.id in needs.hides_anywhere:
            return True
        if is_in_its_loop and cause.id in needs.hides_in_its_loop:
            return True
    return False


def _needs(edit: Edit) -> _Needs:
    return _NEEDS.get(edit.kind, _Needs())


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
    """Says whether further input speaks against the edits."""
    if agreement.broken:
        return True
    if trial.others or agreement.mended >= _MENDED_FOR_EACH_LEFT * agreement.wrong:
        return False
    return bool(agreement.changed) or not all(map(_is_common, trial.edits))


def _is_common(edit: Edit) -> bool:
    return _needs(edit).counts_as_common or edit.weight >= _COMMON


def _answers_needed(trial: Trial, agreement: Agreement | None) -> float:
    needed = 0.0
    for number, edit in zip(trial.numbers, trial.edits, strict=True):
        if agreement is None:
            needed += _needs(edit).more_without_a_reference
        if _is_common(edit):
            needed += _ANSWERS_IF_COMMON
        else:
            needed += _needs(edit).answers_if_rare
            if number > _LATE_IN_THE_SEARCH:
                needed += _MORE_IF_LATE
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
