"""Makes games of the steps that only compile a student's program and run it."""

import posixpath
import re
from typing import NamedTuple

from grader.author.importers import shell
from grader.author.importers.course import Course
from grader.author.importers.draft import WORKSPACE, Draft
from grader.author.importers.hand_in import language_among
from grader.author.importers.steps.programs import Program, compiled_by, is_compile, run_of
from grader.spec.project_paths import is_build_file, is_built, is_named_as_test
from grader.spec.tests import Defaults, Expected, FileFrom, ScriptedGame

_MOST_DATA_FILES = 20
_NO_DATA = re.compile(
    r"(?i)(?:^|/)(?:\.|readme|licen[sc]e|requirements)"
    r"|\.(?:md|rst|pdf|docx?|pptx?|png|jpe?g|gif|svg|iml|toml|lock|sh|bat|h|hpp|jar|ipynb)$"
)
_PLAIN_NAME = re.compile(r"\w[\w .-]*")
_STARTS_PROGRAMS = re.compile(r"\b(?:subprocess|pytest|os\.popen|ProcessBuilder)\b")


class GameStep(NamedTuple):
    test: ScriptedGame
    program: Program


class GameMaker:
    """Follows which programs the steps have compiled."""

    def __init__(self, course: Course, language: str | None) -> None:
        self._course, self._language = course, language
        self._built: dict[str, Program] = {}
        self._programs: list[Program] = []
        self._data = [path for path, data in course.files.items() if _is_data(path, data)]

    def compile(self, line: str) -> bool:
        """Notes what a line compiles, and says whether that is all that it does."""
        return self._follow(shell.parts_of(line)) is not None

    def game(self, name: str, line: str, given: str, expect: Expected | None) -> GameStep | None:
        """Returns the game that a line amounts to, if one does. It notes what the line compiles."""
        *before, last = shell.parts_of(line)
        folder = self._follow(before)
        run = None if folder is None else run_of(last.text, folder, self._built, self._course)
        if run is None:
            self._follow([last], folder or "")
            return None
        if not self._can_play(run.program, is_at_top=folder in ("", ".")):
            return None
        if any(
            "/" in one and posixpath.normpath(one) in self._course.files for one in run.arguments
        ):
            return None
        test = ScriptedGame(
            name=name,
            program=run.program.path,
            arguments=tuple(run.arguments),
            input=given if run.input is None else run.input,
            expect=expect or Expected(contains=""),
        )
        return GameStep(test, run.program)

    def keep(self, game: GameStep) -> None:
        self._programs.append(game.program)

    def finish(self, draft: Draft) -> None:
        """Gives the draft what all its games have in common."""
        if not self._programs:
            return
        files = {one: FileFrom(path=f"{WORKSPACE}/{one}") for one in self._data if "/" not in one}
        draft.keys["defaults"] = Defaults(exit_status=0, files={**files})
        draft.flags = list(self._programs[0].flags)
        draft.submit(path for one in self._programs for path in one.sources)

    def _follow(self, parts: list[shell.Part], folder: str = "") -> str | None:
        """Returns the folder in which these parts end; None if they do more than compile."""
        is_plain = True
        for part in parts:
            words = shell.plain_words(part.text)
            if words[:1] == ["cd"] and len(words) == 2:
                folder = shell.path_from(folder, words[1])
            elif made := compiled_by(part.text, folder, self._course):
                self._built |= made
            elif words[:1] != ["mkdir"]:
                is_plain = False
                if is_compile(part.text) or words[:1] in (["make"], ["cp"], ["mv"], ["rm"]):
                    self._built.clear()  # It may have replaced any of them.
        return folder if is_plain else None

    def _can_play(self, program: Program, is_at_top: bool) -> bool:
        """Says whether a game would build a program as the course does, and give it the same files."""
        flags = self._programs[0].flags if self._programs else program.flags
        if language_among([program.path]) != self._language or {*flags} != {*program.flags}:
            return False
        if _has_a_double(program.path, self._course):
            return False
        text = self._course.text(program.path) if program.path in self._course.files else ""
        # A game's folder is flat. Files among the tests are for the steps, unless the program names them.
        data = [
            one for one in self._data if one in text or "/" not in one or not is_named_as_test(one)
        ]
        is_flat = all(map(_PLAIN_NAME.fullmatch, data)) and len(data) <= _MOST_DATA_FILES
        return (
            is_flat and (is_at_top or not data) and not starts_programs(program.path, self._course)
        )


def starts_programs(path: str, course: Course) -> bool:
    """Says whether a source runs others, as a course's own checker does."""
    return path in course.files and bool(_STARTS_PROGRAMS.search(course.text(path)))


def _has_a_double(path: str, course: Course) -> bool:
    """Says whether another file declares a Java program's class. A game would compile both."""
    name = re.escape(posixpath.basename(path).removesuffix(".java"))
    others = (course.text(one) for one in course.find("*.java") if one != path)
    return any(re.search(rf"(?m)^(?:public )?class {name}\b", text) for text in others)


def _is_data(path: str, data: bytes) -> bool:
    is_code = language_among([path]) or is_build_file(path) or is_built(path, data)
    return not (is_code or _NO_DATA.search(path))
