"""Reads one game against its secret, and charges each thing wrong in it to one check."""

import functools
import itertools
import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.referee import Ending, Fault, Spec, Transcript, decode, same_text

from .game import GIVE_UP, PLACES, has_repeat, score, show
from .replies import Replies, is_same_secret

_PRAISE = re.compile(r"(?i)congrat|\bw[io]n\b|\bcorrect\b|well done")
_BOTH_PARTS = {"whites/repeats", "whites/no-repeats"}


class Answer(NamedTuple):
    secret: str
    earlier: Sequence[str]
    turn: int
    blacks: int
    whites: int

    @property
    def guess(self) -> str:
        return self.earlier[self.turn - 1]


def right_reply(spec: Spec, secret: str, move: str) -> str:
    if move == GIVE_UP:
        return spec.wording["answer"].format(secret=show(secret)) + "\n"
    return _reply(spec, *score(secret, move), won=move == secret)


def _reply(spec: Spec, blacks: int, whites: int, won: bool) -> str:
    after = spec.wording["win"].format() + "\n" if won else spec.wording["prompt"].format()
    return _scored(spec.wording["score"], blacks, whites) + after


def _scored(score_line: str, blacks: int, whites: int) -> str:
    return score_line.format(blacks=blacks, whites=whites) + "\n"


@functools.lru_cache(maxsize=512)
def _ordinary_replies(
    score_line: str, prompt: str, secret: str, moves: tuple[str, ...]
) -> tuple[bytes | None, ...]:
    """What follows each wrong guess; None for a move that ends the game."""

    @functools.cache
    def reply(counts: tuple[int, int]) -> bytes:
        return (_scored(score_line, *counts) + prompt.format()).encode()

    return tuple([None if m in (secret, GIVE_UP) else reply(score(secret, m)) for m in moves])


def whites_part(secret: str, guess: str) -> str:
    return "whites/repeats" if has_repeat(secret) or has_repeat(guess) else "whites/no-repeats"


