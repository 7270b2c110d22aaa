"""One failure as text: its test, what was expected and printed, its places and its history."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from grader.report.diff import Span, comparison_rows, mark_differences
from grader.report.places import place_name
from grader.report.terminal import WIDTH, safe
from grader.results.findings import EDIT, Comparison, Example, Excerpt, Failure, Place
from grader.results.stored import StudentResult
from grader.text import count, shorten, visible

_SPAN_STYLES = {"differs": "reverse", "typed": "bold", "hidden": "dim"}
_SIGNS = {"·": "a space", "↵": "the end of a line", "\\t": "a tab"}
_ROOM = WIDTH - 15
"""For one line of a game, beside its indent and its label."""
_LABEL = len("Your value: ")
_TURNS_SHOWN = 5
_LINES_SHOWN = 12


def print_failure(console: Console, student: StudentResult, failure: Failure) -> None:
    console.print(safe(failure.summary))
    if block := _what_was_seen(student, failure):
        console.print()
        for line in block:
            console.print(Text("    ") + line if line else line, overflow="fold")
    if failure.cause:
        console.print()
        console.print(Text.assemble(("Likely cause: ", "bold"), safe(failure.cause.text)))
    if failure.shared_input:
        console.print()
        console.print(safe(failure.shared_input))
    places = _places_to_tell(failure)
    for place in places:
        console.print()
        for line in _source_line(student, place):
            console.print(Text("    ") + line, overflow="fold")
        _print_indented(console, safe(place.text, "bold" if place.kind.startswith(EDIT) else ""), 4)
    _print_history(console, student, failure.history, places)


def _what_was_seen(student: StudentResult, failure: Failure) -> list[Text]:
    """Returns the lines under a failure's summary: the test, and what came of it."""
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
        if block:
            block.append(Text())
        block += _comparison(failure.comparison)
    if failure.output:
        if failure.excerpt or failure.comparison:
            block.append(Text())
        block += [safe(line.expandtabs(4)) for line in failure.output.split("\n")[:_LINES_SHOWN]]
    if not failure.example or any(one.kind == "bytes" for one in failure.figures):
        for figure in failure.figures:
            block.append(safe(figure.caption, "dim"))
            block += [safe(" ".join(cell.text or "." for cell in row)) for row in figure.rows]
    return block


def _places_to_tell(failure: Failure) -> list[Place]:
    """Returns the places that have words, but for a later one with which the history ends."""
    places = [one for one in failure.shown_places if one.text]
    ending = {(one.file, one.line) for one in failure.history if one.kind == "printed"}
    later = (
        one for one in places[1:] if one.kind != "printed" or (one.file, one.line) not in ending
    )
    return [*places[:1], *later]


def _print_indented(console: Console, text: Text, indent: int) -> None:
    for line in text.wrap(console, console.width - indent):
        line.rstrip()
        console.print(Text(" " * indent) + line)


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
        _print_indented(console, safe(text), 8)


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
    """Returns the game up to its first wrong turn, and that turn as expected and as printed."""
    wrong = next((i for i, turn in enumerate(example.turns) if turn.expected is not None), None)
    turns = example.turns[:wrong]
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
    expected, printed = mark_differences(turn.expected or "", turn.printed, example.forgiven)
    lines += [*_wrong_turn("expected", expected), *_wrong_turn("printed", printed)]
    if signs := [f"{k} is {v}" for k, v in _SIGNS.items() if any(k in one.plain for one in lines)]:
        lines.append(safe(f"({', '.join(signs)})", "dim"))
    return lines


def _wrong_turn(label: str, spans: Iterable[Span]) -> list[Text]:
    """Returns the lines around a turn's main difference, with a mark under that."""
    shown = [piece for line in _lines(spans) for piece in _folded(*line)] or [
        (Text("(nothing)"), None)
    ]
    # A space at a line's end is seldom the mistake, if anything else differs.
    marked = [
        (not line.plain[at:].strip("·"), index)
        for index, (line, at) in enumerate(shown)
        if at is not None
    ]
    _, first = min(marked, default=(False, 0))
    start, lines = max(first - _LINES_SHOWN // 2, 0), []
    for index, (line, at) in enumerate(shown[start:][:_LINES_SHOWN], start):
        lines.append(Text.assemble((f"{label if index == start else '':>8} │ ", "dim"), line))
        if at is not None and index == first:
            lines.append(Text.assemble((f"{'':>8} │ ", "dim"), " " * at, ("^", "bold")))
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
