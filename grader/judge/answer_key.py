"""Which parts of the expected output are the answer, as the spec's own games show.

Text that stays the same while the input varies is wording. The rest is the answer: what varies,
which of several messages appears, and whatever the games say nothing about. No student's output
is looked at here.
"""

import difflib
import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.judge.tokens import Token, words
from grader.judge.turns import Turn
from grader.spec.script import CLOSE, OPEN

_MAX_COMPARED = 200
_PROMPT_END = re.compile(r"[:?>]\s*\Z")

Shape = tuple[str, ...]


class Line(NamedTuple):
    tokens: tuple[Token, ...]
    is_answer: tuple[bool, ...]
    is_prompt: bool
    is_marked: bool = False

    @property
    def answers(self) -> list[Token]:
        return [token for token, flag in zip(self.tokens, self.is_answer, strict=True) if flag]

    @property
    def label(self) -> frozenset[str]:
        """The words that are wording."""
        return words(t for t, flag in zip(self.tokens, self.is_answer, strict=True) if not flag)


class _Sighting(NamedTuple):
    turn: Turn
    tokens: Sequence[Token]


class AnswerKey:
    def __init__(self, games: Iterable[Sequence[Turn]]) -> None:
        self._games = list(games)
        self._turns = list(dict.fromkeys(turn for game in self._games for turn in game))
        self.lines = functools.lru_cache(maxsize=1 << 12)(self._lines)
        self.messages = functools.cache(self._messages)
        self._varying_keys = functools.cache(self._find_varying_keys)
        self._counts = functools.cache(self._find_counts)
        self._alternatives = functools.cache(self._find_alternatives)
        self._varying = functools.cache(self._find_varying)
        self._has_values = functools.cache(self._find_has_values)

    def inputs_showing(self, tokens: Sequence[Token]) -> int:
        """For how many different inputs a line like this one is due."""
        return len({one.turn.input for one in self._sightings.get(_shape(tokens), ())})

    def _lines(self, turn: Turn) -> list[Line]:
        lines = [self._line(turn, tokens) for tokens in turn.lines if tokens]
        # A reply that is all wording would let any reply pass, unless the spec asks elsewhere.
        if (turn.asks and not self._is_only_turn(turn)) or self._has_values(turn):
            return lines
        return [one if one.is_marked else one._replace(is_answer=_all(one.tokens)) for one in lines]

    def _is_only_turn(self, turn: Turn) -> bool:
        return any(game == [turn] for game in self._games) and not any(
            len(game) > 1 and game[0].text == turn.text for game in self._games
        )

    def _find_has_values(self, turn: Turn) -> bool:
        """Whether the game that ends with this turn has an answer anywhere."""
        earlier = next((game for game in self._games if turn in game), [turn])
        return any(
            any(self._line(one, tokens).is_answer)
            for one in earlier
            for tokens in one.lines
            if tokens
        )

    def _messages(self, place: str) -> list[Line]:
        """One line of each kind that is due at this place."""
        kinds = {
            _texts(tokens) if self._is_prompt(turn, tokens) else _shape(tokens): (turn, tokens)
            for turn in self._turns
            if turn.place == place
            for tokens in turn.lines
            if tokens
        }
        return [self._line(*one) for one in list(kinds.values())[:_MAX_COMPARED]]

    def _line(self, turn: Turn, tokens: Sequence[Token]) -> Line:
        is_prompt = self._is_prompt(turn, tokens)
        if (marked := self._as_marked(turn, tokens)) is not None:
            return Line(tuple(marked), tuple(t.is_marked for t in marked), is_prompt, True)
        if is_prompt or (turn.asks and not turn.input):
            flags = self._in_prompt(turn, tokens)
        elif self._is_standing(tokens):
            flags = (False,) * len(tokens)
        else:
            flags = self._in_reply(turn, tokens)
        echoes = (self._is_echo(turn, token) for token in tokens)
        return Line(tuple(tokens), tuple(map(bool.__or__, flags, echoes)), is_prompt)

    def _as_marked(self, turn: Turn, tokens: Sequence[Token]) -> Sequence[Token] | None:
        """A marked line also speaks for the lines like it in games that have no marks."""
        if turn.has_marks:
            return tokens
        text = _written(tokens)
        for template in self._templates:
            if found := template.fullmatch(text):
                for group in range(template.groups, 0, -1):
                    start, end = found.span(group)
                    text = f"{text[:start]}{OPEN}{text[start:end]}{CLOSE}{text[end:]}"
                marked = turn.read(text)[0]
                return [one._replace(line=tokens[0].line) for one in marked]
        return None

    def _is_prompt(self, turn: Turn, tokens: Sequence[Token]) -> bool:
        if not turn.asks or any(turn.lines[tokens[0].line + 1 :]):
            return False
        if tokens[0].line == len(turn.lines) - 1 or _PROMPT_END.search(_written(tokens)):
            return True
        # A prompt may be a whole sentence on a line of its own. Then every game has it there.
        there = [game[turn.index] for game in self._games if len(game) > turn.index]
        return (
            len(there) == len(self._games)
            and len({one.input for one in there}) > 1
            and all(_shape(tokens) in map(_shape, one.lines) and one.asks for one in there)
        )

    def _in_prompt(self, turn: Turn, tokens: Sequence[Token]) -> tuple[bool, ...]:
        """A prompt is wording, but for what is seen to vary in it."""
        rivals = [
            line
            for one in self._turns
            if one.asks and (one.index == turn.index or one.place == turn.place)
            for line in [next(filter(None, reversed(one.lines)), [])]
            if _shared(tokens, line) * 2 >= len(tokens)
            and _shape(tokens) not in map(_shape, one.lines)
        ]
        varying = _differing(tokens, list({_shape(one): one for one in rivals}.values()))
        there = [s for s in self._sightings.get(_shape(tokens), ()) if s.turn.index == turn.index]
        is_steady = {_texts(one.tokens) for one in there} <= {_texts(tokens)} and (
            not turn.input or len({one.turn.input for one in there}) > 1
        )
        is_steady = is_steady or self._is_standing(tokens)
        return tuple(
            at in varying or (token.kind == "number" and not is_steady)
            for at, token in enumerate(tokens)
        )

    def _is_standing(self, tokens: Sequence[Token]) -> bool:
        """It is shown before anything is typed, and never changes: a title, or a line of a menu."""
        seen = self._sightings.get(_shape(tokens), [])
        return (
            tokens[0].kind != "drawing"
            and {_texts(one.tokens) for one in seen} == {_texts(tokens)}
            and any(one.turn.index == 0 and one.turn.asks for one in seen)
            and all(_shape(tokens) in map(_shape, game[0].lines) for game in self._games)
            and (self.inputs_showing(tokens) > 1 or not seen[0].turn.input)
            and not any(_shared(tokens, one) * 2 > len(tokens) for one in self._rivals(tokens))
        )

    def _rivals(self, tokens: Sequence[Token]) -> list[Sequence[Token]]:
        places = {one.turn.place for one in self._sightings.get(_shape(tokens), ())}
        return [one for place in places for one in self._alternatives(place, _shape(tokens))]

    def _in_reply(self, turn: Turn, tokens: Sequence[Token]) -> tuple[bool, ...]:
        if (varying := self._varying(turn.place, _bare(tokens))) is None:
            return _all(tokens)
        elsewhere = self._varying_keys(turn.place)
        flags = tuple(
            at in varying
            or token.kind == "number"
            or token.text in elsewhere
            or _is_sign(tokens, at)
            for at, token in enumerate(tokens)
        )
        has_label = any(
            t.kind == "word" and not flag for t, flag in zip(tokens, flags, strict=True)
        )
        if self._is_always_due(turn.place, tokens):
            return flags if has_label or tokens[0].kind == "drawing" else _all(tokens)
        # That this message appears at all is an answer, so something of it must stay.
        return flags if has_label and any(flags) else _all(tokens)

    def _find_varying(self, place: str, tokens: Sequence[Token]) -> set[int] | None:
        """The tokens that differ in lines like this one; None if the games show no such line."""
        if tokens[0].kind == "drawing":
            drawings = (
                s[0].tokens for s in self._sightings.values() if s[0].tokens[0].kind == "drawing"
            )
            is_fixed = all(
                self._is_always_due(place, one) for one in drawings if self._is_due(place, one)
            )
            return set() if is_fixed and self._is_always_due(place, tokens) else None
        others = self._alternatives(place, _shape(tokens))
        alike = [one for one in others if _shared(tokens, one) * 2 > len(tokens)]
        seen = self._sightings.get(_shape(tokens), ())
        values = {_texts(tokens), *(_texts(one.tokens) for one in seen)}
        has_other_values = len(values) > 1 and (
            _texts(tokens) not in (_texts(one.tokens) for one in seen)
            or self.inputs_showing(tokens) > 1
        )
        if not (alike or has_other_values):
            ranks = [(_shared(tokens, one), one[0].text == tokens[0].text) for one in others]
            best = max([(1, False), *ranks])
            alike = [one for one, rank in zip(others, ranks, strict=True) if rank == best]
        if alike or has_other_values or self._is_always_due(place, tokens):
            return _differing(tokens, alike)
        return None

    def _find_varying_keys(self, place: str) -> set[str]:
        """A word that is a value in one line is no label in another."""
        lines = [s[0].tokens for s in self._sightings.values() if self._is_due(place, s[0].tokens)]
        return {
            tokens[at].text
            for tokens in lines[:_MAX_COMPARED]
            for others in [self._alternatives(place, _shape(tokens))]
            for alike in [[one for one in others if len(one) == len(tokens)]]
            for at in _differing(
                tokens, [one for one in alike if _shared(tokens, one) * 2 > len(one)]
            )
        }

    def _find_alternatives(self, place: str, shape: Shape) -> list[Sequence[Token]]:
        """The lines that are due at this place when this one is not."""
        shapes = {
            other: None for _, due in self._counts(place) if shape not in due for other in due
        }
        return [self._sightings[other][0].tokens for other in list(shapes)[:_MAX_COMPARED]]

    def _find_counts(self, place: str) -> list[tuple[Turn, Counter[Shape]]]:
        there = (turn for turn in self._turns if turn.place == place)
        return [(turn, Counter(map(_shape, filter(None, turn.lines)))) for turn in there]

    def _is_due(self, place: str, tokens: Sequence[Token]) -> bool:
        return any(one.turn.place == place for one in self._sightings.get(_shape(tokens), ()))

    def _is_always_due(self, place: str, tokens: Sequence[Token]) -> bool:
        shape = _shape(tokens)
        times = {due[shape] for _, due in self._counts(place)}
        inputs = {turn.input for turn, _ in self._counts(place)}
        return len(times) == 1 and times != {0} and len(inputs) > 1

    def _is_echo(self, turn: Turn, token: Token) -> bool:
        text = token.text.casefold()
        return text in turn.given_words and text not in self._unprompted

    @functools.cached_property
    def _sightings(self) -> dict[Shape, list[_Sighting]]:
        found = defaultdict(list)
        for turn in self._turns:
            for tokens in filter(None, turn.lines):
                found[_shape(tokens)].append(_Sighting(turn, tokens))
        return dict(found)

    @functools.cached_property
    def _unprompted(self) -> set[str]:
        """The words that are printed without having been typed."""
        return {
            text
            for turn in self._turns
            for tokens in turn.lines
            for token in tokens
            if (text := token.text.casefold()) not in turn.given_words
        }

    @functools.cached_property
    def _templates(self) -> list[re.Pattern[str]]:
        lines = (
            line for turn in self._turns if turn.has_marks for line in turn.marked_text.split("\n")
        )
        labels = {tuple(re.split(f"{OPEN}.*?{CLOSE}", line.strip())) for line in lines}
        return [
            re.compile(r"\s*" + "(.*?)".join(map(re.escape, pieces)) + r"\s*")
            for pieces in sorted(labels, key=lambda pieces: (-len("".join(pieces)), pieces))
            if 1 < len(pieces) < 6 and re.search(r"[^\W\d_]", "".join(pieces))
        ]


