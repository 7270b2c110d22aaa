"""Settles which of a workspace's data and sources students get, where tests are hidden.

A hidden test can find a file with no trace in its text, as by listing a folder. So a file is handed
out only on evidence: the public side names it, or a public test goes otherwise without it.
A mention is too little for a source or data that hidden tests name, since a README, a comment or a
makefile may speak of it. Public code must use such a file.
"""

import functools
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from grader.checks.suites.hiding.public_code import (
    is_mentioned,
    text_of_hidden_builds,
    text_of_hidden_tests,
    used_by_hidden_tests,
    uses_source,
)
from grader.checks.suites.hiding.reach import (
    files_with_tests,
    has_name,
    is_code,
    is_data,
    is_for_people,
    may_open,
    stand_in,
    text_of,
)
from grader.languages.mentions import strings_in
from grader.spec.assignment import Assignment
from grader.spec.project_paths import is_build_file, is_named_as_test, steers_a_tool

Results = Callable[[Mapping[str, bytes]], object]
"""Runs some tests on the reference with these files, and returns what came of each."""


class UnnamedFiles:
    """The data, and the hidden tests' sources, that the public side does not show to be its own.

    `left` are the files without the hidden tests.
    """

    def __init__(self, assignment: Assignment, left: Mapping[str, bytes]) -> None:
        self._assignment, self.left = assignment, left
        spec = assignment.spec
        listed = {*spec.build.provided, *spec.build.jars}
        listed.update(name for one in spec.suites if not one.hidden for name in one.files)
        if spec.workspace:
            listed.update(f"{spec.workspace.folder}/{path}" for path in spec.workspace.editable)
        present = [name for name in assignment.workspace_files if name in left]
        self._namesakes = Counter(PurePosixPath(name).name for name in assignment.workspace_files)
        tests = {
            n for one in spec.suites if not one.hidden for n in files_with_tests(one, assignment)
        }
        unlisted = [name for name in present if not (name in listed or is_for_people(name))]
        code = [
            name
            for name in unlisted
            if left[name].strip() and left[name] == assignment.files[name] and name not in tests
            if not (is_data(name) or is_build_file(name) or steers_a_tool(name))
        ]
        hidden = text_of_hidden_tests(assignment, left)
        self.names = [*filter(is_data, unlisted), *used_by_hidden_tests(code, hidden, assignment)]
        hidden += b"\n" + text_of_hidden_builds(assignment)
        self._hidden_data = {name for name in self.names if self._has_data_name(hidden, name)}
        shown = [name for name in (*present, *listed) if name in left and name not in self.names]
        sources = [
            name
            for name in assignment.reference_files
            if not (is_data(name) or is_named_as_test(PurePosixPath(name).name))
        ]
        self._text = text_of(sources, assignment, is_hidden=False)
        self._code = b"\n".join([self._text, *(left[n] for n in shown if not is_for_people(n))])
        self._commands = text_of([], assignment, is_hidden=False)
        users = {name: assignment.files[name] for name in sources}
        while shown:  # A file that is handed out may name more, as a list of cases does.
            self._text = b"\n".join([self._text, *(left[name] for name in shown)])
            users |= {name: left[name] for name in shown}
            shown = self._shown_to_be_public(users)
            self.names = [name for name in self.names if name not in shown]

    def _shown_to_be_public(self, users: Mapping[str, bytes]) -> list[str]:
        """Returns those that the public commands, or these public files, show to be theirs."""
        code = {name: text for name, text in users.items() if is_code(name)}
        strings = b"\n".join([self._commands, *(strings_in(*user) for user in code.items())])

        def is_public(name: str) -> bool:
            if is_data(name):
                text = strings if name in self._hidden_data else self._text
                return self._has_data_name(text, name)
            is_used = any(uses_source(*user, name, self.left[name]) for user in code.items())
            return is_used or has_name(self._commands, name)

        return [name for name in self.names if is_public(name)]

    def _has_data_name(self, text: bytes, name: str) -> bool:
        """Says whether a text names a data file. `open/1.out` does not name `secret/1.out`."""
        path = PurePosixPath(name)
        if self._namesakes[path.name] == 1:
            return has_name(text, name)
        return f"{path.parent.name}/{path.name}".encode(errors="replace") in text

    def without(self, files: Mapping[str, bytes], names: Collection[str]) -> dict[str, bytes]:
        """Returns files without some of these. An empty source stands in for one that a build names."""
        changed = {**files, **{name: stand_in(name, self._text) for name in names}}
        return {name: data for name, data in changed.items() if data is not None}

    def perhaps_given(self) -> list[str]:
        """Returns the sources that programs may be meant to use."""
        spec = self._assignment.spec
        sources = (name for name in self.names if not is_data(name))
        return [name for name in sources if not is_named_as_test(spec.project_path(name))]

    def mentioned(self) -> list[str]:
        """Returns those of which public text speaks, though no code is seen to use them."""

        def is_spoken_of(name: str) -> bool:
            if is_data(name):
                return self._has_data_name(self._text, name)
            return has_name(self._text, name) or is_mentioned(self._code, name, self.left[name])

        return [name for name in self.names if is_spoken_of(name)]

    def perhaps_needed(self) -> list[str]:
        """Returns those whose names public code seems to work out."""
        worked_out = self._code
        for whole in sorted((one for one in self._namesakes if "." in one), key=len, reverse=True):
            worked_out = worked_out.replace(whole.encode(errors="replace"), b"file")
        return [
            name
            for name in self.names
            if has_name(self._code, name) or may_open(worked_out, name, self._assignment)
        ]

    def needed_by(self, results: Results) -> list[str]:
        """Returns those without which tests go otherwise."""
        return self._affecting_results(self.names, results, self.left, self.without)

    def read_by(
        self, results: Results, files: Mapping[str, bytes], names: Sequence[str]
    ) -> list[str]:
        """Returns those that tests read. A loop over a folder passes if the folder is empty."""
        return self._affecting_results([*filter(is_data, names)], results, files, _corrupted)

    @staticmethod
    def _affecting_results(
        names: Sequence[str],
        results: Results,
        files: Mapping[str, bytes],
        changed: Callable[[Mapping[str, bytes], Sequence[str]], Mapping[str, bytes]],
    ) -> list[str]:
        """Returns the files whose change alters the results, trying many at once."""
        usual, harmless = functools.cache(lambda: results(files)), list[str]()

        def among(some: Sequence[str]) -> Iterator[str]:
            if results(changed(files, [*harmless, *some])) == usual():
                harmless.extend(some)
            elif len(some) == 1:
                yield some[0]
            else:
                yield from among(some[: len(some) // 2])
                yield from among(some[len(some) // 2 :])

        return list(among(names)) if names else []


def _corrupted(files: Mapping[str, bytes], names: Sequence[str]) -> dict[str, bytes]:
    """Returns the files with other text in these. No two are alike, or they could answer each other."""
    return {**files, **{name: b"\xff not the data %d\n" % at for at, name in enumerate(names)}}
