"""Plans moves that lead to the same kind of turn whatever the secret is.

A die that is rolled only after the right guess is seldom reached by fixed moves. So in place of a
move, a *route* may name the messages that the move must bring. The move is then chosen for each
game, once its secret is known.
"""

import itertools
from collections.abc import Collection, Iterator, Sequence

from grader.checks.model.analysis import Deal
from grader.checks.model.records import Moves, Position, Step
from grader.checks.model.rules import ModelRules

_MOVES_TRIED = 200
_SECRETS_COMPARED = 7

Route = tuple[str | tuple[str, ...], ...]
"""For each turn: a move, or the names of the messages that are to be due."""


class Routes:
    def __init__(self, rules: ModelRules, deals: Sequence[Deal]) -> None:
        self._rules, self.deals = rules, deals

    def deal_on(self, route: Route) -> Deal | None:
        """Returns the deal that a route leads through, if any."""
        return next((one for one in self.deals if route[: len(one.opening)] == one.opening), None)

    def moves(self, route: Route, secret: str | None) -> Moves:
        """Returns the moves for this secret, as far as the route can be followed with it."""
        if secret is not None:
            return tuple(move for move, _ in self._follow(route, secret))
        if deal := self.deal_on(route):
            return deal.opening
        return tuple(one for one in route if isinstance(one, str))

    def like(self, moves: Moves, secret: str, always_allowed: Collection[str]) -> Route:
        """Returns the route of a game with a secret, as far as it is sure to be allowed."""
        deal = self.deal_on(moves)
        assert deal
        others = deal.domain.targets(0)
        others = others[:: len(others) // _SECRETS_COMPARED + 1]
        route: Route = ()
        for move, step in self._follow(moves, secret):
            if len(route) < len(deal.opening):
                route = (*route, move)
            elif step is None:
                if move not in always_allowed:
                    break
                route = (*route, move)
            else:
                alike = sum(self._last_kind((*route, move), one) == step.kind for one in others)
                route = (*route, move if 2 * alike > len(others) else step.kind)
        return route

    def _last_kind(self, route: Route, secret: str) -> tuple[str, ...] | None:
        """Returns the messages of a route's last turn, or None if they cannot be foreseen."""
        steps = [step for _, step in self._follow(route, secret)]
        return steps[-1].kind if len(steps) == len(route) and steps[-1] else None

    def _follow(self, route: Route, secret: str) -> Iterator[tuple[str, Step | None]]:
        """Yields each move with its turn, which is not known once the program has drawn or chosen."""
        step = self._rules.write(Position(secret), None)
        for wanted in route:
            if step.output is None:
                if not isinstance(wanted, str):
                    return
                yield wanted, None
                continue
            if step.next is None or (move := self._move_for(wanted, step.next, secret)) is None:
                return
            step = self._rules.write(step.next, move)
            yield move, step

    def _move_for(
        self, wanted: str | tuple[str, ...], position: Position, secret: str
    ) -> str | None:
        rules = self._rules
        if isinstance(wanted, str):
            return wanted if rules.allows(position, wanted) else None
        for move in (secret, *itertools.islice(rules.moves(position), _MOVES_TRIED)):
            if move in rules.moves(position) and rules.write(position, move).kind == wanted:
                return move
        return None
