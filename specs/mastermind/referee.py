"""Referees Mastermind: decides which games are played, and gives the verdict on them."""

from collections.abc import Sequence

from grader.referee import (
    Cause,
    Chance,
    Ending,
    Game,
    Program,
    Spec,
    Transcript,
    Verdict,
    listing,
    parse_script,
    shrink,
)

from . import fairness
from .feedback import Feedback, code_figure
from .game import (
    DIGITS,
    GIVE_UP,
    PATTERNS,
    PLACES,
    PROBES,
    UNKNOWN,
    guess_classes,
    has_repeat,
    is_code,
    pattern,
    renaming,
    show,
)
from .review import Reviewer, Slip, right_reply
from .steering import search, steer
from .table import Table

CHECKS = ("format", "blacks", "whites/no-repeats", "whites/repeats", "win", "give-up", "secret")
WORDING = {"prompt": (), "score": ("blacks", "whites"), "win": (), "answer": ("secret",)}

# More guesses than there are codes, so that no limit can pass as generous enough.
_LONG_GAME = 4200
_GUESSES_FOR_EACH_EXTRA_SECRET = 30
# Every digit in every place, first without repeats and then with them.
_SPREAD = tuple((DIGITS * 2)[start : start + 2 * PLACES : 2] for start in range(len(DIGITS)))
_SPREAD += tuple(DIGITS[i] + DIGITS[i - 3] + DIGITS[i - 3] + DIGITS[i] for i in range(len(DIGITS)))

Played = tuple[Transcript, str | None]
"""A game, and its secret if that is known."""


def expected_outputs(spec: Spec, secret: str | None, moves: Sequence[str]) -> list[str]:
    """What a correct program prints. Raises ValueError for a game that none could play."""
    if secret is None or not is_code(secret):
        raise ValueError(f"a secret is four digits from 1 to 8, not {secret or 'nothing'}")
    for turn, move in enumerate(moves, 1):
        if move != GIVE_UP and not is_code(move):
            raise ValueError(f"a guess is four digits from 1 to 8, not {move}")
        if move in (GIVE_UP, secret) and turn < len(moves):
            raise ValueError(f"the game is over once {move} is typed")
    return [spec.wording["prompt"].format(), *(right_reply(spec, secret, move) for move in moves)]


def chance_for(program: Program, spec: Spec, seed: int, secret: str) -> Chance | None:
    """The luck under which this program draws `secret`, if it can be found."""
    expected_outputs(spec, secret, ())
    return steer(Table(program, spec, seed), [secret]).get(secret)


def judge(program: Program, spec: Spec, seed: int, verdict: Verdict) -> None:
    table = Table(program, spec, seed)
    reviewer = Reviewer(spec, table.replies, table.can_read_counts)
    said = [
        *table.given_up[0].outputs[1:],
        *(g.outputs[1] for g in table.probed if len(g.moves) > 1),
    ]
    reviewer.farewell = "\n".join(map(table.replies.text, said))
    secret_of = dict(zip(table.trials, table.secrets(table.trials), strict=True))
    played = [(game, secret_of[game.game.chance]) for game in (*table.given_up, *table.probed)]
    is_fair = _judge_draw(table, verdict)
    _judge_steadiness(table, reviewer, played, verdict)
    secrets = _choose_secrets(table, spec, is_fair)
    played = _scripted_games(table, spec, verdict) + played + _endings(table, secrets)
    played += _sweeps(table, secrets)
    if table.guesses_a_game is None:
        _judge_steadiness(table, reviewer, played, verdict)
    _give_verdict(table, reviewer, played, Feedback(spec, verdict, table.replies), verdict)


