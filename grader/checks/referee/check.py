"""`referee`: a Python file that plays and judges for itself."""

import string
from collections.abc import Callable, Collection, Sequence

from grader.checks.referee.referee_file import Referee, referee_of
from grader.checks.spec_code.endless import stopping_endless_loops
from grader.judge.check import Check, RunContext
from grader.judge.sample_run import first_wrong_line
from grader.spec.document import Place, Problems
from grader.spec.script import parse_script
from grader.spec.tests import ScriptedGame
from grader.text import listing, suggest


class Refereed(Check):
    plays_the_program = True
    runs_spec_code = True

    def problems(self) -> Problems:
        referee = referee_of(self.assignment)
        if referee and referee.judge is None:
            yield ("referee",), 'the referee has no function "judge"'
        if not self.spec.model and (problems := list(self._name_problems(referee))):
            yield from problems
        elif referee and referee.expected_outputs:
            for index, game in enumerate(self.spec.games):
                yield from self._disagreements(referee.expected_outputs, game, ("games", index))

    def decides(self) -> Collection[str]:
        return referee.checks if (referee := referee_of(self.assignment)) else ()

    def judge(self, play: RunContext) -> None:
        if (referee := referee_of(self.assignment)) and referee.judge:
            with stopping_endless_loops("referee"):
                referee.judge(play.program, self.spec, play.shared.seed, play.verdict)

    def _name_problems(self, referee: Referee | None) -> Problems:
        """Yields where the spec's texts and switches differ from those that the referee declares."""
        spec, wording = self.spec, referee.wording if referee else {}
        for key, given, known in (
            ("wording", spec.wording, wording),
            ("switches", spec.switches, referee.switches if referee else ()),
        ):
            for name in given:
                if name not in known:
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
        """Yields the first line of a scripted game that the referee would write otherwise."""
        if game.item is not None and game.secret is None:
            return
        script = parse_script(game.transcript)
        try:
            expected = expected_outputs(self.spec, game.secret, script.moves)
        except ValueError as error:
            yield (*place, "secret"), f"no correct program can play this game: {error}"
            return
        yield from first_wrong_line("\n".join(script.outputs), "\n".join(expected), place)


def _blanks(template: str) -> list[str] | None:
    """Returns the names of a text's blanks, or None if its braces do not pair."""
    try:
        return sorted(
            name for _, name, _, _ in string.Formatter().parse(template) if name is not None
        )
    except ValueError:
        return None
