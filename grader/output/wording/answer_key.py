"""Finds which parts of the expected output are the answer, as the spec's own games show.

Text that stays the same while the input varies is wording. The rest is the answer: what varies,
which of several messages appears, and whatever the games say nothing about. No student's output
is looked at here.
"""

import functools
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from grader.output.wording import occurrences
from grader.output.wording.occurrences import Occurrences, Tokens, alike, differing, inputs, nearest
from grader.output.wording.tokens import Token, ends_prompt, is_sign, shape, texts, words, written
from grader.output.wording.turns import ExpectedTurn
from grader.spec.script import CLOSE, OPEN

_PROMPT_END = re.compile(r"[:?>]\s*\Z")
_MAX_MARKS_IN_A_TEMPLATE = 4


@dataclass(frozen=True, eq=False)
class Line:
    tokens: tuple[Token, ...]
    is_prompt: bool
    is_marked: bool = False
    is_standing: bool = False
    """Every game opens with it: a title, or a line of a menu."""

    @functools.cached_property
    def answers(self) -> list[Token]:
        return [token for token in self.tokens if token.is_answer]

    @functools.cached_property
    def words(self) -> frozenset[str]:
        return words(self.tokens)

    @functools.cached_property
    def label(self) -> frozenset[str]:
        """The words that are wording."""
        return words(token for token in self.tokens if not token.is_answer)


