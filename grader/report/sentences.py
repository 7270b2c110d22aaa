"""Our own sentences as HTML, in which backticks set code apart."""

import re
from collections.abc import Iterator

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from grader.results.findings import Failure
from grader.text import visible

# What a sentence quotes is a program's text, so its backticks are its own.
_CODE_OR_QUOTED = re.compile(r"""`(?P<code>[^`\n]+)`|"(?:\\.|[^"\n])*"|(?<!\w)'[^'\n]*'""")


@pass_context
def sentence(context: Context, text: str, failure: Failure | None = None) -> Markup:
    """Returns the text with its code in `<code>`, but for any that the student's program wrote."""
    theirs = [one.text for one in context["student"].sources] if "student" in context else []
    if failure:
        theirs += _output_of(failure)
    text, pieces, end = visible(text, keep="\n\t"), [], 0
    if "`" not in text:
        return escape(text)
    for found in _CODE_OR_QUOTED.finditer(text):
        if found["code"] and not any(found[0] in one for one in theirs):
            pieces += [escape(text[end : found.start()]), Markup("<code>%s</code>") % found["code"]]
            end = found.end()
    return Markup().join([*pieces, text[end:]])


def _output_of(failure: Failure) -> Iterator[str]:
    yield failure.output
    if failure.comparison:
        yield failure.comparison.actual
    if failure.example:
        yield from (turn.printed for turn in failure.example.turns)
