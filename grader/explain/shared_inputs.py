"""Finds what the inputs of all failing tests have, and that of no passing one.

It is told as a fact about the public tests, and only if so clean a split is unlikely by chance.
"""

import ast
import itertools
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from grader.explain.causes.shapes import function_named, parameters
from grader.explain.probed import Subject
from grader.judge.evidence import Evidence
from grader.run.transcript import Ending, Game
from grader.text import count, decode

_MOST_CHANCE = 0.1
_MAX_TESTS, _MAX_PARTS, _MAX_CHARACTERS = 200, 6, 4000
_NUMBER = re.compile(r"-?\d{1,30}(\.\d+)?")
_BRACES = str.maketrans("{}", "[]")

Parts = Mapping[str, Any]
"""The values of one input, each under the words that name it."""

_OF_NUMBERS: dict[str, Callable[[float], bool]] = {
    "is 0": lambda one: one == 0,
    "is negative": lambda one: one < 0,
    "is 0 or negative": lambda one: one <= 0,
}
_OF_LISTS: dict[str, Callable[[Sequence[Any]], bool]] = {
    "is empty": lambda items: not items,
    "has just one item": lambda items: len(items) == 1,
    "has equal items": lambda items: len({*map(repr, items)}) < len(items),
}
_OF_NUMBER_LISTS: dict[str, Callable[[Sequence[float]], bool]] = {
    "has only negative numbers": lambda items: max(items) < 0,
    "has a negative number": lambda items: min(items) < 0,
    "has a 0": lambda items: 0 in items,
    "is not in ascending order": lambda items: list(items) != sorted(items),
}
_OF_TEXTS = {
    "is empty": r"\A\Z",
    "has a capital letter": r"[A-Z]",
    "has a digit": r"\d",
    "has a punctuation mark": r"[^\w\s]",
    "has two spaces in a row": r"  ",
    "has a space": r" ",
}


def shared_by_failing(subject: Subject, evidence: Evidence) -> dict[Game, str]:
    """Returns a sentence for each failing test, where the tests of its function or program allow one."""
    groups: dict[str, dict[Game, bool]] = {}
    for reviewed, faults in evidence.reviews:
        game = reviewed.game.game
        # Only a listed test is all in its input, with nothing drawn or typed in reply.
        if not game.hidden and (game.call or game.piped is not None):
            fails = reviewed.game.ending is Ending.CRASHED or any(True for _ in faults)
            groups.setdefault(_function_of(game), {}).setdefault(game, fails)
    found: dict[Game, str] = {}
    for function, tests in groups.items():
        failing = {game for game, fails in tests.items() if fails}
        if not 0 < len(failing) < len(tests) <= _MAX_TESTS:
            continue
        inputs = _arguments(subject, function, [*tests]) if function else _lines([*tests])
        if inputs and (feature := _separating(dict(zip(tests, inputs, strict=True)), failing)):
            of = f" of `{function}`" if function else ""
            which = f"the one public test{of} that fails"
            if len(failing) > 1:
                which = f"each of the {len(failing)} public tests{of} that fail"
            sentence = f"In {which}, {feature}. That is so in none that passes."
            found |= dict.fromkeys(failing, sentence)
    return found


def _separating(inputs: Mapping[Game, Parts], failing: set[Game]) -> str:
    """Returns the first feature that just the failing tests have; nothing if that may be chance."""
    having: dict[str, set[Game]] = {}
    for game, parts in inputs.items():
        for feature in _features(parts):
            having.setdefault(feature, set()).add(game)
    having |= _of_length(inputs, failing)
    # Had as many tests failed at random, any of these sets would have been named.
    rivals = {frozenset(games) for games in having.values() if len(games) == len(failing)}
    if len(rivals) > _MOST_CHANCE * math.comb(len(inputs), len(failing)):
        return ""
    return next((feature for feature, games in having.items() if games == failing), "")


