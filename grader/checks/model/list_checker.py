"""Holds a printed list against the one that is due."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.checks.model.blank_values import Picker, fill_list, is_choice, places_of
from grader.checks.model.list_blanks import ListBlank
from grader.checks.model.message import Blank, squeezed
from grader.checks.model.records import Choice, allowed_values
from grader.randomness.kinds import OneOf


class CheckedList(NamedTuple):
    shown: tuple[Any, ...]
    """As it was printed, with the model's own value for each member that is right."""
    right: tuple[Any, ...]
    """As it is due, with the program's choices wherever they are allowed."""
    choices: Sequence[Choice]
    is_as_due: bool

    @property
    def strays(self) -> list[Choice]:
        """The choices that are not allowed."""
        return [one for one in self.choices if one.value not in one.odds.values]


def check_list(
    message: str, name: str, blank: ListBlank, due: Sequence[Any], printed: Any, assume: Picker
) -> CheckedList:
    """Checks the list in the blank `name`. `assume` makes a choice that cannot be made out."""
    places = places_of(due)
    printed = _without_other_text(blank, _as_the_model_has_them(printed, places), places)
    if fits := is_as_due(places, printed):
        chosen, is_certain = dict(enumerate(printed)), True
    else:
        chosen, is_certain = _likely_choices(places, printed)

    def allowed(place: int, odds: OneOf) -> Any:
        return chosen[place] if chosen.get(place) in odds.values else assume(odds)

    right, choices = fill_list(message, name, due, allowed)
    if fits:
        _, choices = fill_list(message, name, due, lambda place, _: printed[place])
    choices = [
        one._replace(is_printed=is_certain and chosen.get(one.place or 0) == one.value)
        for one in choices
    ]
    return CheckedList(tuple(printed), right, choices, fits)


def is_as_due(places: Sequence[Any], printed: Sequence[Any]) -> bool:
    """Says whether a list has the right length, and the right members wherever there is no choice."""
    return len(printed) == len(places) and all(
        is_choice(place) or place == member for place, member in zip(places, printed, strict=True)
    )


def could_be_due(blank: Blank, due: Any, printed: Any) -> bool:
    """Says whether a right program could print this value, or this list."""
    if not isinstance(blank, ListBlank):
        return any(squeezed(one) == squeezed(printed) for one in allowed_values(due))
    checked = check_list("", "", blank, due, printed, lambda odds: odds.values[0])
    return checked.is_as_due and not checked.strays


def _as_the_model_has_them(printed: Sequence[Any], places: Sequence[Any]) -> list[Any]:
    """Returns the members with the type and the letter case of those that can be due."""
    due = [value for one in {*places} for value in (one.values if is_choice(one) else (one,))]
    if {*due}.issuperset(printed):
        return list(printed)
    exact = {squeezed(one): one for one in sorted(due, key=repr)}
    folded = {text.casefold(): one for text, one in exact.items()}
    if len(printed) > len(places):
        folded = {}  # The "a" of "a K" is no ace.
    texts = map(squeezed, printed)
    return [
        one if one in due else exact.get(text, folded.get(text.casefold(), one))
        for one, text in zip(printed, texts, strict=True)
    ]


def _without_other_text(blank: ListBlank, printed: list[Any], places: Sequence[Any]) -> list[Any]:
    """Drops the words at either end that are too many and no members. They cost wording."""
    for end in -1, 0:
        while len(printed) > len(places):
            if printed[end] in places or not blank.is_other_text(printed[end]):
                break
            del printed[end]
    return printed


def _likely_choices(places: Sequence[Any], printed: Sequence[Any]) -> tuple[dict[int, Any], bool]:
    """Returns what a wrong list seems to hold for each choice, by place, and whether that is sure."""
    open_places = [at for at, one in enumerate(places) if is_choice(one)]
    fixed, others = [one for one in places if not is_choice(one)], list(printed)
    for member in fixed:
        if member in others:
            others.remove(member)
    has_all_fixed = len(others) + len(fixed) == len(printed)
    if has_all_fixed and (not fixed or len(others) >= len(open_places)):
        is_sure = not fixed or len(others) == len(open_places)
        return dict(zip(open_places, others, strict=False)), is_sure
    # A member is changed or lost. New ones are mostly added at the end.
    shift = len(printed) - len(places)
    return {at: printed[at + shift] for at in open_places if at + shift >= 0}, False
