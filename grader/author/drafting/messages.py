"""Turns the lines that a reference printed into messages with named blanks.

What stands in the source as a phrase is wording. Whatever lies between phrases is a value.
"""

import keyword
import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from grader.author.drafting.literals import Literals, Phrase
from grader.text import shared_length

_VALUE = re.compile(r"((?:(?<!\w)-)?\w+(?:\.\d+)?)")
_BRACKETED = re.compile(r"(.+)(\([^(]*)")
_WORD = re.compile(r"[^\W\d_]+")
_ARGUMENTS = ("name", "item", "items", "when", "state", "self")
"""Those of the screen's methods, which a blank cannot share a name with."""


class Line(NamedTuple):
    text: str
    is_prompt: bool


class SeenMessage(NamedTuple):
    name: str
    template: str
    is_prompt: bool
    values: dict[str, list[str]]
    """What was seen in each blank."""


def find_messages(lines: Iterable[Line], literals: Literals) -> dict[Line, SeenMessage]:
    """Returns the message of each line."""
    phrases = sorted(literals.phrases, key=lambda one: -len(one.text))
    groups: dict[tuple[tuple[Phrase, ...], bool, bool], dict[Line, list[str]]] = {}
    for line in dict.fromkeys(lines):
        # A single word of the source is wording where it is the whole line, or its label.
        label = line.text.strip().partition(":")[0]
        is_label = label in literals.words and _WORD.fullmatch(label)
        colon = ":" if ":" in line.text else ""
        own = [Phrase(label + colon)] if is_label else []
        found, gaps = _split(line.text, [*phrases, *own])
        # One label may head a plain value in one message, and a list with its sum in another.
        has_brackets = bool(found) and "(" in "".join(gaps)
        groups.setdefault((tuple(found), line.is_prompt, has_brackets), {})[line] = gaps
    messages: dict[Line, SeenMessage] = {}
    names: list[str] = []
    for (key, is_prompt, _), members in groups.items():
        words = _WORD.findall(" ".join(one.text for one in key).lower().replace("'", ""))
        names.append(_unused(_names_from(words, is_prompt), names))
        template, values = _template(key, list(members.values()))
        messages |= dict.fromkeys(members, SeenMessage(names[-1], template, is_prompt, values))
    return messages


def _split(text: str, phrases: Sequence[Phrase]) -> tuple[list[Phrase], list[str]]:
    """Returns the phrases in a text, and what stands before, between and after them."""
    for phrase in (one for one in phrases if one.text in text):
        start = r"(?<![^\W\d])" if phrase.text[0].isalpha() else ""
        end = r"(?![^\W\d])" if phrase.text[-1].isalpha() else ""
        if match := re.search(start + re.escape(phrase.text) + end, text):
            left, left_gaps = _split(text[: match.start()], phrases)
            right, right_gaps = _split(text[match.end() :], phrases)
            return [*left, phrase, *right], left_gaps + right_gaps
    return [], [text]


def _template(
    phrases: Sequence[Phrase], gaps: Sequence[list[str]]
) -> tuple[str, dict[str, list[str]]]:
    """Returns the text that these lines have in common, and the values of its blanks."""
    template, values = "", dict[str, list[str]]()
    for phrase, seen in zip([Phrase(""), *phrases], zip(*gaps, strict=True), strict=True):
        template += _escaped(phrase.text)
        is_bare = not phrases and len(seen) > 1  # The rows of a board share signs by chance.
        columns = [[""], seen, [""]] if is_bare else _columns(seen)
        for index, column in enumerate(columns):
            if index % 2 == 0:
                template += _escaped(column[0])
                continue
            blank = _unused([_blank_name(phrase, index // 2, column)], [*values, *_ARGUMENTS])
            template += f"{{{blank}}}"
            values[blank] = list(dict.fromkeys(column))
    return template, values


def _columns(texts: Sequence[str]) -> list[Sequence[str]]:
    """Cuts the texts alike into fixed signs and values, by turns."""
    cut = [_VALUE.split(text) for text in texts]
    # What follows in brackets, as a hand's total does, is a value of its own.
    closed = [_BRACKETED.fullmatch(text) for text in texts]
    if all(closed):
        heads, tails = zip(*(one.groups() for one in closed if one), strict=True)
        *first, joint = _columns(heads)
        opening, *rest = _columns(tails)
        return [*first, [joint[0] + opening[0]], *rest]
    signs = {tuple(one[::2]) for one in cut}
    if len(signs) == 1 and all(sign.strip() for sign in cut[0][2:-1:2]):
        return list(zip(*cut, strict=True))
    # A list, a board or several words: one value.
    before = _shared_start([one[0] for one in cut])
    rests = [text[len(before) :] for text in texts]
    after = _shared_start([_VALUE.split(rest)[-1][::-1] for rest in rests])[::-1]
    return [[before], [rest.removesuffix(after) for rest in rests], [after]]


def _shared_start(texts: Sequence[str]) -> str:
    return texts[0][: min(shared_length(texts[0], text) for text in texts)]


def _blank_name(before: Phrase, place: int, values: Sequence[str]) -> str:
    """Names a value after its label, or else its variable, or else the word before it."""
    word = "".join(_WORD.findall(before.text.lower())[-1:])
    names = (
        word if before.text.endswith((":", "=")) and place == 0 else "",
        "".join(before.expressions[place : place + 1]).lower(),
        word if len(word) > 3 and place == 0 else "",
    )
    usable = (one for one in names if one.isidentifier() and not keyword.iskeyword(one))
    is_number = all(one.lstrip("-").isdecimal() for one in values)
    return next(usable, "number" if is_number else "value")


def _names_from(words: Sequence[str], is_prompt: bool) -> list[str]:
    if not words:
        return ["prompt" if is_prompt else "line"]
    start = ["ask"] if is_prompt else []
    return ["_".join([*start, *words[:length]]) for length in (4, 6)]


def _unused(names: Sequence[str], taken: Collection[str]) -> str:
    numbered = (f"{names[0]}{number}" for number in range(2, len(taken) + 3))
    return next(name for name in (*names, *numbered) if name not in taken)


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