def _features(parts: Parts) -> Iterator[str]:
    for name, value in parts.items():
        if _is_number(value):
            yield from (f"{name} {words}" for words, holds in _OF_NUMBERS.items() if holds(value))
        elif isinstance(value, str):
            yield from (
                f"{name} {words}" for words, one in _OF_TEXTS.items() if re.search(one, value)
            )
        elif isinstance(value, list | tuple):
            tests = _OF_LISTS | _OF_NUMBER_LISTS if _are_numbers(value) else _OF_LISTS
            yield from (f"{name} {words}" for words, holds in tests.items() if holds(value))
    numbers = {name: value for name, value in parts.items() if _is_number(value)}
    for (name, one), (other_name, other) in itertools.combinations(numbers.items(), 2):
        relation = "equal to" if one == other else "greater than" if one > other else "less than"
        yield f"{name} is {relation} {other_name}"
    for (name, one), (list_name, items) in itertools.product(numbers.items(), parts.items()):
        if _are_numbers(items):
            relations = {
                "greater than every": one > max(items),
                "less than every": one < min(items),
                "equal to an": one in items,
            }
            yield from (
                f"{name} is {words} item of {list_name}"
                for words, holds in relations.items()
                if holds
            )


def _of_length(inputs: Mapping[Game, Parts], failing: set[Game]) -> dict[str, set[Game]]:
    """Returns, for each text, the tests in which it is longest, as many as fail.

    Lists are left out: a longer one meets more mistakes of every kind.
    """
    found = {}
    for name in next(iter(inputs.values())):
        if all(isinstance(parts[name], str) for parts in inputs.values()):
            sizes = {game: len(parts[name]) for game, parts in inputs.items()}
            least = sorted(sizes.values())[-len(failing)]
            longest = {game for game, size in sizes.items() if size >= least}
            found[f"{name} has at least {count(least, 'character')}"] = longest
    return found


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _are_numbers(value: object) -> bool:
    return isinstance(value, list | tuple) and bool(value) and all(map(_is_number, value))


def _function_of(game: Game) -> str:
    """Returns all that a call has before its arguments, with its setup."""
    setup, _, call = game.call.rpartition("\n")
    return f"{setup}\n{call.partition('(')[0]}".strip()


def _arguments(subject: Subject, function: str, games: Sequence[Game]) -> list[Parts]:
    """Returns each call's arguments under their parameters' names; none unless all are written out."""
    found = ((source, function_named(source, function)) for source in subject.sources)
    names = [f"`{one.name}`" for source, node in found if node for one in parameters(source, node)]
    inputs: list[Parts] = []
    for game in games:
        given = game.call.partition("(")[2].rstrip("; ").removesuffix(")")
        given = given.translate(_BRACES) if subject.syntax.declares_types else given
        # Python would warn of an escape that it does not know.
        if len(given) > _MAX_CHARACTERS or "\\" in given:
            return []
        try:
            inputs.append(dict(zip(names, ast.literal_eval(f"[{given}]"), strict=True)))
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            return []
    return inputs


def _lines(games: Sequence[Game]) -> list[Parts]:
    """Returns each input by its lines; none unless all have as many. A short row is told by its numbers."""
    texts = [decode(one.piped or b"").removesuffix("\n").split("\n") for one in games]
    if len({*map(len, texts)}) > 1 or len(texts[0]) > _MAX_PARTS:
        return []
    inputs: list[dict[str, Any]] = [{} for _ in games]
    for number, lines in enumerate(zip(*texts, strict=True), 1):
        name = f"line {number} of the input" if texts[0][1:] else "the input"
        rows = [one.split() for one in lines]
        are_numbers = all(_NUMBER.fullmatch(word) for row in rows for word in row)
        sizes = {*map(len, rows)}
        for parts, line, row in zip(inputs, lines, rows, strict=True):
            if not are_numbers:
                parts[name] = line
                continue
            values = [float(word) for word in row]
            if sizes != {2}:  # Two numbers are seldom a list.
                parts[name] = values[0] if sizes == {1} else values
            if len(sizes) == 1 and 1 < len(row) <= 3:
                where = f"line {number}" if texts[0][1:] else "the input"
                parts |= {
                    f"the {place} number of {where}": one
                    for place, one in zip(("first", "second", "third"), values, strict=False)
                }
    return [*inputs]
