"""Judges the draws that are made again and again, by playing until each stream is decided."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from grader.checks.model.draw_sample import DrawReader, DrawSample
from grader.checks.model.model_run import ModelRun
from grader.checks.model.records import Choice, Moves
from grader.checks.model.review import Review
from grader.judge.engine_verdict import evidence_of
from grader.judge.verdict import Verdict
from grader.randomness.dealer import ordinary
from grader.randomness.fairness import NOT_SEEDED, RISK, SLOW_SEED, Unfair
from grader.randomness.kinds import OneOf
from grader.randomness.stream_faults import describe
from grader.randomness.streams import MAX_TURNS, OVERDUE, TURNS_FOR_A_CONTEXT, Slot, Stream
from grader.results.findings import Cause
from grader.run.transcript import Chance, Game
from grader.text import count

_LEAST_RUNS = 32
_LEAST_DRAWS = 32
_DRAWS_MISSED_BY_LUCK = 3
_MOST_SCRIPTS = 64
_MAX_SECONDS_APART = 255
_MAX_UNSEEN_SHARE = 0.1
_RUNS_COMPARED = 24
_MOVES_BETWEEN_RUNS = 3
"""Neighbouring seeds are runs that start three seconds apart, and a move takes one second."""
_RUNS_FOR_THE_CLOCK = 8
_RISK_OF_FALSE_ADVICE = 1e-6
_RESEEDS = (
    "Your program seeds its random numbers from the clock again in each turn. That costs nothing, "
    "but two moves within one second get the same draw. Seed once, at the start."
)
_CONSTANT = Cause(
    NOT_SEEDED.id,
    "Nothing random decides the values. They are fixed; or a list is used without being shuffled; "
    "or the generator always starts the same way.",
)


def judge_streams(run: ModelRun, verdict: Verdict, seed: int) -> None:
    by_item = defaultdict[str, list[OneOf]](list)
    for odds in run.loaded.analysis.streams:
        by_item[odds.item].append(odds)
    sample, reader = DrawSample(run, seed), DrawReader(seed)
    risk = RISK / len(by_item)
    judges = [_StreamJudge(run, Stream(*one, risk), sample, seed) for one in by_item.items()]
    judges = [one for one in judges if one.examples]
    reviews, runs = sample.walks(), 0
    while True:
        for review in reviews:
            draws = reader.draws(review)
            for judge in judges:
                judge.stream.add_run(draws)
                judge.note_strays(review)
        runs += len(reviews)
        wanting = [one for one in judges if one.wants_more(runs)]
        if not wanting:
            break
        scripts = [moves for one in wanting for moves in one.scripts()]
        reviews = sample.more(scripts, max(runs // 4, _LEAST_RUNS))
    for judge in judges:
        judge.record(verdict, risk)


class _StreamJudge:
    def __init__(self, run: ModelRun, stream: Stream, sample: DrawSample, seed: int) -> None:
        self._run, self.stream, self._sample, self._seed = run, stream, sample, seed
        walks = list(run.explorer.walks.values()) if run.explorer else []
        self.examples = [one for one in walks if self._values(one)] or [
            one for one in run.reviews if not one.game.game.hidden and self._values(one)
        ]
        """Games in which the program shows its draws."""
        self._has_stray = any(map(self._shows_a_stray, run.reviews))
        self._unfair: Unfair | None = None

    def note_strays(self, review: Review) -> None:
        """Hands on the first game with a value that cannot be drawn, to be charged like any other."""
        if not self._has_stray and self._shows_a_stray(review):
            self._has_stray = True
            self._run.reviews.append(review)

    def wants_more(self, runs: int) -> bool:
        stream, turns = self.stream, self._sample.turns
        if self._unfair is None and stream.is_unfair():
            self._unfair = describe(stream, self._name)
        if self._unfair or self._has_stray or turns >= MAX_TURNS:
            return False
        if runs < _LEAST_RUNS or stream.shown < _LEAST_DRAWS:
            # The rules may make the draw so rare that no play would show enough of it.
            return (
                stream.shown + _DRAWS_MISSED_BY_LUCK
            ) * TURNS_FOR_A_CONTEXT > _LEAST_DRAWS * turns
        return stream.is_in_doubt(turns)

    def scripts(self) -> list[Moves]:
        """Returns the moves of some games that show its draws, as far as any has shown one."""
        examples = self.examples[:_MOST_SCRIPTS]
        length = max(self._turns_with_draws(one)[-1] for one in examples)
        return [one.game.game.moves[:length] for one in examples]

    def record(self, verdict: Verdict, risk: float) -> None:
        stream, item = self.stream, self.stream.item
        evidence_of(verdict).draw_checks.add(item)
        example = max(self.examples, key=lambda one: len(self._values(one)))
        if self._unfair:
            unfair: Unfair | None = self._fixed_draws(example) or self._unfair
        else:
            unfair = SLOW_SEED if self._has_slow_seed(example, risk) else None
        if unfair:
            moves = example.game.moves[: self._turns_with_draws(example)[0] + 3]
            game = self._run.program.play(Game(moves, example.game.game.chance))
            verdict.fail(item, unfair.summary, game, cause=unfair.cause)
        elif not self._has_stray and self._is_hidden():
            shown = count(stream.shown, "draw")
            why = f"Only {shown} could be read, which does not show if every value can come."
            verdict.cannot_tell(item, why)
        if not unfair and self._follows_the_clock(example):
            verdict.note("seeds-each-turn", _RESEEDS)

    def _is_hidden(self) -> bool:
        """Says whether the program, by hanging or not printing, has kept values out of sight."""
        unseen = self.stream.unseen()
        if self._sample.was_hindered:
            return sum(one.stated / one.draws for one in unseen) > _MAX_UNSEEN_SHARE
        return any(one.stated > OVERDUE for one in unseen)

    def _fixed_draws(self, example: Review) -> Unfair | None:
        """Returns a better account of an unfair stream, if every run of it is the same."""
        chances = [ordinary(self._seed, run) for run in range(_RUNS_COMPARED)]
        if not (values := self._common_values(example, chances)):
            return None
        shown = ", ".join(str(one.value) for one in values[:5])
        summary = f"Each of {_RUNS_COMPARED} runs draws the same values, starting with {shown}."
        steered = [Chance(chances[0].seed, (n << 28 | n,) * 16) for n in range(1, 5)]
        is_constant = self._common_values(example, steered)
        return Unfair(summary, _CONSTANT if is_constant else NOT_SEEDED)

    def _has_slow_seed(self, example: Review, risk: float) -> bool:
        """Says whether so many runs, some seconds apart, draw the same that chance is ruled out."""
        if example.secret is not None:
            return False
        chances = [ordinary(self._seed, 0, later) for later in range(_MAX_SECONDS_APART)]
        values = self._common_values(example, chances[:2])
        # Each further run agrees with the first with this chance at most.
        agrees = sum(
            math.log(self.stream.most_likely(one.odds.chances().get(one.value, 1)))
            for one in values
        )
        if not agrees or (runs := 1 + math.ceil(math.log(risk) / agrees)) > len(chances):
            return False
        return all(self._common_values(example, chances[:number]) for number in (4, runs))

    def _follows_the_clock(self, example: Review) -> bool:
        """Says whether runs draw the same in each second, though they started at other times."""
        by_luck = 1.0
        for first, second in self._draws_in_the_same_second(example.game.game.moves):
            if first.value != second.value:
                return False
            by_luck *= first.odds.chances().get(first.value, 1)
            if by_luck < _RISK_OF_FALSE_ADVICE:
                return True
        return False

    def _draws_in_the_same_second(self, moves: Moves) -> Iterator[tuple[Choice, Choice]]:
        """Yields the first draws of two turns of different runs, where their odds are the same."""
        if len(moves) <= _MOVES_BETWEEN_RUNS:
            return
        for run in range(_RUNS_FOR_THE_CLOCK):
            chances = [ordinary(self._seed, 0, later) for later in (run, run + 1)]
            early, late = self._sample.play([moves, moves], chances)
            for one, other in zip(early.turns[_MOVES_BETWEEN_RUNS:], late.turns, strict=False):
                if not (one.step.choices and other.step.choices):
                    continue
                first, second = one.step.choices[0], other.step.choices[0]
                is_own = first.odds.item == self.stream.item and first.odds == second.odds
                if is_own and first.is_printed and second.is_printed:
                    yield first, second

    def _common_values(self, example: Review, chances: Sequence[Chance]) -> list[Choice]:
        """Returns what is drawn with the example's moves, if that is the same with each chance."""
        reviews = self._sample.play([example.game.game.moves] * len(chances), chances)
        first, *others = map(self._values, reviews)
        return first if all(one == first for one in others) else []

    def _values(self, review: Review) -> list[Choice]:
        return [
            choice
            for turn in review.turns
            for line in turn.step.lines
            for choice in line.choices
            if choice.is_printed and choice.odds.item == self.stream.item
        ]

    def _turns_with_draws(self, review: Review) -> list[int]:
        return [
            at
            for at, turn in enumerate(review.turns)
            if any(one.odds.item == self.stream.item for one in turn.step.choices)
        ]

    def _shows_a_stray(self, review: Review) -> bool:
        return any(
            mismatch.kind == "value" and mismatch.suspects == (self.stream.item,)
            for _, mismatch in review.mismatches
        )

    def _name(self, slot: Slot) -> str:
        message = self._run.loaded.rules.messages[slot.message]
        text = "".join(words + (f"{{{blank}}}" if blank else "") for words, blank in message.parts)
        name = f"the {{{slot.blank}}}"
        if slot.place is not None:
            name = f"value {slot.place + 1} of {name}"
        repeat = f" (number {slot.repeat + 1} of its turn)" if slot.repeat else ""
        return f'{name} in "{text.strip()}"{repeat}'
