"""Chooses the files of a Gradescope autograder that go into the workspace, which students get."""

import posixpath
import re
from collections.abc import Collection, Mapping

from grader.author.importers.course import text_of
from grader.author.importers.draft import Draft
from grader.languages import language_of
from grader.spec.project_paths import is_build_file, is_built, steers_pytest

_GRADESCOPES_OWN = re.compile(
    r"(?i)run_autograder|setup\.sh|requirements\.txt|Pipfile.*|Dockerfile|LICENSE.*|\.git.*"
    r"|deploy_key.*|id_(?:rsa|ed25519).*|ssh_config|results\.json|.*\.pyc"
)
_KEPT_IF_NAMED = re.compile(
    r"(?i).*\.(?:py|sh|md|pdf|docx|pptx|ipynb|zip|tar|gz|tgz)$|.*sol(?:ution|n)"
)


def needed_files(
    files: Mapping[str, bytes], tests: Collection[str], draft: Draft, runner: str
) -> dict[str, bytes]:
    """Returns the files that tests may need. Gradescope shows students none, so the rest stay out."""
    names = {posixpath.basename(one) for one in draft.submitted}
    # A program that was left in the folder must not stand in for one that fails to build.
    outputs = {"a.out", *re.findall(r"-o +(?:\S*/)?([\w.-]+)", " ".join(draft.setup))}
    rest = {
        path: data
        for path, data in files.items()
        if path in tests
        or not (path == runner or _GRADESCOPES_OWN.fullmatch(posixpath.basename(path)))
        if not steers_pytest(path) or "gradescope_utils" in path
        if not (is_built(path, data) and posixpath.basename(path) in outputs)
    }

    def is_doubtful(path: str) -> bool:
        is_an_attempt = posixpath.basename(path) in names or path in draft.submitted
        is_a_package = path.endswith("__init__.py")
        return is_an_attempt or (
            bool(_KEPT_IF_NAMED.match(path)) and not is_a_package and "gradescope_utils" not in path
        )

    kept = {path for path in rest if path in tests or not is_doubtful(path)}
    while True:
        read = (
            one for one in kept if language_of(one) or is_build_file(one) or one.endswith(".sh")
        )
        words = {
            *re.findall(r"[\w-]+", "\n".join([*draft.setup, *(text_of(rest[one]) for one in read)]))
        }
        named = {
            path
            for path in rest.keys() - kept
            if _is_named(path, words, names) and path not in draft.submitted
        }
        if not named:
            return {path: data for path, data in rest.items() if path in kept}
        kept |= named


def _is_named(path: str, words: Collection[str], submitted: Collection[str]) -> bool:
    folder, name = posixpath.split(path)
    if name in submitted:
        return posixpath.basename(folder) in words
    return name.partition(".")[0] in words or (
        not name.endswith((".py", ".zip")) and folder in words
    )
