"""Words and pegs for a fault."""

from grader.model import Advice, Cause, Cell, Figure, Wrong

from .scoring import DIGITS, GIVE_UP, PLACES

_MORE_THAN_A_FEW_MOVES = 20
_CAUSES = {
    "win-no-exit": "Nothing leaves the loop once the guess is right.",
    "win-no-message": "The loop is left, but the congratulation is never printed.",
    "win-counts-whites": "Whites count towards a win; only blacks do.",
    "guess-limit": "The number of guesses is limited; it must not be.",
    "guess-refused": "Any four digits from 1 to 8 are legal, 1111 and 8888 included.",
    "give-up-ignored": "Test for 0 first, before the guess is checked or scored.",
    "give-up-no-exit": "After the secret is printed, it must ask for nothing more.",
    "give-up-first-only": "0 is handled only as the very first input.",
    "give-up-reversed": "The digits are printed in the opposite order to the one they are compared in.",
    "give-up-wrong-variable": "What is printed is the guess, or a used-up copy.",
    "give-up-overwritten": "Scoring a guess changes the digits that are printed here.",
}


def advise(wrong: Wrong) -> Advice:
    if wrong.kind == "draw":
        return Advice(figures=[_code("A secret drawn", wrong.printed["secret"])])
    if not wrong.moves or wrong.kind == "stops":
        return Advice()
    secret, guess = wrong.state.secret, wrong.moves[-1]
    summary, figures = "", [_code("Secret", secret)]
    if (wrong.kind, wrong.message) == ("value", "score"):
        colour = wrong.item.partition("/")[0]
        summary = (
            f"With the secret {secret}, the guess {guess} should give "
            f"{colour}: {wrong.due[colour]}, not {wrong.printed.get(colour, 0)}."
        )
        figures += [_code("Guess", guess), *_pegs("Right score", **wrong.due)]
        figures += _pegs("Printed score", *(wrong.printed.get(c, 0) for c in ("blacks", "whites")))
    name = _give_up_cause(wrong) if guess == GIVE_UP else _guess_cause(wrong)
    return Advice(summary, Cause(name, _CAUSES[name]) if name else None, figures)


def _guess_cause(wrong: Wrong) -> str:
    moves, counts = wrong.moves, [wrong.printed.get(c, 0) for c in ("blacks", "whites")]
    if wrong.kind in ("missing", "left out") and wrong.message == "score":
        return "guess-refused" if wrong.item != "format" else ""
    if wrong.kind in ("goes on", "left out", "missing"):
        return "win-no-message" if wrong.kind == "missing" else "win-no-exit"
    if wrong.kind not in ("ends early", "out of turn"):
        return ""
    # The game is the shortest, so a repeat in a short one is what ends it.
    if len(moves) > 1 and (len(set(moves)) == len(moves) or len(moves) > _MORE_THAN_A_FEW_MOVES):
        return "guess-limit"
    return "win-counts-whites" if sum(counts) == PLACES else ""


def _give_up_cause(wrong: Wrong) -> str:
    shown, is_later = wrong.printed.get("secret"), len(wrong.moves) > 1
    if wrong.item != "give-up":
        return ""
    if shown is None:
        if is_later:
            return "give-up-first-only"
        return "give-up-ignored" if wrong.kind == "goes on" else ""
    if wrong.kind == "goes on":
        return "give-up-no-exit"
    if shown == wrong.state.secret[::-1]:
        return "give-up-reversed"
    if shown in wrong.moves or shown == GIVE_UP * PLACES:
        return "give-up-wrong-variable"
    return "give-up-overwritten" if is_later else ""


def _code(caption: str, code: str) -> Figure:
    kinds = (f"digit d{digit}" if digit in DIGITS else "digit odd" for digit in code)
    return Figure(caption, (tuple(map(Cell, code, kinds)),), "pegs")


def _pegs(caption: str, blacks: int, whites: int) -> list[Figure]:
    if min(blacks, whites) < 0 or blacks + whites > 2 * PLACES:
        return []
    pegs = [Cell("B", "black")] * blacks + [Cell("W", "white")] * whites
    return [Figure(caption, ((*pegs, *[Cell("", "hole")] * (PLACES - len(pegs))),), "pegs")]