def _shape(tokens: Sequence[Token]) -> Shape:
    return tuple("0" if token.kind == "number" else token.text for token in tokens)


def _texts(tokens: Sequence[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens)


def _bare(tokens: Sequence[Token]) -> tuple[Token, ...]:
    return tuple(Token(token.text, token.kind, 0, "", "") for token in tokens)


def _written(tokens: Sequence[Token]) -> str:
    return tokens[0].before + "".join(token.text + token.after for token in tokens)


def _all(tokens: Sequence[Token]) -> tuple[bool, ...]:
    return (True,) * len(tokens)


def _shared(tokens: Sequence[Token], other: Sequence[Token]) -> int:
    """How many tokens two lines share; none, unless a word is among them."""
    shared = Counter(_shape(tokens)) & Counter(_shape(other))
    return shared.total() if any(t.kind == "word" and t.text in shared for t in tokens) else 0


def _differing(tokens: Sequence[Token], others: Iterable[Sequence[Token]]) -> set[int]:
    differing = set[int]()
    for other in others:
        matcher = difflib.SequenceMatcher(None, _shape(tokens), _shape(other), autojunk=False)
        for tag, start, end, _, _ in matcher.get_opcodes():
            differing.update(() if tag == "equal" else range(start, end))
    return differing


def _is_sign(tokens: Sequence[Token], at: int) -> bool:
    """As in -$5."""
    return tokens[at].text in "+-\N{MINUS SIGN}" and not tokens[at].after and at + 1 < len(tokens)
