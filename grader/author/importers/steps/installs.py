"""Takes the commands that install things out of a shell line. What they name becomes a requirement."""

import itertools
import posixpath
import re
from collections.abc import Sequence

from packaging.requirements import InvalidRequirement, Requirement

from grader.author.importers import shell
from grader.author.importers.course import Course
from grader.author.importers.draft import Draft
from grader.author.importers.python_packages import requirements_in

_PIP = re.compile(r"(?:(?:python[\d.]* -m|uv) )?pip[\d.x]* (?:-\S+ )*install\b ?(.*)", re.DOTALL)
_APT = re.compile(r"apt(?:-get|itude)? (?:-\S+ )*(install )?(.*)", re.DOTALL)
_ENVIRONMENT = re.compile(
    r"python[\d.]* -m (?:venv|virtualenv|ensurepip)\b.*|(?:source|\.) \S*bin/activate|deactivate"
    r"|(?:(?:python[\d.]* -m )?pip[\d.]*|virtualenv|add-apt-repository|update-alternatives) .*"
    r"|chmod (?:-R )?(?:[ugoa]*\+[rwx]+|7[57][57]) .*"  # A workspace's files may all be run.
)
_OTHER_INSTALLERS = ("brew", "conda", "snap", "gem", "yum", "dnf", "apk", "dpkg")
_PIP_OPTIONS_WITH_VALUES = re.compile(r"-[ceift]|--(?:\S*index-url|editable|target|find-links)")
_MOST_SCRIPTS_DEEP = 2
_PIPS_OWN = ("pip", "setuptools", "wheel", "pytest")
_DO_NOTHING = ("true", ":", "echo", "[", "[[", "test", "set")


def without_installs(line: str, course: Course, draft: Draft, depth: int = 0) -> str:
    """Returns what is left of a line to run, and adds its requirements to the draft."""
    kept = []
    for part in shell.parts_of(line):
        text, has_installed = _without_script(part.text, course, draft, depth)
        for command in reversed(shell.commands_in(text)):
            words = _without_sudo(command.words)
            if _take(words, course, draft):
                text, has_installed = f"{text[: command.start]}true{text[command.end :]}", True
            elif words != command.words:
                rest = re.sub(r"^sudo(?: +-\S+)* +", "", text[command.start :])
                text = text[: command.start] + rest
        if not (has_installed and does_nothing(text)):
            kept.append(part._replace(text=text))
    return line.strip() if kept == shell.parts_of(line) else shell.joined(kept)


def _without_script(text: str, course: Course, draft: Draft, depth: int) -> tuple[str, bool]:
    """Takes the installs out of a script of the course's that a command starts.

    Returns the command, or the script's one remaining command, and whether nothing remains.
    """
    words = _without_sudo(shell.plain_words(text))
    words = words[1:] if words[:1] in (["sh"], ["bash"], ["source"], ["."]) else words
    path = posixpath.normpath(words[0]) if words else ""
    data = course.files.get(path, b"")
    is_script = re.match(rb"#!.*\b(?:ba|da)?sh\b", data) or (data and path.endswith(".sh"))
    if not is_script or depth > _MOST_SCRIPTS_DEEP:
        return text, False
    script = course.text(path)
    rest = without_installs(script, course, draft, depth + 1)
    if does_nothing(rest) and rest != script.strip():
        return "true", True
    parts = [one.text for one in shell.parts_of(rest) if not one.text.startswith("set -")]
    if len(words) == len(parts) == 1 and shell.plain_words(parts[0]):
        return parts[0], False
    if draft.workspace is not None:
        first = script.partition("\n")[0] if script.startswith("#!") else ""
        changed = script if rest == script.strip() else f"{first}\n{rest}\n"
        draft.workspace[path] = changed.encode()
    return text, False


def does_nothing(line: str) -> bool:
    """Says whether a line at most prints."""
    commands = shell.commands_in(line)
    return all(one.tool in _DO_NOTHING and not one.redirections for one in commands)


def _without_sudo(words: list[str]) -> list[str]:
    if words[:1] != ["sudo"]:
        return words
    return list(itertools.dropwhile(lambda word: word.startswith("-"), words[1:]))


def _take(words: Sequence[str], course: Course, draft: Draft) -> bool:
    """Says whether a command only readies the machine. If so, the draft gets what it names."""
    while words and re.match(r"\w+=", words[0]):
        words = words[1:]
    text = " ".join([posixpath.basename(words[0]), *words[1:]]) if words else ""
    if _PIP.fullmatch(text):
        _take_python_packages(words[words.index("install") + 1 :], course, draft)
    elif found := _APT.fullmatch(text):
        names = [one for one in found[2].split() if found[1] and re.fullmatch(r"\w[\w.+-]*", one)]
        draft.system_packages += [one for one in names if one not in draft.system_packages]
    elif text.partition(" ")[0] in _OTHER_INSTALLERS:
        _leave(f"`{text}` is not run. Install by hand what the tests need of it.", draft)
    else:
        return bool(_ENVIRONMENT.fullmatch(text))
    return True


def _take_python_packages(words: Sequence[str], course: Course, draft: Draft) -> None:
    names: list[str] = []
    rest = iter(words)
    for word in rest:
        if word in ("-r", "--requirement"):
            path = posixpath.normpath(next(rest, ""))
            if path in course.files:
                names += requirements_in(course, path)
        elif _PIP_OPTIONS_WITH_VALUES.fullmatch(word):
            next(rest, "")
        elif not word.startswith(("-", ".")):
            names.append(word)
    for name in names:
        try:
            is_wanted = Requirement(name).name.lower() not in _PIPS_OWN
        except InvalidRequirement:
            _leave(f"The package {name} has no name that a spec can list.", draft)
            continue
        if is_wanted and name not in draft.packages:
            draft.packages.append(name)


def _leave(sentence: str, draft: Draft) -> None:
    if sentence not in draft.not_carried_over:
        draft.not_carried_over.append(sentence)
