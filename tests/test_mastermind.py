"""Variants of the reference: each must lose exactly its own item, for exactly its own cause."""

import pytest
from support import (
    causes,
    cli,
    edited_spec,
    failure,
    grade,
    item,
    not_passed,
    slow_case,
    variant,
    write,
)

DRAW = "rand() % HIGHEST_DIGIT + 1"
DRAW_LOOP = f"secret[i] = {DRAW};"
SEED = "srand((unsigned int)time(NULL));"
WHITES = "whites = count_shared(secret, guess) - blacks;"
SCORE = 'printf("Blacks: %d, whites: %d\\n", blacks, whites);'
WIN = 'printf("Congratulations, you win!\\n");'
PROMPT = 'printf("Enter guess: ");'
LOOP = "while (blacks != PLACES) {"
GIVE_UP = "print_secret(secret);\n            return 0;"
TIME = "#include <time.h>"
EACH = "for (int i = 0; i < 4; i++)"
EACH_J = "for (int j = 0; j < 4; j++)"
# The 4,140 ways for a guess to stand to a secret; and for each of 15 patterns, three more endings.
EVERY_CASE = "all 4,185 cases"


def mastermind(*edits, **options):
    return grade("mastermind", variant("mastermind", *edits), **options)


def whole_number(expression, base, offset, valid="1"):
    digits = f"for (int k = 3; k >= 0; k--, n /= {base}) {{ secret[k] = n % {base} + {offset}; ok &= {valid}; }}"
    return (
        DRAW_LOOP,
        f"int ok; do {{ int n = {expression}; ok = 1; {digits} }} while (!ok); return;",
    )


