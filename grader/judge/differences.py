"""Holds a transcript against its right output, and says which check each difference costs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grader.judge.compare import fits_pattern, normalise, same_text
from grader.judge.endings import describe_ending
from grader.judge.findings import Cause
from grader.judge.near_miss import name_slip
from grader.judge.trials import Trial
from grader.judge.wording.slips import Said, WordingJudge
from grader.run.transcript import Ending, Transcript
from grader.spec.model import Spec
from grader.text import decode, shorten

_LATE_PROMPT = Cause(
    "prompt-late",
    "The prompt is held back until after the input is read. Flush the output before reading.",
)


class Difference(NamedTuple):
    check: str
    summary: str
    """Empty where `check` only kept the game's own item from being observed."""
    expected: dict[int, str]
    cause: Cause | None = None
    may_be_reworded: bool = False


@dataclass(frozen=True)
class Comparer:
    spec: Spec
    wording: WordingJudge

    def differences(self, trial: Trial, played: Transcript) -> Iterator[Difference]:
        """Up to the first that costs the game's own item."""
        item, wording = trial.item, self.spec.item_checking("wording")
        last, is_complete = len(played.outputs) - 1, False
        for index, said in enumerate(trial.said_in(played)):
            turn, actual = said.turn, decode(played.outputs[index])
            if _is_same(trial, actual, index):
                is_complete = index == trial.last_turn
                continue
            if index == last and played.ending.is_abnormal:
                break
            # Words that are missing or extra only because of how it ended are no slip in wording.
            if index == last and (summary := _wrong_ending(played, should_end=not turn.asks)):
                yield Difference(item, summary, {index: turn.text})
                return
            summary = f"The output{_when(played, index, trial.last_turn)} is not what was expected."
            is_late = said.printed != actual and _is_same(trial, said.printed, index)
            found = Difference(
                item, summary, {index: turn.text}, _LATE_PROMPT if is_late else _cause(said)
            )
            if wording and (is_late or self.wording.is_slip(said)):
                yield found._replace(check=wording.id)
                if not turn.how.strict_wording:
                    continue
            elif wording and self.wording.may_be_reworded(said):
                found = found._replace(may_be_reworded=True)
            yield found
            return
        yield from self._at_the_end(trial, played, is_complete)

    def _at_the_end(
        self, trial: Trial, played: Transcript, is_complete: bool
    ) -> Iterator[Difference]:
        item, scripted, last = trial.item, trial.scripted, len(played.moves)
        memory = self.spec.item_checking("memory")
        if played.ending is Ending.CRASHED and memory and memory.worth:
            if not is_complete or scripted.expect_files or scripted.exit_status is not None:
                yield Difference(memory.id, "", {})
        elif played.ending.is_abnormal or last < len(played.game.moves):
            summary = describe_ending(played, self.spec.limits)
            yield Difference(item, summary, {last: trial.turns[last].text})
        elif summary := _wrong_ending(played, scripted.ends):
            yield Difference(item, summary, {})
        elif scripted.exit_status not in (None, played.code):
            summary = f"The exit status should be {scripted.exit_status}, not {played.code}."
            yield Difference(item, summary, {})
        else:
            yield from self._in_files(trial, played)

    def _in_files(self, trial: Trial, played: Transcript) -> Iterator[Difference]:
        wording = self.spec.item_checking("wording")
        files = zip(trial.scripted.expect_files, played.files, strict=True)
        for index, (name, data) in enumerate(files, trial.last_turn + 1):
            turn = trial.turns[index]
            start = f'The file {name} should hold "{shorten(turn.text, 200)}", but it'
            if data is None:
                yield Difference(trial.item, f"{start} was not written.", {})
            elif not _is_same(trial, actual := decode(data), index):
                summary = f'{start} holds "{shorten(actual, 200)}".'
                found = Difference(trial.item, summary, {}, name_slip(actual, turn.text))
                # A file is read by programs, so all of it counts unless the author says otherwise.
                is_slip = turn.text != turn.marked_text and self.wording.is_slip(Said(turn, actual))
                yield from [found._replace(check=wording.id)] if wording and is_slip else []
                yield from [found] if not is_slip or turn.how.strict_wording else []


def _is_same(trial: Trial, actual: str, index: int) -> bool:
    turn, is_same = trial.turns[index], fits_pattern if trial.scripted.patterns else same_text
    return is_same(actual, turn.text, turn.how, not turn.asks)


def _cause(said: Said) -> Cause | None:
    texts: Sequence[str] = said.printed, said.turn.text
    return name_slip(*(normalise(text, said.turn.how, not said.turn.asks) for text in texts))


def _when(played: Transcript, index: int, last_turn: int) -> str:
    if index:
        return f' after "{shorten(played.moves[index - 1], 30)}" is typed'
    return " at the start" if last_turn else ""


def _wrong_ending(played: Transcript, should_end: bool) -> str:
    if played.paused or (played.ending is Ending.EXITED) == should_end:
        return ""
    if should_end:
        return "The program should end here, but it waits for more input."
    return "The program ended, but it should ask for more input."
