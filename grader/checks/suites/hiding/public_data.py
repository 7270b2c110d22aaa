"""Settles which of a workspace's data students get, where tests are hidden.

A hidden test can find a file with no trace in its text, as by listing a folder. So a file is handed
out only on evidence: the public side names it, or a public test goes otherwise without it.
"""

import functools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from grader.checks.suites.hiding.reach import (
    has_name,
    is_data,
    is_for_people,
    may_open,
    text_of,
)
from grader.spec.assignment import Assignment
from grader.spec.project_paths import is_named_as_test

Results = Callable[[Mapping[str, bytes]], object]
"""Runs some tests on the reference with these files, and returns what came of each."""


class UnnamedData:
    """The data that nothing public names. `left` are the files without the hidden tests."""

    def __init__(self, assignment: Assignment, left: Mapping[str, bytes]) -> None:
        self._assignment, self._left = assignment, left
        spec = assignment.spec
        listed = {*spec.build.provided, *spec.build.jars}
        listed.update(name for one in spec.suites if not one.hidden for name in one.files)
        if spec.workspace:
            listed.update(f"{spec.workspace.folder}/{path}" for path in spec.workspace.editable)
        present = [name for name in assignment.workspace_files if name in left]
        self._namesakes = Counter(PurePosixPath(name).name for name in assignment.workspace_files)
        self.names = [
            name
            for name in present
            if is_data(name) and not (name in listed or is_for_people(name))
        ]
        shown = [name for name in (*present, *listed) if name in left and name not in self.names]
        sources = [
            name
            for name in assignment.reference_files
            if not (is_data(name) or is_named_as_test(PurePosixPath(name).name))
        ]
        self._text = text_of(sources, assignment, is_hidden=False)
        self._code = b"\n".join([self._text, *(left[n] for n in shown if not is_for_people(n))])
        while shown:  # A file that is handed out may name more, as a list of cases does.
            self._text = b"\n".join([self._text, *(left[name] for name in shown)])
            shown = [name for name in self.names if self._is_named(name)]
            self.names = [name for name in self.names if name not in shown]

    def _is_named(self, name: str) -> bool:
        """Says whether public text names a file. `open/1.out` does not name `secret/1.out`."""
        path = PurePosixPath(name)
        if self._namesakes[path.name] == 1:
            return has_name(self._text, name)
        return f"{path.parent.name}/{path.name}".encode(errors="replace") in self._text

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
        return self._mattering(self.names, results, self._left, _without)

    def read_by(
        self, results: Results, files: Mapping[str, bytes], names: Sequence[str]
    ) -> list[str]:
        """Returns those that tests read. A loop over a folder passes if the folder is empty."""
        return self._mattering(names, results, files, _spoilt)

    @staticmethod
    def _mattering(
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


def _without(files: Mapping[str, bytes], names: Sequence[str]) -> dict[str, bytes]:
    return {name: data for name, data in files.items() if name not in names}


def _spoilt(files: Mapping[str, bytes], names: Sequence[str]) -> dict[str, bytes]:
    """Gives each a text of its own, so that no input is answered by its spoilt output."""
    return {**files, **{name: b"\xff not the data %d\n" % at for at, name in enumerate(names)}}
