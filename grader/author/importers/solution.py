"""Parts a course's solution and its starters from the rest of its files.

A solution is known by the name of its folder or file. It is set apart unless the course's own code uses
it. `placed` later gives its files the paths that a hand-in has, and the functions after that find other
copies of the answers, which students must not get with the workspace.
"""

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from grader.author.importers.course import Course
from grader.author.importers.hand_in import is_source, programs_in
from grader.author.importers.python_imports import imports_in
from grader.checks.suites.commands.lines import is_build_script
from grader.spec.project_paths import is_named_as_test, is_pattern, is_submitted

_SOLUTION = r"(?:solutions?|solns?|sol|solved)"
_FOLDER = re.compile(
    rf"(?i)(?:[\w -]+[-_ ])?{_SOLUTION}(?:[-_ ]\w+)?"
    r"|reference|(?:model[-_ ])?answers?(?:[-_ ]?key)?|accepted|\.meta"
)
_IN_FILE_NAME = re.compile(rf"(?i:[-_. ]{_SOLUTION}$|^{_SOLUTION}(?:[-_. ]|$))|Solution$")
_DOCUMENTS = (".pdf", ".md", ".docx", ".odt", ".tex", ".ipynb", ".zip")
_STAFF = re.compile(r"(?i)(?:instructor|teacher|staff|key)s?(?:[-_ ](?:only|version|copy))?")
_BACKUP = re.compile(r"(?i)(?:~|\.(?:bak|backup|orig|old|save))$")
_STARTERS = re.compile(r"(?i)(?:starters?|skeleton)(?:[-_ ]?(?:code|files))?/")


def is_named_as_solution(path: str) -> bool:
    return is_source(path) and bool(_folder_of(path) or _in_file_name(path))


def with_solution_apart(course: Course) -> Course:
    """Returns the course with its solution apart, and with a folder of starters at its top.

    What the tests themselves use stays, whatever it is called: students may write `solution.py`.
    """
    course = _with_staff_folder_as_solution(course)
    folders = {_folder_of(path) for path in course.files if is_source(path)} - {""}
    named = {path: _folder_of(path) or path for path in course.files if is_named_as_solution(path)}
    named |= {path: top for path in course.files if (top := _folder_of(path)) in folders}
    rest = replace(course, files={p: data for p, data in course.files.items() if p not in named})
    used = {top for top in set(named.values()) if _is_used(top, rest)}
    files, solution = dict[str, bytes](), dict[str, bytes]()
    for path, data in course.files.items():
        if path in named and named[path] not in used:
            solution.setdefault(as_handed_in(path), data)
        elif (starter := _STARTERS.match(path)) and not _is_used(starter[0][:-1], rest):
            files.setdefault(path[starter.end() :], data)
        else:
            files[path] = data
    return replace(course, files=files, solution=solution)


def _with_staff_folder_as_solution(course: Course) -> Course:
    """Renames a folder such as `instructor/` if it holds students' work, and no tests or tools."""
    if any(map(is_named_as_solution, course.files)):
        return course
    for top in filter(_STAFF.fullmatch, dict.fromkeys(p.partition("/")[0] for p in course.files)):
        inside = course.under(top).files
        rest = {p: data for p, data in course.files.items() if not p.startswith(f"{top}/")}
        code = " ".join([*rest, *(course.text(path) for path in rest if is_source(path))])
        stems = {PurePosixPath(path).stem for path in inside if is_source(path)}
        is_work = bool(stems) and stems <= set(re.findall(r"\w+", code))
        others = replace(course, files=rest)
        is_needed = _is_used(top, others) or _is_named(top, course, "")
        if is_work and not (is_needed or any(map(is_named_as_test, inside))):
            solved = {f"solution/{path}": data for path, data in inside.items()}
            return replace(course, files={**rest, **solved})
    return course


def placed(course: Course, submitted: Sequence[str]) -> dict[str, bytes]:
    """Returns the solution as a student would hand it in. Starters fill in what it leaves out."""
    starters = [p for p in course.files if is_submitted(p, submitted, is_the_courses_too=True)]
    wanted = [*dict.fromkeys([*(one for one in submitted if not is_pattern(one)), *starters])]
    wanted = [path for path in wanted if not path.endswith("/")]
    sources = programs_in(Course(course.root, course.solution))
    free = {p: data for p, data in course.solution.items() if p in sources or p in wanted}
    taken = {path: free.pop(path) for path in wanted if path in free}
    needed = absent_classes(course)
    for part in (_name, _suffix):
        for path in (one for one in wanted if one not in taken):
            rivals = [one for one in wanted if one not in taken and part(one) == part(path)]
            fitting = [one for one in free if part(one) == part(path) and one not in course.files]
            fitting = [one for one in fitting if part is _name or one not in needed]
            if len(rivals) == len(fitting) == 1:
                taken[path] = free.pop(fitting[0])
    known = {PurePosixPath(path).name for path in (*course.files, *taken)}
    taken |= {p: data for p, data in free.items() if PurePosixPath(p).name not in known}
    return {**{path: course.files[path] for path in starters}, **taken} if taken else {}


