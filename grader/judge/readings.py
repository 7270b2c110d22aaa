"""Habits that can be taken in two ways. A program gets whichever way serves it better."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from grader.judge.examples import make_example
from grader.judge.findings import Example
from grader.run.build import Build, Reading
from grader.run.runner import Runner
from grader.run.transcript import Game, Transcript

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


def other_readings(build: Build, sample: Transcript) -> Iterator[Reading]:
    """Those worth trying, to judge by this game. Each is a change to the build's at that moment."""
    # fflush(stdin) drops typed text on Windows, and nothing elsewhere.
    flushes = ((use.name, use.first_argument) == ("fflush", "stdin") for use in build.facts.uses)
    if build.spec.build.windows_habits and any(flushes):
        yield build.reading._replace(flush_drops=True)
    usual, game = build.reading, replace(sample.game, moves=sample.game.moves[:_MOVES_TRIED])
    while aside := _first_aside(sample, build.reading):
        build.reading = build.reading._replace(asides=(*build.reading.asides, aside))
        if len(build.reading.asides) == _MAX_ASIDES:
            break
        with Runner(build) as program:
            sample = program.play(game)
    found, build.reading = build.reading, usual
    if found != usual:
        yield found


def read_as_in(build: Build, game: Game, example: Example) -> bool:
    """Gives the build the reading under which the game goes as in the example, if there is one."""

    def play() -> Transcript:
        with Runner(build) as program:
            return program.play(game)

    def is_alike(played: Transcript) -> bool:
        turns = make_example(played, {}, "", "").turns[-2:]
        return [one.printed for one in turns] == [one.printed for one in example.turns[-2:]]

    usual, played = build.reading, play()
    if is_alike(played):
        return True
    for reading in other_readings(build, played):
        build.reading = reading
        if is_alike(play()):
            return True
    build.reading = usual
    return False


def _first_aside(played: Transcript, reading: Reading) -> tuple[str, str] | None:
    """A request for input that would swallow a move, such as "Press Enter to start"."""
    for turn, output in enumerate(played.outputs[: len(played.outputs) - played.paused or 1]):
        tail = output[-400:]
        for answered, _ in reading.asides:
            tail = tail.rpartition(answered.encode())[2]
        for question, answer in _QUESTIONS.items() if turn == 0 else [(_PAUSE, "")]:
            if re.search(question, tail, re.I) and (words := _LAST_WORDS.search(tail)):
                return words[0].decode(), answer
    return None
