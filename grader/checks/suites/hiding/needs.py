"""Works out which pieces of a suite the public tests need, and which only the hidden ones do.

A piece is a statement, a function or a class, with the names that it defines and uses. All that the
public tests reach by those names is kept. All that only the hidden tests reach is secret. A piece that
neither reaches stays if it may have an effect, unless it would bring a secret one back.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from grader.languages.suite_pieces import Piece, SuiteFile

_CONSTANT_PART = (
    r"""(\s*\[\s*(?:"[^"]*"|'[^']*'|[-\d: ]+)\s*\]|\.get\((?:"[^"]*"|'[^']*'|\d+)\))?"""
)


def reached(pieces: Sequence[Piece], roots: Iterable[Piece]) -> set[Piece]:
    """Returns the roots, and those of `pieces` that they use. A member counts only once its owner
    does.
    """
    found, names, todo = set[Piece](), set[str](), list(roots)
    while todo:
        while todo:
            if (piece := todo.pop()) not in found:
                found.add(piece)
                names |= piece.uses
                if piece.parent:
                    todo.append(piece.parent)
        todo = [
            one
            for one in pieces
            if one not in found and (one.parent is None or one.parent in found)
            if one.is_implicit or not names.isdisjoint(one.defines)
        ]
    return found


class NeededPieces:
    """Sorts a suite's pieces into `kept` and `secret`.

    `shown` are the pieces that could be handed out, and `public` those that certainly are.
    """

    def __init__(
        self, shown: Sequence[Piece], public: Iterable[Piece], hidden: Iterable[Piece]
    ) -> None:
        self._shown = shown
        self.kept = reached(shown, public)
        self._for_hidden = reached(shown, hidden)
        self.secret = {one for one in self._for_hidden if one not in self.kept}
        self._settle_the_unused()
        self.secret -= self.kept

    def _settle_the_unused(self) -> None:
        """Keeps what nothing names if it may matter, unless that would keep something secret."""
        settled: set[Piece] = set()
        while unused := [
            one
            for one in self._shown
            if one not in self.kept and one not in settled
            if one.parent is None or one.parent in self.kept
            if one not in self._for_hidden or self._is_bare_import(one)
        ]:
            for piece in unused:
                settled.add(piece)
                more = reached(self._shown, [piece, *self.kept]) - self.kept
                if any(one in self.secret and not one.is_import for one in more):
                    self.secret.add(piece)
                elif piece.may_matter:
                    self.kept |= more
        lists = [one for one in self.kept if one.children and one.children[0].is_listed]
        self.kept -= {one for one in lists if self.kept.isdisjoint(one.children)}

    def _is_bare_import(self, piece: Piece) -> bool:
        """Returns whether it imports some name that hidden tests do not use, for which it may stay."""
        return piece.is_import and any(one not in self._for_hidden for one in piece.children)

    def uncertain(self) -> Iterator[Piece]:
        """Yields the pieces that go, though a public test's result might depend on them."""
        state = {name for one in self.kept if one.is_mutable for name in one.defines}
        for piece in self._shown:
            if piece in self.secret and (piece.parent is None or piece.parent in self.kept):
                acts = piece.touches and piece not in self._for_hidden
                touches = {name for one in piece.walk() for name in one.touches}
                if piece.is_exposed or acts or touches & state:
                    yield piece

    def entangled(self, files: Mapping[str, SuiteFile]) -> Iterator[tuple[Piece, str]]:
        """Yields the pieces that stay though a part of them seems to be for hidden tests, with why."""
        used = {name for one in self.secret for name in one.uses}
        by_others = {name for one in self.kept if not one.makes_tests for name in one.uses}
        cut_files = {one.file for one in self.secret}
        first: dict[tuple[Piece | None, str], Piece] = {}
        for piece in (one for one in self._shown if one in self.kept):
            if piece.makes_tests and (piece.file in cut_files or piece.uses & used - by_others):
                yield piece, "this makes tests as it runs, and some may be hidden ones"
            if not (piece.variable and piece.defines & used):
                continue
            if first.setdefault((piece.parent, piece.variable), piece) is not piece:
                yield piece, f'"{piece.variable}" is set again, and both kinds of test use it'
            public, hidden = (_parts_taken(piece, some, files) for some in (self.kept, self.secret))
            if public and "" not in public and hidden - public:
                yield (
                    piece,
                    f'public tests use some parts of "{piece.variable}", and hidden ones others',
                )


def _parts_taken(
    variable: Piece, pieces: Collection[Piece], files: Mapping[str, SuiteFile]
) -> set[str]:
    """Returns the parts of a variable that these pieces use, such as `["small"]`; "" is the whole."""
    pattern = re.compile(rf"\b{re.escape(variable.variable.rpartition('.')[2])}\b{_CONSTANT_PART}")
    users = (one for one in pieces if one.uses & variable.defines and not one.is_import)
    texts = (files[one.file].text[one.spans[0].start : one.spans[0].stop] for one in users)
    return {part.replace("'", '"') for text in texts for part in pattern.findall(text.decode())}
