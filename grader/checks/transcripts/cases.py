"""A game whose right output is known, made ready to play."""

import dataclasses
import functools
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.output.compare import fits_pattern, in_order_of, same_text, without_patterns
from grader.output.examples import describe_setup
from grader.output.loose import fits, sample_of
from grader.output.wording.other_wording import restated
from grader.output.wording.turns import ExpectedTurn, PrintedTurn, turns_of
from grader.results.findings import Example
from grader.run.transcript import END_OF_INPUT, Chance, Ending, Game, Transcript
from grader.spec.assignment import Assignment
from grader.spec.model import Spec
from grader.spec.script import PATTERN, Script, parse_script, unmarked
from grader.spec.tests import ScriptedGame
from grader.text import decode, to_utf8

GENERATED = "generated"
"""Starts the name of a game that no one has named."""
_ROOM_WITHIN_ANY_LIMIT = 512
_ENDS_TYPED = 3
_MOST_LINES_TYPED, _LONGEST_LINE_TYPED = 500, 1000


@dataclasses.dataclass(frozen=True)
class TestCase:
    """A game to play, with the right output for each of its turns."""

    spec: Spec
    scripted: ScriptedGame
    game: Game
    outputs: Sequence[str]
    binary_files: tuple[tuple[str, bytes], ...] = ()
    """Those that must be written byte for byte. They are wanted after the text files."""

    @property
    def item(self) -> str:
        return str(self.scripted.item)

    @property
    def last_turn(self) -> int:
        return len(self.outputs) - 1

    @property
    def caption(self) -> str:
        secret = f"The secret is {self.scripted.secret}." if self.scripted.secret else ""
        name = "" if self.scripted.name.startswith(GENERATED) else f"Test: {self.scripted.name}."
        return f"{name} {secret}".strip()

    @functools.cached_property
    def turns(self) -> list[ExpectedTurn]:
        return turns_of(self.scripted, self.game, self.outputs, self.spec)

    def under(self, chance: Chance) -> "TestCase":
        """Returns the same test with another seed and draws."""
        other = dataclasses.replace(self, game=replace(self.game, chance=chance))
        vars(other)["turns"] = (
            self.turns
        )  # They do not depend on the seed, and are costly to read again.
        return other

    def printed_in(self, played: Transcript) -> list[str]:
        """Returns the output of each turn, with listed wordings and the order of lines put right."""
        listed = {} if self.spec.model else self.spec.other_wording
        texts = (restated(decode(output), listed) for output in played.outputs)
        return [
            self.in_order(_with_due_prompt(text, self.turns[index]), index)
            for index, text in enumerate(texts)
        ]

    def meets_expect(self, played: Transcript) -> bool:
        """Says whether a game gives one of the answers under `expect`.

        Where the input is typed, what comes after its last line may do so alone.
        """
        outputs = [decode(one) for one in played.outputs]
        lines_read = sum(move != END_OF_INPUT for move in played.moves)
        texts = {"".join(outputs), "".join(outputs[lines_read:])}
        status = played.code if played.ending is Ending.EXITED else None
        return any(
            (status is not None and one.exit_status == status)
            or any(fits(text, one, self.turns[0].how) for text in texts)
            for one in self.scripted.alternatives
        )

    def shown_text(self, index: int, printed: str) -> str:
        """Returns what a turn should print, with no pattern in it."""
        turn = self.turns[index]
        return _filled_in(turn, printed).text if self.scripted.patterns else turn.text

    def is_same(self, actual: str, index: int) -> bool:
        turn, is_same = self.turns[index], fits_pattern if self.scripted.patterns else same_text
        return is_same(actual, turn.text, turn.how, not turn.asks)

    def in_order(self, actual: str, index: int) -> str:
        """Returns the output with its lines in the expected order, if any order will do."""
        turn, is_same = self.turns[index], fits_pattern if self.scripted.patterns else same_text
        return in_order_of(
            turn.text, actual, turn.how, lambda due, one: is_same(one, due, turn.how)
        )

    def turns_in(self, played: Transcript) -> Iterator[PrintedTurn]:
        """Yields each turn with what was printed for it. A prompt that came late is put back in its
        place.
        """
        if self.scripted.expect:  # It has no wording.
            return
        printed = self.printed_in(played)
        for index, turn in enumerate(self.turns[: min(len(printed), len(self.outputs))]):
            prompt = turn.text.rpartition("\n")[2] if turn.asks else ""
            later = next((at for at in range(index + 1, len(printed)) if printed[at]), None)
            is_missing = prompt and printed[index][-1:] in ("", "\n")
            if is_missing and later is not None and printed[later].startswith(prompt):
                printed[index] += prompt
                printed[later] = printed[later].removeprefix(prompt)
            yield PrintedTurn(
                _filled_in(turn, printed[index]) if self.scripted.patterns else turn, printed[index]
            )