STEERABLE = {
    "backwards": ("secret[i] = rand", "secret[3 - i] = rand"),
    "scaled": (DRAW, "(int)(rand() / (RAND_MAX + 1.0) * 8) + 1"),
    "rounded, with its mild bias": (DRAW, "(int)(rand() * 7.0 / RAND_MAX + 1.5)"),
    "redrawn": (DRAW_LOOP, "do secret[i] = rand() % 10; while (secret[i] < 1 || secret[i] > 8);"),
    "warmed up": (SEED, SEED + "for (int i = 0; i < 7; i++) rand();"),
    "one decimal number": whole_number(
        "rand() % 9000 + 1000", 10, 0, "secret[k] > 0 && secret[k] < 9"
    ),
    "one octal number": whole_number("rand() % 4096", 8, 1),
    "drand48": (SEED, "srand48(time(0));", DRAW, "(int)(drand48() * 8) + 1"),
    "getrandom": (
        TIME,
        TIME + "\n#include <sys/random.h>",
        DRAW_LOOP,
        "unsigned r; getrandom(&r, 4, 0); secret[i] = r % 8 + 1;",
    ),
}
CORRECT = {
    "own generator": (
        DRAW_LOOP,
        "static unsigned x; if (!i) x = time(0); x = x * 69069 + 1; secret[i] = (x >> 29) + 1;",
    ),
    "seeded from the process id": (SEED, "srand(getpid());"),
    "seeded from an address": (SEED, "srand((unsigned long)&number);"),
    "seeded from milliseconds": (
        TIME,
        "#include <sys/time.h>",
        SEED,
        "struct timeval t; gettimeofday(&t, 0); srand(t.tv_usec / 1000);",
    ),
    "waits for the clock": (SEED, "time_t t = time(0); while (time(0) == t); srand(t);"),
    "sleeps": (SCORE, 'sleep(1); system("sleep 30");' + SCORE),
    "uses the maths library": (
        TIME,
        TIME + "\n#include <math.h>",
        "number /= 10;",
        "number /= pow(10, i - i + 1);",
    ),
    "pauses at the end": (WIN, WIN + "getchar(); getchar();"),
    "pauses with scanf": (WIN, WIN + 'scanf("%d", &number);'),
    "quits quietly on a blank line": (
        'scanf("%d", &number) != 1 ||',
        '!(fgets(line, 9, stdin), sscanf(line, "%d", &number) == 1 || (exit(0), 0)) ||',
        "int number, blacks",
        "char line[9]; int number, blacks",
    ),
    "pauses with getch": (SCORE, SCORE + 'getch(); system("pause");'),
    "trailing spaces and CRLF": ("%d\\n", "%d  \\r\\n", "win!\\n", "win!"),
    "void main": ("int main(void)", "void main()", "return 0;", "return;"),
    "prompts on stderr": (PROMPT, 'fprintf(stderr, "Enter guess: ");'),
    "goes round stdio": (PROMPT, 'fflush(stdout); write(1, "Enter guess: ", 13);'),
    "goes round stdio only at the end": (
        WIN,
        'fflush(stdout); write(1, "Congratulations, you win!\\n", 26);',
    ),
    "relies on fflush(stdin)": (
        'scanf("%d", &number) != 1',
        'fflush(stdin), scanf("%c", &c), ungetc(c, stdin), c == 10 || scanf("%d", &number) != 1',
        "int number, blacks",
        "char c; int number, blacks",
    ),
}
FAULTY = {
    "counts-not-reset": (
        "blacks whites",
        (
            "blacks = count_blacks(secret, guess);",
            "static int b, w; blacks = count_blacks(secret, guess); b += blacks;",
            SCORE,
            'w += whites; printf("Blacks: %d, whites: %d\\n", b, w);',
        ),
    ),
    "colours-swapped": ("blacks whites", ("blacks, whites);", "whites, blacks);")),
    "whites-include-blacks": ("whites", (" - blacks;", ";")),
    "whites-never": ("whites", (WHITES, "whites = 0;")),
    "whites-any-match": (
        "whites",
        (
            WHITES,
            f"whites = 0; {EACH} whites += guess[i] != secret[i] && count_digit(secret, guess[i]);",
        ),
    ),
    "whites-every-pair": (
        "whites",
        (WHITES, f"whites = 0; {EACH} {EACH_J} whites += i != j && guess[i] == secret[j];"),
    ),
    "whites-no-break": (
        "whites",
        (
            WHITES,
            f"whites = 0; {EACH} {EACH_J} whites += guess[i] != secret[i] && guess[j] != secret[j] && guess[i] == secret[j];",
        ),
    ),
    "whites-secret-reused": (
        "whites",
        (
            WHITES,
            f"whites = 0; {EACH} {EACH_J} if (guess[i] != secret[i] && guess[j] != secret[j] && guess[i] == secret[j]) {{ whites++; break; }}",
        ),
    ),
    "whites-guess-reused": (
        "whites",
        (
            WHITES,
            f"whites = 0; {EACH} {EACH_J} if (guess[i] != secret[i] && guess[j] != secret[j] && guess[j] == secret[i]) {{ whites++; break; }}",
        ),
    ),
    "whites-single-pass": (
        "whites",
        (
            WHITES,
            f"int used[4] = {{0}}; whites = 0; {EACH} if (guess[i] == secret[i]) used[i] = 1; else {EACH_J} if (!used[j] && guess[i] == secret[j]) {{ used[j] = 1; whites++; break; }}",
        ),
    ),
    "whites-digit-skipped": (
        "whites",
        (
            WHITES,
            WHITES
            + f"int s = 0, g = 0; {EACH} if (secret[i] != guess[i]) s += secret[i] == 8, g += guess[i] == 8; whites -= s < g ? s : g;",
        ),
    ),
    "whites-once-a-digit": (
        "whites",
        (
            WHITES,
            f"int seen[99] = {{0}}; whites = 0; {EACH} {EACH_J} if (guess[i] != secret[i] && guess[j] != secret[j] && guess[i] == secret[j]) whites += !seen[guess[i]]++;",
        ),
    ),
    "whites-too-many": ("whites", (WHITES, WHITES + "whites += count_digit(guess, *guess) > 2;")),
    "whites-too-few": ("whites", (WHITES, WHITES + "whites *= count_digit(guess, *guess) < 2;")),
    "blacks-any-place": ("blacks", ("blacks, whites);", "blacks + whites, whites);")),
    "guess-reversed": (
        "blacks",
        (
            SCORE,
            f"int b = 0; {EACH} b += guess[3 - i] == secret[i];" + SCORE.replace("blacks,", "b,"),
        ),
    ),
    "give-up-wrong-variable": (
        "give-up",
        ("print_secret(secret);", "split_digits(number, guess); print_secret(guess);"),
    ),
    "give-up-overwritten": (
        "give-up",
        (
            "print_secret(secret);",
            "print_secret(copy);",
            "draw_secret(secret);",
            f"draw_secret(secret); int copy[4]; {EACH} copy[i] = secret[i];",
            SCORE,
            SCORE + f"{EACH} if (count_digit(guess, copy[i])) copy[i] = 9;",
        ),
    ),
    "guess-refused": (
        "blacks",
        (
            "split_digits(number, guess);",
            'if (number <= 1111 || number >= 8888) { puts("Invalid"); continue; } split_digits(number, guess);',
        ),
    ),
    "guess-limit": (
        "win",
        (LOOP, "for (int turn = 0; blacks != PLACES; turn++) { if (turn == 1000) return 0;"),
    ),
    "win-no-exit": ("win", (LOOP, "for (;;) { if (blacks == 4) " + WIN)),
    "win-no-message": ("win", (WIN, "")),
    "win-counts-whites": ("win", (SCORE, SCORE + "if (blacks + whites == 4) break;")),
    "endless-loop": ("win", (SCORE, "static int turns; while (++turns > 20) turns = 20;" + SCORE)),
    "give-up-ignored": ("give-up", (" || number == GIVE_UP", "")),
    "give-up-no-exit": ("give-up", (GIVE_UP, "print_secret(secret); continue;")),
    "give-up-reversed": ("give-up", ('"%d", secret[i]', '"%d", secret[3 - i]')),
    "give-up-first-only": (
        "give-up",
        (
            GIVE_UP,
            "if (whites < 0) print_secret(secret); return 0;",
            "blacks = 0, whites;",
            "blacks = 0, whites = -1;",
        ),
    ),
    "secret-not-seeded": ("secret", (SEED, "")),
    "secret-slow-seed": ("secret", (SEED, "srand(time(0) / 86400);")),
    "secret-out-of-range": ("secret", (DRAW, "rand() % 8")),
    "secret-digit-missing": ("secret", (DRAW, "rand() % (8 - i / 3) + 1")),
    "secret-reseeded": ("secret", (DRAW_LOOP, SEED + DRAW_LOOP)),
    "secret-no-repeats": (
        "secret",
        (DRAW_LOOP, f"do {DRAW_LOOP} while (i && secret[i] == secret[i - 1]);"),
    ),
    "secret-dependent": (
        "secret",
        (DRAW_LOOP, "secret[i] = i == 1 ? rand() % 4 * 2 + 2 - secret[0] % 2 : rand() % 8 + 1;"),
    ),
    "secret-few-values": (
        "secret",
        (DRAW_LOOP, "secret[i] = (i < 3 ? rand() : secret[0] + secret[1] + secret[2]) % 8 + 1;"),
    ),
    "secret-redrawn": ("secret", (SCORE, SCORE + "draw_secret(secret);")),
    "letter-case": ("format", ("whites: %d", "Whites: %d")),
    "spacing-missing": ("format", ("guess: ", "guess:")),
    "punctuation-wrong": ("format", ("win!", "win.")),
    "spelling": ("format", ("Congratulations", "Congradulations")),
    "blank-line-extra": ("format", ("whites: %d\\n", "whites: %d\\n\\n")),
    "line-extra": ("format", (WIN, WIN + 'puts("Bye");')),
    "line-missing": ("format", (SCORE, "if (blacks < 4) " + SCORE)),
    "colour-codes": ("format", ("Congratulations", "\\033[1mCongratulations")),
    "lines-reordered": ("format", (SCORE, "if (blacks == 4) " + WIN + SCORE, "}\n    " + WIN, "}")),
    "several-slips": ("format", ("Blacks: %d, whites: %d", "blacks = %d ; WHITES = %d")),
    "spacing-extra": ("format", ("Blacks: ", "Blacks : ")),
    "punctuation-missing": ("format", ("win!", "win")),
    "text-missing": ("format", (PROMPT, "")),
    "one-past-the-end": ("memory", (WHITES, WHITES + "int spare[4]; spare[blacks] = 0;")),
    "null-pointer": ("memory", (WIN, WIN + "int *p = 0; *p = 1;")),
}
WORDINGS = [
    '"%d %d\\n", blacks, whites',
    '"W=%d B=%d\\n", whites, blacks',
    '"Guess %d: %d white and %d black\\n", number, whites, blacks',
    '"black pegs: %d\\nwhite pegs: %d\\n", blacks, whites',
    '"\\033[1;32mBlacks: %d\\033[0m, whites: %d", blacks, whites',
    '"%.*s%.*s\\n", blacks, "BBBB", whites, "WWWW"',
]


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize("name", STEERABLE)
def test_any_draw_gets_full_marks_and_plays_the_handouts_secrets(name):
    student = mastermind(*STEERABLE[name])
    assert (not_passed(student), student.notes) == ({}, ())
    assert EVERY_CASE in item(student, "whites").detail