class Reviewer:
    def __init__(self, spec: Spec, replies: Replies, can_read_counts: bool) -> None:
        self._spec, self._replies, self._can_read_counts = spec, replies, can_read_counts
        self.observed: set[str] = set()
        self.farewell = ""
        """What the program says on giving up, which is therefore no congratulation."""
        self.refusals: set[bytes] = set()
        """Replies that turn a legal guess down. That is no matter of wording."""
        self.secret_changes_after: int | None = None
        self._reviewed: dict[object, tuple[Transcript, list[Fault]]] = {}
        self._well_worded = functools.cache(self._check_wording)

    def review(self, game: Transcript, secret: str | None) -> list[Fault]:
        """With no secret known, only what needs none is judged."""
        key = id(game), secret, self.secret_changes_after
        if key not in self._reviewed:
            # The game is kept too, so that its id stays its own.
            self._reviewed[key] = game, list(self._review(game, secret))
        return self._reviewed[key][1]

    def _review(self, game: Transcript, secret: str | None) -> Iterator[Fault]:
        outputs, prompt = game.outputs, self._spec.wording["prompt"].format()
        last, counts = self._last_turn(game), self._replies.counts
        if last < 0:
            return
        if last > 0 or game.ending is Ending.WAITING:
            if last > 0 and outputs[1]:
                self.observed.add("format")
            if not self._same(outputs[0], prompt):
                yield Fault("format", "prompt", 0, prompt)
        elif game.ending is not Ending.CRASHED:
            yield Fault("win", "runaway" if game.ending.is_runaway else "never-asks", 0)
        moves = game.moves
        for turn in self._turns_to_read(game, last, secret):
            move = moves[turn - 1]
            if self.secret_changes_after is not None and turn > self.secret_changes_after:
                secret = None
            if move == GIVE_UP:
                yield from self._give_up(game, turn, secret)
                return
            asks_again = game.ending is Ending.WAITING or (game.paused and secret is not None)
            if (
                secret
                and (turn < last or asks_again)
                and self._refuses(outputs[turn], secret, move)
            ):
                self.refusals.add(outputs[turn])
                yield Fault("blacks", "refused", turn)
                continue
            if move == secret or (turn == last and not asks_again and not self._still_asks(game)):
                yield from self._closing_guess(game, turn, turn == last, secret)
                return
            is_right = secret and counts(outputs[turn]) == score(secret, move)
            if not (is_right and self.observed >= _BOTH_PARTS):
                yield from self._counts(outputs[turn], turn, move, secret)
            if slip := self._well_worded(outputs[turn]):
                yield slip._replace(turn=turn)

    def _refuses(self, reply: bytes, secret: str, guess: str) -> bool:
        """Words of its own in place of a score that has something to say, and then a new prompt."""
        replies = self._replies
        if not self._can_read_counts or replies.counts(reply) != (None, None):
            return False
        is_own = bool(replies.text(reply).strip()) and not _PRAISE.search(replies.text(reply))
        return is_own and score(secret, guess) != (0, 0) and replies.asks_again(reply)

    def _turns_to_read(self, game: Transcript, last: int, secret: str | None) -> Iterable[int]:
        """Once every count has been observed, a reply that is right to the byte tells nothing."""
        if not (secret and self.observed >= _BOTH_PARTS) or self.secret_changes_after is not None:
            return range(1, last + 1)
        wording = self._spec.wording
        right = _ordinary_replies(wording["score"], wording["prompt"], secret, game.game.moves)
        differs = map(operator.ne, game.outputs[1:last], right)
        return [*itertools.compress(itertools.count(1), differs), last][:last]

    def answers(self, game: Transcript, secret: str) -> Iterator[Answer]:
        """Each different answer once: a long game repeats itself."""
        moves = game.moves[: self.secret_changes_after]
        firsts: dict[tuple[str, bytes], int] = {}
        for turn, answer in enumerate(zip(moves, game.outputs[1:], strict=False), 1):
            firsts.setdefault(answer, turn)
        for (move, reply), turn in firsts.items():
            blacks, whites = self._replies.counts(reply)
            if move != GIVE_UP and blacks is not None and whites is not None:
                yield Answer(secret, moves, turn, blacks, whites)

    def _last_turn(self, game: Transcript) -> int:
        """A closing pause swallows a move that the game never asked for."""
        outputs, last = game.outputs, len(game.outputs) - 1
        if game.ending is Ending.CUT_SHORT:
            return -1 if last < 2 else last - 1
        swallowed = game.ending is Ending.EXITED and last > 1 and not outputs[last].strip()
        if (
            swallowed
            and self._replies.has_prompt
            and not self._replies.asks_again(outputs[last - 1])
        ):
            return last - 1
        return last

    def _still_asks(self, game: Transcript) -> bool:
        """It ended only on the keys that we press at the end, after asking for more."""
        reply = game.outputs[-1]
        return game.paused and (self._replies.asks_again(reply) or b"?" in reply)

    def _same(self, output: bytes, text: str, final: bool = False) -> bool:
        return same_text(decode(output), text, self._spec.compare, final)

    def _counts(self, reply: bytes, turn: int, guess: str, secret: str | None) -> Iterator[Fault]:
        if secret is None or not self._can_read_counts:
            return
        (blacks, whites), right = self._replies.counts(reply), score(secret, guess)
        part = whites_part(secret, guess)
        # A reply with no counts shows nothing right, even where both are 0.
        self.observed.update(("blacks", part) if (blacks, whites) != (None, None) else ())
        # A count that is left out is read as 0; that it is left out is a matter of wording.
        if (blacks or 0) != right[0]:
            yield Fault("blacks", "count", turn)
        if (whites or 0) != right[1]:
            yield Fault(part, "count", turn)

    def _check_wording(self, reply: bytes) -> Fault | None:
        blacks, whites = (count or 0 for count in self._replies.counts(reply))
        wanted = _reply(self._spec, blacks, whites, won=False)
        if self._same(reply, wanted):
            return None
        if self._spec.wording["win"].format() in decode(reply):
            return None if blacks >= PLACES else Fault("win", "early-congratulation", 0)
        return Fault("format", "score", 0, wanted)

    def _closing_guess(
        self, game: Transcript, turn: int, is_last: bool, secret: str | None
    ) -> Iterator[Fault]:
        """The right guess, or a wrong one after which the program did not ask again."""
        reply, guess = game.outputs[turn], game.moves[turn - 1]
        blacks, whites = self._replies.counts(reply)
        ending = game.ending if is_last else Ending.WAITING
        if ending is Ending.CUT_SHORT and guess != secret:
            yield from self._counts(reply, turn, guess, secret)
            return
        scored = blacks is not None and whites is not None and not ending.is_runaway
        if scored:
            yield from self._counts(reply, turn, guess, secret)
        # The ending is judged by the blacks that were printed, so a wrong count is charged once.
        congratulates = self._congratulates(reply)
        may_be_right = guess == secret or (secret is None and congratulates)
        claims_win = (blacks or 0) >= PLACES if scored else may_be_right
        ended = ending is Ending.EXITED and not self._still_asks(game)
        if ending.is_runaway:
            yield Fault("win", "runaway", turn)
        elif ending is Ending.CRASHED:
            self.observed.update(["win"] if claims_win and congratulates else [])
        elif not claims_win and guess != secret:
            yield Fault("win", "ends-early", turn)
            if scored and not self._replies.score_line.search(decode(reply)):
                yield Fault(
                    "format", "score", turn, _reply(self._spec, blacks or 0, whites or 0, False)
                )
        elif claims_win and not ended:
            if scored and blacks != PLACES:
                return  # More than four is the count's fault, and need not end the game.
            asks = self._replies.asks_again(reply) or not self._replies.has_prompt
            yield Fault("win", "goes-on" if asks else "lingers", turn)
        elif claims_win and not congratulates:
            yield Fault("win", "silent", turn)
        elif ended and congratulates:
            self.observed.add("win")
            counts = (blacks or 0, whites or 0) if scored else (PLACES, 0)
            wanted = _reply(self._spec, *counts, won=True)
            if not self._same(reply, wanted, final=True):
                yield Fault("format", "win", turn, wanted)

    def _congratulates(self, reply: bytes) -> bool:
        """Any words of its own will do here; the right ones are `format`'s business."""
        text = self._replies.text(reply)
        if _PRAISE.search(text):
            return True
        text = self._replies.answer_line.sub("", self._replies.score_line.sub("", text))
        usual = {_words(line) for line in self.farewell.split("\n")} | {""}
        return any(_words(line) not in usual for line in text.split("\n"))

    def _give_up(self, game: Transcript, turn: int, secret: str | None) -> Iterator[Fault]:
        reply, replies = game.outputs[turn], self._replies
        shown = replies.revealed(reply)
        is_true = shown is not None and (secret is None or is_same_secret(shown, secret))
        if game.ending is Ending.CRASHED:
            self.observed.update(["give-up"] if is_true else [])
            return
        self.observed.add("give-up")
        if game.ending is not Ending.EXITED or self._still_asks(game):
            yield Fault("give-up", "goes-on" if shown else "ignored", turn)
            return
        if not is_true:
            yield Fault("give-up", "wrong" if shown else "silent", turn)
        if shown is not None:
            exact = replies.answer_line.search(decode(reply))
            is_whole = exact and not re.match(r"\W{1,3}\d", decode(reply)[exact.end() :])
            digits = exact["secret"] if exact and is_whole else show(shown)
            wanted = self._spec.wording["answer"].format(secret=digits) + "\n"
            if not self._same(reply, wanted, final=True):
                yield Fault("format", "answer", turn, wanted)


def _words(line: str) -> str:
    return "".join(re.findall(r"[^\W\d]+", line))
