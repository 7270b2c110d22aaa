"""A recorded run of C or C++."""

import contextlib
import textwrap

import pytest
from support import need, slow_case, write, write_spec
from test_recording import story
from test_toolchains import tool_in

from grader.batch.machine import own_machine
from grader.checks.loading import load_spec
from grader.explain.probed import ProbedProgram, Subject
from grader.intake.own_work import read_own_work
from grader.languages.calls import CallCode, numbered_request
from grader.languages.prepare import prepare_build
from grader.languages.recording import MAX_DEPTH, MAX_STEPS
from grader.languages.syntaxes import SYNTAXES
from grader.run.options import PlayOptions
from grader.run.transcript import Game


@pytest.fixture(params=["gcc", slow_case("clang"), slow_case("gcc15")])
def compiler(request, monkeypatch):
    for variable, gnu, llvm in ("CC", "gcc", "clang"), ("CXX", "g++", "clang++"):
        if request.param == "clang":
            monkeypatch.setenv(variable, need(llvm))
        elif request.param == "gcc15":
            monkeypatch.setenv(variable, str(tool_in("GRADER_GCC15", gnu)))


@contextlib.contextmanager
def probed(folder, language, files, calls=()):
    assignment = load_spec(str(write_spec(folder, more=f"language: {language}")))
    for name, text in files.items():
        write(folder / "work" / name, textwrap.dedent(text))
    submission = read_own_work(folder / "work", assignment.spec)
    with prepare_build(assignment, own_machine(assignment, True), submission, folder) as build:
        assert (compiled := build.compile()).succeeded, compiled.log

        def driver_for(copy):
            return copy.caller(calls).build.executable

        subject = Subject(build, SYNTAXES[language], PlayOptions(), driver_for, False)
        with ProbedProgram(subject, []) as program:
            yield subject, program


def told(subject, program, game):
    [recording] = program.record([game])
    return recording, " | ".join(story(subject, recording))


C = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define SIZE 10000
typedef struct node { int key; struct node *next; } Node;
struct pupil { char name[8]; float mark; unsigned odd : 1; };
long counts[SIZE];
half(n) double n; { return n / 2; }
void swap(int *a, int b[]) { int t = *a;
    *a = b[0]; b[0] = t; }
