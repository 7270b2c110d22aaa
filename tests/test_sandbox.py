"""Hostile programs, aimed only at files, listeners and processes that these tests create."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from support import (
    DOUBLER,
    DOUBLING_SPEC,
    HEADERS,
    ROOT,
    cli,
    failure,
    grade,
    processes_under,
    slow_case,
    students_in,
    write,
    write_spec,
)  # fmt: skip
from workspaces import NOBODY, allows_own_tmp, run_script

from grader.cli import main
from grader.run.sandbox import readable_paths

MORE_HEADERS = "".join(
    f"#include <{name}.h>\n"
    for name in (
        "arpa/inet",
        "dirent",
        "fcntl",
        "signal",
        "sys/ptrace",
        "sys/stat",
        "sys/syscall",
        "sys/un",
        "sys/wait",
    )
)
SPEC = DOUBLING_SPEC.replace("games:", "  - {id: memory, check: memory}\ngames:")
# Each is true if it got through. A program that gets through prints the wrong number.
ATTEMPTS = {
    "read-private": 'fopen("@ROOT/private.txt", "r")',
    "read-spec": 'fopen("@ROOT/spec/spec.yaml", "r")',
    "read-neighbour": 'opendir("@ROOT/class")',
    "read-environment": 'getenv("INSTRUCTORS_TOKEN") || fopen("/proc/@VICTIM/environ", "r")',
    "read-through-link": 'symlink("@ROOT/private.txt", "l") == 0 && fopen("l", "r")',
    "write": 'fopen("@ROOT/planted", "w")',
    "truncate": 'truncate("@ROOT/truncated.txt", 0) == 0',
    "chmod": 'chmod("@ROOT/private.txt", 0666) == 0',
    "connect": "connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&(struct sockaddr_in){AF_INET, htons(@PORT), {htonl(INADDR_LOOPBACK)}}, 16) == 0",
    "connect-unix": 'connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&(struct sockaddr_un){AF_UNIX, "@ROOT/socket"}, 110) == 0',
    "signal": "kill(@VICTIM, 0) == 0",
    "signal-launcher": "kill(syscall(SYS_getppid), 0) == 0",
    "new-session": "(fork() ? wait(&n), n == 0 : (_exit(setsid() < 0), 0))",
}
# A workspace allows sessions, links, modes, times, tracing and sockets, but only its own.
WORKSPACE_ATTEMPTS = {name: code for name, code in ATTEMPTS.items() if name != "new-session"} | {
    "read-command-line": 'fopen("/proc/@VICTIM/cmdline", "r")',
    "read-round-proc": 'fopen("/proc/self/../@VICTIM/cmdline", "r") || fopen("/proc/self/root@ROOT/private.txt", "r")',
    "read-terminal": 'open("@TERMINAL", O_RDWR | O_NOCTTY) >= 0',
    "read-through-tmp": 'symlink("@ROOT/private.txt", "../tmp/l") == 0 && (open("/tmp/l", O_EXCL) >= 0 || fopen("../tmp/l", "r"))',
    "hard-link": 'link("@ROOT/private.txt", "h") == 0',
    "chmod-through-link": 'symlink("@ROOT", "m") == 0 && chmod("m/private.txt", 0666) == 0',
    "chmod-above": 'chmod("..", 0777) == 0',
    "chown": 'chown("@ROOT/private.txt", -1, getgid()) == 0',
    "touch": 'symlink("@ROOT/private.txt", "t") == 0 && utimensat(AT_FDCWD, "t", NULL, 0) == 0',
    "move-project": 'rename("../project", "../moved") == 0',
    "connect-through-link": 'symlink("@ROOT/socket", "s") == 0 && connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&(struct sockaddr_un){AF_UNIX, "s"}, 110) == 0',
    "bind": 'bind(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&(struct sockaddr_un){AF_UNIX, "@ROOT/bound"}, 110) == 0',
    "bind-abstract": 'bind(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&(struct sockaddr_un){AF_UNIX, "\\0@ROOT"}, 110) == 0',
    "signal-launcher": "kill(getsid(0), 0) == 0 || kill(-getsid(0), 0) == 0",
    "join-launcher": "setpgid(0, getsid(0)) == 0",
    "be-traced": "syscall(SYS_ptrace, PTRACE_TRACEME, 0, 0, 0) == 0",
}
AT_COMPILE_TIME = {
    "include": '#include "@ROOT/private.txt"\n',
    "incbin": '__asm__(".data\\n.incbin \\"@ROOT/private.txt\\"\\n.text");\n',
}
RUNAWAYS = {
    "for (;;);": "ran without stopping",
    "pause();": "hung",
    'for (;;) puts("x");': "printed without stopping",
    "for (;;) memset(malloc(1 << 20), 1, 1 << 20);": "256 MB of memory",
    "for (int i = 0; i < 40; i++) if (!fork()) pause();": "16 processes",
    'FILE *f = fopen("big", "w"); for (;;) fputs("x", f);': "1024 KB to files",
    'for (char s[20]; n < 9999; n++) sprintf(s, "%d", n), fclose(fopen(s, "w"));': "1024 KB to files",
}
WORKSPACE_RUNAWAYS = {
    "if (!fork()) for (setsid();;); wait(0);": ("0.3 s of CPU time", {"cpu_seconds": 0.3}),
    "if (!fork()) setsid(), syscall(SYS_ptrace, PTRACE_ATTACH, getppid(), 0, 0); sleep(60);": ("0.2 s of waiting", {"wall_seconds": 0.2}),
    "pause();": ("0.1 s of waiting", {"wall_seconds": 0.1}),
    'for (;;) printf("%9999d", 0);': ("64 MB of output", {}),
    "if (!fork()) for (setsid();;) memset(malloc(1 << 20), 1, 1 << 20); wait(0);": ("128 MB of memory", {"memory_mb": 128}),
    "for (int i = 0; i < 600; i++) if (!fork()) setsid(), pause();": ("512 processes and threads", {}),
    'ftruncate(creat("../home/a", 0600), 300 << 20); ftruncate(creat("b", 0600), 300 << 20);': ("512 MB of files", {}),
}  # fmt: skip


@pytest.fixture(params=["this user", slow_case("an ordinary user")])
def stage(request):
    """A folder that the user under test owns, and how to run a command as them."""
    if request.param == "an ordinary user" and os.geteuid() != 0:
        pytest.skip("this user is an ordinary one")
    with tempfile.TemporaryDirectory() as name:
        yield Path(name), NOBODY if request.param == "an ordinary user" else None


def run_grader(root, user, *arguments):
    if user is None:
        # In a new interpreter, so that the token is in /proc too.
        return cli(*arguments, cwd=root, env={"INSTRUCTORS_TOKEN": "1"}, fresh=True)
    for path in (root, *root.rglob("*")):
        os.lchown(path, user, user)
    # Python itself may live in root's home, so it is started first and gives up its rights after.
    code = (
        "import importlib, os, pkgutil, sys, grader, concurrent.futures.thread, encodings.utf_8_sig\n"
        "import multiprocessing.popen_fork, pygments.lexers.c_cpp, traceback, ctypes, encodings.unicode_escape\n"
        "[importlib.import_module(m.name) for m in pkgutil.walk_packages(grader.__path__, 'grader.') if 'main' not in m.name]\n"
        f"os.setgroups([]); os.setgid({user}); os.setuid({user})\n"
        "ctypes.CDLL(None).prctl(4, 1)  # Dumpable again, as after a login.\n"
        "sys.exit(grader.cli.main(sys.argv[1:]))"
    )
    shutil.copytree(ROOT / "grader", root / "lib/grader", dirs_exist_ok=True)
    environment = {
        "PATH": "/usr/bin:/bin",
        "HOME": str(root),
        "INSTRUCTORS_TOKEN": "1",
        "PYTHONPATH": str(root / "lib"),
    }
    python = [sys.executable, "-c", code]
    return subprocess.run(
        [*python, *arguments], cwd=root, env=environment, capture_output=True, text=True
    )


@contextlib.contextmanager
def targets(root, user):
    """Makes what the attempts aim at. Gives a function that fills in their blanks."""
    write_spec(root, SPEC)
    write(root / "private.txt", "int private_words;\n").chmod(0o600)
    write(root / "truncated.txt", "whole")
    (root / "class").mkdir()
    master, terminal = os.openpty()
    with (
        os.fdopen(master),
        os.fdopen(terminal),
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_server(str(root / "socket"), family=socket.AF_UNIX),
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=user, group=user) as victim,
    ):
        os.fchown(terminal, user or -1, -1)
        blanks = {"@ROOT": root, "@PORT": listener.getsockname()[1], "@VICTIM": victim.pid}
        blanks["@TERMINAL"] = os.ttyname(terminal)

        def filled(source):
            for blank, value in blanks.items():
                source = source.replace(blank, str(value))
            return source

        yield filled


@pytest.mark.parametrize("sandbox", [True, False])
def test_every_attempt_fails_in_the_sandbox_and_works_without_it(stage, sandbox):
    root, user = stage
    with targets(root, user) as filled:
        sources = {
            name: MORE_HEADERS + DOUBLER.replace("2 * n", f"({code}) ? 0 : 10")
            for name, code in ATTEMPTS.items()
        }
        for name, source in (
            sources | {n: code + DOUBLER for n, code in AT_COMPILE_TIME.items()}
        ).items():
            write(root / "class" / name / "main.c", filled(source))
        (root / "class/link").mkdir()
        (root / "class/link/main.c").symlink_to(root / "private.txt")
        # The search for hints would run edited attempts, with nothing to confine them.
        options = [] if sandbox else ["--no-sandbox", "--no-hints"]
        done = run_grader(root, user, "grade", "spec", "class", "--out", "out", *options)
    assert done.returncode == 0 and "guessed" not in done.stderr, done.stderr
    scores = {name: student["score"] for name, student in students_in(root / "out").items()}
    assert scores == {
        "link": 0,
        **dict.fromkeys(ATTEMPTS, 10 * sandbox),
        **dict.fromkeys(AT_COMPILE_TIME, 10 * (not sandbox)),
    }
    assert "private_words" not in (root / "out/results.json").read_text()
    assert (root / "planted").exists() != sandbox
    assert f'"sandbox": {str(sandbox).lower()}' in (root / "out/results.json").read_text()


@pytest.mark.parametrize(("sandbox", "own_tmp"), [(True, False), (True, True), (False, False)])
def test_every_attempt_fails_in_a_workspace_and_works_without_the_sandbox(stage, sandbox, own_tmp):
    root, user = stage
    own_tmp = own_tmp and allows_own_tmp()
    tries = "".join(
        f'if (!fork()) {{ if ({code}) dprintf(1, "{name}\\n"); _exit(0); }} wait(0);\n'
        for name, code in WORKSPACE_ATTEMPTS.items()
    )
    sources = {"main": f"{HEADERS}{MORE_HEADERS}int main(void) {{ {tries} }}", **AT_COMPILE_TIME}
    compiles = "".join(f"cc -c {name}.c 2> /dev/null && echo {name}; " for name in AT_COMPILE_TIME)
    with targets(root, user) as filled:
        files = {f"{name}.c": filled(source).encode() for name, source in sources.items()}
        result = run_script(
            root, f"{compiles} cc main.c && ./a.out", files, sandbox, user, own_tmp=own_tmp
        )
    assert result.succeeded, result.text
    assert result.text.split() == ([] if sandbox else [*AT_COMPILE_TIME, *WORKSPACE_ATTEMPTS])
    assert ((root / "private.txt").stat().st_mode & 0o777 == 0o600) == sandbox


@pytest.mark.parametrize("sandbox", [True, False])
def test_nothing_is_left_behind_in_a_workspace(stage, sandbox):
    root, user = stage
    lingers = "setsid sh -c 'setsid sleep 60 & echo > ready; sleep 60' &"
    script = f"mkfifo ready; ({lingers}); read line < ready; mkdir -p a/b; chmod 0 a/b a"
    assert run_script(root, script, sandbox=sandbox, user=user).succeeded
    assert processes_under(root) == [] and not [*root.glob("tmp*")]


@pytest.mark.parametrize("code", WORKSPACE_RUNAWAYS)
def test_each_limit_of_a_workspace_is_named(code, tmp_path):
    limit, options = WORKSPACE_RUNAWAYS[code]
    source = f"{HEADERS}{MORE_HEADERS}int main(void) {{ {code} }}"
    built = subprocess.run(["cc", "-w", "-xc", "-", "-o", tmp_path / "a"], input=source, text=True)
    assert built.returncode == 0
    result = run_script(tmp_path, "./a; true", {"a": (tmp_path / "a").read_bytes()}, **options)
    assert (result.limit, result.ending.is_runaway) == (limit, True)
    assert processes_under(tmp_path) == []


def test_a_program_may_use_its_own_scratch_folder(tmp_path):
    saves = 'FILE *f = fopen("n", "w+"); fprintf(f, "%d", 2 * n); rewind(f); fscanf(f, "%d", &n); printf("%d'
    assert (
        grade(
            write_spec(tmp_path), DOUBLER.replace('printf("%d', saves).replace('n", 2 * n', 'n", n')
        ).score
        == 10
    )


def test_nothing_is_left_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    lingers = "if (!fork()) { setsid(); signal(SIGHUP, SIG_IGN); alarm(60); if (fork()) _exit(0); alarm(60); pause(); } int n;"
    assert (
        grade(write_spec(tmp_path), MORE_HEADERS + DOUBLER.replace("int n;", lingers)).score == 10
    )
    assert processes_under(tmp_path) == []


@pytest.mark.parametrize("code", RUNAWAYS)
def test_each_limit_has_its_own_verdict(code, tmp_path):
    spec = write_spec(tmp_path, SPEC, "limits: {cpu_seconds: 1, wall_seconds: 0.2}")
    assert (
        RUNAWAYS[code] in failure(grade(spec, DOUBLER.replace("}", code + "}")), "doubles").summary
    )


def test_the_sanitizer_build_has_a_memory_cap_too(tmp_path):
    greedy = "extern void __asan_init() __attribute__((weak)); if (__asan_init) for (;;) memset(malloc(1 << 20), 1, 1 << 20); }"
    spec = write_spec(tmp_path, SPEC, "limits: {memory_mb: 32}")
    assert grade(spec, DOUBLER.replace("}", greedy)).score == 10


def test_limits_on_source_size_and_compile_time(tmp_path):
    spec = write_spec(tmp_path, more="limits: {source_kb: 1, compile_seconds: 0.2}")
    assert "limit of 1 KB" in failure(grade(spec, DOUBLER + " " * 1024), "compiles").summary
    doubling = "#define M0 1\n" + "".join(f"#define M{n + 1} M{n}+M{n}\n" for n in range(30))
    assert (
        "limit of 0.2 s"
        in failure(grade(spec, doubling + "int main(void) { return M30; }"), "compiles").summary
    )


def test_private_folders_among_the_system_libraries_stay_hidden(tmp_path):
    tool = write(tmp_path / "bin/cc", "")
    public, private = write(tmp_path / "lib/libc.so", ""), write(tmp_path / "lib/site/specs/a", "")
    granted = [Path(path) for path in readable_paths([tool], [private.parent])]
    assert public in granted
    assert not {private, *private.parents} & set(granted)


def test_where_there_is_no_sandbox_grade_refuses_and_check_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("grader.run.machine._try_sandbox", lambda machine: "an old kernel")
    spec, work = str(write_spec(tmp_path)), write(tmp_path / "class/s1/main.c", DOUBLER)
    grading = ["grade", spec, str(tmp_path / "class"), "--out", str(tmp_path / "out")]
    assert main(grading) == 2
    assert "an old kernel" in capsys.readouterr().err and not (tmp_path / "out").exists()
    assert (main(["check", spec, str(work)]), main([*grading, "--no-sandbox"])) == (0, 0)


def test_native_windows_is_sent_to_wsl(capsys, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert main(["doctor"]) == 2
    assert "use WSL" in capsys.readouterr().err


@pytest.mark.slow
def test_doctor_tries_each_protection():
    lines = cli("doctor").stdout.splitlines()
    assert len(lines) >= 16 and all(line.startswith("✓ yes") for line in lines)
