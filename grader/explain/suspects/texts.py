"""What the shape of the wrong output says of the statement that printed it, and of its loops."""

import re
from collections.abc import Iterator

from grader.explain.history.prints import texts_of, words_of
from grader.explain.suspects.inquiry import Inquiry, Sign

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|[^\W\d]+")


def text_signs(inquiry: Inquiry) -> Iterator[Sign]:
    shown, found, printer = inquiry.shown, inquiry.difference, inquiry.printer
    if not (shown and found and printer):
        return
    due = shown.due[found.due.start : found.due.stop]
    printed = shown.printed[found.printed.start : found.printed.stop]
    if _TOKEN.findall(due.lower()) == _TOKEN.findall(printed.lower()) or _is_other_format(
        due, printed
    ):
        yield Sign("same-values", printer)
    elif printed.strip():
        yield Sign("printed-it", printer)
        known = {
            word
            for statement in inquiry.outline.statements.values()
            for text in texts_of(statement)
            for word in text
        }
        own = {word for text in texts_of(printer) for word in text}
        is_own = bool(own & set(words_of(printed)))
        if is_own and (set(words_of(due)) - known or not words_of(due)):
            yield Sign("own-words", printer)
    elif set(words_of(due)) and not set(words_of(due)) & {
        word
        for one in inquiry.outline.statements.values()
        for text in texts_of(one)
        for word in text
    }:
        yield Sign("unknown-words", printer)
    ours, theirs = _TOKEN.findall(shown.due), _TOKEN.findall(shown.printed)
    if len(ours) != len(theirs):
        for loop in inquiry.outline.loops_around(printer):
            yield Sign("other-amount", loop)


def _is_other_format(due: str, printed: str) -> bool:
    """Whether two numbers differ only in how many digits are shown."""
    if not (_NUMBER.fullmatch(due) and _NUMBER.fullmatch(printed)):
        return False
    places = [len(one.partition(".")[2]) for one in (due, printed)]
    is_near = abs(float(due) - float(printed)) <= 0.5 * 10.0 ** -min(places)
    return is_near and (places[0] != places[1] or due.lstrip("0") == printed.lstrip("0"))
