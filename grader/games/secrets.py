"""Learns and steers a secret that a spec declares in YAML, and judges how it is drawn."""

import functools
import math
import re
from collections.abc import Sequence

from grader.games.referee_file import referee_of
from grader.judge.check import Play
from grader.judge.verdict import Verdict
from grader.results.findings import Cause
from grader.run.program import Program
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.spec.assignment import Assignment
from grader.spec.model import Secret
from grader.text import decode

_TRIALS = 8
_BATCH = 128
_SCRIPT_LENGTHS = (1, 2, 16)
_MAX_RESTARTS = 200
_RANGE = 2**31


class Secrets:
    def __init__(self, program: Program, assignment: Assignment, seed: int) -> None:
        self._program, self._assignment, self._seed = program, assignment, seed
        self._declared = assignment.spec.secret or Secret()
        self.seen: dict[str, Chance] = {}
        self._sample: list[str | None] = []

    def chance_for(self, secret: str | None) -> Chance | None:
        """The luck that draws `secret`. Raises ValueError if the assignment can have no such."""
        if secret is None:
            return Chance(self._seed << 8)
        spec, values = self._assignment.spec, self._declared.values
        if (referee := referee_of(self._assignment)) and referee.chance_for:
            found: Chance | None = referee.chance_for(self._program, spec, self._seed, secret)
            return found
        if secret in self.seen:
            return self.seen[secret]
        if secret not in values:
            raise ValueError(f"{secret} is no secret of {spec.name}")
        # As a remainder counted from the first value or from 0, or as a share of the range.
        index = values.index(secret)
        draws = {index, index + 1, (2 * index + 1) * _RANGE // (2 * len(values))}
        draws |= {int(secret) % _RANGE} if self._declared.range else set()
        # The shortest script that works, or a secret that is drawn anew each turn would seem steady.
        for length in _SCRIPT_LENGTHS:
            if secret not in self.seen:
                self._learn([Chance(self._seed << 32, (draw,) * length) for draw in sorted(draws)])
        while secret not in self.seen and self._sample_more():
            pass
        return self.seen.get(secret)

    def judge_draw(self, verdict: Verdict) -> None:
        item, values = self._declared.item, set(self._declared.values)
        if item is None:
            return
        while (
            not values <= {*self._sample}
            and {*self._sample} <= {*values, None}
            and self._sample_more()
        ):
            pass
        drawn = [secret for secret in self._sample if secret is not None]
        if not drawn:
            return
        missing, strays = (
            [v for v in self._declared.values if v not in drawn],
            [s for s in drawn if s not in values],
        )
        verdict.passed(item, f"{len(drawn):,} secrets drawn")
        if strays:
            game = self._program.play(
                Game(
                    self._declared.reveal.type if self._declared.reveal else (),
                    self.seen[strays[0]],
                )
            )
            verdict.fail(
                item,
                f"The secret can be {strays[0]}, which is not allowed.",
                game,
                cause=_OFF_RANGE,
            )
        elif self._is_fixed():
            verdict.fail(
                item, f"The secret was {drawn[0]} on every one of {len(drawn)} runs.", cause=_FIXED
            )
        elif missing and len(drawn) >= self._enough() * 0.9:
            verdict.fail(
                item, f"The secret is never {missing[0]}, in {len(drawn):,} runs.", cause=_OFF_RANGE
            )

    def _enough(self) -> int:
        """How many runs to sample. Nine tenths miss a value half as likely as is fair once in 1e7."""
        count = len(self._declared.values)
        return math.ceil(2 * count * math.log(count * 1e7) / 0.9)

    def _is_fixed(self) -> bool:
        return len(self._sample) >= _BATCH and len(set(self._sample)) == 1

    def _sample_more(self) -> bool:
        done = len(self._sample)
        if done >= self._enough() or self._is_fixed() or (done and not any(self._sample[-_BATCH:])):
            return False
        self._sample += self._learn([self._ordinary(run) for run in range(done, done + _BATCH)])
        return True

    def _ordinary(self, run: int) -> Chance:
        return Chance((self._seed << 32) + (run << 8))

    def _learn(self, chances: Sequence[Chance]) -> list[str | None]:
        secrets = self._revealed(chances) if self._reveals_truly else self._won_with(chances)
        for chance, secret in zip(chances, secrets, strict=True):
            if secret is not None:
                self.seen.setdefault(secret, chance)
        return secrets

    @functools.cached_property
    def _reveals_truly(self) -> bool:
        """Whether what the program reveals is its secret: so unless another guess is what wins."""
        trials = [self._ordinary(run) for run in range(_TRIALS)]
        shown = self._revealed(trials) if self._declared.reveal else []
        if sum(secret is not None for secret in shown) * 2 <= _TRIALS:
            return False
        games = self._program.play_all(
            [Game((s or "",), c) for s, c in zip(shown, trials, strict=True)], False
        )
        # A program that shows the line just typed would end on that line again.
        reveals = self._declared.reveal.type if self._declared.reveal else ()
        if sum(_has_ended(game) and game.game.moves != reveals for game in games) * 2 > _TRIALS:
            return True
        return len(set(self._won_with(trials)) - {None}) < 2

    def _revealed(self, chances: Sequence[Chance]) -> list[str | None]:
        reveal = self._declared.reveal
        assert reveal is not None
        value = (
            r"-?\d+" if self._declared.range else "|".join(map(re.escape, self._declared.choices))
        )
        exact = re.compile(
            f"({value}|\\S+?)".join(map(re.escape, reveal.pattern.split("{secret}"))) + r"(?!\w)"
        )
        secrets: list[str | None] = []
        for game in self._program.play_all(
            [Game(reveal.type, chance) for chance in chances], False
        ):
            text = decode(game.outputs[-1]) if game.outputs and game.moves == reveal.type else ""
            # In other words, it is the last thing said that could be a secret, if the game is over.
            found = exact.findall(text) or re.findall(
                rf"(?<!\w)(?:{value})(?!\w)", text if _has_ended(game) else ""
            )
            secrets.append(found[-1] if found else None)
        return secrets

    def _won_with(self, chances: Sequence[Chance]) -> list[str | None]:
        """The guess that ends each game. It may also end for want of guesses, so a win is replayed."""
        secrets: dict[Chance, str] = {}
        left = dict.fromkeys(chances, self._declared.values)
        for _ in range(_MAX_RESTARTS):
            tries = self._program.play_all(
                [Game(moves, chance) for chance, moves in left.items()], False
            )
            # A closing pause swallows the guess after the winning one.
            ended = [
                (t, t.moves[: len(t.moves) - (not t.outputs[-1].strip())])
                for t in tries
                if t.moves and t.ending is Ending.EXITED
            ]
            again = self._program.play_all(
                [Game(made[-1:], t.game.chance) for t, made in ended], False
            )
            secrets |= {
                game.game.chance: game.moves[0] for game in again if game.moves and _has_ended(game)
            }
            left = {
                t.game.chance: t.game.moves[len(made) :]
                for t, made in ended
                if t.game.chance not in secrets and 0 < len(made) < len(t.game.moves)
            }
            if not left:
                break
        return [secrets.get(chance) for chance in chances]


def secrets_of(play: Play) -> Secrets:
    return Secrets(play.program, play.shared.assignment, play.shared.seed)


def _has_ended(game: Transcript) -> bool:
    is_asking = game.paused and not game.outputs[-1].endswith(b"\n")
    return game.ending is Ending.EXITED and not is_asking


_OFF_RANGE = Cause("secret-range", "The range of the draw is off: check both of its ends.")
_FIXED = Cause(
    "secret-not-seeded",
    "The generator starts the same way every time. Seed it once, with the time.",
)
