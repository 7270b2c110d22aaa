"""Judges games whose right output is known: scripted ones, and those played on the reference.

All are played before any is judged, since what a program prints in one game is evidence of what
is wording in another.
"""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.judge.differences import Comparer, Difference
from grader.judge.ledger import Ledger
from grader.judge.oracle import Case, Oracle
from grader.judge.secrets import Secrets
from grader.judge.trials import Trial, trial_of
from grader.judge.wording.answer_key import AnswerKey
from grader.judge.wording.fixed_text import FixedText
from grader.judge.wording.slips import WordingJudge
from grader.run.runner import Runner
from grader.run.transcript import Transcript
from grader.spec.load import Assignment
from grader.text import count, decode, shorten


class GamePlan:
    """The games of a spec, which a whole class shares."""

    def __init__(self, assignment: Assignment, oracle: Oracle | None) -> None:
        self.assignment, self.oracle = assignment, oracle
        games = [game for game in (*assignment.spec.games, *assignment.recorded) if game.item]
        self.scripted = [trial_of(game, assignment) for game in games if not game.spare]
        self.spare = [game for game in games if game.spare]
        self.generated = oracle.cases() if oracle else []
        # Games that students cannot have are left out, so that their copy gives the same marks.
        shared = (*self.scripted, *(case.trial for case in self.generated if case.is_published))
        self.key = AnswerKey(trial.turns for trial in shared)


class _Played(NamedTuple):
    trial: Trial
    transcript: Transcript
    case: Case | None