@pytest.mark.slow_but_one_in(4)
@pytest.mark.parametrize("name", CORRECT)
def test_correct_however_written(name):
    student = mastermind(*CORRECT[name])
    assert not_passed(student) == {}
    assert EVERY_CASE in item(student, "whites").detail


@pytest.mark.slow_but_one_in(6)
@pytest.mark.parametrize("cause", FAULTY)
def test_one_mistake_one_item_one_cause(cause):
    lost, edits = FAULTY[cause]
    student = mastermind(*edits)
    assert not_passed(student) == dict.fromkeys(lost.split(), "fail")
    assert causes(student) == {cause}


@pytest.mark.slow_but_one_in(6)
@pytest.mark.parametrize("wording", WORDINGS)
def test_logic_is_read_through_any_wording(wording):
    reworded = SCORE, f"printf({wording});", "Enter guess: ", "Guess (4 digits, 1-8, 0 quits): "
    assert not_passed(mastermind(*reworded)) == {"format": "fail"}
    also_wrong = mastermind(*reworded, *FAULTY["whites-no-break"][1])
    assert (not_passed(also_wrong), also_wrong.score) == ({"format": "fail", "whites": "fail"}, 75)


@pytest.mark.slow_but_one_in(6)
@pytest.mark.parametrize(
    "other",
    [
        "guess-limit",
        "give-up-ignored",
        "give-up-reversed",
        "secret-not-seeded",
        "secret-out-of-range",
        "secret-redrawn",
    ],
)
def test_scoring_is_judged_whatever_else_is_broken(other):
    lost, edits = FAULTY[other]
    student = mastermind(*edits, *FAULTY["whites-no-break"][1])
    assert not_passed(student) == {lost: "fail", "whites": "fail"}
    assert item(student, "whites").score == 10


