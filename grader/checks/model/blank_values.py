"""What a model may put in a blank, and how a right program could print it.

A blank is *given* a value, a `OneOf`, a list of those and of `SomeOf`s, or a function of the other
blanks that returns one of these. What is *due* is the same once the functions have been called,
with each list as a tuple. What is *shown* has a plain value for each choice too.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import FunctionType, MethodType
from typing import Any, NamedTuple

from grader.checks.model.records import Choice
from grader.randomness.kinds import OneOf, SomeOf

MAX_MEMBERS = 200

Picker = Callable[[OneOf], Any]
"""Makes one of a program's choices for it."""

_PARAMETERS: dict[object, Mapping[str, bool]] = {}


class ModelError(Exception):
    """The model breaks a rule of `Screen`."""


class Written(NamedTuple):
    """The blanks of one message, as a right program could print them."""

    due: dict[str, Any]
    shown: dict[str, Any]
    choices: tuple[Choice, ...]


def write_blanks(message: str, given: Mapping[str, Any], pick: Picker) -> Written:
    """Calls the functions, and makes each choice with `pick`."""
    due: dict[str, Any] = {}
    shown: dict[str, Any] = {}
    choices: list[Choice] = []
    for blank in in_order(given):
        due[blank] = value = due_value(blank, given[blank], shown)
        if type(value) is OneOf:
            shown[blank] = pick(value)
            choices.append(Choice(message, blank, None, value, shown[blank]))
        elif type(value) is tuple:
            shown[blank], own = fill_list(message, blank, value, lambda _, odds: pick(odds))
            choices += own
        else:
            shown[blank] = value
    return Written(due, shown, tuple(choices))


def fill_list(
    message: str, blank: str, due: Sequence[Any], take: Callable[[int, OneOf], Any]
) -> tuple[tuple[Any, ...], list[Choice]]:
    """Returns a list with a value for each choice, which `take` gives from its place and odds."""
    members: list[Any] = []
    choices: list[Choice] = []
    for member in due:
        if not is_choice(member):
            members.append(member)
            continue
        first = len(members)
        for _ in range(member.count if type(member) is SomeOf else 1):
            odds = member.after(members[first:]) if type(member) is SomeOf else member
            value = take(len(members), odds)
            choices.append(Choice(message, blank, len(members), odds, value))
            members.append(value)
    return tuple(members), choices


def places_of(due: Sequence[Any]) -> list[Any]:
    """Returns what stands in each place of a list. A `SomeOf` takes as many as it deals."""
    return [one for one in due for _ in range(one.count if type(one) is SomeOf else 1)]


def is_choice(value: Any) -> bool:
    return type(value) is OneOf or type(value) is SomeOf


def samples_of(due: Any) -> Sequence[Any]:
    """Returns values that show what a blank can hold. For a list, each is a list of one or none."""
    if type(due) is not tuple:
        return due.values if type(due) is OneOf else (due,)
    places = places_of(due)
    members = (value for one in places for value in (one.values if is_choice(one) else (one,)))
    return [(member,) for member in members] or [()]


def due_value(blank: str, given: Any, others: Mapping[str, Any]) -> Any:
    """Returns what is due in a blank, given the values of the blanks that come before it."""
    value = call_with(given, others) if callable(given) else given
    if type(value) is SomeOf:
        value = [value]
    if isinstance(value, set | dict | Iterator):
        raise ModelError(f'"{blank}" is given a {type(value).__name__}; make a list of it')
    if not isinstance(value, list | tuple):
        return value
    for member in value:
        if not (isinstance(member, int | float | str) or is_choice(member)) or member == "":
            raise ModelError(
                f'the list "{blank}" holds {member!r}, but its members are numbers, words, OneOfs '
                "and SomeOfs" + ("; write [*one, *other]" if type(member) in (list, tuple) else "")
            )
    if len(places_of(value)) > MAX_MEMBERS:
        raise ModelError(f'the list "{blank}" has more than {MAX_MEMBERS} members')
    return tuple(value)


def in_order(given: Mapping[str, Any]) -> list[str]:
    """Returns the names of the blanks, with each function after those that it takes."""
    ordered = [blank for blank, value in given.items() if not callable(value)]
    if len(ordered) == len(given):
        return ordered
    waiting = {blank: inputs_of(value, given) for blank, value in given.items() if callable(value)}
    while waiting:
        ready = next((one for one, inputs in waiting.items() if {*ordered} >= {*inputs}), None)
        if ready is None:
            raise ModelError(f"the functions for {[*waiting]} take their own results")
        ordered.append(ready)
        del waiting[ready]
    return ordered


def call_with(function: Callable[..., Any], values: Mapping[str, Any]) -> Any:
    """Calls a model's function with the values of the blanks that it names."""
    return function(**{blank: values[blank] for blank in inputs_of(function, values)})


def inputs_of(function: Callable[..., Any], blanks: Mapping[str, Any]) -> list[str]:
    """Returns the blanks that a function takes. Any other parameter must have a default."""
    parameters = _parameters(function)
    for name, is_needed in parameters.items():
        if is_needed and name not in blanks:
            raise ModelError(f'a function takes "{name}", but the blanks are {[*blanks]}')
    return [name for name, is_needed in parameters.items() if is_needed]


def _parameters(function: Callable[..., Any]) -> Mapping[str, bool]:
    """Returns whether each parameter needs a value. A lambda is made anew in each turn."""
    plain = function.__func__ if type(function) is MethodType else function
    code = plain.__code__ if type(plain) is FunctionType else None
    key = code, plain is function
    if key in _PARAMETERS:
        return _PARAMETERS[key]
    listed = inspect.signature(function).parameters
    parameters = {name: one.default is one.empty for name, one in listed.items()}
    if code:
        _PARAMETERS[key] = parameters
    return parameters
