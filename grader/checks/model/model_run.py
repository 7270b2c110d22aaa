"""All the play between one program and a model: its words and secrets are learnt, then its games."""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from grader.checks.model.analysis import Deal
from grader.checks.model.explore import Explorer, Start
from grader.checks.model.inference import Inference
from grader.checks.model.learning import new_phrases
from grader.checks.model.loaded_model import LoadedModel
from grader.checks.model.players import Remembering
from grader.checks.model.probes import Probes
from grader.checks.model.review import Review, Reviewer
from grader.checks.model.screen import Position
from grader.checks.model.turns import TurnReader
from grader.judge.extra_prompts import Endings
from grader.randomness.dealer import Dealer, ordinary
from grader.randomness.fairness import Unfair
from grader.run.program import Program
from grader.run.transcript import Chance, Game

_TRIAL_RUNS = 12
_PASSES = 5
_STARTS, _STARTS_WITH_CHOICE = 24, 64


class LearntSecret:
    """What is known of one deal in one program."""

    def __init__(self, deal: Deal, probes: Probes, inference: Inference, seed: int) -> None:
        self.deal, self.probes, self.inference = deal, probes, inference
        self.dealer = Dealer(deal.draw, inference.learn, seed)
        self.unfair: Unfair | None = None
        self.is_judged = False
        self.change: tuple[Game, str, str] | None = None
        """A game in which it is drawn again after the first move, and what it is before and after."""


