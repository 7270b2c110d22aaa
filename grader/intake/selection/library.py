"""Finds the files that calls and suites need, where a submission need not be a whole program."""

from collections.abc import Sequence

from grader.intake.tree import Entry
from grader.languages import language_for
from grader.languages.calls import names_in
from grader.spec.model import Spec
from grader.text import to_utf8


def defined_in(entry: Entry, spec: Spec) -> set[str]:
    return language_for(entry.path, spec).skimmer.defined_in(to_utf8(entry.read()))


def called_in(entry: Entry, spec: Spec) -> set[str]:
    """Returns the names in the spec's calls that a file defines."""
    wanted = {name for call in spec.calls for name in names_in(f"{call.setup}\n{call.call}")}
    return wanted & defined_in(entry, spec) if wanted else set()


def first_of_parts(entries: Sequence[Entry], spec: Spec) -> Sequence[Entry]:
    """Returns one file, if these are the parts of one library; or else those that are rivals."""
    called = {entry: called_in(entry, spec) for entry in entries}
    names = {e: found for e, found in called.items() if found} or {
        e: defined_in(e, spec) for e in entries
    }
    languages = {language_for(entry.path, spec).name for entry in names}
    # A suite names its own modules and classes, so their insides may be alike.
    is_named = not spec.calls and len({entry.parts[-1] for entry in names}) == len(names)
    rivals = [
        e
        for e in names
        if not is_named and any(names[e] & names[other] for other in names if other is not e)
    ]
    if rivals or len(languages) > 1:
        return rivals or [*names]
    return [min(names, key=lambda entry: (len(entry.parts), -len(names[entry]), entry.path))]
