"""Judges main() and the wording, from whole games.

main() is held to what the program's own winnerFound() told it, so a fault in a function is not
charged here a second time.
"""

import re
from collections.abc import Iterator, Sequence

from grader.referee import (
    Cause,
    Ending,
    Fault,
    Reviewed,
    Spec,
    Transcript,
    name_slip,
    normalise,
    plain_text,
    record_faults,
)

from .feedback import CAPTION, Feedback
from .game import EMPTY, MARKS, put, winner
from .screen import find_board, player_named, spoken_lines
from .speech import Announcer
from .storage import MARK, PRINT, WINNER, unfinished_call
from .turns import mark_arguments, players_in, skips_turns

_TENTH_MOVE = (
    "After a draw the program asks for a tenth move. The handout's main() does the same, because "
    "it never adds 1 to numturns; do that after each move."
)
_FAULTS = {
    "player-2-starts": ("Player 2 moves first.", "playerNum must start at 1."),
    "no-alternation": (
        "The same player moves twice in a row.",
        "playerNum is not switched between 1 and 2 after every move.",
    ),
    "no-first-board": ("The board is not shown before the first move.", ""),
    "no-board": ("The board is not shown after this move.", ""),
    "stale-board": (
        "The board on the screen is not the game's, though markBoard() and printBoard() work alone.",
        "Check when main() sets the board up, and the order of its calls.",
    ),
    "win-unannounced": ("The winner is not announced.", ""),
    "wrong-winner": (
        "The wrong player is announced as the winner.",
        "Print the number that winnerFound() returned; playerNum may have been switched by then.",
    ),
    "two-winners": ("Both players are announced as the winner.", ""),
    "false-winner": ("A winner is announced, though nobody has won.", ""),
    "plays-on": (
        "The game goes on after it has been won.",
        "The loop must stop once there is a winner. Look for || where && is needed.",
    ),
    "eight-moves": (
        "The game ends after eight moves, with a spot still free.",
        "The count of turns is off by one: it should start at 0 and allow nine moves.",
    ),
    "ends-early": ("The game ends before anyone has won.", ""),
    "tenth-move": (
        "After a draw, the program asks for a tenth move.",
        "numturns is never increased.",
    ),
}


