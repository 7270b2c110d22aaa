"""Bulk play gives what a new process at a terminal would, however games share a process."""

import pytest
from support import (
    DOUBLING_SPEC,
    HEADERS,
    built,
    failure,
    grade,
    not_passed,
    variant,
    write,
    write_spec,
)

from grader.run.transcript import Chance, Ending, Game

HEADERS += "".join(
    f"#include <{name}.h>\n" for name in ("errno", "fenv", "signal", "sys/mman", "sys/syscall")
)
# Each prints something, and then changes what a later game would print if it were left behind.
TRACES = {
    "global": ("int runs;", 'printf("%d", runs++);'),
    "heap": ("", 'char *block = malloc(9); printf("%d", block[8]++);'),
    "large heap": ("", 'char *block = malloc(9000000); printf("%d", block[8]++);'),
    "mapping": ("", 'char *page = mmap(0, 4096, 3, 0x22, -1, 0); printf("%d", page[8]++);'),
    "stack": ("", 'volatile char *below = (char *)__builtin_frame_address(0) - 30000; printf("%d", (*below)++);'),
    "library": ("", 'static char text[] = "a,b"; printf("%s %d %d", strtok(text, ","), text[1], rand());'),
    "errno": ("", 'printf("%d", errno); errno = 5;'),
    "environment": ("", 'printf("%d", !getenv("LEFT")); setenv("LEFT", "1", 1);'),
    "thread-local": ("_Thread_local int runs;", 'printf("%d", runs++);'),
    "rounding": ("", 'printf("%.1f", 0.21); fesetround(FE_UPWARD);'),
    "descriptor": ("", 'int first = dup(0); printf("%d", first < 9);'),
    "handler": ("", 'printf("%d", signal(SIGUSR1, SIG_IGN) == SIG_IGN);'),
    "blocked signal": ("", 'sigset_t all, old; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, &old); printf("%d", sigismember(&old, SIGINT));'),
    "atexit": ('void bye(void) { puts("bye"); }', "atexit(bye);"),
    "destructor": ('__attribute__((destructor)) void bye(void) { puts("bye"); }', ""),
    "quick exit": ("", 'printf("lost"); getchar(); printf("lost"); _exit(3);'),
    "closed output": ("", 'puts("said"); getchar(); fclose(stdout); exit(4);'),
}  # fmt: skip
FINDS_LATE = """
from grader.referee import Game
CHECKS = []

def judge(program, spec, seed, verdict):
    program.play_all([Game((str(n),)) for n in range(200)])
"""
MEMORY_ERRORS = {
    "global": "p = table; p[4] = 1;",
    "stack": "int local[4]; p = local; p[4] = 1;",
    "heap": "p = malloc(16); p[4] = 1;",
    "after many leaks": "if (hoard) { p = table; p[4] = 1; }",
    "freed": "p = malloc(16); free(p); p[0] = 1;",
}


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("trace", TRACES)
def test_no_game_sees_anything_of_the_one_before(trace):
    outside, inside = TRACES[trace]
    ending = "if (getchar() == 'c') abort(); if (getchar() == 'w') for (;;) getchar();"
    games = [Game((move,), Chance(n)) for n, move in enumerate(["aa", "aw"] * 10 + ["c", "aa"])]
    with built(f"{HEADERS}{outside} int main(void) {{ {inside} {ending} }}") as program:
        quick = program.play_all(games)
        assert program.plays_in_bulk
        assert quick == [program.play(game) for game in games]


def test_games_that_make_no_system_call_share_one_process():
    faults = "struct rusage own; getrusage(RUSAGE_SELF, &own);"
    source = f'#include <sys/resource.h>\n{HEADERS}int main(void) {{ {faults} getchar(); printf("%ld", own.ru_minflt); }}'
    with built(source) as program:
        program.play_all([Game()])
        counts = [int(game.outputs[1]) for game in program.play_all([Game(("a",))] * 50)]
    assert counts == sorted(set(counts))


