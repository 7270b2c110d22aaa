"""A fault of the machine or the grader is never a mark, and is gone once it is cured."""

import json
import os
import resource
import shutil
import subprocess
import sys

import pytest
from support import (
    DOUBLER,
    DOUBLING_SPEC,
    HEADERS,
    ROOT,
    cli,
    grade,
    need,
    not_passed,
    students_in,
    write,
    write_spec,
)

import grader
from grader.run.machine import Machine

GRADE = ["grade", "spec", "class", "--out", "out"]
SPIN = "#include <sys/syscall.h>\n#include <time.h>\nvoid spin(long ms) { struct timespec a, b; syscall(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &a); do syscall(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &b); while ((b.tv_sec - a.tv_sec) * 1000 + (b.tv_nsec - a.tv_nsec) / 1000000 < ms); }\n"


@pytest.fixture(scope="module")
def built_tools(tmp_path_factory):
    """A cache that holds the launcher and C's runtime, and no findings."""
    folder = tmp_path_factory.mktemp("tools")
    program = write(folder / "a.c", DOUBLER)
    done = cli("check", write_spec(folder), program, env={"GRADER_CACHE": str(folder / "cache")})
    assert done.returncode == 0, done.stderr
    shutil.rmtree(folder / "cache/findings")
    return folder / "cache"


@pytest.fixture
def own_cache(built_tools, tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_CACHE", str(shutil.copytree(built_tools, tmp_path / "cache")))


@pytest.fixture
def course(tmp_path):
    write_spec(tmp_path)
    write(tmp_path / "class/s1/a.c", DOUBLER)
    return tmp_path


def graded(course, *more, **options):
    done = cli(*GRADE, *more, cwd=course, **options)
    scores = (
        [one["score"] for one in students_in(course / "out").values()]
        if done.returncode in (0, 3) and (course / "out/results.json").exists()
        else []
    )
    return done, scores


def test_a_disk_that_fills_up_is_no_zero(course, own_cache, monkeypatch):
    real, start = os.statvfs, Machine.start_tool

    def fill_up(self, arguments, *rest, **options):
        if "a.c" in arguments:
            monkeypatch.setattr(
                os, "statvfs", lambda path: os.statvfs_result((*real(path)[:4], 4, *real(path)[5:]))
            )
            arguments = ["/bin/false"]
        return start(self, arguments, *rest, **options)

    monkeypatch.setattr(Machine, "start_tool", fill_up)
    student = grader.check(course / "spec", course / "class/s1")
    assert student.score is None and "is full" in student.items[0].detail
    with pytest.raises(grader.GraderError, match="is full"):
        grader.check(course / "spec", course / "class/s1")
    assert graded(course)[1] == [10]


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize("name", ["runtime.o", "launcher", "description"])
def test_a_damaged_toolchain_is_built_again(name, course, own_cache):
    graded(course)
    (path,) = course.glob(f"cache/*/{name}")
    path.write_bytes(whole := path.read_bytes()[:20])
    assert graded(course, "--no-cache")[1] == [10] and path.read_bytes() != whole


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize(
    "trouble",
    [
        'case "$*" in *runtime.wrap*) echo "undefined reference to getcontext"; exit 1;; esac',
        "cat {secret} >/dev/null || exit 1",
    ],
    ids=["cannot link the runtime", "stopped by the sandbox"],
)
def test_a_compiler_that_cannot_work_here_is_no_zero(trouble, course, own_cache):
    trouble = trouble.replace("{secret}", str(write(course / "settings", "")))
    script = write(course / "tools/cc", f'#!/bin/sh\n{trouble}\nexec {need("gcc")} "$@"\n')
    script.chmod(0o755)
    done, scores = graded(course, env={"CC": str(script)})
    assert (done.returncode, scores) == (3, [None])
    assert "even a right program cannot be built" in (course / "out/index.html").read_text()
    assert graded(course)[1] == [10]


def test_sanitizers_that_cannot_start_are_not_said_to_have_run(course, own_cache):
    write_spec(
        course,
        DOUBLING_SPEC.replace("games:", "  - {id: memory, check: memory, points: 1}\ngames:"),
    )
    write(course / "class/s1/a.c", "int a[5], b[9];\n" + DOUBLER.replace("); }", "); a[n] = 0; }"))
    done, _ = graded(
        course, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 << 30,) * 2)
    )
    assert "cannot start here" in done.stderr and "ulimit -v" in done.stderr
    assert "no misuse of memory" not in (course / "out/results.json").read_text()
    assert graded(course)[1] == [10]


def test_an_endless_loop_takes_no_time_from_another_item(tmp_path):
    text = DOUBLING_SPEC.replace(
        "games:",
        '  - {id: zero, points: 1}\ngames:\n  - {name: z, item: zero, transcript: "n? <<0>>\\n0"}',
    )
    source = HEADERS + SPIN + DOUBLER.replace('printf("%d', 'while (!n); spin(300); printf("%d')
    assert not_passed(grade(write_spec(tmp_path, text, "limits: {cpu_seconds: 0.6}"), source)) == {
        "zero": "fail"
    }


