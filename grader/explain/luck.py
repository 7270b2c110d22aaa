"""Weighs how easily edits could have mended their tests by chance.

Of hundreds of edits, some will happen to give one right answer. So an edit must bring right more
answers the rarer such a mistake is, and the more freely it can be tuned to fit them. Evidence is
counted in answers: one is a short answer that has come right. `_NEEDS` says how much each kind needs.
"""

import enum
import re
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
from grader.text import decode

_COMMON = 0.7
"""The weight from which an edit undoes a common slip."""
_ANSWERS_IF_COMMON = 1
_LATE_IN_THE_SEARCH, _MORE_IF_LATE = 200, 0.5
_WORDS_FOR_AN_ANSWER, _REPEATS_FOR_AN_ANSWER, _RIGHT_TESTS_FOR_AN_ANSWER = 4, 3, 8
_MENDED_FOR_EACH_LEFT = 3
_WORD = re.compile(r"(?<![\\%])\b[A-Za-z]{2,}")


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
    "extra": _Needs(answers_if_rare=3, hides_in_its_loop=WHATEVER_THE_BOUNDS),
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
_MENDED_BY = {
    "assignment-as-test": "assignment",
    "chained-comparison": "chain",
    "bare-alternative": "chain",
}
"""Mistakes that leave a condition with no sense, so that any other edit of it passes by chance."""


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
    if _prints_too_much(trial) or _fits_only_some(trial):
        return Standing.REFUSED
    if agreement is None and _needs_a_reference(trial):
        return Standing.REFUSED
    answers = answers_mended(trial, agreement) + _answers_kept(trial, agreement)
    if answers < _answers_needed(trial, agreement):
        return Standing.REFUSED
    is_whole = agreement is None or not agreement.wrong or trial.others
    return Standing.SOUND if is_whole else Standing.INCOMPLETE


def hides_a_mistake(subject: Subject, candidate: Candidate, causes: Collection[Named]) -> bool:
    """Says whether an edit could pass by keeping the tests from a named mistake."""
    statement, needs = outline_of(subject)[candidate.site], _needs(candidate.edit)
    file = subject.shown_name(statement.site.source.name)
    last_line = statement.node.end_point[0] + 1
    for cause, place in causes:
        if place.file != file:
            continue
        if place.line == statement.line:
            if _MENDED_BY.get(cause.id, candidate.edit.kind) != candidate.edit.kind:
                return True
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
        is_common(edit) or edit.kind in OF_TEXT for edit in trial.edits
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


def _prints_too_much(trial: Trial) -> bool:
    """Says whether a test passes with more lines than were due, as when an answer is given twice.

    A test that only looks for a pattern lets that pass.
    """
    return any(
        _count_lines(decode(after.outputs[turn])) > _count_lines(expected)
        for test, after in trial.mended.items()
        for turn, expected in test.wrong.values()
        if expected and turn < len(after.outputs) and not (after.game.call or trial.others)
        if _repeats_a_line(decode(after.outputs[turn]))
    )


def _count_lines(text: str) -> int:
    return sum(bool(line.strip()) for line in text.splitlines())


def _repeats_a_line(text: str) -> bool:
    """Says whether the last line is also the end of an earlier one, which may start with a prompt."""
    *earlier, last = text.strip().splitlines() or [""]
    return any(line.endswith(last) for line in earlier)


def _fits_only_some(trial: Trial) -> bool:
    """Says whether an edit prints new words where most of the tests that run it are due others."""
    added = {
        word
        for edit in trial.edits
        for start, end, new in edit.changes
        if edit.kind == "text" and not is_common(edit)
        for word in {*_WORD.findall(new)} - {*_WORD.findall(edit.source.text[start:end])}
    }
    dues = (" ".join(one.expected or "" for one in test.wrong.values()) for test in trial.reached)
    return sum(not all(word in due for word in added) for due in dues) >= len(trial.mended)


def _is_refuted(trial: Trial, agreement: Agreement) -> bool:
    """Says whether further input speaks against the edits."""
    if agreement.broken:
        return True
    if trial.others or agreement.mended >= _MENDED_FOR_EACH_LEFT * agreement.wrong:
        return False
    return bool(agreement.changed) or not all(map(is_common, trial.edits))


def is_common(edit: Edit) -> bool:
    return _needs(edit).counts_as_common or edit.weight >= _COMMON


def likelihood(edit: Edit) -> float:
    """Returns how often its mistake is made, beside the commonest. Weights only put those in order."""
    return min(edit.weight, 1) ** 3


def _answers_needed(trial: Trial, agreement: Agreement | None) -> float:
    needed = 0.0
    for number, edit in zip(trial.numbers, trial.edits, strict=True):
        if agreement is None:
            needed += _needs(edit).more_without_a_reference
        if is_common(edit):
            needed += _ANSWERS_IF_COMMON
        else:
            needed += _needs(edit).answers_if_rare
            if number > _LATE_IN_THE_SEARCH:
                needed += _MORE_IF_LATE
    return needed


def answers_mended(trial: Trial, agreement: Agreement | None) -> float:
    """Returns how much has come right, in units of one short answer."""
    sizes = {
        after.outputs: _words_changed(test.played, after) for test, after in trial.mended.items()
    }
    answers = sum(min(max(size / _WORDS_FOR_AN_ANSWER, 1), 3) for size in sizes.values())
    answers += (len(trial.mended) - len(sizes)) / _REPEATS_FOR_AN_ANSWER
    return answers + (agreement.mended / _REPEATS_FOR_AN_ANSWER if agreement else 0)


def _answers_kept(trial: Trial, agreement: Agreement | None) -> float:
    """Returns what it counts for that right answers have stayed right."""
    further = agreement.kept if agreement and not agreement.wrong else 0
    return sum(min(kept / _RIGHT_TESTS_FOR_AN_ANSWER, 1) for kept in (trial.kept, further))


def _words_changed(before: Transcript, after: Transcript) -> int:
    """Returns how many values are new in the output. Fixed words come right all at once."""
    old, new = (Counter(b" ".join(one.outputs).split()) for one in (before, after))
    return sum(any(chr(byte).isdigit() for byte in word) for word in new - old)
