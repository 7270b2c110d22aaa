"""What builds and scripts can do in a workspace. What they cannot is in test_sandbox.py."""

import os
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest
from support import need, slow_case, write
from workspaces import NOBODY, allows_own_tmp, open_workspace

import grader
from grader.errors import GraderError
from grader.run.transcript import Ending

LEAKS = "#include <stdlib.h>\nint main(void) { malloc(9); return 0; }"
TEMPORARY_FILES = """
    #include <stdio.h>
    #include <stdlib.h>
    int main(void) {
        char name[] = "/tmp/capturedXXXXXX";
        dprintf(mkstemp(name), "x");
        printf("%c", fgetc(fopen(name, "r")));
        printf(" %d %d", remove(name), tmpfile() != NULL);
    }"""
PROCESSES = """
    import multiprocessing, os, pty, signal, subprocess
    if __name__ == "__main__":
        for method in ("fork", "forkserver"):
            with multiprocessing.get_context(method).Pool(1) as pool:
                print(pool.map(abs, [-1]))
        with multiprocessing.Manager() as manager:
            print(manager.list([2]))
        child = subprocess.Popen(["sleep", "60"], start_new_session=True)
        os.killpg(child.pid, signal.SIGTERM)
        print(child.wait())
        for _ in range(40):
            master, terminal = pty.openpty()
            os.write(master, b"typed\\n")
            line = os.read(terminal, 9)
            os.close(terminal), os.close(master)
        print(line)"""
CMAKE = "cmake_minimum_required(VERSION 3.10)\nproject(x C)\nenable_testing()\nadd_executable(x leaks.c)\nadd_test(t x)"
TEXTS = {
    "leaks.c": LEAKS,
    "temporary.c": TEMPORARY_FILES,
    "processes.py": PROCESSES,
    "CMakeLists.txt": CMAKE,
    "Makefile": "new: old/file\n\t@echo made; touch new",
    "old/file": "",
    "A.java": "class A { public static void main(String[] a) { System.out.print(7); } }",
}
FILES = {name: textwrap.dedent(text).encode() for name, text in TEXTS.items()}
SCRIPTS = {
    "echo 'echo hi' > s; chmod +x s; ./s": "hi",
    "make -s; make -s; touch -d 2001-01-01 new; make -s": "made made",
    "touch -d 2001-01-01 a; chmod 640 a; cp -p a b; mv b ~; date -r ~/b +%Y; stat -c %a ~/b": "2001 640",
    "ln -s old l; touch -h l; cp -a old/. .; tar cf t l file; tar xf t -C ~; readlink ~/l": "old",
    "mkfifo f; echo a > f & cat f; wait": "a",
    "timeout 0.01 sleep 60 || echo $?": "124",
    "diff <(echo a) <(echo a) > /dev/null; cat /dev/stdin; echo b > /dev/stderr": "given b",
    "cd /; echo a > $(mktemp); cat $TMPDIR/tmp.*; echo $SETTING": "a set",
    "grep Name /proc/self/status | cat": "Name: grep",
    "sh -c 'for i in $(seq 40); do true | true | true | true | true; done'": "",
    "cc -w temporary.c; ./a.out": "x 0 1",
    "pwd; echo ~ $PWD/old": ". ~ old",
}
TOOLS = [
    (sys.executable, f"{sys.executable} processes.py", "[1] [1] [2] -15 b'typed\\n'"),
    slow_case("ctest", "cmake -B b; cmake --build b -j 2; cd b; ctest", "100% tests passed"),
    slow_case("valgrind", "cc leaks.c; valgrind ./a.out | cat", "definitely lost: 9 bytes"),
    slow_case("gcc", "gcc -fsanitize=address leaks.c; ./a.out | cat", "9 byte(s) leaked"),
    slow_case("javac", "javac A.java; java A", "7"),
]  # fmt: skip


@pytest.fixture
def scratch():
    """A folder that another user can reach, and whose path is short enough for a socket's."""
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


@pytest.fixture
def workspace(scratch):
    with open_workspace(scratch, FILES) as workspace:
        yield workspace


def shell(workspace, script, tools=(), **options):
    access = workspace.machine.access(tools, Path(sys.prefix).glob("pyvenv.cfg"))
    return workspace.run(["/bin/bash", "-ec", script], access, 60, **options)