def test_quitting_on_a_repeated_guess_is_not_called_a_limit():
    quits = "static int last; if (number == last) return 0; last = number;"
    student = mastermind(SCORE, SCORE + quits)
    assert not_passed(student) == {"win": "fail"} and "guess-limit" not in causes(student)


def test_a_game_that_ends_after_one_guess_costs_only_win():
    assert not_passed(mastermind(SCORE, SCORE + "break;")) == {"win": "fail"}


def test_a_scanf_that_waits_for_the_next_line_costs_the_format_and_hides_nothing():
    late = 'scanf("%d"', 'scanf("%d\\n"'
    student = mastermind(*late)
    assert (not_passed(student), causes(student)) == ({"format": "fail"}, {"scanf-waits"})
    also_wrong = mastermind(*late, *FAULTY["whites-no-break"][1])
    assert (also_wrong.score, causes(also_wrong)) == (75, {"scanf-waits", "whites-no-break"})
    assert mastermind(WIN, WIN + 'if (0) scanf("%d\\n", &number);').score == 100


@pytest.mark.slow
@pytest.mark.parametrize(
    "edits",
    [(SEED, SEED + 'freopen("log", "w", stderr);'), (WIN, WIN + 'freopen("log", "w", stdout);')],
)
def test_a_crash_that_only_bulk_play_causes_is_no_memory_error(edits):
    assert not_passed(mastermind(*edits)) == {"no-file-io": "fail"}


