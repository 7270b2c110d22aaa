"""`check: wording`. Its faults are found with those of the games; see `output/wording/`."""

from collections.abc import Collection, Mapping

from grader.checks.transcripts.meanings import meanings_problems
from grader.checks.transcripts.public_wording import public_meanings, public_wording
from grader.judge.check import BuildReference, Check, RunContext, with_keys
from grader.output.wording.other_wording import blanks_of
from grader.spec.assignment import Assignment
from grader.spec.document import Problems
from grader.spec.model import Recorded, Spec
from grader.spec.script import mark_answers, parse_script
from grader.text import decode, to_utf8


class Wording(Check):
    plays_the_program = True

    def problems(self) -> Problems:
        yield from _marks_problems(self.spec, self.assignment.files)
        yield from _freedom_problems(self.spec)
        yield from meanings_problems(self.assignment)

    def decides(self) -> Collection[str]:
        return self.spec.checked_by("wording") if self.spec.has_games else ()

    def publish(
        self, copy: Assignment, recorded: Recorded, build_reference: BuildReference
    ) -> Assignment:
        games = (*self.spec.games, *recorded.games)
        return with_keys(
            copy,
            other_wording=public_wording(self.assignment, games),
            meanings=public_meanings(self.assignment, games),
        )

    def judge(self, play: RunContext) -> None:
        if not self.spec.has_transcripts:  # A model or a referee judges its own wording.
            return
        from grader.checks.transcripts.transcript_tests import TranscriptTests

        all_tests = play.once(TranscriptTests)
        for item in self.decides():
            is_exact = any(
                one.printed and one.printed == one.turn.text for one in all_tests.printed_turns
            )
            if is_exact or any(
                map(all_tests.comparer.wording.shows_wording, all_tests.printed_turns)
            ):
                play.verdict.passed(item)


def _freedom_problems(spec: Spec) -> Problems:
    if spec.free_wording and spec.item_checking("wording"):
        yield (
            ("free_wording",),
            'the item with "check: wording" could never be lost; remove one of the two',
        )
    if spec.games and spec.item_checking("wording") and not (spec.has_wording or spec.withheld):
        yield ("games",), 'tests with "expect" have no wording; remove the item that checks it'
    for question, answer in spec.answers.items():
        if not any(map(str.isalpha, question)) or not answer.isprintable():
            yield ("answers", question), "give some words of the question, and one line to type"
    if spec.model:
        return
    for text, others in spec.other_wording.items():
        for index, other in enumerate(others):
            if (
                not other.strip()
                or blanks_of(other) != blanks_of(text)
                or other.count("{") > len(blanks_of(text))
            ):
                yield (
                    ("other_wording", text, index),
                    f'give it some words, and each blank of "{text}" once',
                )


def _marks_problems(spec: Spec, files: Mapping[str, bytes]) -> Problems:
    if not spec.answer_marks:
        return
    if len(spec.answer_marks) != 2:
        yield (
            ("answer_marks",),
            "give what opens an answer and what closes it, such as ['[[', ']]']",
        )
        return
    if spec.item_checking("wording") is None and not spec.free_wording:
        yield ("answer_marks",), 'add an item with "check: wording" for the rest; it may be worth 0'
    if any(mark in "<<>>" or mark in "{{}}" for mark in spec.answer_marks):
        yield ("answer_marks",), "these are kept for typed text and patterns; choose other marks"
    for index, game in enumerate(spec.games):
        texts = [("transcript", text) for text in parse_script(game.transcript).outputs]
        texts += [("expect_files", text) for text in game.expected_texts.values()]
        texts += [("output", game.output or "")]
        if game.output_file:
            texts.append(("output_file", decode(to_utf8(files[game.output_file]))))
        for key, text in texts:
            try:
                mark_answers(text, spec.answer_marks)
            except ValueError as error:
                yield ("games", index, key), f'in "{key}", {error}'
