"""An answer that is printed besides the right one, and one that nothing in the program prints."""

from collections.abc import Iterator

from grader.explain.history.outline import Statement, function_name
from grader.explain.history.slicing import Fact
from grader.explain.suspects.inquiry import Inquiry, Sign
from grader.explain.tracing import Print
from grader.explain.turn_text import TurnText
from grader.text import decode, shorten

_QUOTED = 40


def answer_signs(inquiry: Inquiry) -> Iterator[Sign]:
    if not (shown := inquiry.failed.text) or not inquiry.failed.difference:
        return
    end = shown.start + len(shown.printed)
    prints = [one for one in inquiry.trace.prints if one.site and shown.start <= one.start < end]
    yield from _extra(inquiry, shown, [one for one in prints if _text(shown, [one]).strip()])
    yield from _never_printed(inquiry, shown)


def _extra(inquiry: Inquiry, shown: TurnText, prints: list[Print]) -> Iterator[Sign]:
    """Finds the statement without whose text the turn would be right."""
    for site in dict.fromkeys(one.site for one in reversed(prints)):
        own = [one for one in prints if one.site == site]
        rest = [one for one in prints if one.site != site]
        if not rest or "".join(_text(shown, rest).split()) != "".join(shown.due.split()):
            continue
        extra = inquiry.outline[site]
        beside = min(rest, key=lambda one: abs(one.start - own[0].start))
        right = inquiry.outline[beside.site]
        said = f"prints {_quoted(shown, own[0])}, which is extra"
        if len(rest) == len(own) == 1 and right.line != extra.line:
            said += f": line {right.line} prints {_quoted(shown, beside)}, and both lines run"
        if (test := _test_of_its_own(inquiry, extra, right)) is None:
            yield Sign("extra", extra, text=f"This line {said}.", is_enough=True)
        else:
            text = f"Then line {extra.line} {said}."
            yield Sign("extra", inquiry.statement_of(test), 1, test, text)
        return


def _test_of_its_own(inquiry: Inquiry, extra: Statement, right: Statement) -> Fact | None:
    """Returns the run of the outermost `if` that stands over the extra print alone."""
    run, outline = inquiry.failed.dependencies, inquiry.outline
    if not (run and run.runs[extra.number]):
        return None
    shared = set(outline.guards_of(right))
    own = [one.site for one in outline.guards_of(extra) if one not in shared]
    tests = [one for one in own if not outline[one].site.is_round]
    step = run.last_run(tests[-1], run.runs[extra.number][-1]) if tests else None
    return None if step is None else Fact("test", step)


def _never_printed(inquiry: Inquiry, shown: TurnText) -> Iterator[Sign]:
    """Finds a program that prints nothing, and that names nothing with which it could."""
    if inquiry.trace.prints or inquiry.failed.game.call or not shown.due.strip():
        return
    statements = inquiry.outline.statements.values()
    if any(one.prints for one in statements) or any(one.prints for one in inquiry.traces):
        return
    outermost = [one for one in inquiry.statements if function_name(one) in ("main", "")]
    if last := [one for one in outermost if not one.guard][-1:]:
        text = "The program ends here, and none of its lines has printed anything."
        yield Sign("never-printed", last[0], text=text, is_enough=True)


def _text(shown: TurnText, prints: list[Print]) -> str:
    return "".join(shown.printed[one.start - shown.start : one.end - shown.start] for one in prints)


def _quoted(shown: TurnText, one: Print) -> str:
    line = _text(shown, [one]).strip().partition("\n")[0]
    return f'"{shorten(decode(line.encode("latin-1")), _QUOTED)}"'
