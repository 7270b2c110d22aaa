"""Results as terminal text. Whatever came from a student is spelt out, never obeyed."""

import io
import os
import sys
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from grader.report import pictures, remarks, wording
from grader.report.diff import Span, comparison_rows, mark_differences
from grader.report.mistakes import error_of_its_own, has_known_cause, things_to_fix
from grader.report.places import place_name, said_at
from grader.results.findings import EDIT, Comparison, Example, Excerpt, Failure, Place
from grader.results.stored import ItemResult, Results, StudentResult
from grader.text import count, shorten, visible

WIDTH = 80
STATUS_STYLES = {"pass": "green", "fail": "red", "skip": "yellow", "error": "magenta"}

_SPAN_STYLES = {"differs": "reverse", "typed": "bold", "hidden": "dim"}
_SIGNS = {"·": "a space", "↵": "the end of a line", "\\t": "a tab"}
_ROOM = WIDTH - 15
"""For one line of a game, beside its indent and its label."""
_LABEL = len("Your value: ")
_TURNS_SHOWN = 5
_LINES_SHOWN = 12
_MERE_STEPS = ("suspect", "printed")
"""Kinds of place that say what a line did, and not that it is wrong."""


def make_console(stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    if hasattr(stream, "reconfigure"):
        stream.reconfigure(errors="replace")
    colours = None if os.environ.get("NO_COLOR") else "auto"
    console = Console(
        stderr=stderr,
        markup=False,
        emoji=False,
        highlight=False,
        color_system=colours,  # type: ignore[arg-type]
    )
    console.width = min(console.width, WIDTH) if console.is_terminal else WIDTH
    return console


def safe(text: str, style: str = "") -> Text:
    return Text(visible(text), style)


def tell(text: str) -> None:
    make_console(stderr=True).print(safe(text, "yellow"), soft_wrap=True)


def plain_item(student: StudentResult, item: ItemResult) -> str:
    """Returns why an item did not pass, for tools that show text."""
    console = _plain_console()
    with console.capture() as captured:
        for failure in item.failures[:1]:
            print_failure(console, student, failure)
            _print_if_open(console, item, failure)
        # These tools have no page on which the item's other tests could be looked up.
        for failure in (
            one for one in item.failures[1:_LINES_SHOWN] if one.excerpt or one.comparison
        ):
            console.print()
            print_failure(console, student, failure)
    return captured.get() or visible(wording.why_unchecked(item) or student.problem or item.comment)


def _plain_console() -> Console:
    return Console(file=io.StringIO(), width=WIDTH, markup=False, emoji=False, color_system=None)


def plain_report(results: Results, student: StudentResult) -> str:
    console = _plain_console()
    with console.capture() as captured:
        print_check(console, results, student)
    others = (f"{item.id}\n{plain_item(student, item)}" for item in student.to_fix[1:])
    return "\n".join([captured.get(), *others])


def print_check(
    console: Console, results: Results, student: StudentResult, only: str | None = None
) -> None:
    print_score(console, results.title, student, only)
    print_advice(console, results, student, only)


def print_score(console: Console, title: str, student: StudentResult, only: str | None) -> None:
    console.print(safe(f"{title}: {wording.total(student)}", "bold"))
    console.print()
    for item in student.items:
        if only in (None, item.id):
            console.print(_rubric_line(item, console.width))


def print_advice(
    console: Console, results: Results, student: StudentResult, only: str | None
) -> None:
    console.print()
    console.print(safe(wording.headline(student)))
    groups = ([one for one in same if only in (None, one.id)] for same in things_to_fix(student))
    brief: list[tuple[str, str]] = []
    told: set[tuple[str, int]] = set()
    for number, (first, *others) in enumerate(filter(None, groups)):
        if number:
            brief += [(first.id, _in_brief(one, student, told)) for one in first.failures[:1]]
        else:
            _print_first(console, results, student, first)
        told |= {(o.file, o.line) for one in first.failures[:1] for o in one.shown_places[:1]}
        brief += [(one.id, _same_mistake(one, first)) for one in others]
    unasked = (
        one for one in student.items if one.is_undecided and one.detail and not one.questions
    )
    brief += [(one.id, one.detail) for one in unasked if only in (None, one.id)]
    brief += [("error", item.detail) for item in student.items if item.status == "error"][:1]
    brief += remarks.from_instructor(student)
    brief += [("note", note.text) for note in student.notes]
    warnings = [one for one in student.diagnostics if one.level == "warning" and one.advice]
    brief += [(f"warning, line {one.line}", one.advice) for one in warnings[:3]]
    for label, text in brief:
        console.print()
        console.print(Text.assemble((f"{label}: ", "bold"), safe(text)))


def print_where_pictures_are(console: Console, student: StudentResult, page: Path | None) -> None:
    if drawn := sum(len(one.pictures) for one in pictures.shown_to(student)):
        them = "it" if drawn == 1 else "them"
        how = f"open {page}" if page else "add --html report.html, and open that file"
        console.print()
        console.print(safe(f"The program drew {count(drawn, 'picture')}. To see {them}, {how}."))
    for one in pictures.shown_to(student):
        if one.remark and not any(item.failures for item in student.items):
            console.print()
            console.print(Text.assemble(safe(f"{one.title}: ", "bold"), safe(one.remark)))


def _same_mistake(item: ItemResult, first: ItemResult) -> str:
    error = error_of_its_own(item, first)
    alike = "The same mistake as in" if has_known_cause(first) else "It fails in the same way as"
    return f'{alike} "{first.id}". {error.summary if error else ""}'.rstrip()


def _in_brief(failure: Failure, student: StudentResult, told: Collection[tuple[str, int]]) -> str:
    """Returns a failure's summary and first place, unless that only repeats a step already told."""
    places = [
        said_at(one, student)
        for one in failure.shown_places[:1]
        if one.text and not (one.kind in _MERE_STEPS and (one.file, one.line) in told)
    ]
    return " ".join([failure.summary, *places])


def _rubric_line(item: ItemResult, width: int) -> Text:
    worth = wording.item_points(item)
    title = (
        f"(not checked: fix {item.blocked_by} first)"
        if item.status == "skip" and item.blocked_by
        else item.title
    )
    label = shorten(visible(f"{item.id:<13} {title}"), width - len(worth) - 5)
    sign = wording.STATUS_SIGNS[
        "undecided" if wording.status_of(item) == "undecided" else item.status
    ]
    line = Text.assemble(" ", (sign, STATUS_STYLES[item.status]), " ")
    line.append(label, "" if item.status == "pass" else "bold")
    return line.append(worth.rjust(width - cell_len(label) - 4))


def _print_first(
    console: Console, results: Results, student: StudentResult, item: ItemResult
) -> None:
    console.print()
    console.print(safe(f"Fix this first: {item.id}", "bold red"))
    for failure in item.failures[:1]:
        print_failure(console, student, failure)
        _print_if_open(console, item, failure)
    for failure in (one for one in item.failures[1:_LINES_SHOWN] if one.question):
        console.print()
        console.print(safe(failure.summary))
    # A suite's failures have no game to take up room, so each gets a line.
    if item.detail and not item.parts:
        for text in (*(one.summary for one in item.failures[1:_LINES_SHOWN]), f"{item.detail}."):
            console.print()
            console.print(safe(text))
    if command := wording.reproduce_command(results, student, item):
        console.print()
        console.print(safe(command, "dim"), soft_wrap=True)


def _print_if_open(console: Console, item: ItemResult, failure: Failure) -> None:
    if wording.is_open(item, failure):
        console.print()
        console.print(safe(wording.OPEN_QUESTION))


def print_failure(console: Console, student: StudentResult, failure: Failure) -> None:
    console.print(safe(failure.summary))
    block = [
        line for one in failure.shown_places if not one.text for line in _source_line(student, one)
    ]
    if failure.example:
        if failure.example.caption:
            block.append(safe(failure.example.caption, "dim"))
        block += _setup(failure.example, failure.summary)
        block += _game(failure.example)
    if failure.excerpt:
        block += _excerpt(failure.excerpt, is_first=not block)
    if failure.comparison:
        block += (
            [Text(), *_comparison(failure.comparison)] if block else _comparison(failure.comparison)
        )
    if failure.output and (failure.excerpt or failure.comparison):
        block.append(Text())
    block += [
        safe(line.expandtabs(4))
        for line in failure.output.split("\n")[:_LINES_SHOWN]
        if failure.output
    ]
    if not failure.example or any(one.kind == "bytes" for one in failure.figures):
        for figure in failure.figures:
            block += [safe(figure.caption, "dim")]
            block += [safe(" ".join(cell.text or "." for cell in row)) for row in figure.rows]
    if block:
        console.print()
        for line in block:
            console.print(Text("    ") + line if line else line, overflow="fold")
    if failure.cause:
        console.print()
        console.print(Text.assemble(("Likely cause: ", "bold"), safe(failure.cause.text)))
    places = [one for one in failure.shown_places if one.text]
    ending = {(one.file, one.line) for one in failure.history if one.kind == "printed"}
    # The history ends with the line that printed it.
    places[1:] = [o for o in places[1:] if o.kind != "printed" or (o.file, o.line) not in ending]
    for place in places:
        console.print()
        for line in _source_line(student, place):
            console.print(Text("    ") + line, overflow="fold")
        style = "bold" if place.kind.startswith(EDIT) else ""
        for line in safe(place.text, style).wrap(console, console.width - 4):
            line.rstrip()
            console.print(Text("    ") + line)
    _print_history(console, student, failure.history, places)


def _print_history(
    console: Console, student: StudentResult, history: Sequence[Place], told: Sequence[Place]
) -> None:
    if not history:
        return
    console.print()
    console.print(Text("How it came about:", "bold"))
    for before, place in zip((None, *history), history, strict=False):
        if before is None or (before.file, before.line) != (place.file, place.line):
            for line in _source_line(student, place):
                console.print(Text("    ") + line, overflow="ellipsis", no_wrap=True)
        is_told = any(one.step == place.step and one.text.startswith(place.text) for one in told)
        text = "(As above.)" if is_told and len(place.text) > console.width - 8 else place.text
        for line in safe(text).wrap(console, console.width - 8):
            line.rstrip()
            console.print(Text(" " * 8) + line)


def plain_test(failure: Failure) -> list[str]:
    """Returns a failed test's lines and what it compared, for a tool that shows text."""
    lines = _excerpt(failure.excerpt, is_first=True) if failure.excerpt else []
    lines += _comparison(failure.comparison) if failure.comparison else []
    return [line.plain for line in lines]


def _excerpt(excerpt: Excerpt, is_first: bool) -> list[Text]:
    lines = [] if is_first else [Text()]
    lines.append(safe(f"The test, in {excerpt.file}:", "dim"))
    for number, line in enumerate(excerpt.lines, excerpt.first_line):
        has_failed = number == excerpt.failed_line
        margin = f"{'>' if has_failed else ' '}{number:>4}  "
        code = safe(line.expandtabs(4), "bold" if has_failed else "")
        for piece, _ in _folded(code, None, WIDTH - 4 - len(margin)):
            lines.append(Text(margin, "dim") + piece)
            margin = " " * len(margin)
    return lines


def _comparison(comparison: Comparison) -> list[Text]:
    lines = []
    for label, spans in comparison_rows(comparison):
        pieces = [piece for line in _lines(spans) for piece in _folded(*line, _ROOM - 1)]
        first = next((index for index, (_, at) in enumerate(pieces) if at is not None), 0)
        start = max(first - _LINES_SHOWN // 2, 0)
        for index, (line, at) in enumerate(pieces[start:][:_LINES_SHOWN], start):
            margin = f"{label}:" if index == start else ""
            lines.append(Text.assemble((margin.ljust(_LABEL), "dim"), line))
            if at is not None and index == first:
                lines.append(Text.assemble(" " * (_LABEL + at), ("^", "bold")))
    return lines


def _setup(example: Example, summary: str) -> list[Text]:
    lines = example.setup.splitlines()
    if not example.is_call:
        return [safe(line, "dim") for line in lines[:_LINES_SHOWN]]
    code = [] if example.setup in summary else [safe(one) for one in lines[-_LINES_SHOWN:]]
    only_prints = bool(example.turns) and all(one.expected is None for one in example.turns)
    if only_prints:
        return [*code, safe("It prints:", "dim")]
    return code


def _source_line(student: StudentResult, place: Place) -> Iterable[Text]:
    for source in (one for one in student.sources if one.name == place.file):
        for code in source.text.split("\n")[place.line - 1 : place.line]:
            start = safe(f"{place_name(source, place.line)}: ", "dim")
            yield start + safe(shorten(code.expandtabs(4).strip(), 200))


def _game(example: Example) -> list[Text]:
    """Shows the game up to its first wrong turn, and that turn as expected and as printed."""
    wrong = next((i for i, turn in enumerate(example.turns) if turn.expected is not None), None)
    turns = example.turns[: None if wrong is None else wrong]
    spans: list[Span] = []
    for turn in turns[-_TURNS_SHOWN:]:
        spans += mark_differences(turn.printed, turn.printed)[1]
        if turn.typed is not None:
            spans.append(Span(visible(turn.typed) + "\n", "typed"))
    lines = [line for line, _ in _lines(spans)][-_LINES_SHOWN:]
    made = example.moves[: sum(1 + turn.skipped_before for turn in example.turns) - 1]
    if len(made) > 1:
        typed = shorten(" ".join(made), 60) if len(made) <= 20 else count(len(made), "move")
        lines.insert(0, safe(f"(typed: {typed})", "dim"))
    if wrong is None:
        return lines
    turn = example.turns[wrong]
    for label, column in zip(
        ("expected", "printed"), mark_differences(turn.expected or "", turn.printed), strict=True
    ):
        shown = [piece for line in _lines(column) for piece in _folded(*line)]
        # A space at a line's end is seldom the mistake, if anything else differs.
        marked = [
            (not line.plain[at:].strip("·"), i)
            for i, (line, at) in enumerate(shown)
            if at is not None
        ]
        first = min(marked, default=(False, 0))[1]
        for index, (line, at) in enumerate(
            shown[max(first - 6, 0) :][:_LINES_SHOWN] or [(Text("(nothing)"), None)]
        ):
            lines.append(Text.assemble((f"{label if index == 0 else '':>8} │ ", "dim"), line))
            if at is not None and line is shown[first][0]:
                lines.append(Text.assemble((f"{'':>8} │ ", "dim"), " " * at, ("^", "bold")))
    if signs := [f"{k} is {v}" for k, v in _SIGNS.items() if any(k in one.plain for one in lines)]:
        lines.append(safe(f"({', '.join(signs)})", "dim"))
    return lines


def _folded(line: Text, at: int | None, room: int = _ROOM) -> Iterable[tuple[Text, int | None]]:
    """Splits a long line into pieces that fit, each with the first difference if it holds it."""
    for number, piece in enumerate(line.divide(range(room, len(line), room))):
        yield piece, at % room if at is not None and at // room == number else None


def _lines(spans: Iterable[Span]) -> list[tuple[Text, int | None]]:
    """Returns each line, with the column of its first difference."""
    lines: list[tuple[Text, int | None]] = [(Text(), None)]
    for text, kind in spans:
        for index, piece in enumerate(text.expandtabs(4).split("\n")):
            if index:
                lines.append((Text(), None))
            line, at = lines[-1]
            if piece and kind == "differs" and at is None:
                lines[-1] = line, line.cell_len
            line.append(piece, _SPAN_STYLES.get(kind, ""))
    return lines if lines[-1][0] else lines[:-1]
