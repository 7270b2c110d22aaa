"""A program's hidden layout: its draw is judged, and games are begun on layouts that it draws."""

import itertools
from collections.abc import Sequence

from grader.checks.model.cell_clues import ENDS
from grader.checks.model.cell_probes import CellProbes
from grader.checks.model.explore import GameStart
from grader.checks.model.layout_inference import LayoutInference
from grader.checks.model.records import WORDING, Mismatch
from grader.checks.model.review import Review, Reviewer
from grader.judge.engine_verdict import evidence_of
from grader.judge.verdict import Verdict
from grader.randomness.dealer import ordinary
from grader.randomness.fairness import Unfair
from grader.randomness.layout_dealer import LayoutDealer
from grader.randomness.layout_fairness import name_cells
from grader.results.findings import Cause
from grader.run.program import Program
from grader.run.transcript import Chance, Game, Transcript

_SAMPLE_RUNS = 16
_STARTS, _DOUBTFUL_STARTS = 24, 4
_RUNS_CHECKED = 256
_RUNS_OVER_AT_ONCE = 4
_RUNS_WATCHED_FOR_A_REDRAW = 3
_SEARCH_BATCH, _SEARCH_RUNS = 512, 65_536
_RUNS_FOR_A_SCRIPT = 8192
_REDRAWN = Cause("secret-redrawn", "The layout is drawn inside the game's loop, not before it.")


