"""`limits.play_seconds`: a program that was too slow for all its games is left to the instructor."""

from grader.judge.check import Check, RunContext, decided_by_playing


class OutOfTime(Check):
    def judge(self, play: RunContext) -> None:
        if not any(runner.ran_out_of_time for runner in play.runners):
            return
        why = (
            f"The program used up the {self.spec.limits.play_seconds:g} s of CPU time for its games "
            'before all were played. Make it quicker; or the instructor can raise "play_seconds".'
        )
        for check in self._cut_short(play):
            play.verdict.cannot_tell(check, why)

    def _cut_short(self, play: RunContext) -> list[str]:
        """Returns the checks that the games which were left out might have failed."""
        replayed = [*self.spec.checked_by("memory"), *self.spec.checked_by("leaks")]
        if not play.program.ran_out_of_time:
            return replayed
        return [*replayed, *decided_by_playing(self.all_checks)]
