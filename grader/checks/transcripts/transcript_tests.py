"""One program's games whose right output is known: scripted ones, and the reference's.

All are played before any is judged, since what a program prints in one game is evidence of what
is wording in another.
"""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.checks.transcripts.cases import GENERATED, TestCase
from grader.checks.transcripts.comparer import HIDDEN_BY_CRASH, Comparer
from grader.checks.transcripts.oracle import Case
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
from grader.text import count, decode


class Played(NamedTuple):
    trial: TestCase
    transcript: Transcript
    case: Case | None


class TranscriptTests:
    def __init__(self, play: RunContext) -> None:
        self._play, self._spec = play, play.build.spec
        self._secrets = play.once(secrets_of)
        self.plan = play.shared.once(plan_games)
        self.played: list[Played] = []
        self._ran_away: set[str] = set()

    def play(self, games: Iterable[tuple[TestCase, Case | None]]) -> set[str]:
        """Plays the games, and gives the items of those whose secret the program cannot draw."""
        undrawn = set()
        for trial, case in sorted(games, key=lambda one: one[0].game.hidden):
            # A game that ran into a limit has cost its item already.
            if trial.item in self._ran_away:
                continue
            if (chance := self._secrets.chance_for(trial.scripted.secret)) is None:
                undrawn.add(trial.item)
                continue
            steered = trial.under(chance)
            is_generated = case is not None or trial.scripted.name.startswith(GENERATED)
            transcript = self._play.program.play_in_full(steered.game, in_bulk=is_generated)
            self.played.append(Played(steered, transcript, case))
            self._ran_away |= {trial.item} if transcript.ending.is_runaway else set()
        return undrawn

    @property
    def own_secrets(self) -> list[str]:
        """The legal ones that the program has been seen to draw."""
        return sorted(
            self._secrets.seen.keys() & (self._spec.secret.values if self._spec.secret else ())
        )

    @functools.cached_property
    def said(self) -> list[PrintedTurn]:
        return [said for one in self.played for said in one.trial.said_in(one.transcript)]

    @functools.cached_property
    def comparer(self) -> Comparer:
        fixed = FixedText(map(decode, self._play.build.sources.files.values()))
        judge = WordingJudge(self.plan.key, fixed, self.said)
        return Comparer(self._spec, judge, Endings(self._play.program).goes_on)

    def faults(self, trial: TestCase, game: Transcript) -> Iterator[Fault]:
        for fault in self.comparer.faults(trial, game):
            if fault.question and not _words(fault.question.due) <= self._public_words:
                yield fault._replace(question=replace(fault.question, is_due_hidden=True))
            elif fault.kind != HIDDEN_BY_CRASH:
                yield fault

    @functools.cached_property
    def _public_words(self) -> set[str]:
        public = (one.trial for one in self.played if not one.trial.game.hidden)
        texts = (turn.text for trial in public for turn in trial.turns)
        return _words(" ".join([NOTHING, *texts]))

    def reviewed(self, trial: TestCase, game: Transcript) -> Reviewed:
        return Reviewed(
            game,
            functools.partial(self.faults, trial),
            functools.partial(self.comparer.explain, trial),
        )

    def observe(self, games: Sequence[Played]) -> None:
        """Records that these games' items were seen, but for those that a crash hides."""
        verdict = self._play.verdict
        crash_item = item_blamed_for_crashes(self._spec)
        for item in dict.fromkeys(one.trial.item for one in games):
            verdict.passed(item, "" if self._spec.code else self._describe(item))
        for trial, game, _ in games:
            for fault in self.comparer.faults(trial, game):
                if crash_item and fault.kind == HIDDEN_BY_CRASH:
                    verdict.blocked(trial.item, by=crash_item)

    def _describe(self, item: str) -> str:
        kinds = [one.case is None for one in self.played if one.trial.item == item]
        counts = {"scripted game": kinds.count(True), "generated game": kinds.count(False)}
        return " and ".join(count(number, kind) for kind, number in counts.items() if number)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text.casefold()))
