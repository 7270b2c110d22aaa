"""Cuts the hidden tests of one runner out of the files that public tests need too.

The files are read into pieces, and those that public tests reach are kept. What is left is then read
again, to see that every public test is still there.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.checks.suites.hiding.cutting import cut
from grader.checks.suites.hiding.needs import NeededPieces, reached
from grader.checks.suites.hiding.suite_split import SuiteSplit
from grader.checks.suites.runner import ListedTest
from grader.languages.language import Language
from grader.languages.suite_pieces import Piece, SuiteText, Unreadable, WrittenTest, quoted
from grader.spec.assignment import Assignment
from grader.spec.project_paths import is_named_as_test
from grader.spec.tests import Suite
from grader.text import decode

OWN_FILE_ADVICE = "put the hidden tests in a file that no public suite lists"


class Inseparable(Exception):
    """Raised if a file cannot be split. It says where, why and what to do, to the instructor alone."""


class SuiteFiles(NamedTuple):
    suite: Suite
    files: set[str]


class RunnerFiles(NamedTuple):
    """The files that the public tests of one runner can reach, and those that its hidden ones use."""

    public: set[str]
    hidden: set[str]
    provided: set[str]


class Splitter:
    """Splits the suites of one runner. Raises `Inseparable`."""

    def __init__(
        self,
        assignment: Assignment,
        language: Language,
        listed: Sequence[SuiteFiles],
        files: RunnerFiles,
        marked: Collection[ListedTest],
        split: SuiteSplit,
    ) -> None:
        self._language, self._listed, self._split = language, listed, split
        self._public, hidden, provided = files
        self._files = {name: assignment.files[name] for name in sorted(self._public | hidden)}
        names = assignment.reference_files or [str(assignment.spec.reference)]
        sources = (name for name in names if name.endswith(language.suffixes))
        solution = (name for name in sources if not is_named_as_test(PurePosixPath(name).name))
        reference = decode(b"\n".join(assignment.files.get(name, b"") for name in solution))
        self._shared = {
            name for name in self._public & hidden - provided if not _is_needed_by(reference, name)
        }
        try:
            self._text = self._read(self._files)
        except Unreadable as place:
            raise Inseparable(
                f"{place}: this does not parse; mend it, or {OWN_FILE_ADVICE}"
            ) from None
        self._marked = [written for test in marked for written in self._written_as(test)]

    def _written_as(self, test: ListedTest) -> list[WrittenTest]:
        """Returns the text's tests that a listed one may be."""
        names = {name.partition("[")[0] for name in (test.name, *test.aliases)}
        named = [one for one in self._text.tests if one.name.partition("[")[0] in names]
        if not named:
            place = min(self._shared or self._files)
            raise Inseparable(
                f"{place}: the text does not show where {test.name} is; {OWN_FILE_ADVICE}"
            )
        in_its_file = [one for one in named if PurePosixPath(one.pieces[0].file).name in test.id]
        return in_its_file or named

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
                raise Inseparable(f"{own.place}: public tests need {test.name}; {OWN_FILE_ADVICE}")
        for piece, why in needs.entangled(text.files):
            if piece.file in self._shared:
                raise Inseparable(f"{piece.place}: {why}; {OWN_FILE_ADVICE}")
        changed: dict[str, bytes | None] = {}
        for file in files:
            if file.file not in self._shared or needs.secret.isdisjoint(file.walk()):
                continue
            if file in needs.kept:
                changed[file.file] = cut(text.files[file.file], needs.kept, of_public)
            else:
                changed[file.file] = None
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
        return [one for one in public if one not in self._marked], hidden

    def _takes(self, listed: SuiteFiles, test: WrittenTest) -> bool:
        patterns = listed.suite.select or ["*"]
        is_named = any(self._is_selected(test, one) for one in patterns)
        return is_named and test.pieces[0].file in listed.files

    def _is_selected(self, test: WrittenTest, pattern: str) -> bool:
        """Says whether a pattern takes a test, by its name, its file, or both as in `a.py::A::b`."""
        file, _, name = pattern.partition("::")
        if file.endswith(self._language.suffixes):
            is_its_file = fnmatchcase(f"/{test.pieces[0].file}", f"*/{file}")
            return is_its_file and self._text.is_selected(test.name, name.replace("::", ".") or "*")
        return self._text.is_selected(test.name, pattern.replace("::", ".").replace("#", "."))

    def _check_patterns(self) -> None:
        """Refuses a `select` that seems to be for tests that exist only once the file is run."""
        text = self._text
        for suite, files in self._listed:
            tests = [one for one in text.tests if one.pieces[0].file in files]
            if not any(self._language.count_tests(n, self._files[n]) for n in files & self._shared):
                continue
            for pattern in suite.select:
                others = [one for one in tests if not self._is_selected(one, pattern)]
                by_id = (
                    name
                    for one in others
                    if not suite.hidden and one.pieces[0].file in self._shared
                    for name in self._possible_names(one)
                )
                if others == tests or any(text.is_selected(name, pattern) for name in by_id):
                    raise Inseparable(
                        f'{min(files & self._shared)}: its text does not show which tests "{pattern}" '
                        f'selects for "{suite.item}"; select by names that are written there, or {OWN_FILE_ADVICE}'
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
                    raise Inseparable(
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
            raise Inseparable(f"{place}: the public tests do not stand alone; {OWN_FILE_ADVICE}")


def _data(name: str) -> Piece:
    names = {quoted(name), quoted(PurePosixPath(name).stem)}
    return Piece(name, defines=names, may_matter=True, is_exposed=True)


def _is_needed_by(program: str, name: str) -> bool:
    """Says whether a program seems to open or import a file."""
    path = PurePosixPath(name)
    imports = rf"(?m)^\s*(?:import|from) .*\b{re.escape(path.stem)}\b"
    is_opened = re.search(rf"""["'/]{re.escape(path.name)}["']""", program)
    return bool(is_opened or re.search(imports, program)) and "test" not in path.stem.lower()