void main() {
    register int n; char c, word[6]; const char *day = "Mon";
    scanf("%d %s", (int *)(counts + 9000), word);
    n = counts[9000];
    int grid[2][n], x = half(5.0), row[3] = {1};
    for (int i = 0; i < 2; i++)
        grid[1][i] = i + 7;
    swap(&x, row + 1);
    { char x = 200; c = '\n'; }
    struct pupil p; strcpy(p.name, word); p.mark = 0.1;
    Node *head = calloc(1, sizeof *head), *wild = (Node *)8;
    head->next = head; free(head);
    switch (n) { static int skipped; case 2: skipped = 1; goto end; }
    static int late;
end:
    if (printf("%s", day) > 5) return;
    wild->key = 1;
}
"""


def test_c_is_recorded_up_to_its_crash(tmp_path, compiler):
    with probed(tmp_path, "c", {"main.c": C}) as (subject, program):
        recording, steps = told(subject, program, Game(("2 hey",)))
    assert steps == (
        '12 main:n=? | 12 main:c=? main:word=? | 12 main:day="Mon" | 13 counts={0, 0, 0, 0, 0, '
        '0, 0, 0, …} main:word="hey" | 14 main:n=2 | 15 half:n=5.0 | 8 | 8 return 2 | 15 resume'
        " 2 main:grid=? main:x=2 main:row={1, 0, 0} | 16 main:i=0 | 16 yes | 17 main:grid={?, "
        "{7, ?}} | 16 main:i=1 | 16 yes | 17 main:grid={?, {7, 8}} | 16 main:i=2 | 16 no | 18 "
        "swap:a=&x swap:b=&row[1] | 9 swap:t=2 | 10 main:x=0 swap:a=&x | 10 main:row={1, 2, 0} "
        "swap:b=&row[1] | 10 return - | 18 resume - | 19 main:x=-56 | 19 main:c='\\n' main:x=0 |"
        ' 20 main:p=? | 20 main:p={.name = "hey", .mark = ?} | 20 main:p={.name = "hey", .mark '
        "= 0.1} | 21 main:head={.key = 0, .next = NULL} main:wild=(an address) | 22 "
        "main:head={.key = 0, .next = {…}} | 22 main:head=(freed) | 23 main:skipped=0 | 23 "
        "main:skipped=1 main:late=0 | 26 no | 27"
    )
    last = recording.last_stack
    assert dict(last[0].variables["counts"].parts)["[9000]"].text == "2"
    word = last[1].variables["word"]
    assert [one.text for _, one in word.parts] == ["'h'", "'e'", "'y'", r"'\0'", "?", "?"]
    assert word.is_set and not word.parts[4][1].is_set
    assert recording.is_whole and recording.steps[-1].printed == len("Mon")


def test_a_backslash_in_a_string_is_shown_as_it_is_written(tmp_path):
    source = r'int main(void) { char path[] = "a\\new\n\"b\""; return path[0] == 0; }'
    with probed(tmp_path, "c", {"main.c": source}) as (subject, program):
        _, steps = told(subject, program, Game())
    assert r'main:path="a\\new\n\"b\""' in steps


CPP = r"""#include <iostream>
#include <map>
#include <set>
#include <string>
#include <vector>
using namespace std;
class Tally {
    map<string, int> seen;
    int total = 0;
public:
    static int zero() { return 0; }
    bool add(const string &word);
};
bool Tally::add(const string &word) {
    total++;
    return ++seen[word] > 1;
}
vector<int> doubled(vector<int> &items) {
    for (auto &item : items) item *= 2;
    return {items[0]};
}
struct Link { int key; Link *next; };
string title = "a title that needs a block";
int main() {
    int n; string word;
    cin >> n >> word;
    vector<int> v(n);
    v[1] = 4; v.push_back(5);
    auto first = doubled(v).size();
    Tally tally;
    if (tally.add(word)) return Tally::zero();
    vector<vector<char>> grid(2, vector<char>(1, '.'));
    set<pair<int, double>> pairs = {{2, 0.5}, {1, 1}};
    for (auto [a, b] : pairs) grid[a - 1][0] = 'x';
    Link *list = new Link{1, new Link{2, nullptr}};
    auto less = [&](int k) { int m = k; return m < n; };
    delete list->next;
    cout << less(1) << title;
}
"""


def test_cpp_is_recorded_with_its_containers(tmp_path, compiler):
    with probed(tmp_path, "cpp", {"main.cpp": CPP}) as (subject, program):
        recording, steps = told(subject, program, Game(("2 hey",)))
    assert steps == (
        '25 main:n=? | 25 main:word="" | 26 main:n=2 main:word="hey" | 27 main:v={0, 0} | 28 '
        "main:v={0, 4} | 28 main:v={0, 4, 5} | 29 doubled:items={0, 4, 5} | 19 | 19 "
        "doubled:item=0 | 19 | 19 | 19 doubled:item=4 | 19 | 19 main:v={0, 8, 5} "
        "doubled:items={0, 8, 5} | 19 doubled:item=5 | 19 | 19 main:v={0, 8, 10} "
        "doubled:items={0, 8, 10} | 20 | 20 return {0} | 29 resume {0} main:first=1 | 30 "
        "main:tally={.seen = {}, .total = 0} | 31 no Tally::add:this={.seen = {}, .total = 0} "
        'Tally::add:seen={} Tally::add:total=0 Tally::add:word="hey" | 15 main:tally={.seen = '
        "{}, .total = 1} Tally::add:this={.seen = {}, .total = 1} Tally::add:total=1 | 16 "
        'main:tally={.seen = {{"hey", 1}}, .total = 1} Tally::add:this={.seen = {{"hey", 1}}, '
        '.total = 1} Tally::add:seen={{"hey", 1}} | 16 return false | 31 resume false | 32 '
        "main:grid={{'.'}, {'.'}} | 33 main:pairs={{.first = 1, .second = 1.0}, {.first = 2, "
        ".second = 0.5}} | 34 | 34 main:a=1 main:b=1.0 | 34 | 34 main:grid={{'x'}, {'.'}} | 34 "
        "main:a=2 main:b=0.5 | 34 | 34 main:grid={{'x'}, {'x'}} | 35 main:list={.key = 1, .next"
        " = {.key = 2, .next = NULL}} | 36 | 37 main:list={.key = 1, .next = (freed)} | 38 | 38"
        " return -"
    )
    stack = next(step.stack for step in recording.steps if len(step.stack) == 3)
    assert stack[2].variables["items"].identity == stack[1].variables["v"].identity != 0
    assert stack[0].variables["title"].text == '"a title that needs a block"'


FILES = {
    "pupil.h": "typedef struct { int marks[2]; } Pupil; int best(Pupil *); extern int asked;",
    "best.c": """\
        #include "pupil.h"
        int asked;
        int best(Pupil *one) { asked++; return one->marks[1]; }
    """,
    "main.c": """\
        #include "pupil.h"
        void clear(int items[], char *name) { items[1] = name[0] = 0; }
        int main() { Pupil one = {{3, 4}}; return best(&one) - 4; }
    """,
}


def test_what_a_call_passes_is_recorded_in_each_file(tmp_path, compiler):
    calls = [
        CallCode("a", "Pupil p = {{5, 6}};", "best(&p)"),
        CallCode("a", 'char name[] = "Al";', "clear((int[]){1, 2, 3}, name)"),
        CallCode("a", "", "clear(xs, name)", (("xs", "int[]"), ("name", "text"))),
    ]
    given = [{}, {}, {"xs": [1, 2, 3], "name": "Al"}]
    games = [Game((numbered_request(at, one),), call="f") for at, one in enumerate(given)]
    with probed(tmp_path, "c", FILES, calls) as (subject, program):
        whole = told(subject, program, Game())[1]
        first, *others = (told(subject, program, game)[0] for game in games)
    assert "best:one={.marks = {3, 4}} | 3 asked=1 | 3 | 3 return 4 | 3 resume 4" in whole
    assert first.steps[0].stack[1].variables["one"].text == "{.marks = {5, 6}}"
    for one in others:
        texts = [[value.text for value in step.stack[1].variables.values()] for step in one.steps]
        assert texts == [["{1, 2, 3}", '"Al"'], ["{1, 0, 3}", '""']]


ENDLESS = """\
    #include <stdio.h>
    int table[1000][1000];
    int down(int n) { return down(n + 1); }
    int main() {
        if (getchar() == 'd') down(0);
        for (unsigned i = 0;; i++) table[i % 50][i % 999] = i;
    }
