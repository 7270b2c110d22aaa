"""`make benchmark`. Name some of the parts to run only those, or `targets` for the main ratios."""

import argparse
import compileall
import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks import long_output
from benchmarks.classes import REFERENCE, ROOT, mixed_programs, write_class
from benchmarks.cluster import local_cluster
from benchmarks.marking import waits
from benchmarks.peer import install_check50, write_same_games
from benchmarks.suites import COURSES, write_course
from benchmarks.timing import (
    CORES,
    GRADER,
    Command,
    median_seconds,
    medians_in_turn,
    medians_of_rounds,
    seconds,
    seconds_for_all,
    watch,
)

RELEASE = "3546805"
CLASS_SIZE = 300
_PEER_CLASS_SIZE = 32
_SMALL_CLASS_SIZE = 108
_CLASS_ROUNDS = 3
_REPEATS_UNDER_LOAD = 100

ClassTimer = Callable[[Path], float]
"""Does some work on the class in a folder, and returns its seconds."""


def row(work: str, figure: str, raw: str) -> None:
    print(f"| {work} | {figure} | {raw} |", flush=True)


def grading(spec: str | Path, source: Path, *more: str) -> Command:
    return [GRADER, "grade", spec, source, "--out", f"{source}-out", *more]


def students(source: Path) -> list[dict[str, object]]:
    return list(json.loads(Path(f"{source}-out/results.json").read_text())["students"])


def grading_seconds(command: Command, everyone: Path) -> float:
    """Times a `grade` command on a class. Its folder is new, or unchanged reports would be kept."""
    with tempfile.TemporaryDirectory(dir=everyone.parent) as out:
        return seconds([*command, everyone, "--no-cache", "--out", out], ROOT)


def class_medians(
    work: Path, programs: list[Path], size: int, timers: Sequence[ClassTimer]
) -> list[float]:
    """Returns each timer's median seconds for a class of these programs. The timers take turns.

    Each is first given every program once, so that none pays for what is kept on disk.
    """
    distinct = list(dict.fromkeys(programs))
    each_once = write_class(work / "warming", distinct, len(distinct))
    everyone = write_class(work / "class", programs, size)
    for timer in timers:
        timer(each_once)
    return medians_of_rounds([functools.partial(one, everyone) for one in timers], _CLASS_ROUNDS)


def start_up(work: Path) -> None:
    ours, bare = (
        median_seconds(c, 21) for c in ([GRADER, "--help"], [sys.executable, "-c", "pass"])
    )
    row(
        "`grader --help`",
        f"{ours / bare:.1f} times bare Python",
        f"{ours * 1000:.0f} ms",
    )


def java(work: Path) -> None:
    shutil.copy(ROOT / "reference/guess/guess.java", work)
    least = median_seconds(["sh", "-c", "javac guess.java && echo 0 | java Guess"], 9, work)
    ours = median_seconds([GRADER, "check", "guess", "guess.java", "--no-cache"], 9, work)
    row(
        "One student, whole `guess` rubric, in Java",
        f"{ours / least:.2f} times one `javac` and one `java`",
        f"{ours:.2f} s against {least:.2f} s",
    )


def games(work: Path) -> None:
    def checking(name: str) -> float:
        return median_seconds(
            [GRADER, "check", name, ROOT / f"reference/{name}/{name}.c", "--no-cache"], 7
        )

    usual = checking("mastermind")
    for name in ("tictactoe", "hangman", "nim", "pig"):
        ours = checking(name)
        row(
            f"One student, {name}, in C",
            f"{ours / usual:.2f} times Mastermind",
            f"{ours:.2f} s against {usual:.2f} s",
        )


def calls(work: Path) -> None:
    sources = {
        "C": ("a.c", "int twice(int n) { return 2 * n; }"),
        "C++": ("a.cpp", "#include <iostream>\nint twice(int n) { return 2 * n; }"),
        "Python": ("a.py", "def twice(n):\n    return 2 * n"),
        "Java": ("A.java", "class A { static int twice(int n) { return 2 * n; } }"),
    }
    for number in (1, 200):
        listed = [{"item": "a", "call": f"twice({n})", "returns": 2 * n} for n in range(number)]
        spec = {
            "format": 1,
            "name": "a",
            "languages": ["c", "cpp", "python", "java"],
            "calls": listed,
        }
        (work / f"{number}.yaml").write_text(
            json.dumps({**spec, "rubric": [{"id": "a", "points": 1}]})
        )
    for title, (name, source) in sources.items():
        (work / name).write_text(source)
        one, many = (
            median_seconds([GRADER, "check", f"{n}.yaml", name, "--no-cache"], 5, work)
            for n in (1, 200)
        )
        row(
            f"200 calls, in {title}",
            f"{many / one:.2f} times one call",
            f"{many:.2f} s against {one:.2f} s",
        )


