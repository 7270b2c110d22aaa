"""A repository that a student can clone, or open in a dev container, and check with one word."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from grader.author.publishing.installing import own_wheel, system_packages
from grader.checks.suites.layout import course_files
from grader.languages import language_of, languages_of
from grader.languages.notebooks.cells import is_notebook
from grader.languages.pip_packages import pip_requirements
from grader.spec.assignment import Assignment
from grader.spec.copies import STARTER_HOME, STARTER_SPEC
from grader.spec.project_paths import is_built
from grader.text import listing, to_utf8

_TEMPLATES = Path(__file__).parent / "starter_templates"
_REQUIREMENTS = f"{STARTER_HOME}/requirements.txt"
_WORKFLOW = ".github/workflows/check.yml"
_CONTAINER, _DOCKERFILE = ".devcontainer/devcontainer.json", ".devcontainer/Dockerfile"
EDITABLE = ("README.md", ".gitignore", ".gitattributes", _WORKFLOW, _CONTAINER, _DOCKERFILE)
"""The files that an instructor may make their own."""
_ALWAYS = ("build-essential", "git", "python3", "python3-venv")
_IGNORED = (".venv/", "__pycache__/", ".pytest_cache/", ".DS_Store", "*.o", "*.class", "a.out")
# Git on Windows would otherwise change the line ends of tests' data and of shell scripts.
_ATTRIBUTES = b"* -text\n"


def starter_repository(
    public: Assignment, copy: Mapping[str, bytes], starters: Mapping[str, bytes]
) -> dict[str, bytes]:
    """Returns the repository's files. `public` is the students' copy, as read from its files, `copy`."""
    files = {**starters, **_project_files(public)}
    packages = " ".join(dict.fromkeys([*_ALWAYS, *system_packages(public)]))
    wheel_name, wheel = own_wheel()
    requirements = [f"./{STARTER_HOME}/{wheel_name}", *pip_requirements(public.spec.build.packages)]
    readme = next((path for path in files if path.lower() == "readme.md"), "README.md")
    own_text = files.pop(readme, b"") or _lines([f"# {_title(public)}"])
    workflow = (_TEMPLATES / "check.yml").read_text().replace("@PACKAGES@", packages)
    files |= {
        "README.md": _after(own_text, _how_to_check(public, starters)),
        ".gitignore": _after(files.get(".gitignore", b""), _ignored(files)),
        ".gitattributes": _ATTRIBUTES,
        _WORKFLOW: workflow.encode(),
        _CONTAINER: _container(public, packages),
        _DOCKERFILE: (_TEMPLATES / "Dockerfile").read_bytes(),
        _REQUIREMENTS: _lines(requirements),
        f"{STARTER_HOME}/{wheel_name}": wheel,
    }
    for name, data in copy.items():
        # Git would obey the course's own settings there too, and might leave out a test's file.
        is_for_git = PurePosixPath(name).name in (".gitignore", ".gitattributes")
        files[f"{STARTER_SPEC}/{name}"] = b"" if is_for_git else data
    return files


def _project_files(public: Assignment) -> dict[str, bytes]:
    """Returns the course's public files, by the paths that they have in a project."""
    spec = public.spec
    files = {Path(name).name: public.files[name] for name in spec.build.provided}
    if spec.workspace:
        return {path: data for path, data in public.course.items() if path != ".keep"}
    for suite in spec.suites:
        files |= course_files(suite, public, public.files).files
    # Where any name will do for the program, one of these could be taken for it.
    return {path: data for path, data in files.items() if spec.file or not language_of(path)}


def _title(public: Assignment) -> str:
    title = " ".join((public.spec.title or public.spec.name).split())
    return re.sub(r"[\\`*_<>\[\]]", r"\\\g<0>", title)


def _how_to_check(public: Assignment, starters: Mapping[str, bytes]) -> bytes:
    languages = languages_of(public.spec)
    own = [f"`{path}`" for path in starters if language_of(path, languages) or is_notebook(path)]
    where = listing([one.title for one in languages], "or")
    if not own and public.spec.workspace:
        own = [f"`{path}`" for path in public.spec.submitted]
    if own:
        where = listing(own if len(own) <= 5 else [*own[:4], "the other source files"])
    return _lines(
        [
            "## Check your work",
            "",
            "1. Open this folder in a dev container or a codespace, as you must on Windows. Or, on "
            f"Linux or a Mac with Python 3.10 or later and the tools that `{_CONTAINER}` lists, run "
            f"`python3 -m venv .venv && . .venv/bin/activate && pip install -r {_REQUIREMENTS}`.",
            f"2. Write your code in {where}.",
            "3. Run `grader check`, and fix what it names first. Each push to GitHub is checked too.",
        ]
    )


def _ignored(files: Mapping[str, bytes]) -> bytes:
    """Returns the lines of a `.gitignore`, which must pass over no file that is handed out."""
    built = (path for path in files if is_built(path))
    given = (re.sub(r"[*?\[\\]", r"\\\g<0>", path) for path in built)
    kept = (f"{STARTER_HOME}/", f"{STARTER_HOME}/**", *given)
    return _lines([*_IGNORED, *(f"!/{path}" for path in kept), f"/{STARTER_HOME}/**/__pycache__/"])


def _container(public: Assignment, packages: str) -> bytes:
    settings = {
        "name": public.spec.name,
        "build": {"dockerfile": "Dockerfile", "context": "..", "args": {"PACKAGES": packages}},
        "remoteUser": "ubuntu",
    }
    return _lines([json.dumps(settings, indent=2)])


def _after(theirs: bytes, ours: bytes) -> bytes:
    return to_utf8(theirs).rstrip() + b"\n\n" + ours if theirs.strip() else ours


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")
