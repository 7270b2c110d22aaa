"""Whose each hand-in is: one person's on the roster, a group's, or nobody's.

Attempts with one key are one hand-in. It goes to the one person on the roster who matches, or to each
member of the group that it is named after. Members who handed in under their own names then share their
work with their group. A hand-in that matches nobody, or several people, is graded and flagged.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.intake.attempts import Attempt
from grader.intake.lms import SYSTEMS
from grader.intake.roster import Person, Roster
from grader.intake.tree import read_small
from grader.sheet import heading_key
from grader.spec.model import Spec
from grader.submission import Origin
from grader.text import listing

_MAX_COMPARED_BYTES = 16 << 20
_SAY_WHICH = 'Set "group_work" in the spec to say if groups hand in together.'


@dataclass(frozen=True)
class Owner:
    """A student, and the attempts of which one is to count for them."""

    id: str
    attempts: Sequence[Attempt]
    name: str = ""
    person: Person | None = None
    group: str = ""
    review_flag: str = ""


def find_owners(
    attempts: Sequence[Attempt], roster: Roster | None, spec: Spec
) -> tuple[list[Owner], list[Person]]:
    """Returns the owners of the attempts, and those on the roster who own nothing."""
    by_key: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        by_key[attempt.key].append(attempt)
    hand_ins = [Owner(key, own, own[-1].name, group=own[0].group) for key, own in by_key.items()]
    if roster is None:
        return sorted(hand_ins, key=lambda one: one.id), []
    claimed = [(one, *_claim(one, roster)) for one in hand_ins]
    claims = Counter(person.line for _, people, _ in claimed for person in people)
    owners = []
    for one, people, is_group in claimed:
        if people and (is_group or len(people) == 1) and all(claims[p.line] == 1 for p in people):
            if spec.deadline or spec.group_work:
                _take_time(one.attempts, people, roster)
            if is_group:
                owners += [_member(person, one.attempts, roster) for person in people]
            else:
                owners.append(replace(one, name=people[0].name or one.name, person=people[0]))
        else:
            owners.append(_unmatched(one, people, roster))
    if spec.group_work is not False:
        owners = list(_with_groups(owners, roster, set(claims), spec.group_work))
    present = {*claims, *(one.person.line for one in owners if one.person)}
    missing = [person for person in roster.people if person.line not in present]
    return sorted(owners, key=lambda one: one.id), missing


def _claim(hand_in: Owner, roster: Roster) -> tuple[list[Person], bool]:
    """Returns the people whose work it may be, and whether it is named after their group."""
    first = hand_in.attempts[0]
    people = roster.find(hand_in.id, hand_in.name, Origin(first.system, first.aliases))
    members = roster.groups.get(heading_key(hand_in.name or hand_in.id))
    if members and (_numbers_groups(first) or not people):
        return members, True
    return people, False


def _numbers_groups(attempt: Attempt) -> bool:
    return attempt.system in SYSTEMS and SYSTEMS[attempt.system].numbers_groups


def _unmatched(hand_in: Owner, people: Sequence[Person], roster: Roster) -> Owner:
    review_flag = "This work matches no one on the roster."
    if people:
        lines = listing([str(person.line) for person in people])
        review_flag = f"This work and the roster's line {lines} do not match one to one."
    first = hand_in.attempts[0]
    if _numbers_groups(first) and roster.find(hand_in.id, "", Origin(first.system)):
        # Its number is a group's, and must not pass for the student's who has the same.
        return replace(hand_in, id=f"{hand_in.name} ({hand_in.id})", review_flag=review_flag)
    return replace(hand_in, review_flag=review_flag)


def _take_time(attempts: Sequence[Attempt], people: Sequence[Person], roster: Roster) -> None:
    for attempt in (one for one in attempts if one.time is None):
        attempt.time = max(filter(None, map(roster.time_of, people)), default=None)


def _member(person: Person, attempts: Sequence[Attempt], roster: Roster) -> Owner:
    return Owner(
        roster.id_of(person, attempts[0].system), attempts, person.name, person, person.group
    )


def _with_groups(
    owners: Sequence[Owner], roster: Roster, claimed: set[int], is_group_work: bool | None
) -> Iterator[Owner]:
    """Gives what members handed in under their own names to the rest of their group."""
    groups: dict[str, list[Owner]] = defaultdict(list)
    for owner in owners:
        if owner.person and owner.person.group and not owner.group:
            groups[heading_key(owner.person.group)].append(owner)
        else:
            yield owner
    # The column may just as well name tutorial groups, whose members work alone.
    apart = {
        k for k, some in groups.items() if not is_group_work and len({*map(_content, some)}) > 1
    }
    for key, some in groups.items():
        if key in apart:
            review_flag = f"Members of one group handed in different work, so each is graded alone. {_SAY_WHICH}"
            yield from (replace(one, review_flag=review_flag) for one in some)
            continue
        members = roster.groups[key]
        pooled, name = [attempt for one in some for attempt in one.attempts], members[0].group
        group_name = name if len(members) > 1 else ""
        yield from (replace(one, attempts=pooled, group=group_name) for one in some)
        review_flag = (
            f"Handed in nothing, and has the score of another member. {_SAY_WHICH}" if apart else ""
        )
        for person in (person for person in members if person.line not in claimed):
            yield replace(_member(person, pooled, roster), group=name, review_flag=review_flag)


def _content(owner: Owner) -> frozenset[bytes]:
    files = (entry for one in owner.attempts for entry in one.entries if not entry.is_folder)
    return frozenset(hashlib.sha256(read_small(one, _MAX_COMPARED_BYTES)).digest() for one in files)
