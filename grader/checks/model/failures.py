"""Hands a model's games to the fault loop, which shrinks, confirms and records their faults."""

import functools
from collections.abc import Iterator

from grader.checks.model.charges import Charges
from grader.checks.model.failure_messages import FailureMessages
from grader.checks.model.model_run import ModelRun
from grader.checks.model.players import FilteredProgram
from grader.checks.model.records import Mismatch
from grader.checks.model.review import Review
from grader.judge.fault_loop import record_faults
from grader.judge.faults import Fault, Reviewed
from grader.judge.verdict import Verdict
from grader.run.transcript import Game, Transcript

_MAX_RIGHT_GAMES = 20


def record_failures(run: ModelRun, verdict: Verdict) -> None:
    games = _JudgedGames(run, verdict)
    record_faults(FilteredProgram(run.program, games.is_allowed), verdict, games.reviewed())


class _JudgedGames:
    """The games that the fault loop gets, and the ways to review their shorter or edited replays.

    In each method, `original` is the review of the game that a replay was made from.
    """

    def __init__(self, run: ModelRun, verdict: Verdict) -> None:
        drawn = {odds.item for odds in run.loaded.analysis.streams}
        self._run, self._charges = run, Charges(run, set(filter(verdict.has_failed, drawn)))
        self._messages = FailureMessages(run.reviewer, run.all_reviews, verdict)
        wrong = {id(one.game): one for one in run.all_reviews if one.mismatches}
        self._by_chance = {one.game.game.chance: one for one in wrong.values()}
        # Right games show which lines are above suspicion, and test an edit that is tried.
        right = [one for one in run.reviews if not one.mismatches]
        right = right[:: len(right) // _MAX_RIGHT_GAMES + 1]
        self._reviews = wrong | {id(one.game): one for one in right}

    def reviewed(self) -> Iterator[Reviewed]:
        for original in self._reviews.values():
            yield Reviewed(
                original.game,
                review=functools.partial(self._faults, original),
                explain=functools.partial(self._explain, original),
                can_shrink=True,
                review_edited=functools.partial(self._faults_if_edited, original),
            )

    def is_allowed(self, game: Game) -> bool:
        """Says whether a shrunk game still draws the same secret, and keeps to the rules."""
        original = self._by_chance[game.chance]
        keeps_opening = original.secret is None or any(
            deal.is_opening_of(game.moves) and deal.is_opening_of(original.game.moves)
            for deal in self._run.loaded.analysis.deals
        )
        return keeps_opening and self._run.allowed_part(game.moves, original.secret) == game.moves

    def _review(self, original: Review, game: Transcript) -> Review:
        if known := self._reviews.get(id(game)):
            return known
        return self._run.reviewer.review(game, original.secret, original.follows_printed)

    def _faults(self, original: Review, game: Transcript) -> Iterator[Fault]:
        return (charge.fault for charge in self._charges.in_game(self._review(original, game)))

    def _faults_if_edited(self, original: Review, game: Transcript) -> Iterator[Fault]:
        """Yields its faults, and a nameless one if the edit broke something or proves nothing."""
        review = self._review(original, game)
        yield from (charge.fault for charge in self._charges.in_game(review))
        if review.mismatches:
            usual = {_sort_of(one) for _, one in original.mismatches}
            if any(_sort_of(one) not in usual for _, one in review.mismatches):
                yield Fault("")
        elif len(review.turns) < _turns_to_get_right(original, game):
            yield Fault("")

    def _explain(self, original: Review, fault: Fault, game: Transcript) -> list[Fault]:
        review = self._review(original, game)
        charges = [one for one in self._charges.in_game(review) if one.fault == fault]
        if not charges:  # It went otherwise this time, as after a memory error.
            summary = "The program does not do the same each time with this game."
            return [fault._replace(summary=summary)]
        is_wording = fault.check == self._run.loaded.wording_item
        return [self._messages.describe(fault, charges[0].mismatch, review, is_wording)]


def _sort_of(mismatch: Mismatch) -> tuple[tuple[str, ...], str, str]:
    return mismatch.suspects, mismatch.kind, mismatch.message


def _turns_to_get_right(original: Review, game: Transcript) -> int:
    """Returns how many turns a replay must get right to show that it is right."""
    judged = len(original.turns)
    if original.mismatches:
        first_wrong_turn, _ = original.mismatches[0]
        judged = first_wrong_turn + 1
    return min(judged, len(game.game.moves) + 1)
