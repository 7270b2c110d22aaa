"""All the play between one program and a model.

For each deal, a few sample runs teach how the program's replies give its secret away. The draw is
then judged, and steered to the secrets that are worth playing. The spec's scripted games follow,
and then the explorer's. If those show the program to have words of its own for some message, the
words are learnt and the exploring is done again.
"""

import functools
import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from grader.checks.model.analysis import Deal
from grader.checks.model.explore import Explorer, GameStart
from grader.checks.model.inference import SecretInference
from grader.checks.model.learning import ValueTest, new_phrases
from grader.checks.model.loaded_model import LoadedModel
from grader.checks.model.players import CachedProgram
from grader.checks.model.probes import Probes
from grader.checks.model.records import Moves, Observation, Position
from grader.checks.model.review import Review, Reviewer
from grader.checks.model.turns import TurnReader
from grader.judge.extra_prompts import Endings
from grader.randomness.dealer import Dealer, ordinary
from grader.randomness.fairness import Unfair
from grader.randomness.kinds import MAX_VALUES, Code, SomeOf
from grader.run.program import Program
from grader.run.transcript import Chance, Game

if TYPE_CHECKING:
    from grader.checks.model.cell_probes import CellProbes
    from grader.checks.model.hidden_layout import HiddenLayout

_SAMPLE_RUNS = 12
_RUNS_WATCHED_FOR_A_REDRAW = 3
_MAX_LEARNING_ROUNDS = 5
_STARTS, _STARTS_WITH_CHOICE = 24, 64


class Redraw(NamedTuple):
    """A game in which the secret is drawn again after the first move."""

    game: Game
    first: str
    later: str


class LearntSecret:
    """What is known of one deal in one program."""

    def __init__(self, deal: Deal, probes: Probes, inference: SecretInference, seed: int) -> None:
        self.deal, self.probes, self.inference = deal, probes, inference
        self.dealer = Dealer(deal.draw, inference.learn, seed)
        self.is_judged = False
        self.unfair: Unfair | None = None
        self.redraw: Redraw | None = None


def layout_probes(loaded: LoadedModel, deal: Deal) -> "CellProbes | None":
    """Returns the probes for a deal of a hidden layout, or None for any other. Raises `SpecError`."""
    draw = deal.draw
    if isinstance(draw, Code):
        return None
    is_short_list = not isinstance(draw, SomeOf) and len(draw.values) <= MAX_VALUES
    if is_short_list and (isinstance(draw.values[0], int) or loaded.probes(deal).revealing):
        return None
    from grader.checks.model.cell_probes import cell_probes  # Most games have no layout.

    return cell_probes(loaded, deal)