class AnswerKey:
    """The answers in a spec's games. They are found on request, so right programs cost nothing."""

    def __init__(self, games: Iterable[Sequence[ExpectedTurn]]) -> None:
        self._games = list(games)
        self._turns = list(dict.fromkeys(turn for game in self._games for turn in game))
        self.lines = functools.lru_cache(maxsize=1 << 12)(self._find_lines)
        self._as_shown = functools.lru_cache(maxsize=1 << 12)(self._find_as_shown)
        self.lines_before_prompts = functools.lru_cache(maxsize=1 << 12)(self._find_before_prompts)
        self.messages = functools.cache(self._find_messages)
        self.prompts = functools.cache(self._find_prompts)
        self._values = functools.cache(self._find_values)
        self.has_rival_label = functools.lru_cache(maxsize=1 << 12)(self._find_rival_label)
        self._echoed_at = functools.cache(self._find_echoed)
        self._varying: dict[object, set[int] | None] = {}

    def recurs(self, line: Line) -> bool:
        """Says whether a line with the same words is due for more than one input."""
        return self._seen.summary(line.tokens).inputs > 1

    def is_unprompted(self, token: Token) -> bool:
        """Says whether a word is due somewhere without having been typed."""
        return token.text.casefold() in self._unprompted

    def is_echo(self, turn: ExpectedTurn, line: Line, token: Token) -> bool:
        """Says whether a due value only repeats the input, as the 7 of "7 is prime" does."""
        if not turn.was_typed(token):
            return False
        if token.kind == "number":
            at = next(at for at, one in enumerate(line.tokens) if one is token)
            return at in self._echoed_at(shape(line.tokens))
        # A guessed word is at last all shown, but the same label has led up to parts of it.
        return not (line.label and line.label in self._labels_of_computed_text)

    def _find_echoed(self, line: tuple[str, ...]) -> set[int]:
        """Returns where a line has the same one of the input's values each time that it is due."""
        seen = self._seen.with_shape(line)[: occurrences.MAX_COMPARED]
        echoed = set()
        for at in range(len(line)):
            places = [_places_of(one.tokens[at].value, one.turn.typed_tokens) for one in seen]
            if not places or set.intersection(*places):
                echoed.add(at)
        return echoed

    @functools.cached_property
    def _labels_of_computed_text(self) -> set[frozenset[str]]:
        return {
            line.label
            for place in {turn.place for turn in self._turns}
            for turn, tokens in self._seen.at(place)
            for line in [self._line(turn, tokens)]
            if any(not turn.was_typed(one) for one in line.answers)
        }

    def _find_rival_label(self, place: str, line: Line) -> bool:
        """Says whether other words lead up to as many numbers in its stead: "Profit", or "Loss"."""
        count = len(_numbers(line.tokens))
        return bool(count) and any(
            len(_numbers(other)) == count and not line.label <= words(other)
            for other in self._seen.rivals(place, line.tokens)
        )

    def _find_lines(self, turn: ExpectedTurn) -> list[Line]:
        """Returns the lines that are due in a turn, with their answers marked."""
        lines = self._as_shown(turn)
        game = self._first_game_with.get(turn, [turn])
        has_answer = any(line.answers for one in game for line in self._as_shown(one))
        # Where nothing varies and nothing more is asked, the text itself is what is tested.
        if has_answer or turn.has_marks or (turn.asks and self._leads_on(turn)):
            return lines
        return [_with_answers(one.tokens, range(len(one.tokens)), one.is_prompt) for one in lines]

    def _find_before_prompts(self, turn: ExpectedTurn) -> set[int]:
        """Returns the numbers of the lines after which a prompt comes sooner than an answer in words."""
        tokens_by_line = {line.tokens[0].line: line.tokens for line in self.lines(turn)}
        numbers, is_prompt_next = set(), False
        for number in reversed(range(len(turn.lines))):
            if is_prompt_next:
                numbers.add(number)
            for token in reversed(tokens_by_line.get(number, ())):
                if ends_prompt(token):
                    is_prompt_next = True
                elif token.is_answer and token.kind != "number":
                    is_prompt_next = False
        return numbers

    def _leads_on(self, turn: ExpectedTurn) -> bool:
        openings = (game[0].text for game in self._games if len(game) > 1)
        return bool(turn.moves) or turn.text in openings or [turn] not in self._games

    def _find_messages(self, place: str) -> list[Line]:
        """Returns one line of each kind that is due at this place, but for prompts."""
        lines = (self._line(*one) for one in self._seen.at(place))
        return [line for line in lines if not line.is_prompt]

    def _find_prompts(self, place: str) -> set[tuple[str, ...]]:
        return {
            texts(tokens)
            for turn in self._turns
            for tokens in filter(None, turn.lines)
            if turn.place == place and self._is_prompt(turn, tokens)
        }

    def _find_as_shown(self, turn: ExpectedTurn) -> list[Line]:
        return [self._line(turn, tokens) for tokens in turn.lines if tokens]

    def _line(self, turn: ExpectedTurn, tokens: Tokens) -> Line:
        is_prompt = self._is_prompt(turn, tokens)
        if (marked := self._as_marked(turn, tokens)) is not None:
            return Line(tuple(one.as_answer(one.is_marked) for one in marked), is_prompt, True)
        if is_standing := self._is_standing(tokens):
            answers = set[int]()
        elif is_prompt or (turn.asks and not turn.input):
            answers = self._in_prompt(turn, tokens)
        else:
            answers = self._in_reply(turn.place, tokens)
        echoes = turn.given_words - self._unprompted
        answers |= {at for at, token in enumerate(tokens) if token.text.casefold() in echoes}
        return replace(_with_answers(tokens, answers, is_prompt), is_standing=is_standing)

    def _as_marked(self, turn: ExpectedTurn, tokens: Tokens) -> Tokens | None:
        """Returns the line with the author's marks, or those of a line like it in another game."""
        if turn.has_marks:
            return tokens
        text = written(tokens)
        for found in filter(None, (template.fullmatch(text) for template in self._templates)):
            for start, end in map(found.span, range(found.re.groups, 0, -1)):
                text = f"{text[:start]}{OPEN}{text[start:end]}{CLOSE}{text[end:]}"
            return [token._replace(line=tokens[0].line) for token in turn.read(text)[0]]
        return None

    def _is_prompt(self, turn: ExpectedTurn, tokens: Tokens) -> bool:
        if not turn.asks or any(turn.lines[tokens[0].line + 1 :]):
            return False
        if tokens[0].line == len(turn.lines) - 1 or _PROMPT_END.search(written(tokens)):
            return True
        # A prompt may be a whole sentence on a line of its own. Then every game has it there.
        there = [game[turn.index] for game in self._games if len(game) > turn.index]
        return (
            len(there) == len(self._games)
            and len({one.input for one in there}) > 1
            and all(one.asks and shape(tokens) in one.shapes for one in there)
        )

    def _is_standing(self, tokens: Tokens) -> bool:
        """Says whether every game opens with it, and it never changes: a title, or a line of a menu."""
        seen = self._seen.summary(tokens)
        return (
            tokens[0].kind != "drawing"
            and seen.texts == {texts(tokens)}
            and all(game[0].asks and shape(tokens) in game[0].shapes for game in self._games)
            and (seen.inputs > 1 or not self._seen.of(tokens)[0].turn.input)
            and not any(
                alike(tokens, self._seen.alternatives(place, tokens)) for place in seen.places
            )
        )

    def _in_prompt(self, turn: ExpectedTurn, tokens: Tokens) -> set[int]:
        """Returns where a prompt has answers: it is wording, but for what is seen to vary in it."""
        own_shape, others = shape(tokens), {}
        for other in self._turns:
            is_near = other.index == turn.index or other.place == turn.place
            if other.asks and is_near and other.shapes and own_shape not in other.shapes:
                last = next(line for line in reversed(other.lines) if line)
                if occurrences.shared(tokens, last) * 2 >= len(tokens):
                    others[shape(last)] = last
        there = [one for one in self._seen.of(tokens) if one.turn.index == turn.index]
        is_steady = all(texts(one.tokens) == texts(tokens) for one in there)
        has_evidence = inputs(there) > 1 or not turn.input
        answers = differing(tokens, others.values())
        return answers if is_steady and has_evidence else answers | _numbers(tokens)

    def _in_reply(self, place: str, tokens: Tokens) -> set[int]:
        """Returns where a line that is no prompt has answers."""
        everything = set(range(len(tokens)))
        if (key := (place, texts(tokens))) not in self._varying:
            self._varying[key] = self._find_varying(place, tokens)
        if (varying := self._varying[key]) is None:
            return everything
        values = self._values(place)
        answers = varying | {
            at for at, t in enumerate(tokens) if t.text in values or is_sign(tokens, at)
        }
        answers |= _numbers(tokens) - self._within_label(tokens, varying)
        has_label = any(tokens[at].kind in ("word", "drawing") for at in everything - answers)
        # That a message appears at all may be the answer, and then something of it must stay.
        is_shown = has_label and (answers or self._seen.is_always_due(place, tokens))
        return answers if is_shown else everything

    def _find_varying(self, place: str, tokens: Tokens) -> set[int] | None:
        """Returns the tokens that differ in lines like this one; None if the games show no such line."""
        seen = self._seen
        if tokens[0].kind == "drawing":
            drawings = [one.tokens for one in seen.at(place) if one.tokens[0].kind == "drawing"]
            if all(seen.is_always_due(place, one) for one in (tokens, *drawings)):
                return set()
            return None
        others = seen.alternatives(place, tokens)
        if (similar := alike(tokens, others)) or seen.has_other_numbers(tokens):
            return differing(tokens, similar)
        if (similar := nearest(tokens, others)) or seen.is_always_due(place, tokens):
            return differing(tokens, similar)
        return None

    def _within_label(self, tokens: Tokens, varying: set[int]) -> set[int]:
        """Returns where a number amid words stays while the rest changes: "Enter 3 numbers > 6"."""
        seen = self._seen.summary(tokens)
        if not self._seen.has_other_numbers(tokens):
            return set()
        return {
            at
            for at in _numbers(tokens) - {0, len(tokens) - 1}
            if tokens[at].before == tokens[at].after == " "
            and all(
                tokens[near].kind == "word" and near not in varying for near in (at - 1, at + 1)
            )
            and at in seen.steady
            and next(iter(seen.texts))[at] == tokens[at].text
        }

    def _find_values(self, place: str) -> set[str]:
        """Returns the words that vary in some line. A value in one line is no label in another."""
        values = set[str]()
        for _, tokens in self._seen.at(place):
            others = (o for o in self._seen.alternatives(place, tokens) if len(o) == len(tokens))
            values.update(tokens[at].text for at in differing(tokens, alike(tokens, others)))
        return values

    @functools.cached_property
    def announcements(self) -> set[tuple[str, ...]]:
        """The lines of words alone that are an answer by appearing at all, such as "Goodbye"."""
        return {
            texts(line.tokens)
            for place in {turn.place for turn in self._turns}
            for line in self.messages(place)
            if all(token.is_answer and token.kind == "word" for token in line.tokens)
        }

    @functools.cached_property
    def _first_game_with(self) -> dict[ExpectedTurn, Sequence[ExpectedTurn]]:
        return {turn: game for game in reversed(self._games) for turn in game}

    @functools.cached_property
    def _seen(self) -> Occurrences:
        return Occurrences(self._turns)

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
        marked = (turn.marked_text for turn in self._turns if turn.has_marks)
        labels = {
            tuple(re.split(f"{OPEN}.*?{CLOSE}", line.strip()))
            for text in marked
            for line in text.split("\n")
        }
        return [
            re.compile(r"\s*" + "(.*?)".join(map(re.escape, pieces)) + r"\s*")
            for pieces in sorted(labels, key=lambda pieces: (-len("".join(pieces)), pieces))
            if 0 < len(pieces) - 1 <= _MAX_MARKS_IN_A_TEMPLATE
            and re.search(r"[^\W\d_]", "".join(pieces))
        ]


def _with_answers(tokens: Tokens, answers: Collection[int], is_prompt: bool) -> Line:
    return Line(tuple(one.as_answer(at in answers) for at, one in enumerate(tokens)), is_prompt)


def _places_of(text: str, typed: Sequence[str]) -> set[int]:
    """Returns where a text was typed, counted from the start and from the end."""
    places = [at for at, one in enumerate(typed) if one == text]
    return {*places, *(at - len(typed) for at in places)}


def _numbers(tokens: Tokens) -> set[int]:
    return {at for at, token in enumerate(tokens) if token.kind == "number"}
