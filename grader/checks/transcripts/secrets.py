"""Learns a secret that a spec declares in YAML. Steering and judging it are the dealer's.

A run's secret is read from what the program reveals, if that proves true in a few runs. Otherwise
every value is guessed in turn, and the secret is the guess that ends the game.
"""

import functools
import re
from collections.abc import Callable, Sequence

from grader.checks.referee.referee_file import referee_of
from grader.judge.check import RunContext
from grader.judge.draws import record_sample
from grader.judge.engine_verdict import EngineVerdict
from grader.randomness.dealer import Dealer, ordinary
from grader.randomness.domains import domain_of
from grader.randomness.kinds import OneOf
from grader.run.program import Program
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.spec.assignment import Assignment
from grader.spec.model import Secret
from grader.text import decode

_SAMPLE_RUNS = 8
_MAX_RESTARTS = 200


class Secrets:
    def __init__(self, program: Program, assignment: Assignment, seed: int) -> None:
        self._program, self._assignment, self._seed = program, assignment, seed
        self._declared = declared = assignment.spec.secret or Secret()
        values = declared.values or ("",)
        self._draw = OneOf(map(int, values) if declared.range else values)
        self._domain = domain_of(self._draw)
        self._dealer = Dealer(self._draw, self._learn, seed)
        self.seen = self._dealer.drawn

    def chance_for(self, secret: str | None) -> Chance | None:
        """Returns the seed and draws that give `secret`, or None if none was found.

        Raises `ValueError` if the assignment can have no such secret.
        """
        if secret is None:
            return Chance(self._seed << 8)
        spec = self._assignment.spec
        if spec.model:
            return self._chance_by_model(secret)
        if (referee := referee_of(self._assignment)) and referee.chance_for:
            found: Chance | None = referee.chance_for(self._program, spec, self._seed, secret)
            return found
        if secret not in self.seen:
            if secret not in self._declared.values:
                why = f"no correct program draws {secret}"
                if spec.secret:
                    why += f": the secret is {self._domain.describe()}"
                raise ValueError(why)
            self._dealer.steer([secret])
            self._dealer.search([secret])
        return self.seen.get(secret)

    def judge_draw(self, verdict: EngineVerdict) -> None:
        """Judges whether the secret is drawn fairly, if the spec has an item for that."""
        if (item := self._declared.item) is None:
            return
        unfair, drawn = self._dealer.judge(), self._dealer.sample
        if not drawn:
            return
        record_sample(verdict, item, self._dealer)
        if unfair:
            stray = next((one for one in drawn if not self._domain.allows(one)), None)
            if self._declared.reveal and self._reveals_truly:
                shows = self._declared.reveal.type
            else:
                shows = (stray or "",)
            game = self._program.play(Game(shows, self.seen[stray])) if stray else None
            verdict.fail(item, unfair.summary, game, cause=unfair.cause)

    @functools.cached_property
    def _chance_by_model(self) -> Callable[[str], Chance | None]:
        # Imported late, so that only a spec with a model waits for them.
        from grader.checks.model.loaded_model import load_model
        from grader.checks.model.model_run import ModelRun

        return ModelRun(self._program, load_model(self._assignment), self._seed).chance_for

    def _learn(self, chances: Sequence[Chance]) -> list[str | None]:
        return self._revealed(chances) if self._reveals_truly else self._won_with(chances)

    @functools.cached_property
    def _reveals_truly(self) -> bool:
        """Whether what the program reveals is its secret. It is, unless another guess is what wins."""
        chances = [ordinary(self._seed, run) for run in range(_SAMPLE_RUNS)]
        shown = self._revealed(chances) if self._declared.reveal else []
        if sum(secret is not None for secret in shown) * 2 <= _SAMPLE_RUNS:
            return False
        games = self._program.play_all(
            [Game((s or "",), c) for s, c in zip(shown, chances, strict=True)], False
        )
        # A program that shows the line just typed would end on that line again.
        reveals = self._declared.reveal.type if self._declared.reveal else ()
        if (
            sum(_has_ended(game) and game.game.moves != reveals for game in games) * 2
            > _SAMPLE_RUNS
        ):
            return True
        return len(set(self._won_with(chances)) - {None}) < 2

    @functools.cached_property
    def _strays(self) -> list[str]:
        """The values just outside the range, but for any that ends every game, as giving up does."""
        chances = [ordinary(self._seed, run) for run in range(3)]
        return [
            stray
            for stray in self._domain.strays()
            if not all(
                map(_has_ended, self._program.play_all([Game((stray,), c) for c in chances], False))
            )
        ]

    def _revealed(self, chances: Sequence[Chance]) -> list[str | None]:
        """Returns the secret that each run reveals when it is asked to, if it does."""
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
        """Returns the guess that ends each game.

        A game may also end for want of guesses, so a win is replayed.
        """
        secrets: dict[Chance, str] = {}
        left = dict.fromkeys(chances, (*self._declared.values, *self._strays))
        for _ in range(_MAX_RESTARTS):
            tries = self._program.play_all(
                [Game(moves, chance) for chance, moves in left.items()], False
            )
            ended = [(t, _moves_made(t)) for t in tries if t.moves and t.ending is Ending.EXITED]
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


def secrets_of(play: RunContext) -> Secrets:
    return Secrets(play.program, play.shared.assignment, play.shared.seed)


def _moves_made(game: Transcript) -> tuple[str, ...]:
    """Returns the moves, without a last one that a closing pause swallowed."""
    return game.moves if game.outputs[-1].strip() else game.moves[:-1]


def _has_ended(game: Transcript) -> bool:
    is_asking = game.paused and not game.outputs[-1].endswith(b"\n")
    return game.ending is Ending.EXITED and not is_asking
