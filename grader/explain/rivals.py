"""Holds an edit that passes the tests against the other edits that do. That needs no reference.

The first edit to pass need not be the true one. Another may say better what is wrong: one that
mends the same slip everywhere, or one that just removes what this one disables. And where the
tests do not single an edit out, there is no hint, and only its line goes on to `suspects/`.
"""

from collections.abc import Callable, Mapping, Sequence

from grader.explain.edits.kinds import MOVES, OF_FALSE_FORMS, OF_MISSING_CASES, OF_TEXT, REMOVALS
from grader.explain.edits.ranking import Candidate
from grader.explain.history.outline import outline_of
from grader.explain.luck import is_common, likelihood
from grader.explain.probed import Subject, Test
from grader.explain.search import Search, Trial
from grader.explain.tracing import Trace
from grader.languages.source import Edit
from grader.source.tree import STATEMENTS, around, condition_of, walk

Lines = Mapping[int, float]
"""By the number of a site, how well the edits speak for it, from 0 to 1."""

_THIN, AMPLE = 2, 4
"""Evidence, in the answers that `luck.py` counts."""
_LEAST_SHARE = 0.7
_SLIGHTEST = 0.9
"""The weight from which an edit undoes a slip of one sign, such as `<` for `<=`."""
_UNRIVALLED = (*OF_MISSING_CASES, *OF_FALSE_FORMS)
_OF_BOUNDS = ("comparison", "bound")