class ModelRun:
    def __init__(self, program: Program, loaded: LoadedModel, seed: int) -> None:
        self.program, self.loaded, self._seed = CachedProgram(program), loaded, seed
        self._sample_runs = [ordinary(seed, run) for run in range(_SAMPLE_RUNS)]
        self.reviewer = loaded.reviewer()
        """It is replaced whenever some of the program's own words are learnt."""
        self.reviewer.goes_on = Endings(self.program).goes_on
        self.reviews: list[Review] = []
        self.guessed: list[Review] = []
        """Games whose secret is only the likeliest. They can show a fault, but nothing right."""
        self.stand_ins: dict[str, str] = {}
        """For each scripted secret that the program would not draw, the one played in its place."""
        self.explorer: Explorer | None = None

    @functools.cached_property
    def secrets(self) -> list[LearntSecret]:
        """Those of the deals that are no hidden layouts."""
        deals = self.loaded.analysis.deals
        return [self._learn_secret(one) for one in deals if not layout_probes(self.loaded, one)]

    @functools.cached_property
    def layouts(self) -> list["HiddenLayout"]:
        found = [layout_probes(self.loaded, deal) for deal in self.loaded.analysis.deals]
        if not any(found):
            return []
        from grader.checks.model.hidden_layout import HiddenLayout

        return [HiddenLayout(self.program, one, self.reviewer, self._seed) for one in found if one]

    def secrets_of(self, moves: Moves, chances: Sequence[Chance]) -> Sequence[str | None]:
        """Returns the secret that a game with these moves draws with each chance, or None."""
        dealt: list[LearntSecret | HiddenLayout] = [*self.secrets, *self.layouts]
        for known in dealt:
            if known.deal.is_opening_of(moves):
                return known.dealer.secrets(chances)
        return [None] * len(chances)

    @property
    def all_reviews(self) -> list[Review]:
        return [*self.reviews, *self.guessed]

    def seen(self) -> set[Observation]:
        """Returns all that was observed in the games whose secret is certain."""
        return set[Observation]().union(*(review.seen for review in self.reviews))

    def play(self) -> None:
        """Plays and reviews every game."""
        starts, reviews = list[GameStart](), list[Review]()
        for secret in self.secrets:
            self._judge_draw(secret)
            self._look_for_redraw(secret)
            starts += self._starts_of(secret)
            reviews += self._review_probes(secret)
        for layout in self.layouts:
            lost = {one.deal.draw.item for one in self.layouts if one.unfair}
            layout.judge(is_lost=layout.deal.draw.item in lost)
            if layout.redraw:  # Later moves cannot be judged.
                self.reviewer.most_moves = layout.first_moves
            starts += (own := layout.starts())
            reviews += layout.reviews(self.reviewer, own)
            self.guessed += layout.reviews_of_stops(self.reviewer, has_starts=bool(own))
        reviews += self._play_scripts()
        if all(deal.opening for deal in self.loaded.analysis.deals):
            starts.append(GameStart(ordinary(self._seed, 0)))  # For what comes before any draw.
        starts = self._enough_starts(starts)
        for _ in range(_MAX_LEARNING_ROUNDS):
            self.explorer = Explorer(
                self.program, self.loaded, self.reviewer, starts, self.secrets_of, self._seed
            )
            self.explorer.explore()
            self.reviews = [*self._review_again(reviews), *self.explorer.reviews]
            if not self._learn_words(self.reviews):
                break
            self.reviews = self._review_again(self.reviews)

    def chance_for(self, wanted: str) -> Chance | None:
        """Returns the chance that draws a secret. Raises ValueError if the game has no such one."""
        for secret in self.secrets:
            if secret.deal.domain.allows(wanted):
                secret.dealer.steer([wanted])
                secret.dealer.search([wanted])
                return secret.dealer.drawn.get(wanted)
        for layout in self.layouts:
            if layout.deal.domain.allows(wanted):
                return layout.chance_for(wanted)
        raise ValueError(self.loaded.analysis.no_such_secret(wanted))

    def allowed_part(self, moves: Sequence[str], secret: str | None) -> Moves:
        """Returns the first moves, as far as the rules allow them whatever the program chooses."""
        rules, safe = self.loaded.rules, self.loaded.analysis.always_allowed or ()
        step = rules.write(Position(secret), None)
        for at, move in enumerate(moves):
            if step.output is None and not step.draw:
                return (*moves[:at], *itertools.takewhile(lambda one: one in safe, moves[at:]))
            if not (step.next and rules.allows(step.next, move)):
                return tuple(moves[:at])
            step = rules.write(step.next, move)
        return tuple(moves)

    def _review_again(self, reviews: Sequence[Review]) -> list[Review]:
        return [self.reviewer.review(one.game, one.secret) for one in reviews]

    def _enough_starts(self, starts: Sequence[GameStart]) -> list[GameStart]:
        """Returns as many starts as there are to be games at random, since each gets one."""
        analysis = self.loaded.analysis
        number = _STARTS_WITH_CHOICE if analysis.with_choices else _STARTS
        if not analysis.deals:
            return [GameStart(ordinary(self._seed, run)) for run in range(number)]
        return [*itertools.islice(itertools.cycle(starts), max(number, len(starts)))]

    def _learn_secret(self, deal: Deal) -> LearntSecret:
        """Works out how the program gives its secret away.

        If it has words of its own, there is a circle: secrets are learnt from the words, and words
        from the values that the secret makes due. So the words are first guessed from the look of
        their values, and then learnt afresh with the secrets that this gives.
        """
        probes, original = self.loaded.probes(deal), self.reviewer
        runs = self._sample_runs
        planned = [probes.game(probe, chance) for probe in range(probes.main) for chance in runs]
        games = self.program.play_all(planned, False)

        def infer() -> SecretInference:
            return SecretInference(self.program, probes, self.reviewer.reader.matcher, runs)

        read = original.reader.matcher.read
        if not any(read(output).pieces for game in games for output in game.outputs[1:]):
            return LearntSecret(deal, probes, infer(), self._seed)

        reviews = [original.review(game, probes.secrets[0]) for game in games]
        self._learn_words(reviews, functools.partial(self._is_plausible, probes))
        inference = infer()
        with_guessed_words, self.reviewer = self.reviewer, original
        secrets = dict(zip(runs, inference.learn(runs), strict=True))
        known = [game for game in games if secrets[game.game.chance]]
        self._learn_words([original.review(game, secrets[game.game.chance]) for game in known])
        if not any(secrets.values()):
            self.reviewer = with_guessed_words
        elif _learnt_phrases(self.reviewer) != _learnt_phrases(with_guessed_words):
            inference = infer()
        return LearntSecret(deal, probes, inference, self._seed)

    def _is_plausible(self, probes: Probes, name: str, blank: str, value: Any) -> bool:
        """Says whether a blank could hold a value, with some secret or other."""
        known = self.loaded.reader.matcher.blanks[name, blank]
        if (name, blank) in probes.revealing:
            return probes.deal.domain.allows(str(value))
        if known.is_number:
            return bool(min(known.samples) <= value <= max(known.samples) + 2)
        return value in known.samples or not value.isalnum()

    def _learn_words(
        self, reviews: Sequence[Review], is_plausible: ValueTest | None = None
    ) -> bool:
        """Teaches the reviewer the program's own words. Returns whether any were learnt.

        It takes several rounds, since one phrase can bring to light the turns that teach the next.
        """
        before = self.reviewer
        for _ in range(_MAX_LEARNING_ROUNDS):
            reader = self.reviewer.reader
            if not (new := new_phrases(reviews, reader, is_plausible)):
                break
            matcher = reader.matcher.with_phrases([*reader.matcher.learnt, *new])
            self.reviewer = before.with_reader(
                TurnReader(reader.rules, reader.analysis, matcher, reader.how)
            )
            reviews = self._review_again(reviews)
        return self.reviewer is not before

    def _judge_draw(self, secret: LearntSecret) -> None:
        # To be sure that a value never comes takes many runs, and an item is lost only once.
        lost = {one.deal.draw.item for one in self.secrets if one.unfair}
        secret.is_judged = secret.deal.draw.item not in lost
        secret.unfair = secret.dealer.judge() if secret.is_judged else None

    def _look_for_redraw(self, secret: LearntSecret) -> None:
        """Notes if the secret changes after the first move. Later moves are then not judged."""
        chances = self._sample_runs[:_RUNS_WATCHED_FOR_A_REDRAW]
        for chance, first in zip(chances, secret.dealer.secrets(self._sample_runs), strict=False):
            if first is None or (found := secret.inference.later_secret(chance)) is None:
                return
            move, later = found
            if later != first:
                opening = secret.deal.opening
                secret.redraw = Redraw(Game((*opening, move, move), chance), first, later)
                self.reviewer.most_moves = len(opening) + 1
                return

    def _starts_of(self, secret: LearntSecret) -> list[GameStart]:
        """Returns secrets that between them have every feature; or with no legal one, its own."""
        domain, dealer = secret.deal.domain, secret.dealer
        is_code = secret.deal.draw.length > 1
        targets = domain.targets(self._seed)
        dealer.secrets(self._sample_runs)
        if dealer.drawn:
            scripted = [game.secret for game, _ in self.loaded.scripts if game.secret]
            dealer.steer([*filter(domain.allows, scripted), *targets])
        has_strays = is_code and not all(map(domain.allows, dealer.drawn))
        if secret.is_judged and (secret.unfair is None or has_strays):
            dealer.search(targets)
        drawn = [one for one in dict.fromkeys([*targets, *dealer.drawn]) if one in dealer.drawn]
        legal = [one for one in drawn if domain.allows(one)]
        starts, covered = [], set[object]()
        for one in legal or dealer.drawn:
            if not (features := domain.features(one)) <= covered:
                starts.append(GameStart(dealer.drawn[one], one, secret.deal.opening))
                covered |= features
        return starts[: 2 * len(targets) if is_code else len(targets)]

    def _review_probes(self, secret: LearntSecret) -> list[Review]:
        """Returns the reviews of the probes whose secret is known, and adds others to `guessed`."""
        domain, inference, dealer = secret.deal.domain, secret.inference, secret.dealer
        review = self.reviewer.review
        secrets = dict(zip(self._sample_runs, dealer.secrets(self._sample_runs), strict=True))
        if not any(secrets.values()):
            likeliest = {chance: inference.likeliest(chance) for chance in self._sample_runs}
            self.guessed += [review(game, likeliest[game.game.chance]) for game in inference.games]
        # A crash or a hang is a fault whatever the secret was.
        abnormal = [game for game in inference.games if game.ending.is_abnormal]
        for game in abnormal + inference.stopped:
            whole = review(game, secret.probes.secrets[0])
            if not any(dealer.secrets([game.game.chance])):
                stops = [(at, one) for at, one in whole.mismatches if one.kind == "stops"]
                self.guessed.append(whole._replace(mismatches=stops, variants={}))
        has_legal = any(map(domain.allows, dealer.drawn))
        reviews = []
        for game in inference.games:
            drawn = secrets[game.game.chance]
            if drawn and (domain.allows(drawn) or not has_legal):
                reviews.append(review(game, drawn))
        return reviews

    def _play_scripts(self) -> list[Review]:
        reviews = []
        for scripted, script in self.loaded.scripts:
            secret, chance = self._nearest_secret(scripted.secret, script.moves)
            if secret and scripted.secret and secret != scripted.secret and not scripted.hidden:
                self.stand_ins[scripted.secret] = secret
            game = Game(self.allowed_part(script.moves, secret), chance, hidden=scripted.hidden)
            reviews.append(self.reviewer.review(self.program.play(game), secret))
        return reviews

    def _nearest_secret(self, wanted: str | None, moves: Moves) -> tuple[str | None, Chance]:
        """Returns the secret to play a script with, and the chance that draws it.

        That is the script's own if the program can draw it, or else one of its kind, or else any.
        """
        for layout in self.layouts:
            if wanted and layout.deal.is_opening_of(moves):
                return layout.nearest(wanted)
        usual = ordinary(self._seed, 0)
        known = next((one for one in self.secrets if one.deal.is_opening_of(moves)), None)
        if not wanted or known is None:
            return wanted, usual
        drawn, kind = known.dealer.drawn, known.deal.domain.kind
        if wanted in drawn:
            return wanted, drawn[wanted]
        alike = [one for one in drawn if kind(one) == kind(wanted)]
        secret = next(iter(alike or drawn), None)
        return secret, drawn.get(secret or "", usual)


def _learnt_phrases(reviewer: Reviewer) -> set[tuple[str, str]]:
    return {(one.name, one.key) for one in reviewer.reader.matcher.learnt}
