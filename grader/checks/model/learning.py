"""Learns a program's own words for the messages that were not found in its replies.

A line with values stands for a message if they agree with those that were due. A line with none
does if it is printed where the message is due, and nowhere else.
"""

import functools
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grader.checks.model.grid import GridMessage
from grader.checks.model.message import NUMBER, Blank, Message, squeezed
from grader.checks.model.message_matcher import NUMBER_WORDS, MessageMatcher, Phrase
from grader.checks.model.review import Review
from grader.checks.model.rules import Step
from grader.randomness.kinds import OneOf

_MAX_SHAPES = 40
_MAX_GAPS = 240
_MAX_FIELDS = 6
_MAX_PIECE = 200
_LEAST_AGREEMENT = 0.25
_COUNT = rf"{NUMBER}|\b(?i:{'|'.join(NUMBER_WORDS)})\b"


class Gap(NamedTuple):
    """A message that was due in a turn, and the turn's unknown text."""

    pieces: tuple[str, ...]
    fits: Callable[[str, Any], bool]
    """Whether a blank could rightly hold a value."""


class _Score(NamedTuple):
    merit: float
    covers: set[tuple[int, str]]
    phrase: Phrase


def new_phrases(
    reviews: Sequence[Review],
    matcher: MessageMatcher,
    messages: Mapping[str, Message],
    conditional: Collection[str],
    blind: Callable[[str, str, Any], bool] | None = None,
) -> list[Phrase]:
    """`blind` judges a message's value where the secret, and so what was due, is not known."""
    if not any(review.mismatches for review in reviews):
        return []
    turns: dict[tuple[bytes, int], tuple[tuple[str, ...], Step]] = {}
    for review in (one for one in reviews if one.mismatches):
        for (_, _, step), output in zip(review.turns, review.game.outputs, strict=False):
            # An error message is none of the program's words.
            is_whole = all(mismatch.kind != "stops" for mismatch in step.mismatches)
            if step.output is None and is_whole and (pieces := matcher.read(output).pieces):
                turns[output, id(step)] = pieces, step
    gaps, elsewhere = defaultdict[str, list[Gap]](list), defaultdict[str, set[str]](set)
    told = {name for review in reviews for name, _ in review.seen}
    for pieces, step in turns.values():
        missing = [line for line in step.lines if line.match is None and not line.is_prompt]
        # Without a message that the program can say, the turn is a mistake, and no evidence.
        is_lost = any(line.name in told and line.name in conditional for line in missing)
        for name in (name for name, one in messages.items() if not isinstance(one, GridMessage)):
            dues = [line.due for line in missing if line.name == name]
            if dues and all(mismatch.kind != "out of turn" for mismatch in step.mismatches):
                gaps[name].append(Gap(pieces, _fitting(name, dues, blind)))
            elif not is_lost and all(line.name != name for line in step.lines):
                elsewhere[name].update(pieces)
    phrases = [
        phrase
        for name, own in gaps.items()
        for blanks in [{blank: matcher.blanks[name, blank] for blank in messages[name].formats}]
        if blanks
        for phrase in _with_values(messages[name], blanks, own, elsewhere[name])
    ]
    known = {(one.name, one.key) for one in matcher.learnt}
    # Values come first, since which messages are due may depend on them.
    if (new := [one for one in phrases if (one.name, one.key) not in known]) or blind:
        return new
    return [
        phrase
        for name, own in gaps.items()
        if name in conditional or not messages[name].formats
        for phrase in _without_values(name, own, {*map(_shape, elsewhere[name])})
        if (phrase.name, phrase.key) not in known
    ]


def _fitting(
    name: str, dues: Sequence[Mapping[str, Any]], blind: Callable[[str, str, Any], bool] | None
) -> Callable[[str, Any], bool]:
    def fits(blank: str, value: Any) -> bool:
        if blind:
            return blind(name, blank, value)
        wanted = (due[blank].values if type(due[blank]) is OneOf else [due[blank]] for due in dues)
        return any(squeezed(one) == squeezed(value) for values in wanted for one in values)

    return fits


def _shape(piece: str) -> str:
    return re.sub(r"\d+", "#", piece)


