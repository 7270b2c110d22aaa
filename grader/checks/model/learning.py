"""Learns a program's own words for the messages that were not found in its replies.

Each turn that lacks a message, but has text that no message matches, is a *gap* for that message.
A line with values stands for a message if they agree with those that were due. A line with none
does if it is printed where the message is due, and nowhere else.
"""

import functools
import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grader.checks.model.blank_values import due_value
from grader.checks.model.grid import GridMessage
from grader.checks.model.list_blanks import ListBlank
from grader.checks.model.list_checker import could_be_due
from grader.checks.model.message import NUMBER, Blank, Message, squeezed
from grader.checks.model.message_matcher import NUMBER_WORDS, Blanks, MessageMatcher, Phrase
from grader.checks.model.records import DueMessage, Step
from grader.checks.model.review import Review
from grader.checks.model.turns import TurnReader

_MAX_SHAPES = 40
_MAX_GAPS = 240
_MAX_FIELDS = 6
_MAX_PIECE = 200
_LEAST_AGREEMENT = 0.25
_COUNT = rf"{NUMBER}|\b(?i:{'|'.join(NUMBER_WORDS)})\b"
_MAX_TEMPLATES = 400

ValueTest = Callable[[str, str, Any], bool]
"""Says whether a message's blank could hold a value."""


class Gap(NamedTuple):
    """A message that was due in a turn, and the turn's unknown text."""

    pieces: tuple[str, ...]
    fits: Callable[[str, Mapping[str, Any]], bool]
    """Whether a blank could rightly hold its value, of those that were read from one line."""


class _Score(NamedTuple):
    merit: float
    covers: set[tuple[int, str]]
    """The gaps, by number, and the blanks in them for which the phrase has a value."""
    phrase: Phrase


def new_phrases(
    reviews: Sequence[Review], reader: TurnReader, is_plausible: ValueTest | None = None
) -> list[Phrase]:
    """Returns the phrases that the games teach, and that the reader does not know yet.

    `is_plausible` judges values where the secret, and so what was due, is not known.
    """
    if not any(review.mismatches for review in reviews):
        return []
    matcher, messages = reader.matcher, reader.rules.messages
    gaps, elsewhere = _gather_gaps(reviews, reader, is_plausible)
    known = {(one.name, one.key) for one in matcher.learnt}
    phrases: list[Phrase] = []
    for name, own_gaps in gaps.items():
        if blanks := {blank: matcher.blanks[name, blank] for blank in messages[name].formats}:
            phrases += _with_values(messages[name], blanks, own_gaps, elsewhere[name])
    # Values come first, since which messages are due may depend on them.
    if (new := [one for one in phrases if (one.name, one.key) not in known]) or is_plausible:
        return new
    phrases = []
    for name, own_gaps in gaps.items():
        if name in reader.analysis.conditional or not messages[name].formats:
            phrases += _without_values(name, own_gaps, set(map(_shape, elsewhere[name])))
    return [one for one in phrases if (one.name, one.key) not in known]


def _gather_gaps(
    reviews: Sequence[Review], reader: TurnReader, is_plausible: ValueTest | None
) -> tuple[dict[str, list[Gap]], dict[str, set[str]]]:
    """Returns each message's gaps, and the unknown text of the turns in which it is not due."""
    names = [
        name for name, one in reader.rules.messages.items() if not isinstance(one, GridMessage)
    ]
    seen = {name for review in reviews for name, _ in review.seen}
    known_branches = seen & reader.analysis.conditional
    gaps, elsewhere = defaultdict[str, list[Gap]](list), defaultdict[str, set[str]](set)
    for pieces, step in _turns_with_unknown_text(reviews, reader.matcher):
        missing = [line for line in step.lines if line.match is None]
        missing = [line for line in missing if line.choices or not line.is_prompt]
        # Without a message that the program can say, the turn is a mistake, and no evidence.
        is_mistake = any(line.name in known_branches for line in missing)
        is_out_of_turn = any(one.kind == "out of turn" for one in step.mismatches)
        # The rest of the reply may look like the other branch, as when a board is shown again.
        left_out = {one.message for one in step.mismatches if one.kind == "left out"}
        left_out -= known_branches
        for name in names:
            dues = [line for line in missing if line.name == name]
            if dues and not is_out_of_turn:
                if is_plausible:
                    gaps[name].append(
                        Gap(pieces, functools.partial(_is_plausible, is_plausible, name))
                    )
                else:
                    gaps[name].append(
                        Gap(pieces, functools.partial(_is_due, reader.matcher.blanks, dues))
                    )
            elif name in left_out and not is_plausible:
                gaps[name].append(Gap(pieces, lambda blank, values: False))
            elif not is_mistake and all(line.name != name for line in step.lines):
                elsewhere[name].update(pieces)
    return gaps, elsewhere


