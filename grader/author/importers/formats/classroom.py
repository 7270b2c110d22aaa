"""GitHub Classroom's tests: `autograding.json`, or a workflow with its graders."""

import html
import math
import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from grader.author.importers.course import Course, text_of
from grader.author.importers.draft import Draft
from grader.author.importers.formats.regexes import from_javascript
from grader.author.importers.steps.converter import Step, draft_of
from grader.author.importers.steps.python_tests import found_by_pytest
from grader.spec.tests import Compare, Expected, Forgivable

_JSON = ".github/classroom/autograding.json"
_WORKFLOWS = (".github/workflows/*.yml", ".github/workflows/*.yaml")
_GRADER = re.compile(r"([\w.-]+)/autograding-(io|command|python)-grader@")
_MAKERS = ("classroom-resources", "education", "github-education-resources")
_ALWAYS = re.compile(r"(?:\$\{\{)?\s*(?:always\(\)|success\(\)|!\s*cancelled\(\))?\s*(?:\}\})?")


def find(course: Course) -> list[str]:
    return [*_with_graders(course), *course.find(_JSON, "autograding.json")]


def _with_graders(course: Course) -> list[str]:
    uses = re.compile(rf"(?m)^[^#\n]*uses:.*{_GRADER.pattern}")
    return [one for one in course.find(*_WORKFLOWS) if uses.search(text_of(course.files[one]))]


def read(course: Course) -> Draft:
    """Returns the tests that Classroom would run. A workflow's graders replace the older file."""
    draft, graded = Draft(), _with_graders(course)
    files = course.find(_JSON) or course.find("autograding.json")
    steps = [step for path in graded for step in _workflow_steps(course, path, draft, [])]
    forgive: tuple[Forgivable, ...] = ("outer-space",)
    if files:
        runs_file = [
            one
            for one in course.find(*_WORKFLOWS)
            if re.search(r"(?m)^[^#\n]*uses:.*/autograding@", course.text(one))
        ]
        if graded and not runs_file:
            draft.not_carried_over.append(
                f"{files[0]}: the workflow has graders, and does not use this file."
            )
        else:
            listed, forgive = _json_steps(course, files[0]), ("carriage-returns", "outer-space")
            if runs_file and not graded:
                listed = [*_workflow_steps(course, runs_file[0], draft, listed)] or listed
            steps += listed
    path = [*graded, *files][0]
    tests = [one for one in steps if one.is_test]
    if not tests:
        raise course.error(path, "this has no tests")
    if not any(one.points for one in tests):
        draft.carried_over.append("Classroom gives these tests no points, so each has one.")
        steps = [one._replace(points=1) for one in steps]
    draft_of(steps, course, draft, path)
    if draft.games or any(one.expect for one in draft.suites):
        draft.keys["compare"] = Compare(forgive=forgive)
    return draft


def _json_steps(course: Course, path: str) -> list[Step]:
    document = course.json(path)
    tests = document.get("tests") if isinstance(document, dict) else None
    if not isinstance(tests, list):
        raise course.error(path, 'this should have a list of "tests"', 1)
    return [_json_step(test, at, course, path) for at, test in enumerate(tests, 1)]


def _json_step(test: Any, number: int, course: Course, path: str) -> Step:
    if not isinstance(test, dict):
        raise course.error(path, f'test {number} should have a "name" and a "run"')
    written = str(test.get("name") or f"Test {number}")
    line = _line_of(written, course.text(path))
    name = html.unescape(html.unescape(written))  # Classroom's form escaped some names twice.
    keys = ("setup", "run", "input", "output")
    texts = [test.get(key) or "" for key in keys]
    for key, text in zip(keys, texts, strict=True):
        if not isinstance(text, str):
            raise course.error(path, f'the "{key}" of "{name}" should be text', line)
    setup, run, given, output = texts
    if (points := _number(test.get("points"))) is None:
        raise course.error(path, f'the "points" of "{name}" should be a number, 0 or more', line)
    step = Step(name, points, setup, run, given, minutes=_number(test.get("timeout")) or 1)
    if not (given or output):  # Classroom then compares nothing, even if it is told "exact".
        return step
    method = test.get("comparison")
    if method == "regex":
        return _expecting(step, method, output)
    output = output.replace("\r\n", "\n").strip()
    return _expecting(step, "exact" if method == "exact" else "contains", output)


def _expecting(step: Step, method: str, text: str) -> Step:
    if method == "exact":
        return step._replace(expect=Expected(text=text))
    if not text:
        return step
    if method == "contains":
        return step._replace(expect=Expected(contains=text))
    try:
        return step._replace(expect=Expected(regex=from_javascript(text)))
    except ValueError as error:
        return step._replace(problem=str(error))


