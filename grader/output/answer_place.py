"""Finds where an answer belongs in output that also holds the program's own prompts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

# A prompt's mark ends a token even with no space after it, but a time such as 9:30 is one token.
_TOKEN = re.compile(r"(?:[^ \t\r\n:?>]|(?<=\d):(?=\d))+[:?>]*|[:?>]+")
_PROMPT_MARKS = (":", "?", ">")
_MOST_COMPARISONS = 100_000


def ends_in_prompt(printed: str) -> bool:
    return printed.rstrip().endswith(_PROMPT_MARKS)


def with_answer(printed: str, answer: str) -> Iterator[str]:
    """Yields the output with the right answer in it, the smallest change first.

    The answer takes the place of the text that is like it, or else of what follows the last
    prompt. It never takes the place of a prompt.
    """
    due, found = list(_TOKEN.finditer(answer)), list(_TOKEN.finditer(printed))
    found = found[-(_MOST_COMPARISONS // len(due)) - 1 :]
    words = {one[0].lower() for one in due}
    prompts = [
        at
        for at, one in enumerate(found)
        if one[0].endswith(_PROMPT_MARKS) and one[0].lower() not in words
    ]
    if span := _likest_span(due, found, prompts):
        first, last = span
        rest = printed[found[last].end() :]
        yield printed[: found[first].start()] + answer + rest
        # The wrong answer may be longer than the right one.
        first = max((at + 1 for at in prompts if at < first), default=first)
        yield printed[: found[first].start()] + answer + rest
    tail = found[prompts[-1] + 1 :] if prompts else found
    if not tail:
        yield f"{printed}{'' if printed[-1].isspace() else ' '}{answer}\n"
        return
    start, end = tail[0].start(), tail[-1].end()
    if len(due) == 1 and _has_digit(due[0]) and _has_digit(tail[-1]):
        yield printed[: tail[-1].start()] + answer + printed[end:]
    if printed.count("\n", start, end) <= answer.count("\n"):
        yield printed[:start] + answer + printed[end:]


def _likest_span(
    due: Sequence[re.Match[str]], found: Sequence[re.Match[str]], prompts: Sequence[int]
) -> tuple[int, int] | None:
    """Returns the first and the last of the printed tokens that stand for the due ones."""
    pairs = [
        (at, n)
        for at, one in reversed(list(enumerate(found)))
        for n, right in enumerate(due)
        if one[0].lower() == right[0].lower()
    ]
    if not pairs:
        return None
    shift, likeness = Counter(at - n for at, n in pairs).most_common(1)[0]
    shared = [at for at, n in pairs if at - n == shift]
    first, last = min(shared), max(shared)
    # A common word, such as "the", may be in a prompt too.
    if 2 * likeness <= len(due) and any(at > first for at in prompts):
        return None

    def stands_for_due(at: int, beside: int) -> bool:
        if not (0 <= at < len(found) and 0 <= at - shift < len(due)) or at in prompts:
            return False
        start, end = sorted((found[at].start(), found[beside].start()))
        is_on_same_line = "\n" not in found[at].string[start:end]
        return is_on_same_line or (_has_digit(found[at]) and _has_digit(due[at - shift]))

    while stands_for_due(first - 1, first):
        first -= 1
    while stands_for_due(last + 1, last):
        last += 1
    return first, last


def _has_digit(token: re.Match[str]) -> bool:
    return any(map(str.isdigit, token[0]))
