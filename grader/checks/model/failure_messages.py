"""Puts a mismatch into words, with the expected output, a cause and pictures."""

from collections.abc import Sequence
from typing import Any

from grader.checks.model.blank_values import is_choice, places_of
from grader.checks.model.list_checker import is_as_due
from grader.checks.model.message_matcher import Reply
from grader.checks.model.model import Wrong
from grader.checks.model.records import (
    SHOWN_AGAIN,
    WORDING,
    Choice,
    DueMessage,
    Mismatch,
    Step,
    allowed_values,
)
from grader.checks.model.review import Review, Reviewer
from grader.checks.model.turn_readers import reader_for_turn
from grader.checks.model.variants import Variants
from grader.judge.faults import Fault
from grader.judge.verdict import Verdict
from grader.output.compare import normalise
from grader.output.near_miss import name_slip
from grader.output.questions import describe_question
from grader.results.findings import Cause, Figure
from grader.run.transcript import Ending
from grader.text import count, decode, listing, shorten

_ENDLESS = Cause("endless-loop", "A loop's condition never becomes false.")


class FailureMessages:
    def __init__(self, reviewer: Reviewer, reviews: Sequence[Review], verdict: Verdict) -> None:
        self._reader, self._rules, self._verdict = reviewer.reader, reviewer.reader.rules, verdict
        self._variants = Variants(reviewer, reviews)

    def describe(self, fault: Fault, mismatch: Mismatch, review: Review, is_wording: bool) -> Fault:
        """Returns the fault with its words. `is_wording` says that it costs the wording item."""
        if review.secret and review.turns[fault.turn].move:
            fault = fault._replace(caption=f"The secret in this game is {review.secret}.")
        if is_wording or mismatch.kind == WORDING:
            return self._describe_wording(fault, review)
        return self._describe_answer(fault, mismatch, review)

    def _describe_wording(self, fault: Fault, review: Review) -> Fault:
        position, move, step = review.turns[fault.turn]
        output = review.game.outputs[fault.turn]
        reader = reader_for_turn(self._reader, position, move, output)
        reply = reader.matcher.read(output)
        expected = reader.wording.expected(step.lines, reply)
        if fault.question:
            summary = describe_question(fault.question, _when(move), reply.text, expected)
            return fault._replace(expected=expected, summary=summary)
        printed = reply.text if self._rules.model.allows_extra_text else decode(output)
        is_final = step.next is None
        cause = name_slip(
            normalise(printed, reader.how, is_final), normalise(expected, reader.how, is_final)
        )
        summary = f"The output {_when(move)} is not worded exactly as the handout shows it."
        return fault._replace(expected=expected, summary=summary, cause=cause)

    def _describe_answer(self, fault: Fault, mismatch: Mismatch, review: Review) -> Fault:
        """Describes a wrong answer. What the model's `explain` says comes before our own words."""
        position, move, step = review.turns[fault.turn]
        output = review.game.outputs[fault.turn]
        reader = reader_for_turn(self._reader, position, move, output)
        reply = reader.matcher.read(output)
        right = reader.as_due(position, move, output, _places_shown_again(step, reply))
        due = {blank: value for line in right.lines for blank, value in line.due.items()}
        printed: dict[str, Any] = {}
        # The matches that the rules took come last, so that their values count.
        for match in (*reply.matches, *(line.match for line in step.lines if line.match)):
            printed |= match.values
        moves = review.game.moves[: fault.turn]
        wrong = Wrong(
            fault.check, mismatch.kind, mismatch.message, moves, position.state, due, printed
        )
        advice = self._rules.call_model(lambda _: self._rules.model.explain(wrong), position)
        if mismatch.kind != "stops":
            cause = self._variants.cause_of(fault.check) or advice.cause
        elif review.game.ending in (Ending.CPU_LIMIT, Ending.OUTPUT_LIMIT):
            cause = advice.cause or _ENDLESS
        else:
            cause = advice.cause
        return fault._replace(
            expected=reader.wording.expected(right.lines, reply),
            summary=advice.summary or self._summary(mismatch, right, review, fault.turn),
            cause=cause,
            figures=advice.figures or self._boards(mismatch, wrong),
        )

    def _boards(self, mismatch: Mismatch, wrong: Wrong) -> list[Figure]:
        """Draws the game's one board, and beside it the program's if that is what is wrong."""
        grids = list(self._rules.model.grids.values())
        if len(grids) != 1 or "cells" not in wrong.due:
            return []
        if mismatch.blank == "cells":
            return grids[0].compare(wrong.due["cells"], wrong.printed["cells"])
        return [grids[0].figure("The board", wrong.due["cells"])]

    def _summary(self, mismatch: Mismatch, right: Step, review: Review, turn: int) -> str:
        _, move, step = review.turns[turn]
        when, name = _when(move), mismatch.message
        when = when[0].upper() + when[1:]
        title = self._rules.messages[name].title if name else ""
        if mismatch.kind == "value":
            wrong_value = self._wrong_value(mismatch, step)
            return f"{when}, {wrong_value}{self._earlier_turn_to_blame(mismatch, review, turn)}"
        if mismatch.kind == "missing" and name in self._rules.model.grids:
            return f"{when}, {title} is not shown."
        if miscount := self._miscount(mismatch, right, review.game.outputs[turn]):
            return f"{when}, {miscount}"
        if mismatch.kind in ("missing", "left out"):
            texts = (line.text for line in right.lines if line.name == name and not line.match)
            text = next(texts, None) or title
            return f'{when}, the program should print "{text.strip()}", but it does not.'
        return {
            "rule": mismatch.summary,
            "stops": self._verdict.ending(review.game),
            "out of turn": f'{when}, the program acts as if it should print "{title}", but it should not.',
            "undue": f'{when}, the program prints "{title}", which it should not.',
            "ends early": f"{when}, the program ends, but it should ask for more.",
            "goes on": f"{when}, the game is over, but the program waits for more input.",
        }[mismatch.kind]

    def _miscount(self, mismatch: Mismatch, right: Step, output: bytes) -> str | None:
        """Returns words for a draw that is due and printed, but not equally often."""
        name = mismatch.message
        due = sum(line.name == name and bool(line.choices) for line in right.lines)
        printed = sum(one.name == name for one in self._reader.matcher.read(output).matches)
        if mismatch.kind not in ("missing", "undue") or not (due and printed) or due == printed:
            return None
        what = f'the program prints "{self._rules.messages[name].title}" {count(printed, "time")}'
        if printed > due:
            return f"{what}, but it should stop after {due}."
        return f"{what}, but it should print it again."

    def _wrong_value(self, mismatch: Mismatch, step: Step) -> str:
        name, blank = mismatch.message, mismatch.blank
        line = next(one for one in step.lines if one.name == name and _is_wrong(one, blank))
        if line.match and line.match.places:
            return f"the {name} is not the one that the moves so far give."
        message, due = self._rules.messages[name], line.due[blank]
        printed = shorten(message.text(line.shown, True), 100)
        if stray := _stray_in(line, blank):
            allowed = listing([str(value) for value in stray.odds.values], "or")
            if len(allowed) > 80:
                return f'the program prints "{printed}", but {stray.value} cannot come there.'
            if stray.place is None:
                return f'the program prints "{printed}", but only {allowed} is allowed there.'
            where = f"value {stray.place + 1} of the list"
            return f'the program prints "{printed}", but {where} can only be {allowed}.'
        if type(due) is tuple and any(map(is_choice, places_of(due))):
            outline = tuple("<new value>" if is_choice(one) else one for one in places_of(due))
            others = {name: f"<{name}>" for name, one in line.given.items() if callable(one)}
            right = message.outline(line.shown | others | {blank: outline})
            return f'the program prints "{printed}", but the line should have the form "{right}".'
        right = message.text(line.shown | {blank: due}, True)
        return f'the program should print "{right}", not "{printed}".'

    def _earlier_turn_to_blame(self, mismatch: Mismatch, review: Review, turn: int) -> str:
        """Returns a sentence on the turn that `screen.blame` holds to account, if there is one."""
        if len(mismatch.suspects) < 2:
            return ""
        for at in range(turn - 1, 0, -1):
            for line in review.turns[at].step.lines:
                if mismatch.suspects[0] in line.items and not line.is_prompt:
                    text = self._rules.text([line]).strip()
                    return f' This happens only after a reply like "{text}" (move {at}).'
        return ""


def _places_shown_again(step: Step, reply: Reply) -> list[int]:
    """Returns where a reply has a list that was taken as extra text."""
    names = {one.message for one in step.mismatches if one.summary == SHOWN_AGAIN}
    used = {line.match.start for line in step.lines if line.match}
    return [one.start for one in reply.matches if one.name in names and one.start not in used]


def _is_wrong(line: DueMessage, blank: str) -> bool:
    shown, due = line.shown[blank], line.due[blank]
    if type(due) is tuple:
        return not is_as_due(places_of(due), shown) or _stray_in(line, blank) is not None
    return shown not in allowed_values(due)


def _stray_in(line: DueMessage, blank: str) -> Choice | None:
    """Returns the first choice in a blank that is not allowed."""
    choices = (one for one in line.choices if one.blank == blank)
    return next((one for one in choices if one.value not in one.odds.values), None)


def _when(move: str | None) -> str:
    return "at the start" if move is None else f'after "{shorten(move, 30)}" is typed'
