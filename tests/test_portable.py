"""The same marks with no /proc, no GNU linker, and another C++ library."""

import os
import subprocess
import sys
import threading
from pathlib import Path
from unittest.mock import Mock

import golden
import like_a_mac
import pexpect
import pytest
from support import (
    DOUBLER,
    HEADERS,
    ROOT,
    built,
    cli,
    failure,
    grade,
    need,
    not_passed,
    variant,
    write,
    write_spec,
)

from grader import read_results
from grader.checks.spec_code import endless
from grader.errors import GraderError
from grader.referee import Chance, Ending, Game
from grader.run import bulk, notices, process, procfs, sandbox, terminal, watchdog

THINKS = "for (volatile long i = 0; i < 200000000; i++);"
SLOW_DOUBLERS = {
    "a.c": DOUBLER.replace(
        'printf("n? ");', f'{THINKS} printf("n"); fflush(stdout); {THINKS} printf("? ");'
    ),
    "b.c": DOUBLER.replace(
        'scanf("%d", &n);', "fflush(stdout); char c; while (read(0, &c, 1) && c != 10) n = c - 48;"
    ),
    "a.cpp": '#include <iostream>\nint main() { std::ios::sync_with_stdio(false); int n; std::cout << "n? "; std::cin >> n; std::cout << 2 * n << "\\n"; }',
    "a.py": 'sum(range(10**7)); print(2 * int(input("n? ")))',
    "b.py": 'import sys; print("n? ", end="", flush=True); print(2 * int(sys.stdin.buffer.readline()))',
    "A.java": 'class A { public static void main(String[] a) { System.out.print("n? "); System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }',
}


@pytest.fixture
def no_proc(monkeypatch):
    monkeypatch.setenv("GRADER_WAITING", "quiet")
    monkeypatch.setattr(procfs, "exists", lambda: False)


@pytest.fixture(scope="module")
def mac_tools(tmp_path_factory):
    return like_a_mac.environment(tmp_path_factory.mktemp("mac"))


@pytest.fixture
def mac(mac_tools, no_proc, monkeypatch):
    for name, value in mac_tools.items():
        monkeypatch.setenv(name, value)


@pytest.mark.parametrize("name", SLOW_DOUBLERS)
def test_the_runtime_says_when_it_waits(name, no_proc):
    with built(SLOW_DOUBLERS[name], "guess", name, in_bulk=False) as program:
        played = program.play(Game(("4",)))
    assert (played.outputs, played.ending) == ((b"n? ", b"8\n"), Ending.EXITED)


def test_a_notice_is_found_however_the_output_is_cut():
    whole = b"a\0\x1b_gs\0bc\0\x1b_gw\0"
    for cut in range(len(whole)):
        output = bytearray(whole[:cut])
        found = notices.take_notices(output, 0)
        start = len(output)
        output += whole[cut:]
        assert found + notices.take_notices(output, start) == [(b"s", 1), (b"w", 3)]
        assert output == b"abc"


@pytest.mark.parametrize(
    ("body", "ending"),
    [
        ("pause();", Ending.WALL_LIMIT),
        ("for (volatile long i = 0;; i++);", Ending.CPU_LIMIT),
        ("for (;;) memset(malloc(1 << 20), 1, 1 << 20);", Ending.MEMORY_LIMIT),
    ],
)
def test_limits_hold_with_no_proc(body, ending, no_proc, tmp_path):
    spec = write_spec(tmp_path, more="limits: {cpu_seconds: 1, wall_seconds: 0.3, memory_mb: 64}")
    with built(f"{HEADERS}int main(void) {{ {body} }}", spec) as program:
        assert program.play(Game(("1",))).ending is ending


def test_a_read_that_nothing_can_see_is_our_fault_and_no_mark(no_proc, tmp_path):
    source = DOUBLER.replace('scanf("%d"', 'fflush(stdout); fscanf(fopen("/dev/tty", "r"), "%d"')
    assert grade(write_spec(tmp_path), source, "a.c").score is None