def _with_due_prompt(printed: str, turn: ExpectedTurn) -> str:
    """Returns a turn's output with the expected prompt in place of its own, if any prompt will do.

    A prompt is all that comes before the first input. Later, it is the last line.
    """
    if not (turn.asks and "prompts" in turn.how.forgive):
        return printed
    if turn.index == 0:
        return turn.text
    *reply, prompt = turn.text.split("\n")
    *own, own_prompt = printed.split("\n")
    if not own_prompt and len(own) > len(reply):  # The prompt has a line to itself.
        own.pop()
    return "\n".join([*own, prompt])


def _filled_in(turn: ExpectedTurn, printed: str) -> ExpectedTurn:
    """Returns the turn with each pattern's line replaced by a printed line that fits it, or else
    by an example.
    """
    lines = []
    for line in turn.marked_text.split("\n"):
        if PATTERN.search(line):
            pattern = unmarked(line)
            fitting = (
                one for one in printed.split("\n") if fits_pattern(one, pattern, turn.how, True)
            )
            lines.append(next(fitting, None) or without_patterns(line, printed))
        else:
            lines.append(line)
    return dataclasses.replace(turn, marked_text="\n".join(lines))


def make_test_case(
    scripted: ScriptedGame, assignment: Assignment, script: Script | None = None
) -> TestCase:
    """Returns the test for a game of the spec.

    `script` spares reading the transcript, whose notation cannot hold every output.
    """
    script, piped = script or parse_script(scripted.transcript), None
    outputs = script.outputs
    if scripted.expect:
        given = assignment.files[scripted.input_file] if scripted.input_file else None
        piped = (scripted.input or "").encode() if given is None else to_utf8(given)
        outputs = (max((sample_of(one) for one in scripted.alternatives), key=len),)
        is_typed = "prompts" in (scripted.compare or assignment.spec.compare).forgive
        if is_typed and (moves := _as_moves(decode(piped))):
            piped, outputs = None, ("",) * len(moves) + outputs
            script = Script(moves, outputs)
    elif scripted.input_file and scripted.output_file:
        piped = to_utf8(assignment.files[scripted.input_file])
        outputs = (decode(to_utf8(assignment.files[scripted.output_file])),)
    elif scripted.input is not None:
        piped, outputs = scripted.input.encode(), (scripted.output or "",)
    binary = assignment.bytes_of(
        {k: v for k, v in scripted.expect_files.items() if not isinstance(v, str)}
    )
    longest = max(len(text.encode()) for text in outputs)
    game = Game(
        script.moves,
        hidden=scripted.hidden,
        arguments=scripted.arguments,
        files=assignment.bytes_of(scripted.files),
        wanted_files=(*scripted.expected_texts, *dict(binary)),
        file_room=sum(len(data) for _, data in assignment.bytes_of(scripted.expect_files)),
        piped=piped,
        output_room=2 * max(longest - _ROOM_WITHIN_ANY_LIMIT, 0),
    )
    return TestCase(assignment.spec, scripted, game, outputs, binary)


def _as_moves(text: str) -> tuple[str, ...]:
    """Returns the lines of an input and then its end, or nothing if a terminal cannot type them."""
    lines = text.removesuffix("\n").split("\n") if text else []
    can_be_typed = len(lines) <= _MOST_LINES_TYPED and all(
        one.replace("\t", "").isprintable() and len(one) < _LONGEST_LINE_TYPED for one in lines
    )
    # A terminal's input ends only for one read, and a program may try again.
    ends = (END_OF_INPUT,) * _ENDS_TYPED
    return (*lines, *ends) if can_be_typed and END_OF_INPUT not in lines else ()


def game_of(example: Example, assignment: Assignment) -> Game | None:
    """Returns the game that a report's example shows, or None if it cannot be played again.

    An example holds its files, and long input, only in words; the spec holds them whole.
    """
    if example.is_call:
        return None
    if example.program and assignment.spec.programs:
        assignment = assignment.for_program(example.program)
    if not example.setup:
        return Game(example.moves, example.chance)
    for test in (make_test_case(scripted, assignment) for scripted in assignment.spec.games):
        if (test.caption, describe_setup(test.game)) == (example.caption, example.setup):
            return replace(test.game, moves=example.moves, chance=example.chance)
    piped = None if example.input is None else example.input.encode()
    for files in (assignment.bytes_of(one.files) for one in assignment.spec.generate):
        game = Game(
            example.moves, example.chance, arguments=example.arguments, files=files, piped=piped
        )
        if describe_setup(game) == example.setup:
            return game
    return None