class Contest:
    """Weighs the repairs of one check.

    `is_sound` says whether one could be offered by itself. `has_cause` says that a mistake has been
    named in the program, which is a rival too.
    """

    def __init__(
        self,
        subject: Subject,
        search: Search,
        check: str,
        lead: Test,
        is_sound: Callable[[Trial], bool],
        has_cause: bool,
    ) -> None:
        self._outline, self._search, self._has_cause = outline_of(subject), search, has_cause
        self._check, self._lead, self._is_sound = check, lead, is_sound

    def outcome(self, trial: Trial, answers: float) -> Trial | Lines:
        """Returns the repair to offer for one that has mended so many answers, or else only lines."""
        if trial.edits[0].kind in OF_TEXT:
            return trial
        if len(trial.edits) > 1:
            # Pairs are too many to hold against each other.
            if answers < AMPLE and not all(is_common(e) or e.kind in OF_TEXT for e in trial.edits):
                return {self._search.candidate(number).site: 0.5 for number in trial.numbers}
            return self._widest(trial)
        if answers >= AMPLE:
            return self._removal(trial) or self._widest(trial)
        best = self._removal(trial) or self._guard(trial) or self._singled_out(trial, answers)
        if isinstance(best, Trial) and self._has_cause and not is_common(best.edits[0]):
            return {self._site(best): 1}
        return best

    def _singled_out(self, trial: Trial, answers: float) -> Trial | Lines:
        """Returns a repair that has mended little, unless the tests speak as well for other lines."""
        if avoided := self._avoided(trial):
            shares = self._shares(self._rivals(lambda one: one.site in avoided))
            return {site: (1 + shares.get(site, 0)) / 2 for site in avoided}
        widest, (edit,) = self._widest(trial), trial.edits
        if (answers >= _THIN and is_common(edit)) or edit.kind in _UNRIVALLED:
            return widest
        own = {change for one in (*widest.edits, *widest.wider) for change in one.changes}
        rivals = self._rivals(lambda one: own.isdisjoint(one.edit.changes))
        shares = self._shares([trial, *(one for one in rivals if _competes(one, trial))])
        if shares[self._site(trial)] < _LEAST_SHARE or self._moves_every_bound(trial):
            return shares
        # Where no right test holds it back, any comparison that comes out the other way would do.
        is_free = edit.kind == "comparison" and edit.weight < _SLIGHTEST and not trial.kept
        return shares if is_free and answers < _THIN else widest

    def _guard(self, trial: Trial) -> Trial | None:
        """Returns a sound guard that does as well as a rare move, which then only skips a case."""
        if trial.edits[0].kind not in MOVES or is_common(trial.edits[0]):
            return None
        guards = self._rivals(lambda one: one.edit.kind == "guard")
        return next(
            (one for one in guards if _does_as_well(one, trial) and self._is_sound(one)), None
        )

    def _rivals(self, is_wanted: Callable[[Candidate], bool]) -> list[Trial]:
        return self._search.rivals(self._check, self._lead, is_wanted)

    def _site(self, trial: Trial) -> int:
        return self._search.candidate(trial.numbers[0]).site

    def _removal(self, trial: Trial) -> Trial | None:
        """Returns a sound edit that does as well by removing what this one changes or gets round."""
        (edit,) = trial.edits
        if edit.kind in REMOVALS or (is_common(edit) and edit.kind not in MOVES):
            return None

        def removes_it(other: Candidate) -> bool:
            if other.edit.kind == "extra" and not is_common(edit):
                return True
            return other.edit.kind in REMOVALS and _covers(other.edit, edit)

        as_good = (one for one in self._rivals(removes_it) if _does_as_well(one, trial))
        # It needs no more evidence than the edit that it stands in for.
        return next((one for one in as_good if self._is_sound(one._replace(edits=[edit]))), None)

    def _widest(self, trial: Trial) -> Trial:
        """Returns the repair with its slip mended all through its statement, and the like ones noted.

        No test may show those to be wrong, but none minds if they are mended too.
        """
        wider = self._rivals(lambda one: any(_widens(one.edit, edit) for edit in trial.edits))
        wider = [one for one in wider if _does_as_well(one, trial)]
        wider.sort(key=lambda one: -len(one.edits[0].changes))
        alike = [one.edits[0] for one in wider]
        for one in wider:
            (whole,) = one.edits
            is_whole = len(trial.edits) == 1 and _is_one_statement(whole)
            if is_whole and self._is_sound(one):
                return one._replace(edits=[whole._replace(node=trial.edits[0].node)], wider=alike)
        return trial._replace(wider=alike)

    def _avoided(self, trial: Trial) -> list[int]:
        """Returns the sites that the lead ran, and that no test runs once a condition is edited.

        Such an edit only steers the tests round the statements that are wrong.
        """
        (edit,), site = trial.edits, self._site(trial)
        test = condition_of(self._outline[site].node)
        if test is None or edit.node not in walk(test) or len(edit.changes) > 1:
            return []
        traces = self._search.traces_with(trial)
        if self._lead not in traces:
            return []
        avoided = [
            one
            for number, one in self._outline.statements.items()
            if traces[self._lead][0].has_run(number)
            and not any(after.has_run(number) for _, after in traces.values())
        ]
        if edit.weight >= _SLIGHTEST:
            # The tests may have no other case for this condition's own branch, or for a last `else`.
            avoided = [
                one for one in avoided if one.guard and one.guard.outcome and one.guard.site != site
            ]
        return [one.number for one in avoided]

    def _moves_every_bound(self, trial: Trial) -> bool:
        """Says whether a new bound sends most right tests another way.

        A bound that was wrong in all of those would hardly have spoilt so few answers.
        """
        if trial.edits[0].kind not in _OF_BOUNDS:
            return False
        right = [one for test, one in self._search.traces_with(trial).items() if not test.wrong]
        moved = sum(_way(before) != _way(after) for before, after in right)
        return moved > max(2 * len(trial.mended), trial.kept / 2)

    def _shares(self, trials: Sequence[Trial]) -> Lines:
        """Returns each site's share of the likelihood, by the likeliest of these edits there."""
        best: dict[int, float] = {}
        for one in trials:
            site = self._site(one)
            best[site] = max(best.get(site, 0), likelihood(one.edits[0]))
        return {site: one / sum(best.values()) for site, one in best.items()}


def _way(trace: Trace) -> list[int]:
    return [one.times for one in trace.sites]


def _does_as_well(rival: Trial, trial: Trial) -> bool:
    return rival.mended.keys() >= trial.mended.keys()


def _competes(rival: Trial, trial: Trial) -> bool:
    """Says whether a rival tells of another mistake. A swap can be told from either side."""
    kind = rival.edits[0].kind
    is_same_swap = kind == trial.edits[0].kind == "place"
    return _does_as_well(rival, trial) and not (kind in OF_MISSING_CASES or is_same_swap)


def _covers(removal: Edit, edit: Edit) -> bool:
    """Says whether an edit changes or moves only what a removal takes out."""
    start, end, kept = removal.changes[0]
    node = edit.related[0] if edit.kind in MOVES else edit.node
    is_within = start <= edit.node.start_byte and node.end_byte <= end
    return removal.source is edit.source and is_within and len(kept) < end - start


def _widens(wider: Edit, edit: Edit) -> bool:
    is_alike = wider.source is edit.source and wider.kind == edit.kind
    return is_alike and set(wider.changes) > set(edit.changes)


def _is_one_statement(edit: Edit) -> bool:
    return len({around(one, STATEMENTS) for one in (edit.node, *edit.related)}) == 1
