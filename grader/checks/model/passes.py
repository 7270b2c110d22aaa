"""Records the items that play has observed, and says why the others were not."""

from grader.checks.model.model_run import ModelRun
from grader.checks.model.records import WORDING
from grader.checks.model.turn_readers import reader_for_turn
from grader.judge.verdict import Verdict
from grader.run.transcript import Ending
from grader.text import count


def record_passes(run: ModelRun, verdict: Verdict) -> None:
    """Passes, excuses or blocks each of the model's items. The failures must be recorded first."""
    wording_item, detail = run.loaded.wording_item, _describe_play(run)
    observed = {item for _, item in run.seen()} | _silent_items_kept(run)
    for item in sorted(observed - {"", wording_item}):
        verdict.passed(item, detail)
    has_replied = any(any(one.game.outputs[1 : len(one.turns)]) for one in run.all_reviews)
    if wording_item and has_replied:
        verdict.passed(wording_item)
    _record_unobserved(run, verdict)


def _describe_play(run: ModelRun) -> str:
    moves = sum(len(one.turns) - 1 for one in run.reviews if one.turns)
    detail = f"{count(moves, 'move')} in {count(len(run.reviews), 'game')}"
    if run.explorer is None:
        return detail
    cases = count(run.explorer.cases, "case")
    if run.explorer.is_complete:
        cases = f"all {cases}"
    if run.explorer.outcomes and run.explorer.outcomes.targets:
        cases = f"{cases} and {run.explorer.outcomes.describe()}"
    return f"{detail}, which try {cases}"


def _silent_items_kept(run: ModelRun) -> set[str]:
    """Returns the items of prompts, endings and undue messages that some right turn names."""
    analysis = run.loaded.analysis
    silent = analysis.items.keys() - analysis.observable_items
    unseen = set(silent)
    for review in run.reviews:
        if not unseen:
            break
        for (position, move, step), output in zip(review.turns, review.game.outputs, strict=False):
            if all(one.kind == WORDING for one in step.mismatches):
                reader = reader_for_turn(run.reviewer.reader, position, move, output)
                unseen -= reader.items_in(position, move, output)
    return silent - unseen


def _record_unobserved(run: ModelRun, verdict: Verdict) -> None:
    loaded = run.loaded
    checks = list(loaded.analysis.items)
    items = {check.partition("/")[0] for check in checks} - {loaded.wording_item}
    failed = [
        one.id for one in loaded.spec.rubric if one.id in items and verdict.has_failed(one.id)
    ]
    if loaded.wording_item:
        checks.append(loaded.wording_item)
    has_played = any(turn.step.seen for one in run.reviews for turn in one.turns[1:])
    has_crashed = any(one.game.ending is Ending.CRASHED for one in run.all_reviews)
    blocker = failed[0] if failed else None
    if has_crashed and loaded.crash_item:
        blocker = loaded.crash_item
    why_lost = _why_play_is_lost(run) if loaded.analysis.streams and failed else ""
    for check in checks:
        if verdict.was_observed(check):
            continue
        has_another_failed = failed and check.partition("/")[0] not in failed
        if check in loaded.rules.model.excused and has_played and has_another_failed:
            verdict.passed(check, f'No game reaches it, because of "{failed[0]}".')
        elif why_lost:
            verdict.cannot_tell(check, why_lost)
        elif blocker and has_played and not _was_missed(run, check):
            verdict.cannot_tell(
                check, f'No game reaches it, because of the mistake in "{blocker}".'
            )
        elif blocker:
            verdict.blocked(check, by=blocker)


def _why_play_is_lost(run: ModelRun) -> str:
    """Returns a sentence on a draw that no game shows after some move, if the review ends there.

    The program must print something else that is due, or there is no play to follow.
    """
    shown, lost = set[tuple[str | None, str]](), list[tuple[str | None, str]]()
    for review in run.all_reviews:
        for _, move, step in review.turns:
            shown.update((move, line.name) for line in step.lines if line.match)
            is_lost = step.next is None and any(one.kind == "missing" for one in step.mismatches)
            if is_lost and any(line.match for line in step.lines):
                lost += [(move, one.message) for one in step.choices if one.odds.item]
    for move, name in lost:
        if (move, name) not in shown:
            parts = run.loaded.rules.messages[name].parts
            text = "".join(words + ("…" if blank else "") for words, blank in parts).strip()
            return f'Without "{text}", the grader does not know what was drawn, so it cannot follow the game.'
    return ""


def _was_missed(run: ModelRun, check: str) -> bool:
    """Says whether some turn lacks a message of the check's, and that may be its own fault."""
    for review in run.all_reviews:
        for at, mismatch in review.mismatches:
            lines = review.turns[at].step.lines
            is_missing = any(check in line.items and not line.match for line in lines)
            if is_missing and check in mismatch.suspects:
                return True
    return False
