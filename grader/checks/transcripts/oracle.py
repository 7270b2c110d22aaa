"""Generates games from a spec's inputs, and has the reference say what is right in them."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.checks.transcripts.cases import GENERATED, TestCase, make_test_case
from grader.checks.transcripts.secrets import Secrets
from grader.errors import SpecError
from grader.judge.reference import PUBLIC_SEED, private_seed
from grader.judge.shrink import shrink_drawn
from grader.languages.build import Build
from grader.output.examples import describe_setup
from grader.run.runner import Runner
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.spec.assignment import Assignment
from grader.spec.inputs import Decisions, Drawing
from grader.spec.model import Secret
from grader.spec.script import Script, write_script
from grader.spec.tests import Generator, ScriptedGame
from grader.text import decode, shorten

_TRIES_FOR_A_SPARE = 4


class GeneratedCase(NamedTuple):
    generator: Generator
    decisions: tuple[int, ...]
    chance: Chance
    """The seed and draws with which the reference draws this game's secret."""
    test: TestCase
    is_published: bool = False
    """A students' copy of the spec has it, unless it is hidden."""


def as_scripted(played: Transcript, name: str, item: str) -> ScriptedGame:
    """Returns a game that the reference played, as a test. Raises `SpecError` if it did not finish."""
    if played.ending not in (Ending.EXITED, Ending.WAITING):
        given = shorten(
            " ".join([describe_setup(played.game), *played.moves]).replace("\n", " ").strip(), 200
        )
        raise SpecError(
            f'The reference does not finish the game "{name}": {played.ending.value}. {given}'.strip()
        )
    ends = played.ending is Ending.EXITED and not played.paused
    game = ScriptedGame(name=name, item=item, ends=ends, arguments=played.game.arguments)
    if played.game.piped is not None:
        return replace(game, input=decode(played.game.piped), output=decode(played.outputs[0]))
    return replace(game, transcript=write_script(_script(played)))


def _script(played: Transcript) -> Script:
    return Script(played.moves, tuple(map(decode, played.outputs)))


class Oracle:
    """Makes a class's generated games. It keeps them, but no process between two calls."""

    def __init__(self, reference: Build, assignment: Assignment, seed: int) -> None:
        self._reference, self._assignment, self._seed = reference, assignment, seed
        self._secret = assignment.spec.secret or Secret()
        self._cases: list[GeneratedCase] = []

    def published(self) -> list[GeneratedCase]:
        """Returns the games that `publish` and `record` write out. They are the same for every seed."""
        return [case for case in self.cases() if case.is_published]

    def cases(self) -> list[GeneratedCase]:
        """Returns the published games, and as many private ones."""
        if not self._cases:
            private = private_seed(self._assignment, self._seed)
            cases = [case._replace(is_published=True) for case in self._generate(PUBLIC_SEED)]
            self._cases = _distinct([*cases, *self._generate(private)])
        return self._cases

    def cases_with(self, item: str, secrets: Sequence[str]) -> list[GeneratedCase]:
        """Returns an item's games for a program that can draw only these secrets."""
        return _distinct(list(self._generate(PUBLIC_SEED, secrets, item)))

    def spares(self) -> list[GeneratedCase]:
        """Returns a game for each secret and generator, which shows as much as a few tries can."""

        def variety(case: GeneratedCase) -> tuple[int, int]:
            return len(set(case.test.outputs)), len(set(case.test.game.moves))

        spares = []
        with Runner(self._reference.executable) as reference:
            secrets = Secrets(reference, self._assignment, self._seed)
            for secret in self._secret.values:
                if (chance := secrets.chance_for(secret)) is None:
                    continue
                source = random.Random(secret)
                for generator in self._assignment.spec.generate:
                    tries = (
                        self._case(reference, generator, Decisions(source=source), secret, chance)
                        for _ in range(_TRIES_FOR_A_SPARE)
                    )
                    spares.append(max(tries, key=variety))
        return spares

    def shrink(
        self, case: GeneratedCase, still_fails: Callable[[GeneratedCase], bool]
    ) -> GeneratedCase:
        """Returns the simplest case from the same generator, with the same secret, that still fails."""
        with Runner(self._reference.executable) as reference:

            def remake(decisions: Decisions) -> GeneratedCase:
                secret = case.test.scripted.secret
                return self._case(reference, case.generator, decisions, secret, case.chance)

            return shrink_drawn(case, remake, _size, still_fails)

    def _generate(
        self, seed: str, values: Sequence[str] = (), item: str = ""
    ) -> Iterator[GeneratedCase]:
        values = values or self._secret.values
        with Runner(self._reference.executable) as reference:
            secrets = Secrets(reference, self._assignment, self._seed)
            for number, generator in enumerate(self._assignment.spec.generate):
                if item and item != generator.item:
                    continue
                source = random.Random(f"{seed} {number} {generator.item}")
                for _ in range(generator.games):
                    pick = Decisions(source=source).below
                    secret = values[pick(len(values), favour_ends=True)] if values else None
                    if (chance := secrets.chance_for(secret)) is None:
                        raise SpecError(f"The reference cannot be led to draw the secret {secret}.")
                    yield self._case(reference, generator, Decisions(source=source), secret, chance)

    def _case(
        self,
        reference: Runner,
        generator: Generator,
        decisions: Decisions,
        secret: str | None,
        chance: Chance,
    ) -> GeneratedCase:
        """Draws one game's input by `decisions`, and has the reference play it."""
        drawing = Drawing(decisions, secret, self._secret.range)
        arguments, lines = drawing.lines(generator.arguments), drawing.lines(generator.inputs)
        piped = "".join(f"{line}\n" for line in lines).encode() if generator.piped else None
        asked = Game(
            () if generator.piped else tuple(lines),
            chance,
            arguments=tuple(arguments),
            files=self._assignment.bytes_of(generator.files),
            piped=piped,
        )
        played = reference.play_in_full(asked, in_bulk=True)
        game = as_scripted(played, GENERATED, generator.item)
        status = (
            generator.exit_status if game.ends and played.code == generator.exit_status else None
        )
        game = replace(
            game,
            program=generator.program,
            secret=secret,
            hidden=generator.hidden,
            files=generator.files,
            exit_status=status,
        )
        printed = game.transcript + (game.output or "")
        if marks := [mark for mark in self._assignment.spec.answer_marks if mark in printed]:
            raise SpecError(f'The reference prints "{marks[0]}"; choose other "answer_marks".')
        test = make_test_case(game, self._assignment, _script(played))
        return GeneratedCase(generator, tuple(decisions.made), chance, test)


def _distinct(cases: Sequence[GeneratedCase]) -> list[GeneratedCase]:
    first: dict[object, GeneratedCase] = {}
    for case in cases:
        game = case.test.scripted
        first.setdefault((case.generator.item, game.secret, game.transcript, case.test.game), case)
    return list(first.values())


def _size(case: GeneratedCase) -> tuple[int, tuple[int, ...]]:
    game = case.test.game
    return len(game.moves) + (game.piped or b"").count(b"\n"), case.decisions
