"""`answers`: a game behind an opening question that we cannot answer is left to the instructor."""

import re

from msgspec.structs import replace

from grader.judge.check import Check, RunContext, decided_by_playing
from grader.judge.extra_prompts import OPENING_ANSWERS, prompts_of
from grader.run.transcript import Ending
from grader.text import decode, shorten

_LEAST_LETTERS = 3


class Unanswered(Check):
    def judge(self, play: RunContext) -> None:
        verdict, wording = play.verdict, self.spec.checked_by("wording")
        checks = [one for one in decided_by_playing(self.all_checks) if one not in wording]
        has_earned = any(map(verdict.has_passed, checks))
        if has_earned or not checks or not (question := self._question_in_the_way(play)):
            return
        why = (
            f'The program first asks "{shorten(question, 80)}", and no plain answer leads on to the '
            'game. Leave the question out; or the instructor can list its answer under "answers".'
        )
        for check in checks:
            verdict.withdraw_failures(check)
            verdict.cannot_tell(check, why)

    def _question_in_the_way(self, play: RunContext) -> str:
        """Returns the opening request, if the source holds a prompt that play never reaches."""
        program, prompts = play.program, self._prompts_in_source(play)
        typed = (one for one in program.samples if one.game.piped is None and not one.game.hidden)
        asking = next((one for one in typed if one.moves or one.ending is Ending.WAITING), None)
        if asking is None or not prompts:
            return ""

        def reaches_a_prompt() -> bool:
            outputs = {output for game in program.played for output in game.outputs}
            return any(prompt in decode(output) for output in outputs for prompt in prompts)

        if reaches_a_prompt():
            return ""
        tries = [program.play(replace(asking.game, moves=(one,))) for one in OPENING_ANSWERS]
        if reaches_a_prompt() or all(one.ending.is_abnormal for one in tries):
            return ""
        return " ".join(decode(asking.outputs[0]).split()[-12:])

    def _prompts_in_source(self, play: RunContext) -> list[str]:
        """Returns the longest run of fixed text in each of the spec's prompts, if the source quotes
        it.
        """
        source = "\n".join(map(decode, play.build.sources.files.values()))
        lines = {text.rpartition("\n")[2] for text in prompts_of(self.spec)}
        runs = {max(re.split(r"\{\w+\}|\d+", line), key=len).strip() for line in lines}
        return [
            run
            for run in runs
            if sum(map(str.isalpha, run)) >= _LEAST_LETTERS
            and re.search(rf"""["'][^"\n]*{re.escape(run)}""", source)
        ]
