"""A program must be right whatever its unset variables hold."""

import pytest
from support import HEADERS, explained, failure, grade, need, not_passed, slow_case, write_spec

from grader.languages.c.compiler_build import CompilerBuild
from grader.languages.c.filling import NativeRefiller
from grader.languages.c.grammar import GRAMMAR as C
from grader.languages.c.unset.analysis import GivenInput, may_use_unset
from grader.languages.cpp.grammar import GRAMMAR as CPP

RUBRIC = """\
format: 1
name: largest
languages: [c, cpp]
rubric: [{id: largest, points: 1}, {id: none, points: 1}]
"""
GAMES = """\
games:
  - {name: a, item: largest, input: "2 3 7\\n", output: "7\\n"}
  - {name: b, item: none, input: "0\\n", output: "none\\n"}
"""
TYPED_GAMES = """\
games:
  - {name: a, item: largest, transcript: "<<2>>\\n<<3>>\\n<<7>>\\n7\\n"}
  - {name: b, item: none, transcript: "<<0>>\\nnone\\n"}
"""
CALLS = """\
calls:
  - {item: largest, call: "larger(3, 7)", returns: "7"}
  - {item: none, call: none(), returns: "0"}
"""
PROGRAM = """%s
int main(void) {
    int n, x;
    scanf("%%d", &n);
    if (n == 0) return puts("none") < 0;
    %s
    while (n--) { scanf("%%d", &x); if (x > (BEST)) BEST = x; }
    printf("%%d\\n", BEST);
}
"""
# Each gives what comes before main(), the declaration, the largest so far, and the words of the cause.
UNSET = {
    "local.c": ("", "int best;", "best", "best (line 10)"),
    "before a value.c": ("", "int best, *p = &best;", "*p", "best (line 10)"),
    "block.c": ("", "int *p = malloc(sizeof *p);", "*p", "Newly allocated memory"),
    "new.cpp": ("", "int *p = new int[2];", "p[1]", "Newly allocated memory"),
    "member.cpp": (
        "struct Flag { int is_on; Flag() {} };",
        "Flag flag; int best = flag.is_on ? 0 : 99;",
        "best",
        "A variable or a member",
    ),
}


