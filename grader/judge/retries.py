"""The one place that decides to grade a program again.

A pass is redone if its own games show that it cannot be trusted, and if its draws were unfair
while something that varies at home was held still. A program that lost something is then tried in
each other variant in which it may be meant: with other settings of its runtime, with its extra
prompts answered, or with one known mistake patched. The best variant counts. What it then passes, it
must pass with other values in its unset variables too.
"""

import dataclasses
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.judge.check import BuiltSubmission
from grader.judge.evidence import Evidence
from grader.judge.extra_prompts import ExtraPromptFinder, prompts_of
from grader.judge.fills import FillTest, with_losses, with_settings
from grader.languages.build import Build
from grader.languages.debugging import Fill, Refiller, Suspect, refiller_for
from grader.output.examples import make_example
from grader.results.findings import Examination, Example, Failure, Finding
from grader.results.questions import settled
from grader.run.options import PlayOptions
from grader.run.runner import Runner
from grader.run.transcript import Game, Transcript
from grader.spec.model import Spec
from grader.submission import Submission

_MAX_SAMPLES = 12


class RunVariant(NamedTuple):
    """One way to run a submission: which copy of it, and under which options."""

    work: BuiltSubmission
    options: PlayOptions = PlayOptions()
    patched_mistake: Failure | None = None
    """The mistake that this copy of the submission is without."""
    refilled: Build | None = None
    """The copy that is played in place of the work's own build."""

    @property
    def build(self) -> Build:
        assert self.work.build is not None
        return self.refilled or self.work.build

    def under(self, fill: Fill, refiller: Refiller) -> "RunVariant":
        """Returns this variant with its unset variables filled."""
        options = with_settings(self.options, fill.settings)
        return self._replace(options=options, refilled=refiller.whole_copy)


class GradingPass(NamedTuple):
    """What came of taking one variant through all the checks."""

    examination: Examination
    samples: Sequence[Transcript]
    """Games that a terminal would show just so, the longest first."""
    disagrees: bool
    was_hurried: bool
    variant: RunVariant
    evidence: Evidence
    played: Sequence[Transcript] = ()
    """The games of the program itself, and its calls."""

    @property
    def lost(self) -> list[str]:
        return [
            check
            for check, one in self.examination.findings.items()
            if settled(one).status != "pass"
        ]

    @property
    def lost_draws(self) -> set[str]:
        return self.evidence.draw_checks.intersection(self.lost)


def best_pass(
    work: BuiltSubmission,
    grade_with: Callable[[RunVariant], GradingPass],
    compile_copy: Callable[[Submission], BuiltSubmission],
) -> GradingPass:
    """Grades the work, and then each variant that may do better. Returns the pass that counts."""
    variant, best = _trusted_pass(RunVariant(work), grade_with)
    if best.lost_draws and (varied := _with_more_chance(variant)):
        varied, other = _trusted_pass(varied, grade_with)
        # Fair draws play more of the program, so that pass counts even if it loses more.
        if best.lost_draws.difference(other.lost) or len(other.lost) <= len(best.lost):
            variant, best = varied, other
    for vary in variations(compile_copy):
        if not (best.lost and best.samples):
            break
        if (varied := vary(variant, best.samples)) is None:
            continue
        varied, other = _trusted_pass(varied, grade_with)
        if varied.patched_mistake:
            best = _charged_for_patch(best, other, varied.patched_mistake, variant.build.spec)
        elif len(other.lost) < len(best.lost):
            variant, best = varied, other
        elif len(other.lost) == len(best.lost):
            variant = varied  # It may take two changes together to help.
    return _under_other_fills(best, grade_with)


def _with_more_chance(variant: RunVariant, _: object = None) -> RunVariant | None:
    settings = tuple(variant.build.settings_for_chance())
    return variant._replace(options=with_settings(variant.options, settings)) if settings else None


def _under_other_fills(
    best: GradingPass, grade_with: Callable[[RunVariant], GradingPass]
) -> GradingPass:
    """Adds what each fill loses. A variable that has changed the verdict once is filled no more."""
    variant, findings = best.variant, best.examination.findings
    # After a memory error, any value may be read by mistake.
    has_memory_error = any(
        findings[one].failures for one in variant.build.spec.checked_by("memory")
    )
    if has_memory_error or len(best.lost) == len(findings):
        return best
    refiller = refiller_for(variant.build)
    if refiller is None:
        return best
    fill_test = FillTest(refiller, variant.options, best.played, best.evidence)
    if not fill_test.is_needed():
        return best
    usual = best.lost
    charged: list[Suspect] = []
    for whole_fill in refiller.fills:
        suspects = [one for one in refiller.suspects() if one not in charged]
        fill = refiller.narrowed(whole_fill, suspects) if charged else whole_fill
        game = fill_test.game_changed_by(fill, refiller.control if charged else refiller.quick_copy)
        if game is None:
            continue
        _, other = _trusted_pass(variant.under(fill, refiller), grade_with)
        if other.lost == usual:
            continue
        culprits = fill_test.culprits(whole_fill, game, suspects)
        best = best._replace(
            examination=with_losses(best.examination, other.examination, fill, culprits)
        )
        if not culprits:
            break
        charged += culprits
    return best


