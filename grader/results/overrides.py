"""What people say of single students: the instructor's overrides, and each marker's marks."""

import functools
import hashlib
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from grader.errors import InputError
from grader.spec.document import Document
from grader.spec.meanings import Meaning, fingerprint
from grader.spec.model import ATTEMPT_RULES, Spec
from grader.spec.times import TIME_ADVICE, parse_due
from grader.spec.yaml_mapping import Count, Points, YamlMapping
from grader.text import closest, fold_id, suggest

FORMAT = 1
LATE, DRAFT = "late", "draft"
MAX_BYTES = 32 << 20
Term = Literal["due", "program", "attempt"]
TERMS: tuple[Term, ...] = ("due", "program", "attempt")


class ItemOverride(YamlMapping, frozen=True, kw_only=True):
    score: Points | None = None
    comment: str = ""
    replaces: tuple[str, ...] = ()
    """The scores in other files that its marker saw, and meant to replace."""
    round: Count = 0
    """Higher than theirs, so that two marks cannot each replace the other."""
    is_total: bool = False
    """No comment's points go on top of the score."""
    work: str = ""
    """The stamp of the work that was marked, where that is not its entry's."""


class SavedComment(YamlMapping, frozen=True, kw_only=True):
    text: str
    item: str = ""
    points: Annotated[float, Meta(ge=-100_000, le=100_000)] = 0
    once: bool = False
    """It is not offered for other students."""
    replaces: tuple[str, ...] = ()
    round: Count = 0
    covers: tuple[str, ...] = ()
    """The students who had it when it was last edited."""

    @property
    def worth(self) -> str:
        """Returns its points and their item, as text."""
        return f"{self.points:+g} {self.item}" if self.points else "0"

    @property
    def stamp(self) -> str:
        return hashlib.sha256(
            repr((self.text, self.item, float(self.points))).encode()
        ).hexdigest()[:8]


class MarkedMeaning(Meaning, frozen=True, kw_only=True):
    replaces: tuple[str, ...] = ()
    round: Count = 0

    @property
    def stamp(self) -> str:
        return hashlib.sha256(repr((self.means, self.does_not_mean)).encode()).hexdigest()[:8]


class GivenComment(YamlMapping, frozen=True, kw_only=True):
    id: str
    file: str = ""
    line: Count = 0
    kind: Literal["own", "spread", "added"] = "added"
    """Its points make its marker's mark; count towards anyone's; or go on top of a typed score too."""
    work: str = ""
    """The stamp of the work that it was given to, where that is not its entry's."""
    worth: str = ""
    """What the comment was worth then."""

    @property
    def place(self) -> tuple[str, str, int]:
        return self.id, self.file, self.line


class Override(YamlMapping, frozen=True, kw_only=True):
    comment: str = ""
    items: dict[str, ItemOverride | Points] = {}
    waive: tuple[str, ...] = ()
    comments: tuple[GivenComment, ...] = ()
    due: str | None = None
    program: str | None = None
    attempt: str | None = None
    work: str = ""
    """The stamp of the work that was marked."""
    checked: str = ""
    """That of later work, for which everyone's marks were found to hold."""
    holds: tuple[str, ...] = ()
    """The marks that were in sight then. If none is listed, it is true of all."""

    def on(self, item_id: str) -> ItemOverride:
        given = self.items.get(item_id, ItemOverride())
        return given if isinstance(given, ItemOverride) else ItemOverride(score=given)

    @property
    def scores(self) -> dict[str, float]:
        return {name: score for name in self.items if (score := self.on(name).score) is not None}

    @property
    def dated_comments(self) -> list[GivenComment]:
        """Returns its comments, each with the stamp of the work that it was given to."""
        return [replace(one, work=one.work or self.work) for one in self.comments]

    def over(self, group: "Override") -> "Override":
        """Returns a member's entry, with what it leaves open taken from the group's."""
        plain = ("comment", "work", "checked", "holds", *TERMS)
        shared = {name: group.on(name) for name in group.items}
        dated = {name: replace(one, work=one.work or group.work) for name, one in shared.items()}
        items: dict[str, ItemOverride | Points] = {**dated, **self.items}
        for name in dated.keys() & self.items.keys() - self.scores.keys():
            items[name] = replace(dated[name], comment=self.on(name).comment)  # Only a remark.
        return replace(
            self,
            items=items,
            waive=(*group.waive, *self.waive),
            comments=(*group.dated_comments, *self.comments),
            **{key: getattr(self, key) or getattr(group, key) for key in plain},
        )


class MarkFile(YamlMapping, frozen=True, kw_only=True):
    format: int
    comments: dict[str, SavedComment] = {}
    groups: dict[str, Override] = {}
    students: dict[str, Override] = {}
    meanings: dict[str, MarkedMeaning] = {}

    def __post_init__(self) -> None:
        """Writes the accents in groups' names as `Origin` does, unless that would lose an entry."""
        for name in list(self.groups):
            if (composed := unicodedata.normalize("NFC", name)) not in self.groups:
                self.groups[composed] = self.groups.pop(name)


Replaceable = TypeVar("Replaceable", SavedComment, MarkedMeaning)


