"""`games`: their mistakes, and their place in a copy of the spec.

Those that name an item are played by `scripted.py`, and the others by the model or the referee.
"""

import re
from collections.abc import Collection

from msgspec.structs import replace

from grader.checks.referee.referee_file import referee_of
from grader.judge.check import Check
from grader.judge.packing import Packer
from grader.spec.consistency import file_problems, item_problems
from grader.spec.document import Place, Problems
from grader.spec.model import Spec
from grader.spec.script import PATTERN, parse_script
from grader.spec.tests import ScriptedGame


class ListedGames(Check):
    key = "games"

    def problems(self) -> Problems:
        for index, game in enumerate(self.spec.games):
            if self.spec.is_for_looking(game):
                yield from file_problems(game.files, ("games", index, "files"))
                continue
            yield from self._game_problems(game, ("games", index))
            yield from _data_problems(game, ("games", index))

    def replayed_by(self) -> Collection[str]:
        tests = (game for game in self.spec.games if not self.spec.is_for_looking(game))
        return ["leaks"] if any(game.ends for game in tests) else []

    def pack(self, spec: Spec, packer: Packer) -> Spec:
        """Packs the recorded games too, as scripted ones."""
        games = (
            replace(
                game,
                input_file=packer.add(game.input_file),
                output_file=packer.add(game.output_file),
                files=packer.add_test_files(game.files),
                expect_files=packer.add_test_files(game.expect_files),
            )
            for game in (*spec.games, *self._recorded_games())
        )
        return replace(spec, games=tuple(games))

    def _recorded_games(self) -> tuple[ScriptedGame, ...]:
        return self.assignment.recorded if self.spec.generate else ()

    def _game_problems(self, game: ScriptedGame, place: Place) -> Problems:
        spec, referee = self.spec, referee_of(self.assignment)
        if game.item is None and not spec.model and (referee is None or game.hidden):
            yield place, f'the game "{game.name}" needs an "item" to count towards'
        yield from item_problems(spec, game.item, (*place, "item"))
        if spec.secret and game.secret not in (None, *spec.secret.values):
            yield (*place, "secret"), f"no correct program draws {game.secret}"
        if game.secret is not None and not (
            spec.secret or spec.model or (referee and referee.chance_for)
        ):
            yield (*place, "secret"), 'declare the "secret" at the top of the spec first'
        if any(re.search(r"[\x04\r]", move) for move in parse_script(game.transcript).moves):
            yield (
                (*place, "transcript"),
                "a terminal cannot type Ctrl-D or CR as text; write <<Ctrl-D>> to end the input",
            )


def _expect_problems(game: ScriptedGame, place: Place) -> Problems:
    from grader.output.expect_problems import expect_problems

    outputs = (game.transcript or None, game.output, game.output_file)
    if outputs != (None, None, None) or None not in (game.input, game.input_file):
        yield place, '"expect" goes with "input" or "input_file", in place of the output'
    if game.item is None or not game.ends:
        yield place, 'a test with "expect" needs an "item", and a program that ends'
    yield from expect_problems(game, place)


def _data_problems(game: ScriptedGame, place: Place) -> Problems:
    ways = [(game.input_file, game.output_file), (game.input, game.output)]
    piped = [pair for pair in ways if pair != (None, None)]
    if game.expect:
        yield from _expect_problems(game, place)
    elif any(None in pair for pair in piped) or len(piped) + bool(game.transcript) > 1:
        yield (
            place,
            'give either a "transcript", or both "input_file" and "output_file", or both "input" and "output"',
        )
    if not (
        game.transcript or piped or game.expect or game.expect_files or game.exit_status is not None
    ):
        yield place, f'the game "{game.name}" expects nothing; add a "transcript"'
    yield from file_problems(game.files, (*place, "files"))
    yield from file_problems(game.expect_files, (*place, "expect_files"))
    if not game.patterns:
        return
    for text in (game.transcript, game.output or "", *game.expected_texts.values()):
        for pattern in PATTERN.findall(text):
            try:
                re.compile(f"(?:{pattern})")
            except re.error as error:
                yield (
                    (*place, "transcript"),
                    f"{{{{{pattern}}}}} is no regular expression: {error.msg}",
                )