def _turns_with_unknown_text(
    reviews: Sequence[Review], matcher: MessageMatcher
) -> Iterable[tuple[tuple[str, ...], Step]]:
    """Returns each distinct such turn of the wrong games, with the pieces of that text."""
    turns = {}
    for review in reviews:
        if not review.mismatches:
            continue
        for (_, _, step), output in zip(review.turns, review.game.outputs, strict=False):
            if step.output is not None or not (pieces := matcher.read(output).pieces):
                continue
            # An error message is none of the program's words.
            if all(one.kind != "stops" for one in step.mismatches):
                turns[output, id(step)] = pieces, step
    return turns.values()


def _is_plausible(test: ValueTest, name: str, blank: str, values: Mapping[str, Any]) -> bool:
    # Among unknown words, a list is read only from members that the model has put there.
    return type(values[blank]) is tuple or test(name, blank, values[blank])


def _is_due(
    blanks: Blanks, lines: Sequence[DueMessage], blank: str, values: Mapping[str, Any]
) -> bool:
    for line in lines:
        try:
            due = due_value(blank, line.given[blank], line.shown | dict(values))
        except Exception:
            continue  # The model's function need not make sense of values that were misread.
        if could_be_due(blanks[line.name, blank], due, values[blank]):
            return True
    return False


def _shape(piece: str) -> str:
    """Returns a text with "#" for each of its numbers."""
    return re.sub(r"\d+", "#", piece)


def _without_values(name: str, gaps: Sequence[Gap], elsewhere: set[str]) -> Iterator[Phrase]:
    """Yields the commonest text of the gaps, then that of the gaps still left, and so on."""
    left = [
        {_shape(one) for one in gap.pieces if re.search(r"[^\W\d_]", one)} - elsewhere
        for gap in gaps
    ]
    for _ in range(_MAX_SHAPES):
        if not (times := Counter(shape for shapes in left for shape in sorted(shapes))):
            return
        ((best, _),) = times.most_common(1)
        yield Phrase(name, functools.partial(_read_shape, best), best, has_values=False)
        left = [shapes for shapes in left if best not in shapes]


def _read_shape(shape: str, piece: str) -> dict[str, Any] | None:
    return {} if _shape(piece) == shape else None


def _with_values(
    message: Message, blanks: Mapping[str, Blank], gaps: Sequence[Gap], elsewhere: set[str]
) -> Iterator[Phrase]:
    """Yields the templates and tallies that best agree with the values due, in gaps of their own."""
    gaps = gaps[:: math.ceil(len(gaps) / _MAX_GAPS)]
    samples = {
        _shape(piece): piece for gap in gaps for piece in gap.pieces if len(piece) < _MAX_PIECE
    }
    candidates = {
        phrase.key: phrase
        for piece in itertools.islice(samples.values(), _MAX_SHAPES)
        for phrase in (*_templates(message, blanks, piece), *_tallies(message, blanks, piece))
    }
    scores = [score for one in candidates.values() if (score := _score(one, gaps, elsewhere))]
    covered = set[tuple[int, str]]()
    # Any number may agree with a draw. Of equals, take that with most of the spec's own marks.
    marks = [re.escape(text.strip()) for text, blank in message.parts[1:] if blank and text.strip()]
    scores.sort(key=lambda score: -sum(rf"\s+{one}\s+(?P<" in score.phrase.key for one in marks))
    for _, covers, phrase in sorted(scores, key=lambda score: -score.merit):
        if len(covers - covered) * 2 > len(covers):
            covered |= covers
            yield phrase


