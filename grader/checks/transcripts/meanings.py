"""Finds the mistakes in a spec's `meanings`."""

import re

from grader.spec.assignment import Assignment
from grader.spec.document import Problems
from grader.spec.meanings import NOTHING, as_tuple, fingerprint, is_concealed
from grader.text import decode, to_utf8


def meanings_problems(assignment: Assignment) -> Problems:
    meanings, texts = assignment.spec.meanings, dict[str, str]()
    known = _expected_words(assignment) if meanings else None
    for text, meaning in meanings.items():
        place = "meanings", text
        if (first := texts.setdefault(fingerprint(text), text)) != text:
            yield place, f'these are the same words as "{first}"; keep one of the two lines'
        if not (meaning.means or meaning.does_not_mean):
            yield place, 'give it "means" or "does_not_mean"'
        if meaning.is_contradictory:
            yield place, '"means" and "does_not_mean" name the same text'
        # A mistake in `means` would make the text a wrong answer wherever it is printed.
        for due in as_tuple(meaning.means):
            if known and not is_concealed(due) and (unknown := sorted(_words(due) - known)):
                advice = "copy the expected text from the class page"
                yield (*place, "means"), f'no test expects the word "{unknown[0]}"; {advice}'


def _expected_words(assignment: Assignment) -> set[str] | None:
    """Returns every word that a test may expect, or None if this copy of the spec lacks some tests."""
    spec = assignment.spec
    if spec.generated_in_advance or (spec.generate and not assignment.has_reference):
        return None
    texts = [NOTHING, *spec.wording.values()]
    for game in (*spec.games, *assignment.recorded):
        texts += [game.transcript, game.output or "", *game.expected_texts.values()]
    texts += [decode(to_utf8(data)) for data in assignment.files.values()]
    return _words(" ".join(texts))


def _words(text: str) -> set[str]:
    """Returns the words of a text, which may be a reference's source."""
    without_codes = re.sub(r"\\[nt]|%[a-z]", " ", text.casefold())
    return set(re.findall(r"[^\W\d_]{2,}", without_codes))
