"""A student's result with their name hidden, in their own code and output too."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from grader.results.stored import StudentResult

_OURS = {"id", "status", "kind", "file", "level", "item", "blocked_by", "automatic_status"}
_SHORTEST = 3


def without_names(student: StudentResult, members: Sequence[StudentResult]) -> StudentResult:
    """File names are left, since places refer to them; the page does not show them."""
    texts = (text for one in members for text in (one.name, one.id, *one.origin.aliases))
    words = {
        word for text in texts for word in re.findall(r"[^\W_]+", text) if len(word) >= _SHORTEST
    }
    spellings = {spelt for word in words for spelt in (word, word.upper(), word.title())}
    spellings |= {one.name.lower() for one in members if " " in one.name}
    pattern = re.compile(
        "|".join(
            rf"(?<![^\W_]){re.escape(one)}(?![^\W_])"
            for one in sorted(spellings, key=len, reverse=True)
        )
        or "(?!)"
    )

    def hidden(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: one if key in _OURS else hidden(one) for key, one in value.items()}
        if isinstance(value, list | tuple):
            return [hidden(one) for one in value]
        return (
            pattern.sub(lambda found: "X" * len(found[0]), value)
            if isinstance(value, str)
            else value
        )

    plain = msgspec.to_builtins(replace(student, sources=()))
    shown = msgspec.convert({**hidden(plain), "origin": plain.get("origin", {})}, StudentResult)
    return replace(
        shown, sources=tuple(replace(one, text=hidden(one.text)) for one in student.sources)
    )