"""


def test_a_recording_of_c_is_bounded(tmp_path):
    with probed(tmp_path, "c", {"main.c": ENDLESS}) as (_, program):
        deep, long = program.record([Game(("d",)), Game(("x",))])
    assert not deep.is_whole and len(deep.last_stack) == MAX_DEPTH + 1
    assert not long.is_whole and 1000 < len(long.steps) <= MAX_STEPS
    assert dict(long.last_stack[0].variables["table"].parts)["[1]"].text.startswith("{0, 1, ")


def test_a_program_that_cannot_be_recorded_is_still_traced(tmp_path):
    # The macro makes a statement of what looks like a declaration.
    source = "#define quit return\n#define done 0\nint main() { int n = 1;\nquit done; }"
    with probed(tmp_path, "c", {"main.c": source}) as (_, program):
        assert program.record([Game()]) == [None]
        assert program.trace([Game()])[0].trace.steps == 2


def test_an_endless_loop_is_recorded_briefly_but_from_its_start(tmp_path):
    source = "int main() { int n = 0;\nwhile (n < 1500) n++;\nwhile (n > 0) n = 7; }"
    with probed(tmp_path, "c", {"main.c": source}) as (subject, program):
        [recording] = program.record([Game()])
    lines = [subject.site(step.site).line for step in recording.steps]
    assert lines.count(2) > 3000
    assert 1000 < lines.count(3) < MAX_STEPS // 4
    assert not recording.is_whole
