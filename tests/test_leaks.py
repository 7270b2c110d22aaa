"""`check: leaks`."""

import tempfile
from pathlib import Path

import pytest
from support import HEADERS, failure, grade, need, not_passed, write

import grader
from grader.batch.machine import own_machine
from grader.checks.loading import load_spec
from grader.intake.own_work import read_own_work
from grader.languages.debugging import leak_finder_for
from grader.languages.prepare import prepare_build
from grader.run.runner import Runner
from grader.run.transcript import Game

SPEC = """format: 1
name: s
language: any
rubric: [{id: a, points: 1}, {id: leaks, points: 1, check: leaks}]
games:
  - {name: a, item: a, transcript: "N: <<3>>\\nok\\n"}
  - {name: b, item: a, transcript: "N: <<0>>\\nok\\n"}
"""
CPP_HEADERS = "#include <bits/stdc++.h>\nusing namespace std;\n\n\n"


def program(body, suffix):
    start = 'void *kept; int main(void) { int n; printf("N: "); scanf("%d", &n); puts("ok");\n'
    return (HEADERS if suffix == "c" else CPP_HEADERS) + start + body + "\n}"


C_ALLOCATIONS = (
    "aligned_alloc(64, 64)",
    "posix_memalign(&kept, 64, 8)",
    "reallocarray(0, 2, 4)",
    'strndup("ab", 1)',
    'asprintf((char **)&kept, "%d", n)',
    "getdelim(&(char *){0}, &(size_t){0}, 10, stdin)",
    'realpath(".", 0)',
)
CPP_ALLOCATIONS = [
    f"new {how} {what}{many}"
    for how in ("", "(std::nothrow)")
    for what in ("int", "Wide")
    for many in ("", "[2]")
]


@pytest.mark.parametrize(
    ("suffix", "start", "forms"),
    [
        ("c", "#define _GNU_SOURCE\n", C_ALLOCATIONS),
        ("cpp", "#include <new>\nstruct alignas(64) Wide { char c; };\n", CPP_ALLOCATIONS),
    ],
)
def test_every_way_to_allocate_is_listed(suffix, start, forms):
    before = f"{start}{HEADERS}void *kept; int main(void) {{ int n = 1;\n"
    source = before + "".join(f"{one};\n" for one in forms) + "}"
    assignment = load_spec("guess")
    with tempfile.TemporaryDirectory() as folder:
        work = read_own_work(write(Path(folder, f"guess.{suffix}"), source), assignment.spec)
        with prepare_build(assignment, own_machine(assignment, True), work, Path(folder)) as build:
            assert build.compile().succeeded
            finder = leak_finder_for(build)
            with Runner(finder.executable) as runner:
                played = runner.play(Game(("x",), wanted_files=(finder.report_file,)))
            (leaks,) = finder.leaks_in(played.files)
    first = before.count("\n") + 1
    assert [leak.line for leak in leaks] == list(range(first, first + len(forms)))


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize(
    ("suffix", "body", "leak"),
    [
        ("c", 'char *s = strdup("a"); s = realloc(s, 99); free(s); free(calloc(1, 1)); fopen("x", "w");', None),
        ("c", "kept = malloc(8);\nfree(malloc(1));", (6, "1 block, 8 bytes")),
        ("c", 'char *s = malloc(1);\nif (n == 0) exit(0);\nfree(s);', (6, "1 block, 1 byte")),
        ("c", 'while (n--)\nkept = strdup("ab"); free(kept);', (7, "2 blocks, 6 bytes")),
        ("cpp", 'vector<string> v(9, string(99, 0)); static map<int, int> m{{1, 2}}; delete[] new int[3]; if (!n) exit(0);', None),
        ("cpp", "vector<int> v(9);\nnew int[n + 1];", (7, "1 block, 16 bytes")),
        ("cpp", "struct N { shared_ptr<N> next; };\nauto p = make_shared<N>(); p->next = p;", (7, "1 block")),
    ],
)  # fmt: skip
def test_a_leak_is_found_with_its_line(suffix, body, leak, tmp_path):
    source = (
        program(body, suffix)
        .replace("bits/stdc++.h>", "vector>\n#include <memory>\n#include <map>")
        .replace("std;\n\n\n", "std;\n")
    )
    student = grade(write(tmp_path / "spec.yaml", SPEC), source, f"p.{suffix}")
    assert not_passed(student) == ({"leaks": "fail"} if leak else {}), student.items
    if leak:
        assert (
            failure(student, "leaks").line == leak[0]
            and leak[1] in failure(student, "leaks").summary
        )


@pytest.mark.slow
def test_with_clang_and_in_python(tmp_path, monkeypatch):
    monkeypatch.setenv("CC", need("clang"))
    spec = write(tmp_path / "spec.yaml", SPEC)
    assert failure(grade(spec, program("kept = malloc(8);", "c"), "p.c"), "leaks").line == 6
    assert grade(spec, 'input("N: "); print("ok")', "p.py").score == 2


def test_a_call_that_frees(tmp_path):
    call = "{item: a, setup: 'struct s *p = make(); p->more = malloc(4);', call: drop(p), prints: '', frees: true}"
    spec = write(
        tmp_path / "spec.yaml", SPEC.replace("any", "c").partition("games:")[0] + f"calls: [{call}]"
    )
    source = (
        HEADERS
        + "struct s { int *more; };\nstruct s *make(void) { return malloc(8); }\nvoid drop(struct s *p) { BODY }"
    )
    assert grade(spec, source.replace("BODY", "free(p->more); free(p);"), "p.c").score == 2
    assert failure(grade(spec, source.replace("BODY", "free(p->more);"), "p.c"), "leaks").line == 6
    assert (
        "hands over"
        in failure(grade(spec, source.replace("BODY", "free(p);"), "p.c"), "leaks").summary
    )
    alone = write(
        tmp_path / "alone.yaml",
        spec.read_text()
        .replace("{item: a, setup", "{item: leaks, setup")
        .replace("prints: '', ", "")
        .replace("{id: a, points: 1}, ", ""),
    )
    assert [
        grade(alone, source.replace("BODY", one), "p.c").score
        for one in ("", "free(p->more); free(p);")
    ] == [0, 1]
    write(spec, spec.read_text().replace(", frees: true", ""))
    with pytest.raises(grader.SpecError, match="leaks show only at the end"):
        grade(spec, source, "p.c")
