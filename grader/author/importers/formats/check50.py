"""A folder of check50's checks: a `.cs50.yml`, with checks in Python or in YAML."""

import ast
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from msgspec.structs import replace
from packaging.requirements import InvalidRequirement, Requirement

from grader.author.importers.course import Course, read_course
from grader.author.importers.draft import Draft
from grader.author.importers.hand_in import language_among
from grader.author.importers.listing import listed_tests
from grader.checks.suites.runners.check50.session import CONFIGS, text_of_checks, tools_of
from grader.languages import language_of
from grader.spec.project_paths import is_pattern
from grader.spec.tests import Suite
from grader.text import count

_MAX_IMPORTS = 20
_FOLDER = "checks"


def find(course: Course) -> Sequence[str]:
    return [one for one in course.find(*CONFIGS) if "check50" in course.text(one)]


def read(problem: Course) -> Draft:
    config, draft = find(problem)[0], Draft()
    settings = _settings(problem, config)
    checks = Checks(problem, config)
    # Other folders keep their place beside this one, since checks name them by their paths.
    top = posixpath.commonpath([*checks.folders])
    draft.workspace = {
        posixpath.normpath(f"{_FOLDER}/{posixpath.relpath(place, top)}/{path}"): data
        for place, one in checks.folders.items()
        for path, data in one.files.items()
    }
    own = posixpath.normpath(f"{_FOLDER}/{posixpath.relpath(checks.home, top)}/{config}")
    draft.add("Checks", 1, Suite(item="", runner="check50", files=(own,), share=True))
    text = text_of_checks(draft.workspace)
    draft.submit(_handed_in(problem, config, text))
    draft.language = language_among(draft.submitted) or language_among(
        re.findall(r"[\w-]+\.(?:c|cpp|java|py)\b", text)
    )
    if draft.language is None:
        raise problem.error(config, "these checks are not for a program in C, C++, Java or Python")
    for path in draft.submitted:  # A solution that lies among the checks must not reach students.
        inside = posixpath.join(posixpath.dirname(own), path)
        if inside in draft.workspace and not re.search(
            rf"include\([^)]*[\"']{re.escape(path)}", text
        ):
            del draft.workspace[inside]
    draft.packages = ["check50", *_dependencies(settings, draft)]
    if re.search(r"""["']pytest\b""", text):
        draft.packages.append("pytest")
    draft.system_packages = tools_of(draft.workspace)
    number = len(listed_tests(draft, problem)[0] if checks.are_made_in_code else checks.names)
    if not number:
        raise problem.error(
            config, "no check was found; those that code makes need check50 installed"
        )
    draft.rubric[0] = replace(draft.rubric[0], points=number)
    draft.carried_over.append(f"check50 runs {count(number, 'check')}, each worth a point.")
    if "lcs50" in text:
        draft.carried_over.append(
            "The checks need CS50's C library, libcs50, on each machine that grades."
        )
    return draft


class Checks:
    """The checks of a problem by their text, with those that it imports from other folders."""

    def __init__(self, problem: Course, config: str) -> None:
        self.home = problem.root.resolve().as_posix()
        self.folders = {self.home: problem}
        self.are_made_in_code = False
        """Only loading the checks shows how many there are."""
        self.names = list(dict.fromkeys(self._names(self.home, config)))

    def _names(self, place: str, config: str) -> Iterator[str]:
        course = self.folders[place]
        checks = _settings(course, config).get("checks") or "__init__.py"
        if isinstance(checks, dict):
            yield from (re.sub("[ -]", "_", name) for name in checks)
            return
        tree, imported = course.python(str(checks)), dict[str, list[str]]()
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_checks"):
                other = self._open(node, place, str(checks))
                imported[posixpath.basename(other)] = [
                    *self._names(other, find(self.folders[other])[0])
                ]
        for node in tree.body:
            if isinstance(node, ast.ImportFrom):
                wanted = {one.name for one in node.names}
                yield from (
                    one for one in imported.get(node.module or "", ()) if wanted & {"*", one}
                )
            elif isinstance(node, ast.FunctionDef) and any(map(_is_check, node.decorator_list)):
                yield node.name
        functions = (one for one in tree.body if isinstance(one, ast.FunctionDef))
        written = sum(_is_check(mark) for one in functions for mark in one.decorator_list)
        self.are_made_in_code |= written < sum(map(_is_check, ast.walk(tree)))

    def _open(self, call: ast.Call, place: str, file: str) -> str:
        """Reads the folder that a call of `import_checks` names, and returns its path."""
        course = self.folders[place]
        if not (call.args and isinstance(call.args[0], ast.Constant)):
            raise course.error(
                file, "the text does not show which checks this imports", call.lineno
            )
        name = str(call.args[0].value)
        other = posixpath.normpath(posixpath.join(place, name))
        if other in self.folders or len(self.folders) > _MAX_IMPORTS:
            raise course.error(
                file, f"the checks of {name} are imported more than once", call.lineno
            )
        if not any(Path(other, one).is_file() for one in CONFIGS):
            raise course.error(
                file, f"this imports the checks of {name}, which are not there", call.lineno
            )
        self.folders[other] = read_course(Path(other))
        if not find(self.folders[other]):
            raise course.error(file, f"{name} has no settings for check50", call.lineno)
        return other


def _is_check(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) in ("check50.check", "check")


def _settings(course: Course, config: str) -> Mapping[str, Any]:
    whole = course.yaml(config)
    if not isinstance(whole, dict) or "check50" not in whole:
        raise course.error(config, 'this has no key "check50"')
    return whole["check50"] if isinstance(whole["check50"], dict) else {}


def _handed_in(course: Course, config: str, checks: str) -> list[str]:
    """Returns the files that the settings ask for, or else those that the checks look for or run."""
    node = yaml.compose(course.text(config).rstrip("\x1a"), yaml.BaseLoader)
    for key in ("check50", "files"):
        pairs = node.value if isinstance(node, yaml.MappingNode) else ()
        node = next((value for name, value in pairs if name.value == key), None)
    rules = node.value if isinstance(node, yaml.SequenceNode) else ()
    tagged = [
        (one.tag, posixpath.normpath(one.value)) for one in rules if isinstance(one.value, str)
    ]
    required = [path for tag, path in tagged if tag == "!require"]
    included = [path for tag, path in tagged if tag == "!include" and not is_pattern(path)]
    calls = re.findall(r"\bexists\(([^)]*)\)", checks)
    looked_for = [name for call in calls for name in re.findall(r"""["']([\w./-]+)["']""", call)]
    run = re.findall(r"\bpython3? ([\w/-]+\.py)\b", checks)
    named = [one for one in looked_for or run if language_of(one)]
    return [*required, *included] if required else [*named, *included]


def _dependencies(settings: Mapping[str, Any], draft: Draft) -> Iterator[str]:
    listed = settings.get("dependencies")
    for text in map(str, listed if isinstance(listed, list) else ()):
        try:
            is_named = Requirement(text).url is None
        except InvalidRequirement:
            is_named = False
        if is_named:
            yield text
        else:
            draft.not_carried_over.append(
                f'The dependency {text}: install it, and add its name to "build.packages".'
            )
