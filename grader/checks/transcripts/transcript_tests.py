"""One program's games whose right output is known: scripted ones, and the reference's.

All are played before any is judged, since what a program prints in one game is evidence of what
is wording in another.
"""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.checks.transcripts.cases import GENERATED, TestCase
from grader.checks.transcripts.comparer import HIDDEN_BY_CRASH, Comparer
from grader.checks.transcripts.oracle import GeneratedCase
from grader.checks.transcripts.plan import plan_games
from grader.checks.transcripts.secrets import secrets_of
from grader.judge.blame import item_blamed_for_crashes
from grader.judge.check import RunContext
from grader.judge.extra_prompts import Endings
from grader.judge.faults import Fault, Reviewed
from grader.output.wording.fixed_text import FixedText
from grader.output.wording.judge import WordingJudge
from grader.output.wording.turns import PrintedTurn
from grader.run.transcript import Transcript
from grader.spec.meanings import NOTHING
from grader.text import count, decode, words_in


class PlayedTest(NamedTuple):
    test: TestCase
    transcript: Transcript
    case: GeneratedCase | None


class TranscriptTests:
    def __init__(self, play: RunContext) -> None:
        self._play, self._spec = play, play.build.spec
        self._secrets = play.once(secrets_of)
        self.plan = play.shared.once(plan_games)
        self.played: list[PlayedTest] = []
        self._ran_away: set[str] = set()

    def play(self, games: Iterable[tuple[TestCase, GeneratedCase | None]]) -> set[str]:
        """Plays the tests, and returns the items of those whose secret the program cannot draw."""
        undrawn_items = set()
        for test, case in sorted(games, key=lambda one: one[0].game.hidden):
            # A game that ran into a limit has cost its item already.
            if test.item in self._ran_away:
                continue
            if (chance := self._secrets.chance_for(test.scripted.secret)) is None:
                undrawn_items.add(test.item)
                continue
            steered = test.under(chance)
            is_generated = case is not None or test.scripted.name.startswith(GENERATED)
            transcript = self._play.program.play_in_full(steered.game, in_bulk=is_generated)
            self.played.append(PlayedTest(steered, transcript, case))
            if transcript.ending.is_runaway:
                self._ran_away.add(test.item)
        return undrawn_items

    @property
    def own_secrets(self) -> list[str]:
        """The legal secrets that the program has been seen to draw."""
        return sorted(
            self._secrets.seen.keys() & (self._spec.secret.values if self._spec.secret else ())
        )

    @functools.cached_property
    def printed_turns(self) -> list[PrintedTurn]:
        return [turn for one in self.played for turn in one.test.turns_in(one.transcript)]

    @functools.cached_property
    def comparer(self) -> Comparer:
        fixed = FixedText(map(decode, self._play.build.sources.files.values()))
        judge = WordingJudge(self.plan.key, fixed, self.printed_turns)
        goes_on = Endings(self._play.program).goes_on
        return Comparer(self._spec, judge, fixed, functools.cache(self._public_turns), goes_on)

    def _public_turns(self) -> list[PrintedTurn]:
        """Returns the turns of public tests that ran their course. A right one has the due text."""
        turns = []
        for test, game, _ in self.played:
            if test.game.hidden or game.ending.is_abnormal:
                continue
            for index, (turn, printed) in enumerate(test.turns_in(game)):
                is_right = test.is_same(printed, index)
                turns.append(PrintedTurn(turn, turn.text if is_right else printed))
        return turns

    def faults(self, test: TestCase, game: Transcript) -> Iterator[Fault]:
        """Yields a game's faults. A question is marked if only hidden tests expect its words."""
        for fault in self.comparer.faults(test, game):
            if fault.question and not words_in(fault.question.due) <= self._public_words:
                yield fault._replace(question=replace(fault.question, is_due_hidden=True))
            elif fault.kind != HIDDEN_BY_CRASH:
                yield fault

    @functools.cached_property
    def _public_words(self) -> set[str]:
        public = (one.test for one in self.played if not one.test.game.hidden)
        texts = (turn.text for test in public for turn in test.turns)
        return words_in(" ".join([NOTHING, *texts]))

    def reviewed(self, test: TestCase, game: Transcript) -> Reviewed:
        return Reviewed(
            game,
            functools.partial(self.faults, test),
            functools.partial(self.comparer.explain, test),
        )

    def observe(self, games: Sequence[PlayedTest]) -> None:
        """Records that these games' items were seen, but for those that a crash hides."""
        verdict = self._play.verdict
        crash_item = item_blamed_for_crashes(self._spec)
        for item in dict.fromkeys(one.test.item for one in games):
            verdict.passed(item, "" if self._spec.code else self._describe(item))
        for test, game, _ in games:
            for fault in self.comparer.faults(test, game):
                if crash_item and fault.kind == HIDDEN_BY_CRASH:
                    verdict.blocked(test.item, by=crash_item)

    def _describe(self, item: str) -> str:
        kinds = [one.case is None for one in self.played if one.test.item == item]
        counts = {"written test": kinds.count(True), "generated test": kinds.count(False)}
        return " and ".join(count(number, kind) for kind, number in counts.items() if number)
