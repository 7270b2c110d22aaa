"""Plays the `games` that name an item, and the `recorded` ones that stand in for a reference."""

from collections.abc import Collection

from grader.checks.transcripts.cases import make_test_case
from grader.checks.transcripts.plan import plan_games
from grader.checks.transcripts.transcript_tests import TranscriptTests
from grader.judge.check import Check, ClassContext, RunContext
from grader.judge.fault_loop import record_faults


class Scripted(Check):
    plays_the_program = True

    def decides(self) -> Collection[str]:
        return [game.item for game in self.spec.games if game.item]

    def prepare(self, shared: ClassContext) -> None:
        shared.once(plan_games)

    def play(self, play: RunContext) -> None:
        all_tests = play.once(TranscriptTests)
        # A program that cannot draw the usual secrets is played with those that it can.
        if undrawn_items := all_tests.play((test, None) for test in all_tests.plan.scripted):
            own = all_tests.own_secrets
            spare = (
                game
                for game in all_tests.plan.spare
                if game.item in undrawn_items and game.secret in own
            )
            all_tests.play((make_test_case(game, self.assignment), None) for game in spare)

    def judge(self, play: RunContext) -> None:
        all_tests = play.once(TranscriptTests)
        games = [one for one in all_tests.played if one.case is None]
        all_tests.observe(games)
        record_faults(
            play.program,
            play.verdict,
            (all_tests.reviewed(one.test, one.transcript) for one in games),
        )