def _judge_draw(table: Table, verdict: Verdict) -> bool:
    """On unsteered runs only."""

    def sample(chances: Sequence[Chance]) -> list[str]:
        return [secret for secret in table.secrets(chances) if secret]

    if not sample(table.trials):
        return False
    secrets = sample([table.chance(run) for run in range(fairness.FIRST_SAMPLE)])
    fault = fairness.find_fault(secrets)
    if fault is None and not fairness.looks_plainly_fair(secrets):
        secrets = sample([table.chance(run) for run in range(fairness.FULL_SAMPLE)])
        fault = fairness.find_fault(secrets)
    soon_after = sample([table.chance(0, run) for run in range(fairness.SAME_SECRET_RUNS)])
    if fault is None and len(soon_after) == fairness.SAME_SECRET_RUNS and len({*soon_after}) == 1:
        advice = "The seed changes too slowly. Give srand() the time in seconds."
        fault = (
            "Runs a few seconds apart all have the same secret.",
            Cause("secret-slow-seed", advice),
        )
    if fault is None:
        verdict.passed("secret", f"{len(secrets):,} secrets drawn")
        return len(secrets) >= fairness.FIRST_SAMPLE // 2
    shown = sorted(secrets, key=is_code)[:3]
    figures = [code_figure("A secret drawn", secret) for secret in shown]
    game = table.program.play(Game((GIVE_UP,), table.drawn[shown[0]]))
    verdict.fail("secret", fault[0], game, cause=fault[1], figures=figures)
    return fault[1].id in ("secret-out-of-range", "secret-digit-missing")


def _judge_steadiness(
    table: Table, reviewer: Reviewer, played: Sequence[Played], verdict: Verdict
) -> None:
    """Wrong blacks may be right ones for a new secret. A new one owes nothing to the guesses."""
    late = [
        (slip.turn, game, secret)
        for game, secret in played
        if secret and game.outputs
        for slip in [next((s for s in reviewer.review(game, secret) if s.check == "blacks"), None)]
        if slip
    ]
    if not late or (earliest := min(turn for turn, _, _ in late)) == 1:
        return
    _, game, secret = min(late, key=lambda one: one[0])
    chance, before = game.game.chance, earliest - 1
    fillers = [probe for probe in (PROBES[0], "8765", "1111") if probe != secret][:2]
    later = {table.secret_after(chance, [filler] * before) for filler in fillers}
    new = later.pop()
    if later or new is None or new == secret or new.count(UNKNOWN) > 1:
        return
    table.guesses_a_game = reviewer.secret_changes_after = before
    verdict.fail(
        "secret",
        f"The secret changes during a game: it is {show(secret)} at first, and {new} for guess {earliest}.",
        table.program.play(Game((*[fillers[0]] * earliest, GIVE_UP), chance)),
        cause=Cause(
            "secret-redrawn", "The secret is drawn inside the guessing loop, not before it."
        ),
        figures=[code_figure("At first", secret), code_figure("Later", new)],
    )


def _choose_secrets(table: Table, spec: Spec, worth_searching: bool) -> dict[str, Chance]:
    """One secret of each pattern, and then more until every digit has been in every place."""
    named = [game.secret for game in spec.games if game.secret and not game.item]
    offset = table.seed % len(DIGITS)
    examples = [
        "".join(DIGITS[(3 * int(name) + index + offset) % len(DIGITS)] for name in shape)
        for index, shape in enumerate(PATTERNS)
    ]
    steered = steer(table, [*named, *examples, *_SPREAD]) if table.drawn else {}
    if worth_searching:
        search(table, PATTERNS)
    drawn = table.drawn
    candidates = [*(s for s in (*examples, *_SPREAD) if s in steered), *filter(is_code, drawn)]
    chosen, covered = {}, set[object]()
    for secret in candidates or list(drawn)[: len(PATTERNS)]:
        features = {pattern(secret), *((d, at, has_repeat(secret)) for at, d in enumerate(secret))}
        if not features <= covered:
            chosen[secret] = drawn[secret]
            covered |= features
    return chosen


def _scripted_games(table: Table, spec: Spec, verdict: Verdict) -> list[Played]:
    played: list[Played] = []
    drawn, stand_ins = table.drawn, []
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
        played.append((table.program.play(Game(moves, drawn[secret])), secret))
    if stand_ins:
        text = "Your program could not be led to draw the handout's secrets, which costs nothing."
        verdict.note("stand-in-secrets", f"{text} Its games were played with {listing(stand_ins)}.")
    return played


