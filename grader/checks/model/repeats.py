"""Finds the lists that a program shows again unchanged, such as a hand. They are extra text.

A single value is left alone: "You rolled 4" tells of a new roll, even if the last was a 4 too.
"""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from grader.checks.model.message_matcher import MessageMatch, Reply
from grader.checks.model.records import SHOWN_AGAIN, WORDING, Mismatch, Step


def without_repeats(
    step: Step,
    reply: Reply,
    earlier: Sequence[tuple[Step, Reply]],
    read_without: Callable[[tuple[int, ...]], Step],
) -> Step:
    """Returns the turn with its repeats taken as extra text, or `step` if they are not that.

    `read_without` reads the turn again, without the matches that start at these places.
    """
    repeats = [one for one in _repeats(reply, earlier) if _is_surplus(one.name, step, reply)]
    if not repeats:
        return step
    other = read_without(tuple(one.start for one in repeats))
    names = {one.name for one in repeats}
    # A list may also be due, and be the same by chance or for want of a new member.
    is_needed = any(line.name in names and not line.match for line in other.lines) or any(
        one.message in names and one.kind not in ("value", WORDING) for one in other.mismatches
    )
    if other.draw or is_needed:
        return step
    marked = Mismatch((), WORDING, repeats[0].name, summary=SHOWN_AGAIN)
    unexplained = Mismatch((), WORDING)
    mismatches = [marked if one == unexplained else one for one in other.mismatches]
    return replace(other, mismatches=mismatches)


def _repeats(reply: Reply, earlier: Sequence[tuple[Step, Reply]]) -> list[MessageMatch]:
    """Returns the matches with a list whose values are those that the message had last."""
    last: dict[str, object] = {}
    for step, before in earlier:
        due_at = {line.match.start for line in step.lines if line.match}
        # A turn that is just as the model writes it was never held against its reply.
        is_all_due = step.output is not None
        last |= {
            one.name: one.values for one in before.matches if is_all_due or one.start in due_at
        }
    repeats = []
    for match in reply.matches:
        if tuple in map(type, match.values.values()) and last.get(match.name) == match.values:
            repeats.append(match)
        last[match.name] = match.values
    return repeats


def _is_surplus(name: str, step: Step, reply: Reply) -> bool:
    """Says whether a message is printed more often than it is due."""
    if any(one.kind == "undue" and one.message == name for one in step.mismatches):
        return True
    return sum(one.name == name for one in reply.matches) > step.kind.count(name)
