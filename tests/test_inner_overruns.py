"""Overruns that stay inside a struct, a table or a container's spare room."""

import pytest
from support import HEADERS, failure, grade, need, not_passed, slow_case, write_spec

RUBRIC = """\
format: 1
name: s
languages: [c, cpp]
rubric: [{id: a, points: 1}, {id: memory, points: 1, check: memory}]
"""
GAME = 'games: [{name: a, item: a, transcript: "Name: <<Alexandra>>\\nok\\n"}]'
TYPES = (
    "struct inner { int last[2]; }; struct s { char name[4], more[20]; struct inner in; int n; };"
)
MAIN = """
int main(void) { struct s s, *p = &s; char typed[20]; printf("Name: ");
%s
puts("ok"); }
"""
READ = 'scanf("%s", typed); '


def program(body, before=""):
    return HEADERS + before + TYPES + MAIN % body


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("p.c", 'scanf("%s", s.name);'),
        ("p.cpp", READ + "strcpy(p->name, typed);"),
        ("p.c", READ + 'char rows[9][4]; sprintf(rows[1], "%s", typed);'),
        ("p.c", READ + "struct inner *q = &s.in; int at = 2; q->last[at] = 1;"),
    ],
)
@pytest.mark.parametrize(
    "compilers", [("gcc", "g++"), slow_case(("clang", "clang++"))], ids=["gcc", "clang"]
)
def test_an_overrun_into_the_next_member(name, body, compilers, tmp_path, monkeypatch):
    monkeypatch.setenv("CC", need(compilers[0]))
    monkeypatch.setenv("CXX", need(compilers[1]))
    student = grade(write_spec(tmp_path, RUBRIC, GAME), program(body), name)
    assert not_passed(student) == {"memory": "fail"}
    assert failure(student, "memory").line == 7


def test_a_place_in_a_vectors_spare_room(tmp_path):
    body = READ + "std::vector<int> v; v.reserve(9); v[0] = 1;"
    source = program(body, "#include <vector>\n")
    assert failure(grade(write_spec(tmp_path, RUBRIC, GAME), source, "p.cpp"), "memory").line == 8


def test_a_function_that_is_called_alone(tmp_path):
    call = (
        """calls: [{item: a, setup: "struct s s;", call: 'set(&s, "Alexandra")', returns: "1"}]"""
    )
    source = HEADERS + TYPES + "\nint set(struct s *p, char *t) { return !!strcpy(p->name, t); }"
    assert failure(grade(write_spec(tmp_path, RUBRIC, call), source, "p.c"), "memory").line == 6


def test_text_that_fits_is_no_overrun(tmp_path):
    body = """scanf("%c%s", s.name, s.more); sscanf("", "%s", s.name); strcpy(s.name, "abc");
    struct open { int n; char text[1]; } *o = malloc(99); int at = 9; o->text[at] = 0;
    struct other { char *name; } other = {typed}; strcpy(other.name, "much longer");"""
    assert not_passed(grade(write_spec(tmp_path, RUBRIC, GAME), program(body), "p.c")) == {}