class GameJudge:
    def __init__(self, plan: GamePlan, program: Runner, secrets: Secrets, verdict: Ledger) -> None:
        self._plan, self._program, self._secrets, self._verdict = plan, program, secrets, verdict
        self._spec = plan.assignment.spec

    def judge(self, sources: Sequence[str]) -> None:
        items = [one.item for one in self._plan.scripted] + [
            one.item for one in self._spec.generate
        ]
        played = {item: list(self._play(item)) for item in dict.fromkeys(items)}
        said = [
            s
            for games in played.values()
            for one in games
            for s in one.trial.said_in(one.transcript)
        ]
        wording = WordingJudge(self._plan.key, FixedText(sources), said)
        comparer = Comparer(self._spec, wording)
        for item, games in played.items():
            self._judge_item(item, games, comparer)
        if item_for_wording := self._spec.item_checking("wording"):
            is_exact = any(one.printed and one.printed == one.turn.text for one in said)
            if is_exact or any(map(wording.shows_wording, said)):
                self._verdict.passed(item_for_wording.id)

    def _play(self, item: str) -> Iterator[_Played]:
        """Up to the first that runs into a limit, which has cost the item already."""
        for trial, case in sorted(self._drawable(item), key=lambda one: one[0].game.hidden):
            transcript = self._program.play_in_full(trial.game, in_bulk=case is not None)
            yield _Played(trial, transcript, case)
            if transcript.ending.is_runaway:
                return

    def _drawable(self, item: str) -> list[tuple[Trial, Case | None]]:
        """A program that can draw none of the usual secrets is played with those that it can."""
        plan = self._plan
        scripted = [(self._steered(trial), None) for trial in plan.scripted if trial.item == item]
        generated = [(self._steered(c.trial), c) for c in plan.generated if c.trial.item == item]
        games: list[tuple[Trial | None, Case | None]] = [*scripted, *generated]
        own = sorted(
            self._secrets.seen.keys() & (self._spec.secret.values if self._spec.secret else ())
        )
        if own and not all(trial for trial, _ in games):
            spare = (game for game in plan.spare if game.item == item and game.secret in own)
            games += [(self._steered(trial_of(game, plan.assignment)), None) for game in spare]
            cases = plan.oracle.cases_with(item, own) if plan.oracle else []
            games += [(self._steered(case.trial), case) for case in cases]
        return [(trial, case) for trial, case in games if trial]

    def _steered(self, trial: Trial) -> Trial | None:
        chance = self._secrets.chance_for(trial.scripted.secret)
        return None if chance is None else trial.under(chance)

    def _judge_item(self, item: str, games: Sequence[_Played], comparer: Comparer) -> None:
        shrunk, wrong = set[str](), []
        for one in games:
            checks = {found.check for found in comparer.differences(one.trial, one.transcript)}
            wrong.append(item in checks)
            if one.case is None:
                self._charge(one.trial, one.transcript, comparer)
                continue
            for check in sorted(checks - shrunk):
                shrunk.add(check)
                self._charge_shortest(one, check, comparer)
        if games:
            detail = "" if self._plan.assignment.referee else _describe(games)
            self._verdict.passed(item, detail)
        if _knows_only_published(games, wrong):
            self._verdict.concern(
                f'Passes every published game of "{item}", and fails most others. Look for a '
                "table of the published answers."
            )

    def _charge_shortest(self, failing: _Played, check: str, comparer: Comparer) -> None:
        assert self._plan.oracle and failing.case
        chance = failing.trial.game.chance
        fails = functools.partial(self._fails, check, comparer, failing)
        shortest = self._plan.oracle.shrink(failing.case, fails).trial.under(chance)
        for trial in shortest, failing.trial:
            # The terminal has the last word, and a game that was hurried proves nothing.
            if check in self._charge(trial, self._program.play_in_full(trial.game), comparer):
                return
        self._program.has_disagreed = True

    def _fails(self, check: str, comparer: Comparer, first: _Played, case: Case) -> bool:
        trial = case.trial.under(first.trial.game.chance)
        played = self._program.play_all([trial.game])[0]
        is_alike = played.outputs and played.ending.is_runaway == first.transcript.ending.is_runaway
        return bool(is_alike) and any(
            one.check == check for one in comparer.differences(trial, played)
        )

    def _charge(self, trial: Trial, played: Transcript, comparer: Comparer) -> set[str]:
        """Each check is charged once, with the game cut off where it went wrong."""
        charged = set[str]()
        for found in comparer.differences(trial, played):
            if not found.summary:
                self._verdict.blocked(trial.item, by=found.check)
            elif found.check not in charged:
                moves = trial.game.moves[: max(found.expected, default=None)]
                shown = self._program.play_in_full(replace(trial.game, moves=moves))
                self._verdict.fail(
                    found.check,
                    found.summary,
                    shown,
                    expected=found.expected,
                    caption=trial.caption,
                    cause=found.cause,
                )
            if found.may_be_reworded:
                self._verdict.concern(_doubt(trial, played, found), once_for=trial.item)
            charged.add(found.check)
        return charged


def _describe(games: Sequence[_Played]) -> str:
    generated = sum(one.case is not None for one in games)
    kinds = {"scripted game": len(games) - generated, "generated game": generated}
    return " and ".join(count(number, kind) for kind, number in kinds.items() if number)


def _knows_only_published(games: Sequence[_Played], wrong: Sequence[bool]) -> bool:
    published, others = list[bool](), list[bool]()
    for one, is_wrong in zip(games, wrong, strict=True):
        is_published = not one.trial.game.hidden and (one.case is None or one.case.is_published)
        (published if is_published else others).append(is_wrong)
    return bool(published) and not any(published) and sum(others) > max(len(others) // 2, 2)


def _doubt(trial: Trial, played: Transcript, found: Difference) -> str:
    ((index, expected),) = found.expected.items()
    ours, theirs = decode(played.outputs[index]).split("\n"), expected.split("\n")
    printed, due = (
        shorten(" ".join(line for line in one if line not in other).strip(), 80)
        for one, other in ((ours, theirs), (theirs, ours))
    )
    what = f'prints "{printed}"' + (f' in place of "{due}"' if due else " as well")
    what = "words a hidden test's answer in its own way" if trial.game.hidden else what
    return f'Fails "{trial.item}" because it {what}. The games cannot show if that is only wording.'