def _number(value: object) -> float | None:
    """Returns points or minutes, which are 0 if left out; None if they are no such number."""
    try:
        number = float(str(value or 0))
    except ValueError:
        return None
    return number if 0 <= number < math.inf else None


def _line_of(name: str, text: str) -> int | None:
    found = re.search(rf"""name["']?: *["']?{re.escape(name)}["']?[ ,}}\n]""", text)
    return text.count("\n", 0, found.start()) + 1 if found else None


def _workflow_steps(course: Course, path: str, draft: Draft, listed: list[Step]) -> Iterator[Step]:
    """Yields a workflow's tests, and the commands before them. `listed` are autograding.json's."""
    jobs = _mapping(_mapping(course.yaml(path)).get("jobs"))
    entries = [[_mapping(one) for one in _mapping(job).get("steps") or ()] for job in jobs.values()]
    reporters = [one for job in entries for one in job if "grading-reporter" in _text(one, "uses")]
    runners = ",".join(_text(_mapping(one.get("with")), "runners") for one in reporters)
    counted = {one.strip().lower() for one in runners.split(",")}
    results = " ".join(str(one.get("env")) for one in reporters)
    counted |= {one.lower() for one in re.findall(r"steps\.([\w-]+)\.outputs", results)}
    for job in entries:
        waiting: list[Step] = []
        for entry in job:
            uses, given = _text(entry, "uses"), _mapping(entry.get("with"))
            if _GRADER.match(uses) or "max-score" in given:
                step = _grader_step(entry, course, path, draft)
                if reporters and step.points and _text(entry, "id").lower() not in counted:
                    draft.carried_over.append(
                        f'The reporter leaves out "{step.name}": it has no points.'
                    )
                    step = step._replace(points=0)
                yield from (*waiting, step)
                waiting = []
            elif "/autograding@" in uses:
                yield from (*waiting, *listed)
                waiting, listed = [], []
            elif run := _text(entry, "run"):
                folder = _text(entry, "working-directory")
                run = f"(cd {folder} && {run})" if folder not in ("", ".", "./") else run
                may_fail = _text(entry, "continue-on-error") == "true"
                run = f"({run}\n) || true" if may_fail else run
                name = _text(entry, "name") or run.partition("\n")[0]
                waiting.append(Step(name, 0, run, "", is_test=False))


def _grader_step(entry: Mapping[str, Any], course: Course, path: str, draft: Draft) -> Step:
    given, uses = _mapping(entry.get("with")), _text(entry, "uses")
    name = _text(given, "test-name") or _text(entry, "name") or _text(entry, "id") or "Tests"
    if (points := _number(_text(given, "max-score"))) is None:
        cause = f'the "max-score" of "{name}" should be a number, 0 or more'
        raise course.error(path, cause, _line_of(name, course.text(path)))
    setup, minutes = _text(given, "setup-command"), _number(_text(given, "timeout")) or 10
    # The graders drop a fraction of a point.
    step = Step(name, int(points), setup, _text(given, "command"), minutes=minutes)
    if not (grader := _GRADER.match(uses)):
        return step._replace(problem=f"it uses {uses}, which is not one of Classroom's graders")
    if grader[1].lower() not in _MAKERS:
        draft.not_carried_over.append(
            f'"{name}" uses {uses}. It is read as the original, without any changes.'
        )
    if "${{" in str(given) or not _ALWAYS.fullmatch(_text(entry, "if")):
        return step._replace(problem="it depends on values that only GitHub has")
    if grader[2] == "python":
        own = [one for one in found_by_pytest(course) if one.endswith("_test.py")]
        files = [] if own == found_by_pytest(course) else own
        return step._replace(run=shlex.join(["pytest", *files]), is_shared=True)
    if grader[2] == "command":
        return step
    method, output = _text(given, "comparison-method"), _text(given, "expected-output")
    if method not in ("exact", "contains", "regex") or not output:
        needs = 'an "expected-output", and exact, contains or regex as its "comparison-method"'
        return step._replace(problem=f"it fails every program in Classroom, which needs {needs}")
    return _expecting(step._replace(input=_text(given, "input")), method, output)


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(mapping: Mapping[str, Any], key: str) -> str:
    """Returns a value as an action gets it: trimmed, and empty for YAML's null."""
    value = mapping.get(key)
    return value.strip() if isinstance(value, str) and value not in ("null", "~") else ""
