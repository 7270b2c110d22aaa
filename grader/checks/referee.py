"""`referee`: a Python file that plays and judges for itself."""

import contextlib
import signal
import string
import threading
from collections.abc import Callable, Collection, Iterator, Sequence

from grader.errors import GraderError
from grader.games.referee_file import Referee, referee_of
from grader.judge.check import Check, Play
from grader.spec.document import Down, Place, Problems
from grader.spec.model import ScriptedGame
from grader.spec.script import parse_script
from grader.text import listing, suggest

_REFEREE_SECONDS = 60.0


class Refereed(Check):
    def problems(self) -> Problems:
        referee = referee_of(self.assignment)
        if referee and referee.judge is None:
            yield ("referee",), 'the referee has no function "judge"'
        yield from (names := list(self._name_problems(referee)))
        if referee and referee.expected_outputs and not names:
            for index, game in enumerate(self.spec.games):
                yield from self._disagreements(referee.expected_outputs, game, ("games", index))

    def decides(self) -> Collection[str]:
        return referee.checks if (referee := referee_of(self.assignment)) else ()

    def judge(self, play: Play) -> None:
        if (referee := referee_of(self.assignment)) and referee.judge:
            with _stopping_endless_loops():
                referee.judge(play.program, self.spec, play.shared.seed, play.verdict)

    def _name_problems(self, referee: Referee | None) -> Problems:
        """A referee declares the texts, with their blanks, and the switches that it reads."""
        spec, wording = self.spec, referee.wording if referee else {}
        for key, given, known in (
            ("wording", spec.wording, wording),
            ("switches", spec.switches, referee.switches if referee else ()),
        ):
            for name in (name for name in given if name not in known):
                yield (key, name), f'no referee reads "{name}"' + suggest(name, known)
        for name, blanks in wording.items():
            if name not in spec.wording:
                yield ("wording",), f'missing wording "{name}"; add it'
            elif _blanks(spec.wording[name]) != sorted(blanks):
                wanted = listing([f"{{{blank}}}" for blank in blanks]) or "no blanks"
                yield ("wording", name), f'"{name}" should hold {wanted}; write a brace as {{{{'

    def _disagreements(
        self, expected_outputs: Callable[..., Sequence[str]], game: ScriptedGame, place: Place
    ) -> Problems:
        if game.item is not None and game.secret is None:
            return
        script = parse_script(game.transcript)
        try:
            expected = expected_outputs(self.spec, game.secret, script.moves)
        except ValueError as error:
            yield (*place, "secret"), f"no correct program can play this game: {error}"
            return
        written, wanted = ("\n".join(outputs).split("\n") for outputs in (script.outputs, expected))
        for down, (line, right) in enumerate(zip([*written, ""], [*wanted, ""], strict=False), 1):
            if line != right:
                yield (
                    (*place, "transcript", Down(down)),
                    f'by the rules and "wording", this line should show "{right}"',
                )
                return


def _blanks(template: str) -> list[str] | None:
    try:
        return sorted(
            name for _, name, _, _ in string.Formatter().parse(template) if name is not None
        )
    except ValueError:
        return None


@contextlib.contextmanager
def _stopping_endless_loops() -> Iterator[None]:
    """Raises once this process has used too much CPU time. Signals reach only the main thread."""

    def stop(*_: object) -> None:
        raise GraderError(f"the referee was stopped after {_REFEREE_SECONDS:g} s; does it loop?")

    with contextlib.ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            undo.callback(signal.signal, signal.SIGVTALRM, signal.signal(signal.SIGVTALRM, stop))
            undo.callback(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
            signal.setitimer(signal.ITIMER_VIRTUAL, _REFEREE_SECONDS)
        yield
