"""A loop whose whole state repeats is stopped at once, and no other is."""

import pytest
from support import HEADERS, built, write_spec

from grader.referee import Ending, Game

# So long that a test would be seen to hang, were the limit waited for.
LIMITS = "languages: [c, cpp, python]\nlimits: {cpu_seconds: 600}"
STUCK = {
    "a.c": "int i = 0, n = getchar(); while (i < n) { if (i % 2) i++; }",
    "b.c": "getchar(); for (int i = 0;; i = (i + 1) % 3) {}",
    "c.c": "getchar(); for (;;) {}",
    "a.cpp": "int *n = new int(getchar()); while (*n) {}",
    "a.py": "xs = [int(input())]\ni = 0\nwhile i < len(xs):\n    if xs[i] > 5:\n        i += 1\n",
}
SLOW = {
    "heap.c": "long *n = calloc(1, 1 << 20); getchar(); while (++*n < 150000000) {}",
    "real.c": "getchar(); double x = 0; while (x < 5e7) x += 1;",
    "file.c": 'getchar(); FILE *f = fopen("f", "w+"); fseek(f, 900000, 0); fputc(1, f); rewind(f); setbuf(f, 0); while (fgetc(f) == 0) {}',
    "alarm.c": "getchar(); signal(SIGALRM, ring); ualarm(300000, 0); while (!rung) {}",
    "turns.c": "while (getchar() != 'q') for (volatile int i = 0; i < 15000000; i++) {}",
    "ending.py": "class Slow:\n    def __del__(self, numbers=range(9000000), sum=sum):\n        sum(numbers)\nimport sys\nsys.slow = Slow()\ninput()\n",
    "again.py": "import os, sys\ninput()\nos.execl(sys.executable, 'python', '-c', 'sum(range(9000000))')\n",
    "named.py": "import os, sys\ninput()\nos.execve(path=sys.executable, argv=['python', '-c', 'sum(range(9000000))'], env={})\n",
    "count.py": "input()\ni = 0\nwhile i < 3000000:\n    i += 1\n",
    "inner.py": "input()\nfor _ in range(600000):\n    i = 0\n    while i < 2:\n        i += 1\n",
    "hidden.py": "input()\nit = iter(range(3000000))\nwhile 2999999 not in [next(it)]:\n    pass\n",
}


def source_of(name, body):
    ring = "#include <signal.h>\nvolatile int rung; void ring(int n) { rung = 1; }\n"
    return body if name.endswith(".py") else f"{HEADERS}{ring}int main(void) {{ {body} }}"


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize("in_bulk", [False, True])
@pytest.mark.parametrize("name", STUCK)
def test_a_loop_whose_state_repeats_is_stopped(name, in_bulk, tmp_path):
    spec = write_spec(tmp_path, more=LIMITS)
    with built(source_of(name, STUCK[name]), spec, name, in_bulk) as program:
        assert program.play_all([Game(("1",))])[0].ending is Ending.CPU_LIMIT
        assert program.play_all([Game(("2",))])[0].ending is Ending.CPU_LIMIT


def test_a_loop_on_a_closed_input_is_stopped(tmp_path):
    source = source_of("a.c", "while (getchar() != 'q') {}")
    with built(source, write_spec(tmp_path, more=LIMITS)) as program:
        assert program.play(Game(piped=b"abc")).ending is Ending.CPU_LIMIT


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize("name", SLOW)
def test_a_slow_loop_that_ends_is_left_to_end(name, tmp_path):
    game = Game(("a", "a", "a", "q") if name == "turns.c" else ("1",))
    with built(source_of(name, SLOW[name]), write_spec(tmp_path, more=LIMITS), name) as program:
        assert {one.ending for one in (program.play(game), *program.play_all([game]))} == {
            Ending.EXITED
        }


def test_a_loop_that_prints_keeps_its_own_verdict(tmp_path):
    body = 'for (;;) { for (volatile int i = 0; i < 2000; i++) {} write(1, "x", 1); }'
    with built(source_of("a.c", body), write_spec(tmp_path, more=LIMITS)) as program:
        assert program.play(Game()).ending is Ending.OUTPUT_LIMIT