def largest(before, declaration, best):
    return HEADERS + (PROGRAM % (before, declaration)).replace("BEST", best)


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize(
    ("name", "compiler"), [*((name, "gcc") for name in UNSET), slow_case("member.cpp", "clang")]
)
def test_what_only_the_fill_makes_right_is_wrong(name, compiler, tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", need("clang++" if compiler == "clang" else "g++"))
    *parts, cause = UNSET[name]
    student = explained(write_spec(tmp_path, RUBRIC, GAMES), largest(*parts), name)
    assert not_passed(student) == {"largest": "fail"}
    assert failure(student, "largest").cause.text.startswith(cause)


@pytest.mark.parametrize(
    ("before", "declaration", "best", "lost", "needs_copies"),
    [
        ("", "int a[2]; a[1] = 0;", "a[1]", {}, False),
        ("", "int *p = malloc(8); p[1] = 0;", "p[1]", {}, False),
        ("", "int *p = realloc(calloc(1, 4), 9000);", "p[2000]", {"largest": "fail"}, True),
        ("", "int a[2];", "a[1]", {"largest": "fail"}, True),
        ("", "int best, *p = &best;", "*p", {"largest": "fail"}, True),
        ("", "int a[2], best; a[1] = 0;", "best", {"largest": "fail"}, True),
        ("#define FLAG int f", "int a[1]; FLAG; *a = f ? 0 : 99;", "*a", {"largest": "fail"}, True),
        ("", "int a[30000]; *a = a[29999] ? 0 : 99;", "*a", {"largest": "fail"}, True),
    ],
)
def test_the_sanitizer_build_clears_only_a_right_program_without_copies(
    before, declaration, best, lost, needs_copies, tmp_path, monkeypatch
):
    copied = []
    build_like = CompilerBuild.build_like
    monkeypatch.setattr(CompilerBuild, "build_like", lambda *both: copied.append(build_like(*both)))
    rubric = RUBRIC.replace("[{id", "[{id: memory, check: memory, points: 1}, {id")
    source = largest(before, declaration.replace("; ", ";\n"), best)
    student = grade(write_spec(tmp_path, rubric, GAMES), source, "p.c")
    assert (not_passed(student), bool(copied)) == (lost, needs_copies)


@pytest.mark.parametrize(
    ("declaration", "is_replayed", "lost"),
    [
        ("int a[2]; a[1] = -2;", False, {}),
        ("int b[n], a[2]; b[0] = 0; a[1] = *b;", False, {}),
        ("int a[2]; memset(a, 0, sizeof a);", True, {}),
        ("int a[2], b[2]; a[1] = b[0] ? 0 : 99;", True, {"largest": "fail"}),
        ("int a[2], b[n]; a[1] = b[1] ? 0 : 99;", True, {"largest": "fail"}),
        ("int a[2], b[2]; *(char *)b = 0; a[1] = *b ? 0 : 99;", True, {"largest": "fail"}),
        (
            "int a[2], b[1]; for (int i = 1; i < 4; i++) ((char *)b)[i] = 0; a[1] = *b ? 0 : 99;",
            True,
            {"largest": "fail"},
        ),
        ("int a[2]; char s[2]; s[1] = 0; a[1] = strlen(s) ? 0 : 99;", True, {"largest": "fail"}),
        (
            'int a[2]; char s[2]; s[1] = 0; a[1] = strcspn(s, "ab") ? 0 : 99;',
            True,
            {"largest": "fail"},
        ),
        ("int a[2]; char s[9]; *s = '0'; s[1] = 0; a[1] = atoi(s) * strlen(s);", False, {}),
        ("int a[2]; char s[9]; *s = '0'; s[8] = 0; a[1] = atoi(s);", True, {}),
        ('int a[2]; char s[2]; s[1] = 0; a[1] = fprintf(stdout, "%.0s", s);', True, {}),
    ],
)
def test_only_games_that_read_nothing_unset_are_spared_a_replay(
    declaration, is_replayed, lost, tmp_path, monkeypatch
):
    monkeypatch.setenv("CC", need("gcc"))
    fills = []
    ready_made = NativeRefiller.ready_made
    monkeypatch.setattr(
        NativeRefiller, "ready_made", lambda *both: fills.append(both) or ready_made(*both)
    )
    rubric = RUBRIC.replace("[{id", "[{id: memory, check: memory, points: 1}, {id")
    source = largest("#include <string.h>", declaration.replace("; ", ";\n"), "a[1]")
    student = grade(write_spec(tmp_path, rubric, TYPED_GAMES), source, "p.c")
    assert (not_passed(student), bool(fills)) == (lost, is_replayed)


def test_a_call_is_made_under_each_fill(tmp_path):
    source = """int none(void) { return 0; }
    int larger(int a, int b) { int best; if (a > best) best = a; return b > best ? b : best; }"""
    student = grade(write_spec(tmp_path, RUBRIC, CALLS), source, "p.c")
    assert not_passed(student) == {"largest": "fail"}


def test_one_unset_variable_does_not_hide_another(tmp_path):
    source = """int none(void) { int count; return count; }
    int larger(int a, int b) { int best; if (a > best) best = a; return b > best ? b : best; }"""
    student = explained(write_spec(tmp_path, RUBRIC, CALLS), source, "p.c")
    assert not_passed(student) == {"largest": "fail", "none": "fail"}
    assert failure(student, "largest").cause.text.startswith("best (line 2) is used")


def test_a_right_program_with_unset_variables_loses_nothing(tmp_path):
    declarations = """int a[n], *p = (int *)malloc(4); a[0] = 0; p = (int *)realloc(p, 999);
    switch (n) { case 1: int y; y = 1; break; case 2: break; }
    for (int i; (i = 0);) { struct Own { int v; Own() : v(0) {} } own; a[0] = own.v; }"""
    source = largest("", declarations, "a[0]")
    assert not_passed(grade(write_spec(tmp_path, RUBRIC, GAMES), source, "p.cpp")) == {}


@pytest.mark.parametrize(
    ("body", "may"),
    [
        ('int n, i; scanf("%d", &n); for (i = 0; i < n; i++) f(i);', False),
        ("int a; if (c) a = 1; else if (d) return; else { a = 2; } f(a);", False),
        ("int a; do { std::cin >> a; } while (a < 0); std::string s; f(a, s);", False),
        ("struct P { int x, y = 0; P(int x) { this->x = x; } }; P p(1);", False),
        ("int a; again: a = f(); if (a) { goto again; }", False),
        ("int a; again: f(a); a = 1; goto again;", True),
        ("int a; if (c) goto end; a = 1; end: f(a);", True),
        ("int a; if (c) { a = 1; in: f(a); } if (d) goto in;", True),
        ("int a; if (c) a = 1; f(a);", True),
        ("int a; while (c) a = 1; f(a);", True),
        ("int a; c && (a = 1); f(a);", True),
        ("int a; a = a + 1;", True),
        ("int a; switch (c) { case 1: a = 1; case 2: f(a); }", True),
        ("int a; do { if (c) break; a = 1; } while (d); f(a);", True),
        ("for (int i; i < 3; i++);", True),
        ("int a[2]; a[0] = 1; f(a[1]);", True),
        ("struct P { int x; P() { int x = 0; } };", True),
    ],
)
def test_only_a_program_that_may_need_it_is_built_again(body, may):
    tree = CPP.parse(f"void g() {{ {body} }}".encode())
    assert may_use_unset([tree], GivenInput({b"5"}, float("inf"))) == may


@pytest.mark.parametrize("typed", [GivenInput({b"five"}, 9), GivenInput({b"5"}, 0)])
def test_a_reading_that_may_fail_sets_nothing(typed):
    assert may_use_unset([C.parse(b'void g() { int n; scanf("%d", &n); f(n); }')], typed)
