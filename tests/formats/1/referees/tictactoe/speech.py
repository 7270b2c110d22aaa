"""Tells a program's win lines and prompts from whatever else it says."""

import re
from collections.abc import Sequence

from grader.referee import Spec, Transcript

from .game import after, winner
from .scenery import Scenery
from .screen import is_announcement, names_no_winner, player_named, spoken_lines


class Announcer:
    """Finds win lines and prompts, whatever their words."""

    def __init__(self, spec: Spec, games: Sequence[Transcript], scenery: Scenery) -> None:
        before, _, behind = spec.wording["win"].partition("{player}")
        words = (r"\W*".join(re.findall(r"\w+", text)) for text in (before, behind))
        self._win_line = re.compile(r"\W*-?\d+\W*".join(words) + r"\b", re.I)
        said = [
            (turn, bool(winner(after(game.moves[:turn]))), spoken_lines(scenery.read(output)))
            for game in games
            for turn, output in enumerate(game.outputs)
        ]
        self._prompts = {
            _shape(lines[-1])
            for turn, _, lines in said
            if lines and (turn == 0 or (turn == 1 and not any(map(self._win_line.search, lines))))
        }
        # What is said while nobody has won is no announcement, unless it names a winner.
        self._usual = {
            _shape(line)
            for turn, is_won, lines in said
            for line in lines
            if not is_won
            and not (turn and is_announcement(line) and player_named(line) is not None)
        }
        # Nor is what is said beside a win line that is right to the letter, such as a tally.
        self._exact = exact = re.compile(rf"{re.escape(before)}\d+{re.escape(behind)}")
        self._usual |= {
            _shape(line)
            for *_, lines in said
            if any(map(exact.search, lines))
            for line in lines
            if not exact.search(line)
        }
        new = [line for *_, lines in said for line in lines if _shape(line) not in self._usual]
        self._has_win_words = any(map(is_announcement, new))

    def lines(self, text: str) -> list[str]:
        new = [line for line in spoken_lines(text) if _shape(line) not in self._usual]
        alike = list(filter(self._win_line.search, new))
        if found := list(filter(self._exact.search, alike)) or [
            one for one in alike if not names_no_winner(one)
        ]:
            return found
        if self._has_win_words:
            return list(filter(is_announcement, new))
        return [
            line for line in new if player_named(line) is not None and not names_no_winner(line)
        ]

    def prompts(self, text: str) -> bool:
        return any(_shape(line) in self._prompts for line in spoken_lines(text)[-1:])

    def winners(self, text: str) -> list[int | None]:
        """None stands for an announcement that names no one."""
        found = ((self._win_line.search(line) or [line])[0] for line in self.lines(text))
        named = list(dict.fromkeys(map(player_named, found)))
        return [player for player in named if player is not None] or named


def _shape(line: str) -> str:
    return re.sub(r"\d+|\b[XO]\b|\s", "", line)
