"""The driver, and seeding."""

import pytest
from support import DOUBLER, HEADERS, built, variant

from grader.referee import Chance, Ending, Game

READERS = {
    "a byte at a time": "char c; while (read(0, &c, 1) == 1 && c != 10) n = c - 48;",
    "after select": 'fd_set s; FD_ZERO(&s); FD_SET(0, &s); select(1, &s, 0, 0, 0); scanf("%d", &n);',
    "from /dev/tty": 'fscanf(fopen("/dev/tty", "r"), "%d", &n);',
    "in a child": 'if (fork()) { wait(0); _exit(0); } scanf("%d", &n);',
    "after thinking": 'for (volatile long i = 0; i < 30000000; i++); scanf("%d", &n);',
    "with echo turned on": 'struct termios t; tcgetattr(0, &t); t.c_lflag |= ECHO; tcsetattr(0, 0, &t); scanf("%d", &n);',
}
SOURCES_OF_CHANCE = """
#include <fcntl.h>
#include <sys/random.h>
#include <sys/time.h>
#include <time.h>
int main(void) {
    struct timeval v; struct timespec s; long a, b, c;
    gettimeofday(&v, 0); clock_gettime(CLOCK_MONOTONIC, &s); getrandom(&a, 8, 0);
    fread(&b, 8, 1, fopen("/dev/urandom", "r")); read(open("/dev/random", O_RDONLY), &c, 8);
    srand(time(0));
    printf("%ld %ld %d %ld %ld %ld %ld %ld %d", time(0), clock(), getpid(), v.tv_usec, s.tv_nsec, a, b, c, rand());
}
"""


@pytest.mark.parametrize("name", READERS)
def test_it_types_exactly_when_the_program_waits(name):
    source = "#include <termios.h>\n" + DOUBLER.replace(
        'scanf("%d", &n);', "fflush(stdout);" + READERS[name]
    )
    with built(source) as program:
        played = program.play(Game(("4",)))
    assert (played.outputs, played.ending) == ((b"n? ", b"8\n"), Ending.EXITED)


def test_one_seed_gives_one_run_and_another_seed_another():
    with built(HEADERS + SOURCES_OF_CHANCE) as program:
        one, again, other = (
            program.play(Game((unused,), Chance(seed))).outputs[0].split()
            for unused, seed in [("a", 256), ("b", 256), ("a", 512)]
        )
    assert one == again and len(one) == 9
    assert all(ours != theirs for ours, theirs in zip(one, other, strict=True))


def test_bulk_play_gives_the_terminals_transcripts():
    games = [Game(("1234", "8811", "0")[: seed % 4], Chance(seed << 8)) for seed in range(40)]
    with built(variant("mastermind")) as program:
        quick = program.play_all(games)
        assert program.plays_in_bulk
        assert quick == [program.play(game) for game in games]


@pytest.mark.parametrize(
    ("tail", "ending", "code"),
    [
        ("return 7;", Ending.EXITED, 7),
        ("abort();", Ending.CRASHED, 6),
        ("getchar(); getchar();", Ending.EXITED, 0),
        ("for (;;) getchar();", Ending.WAITING, 0),
    ],
)
def test_how_it_ended_is_recorded(tail, ending, code):
    with built(DOUBLER.replace("}", tail + "}")) as program:
        for played in (program.play(Game(("1",))), *program.play_all([Game(("1",))])):
            assert (played.outputs, played.ending, played.code) == ((b"n? ", b"2\n"), ending, code)
