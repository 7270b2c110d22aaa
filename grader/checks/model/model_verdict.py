"""Turns a match into a verdict."""

import functools
from collections.abc import Iterator, Sequence

from grader.checks.model.draw_verdict import judge_draws
from grader.checks.model.failure_messages import FailureMessages
from grader.checks.model.model_run import ModelRun
from grader.checks.model.own_words import OwnMessages, Reworded
from grader.checks.model.players import Screened
from grader.checks.model.review import Blame, Review
from grader.checks.model.screen import Mismatch
from grader.checks.model.wording import WORDING
from grader.judge.fault_loop import record_faults
from grader.judge.faults import Fault, Reviewed, kind_of
from grader.judge.verdict import Verdict
from grader.run.transcript import Ending, Game, Transcript
from grader.text import count, listing

_MAX_RIGHT_GAMES = 20


class ModelVerdict:
    def __init__(self, match: ModelRun, verdict: Verdict, seed: int) -> None:
        self._match, self._verdict, self._seed = match, verdict, seed
        self._spec, self._model = match.loaded.spec, match.loaded.rules.model
        self._wording, memory = (self._spec.item_checking(one) for one in ("wording", "memory"))
        self._crash_item = memory.id if memory and memory.worth else None
        self._reviews = [*match.reviews, *match.guessed]
        self._seen = set[tuple[str, str]]().union(*(review.seen for review in match.reviews))
        excused = {(name, item) for name in self._spec.wording for item in self._model.excused}
        self._blame = Blame(
            (one for one in self._reviews if one.mismatches),
            self._seen | excused,
            self._charged_for_stop,
        )
        self._accounts = FailureMessages(match.reviewer, self._reviews, verdict)
        self._own_messages = OwnMessages(match.reviewer.reader, self._reviews)
        self._is_ever_printed = functools.cache(self._find_printed)

    def give(self) -> None:
        match = self._match
        judge_draws(match, self._verdict, self._seed)
        self._record_faults()
        self._record_passes()
        self._record_doubts()
        if match.stand_ins and not any(secret.unfair for secret in match.secrets):
            used = listing([f"{new} in place of {old}" for old, new in match.stand_ins.items()])
            text = (
                "Your program could not be led to draw the handout's secrets, which costs nothing."
            )
            self._verdict.note("stand-in-secrets", f"{text} Its games were played with {used}.")

    def _is_a_stray_shown(self, secret: str | None, mismatch: Mismatch) -> bool:
        """A secret that the rules do not allow has no right spelling."""
        known = self._match.secrets
        is_stray = secret is not None and not any(one.deal.domain.allows(secret) for one in known)
        return is_stray and any(
            one.deal.draw.length > 1 and (mismatch.message, mismatch.blank) in one.probes.revealing
            for one in known
        )

    def _is_wording(self, item: str) -> bool:
        return self._wording is not None and item == self._wording.id

    def _charged_for_stop(self, game: Transcript, mismatch: Mismatch) -> tuple[str, ...]:
        if game.ending is Ending.CRASHED:
            return () if self._crash_item else mismatch.suspects
        return (self._model.hang_item,) if self._model.hang_item else mismatch.suspects

    def _hidden_prompts(self, review: Review) -> Iterator[tuple[int, Mismatch]]:
        """Slips for the prompts that the program never prints, in turns that are wrong otherwise.

        Such a turn's own mistake might explain a prompt's absence, but not if no turn has it.
        """
        for at, mismatch in review.mismatches:
            step = review.turns[at].step
            if mismatch.kind == WORDING or step.next is None:
                continue
            for line in step.lines:
                if line.is_prompt and not line.match and not self._is_ever_printed(line.name):
                    yield at, Mismatch((), WORDING, line.name)

    def _find_printed(self, name: str) -> bool:
        read = self._match.reviewer.reader.matcher.read
        outputs = (output for review in self._reviews for output in review.game.outputs)
        return any(said.name == name for output in outputs for said in read(output).matches)

    def _charges(self, review: Review) -> Iterator[tuple[Fault, Mismatch]]:
        """The first time that each mismatch shows."""
        reworded = list(self._own_messages.in_game(review))
        yield from self._charges_for_words(reworded)
        # What the wording item loses for those lines depends on what they turn out to mean.
        asked = [one for one in reworded if not (one.question and one.question.is_eliminated)]
        covered = {
            (one.turn, Mismatch((), WORDING, name)) for one in asked for name in (one.line.name, "")
        }
        is_strict = self._spec.compare.strict_wording or self._wording is None
        mismatches = [one for one in review.mismatches if is_strict or one not in covered]
        mismatches += self._hidden_prompts(review)
        for mismatch, turn in reversed(
            {mismatch: turn for turn, mismatch in reversed(mismatches)}.items()
        ):
            step = review.turns[turn].step
            if self._is_a_stray_shown(review.secret, mismatch):
                continue
            if mismatch.kind != WORDING:
                charges = [*self._blame.charges(review.game, step, mismatch)]
            else:
                items = [self._wording.id] if self._wording else []
                items += sorted(item for _, item in step.seen if item) if is_strict else []
                charges = [] if self._spec.free_wording else [(item, mismatch) for item in items]
            for item, one in charges:
                yield Fault(item, f"{one.kind} {one.message} {one.blank} {one.summary}", turn), one

    def _charges_for_words(self, reworded: Sequence[Reworded]) -> Iterator[tuple[Fault, Mismatch]]:
        """Yields a fault the first time that each text is wrong, or raises a question."""
        charges: dict[tuple[str, str], tuple[Fault, Mismatch]] = {}
        for turn, line, question in reworded:
            items = [item for item in line.items[:1] if item]
            if question is None:
                kind, mismatch = (
                    f"one text {line.name}",
                    Mismatch(tuple(items), "missing", line.name),
                )
            else:
                kind, mismatch = kind_of(question), Mismatch((), WORDING, line.name)
                if self._wording and not question.is_eliminated:
                    items.append(self._wording.id)
            for item in items:
                charges.setdefault(
                    (item, kind), (Fault(item, kind, turn, question=question), mismatch)
                )
        yield from charges.values()

    def _record_faults(self) -> None:
        match = self._match
        known = {id(one.game): one for one in self._reviews if one.mismatches}
        starts = {one.game.game.chance: one for one in known.values()}

        def review_of(first: Review, game: Transcript) -> Review:
            return known.get(id(game)) or match.reviewer.review(game, first.secret, first.follows)

        def faults(first: Review, game: Transcript) -> Iterator[Fault]:
            return (fault for fault, _ in self._charges(review_of(first, game)))

        def faults_if_edited(first: Review, game: Transcript) -> Iterator[Fault]:
            review, usual = (
                review_of(first, game),
                {mismatch[:3] for _, mismatch in first.mismatches},
            )
            yield from (fault for fault, _ in self._charges(review))
            is_new = any(mismatch[:3] not in usual for _, mismatch in review.mismatches)
            if is_new or (not review.mismatches and len(review.turns) < _judged(first, game)):
                yield Fault("")

        def explain(first: Review, fault: Fault, game: Transcript) -> list[Fault]:
            review = review_of(first, game)
            mismatches = [mismatch for one, mismatch in self._charges(review) if one == fault]
            if not mismatches:  # It went otherwise this time, as after a memory error.
                return [
                    fault._replace(
                        summary="The program does not do the same each time with this game."
                    )
                ]
            return [
                self._accounts.tell(fault, mismatches[0], review, self._is_wording(fault.check))
            ]

        def is_allowed(game: Game) -> bool:
            secret = starts[game.chance].secret
            has_opening = secret is None or any(
                game.moves[: len(deal.opening)]
                == deal.opening
                == starts[game.chance].game.moves[: len(deal.opening)]
                for deal in match.loaded.analysis.deals
            )
            return has_opening and match.allowed_part(game.moves, secret) == game.moves

        # Right games show which lines are above suspicion, and hold a trial edit to account.
        right = [one for one in match.reviews if not one.mismatches] if known else []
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
            if any(name.partition("/")[0] == item for name in match.loaded.analysis.items)
        ]
        has_played = any(turn.step.seen for one in match.reviews for turn in one.turns[1:])
        has_crashed = any(one.game.ending is Ending.CRASHED for one in self._reviews)
        for item in (*match.loaded.analysis.items, *([self._wording.id] if self._wording else ())):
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
        quiet = match.loaded.analysis.items.keys() - match.loaded.analysis.shown
        unseen = set(quiet)
        for review in match.reviews:
            for (position, move, step), output in zip(
                review.turns if unseen else (), review.game.outputs, strict=False
            ):
                if all(mismatch.kind == WORDING for mismatch in step.mismatches):
                    unseen -= match.reviewer.reader.items_in(position, move, output)
        return quiet - unseen

    def _record_doubts(self) -> None:
        match = self._match
        if any(mismatch.kind == "value" for one in match.guessed for _, mismatch in one.mismatches):
            self._verdict.concern(
                "The replies fit no one secret, so they were held against the likeliest."
            )


def _judged(first: Review, game: Transcript) -> int:
    """The turns that another playing of a game must get right to show that it is right."""
    last = first.mismatches[0][0] + 1 if first.mismatches else len(first.turns)
    return min(last, len(game.game.moves) + 1)
