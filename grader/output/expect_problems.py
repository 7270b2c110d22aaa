"""Finds the mistakes in a test's `expect`."""

import re

from grader.output.loose import are_numbers
from grader.spec.document import Place, Problems
from grader.spec.tests import ScriptedGame, Suite
from grader.text import listing

_KINDS = ("contains", "ends_with", "words", "numbers", "text", "regex", "exit_status")


def expect_problems(test: ScriptedGame | Suite, place: Place) -> Problems:
    for index, one in enumerate(test.alternatives):
        here = (*place, "expect", index) if isinstance(test.expect, tuple) else (*place, "expect")
        if sum(getattr(one, key) is not None for key in _KINDS) != 1:
            yield here, f"give one of {listing(_KINDS, 'or')}; for several answers, write a list"
        if one.numbers is not None and not are_numbers(one.numbers):
            yield (*here, "numbers"), 'write only numbers here, with spaces between: "2 5.5"'
        try:
            regex = re.compile(one.regex or "")
        except (re.error, OverflowError, RecursionError) as error:
            yield (*here, "regex"), f"this is no regular expression: {error}"
        else:
            if one.example is not None and not (one.regex and regex.search(one.example)):
                yield (*here, "example"), 'the "regex" is not found in this example'
