"""What a right program's reply to a probe holds, given the hidden layout."""

import itertools

from grader.checks.model.analysis import Deal
from grader.checks.model.loaded_model import LoadedModel
from grader.checks.model.message import squeezed
from grader.checks.model.records import Moves, Position
from grader.checks.model.rules import keep

ENDS = ""
"""The name of the clue that the program ended."""
SAID, UNSAID = "said", "unsaid"

Clue = tuple[str, str, str]
"""A message, a blank, and its value. With the blank "", the message is `SAID` or `UNSAID`."""
Clues = frozenset[Clue]


class DueClues:
    def __init__(self, loaded: LoadedModel, deal: Deal) -> None:
        self._rules, self._opening = loaded.rules, deal.opening
        self._starts: dict[str, Position | None] = {}
        analysis = loaded.analysis
        self.spoken = [name for name in analysis.owners if name not in analysis.prompts]
        """The messages that are no prompts."""

    def start(self, secret: str) -> Position | None:
        """Returns the position after the opening."""
        if secret not in self._starts:
            position: Position | None = Position(secret)
            for move in (None, *self._opening):
                position = position and self._rules.run(position, move).next
            keep(self._starts, secret, position)
        return self._starts[secret]

    def after(self, secret: str, moves: Moves) -> Clues:
        """Returns the clues in a right reply to the last move, up to the program's first choice."""
        position, turn = self.start(secret), None
        for move in moves:
            if position is None or not self._rules.allows(position, move):
                return frozenset()
            turn = self._rules.run(position, move)
            position = turn.next
        assert turn
        lines = list(itertools.takewhile(lambda line: not line.choices, turn.lines))
        said = {line.name for line in lines}
        clues = [
            (line.name, blank, squeezed(value))
            for line in lines
            for blank, value in line.due.items()
            if isinstance(value, int | str)
        ]
        if len(lines) < len(turn.lines):
            return frozenset([*clues, *((name, "", SAID) for name in said)])
        if position is None:
            said.add(ENDS)
        return frozenset([*clues, *self.presence(said)])

    def presence(self, said: set[str]) -> list[Clue]:
        """Returns a clue for each message and for the end: whether it is among those said."""
        return [(name, "", SAID if name in said else UNSAID) for name in (ENDS, *self.spoken)]
