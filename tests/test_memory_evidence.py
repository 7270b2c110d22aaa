"""Memory, leaks and warnings are earned only on evidence."""

import pytest
from support import DOUBLER, HEADERS, grade, item, need, not_passed, slow_case, write_spec

SPEC = """\
format: 1
name: double
languages: [c, python, java]
rubric:
  - {id: doubles, points: 1}
  - {id: memory, points: 1, check: memory}
  - {id: leaks, points: 1, check: leaks}
"""
TYPED = 'games: [{name: a, item: doubles, transcript: "n? <<5>>\\n10\\n"}]'
ONE_PIPED = 'games:\n  - {name: a, item: doubles, input: "5\\n", output: "10\\n"}\n'
PIPED = ONE_PIPED + '  - {name: b, item: doubles, input: "6\\n", output: "12\\n"}\n'
CALLS = """\
calls:
  - {item: doubles, call: twice(5), returns: "10", frees: true}
  - {item: doubles, call: twice(6), returns: "12", frees: true}
"""


@pytest.mark.parametrize(
    ("tests", "name", "source"),
    [
        (TYPED, "p.py", 'print("n? ")'),
        (TYPED, "p.c", "int main(void) { return 0; }"),
        (TYPED, "P.java", "public class P { public static void main(String[] a) {} }"),
        (PIPED, "p.py", 'print("TODO")'),
        (CALLS, "p.py", "def twice(n):\n    return 0\n"),
    ],
)
def test_a_stub_earns_neither(tests, name, source, tmp_path):
    student = grade(write_spec(tmp_path, SPEC, tests), source, name)
    assert not_passed(student) == {"doubles": "fail", "memory": "skip", "leaks": "skip"}
    assert item(student, "leaks").blocked_by == "doubles"


@pytest.mark.parametrize(
    ("tests", "source"),
    [
        (TYPED, 'print(3 * int(input("n? ")))'),
        (PIPED, "print(3 * int(input()))"),
        (CALLS, "def twice(n):\n    return 3 * n\n"),
    ],
)
def test_a_wrong_answer_costs_neither(tests, source, tmp_path):
    student = grade(write_spec(tmp_path, SPEC, tests), source, "p.py")
    assert not_passed(student) == {"doubles": "fail"}


@pytest.mark.parametrize(("factor", "leaks"), [("2 * n", "pass"), ("0", "skip")])
def test_python_that_works_leaks_nothing_though_no_test_ends(factor, leaks, tmp_path):
    calls = CALLS.replace(", frees: true", "").replace("item: doubles", "item: twice")
    spec = write_spec(tmp_path, SPEC + "  - {id: twice, points: 1}\n", f"{TYPED}\n{calls}")
    source = f'def twice(n):\n    return {factor}\n\nprint(int(inptu("n? ")))\n'
    assert item(grade(spec, source, "p.py"), "leaks").status == leaks


def test_one_failed_test_cannot_tell_a_stub_from_a_mistake(tmp_path):
    student = grade(write_spec(tmp_path, SPEC, ONE_PIPED), "print(15)", "p.py")
    assert item(student, "leaks").is_undecided


@pytest.mark.parametrize("compiler", ["gcc", slow_case("clang")])
@pytest.mark.parametrize("flag", ["-Werror", "-Werror=uninitialized"])
def test_a_fatal_warning_is_not_hidden_by_the_fill(flag, compiler, tmp_path, monkeypatch):
    monkeypatch.setenv("CC", need(compiler))
    spec = write_spec(tmp_path, more=f"build: {{flags: [{flag}]}}")
    source = DOUBLER.replace("scanf", "int left; while (left != 1) left = 1; scanf")
    assert not_passed(grade(spec, source))["compiles"] == "fail"


def test_a_fatal_warning_holds_for_functions_alone(tmp_path):
    spec = write_spec(tmp_path, SPEC, CALLS + "build: {flags: [-Werror]}")
    source = HEADERS + "int twice(int n) { int unset; return 2 * n + (unset == 7); }"
    assert "does not compile" in item(grade(spec, source, "p.c"), "doubles").failures[0].summary


@pytest.mark.parametrize(
    ("name", "source", "lost"),
    [
        ("p.py", "def twice(n):\n    return 2 * n\n", {}),
        ("P.java", "class P { static int twice(int n) { return 2 * n; } }", {}),
        ("p.py", "def twice(n): pass", {"doubles": "fail", "memory": "skip", "leaks": "skip"}),
    ],
)
def test_only_c_needs_a_call_that_frees(name, source, lost, tmp_path):
    calls = CALLS.replace(", frees: true", "")
    calls += "  - {item: leaks, language: c, call: twice(1), frees: true}\n"
    assert not_passed(grade(write_spec(tmp_path, SPEC, calls), source, name)) == lost


@pytest.mark.parametrize(("top", "is_undecided"), [("0", True), ("last + 1", False)])
def test_a_stub_that_passes_a_test_by_luck_earns_no_leaks_item(top, is_undecided, tmp_path):
    spec = """
    format: 1
    name: stack
    language: cpp
    rubric: [{id: top, points: 1}, {id: size, points: 1}, {id: leaks, points: 1, check: leaks}]
    calls:
      - {item: top, setup: "Stack s; s.push(1);", call: s.top(), returns: 1}
      - {item: size, setup: "Stack s;", call: s.size(), returns: 0}
      - {item: leaks, setup: "Stack *s = new Stack; s->push(1);", call: delete s, frees: true}
    """
    source = "struct Stack { int last; void push(int n) { last = n; } int size() { return 0; }"
    student = grade(
        write_spec(tmp_path, spec), f"{source} int top() {{ return {top}; }} }};", "s.cpp"
    )
    assert (item(student, "leaks").is_undecided, student.score) == (is_undecided, 2 - is_undecided)
