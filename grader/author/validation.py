"""Proves a spec: on its references, on its sample programs, and on faults planted in the reference."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.author.mutants import mutants
from grader.author.recording import recording
from grader.batch.grading import grade_intake
from grader.batch.machine import own_machine
from grader.batch.pool import default_jobs
from grader.batch.programs import examiner_for
from grader.batch.scratch import run_folder
from grader.batch.settings import Settings
from grader.intake.collect import read_class
from grader.languages import language_for, language_of, languages_of
from grader.languages.prepare import reference_submission
from grader.report import wording
from grader.results.overrides import Overrides
from grader.results.stored import StudentResult
from grader.spec.assignment import Assignment
from grader.spec.document import Document
from grader.spec.model import Recorded
from grader.spec.yaml_mapping import Points, YamlMapping
from grader.submission import Intake, SourceFile, Submission
from grader.text import count, decode, listing, to_utf8

FORMAT = 1
SEEDS = (0, 1, 2)


class ExpectedVerdict(YamlMapping, frozen=True, kw_only=True):
    score: Points
    fails: tuple[str, ...] = ()


class Samples(YamlMapping, frozen=True, kw_only=True):
    format: int
    programs: dict[str, ExpectedVerdict]


class Equivalent(YamlMapping, frozen=True, kw_only=True):
    """Changed lines of the reference that no rule of the assignment can tell from the original."""

    why: str
    lines: tuple[str, ...]


class Equivalents(YamlMapping, frozen=True, kw_only=True):
    format: int
    same: tuple[Equivalent, ...]


class Proof(NamedTuple):
    holds: bool | None
    """None if it could not be tried."""
    text: str


class Validator:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._spec = assignment, assignment.spec
        self._folder = assignment.path.parent
        self._machine = own_machine(assignment, sandbox=True)

    def prove(self) -> Iterator[Proof]:
        """Yields what holds of the spec and what does not, on its references and samples."""
        yield Proof(
            True,
            f"The spec loads: {count(len(self._spec.rubric), 'item')}, {self._spec.max_score:g} points.",
        )
        # A check may find a fault in the spec only as it prepares.
        with (
            run_folder() as scratch,
            examiner_for(self._assignment, self._machine, 0, scratch) as examiner,
        ):
            remarks = examiner.remarks()
        yield from (Proof(False if one.is_error else None, one.text) for one in remarks)
        if self._assignment.has_reference:
            yield from self._references()
            yield from self._recording()
        elif self._spec.reference is None or self._assignment.is_bundled:
            # Bundled specs are installed without theirs.
            yield Proof(
                None, "No reference is at hand, so nothing shows that full marks can be had."
            )
        else:
            yield Proof(False, f"The reference is missing: {self._spec.reference}")
        if self._spec.samples and (self._folder / self._spec.samples).is_dir():
            yield from self._samples(self._folder / self._spec.samples)

    def hunt_mutants(self) -> Iterator[Proof]:
        """Plants faults in the reference, and yields a failed proof for each that no test catches."""
        if self._spec.programs and self._assignment.has_reference:
            for own in map(self._assignment.for_program, self._spec.programs):
                if own.has_reference:
                    yield from Validator(own).hunt_mutants()
            return
        reference = reference_submission(self._assignment)
        name, source = reference.files[0].name, decode(to_utf8(reference.files[0].data))
        language = language_for(name, self._spec)
        planted = list(mutants(source, language))
        copies = [
            replace(self._reference(one.source.encode()), id=str(n))
            for n, one in enumerate(planted)
        ]
        graded = [
            (m, s) for m, s in zip(planted, self._grade(copies), strict=True) if not s.compiler_log
        ]
        survivors = [
            mutant for mutant, student in graded if student.has_error or _has_full_marks(student)
        ]
        equivalent = self._equivalent_mutants()
        unexplained = [mutant for mutant in survivors if mutant.name not in equivalent]
        for mutant in unexplained:
            yield Proof(False, f"No test catches this:\n{mutant.diff(name)}")
        yield Proof(
            not unexplained,
            f"Of {count(len(graded), 'mutant')}, {len(graded) - len(survivors)} are caught, "
            f"{len(survivors) - len(unexplained)} are on record as equivalent, and {len(unexplained)} survive.",
        )

    def _equivalent_mutants(self) -> set[str]:
        """Returns the names of the mutants that are on record as behaving like the reference."""
        path = (self._folder / str(self._spec.reference)).with_name("equivalent-mutants.yaml")
        if not path.exists():
            return set()
        groups = Document(path).read(Equivalents, FORMAT).same
        return {line for group in groups for line in group.lines}

    def _grade(self, submissions: Sequence[Submission], seed: int = 0) -> tuple[StudentResult, ...]:
        settings = Settings(seed, default_jobs(), release_hidden=True, hints=False)
        intake = Intake(tuple(submissions))
        return grade_intake(self._assignment, self._machine, intake, settings).students

    def _reference(self, source: bytes | None = None) -> Submission:
        """Returns the reference as a submission. Where students write tests, its own lie beside it."""
        reference = reference_submission(self._assignment, source)
        if reference.tests:
            return reference
        beside = sorted((self._folder / str(self._spec.reference)).parent.glob("*"))
        tests = (
            SourceFile(one.name, one.read_bytes())
            for one in beside
            if self._spec.is_own_test(one.name)
        )
        return replace(reference, tests=tuple(tests))

    def _references(self) -> Iterator[Proof]:
        """Grades the reference, and its namesakes in the other languages that the spec takes."""
        first = self._reference()
        path = self._folder / str(self._spec.reference)
        others = [
            p
            for p in sorted(path.parent.glob(f"{path.stem}.*"))
            if p != path
            and not self._assignment.reference_files
            and language_of(p.name, languages_of(self._spec))
        ]
        references = [replace(first, id=path.name)] + [
            replace(
                first, id=p.name, files=(SourceFile(p.name, p.read_bytes()),), programs=(p.name,)
            )
            for p in others
        ]
        for runs in zip(*(self._grade(references, seed) for seed in SEEDS), strict=True):
            imperfect = [
                (seed, student)
                for seed, student in zip(SEEDS, runs, strict=True)
                if not _has_full_marks(student)
            ]
            if imperfect:
                yield from _lost_items(*imperfect[0])
            else:
                yield Proof(True, f"{runs[0].id} gets full marks with {len(SEEDS)} seeds.")
                if self._spec.model:
                    yield from _remarks(runs[0], is_first=runs[0].id == path.name)

    def _recording(self) -> Iterator[Proof]:
        if self._spec.recorded:
            path = self._folder / self._spec.recorded
            stored = Document(path).read(Recorded, FORMAT) if path.exists() else None
            fresh = recording(self._assignment)
            usual = tuple(game for game in fresh.games if not game.spare)
            is_fresh = stored in (fresh, replace(fresh, games=usual))
            advice = (
                "is up to date"
                if is_fresh
                else f"is out of date; run `grader record {self._folder} --generated`"
            )
            yield Proof(is_fresh, f"{self._spec.recorded} {advice}.")

    def _samples(self, folder: Path) -> Iterator[Proof]:
        expected = (
            Document(folder.with_name(f"{folder.name}.expected.yaml"))
            .read(Samples, FORMAT)
            .programs
        )
        submissions = read_class(
            folder, self._spec, Overrides(), course=self._assignment.course
        ).submissions
        problems = [
            f"{name} has a verdict on record, but no program."
            for name in expected.keys() - {s.id for s in submissions}
        ]
        for seed in SEEDS:
            for student in self._grade(submissions, seed):
                failed = [item.id for item in student.items if item.status == "fail"]
                wanted = expected.get(student.id)
                if (
                    wanted is None
                    or student.score != wanted.score
                    or set(failed) != set(wanted.fails)
                ):
                    got = f"{wording.points(student.score)}, failing {listing(failed) or 'nothing'}"
                    problems.append(
                        f"{student.id} gets {got}, with seed {seed}; that is not its verdict on record."
                    )
        yield from (Proof(False, problem) for problem in problems)
        if not problems:
            yield Proof(
                True,
                f"{count(len(submissions), 'sample')} get their verdicts with {len(SEEDS)} seeds.",
            )


def _lost_items(seed: int, student: StudentResult) -> Iterator[Proof]:
    """Yields a failed proof for each item that a reference does not pass."""
    for item in student.items:
        if item.status not in ("fail", "error") and not item.is_undecided:
            continue
        if item.failures:
            first = item.failures[0]
            why, caption = first.summary, first.example.caption if first.example else ""
        else:
            why, caption = wording.why_unchecked(item), ""
        yield Proof(
            False, f'{student.id} does not pass "{item.id}" with seed {seed}: {why} {caption}'
        )


def _remarks(student: StudentResult, is_first: bool) -> Iterator[Proof]:
    """Yields what a model's author should know of a reference's games, though they cost it nothing."""
    played = next((item.detail for item in student.items if ", which try " in item.detail), "")
    if is_first and played:
        is_whole = ", which try all " in played
        advice = (
            "" if is_whole else ", and more may be left. With a coarser case(), all could be played"
        )
        yield Proof(is_whole or None, f"The model plays {played}{advice}.")
    remarks = (
        *student.doubts,
        *(one.text for one in student.notes if one.id == "stand-in-secrets"),
    )
    yield from (Proof(None, f"{student.id}: {remark}") for remark in remarks)


def _has_full_marks(student: StudentResult) -> bool:
    return all(item.status == "pass" or item.awaits_marking for item in student.items)
