"""Nothing is lost, and nothing piles up."""

import os
import resource
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from support import (
    DOUBLER,
    DOUBLING_SPEC,
    GRADER,
    cli,
    grade,
    processes_under,
    students_in,
    wait_until,
    write,
    write_spec,
)

import grader
from grader.batch.pool import run_all
from grader.results.stored import read_results

GRADE = ["grade", "spec", "class", "--out", "out", "--jobs", "2"]
REFEREE = """
import os, pathlib, time
from grader.referee import Game
CHECKS = ["doubles"]

def judge(program, spec, seed, verdict):
    said = program.play(Game(("5",))).outputs[0]
    if b"raise" in said:
        raise KeyError("oops")
    if b"kill" in said:
        os.kill(os.getpid(), 9)
    while b"wait" in said and not pathlib.Path("go").exists():
        pathlib.Path("waiting").touch()
        time.sleep(0.01)
    while b"loop" in said:
        pass
"""


def make_class(folder, *prompts):
    write_spec(folder, more="referee: referee.py")
    write(folder / "spec/referee.py", REFEREE)
    for number, prompt in enumerate(prompts):
        write(
            folder / f"class/s{number}/main.c",
            f"// {folder} {number}\n" + DOUBLER.replace("n? ", prompt),
        )


def start(folder):
    (folder / "tmp").mkdir(exist_ok=True)
    environment = {**os.environ, "TMPDIR": str(folder / "tmp")}
    run = subprocess.Popen(
        [*GRADER, *GRADE],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    wait_until((folder / "waiting").exists)
    return run


def test_a_killed_worker_or_a_broken_referee_is_an_error_and_stops_no_one(tmp_path):
    make_class(tmp_path, "n? ", "raise", "kill", "n? ")
    assert cli(*GRADE, cwd=tmp_path).returncode == 3
    students = students_in(tmp_path / "out")
    assert [one["score"] for one in students.values()] == [10, None, None, 10]
    assert {item["status"] for name in ("s1", "s2") for item in students[name]["items"]} == {
        "error"
    }
    assert '"s1","","",10' in (tmp_path / "out/grades.csv").read_text()
    assert "referee.py:9" in (tmp_path / "out/index.html").read_text()


def test_a_referee_that_loops_is_stopped_and_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr("grader.checks.spec_code.endless.SECONDS", 0.2)
    make_class(tmp_path, "loop", "n? ")
    stuck, other = grader.grade(tmp_path / "spec", tmp_path / "class", tmp_path / "out").students
    assert (stuck.score, other.score) == (None, 10)
    assert "the referee was stopped" in stuck.items[0].detail


def test_workers_keep_to_a_core_each_until_the_last_tasks():
    cores = os.sched_getaffinity(0)

    def allowed(jobs):
        done = run_all(lambda _: os.sched_getaffinity(0), range(9 * jobs), jobs, lambda _: None)
        return [mask for _, mask in sorted(done, key=lambda one: one[0])]

    even = allowed(len(cores))
    assert sorted(map(tuple, even[: len(cores)])) == [(core,) for core in sorted(cores)]
    assert even[-1] == cores
    assert all(mask == cores for mask in allowed(len(cores) + 1))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_loses_nothing_and_goes_on(number, tmp_path):
    make_class(tmp_path, "n? ")
    cli(*GRADE, cwd=tmp_path)
    make_class(tmp_path, "n? ", "n? ", "wait")
    with start(tmp_path) as run:
        assert [run.stdout.readline()[:5] for _ in range(2)] == ["[1/3]", "[2/3]"]
        run.send_signal(number)
        run.wait()
        (tmp_path / "go").touch()
        assert "Traceback" not in run.stderr.read()
    assert len(read_results(tmp_path / "out").students) == 1
    wait_until(lambda: not processes_under(tmp_path))
    cli(*GRADE, cwd=tmp_path, env={"TMPDIR": str(tmp_path / "tmp")})
    results = read_results(tmp_path / "out")
    assert (len(results.students), results.run.from_cache) == (3, 2)
    assert list((tmp_path / "tmp").iterdir()) == []


def test_two_runs_cannot_share_an_output_folder(tmp_path):
    make_class(tmp_path, "wait")
    with start(tmp_path) as first:
        second = cli(*GRADE, cwd=tmp_path)
        (tmp_path / "go").touch()
        first.communicate()
    assert (first.returncode, second.returncode) == (0, 2)
    assert "another grader is writing here" in second.stderr


def test_a_full_disk_leaves_the_earlier_results_whole(tmp_path):
    make_class(tmp_path, "n? ", "n? ")
    cli(*GRADE, cwd=tmp_path)
    before = {path: path.read_bytes() for path in (tmp_path / "out").rglob("*.*") if path.is_file()}
    done = cli(
        *GRADE,
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300)),
    )
    assert done.returncode == 2 and "results.json: cannot be written" in done.stderr
    assert {
        path: path.read_bytes() for path in (tmp_path / "out").rglob("*.*") if path.is_file()
    } == before


@pytest.mark.parametrize("name", ["index.html", "results.json", "grades.csv", "students/s0.html"])
def test_a_file_that_we_did_not_write_is_never_replaced(name, tmp_path):
    make_class(tmp_path, "n? ")
    theirs = write(tmp_path / "out" / name, "my own notes")
    done = cli(*GRADE, cwd=tmp_path)
    assert (done.returncode, theirs.read_text()) == (2, "my own notes")
    assert name in done.stderr


def test_only_our_own_stale_pages_are_removed_and_submissions_are_untouched(tmp_path):
    make_class(tmp_path, "n? ", "n? ")
    cli(*GRADE, cwd=tmp_path)
    write(tmp_path / "out/students/notes.html", "mine")
    shutil.rmtree(tmp_path / "class/s1")
    cli(*GRADE, cwd=tmp_path)
    assert sorted(path.name for path in (tmp_path / "out/students").iterdir()) == [
        "notes.html",
        "s0.html",
    ]
    assert [path.name for path in (tmp_path / "class").rglob("*")] == ["s0", "main.c"]


def test_descriptors_processes_and_files_stay_flat(tmp_path, monkeypatch):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    spec = write_spec(
        tmp_path, DOUBLING_SPEC.replace("games:", "  - {id: memory, check: memory}\ngames:")
    )
    endings = ["", "abort();", 'for (;;) puts("x");', "syntax error", "fork();"]
    counts = []
    for ending in endings * 2:
        grade(spec, DOUBLER.replace("}", ending + "}"), use_cache=False)
        counts.append(len(list(Path("/proc/self/fd").iterdir())))
    assert set(counts) == {counts[0]}
    assert (processes_under(tmp_path), list((tmp_path / "tmp").iterdir())) == ([], [])
