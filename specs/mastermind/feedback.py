"""Puts a slip into words and pegs."""

from collections.abc import Sequence

from grader.referee import (
    Cause,
    Cell,
    Ending,
    Fault,
    Figure,
    Spec,
    Transcript,
    Verdict,
    decode,
    name_slip,
    normalise,
)

from .diagnoses import diagnose_blacks, diagnose_whites
from .game import DIGITS, GIVE_UP, PLACES, PROBES, score, show
from .replies import Replies
from .review import Answer, right_reply

_WORDING = {
    "prompt": ("The prompt", ("blacks", "whites", "win", "give-up")),
    "score": ("The reply to a guess", ("blacks", "whites")),
    "win": ("The reply to the winning guess", ("win",)),
    "answer": ("The reply to 0", ("give-up",)),
}
_ENDINGS = {
    ("win", "never-asks"): ("The program ended before move 1.", None),
    ("win", "goes-on"): (
        "After four blacks, the program asks for another guess.",
        Cause("win-no-exit", "Nothing leaves the loop once the guess is right."),
    ),
    ("win", "lingers"): ("After four blacks, the program waits for input and does not end.", None),
    ("win", "silent"): (
        "After four blacks, the program ends without congratulating the player.",
        Cause("win-no-message", "The loop is left, but the congratulation is never printed."),
    ),
    ("win", "early-congratulation"): ("The player is congratulated without four blacks.", None),
    ("blacks", "refused"): (
        "A legal guess is turned down, and gets no score.",
        Cause("guess-refused", "Any four digits from 1 to 8 are legal, 1111 and 8888 included."),
    ),
    ("give-up", "ignored"): (
        "Typing 0 does not end the game.",
        Cause("give-up-ignored", "Test for 0 first, before the guess is checked or scored."),
    ),
    ("give-up", "goes-on"): (
        "Typing 0 shows the secret, but the game does not end.",
        Cause("give-up-no-exit", "After the secret is printed, it must ask for nothing more."),
    ),
    ("give-up", "silent"): ("Typing 0 ends the game without showing the secret.", None),
}


def code_figure(caption: str, code: str) -> Figure:
    kinds = (f"digit d{digit}" if digit in DIGITS else "digit odd" for digit in code)
    return Figure(caption, (tuple(map(Cell, map(show, code), kinds)),), "pegs")


def _score_figure(caption: str, blacks: int, whites: int) -> list[Figure]:
    if min(blacks, whites) < 0 or blacks + whites > 2 * PLACES:
        return []
    pegs = [Cell("B", "black")] * blacks + [Cell("W", "white")] * whites
    return [Figure(caption, ((*pegs, *[Cell("", "hole")] * (PLACES - len(pegs))),), "pegs")]


class Feedback:
    def __init__(self, spec: Spec, verdict: Verdict, replies: Replies) -> None:
        self._spec, self._verdict, self._replies = spec, verdict, replies

    def explain(
        self, secret: str | None, answers: Sequence[Answer], slip: Fault, game: Transcript
    ) -> list[Fault]:
        move = game.moves[slip.turn - 1] if slip.turn else ""
        expected = None if move else self._spec.wording["prompt"].format()
        if secret and move:
            expected = right_reply(self._spec, secret, move)
        figures = [code_figure("Secret", secret)] if secret and move else []
        checks = [slip.check]
        if slip.check == "format":
            subject, seen_by = _WORDING[slip.kind]
            summary, figures = f"{subject} is not worded exactly as the handout shows it.", []
            texts = (decode(game.outputs[slip.turn]), slip.expected or "")
            final = slip.kind in ("win", "answer")
            cause = name_slip(*(normalise(text, self._spec.compare, final) for text in texts))
            checks += seen_by if self._spec.compare.strict_wording else ()
            expected = slip.expected
        elif slip.kind == "count" and secret:
            blacks, whites = (n or 0 for n in self._replies.counts(game.outputs[slip.turn]))
            is_blacks, right = slip.check == "blacks", score(secret, move)
            colour, printed = ("blacks", blacks) if is_blacks else ("whites", whites)
            summary = (
                f"With the secret {show(secret)}, the guess {move} should give "
                f"{colour}: {right[not is_blacks]}, not {printed}."
            )
            cause = (diagnose_blacks if is_blacks else diagnose_whites)(answers)
            figures += [code_figure("Guess", move), *_score_figure("Right score", *right)]
            figures += _score_figure("Printed score", blacks, whites)
        else:
            summary, cause = self._ending(slip, game, secret)
        caption = f"The secret in this game is {show(secret)}." if secret else ""
        told = slip._replace(
            expected=expected, summary=summary, cause=cause, caption=caption, figures=figures
        )
        return [told._replace(check=check) for check in checks]

    def _ending(
        self, slip: Fault, game: Transcript, secret: str | None
    ) -> tuple[str, Cause | None]:
        if game.ending.is_runaway:
            endless = Cause("endless-loop", "A loop's condition never becomes false.")
            loops = game.ending in (Ending.CPU_LIMIT, Ending.OUTPUT_LIMIT)
            return self._verdict.ending(game), endless if loops else None
        if slip.kind == "ends-early":
            return self._ended_early(slip, game)
        if slip.kind == "wrong":
            shown = self._replies.revealed(game.outputs[slip.turn]) or ""
            summary = f"Typing 0 does not show the secret, which is {show(secret or '')}."
            return summary, _wrong_secret(shown, secret or "", game.moves)
        summary, cause = _ENDINGS[slip.check, slip.kind]
        if slip.kind == "silent" and self._replies.answer_line.search(
            decode(game.outputs[slip.turn])
        ):
            return "Typing 0 shows something other than the secret.", _wrong_secret(
                "", "?", game.moves
            )
        if slip.check == "give-up" and slip.turn > 1:
            return summary, Cause(
                "give-up-first-only", "0 is handled only as the very first input."
            )
        return summary, cause

    def _ended_early(self, slip: Fault, game: Transcript) -> tuple[str, Cause | None]:
        blacks, whites = (n or 0 for n in self._replies.counts(game.outputs[slip.turn]))
        summary = f"The program ends after guess {slip.turn:,}, before there are four blacks."
        # The game is the shortest, so a repeat in a short one is what ends it.
        if slip.turn > 1 and (len(set(game.moves)) == slip.turn or slip.turn > len(PROBES)):
            return summary, Cause(
                "guess-limit", "The number of guesses is limited; it must not be."
            )
        if blacks + whites == PLACES:
            return summary, Cause(
                "win-counts-whites", "Whites count towards a win; only blacks do."
            )
        return summary, None


def _wrong_secret(shown: str, secret: str, moves: Sequence[str]) -> Cause | None:
    if shown == secret[::-1]:
        return Cause(
            "give-up-reversed",
            "The digits are printed in the opposite order to the one they are compared in.",
        )
    if shown in moves or shown == GIVE_UP * PLACES:
        return Cause("give-up-wrong-variable", "What is printed is the guess, or a used-up copy.")
    if len(moves) > 1:
        return Cause(
            "give-up-overwritten", "Scoring a guess changes the digits that are printed here."
        )
    return None
