"""Tries an edited program on input that no test has. That only weighs edits.

It is held to the reference if there is one, and else only to giving an answer where it gave one.
A test may allow many wordings, so the two programs' outputs are compared in the strictest way in
which they agree on the tests themselves.
"""

import contextlib
import functools
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.errors import GraderError, SpecError
from grader.explain.probed import ProbedProgram, Subject
from grader.explain.tracing import TracePlayer
from grader.explain.varied_input import varied
from grader.judge.check import ClassContext
from grader.judge.reference import built_reference
from grader.languages.build import Build
from grader.languages.caller import caller_for
from grader.languages.calls import CallCode
from grader.run.call_marks import read_call
from grader.run.options import PlayOptions
from grader.run.transcript import Ending, Game, Transcript
from grader.run.wire import Order
from grader.text import decode

_MAX_TESTS, _FURTHER_FOR_EACH = 40, 32
_MAX_LOST = 8
_WORD = re.compile(r"-?\d+(?:\.\d+)?|\w+|\S")

Words = tuple[str, ...]
Reading = Callable[[Words], Words]


class Agreement(NamedTuple):
    """How an edit fares on further input. Each field counts inputs."""

    kept: int = 0
    mended: int = 0
    broken: int = 0
    changed: int = 0
    """Wrong before, and wrong in another way with the edit."""
    untouched: int = 0
    """Wrong in the same way with and without it."""

    @property
    def wrong(self) -> int:
        return self.broken + self.changed + self.untouched


class Reference:
    """The reference's answers, which a class shares. `build` gives None if there is no reference."""

    def __init__(self, build: Callable[[], Build | None]) -> None:
        self._build, self._answers = functools.cache(build), dict[Game, Words | None]()

    def answers(self, games: Sequence[Game], language: str) -> list[Words | None]:
        """Returns what it prints in each game; None where it fails, or cannot be asked."""
        build = self._build()
        if build is None or (games[0].call and build.language.name != language):
            return [None for _ in games]
        if new := [game for game in games if game not in self._answers]:
            with _Player(build, PlayOptions(), new) as player:
                played = player.play(new, Order())
            self._answers |= dict(zip(new, map(_answer, played), strict=True))
        return [self._answers[game] for game in games]


def shared_reference(shared: ClassContext) -> Reference:
    """Returns a class's `Reference`. Ask for it through `shared.once`."""

    def build() -> Build | None:
        try:
            return shared.once(built_reference)
        except (SpecError, GraderError):  # Tests that give their own answers stand without one.
            return None

    return Reference(build)


class FurtherTests(contextlib.ExitStack):
    """Further input for one program. Nothing is built or played until an edit needs it."""

    def __init__(
        self, subject: Subject, program: ProbedProgram, reference: Reference, tests: Iterable[Game]
    ) -> None:
        super().__init__()
        self._subject, self._program, self._reference = subject, program, reference
        self._tests = defaultdict[str, list[Game]](list)
        spec = subject.build.spec
        # A model or a generator has already made input, and knows better what is allowed.
        if not (spec.code or spec.secret or spec.generate):
            for game in dict.fromkeys(tests):
                if not (game.hidden or game.files or game.wanted_files or game.arguments):
                    self._tests[_function_of(game)].append(game)
        self._players: dict[str, _Player] = {}
        self._unedited: dict[str, list[Words]] = {}

    def agreement(
        self, edits: tuple[int, ...], lead: Game, wrong: Collection[Game], steps: int
    ) -> Agreement | None:
        """Compares on input like `lead`. `wrong` are the tests that still fail. None if it cannot."""
        function, build = _function_of(lead), self._program.build
        tests = self._tests[function]
        if build is None or len(tests) > _MAX_TESTS or not (further := _further(tests)):
            return None
        due = self._reference.answers([*tests, *further], build.language.name)
        answers = {g: one for g, one in zip([*tests, *further], due, strict=True) if one}
        right = [game for game in tests if game in answers and game not in wrong]
        further = [game for game in further if game in answers]
        if not (right and further):
            return None
        if function not in self._players:
            player = self.enter_context(_Player(build, self._subject.options, list(answers)))
            self._players[function] = player
            self._unedited[function] = list(map(_words, player.play(further, Order(steps))))
        played = self._players[function].play([*right, *further], Order(steps, edits))
        own = list(map(_words, played))
        readings = _readings(own[: len(right)], [answers[game] for game in right])
        if readings is None:
            return None
        read_own, read_due = readings
        counts = Counter[str]()
        for game, before, after in zip(
            further, self._unedited[function], own[len(right) :], strict=True
        ):
            was_right = read_own(before) == read_due(answers[game])
            if read_own(after) == read_due(answers[game]):
                counts["kept" if was_right else "mended"] += 1
            elif was_right:
                counts["broken"] += 1
            else:
                counts["untouched" if before == after else "changed"] += 1
        return Agreement(**counts)

    def loses_answers(self, edits: tuple[int, ...], lead: Game, steps: int) -> bool:
        """Says whether edits make the program crash or loop on input like `lead`, where it did not."""
        function, build = _function_of(lead), self._program.build
        tests = self._tests[function]
        # In a compiled language, further calls would cost a build.
        if (
            build is None
            or len(tests) > _MAX_TESTS
            or (lead.call and self._subject.syntax.declares_types)
        ):
            return False
        if not (further := _further(tests)):
            return False
        with _Player(build, self._subject.options, further) as player:
            edited = player.play(further, Order(steps, edits))
            lost = [game for game, one in zip(further, edited, strict=True) if not _ends_well(one)]
            return any(map(_ends_well, player.play(lost[:_MAX_LOST], Order(steps))))