def _endings(table: Table, secrets: dict[str, Chance]) -> list[Played]:
    """Winning and giving up, at once and later, and one very long game."""
    games = []
    for index, (secret, chance) in enumerate(list(secrets.items())[: len(PATTERNS) : 2]):
        wrong = [guess for guess in guess_classes(secret, table.seed) if guess != secret]
        games += [(Game((*wrong[: 1 + index**2], GIVE_UP), chance), secret)]
        games += [(Game((secret,), chance), secret)] if is_code(secret) and index < 3 else []
    for secret, chance in list(secrets.items())[-1:]:
        wrong = [probe for probe in PROBES if probe != secret]
        moves = (wrong * _LONG_GAME)[:_LONG_GAME]
        games += [(Game((*moves, secret if is_code(secret) else GIVE_UP), chance), secret)]
    results = table.program.play_all([game for game, _ in games])
    return [(result, secret) for result, (_, secret) in zip(results, games, strict=True)]


def _sweeps(table: Table, secrets: dict[str, Chance]) -> list[Played]:
    """Every class of guess for the first secret of each pattern, and some for the others."""
    questions, swept = [], set()
    for secret, chance in secrets.items():
        guesses = guess_classes(secret, table.seed)
        if pattern(secret) in swept:
            plain_first = (
                sorted(guesses[:-1], key=has_repeat) if not has_repeat(secret) else guesses
            )
            guesses = (*plain_first[:_GUESSES_FOR_EACH_EXTRA_SECRET], guesses[-1])
        swept.add(pattern(secret))
        questions.append((chance, guesses))
    played = zip(table.ask(questions), secrets, strict=True)
    return [(game, secret) for games, secret in played for game in games]


def _give_verdict(
    table: Table, reviewer: Reviewer, played: Sequence[Played], feedback: Feedback, verdict: Verdict
) -> None:
    earliest: dict[tuple[str, str], tuple[Slip, Transcript, str | None]] = {}
    slips = [(slip, *one) for one in played for slip in reviewer.review(*one)]
    for slip, game, secret in slips:
        key = slip.check, slip.kind
        is_refusal = slip.check == "format" and game.outputs[slip.turn] in reviewer.refusals
        if not is_refusal and (key not in earliest or slip.turn < earliest[key][0].turn):
            earliest[key] = slip, game, secret
    known = [(game, secret) for game, secret in played if secret]
    miscounts = any(kind == "count" for _, kind in earliest)
    answers = (
        [a for game, secret in known for a in reviewer.answers(game, secret)] if miscounts else []
    )
    for key, (slip, game, secret) in sorted(earliest.items(), key=lambda one: one[1][0].turn):
        # A wrong prompt shows in every reply; it is one mistake.
        if key != ("format", "score") or ("format", "prompt") not in earliest:
            feedback.charge(
                *_shortest(table.program, reviewer, slip, game, secret), secret, answers
            )
    if table.can_read_counts and not known:
        summary = "The black counts fit no secret at all, and giving up does not show one."
        verdict.fail("blacks", summary, table.probed[0])
    guesses = sum(len(game.moves) for game, _ in played)
    patterns = len({pattern(secret) for _, secret in known})
    coverage = f"{guesses:,} guesses, over {patterns} of the {len(PATTERNS)} repeat patterns"
    crashes = any(game.ending is Ending.CRASHED for game, _ in played)
    observed = reviewer.observed
    # A secret that always repeats a digit is the draw's fault, and it poses the harder case.
    if (
        verdict.has_failed("secret")
        and "whites/repeats" in observed
        and not verdict.has_failed("whites")
    ):
        observed = observed | {"whites/no-repeats"}
    for check in CHECKS:
        if check in observed:
            verdict.passed(check, coverage if check.startswith(("blacks", "whites")) else "")
        elif check != "secret" or not known:
            culprits = (
                c for c in ("win", "blacks", "give-up", "secret", "format") if verdict.has_failed(c)
            )
            verdict.blocked(check, by="memory" if crashes else next(culprits, "win"))


def _shortest(
    program: Program, reviewer: Reviewer, slip: Slip, game: Transcript, secret: str | None
) -> tuple[Slip, Transcript]:
    def same_slip(candidate: Transcript) -> Slip | None:
        return next(
            (one for one in reviewer.review(candidate, secret) if one[:2] == slip[:2]), None
        )

    cut = program.play_all([Game(game.moves[: slip.turn], game.game.chance)], False)[0]
    shortest = shrink(program, cut if same_slip(cut) else game, lambda g: same_slip(g) is not None)
    return same_slip(shortest) or slip, shortest
