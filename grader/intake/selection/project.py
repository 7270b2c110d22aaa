"""Takes a student's whole project, for the course's own tools to build."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.errors import InputError
from grader.intake.selection.placing import Placer
from grader.intake.tree import Entry
from grader.languages import languages_of
from grader.spec.model import Spec
from grader.spec.project_paths import (
    MAKEFILES,
    is_built,
    is_named_as_test,
    is_submitted,
    make_targets,
    steers_a_tool,
)
from grader.text import to_utf8

MAX_FILES = 2_000
_BUILD_FOLDERS = ("build", "target", "out", "bin", "dist")
_BUILT = "a build or a test run made it"
_THE_COURSES = "the course's own is used"


class TakenProject(NamedTuple):
    files: dict[str, Entry]
    """By their paths from its top. Each keeps the `parts` that it was handed in under."""
    left_out: dict[str, str]
    """Why, by the path that it was handed in under."""
    review_flags: list[str]


def is_source(path: str, spec: Spec) -> bool:
    """Says whether a file is a source or a header in one of the spec's languages."""
    languages = languages_of(spec)
    endings = (one.suffixes + one.helper_suffixes + one.notebook_suffixes for one in languages)
    return any(map(path.lower().endswith, endings))


def take_project(
    entries: Sequence[Entry], spec: Spec, course: Mapping[str, bytes], program: str | None
) -> TakenProject:
    """Returns the files that are the student's own work. `course` has the workspace's, by path.

    Raises `InputError` if a person must say which those are.
    """
    generated = _build_folders(entries, spec)
    stale = {
        one.path: _BUILT
        for one in entries
        if any(one.parts[:end] in generated for end in range(1, len(one.parts)))
    }
    room = (spec.limits.source_kb + spec.limits.data_kb) << 10
    too_much = f"it would pass the limit of {room >> 10:,} KB and {MAX_FILES:,} files for a project"
    fresh = [one for one in entries if one.path not in stale]
    placer = Placer(spec, course, lambda path: is_source(path, spec), program)
    placed = placer.placed(fresh, placer.top(fresh))
    left_out = dict.fromkeys((one.path for one in fresh), "it is no part of the project")
    taken, file_filter = TakenProject({}, left_out | stale, []), _FileFilter(spec, course)
    for path, one in sorted(placed.items(), key=lambda e: (not is_source(e[0], spec), e[1].size)):
        if why := file_filter.why_left_out(path, one, is_readable=one.size <= room):
            taken.left_out[one.path] = why
        elif one.size <= room and len(taken.files) < MAX_FILES:
            room -= one.size
            taken.files[path] = one
            del taken.left_out[one.path]
        elif is_source(path, spec):
            raise InputError(f"{one.path}: {too_much}")
        else:
            taken.left_out[one.path] = too_much
            taken.review_flags[:] = ["Some files were left out, as the project is over the limit."]
    return taken._replace(files=dict(sorted(taken.files.items())))


def _build_folders(entries: Sequence[Entry], spec: Spec) -> set[tuple[str, ...]]:
    """Returns the folders that CMake has built in, or that are named for a build and hold
    one and no source.
    """
    projects = {one.parts[:-1] for one in entries if one.parts[-1] == "CMakeLists.txt"}
    cmakes = {one.parts[:-1] for one in entries if one.parts[-1] == "CMakeCache.txt"}
    sources = (one.parts for one in entries if is_source(one.path, spec))
    with_sources = {parts[:end] for parts in sources for end in range(len(parts))}
    return (cmakes - projects) | {
        one.parts[: at + 1]
        for one in entries
        if is_built(one.path)
        for at, name in enumerate(one.parts[:-1])
        if name in _BUILD_FOLDERS and one.parts[: at + 1] not in with_sources
    }


class _FileFilter:
    """Tells the student's own files from those that would displace or steer the course's."""

    def __init__(self, spec: Spec, course: Mapping[str, bytes]) -> None:
        self._spec, self._course = spec, course
        self._submitted = spec.submitted
        self._editable = spec.editable
        paths = [PurePosixPath(path) for path in course]
        self._folders = {str(folder) for path in paths for folder in path.parents}
        self._makefile_folders = {path.parent for path in paths if path.name in MAKEFILES}
        self._test_names = {path.name for path in paths if is_named_as_test(path.name)}
        self._given = {
            (PurePosixPath(path).name, data) for path, data in course.items() if data.strip()
        }
        self._targets = make_targets(course) - self._folders
        self._reports = {str(PurePosixPath(one.report)) for one in spec.suites if one.report}

    def why_left_out(self, path: str, entry: Entry, is_readable: bool) -> str:
        """Returns why a file is not taken; empty if it is."""
        file, is_code = PurePosixPath(path), is_source(path, self._spec)
        above = [str(folder) for folder in file.parents][:-1]
        if path in self._editable and path in self._course:
            is_same = is_readable and entry.read() == self._course[path]
            return _THE_COURSES if is_same else ""
        if path in self._course and is_code and is_readable and not self._submitted:
            self._refuse_if_changed(path, entry)
        if path in self._folders or any(one in self._course for one in (path, *above)):
            return _THE_COURSES
        if path in self._submitted:
            return ""
        is_copy = is_code and is_readable and (file.name, entry.read()) in self._given
        if is_copy and file.name != "__init__.py":
            return _THE_COURSES
        # make takes a file that has a target's name for the target, and then does nothing.
        is_target = any(one in self._targets for one in (path, *above))
        is_made = is_built(path, entry.read() if is_readable else b"") or path in self._reports
        if (is_target or is_made) and not is_code:
            return _BUILT
        # make would read a GNUmakefile first, and remake a Makefile from a Makefile.sh.
        if steers_a_tool(path) or (
            file.stem in MAKEFILES and file.parent in self._makefile_folders
        ):
            return "it would change what the course's tools do"
        if self._spec.is_own_test(path):
            return ""
        is_among_tests = any(one in self._folders and is_named_as_test(one) for one in above)
        if is_among_tests or file.name in self._test_names:
            is_asked_for = is_submitted(path, self._submitted, is_the_courses_too=True)
            return "" if is_asked_for else "the course's tests are used"
        return ""

    def _refuse_if_changed(self, path: str, entry: Entry) -> None:
        """Raises `InputError` for what may be a starter that the student has completed."""
        if is_named_as_test(path) or steers_a_tool(path):
            return
        if to_utf8(entry.read()).split() != to_utf8(self._course[path]).split():
            raise InputError(
                f"{entry.path} differs from the course's {path}, and the spec does not say whose "
                'counts. List the files that students write under "submitted" in "workspace"'
            )
