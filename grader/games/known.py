"""One program's games whose right output is known: scripted ones, and the reference's.

All are played before any is judged, since what a program prints in one game is evidence of what
is wording in another.
"""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.games.oracle import Case
from grader.games.plan import plan_games
from grader.games.secrets import secrets_of
from grader.judge.asides import Endings
from grader.judge.check import Play
from grader.judge.differences import HIDDEN_BY_CRASH, OTHER_WORDS, Comparer
from grader.judge.faults import Fault, Reviewed
from grader.judge.trials import GENERATED, Trial
from grader.judge.wording.fixed_text import FixedText
from grader.judge.wording.slips import Said, WordingJudge
from grader.run.transcript import Transcript
from grader.text import count, decode, shorten

_MAX_DOUBTS = 3


class Played(NamedTuple):
    trial: Trial
    transcript: Transcript
    case: Case | None


class KnownGames:
    def __init__(self, play: Play) -> None:
        self._play, self._spec = play, play.build.spec
        self._secrets = play.once(secrets_of)
        self.plan = play.shared.once(plan_games)
        self.played: list[Played] = []
        self._ran_away: set[str] = set()
        self._doubted: dict[str, set[str]] = {}

    def play(self, games: Iterable[tuple[Trial, Case | None]]) -> set[str]:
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
    def said(self) -> list[Said]:
        return [said for one in self.played for said in one.trial.said_in(one.transcript)]

    @functools.cached_property
    def comparer(self) -> Comparer:
        fixed = FixedText(map(decode, self._play.build.sources.files.values()))
        judge = WordingJudge(self.plan.key, fixed, self.said)
        return Comparer(self._spec, judge, Endings(self._play.program).goes_on)

    def faults(self, trial: Trial, game: Transcript) -> Iterator[Fault]:
        return (one for one in self.comparer.faults(trial, game) if one.kind != HIDDEN_BY_CRASH)

    def reviewed(self, trial: Trial, game: Transcript) -> Reviewed:
        return Reviewed(
            game,
            functools.partial(self.faults, trial),
            functools.partial(self.comparer.explain, trial),
        )

    def observe(self, games: Sequence[Played]) -> None:
        """Records that these games' items were seen, but for those that a crash hides."""
        verdict, memory = self._play.verdict, self._spec.item_checking("memory")
        for item in dict.fromkeys(one.trial.item for one in games):
            verdict.passed(item, "" if self._spec.code else self._describe(item))
        for trial, game, _ in games:
            for fault in self.comparer.faults(trial, game):
                if memory and fault.kind == HIDDEN_BY_CRASH:
                    verdict.blocked(trial.item, by=memory.id)
                elif fault.kind == OTHER_WORDS:
                    self._doubt(fault, game.game.hidden)

    def _describe(self, item: str) -> str:
        kinds = [one.case is None for one in self.played if one.trial.item == item]
        counts = {"scripted game": kinds.count(True), "generated game": kinds.count(False)}
        return " and ".join(count(number, kind) for kind, number in counts.items() if number)

    def _doubt(self, fault: Fault, is_hidden: bool) -> None:
        """One for each message, so that the instructor can list all of a program's words at once."""
        messages = self._doubted.setdefault(fault.check, set())
        message = "" if is_hidden else re.sub(r"\d+", "", fault.expected or "")
        if message not in messages and len(messages) < _MAX_DOUBTS:
            messages.add(message)
            self._play.verdict.concern(_doubt(fault, is_hidden))


def _doubt(fault: Fault, is_hidden: bool) -> str:
    ours, theirs = fault.printed.split("\n"), (fault.expected or "").split("\n")
    if ours[1:] and theirs[1:] and theirs[-1]:  # Prompts differ from student to student.
        ours, theirs = ours[:-1] if ours[-1] else ours, theirs[:-1]
    printed, due = (
        shorten(" ".join(line for line in one if line not in other).strip(), 80)
        for one, other in ((ours, theirs), (theirs, ours))
    )
    what = f'prints "{printed}"' + (f' in place of "{due}"' if due else " as well")
    what = (
        "words a hidden test's answer in its own way"
        if is_hidden
        else what
        if printed
        else f'leaves out "{due}"'
    )
    return (
        f'Fails "{fault.check}" because it {what}. The games cannot show if that is only wording; '
        'if it is, list it in "other_wording".'
    )
