"""The games that show a hidden layout, one cell at a time, and what their replies say of it.

A cell's *probe* is the shortest game that shows whether it is covered, such as opening it as the
first move. Its *mark* is what the reply holds just when the cell is covered, such as "Boom!". The
other values in the replies, such as counts of neighbours, are a second *witness* to the layout.
"""

import functools
import inspect
import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from grader.checks.model.analysis import Deal
from grader.checks.model.cell_clues import Clue, Clues, DueClues
from grader.checks.model.cell_survey import CellSurvey, CellSurveyor, sample_secrets
from grader.checks.model.loaded_model import LoadedModel
from grader.checks.model.records import Moves
from grader.checks.model.rules import keep
from grader.checks.model.stored import load_or_make
from grader.errors import SpecError
from grader.randomness.domains import LayoutDomain
from grader.randomness.kinds import MAX_VALUES, OneOf, SomeOf
from grader.randomness.layout_dealer import Layout
from grader.randomness.layout_fairness import LayoutOdds, odds_of_any, odds_of_listed
from grader.run.transcript import Chance, Game


class CellProbes:
    """The probes for one deal. A whole class shares them. A cell is a number from 0."""

    def __init__(self, loaded: LoadedModel, deal: Deal) -> None:
        """Raises ValueError for a draw that is too large. `moves` is empty if no marks are found."""
        self.deal, self.due_clues = deal, DueClues(loaded, deal)
        self._any = deal.domain if isinstance(deal.domain, LayoutDomain) else None
        self.samples = sample_secrets(deal)
        """Some allowed secrets, in which each cell is covered several times."""

        def make() -> CellSurvey:
            return CellSurveyor(loaded.rules, deal, self.due_clues, self.samples).survey()

        conditions = loaded.identity, deal.opening
        survey = load_or_make("cells", loaded.model, conditions, make, CellSurvey)
        self.moves, self.marks, self.witnesses = survey.probes, survey.marks, survey.witnesses
        self.messages = frozenset(survey.messages)
        self.names = ['"' + ", ".join(moves) + '"' for moves in self.moves]
        """Each cell as a student knows it: by what is typed for it."""
        self._masks = {
            secret: int(mask, 16)
            for secret, mask in zip(deal.domain.secrets(), survey.masks, strict=False)
        }
        self._listed = defaultdict[int, list[str]](list)
        for secret, mask in self._masks.items():
            self._listed[mask].append(secret)
        self._parts: dict[tuple[Clues, ...], Mapping[Clues, list[str]]] = {}

    def game(self, cell: int, chance: Chance, first: Moves = ()) -> Game:
        return Game((*self.deal.opening, *first, *self.moves[cell]), chance)

    @functools.cached_property
    def sizes(self) -> range:
        """The numbers of cells that a layout may cover."""
        sizes = [self._any.count] if self._any else [mask.bit_count() for mask in self._listed]
        return range(min(sizes), max(sizes) + 1)

    @functools.cached_property
    def odds(self) -> LayoutOdds:
        if self._any:
            return odds_of_any(len(self.moves), self._any.count)
        return odds_of_listed(len(self.moves), list(self._masks.values()))

    def look_alikes(self) -> list[list[str]]:
        """Returns the groups of listed secrets that cover the same cells."""
        return [secrets for secrets in self._listed.values() if len(secrets) > 1]

    def layout(self, mask: int) -> Layout:
        """Returns the layout that covers these cells, allowed or not."""
        if self._any:
            return Layout(mask, self._any.secret_of(mask), mask.bit_count() == self._any.count)
        secrets = self._listed.get(mask, ())
        return Layout(mask, secrets[0] if len(secrets) == 1 else None, bool(secrets))

    def mask(self, secret: str) -> int:
        return self._any.mask_of(secret) if self._any else self._masks[secret]

    def testimony(self, clues: Iterable[Clue]) -> Clues:
        """Returns those of the clues that are a second witness."""
        return frozenset(clue for clue in clues if clue[:2] in self.witnesses)

    def due(self, secret: str, cell: int) -> Clues:
        """Returns the testimony of a right program. It is empty if the cell is covered."""
        if not self.witnesses or self.mask(secret) >> cell & 1:
            return frozenset()
        return self.testimony(self.due_clues.after(secret, self.moves[cell]))

    def fits(self, secret: str, given: Sequence[Clues]) -> bool:
        """Says whether a layout accounts for the testimony of each probe."""
        return all(
            _agrees(self.due(secret, cell), given[cell]) for cell in self._order if given[cell]
        )

    def all_that_fit(self, given: Sequence[Clues]) -> list[str]:
        """Returns every allowed layout that `fits`. How each probe parts them is kept for other runs."""
        path: tuple[Clues, ...] = ()
        left: Iterable[str] = self.deal.domain.secrets()
        for cell in self._order:
            if given[cell]:
                if (parts := self._parts.get(path)) is None:
                    parts = defaultdict(list)
                    for secret in left:
                        parts[self.due(secret, cell)].append(secret)
                    keep(self._parts, path, parts)
                left = [one for due in parts if _agrees(due, given[cell]) for one in parts[due]]
            path += (given[cell],)
        return list(left)

    @functools.cached_property
    def _order(self) -> list[int]:
        """The cells, scattered, since neighbours tell much the same."""
        return random.Random(0).sample(range(len(self.moves)), len(self.moves))


@functools.lru_cache(maxsize=32)
def cell_probes(loaded: LoadedModel, deal: Deal) -> CellProbes | None:
    """Returns the probes for a deal, or None if it is of no layout. Raises `SpecError`."""
    place, draw = inspect.getfile(type(loaded.model)), deal.draw
    is_even = not isinstance(draw, OneOf) or draw.is_even
    try:
        probes = CellProbes(loaded, deal)
    except ValueError as error:
        raise SpecError(f"{place}: {error}") from None
    alike, listed = probes.look_alikes(), len(deal.domain.alphabet)
    if not isinstance(draw, SomeOf) and listed <= MAX_VALUES:
        return probes if probes.moves and is_even and not alike else None
    if not is_even:
        raise SpecError(f"{place}: hidden layouts are all equally likely, so list each once")
    if not probes.moves:
        raise SpecError(
            f"{place}: a SomeOf, or a OneOf of over {MAX_VALUES:,} values, can be the secret only "
            "if it is a layout. Each cell needs a first move whose reply shows whether the cell "
            'is covered, as "Boom!" or "Hit!" does.'
        )
    if sum(map(len, alike)) * 2 > listed:
        one, other, *_ = alike[0]
        raise SpecError(
            f"{place}: most layouts cover the same cells as another, as {one} and {other} do, "
            "so a program's cannot be learnt. List each layout once."
        )
    return probes


def _agrees(due: Clues, given: Clues) -> bool:
    """Says whether each value that is due was given, if any was given in its blank."""
    return all(clue in given or all(one[:2] != clue[:2] for one in given) for clue in due)
