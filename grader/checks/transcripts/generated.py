"""`generate`: games in which the reference gives the right output."""

from collections.abc import Collection

from msgspec.structs import replace

from grader.checks.transcripts.cases import TestCase
from grader.checks.transcripts.oracle import GeneratedCase, Oracle
from grader.checks.transcripts.plan import plan_games
from grader.checks.transcripts.reference_checks import check_reference
from grader.checks.transcripts.transcript_tests import TranscriptTests
from grader.judge.check import (
    BuildReference,
    Check,
    ClassContext,
    Needs,
    RunContext,
    with_keys,
)
from grader.judge.fault_loop import record_faults
from grader.judge.faults import Reviewed, ReviewedCase
from grader.judge.packing import Packer
from grader.run.program import Program
from grader.run.transcript import Transcript
from grader.spec.assignment import Assignment
from grader.spec.consistency import file_problems, item_problems
from grader.spec.document import MAX_BYTES, Problems
from grader.spec.input_checks import InputChecker
from grader.spec.model import Recorded, Spec


class Generated(Check):
    plays_the_program = True

    def problems(self) -> Problems:
        for index, generator in enumerate(self.spec.generate):
            place, checker = ("generate", index), InputChecker(self.spec.secret)
            yield from item_problems(self.spec, generator.item, (*place, "item"))
            yield from file_problems(generator.files, (*place, "files"))
            for key, listed in ("arguments", generator.arguments), ("inputs", generator.inputs):
                for number, one in enumerate(listed):
                    yield from checker.problems(one, (*place, key, number))

    def decides(self) -> Collection[str]:
        return [generator.item for generator in self.spec.generate]

    def needs(self) -> Needs:
        return Needs(reference=bool(self.spec.generate))

    def replayed_by(self) -> Collection[str]:
        return ["memory", "leaks"] if self.spec.generate else []

    def record(self, recorded: Recorded, build_reference: BuildReference) -> Recorded:
        """Records the published games, and spare ones if the file has room for them."""
        from grader.spec.write import to_yaml  # Grading need not wait for this import.

        if not (self.spec.generate and self.assignment.has_reference):
            return recorded
        with build_reference() as reference:
            oracle = Oracle(reference, self.assignment, seed=0)
            tests = [case.test for case in oracle.published()]
            check_reference(self.assignment, reference, tests)
            spares = [replace(case.test.scripted, spare=True) for case in oracle.spares()]
        games = [test.scripted for test in tests]
        if len(to_yaml({"games": [*games, *spares]}).encode()) < MAX_BYTES // 2:
            games += spares
        return replace(recorded, games=tuple(games))

    def publish(
        self, copy: Assignment, recorded: Recorded, build_reference: BuildReference
    ) -> Assignment:
        """Puts the public recorded games in place of the generators."""
        public = (game for game in recorded.games if not game.hidden)
        return with_keys(
            copy,
            games=(*copy.spec.games, *public),
            generate=(),
            generated_in_advance=self.spec.generated_in_advance or bool(recorded.games),
        )

    def pack(self, spec: Spec, packer: Packer) -> Spec:
        if not self.assignment.has_reference:
            return replace(spec, generate=())
        generators = (replace(one, files=packer.add_test_files(one.files)) for one in spec.generate)
        return replace(spec, generate=tuple(generators))

    def prepare(self, shared: ClassContext) -> None:
        shared.once(plan_games)

    def play(self, play: RunContext) -> None:
        all_tests = play.once(TranscriptTests)
        undrawn_items = all_tests.play((case.test, case) for case in all_tests.plan.generated)
        # A program that cannot draw the usual secrets is played with those that it can.
        for item in sorted(undrawn_items):
            if all_tests.plan.oracle and (own := all_tests.own_secrets):
                all_tests.play(
                    (case.test, case) for case in all_tests.plan.oracle.cases_with(item, own)
                )

    def judge(self, play: RunContext) -> None:
        all_tests = play.once(TranscriptTests)
        games = [one for one in all_tests.played if one.case]
        all_tests.observe(games)
        reviewed = (
            _reviewed(all_tests, one.case, one.test, one.transcript) for one in games if one.case
        )
        record_faults(play.program, play.verdict, reviewed)
        for item in dict.fromkeys(one.test.item for one in games):
            if play.verdict.has_failed(item) and _passes_only_published(item, all_tests):
                play.verdict.concern(
                    f'Passes every published game of "{item}", and fails most others. Look for a '
                    "table of the published answers."
                )


def _reviewed(
    all_tests: TranscriptTests, case: GeneratedCase, test: TestCase, played: Transcript
) -> Reviewed:
    """Returns a generated game with its review, and with the means to shrink it."""

    def play_case(program: Program, other: GeneratedCase) -> Reviewed:
        steered = other.test.under(played.game.chance)
        return all_tests.reviewed(steered, program.play_all([steered.game])[0])

    assert all_tests.plan.oracle is not None
    plain = all_tests.reviewed(test, played)
    return ReviewedCase(
        played,
        plain.review,
        plain.explain,
        case=case,
        shrink_case=all_tests.plan.oracle.shrink,
        play_case=play_case,
    )


def _passes_only_published(item: str, all_tests: TranscriptTests) -> bool:
    """Returns whether every published game of the item is right, and most others are wrong."""
    published: list[bool] = []
    others: list[bool] = []
    for test, game, case in (one for one in all_tests.played if one.test.item == item):
        is_published = not test.game.hidden and (case is None or case.is_published)
        is_wrong = any(
            one.check == item and not one.question for one in all_tests.faults(test, game)
        )
        if is_published:
            published.append(is_wrong)
        else:
            others.append(is_wrong)
    return bool(published) and not any(published) and sum(others) > max(len(others) // 2, 2)