def test_an_opening_pause_costs_only_the_format_and_is_replayed_as_graded(tmp_path):
    pause = SEED, 'puts("Press Enter to begin."); getchar();' + SEED
    assert not_passed(mastermind(*pause)) == {"format": "fail"}
    source = variant("mastermind", *pause, *FAULTY["whites-never"][1])
    example = failure(grade("mastermind", source), "whites").example
    replayed = cli(
        "replay", "mastermind", write(tmp_path / "mastermind.c", source), "--item", "whites"
    )
    assert f"Enter guess: {example.moves[0]}\n{example.turns[1].printed}" in replayed.stdout


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize(
    "question",
    [
        'char s[9]; printf("Your name: "); scanf("%8s", s);',
        'puts("1) Play\\n2) Quit"); scanf("%d", &number); if (number != 1) return 0;',
    ],
)
def test_an_opening_question_costs_only_the_format(question):
    assert not_passed(mastermind(SEED, question + SEED)) == {"format": "fail"}


@pytest.mark.slow
def test_a_fixed_secret_with_a_repeat_costs_only_the_secret():
    fixed = DRAW, '"3835"[i] - 48'
    assert not_passed(mastermind(*fixed)) == {"secret": "fail"}
    assert "whites" in not_passed(mastermind(*fixed, *FAULTY["whites-no-break"][1]))


@pytest.mark.slow
def test_three_slips_that_each_blind_the_reader_cost_three_items():
    guess_shown = "print_secret(secret);", 'printf("The answer is: %d\\n", number);'
    student = mastermind(*guess_shown, *FAULTY["whites-every-pair"][1], *FAULTY["letter-case"][1])
    assert not_passed(student) == dict.fromkeys(("format", "whites", "give-up"), "fail")


@pytest.mark.slow
def test_blacks_that_add_up_past_four_cost_only_the_blacks():
    edits = (
        "blacks = count_blacks",
        "blacks += count_blacks",
        " - blacks;",
        " - count_blacks(secret, guess);",
    )
    assert not_passed(mastermind(*edits)) == {"blacks": "fail"}


@pytest.mark.slow
def test_a_guess_may_be_made_twice():
    picky = 'static int last; if (number == last) { puts("Again?"); continue; } last = number;'
    assert (
        mastermind("split_digits(number, guess);", picky + "split_digits(number, guess);").score
        < 100
    )


@pytest.mark.slow
def test_a_slow_crash_on_every_guess_does_not_hold_up_the_batch():
    assert "memory" in not_passed(
        mastermind(SCORE, "for (volatile long i = 0; i < 3e7; i++); abort();")
    )