def peer(work: Path) -> None:
    check50 = install_check50(work)
    everyone = write_class(work / "same-games", [REFERENCE], CLASS_SIZE)
    verdict = subprocess.run(check50, cwd=everyone / "s0", capture_output=True, check=True).stdout
    assert [result["passed"] for result in json.loads(verdict)["results"]] == [True] * 4
    theirs = median_seconds(check50, 5, everyone / "s0")
    ours = median_seconds([GRADER, "check", "mastermind", "--no-cache"], 9, everyone / "s0")
    row(
        "One student, whole Mastermind rubric",
        f"{theirs / ours:.1f} times as fast as check50's three games",
        f"{ours:.2f} s against {theirs:.2f} s",
    )

    jobs = [(check50, everyone / f"s{number}") for number in range(_PEER_CLASS_SIZE)]
    theirs = min(seconds_for_all(jobs, CORES * factor) for factor in (2, 4, 8)) / len(jobs)
    ours = (
        seconds(grading(write_same_games(work / "three.yaml"), everyone, "--no-cache")) / CLASS_SIZE
    )
    assert {student["score"] for student in students(everyone)} == {1}
    row(
        "A class, the same three games",
        f"{theirs / ours:.1f} times check50's best throughput",
        f"{ours * 1000:.0f} ms a student against {theirs * 1000:.0f} ms",
    )


def two_compiles(everyone: Path, compiler: str, language: str, *more: str) -> float:
    start = [compiler, "-w", *more, "-x", language]
    builds: list[tuple[Command, Path]] = [
        ([*start, *flags, program, "-lm", "-o", f"{number}{len(flags)}.exe"], everyone.parent)
        for number, program in enumerate(everyone.glob("*/*"))
        for flags in ([], ["-fsanitize=address,undefined"])
    ]
    return seconds_for_all(builds, CORES)


def python(work: Path) -> None:
    in_c, in_python = medians_in_turn(
        [
            [GRADER, "check", "guess", ROOT / f"reference/guess/guess.{suffix}", "--no-cache"]
            for suffix in ("c", "py")
        ],
        9,
    )
    row(
        "One student, `guess`, in Python",
        f"{in_python / in_c:.2f} times C",
        f"{in_python:.2f} s against {in_c:.2f} s",
    )


def wording(work: Path) -> None:
    lines = {"right": long_output.RIGHT, **long_output.REWORDED}
    programs = [long_output.write_program(work / f"{name}.c", line) for name, line in lines.items()]
    for size, rows in long_output.ROWS_BY_SIZE.items():
        spec = long_output.write_spec(work / "table.yaml", rows)
        usual, *others = medians_in_turn(
            [[GRADER, "check", spec, one, "--no-cache", "--min-score", "0"] for one in programs], 3
        )
        for kind, ours in zip(long_output.REWORDED, others, strict=True):
            row(
                f"{size} of output with other {kind}",
                f"{ours / usual:.2f} times a right program",
                f"{ours:.2f} s against {usual:.2f} s",
            )


def cpp(work: Path) -> None:
    spec = shutil.copytree(ROOT / "specs/guess", work / "guess") / "spec.yaml"
    spec.write_text(
        spec.read_text().replace("rubric:\n", "rubric:\n  - {id: memory, check: memory}\n")
    )
    timers: list[ClassTimer] = [
        lambda everyone: two_compiles(everyone, "g++", "c++", "-std=gnu++20"),
        functools.partial(grading_seconds, [GRADER, "grade", spec]),
    ]
    least, ours = class_medians(work, [ROOT / "reference/guess/guess.cpp"], 20, timers)
    row(
        "20 right C++ programs, `guess` with a memory item",
        f"{ours / least:.2f} times the floor",
        f"{ours:.0f} s against {least:.0f} s",
    )


def right(work: Path) -> None:
    programs = [
        one for one in mixed_programs("mastermind") if one.parent.name.startswith("correct")
    ]
    timers: list[ClassTimer] = [
        lambda everyone: two_compiles(everyone, "gcc", "c"),
        functools.partial(grading_seconds, [GRADER, "grade", "mastermind"]),
    ]
    least, ours = class_medians(work, programs, _SMALL_CLASS_SIZE, timers)
    row(
        f"{_SMALL_CLASS_SIZE} right programs, mastermind",
        f"{ours / least:.2f} times the floor",
        f"{ours:.1f} s against {least:.1f} s",
    )


