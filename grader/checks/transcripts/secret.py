"""`secret`: how it is drawn, and what becomes of games whose secret cannot be."""

from collections.abc import Collection

from grader.checks.transcripts.secrets import secrets_of
from grader.judge.check import Check, RunContext
from grader.languages import languages_of
from grader.run.transcript import Game
from grader.spec.consistency import item_problems
from grader.spec.document import Problems
from grader.spec.model import MAX_SECRETS


class SecretDraw(Check):
    plays_the_program = True

    def problems(self) -> Problems:
        if (secret := self.spec.secret) is None:
            return
        for language in (one for one in languages_of(self.spec) if not one.is_seeded):
            yield (
                ("secret",),
                f'luck is not controlled in "language: {language.name}", so no secret can be steered',
            )
        is_shaped = len(secret.range) == (0 if secret.choices else 2)
        if not (is_shaped and 2 <= len(secret.values) <= MAX_SECRETS):
            yield (
                ("secret",),
                f'give "range: [least, greatest]" or "choices", with 2 to {MAX_SECRETS:,} values',
            )
        if secret.reveal and secret.reveal.pattern.count("{secret}") != 1:
            yield ("secret", "reveal", "pattern"), "put {secret} in it, once"
        yield from item_problems(self.spec, secret.item, ("secret", "item"))

    def decides(self) -> Collection[str]:
        return [self.spec.secret.item] if self.spec.secret and self.spec.secret.item else ()

    def judge(self, play: RunContext) -> None:
        play.once(secrets_of).judge_draw(play.verdict)


class Undrawn(Check):
    """Blames something for the games that went unplayed because their secrets could not be drawn."""

    def judge(self, play: RunContext) -> None:
        spec, verdict = self.spec, play.verdict
        checks = (
            check for item in spec.rubric for check in item.checks if check in spec.played_checks
        )
        unplayed = [check for check in checks if not verdict.was_observed(check)]
        if not (spec.secret and unplayed) or play.program.ran_out_of_time:
            return
        if spec.secret.item and verdict.has_failed(spec.secret.item):
            for check in unplayed:
                verdict.blocked(check, by=spec.secret.item.partition("/")[0])
        elif not any(
            verdict.has_failed(item.id) for item in spec.rubric if item.check != "wording"
        ):
            game = play.program.play(Game(spec.secret.reveal.type if spec.secret.reveal else ()))
            summary = f"The program neither shows its secret nor ends on the right guess. {verdict.ending(game)}"
            if seen := play.once(secrets_of).seen:
                summary = f"The program draws {min(seen)}, and never a secret that the games need."
            verdict.fail(unplayed[0], summary, game)
