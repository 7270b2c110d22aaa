"""Real beginners' C, compiler messages, and memory errors in a tutor's words."""

import re

import pytest
from support import (
    DOUBLER,
    DOUBLING_SPEC,
    HEADERS,
    cli,
    failure,
    grade,
    need,
    slow_case,
    students_in,
    variant,
    write,
    write_spec,
)

MEMORY_SPEC = DOUBLING_SPEC.replace("games:", "  - {id: memory, check: memory, points: 1}\ngames:")
ACCENTED = "/* café */\n" + DOUBLER
BUILDS = {
    "BOM and CRLF": ACCENTED.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": ACCENTED.encode("utf-16"),
    "UTF-16 with no mark": ACCENTED.encode("utf-16-be"),
    "CR alone": DOUBLER.replace("\n", "\r"),
    "Latin-1 no-break spaces": ACCENTED.replace("int n", "int\xa0n").encode("latin-1"),
    "old C": 'main() { int n; printf("n? "); scanf("%d", &n); show(n); return; }\nshow(n) { printf("%d\\n", n * 2); }',
    "Windows": "#include <Windows.h>\n#include <conio.h>\n"
    + DOUBLER.replace("scanf", 'system("cls"); Sleep(9000); scanf_s').replace("}", "getch(); }"),
    "names that are not standard C's": "#include <math.h>\n"
    + DOUBLER.replace(
        "int main",
        "int random, index, y1; void getline(int a) {} int select(void) { return 2; }\nint main",
    ).replace("2 * n", "select() * (random = n)"),
    "its own getch": "void getch(int x) {}\nint time, delay;\n"
    + DOUBLER.replace("}", "getch(time); }"),
}
MESSAGES = {
    "int a = 1 return a;": "semicolon is missing",
    "return total;": "total is not declared here",
    "if (1) {": "no matching }",
    'printf("a";': "no matching )",
    'printf("a);': "never closed",
    "printf(\u201ca\u201d);": "curly quote",
    "\n#include <stdoi.h>\n": "stdoi.h does not exist",
    'prinft("a");': "prinft() is called but never written",
    "puts();": "number of values",
    "int a = 0; a + 1 = 2;": "must be a variable",
    'int a = 0; scanf("%d", a);': "put & before",
    'printf("%d", 1.5);': "% codes",
    "int a; if (a = 1) return a;": "use ==",
    "int spare;": "spare is never used",
}
MEMORY_ERRORS = {
    "int guess[4]; guess[n - 1] = 0;": "Line 6 writes guess[4], but guess has places 0 to 3.",
    "int a[4] = {0}; int b = a[n - 6];": "Line 6 reads a[-1], but a has places 0 to 3.",
    "int a[5], *p = a; p[n] = 1;": "Line 6 writes a[5], but a has places 0 to 4.",
    "static int g[5]; int *p = g; p[n] = 1;": "Line 6 writes g[5], but g has places 0 to 4.",
    "static int g[4]; int *p = g; p[4 - n] = 1;": "Line 6 goes before the start of a global array.",
    "int a[9] = {0}, b[4] = {0}, c[9]; c[n] = a[n] + a[b[n]];": "Line 6 reads b[5], but b has places 0 to 3.",
    'char s[4]; sprintf(s, "%d", n * 1000);': "Line 6 writes past the end of s, which has 4 places.",
    "int *p = malloc(4); free(p); *p = 1;": "Line 6 uses memory after it was freed.",
    "n /= n - 5;": "Line 6 divides by zero.",
}


@pytest.fixture(params=["gcc", slow_case("clang")])
def compiler(request, monkeypatch):
    monkeypatch.setenv("CC", need(request.param))


@pytest.mark.parametrize("name", BUILDS)
def test_builds(name, compiler, tmp_path):
    student = grade(write_spec(tmp_path), BUILDS[name], "-my file (1).C")
    assert student.score == 10, student.compiler_log
    notes = {"Windows": ["portability"], "Latin-1 no-break spaces": ["no-break-spaces"]}
    assert [note.id for note in student.notes] == notes.get(name, [])


def test_a_late_scanf_is_named_where_the_rubric_has_no_wording(tmp_path):
    student = grade(write_spec(tmp_path), DOUBLER.replace('scanf("%d"', 'scanf("%d "'))
    found = failure(student, "doubles")
    assert (student.score, found.cause.id, found.line) == (0, "scanf-waits", 5)


def test_windows_habits_can_be_turned_off(tmp_path):
    spec = write_spec(tmp_path, more="build: {windows_habits: false}")
    assert grade(spec, BUILDS["Windows"]).score == 0


def test_build_flags_reach_the_compiler(tmp_path):
    assert (
        grade(
            write_spec(tmp_path, more="build: {flags: [-DTWO=2]}"), DOUBLER.replace("2 *", "TWO *")
        ).score
        == 10
    )
    assert (
        grade(
            write_spec(tmp_path, more="build: {flags: [-Werror]}"),
            DOUBLER.replace("int n", "int m, n"),
        ).score
        == 0
    )


@pytest.mark.parametrize("code", MESSAGES)
def test_compiler_messages_are_explained(code, compiler, tmp_path):
    student = grade(write_spec(tmp_path), HEADERS + f"int main(void) {{\n{code}\n}}\n")
    assert any(MESSAGES[code] in one.advice for one in student.diagnostics), student.diagnostics


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("code", MEMORY_ERRORS)
def test_memory_errors_are_told_as_a_tutor_would(code, compiler, tmp_path):
    source = DOUBLER.replace('printf("%d', f'\n{code}\nprintf("%d')
    found = failure(grade(write_spec(tmp_path, MEMORY_SPEC), source), "memory")
    assert (found.summary[: len(MEMORY_ERRORS[code])], found.line) == (MEMORY_ERRORS[code], 6)
    assert '"5" was typed' in found.summary


@pytest.mark.parametrize(
    ("outside", "inside", "said"),
    [
        ("int *own(void) { int d[4] = {0}, *p = d; return p; }", "n += *own();", "has returned"),
        (
            "int a[4], g[4], z[4];",
            "int *p = g; n += a[0] + z[0] + p[4 - n];",
            r"reads g\[-1]|before the start",
        ),
    ],
)
def test_memory_errors_across_functions(outside, inside, said, compiler, tmp_path):
    source = DOUBLER.replace("int main", f"{outside}\nint main").replace("); }", f"); {inside} }}")
    assert re.search(
        said, failure(grade(write_spec(tmp_path, MEMORY_SPEC), source), "memory").summary
    )


def test_without_sanitizers_the_instructor_is_told_and_the_item_waits(tmp_path):
    script = f'#!/bin/sh\ncase "$*" in *-fsanitize*) exit 1;; esac\nexec {need("gcc")} "$@"\n'
    write(tmp_path / "tools/cc", script).chmod(0o755)
    write(tmp_path / "class/s1/mastermind.c", variant("mastermind"))
    done = cli("grade", "mastermind", "class", "--out", "out", cwd=tmp_path, env={"CC": "tools/cc"})
    assert "sanitizers are not installed" in done.stderr
    student = students_in(tmp_path / "out")["s1"]
    assert student["score"] == 95
    assert [one["id"] for one in student["items"] if one.get("is_undecided")] == ["memory"]
