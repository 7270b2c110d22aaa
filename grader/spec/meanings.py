"""What an instructor says that a student's own words mean, and when two texts are the same words."""

import hashlib
import re
from typing import Annotated, Literal

from grader.spec.yaml_mapping import YamlMapping, doc

VALUE = "…"
"""Stands for a value in the text of a question."""
NOTHING = "(nothing)"
"""What is due where a program prints one more line."""

Answer = Literal["same", "wrong", ""]

_NUMBER = re.compile(r"(?<![\w)])-?\d+(?:\.\d+)?|\d+|(?<![\w.])\.\.\.(?!\.)")
"""Three dots that stand alone are the mark for a value, as a plain keyboard types it."""
_WORD_OR_SYMBOL = re.compile(r"[^\W\d_]+|[^\s.,:;!?'\"\u2019]")
_CONCEALED = re.compile(r"hidden text ([0-9a-f]{8})")


class Meaning(YamlMapping, frozen=True, kw_only=True):
    """The answer to a question about a text that students print."""

    means: Annotated[
        str | tuple[str, ...],
        doc("The expected text that it rightly stands for. In place of any other, it is wrong."),
    ] = ()
    does_not_mean: Annotated[
        str | tuple[str, ...], doc("An expected text in place of which it is wrong.")
    ] = ()

    @property
    def is_contradictory(self) -> bool:
        return not _fingerprints(self.means).isdisjoint(_fingerprints(self.does_not_mean))

    def answer(self, due: str) -> Answer:
        """Says whether the text is right where `due` is expected, if this meaning tells."""
        if fingerprint(due) in _fingerprints(self.means):
            return "same"
        if self.means or fingerprint(due) in _fingerprints(self.does_not_mean):
            return "wrong"
        return ""


def fingerprint(text: str) -> str:
    """Returns a digest that ignores letter case, spacing, sentence punctuation and values."""
    if found := _CONCEALED.fullmatch(text):
        return found[1]
    tokens = _WORD_OR_SYMBOL.findall(_NUMBER.sub(VALUE, text.casefold()))
    words = re.sub(f"{VALUE}( {VALUE})+", VALUE, " ".join(tokens))
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:8]


def concealed(text: str) -> str:
    """Returns a name for a hidden test's text, to which an answer about the text still applies."""
    return f"hidden text {fingerprint(text)}"


def is_concealed(text: str) -> bool:
    return _CONCEALED.fullmatch(text) is not None


def left_out(due: str) -> str:
    """Returns the text of a question about a line that is not printed at all."""
    return f"(leaves out {due})"


def as_tuple(texts: str | tuple[str, ...]) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else texts


def _fingerprints(texts: str | tuple[str, ...]) -> set[str]:
    return {fingerprint(one) for one in as_tuple(texts)}
