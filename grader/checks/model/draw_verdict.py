"""Judges whether a program's secrets and streams were drawn fairly."""

from collections.abc import Sequence

from grader.checks.model.model import Wrong
from grader.checks.model.model_run import LearntSecret, ModelRun
from grader.checks.model.review import Review
from grader.judge.draws import record_sample
from grader.judge.engine_verdict import evidence_of
from grader.judge.verdict import Verdict
from grader.randomness.dealer import ordinary
from grader.randomness.fairness import SLOW_SEED, Bounds, stream_fault
from grader.randomness.kinds import OneOf
from grader.results.findings import Cause
from grader.run.transcript import Chance, Game
from grader.text import count

_REDRAWN = Cause("secret-redrawn", "The secret is drawn inside the game's loop, not before it.")
_RUNS_IN_A_BATCH = 64
_FIRST_EXTRA_RUN = 1 << 16
_MAX_RUNS_FOR_A_DRAW = 4


def judge_draws(run: ModelRun, verdict: Verdict, seed: int) -> None:
    for secret in run.secrets:
        _judge_secret(run, secret, verdict)
    for stream in run.loaded.analysis.streams:
        _StreamJudge(run, stream, seed).judge(verdict)


def _judge_secret(run: ModelRun, secret: LearntSecret, verdict: Verdict) -> None:
    item, dealer, program = secret.deal.draw.item, secret.dealer, run.program
    if not (item and dealer.sample):
        return
    record_sample(verdict, item, dealer)
    if secret.redraw:
        game, first, later = secret.redraw
        summary = f"The secret changes during a game: it is {first} at first, and then {later}."
        verdict.fail(item, summary, program.play(game), cause=_REDRAWN)
    if secret.unfair:
        shown = min(dealer.sample, key=secret.deal.domain.allows)  # A stray, if there is one.
        game = secret.probes.game(0, dealer.drawn[shown])
        wrong = Wrong(item, "draw", "", (), None, {}, {"secret": shown})
        figures = run.loaded.rules.model.explain(wrong).figures
        summary, cause, _ = secret.unfair
        verdict.fail(item, summary, program.play(game), cause=cause, figures=figures)


class _StreamJudge:
    """Judges a draw that is made again and again, such as a die."""

    def __init__(self, run: ModelRun, stream: OneOf, seed: int) -> None:
        self._run, self._stream, self._seed = run, stream, seed
        self._bounds = Bounds(stream)

    def judge(self, verdict: Verdict) -> None:
        run, item = self._run, self._stream.item
        walks = run.explorer.walks.values() if run.explorer else []
        unsteered = {one.game.game.chance: one for one in walks if not one.game.game.chance.draws}
        sequences = [self._drawn(one) for one in unsteered.values()]
        if not any(sequences):
            return
        evidence_of(verdict).draw_checks.add(item)
        longest = max(unsteered.values(), key=lambda one: len(self._drawn(one)))
        sequences = self._with_enough_draws(sequences, longest)
        unfair = stream_fault(self._stream, sequences)
        if unfair is None and self._has_slow_seed(longest):
            unfair = SLOW_SEED
        if unfair:
            first = next(at for at, turn in enumerate(longest.turns) if turn.step.has_choice)
            game = Game(longest.game.moves[: first + 3], longest.game.game.chance)
            verdict.fail(item, unfair.summary, run.program.play(game), cause=unfair.cause)
        elif (draws := sum(map(len, sequences))) < self._bounds.runs:
            verdict.cannot_tell(
                item,
                f"Only {count(draws, 'draw')} showed: too few to tell if every value can come.",
            )

    def _with_enough_draws(
        self, sequences: Sequence[tuple[str, ...]], walk: Review
    ) -> list[tuple[str, ...]]:
        """Adds replays of the walk's moves, until there are draws enough to test for fairness."""
        sequences, needed = list(sequences), self._bounds.runs
        while len(sequences) < needed * _MAX_RUNS_FOR_A_DRAW:
            draws, pairs = sum(map(len, sequences)), sum(len(one[1:]) for one in sequences)
            if pairs >= needed or (draws >= needed and not pairs):
                break
            first = _FIRST_EXTRA_RUN + len(sequences)
            chances = [ordinary(self._seed, first + number) for number in range(_RUNS_IN_A_BATCH)]
            sequences += self._replayed(walk, chances)
        return sequences

    def _has_slow_seed(self, walk: Review) -> bool:
        """Says whether runs that start some seconds apart all draw the same."""
        if walk.secret is not None or self._bounds.size < 2:
            return False
        for number in (3, min(self._bounds.runs_alike(1), 255)):
            chances = [ordinary(self._seed, 0, later) for later in range(number)]
            drawn = set(self._replayed(walk, chances))
            if len(drawn) > 1 or drawn == {()}:
                return False
        return True

    def _replayed(self, walk: Review, chances: Sequence[Chance]) -> list[tuple[str, ...]]:
        """Returns what is drawn when the walk's moves are played with each of these chances."""
        run, moves = self._run, walk.game.moves
        secrets: Sequence[str | None] = [None] * len(chances)
        for known in run.secrets:
            if walk.secret is not None and known.deal.is_opening_of(moves):
                secrets = known.dealer.secrets(chances)
        games = [
            Game(run.allowed_part(moves, secret), chance)
            for secret, chance in zip(secrets, chances, strict=True)
        ]
        played = zip(run.program.play_all(games, False), secrets, strict=True)
        return [self._drawn(run.reviewer.review(game, secret)) for game, secret in played]

    def _drawn(self, review: Review) -> tuple[str, ...]:
        """Returns the values of the stream that a game printed, in order."""
        return tuple(
            str(line.shown[blank])
            for turn in review.turns
            for line in turn.step.lines
            for blank, due in line.due.items()
            if line.match and due == self._stream
        )
