"""A marker's file, while one change is made to it for one student."""

from collections.abc import Callable

from msgspec.structs import replace

from grader.errors import InputError
from grader.marking.marker import Marker
from grader.marking.split import piece_of
from grader.results.marks import hand_marks
from grader.results.overrides import GivenComment, ItemOverride, Override, SavedComment
from grader.results.stored import Comment, StudentResult


class Draft:
    def __init__(
        self,
        marker: Marker,
        student: StudentResult,
        is_alone: bool,
        restored: Callable[[str, str], str],
    ) -> None:
        """Starts a change. `restored` puts the names that the page hid back into an edited text."""
        self.marker, self.student, self._is_alone = marker, student, is_alone
        self.restored = restored
        self.overrides, self.grading = marker.graded.overrides, marker.graded.grading
        self.marks = hand_marks(student, self.overrides)
        self.item = ""
        """The item whose score the change may move."""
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
        """Returns what the marker has said of this student, or of their group."""
        return self.entry(self._piece)

    @property
    def shown(self) -> Override:
        """Returns what the page shows as the marker's: the student's entry, over their group's."""
        return self.marks.entries.get(self.marker.source, Override())

    @property
    def stamp(self) -> str:
        """Returns the work's stamp if the entry was begun on earlier work, and else nothing."""
        return "" if self.own.work in ("", self.student.work) else self.student.work

    @property
    def _piece(self) -> tuple[str, str]:
        return ("students", self.student.id) if self._is_alone else piece_of(self.student)

    @property
    def _pieces(self) -> list[tuple[str, str]]:
        return list(dict.fromkeys([("students", self.student.id), piece_of(self.student)]))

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

    def keep_apart(self, name: str) -> None:
        """Keeps the change to this member, if the page shows them with a mark of their own."""
        self._is_alone = self._is_alone or name in self.entry(("students", self.student.id)).items

    def put_item(self, name: str, mark: ItemOverride) -> None:
        items = {**self.own.items, name: mark}
        self.put(
            replace(self.own, items={k: one for k, one in items.items() if one != ItemOverride()})
        )

    def _drop_item(self, piece: tuple[str, str], name: str) -> None:
        items = {key: one for key, one in self.entry(piece).items.items() if key != name}
        self._put(piece, replace(self.entry(piece), items=items))

    def take_waiver(self, name: str) -> None:
        for piece in self._pieces:
            entry = self.entry(piece)
            self._put(piece, replace(entry, waive=tuple(one for one in entry.waive if one != name)))

    def take_comment(self, comment: Comment) -> None:
        """Takes it from this member's entry and the group's, wherever it stands."""
        self.item = comment.item
        for piece in self._pieces:
            entry = self.entry(piece)
            kept = tuple(one for one in entry.comments if one.place != comment.place)
            self._put(piece, replace(entry, comments=kept))
            if self._has_added(entry, comment.item) and self._is_only_a_start(piece, comment):
                self._drop_item(piece, comment.item)

    def _has_added(self, entry: Override, item: str) -> bool:
        """Says whether an entry has comments whose points go on top of its score for an item."""
        saved = (self.marks.saved(one.id) for one in entry.comments if one.kind == "added")
        has_points = any(one and one.item == item and one.points for one in saved)
        return has_points and item in entry.scores and not entry.on(item).is_total

    def _is_only_a_start(self, piece: tuple[str, str], last: Comment) -> bool:
        """Says whether a score was stored only for comments to count from, and the last is gone."""
        entry = self.entry(piece)
        start = self.marks.worth.get(last.item, 0) if last.points < 0 else 0
        is_start = entry.on(last.item) == ItemOverride(score=start)
        return is_start and not self._has_added(entry, last.item)

    def saved(self, key: str) -> SavedComment:
        if not (found := self.marks.saved(key) or self.file.comments.get(key)):
            raise InputError("That comment is gone.")
        return found

    def give(self, key: str, file: int, line: int) -> None:
        """Gives a comment. Its own copy of the comment makes the file whole without the others."""
        saved, sources = self.saved(key), self.student.sources
        self.item = saved.item
        self.file.comments.setdefault(key, saved)
        is_added = self._has_added(self.shown, saved.item)
        given = GivenComment(
            id=key, kind="added" if is_added else "own", work=self.stamp, worth=saved.worth
        )
        if line > 0 and 0 <= file < len(sources):
            given = replace(given, file=sources[file].name, line=line)
        comments = {one.place: one for one in (*self.own.comments, given)}
        self.put(replace(self.own, comments=tuple(comments.values())))
