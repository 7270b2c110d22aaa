"""Holds output against a test's `expect`, and says in plain words what that asks for."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from grader.output.answer_place import ends_in_prompt, with_answer
from grader.output.compare import is_near, normalise, same_text
from grader.output.regex_example import ANYTHING, example_of
from grader.spec.tests import Compare, Expected
from grader.text import shorten

EARLIER_NUMBERS = "..."
"""Before `numbers`, it lets any others come first."""
_DIGITS = r"(?:[0-9]+(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_NUMBER = re.compile(rf"(?:(?<![0-9])[-+])?{_DIGITS}")
_JOINED = re.compile(r"[-+.0-9][-+.0-9eE]*")
_WORD = re.compile(r"[^\x00-/:-@\[-`{-\x7f]+")
_QUOTED = 80


def fits(printed: str, expected: Expected, how: Compare) -> bool:
    """Says whether the output is as expected. An exit status is not for this to judge."""
    how = expected.compare or how
    if expected.numbers is not None:
        return _has_numbers(printed, expected.numbers, how)
    if expected.words is not None:
        due, words = _WORD.findall(expected.words.lower()), _WORD.findall(printed.lower())
        return words[max(len(words) - len(due), 0) :] == due
    forgiven = normalise(printed, how, final=True)
    if expected.regex is not None:
        # The expression may ask for what is forgiven, such as the last line break.
        texts = {forgiven} if "outer-space" in how.forgive else {forgiven, printed}
        flags = re.I if "case" in how.forgive else 0
        return any(re.search(expected.regex, text, flags) for text in texts)
    if expected.contains is not None:
        return normalise(expected.contains, how, final=True) in forgiven
    # The line break that ends the output need not be written.
    texts = {printed, printed.removesuffix("\n")}
    if expected.ends_with is not None:
        due_text = normalise(expected.ends_with, how, final=True)
        return any(_ends_with(normalise(text, how, final=True), due_text, how) for text in texts)
    return expected.text is not None and any(
        same_text(text, expected.text, how, final=True) for text in texts
    )


def _ends_with(text: str, due: str, how: Compare) -> bool:
    if text.endswith(due):
        return True
    numbers, own = list(_NUMBER.finditer(due)), list(_NUMBER.finditer(text))
    if not ((how.tolerance or how.relative_tolerance) and 0 < len(numbers) <= len(own)):
        return False
    start = own[-len(numbers)].start() - numbers[0].start()
    return start >= 0 and same_text(text[start:], due, how, final=True)


def are_numbers(text: str) -> bool:
    return all(map(_NUMBER.fullmatch, _listed(text)))


def _listed(numbers: str) -> list[str]:
    return numbers.strip().removeprefix(EARLIER_NUMBERS).split()


def _has_numbers(printed: str, numbers: str, how: Compare) -> bool:
    """Numbers that are joined, as in a prompt's `1-10`, may be read as numbers or as text."""
    due, is_tail = _listed(numbers), numbers.strip().startswith(EARLIER_NUMBERS)
    printed = normalise(printed, how) if "colours" in how.forgive else printed
    runs = (run.removesuffix(".") for run in _JOINED.findall(printed))
    for found in (_NUMBER.findall(printed), list(filter(_NUMBER.fullmatch, runs))):
        own = found[max(len(found) - len(due), 0) :] if is_tail else found
        if len(own) == len(due) and all(_is_same(*two, how) for two in zip(own, due, strict=True)):
            return True
    return False


def _is_same(printed: str, due: str, how: Compare) -> bool:
    """A whole number must be printed as one. Any share of 0 is 0, so there the share is a margin."""
    if due.lstrip("+-").isdecimal():
        return printed.lstrip("+-").isdecimal() and int(printed) == int(due)
    if float(due) == 0:
        how = replace(how, tolerance=max(how.tolerance, how.relative_tolerance))
    return is_near(printed, due, how)


def sample_of(expected: Expected) -> str:
    """Returns a text that fits. It is empty if none is known."""
    if expected.regex is not None:
        return expected.example or example_of(expected.regex) or ""
    if expected.numbers is not None:
        return " ".join(_listed(expected.numbers))
    return expected.text or expected.contains or expected.ends_with or expected.words or ""


def describe(alternatives: Sequence[Expected]) -> str:
    """Returns words to follow "The program should"."""
    return ", or ".join(dict.fromkeys(map(_describe, alternatives)))


def _describe(expected: Expected) -> str:
    sample = sample_of(expected)
    quoted = f'"{shorten(_on_one_line(sample), _QUOTED)}"'
    if expected.exit_status is not None:
        return f"exit with status {expected.exit_status}"
    if expected.numbers is not None:
        if not sample:
            return "print no number"
        numbers = f"the number{'s' if ' ' in sample else ''} {shorten(sample, _QUOTED)}"
        is_tail = expected.numbers.strip().startswith(EARLIER_NUMBERS)
        return f"print {numbers} last" if is_tail else f"print {numbers} and no other"
    if expected.regex is not None:
        if not sample.strip(f"{ANYTHING} \n"):
            return "print its answer in the form that the assignment gives"
        return f"print something like {quoted}"
    if expected.contains is not None:
        return f"print {quoted} somewhere"
    if expected.text is not None:
        return f"print exactly {quoted}" if sample else "print nothing"
    return f"end its output with {'the words ' if expected.words is not None else ''}{quoted}"


def describe_printed(printed: str, expected: Expected) -> str:
    """Returns words to follow "It prints"."""
    if not printed.strip():
        return "nothing"
    if expected.numbers is not None:
        return shorten(" ".join(_NUMBER.findall(printed)), _QUOTED) or "no number"
    text = _on_one_line(printed)
    return f'"{text}"' if len(text) <= _QUOTED else f'"…{text[-_QUOTED:]}"'


def _on_one_line(text: str) -> str:
    return "↵".join(re.split(r"\r?\n", text.removesuffix("\n")))


def put_right(printed: str, expected: Expected, how: Compare) -> str | None:
    """Returns the program's own output with the least changed to fit, so that its prompts do not
    look wrong. Returns None if nothing shows which part of it is the answer.
    """
    sample = sample_of(expected)
    if expected.text is not None or not printed.strip():
        lacks_end = printed.endswith("\n") and not sample.endswith("\n")
        return f"{sample}\n" if sample and lacks_end else sample or None
    if not sample.strip():
        return None
    is_tokens = expected.numbers is not None or expected.words is not None
    texts: Iterable[str | None]
    if is_tokens and not ends_in_prompt(printed):
        texts = [_with_last_tokens(printed, expected, how)]
    else:
        texts = with_answer(printed, sample.strip())
    return next((text for text in texts if text and fits(text, expected, how)), None)


def _with_last_tokens(printed: str, expected: Expected, how: Compare) -> str | None:
    """Returns the output with the due numbers, or the due words, in place of its last ones."""
    token, sample = _NUMBER if expected.numbers is not None else _WORD, sample_of(expected)
    due, found = token.findall(sample), list(token.finditer(printed))
    if not due or len(due) > len(found):
        return None if token is _NUMBER else sample
    pieces, at = [], 0
    for one, right in zip(found[-len(due) :], due, strict=True):
        is_near_enough = token is _NUMBER and _is_same(one[0], right, expected.compare or how)
        if not (is_near_enough or one[0].lower() == right.lower()):
            pieces += [printed[at : one.start()], right]
            at = one.end()
    return "".join([*pieces, printed[at:]])
