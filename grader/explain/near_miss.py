"""Names a slip in wording in a beginner's terms: "capital W", "the space after the colon"."""

import difflib
import re
from collections import Counter
from collections.abc import Callable

from grader.results.findings import Cause
from grader.text import COLOUR_CODES, shorten, visible

_MAX_COMPARED = 2000
_SPELLING_SIMILARITY = 0.6
_NAMES = {
    " ": "space",
    "\t": "tab",
    "\n": "line break",
    ",": "comma",
    ".": "full stop",
    ":": "colon",
    "!": "exclamation mark",
    "'": "apostrophe",
    "\N{RIGHT SINGLE QUOTATION MARK}": "curly apostrophe",
    "\xa0": "no-break space (pasted from a web page)",
}


def name_slip(actual: str, expected: str) -> Cause | None:
    """None where the texts are too different for one slip to explain them."""
    actual, expected = actual[:_MAX_COMPARED], expected[:_MAX_COMPARED]
    if actual == expected:
        return None
    return next(filter(None, (explain(actual, expected) for explain in _EXPLAINERS)), None)


def _quote(text: str) -> str:
    return '"' + shorten(visible(text), 50) + '"'


def _name(text: str) -> str:
    if text[:1] in _NAMES and text == text[0] * len(text):
        name = _NAMES[text[0]]
        return (
            f"{'an' if name[0] in 'ae' else 'a'} {name}"
            if len(text) == 1
            else f"{len(text)} {name}s"
        )
    return _quote(text)


def _nothing(actual: str, expected: str) -> Cause | None:
    if actual.strip() or not expected.strip():
        return None
    return Cause("text-missing", f"Nothing is printed where {_quote(expected)} belongs.")


def _colours(actual: str, expected: str) -> Cause | None:
    if COLOUR_CODES.sub("", actual) != expected:
        return None
    return Cause("colour-codes", "Colour or cursor codes are printed along with the text.")


def _case(actual: str, expected: str) -> Cause | None:
    if len(actual) != len(expected) or actual.lower() != expected.lower():
        return None
    at = next(index for index, letter in enumerate(actual) if letter != expected[index])
    word = next(found[0] for found in re.finditer(r"\w+", expected) if found.end() > at)
    size, wanted = ("capital", "small") if actual[at].isupper() else ("small", "capital")
    return Cause(
        "letter-case",
        f'There is a {size} {actual[at]} where "{word}" has a {wanted} {expected[at]}.',
    )


def _whole_lines(actual: str, expected: str) -> Cause | None:
    ours, theirs = actual.split("\n"), expected.split("\n")
    edits = [
        op for op in difflib.SequenceMatcher(None, ours, theirs).get_opcodes() if op[0] != "equal"
    ]
    kind, start, stop, their_start, their_stop = edits[0]
    if sorted(ours) == sorted(theirs):
        return Cause("lines-reordered", "The right lines are printed, but in another order.")
    if any(edit[0] != kind for edit in edits) or kind == "replace":
        return None
    lines = ours[start:stop] if kind == "delete" else theirs[their_start:their_stop]
    line = next(filter(str.strip, lines), None)
    if line is None and (kind == "insert" or stop == len(ours)):
        return None
    if line is None:
        return Cause("blank-line-extra", "There is an extra blank line; look for one \\n too many.")
    if kind == "delete":
        return Cause("line-extra", f"The line {_quote(line)} is extra. Print only what is asked.")
    return Cause("line-missing", f"The line {_quote(line)} is missing.")


def _few_characters(actual: str, expected: str) -> Cause | None:
    # Two short edits change few characters, and a diff of long texts takes minutes.
    ours, theirs = Counter(actual), Counter(expected)
    if max((ours - theirs).total(), (theirs - ours).total()) > 8:
        return None
    matcher = difflib.SequenceMatcher(None, actual, expected, autojunk=False)
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    _, start, stop, their_start, their_stop = edits[0]
    printed, wanted = actual[start:stop], expected[their_start:their_stop]
    if len(edits) > 2 or max(len(printed), len(wanted)) > 4 or re.search(r"\d", printed + wanted):
        return None
    before = expected[:their_start].split()
    place = f"after {_quote(before[-1])}" if before else "at the start"
    if (printed + wanted).strip().isalpha():
        return _spelling(actual, expected)
    if re.search(r"\w", printed + wanted):
        return None
    kind = "spacing" if (printed + wanted).isspace() else "punctuation"
    if not printed:
        return Cause(f"{kind}-missing", f"Add {_name(wanted)} {place}.")
    if not wanted:
        return Cause(f"{kind}-extra", f"Remove {_name(printed)} {place}.")
    return Cause(
        f"{kind}-wrong", f"There is {_name(printed)} {place}, in place of {_name(wanted)}."
    )


def _spelling(actual: str, expected: str) -> Cause | None:
    ours, theirs = re.findall(r"[^\W\d]+", actual), re.findall(r"[^\W\d]+", expected)
    pairs = [(a, b) for a, b in zip(ours, theirs, strict=False) if a != b]
    if len(ours) != len(theirs) or not pairs or pairs[0][0].lower() == pairs[0][1].lower():
        return None
    if difflib.SequenceMatcher(None, *pairs[0]).ratio() < _SPELLING_SIMILARITY:
        return None
    return Cause("spelling", f"{_quote(pairs[0][0])} should be spelt {_quote(pairs[0][1])}.")


def _same_words(actual: str, expected: str) -> Cause | None:
    ours, theirs = (re.sub(r"[\W_]", "", text).lower() for text in (actual, expected))
    if ours != theirs or not ours:
        return None
    return Cause(
        "several-slips", "The words are right, but capitals, spaces or punctuation differ."
    )


_EXPLAINERS: tuple[Callable[[str, str], Cause | None], ...] = (
    _nothing,
    _colours,
    _case,
    _whole_lines,
    _few_characters,
    _same_words,
)
