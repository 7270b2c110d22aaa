"""One program's calls, made. Other checks take them as evidence too."""

from collections import defaultdict

from grader.checks.calls.answers import read_answer
from grader.checks.calls.driver import ROOM_FOR_A_VALUE, CallCase, Driver, calls_for
from grader.checks.calls.plan import plan_calls
from grader.judge.check import RunContext
from grader.judge.replay import with_room
from grader.languages.values import Value, write_value
from grader.run.runner import Runner
from grader.run.transcript import Game, Transcript

_NO_VALUE = Value("unread", "code that gives no value with this program")


class PlayedCalls:
    def __init__(self, play: RunContext) -> None:
        assignment, self.plan = play.shared.assignment, play.shared.once(plan_calls)
        calls = calls_for(play.build.language.name, assignment.spec.calls)
        self.driver = Driver(assignment, play.build, calls)
        self.cases = [case for case in self.plan.cases if case.at in calls]
        self.room = max(map(self._room_for, self.cases), default=0)
        executable = with_room(self.driver.build.executable, self.room)
        shown = with_room(self.driver.build_without_hidden().executable, self.room)
        self.runner = play.enter_context(Runner(executable, play.options, for_shown_games=shown))
        play.runners.append(self.runner)
        play.verdict.evidence.driver_for = lambda build: with_room(
            Driver(assignment, build, calls).build.executable, self.room
        )
        by_item = defaultdict[str, list[CallCase]](list)
        for case in sorted(self.cases, key=lambda one: one.call.hidden):
            of_item = by_item[case.call.item]
            if self.driver.is_built(case.at):
                of_item.append(case)
        self._worked_out: dict[Game, Value] = {}
        self.played: list[tuple[CallCase, Transcript]] = []
        for cases in by_item.values():
            # A call that runs into a limit has cost its item, so the item's others are left.
            self.played += zip(
                cases, self.runner.play_each([*map(self.driver.game, cases)]), strict=False
            )

    def due(self, case: CallCase) -> Value | None:
        """Returns the value that is due, if one is. It is `unread` if its code gives none."""
        if case.call.returns is None:
            return case.returns
        if literal := self.driver.literals[case.at]:
            return literal
        if not self.driver.is_built(case.at, is_due=True):
            return _NO_VALUE
        game = self.driver.game(case, is_due=True)
        if game not in self._worked_out:
            (played,) = self.runner.play_each([game])
            self._worked_out[game] = read_answer(played).value or _NO_VALUE
        return self._worked_out[game]

    def _room_for(self, case: CallCase) -> int:
        """Returns the bytes of output to allow for a call."""
        value = case.returns or self.driver.literals.get(case.at)
        texts = (*(case.prints or ()), case.call.prints or "")
        if case.call.returns is not None and value is None:
            return ROOM_FOR_A_VALUE + 4 * len("".join(texts))
        # A value that is not judged is printed too, and may be as large as what is given.
        size = len(write_value(value)) if value else 8 * len(repr(case.values))
        return 4 * (size + len("".join(texts)))
