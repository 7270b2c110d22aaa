"""The right file is chosen, and it builds and runs as it does for its student."""

import random

import pytest
from support import (
    DOUBLER,
    DOUBLING_SPEC,
    HEADERS,
    cli,
    failure,
    grade,
    need,
    not_passed,
    slow_case,
    write,
    write_spec,
)

import grader
from grader.intake.own_work import read_own_work

ASKS = 'n = int(input("n? "))\n'
TWICE = "def twice(n):\n    return 2 * n\n"
GUARD = 'if __name__ == "__main__":\n    '
CALLS_TWICE = "int twice(int);\n" + DOUBLER.replace("2 * n", "twice(n)")
READS_TWO = DOUBLER.replace(
    "int n;", 'int n; char s[9]; fgets(s, 9, fopen("data/factor.txt", "r"));'
)
FOLDERS = {
    "a helper with a self-test": {"app.py": f"from maths import twice\n{ASKS}print(twice(n))", "maths.py": f"{TWICE}{GUARD}print(twice(1))"},
    "its own tests": {"app.py": f"{TWICE}{GUARD}print(twice(int(input('n? '))))", "check.py": "from app import twice\nassert twice(1) == 2"},
    "unittest": {"app.py": f"{ASKS}print(2 * n)", "test_app.py": f"import unittest\n{GUARD}unittest.main()"},
    "an environment": {"app.py": f"{ASKS}print(2 * n)", "env/pyvenv.cfg": "", "env/bin/activate_this.py": "print(1)"},
    "a package": {"app.py": f"import lib.maths\n{ASKS}print(lib.maths.twice(n))", "lib/__init__.py": "", "lib/maths.py": "from .deep import (\n twice)", "lib/deep.py": TWICE},
    "a module imported by its name": {"app.py": f"{ASKS}print(__import__('maths').twice(n))", "maths.py": TWICE},
    "data beside the script": {"app.py": f"import pathlib\n{ASKS}print(n * int((pathlib.Path(__file__).resolve().parent / 'k.txt').read_text()))", "k.txt": "2"},
    "data that it changes": {"app.py": f"{ASKS}print(n * int(open('k.txt').read()))\nopen('k.txt', 'w').write('3')", "k.txt": "2"},
    "data saved on Windows": {"a.c": READS_TWO.replace("2 * n", "(int)strlen(s) * n"), "data/factor.txt": "a\r\n"},
    "more C files": {
        "a.c": CALLS_TWICE, "twice.c": "int two(void);\nint twice(int n) { return two() * n; }",
        "two.c": "/* Not main(). */ int two(void) { return 2; }", "broken.c": "int unused( {",
    },
    "src and include": {"src/a.c": '#include "twice.h"\n' + DOUBLER.replace("2 * n", "twice(n)"), "include/twice.h": "int twice(int);", "src/twice.c": "int twice(int n) { return 2 * n; }"},
    "a C test beside it": {"a.c": CALLS_TWICE, "twice.c": "int twice(int n) { return 2 * n; }", "check.c": "#include <assert.h>\nint twice(int);\nint main(void) { assert(twice(1) == 2); }"},
    "a module run with -m": {"app/__main__.py": f"from .maths import twice\n{ASKS}print(twice(n))", "app/maths.py": TWICE},
    "imports through src": {"src/app.py": f"from src.maths import twice\n{ASKS}print(twice(n))", "src/maths.py": TWICE},
    "more C++ files": {"a.cpp": CALLS_TWICE, "twice.cpp": "int twice(int n) { return 2 * n; }"},
    "a coding line": {"app.py": f"# coding: cp1251\n{ASKS}print(n * (2 if 'я' == '\\u044f' else 0))".encode("cp1251")},
    "an accent with no coding line": {"app.py": f"# café\n{ASKS}print(2 * n)".encode("cp1252")},
    "a seed of its own": {"app.py": f"import random\nrandom.seed(42)\n{ASKS}print(random.randint(1, 100) - {random.Random(42).randint(1, 100) - 10})"},
    "C23": {"a.c": DOUBLER.replace("int n;", "int n; bool yes = true; void *p = nullptr; static_assert(1);")},
    "C23 in two files": {"a.c": CALLS_TWICE.replace("int n;", "int n; bool b;"), "t.c": "int twice(int n) { return 2 * n; }"},
    "its own bool": {"a.c": "typedef enum { false, true } bool;\n" + DOUBLER},
    "UTF-8": {"a.c": "#include <locale.h>\n" + DOUBLER.replace("int n;", 'int n; setlocale(LC_ALL, "");').replace("2 *", '(int)mbstowcs(0, "ëé", 0) *')},
}  # fmt: skip


