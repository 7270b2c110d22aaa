"""`generate`: games in which the reference gives the right output."""

from collections.abc import Collection
from dataclasses import dataclass

from grader.checks.transcripts.oracle import Case
from grader.checks.transcripts.plan import plan_games
from grader.checks.transcripts.transcript_tests import TranscriptTests
from grader.judge.check import Check, ClassContext, RunContext
from grader.judge.fault_loop import record_faults
from grader.judge.faults import Fault, Reviewed
from grader.run.program import Program
from grader.run.transcript import Ending
from grader.spec.consistency import file_problems, item_problems
from grader.spec.document import Problems
from grader.spec.input_checks import InputChecker


class Generated(Check):
    def problems(self) -> Problems:
        for index, generator in enumerate(self.spec.generate):
            place, checker = ("generate", index), InputChecker(self.spec.secret)
            yield from item_problems(self.spec, generator.item, (*place, "item"))
            yield from file_problems(generator.files, (*place, "files"))
            for key, listed in ("arguments", generator.arguments), ("inputs", generator.inputs):
                for number, one in enumerate(listed):
                    yield from checker.problems(one, (*place, key, number))

    def decides(self) -> Collection[str]:
        return [generator.item for generator in self.spec.generate]

    def prepare(self, shared: ClassContext) -> None:
        shared.once(plan_games)

    def play(self, play: RunContext) -> None:
        known = play.once(TranscriptTests)
        undrawn = known.play((case.trial, case) for case in known.plan.generated)
        # A program that cannot draw the usual secrets is played with those that it can.
        for item in sorted(undrawn):
            if known.plan.oracle and (own := known.own_secrets):
                known.play((case.trial, case) for case in known.plan.oracle.cases_with(item, own))

    def judge(self, play: RunContext) -> None:
        known = play.once(TranscriptTests)
        games = [one for one in known.played if one.case]
        known.observe(games)
        shrinkable = (
            _Shrinkable(
                **vars(known.reviewed(one.trial, one.transcript)), known=known, case=one.case
            )
            for one in games
            if one.case
        )
        record_faults(play.program, play.verdict, shrinkable)
        for item in dict.fromkeys(one.trial.item for one in games):
            if play.verdict.has_failed(item) and _knows_only_published(item, known):
                play.verdict.concern(
                    f'Passes every published game of "{item}", and fails most others. Look for a '
                    "table of the published answers."
                )


@dataclass(frozen=True, kw_only=True)
class _Shrinkable(Reviewed):
    """It is shrunk within the spec's description of input, so that it stays a legal game."""

    known: TranscriptTests
    case: Case

    def _simplest(self, program: Program, fault: Fault) -> Reviewed:
        best: Reviewed = self

        def has_it(case: Case) -> bool:
            nonlocal best
            trial = case.trial.under(self.game.game.chance)
            candidate = self.known.reviewed(trial, program.play_all([trial.game])[0])
            is_failing = (
                candidate.game.ending is not Ending.CUT_SHORT
                and candidate.fault_like(fault) is not None
            )
            best = candidate if is_failing else best
            return is_failing

        assert self.known.plan.oracle is not None
        self.known.plan.oracle.shrink(self.case, has_it)
        return best


def _knows_only_published(item: str, known: TranscriptTests) -> bool:
    published, others = list[bool](), list[bool]()
    for trial, game, case in (one for one in known.played if one.trial.item == item):
        is_published = not trial.game.hidden and (case is None or case.is_published)
        is_wrong = any(one.check == item and not one.question for one in known.faults(trial, game))
        (published if is_published else others).append(is_wrong)
    return bool(published) and not any(published) and sum(others) > max(len(others) // 2, 2)