@pytest.mark.parametrize("way", ["sandbox", slow_case("no sandbox"), slow_case("another user")])
def test_scripts_work_as_at_home(way, scratch, monkeypatch):
    if way == "another user":
        if os.geteuid() != 0:
            pytest.skip("only root can give way to another user")
        monkeypatch.setenv("GRADER_RUN_AS", str(NOBODY))
    with open_workspace(scratch, FILES, sandbox=way == "sandbox") as workspace:
        for script, output in SCRIPTS.items():
            result = shell(workspace, script, stdin=b"given\n", environment={"SETTING": "set"})
            assert (result.succeeded, result.text.split()) == (True, output.split()), script
        assert shell(workspace, "id -u").text == f"{workspace.machine.user or os.geteuid()}\n"


@pytest.mark.parametrize(
    ("tool", "script", "output"), TOOLS, ids=["python", "ctest", "valgrind", "sanitizer", "java"]
)
@pytest.mark.parametrize("own_tmp", [False, slow_case(True)])
def test_tools_work_as_at_home(tool, script, output, own_tmp, workspace):
    if own_tmp:
        workspace.try_own_tmp()
    result = shell(
        workspace, script, [need(tool), *(str(Path(sys.prefix, one)) for one in ("bin", "lib"))]
    )
    assert result.succeeded and output in " ".join(result.text.split()), result.text


def test_its_own_tmp_is_private_and_leaves_what_it_may_only_read_alone(workspace, scratch):
    (given := scratch / "given").mkdir()
    (given / "file").write_text("whole")
    (scratch / "secret").write_text("private")
    workspace.try_own_tmp()
    assert workspace.has_own_tmp == allows_own_tmp()
    mine = f"/tmp/{scratch.name}-mine"
    script = f"mkdir {mine}; echo a > {mine}/a; chmod 600 {mine}/a; cat {mine}/a {given}/file"
    result = workspace.run(["/bin/sh", "-ec", script], workspace.machine.access((), [given]), 9)
    assert (result.text == "a\nwhole") == workspace.has_own_tmp and not Path(mine).exists()
    for attempt in (
        f"echo > {given}/file", f"chmod 0 {given}/file", f"touch {given}/new", f"touch {scratch}/new",
        f"cat {scratch}/secret", f"mv {scratch} {mine}", f"ln {given}/file {mine}/link",
    ):  # fmt: skip
        access = workspace.machine.access((), [given])
        assert not workspace.run(["/bin/sh", "-c", attempt], access, 9).succeeded, attempt
    for script, output in SCRIPTS.items():
        result = shell(workspace, script, stdin=b"given\n", environment={"SETTING": "set"})
        assert (result.succeeded, result.text.split()) == (True, output.split()), script


def test_a_long_log_keeps_its_start_and_its_end(workspace):
    result = shell(workspace, "seq 99999; exit 3", log_bytes=12)
    assert result.text == "1\n2\n3\n\n[... output left out ...]\n99999\n"
    assert (result.ending, result.code, result.is_cut, result.limit) == (Ending.EXITED, 3, True, "")


def test_what_a_command_left_is_neither_followed_nor_waited_for(tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "file").write_text("private")
    with open_workspace(tmp_path, {"kept": b"kept"}) as workspace:
        leaves = f"ln -s {outside} folder; ln -s {outside}/file link; mkfifo fifo"
        assert shell(workspace, f"{leaves}; mkdir -p locked/in; chmod 0 locked").succeeded
        names = ["folder/file", "link", "fifo"]
        assert [workspace.read(name) for name in (*names, outside / "file")] == [None] * 4
        assert workspace.names() == ["kept"]
        with pytest.raises(GraderError, match="no folder"):
            shell(workspace, "true", folder="folder")
        workspace.remove("folder/file")
        for name in names:
            workspace.write(name, b"new")
        assert shell(workspace, f"cat {' '.join(names)}").text == "new" * 3
        deep = shell(workspace, f"mkdir -p {'d/' * 110}")
        assert deep.ending is Ending.FILE_LIMIT
    assert (outside / "file").read_text() == "private"
    assert not workspace.folder.parent.exists()


def test_a_path_in_tmp_costs_a_pytest_suite_nothing(tmp_path):
    path = f"/tmp/{tmp_path.name}-data"
    test = f"import w\ndef test_a():\n    open({path!r}, 'w').write('a')\n    assert w.f({path!r}) == 'a'\n"
    write(tmp_path / "spec/test_w.py", test)
    suite = "suites: [{item: a, runner: pytest, files: [test_w.py]}]"
    head = "format: 1\nname: w\nlanguage: python\nfile: w.py\nrubric: [{id: a, points: 1}]\n"
    spec = write(tmp_path / "spec/spec.yaml", head + suite)
    [got] = grader.check(spec, write(tmp_path / "w.py", "def f(p): return open(p).read()")).items
    assert got.status == ("pass" if allows_own_tmp() else "skip") and not Path(path).exists()
