"""Follows a Gradescope autograder's `run_autograder` by its text, up to the start of its tests.

Commands that copy, move or remove files are played out on a map of Gradescope's folders, which shows
where the student's files and the course's end up. Any other command becomes a step of the setup. A
script that scores in its own way, or needs the network, is refused with its line.
"""

import posixpath
import re
from fnmatch import fnmatchcase

from grader.author.importers import shell
from grader.author.importers.course import Course
from grader.author.importers.draft import Draft
from grader.author.importers.steps.installs import without_installs
from grader.errors import InputError

SOURCE, SUBMISSION = "/autograder/source", "/autograder/submission"
_MAX_DEPTH = 4
_HERE_DOCUMENT = re.compile(r"""(?ms)<<-?\s*["']?(\w+)["']?([^\n]*)\n.*?^\s*\1$""")
_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")
_HARMLESS = (
    *("echo", "printf", "cat", "ls", "pwd", "tree", "date", "sleep", "exit", "true", ":"),
    *("[", "[[", "test", "for", "chmod", "chown", "dos2unix", "set", "which"),
)
_NEED_A_SERVICE = ("git", "curl", "wget", "ssh", "scp", "service", "systemctl", "docker")
_NEED_A_USER = ("su", "runuser", "adduser", "useradd")
_SHELLS = ("bash", "sh", "source", ".")
_OWN_RESULTS = (
    "this writes results.json in its own way, so its tests and their points cannot be known before "
    "a program is run. Only gradescope-utils' JSONTestRunner and jh61b's @GradedTest are carried over"
)


class OwnResults(InputError):
    """Raised where something other than JSONTestRunner gives the scores."""


