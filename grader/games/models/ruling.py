"""Turns a match into a verdict."""

import functools
from collections.abc import Iterator

from grader.games.draws.dealer import ordinary
from grader.games.draws.fairness import SLOW_SEED, Bounds, stream_fault
from grader.games.draws.kinds import OneOf
from grader.games.models.account import Accounts
from grader.games.models.match import Match, Secret
from grader.games.models.model import Wrong
from grader.games.models.players import Screened
from grader.games.models.review import Blame, Review
from grader.games.models.screen import Flaw
from grader.games.models.slips import WORDING
from grader.judge.engine_verdict import evidence_of
from grader.judge.faults import Fault, Reviewed, record_faults
from grader.judge.verdict import Verdict
from grader.results.findings import Cause
from grader.run.transcript import Ending, Game, Transcript
from grader.text import count, listing, shorten

_REDRAWN = Cause("secret-redrawn", "The secret is drawn inside the game's loop, not before it.")
_MAX_RIGHT_GAMES = 20
_MAX_DOUBTS = 3


class Ruling:
    def __init__(self, match: Match, verdict: Verdict, seed: int) -> None:
        self._match, self._verdict, self._seed = match, verdict, seed
        self._spec, self._model = match.book.spec, match.book.rules.model
        self._wording, memory = (self._spec.item_checking(one) for one in ("wording", "memory"))
        self._crash_item = memory.id if memory and memory.worth else None
        self._reviews = [*match.reviews, *match.guessed]
        self._seen = set[tuple[str, str]]().union(*(review.seen for review in match.reviews))
        excused = {(name, item) for name in self._spec.wording for item in self._model.excused}
        self._blame = Blame(
            (one for one in self._reviews if one.flaws),
            self._seen | excused,
            self._charged_for_stop,
        )
        self._accounts = Accounts(match.reviewer, self._reviews, verdict)

    def give(self) -> None:
        match = self._match
        for secret in match.secrets:
            self._judge_secret(secret)
        for stream in match.book.survey.streams:
            self._judge_stream(stream)
        self._record_faults()
        self._record_passes()
        self._record_doubts()
        if match.stand_ins and not any(secret.unfair for secret in match.secrets):
            used = listing([f"{new} in place of {old}" for old, new in match.stand_ins.items()])
            text = (
                "Your program could not be led to draw the handout's secrets, which costs nothing."
            )
            self._verdict.note("stand-in-secrets", f"{text} Its games were played with {used}.")

    def _judge_secret(self, secret: Secret) -> None:
        item, dealer, program = secret.deal.draw.item, secret.dealer, self._match.program
        if not (item and dealer.sample):
            return
        evidence_of(self._verdict).draw_checks.add(item)
        self._verdict.passed(item, f"{len(dealer.sample):,} secrets drawn")
        if secret.change:
            game, first, later = secret.change
            summary = f"The secret changes during a game: it is {first} at first, and then {later}."
            self._verdict.fail(item, summary, program.play(game), cause=_REDRAWN)
        if secret.unfair and secret.unfair.is_absence and secret.inference.was_unsure:
            self._verdict.concern(
                f'Passes "{item}", though some values were never seen: the replies do not always show the secret.'
            )
        elif secret.unfair:
            shown = min(dealer.sample, key=secret.deal.draw._allows)
            game = secret.probes.game(0, dealer.drawn[shown])
            advice = self._model.explain(Wrong(item, "draw", "", (), None, {}, {"secret": shown}))
            summary, cause, _ = secret.unfair
            self._verdict.fail(
                item, summary, program.play(game), cause=cause, figures=advice.figures
            )

    def _judge_stream(self, stream: OneOf) -> None:
        match = self._match
        walks = [*match.explorer.walks.values()] if match.explorer else []
        walks = [
            *{one.game.game.chance: one for one in walks if not one.game.game.chance.draws}.values()
        ]
        runs = [_drawn(stream, one) for one in walks]
        if not any(runs):
            return
        evidence_of(self._verdict).draw_checks.add(stream.item)
        longest = max(zip(runs, walks, strict=True), key=lambda pair: len(pair[0]))[1]
        if unfair := stream_fault(stream, runs) or (
            SLOW_SEED if self._is_slow(stream, longest) else None
        ):
            first = next(at for at, turn in enumerate(longest.turns) if turn.step.is_free)
            game = Game(longest.game.moves[: first + 3], longest.game.game.chance)
            self._verdict.fail(
                stream.item, unfair.summary, match.program.play(game), cause=unfair.cause
            )
        elif sum(map(len, runs)) < Bounds(stream).runs:
            self._verdict.concern(
                f'Passes "{stream.item}" on too few draws to tell if every value can come.'
            )

    def _is_slow(self, stream: OneOf, walk: Review) -> bool:
        match, runs = self._match, Bounds(stream).runs_alike(1)
        if walk.secret is not None or len(stream.values) < 2:
            return False
        moves = match.allowed_part(walk.game.moves, None)
        for number in (3, min(runs, 255)):
            games = [Game(moves, ordinary(self._seed, 0, later)) for later in range(number)]
            drawn = {
                _drawn(stream, match.reviewer.review(g, None))
                for g in match.program.play_all(games, False)
            }
            if len(drawn) > 1 or drawn == {()}:
                return False
        return True

    def _is_a_stray_shown(self, secret: str | None, flaw: Flaw) -> bool:
        """A secret that the rules do not allow has no right spelling."""
        known = self._match.secrets
        is_stray = secret is not None and not any(one.deal.draw._allows(secret) for one in known)
        return is_stray and any(
            one.deal.draw.length > 1 and (flaw.message, flaw.blank) in one.probes.revealing
            for one in known
        )

    def _is_wording(self, item: str) -> bool:
        return self._wording is not None and item == self._wording.id

    def _charged_for_stop(self, game: Transcript, flaw: Flaw) -> tuple[str, ...]:
        if game.ending is Ending.CRASHED:
            return () if self._crash_item else flaw.suspects
        return (self._model.hang_item,) if self._model.hang_item else flaw.suspects

    def _charges(self, review: Review) -> Iterator[tuple[Fault, Flaw]]:
        """The first time that each flaw shows."""
        for flaw, turn in reversed({flaw: turn for turn, flaw in reversed(review.flaws)}.items()):
            step = review.turns[turn].step
            if self._is_a_stray_shown(review.secret, flaw):
                continue
            if flaw.kind != WORDING:
                charges = [*self._blame.charges(review.game, step, flaw)]
            else:
                is_strict = self._spec.compare.strict_wording or self._wording is None
                items = [self._wording.id] if self._wording else []
                items += sorted(item for _, item in step.seen if item) if is_strict else []
                charges = [] if self._spec.free_wording else [(item, flaw) for item in items]
            for item, one in charges:
                yield Fault(item, f"{one.kind} {one.message} {one.blank} {one.summary}", turn), one

    def _record_faults(self) -> None:
        match = self._match
        known = {id(one.game): one for one in self._reviews if one.flaws}
        starts = {one.game.game.chance: one for one in known.values()}

        def review_of(first: Review, game: Transcript) -> Review:
            return known.get(id(game)) or match.reviewer.review(game, first.secret, first.follows)

        def faults(first: Review, game: Transcript) -> Iterator[Fault]:
            return (fault for fault, _ in self._charges(review_of(first, game)))

        def faults_if_edited(first: Review, game: Transcript) -> Iterator[Fault]:
            review, usual = review_of(first, game), {flaw[:3] for _, flaw in first.flaws}
            yield from (fault for fault, _ in self._charges(review))
            is_new = any(flaw[:3] not in usual for _, flaw in review.flaws)
            if is_new or (not review.flaws and len(review.turns) < _judged(first, game)):
                yield Fault("")

        def explain(first: Review, fault: Fault, game: Transcript) -> list[Fault]:
            review = review_of(first, game)
            flaws = [flaw for one, flaw in self._charges(review) if one == fault]
            if not flaws:  # It went otherwise this time, as after a memory error.
                return [
                    fault._replace(
                        summary="The program does not do the same each time with this game."
                    )
                ]
            return [self._accounts.tell(fault, flaws[0], review, self._is_wording(fault.check))]

        def is_allowed(game: Game) -> bool:
            secret = starts[game.chance].secret
            has_opening = secret is None or any(
                game.moves[: len(deal.opening)]
                == deal.opening
                == starts[game.chance].game.moves[: len(deal.opening)]
                for deal in match.book.survey.deals
            )
            return has_opening and match.allowed_part(game.moves, secret) == game.moves

        # Right games show which lines are above suspicion, and hold a trial edit to account.
        right = [one for one in match.reviews if not one.flaws] if known else []
        right = right[:: len(right) // _MAX_RIGHT_GAMES + 1]
        known |= {id(one.game): one for one in right}
        games = (
            Reviewed(
                one.game,
                functools.partial(faults, one),
                functools.partial(explain, one),
                True,
                functools.partial(faults_if_edited, one),
            )
            for one in known.values()
        )
        record_faults(Screened(match.program, is_allowed), self._verdict, games)

    def _record_passes(self) -> None:
        match, verdict, explorer = self._match, self._verdict, self._match.explorer
        turns = sum(len(one.turns) - 1 for one in match.reviews if one.turns)
        detail = f"{count(turns, 'move')} in {count(len(match.reviews), 'game')}"
        if explorer:
            detail += f"; {'all ' * explorer.is_complete}{count(explorer.cases, 'case')} that play reached"
        for item in sorted(
            {*(item for _, item in self._seen), *self._kept_to()}
            - {"", self._wording and self._wording.id}
        ):
            verdict.passed(item, detail)
        has_spoken = any(any(one.game.outputs[1 : len(one.turns)]) for one in self._reviews)
        if self._wording and has_spoken:
            verdict.passed(self._wording.id)
        failed = [
            one.id
            for one in self._spec.rubric
            if one is not self._wording and verdict.has_failed(one.id)
        ]
        failed = [
            item
            for item in failed
            if any(name.partition("/")[0] == item for name in match.book.survey.items)
        ]
        has_played = any(turn.step.seen for one in match.reviews for turn in one.turns[1:])
        has_crashed = any(one.game.ending is Ending.CRASHED for one in self._reviews)
        for item in (*match.book.survey.items, *([self._wording.id] if self._wording else ())):
            if verdict.was_observed(item):
                continue
            if (
                item in self._model.excused
                and has_played
                and failed
                and item.partition("/")[0] not in failed
            ):
                verdict.passed(item, f'No game reaches it, because of "{failed[0]}".')
            elif has_crashed and self._crash_item:
                verdict.blocked(item, by=self._crash_item)
            elif failed:
                verdict.blocked(item, by=failed[0])

    def _kept_to(self) -> set[str]:
        """An item that only a prompt, an ending or a silence speaks of is seen in a right turn."""
        match = self._match
        quiet = match.book.survey.items.keys() - match.book.survey.shown
        unseen = set(quiet)
        for review in match.reviews:
            for (position, move, step), output in zip(
                review.turns if unseen else (), review.game.outputs, strict=False
            ):
                if all(flaw.kind == WORDING for flaw in step.flaws):
                    unseen -= match.reviewer.reader.items_in(position, move, output)
        return quiet - unseen

    def _record_doubts(self) -> None:
        match = self._match
        messages = match.book.rules.messages
        own = [one for one in match.reviewer.reader.phrasebook.learnt if not one.has_values]
        for name in dict.fromkeys(one.name for one in own):
            for phrase in [one for one in own if one.name == name][:_MAX_DOUBTS]:
                self._verdict.concern(
                    f'Prints "{shorten(phrase.key, 80)}" where "{messages[name].title}" is due, and is '
                    f'taken to mean that. If it means another message, list it in "other_wording".'
                )
        if any(flaw.kind == "value" for one in match.guessed for _, flaw in one.flaws):
            self._verdict.concern(
                "The replies fit no one secret, so they were held against the likeliest."
            )


def _judged(first: Review, game: Transcript) -> int:
    """The turns that another playing of a game must get right to show that it is right."""
    last = first.flaws[0][0] + 1 if first.flaws else len(first.turns)
    return min(last, len(game.game.moves) + 1)


def _drawn(stream: OneOf, review: Review) -> tuple[str, ...]:
    return tuple(
        str(line.shown[blank])
        for turn in review.turns
        for line in turn.step.lines
        for blank, due in line.due.items()
        if line.said and due == stream
    )