def suites(work: Path) -> None:
    """Times classes against their own tools. BENCHMARK_STUDENTS gives them all another size."""
    for course in COURSES:
        folder, size = (
            work / course.title.replace(" ", "-"),
            int(os.getenv("BENCHMARK_STUDENTS") or course.students),
        )
        write_course(folder, course, size)
        jobs = [(["sh", "-c", course.at_home], home) for home in (folder / "home").iterdir()]
        theirs = seconds_for_all(jobs, CORES)
        ours = seconds(grading(folder / "spec", folder / "class", "--no-cache"))
        assert [student["score"] for student in students(folder / "class")] == [1] * size
        row(
            f"{size} students, {course.title}",
            f"{ours / theirs:.2f} times the tool alone",
            f"{ours:.1f} s against {theirs:.1f} s",
        )


def loops(work: Path) -> None:
    times = []
    for name, body in ("repeats", ""), ("counts", "turns++;"):
        (path := work / f"{name}.c").write_text(
            f"int main(void) {{ long turns = 0; while (1) {{ {body} }} }}"
        )
        flags = ["--no-cache", "--no-hints", "--min-score", "0"]
        times.append(median_seconds([GRADER, "check", "pyramid", path, *flags], 3))
    row(
        "A loop whose state repeats, `pyramid`",
        f"{times[1] / times[0]:.1f} times as fast as one that counts",
        "{:.2f} s against {:.2f} s".format(*times),
    )


def release(work: Path) -> None:
    subprocess.run([sys.executable, "-m", "venv", work / "old"], check=True)
    subprocess.run([sys.executable, "-m", "venv", work / "new"], check=True)
    for name, source in ("old", f"git+{ROOT.as_uri()}@{RELEASE}"), ("new", str(ROOT)):
        seconds([work / name / "bin/pip", "install", source])
    old_grader, new_grader = work / "old/bin/grader", work / "new/bin/grader"
    for assignment in ("mastermind", "tictactoe"):
        words: Command = [
            "check",
            assignment,
            ROOT / f"reference/{assignment}/{assignment}.c",
            "--no-cache",
        ]
        old, new = medians_in_turn([[old_grader, *words], [new_grader, *words]], 11)
        row(
            f"One student, {assignment}",
            f"{new / old:.2f} times commit {RELEASE}",
            f"{new:.2f} s against {old:.2f} s",
        )
    commands: list[Command] = [
        [old_grader, "grade", "mastermind"],  # It gives no hints.
        [new_grader, "grade", "--no-hints", "mastermind"],
    ]
    timers = [functools.partial(grading_seconds, command) for command in commands]
    old, new = class_medians(work, mixed_programs("mastermind"), _SMALL_CLASS_SIZE, timers)
    row(
        f"{_SMALL_CLASS_SIZE} students, mastermind, without hints",
        f"{new / old:.2f} times commit {RELEASE}",
        f"{new:.1f} s against {old:.1f} s",
    )


def floor(work: Path) -> None:
    for assignment in ("mastermind", "tictactoe"):
        everyone = write_class(work / assignment, mixed_programs(assignment), CLASS_SIZE)
        least = two_compiles(everyone, "gcc", "c")
        first = seconds(grading(assignment, everyone, "--no-cache", "--no-hints"))
        row(
            f"{CLASS_SIZE} students, {assignment}, without hints",
            f"{first / least:.2f} times the floor",
            f"{first:.0f} s against {least:.0f} s",
        )
        changed = next((everyone / "s0").iterdir())
        changed.write_bytes(changed.read_bytes() + b"int changed;\n")
        again = seconds(grading(assignment, everyone, "--no-hints"))
        row(
            "The same, one changed",
            f"{again / first:.1%} of the first run",
            f"{again:.1f} s",
        )


def hints(work: Path) -> None:
    """Times explaining as a whole. `--no-hints` is no baseline, since it leaves out only the edits."""
    for assignment in ("mastermind", "tictactoe"):
        commands = [
            [sys.executable, "-m", "benchmarks.unexplained", "grade", assignment],
            [GRADER, "grade", "--no-hints", assignment],
            [GRADER, "grade", assignment],
        ]
        timers = [functools.partial(grading_seconds, command) for command in commands]
        programs = mixed_programs(assignment)
        bare, *others = class_medians(work / assignment, programs, _SMALL_CLASS_SIZE, timers)
        for name, explained in zip(("explained, without hints", "explained"), others, strict=True):
            row(
                f"{_SMALL_CLASS_SIZE} students, {assignment}, {name}",
                f"{explained / bare:.2f} times marks alone",
                f"{explained:.0f} s against {bare:.0f} s",
            )