def test_a_kernel_that_hides_a_childs_calls_is_not_asked(monkeypatch):
    real = procfs.read
    monkeypatch.setattr(procfs, "read", lambda path: real(path) if "self" in path else b"")
    assert not procfs.shows_waiting()


@pytest.mark.parametrize(
    "reads", ['wscanf(L"%d", &n);', 'freopen("/dev/tty", "r", stdin); scanf("%d", &n);']
)
def test_what_our_stream_cannot_do_gets_the_real_one(reads):
    source = "#include <wchar.h>\n" + DOUBLER.replace(
        'scanf("%d", &n);', f"fflush(stdout); {reads}"
    )
    with built(source) as program:
        assert program.play(Game(("4",))).outputs == (b"n? ", b"8\n")


def test_a_terminal_that_goes_with_its_sessions_leader_loses_no_output(monkeypatch):
    """As on a Mac: once the launcher has ended, there is only the end of the file to read."""
    real = terminal._Conversation._drain

    def drain(driver):
        driver._process.has_ended(0.2)
        if os.waitid(os.P_PID, driver._process.launcher_pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            driver._screen.read_nonblocking = Mock(side_effect=pexpect.EOF("revoked"))
        return real(driver)

    monkeypatch.setattr(terminal._Conversation, "_drain", drain)
    with built(DOUBLER) as program:
        assert program.play(Game(("4",))).outputs == (b"n? ", b"8\n")


def test_a_program_that_is_held_up_before_it_starts_has_not_hung(tmp_path):
    source = (
        DOUBLER
        + """#include <sys/syscall.h>
__attribute__((constructor(101))) void held(void) { syscall(SYS_nanosleep, (long[]){0, 400000000}, 0); }"""
    )
    with built(source, write_spec(tmp_path, more="limits: {wall_seconds: 0.1}")) as program:
        assert program.play(Game(("4",))).outputs == (b"n? ", b"8\n")


@pytest.mark.slow
def test_like_a_mac_the_known_marks_are_given(mac_tools):
    assert "yes  The known marks: 10 programs" in cli("doctor", env=mac_tools).stdout


@pytest.mark.slow
@pytest.mark.parametrize("assignment", ["mastermind", "tictactoe"])
def test_like_a_mac_the_samples_get_their_marks(assignment, mac_tools, tmp_path):
    folder = ROOT / "submissions" / assignment
    cli("grade", assignment, folder, "--out", tmp_path, "--no-hints", env=mac_tools)
    assert golden.verdicts(read_results(tmp_path)) == golden.stored(assignment)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["c", "cpp"])
def test_like_a_mac_play_is_in_bulk_and_luck_is_seeded(suffix, mac):
    games = [Game(("0",), Chance(seed << 8)) for seed in range(8)]
    with built(variant("guess", suffix=suffix), "guess", f"a.{suffix}") as program:
        quick = program.play_all(games)
        assert program.plays_in_bulk and quick == [program.play(game) for game in games]
    assert len({one.outputs for one in quick}) > 4


@pytest.mark.slow
def test_libcxx_has_its_clocks_and_its_sleep_taken_over(mac):
    source = """#include <chrono>
#include <iostream>
#include <thread>
int main() {
    using namespace std::chrono;
    auto start = steady_clock::now();
    std::this_thread::sleep_for(hours(2));
    std::cout << duration_cast<hours>(steady_clock::now() - start).count() << " "
              << system_clock::to_time_t(system_clock::now()) - time(0);
}"""
    with built(source, "guess", "a.cpp") as program:
        assert program.play(Game()).outputs == (b"2 0",)


@pytest.mark.slow
def test_like_a_mac_rules_see_what_was_written(mac, tmp_path):
    spec = write_spec(tmp_path)
    rule = "  - {id: plain, points: 1, rules: {ban_calls: [strcpy, stdin]}}\ngames:"
    write(spec, spec.read_text().replace("games:", rule))
    source = DOUBLER.replace("int n;", 'int n; char s[4]; strcpy(s, "a"); fflush(stdin);')
    student = grade(spec, source, "a.c")
    said = " ".join(one.summary for item in student.items for one in item.failures)
    assert not_passed(student) == {"plain": "fail"} and "strcpy" in said and "stdin" in said
    assert "fflush(stdin)" in student.notes[0].text


