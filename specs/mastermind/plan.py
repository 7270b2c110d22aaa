"""Chooses the secrets and the games, and plays them."""

from grader.referee import (
    Chance,
    Game,
    Spec,
    Transcript,
    Verdict,
    listing,
    parse_script,
)

from .game import (
    DIGITS,
    GIVE_UP,
    PATTERNS,
    PLACES,
    PROBES,
    guess_classes,
    has_repeat,
    is_code,
    pattern,
    renaming,
    show,
)
from .prober import Prober
from .steering import search, steer

# More guesses than there are codes, so that no limit can pass as generous enough.
_LONG_GAME = 4200
_GUESSES_FOR_EACH_EXTRA_SECRET = 30
# Every digit in every place, first without repeats and then with them.
_SPREAD = tuple((DIGITS * 2)[start : start + 2 * PLACES : 2] for start in range(len(DIGITS)))
_SPREAD += tuple(DIGITS[i] + DIGITS[i - 3] + DIGITS[i - 3] + DIGITS[i] for i in range(len(DIGITS)))

Played = tuple[Transcript, str | None]
"""A game, and its secret if that is known."""


def choose_secrets(prober: Prober, spec: Spec, worth_searching: bool) -> dict[str, Chance]:
    """One secret of each pattern, and then more until every digit has been in every place."""
    named = [game.secret for game in spec.games if game.secret and not game.item]
    offset = prober.seed % len(DIGITS)
    examples = [
        "".join(DIGITS[(3 * int(name) + index + offset) % len(DIGITS)] for name in shape)
        for index, shape in enumerate(PATTERNS)
    ]
    steered = steer(prober, [*named, *examples, *_SPREAD]) if prober.drawn else {}
    if worth_searching:
        search(prober, PATTERNS)
    drawn = prober.drawn
    candidates = [*(s for s in (*examples, *_SPREAD) if s in steered), *filter(is_code, drawn)]
    chosen, covered = {}, set[object]()
    for secret in candidates or list(drawn)[: len(PATTERNS)]:
        features = {pattern(secret), *((d, at, has_repeat(secret)) for at, d in enumerate(secret))}
        if not features <= covered:
            chosen[secret] = drawn[secret]
            covered |= features
    return chosen


def scripted_games(prober: Prober, spec: Spec, verdict: Verdict) -> list[Played]:
    played: list[Played] = []
    drawn, stand_ins = prober.drawn, []
    for scripted in spec.games:
        if scripted.item or not scripted.secret or not drawn:
            continue
        secret, moves = scripted.secret, parse_script(scripted.transcript).moves
        if secret not in drawn:
            alike = (code for code in drawn if is_code(code) and pattern(code) == pattern(secret))
            secret = next(alike, next(iter(drawn)))
            stand_ins.append(f"{show(secret)} in place of {scripted.secret}")
            if is_code(secret) and pattern(secret) == pattern(scripted.secret):
                moves = tuple(move.translate(renaming(scripted.secret, secret)) for move in moves)
        played.append((prober.program.play(Game(moves, drawn[secret])), secret))
    if stand_ins:
        text = "Your program could not be led to draw the handout's secrets, which costs nothing."
        verdict.note("stand-in-secrets", f"{text} Its games were played with {listing(stand_ins)}.")
    return played


def endings(prober: Prober, secrets: dict[str, Chance]) -> list[Played]:
    """Winning and giving up, at once and later; a guess made twice; and one very long game."""
    games = []
    for index, (secret, chance) in enumerate(list(secrets.items())[: len(PATTERNS) : 2]):
        wrong = [guess for guess in guess_classes(secret, prober.seed) if guess != secret]
        games += [(Game((*wrong[: 1 + index**2], GIVE_UP), chance), secret)]
        games += [(Game((wrong[0], wrong[0], GIVE_UP), chance), secret)] if index == 0 else []
        games += [(Game((secret,), chance), secret)] if is_code(secret) and index < 3 else []
    for secret, chance in list(secrets.items())[-1:]:
        wrong = [probe for probe in PROBES if probe != secret]
        moves = (wrong * _LONG_GAME)[:_LONG_GAME]
        games += [(Game((*moves, secret if is_code(secret) else GIVE_UP), chance), secret)]
    results = prober.program.play_all([game for game, _ in games])
    return [(result, secret) for result, (_, secret) in zip(results, games, strict=True)]


def sweeps(prober: Prober, secrets: dict[str, Chance]) -> list[Played]:
    """Every class of guess for the first secret of each pattern, and some for the others."""
    questions, swept = [], set()
    for secret, chance in secrets.items():
        guesses = guess_classes(secret, prober.seed)
        if pattern(secret) in swept:
            plain_first = (
                sorted(guesses[:-1], key=has_repeat) if not has_repeat(secret) else guesses
            )
            guesses = (*plain_first[:_GUESSES_FOR_EACH_EXTRA_SECRET], guesses[-1])
        swept.add(pattern(secret))
        questions.append((chance, guesses))
    played = zip(prober.ask(questions), secrets, strict=True)
    return [(game, secret) for games, secret in played for game in games]