@pytest.mark.slow
def test_a_hang_deep_in_bulk_play_is_stopped(tmp_path):
    spec = edited_spec(tmp_path, "mastermind", "cpu_seconds: 2", "wall_seconds: 0.3")
    hang = "static int turns; if (++turns == 999) pause();"
    student = grade(spec, variant("mastermind", SCORE, hang + SCORE))
    assert "hung" in failure(student, "win").summary


@pytest.mark.slow
def test_a_slow_program_loses_nothing():
    slow_when_won = "for (volatile long i = 0; i < 1e7; i++);" + WIN
    assert not_passed(mastermind(WIN, slow_when_won)) == {}


@pytest.mark.slow
def test_the_draw_is_judged_without_give_up():
    student = mastermind(*FAULTY["give-up-ignored"][1], DRAW, "rand() % 7 + 1")
    assert not_passed(student) == {"give-up": "fail", "secret": "fail"}


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize(("place", "name"), [(0, "first"), (3, "last")])
def test_a_place_that_is_never_compared_leaves_the_win_undecided(place, name):
    student = mastermind(
        "if (secret[i] == guess[i])", f"if (i != {place} && secret[i] == guess[i])"
    )
    assert not_passed(student) == {"blacks": "fail", "whites": "fail", "win": "skip"}
    assert item(student, "win").is_undecided and '"blacks"' in item(student, "win").detail
    assert causes(student) == {f"{name}-place-skipped", "whites-follow-blacks"}


def test_the_report_names_the_secrets_that_stood_in():
    (note,) = mastermind(*CORRECT["own generator"]).notes
    assert "in place of 8721" in note.text


def test_a_missing_digit_is_named_with_its_place():
    summary = failure(mastermind(*FAULTY["secret-digit-missing"][1]), "secret").summary
    assert summary.startswith("8 never appears in the last place")


@pytest.mark.parametrize(
    ("cause", "check", "moves"),
    [
        ("whites-every-pair", "whites", 1),
        ("counts-not-reset", "blacks", 2),
        ("give-up-first-only", "give-up", 2),
        slow_case("endless-loop", "win", 21),
        ("text-missing", "format", 0),
    ],
)
def test_the_game_shown_is_the_shortest(cause, check, moves):
    assert len(failure(mastermind(*FAULTY[cause][1]), check).example.moves) == moves


def test_a_crash_before_the_prompt_blocks_what_it_hides():
    student = mastermind(SEED, "abort();")
    hidden = ("format", "blacks", "whites", "win", "give-up", "secret")
    assert not_passed(student) == {"memory": "fail", **dict.fromkeys(hidden, "skip")}
    assert {item(student, name).blocked_by for name in hidden} == {"memory"}


def test_a_wrong_file_name_scores_zero_but_shows_what_it_would_have_had():
    student = mastermind(name="Mastermind.c")
    assert (student.score, student.earned, not_passed(student)) == (0, 100, {"file-name": "fail"})


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize("seed", [1, 2, 2**32 - 1])
def test_other_seeds_agree(seed):
    assert mastermind(seed=seed).score == 100
    assert mastermind(*FAULTY["whites-single-pass"][1], seed=seed).score == 85


def test_a_spec_can_be_stricter_or_looser(tmp_path):
    capital = variant("mastermind", *FAULTY["letter-case"][1])
    strict = edited_spec(
        tmp_path / "a", "mastermind", "strict_wording: false", "strict_wording: true"
    )
    assert set(not_passed(grade(strict, capital))) == {"format", "blacks", "whites", "win"}
    assert (
        grade(
            edited_spec(tmp_path / "b", "mastermind", "[trailing-", "[case, trailing-"), capital
        ).score
        == 100
    )
    exact = edited_spec(
        tmp_path / "c", "mastermind", "[trailing-spaces, carriage-returns, final-blank-lines]", "[]"
    )
    assert not_passed(grade(exact, variant("mastermind", "%d\\n", "%d \\n"))) == {"format": "fail"}
