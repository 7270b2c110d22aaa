"""Chooses the failures that get a walkthrough."""

from collections.abc import Mapping

from msgspec.structs import replace

from grader.explain.failed_run import FailedRun
from grader.explain.walkthrough.moments import walkthrough_of
from grader.results.findings import Failure, Place
from grader.run.transcript import Game

MAX_WALKTHROUGHS = 3
"""Of one program."""

_Key = tuple[str, Failure]


def with_walkthroughs(
    explained: Mapping[_Key, Failure], runs: Mapping[_Key, FailedRun]
) -> dict[_Key, Failure]:
    """Gives one to the shortest failing test, to the first, and then to those of other mistakes.

    Both mappings are by check and failure, in the order of the rubric.
    """
    # Of an item's failures, only its shortest is sure to be shown.
    by_check: dict[str, _Key] = {}
    for key in sorted(runs, key=lambda key: explained[key].length):
        if not (runs[key].is_wording or runs[key].game.needs_harness):
            by_check.setdefault(key[0], key)
    in_order = [key for key in runs if by_check.get(key[0]) == key]
    by_size = sorted(in_order, key=lambda key: _size(runs[key].game))
    by_mistake: dict[object, _Key] = {}
    for key in by_size:
        places = explained[key].shown_places
        by_mistake.setdefault((places[0].file, places[0].line) if places else None, key)
    # A report opens with the first item, or with the shortest test of that item's mistake.
    first = [key for key in by_size if explained[key].mistake == explained[in_order[0]].mistake]
    by_game: dict[Game, _Key] = {}
    for key in (*by_size[:1], *first[:1], *by_mistake.values()):
        by_game.setdefault(runs[key].game, key)
    return dict(explained) | {
        key: _with_walkthrough(runs[key], explained[key])
        for key in list(by_game.values())[:MAX_WALKTHROUGHS]
    }


def _with_walkthrough(failed: FailedRun, failure: Failure) -> Failure:
    def when_done(place: Place) -> Place:
        """Returns the place at its statement's last step: its effect comes after its calls."""
        if place.step is None or place.kind == "argument" or failed.dependencies is None:
            return place
        return replace(place, step=failed.dependencies.end(place.step))

    places, history = (tuple(map(when_done, some)) for some in (failure.places, failure.history))
    failure = replace(failure, places=places, history=history)
    return replace(failure, walkthrough=walkthrough_of(failed, failure))


def _size(game: Game) -> tuple[int, int]:
    given = (*game.moves, *game.arguments, game.piped or b"", *(data for _, data in game.files))
    return len(game.moves), len(game.call) or sum(map(len, given))