class FlowJudge:
    def __init__(self, spec: Spec, announcer: Announcer, feedback: Feedback) -> None:
        self._spec, self._announcer, self._feedback = spec, announcer, feedback
        self._functions = feedback.program.functions
        self._boards_are_sound = not any(
            map(feedback.verdict.has_failed, ("mark-board", "print-board", "winner-found"))
        )
        self.saw_prompt = self.saw_win = False

    def judge(self, games: Sequence[Transcript]) -> None:
        reviewed = (Reviewed(game, self._review, self._explain) for game in games)
        record_faults(self._feedback.program, self._feedback.verdict, reviewed)

    def _review(self, game: Transcript) -> Iterator[Fault]:
        players, board, last = (
            players_in(game, self._feedback.scenery),
            EMPTY,
            len(game.outputs) - 1,
        )
        stopped = game.ending.is_abnormal
        for turn, output in enumerate(
            game.outputs[: None if game.ending is not Ending.CUT_SHORT else -1]
        ):
            text = self._feedback.scenery.read(output)
            if turn:
                board = put(board, game.moves[turn - 1], MARKS[players[turn - 1] - 1])
            if turn == last and stopped and not self._won_before_crashing(game, text):
                yield from [] if unfinished_call(game) else [Fault("main", "stops", turn)]
                return
            if self._is_derailed(game, turn):
                return
            asks = self._asks(game, turn, text)
            yield from self._board_shown(game, turn, text, board)
            slips = list(self._outcome(game, turn, text, board, asks))
            yield from slips
            if slips or not asks or turn == len(EMPTY) or (turn and self._announcer.lines(text)):
                return
            yield from self._prompt(turn, text, players[turn], is_certain=turn < last)
            in_turn = players[turn] == (3 - players[turn - 1] if turn else 1)
            if turn < last and not in_turn and not skips_turns(game):
                yield Fault("main", "no-alternation" if turn else "player-2-starts", turn + 1)

    def _asks(self, game: Transcript, turn: int, text: str) -> bool:
        """Whether the program wants another move. A closing pause reads without wanting one."""
        last = len(game.outputs) - 1
        if turn == last and game.ending is not Ending.WAITING and not game.paused:
            return False
        starts_marking = any(c.function == MARK and c.moves_before == turn for c in game.calls)
        if self._announcer.lines(text) and not (starts_marking or self._announcer.prompts(text)):
            return False  # Whatever it reads next, such as whether to play again, is no move.
        if turn < last - 1 or (turn < last and game.outputs[last].strip()):
            return True
        marks = any(
            call.function == MARK and (call.moves_after > turn or not call.returned)
            for call in game.calls
        )
        is_silent = not self._announcer.lines(text) and turn < len(EMPTY) and not game.paused
        return (
            marks
            or self._announcer.prompts(text)
            or (is_silent and game.ending is not Ending.EXITED)
        )

    def _won_before_crashing(self, game: Transcript, text: str) -> bool:
        return game.ending is Ending.CRASHED and bool(self._announcer.lines(text))

    def _is_derailed(self, game: Transcript, turn: int) -> bool:
        """markBoard() refused a move, so our moves and the program's turns no longer line up."""
        return any(
            call.function == MARK
            and call.moves_before
            < turn
            < (call.moves_after if call.returned else len(game.outputs))
            for call in game.calls
        )

    def _board_shown(self, game: Transcript, turn: int, text: str, board: str) -> Iterator[Fault]:
        shown = find_board(text, board)
        if shown and shown.board == board:
            return
        printed = any(call.function == PRINT and call.moves_before == turn for call in game.calls)
        if not printed and not shown and (PRINT in self._functions or self._boards_are_sound):
            yield Fault("main", "no-board" if turn else "no-first-board", turn)
        elif self._boards_are_sound and not game.game.stubs:
            yield Fault("main", "stale-board" if printed else "no-board", turn)

    def _outcome(
        self, game: Transcript, turn: int, text: str, board: str, asks: bool
    ) -> Iterator[Fault]:
        named = self._announcer.winners(text) if turn else []
        yield from self._win_wording(turn, text) if named else ()
        results = [c.result for c in game.calls if c.function == WINNER and c.moves_before == turn]
        signature, shown = self._functions.get(WINNER), find_board(text)
        told = [winner(board)]
        if results and signature and signature.returns_value:
            told.append(next(filter(None, results), 0))
        elif self._feedback.verdict.has_failed("winner-found") and (results or not signature):
            told.append((named[0] or -1) if named else 0 if asks else -1)
        elif self._feedback.verdict.has_failed("mark-board") and not (
            shown and shown.board == board
        ):
            told.append(-1)
        kinds = [self._misstep(game, turn, named, asks, one) for one in told]
        if None not in kinds:
            yield Fault("main", str(kinds[-1]), turn)
        elif turn == len(EMPTY) and not named and asks:
            yield Fault("main", "tenth-move", turn)

    def _misstep(
        self, game: Transcript, turn: int, named: list[int | None], asks: bool, told: int
    ) -> str | None:
        """What is wrong with this turn, if `told` is the winner so far."""
        if told not in (0, 1, 2):
            return None
        if told and not named:
            return "plays-on" if asks else "win-unannounced"
        if told and named not in ([told], [None]):
            return "two-winners" if {1, 2} <= {*named} else "wrong-winner"
        if told:
            return "plays-on" if asks else None
        if named:
            return "false-winner"
        if asks or max(turn, len(mark_arguments(game))) >= len(EMPTY):
            return None
        return "eight-moves" if turn == len(EMPTY) - 1 else "ends-early"

    def _prompt(self, turn: int, text: str, player: int, is_certain: bool) -> Iterator[Fault]:
        self.saw_prompt = True
        template, how = self._spec.wording["prompt"], self._spec.compare
        prompts = [
            template.format(player=one)
            for one in ((player,) if is_certain else (player, 3 - player))
        ]
        if not normalise(text, how).endswith(tuple(normalise(prompt, how) for prompt in prompts)):
            said = spoken_lines(text)
            yield Fault(
                "format", "prompt", turn, prompts[0], text[text.rindex(said[-1]) :] if said else ""
            )

    def _win_wording(self, turn: int, text: str) -> Iterator[Fault]:
        self.saw_win = True
        lines, how = self._announcer.lines(text), self._spec.compare
        for line in lines:
            for player in (player_named(line), 1, 2):
                right = normalise(self._spec.wording["win"].format(player=player), how)
                if re.search(rf"(?<![^\W\dXO]){re.escape(right)}(?![!.?])", normalise(line, how)):
                    return
        right = self._spec.wording["win"].format(player=player_named(lines[0]) or 2 - turn % 2)
        yield Fault("format", "win", turn, right, lines[0])

    def _explain(self, fault: Fault, game: Transcript) -> list[Fault]:
        feedback = self._feedback
        told = fault._replace(expected=feedback.right_turn(game), caption=CAPTION)
        if fault.check == "format":
            wrong, right = fault.printed, fault.expected or ""
            head, _, tail = plain_text(game.outputs[-1]).rpartition(wrong or "\0")
            subject = "The prompt" if fault.kind == "prompt" else "The win line"
            told = told._replace(
                expected=head + right + tail if wrong else tail + right,
                summary=f"{subject} is not worded exactly as the handout shows it.",
                cause=name_slip(wrong, right),
            )
            return [told, told._replace(check="main")][: 1 + self._spec.compare.strict_wording]
        if fault.kind == "stops":
            return [told._replace(summary=feedback.verdict.ending(game))]
        if fault.kind == "tenth-move" and not self._spec.switches.get("tenth_move_costs_main"):
            feedback.verdict.note(
                "tenth-move", f"{_TENTH_MOVE} This costs nothing.", for_instructor=True
            )
            return []
        summary, advice = _FAULTS[fault.kind]
        return [
            told._replace(
                summary=summary, cause=Cause(f"main-{fault.kind}", advice) if advice else None
            )
        ]
