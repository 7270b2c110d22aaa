"""Who is in the class: a plain CSV, or an LMS's own gradebook export."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from grader.errors import InputError
from grader.intake.lms import SYSTEMS
from grader.intake.times import parse_time
from grader.sheet import Row, Sheet, heading_key, read_sheet
from grader.spec.times import TIME_ADVICE
from grader.submission import Origin
from grader.text import fold_id

# The most trusted first: in one export, a student's ID may be another's SIS User ID.
_KEYS = (
    "identifier", "id", "username", "studentid", "sid", "userid", "sisuserid", "sisloginid",
    "orgdefinedid", "idnumber", "studentnumber", "login", "githubusername", "github", "email",
    "emailaddress",
)  # fmt: skip
_NAMES = ("fullname", "name", "student", "studentname")
_FIRST_NAMES = ("firstname", "givenname")
_LAST_NAMES = ("lastname", "surname", "familyname")
_TIMES = ("lastmodifiedsubmission", "submitted", "submittedat")
_GROUPS = ("group", "groupname", "team", "teamname")
_NOT_PEOPLE = re.compile("|".join(lms.not_people for lms in SYSTEMS.values()), re.I)


def is_person(row: Row) -> bool:
    return not _NOT_PEOPLE.match(row.cell(0))


@dataclass(frozen=True)
class Person:
    line: int
    keys: tuple[str, ...]
    name: str
    submitted: str
    group: str
    row: Row = field(compare=False)

    @property
    def id(self) -> str:
        return next(filter(None, self.keys), self.name)


class Roster:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._key_columns = [c for c in (sheet.column(key) for key in _KEYS) if c is not None]
        self._name_columns = [
            sheet.column(*names) for names in (_NAMES, _FIRST_NAMES, _LAST_NAMES, _TIMES, _GROUPS)
        ]
        people = (self._person(row) for row in sheet.rows if is_person(row))
        heading = self._person(sheet.header).id
        self.people = [
            person for person in people if person.id != heading and re.search(r"\w", person.id)
        ]
        if not self.people:
            raise InputError(f"{sheet.path}:{sheet.header.line}: no students follow these headings")
        self._index: dict[tuple[object, str], list[Person]] = defaultdict(list)
        self.groups: dict[str, list[Person]] = defaultdict(list)
        """By `heading_key`, since an LMS changes a group's punctuation in a folder's name."""
        for person in self.people:
            if person.group:
                self.groups[heading_key(person.group)].append(person)
            for rank, key in enumerate(person.keys):
                for spelling in {fold_id(key), fold_id(key.partition("@")[0])} - {""}:
                    self._index[rank, spelling].append(person)
            if person.name:
                self._index["name", _fold_name(person.name)].append(person)
        for person in self.people:
            same = self._index.get((0, fold_id(person.keys[0])), []) if person.keys else []
            if len(same) > 1 and same[0].keys[0].casefold() == same[1].keys[0].casefold():
                raise InputError(
                    f'{sheet.path}:{same[1].line}: "{person.id}" is also on line {same[0].line}; remove one'
                )

    def find(self, student: str, name: str, origin: Origin) -> list[Person]:
        """Returns those who match: one person, none, or several who cannot be told apart."""
        lms = SYSTEMS.get(origin.system)
        own_rank = self._rank_of_own_key(origin.system)
        ranks = range(len(self._key_columns))
        lookups: list[tuple[object, str]] = [
            (rank, fold_id(key)) for key in (student, *origin.aliases) for rank in ranks
        ]
        by_name = "name", _fold_name(name or student)
        if own_rank is not None:
            # The LMS's own key settles it; a namesake is someone else.
            lookups = [(own_rank, fold_id(student))]
        else:
            lookups = [by_name] if lms and lms.is_matched_by_name else [*lookups, by_name]
        found = [people for lookup in lookups if (people := self._index.get(lookup))]
        if not found:
            return []
        people = found[0]
        if lms and lms.numbers_groups and not any(_may_be(name, one) for one in people):
            return []
        for others in found:  # A later key may tell apart those who share the first.
            both = [person for person in others if person in people]
            if len(both) == 1:
                return both
        return people

    def id_of(self, person: Person, system: str) -> str:
        """Returns the id by which `find` finds a person."""
        rank = self._rank_of_own_key(system)
        if rank is None:
            return person.id
        return person.keys[rank] or person.id

    def _rank_of_own_key(self, system: str) -> int | None:
        """Returns which of a person's keys an LMS's exports use, if the roster has that column."""
        lms = SYSTEMS.get(system)
        column = self.sheet.column(lms.roster_key) if lms and lms.roster_key else None
        return None if column is None else self._key_columns.index(column)

    def time_of(self, person: Person) -> datetime | None:
        return self._time(person, person.submitted)

    def due_of(self, person: Person) -> datetime | None:
        texts = (text for lms in SYSTEMS.values() for text in lms.due_dates(self.sheet, person.row))
        return next(filter(None, (self._time(person, text) for text in texts)), None)

    def is_draft(self, person: Person) -> bool:
        return any(lms.is_draft(self.sheet, person.row) for lms in SYSTEMS.values())

    def _time(self, person: Person, text: str) -> datetime | None:
        moment = parse_time(text)
        if moment is None and re.search(r"\d", text):
            place = f"{self.sheet.path}:{person.line}"
            raise InputError(f'{place}: "{text}" is not clearly one time; {TIME_ADVICE}')
        return moment

    def _person(self, row: Row) -> Person:
        keys = [row.cell(column).lstrip("#'") for column in self._key_columns]
        if keys:
            for lms in SYSTEMS.values():
                keys[0] = lms.roster_id(self.sheet, keys[0])
        whole, first, last, time, group = map(row.cell, self._name_columns)
        family, comma, given = whole.partition(", ")
        if comma and "," not in given:
            name = f"{given} {family}"
        else:
            name = whole or f"{first} {last}".strip()
        return Person(
            row.line, tuple(keys), name, time, group if re.search(r"\w", group) else "", row
        )


def read_roster(path: Path) -> Roster:
    known = {*_KEYS, *_NAMES, *_FIRST_NAMES, *_LAST_NAMES}
    advice = 'give it a column "id", "username", "email" or "name" (Moodle: download it in English)'
    return Roster(read_sheet(path, lambda heading: heading in known, advice))


def _may_be(name: str, person: Person) -> bool:
    """Says whether a folder's name can be this person's.

    In blind marking it is a word of their key.
    """
    words, own = (set(_fold_name(one.replace("-", " ")).split()) for one in (name, person.name))
    return (
        not (words and own)
        or bool(words & own)
        or heading_key(name) in heading_key(person.row.cell(0))
    )


def _fold_name(name: str) -> str:
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)
    )
    return " ".join(sorted(filter(None, map(heading_key, re.split(r"[\s,_]+", letters)))))
