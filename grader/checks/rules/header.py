"""The `Name: value` fields of the comment that comes before the code."""

import itertools
import re
from collections.abc import Iterator, Sequence

from grader.checks.rules.syntax_rules import breach
from grader.judge.faults import Fault
from grader.languages.language import Language
from grader.source.facts import Where
from grader.spec.model import HeaderField
from grader.text import encoding_of, listing

_ONE_LINE = re.compile(r"\s*/\*.*\*/\s*")
_RULE = re.compile(r"\S{3}")
_DECORATION = " \t*/#=-_|~+\"'"


def check_header(
    fields: Sequence[HeaderField], source: bytes, file: str, language: Language
) -> Iterator[Fault]:
    """Yields a fault for fields that are missing, empty, or still as the skeleton has them."""
    text = source.decode(encoding_of(source), "replace")
    values = _read_fields(fields, _leading_comments(text, language))
    missing = [f'"{field.name}"' for field in fields if field.name not in values]
    if missing and not values:
        names = listing(missing)
        yield breach(f"There is no comment before the code with {names}.", Where(file, 1))
    elif missing:
        yield breach(f"The header comment lacks {listing(missing)}.", Where(file, 1))
    found = [(field, *values[field.name]) for field in fields if field.name in values]
    empty = [(field, line) for field, value, line in found if not _letters_and_digits(value)]
    unchanged = [
        (field, line)
        for field, value, line in found
        if field.placeholder
        and _letters_and_digits(value) == _letters_and_digits(field.placeholder)
    ]
    for problem, at_fault in ("says nothing", empty), ("still has the skeleton's text", unchanged):
        if at_fault:
            names = listing([f'"{field.name}"' for field, _ in at_fault])
            yield breach(f"The header comment {problem} for {names}.", Where(file, at_fault[0][1]))


def _letters_and_digits(value: str) -> str:
    return re.sub(r"[\W_]+", "", value).casefold()


def _leading_comments(source: str, language: Language) -> list[str]:
    """Returns the lines before the first code. A line is empty unless a comment is on it."""
    piece = re.compile(rf"({language.comments})|\s+|{language.preamble}", re.S)
    kept, at = "", 0
    while found := piece.match(source, at):
        kept += found[1].replace("\n", " \n ") + " " if found[1] else "\n" * found[0].count("\n")
        at = found.end()
    return kept.split("\n")


def _label(name: str) -> str:
    """Returns a pattern for a field's name, however it is spaced, cased or punctuated."""
    return r"(?:[^\w:=]|_){0,3}".join(map(re.escape, _letters_and_digits(name)))


def _read_fields(fields: Sequence[HeaderField], lines: list[str]) -> dict[str, tuple[str, int]]:
    """Returns the value and the line of each field that the comment has."""
    longest_first = sorted(fields, key=lambda field: -len(field.name))
    choices = "|".join(f"({_label(field.name)})" for field in longest_first)
    labels = re.compile(rf"(?<![^\W_])(?<!:\s)(?:{choices})[\s.]*(?:[:=]|\s-\s)", re.I)
    values: dict[str, tuple[str, int]] = {}

    def name_of(label: re.Match[str]) -> str:
        return longest_first[(label.lastindex or 1) - 1].name

    for number, line in enumerate(lines, 1):
        found = [label for label in labels.finditer(line) if name_of(label) not in values]
        for label, following in zip(found, [*found[1:], None], strict=False):
            value = line[label.end() : following.start() if following else None].strip(_DECORATION)
            if not value and not following:
                below = _continuation(lines, number)
                value = "" if labels.search(below) else below
            values.setdefault(name_of(label), (value, number))
    return values


def _continuation(lines: list[str], number: int) -> str:
    """Returns the next words after line `number` in the same comment, or run of one-line comments."""
    is_boxed = all(_ONE_LINE.fullmatch(line) for line in lines[max(number - 2, 0) : number])
    for above, line in itertools.pairwise(lines[number - 1 :]):
        if "*/" in above and not is_boxed:
            break
        if _letters_and_digits(line):
            return line.strip(_DECORATION)
        if not line or _RULE.search(line):
            break
    return ""