class _Player(contextlib.ExitStack):
    """Plays games of one kind on a build. For calls, it makes a driver that has them."""

    def __init__(self, build: Build, options: PlayOptions, games: Sequence[Game]) -> None:
        super().__init__()
        self._requests: dict[Game, Game] = {}
        if games[0].call:
            lines = (game.call.rpartition("\n") for game in games)
            codes = [CallCode("further", setup, call) for setup, _, call in lines]
            build, request, errors = caller_for(build, codes)
            for at, game in enumerate(games):
                moves = () if errors else (request(at, {}), *game.moves[1:])
                self._requests[game] = replace(game, moves=moves)
        self._player = self.enter_context(TracePlayer(build.executable, options))

    def play(self, games: Sequence[Game], order: Order) -> list[Transcript]:
        jobs = [(self._requests.get(game, game), order) for game in games]
        return [one.played for one in self._player.play(jobs)]


def _function_of(game: Game) -> str:
    """Returns the name that a call starts with; nothing for a run of the whole program."""
    return game.call.rpartition("\n")[2].partition("(")[0]


def _further(tests: Sequence[Game]) -> list[Game]:
    if not tests:
        return []
    first = tests[0]
    if first.call:
        texts = varied([one.call for one in tests], True, _FURTHER_FOR_EACH)
        return [replace(first, call=text) for text in texts]
    if first.piped is not None:
        piped = [decode(one.piped) for one in tests if one.piped is not None]
        return [replace(first, piped=t.encode()) for t in varied(piped, False, _FURTHER_FOR_EACH)]
    texts = varied(["\n".join(one.moves) for one in tests], False, _FURTHER_FOR_EACH)
    return [replace(first, moves=tuple(text.split("\n"))) for text in texts]


def _words(played: Transcript) -> Words:
    if played.ending not in (Ending.EXITED, Ending.WAITING):
        return ()
    if not played.game.call:
        return tuple(_WORD.findall(decode(b"".join(played.outputs))))
    call = read_call(played)
    return tuple(_WORD.findall(call.detail)) if call.event == "returns" else ()


def _ends_well(played: Transcript) -> bool:
    if played.game.call:
        return bool(_words(played))
    return played.ending in (Ending.EXITED, Ending.WAITING)


def _answer(played: Transcript) -> Words | None:
    """Returns the reference's output, unless its ending shows that the input is not allowed."""
    return _words(played) if played.game.call or played.ending is Ending.EXITED else None


def _readings(own: Sequence[Words], due: Sequence[Words]) -> tuple[Reading, Reading] | None:
    """Returns the strictest ways to read two programs' outputs in which all of these agree."""
    own_varying, due_varying = _varying(own), _varying(due)
    ways: list[tuple[Reading, Reading]] = [
        (tuple, tuple),
        (own_varying, due_varying),
        (lambda one: _numbers(own_varying(one)), lambda one: _numbers(due_varying(one))),
    ]
    for read_own, read_due in ways:
        answers = list(map(read_due, due))
        if any(answers) and list(map(read_own, own)) == answers:
            return read_own, read_due
    return None


def _varying(outputs: Sequence[Words]) -> Reading:
    """Returns the reading that leaves out the words that all these outputs have."""
    fixed = functools.reduce(operator.and_, map(Counter, outputs))

    def read(words: Words) -> Words:
        left = fixed.copy()
        kept = []
        for word in words:
            left[word] -= 1
            if left[word] < 0:
                kept.append(word.lower())
        return tuple(kept)

    return read


def _numbers(words: Words) -> Words:
    return tuple(one for one in words if one[-1].isdigit())
