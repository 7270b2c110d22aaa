"""Puts a mismatch into words, and names its cause if a wrong variant of the rules predicts every reply."""

import copy
import functools
import math
from collections.abc import Sequence

from grader.checks.model.model import Mistake, Printed, Wrong
from grader.checks.model.review import Review, Reviewer
from grader.checks.model.rules import Step
from grader.checks.model.screen import DueMessage, Mismatch
from grader.checks.model.turns import TurnReader
from grader.checks.model.wording import WORDING
from grader.judge.faults import Fault
from grader.judge.verdict import Verdict
from grader.output.compare import normalise
from grader.output.near_miss import name_slip
from grader.output.questions import describe_question
from grader.randomness.kinds import OneOf
from grader.results.findings import Cause, Figure
from grader.run.transcript import Ending
from grader.text import decode, listing, shorten

_ENDLESS = Cause("endless-loop", "A loop's condition never becomes false.")


class FailureMessages:
    def __init__(self, reviewer: Reviewer, reviews: Sequence[Review], verdict: Verdict) -> None:
        self._reviewer, self._reader, self._verdict = reviewer, reviewer.reader, verdict
        self._rules = reviewer.reader.rules
        self._predicts = functools.cache(self._variant_predicts)
        self._ordered = functools.cache(
            lambda item: sorted(reviews, key=functools.partial(_first_turn_of, item))
        )

    def tell(self, fault: Fault, mismatch: Mismatch, review: Review, is_slip: bool) -> Fault:
        position, move, step = review.turns[fault.turn]
        output, reader = review.game.outputs[fault.turn], self._reader
        reply = reader.matcher.read(output)
        caption = f"The secret in this game is {review.secret}." if review.secret and move else ""
        if is_slip or mismatch.kind == WORDING:
            expected = reader.wording.expected(step.lines, reply)
            texts = (
                normalise(one, reader.how, step.next is None)
                for one in (
                    reply.text if self._rules.model.allows_extra_text else decode(output),
                    expected,
                )
            )
            summary = f"The output {_when(move)} is not worded exactly as the handout shows it."
            if fault.question:
                summary = describe_question(fault.question, _when(move), reply.text, expected)
                return fault._replace(expected=expected, summary=summary, caption=caption)
            return fault._replace(
                expected=expected, summary=summary, cause=name_slip(*texts), caption=caption
            )
        right = reader.as_due(position, move, output)
        due = {k: v for line in right.lines for k, v in line.due.items()}
        printed = {
            k: v
            for said in (*reply.matches, *(one.match for one in step.lines))
            if said
            for k, v in said.values.items()
        }
        moves = review.game.moves[: fault.turn]
        wrong = Wrong(
            fault.check, mismatch.kind, mismatch.message, moves, position.state, due, printed
        )
        advice = self._rules.ask(lambda _: self._rules.model.explain(wrong), position)
        loops = mismatch.kind == "stops" and review.game.ending in (
            Ending.CPU_LIMIT,
            Ending.OUTPUT_LIMIT,
        )
        return fault._replace(
            expected=reader.wording.expected(right.lines, reply),
            summary=advice.summary or self._summary(mismatch, right, review, fault.turn),
            cause=self._cause(fault.check, mismatch)
            or advice.cause
            or (_ENDLESS if loops else None),
            caption=caption,
            figures=advice.figures or self._boards(mismatch, wrong),
        )

    def _boards(self, mismatch: Mismatch, wrong: Wrong) -> list[Figure]:
        """A game with a grid shows it, and beside it the program's if that is what is wrong."""
        grid = next(iter(self._rules.model.grids.values()), None)
        if grid is None or "cells" not in wrong.due or len(self._rules.model.grids) > 1:
            return []
        if mismatch.blank == "cells":
            return grid.compare(wrong.due["cells"], wrong.printed["cells"])
        return [grid.figure("The board", wrong.due["cells"])]

    def _summary(self, mismatch: Mismatch, right: Step, review: Review, turn: int) -> str:
        _, move, step = review.turns[turn]
        when = _when(move)
        when = when[0].upper() + when[1:]
        named = self._rules.messages[mismatch.message].title if mismatch.message else ""
        if mismatch.kind == "value":
            return (
                f"{when}, {self._wrong_value(mismatch, step)}{self._blamed(mismatch, review, turn)}"
            )
        if mismatch.kind == "missing" and mismatch.message in self._rules.model.grids:
            return f"{when}, {named} is not shown."
        absent = (one.text for one in right.lines if one.name == mismatch.message and not one.match)
        unsaid = f'{when}, the program should print "{(next(absent, None) or named).strip()}"'
        return {
            "rule": mismatch.summary,
            "stops": self._verdict.ending(review.game),
            "missing": f"{unsaid}, but it does not.",
            "left out": f"{unsaid}, but it does not.",
            "out of turn": f'{when}, the program acts as if "{named}" were due, but it is not.',
            "undue": f'{when}, the program prints "{named}", which is not due.',
            "ends early": f"{when}, the program ends, but it should ask for more.",
            "goes on": f"{when}, the game is over, but the program waits for more input.",
        }[mismatch.kind]

    def _wrong_value(self, mismatch: Mismatch, step: Step) -> str:
        line = next(
            one
            for one in step.lines
            if one.name == mismatch.message and _differs(one, mismatch.blank)
        )
        text, due = self._rules.messages[line.name].text, line.due[mismatch.blank]
        if line.match and line.match.places:
            return f"the {line.name} is not the one that the moves so far give."
        printed = shorten(text(line.shown, True), 100)
        if type(due) is OneOf:
            allowed = listing([str(value) for value in due.values], "or")
            return (
                f'the program prints "{printed}", but only {shorten(allowed, 80)} is allowed there.'
            )
        return f'the program should print "{text(line.shown | {mismatch.blank: due}, True)}", not "{printed}".'

    def _blamed(self, mismatch: Mismatch, review: Review, turn: int) -> str:
        for at in range(turn - 1, 0, -1) if len(mismatch.suspects) > 1 else ():
            for line in review.turns[at].step.lines:
                if mismatch.suspects[0] in line.items and not line.is_prompt:
                    text = self._rules.text([line]).strip()
                    return f' This happens only after a reply like "{text}" (move {at}).'
        return ""

    def _cause(self, item: str, mismatch: Mismatch) -> Cause | None:
        mistakes = self._rules.model.mistakes if mismatch.kind != "stops" else ()
        return next(
            (one.cause for one in mistakes if self._predicts(one, item.partition("/")[0])), None
        )

    def _variant_predicts(self, mistake: Mistake, item: str) -> bool:
        """Whether the variant leaves nothing in any game to charge to the item, and adds nothing."""
        model, printed = copy.copy(self._rules.model), Printed()
        setattr(model, mistake.method, functools.partial(mistake.variant, printed))
        rules, reader = self._rules.with_model(model), self._reader
        variant = self._reviewer.with_reader(
            TurnReader(rules, reader.analysis, reader.matcher, reader.how)
        )

        def before_turn(output: bytes) -> object:
            said = reader.matcher.read(output).matches
            return printed._next_turn({k: v for one in said for k, v in one.values.items()})

        # A variant that is wrong is most quickly shown so by a game that has the fault.
        for review in self._ordered(item):
            if (mistake, item) not in review.variants:
                printed._now, printed._before = {}, {}
                turns = variant.follow(review.game, review.secret, review.follows, before_turn)
                review.variants[mistake, item] = all(
                    _explains(turn.step.mismatches, was.step.mismatches, item)
                    for turn, was in zip(turns, review.turns, strict=False)
                    if turn.step.mismatches
                )
            if not review.variants[mistake, item]:
                return False
        return True


def _differs(line: DueMessage, blank: str) -> bool:
    due = line.due[blank]
    return line.shown[blank] not in (due.values if type(due) is OneOf else (due,))


def _when(move: str | None) -> str:
    return "at the start" if move is None else f'after "{shorten(move, 30)}" is typed'


def _first_turn_of(item: str, review: Review) -> float:
    turns = (
        at
        for at, mismatch in review.mismatches
        if mismatch.suspects and mismatch.suspects[0].startswith(item)
    )
    return next(turns, math.inf)


def _explains(left: Sequence[Mismatch], found: Sequence[Mismatch], item: str) -> bool:
    """A variant may misjudge what follows from the mistake, but only in a turn that has it."""

    def items(mismatches: Sequence[Mismatch]) -> set[str]:
        return {
            name.partition("/")[0]
            for mismatch in mismatches
            for name in (mismatch.suspects if mismatch.kind == "value" else mismatch.suspects[:1])
        }

    is_unexplained = any(name.partition("/")[0] == item for f in left for name in f.suspects)
    is_new = items([f for f in left if f.kind == "value" or item not in items(found)]) - items(
        found
    )
    return not (is_unexplained or is_new)
