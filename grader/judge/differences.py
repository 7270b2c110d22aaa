"""Holds a transcript against its right output, and says which check each difference costs."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grader.judge.compare import fits_pattern, normalise, same_text
from grader.judge.endings import describe_ending
from grader.judge.findings import Cause
from grader.judge.near_miss import name_slip
from grader.judge.wording_slips import is_wording_slip
from grader.run.transcript import Ending, Transcript
from grader.spec.model import ScriptedGame, Spec
from grader.text import decode, shorten


class Difference(NamedTuple):
    check: str
    summary: str
    """Empty where `check` only kept the game's own item from being observed."""
    expected: dict[int, str]
    cause: Cause | None = None


@dataclass(frozen=True)
class Comparer:
    spec: Spec
    phrases: Collection[str]
    """All that a right program says, in any of the spec's games."""

    def differences(
        self, played: Transcript, expected: Sequence[str], scripted: ScriptedGame
    ) -> Iterator[Difference]:
        """Up to the first that costs the game's own item."""
        item, wording = str(scripted.item), self.spec.item_checking("wording")
        how, last = scripted.compare or self.spec.compare, len(played.outputs) - 1
        is_complete = False
        for index, (output, wanted) in enumerate(zip(played.outputs, expected, strict=False)):
            actual, final = decode(output), index == len(expected) - 1 and scripted.ends
            if self._is_same(actual, wanted, scripted, final):
                is_complete = index == len(expected) - 1
                continue
            if index == last and played.ending.is_abnormal:
                break
            # Words that are missing or extra only because of how it ended are no slip in wording.
            if index == last and (summary := _wrong_ending(played, should_end=final)):
                yield Difference(item, summary, {index: wanted})
                return
            cause = name_slip(*(normalise(text, how, final) for text in (actual, wanted)))
            summary = f"The output{_when(played, index, len(expected))} is not what was expected."
            # Lines before the first prompt cannot be the answer to anything.
            is_preamble = index == 0 and not final and bool(wanted) and actual.endswith(wanted)
            if wording and (is_preamble or is_wording_slip(actual, wanted, final, self.phrases)):
                yield Difference(wording.id, summary, {index: wanted}, cause)
                if not how.strict_wording:
                    continue
            yield Difference(item, summary, {index: wanted}, cause)
            return
        yield from self._at_the_end(played, expected, scripted, is_complete)

    def _at_the_end(
        self, played: Transcript, expected: Sequence[str], scripted: ScriptedGame, is_complete: bool
    ) -> Iterator[Difference]:
        item, memory, last = (
            str(scripted.item),
            self.spec.item_checking("memory"),
            len(played.moves),
        )
        if played.ending is Ending.CRASHED and memory and memory.worth:
            if not is_complete:
                yield Difference(memory.id, "", {})
        elif played.ending.is_abnormal or last < len(played.game.moves):
            yield Difference(
                item, describe_ending(played, self.spec.limits), {last: expected[last]}
            )
        elif summary := _wrong_ending(played, scripted.ends):
            yield Difference(item, summary, {})
        elif scripted.exit_status not in (None, played.code):
            summary = f"The exit status should be {scripted.exit_status}, not {played.code}."
            yield Difference(item, summary, {})
        else:
            yield from self._in_files(played, scripted)

    def _in_files(self, played: Transcript, scripted: ScriptedGame) -> Iterator[Difference]:
        for (name, wanted), data in zip(scripted.expect_files.items(), played.files, strict=True):
            start = f'The file {name} should hold "{shorten(wanted, 200)}", but it'
            if data is None:
                yield Difference(str(scripted.item), f"{start} was not written.", {})
            elif not self._is_same(actual := decode(data), wanted, scripted, final=True):
                summary = f'{start} holds "{shorten(actual, 200)}".'
                yield Difference(str(scripted.item), summary, {}, name_slip(actual, wanted))

    def _is_same(self, actual: str, wanted: str, scripted: ScriptedGame, final: bool) -> bool:
        is_same = fits_pattern if scripted.patterns else same_text
        return is_same(actual, wanted, scripted.compare or self.spec.compare, final)


def _when(played: Transcript, index: int, turns: int) -> str:
    if index:
        return f' after "{shorten(played.moves[index - 1], 30)}" is typed'
    return " at the start" if turns > 1 else ""


def _wrong_ending(played: Transcript, should_end: bool) -> str:
    if played.paused or (played.ending is Ending.EXITED) == should_end:
        return ""
    if should_end:
        return "The program should end here, but it waits for more input."
    return "The program ended, but it should ask for more input."
