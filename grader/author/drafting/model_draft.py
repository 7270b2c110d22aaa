"""Writes a spec with the messages that a reference printed, and a model for its author to fill in."""

import itertools
import json
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.author.comments import COMMENTS
from grader.author.drafting.explorer import is_waiting, reply_text
from grader.author.drafting.literals import Literals
from grader.author.drafting.messages import Line, SeenMessage, find_messages
from grader.run.transcript import Transcript
from grader.spec.model import Item, Spec
from grader.spec.write import to_yaml
from grader.text import count, shorten, visible

_MAX_MESSAGES = 100
_MAX_REPLIES = 12
_MAX_WIDTH = 500
_MAX_NUMBERS = 14
_LIST_WIDTH = 70
_TO_DO = (
    "Write start(), moves() and turn() in model.py, which lists what the reference did.",
    'Hold "wording" against your handout. It has only what a few games showed.',
    'Give each kind of mistake an item in "rubric", with its points.',
)
_COMMENTS = COMMENTS | {
    "games": "The model judges these. If the game has a secret, give each its `secret`.",
    "reference": "The model answer.",
    "wording": "One line of text each. A value goes into a {blank}.",
}
_MODEL = Path(__file__).with_name("model.txt")
_LUCK = """\
        # A draw that is printed at once is a blank's value. Go on from shown["BLANK"].
        #     BLANK=OneOf(range(1, 7), item="luck")
        # One that stays hidden is the game's secret. Keep it in the state.
        #     secret = screen.draw(OneOf(range(1, 101), item="luck"))
"""


class _Turn(NamedTuple):
    prompt: Line | None
    """None at the start."""
    move: str
    reply: list[Line]


def draft_model(
    spec: Spec, played: Sequence[Transcript], literals: Literals, has_luck: bool
) -> dict[str, bytes]:
    """Returns `spec.yaml` and `model.py`."""
    turns = [_last_turn(one) for one in played]
    lines = dict.fromkeys(line for turn in turns for line in turn.reply)
    messages = find_messages(lines, literals)
    distinct = list({one.name: one for one in messages.values()}.values())[:_MAX_MESSAGES]
    rubric = [
        Item(id="compiles", title="The program compiles", check="compiles", gate=True),
        Item(id="rules", title="Each reply follows the rules", points=1),
        *([Item(id="luck", title="The random draws are fair", points=1)] if has_luck else []),
        Item(id="wording", title="The wording is exact", check="wording", points=1),
    ]
    wording = {one.name: one.template for one in distinct}
    spec = replace(spec, to_do=_TO_DO, rubric=tuple(rubric), model="model.py", wording=wording)
    text = to_yaml(spec, _COMMENTS)
    unseen = [
        phrase
        for phrase in dict.fromkeys(one.text for one in literals.phrases)
        if not any(phrase in line.text for line in lines)
    ]
    if unseen:
        text += "  # The source also holds these, which no game showed. Add those that it prints.\n"
        text += "".join(f"  # {_quoted(one)}\n" for one in unseen[:_MAX_MESSAGES])
    notes = [*_message_notes(distinct), "", *_reply_notes(turns, messages)]
    model = _MODEL.read_text().format(
        imports=", OneOf" if has_luck else "",
        notes="\n".join(f"# {line}".rstrip() for note in notes for line in _wrapped(note)),
        luck=_LUCK if has_luck else "",
    )
    return {"spec.yaml": text.encode(), "model.py": model.encode()}


def _last_turn(played: Transcript) -> _Turn:
    reply = _lines(played.outputs[-1], is_waiting(played))
    if not played.moves:
        return _Turn(None, "", reply)
    return _Turn(_lines(played.outputs[-2], waits=True)[-1], played.moves[-1], reply)


def _lines(output: bytes, waits: bool) -> list[Line]:
    """Returns the lines of one reply. If the program then waits, the last is its prompt."""
    *whole, last = (line[:_MAX_WIDTH] for line in reply_text(output).split("\n"))
    said = whole if waits else [*whole, last]
    lines = [Line(text.rstrip(), is_prompt=False) for text in said if text.strip()]
    return [*lines, Line(last if last.strip() else "", is_prompt=True)] if waits else lines


def _message_notes(messages: Sequence[SeenMessage]) -> Iterator[str]:
    yield "The messages that the reference printed, and the values seen in their blanks:"
    for message in messages:
        yield f"  {message.name}: {_quoted(message.template)}"
        yield from (f"      {blank}: {_values(seen)}" for blank, seen in message.values.items())
        if message.name == "line" and message.values:
            yield "      If these are the rows of a board, describe it as a Grid in their place."


def _reply_notes(turns: Sequence[_Turn], messages: dict[Line, SeenMessage]) -> Iterator[str]:
    """Yields, for the start and for each prompt, the replies and the moves that led to them."""
    replies: dict[str, dict[str, dict[str, None]]] = {}
    for turn in turns:
        if turn.prompt and turn.prompt not in messages:
            continue
        names = [messages[line].name for line in turn.reply]
        if not (turn.reply and turn.reply[-1].is_prompt):
            names.append("(end)")
        prompt = messages[turn.prompt].name if turn.prompt else ""
        moves = replies.setdefault(prompt, {}).setdefault(shorten(", ".join(names), 200), {})
        if turn.prompt:
            moves[turn.move] = None
    yield "Its replies, and the moves that led to them. The moves are guesses, and may be illegal."
    for prompt, seen in replies.items():
        yield f"  After {prompt}:" if prompt else "  At the start:"
        for reply, moves in list(seen.items())[:_MAX_REPLIES]:
            yield f"    {reply}"
            if moves:
                yield f"        typed: {_some(map(_quoted, moves))}"
        if len(seen) > _MAX_REPLIES:
            yield f"    and {count(len(seen) - _MAX_REPLIES, 'other')}"


def _values(seen: Sequence[str]) -> str:
    if not all(one.removeprefix("-").isdecimal() and len(one) < 19 for one in seen):
        return _some(map(_quoted, sorted(seen)))
    ordered = sorted(seen, key=int)
    if len(ordered) > _MAX_NUMBERS:
        return f"{len(ordered)} numbers from {ordered[0]} to {ordered[-1]}"
    return ", ".join(ordered)


def _some(texts: Iterable[str]) -> str:
    """Returns as many of the texts as fit on a line, and how many are left."""
    listed = list(texts)
    widths = itertools.accumulate(len(one) + 2 for one in listed)
    shown = max(1, sum(width <= _LIST_WIDTH for width in widths))
    more = f" and {len(listed) - shown} more" if len(listed) > shown else ""
    return ", ".join(listed[:shown]) + more


def _quoted(text: str) -> str:
    return visible(json.dumps(shorten(text, 200), ensure_ascii=False))


def _wrapped(note: str) -> list[str]:
    indent = " " * (len(note) - len(note.lstrip()) + 4)
    return textwrap.wrap(note, 98, subsequent_indent=indent, break_on_hyphens=False) or [""]
