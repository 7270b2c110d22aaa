"""Takes what only hidden tests show out of the spec's wording, for the students' copy."""

import re
from collections.abc import Sequence

from grader.spec.assignment import Assignment
from grader.spec.meanings import Meaning, as_tuple
from grader.spec.tests import ScriptedGame
from grader.text import decode, to_utf8


def public_wording(
    assignment: Assignment, games: Sequence[ScriptedGame]
) -> dict[str, tuple[str, ...]]:
    """Returns `other_wording`, without the texts that only hidden games show."""
    listed = assignment.spec.other_wording.items()
    return {text: others for text, others in listed if not _is_hidden(text, assignment, games)}


def public_meanings(assignment: Assignment, games: Sequence[ScriptedGame]) -> dict[str, Meaning]:
    """Returns `meanings`, without the texts that only hidden games show."""

    def public(texts: str | tuple[str, ...]) -> tuple[str, ...]:
        return tuple(one for one in as_tuple(texts) if not _is_hidden(one, assignment, games))

    meanings = {
        text: Meaning(means=public(one.means), does_not_mean=public(one.does_not_mean))
        for text, one in assignment.spec.meanings.items()
    }
    return {text: one for text, one in meanings.items() if one != Meaning()}


def _is_hidden(text: str, assignment: Assignment, games: Sequence[ScriptedGame]) -> bool:
    """Says whether only hidden games show a text. A model's messages are all public."""
    fixed = re.findall(r"[^\W\d]+", re.sub(r"\{[^{}]*\}", " ", text).casefold())

    def shows(game: ScriptedGame) -> bool:
        stored = decode(to_utf8(assignment.files.get(game.output_file or "", b"")))
        whole = "\n".join(
            [game.transcript, game.output or "", stored, *game.expected_texts.values()]
        )
        return re.search(r"\b.*\b".join(fixed), whole.casefold()) is not None

    return not assignment.spec.code and {one.hidden for one in games if shows(one)} == {True}