def standing(marks: Mapping[str, Replaceable], labels: Mapping[str, str]) -> dict[str, Replaceable]:
    """Returns the marks that no other has replaced.

    Both arguments are by file. `labels` has the name by which a later mark would replace each.
    """
    return {
        name: one
        for name, one in marks.items()
        if not any(labels[name] in o.replaces and o.round > one.round for o in marks.values())
    }


class Overrides(Struct, frozen=True, dict=True):
    files: Mapping[str, MarkFile] = field(default_factory=dict)
    documents: Sequence[tuple[Document, MarkFile]] = ()
    """Those that are typed by hand, where an unknown name is a typo."""

    def entries(self, student: str, group: str = "") -> dict[str, Override]:
        """Returns what each file says of a student."""
        found = {}
        for name, file in self.files.items():
            own = file.students.get(student) or self._respelt.get((name, fold_id(student)))
            shared = file.groups.get(group) if group else None
            if entry := (own.over(shared) if own and shared else own or shared):
                found[name] = entry
        return found

    def term(self, key: Term, student: str, group: str = "") -> str | None:
        """Returns a setting that must be known before the work is graded.

        Files that differ on it hold the score.
        """
        values = (getattr(one, key) for one in self.entries(student, group).values())
        return next(filter(None, values), None)

    @functools.cached_property
    def comments(self) -> dict[str, dict[str, SavedComment]]:
        """Returns each saved comment as it now stands in the files.

        Copies conflict if their stamps differ.
        """
        copies: dict[str, dict[str, SavedComment]] = {}
        for name, file in self.files.items():
            for key, one in file.comments.items():
                copies.setdefault(key, {})[name] = one
        return {
            key: standing(some, {name: one.stamp for name, one in some.items()})
            for key, some in copies.items()
        }

    @functools.cached_property
    def meanings(self) -> dict[str, dict[str, MarkedMeaning]]:
        """Returns what each file that still stands says that a text means, by its fingerprint."""
        copies: dict[str, dict[str, MarkedMeaning]] = {}
        for name, file in self.files.items():
            for text, one in file.meanings.items():
                copies.setdefault(fingerprint(text), {})[name] = one
        return {
            key: standing(some, {name: one.stamp for name, one in some.items()})
            for key, some in copies.items()
        }

    @functools.cached_property
    def _respelt(self) -> dict[tuple[str, str], Override]:
        sheets = ((name, file) for name, file in self.files.items() if is_sheet(name))
        return {(n, fold_id(key)): one for n, file in sheets for key, one in file.students.items()}

    def check_names(self, students: Collection[str], groups: Collection[str]) -> None:
        """Raises for an id that is not in the class.

        A mistyped one must not quietly leave a student without their extension.
        """
        for document, file in self.documents:
            for student in file.students.keys() - set(students):
                near = closest(student, students)
                hint = "; use the id in grades.csv" if near is None else f'; try "{near}"'
                document.complain(("students", student), f'there is no student "{student}"{hint}')
            for group in file.groups.keys() - set(groups):
                text = f'there is no group "{group}"{suggest(group, groups)}'
                document.complain(("groups", group), text)
            document.raise_problems()


def is_sheet(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", ".xls", ".xlsx", ".ods"))


def read_mark_file(path: Path) -> tuple[Document, MarkFile]:
    document = Document(path, InputError, MAX_BYTES)
    file = document.read(MarkFile, FORMAT)
    for place, entry in _places(file):
        if entry.due is not None and parse_due(entry.due) is None:
            document.complain((*place, "due"), f'"due" is "{entry.due}"; {TIME_ADVICE}')
        if (rule := entry.attempt) and not (rule in ATTEMPT_RULES or rule.lstrip("0").isdecimal()):
            advice = f"write {', '.join(ATTEMPT_RULES)}, or 1 for the first"
            document.complain((*place, "attempt"), f'"attempt" is "{rule}"; {advice}')
    document.raise_problems()
    return document, file


def check_overrides(document: Document, file: MarkFile, spec: Spec) -> None:
    worth = {item.id: item.worth for item in spec.rubric}
    worth |= {f"{item.id}/{part.id}": part.points for item in spec.rubric for part in item.parts}
    waivable = [*(item.id for item in spec.rubric if item.gate), LATE, DRAFT]
    for place, entry in _places(file):
        for name in entry.items:
            at, most = (*place, "items", name), worth.get(name, 0)
            if name not in (*worth, *waivable):
                document.complain(at, f'no item "{name}"{suggest(name, worth)}')
            elif entry.scores.get(name, 0) > most:
                document.complain(at, f'"{name}" is worth at most {most:g}')
        for name in set(entry.waive) - set(waivable):
            document.complain(
                (*place, "waive"), f'"{name}" cannot be waived{suggest(name, waivable)}'
            )
        if entry.due is not None and spec.deadline is None:
            document.complain((*place, "due"), "the spec has no deadline to extend")
    document.raise_problems()


def _places(file: MarkFile) -> list[tuple[tuple[str, str], Override]]:
    sections = ("groups", file.groups), ("students", file.students)
    return [((section, key), one) for section, entries in sections for key, one in entries.items()]
