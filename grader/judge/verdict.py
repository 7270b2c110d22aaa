"""Where a referee, and each of the engine's own judges, writes down what it found."""

import shlex
from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from grader.judge.endings import describe_ending
from grader.judge.findings import Cause, Example, Failure, Figure, Finding, Note, Turn
from grader.run.transcript import Game, Transcript
from grader.spec.model import Spec
from grader.text import decode, shorten

_MAX_FAILURES = 3
_TURNS_SHOWN_AT_EACH_END = 6
_MAX_TURN_CHARACTERS = 4000


class Verdict:
    """A check is an item's id, or `ITEM/PART`. A failure outweighs a block, and a block a pass.

    Naming an item that has parts names them all; naming a part of an item that has none names the
    item; and a check that is not in the rubric is ignored. So the rubric can be edited freely.
    """

    def __init__(self, spec: Spec, confirm: Callable[[Transcript], None] | None = None) -> None:
        self._spec = spec
        self._confirm = confirm
        self._findings: dict[str, Finding] = {}
        self._notes: dict[str, Note] = {}
        self._played: set[str] = set()

    def passed(self, check: str, detail: str = "") -> None:
        """Records that the check was observed. It passes unless it also fails or is blocked."""
        self._played.update(self._resolve(check))
        for name in self._resolve(check):
            if self._findings.get(name, Finding("pass")) == Finding("pass"):
                self._findings[name] = Finding("pass", detail=detail)

    def blocked(self, check: str, by: str) -> None:
        """Records that the check could not be observed, because of a failure in the item `by`."""
        for name in self._resolve(check):
            if name not in self._findings or self._findings[name].status == "pass":
                self._findings[name] = Finding("skip", blocked_by=by)

    def fail(
        self,
        check: str,
        summary: str,
        game: Transcript | None = None,
        *,
        expected: Mapping[int, str] | None = None,
        caption: str = "",
        cause: Cause | None = None,
        figures: Sequence[Figure] = (),
        file: str = "",
        line: int = 0,
    ) -> None:
        """`expected` gives the right text for each wrong turn, by its index in `game.outputs`."""
        names = self._resolve(check)
        example = None
        if names and game is not None and not game.game.steps:
            example = self._example(game, expected or {}, caption)
            if self._confirm:
                self._confirm(game)
        failure = Failure(
            summary, cause, example, tuple(figures), file, line, bool(game and game.game.hidden)
        )
        for name in names:
            earlier = self._findings.get(name, Finding("fail")).failures
            if all((one.summary, one.line) != (summary, line) for one in earlier):
                earlier = (*earlier, failure)[:_MAX_FAILURES]
            self._findings[name] = Finding("fail", earlier)

    def has_failed(self, check: str) -> bool:
        return any(self._findings.get(n, Finding("pass")).failures for n in self._resolve(check))

    def was_observed(self, check: str) -> bool:
        """Whether play has said anything about the check yet."""
        return self.has_failed(check) or self._played.issuperset(self._resolve(check))

    def note(self, note_id: str, text: str, for_instructor: bool = False) -> None:
        self._notes.setdefault(note_id, Note(note_id, text, for_instructor))

    def ending(self, game: Transcript) -> str:
        """A sentence on how the game ended: "The program crashed after ..."."""
        return describe_ending(game, self._spec.limits)

    def _resolve(self, check: str) -> tuple[str, ...]:
        item_id = check.partition("/")[0]
        item = next((item for item in self._spec.rubric if item.id == item_id), None)
        if item is None:
            return ()
        if check == item_id or not item.parts:
            return item.checks
        return (check,) if check in item.checks else ()

    def _example(self, game: Transcript, expected: Mapping[int, str], caption: str) -> Example:
        turns, skipped, last = [], 0, len(game.outputs) - 1
        for index, output in enumerate(game.outputs):
            if min(index, last - index) > _TURNS_SHOWN_AT_EACH_END and index not in expected:
                skipped += 1
                continue
            printed, wanted = _trim(decode(output), expected.get(index))
            typed = shorten(game.moves[index], _MAX_TURN_CHARACTERS) if index < last else None
            turns.append(Turn(printed, None if wanted == printed else wanted, typed, skipped))
            skipped = 0
        ending = self.ending(game)
        return Example(
            tuple(turns), game.game.moves, game.game.chance, ending, caption, _setup(game.game)
        )

    def _explain_all(self, cause_of: Callable[[Failure], Cause | None]) -> None:
        """Replaces the cause of each failure for which better evidence has turned up."""
        for name, finding in self._findings.items():
            failures = (replace(one, cause=cause_of(one) or one.cause) for one in finding.failures)
            self._findings[name] = replace(finding, failures=tuple(failures))


def _setup(game: Game) -> str:
    given = [(f"The file {name}", data) for name, data in game.files]
    given += [("Input", game.piped)] if game.piped is not None else []
    parts = [f"Arguments: {shlex.join(game.arguments)}"] * bool(game.arguments)
    parts += [f"{name}:\n{shorten(decode(data[:4000]), 1000).rstrip()}" for name, data in given]
    return "\n".join(parts)


def _trim(printed: str, wanted: str | None) -> tuple[str, str | None]:
    """Long output is cut around its first difference, which must stay in view."""
    start = 0
    if wanted is not None and max(len(printed), len(wanted)) > _MAX_TURN_CHARACTERS:
        pairs = enumerate(zip(printed, wanted, strict=False))
        differs_at = next((at for at, (a, b) in pairs if a != b), min(len(printed), len(wanted)))
        start = max(differs_at - _MAX_TURN_CHARACTERS // 8, 0)

    def cut(text: str) -> str:
        return "…" * (start > 0) + shorten(text[start:], _MAX_TURN_CHARACTERS)

    return cut(printed), None if wanted is None else cut(wanted)
