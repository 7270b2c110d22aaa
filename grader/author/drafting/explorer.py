"""Plays a reference without knowing its rules.

Each new prompt is tried with every move that comes to mind. Games then go on with the moves that
were answered. Each kind of answer is as likely as any other, so the one move that rolls a die is
not lost among a hundred that are refused.
"""

import random
import re
import string
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from grader.author.drafting.literals import Literals
from grader.run.program import Program
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.text import decode

_GAMES = 24
_MAX_MOVES = 30
_MAX_PROMPTS = 10
_MAX_OF_A_KIND = 30
_OTHER_SEEDS = 3
_CURSOR_CODE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]|\r")


def reply_text(output: bytes) -> str:
    return _CURSOR_CODE.sub("", decode(output))


def is_waiting(played: Transcript) -> bool:
    return played.ending is Ending.WAITING or played.paused


def depends_on_luck(program: Program, games: Sequence[Game]) -> bool:
    """Says whether any of the games gives other output under another seed."""
    source = random.Random(0)
    for game in games:
        again = [replace(game, chance=_chance(source)) for _ in range(_OTHER_SEEDS)]
        runs = program.play_all([game, *again], check_memory=False)
        if len({one.outputs for one in runs if _went_well(one)}) > 1:
            return True
    return False


class Explorer:
    def __init__(self, program: Program, literals: Literals, known_moves: Sequence[str]) -> None:
        self._program, self._literals, self._known_moves = program, literals, known_moves
        self._source = random.Random(0)
        self._answered: dict[str, list[list[str]]] = {}
        """For each prompt, the moves that were answered, grouped by the look of the answer."""
        self._prompts: set[str] = set()
        self.played: list[Transcript] = []
        """Every run that went well. Each is worth reading for its last turn."""

    def play(self) -> list[Game]:
        """Plays some games, each a move at a time, and returns them as far as they went."""
        games = self._play(Game((), _chance(self._source)) for _ in range(_GAMES))
        self.played += games
        latest = {one.game.chance: one for one in games}
        for _ in range(_MAX_MOVES):
            longer = [
                _extended(one.game, self._pick(groups))
                for one in latest.values()
                if is_waiting(one) and (groups := self._moves_at(one))
            ]
            games = self._play(longer)
            self.played += games
            latest |= {one.game.chance: one for one in games}
        for one in latest.values():
            self.played += self._play(self._with_what_it_gave_away(one))
        return [one.game for one in latest.values()]

    def _pick(self, groups: Sequence[list[str]]) -> str:
        """Returns a move of any group. Those that came to mind first are the likeliest."""
        moves = self._source.choice(groups)
        return self._source.choices(moves, [1 / rank for rank in range(1, len(moves) + 1)])[0]

    def _play(self, games: Iterable[Game]) -> list[Transcript]:
        runs = self._program.play_all(list(games), check_memory=False)
        sound = [one for one in runs if _went_well(one)]
        self._prompts |= {_last_line(one) for one in sound if is_waiting(one)} - {""}
        return [one for one in sound if not self._took_several_moves(one)]

    def _took_several_moves(self, played: Transcript) -> bool:
        """Says whether it prompted without waiting, as `scanf` does when a line holds more."""
        lines = reply_text(played.outputs[-1]).split("\n")
        return len(played.moves) > 0 and any(
            line.startswith(prompt) and line != prompt and len(played.moves[-1]) > 1
            for line in lines
            for prompt in self._prompts
        )

    def _moves_at(self, played: Transcript) -> list[list[str]]:
        asked = reply_text(played.outputs[-1]).strip().rpartition("\n")[2]
        prompt = _words_only(asked)
        if prompt in self._answered:
            return self._answered[prompt]
        if len(self._answered) >= _MAX_PROMPTS:
            return [group for groups in self._answered.values() for group in groups]
        moves = self._candidates(asked)
        runs = self._play(_extended(played.game, move) for move in moves)
        # Silence most often means that it waits for the rest of the move.
        runs = [one for one in runs if one.outputs[-1] or not is_waiting(one)] or runs
        self.played += runs
        groups: dict[str, list[str]] = {}
        for one in runs:
            groups.setdefault(_words_only(reply_text(one.outputs[-1])), []).append(one.moves[-1])
        self._answered[prompt] = list(groups.values())
        return self._answered[prompt]

    def _candidates(self, prompt: str) -> list[str]:
        """Returns the moves to try at a prompt, the likeliest first."""
        words = re.findall(r"\w+", prompt.lower())
        kinds = (
            self._known_moves,
            [word for word in self._literals.words if word.isprintable() and len(word) <= 20],
            [word[0] for word in words],
            words,
            [*map(str, range(1, 10)), "0", *self._literals.numbers],
            ["123", "1234", "1122", "5678", "12345", "a1", "b2"],
            [f"{row} {column}" for row in range(1, 4) for column in range(1, 4)],
            ["", *string.ascii_lowercase],
        )
        return list(dict.fromkeys(move for kind in kinds for move in kind[:_MAX_OF_A_KIND]))

    def _with_what_it_gave_away(self, played: Transcript) -> list[Game]:
        """Returns a lost game with the last word that it printed as moves: it may be the secret."""
        word = "".join(re.findall(r"\w+", reply_text(played.outputs[-1]))[-1:])
        is_a_value = word.isdecimal() or word in self._literals.words
        if is_waiting(played) or not (word and played.moves and is_a_value):
            return []
        whole = replace(played.game, moves=(*played.moves[:-1], word))
        spelt = replace(played.game, moves=tuple(dict.fromkeys(word)))
        return [whole] if word.isdecimal() else [whole, spelt]


def _chance(source: random.Random) -> Chance:
    return Chance(source.getrandbits(31))


def _extended(game: Game, move: str) -> Game:
    return replace(game, moves=(*game.moves, move))


def _went_well(played: Transcript) -> bool:
    """Says whether it took every move, and then waited or ended of its own accord."""
    has_stayed = len(played.outputs) == len(played.game.moves) + 1
    gave_up = bool(played.code) and has_stayed and not played.outputs[-1]
    return has_stayed and played.ending in (Ending.WAITING, Ending.EXITED) and not gave_up


def _last_line(played: Transcript) -> str:
    return reply_text(played.outputs[-1]).rpartition("\n")[2]


def _words_only(text: str) -> str:
    """Returns what is left of a text without its numbers and the marks on a board."""
    return " ".join(re.findall(r"[^\W\d_]{2,}", text))