def test_a_batch_larger_than_the_server_holds_is_played_whole():
    source = HEADERS + 'int main(void) { int n = 0; while (getchar() != 10) n++; printf("%d", n); }'
    with built(source) as program:
        games = program.play_all([Game(("a" * n,)) for n in (1, *range(900_000, 900_025))])
    assert [(int(game.outputs[1]), game.ending) for game in games] == [
        (len(game.moves[0]), Ending.EXITED) for game in games
    ]


def late_spec(folder):
    rubric = DOUBLING_SPEC.replace("games:", "  - {id: memory, check: memory, points: 1}\ngames:")
    write(folder / "spec/referee.py", FINDS_LATE)
    return write_spec(folder, rubric, "referee: referee.py")


def doubler(more):
    start = 'int n, *p; printf("n? "); scanf("%d", &n); printf("%d\\n", 2 * n);'
    return f"{HEADERS}int table[4]; int main(void) {{ {start} {more} }}"


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("kind", MEMORY_ERRORS)
def test_the_sanitizers_are_as_sharp_after_many_games(kind, tmp_path):
    leak = "void *hoard = malloc(48 << 20);" * ("leaks" in kind)
    student = grade(
        late_spec(tmp_path), doubler(f"{leak} if (n == 150) {{ {MEMORY_ERRORS[kind]} }}")
    )
    assert not_passed(student) == {"memory": "fail"}
    assert failure(student, "memory").example.moves == ("150",)


@pytest.mark.parametrize(
    "habit",
    [
        "memset(malloc(4 << 20), 1, 4 << 20);",
        "if (n % 2) { char few[3] = {0}; exit(few[n % 3]); } else { char many[n + 99]; memset(many, 0, n + 99); }",
    ],
)
def test_what_earlier_games_left_is_no_memory_error(habit, tmp_path):
    assert not_passed(grade(late_spec(tmp_path), doubler(habit))) == {}


def test_an_error_in_a_destructor_is_found(tmp_path):
    last = "int at; __attribute__((destructor)) void last(void) { table[at] = 1; }"
    source = doubler("extern int at; at = n == 150 ? 4 : 0;") + last
    assert not_passed(grade(late_spec(tmp_path), source)) == {"memory": "fail"}


def test_globals_may_have_the_names_of_library_functions():
    names = "signal, fork, close, send, recv, pipe, write, wait"
    source = variant("tictactoe", "#define SIZE", f"int {names};\n#define SIZE")
    assert not_passed(grade("tictactoe", source)) == {}
    with built(source, "tictactoe") as program:
        assert program.play_all([Game(("1",))])[0].calls


PYTHON_TRACES = {
    "global": "runs = globals().get('runs', 0) + 1; print(runs)",
    "own module": "import helper; helper.runs += 1; print(helper.runs)",
    "builtin": "import builtins; print(hasattr(builtins, 'left')); builtins.left = 1",
    "generator": "import random; print(random.random(), random.gauss(0, 1)); random.seed(1)",
    "library": "import decimal; c = decimal.getcontext(); print(c.prec); c.prec += 1",
    "environment": "import os; print(os.environ.get('LEFT')); os.environ['LEFT'] = '1'",
    "catches everything": "for _ in range(9):\n    try: input()\n    except: print('again')",
    "cleans up": "try: input(); input()\nfinally: print('bye')",
}


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("trace", PYTHON_TRACES)
def test_no_python_game_sees_anything_of_the_one_before(trace):
    source = PYTHON_TRACES[trace] + "\nwhile (move := input()) == 'w': pass\n1 / (move != 'c')\n"
    games = [Game((move,), Chance(n)) for n, move in enumerate("awcawa")]
    with built(source, "guess", "main.py", beside={"helper.py": "runs = 0"}) as program:
        quick = program.play_all(games)
        assert program.plays_in_bulk
        assert quick == [program.play(game) for game in games]