class HiddenLayout:
    """What is known of one deal of a layout in one program."""

    def __init__(self, program: Program, probes: CellProbes, reviewer: Reviewer, seed: int) -> None:
        self.deal, self._probes, self._program, self._seed = probes.deal, probes, program, seed
        self._sample_runs = [ordinary(seed, run) for run in range(_SAMPLE_RUNS)]
        matcher = reviewer.reader.matcher
        self._inference = LayoutInference(program, probes, matcher, self._sample_runs)
        learn = self._inference.learn
        self.dealer = LayoutDealer(probes.odds, probes.names, probes.sizes, learn, seed)
        self.unfair: Unfair | None = None
        self.first_moves = len(self.deal.opening) + max(map(len, probes.moves))
        """How many moves a probe has, with the opening."""
        self.redraw: Game | None = None
        """A game in which the layout is drawn again after the first probe."""
        self._tells_of_redraw = False
        """Whether the values in the first replies are right for the layout that is drawn next."""

    def judge(self, is_lost: bool) -> None:
        """Judges the draw. If another deal's has failed, a first sample is enough."""
        self.unfair = self.dealer.judge(is_brief=is_lost)
        self.redraw = self._find_redraw()

    def starts(self) -> list[GameStart]:
        """Returns runs that between them give the most different replies to the probes.

        Those whose replies do not all fit their layout come first. Strays are played only if the
        program draws nothing else.
        """
        known = [(chance, one) for chance, one in self.dealer.sample.items() if one.secret]
        allowed = [(chance, one) for chance, one in known if one.is_allowed]
        layouts = dict((allowed or known)[:_RUNS_CHECKED])
        runs = dict(zip(layouts, self._inference.runs(list(layouts)), strict=True))
        doubtful = (one for one in runs if not self._inference.fits(layouts[one], runs[one]))
        chosen = list(itertools.islice(doubtful, _DOUBTFUL_STARTS))
        left = {layouts[chance]: (chance, set(enumerate(run))) for chance, run in runs.items()}
        covered = set[object]()
        while left and len(chosen) < _STARTS:
            best = max(left, key=lambda layout: len(left[layout][1] - covered))
            chance, replies = left.pop(best)
            covered |= replies
            chosen.append(chance)
        opening = self.deal.opening
        return [GameStart(one, layouts[one].secret, opening) for one in dict.fromkeys(chosen)]

    def reviews(self, reviewer: Reviewer, starts: Sequence[GameStart]) -> list[Review]:
        """Returns the reviews of the probes that were played in these runs."""
        return [
            reviewer.review(game, start.secret)
            for start in starts
            for game in self._probe_games(start.chance)
        ]

    def reviews_of_stops(self, reviewer: Reviewer, has_starts: bool) -> list[Review]:
        """Returns reviews of the probes that crashed, hung or ended too soon, in any run.

        With no run to start from, it adds those of one run. Where the layout is not known, a review
        holds only what is wrong whatever that was.
        """
        games = list(self._inference.stopped)
        secrets = self.dealer.secrets([game.game.chance for game in games])
        pairs = zip(games, secrets, strict=True)
        reviews = [reviewer.review(game, secret) for game, secret in pairs if secret]
        if not reviews:
            if not has_starts:
                games += self._probe_games(self._sample_runs[0])
            reviews = [self._review_blindly(reviewer, game) for game in games]
        # Some layout that is no sample may win at once, so only a mark is surely wrong there.
        marks = {name for (name, _, _), *_ in self._probes.marks if name != ENDS}
        for chance in self._inference.over_at_once()[:_RUNS_OVER_AT_ONCE]:
            review = self._review_blindly(reviewer, self._probe_games(chance)[0])
            certain = [(at, one) for at, one in review.mismatches if one.message in marks]
            reviews.append(review._replace(mismatches=certain))
        return reviews

    def chance_for(self, secret: str, most: int = _SEARCH_RUNS) -> Chance | None:
        """Returns a chance that draws this layout, if a search of so many seeds finds one."""
        mask = self._probes.mask(secret)
        if self._probes.odds.layouts > most or not self._inference.has_sound_marks(
            self._sample_runs
        ):
            return None
        for first in range(0, most, _SEARCH_BATCH):
            chances = [ordinary(self._seed, run) for run in range(first, first + _SEARCH_BATCH)]
            for chance in self._inference.covering(mask, chances):
                if (layout := self._inference.learn([chance])[0]) and layout.mask == mask:
                    return chance
        return None

    def nearest(self, wanted: str) -> tuple[str | None, Chance]:
        """Returns the secret to play a script with, and its chance. That is its own if it can be had."""
        known = [(one.secret, chance) for chance, one in self.dealer.sample.items() if one.secret]
        # If the draw is unfair, a search is likely to be long and in vain.
        if known and not self.unfair and (chance := self.chance_for(wanted, _RUNS_FOR_A_SCRIPT)):
            return wanted, chance
        allowed = [one for one in known if self.deal.domain.allows(one[0])]
        return next(iter(allowed or known), (None, self._sample_runs[0]))

    def excuses(self, secret: str | None, mismatch: Mismatch) -> bool:
        """Says whether a mismatch may be due to the draw alone: to a stray, or a second draw.

        The rules do not say when a game with too few cells is won. So of the course of such a game,
        only what a probe can show is judged.
        """
        if self._tells_of_redraw and (mismatch.message, mismatch.blank) in self._probes.witnesses:
            return True
        if secret is None or self.deal.domain.allows(secret) or mismatch.kind == "stops":
            return False
        return _is_shape(mismatch) and mismatch.message not in self._probes.messages - {ENDS}

    def record(self, verdict: Verdict) -> None:
        """Gives the verdict on the draw."""
        item, sample = self.deal.draw.item, self.dealer.sample
        if not (item and sample):
            return
        evidence_of(verdict).draw_checks.add(item)
        verdict.passed(item, f"{len(sample):,} layouts drawn")
        if self.dealer.why_undecided:
            verdict.cannot_tell(item, self.dealer.why_undecided)
        if self.redraw:
            first = sample[self.redraw.chance].mask
            cells = name_cells(first, self._probes.names)
            summary = f"The layout changes during a game: it covers {cells} only at first."
            verdict.fail(item, summary, self._program.play(self.redraw), cause=_REDRAWN)
        if self.unfair:
            # A stray, if there is one.
            chance = min(sample, key=lambda one: sample[one].is_allowed)
            game = self._probes.game(_last_cell(sample[chance].mask), chance)
            summary, cause = self.unfair.summary, self.unfair.cause
            verdict.fail(item, summary, self._program.play(game), cause=cause)

    def _review_blindly(self, reviewer: Reviewer, game: Transcript) -> Review:
        """Returns a review with the mismatches of the turns that are wrong with every sample."""
        each = [reviewer.review(game, secret) for secret in self._probes.samples]
        turns = set.intersection(*(_wrong_turns(review) for review in each))
        # The middle one is of the usual kind, in which the cell is not covered.
        each.sort(key=lambda one: [turn.step.kind for turn in one.turns])
        review = each[len(each) // 2]
        certain = [(at, one) for at, one in review.mismatches if at in turns and _is_shape(one)]
        return review._replace(mismatches=certain, variants={})

    def _probe_games(self, chance: Chance) -> list[Transcript]:
        cells = self._inference.answered(chance)
        return self._program.play_all([self._probes.game(cell, chance) for cell in cells], False)

    def _find_redraw(self) -> Game | None:
        """Returns a game that shows it, if two first probes both lead to one other layout."""
        sample = self.dealer.sample.items()
        certain = [(chance, one) for chance, one in sample if one.is_allowed and not one.others]
        for chance, layout in certain[:_RUNS_WATCHED_FOR_A_REDRAW]:
            moves = enumerate(self._probes.moves)
            safe = [probe for cell, probe in moves if not layout.mask >> cell & 1]
            later = self._inference.layout_after(safe[0], chance)
            if later.mask == layout.mask:
                return None
            if later.is_allowed and later == self._inference.layout_after(safe[-1], chance):
                self._tells_of_redraw = self._inference.fits(later, *self._inference.runs([chance]))
                return self._probes.game(_last_cell(later.mask & ~layout.mask), chance, safe[0])
        return None


def _last_cell(mask: int) -> int:
    """Returns the last cell that a mask covers, or 0 if there is none."""
    return max(mask.bit_length() - 1, 0)


def _is_shape(mismatch: Mismatch) -> bool:
    return mismatch.kind not in ("value", WORDING)


def _wrong_turns(review: Review) -> set[int]:
    return {at for at, mismatch in review.mismatches if _is_shape(mismatch)}