def absent_classes(course: Course) -> list[str]:
    """Returns the solution's Java files that the course's own sources use, but lack."""
    own = course.find("*.java")
    words = set(re.findall(r"\w+", " ".join(map(course.text, own))))
    words -= {PurePosixPath(path).stem for path in own}
    classes = programs_in(Course(course.root, course.solution), "java")
    return [path for path in classes if PurePosixPath(path).stem in words]


def written_answers(course: Course) -> list[str]:
    """Returns the files that are called solutions, but are neither sources nor the tests' data."""
    code = (course.text(path) for path in course.files if is_source(path) or is_build_script(path))
    words = set(re.findall(r"[a-z]+", " ".join(code).lower()))
    found = []
    for path in course.files:
        if is_source(path) or not (_folder_of(path) or _in_file_name(path)):
            continue
        said = filter(_FOLDER.fullmatch, re.findall(r"[a-z]+", path.lower()))
        is_a_document = _suffix(path) in _DOCUMENTS
        if is_a_document or not (is_named_as_test(path) or words.intersection(said)):
            found.append(path)
    return found


def other_copies(course: Course, submitted: Sequence[str], commands: str) -> list[str]:
    """Returns the backups and namesakes of students' files that no test or build can be using.

    `commands` is the text of the spec's own tests and setup.
    """
    theirs = {p for p in course.files if is_submitted(p, submitted, is_the_courses_too=True)}
    theirs |= {one for one in submitted if not is_pattern(one)}
    names = {_name(path) for path in theirs if is_source(path)} - {"__init__.py"}
    packages = {(_name(p), _package(course, p)) for p in theirs if p in course.files}
    found = []
    for path in course.files:
        if _name(_BACKUP.sub("", path)) not in names:
            continue
        if _BACKUP.search(path):
            found.append(path)
        elif path in theirs or is_named_as_test(path):
            continue
        elif path.endswith(".java") and _name(path) in dict(packages):
            if (_name(path), _package(course, path)) in packages:
                found.append(path)
        elif not _is_named(posixpath.dirname(path), course, commands):
            found.append(path)
    return found


def _package(course: Course, path: str) -> str:
    return "".join(re.findall(r"(?m)^\s*package\s+([\w.]+)\s*;", course.text(path)))


def _is_named(folder: str, course: Course, commands: str) -> bool:
    """Says whether a command, a build or a source outside a folder names it."""
    word = re.compile(rf"\b{re.escape(posixpath.basename(folder))}\b")
    outside = [path for path in course.files if not path.startswith(f"{folder}/")]
    code = (
        re.sub(r"(?m)(?://|#(?!\s*include)|^\s*/?\*).*", "", course.text(path))
        for path in outside
        if is_source(path) or is_build_script(path) or path.endswith((".sh", ".mk", ".cmake"))
    )
    return not folder or bool(word.search(commands)) or any(map(word.search, code))


def _name(path: str) -> str:
    return PurePosixPath(path).name.lower()


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def tests_only_in(solution: Mapping[str, bytes], course: Course) -> list[str]:
    names = {PurePosixPath(path).name for path in course.files}
    tests = (path for path in solution if is_source(path) and is_named_as_test(path))
    return [path for path in tests if PurePosixPath(path).name not in names]


def _folder_of(path: str) -> str:
    """Returns the folder of solutions that a file lies in, or nothing."""
    parts = path.split("/")[:-1]
    depth = next((n for n, part in enumerate(parts, 1) if _FOLDER.fullmatch(part)), 0)
    return "/".join(parts[:depth])


def _in_file_name(path: str) -> bool:
    file = PurePosixPath(path)
    return bool(_IN_FILE_NAME.search(file.stem)) and not is_named_as_test(file.name)


def as_handed_in(path: str) -> str:
    if folder := _folder_of(path):
        path = posixpath.join(posixpath.dirname(folder), path.removeprefix(f"{folder}/"))
    file = PurePosixPath(path)
    if _in_file_name(path):
        file = file.with_stem(_IN_FILE_NAME.sub("", file.stem) or file.stem)
        if is_named_as_test(str(file.parent)):
            return file.name
    return str(file)


def _is_used(path: str, course: Course) -> bool:
    """Says whether the course's sources, or the commands that grade, need a file or a folder."""
    name, stem = re.escape(PurePosixPath(path).name), PurePosixPath(path).stem
    written_out = rf"(?<![\w.-]){name}" + (r"\b" if is_source(path) else r"/\w")
    for other in course.files:
        if other.endswith(".py") and not other.startswith("."):
            text = course.text(other)
            needed = (one for one in imports_in(text) if not one.is_optional)
            if any(stem in (*one.module.split("."), *one.names) for one in needed):
                return True
            pattern = rf"""["'](?:\./)?{written_out}""" if is_named_as_test(other) else ""
        elif other.endswith(".java"):
            pattern = rf"new {re.escape(stem)}\b|\b{re.escape(stem)}\.\w+\(|import .*\b{name}\."
            pattern = pattern if is_source(path) else rf"(?:import|package) .*\b{name}[.;]"
        elif is_source(other):
            pattern = rf"#\s*include.*{written_out}"
        elif other.startswith(".github/") and not other.endswith(".md"):
            pattern = written_out
        else:
            continue
        if pattern and re.search(pattern, course.text(other)):
            return True
    return False