def variations(
    compile_copy: Callable[[Submission], BuiltSubmission],
) -> list[Callable[[RunVariant, Sequence[Transcript]], RunVariant | None]]:
    """Returns functions that each change one thing in a variant, if its games give a reason to."""

    def with_other_settings(variant: RunVariant, _: object) -> RunVariant | None:
        settings = tuple(variant.build.other_settings())
        if not settings:
            return None
        return variant._replace(options=with_settings(variant.options, settings))

    def with_extra_prompts(variant: RunVariant, games: Sequence[Transcript]) -> RunVariant | None:
        spec = variant.build.spec
        typed = [
            one for one in games if one.outputs and one.game.piped is None and not one.game.hidden
        ]
        finder = ExtraPromptFinder(variant.build.executable, prompts_of(spec), spec.answers)
        if not (typed and spec.has_wording):  # With no prompts to go by, each would look extra.
            return None
        options = finder.find(variant.options, typed[:_MAX_SAMPLES])
        return None if options == variant.options else variant._replace(options=options)

    def with_a_patched_copy(variant: RunVariant, _: object) -> RunVariant | None:
        patched = variant.build.language.repairs.patch(variant.work.submission)
        if patched is None or not (work := compile_copy(patched.submission)).is_built:
            return None
        return RunVariant(work, variant.options, patched.mistake)

    return [with_other_settings, with_extra_prompts, with_a_patched_copy]


def variant_that_gave(
    example: Example,
    game: Game,
    work: BuiltSubmission,
    compile_copy: Callable[[Submission], BuiltSubmission],
) -> RunVariant:
    """Returns the variant in which a game goes as in the example, or else the usual one."""

    def play(variant: RunVariant) -> Transcript:
        with Runner(variant.build.executable, variant.options) as program:
            return program.play(game)

    def is_alike(played: Transcript) -> bool:
        turns = make_example(played, {}, "", "").turns[-2:]
        return [one.printed for one in turns] == [one.printed for one in example.turns[-2:]]

    variants = [RunVariant(work)]
    usual = play(variants[0])
    if is_alike(usual):
        return variants[0]
    for vary in _with_more_chance, *variations(compile_copy):
        for varied in filter(None, [vary(variant, [usual]) for variant in variants]):
            if is_alike(play(varied)):
                return varied
            variants.append(varied)
    if (refiller := refiller_for(variants[0].build)) is None:
        return variants[0]
    refilled = (variant.under(fill, refiller) for variant in variants for fill in refiller.fills)
    return next((variant for variant in refilled if is_alike(play(variant))), variants[0])


def _trusted_pass(
    variant: RunVariant, grade_with: Callable[[RunVariant], GradingPass]
) -> tuple[RunVariant, GradingPass]:
    """Grades a variant, and again if need be: at the terminal if bulk play misled, and with whole
    limits if a game was hurried.
    """
    while True:
        done, options = grade_with(variant), variant.options
        safer = dataclasses.replace(
            options,
            in_bulk=options.in_bulk and not done.disagrees,
            saves_time=options.saves_time and not done.was_hurried,
        )
        if safer == options:
            return variant, done
        variant = variant._replace(options=safer)


def _charged_for_patch(
    as_written: GradingPass, patched: GradingPass, mistake: Failure, spec: Spec
) -> GradingPass:
    """Returns the patched copy's pass if that did better, less the cost of the mistake.

    The mistake costs the wording item; where there is none, the items that it spoilt.
    """
    if not (spoilt := [check for check in as_written.lost if check not in patched.lost]):
        return as_written
    seen = [
        f for check in spoilt for f in as_written.examination.findings[check].failures if f.length
    ]
    shortest = min(seen, key=lambda one: (one.hidden, one.length), default=Failure(""))
    mistake = replace(mistake, example=shortest.example, hidden=shortest.hidden)
    wording, findings = spec.item_checking("wording"), patched.examination.findings
    charged = {
        check: Finding("fail", (mistake, *findings[check].failures))
        for check in (wording.checks if wording else spoilt)
    }
    return patched._replace(examination=replace(patched.examination, findings=findings | charged))