def work_in(folder, files):
    for name, content in files.items():
        write(folder / "work" / name, content)
    return folder / "work"


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("name", FOLDERS)
def test_a_right_folder_gets_full_marks(name, tmp_path):
    spec, work = write_spec(tmp_path, more="language: any"), work_in(tmp_path, FOLDERS[name])
    program = next(iter(FOLDERS[name]))
    for path in work, work / program:
        student = grader.check(spec, path)
        assert student.score == 10 and program.endswith(student.path), student


def test_two_scripts_wait_though_only_one_has_a_guard(tmp_path):
    work = work_in(tmp_path, {"a.py": f"{ASKS}print(2 * n)", "b.py": f"{GUARD}print(1)"})
    spec = grader.load_spec(write_spec(tmp_path, more="language: python")).spec
    assert read_own_work(work, spec).is_ambiguous


def test_the_spec_in_a_students_folder_is_not_their_work(tmp_path):
    write_spec(tmp_path, more="reference: model.c")
    write(tmp_path / "spec/model.c", DOUBLER)
    write(tmp_path / "a.c", DOUBLER.replace("2 *", "3 *"))
    assert grader.check(tmp_path / "spec", tmp_path).score == 0


def test_a_file_left_from_home_is_not_what_a_game_expects(tmp_path):
    spec = write_spec(tmp_path, DOUBLING_SPEC + '    expect_files: {out.txt: "10"}\n')
    work = work_in(tmp_path, {"a.c": DOUBLER + '// "out.txt"', "out.txt": "10"})
    assert "was not written" in failure(grader.check(spec, work), "doubles").summary


def test_a_named_file_that_is_left_out_goes_to_the_instructor(tmp_path):
    spec = write_spec(tmp_path, more="limits: {data_kb: 1}")
    write(tmp_path / "class/big/a.c", READS_TWO)
    write(tmp_path / "class/big/data/factor.txt", "2" * 2000)
    write(tmp_path / "class/far/code/a.c", READS_TWO)
    write(tmp_path / "class/far/data/factor.txt", "2")
    big, far = grader.grade(spec, tmp_path / "class", tmp_path / "out").students
    assert "over the limit" in big.concern and "outside its folder" in far.concern


@pytest.mark.parametrize(
    ("name", "source", "shown"),
    [
        ("my count.py", "import sys\nprint(sys.argv[0], open('in.txt').read())", "my count.py"),
        (
            "count.c",
            HEADERS
            + 'int main(int n, char **v) { printf("%s %c", v[0], fgetc(fopen("in.txt", "r"))); }',
            "./count",
        ),
    ],
)
def test_its_name_and_folder_are_the_same_in_check_replay_and_play(name, source, shown, tmp_path):
    text = f'format: 1\nname: a\nlanguage: any\nrubric: [{{id: a, points: 1}}]\ngames: [{{name: a, item: a, files: {{in.txt: x}}, transcript: "{shown} x"}}]'
    assert grade(write_spec(tmp_path, text), source, name).score == 1
    spec, program = write_spec(tmp_path, text.replace(' x"', ' y"')), write(tmp_path / name, source)
    assert f"{shown} x" in cli("replay", spec, program).stdout.partition("──")[0]
    assert f"{shown} x" in cli("play", spec, program, "--item", "a", input="").stdout


