"""`model`: the rules of a game, from which the engine plans, plays and judges."""

from collections.abc import Collection, Sequence

from grader.checks.model.loaded_model import LoadedModel, load_model, wording_problems
from grader.checks.model.model_run import layout_probes
from grader.checks.model.playing import play_model
from grader.checks.model.records import WORDING
from grader.checks.model.turn_readers import reader_for_turn
from grader.checks.spec_code.endless import stopping_endless_loops
from grader.errors import SpecError
from grader.judge.check import Check, ClassContext, Remark, RunContext
from grader.judge.sample_run import first_wrong_line
from grader.randomness.kinds import MAX_VALUES
from grader.run.transcript import Ending, Game, Transcript
from grader.spec.document import Down, Place, Problems
from grader.spec.script import Script
from grader.spec.tests import ScriptedGame


class Modelled(Check):
    plays_the_program = True
    runs_spec_code = True

    def problems(self) -> Problems:
        if self.spec.secret:
            yield ("secret",), "a model draws its own secret, with screen.draw(); remove this"
        if problems := list(wording_problems(self.assignment)):
            yield from problems
            return
        with stopping_endless_loops("model"):
            loaded = load_model(self.assignment)
        scripts = iter(loaded.scripts)
        for index, game in enumerate(self.spec.games):
            if not game.item:
                yield from _disagreements(loaded, *next(scripts), ("games", index))
        if not loaded.analysis.can_end:
            yield (
                ("model",),
                "no game of the model ever ends; is screen.end() reached by the moves that it lists?",
            )
        if any(len(stream.values) > MAX_VALUES for stream in loaded.analysis.streams):
            yield ("model",), f"a OneOf that is printed takes 1 to {MAX_VALUES:,} values"
        for name in self.spec.wording:
            if name not in loaded.analysis.owners and not self.spec.referee:
                yield (
                    ("wording", name),
                    f'no game of the model says "{name}"; if it is rare, add a game that shows it',
                )

    def decides(self) -> Collection[str]:
        if any(wording_problems(self.assignment)):
            return [check for item in self.spec.rubric for check in item.checks]
        return [*load_model(self.assignment).analysis.items, *self.spec.checked_by("wording")]

    def prepare(self, shared: ClassContext) -> None:
        loaded = load_model(self.assignment)
        for deal in loaded.analysis.deals:
            if layout_probes(loaded, deal):
                continue
            if groups := loaded.probes(deal).look_alikes():
                one, other, *_ = groups[0]
                raise SpecError(
                    f"{self.assignment.path}: the secrets {one} and {other} get the same replies, so a "
                    "program's secret can be neither learnt nor steered. Let the game show it when it "
                    'ends, or list moves that tell secrets apart in the model\'s "probes". Replies '
                    "count only up to the first value that the program chooses."
                )

    def remarks(self, shared: ClassContext) -> Sequence[Remark]:
        loaded = load_model(self.assignment)
        if not loaded.analysis.streams:
            return []
        # Imported here, so that a game with no stream does not wait for it.
        from grader.checks.model.outcomes.plan import remarks_on_rarity

        with stopping_endless_loops("model"):
            return [Remark(text) for text in remarks_on_rarity(loaded)]

    def judge(self, play: RunContext) -> None:
        with stopping_endless_loops("model"):
            model = load_model(self.assignment).model
            play_model(model, play.program, self.spec, play.shared.seed, play.verdict)


def _disagreements(
    loaded: LoadedModel, game: ScriptedGame, script: Script, place: Place
) -> Problems:
    """Yields where a scripted game first breaks the rules, reviewed as if a program had played it."""
    if game.secret is not None and not loaded.analysis.allows_secret(game.secret):
        yield (*place, "secret"), loaded.analysis.no_such_secret(game.secret)
        return
    outputs = list(script.outputs)
    if not game.ends:  # YAML's `|` adds a line break, which a last prompt cannot have.
        outputs[-1] = outputs[-1].removesuffix("\n")
    ending = Ending.EXITED if game.ends else Ending.WAITING
    played = Transcript(Game(script.moves), tuple(one.encode() for one in outputs), ending)
    review = loaded.reviewer().review(played, game.secret)

    def line_of(turn: int) -> int:
        return 1 + sum(text.count("\n") + 1 for text in script.outputs[:turn])

    if not review.mismatches:
        if len(review.turns) == len(outputs):
            return
        why = "the model does not allow this move"
        if loaded.analysis.deals and game.secret is None:
            why = 'give this game its "secret"'
        yield (*place, "transcript", Down(max(line_of(len(review.turns)) - 1, 1))), why
        return

    turn, mismatch = review.mismatches[0]
    position, move, step = review.turns[turn]
    if mismatch.kind != WORDING:
        reader = reader_for_turn(loaded.reader, position, move, played.outputs[turn])
        step = reader.as_due(position, move, played.outputs[turn])
    right = loaded.rules.text(step.lines)
    if problems := list(first_wrong_line(outputs[turn], right, place, line_of(turn))):
        yield from problems
        return
    ending_advice = 'the game goes on; add "ends: false"' if game.ends else "the game is over here"
    yield (*place, "transcript", Down(line_of(turn))), mismatch.summary or ending_advice
