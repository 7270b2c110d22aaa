"""Names a near miss in output in a beginner's terms: "capital W", "the space after the colon".

It is named only if it accounts for all that differs, and no wrong number counts as one.
Two texts alone cannot tell a slip from chance; `slip_evidence.py` does that.
"""

import difflib
import re
from collections import Counter
from collections.abc import Callable
from decimal import Decimal

from grader.output.differences import differences
from grader.results.findings import Cause
from grader.text import COLOUR_CODES, count, shared_length, shorten, visible

NUMBER = re.compile(r"(-?\d{1,40}(?:\.\d{1,40})?)")
_MAX_COMPARED = 1 << 16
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
    """Returns the one small mistake that explains how two texts differ, or None."""
    if actual == expected or max(len(actual), len(expected)) > _MAX_COMPARED:
        return None
    has_same_numbers = NUMBER.findall(actual) == NUMBER.findall(expected)
    explainers = (*_OF_ANY_TEXT, *(_OF_WORDS if has_same_numbers else (_numbers,)))
    return next(filter(None, (explain(actual, expected) for explain in explainers)), None)


def _quote(text: str) -> str:
    return '"' + shorten(visible(text), 50) + '"'


def _name(text: str) -> str:
    if text[:1] in _NAMES and text == text[0] * len(text):
        name = _NAMES[text[0]]
        if len(text) > 1:
            return f"{len(text)} {name}s"
        return f"an {name}" if name[0] in "ae" else f"a {name}"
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


def _line_ends(actual: str, expected: str) -> Cause | None:
    ours, theirs = actual.split("\n"), expected.split("\n")
    if [one.rstrip(" ") for one in ours] != [one.rstrip(" ") for one in theirs]:
        return None
    more = [len(a) - len(b) for a, b in zip(ours, theirs, strict=True) if a or b]
    if len(more) < 2 or min(more) < 0 or sum(map(bool, more)) < 2:
        return None
    lines = "every line" if all(more) else "some lines"
    return Cause(
        "trailing-spaces",
        f"There is a space too many at the end of {lines}. Print a space between two values, and "
        "not after each.",
    )


def _line_starts(actual: str, expected: str) -> Cause | None:
    ours, theirs = actual.split("\n"), expected.split("\n")
    if [one.lstrip(" ") for one in ours] != [one.lstrip(" ") for one in theirs]:
        return None
    more = [len(a) - len(b) for a, b in zip(ours, theirs, strict=True) if a or b]
    if len(more) < 2 or len(set(more)) > 1:
        return None
    how = "many" if more[0] > 0 else "few"
    return Cause("lines-shifted", f"Every line starts with {_name(' ' * abs(more[0]))} too {how}.")


def _extra_prompts(actual: str, expected: str) -> Cause | None:
    """Finds a prompt that was not asked for. With piped input, it stays on the answer's line."""
    extra = actual.removesuffix(expected)
    if not (expected.strip() and extra != actual and re.search(r"[^\W\d]{2}", extra)):
        return None
    if extra.endswith("\n") and not extra.rstrip().endswith((":", "?")):
        return None
    if not (extra.rstrip().endswith((":", "?", ">")) and len(extra.split()) > 1):
        return None
    return Cause(
        "prompt-extra", f"{_quote(extra)} is printed first, but is not asked for. Leave it out."
    )


def odd_lines(longer: str, shorter: str) -> list[str]:
    """Returns the lines to take out of one text to leave the other; none if that cannot be done."""
    left, odd = shorter.split("\n")[::-1], []
    for line in longer.split("\n"):
        if left and left[-1] == line:
            left.pop()
        else:
            odd.append(line)
    return [] if left else odd


