"""The one place that decides to play a program again.

A playing is redone if its own games show that it cannot be trusted. One that lost something is
then tried under each other way in which the program may be meant, and the best way counts.
What it then passes, it must pass with other values in its unset variables too.
"""

import dataclasses
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.judge.check import BuiltSubmission
from grader.judge.evidence import Evidence
from grader.judge.extra_prompts import ExtraPromptFinder, prompts_of
from grader.judge.fills import FillTrial, with_losses, with_settings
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
    work: BuiltSubmission
    options: PlayOptions = PlayOptions()
    mended: Failure | None = None
    """The mistake that this copy of the submission is without."""
    refilled: Build | None = None
    """The copy that is played in place of the work's own build."""

    @property
    def build(self) -> Build:
        assert self.work.build is not None
        return self.refilled or self.work.build

    def under(self, fill: Fill, refiller: Refiller) -> "RunVariant":
        options = with_settings(self.options, fill.settings)
        return self._replace(options=options, refilled=refiller.whole_copy)


class GradingPass(NamedTuple):
    examination: Examination
    samples: Sequence[Transcript]
    """Games that a terminal would show just so, the longest first."""
    disagrees: bool
    was_hurried: bool
    way: RunVariant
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


def best_attempt(
    work: BuiltSubmission,
    attempt: Callable[[RunVariant], GradingPass],
    compile_copy: Callable[[Submission], BuiltSubmission],
) -> GradingPass:
    way, best = _trusted(RunVariant(work), attempt)
    for vary in variations(compile_copy):
        if not (best.lost and best.samples):
            break
        if (varied := vary(way, best.samples)) is None:
            continue
        varied, other = _trusted(varied, attempt)
        if varied.mended:
            best = _charged_for_mending(best, other, varied.mended, way.build.spec)
        elif len(other.lost) < len(best.lost):
            way, best = varied, other
        elif len(other.lost) == len(best.lost):
            way = varied  # It may take two changes together to help.
    return _under_other_fills(best, attempt)


def _under_other_fills(
    best: GradingPass, attempt: Callable[[RunVariant], GradingPass]
) -> GradingPass:
    """Adds what each fill loses. A variable that has changed the verdict once is filled no more."""
    way, findings = best.way, best.examination.findings
    # After a memory error, any value may be read by mistake.
    has_memory_error = any(findings[one].failures for one in way.build.spec.checked_by("memory"))
    refiller = (
        None if has_memory_error or len(best.lost) == len(findings) else refiller_for(way.build)
    )
    if refiller is None:
        return best
    trial = FillTrial(refiller, way.options, best.played, best.evidence)
    if not trial.is_needed():
        return best
    usual, charged = best.lost, list[Suspect]()
    for whole_fill in refiller.fills:
        suspects = [one for one in refiller.suspects() if one not in charged]
        fill = refiller.narrowed(whole_fill, suspects) if charged else whole_fill
        game = trial.game_changed_by(fill, refiller.control if charged else refiller.quick_copy)
        if game is None:
            continue
        _, other = _trusted(way.under(fill, refiller), attempt)
        if other.lost == usual:
            continue
        culprits = trial.culprits(whole_fill, game, suspects)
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
    """Each changes one thing about a way, if these games give a reason to."""

    def with_other_settings(way: RunVariant, _: object) -> RunVariant | None:
        settings = tuple(way.build.other_settings())
        return (
            way._replace(options=dataclasses.replace(way.options, settings=settings))
            if settings
            else None
        )

    def with_asides(way: RunVariant, games: Sequence[Transcript]) -> RunVariant | None:
        spec = way.build.spec
        typed = [
            one for one in games if one.outputs and one.game.piped is None and not one.game.hidden
        ]
        finder = ExtraPromptFinder(way.build.executable, prompts_of(spec), spec.answers)
        options = finder.find(way.options, typed[:_MAX_SAMPLES]) if typed else way.options
        return None if options == way.options else way._replace(options=options)

    def with_a_mended_copy(way: RunVariant, _: object) -> RunVariant | None:
        mended = way.build.language.patch(way.work.submission)
        if mended is None or not (work := compile_copy(mended.submission)).is_built:
            return None
        return RunVariant(work, way.options, mended.mistake)

    return [with_other_settings, with_asides, with_a_mended_copy]


def way_that_gave(
    example: Example,
    game: Game,
    work: BuiltSubmission,
    compile_copy: Callable[[Submission], BuiltSubmission],
) -> RunVariant:
    """The way in which a game goes as in an example; or else the usual way."""

    def play(way: RunVariant) -> Transcript:
        with Runner(way.build.executable, way.options) as program:
            return program.play(game)

    def is_alike(played: Transcript) -> bool:
        turns = make_example(played, {}, "", "").turns[-2:]
        return [one.printed for one in turns] == [one.printed for one in example.turns[-2:]]

    ways = [RunVariant(work)]
    for vary in () if is_alike(usual := play(ways[0])) else variations(compile_copy):
        for varied in filter(None, [vary(way, [usual]) for way in ways]):
            if is_alike(play(varied)):
                return varied
            ways.append(varied)
    if is_alike(usual) or (refiller := refiller_for(ways[0].build)) is None:
        return ways[0]
    refilled = (way.under(fill, refiller) for way in ways for fill in refiller.fills)
    return next((way for way in refilled if is_alike(play(way))), ways[0])


def _trusted(
    way: RunVariant, attempt: Callable[[RunVariant], GradingPass]
) -> tuple[RunVariant, GradingPass]:
    """Plays at the terminal if bulk play misled, and with whole limits if a game was hurried."""
    while True:
        done, options = attempt(way), way.options
        safer = dataclasses.replace(
            options,
            in_bulk=options.in_bulk and not done.disagrees,
            saves_time=options.saves_time and not done.was_hurried,
        )
        if safer == options:
            return way, done
        way = way._replace(options=safer)


def _charged_for_mending(
    as_written: GradingPass, mended: GradingPass, mistake: Failure, spec: Spec
) -> GradingPass:
    """The mistake costs the wording item; where there is none, the items that it spoilt."""
    if not (spoilt := [check for check in as_written.lost if check not in mended.lost]):
        return as_written
    seen = [
        f for check in spoilt for f in as_written.examination.findings[check].failures if f.length
    ]
    shortest = min(seen, key=lambda one: (one.hidden, one.length), default=Failure(""))
    mistake = replace(mistake, example=shortest.example, hidden=shortest.hidden)
    wording, findings = spec.item_checking("wording"), mended.examination.findings
    charged = {
        check: Finding("fail", (mistake, *findings[check].failures))
        for check in (wording.checks if wording else spoilt)
    }
    return mended._replace(examination=replace(mended.examination, findings=findings | charged))