@pytest.mark.slow
def test_nor_from_a_referees_games(tmp_path):
    spec = write_spec(
        tmp_path,
        "format: 1\nname: a\nreferee: r.py\nlimits: {cpu_seconds: 0.6}\nrubric: [{id: '0'}, {id: '5'}]",
    )
    write(
        spec.parent / "r.py",
        'from grader.referee import Game\nCHECKS = "05"\ndef judge(program, spec, seed, verdict):\n  for n in CHECKS:\n    game = program.play_all([Game((n,))])[0]\n    verdict.fail(n, "", game) if game.ending.is_runaway else verdict.passed(n)',
    )
    source = HEADERS + SPIN + DOUBLER.replace('printf("%d', 'while (!n); spin(300); printf("%d')
    assert not_passed(grade(spec, source)) == {"0": "fail"}


@pytest.mark.parametrize(
    "damage",
    [
        '{"format": 1, "generator": "terminal-grader 0.1.0", "sp',
        '{"format": 9, "generator": "terminal-grader"}',
        "",
        None,
    ],
)
def test_damaged_results_lose_no_penalty_and_no_override(damage, course):
    write_spec(
        course, more="deadline: {due: 2001-01-01 12:00, zone: UTC, penalty_percent_per_day: 10}"
    )
    write(course / "r.csv", "id,submitted\ns1,2001-01-01 13:00\n")
    write(course / "o.yaml", "format: 1\nstudents: {s1: {items: {doubles: 5}}}")
    assert graded(course, "--roster", "r.csv", "--overrides", "o.yaml")[1] == [4]
    stored = course / "out/results.json"
    if damage is not None:
        done = cli(*GRADE, cwd=write(stored, damage).parent.parent)
        assert (done.returncode, stored.read_text()) == (
            2,
            damage,
        ) and "results.json" in done.stderr
    stored.unlink()
    done, scores = graded(course)
    assert scores == [4] and "is missing" in done.stderr


def test_a_changed_header_under_a_flag_is_not_served_from_the_cache(course):
    write_spec(course, more=f"build: {{flags: [-I{course}/include]}}")
    write(course / "class/s1/a.c", "#include <k.h>\n" + DOUBLER.replace("2 *", "K *"))
    for factor, score in (3, 0), (2, 10):
        write(course / "include/k.h", f"#define K {factor}")
        assert graded(course)[1] == [score]


def test_nor_is_a_changed_tool_of_another_language(course):
    write_spec(course, more=f"language: other\nbuild: {{suffixes: [.c], run: [{course}/tool]}}")
    for factor, score in (3, 0), (2, 10):
        write(course / "tool", f"#!/bin/sh\nprintf 'n? '; read n; echo $((n * {factor}))").chmod(
            0o755
        )
        assert graded(course)[1] == [score]


def test_a_tool_that_the_sandbox_stops_is_no_zero(course):
    write_spec(course, more=f"language: other\nbuild: {{suffixes: [.c], run: [{course}/tool]}}")
    write(course / "tool", f"#!/bin/sh\n. {write(course / 'library', '')}").chmod(0o755)
    assert graded(course)[1] == [None]


def test_a_cache_entry_of_the_wrong_shape_is_graded_afresh(course, own_cache):
    graded(course)
    (entry,) = course.glob("cache/findings/*")
    write(entry, json.dumps({"findings": {"other": {"status": "fail"}}}))
    assert graded(course)[1] == [10]


@pytest.mark.parametrize(
    ("locked", "mode"), [("s2", 0), ("s2", 0o444), ("s2/a.c", 0), ("s2/k.h", 0)]
)
def test_what_cannot_be_read_holds_its_own_student_alone(locked, mode, course):
    write(course / "class/s2/a.c", '#include "k.h"\n' + DOUBLER)
    write(course / "class/s2/k.h", "")
    (course / "class" / locked).chmod(mode)
    # Root reads anything, unless it gives that right up.
    without = (
        [need("setpriv"), "--bounding-set=-dac_override,-dac_read_search"]
        if os.geteuid() == 0
        else []
    )
    done = subprocess.run(
        [*without, sys.executable, "-m", "grader", *GRADE], cwd=course, capture_output=True
    )
    (course / "class" / locked).chmod(0o755)
    assert done.returncode == 0, done.stderr
    right, held = students_in(course / "out").values()
    assert (right["score"], held["score"]) == (10, None) and "cannot be read" in held["problem"]


@pytest.mark.slow
def test_under_conda_forges_python(tmp_path):
    python = need(
        os.environ.get("GRADER_CONDA_PYTHON", "conda-forge's Python, as GRADER_CONDA_PYTHON")
    )
    subprocess.run([python, "-m", "venv", tmp_path / "env"], check=True)
    subprocess.run([tmp_path / "env/bin/pip", "install", "--quiet", ROOT], check=True)
    for program in "guess.c", "guess.py":
        command = [
            tmp_path / "env/bin/grader",
            "check",
            "guess",
            ROOT / "reference/guess" / program,
        ]
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
        assert "10 / 10" in done.stdout, done.stderr
