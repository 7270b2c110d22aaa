"""Asks a program questions, and works out what secret it holds. No formula is ever assumed."""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence

from grader.referee import Chance, Ending, Game, Program, Spec, Transcript

from .game import DIGITS, GIVE_UP, PLACES, PROBES, UNKNOWN, is_code, score
from .replies import Replies, is_same_secret

TRIAL_RUNS = 12
_MAX_RESTARTS = 400

Answers = dict[str, bytes]
"""Each guess, and the reply to it."""
Learner = Callable[[Sequence[Chance]], list[str | None]]


class Prober:
    """On creation it plays trial runs, to learn how the program speaks and how to get its secret."""

    def __init__(self, program: Program, spec: Spec, seed: int) -> None:
        self.program, self.seed = program, seed
        self.guesses_a_game: int | None = None
        """Set when games must be kept short: by a guess limit, or a secret that changes."""
        self.trials = [self.chance(run) for run in range(TRIAL_RUNS)]
        probing = self.ask([(chance, PROBES) for chance in self.trials])
        self.given_up = program.play_all(
            [Game((GIVE_UP,), chance) for chance in self.trials], False
        )
        self.probed = [game for games in probing for game in games]
        opening = next((game.outputs[0] for game in self.probed if game.moves), b"")
        self.replies = Replies(spec.wording, opening)
        revealed = [self._revealed_in(game) for game in self.given_up]
        answers = [_answers(games) for games in probing]
        self.can_read_counts = self._choose_reader(answers, revealed)
        self._learn = self._choose_learner(answers, revealed)
        self._known: dict[Chance, str | None] = {}
        if self._learn == self._by_giving_up:
            self._known = dict(zip(self.trials, revealed, strict=True))

    def chance(self, run: int, seconds_later: int = 0) -> Chance:
        return Chance((self.seed << 32) + (run << 8) + seconds_later)

    def secrets(self, chances: Sequence[Chance]) -> list[str | None]:
        new = [chance for chance in dict.fromkeys(chances) if chance not in self._known]
        self._known.update(zip(new, self._learn(new), strict=True))
        return [self._known[chance] for chance in chances]

    @property
    def drawn(self) -> dict[str, Chance]:
        """Each secret seen so far, and how to get it again."""
        return {secret: chance for chance, secret in reversed(self._known.items()) if secret}

    def ask(
        self, questions: Sequence[tuple[Chance, Sequence[str]]], check_memory: bool = True
    ) -> list[list[Transcript]]:
        """Gets every guess answered, starting a game again whenever it stops early."""
        played: list[list[Transcript]] = [[] for _ in questions]
        left = {index: tuple(guesses) for index, (_, guesses) in enumerate(questions)}
        for _ in range(_MAX_RESTARTS):
            games = [Game(left[i][: self.guesses_a_game], questions[i][0]) for i in left]
            results = self.program.play_all(games, check_memory)
            self._notice_guess_limit(results)
            out_of_time = any(game.ending is Ending.CUT_SHORT for game in results)
            for index, game in zip(list(left), results, strict=True):
                played[index] += [game] if game.outputs else []
                # A guess that ended the game unanswered is asked once more, first in a new game.
                lost = len(game.moves) > 1 and not game.outputs[-1].strip()
                left[index] = left[index][len(game.moves) - lost :]
                if not left[index] or (game.outputs and not game.moves):
                    del left[index]
            if not left or (out_of_time and not any(g.ending.is_runaway for g in results)):
                break
        return played

    def _notice_guess_limit(self, results: Sequence[Transcript]) -> None:
        """Hanging at the same turn of every game is a limit too, and a costly one to keep hitting."""
        turns = [len(game.moves) for game in results if game.ending.is_runaway]
        if len(turns) >= 3 and len(set(turns)) == 1 and turns[0] > 1:
            self.guesses_a_game = turns[0] - 1

    def secret_after(self, chance: Chance, earlier: Sequence[str]) -> str | None:
        """The secret that the program's answers fit once these guesses have been made."""
        games = self.program.play_all([Game((*earlier, p), chance) for p in PROBES], False)
        complete = (game for game in games if len(game.moves) > len(earlier))
        return self._infer({game.moves[-1]: game.outputs[-1] for game in complete})

    def _has_ended(self, game: Transcript) -> bool:
        return game.ending is Ending.EXITED and not self.replies.asks_again(game.outputs[-1])

    def _revealed_in(self, game: Transcript) -> str | None:
        gave_up = game.moves[-1:] == (GIVE_UP,)
        return self.replies.revealed(game.outputs[-1]) if gave_up else None

    def _choose_reader(self, answers: list[Answers], revealed: list[str | None]) -> bool:
        samples = [reply for one in answers for reply in one.values()]
        readers = list(self.replies.readers(samples))
        merits = [0] * len(readers)
        for index, reader in enumerate(readers if len(readers) > 1 else []):
            self.replies.use(reader)
            for one, shown in zip(answers, revealed, strict=True):
                merits[index] += max(self._merit(one, s) for s in (shown, self._infer(one)))
        self.replies.use(readers[merits.index(max(merits))])
        return any(self.replies.counts(sample) != (None, None) for sample in samples)

    def _merit(self, answers: Answers, secret: str | None) -> int:
        read = [(self.replies.counts(reply), guess) for guess, reply in answers.items()]
        merit = sum(count is not None for counts, _ in read for count in counts)
        if secret is not None and sum(digit in DIGITS for digit in secret) > 1:
            for counts, guess in read:
                merit += 10 * sum(
                    (a or 0) == b for a, b in zip(counts, score(secret, guess), strict=True)
                )
        return merit

    def _fits(self, answers: Answers, secret: str | None) -> bool:
        return secret is not None and all(
            self.replies.counts(reply)[0] in (None, score(secret, guess)[0])
            for guess, reply in answers.items()
        )

    def _infer(self, answers: Answers) -> str | None:
        """From the blacks alone, which are right far more often than the whites."""
        if any(probe not in answers for probe in PROBES):
            return None
        # A winning guess may be answered with congratulations alone.
        silent = [p for p in PROBES if self.replies.counts(answers[p])[0] is None]
        if len(silent) == 1 and self._fits(answers, silent[0]):
            return silent[0]
        key = 0
        for probe in reversed(PROBES):
            blacks = self.replies.counts(answers[probe])[0] or 0
            key = key * 8 + (blacks if 0 <= blacks <= PLACES else 7)
        return _secrets_by_blacks().get(key)

    def _choose_learner(self, answers: list[Answers], revealed: list[str | None]) -> Learner:
        """Giving up is believed unless the answers tell another story that holds together."""
        asked = [shown for shown, game in zip(revealed, self.given_up, strict=True) if game.moves]
        shows = sum(shown is not None for shown in asked) * 2 > len(asked)
        pairs = list(zip(answers, revealed, strict=True))
        if shows and all(self._fits(one, shown) for one, shown in pairs if shown):
            return self._by_giving_up
        for learner in (self._by_probing, self._by_probing_afresh):
            inferred = learner(self.trials)
            found = [
                (c, s, r) for c, s, r in zip(self.trials, inferred, revealed, strict=True) if s
            ]
            if shows and found and all(is_same_secret(r, s) for _, s, r in found if r):
                return self._by_giving_up
            whole = [(c, s, r) for c, s, r in found if is_code(s)]
            if whole and len(found) * 4 >= len(asked) * 3:
                return self._by_giving_up if self._wins_side_with_give_up(whole) else learner
        if shows:
            return self._by_giving_up
        for learner in (self._by_giving_up_later, self._by_winning):
            if sum(secret is not None for secret in learner(self.trials[:4])) > 2:
                return learner
        return lambda chances: [None] * len(chances)

    def _wins_side_with_give_up(self, found: list[tuple[Chance, str, str | None]]) -> bool:
        """If typing the secret shown wins, and typing the one inferred does not, the blacks lie."""
        disputes = [(c, s, r) for c, s, r in found if r and r != s and is_code(r)]
        games = [Game((guess,), c) for c, s, r in disputes for guess in (r, s)]
        ended = [self._has_ended(game) for game in self.program.play_all(games, False)]
        return bool(disputes) and all(ended[::2]) and not all(ended[1::2])

    def _by_giving_up(
        self, chances: Sequence[Chance], after: tuple[str, ...] = ()
    ) -> list[str | None]:
        games = [Game((*after, GIVE_UP), chance) for chance in chances]
        return [self._revealed_in(game) for game in self.program.play_all(games, False)]

    def _by_giving_up_later(self, chances: Sequence[Chance]) -> list[str | None]:
        return self._by_giving_up(chances, PROBES[:1])

    def _by_probing(self, chances: Sequence[Chance]) -> list[str | None]:
        played = self.ask([(chance, PROBES) for chance in chances], False)
        return [self._infer(_answers(games)) for games in played]

    def _by_probing_afresh(self, chances: Sequence[Chance]) -> list[str | None]:
        """For programs whose answers go wrong after the first."""
        games = [Game((probe,), chance) for chance in chances for probe in PROBES]
        played = self.program.play_all(games, False)
        starts = range(0, len(played), len(PROBES))
        return [self._infer(_answers(played[at : at + len(PROBES)])) for at in starts]

    def _by_winning(self, chances: Sequence[Chance]) -> list[str | None]:
        """When neither giving up nor the blacks can be believed: try codes until the game ends."""
        codes = tuple(map("".join, itertools.product(DIGITS, repeat=PLACES)))
        tries = self.program.play_all([Game(codes, chance) for chance in chances], False)
        again = self.program.play_all([Game(t.moves[-1:], t.game.chance) for t in tries], False)
        return [
            game.moves[0] if game.moves and self._has_ended(game) and len(first.moves) > 1 else None
            for first, game in zip(tries, again, strict=True)
        ]


def _answers(games: Iterable[Transcript]) -> Answers:
    answers: Answers = {}
    for game in games:
        stopped = game.ending.is_abnormal
        replies = game.outputs[1 : len(game.outputs) - stopped]
        answers.update(zip(game.moves, replies, strict=False))
    return answers


@functools.cache
def _secrets_by_blacks() -> dict[int, str]:
    """Keyed by the probes' black counts, as the digits of one number in base 8."""
    prober = {0: ""}
    for place in range(PLACES):
        shares = {
            digit: sum(8**index for index, probe in enumerate(PROBES) if probe[place] == digit)
            for digit in DIGITS + UNKNOWN
        }
        prober = {key + shares[d]: start + d for key, start in prober.items() for d in shares}
    return prober