class ModelRun:
    def __init__(self, program: Program, loaded: LoadedModel, seed: int) -> None:
        self.program, self.loaded, self._seed = Remembering(program), loaded, seed
        self._trials = [ordinary(seed, run) for run in range(_TRIAL_RUNS)]
        self.reviewer = loaded.reviewer()
        self.reviewer.goes_on = Endings(self.program).goes_on
        self.reviews: list[Review] = []
        self.guessed: list[Review] = []
        """Games whose secret is only the likeliest. They can show a fault, but nothing right."""
        self.stand_ins: dict[str, str] = {}
        self.explorer: Explorer | None = None

    @functools.cached_property
    def secrets(self) -> list[LearntSecret]:
        return [self._learn_secret(deal) for deal in self.loaded.analysis.deals]

    def play(self) -> None:
        starts, reviews = list[Start](), list[Review]()
        for secret in self.secrets:
            # To be sure that a value never comes takes many runs, and an item is lost only once.
            lost = {one.deal.draw.item for one in self.secrets if one.unfair}
            secret.is_judged = secret.deal.draw.item not in lost
            secret.unfair = secret.dealer.judge() if secret.is_judged else None
            self._notice_change(secret)
            starts += self._starts_of(secret)
            reviews += self._trial_reviews(secret)
        reviews += self._scripted()
        if all(deal.opening for deal in self.loaded.analysis.deals):
            starts.append(Start(ordinary(self._seed, 0)))
        starts = self._enough(starts)
        for _ in range(_PASSES):
            self.explorer = Explorer(
                self.program,
                self.loaded,
                self.reviewer.review,
                starts,
                self._seed,
                self.reviewer.most_moves,
            )
            self.explorer.explore()
            self.reviews = [self.reviewer.review(one.game, one.secret) for one in reviews]
            self.reviews += self.explorer.reviews
            if not self._learn_words(self.reviews):
                break
            self.reviews = [self.reviewer.review(one.game, one.secret) for one in self.reviews]

    def chance_for(self, wanted: str) -> Chance | None:
        """Raises ValueError if the game has no such secret."""
        for secret in (one for one in self.secrets if one.deal.domain.allows(wanted)):
            secret.dealer.steer([wanted])
            secret.dealer.search([wanted])
            return secret.dealer.drawn.get(wanted)
        raise ValueError(self.loaded.analysis.no_such_secret(wanted))

    def allowed_part(self, moves: Sequence[str], secret: str | None) -> tuple[str, ...]:
        """The first moves, as far as the rules allow them whatever the program chooses."""
        rules, safe = self.loaded.rules, self.loaded.analysis.always_allowed or ()
        step = rules.write(Position(secret), None)
        for at, move in enumerate(moves):
            if step.output is None and not step.draw:
                return (*moves[:at], *itertools.takewhile(safe.__contains__, moves[at:]))
            if not (step.next and rules.allows(step.next, move)):
                return tuple(moves[:at])
            step = rules.write(step.next, move)
        return tuple(moves)

    def _enough(self, starts: Sequence[Start]) -> list[Start]:
        """Each start gets a game at random. With no secret, each has luck of its own."""
        analysis = self.loaded.analysis
        number = _STARTS_WITH_CHOICE if analysis.free else _STARTS
        if not analysis.deals:
            return [Start(ordinary(self._seed, run)) for run in range(number)]
        return [*itertools.islice(itertools.cycle(starts), max(number, len(starts)))]

    def _learn_secret(self, deal: Deal) -> LearntSecret:
        """Words are first guessed from the look of their values, to learn the secrets that prove them."""
        probes, known = self.loaded.probes(deal), self.reviewer
        games = self.program.play_all(
            [probes.game(p, c) for p in range(probes.main) for c in self._trials], False
        )
        read = known.reader.matcher.read
        has_own_words = any(read(output).pieces for game in games for output in game.outputs[1:])
        if has_own_words:
            reviews = [known.review(game, probes.secrets[0]) for game in games]
            self._learn_words(reviews, functools.partial(self._looks_right, probes))
        inference = Inference(self.program, probes, self.reviewer.reader.matcher, self._trials)
        if has_own_words:
            guessed, self.reviewer = self.reviewer, known
            secrets = dict(zip(self._trials, inference.learn(self._trials), strict=True))
            self._learn_words([known.review(g, s) for g in games if (s := secrets[g.game.chance])])
            if not any(secrets.values()):
                self.reviewer = guessed
            elif _keys(self.reviewer) != _keys(guessed):
                inference = Inference(
                    self.program, probes, self.reviewer.reader.matcher, self._trials
                )
        return LearntSecret(deal, probes, inference, self._seed)

    def _looks_right(self, probes: Probes, name: str, blank: str, value: Any) -> bool:
        domain, known = probes.deal.domain, self.loaded.reader.matcher.blanks[name, blank]
        if (name, blank) in probes.revealing:
            return domain.allows(str(value))
        if known.is_number:
            return bool(min(known.samples) <= value <= max(known.samples) + 2)
        return value in known.samples or not value.isalnum()

    def _learn_words(
        self, reviews: Sequence[Review], blind: Callable[[str, str, Any], bool] | None = None
    ) -> bool:
        """Whether anything was learnt. One phrase can bring to light the turns that teach the next."""
        before = self.reviewer
        for _ in range(_PASSES):
            reader = self.reviewer.reader
            new = new_phrases(
                reviews, reader.matcher, reader.rules.messages, reader.analysis.conditional, blind
            )
            if not new:
                break
            matcher = reader.matcher.with_phrases([*reader.matcher.learnt, *new])
            self.reviewer = before.with_reader(
                TurnReader(reader.rules, reader.analysis, matcher, reader.how)
            )
            reviews = [self.reviewer.review(one.game, one.secret) for one in reviews]
        return self.reviewer is not before

    def _notice_change(self, secret: LearntSecret) -> None:
        for chance, first in zip(
            self._trials[:3], secret.dealer.secrets(self._trials), strict=False
        ):
            if first is None or (later := secret.inference.later_secret(chance)) is None:
                return
            if later[1] != first:
                secret.change = (
                    Game((*secret.deal.opening, later[0], later[0]), chance),
                    first,
                    later[1],
                )
                self.reviewer.most_moves = len(secret.deal.opening) + 1
                return

    def _starts_of(self, secret: LearntSecret) -> list[Start]:
        """Secrets that between them have every feature; or, if it draws no legal one, its own."""
        draw, domain, dealer = secret.deal.draw, secret.deal.domain, secret.dealer
        targets = domain.targets(self._seed)
        dealer.secrets(self._trials)
        named = [
            game.secret
            for game, _ in self.loaded.scripts
            if game.secret and domain.allows(game.secret)
        ]
        if dealer.drawn:
            dealer.steer([*named, *targets])
        has_strays = draw.length > 1 and not all(map(domain.allows, dealer.drawn))
        if secret.is_judged and (secret.unfair is None or has_strays):
            dealer.search(targets)
        legal = [
            one for one in (*targets, *dealer.drawn) if one in dealer.drawn and domain.allows(one)
        ]
        chosen, covered = [], set[object]()
        for one in legal or dealer.drawn:
            if not domain.features(one) <= covered:
                chosen.append(Start(dealer.drawn[one], one, secret.deal.opening))
                covered |= domain.features(one)
        return chosen[: len(targets) * (2 if draw.length > 1 else 1)]

    def _trial_reviews(self, secret: LearntSecret) -> list[Review]:
        domain, inference = secret.deal.domain, secret.inference
        secrets = dict(zip(self._trials, secret.dealer.secrets(self._trials), strict=True))
        if not any(secrets.values()):
            likeliest = {chance: inference.likeliest(chance) for chance in self._trials}
            self.guessed += [
                self.reviewer.review(g, likeliest[g.game.chance]) for g in inference.games
            ]
        for game in [one for one in inference.games if one.ending.is_abnormal] + inference.stopped:
            review = self.reviewer.review(game, secret.probes.secrets[0])
            if not any(secret.dealer.secrets([game.game.chance])):
                stops = [
                    (at, mismatch) for at, mismatch in review.mismatches if mismatch.kind == "stops"
                ]
                self.guessed.append(review._replace(mismatches=stops, variants={}))
        has_legal = any(map(domain.allows, secret.dealer.drawn))
        return [
            self.reviewer.review(game, one)
            for game in inference.games
            if (one := secrets[game.game.chance]) and (domain.allows(one) or not has_legal)
        ]

    def _scripted(self) -> list[Review]:
        reviews = []
        for scripted, script in self.loaded.scripts:
            secret, chance = scripted.secret, ordinary(self._seed, 0)
            for known in self.secrets:
                opening, drawn, kind = (
                    known.deal.opening,
                    known.dealer.drawn,
                    known.deal.domain.kind,
                )
                if secret and script.moves[: len(opening)] == opening:
                    alike = (one for one in drawn if kind(one) == kind(str(scripted.secret)))
                    secret = secret if secret in drawn else next(alike, next(iter(drawn), None))
                    chance = drawn.get(secret or "", chance)
                    break
            if secret and scripted.secret and secret != scripted.secret and not scripted.hidden:
                self.stand_ins[scripted.secret] = secret
            game = replace(
                Game(self.allowed_part(script.moves, secret), chance), hidden=scripted.hidden
            )
            reviews.append(self.reviewer.review(self.program.play(game), secret))
        return reviews


def _keys(reviewer: Reviewer) -> set[tuple[str, str]]:
    return {(one.name, one.key) for one in reviewer.reader.matcher.learnt}