def _whole_lines(actual: str, expected: str) -> Cause | None:
    ours, theirs = actual.split("\n"), expected.split("\n")
    if sorted(ours) == sorted(theirs):
        return Cause("lines-reordered", "The right lines are printed, but in another order.")
    is_extra = len(ours) > len(theirs)
    odd = odd_lines(actual, expected) if is_extra else odd_lines(expected, actual)
    if not odd:
        return None
    named = next(filter(str.strip, odd), None)
    if named is None and (not is_extra or actual.rstrip("\n") == expected.rstrip("\n")):
        return None
    if named is None:
        return Cause("blank-line-extra", "There is an extra blank line; look for one \\n too many.")
    more = f", with {len(odd) - 1:,} more" if len(odd) > 1 else ""
    if is_extra:
        return Cause("line-extra", f"The line {_quote(named)} is extra{more}.")
    return Cause("line-missing", f"The line {_quote(named)} is missing{more}.")


def _numbers(actual: str, expected: str) -> Cause | None:
    """Explains texts whose words are right, and whose numbers are all wrong in one way."""
    ours, theirs = NUMBER.split(actual), NUMBER.split(expected)
    if ours[::2] != theirs[::2]:
        return None
    pairs = [(a, b) for a, b in zip(ours[1::2], theirs[1::2], strict=True) if a != b]
    (printed, due), values = pairs[0], [(Decimal(a), Decimal(b)) for a, b in pairs]
    start = f"It prints {printed} for {due}"
    if all(a == b for a, b in values) and "." not in printed + due:
        if len(printed) > len(due):
            return Cause("leading-zeros", f"{start}: the value is right, but has a leading zero.")
        how = f"A format such as %0{len(due)}d adds them."
        return Cause(
            "leading-zeros", f"{start}: the value is right, but needs leading zeros. {how}"
        )
    if all(a == int(b) != b and abs(b) >= Decimal("0.01") for a, b in values):
        return Cause(
            "fraction-lost",
            f"{start}: the fraction is lost. That happens when whole numbers are divided, and when "
            "the value is kept or printed as a whole number.",
        )
    places = [[len(one.partition(".")[2]) for one in pair] for pair in pairs]
    if all(
        a != b and 2 * abs(x - y) <= (Decimal(10) ** -min(a, b) if min(a, b) else 0)
        for (a, b), (x, y) in zip(places, values, strict=True)
    ):
        wanted = count(places[0][1], "decimal") if places[0][1] else "no decimals"
        return Cause("decimals", f"{start}: the value fits, but should be shown with {wanted}.")
    return None


def _few_characters(actual: str, expected: str) -> Cause | None:
    # Two short edits change few characters.
    ours, theirs = Counter(actual), Counter(expected)
    if max((ours - theirs).total(), (theirs - ours).total()) > 8:
        return None
    found = differences(expected, actual)
    printed, wanted = (
        actual[found[0].printed.start : found[0].printed.stop],
        expected[found[0].due.start : found[0].due.stop],
    )
    if len(found) > 2 or re.search(r"\d", printed + wanted):
        return None
    if printed.isalpha() and wanted.isalpha():
        return _spelling(actual, expected)
    if re.sub(r"\s", "", printed) == re.sub(r"\s", "", wanted) and printed.strip():
        # Words that were run together, or torn apart.
        same = shared_length(printed, wanted)
        printed, wanted = (re.split(r"\S", one[same:])[0] for one in (printed, wanted))
    else:
        same = 0
    if max(len(printed), len(wanted)) > 4 or re.search(r"[\w#*+|@<>]", printed + wanted):
        return None
    before = expected[: found[0].due.start + same].split()
    place = f"after {_quote(before[-1])}" if before else "at the start"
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
    if ours != theirs or not re.search(r"[^\W\d]", ours):
        return None
    return Cause(
        "several-slips", "The words are right, but capitals, spaces or punctuation differ."
    )


_Explainer = Callable[[str, str], Cause | None]
_OF_ANY_TEXT: tuple[_Explainer, ...] = (_nothing, _colours, _extra_prompts, _whole_lines)
_OF_WORDS: tuple[_Explainer, ...] = (_case, _line_ends, _line_starts, _few_characters, _same_words)