@pytest.mark.slow
def test_like_a_mac_the_linkers_error_gets_its_line(mac, tmp_path):
    student = grade(write_spec(tmp_path), DOUBLER.replace("scanf", "scnaf"), "a.c")
    assert (failure(student, "compiles").line, "scnaf" in failure(student, "compiles").summary) == (
        5,
        True,
    )


def test_a_mac_with_no_tools_is_told_how_to_get_them(tmp_path):
    stub = '#!/bin/sh\necho "xcode-select: note: No developer tools were found." >&2; exit 1\n'
    write(tmp_path / "cc", stub).chmod(0o755)
    done = cli("doctor", env={"CC": str(tmp_path / "cc")})
    assert done.returncode == 2 and "xcode-select --install" in done.stderr


@pytest.mark.slow
def test_musl_is_refused_in_plain_words(tmp_path):
    source = write(tmp_path / "a.c", DOUBLER)
    done = cli("check", write_spec(tmp_path), source, env={"CC": need("musl-gcc")})
    assert done.returncode == 3 and "need glibc" in done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("processor", ["aarch64", "x86_64"])
def test_our_c_builds_and_links_for_a_mac(processor, tmp_path):
    zig = [sys.executable, "-m", "ziglang", "cc", "-target", f"{processor}-macos", "-w", "-O1"]
    runtime, launcher = ROOT / "grader/languages/c/runtime", ROOT / "grader/run/launcher"
    ours = [path for path in runtime.glob("*.c") if path.stem not in ("fence", "answer")]
    for sources in (
        [write(tmp_path / "a.c", DOUBLER), *ours],
        [path for path in launcher.glob("*.c") if path.stem != "probe"],
    ):
        command = [*zig, "-DGRADER_NO_WRAP", *sources, "-o", tmp_path / "out"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert (tmp_path / "out").read_bytes()[:4] == b"\xcf\xfa\xed\xfe"


def test_a_referee_that_loops_is_stopped_in_a_thread_too(monkeypatch):
    monkeypatch.setattr(endless, "SECONDS", 0.05)
    raised = []

    def task():
        with pytest.raises(GraderError) as error, endless.stopping_endless_loops("referee"):
            while True:
                pass
        raised.append(str(error.value))

    (thread := threading.Thread(target=task, daemon=True)).start()
    thread.join(30)
    assert raised == ["the referee was stopped after 0.05 s; does it loop?"]


def test_another_language_is_not_taken_to_wait_while_it_works(no_proc, tmp_path):
    need("perl")
    spec = write_spec(
        tmp_path, more='language: other\nbuild: {suffixes: [.pl], run: [perl, "{source}"]}'
    )
    source = '$| = 1; $x++ for 1..1e7; print "n? "; $n = <STDIN>; print 2 * $n, "\\n";'
    assert not_passed(grade(spec, source, "a.pl")) == {}


def test_the_plugin_loads_in_a_pytest_that_lacks_the_newer_names():
    script = "import sys, types; sys.modules['pytest'] = types.ModuleType('pytest'); import grader._pytest"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_slow_machine_gives_a_slow_program_more_time(monkeypatch, tmp_path):
    spec = write_spec(tmp_path, more="limits: {cpu_seconds: 0.05}")
    source, endings = DOUBLER.replace("int n;", f"int n; {THINKS}"), []
    for times in 1, 30:
        for module in bulk, process, watchdog:
            monkeypatch.setattr(module, "slowness", lambda times=times: times)
        with built(source, spec) as program:
            endings.append(program.play_in_full(Game(("1",)), in_bulk=True).ending)
    assert endings == [Ending.CPU_LIMIT, Ending.EXITED]


def test_a_folder_that_holds_the_grader_can_be_listed_but_the_grader_not_read():
    package = Path(sandbox.__file__).resolve().parent.parent
    granted = sandbox.readable_paths([package.parent], [package])
    assert f"{package.parent}/" in granted and not {str(package), str(package.parent)} & {*granted}
