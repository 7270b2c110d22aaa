"""A marker's file, while one change is made to it for one student."""

from msgspec.structs import replace

from grader.errors import InputError
from grader.marking.marker import Marker
from grader.marking.split import piece_of
from grader.results.marks import scores_on
from grader.results.overrides import GivenComment, ItemOverride, Override, SavedComment
from grader.results.stored import StudentResult


class Draft:
    def __init__(self, marker: Marker, student: StudentResult, is_alone: bool) -> None:
        self.marker, self.student, self._is_alone = marker, student, is_alone
        self.overrides, self.grading = marker.graded.overrides, marker.graded.grading
        file = marker.file
        self.file = replace(
            file,
            comments={**file.comments},
            groups={**file.groups},
            students={**file.students},
            meanings={**file.meanings},
        )

    @property
    def own(self) -> Override:
        """What the marker has said of this student, or of their group."""
        return self.entry(self._piece)

    @property
    def _piece(self) -> tuple[str, str]:
        return ("students", self.student.id) if self._is_alone else piece_of(self.student)

    def entry(self, piece: tuple[str, str]) -> Override:
        found: Override = getattr(self.file, piece[0]).get(piece[1], Override())
        return found

    def put(self, entry: Override, other: StudentResult | None = None) -> None:
        piece = piece_of(other) if other else self._piece
        self._put(piece, replace(entry, work=entry.work or (other or self.student).work))

    def _put(self, piece: tuple[str, str], entry: Override) -> None:
        entries = getattr(self.file, piece[0])
        entries[piece[1]] = entry
        if replace(entry, work="") == Override():
            del entries[piece[1]]

    def put_item(self, name: str, mark: ItemOverride) -> None:
        if self._piece[0] == "groups":  # A mark for this member alone would hide the group's.
            member = ("students", self.student.id)
            items = {key: one for key, one in self.entry(member).items.items() if key != name}
            self._put(member, replace(self.entry(member), items=items))
        items = {**self.own.items, name: mark}
        self.put(
            replace(self.own, items={k: one for k, one in items.items() if one != ItemOverride()})
        )

    def remove(self, waiver: str = "", comment: GivenComment | None = None) -> None:
        """From this member's entry and the group's, wherever it stands."""
        for piece in dict.fromkeys([("students", self.student.id), piece_of(self.student)]):
            entry = self.entry(piece)
            waive, comments = (
                (one for one in entry.waive if one != waiver),
                (one for one in entry.comments if one != comment),
            )
            self._put(piece, replace(entry, waive=tuple(waive), comments=tuple(comments)))

    def saved(self, key: str) -> SavedComment:
        if not (copies := self.overrides.comments.get(key)):
            raise InputError("That comment is gone.")
        return next(iter(copies.values()))

    def give(self, key: str, file: int, line: int) -> None:
        """Its own copy of the comment makes the file whole without the others."""
        saved = (
            self.saved(key)
            if key in self.overrides.comments
            else self.file.comments.get(key) or self.saved(key)
        )
        self.file.comments.setdefault(key, saved)
        sources = self.student.sources
        is_on_line = line > 0 and 0 <= file < len(sources)
        given = (
            GivenComment(id=key, file=sources[file].name, line=line)
            if is_on_line
            else GivenComment(id=key)
        )
        self.put(replace(self.own, comments=tuple(dict.fromkeys((*self.own.comments, given)))))
        entries = self.overrides.entries(self.student.id, self.student.origin.group)
        for item in (
            one for one in self.student.items if one.id == saved.item and one.awaits_marking
        ):
            if saved.points and not scores_on(entries, item.id):
                start = item.max_score if saved.points < 0 else 0
                self.put_item(item.id, replace(self.own.on(item.id), score=start))