def _score(phrase: Phrase, gaps: Sequence[Gap], elsewhere: set[str]) -> _Score | None:
    """Scores a phrase by how often its values are those that were due. None rejects it."""
    covers, agreed, texts = set[tuple[int, str]](), 0, set[str]()
    for number, gap in enumerate(gaps):
        found = {piece: values for piece in gap.pieces if (values := phrase.read(piece))}
        texts.update(found)
        for blank in {blank for values in found.values() for blank in values}:
            covers.add((number, blank))
            agreed += any(gap.fits(blank, values) for values in found.values())
    merit = agreed - _LEAST_AGREEMENT * len(covers)
    # A line that never changes may agree by chance: a prompt's number, or the "no" of a refusal.
    is_chance = len(texts) == 1 and (
        texts <= elsewhere or (agreed < len(covers) and not re.search(NUMBER, min(texts)))
    )
    return _Score(merit, covers, phrase) if merit > 0 and not is_chance else None


def _templates(message: Message, blanks: Mapping[str, Blank], piece: str) -> Iterator[Phrase]:
    """Yields each way to take some of a line's values for some of the blanks."""
    patterns = {name: _COUNT if one.shape == NUMBER else one.shape for name, one in blanks.items()}
    # For each blank: where in the line its value could be, or None for leaving it out.
    fields = [
        [*[found.span() for found in re.finditer(pattern, piece)][-_MAX_FIELDS:], None]
        for pattern in patterns.values()
    ]
    labels = {name: piece.lower().find(message.label(name) or "\0") for name in blanks}
    labelled = sorted((name for name in blanks if labels[name] >= 0), key=labels.__getitem__)
    for spans in itertools.islice(itertools.product(*fields), _MAX_TEMPLATES):
        chosen = sorted((span, name) for span, name in zip(spans, blanks, strict=True) if span)
        names = [name for _, name in chosen]
        neighbours = itertools.pairwise(span for span, _ in chosen)
        if not chosen or any(end > start for (_, end), (start, _) in neighbours):
            continue
        # The spec's own labels are binding, or two counts that are swapped would pass.
        by_value = [name for name in names if name in labelled]
        by_label = [name for name in labelled if name in names]
        if by_value != by_label or (labelled and not by_value):
            continue
        regex, at = "", 0
        for (start, end), name in chosen:
            blank, pattern = blanks[name], patterns[name]
            if isinstance(blank, ListBlank):
                # After words, a list may be empty or hold a member that is out of range.
                pattern = blank.pattern if re.search(r"[^\W\d]", piece[at:start]) else blank.line
                regex += rf"{_literal(piece[at:start].rstrip())}\s*(?P<{name}>{pattern})"
            else:
                regex += f"{_literal(piece[at:start])}(?P<{name}>{pattern})"
            at = end
        regex += _literal(piece[at:])
        omits = len(chosen) < len(blanks) and all(one.is_number for one in blanks.values())
        yield Phrase(message.name, _reader(re.compile(regex), blanks), regex, omits)


def _literal(text: str) -> str:
    """Returns a pattern for a text, in which a number may be another and a space may be wider."""
    pieces = (r"\s+".join(map(re.escape, re.split(r"\s+", one))) for one in re.split(NUMBER, text))
    return NUMBER.join(pieces)


def _reader(
    pattern: re.Pattern[str], blanks: Mapping[str, Blank]
) -> Callable[[str], dict[str, Any] | None]:
    def value(name: str, text: str) -> Any:
        is_word = blanks[name].is_number and text.lower() in NUMBER_WORDS
        return NUMBER_WORDS[text.lower()] if is_word else blanks[name].value(text)

    def read(piece: str) -> dict[str, Any] | None:
        found = pattern.fullmatch(piece) if len(piece) < _MAX_PIECE else None
        if found is None:
            return None
        return {name: value(name, text) for name, text in found.groupdict().items()}

    return read


def _tallies(message: Message, blanks: Mapping[str, Blank], piece: str) -> Iterator[Phrase]:
    """Yields each way to read a line as counts, each shown as so many of one symbol."""
    symbols = sorted(set(squeezed(piece)))
    if len(symbols) != len(blanks) or not all(one.shape == NUMBER for one in blanks.values()):
        return
    if re.search(r"\d", piece):
        return
    for order in itertools.permutations(symbols):

        def read(piece: str, order: Sequence[str] = order) -> dict[str, Any] | None:
            counts = dict(zip(blanks, map(piece.count, order), strict=True))
            return counts if sum(counts.values()) == len(squeezed(piece)) else None

        yield Phrase(message.name, read, "".join(order), omits_zeros=True)
