"""Picks the pictures for a report, and sets the reference's beside them."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import msgspec

from grader.errors import GraderError, SpecError
from grader.judge.check import BuiltSubmission, Check, ClassContext, Needs
from grader.judge.reference import built_reference
from grader.languages import languages_of
from grader.languages.language import Language
from grader.languages.prepare import reference_submission
from grader.results.pictures import Exhibit, Picture
from grader.run.options import PlayOptions

if TYPE_CHECKING:
    from grader.checks.pictures.runs import PictureRun

MAX_PICTURES, MAX_BYTES = 12, 3 << 20
"""For a student's public tests, and again for the hidden ones. The reference has as much."""
_NO_ROOM = "There is no room for more pictures."


class Pictures(Check):
    def needs(self) -> Needs:
        return Needs(reference=self.assignment.has_reference and self._is_about_drawing)

    def prepare(self, shared: ClassContext) -> None:
        if self.needs().reference:
            shared.once(_references_pictures)

    def exhibits(
        self, shared: ClassContext, work: BuiltSubmission, options: PlayOptions
    ) -> Iterator[Exhibit]:
        build = work.build
        assert build is not None
        draws = bool(build.language.drawing) and (
            self._is_about_drawing or _draws(build.language, build.sources.files.values())
        )
        if not (draws or any(map(self.spec.is_for_looking, self.spec.games))):
            return
        from grader.checks.pictures.runs import picture_runs

        reference = shared.once(_references_pictures) if self.needs().reference else {}
        seen = set[object]()
        try:
            runs = picture_runs(shared, work.submission, build, options, draws)
        except GraderError:  # The marks stand, and its words could quote a hidden test.
            yield Exhibit("The whole program", remark="Its pictures could not be collected.")
            return
        for run in _within_room(runs):
            due = reference.get(run.key, ())
            is_new = (run.pictures or due) and (run.pictures, due) not in seen
            if is_new or run.is_for_looking:
                seen.add((run.pictures, due))
                yield Exhibit(run.title, run.pictures, due, run.remark, run.printed, run.hidden)

    @functools.cached_property
    def _is_about_drawing(self) -> bool:
        """Says whether the reference or the tests use a library that draws."""
        setups = [call.setup.encode() for call in self.spec.calls]
        files = self.assignment.files.items()
        return any(
            _draws(one, [*setups, *(data for name, data in files if name.endswith(one.suffixes))])
            for one in languages_of(self.spec)
            if one.drawing
        )


def _draws(language: Language, sources: Iterable[bytes]) -> bool:
    return any(re.search(language.drawing.encode(), source) for source in sources)


def _references_pictures(shared: ClassContext) -> dict[object, tuple[Picture, ...]]:
    from grader.checks.pictures.runs import picture_runs

    try:
        build, submission = shared.once(built_reference), reference_submission(shared.assignment)
        runs = picture_runs(shared, submission, build, PlayOptions(), bool(build.language.drawing))
    except (SpecError, GraderError):
        return {}  # The tests stand without it, and `validate` says what is wrong.
    return {run.key: run.pictures for run in _within_room(runs)}


def _within_room(runs: list[PictureRun]) -> Iterator[PictureRun]:
    """Yields the runs, the public ones first, with the pictures for which there is room."""
    for is_hidden in (False, True):
        number, size, seen = 0, 0, set[object]()
        for run in (one for one in runs if one.hidden == is_hidden):
            if run.pictures in seen and not run.is_for_looking:
                yield run
                continue
            kept = []
            for picture in run.pictures:
                number, size = number + 1, size + len(msgspec.json.encode(picture))
                if number <= MAX_PICTURES and size <= MAX_BYTES:
                    kept.append(picture)
            if len(kept) < len(run.pictures):
                run = run._replace(pictures=(*kept,), remark=f"{run.remark} {_NO_ROOM}".strip())
            seen.add(run.pictures)
            yield run