class Script:
    """What the script has done by the time that it starts the tests. Its paths are Gradescope's."""

    def __init__(self, course: Course, draft: Draft) -> None:
        self._course, self._draft = course, draft
        self.files = {f"{SOURCE}/{path}": data for path, data in course.files.items()}
        self.handed_in: list[str] = []
        """Where it puts the student's files. A path may be a pattern."""
        self.steps: list[tuple[str, str]] = []
        """Its other commands, each with the folder in which it runs."""
        self.folder = "/autograder"
        self.runner = ""
        """The course's file that starts JSONTestRunner."""
        self._place = ("", 0)
        self._variables: dict[str, str] = {}
        self._stops_at_errors = False
        self._made = {SOURCE, SUBMISSION}
        self._origins: dict[str, str] = {}

    def follow(self, path: str, depth: int = 0) -> None:
        """Reads one of the course's scripts. Raises `InputError` for what cannot be carried over."""
        whole = self._course.text(path)
        if re.match(r"#!.*python", whole):
            self._start_tests(path)
            return
        text = _HERE_DOCUMENT.sub(lambda found: found[2] + "\n" * found[0].count("\n"), whole)
        at = 0
        for part in shell.parts_of(text):
            at = max(at, text.find(part.text, at))
            self._place = (path, text.count("\n", 0, at) + 1)
            if self.runner:
                self._check_after_tests(part.text)
            else:
                is_needed = part.is_needed and text[at + len(part.text) :].lstrip().startswith("&&")
                self._follow_part(part._replace(is_needed=is_needed), depth)
        if not (self.runner or depth):
            raise OwnResults(self._course.error(path, _OWN_RESULTS))

    def _error(self, cause: str) -> InputError:
        return self._course.error(self._place[0], cause, self._place[1])

    def _follow_part(self, part: shell.Part, depth: int) -> None:
        text = _VARIABLE.sub(lambda one: self._variables.get(one[1] or one[2], one[0]), part.text)
        text = without_installs(text, self._course, self._draft)
        others = [one for one in shell.commands_in(text) if not self._follow(one, depth)]
        if not others:
            if "results.json" in text and not self.runner:
                where = "{}:{}".format(*self._place)
                self._draft.not_carried_over.append(
                    f"{where} writes a result of its own. Here the tests decide."
                )
            return
        if self.runner:
            raise self._error("this both builds and starts the tests; give each a line of its own")
        if "results.json" in text or "/autograder/results" in text:
            raise OwnResults(self._error(_OWN_RESULTS))
        if "submission_metadata" in text:
            raise self._error("this reads submission_metadata.json, which only Gradescope has")
        goes_on = not (self._stops_at_errors or part.is_needed or text.endswith("|| true"))
        self.steps.append((self.folder, f"{text} || true" if goes_on else text))

    def _follow(self, command: shell.Command, depth: int) -> bool:
        """Does to the files what a command would. Returns False if it has to be run for each student."""
        words = command.words[1:] if command.tool in ("export", "time", "exec") else command.words
        words = words[2:] if words[:1] == ["timeout"] else words
        if not words or self._assign(words):
            return True
        tool, arguments = posixpath.basename(words[0]), [w for w in words[1:] if w[:1] != "-"]
        if tool in (*_NEED_A_SERVICE, *_NEED_A_USER):
            what = "the network or a service" if tool in _NEED_A_SERVICE else "another user"
            raise self._error(f"`{tool}` needs {what}, which tests do not have here")
        if tool == "set" and any(re.fullmatch(r"-\w*e\w*", one) for one in words[1:]):
            self._stops_at_errors = True
        if tool in ("cd", "pushd") and arguments:
            self.folder = self._path(arguments[0])
            return True
        if tool == "mkdir":
            self._made.update(map(self._path, arguments))
            return not all(self._path(one).startswith(f"{SOURCE}/") for one in arguments)
        if tool in ("cp", "mv", "rsync", "ln") and len(arguments) > 1:
            followed = [self._copy(one, arguments[-1]) for one in arguments[:-1]]
            return all(followed)
        if tool == "find" and SUBMISSION in self._path(arguments[0] if arguments else "."):
            self.handed_in.append(f"{SOURCE}/*")
            return bool({"cp", "mv"} & {*words}) or "-exec" not in words
        if tool == "rm":
            self._remove(arguments)
            return True
        if tool in _HARMLESS:
            targets = (name for how, name in command.redirections if ">" in how and "&" not in how)
            return all(name == "/dev/null" or "results" in name for name in targets)
        is_started_by_another = tool in _SHELLS or re.fullmatch(r"python[\d.]*", tool)
        script = arguments[0] if is_started_by_another and arguments else words[0]
        return self._follow_script(self._path(script), depth)

    def _assign(self, words: list[str]) -> bool:
        name, is_assignment, value = words[0].partition("=")
        if not (is_assignment and name.isidentifier() and len(words) == 1):
            return False
        if value in ("$(pwd)", "`pwd`", "$PWD"):
            self._variables[name] = self.folder
        elif not re.search(r"[$`]", value):
            self._variables[name] = value
        return True

    def _follow_script(self, path: str, depth: int) -> bool:
        path = path if path in self.files else f"{SOURCE}/{posixpath.relpath(path, self.folder)}"
        name = self._origins.get(path, path).removeprefix(f"{SOURCE}/")
        if name not in self._course.files:
            return False
        text = self._course.text(name)
        if name.endswith(".py"):
            if "JSONTestRunner" in text or "results.json" in text:
                self._start_tests(name)
            return bool(self.runner)
        if depth >= _MAX_DEPTH or not re.search(r"/autograder|run_tests", text):
            return False
        folder, place = self.folder, self._place
        self.follow(name, depth + 1)
        self._place = place
        if not self.runner:
            self.folder = folder
        return True

    def _start_tests(self, name: str) -> None:
        if "JSONTestRunner" not in self._course.text(name):
            raise OwnResults(self._course.error(name, _OWN_RESULTS))
        self.runner = name

    def _check_after_tests(self, text: str) -> None:
        for command in shell.commands_in(text):
            is_written = any(">" in how and "results" in name for how, name in command.redirections)
            if is_written or command.tool not in (*_HARMLESS, "cd", "rm", "cp", "mv", "popd", ""):
                raise self._error("this runs after the tests, and may change their scores")

    def _path(self, name: str) -> str:
        return shell.path_from(self.folder, name)

    def _matching(self, pattern: str) -> list[str]:
        return [
            one for one in self.files if fnmatchcase(one, pattern) or one.startswith(f"{pattern}/")
        ]

    def _remove(self, names: list[str]) -> None:
        for name in map(self._path, names):
            for path in self._matching(name):
                if path.count("/") == name.count("/") or "*" not in name:
                    del self.files[path]

    def _copy(self, name: str, to: str) -> bool:
        source, target = self._path(name), self._path(to)
        is_folder = to.endswith(("/", ".")) or target in self._made or target == "/autograder"
        is_folder = is_folder or any(one.startswith(f"{target}/") for one in self.files)
        if source == SUBMISSION or source.startswith(f"{SUBMISSION}/"):
            base = "*" if source == SUBMISSION or "$" in source else posixpath.basename(source)
            is_into = is_folder or "*" in base
            self.handed_in.append(posixpath.join(target, base) if is_into else target)
            return True
        if any(fnmatchcase(source, one) for one in self.handed_in if "*" not in one):
            return False
        if not (found := self._matching(source)):
            return False
        top = source if name.endswith("/.") or not is_folder else posixpath.dirname(source)
        for path in found:
            copy = shell.path_from(target, posixpath.relpath(path, top))
            self.files[copy], self._origins[copy] = self.files[path], self._origins.get(path, path)
        return True
