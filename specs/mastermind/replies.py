"""Reads the counts and the secret out of a program's replies, however they are worded."""

import functools
import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from grader.referee import plain_text

from .game import DIGITS, PLACES, TEN, UNKNOWN

Counts = tuple[int | None, int | None]
Reader = Callable[[str], Counts]

_NUMBER = r"-?\d{1,10}"
_WORDS = {"no": 0, "zero": 0, "none": 0, "one": 1, "two": 2, "three": 3, "four": 4}
_COUNT = rf"({_NUMBER}|\b(?:{'|'.join(_WORDS)})\b)"
_MAX_NUMBERS = 8


def template_pattern(template: str, blank: str = _NUMBER) -> re.Pattern[str]:
    """Matches the wording with any number in each of its blanks."""
    pieces = re.split(r"(?<!\{)\{(\w+)\}", template)
    literal = (re.escape(piece.replace("{{", "{").replace("}}", "}")) for piece in pieces[::2])
    blanks = [*(rf"(?P<{name}>{blank})" for name in pieces[1::2]), ""]
    return re.compile("".join(itertools.chain(*zip(literal, blanks, strict=True))))


class Replies:
    """One program's way of speaking, learnt from its opening and from sample replies."""

    def __init__(self, wording: Mapping[str, str], opening: bytes) -> None:
        self.score_line = template_pattern(wording["score"])
        self.answer_line = template_pattern(wording["answer"], r"-?\d[-\d]{0,40}")
        prompt = plain_text(opening).strip().rpartition("\n")[2]
        self.has_prompt = bool(prompt)
        # The prompt may count the turns, so its numbers are left open.
        self._prompt = re.compile(re.sub(r"\d+", r"\\d+", re.escape(prompt)) + r"\s*\Z")
        self.use(self._exact)

    def use(self, reader: Reader) -> None:
        self.counts = functools.lru_cache(None)(lambda reply: reader(self.text(reply)))

    def text(self, reply: bytes) -> str:
        """A reply without the next prompt."""
        text = plain_text(reply)
        return self._prompt.sub("", text) if self.has_prompt else text

    def asks_again(self, reply: bytes) -> bool:
        return self.has_prompt and bool(self._prompt.search(plain_text(reply)))

    def readers(self, samples: Sequence[bytes]) -> Iterator[Reader]:
        """The ways that these replies might be meant. Labels, where there are any, are binding."""
        texts = [self.text(sample) for sample in samples]
        if all(len(self.score_line.findall(text)) == 1 for text in texts):
            yield self._exact
        elif all(any(label in text.lower() for text in texts) for label in ("black", "white")):
            for which, after in itertools.product((0, -1), (True, False)):
                yield functools.partial(_labelled, which, after)
            yield self._exact
        else:
            most = min(max(len(re.findall(_NUMBER, text)) for text in texts), _MAX_NUMBERS)
            for places in itertools.permutations(range(max(most, 2)), 2):
                yield functools.partial(_by_position, *places)
            yield functools.partial(_labelled, 0, True)
            yield from (functools.partial(_pegs, *marks) for marks in ("BW", "bw", "XO", "●○"))

    def _exact(self, text: str) -> Counts:
        found = self.score_line.search(text)
        if found is None:
            return _labelled(0, True, text)
        return int(found["blacks"]), int(found["whites"])

    def revealed(self, reply: bytes) -> str | None:
        """The secret that a reply to giving up shows."""
        text = self.text(reply)
        if len(one_by_one := self.answer_line.findall(text)) == PLACES:
            return _as_secret("".join(one_by_one))
        if found := self.answer_line.search(text):
            spaced = re.match(r"\d(?:\W{1,3}\d){3}(?!\d)", text[found.start("secret") :])
            return _as_secret(re.sub(r"\D", "", spaced[0]) if spaced else found["secret"])
        text = re.sub(r"(?im)^.*black.*white.*$", "", self.score_line.sub("", text))
        for shape in (r"(?<!\d)\d{4}(?!\d)", r"(?<!\d)\d(?:\W{1,3}\d){3}(?!\d)", r"\d{2,8}"):
            if numbers := re.findall(shape, text):
                return _as_secret(re.sub(r"\D", "", numbers[-1]))
        return None


def is_same_secret(revealed: str | None, secret: str) -> bool:
    return revealed is not None and all(
        shown == digit or (digit == UNKNOWN and shown not in DIGITS)
        for shown, digit in zip(revealed, secret, strict=True)
    )


def _as_secret(digits: str) -> str | None:
    """Printing a number drops its leading zeros, and gives a 10 two characters."""
    digits = digits.replace("10", TEN, max(len(digits) - PLACES, 0)).zfill(PLACES)
    return digits if len(digits) == PLACES and "-" not in digits else None


def _labelled(which: int, number_follows: bool, text: str) -> Counts:
    def count(label: str) -> int | None:
        after, before = rf"{label}[^\d\n,;]{{0,25}}?{_COUNT}", rf"{_COUNT}[^\d\n,;]{{0,12}}?{label}"
        found = re.findall(after if number_follows else before, text.lower())
        return None if not found else int(_WORDS.get(found[which], found[which]))

    return count("black"), count("white")


def _by_position(blacks_at: int, whites_at: int, text: str) -> Counts:
    numbers = dict(enumerate(map(int, re.findall(rf"(?<!\d){_NUMBER}", text))))
    return numbers.get(blacks_at), numbers.get(whites_at)


def _pegs(black: str, white: str, text: str) -> Counts:
    pegs = "".join(re.findall(rf"(?<![A-Za-z])[{black}{white}]+(?![A-Za-z])", text))
    return (pegs.count(black), pegs.count(white)) if pegs else (None, None)
