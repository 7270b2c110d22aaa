"""The files of the public suites, without the hidden tests and without what only those use.

Public tests are run on these files, and the students' copy holds them, so neither has anything to
give away. The text alone decides: no program is at hand to load the tests with.
"""

import dataclasses
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.checks.suites.hiding.cutting import cut
from grader.checks.suites.hiding.needs import NeededPieces, reached
from grader.languages import LANGUAGES
from grader.languages.language import Language
from grader.languages.suite_pieces import Piece, SuiteText, Unreadable, WrittenTest, quoted
from grader.spec.assignment import Assignment
from grader.spec.tests import Suite
from grader.text import decode

_OWN_FILE = "put the hidden tests in a file that no public suite lists"


class _Inseparable(Exception):
    """Raised if a file cannot be split. It says where, why and what to do, to the instructor alone."""


@dataclasses.dataclass
class SuiteSplit:
    """What becomes of the files that public and hidden suites have in common."""

    changed: dict[str, bytes | None] = dataclasses.field(default_factory=dict)
    """By the spec's name for it, what is left of each file that held something hidden."""
    refused: dict[str, str] = dataclasses.field(default_factory=dict)
    """Why not, for each file that may hold something hidden and cannot be rid of it."""
    uncertain: list[str] = dataclasses.field(default_factory=list)
    """The places of what was left out, though a public test's result might depend on it."""
    public_names: set[str] = dataclasses.field(default_factory=set)
    """Of tests that can be named even if their files are refused."""

    def affects(self, suite: Suite) -> bool:
        return not suite.hidden and any(n in self.changed or n in self.refused for n in suite.files)

    def refuses(self, suite: Suite) -> bool:
        return not suite.hidden and any(name in self.refused for name in suite.files)

    def left_of(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        return {name: data for name, data in {**files, **self.changed}.items() if data is not None}


def split_suites(assignment: Assignment) -> SuiteSplit:
    """Works out what is left of each public suite's files without the hidden tests."""
    split, suites = SuiteSplit(), [one for one in assignment.spec.suites if not one.own_tests]
    # One file may be listed by two paths, or lie in two folders.
    names: dict[tuple[str, bytes], str] = {}
    usual = {
        name: names.setdefault((PurePosixPath(name).name, assignment.files[name]), name)
        for name in (*(n for one in suites for n in one.files), *assignment.spec.build.provided)
    }
    listed = [_Listed(one, {usual[name] for name in one.files}) for one in suites]
    provided = {usual[name] for name in assignment.spec.build.provided}
    for language in LANGUAGES.values():
        if not language.test_runner:
            continue
        own = [one for one in listed if one.suite.runner == language.test_runner]
        public, hidden = (_files_of(own, is_hidden) for is_hidden in (False, True))
        try:
            if public & hidden:
                _Splitter(assignment, language, own, provided, split).split()
        except _Inseparable as reason:
            split.refused |= dict.fromkeys(sorted(public & hidden), str(reason))
        others = _files_of([one for one in listed if one not in own], False) | provided
        for name in sorted(others & hidden):
            if language.count_tests(name, assignment.files[name]) and (
                name not in public or name in split.changed
            ):
                why = f'{name}: a public command or "build.provided" needs it whole; {_OWN_FILE}'
                split.refused[name] = why
    for suite, files in listed:
        if suite.hidden and suite.command and files <= _files_of(listed, False):
            for name in sorted(files):
                split.refused[name] = (
                    f'{name}: the hidden command of "{suite.item}" has only files that public suites '
                    "list too, and what a command takes from a file cannot be seen; give it a file of its own"
                )
    for name, first in usual.items():
        if first in split.changed:
            split.changed[name] = split.changed[first]
        if first in split.refused:
            split.refused[name] = split.refused[first]
    return split


class _Listed(NamedTuple):
    suite: Suite
    files: set[str]


def _files_of(listed: Sequence[_Listed], is_hidden: bool) -> set[str]:
    return {name for suite, files in listed if suite.hidden == is_hidden for name in files}


class _Splitter:
    """Splits the suites of one runner. Raises `_Inseparable`."""

    def __init__(
        self,
        assignment: Assignment,
        language: Language,
        listed: Sequence[_Listed],
        provided: set[str],
        split: SuiteSplit,
    ) -> None:
        self._language, self._listed, self._split = language, listed, split
        self._public, hidden = _files_of(listed, False), _files_of(listed, True)
        self._files = {name: assignment.files[name] for name in sorted(self._public | hidden)}
        reference = decode(assignment.files.get(str(assignment.spec.reference), b""))
        self._shared = {
            name for name in self._public & hidden - provided if not _is_needed_by(reference, name)
        }
        try:
            self._text = self._read(self._files)
        except Unreadable as place:
            raise _Inseparable(f"{place}: this does not parse; mend it, or {_OWN_FILE}") from None

    def _read(self, files: Mapping[str, bytes]) -> SuiteText:
        from grader.languages.suite_readers import READERS  # Few specs need to wait for them.

        language = self._language
        code = {k: language.clean(v) for k, v in files.items() if k.endswith(language.suffixes)}
        return READERS[language.test_runner](code)

    def split(self) -> None:
        text, (public, hidden) = self._text, self._selected()
        self._split.public_names |= {one.name for one in public if one not in hidden}
        self._check_patterns()
        self._check_overlap(public, hidden)
        files = [
            text.files[name].piece if name in text.files else _data(name) for name in self._files
        ]
        pieces = [one for file in files for one in file.walk()]
        whole = [one for one in pieces if one.file in self._public - self._shared]
        of_public = {piece for test in public for piece in test.pieces}
        private = [one for one in text.tests if one not in public]
        unlisted = [one for one in pieces if one.file not in self._public]
        needs = NeededPieces(
            [one for one in pieces if one.file in self._public],
            [*whole, *of_public],
            [*unlisted, *(piece for test in private for piece in test.pieces)],
        )
        for test in (one for one in private if one.pieces[-1].file in self._shared):
            if (own := test.pieces[-1]) in needs.kept and own not in of_public:
                raise _Inseparable(f"{own.place}: public tests need {test.name}; {_OWN_FILE}")
        for piece, why in needs.entangled(text.files):
            if piece.file in self._shared:
                raise _Inseparable(f"{piece.place}: {why}; {_OWN_FILE}")
        changed = {
            file.file: cut(text.files[file.file], needs.kept, of_public)
            if file in needs.kept
            else None
            for file in files
            if file.file in self._shared and not needs.secret.isdisjoint(file.walk())
        }
        self._check_what_is_left(changed, public)
        self._split.changed |= changed
        self._split.uncertain += [one.place for one in needs.uncertain()]

    def _selected(self) -> tuple[list[WrittenTest], list[WrittenTest]]:
        """Returns the tests that a public suite takes, and those that a hidden one does."""
        public, hidden = (
            [
                test
                for test in self._text.tests
                if any(self._takes(one, test) for one in self._listed if one.suite.hidden == wanted)
            ]
            for wanted in (False, True)
        )
        return public, hidden

    def _takes(self, listed: _Listed, test: WrittenTest) -> bool:
        patterns = listed.suite.select or ["*"]
        is_named = any(self._text.is_selected(test.name, one) for one in patterns)
        return is_named and test.pieces[0].file in listed.files

    def _check_patterns(self) -> None:
        """Refuses a `select` that seems to be for tests that exist only once the file is run."""
        text = self._text
        for suite, files in self._listed:
            tests = [one for one in text.tests if one.pieces[0].file in files]
            if not any(self._language.count_tests(n, self._files[n]) for n in files & self._shared):
                continue
            for pattern in suite.select:
                others = [one for one in tests if not text.is_selected(one.name, pattern)]
                by_id = (
                    name
                    for one in others
                    if not suite.hidden and one.pieces[0].file in self._shared
                    for name in self._possible_names(one)
                )
                if others == tests or any(text.is_selected(name, pattern) for name in by_id):
                    raise _Inseparable(
                        f'{min(files & self._shared)}: its text does not show which tests "{pattern}" '
                        f'selects for "{suite.item}"; select by names that are written there, or {_OWN_FILE}'
                    )

    def _possible_names(self, test: WrittenTest) -> Iterator[str]:
        """Yields the test's name with each string that it can reach as the id of its parameters."""
        if test.has_unknown_ids:
            pieces = [one for file in self._text.files.values() for one in file.piece.walk()]
            for piece in reached(pieces, test.pieces):
                strings = (name[1:] for name in piece.uses if name.startswith(quoted("")))
                yield from (f"{test.name}[{one}]" for one in strings)

    def _check_overlap(self, public: Sequence[WrittenTest], hidden: Sequence[WrittenTest]) -> None:
        """Refuses a test that is both public and hidden, unless the hidden suite repeats all the
        public ones.
        """
        both = [one for one in public if one in hidden]
        for listed in (one for one in self._listed if one.suite.hidden):
            taken = [one for one in both if self._takes(listed, one)]
            has_its_own = any(self._takes(listed, one) for one in hidden if one not in public)
            has_own_file = not listed.files <= self._public
            for test in taken:
                file = test.pieces[0].file
                repeats_all = all(one in hidden for one in public if one.pieces[0].file == file)
                if not (repeats_all and (has_its_own or has_own_file)):
                    raise _Inseparable(
                        f'{test.pieces[-1].place}: {test.name} is hidden for "{listed.suite.item}", but a '
                        'public suite runs it too; leave it out of one of them with "select"'
                    )

    def _check_what_is_left(
        self, changed: Mapping[str, bytes | None], public: Sequence[WrittenTest]
    ) -> None:
        files = {name: self._files[name] for name in self._public}
        try:
            left = self._read(SuiteSplit(dict(changed)).left_of(files)).tests
        except Unreadable:
            left = []
        if not {one.name for one in public} <= {one.name for one in left}:
            place = min(changed or self._shared)
            raise _Inseparable(f"{place}: the public tests do not stand alone; {_OWN_FILE}")


def _data(name: str) -> Piece:
    names = {quoted(name), quoted(PurePosixPath(name).stem)}
    return Piece(name, defines=names, may_matter=True, is_exposed=True)


def _is_needed_by(program: str, name: str) -> bool:
    """Returns whether a program seems to open or import a file."""
    path = PurePosixPath(name)
    imports = rf"(?m)^\s*(?:import|from) .*\b{re.escape(path.stem)}\b"
    is_opened = re.search(rf"""["'/]{re.escape(path.name)}["']""", program)
    return bool(is_opened or re.search(imports, program)) and "test" not in path.stem.lower()