def marking(work: Path) -> None:
    programs, times = mixed_programs("mastermind"), []
    for size in (20, 1000):
        everyone = write_class(work / f"class-{size}", programs, size)
        seconds(grading("mastermind", everyone, "--no-hints"))
        times.append(waits(Path(f"{everyone}-out")))
    for what, small, large in zip(("the next student", "a save"), *times, strict=True):
        row(
            f"Marking 1,000 students, {what}",
            f"{large / small:.1f} times the wait among 20",
            f"{large * 1000:.0f} ms against {small * 1000:.0f} ms",
        )


def cluster(work: Path) -> None:
    everyone = write_class(work / "class", mixed_programs("mastermind"), CLASS_SIZE)
    local = seconds(grading("mastermind", everyone, "--no-cache", "--no-hints"))
    expected = students(everyone)
    shutil.rmtree(f"{everyone}-out")
    with local_cluster(work) as address:
        remote = seconds(
            grading("mastermind", everyone, "--no-cache", "--no-hints", "--scheduler", address)
        )
    assert students(everyone) == expected
    row(
        f"{CLASS_SIZE} students, mastermind, through Dask on the same cores",
        f"{remote / local:.2f} times a local run",
        f"{remote:.0f} s against {local:.0f} s",
    )


def scale(work: Path) -> None:
    runs = []
    for size in (CLASS_SIZE, 10 * CLASS_SIZE):
        everyone = write_class(work / f"scale-{size}", mixed_programs("mastermind"), size)
        runs.append(watch(grading("mastermind", everyone, "--no-cache", "--no-hints")))
    (small, _, _), (large, peak_mb, held) = runs
    growth, tenth = large / 10 / small - 1, len(held) // 10
    row(
        "3,000 students against 300, mastermind",
        f"{growth:+.0%} time a student",
        f"{large:.0f} s against {small:.0f} s",
    )
    row("Its main process", f"{peak_mb:.0f} MB", "")
    for name, counts in zip(
        ("descriptors", "processes", "temporary files"), zip(*held, strict=True), strict=True
    ):
        early, late = max(counts[: 2 * tenth]), max(counts[-2 * tenth :])
        row(
            f"Its {name}",
            f"at most {early} in the first fifth, {late} in the last",
            "",
        )


def load(work: Path) -> None:
    """Grades a correct, a sleeping and an uninitialised program: alone, then often under load."""
    source, names = REFERENCE.read_text(), ("correct", "sleeps", "uninitialised")
    texts = (
        source,
        source.replace("split_digits(number", "sleep(1); split_digits(number"),
        source.replace("shared = 0", "shared"),
    )
    for folder, repeats in ("idle", 1), ("loaded", _REPEATS_UNDER_LOAD):
        for name, text in zip(names, texts, strict=True):
            for repeat in range(repeats):
                (work / folder / f"{name}-{repeat}").mkdir(parents=True)
                (work / folder / f"{name}-{repeat}/mastermind.c").write_text(text)
    seconds(grading("mastermind", work / "idle", "--no-cache", "--jobs", "1"))
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(CORES)]
    try:
        seconds(grading("mastermind", work / "loaded", "--no-cache", "--jobs", "16"))
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
    idle, loaded = (
        [{**one, "id": "", "report": ""} for one in students(work / name)]
        for name in ("idle", "loaded")
    )
    same = sum(one in idle for one in loaded)
    row(
        f"3 programs, {_REPEATS_UNDER_LOAD} times each, 16 jobs, every core also spinning",
        f"{same} of {len(loaded)} results identical to an idle run's",
        "",
    )


PARTS: dict[str, Callable[[Path], None]] = {
    part.__name__: part
    for part in (
        start_up,
        release,
        peer,
        games,
        python,
        wording,
        cpp,
        java,
        calls,
        suites,
        loops,
        right,
        floor,
        hints,
        marking,
        cluster,
        load,
        scale,
    )
}
TARGETS = ("release", "right", "python", "wording")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(["targets", *PARTS]))
    names = parser.parse_args().parts or list(PARTS)
    if names == ["targets"]:
        names = list(TARGETS)
    if unknown := set(names) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    print("| Work | Measured | Times |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GRADER_CACHE"] = f"{folder}/cache"
        for package in ("grader", "specs"):  # As pip does on installing, for check50 too.
            compileall.compile_dir(ROOT / package, quiet=1)
        seconds([GRADER, "doctor"])  # Builds the launcher, as the first use on a machine does.
        for name in names:
            (work := Path(folder, name)).mkdir()
            PARTS[name](work)
            shutil.rmtree(work)


main()
