"""Finds a program that is right only because of what its unset variables happen to hold.

Its games are played again with other values there. That is quick, and judges nothing: only if a
game then goes otherwise is the program judged again. A game that the sanitizer build saw read nothing
unset needs no such replay.
"""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from grader.judge.evidence import Evidence
from grader.judge.harness import watched_calls
from grader.languages.build import Build
from grader.languages.debugging import Fill, Refiller, Suspect
from grader.results.findings import Cause, Examination, Failure, Finding, Place
from grader.run.executable import Executable
from grader.run.options import PlayOptions
from grader.run.runner import Runner
from grader.run.transcript import Ending, Transcript
from grader.text import listing

_MAX_SUSPECTS = 60


class FillTest:
    """Replays a program's games under fills. `played` is how they went under `options`."""

    def __init__(
        self,
        refiller: Refiller,
        options: PlayOptions,
        played: Sequence[Transcript],
        evidence: Evidence,
    ) -> None:
        self._refiller, self._options, self._evidence = refiller, options, evidence
        finished = (t for t in played if not (t.ending.is_runaway or t.ending is Ending.CUT_SHORT))
        self._played = list({one.game: one for one in finished}.values())
        self._drivers: dict[Build, Executable] = {}

    def is_needed(self) -> bool:
        """Whether some game may depend on what is unset, so that copies must be built to tell."""
        doubtful = self._doubtful()
        games = [one.game for one in self._played]
        if not (doubtful and self._refiller.is_needed_for(games)):
            return False
        if any(game.call for game in games):
            return True
        for fill in self._refiller.fills:
            ready_made = self._refiller.ready_made(fill)
            if ready_made is None or self._changed_in(ready_made, fill.settings, doubtful):
                return True
        return False

    def _doubtful(self) -> list[Transcript]:
        """Returns the games that were not seen to go the same way while reading nothing unset."""
        cleared = {
            one.game: _outcome(one)
            for one in self._evidence.sanitized_games
            if one.reads_nothing_unset and not (one.game.call or one.sanitizer_report)
        }
        return [one for one in self._played if cleared.get(one.game) != _outcome(one)]

    def game_changed_by(self, fill: Fill, copy: Build) -> Transcript | None:
        """Returns the shortest game that goes otherwise under the fill, as it went at first."""
        if not (changed := self._changed(copy, fill.settings, self._played)):
            return None
        # A copy's variables lie elsewhere, which alone may change a game.
        unsteady = {one.game for one in self._changed(self._refiller.control, (), changed)}
        steady = (one for one in changed if one.game not in unsteady)
        return min(steady, key=lambda one: (one.game.hidden, len(one.moves)), default=None)

    def culprits(self, fill: Fill, game: Transcript, among: Sequence[Suspect]) -> list[Suspect]:
        """Returns the variables that change the game when they alone are filled."""
        refiller = self._refiller
        return [
            one
            for one in among[:_MAX_SUSPECTS]
            if self._changed(refiller.control, refiller.narrowed(fill, [one]).settings, [game])
        ]

    def _changed(
        self, build: Build, settings: tuple[tuple[str, str], ...], played: Sequence[Transcript]
    ) -> list[Transcript]:
        changed = []
        for are_calls in (False, True):
            some = [one for one in played if bool(one.game.call) == are_calls]
            if not some:
                continue
            executable = self._driver(build) if are_calls else build.executable
            changed += self._changed_in(executable, settings, some)
        return changed

    def _changed_in(
        self,
        executable: Executable,
        settings: tuple[tuple[str, str], ...],
        played: Sequence[Transcript],
    ) -> list[Transcript]:
        with Runner(executable, with_settings(self._options, settings)) as runner:
            again = runner.play_each([one.game for one in played])
        pairs = zip(played, again, strict=False)
        return [
            first
            for first, second in pairs
            if _outcome(first) != _outcome(second)
            or (executable.is_sanitized and second.sanitizer_report)
        ]

    def _driver(self, build: Build) -> Executable:
        assert self._evidence.driver_for is not None
        if build not in self._drivers:
            self._drivers[build] = self._evidence.driver_for(build)
        return self._drivers[build]


def with_settings(options: PlayOptions, settings: tuple[tuple[str, str], ...]) -> PlayOptions:
    return dataclasses.replace(options, settings=options.settings + settings)


def with_losses(
    usual: Examination, refilled: Examination, fill: Fill, culprits: Sequence[Suspect]
) -> Examination:
    """Returns the usual findings, but with the failures that only the fill brings."""
    lost = {
        check: _explained(finding, fill, culprits)
        for check, finding in refilled.findings.items()
        if finding.status != "pass" and usual.findings[check].status == "pass"
    }
    return replace(usual, findings=usual.findings | lost)


def _outcome(game: Transcript) -> object:
    return game.outputs, game.ending, game.code, game.files, watched_calls(game)


def _explained(finding: Finding, fill: Fill, culprits: Sequence[Suspect]) -> Finding:
    """Returns the finding with the unset variables as its cause and first places."""
    names = [
        f"{one.name} (line {one.line})" if one.name else "Newly allocated memory"
        for one in culprits
    ]
    cause = Cause(
        "uninitialised",
        f"{listing(names, 'or') if names else 'A variable or a member'} is used before it is given "
        f"a value, so it can hold anything. The program goes wrong when it holds {fill.title}.",
    )
    places = tuple(
        Place(one.file, one.line, f"{one.name} gets no starting value here.", "unset")
        for one in culprits
        if one.name
    )

    def explained(failure: Failure) -> Failure:
        return replace(failure, cause=cause, places=(*places, *failure.shown_places))

    return replace(finding, failures=tuple(map(explained, finding.failures)))
