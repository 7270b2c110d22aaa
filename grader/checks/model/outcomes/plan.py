"""Lists the outcomes of a model's draws, each with a way to reach it, once for a class."""

import functools
from collections.abc import Iterator

from msgspec import Struct

from grader.checks.model.loaded_model import LoadedModel
from grader.checks.model.outcomes.aspects import Aspect, Outcome
from grader.checks.model.outcomes.required import Odds, RequiredOutcomes
from grader.checks.model.outcomes.routes import Route
from grader.checks.model.outcomes.simulation import Drawn, SimulatedTurn, Simulation
from grader.checks.model.outcomes.survey import Survey
from grader.checks.model.records import Moves
from grader.checks.model.stored import load_or_make
from grader.text import listing, shorten

_EXAMPLES_FOR_AN_AUTHOR = 3
_LONGEST_EXAMPLE = 160


class Target(Struct, frozen=True):
    """An outcome, and how to reach it."""

    outcome: Outcome
    moves: Moves
    drawn: tuple[Drawn, ...]
    """The draws that give it with those moves. Empty if it needs a secret, and so is not steered to."""
    safe_moves: int
    """How many of the moves are allowed whatever is drawn."""
    example: str
    """What a right program then prints, in quotes."""
    items: tuple[str, ...]
    """Those that wait for the instructor if it is required and never comes."""
    route: Route = ()
    probability: float = 0
    """At least this share of the games on `route` show it. 0 if it is not required."""
    is_prize: bool = False
    """It shows a message or a prize that no required outcome does, so seeds are tried for a while."""


@functools.lru_cache(maxsize=16)
def planned_outcomes(loaded: LoadedModel) -> tuple[Target, ...]:
    """Returns the targets, from the disk if they are there."""
    make = functools.partial(_make_targets, loaded)
    return load_or_make("outcomes", loaded.model, loaded.identity, make, tuple[Target, ...])


def remarks_on_rarity(loaded: LoadedModel) -> Iterator[str]:
    """Yields what the spec's author should know of the outcomes that a program may never show."""
    targets = sorted(planned_outcomes(loaded), key=lambda one: one.outcome.aspect)
    if rare := [one.example for one in targets if not one.probability]:
        examples = listing([*dict.fromkeys(rare)][:_EXAMPLES_FOR_AN_AUTHOR])
        yield (
            f"{len(rare):,} of {len(targets):,} outcomes of the draws are played only by steering or "
            f"by luck, such as {examples}. For a rare message or prize, a few thousand seeds are "
            "tried too. No item waits if one of these never comes."
        )


def _make_targets(loaded: LoadedModel) -> tuple[Target, ...]:
    simulation = Simulation(loaded.rules)
    survey = Survey(loaded, simulation)
    outcomes = survey.worth_playing()
    required = RequiredOutcomes(survey, simulation, outcomes)
    prizes = required.rare_prizes()
    targets = []
    for outcome in outcomes:
        example, odds = survey.examples[outcome], required.odds.get(outcome, Odds())
        # A program may sort a list, and so never reach the cases of the other orders.
        needs_an_order = survey.draws_lists and outcome.aspect >= Aspect.CASE
        target = Target(
            outcome=outcome,
            moves=example.moves,
            drawn=example.drawn if example.secret is None else (),
            safe_moves=len(survey.safe_part(example.moves)),
            example=_quoted(loaded, example.turn),
            items=() if needs_an_order else example.turn.items,
            route=survey.route_to(outcome) if outcome in prizes else odds.route,
            probability=odds.probability,
            is_prize=outcome in prizes,
        )
        targets.append(target)
    return tuple(targets)


def _quoted(loaded: LoadedModel, turn: SimulatedTurn) -> str:
    """Returns what a turn prints, on one line and without a plain prompt."""
    text = loaded.rules.text([line for line in turn.step.lines if line.choices or line.seen])
    one_line = " / ".join(text.strip().splitlines())
    return f'"{shorten(one_line, _LONGEST_EXAMPLE)}"'
