"""What the shape of the wrong output says of the statement that printed it, and of those around it."""

import difflib
import re
from collections.abc import Iterator

from grader.explain.history.outline import Statement
from grader.explain.history.prints import texts_of, words_of
from grader.explain.suspects.inquiry import Inquiry, Sign
from grader.explain.turn_text import NUMBER

_TOKEN = re.compile(rf"{NUMBER.pattern}|[^\W\d]+")
_WORK = ("binary", "unary", "choice")
_MAX_COMPARED, _ALIKE = 200, 0.5
_LETTERS = re.compile(r"-(?=\d|$)|\w")


def text_signs(inquiry: Inquiry) -> Iterator[Sign]:
    shown, found, printer = inquiry.failed.text, inquiry.failed.difference, inquiry.printer
    if not (shown and found):
        return
    due, printed = shown.differing(found)
    # A sign that a variable holds is a value, and not punctuation.
    is_sign = inquiry.focus and due.strip() and printed.strip() and not _TOKEN.search(due)
    is_form = _differ_in_form(due, printed) or _differ_in_form(shown.due, shown.printed)
    if printer and is_form and not is_sign and not _is_anothers(inquiry, printer, due):
        yield Sign("form", printer)
        return
    if printer and printed.strip():
        yield from _printer_signs(inquiry, printer, due, printed)
    elif printer and not is_prompt(inquiry, printer) and (text := unwritten(inquiry)):
        yield Sign("own-words", printer, text=text)
    elif printer and ("\n" in due or not words_of(due) or is_prompt(inquiry, printer)):
        yield Sign("passes-on", printer)
    if printer and len(_TOKEN.findall(shown.due)) != len(_TOKEN.findall(shown.printed)):
        for loop in inquiry.outline.loops_around(printer):
            yield Sign("other-amount", loop)


def unwritten(inquiry: Inquiry) -> str:
    """Returns a sentence on a word that several tests miss, and that no source or input has."""
    failed = inquiry.failed
    known = " ".join([*(one.text for one in failed.subject.sources), *failed.game.moves]).lower()
    dues = [" ".join(one.expected or "" for one in test.wrong.values()) for test in inquiry.tests]
    for word in sorted(re.findall(r"[A-Za-z]{3,}", failed.differing[0]), key=len, reverse=True):
        # A word that only one test expects may be one that the program should work out.
        if word.lower() not in known and sum(word in one for one in dues) > 1:
            return f'No text in the program has the word "{word}".'
    return ""


def _printer_signs(inquiry: Inquiry, printer: Statement, due: str, printed: str) -> Iterator[Sign]:
    own = {word for text in texts_of(printer) for word in text}
    has_passed = any(trace.has_run(printer.number) for trace in inquiry.passing)
    is_own = any(word in "".join(words_of(printed)) for word in own)
    if inquiry.focus is not None:
        # If its own words are wrong too, the whole message is out of place.
        has_work = any(one.kind in _WORK for one in inquiry.focus.walk()) or not due.strip()
        yield Sign("works-it-out" if has_work and not is_own else "passes-on", printer)
    elif has_passed or _has_a_better_message(inquiry, printer):
        yield Sign("passes-on", printer)
    elif is_own:
        yield Sign("own-words", printer)


def _has_a_better_message(inquiry: Inquiry, printer: Statement) -> bool:
    """Says whether another statement's words are nearer to the due line than the printer's are."""
    due = " ".join(words_of(inquiry.due_line))[:_MAX_COMPARED]

    def likeness(statement: Statement) -> float:
        texts = (" ".join(one)[:_MAX_COMPARED] for one in texts_of(statement))
        # The line may start with a prompt.
        ratios = (difflib.SequenceMatcher(None, one, due[-2 * len(one) :]).ratio() for one in texts)
        return max(ratios, default=0)

    def fills_the_gap(statement: Statement) -> bool:
        return not lacking or any(lacking.intersection(one) for one in texts_of(statement))

    lacking = set(words_of(inquiry.failed.differing[0]))
    others = filter(fills_the_gap, inquiry.outline.statements.values())
    best = max((likeness(one) for one in others if not is_prompt(inquiry, one)), default=0)
    return best > max(likeness(printer), _ALIKE)


def _is_anothers(inquiry: Inquiry, printer: Statement, due: str) -> bool:
    """Says whether a sign that is due is all that another statement prints, as in a pattern."""
    others = (
        one for one in inquiry.outline.statements.values() if one.prints and one is not printer
    )
    texts = {part.word.strip() for one in others for part in one.work.walk() if part.kind == "text"}
    return any(one in texts for one in due if not (one.isalnum() or one.isspace()))


def is_prompt(inquiry: Inquiry, printer: Statement) -> bool:
    following = inquiry.outline.statements.get(printer.number + 1)
    return printer.reads_input or bool(following and following.reads_input)


def _differ_in_form(due: str, printed: str) -> bool:
    """Says whether two texts differ only in case, spacing, punctuation, or how many digits they show."""
    if not (NUMBER.fullmatch(due) and NUMBER.fullmatch(printed)):
        return _LETTERS.findall(due.lower()) == _LETTERS.findall(printed.lower())
    places = [len(one.partition(".")[2]) for one in (due, printed)]
    is_near = abs(float(due) - float(printed)) <= 0.5 * 10.0 ** -min(places)
    return is_near and (places[0] != places[1] or due.lstrip("0") == printed.lstrip("0"))
