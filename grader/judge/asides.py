"""Finds the requests for input that are no part of the game, such as "Press Enter to start"."""

import dataclasses
import re

from msgspec.structs import replace

from grader.run.executable import Executable
from grader.run.options import PlayOptions
from grader.run.runner import Runner
from grader.run.transcript import Transcript

_PAUSE = rb"\b(?:press|hit|push|tap)\b.{0,30}\b(?:enter|return|key)\b.*\s*\Z"
# What a program may ask before the game, and what answers it.
_QUESTIONS = {
    _PAUSE: "",
    rb"\bname\b.*\s*\Z": "Sam",
    rb"\by(?:es)? ?(?:/|or) ?no?\b.*\s*\Z": "y",
    rb"\b1\W{1,4}(?:play|start|new game)\b": "1",
}
_LAST_WORDS = re.compile(rb"[ -~]{1,60}\s{0,9}\Z")
_MAX_ASIDES = 4
_MOVES_TRIED = 3


def find_asides(executable: Executable, options: PlayOptions, sample: Transcript) -> PlayOptions:
    """The options with an answer for each aside that this game meets."""
    game = replace(sample.game, moves=sample.game.moves[:_MOVES_TRIED])
    while len(options.asides) < _MAX_ASIDES and (aside := _first_aside(sample, options)):
        options = dataclasses.replace(options, asides=(*options.asides, aside))
        with Runner(executable, options) as program:
            sample = program.play(game)
    return options


def _first_aside(played: Transcript, options: PlayOptions) -> tuple[str, str] | None:
    """How the first request that would swallow a move ends, and what answers it."""
    for turn, output in enumerate(played.outputs[: len(played.outputs) - played.paused or 1]):
        tail = output[-400:]
        for answered, _ in options.asides:
            tail = tail.rpartition(answered.encode())[2]
        for question, answer in _QUESTIONS.items() if turn == 0 else [(_PAUSE, "")]:
            if re.search(question, tail, re.I) and (words := _LAST_WORDS.search(tail)):
                return words[0].decode(), answer
    return None
