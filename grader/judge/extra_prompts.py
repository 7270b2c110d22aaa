"""Finds the requests for input that are no part of the game: a name, a menu, "Press Enter".

No words are known. A request is an extra prompt if it is none of the spec's prompts, and one of a few
plain answers leads from it to the game. The spec can list the answers to other questions.
"""

import dataclasses
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from grader.run.executable import Executable
from grader.run.options import PlayOptions
from grader.run.program import Program
from grader.run.runner import Runner
from grader.run.transcript import Ending, Game, Transcript
from grader.spec.model import Spec
from grader.spec.script import parse_script
from grader.text import COLOUR_CODES, decode

OPENING_ANSWERS = ("", "y", "1")
_AGREEMENTS = ("y", "1")
# A last line with no letters, such as "> ", may end every request, so the line before it counts too.
_LAST_WORDS = re.compile(rb"[ -~]{1,60}(?:\n[ -/:-@]{1,9})?\s{0,9}\Z")
_MAX_EXTRA_PROMPTS = 5
_MAX_REQUESTS_TRIED = 6
_MOVES_TRIED = 4

ExtraPrompt = tuple[str, str]
"""How the request ends, and the line that answers it."""


def prompts_of(spec: Spec) -> Iterator[str]:
    """Yields the texts that a request for a move may end in."""
    yield from (text for text in spec.wording.values() if text.endswith((" ", ":", "?")))
    for game in spec.games:
        yield from parse_script(game.transcript).outputs[:-1]


class Endings:
    """Tells a closing pause from an offer of another game."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._known: dict[tuple[str, ...], bool] = {}

    def goes_on(self, game: Transcript, turn: int) -> bool:
        """Returns whether agreeing to the request in this turn would lead to more."""
        if (request := _last_words(game.outputs[turn])) not in self._known:
            games = [replace(game.game, moves=(*game.moves[:turn], one)) for one in _AGREEMENTS]
            self._known[request] = any(
                one.ending is Ending.WAITING and b"".join(one.outputs[turn + 1 :]).strip()
                for one in self._program.play_all(games, False)
            )
        return self._known[request]


class ExtraPromptFinder:
    """Finds a program's extra prompts, and their answers, by playing it.

    `prompts` are the spec's. `answers` give the line to type for some words of a question.
    """

    def __init__(
        self, executable: Executable, prompts: Iterable[str], answers: Mapping[str, str]
    ) -> None:
        self._executable, self._answers = executable, answers
        self._prompts = {_last_words(one.encode()) for one in prompts} - {()}

    def find(self, options: PlayOptions, samples: Sequence[Transcript]) -> PlayOptions:
        """Returns the options with an answer for each extra prompt that these games meet."""
        longest = max(samples, key=lambda one: len(one.moves))
        usual, options = options, self._past_opening(options, longest)
        tried = set[tuple[str, ...]]()
        for sample in samples:
            turn = 1
            if options != usual:
                (sample,) = self._play(options, [sample.game])
            while turn < len(sample.outputs) and len(tried) < _MAX_REQUESTS_TRIED:
                is_request = (
                    turn < len(sample.moves) or sample.ending is Ending.WAITING or sample.paused
                )
                words = _last_words(sample.outputs[turn])
                if (
                    is_request
                    and words not in tried
                    and not self._is_prompt(sample.outputs[turn], sample)
                ):
                    tried.add(words)
                    if extra := self._later_prompt(options, sample, turn):
                        options = _with_answer(options, extra)
                        (sample,) = self._play(options, [sample.game])
                turn += 1
        return options

    def _past_opening(self, options: PlayOptions, sample: Transcript) -> PlayOptions:
        """Returns the options with answers to the questions that come before the game.

        Each must be asked once, and lead to a request that is unlike them all.
        """
        game = replace(sample.game, moves=sample.game.moves[:_MOVES_TRIED])
        found = options
        asked: list[tuple[str, ...]] = []
        while len(found.extra_prompts) < _MAX_EXTRA_PROMPTS:
            opening = sample.outputs[0]
            ending = _LAST_WORDS.search(opening)
            reads_input = sample.ending is Ending.WAITING or sample.moves
            if self._is_prompt(opening) or not ending or not reads_input:
                break
            listed = self._listed_answer(opening)
            games = [
                replace(game, moves=(one,))
                for one in (OPENING_ANSWERS if listed is None else [listed])
            ]
            moved_on = [
                one
                for one in self._play(found, games)
                if one.moves
                and (one.ending is Ending.WAITING or one.paused)
                and one.outputs[1].strip()
                and not one.outputs[1].endswith(ending[0])
            ]
            if not moved_on:
                break
            answer = min(moved_on, key=lambda one: len(one.outputs[1]) - len(one.moves[0])).moves[0]
            more = _with_answer(found, (ending[0].decode(), answer))
            (sample,) = self._play(more, [game])
            if any(one.endswith(ending[0]) for one in sample.outputs):
                break
            found = more
            asked.append(_last_words(opening))
            if _last_words(sample.outputs[0]) not in asked:
                options = found
        return options

    def _later_prompt(
        self, options: PlayOptions, sample: Transcript, turn: int
    ) -> ExtraPrompt | None:
        """Returns the extra prompt in this turn, if it is one.

        That is a listed question; or a pause, after which the game goes on as before or is over.
        """
        if not (ending := _LAST_WORDS.search(sample.outputs[turn])):
            return None
        if (listed := self._listed_answer(sample.outputs[turn])) is not None:
            return ending[0].decode(), listed
        moves = sample.moves[:turn]
        games = [replace(sample.game, moves=(*moves, one)) for one in ("", *_AGREEMENTS)]
        pressed, *agreed = self._play(options, games)
        if len(pressed.moves) <= turn or pressed.ending.is_abnormal:
            return None
        is_over = all(one.ending is Ending.EXITED for one in (pressed, *agreed))
        reply = pressed.outputs[-1]
        is_pause = self._is_prompt(reply, sample) or (
            is_over and reply.strip() and {one.outputs[-1] for one in agreed} == {reply}
        )
        return (ending[0].decode(), "") if is_pause else None

    def _is_prompt(self, output: bytes, game: Transcript | None = None) -> bool:
        """Returns whether it ends in one of the spec's prompts, or in the one that `game` opens with."""
        words = _last_words(output)
        prompts = set(self._prompts)
        if game:
            prompts.add(_last_words(game.outputs[0]))
        return any(one and words[-len(one) :] == one for one in prompts)

    def _listed_answer(self, output: bytes) -> str | None:
        question = f" {' '.join(_last_words(output))} "
        for key, line in self._answers.items():
            if f" {' '.join(_last_words(key.encode()))} " in question:
                return line
        return None

    def _play(self, options: PlayOptions, games: Collection[Game]) -> list[Transcript]:
        with Runner(self._executable, options, runaways=1) as program:
            return [program.play(game) for game in games]


def _with_answer(options: PlayOptions, extra: ExtraPrompt) -> PlayOptions:
    return dataclasses.replace(options, extra_prompts=(*options.extra_prompts, extra))


def _last_words(output: bytes) -> tuple[str, ...]:
    """Returns the words of the last line, without its numbers and a template's blanks."""
    line = COLOUR_CODES.sub("", decode(output[-400:])).strip().rpartition("\n")[2]
    return tuple(re.findall(r"[^\W\d_]+", re.sub(r"\{\w+\}", "", line.lower())))