def test_replay_and_play_use_the_copy_that_was_graded(tmp_path):
    spec = write_spec(
        tmp_path,
        DOUBLING_SPEC.replace(
            "games:",
            '  - {id: w, check: wording}\n  - {id: z}\ngames:\n  - {name: z, item: z, transcript: "n? <<0>>\\n0"}',
        ),
    )
    program = write(
        tmp_path / "a.c", DOUBLER.replace('scanf("%d"', 'scanf("%d "').replace("2 *", "3 *")
    )
    assert "15" in cli("replay", spec, program, "--item", "doubles").stdout.partition("──")[0]
    assert (
        "copy that was graded"
        in cli("play", spec, program, "--item", "doubles", input="5\n").stderr
    )


@pytest.mark.parametrize("compiler", ["gcc", slow_case("clang")])
@pytest.mark.parametrize("memory", ["", "  - {id: memory, check: memory}\n"])
def test_the_specs_own_flags_hold(compiler, memory, tmp_path, monkeypatch):
    monkeypatch.setenv("CC", need(compiler))

    def score(flags, source):
        text = DOUBLING_SPEC.replace("games:", f"{memory}games:")
        return grade(write_spec(tmp_path, text, f"build: {{flags: [{flags}]}}"), source).score

    no_return = "int half(int n) { if (n) return 1; }\n" + DOUBLER
    misleading = DOUBLER.replace("int n;", "int n = 0;\n    if (n)\n        n++;\n        n++;\n")
    assert [score(flags, no_return) for flags in ("", "-Wall, -Werror")] == [10, 0]
    assert [score("-Wall, -Werror", source) for source in (DOUBLER, misleading)] == [10, 0]
    assert score("-std=c99", DOUBLER.replace("int n;", "int n; bool b;")) == 0


def test_errors_are_those_of_the_dialect_that_fits(tmp_path):
    student = grade(write_spec(tmp_path), DOUBLER.replace("int n;", "bool b = true; int n"))
    assert "semicolon" in failure(student, "compiles").cause.text


def test_provided_files_are_found_and_are_not_held_to_the_rules(tmp_path):
    rule = (
        "  - {id: rule, points: 1, rules: {ban_calls: [atoi], ban_constructs: [ternary]}}\ngames:"
    )
    spec = write_spec(
        tmp_path, DOUBLING_SPEC.replace("games:", rule), "build: {provided: [c.h, c.c]}"
    )
    write(spec.parent / "c.h", "int twice(int);")
    write(
        spec.parent / "c.c",
        '#include <stdlib.h>\nint twice(int n) { return n ? atoi("2") * n : 0; }',
    )
    assert not_passed(grade(spec, "#include <c.h>\n" + DOUBLER.replace("2 * n", "twice(n)"))) == {}


@pytest.mark.parametrize("compiler", ["gcc", slow_case("clang")])
def test_rules_see_a_library_macro_as_the_call_that_was_written(compiler, tmp_path, monkeypatch):
    monkeypatch.setenv("CC", need(compiler))
    rules = "  - {id: calls, rules: {ban_calls: [isdigit]}}\n  - {id: ifs, rules: {ban_constructs: [ternary]}}\n"
    spec = write_spec(tmp_path, DOUBLING_SPEC.replace("games:", f"{rules}games:"))
    source = "#include <assert.h>\n#include <ctype.h>\n#define IS isdigit\n" + DOUBLER.replace(
        "); }", "); assert(n);\nIS(n); }"
    )
    student = grade(spec, source, "a.c")
    assert not_passed(student) == {"calls": "fail"}
    assert (failure(student, "calls").file, failure(student, "calls").line) == ("a.c", 9)
    assert "ifs" in not_passed(grade(spec, source.replace("assert(n)", "assert(n ? 1 : 0)")))


@pytest.mark.parametrize(
    "line", ["import os.path", "from os import path", "from os.path import join"]
)
def test_a_module_is_part_of_its_package(line, tmp_path):
    spec = write_spec(
        tmp_path,
        "format: 1\nname: a\nlanguage: python\nrubric: [{id: r, rules: {ban_headers: [os]}}]",
    )
    assert not_passed(grade(spec, line, "a.py")) == {"r": "fail"}
    assert not_passed(grade(spec, "import ossaudiodev", "a.py")) == {}
