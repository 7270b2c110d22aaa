"""Games under the sanitizers share a process too, since a fork for each costs five times as much."""

import pytest
from support import HEADERS, write

from grader.batch.machine import own_machine
from grader.checks.loading import load_spec
from grader.intake.own_work import read_own_work
from grader.languages.debugging import sanitized_for
from grader.languages.prepare import prepare_build
from grader.run.runner import Runner
from grader.run.transcript import Game

SOURCE = f"""#include <sys/resource.h>
{HEADERS}
_Thread_local int games;

int main(void) {{
    struct rusage own;
    getrusage(RUSAGE_SELF, &own);
    getchar();
    printf("%d %ld", ++games, own.ru_minflt);
}}
"""


def test_sanitized_games_share_a_process_but_no_thread_local(tmp_path):
    assignment = load_spec("mastermind")
    submission = read_own_work(write(tmp_path / "main.c", SOURCE), assignment.spec)
    with prepare_build(assignment, own_machine(assignment, True), submission, tmp_path) as build:
        if build.tools.is_clang:
            pytest.skip("clang links its sanitizer into the program, so each game needs a fork")
        assert build.compile().succeeded
        with Runner(sanitized_for(build).executable) as program:
            played = program.play_all([Game(("a",))] * 50)
    games, page_faults = zip(*(map(int, one.outputs[1].split()) for one in played), strict=True)
    assert set(games) == {1}
    # A fork counts from nothing again.
    assert list(page_faults) == sorted(page_faults) and page_faults[0] < page_faults[-1]