def _without_values(name: str, gaps: Sequence[Gap], elsewhere: set[str]) -> Iterator[Phrase]:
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
    gaps = gaps[:: -(-len(gaps) // _MAX_GAPS)]
    samples = {
        _shape(piece): piece for gap in gaps for piece in gap.pieces if len(piece) < _MAX_PIECE
    }
    tries = {
        phrase.key: phrase
        for piece in itertools.islice(samples.values(), _MAX_SHAPES)
        for phrase in (*_templates(message, blanks, piece), *_tallies(message, blanks, piece))
    }
    scores = [score for one in tries.values() if (score := _score(one, gaps, elsewhere))]
    covered = set[tuple[int, str]]()
    for _, covers, phrase in sorted(scores, key=lambda score: -score.merit):
        if len(covers - covered) * 2 > len(covers):
            covered |= covers
            yield phrase


def _score(phrase: Phrase, gaps: Sequence[Gap], elsewhere: set[str]) -> _Score | None:
    covers, agreed, texts = set[tuple[int, str]](), 0, set[str]()
    for number, gap in enumerate(gaps):
        found = {piece: values for piece in gap.pieces if (values := phrase.read(piece))}
        texts.update(found)
        for blank in {blank for values in found.values() for blank in values}:
            covers.add((number, blank))
            agreed += any(gap.fits(blank, values[blank]) for values in found.values())
    merit = agreed - _LEAST_AGREEMENT * len(covers)
    # A line that never changes may agree by chance: a prompt's number, or the "no" of a refusal.
    is_chance = len(texts) == 1 and (
        texts <= elsewhere or (agreed < len(covers) and not re.search(NUMBER, min(texts)))
    )
    return _Score(merit, covers, phrase) if merit > 0 and not is_chance else None


def _templates(message: Message, blanks: Mapping[str, Blank], piece: str) -> Iterator[Phrase]:
    """Each way to take some of a line's values for some of the blanks."""
    patterns = {name: _COUNT if one.shape == NUMBER else one.shape for name, one in blanks.items()}
    fields = [
        [*[found.span() for found in re.finditer(pattern, piece)][-_MAX_FIELDS:], None]
        for pattern in patterns.values()
    ]
    labels = {name: piece.lower().find(message.label(name) or "\0") for name in blanks}
    labelled = sorted((name for name in blanks if labels[name] >= 0), key=labels.__getitem__)
    for spans in itertools.islice(itertools.product(*fields), 400):
        chosen = sorted((span, name) for span, name in zip(spans, blanks, strict=True) if span)
        names = [name for _, name in chosen]
        if not chosen or any(a[0][1] > b[0][0] for a, b in itertools.pairwise(chosen)):
            continue
        # The spec's own labels are binding, or two counts that are swapped would pass.
        if [n for n in names if n in labelled] != [n for n in labelled if n in names] or (
            labelled and not {*names} & {*labelled}
        ):
            continue
        regex, at = "", 0
        for (start, end), name in chosen:
            regex += f"{_literal(piece[at:start])}(?P<{name}>{patterns[name]})"
            at = end
        regex += _literal(piece[at:])
        omits = len(chosen) < len(blanks) and all(one.is_number for one in blanks.values())
        yield Phrase(message.name, _reader(re.compile(regex), blanks), regex, omits)


def _literal(text: str) -> str:
    """Any other number may be another, and any space may be wider."""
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
        return (
            {name: value(name, text) for name, text in found.groupdict().items()} if found else None
        )

    return read


def _tallies(message: Message, blanks: Mapping[str, Blank], piece: str) -> Iterator[Phrase]:
    """A count may be shown as so many of one symbol."""
    symbols = sorted(set(squeezed(piece)))
    if len(symbols) != len(blanks) or not all(one.shape == NUMBER for one in blanks.values()):
        return
    for order in itertools.permutations(symbols) if not re.search(r"\d", piece) else ():

        def read(piece: str, order: Sequence[str] = order) -> dict[str, Any] | None:
            counts = dict(zip(blanks, map(piece.count, order), strict=True))
            return counts if sum(counts.values()) == len(squeezed(piece)) else None

        yield Phrase(message.name, read, "".join(order), omits_zeros=True)
