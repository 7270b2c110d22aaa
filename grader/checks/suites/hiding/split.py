"""The files of the public suites, without the hidden tests and without what only those use.

Public tests are run on these files, and the students' copy holds them, so neither has anything to
give away. The text alone decides: no program is at hand to load the tests with.
"""

import dataclasses
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.checks.suites.hiding.cutting import cut
from grader.checks.suites.hiding.needs import NeededPieces, reached
from grader.checks.suites.hiding.reach import (
    files_with_tests,
    is_data,
    needless_files,
    without_hidden_files,
)
from grader.checks.suites.runner import ListedTest
from grader.languages import LANGUAGES
from grader.languages.language import Language
from grader.languages.suite_pieces import Piece, SuiteText, Unreadable, WrittenTest, quoted
from grader.spec.assignment import Assignment
from grader.spec.project_paths import is_named_as_test
from grader.spec.tests import Suite
from grader.text import decode

_OWN_FILE = "put the hidden tests in a file that no public suite lists"
MARKING_RUNNER = "pytest"
"""The runner whose tests can call themselves hidden, with gradescope-utils' `@visibility`."""
_TEST_MACRO = re.compile(rb"(?m)^[ \t]*(?:\w+_)?(?:TEST|SCENARIO)\w*\(")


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

    for_all: set[str] = dataclasses.field(default_factory=set)
    """The files that any suite may depend on, though it does not list them: a workspace's."""

    def affects(self, suite: Suite) -> bool:
        return self._has_any(suite, [*self.changed, *self.refused])

    def refuses(self, suite: Suite) -> bool:
        return self._has_any(suite, self.refused)

    def left_of(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        return {name: data for name, data in {**files, **self.changed}.items() if data is not None}

    def _has_any(self, suite: Suite, names: Collection[str]) -> bool:
        return not suite.hidden and any(one in suite.files or one in self.for_all for one in names)


def split_suites(assignment: Assignment, marked: Collection[ListedTest] = ()) -> SuiteSplit:
    """Works out what is left of each public suite's files without the hidden tests.

    `marked` are the tests of public suites that their own files call hidden.
    """
    spec, gone = assignment.spec, without_hidden_files(assignment)
    split = SuiteSplit(
        dict(gone), for_all={*assignment.workspace_files} - needless_files(assignment)
    )
    suites = [one for one in spec.suites if not one.own_tests]
    if not (marked or any(one.hidden for one in suites)):
        return split
    explicit = [*(name for one in suites for name in one.files), *spec.build.provided]
    split.uncertain += [name for name in gone if name not in explicit and is_data(name)]
    # One file may be listed by two paths, or lie in two folders.
    names: dict[tuple[str, bytes], str] = {}
    usual = {
        name: names.setdefault((PurePosixPath(name).name, assignment.files[name]), name)
        for name in (*explicit, *assignment.workspace_files)
    }
    listed = [
        _Listed(one, {usual[name] for name in files_with_tests(one, assignment)}) for one in suites
    ]
    provided = {usual[name] for name in spec.build.provided}
    in_common = {usual[name] for name in assignment.workspace_files if name not in gone}
    for language in (one for one in LANGUAGES.values() if one.test_runner):
        own = [one for one in listed if one.suite.runner == language.test_runner]
        public, hidden = (_files_of(own, is_hidden) for is_hidden in (False, True))
        # A test that hides itself may be in any file, and needs what the others do.
        own_marked = marked if language.test_runner == MARKING_RUNNER else ()
        hidden |= public if own_marked else set()
        support = in_common - public - hidden if public and hidden else set()
        for_tests = {name for name in support if _is_for_tests(name, language, assignment)}
        files = _Files(public | support, hidden | for_tests, provided)
        try:
            if files.public & files.hidden:
                _Splitter(assignment, language, own, files, own_marked, split).split()
        except _Inseparable as reason:
            split.refused |= dict.fromkeys(sorted(files.public & files.hidden), str(reason))
        others = _files_of([one for one in listed if one not in own], False) | provided
        for name in sorted(others & hidden):
            if language.count_tests(name, assignment.files[name]) and (
                name not in public or name in split.changed
            ):
                why = f'{name}: a public command or "build.provided" needs it whole; {_OWN_FILE}'
                split.refused[name] = why
    split.refused |= _unread_refusals(listed, assignment, gone)
    for name, first in usual.items():
        if first in split.changed and name not in gone and first not in gone:
            split.changed[name] = split.changed[first]
        if first in split.refused:
            split.refused[name] = split.refused[first]
    return split


class _Listed(NamedTuple):
    suite: Suite
    files: set[str]


class _Files(NamedTuple):
    """The files that the public tests of one runner can reach, and those that its hidden ones use."""

    public: set[str]
    hidden: set[str]
    provided: set[str]


def _files_of(listed: Sequence[_Listed], is_hidden: bool) -> set[str]:
    return {name for suite, files in listed if suite.hidden == is_hidden for name in files}


def _is_for_tests(name: str, language: Language, assignment: Assignment) -> bool:
    """Says whether a workspace's file that no suite lists is data, or the tests' own helper."""
    top = f"{assignment.spec.workspace.folder}/" if assignment.spec.workspace else ""
    is_helper = name.endswith(language.suffixes) and is_named_as_test(name.removeprefix(top))
    return is_data(name) or (is_helper and not language.count_tests(name, assignment.files[name]))


def _unread_refusals(
    listed: Sequence[_Listed], assignment: Assignment, gone: Collection[str]
) -> dict[str, str]:
    """Returns why files are refused for the hidden suites whose tests no reader can cut out."""
    public, refused = _files_of(listed, False), {}
    readable = {one.test_runner for one in LANGUAGES.values()}
    run_whole = _files_of([one for one in listed if not one.suite.select], False)
    for suite, files in (one for one in listed if one.suite.hidden):
        if suite.runner in readable:
            continue
        words = suite.command if isinstance(suite.command, str) else " ".join(suite.command)
        own = (files - public) | {name for name in gone if PurePosixPath(name).name in words}
        with_tests = {name for name in files if _TEST_MACRO.search(assignment.files[name])}
        mixed = with_tests & public - (run_whole if own & with_tests else set())
        for name in sorted(mixed if own else files or assignment.workspace_files):
            refused[name] = (
                f'the hidden command of "{suite.item}" has only files that public suites reach too, '
                "and what a command takes from a file cannot be seen; give it a file of its own, "
                'and list that under its "files"'
            )
            if files:
                refused[name] = f"{name}: {refused[name]}"
    return refused


class _Splitter:
    """Splits the suites of one runner. Raises `_Inseparable`."""

    def __init__(
        self,
        assignment: Assignment,
        language: Language,
        listed: Sequence[_Listed],
        files: _Files,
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
            raise _Inseparable(f"{place}: this does not parse; mend it, or {_OWN_FILE}") from None
        self._marked = [written for test in marked for written in self._written_as(test)]

    def _written_as(self, test: ListedTest) -> list[WrittenTest]:
        """Returns the text's tests that a listed one may be."""
        names = {name.partition("[")[0] for name in (test.name, *test.aliases)}
        named = [one for one in self._text.tests if one.name.partition("[")[0] in names]
        if not named:
            place = min(self._shared or self._files)
            raise _Inseparable(f"{place}: the text does not show where {test.name} is; {_OWN_FILE}")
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
        return [one for one in public if one not in self._marked], hidden

    def _takes(self, listed: _Listed, test: WrittenTest) -> bool:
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
