"""One program's calls, made. Other checks take them as evidence too."""

from collections import defaultdict

from grader.games.calls.answers import read_answer
from grader.games.calls.driver import CallCase, Driver, calls_for, with_room
from grader.games.calls.plan import plan_calls
from grader.judge.check import Play
from grader.languages.values import Value, write_value
from grader.run.runner import Runner
from grader.run.transcript import Transcript


class PlayedCalls:
    def __init__(self, play: Play) -> None:
        assignment, self.plan = play.shared.assignment, play.shared.once(plan_calls)
        calls = calls_for(play.build.language.name, assignment.spec.calls)
        self.driver = Driver(assignment, play.build, calls)
        self.cases = [case for case in self.plan.cases if case.at in calls]
        self.room = max(map(self._room_for, self.cases), default=0)
        executable = with_room(self.driver.build.executable, self.room)
        self.runner = play.enter_context(Runner(executable, play.options))
        play.runners.append(self.runner)
        play.verdict.evidence.driver_for = lambda build: with_room(
            Driver(assignment, build, calls).build.executable, self.room
        )
        by_item = defaultdict[str, list[CallCase]](list)
        for case in sorted(self.cases, key=lambda one: one.call.hidden):
            by_item[case.call.item] += [case] if self.driver.is_built(case.at) else []
        self.played: list[tuple[CallCase, Transcript]] = []
        for cases in by_item.values():
            # A call that runs into a limit has cost its item, so the item's others are left.
            self.played += zip(
                cases, self.runner.play_each([*map(self.driver.game, cases)]), strict=False
            )

    def due(self, case: CallCase) -> Value | None:
        """The value that is due, if one is. It is `opaque` if the spec's own code gives none."""
        if case.call.returns is None:
            return case.returns
        if literal := self.driver.literals[case.at]:
            return literal
        games = [self.driver.game(case, is_due=True)] if self.driver.is_built(case.at, True) else []
        values = (read_answer(one).value for one in self.runner.play_each(games))
        return next(values, None) or Value("opaque")

    def _room_for(self, case: CallCase) -> int:
        value = case.returns or self.driver.literals.get(case.at)
        texts = (*(case.prints or ()), case.call.prints or "")
        # Where only the language knows what is due, it may be as large as what is given.
        size = len(write_value(value)) if value else 8 * len(repr(case.values))
        return 4 * (size + len("".join(texts)))
