"""`calls`, in every language that has them."""

import json

import pytest
import yaml
from support import cli, explained, failure, grade, item, need, not_passed, slow_case, write

import grader
from grader.languages import LANGUAGES
from grader.languages.values import read_value, value_of, write_value
from grader.output.values import ValueComparer
from grader.spec.tests import Compare


def spec_for(folder, language, calls, **more):
    """Each call is an item of its own, under its name."""
    listed = [{"item": name, **call} for name, call in calls.items()]
    rubric = [{"id": name, "points": 1} for name in calls] + more.pop("rubric", [])
    spec = {"format": 1, "name": "s", "language": language, "rubric": rubric, "calls": listed}
    text = yaml.dump({**spec, "limits": {"cpu_seconds": 0.6}, **more}, sort_keys=False)
    return write(folder / "spec/spec.yaml", text)


def returns(call, value, setup=""):
    return {"call": call, "returns": value, "setup": setup}


def summaries(student):
    assert not student.has_error, [one.detail for one in student.items]
    return {one.id: one.failures[0].summary for one in student.items if one.failures}


def assert_told(student, wanted):
    told = summaries(student)
    assert told.keys() == wanted.keys() == not_passed(student).keys(), told
    for name, words in wanted.items():
        assert words in told[name], (name, told[name])


C = """#include <stdio.h>
#include <stdlib.h>
typedef struct { int x, y; } Point;
struct node { char name[8]; double weight; struct node *next; };
int counter, grid[2][2] = {{1, 2}, {3, 4}};
int unwritten(int);
static int next(void) { return ++counter; }
Point moved(Point p) { p.x++; return p; }
int *range(int n) { int *r = malloc(n * sizeof *r); while (n--) r[n] = n; return r; }
const char *sign(int n) { return n < 0 ? "mi\\"nus" : NULL; }
float third(void) { return 1.0f / 3; }
int is_odd(int n) { return (n % 2) * 8; }
unsigned long long big(void) { return -1; }
void mean(int a, int b) { printf("%.2f\\n", (a + b) / 2.0); }
void greet(void) { char name[20]; printf("Name: "); scanf("%19s", name); printf("Hi %s\\n", name); }
int crash(void) { return *(volatile int *)0; }
int leave(void) { exit(0); }
int loop(void) { for (;;); }
int ask(void) { int n; scanf("%d", &n); return n; }
int through(void) { return unwritten(1); }
int Area(int w, int h) { return w * h; }
int unset(int n) { int sum; while (n) sum += n--; return sum; }
int main(void) { return unwritten(ask()); }
"""


@pytest.mark.parametrize("compiler", ["gcc", slow_case("clang")])
def test_c(compiler, tmp_path, monkeypatch):
    monkeypatch.setenv("CC", need(compiler))
    chain = 'struct node b = {"b", 2, NULL}, a = {"a", 0.5, &b};'
    calls = {
        "fresh": returns("next()", "1"),
        "fresh-again": returns("counter", "2", "next(); next();"),
        "struct": returns("moved((Point){1, 2})", "{2, 2}"),
        "named": returns("moved((Point){1, 2})", "{.y = 2, .x = 2}"),
        "worked-out": returns("moved((Point){1, 2})", "(Point){2, 2}"),
        "chain": returns("&a", '{"a", 0.5, {"b", 2, NULL}}', chain),
        "grid": returns("grid", "{{1, 2}, {3, 4}}"),
        "pointer": returns("range(3)", "{0, 1, 2}"),
        "text": returns("sign(-1)", '"mi\\"nus"'),
        "null": returns("sign(1)", "NULL"),
        "float": returns("third()", "0.33333333"),
        "truth": returns("is_odd(3)", "true"),
        "big": returns("big()", "18446744073709551615"),
        "library": returns("strlen(sign(-1))", "6"),
        "typed": {"call": "greet()", "prints": "Name: <<Al>>\nHi Al\n"},
        "types": {**returns("ask()", "7"), "types": ["7"]},
        "wrong": returns("moved((Point){1, 2})", "{1, 3}"),
        "output": {"call": "greet()", "prints": "Name: <<Al>>\nHello Al\n"},
        "prints": returns("mean(1, 2)", "1.5"),
        "crash": returns("crash()", "1"),
        "leave": returns("leave()", "1"),
        "loop": returns("loop()", "1"),
        "ask": returns("ask()", "1"),
        "through": returns("through()", "1"),
        "missing": returns("area(1, 2)", "2"),
        "signature": returns("is_odd(1, 2)", "1"),
        "pointer-for-int": returns('is_odd("1")', "1"),
        "unset": returns("unset(2)", "3"),
    }
    student = explained(spec_for(tmp_path, "c", calls), C, "p.c")
    assert_told(
        student,
        {
            "wrong": "should return {1, 3}, but returns {.x = 2, .y = 2}.",
            "output": '`greet()` should print "Hello Al", but prints "Hi Al".',
            "prints": "`mean(1, 2)` printed 1.5, but should return it.",
            "crash": "crashed in `crash()`",
            "leave": "`leave()` ends the whole program",
            "loop": "without stopping",
            "ask": "`ask()` waits for input",
            "through": "needs `unwritten`, which is declared but never defined",
            "missing": "needs `area`",
            "signature": "too many arguments",
            "pointer-for-int": "does not fit",
            "unset": "should return 3",
        },
    )
    assert "`Area`" in failure(student, "missing").cause.text
    assert compiler == "clang" or failure(student, "unset").cause.id == "uninitialised"
    turns = failure(student, "output").example.turns
    assert [(t.printed, t.expected, t.typed) for t in turns] == [
        ("Name: ", None, "Al"),
        ("Hi Al\n", "Hello Al\n", None),
    ]


CPP = """#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stack>
#include <stdexcept>
#include <vector>
#include <iostream>
using namespace std;
struct Point { int x; double y; };
class Shelf { int used = 0; public: void add(int n) { if (n < 0) throw invalid_argument("no"); used += n; }
  int size() const { return used; } void empty(); };
vector<vector<string>> words() { return {{"a"}, {}}; }
map<string, int> counts() { return {{"b", 2}, {"a", 1}}; }
set<int> some() { return {3, 1}; }
pair<bool, char> both() { return {true, 'c'}; }
tuple<int, string> two() { return {1, "x"}; }
optional<int> none() { return {}; }
stack<int> pile() { stack<int> s; s.push(4); return s; }
vector<bool> flags() { return {true, false}; }
unique_ptr<Point> made() { return make_unique<Point>(Point{1, 2.5}); }
template <class T> T twice(T one) { return one + one; }
void say(int n) { cout << n << endl; }
int at() { return vector<int>().at(1); }
"""


@pytest.mark.parametrize("compiler", ["g++", slow_case("clang++")])
def test_cpp(compiler, tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", need(compiler))
    calls = {
        "nested": returns("words()", '{{"a"}, {}}'),
        "map": returns("counts()", '{{"b", 2}, {"a", 1}}'),
        "set": returns("some()", "{3, 1}"),
        "pair": returns("both()", "{true, 'c'}"),
        "tuple": returns("two()", '{1, "x"}'),
        "optional": returns("none()", "nullptr"),
        "stack": returns("pile()", "{4}"),
        "flags": returns("flags()", "{true, false}"),
        "owned": returns("made()", "{1, 2.5}"),
        "template": returns('twice(string("a"))', '"aa"'),
        "class": returns("s.size()", "2", "Shelf s; s.add(2);"),
        "raises": {"setup": "Shelf s;", "call": "s.add(-1)", "raises": "std::logic_error"},
        "prints": {"call": "say(3)", "prints": "3\n"},
        "given": {**returns("twice(w)", "w + w"), "given": {"w": {"letters": "ab"}}},
        "no-raise": {"setup": "Shelf s;", "call": "s.add(1)", "raises": "invalid_argument"},
        "thrown": returns("at()", "1"),
        "unwritten": returns("s.size()", "0", "Shelf s; s.empty();"),
        "missing": returns("s.count()", "0", "Shelf s;"),
        "in-template": returns("twice(Point{})", "0"),
        "wrong": returns("counts()", '{{"a", 1}}'),
    }
    assert_told(
        grade(spec_for(tmp_path, "cpp", calls), CPP, "p.cpp"),
        {
            "no-raise": "should raise invalid_argument, but does not",
            "thrown": "stops with std::out_of_range",
            "unwritten": "`Shelf s; s.empty(); s.size()` needs `empty`",
            "missing": "needs `count`",
            "in-template": "does not fit",
            "wrong": 'but returns {{"a", 1}, {"b", 2}}',
        },
    )


PYTHON = """import sys
from dataclasses import dataclass
total, n = 0, 5
squares = {}
for i in range(4):
    squares[i] = i * i
@dataclass
class Point:
    x: int
def bump():
    global total
    total += 1
    return total
def plus_n(k):
    return k + n
def mean(xs):
    print(sum(xs) / len(xs))
def forgets(x):
    x + 1
def pair():
    return (1, "a")
def check(x):
    if x < 0:
        raise KeyError(x)
def leave():
    sys.exit()
def loop():
    while True:
        try:
            pass
        except BaseException:
            pass
print(bump())
while True:
    try:
        age = int(input("Age: "))
        break
    except:
        print("Again")
print(age / 0)
sys.exit()
def late():
    return 0.1 + 0.2
"""


def test_python(tmp_path):
    calls = {
        "fresh": returns("bump()", "1"),
        "global": returns("bump()", "8", "global total; total = 7"),
        "own-names": returns("plus_n(n)", "6", "n = 1"),
        "table": returns("squares", "{3: 9, 0: 0, 1: 1, 2: 4}"),
        "after-exit": returns("late()", "0.3"),
        "object": returns("Point(2)", "Point(1 + 1)"),
        "tuple": returns("pair()", "(1, 'a')"),
        "kind-of": {"call": "check(-1)", "raises": "LookupError"},
        "huge": returns("list(range(30000))", str(list(range(30000)))),
        "list": returns("pair()", "[1, 'a']"),
        "other-object": returns("Point(2)", "Point(3)"),
        "prints": returns("mean([1, 2])", "1.5"),
        "forgets": returns("forgets(1)", "2"),
        "error": returns("mean([])", "0"),
        "other-error": {"call": "check(-1)", "raises": "ValueError"},
        "missing": {"call": "absent()", "raises": "Exception"},
        "signature": returns("pair(1)", "1"),
        "leave": returns("leave()", "None"),
        "loop": returns("loop()", "None"),
    }
    student = grade(spec_for(tmp_path, "python", calls), PYTHON, "p.py")
    assert_told(
        student,
        {
            "list": "should return [1, 'a'], but returns (1, 'a')",
            "other-object": "should return Point(x=3), but returns Point(x=2). The expected value is what your own `Point(3)` gives.",
            "prints": "`mean([1, 2])` printed 1.5, but should return it.",
            "forgets": "but returns None",
            "error": "ZeroDivisionError: division by zero, on line 17",
            "other-error": "should raise ValueError, but raises KeyError",
            "missing": "needs `absent`",
            "signature": "takes 0 positional arguments",
            "leave": "ends the whole program",
            "loop": "without stopping",
        },
    )
    assert (failure(student, "error").file, failure(student, "error").line) == ("p.py", 17)
    assert failure(student, "forgets").cause.id == "no-return"


JAVA = """package shop;
import java.util.*;
public class Till {
    record Point(int x, int y) {}
    static int counter;
    private static int next() { return ++counter; }
    static List<String> words() { return List.of("é", "b"); }
    static Map<String, int[]> table() { return Map.of("a", new int[] {1}); }
    static Point origin() { return new Point(0, 1); }
    static float third() { return 1f / 3; }
    static void mean(int a, int b) { System.out.println((a + b) / 2.0); }
    static void greet() { System.out.print("Name: "); System.out.println("Hi " + new Scanner(System.in).next()); }
    static int first(int[] values) { return values[0]; }
    static int leave() { System.exit(0); return 0; }
    static int loop() { while (true) {} }
    private int secret() { return 1; }
}
"""


def test_java(tmp_path):
    need("javac")
    calls = {
        "fresh": returns("next()", "1"),
        "field": returns("counter", "2", "next(); Till.next();"),
        "list": returns("words()", 'List.of("é", "b")'),
        "map": returns("table()", '{"a"=[1]}'),
        "record": returns("origin()", "new Till.Point(0, 1)"),
        "float": returns("third()", "0.33333333"),
        "typed": {"call": "greet()", "prints": "Name: <<Al>>\nHi Al\n"},
        "library-void": {
            "setup": "var xs = new ArrayList<>();",
            "call": "xs.clear()",
            "prints": "",
        },
        "raises": {"call": "first(new int[0])", "raises": "IndexOutOfBoundsException"},
        "given": {**returns("first(xs)", "xs[0]"), "given": {"xs": {"list": {"range": [-5, 5]}}}},
        "prints": returns("mean(1, 2)", "1.5"),
        "thrown": returns("first(new int[0])", "0"),
        "missing": returns("area(1)", "1"),
        "signature": returns('first("a")', "1"),
        "private": returns("new Till().secret()", "1"),
        "leave": returns("leave()", "0"),
        "loop": returns("loop()", "0"),
    }
    assert_told(
        grade(spec_for(tmp_path, "java", calls), JAVA, "Till.java"),
        {
            "prints": "printed 1.5, but should return it",
            "thrown": "ArrayIndexOutOfBoundsException: Index 0 out of bounds for length 0, on line 13",
            "missing": "needs `area`",
            "signature": "String cannot be converted to int[]",
            "private": "private access",
            "leave": "ends the whole program",
            "loop": "without stopping",
        },
    )


LARGEST = {
    "p.c": "int largest(int *xs, int n) { int m = START; while (n--) if (xs[n] > m) m = xs[n]; return m; }",
    "p.py": "def largest(xs, n):\n    return max(START, *xs)",
    "P.java": "class P { static int largest(int[] xs, int n) { int m = START; for (int x : xs) m = Math.max(m, x); return m; } }",
}
GIVEN = {"n": {"range": [1, 6]}, "xs": {"list": {"range": [-50, 50]}, "length": "n"}}


@pytest.mark.parametrize(
    ("name", "code"),
    [("p.c", "int xs[] = {-1};\nlargest(xs, 1)"), ("p.py", "largest([-1], 1)"), slow_case("P.java", "int[] xs = {-1};\nlargest(xs, 1)")],
)  # fmt: skip
def test_the_reference_gives_what_is_due_and_the_smallest_call_is_shown(name, code, tmp_path):
    write(tmp_path / "spec/right.py", LARGEST["p.py"].replace("START", "xs[0]"))
    calls = {"largest": {"call": "largest(xs, n)", "given": GIVEN}}
    spec = spec_for(tmp_path, "any", calls, reference="right.py")
    write(spec, spec.read_text().replace("language: any", "languages: [c, python, java]"))
    assert cli("publish", spec, tmp_path / "copy").returncode == 0
    assert [path.name for path in (tmp_path / "copy").glob("[!.]*")] == ["spec.yaml"]
    wrong = LARGEST[name].replace("START", "0")
    told = failure(grade(spec, wrong, name), "largest")
    assert told.example.setup == code and "should return -1, but returns 0" in told.summary
    assert grade(tmp_path / "copy", wrong, name).score == 0
    assert grade(tmp_path / "copy", LARGEST[name].replace("START", "xs[0]"), name).score == 1


def test_a_list_that_is_changed_in_place_and_the_sanitizers(tmp_path):
    right = "void twice(int *xs, int n) { for (int i = 0; i < n; i++) xs[i] *= 2; }"
    write(tmp_path / "spec/right.c", right)
    calls = {"twice": {"setup": "twice(xs, n);", "call": "xs", "given": GIVEN}}
    memory = [{"id": "memory", "points": 1, "check": "memory"}]
    spec = spec_for(tmp_path, "c", calls, reference="right.c", rubric=memory)
    assert grade(spec, right, "p.c").score == 2
    assert summaries(grade(spec, right.replace("i = 0", "i = 1"), "p.c")) == {
        "twice": "`xs`, after `int n = 1; int xs[] = {1}; twice(xs, n);`, should be {2}, but is {1}."
    }
    over = grade(spec, right.replace("i < n", "i <= n"), "p.c")
    assert not_passed(over) == {"memory": "fail"} and failure(over, "memory").line == 1
    crash = grade(spec, right.replace("xs[i] *=", "*(int *)0 ="), "p.c")
    assert (
        not_passed(crash) == {"twice": "skip", "memory": "fail"}
        and failure(crash, "memory").line == 1
    )


def test_functions_in_several_files_and_rival_versions(tmp_path):
    calls = {"a": returns("one()", "1"), "b": returns("two()", "2")}
    spec = spec_for(tmp_path, "any", calls)
    files = {
        "c/main.c": "int main(void) { return 0; }",
        "c/a.c": "int help(void); static int n = 1; int one(void) { return n * help(); }",
        "c/b.c": "static int n = 2;\nint two(void) { return n; }",
        "c/help.c": "int help(void) { return 1; }",
        "py/a.py": "def one(): return 1",
        "py/b.py": "def two(): return 2",
        "py/test_a.py": "from a import one\nassert one() == 1",
        "rivals/old.py": "def one(): return 0",
        "rivals/new.py": "def one(): return 1",
    }
    for name, text in files.items():
        write(tmp_path / "class" / name, text)
    students = grader.grade(spec, tmp_path / "class", tmp_path / "out").students
    assert {one.id: one.score for one in students} == {"c": 2, "py": 2, "rivals": None}, [
        summaries(s) for s in students
    ]


def test_hidden_calls_and_points_for_each(tmp_path):
    text = """format: 1
name: s
language: python
rubric: [{id: f}]
defaults: {points: 1}
calls:
  - {item: f, call: f(1), returns: 2}
  - {item: f, call: f(4321), returns: 8642, hidden: true, points: 3}
"""
    spec = write(tmp_path / "spec/spec.yaml", text)
    write(tmp_path / "p.py", "def f(n): return n + 1")
    done = cli("check", spec, "p.py", "--json", "r.json", "--html", "r.html", cwd=tmp_path)
    assert json.loads((tmp_path / "r.json").read_text())["students"][0]["score"] == 1
    cli("publish", spec, tmp_path / "copy")
    shown = [tmp_path / name for name in ("r.json", "r.html", "copy/spec.yaml")]
    assert "4321" not in done.stdout + "".join(path.read_text() for path in shown)
    assert item(grade(tmp_path / "copy", "def f(n): return n + 1", "p.py"), "f").awaits_marking


@pytest.mark.parametrize(
    ("call", "reference", "message"),
    [
        ({"call": "f()"}, None, "this call expects nothing"),
        ({"call": "f(", "returns": "1"}, None, "this is not Python"),
        ({"call": "f()", "returns": "Hello there"}, None, """write '"Hello there"'"""),
        ({"call": "f()", "returns": "1", "raises": "E"}, None, "and not both"),
        ({"call": "f(n)", "returns": "n", "given": {"n": {"range": [1, "m"]}}}, None, 'the name "m"'),
        ({"call": "f()"}, "def f(): print(1)", "the reference gives no value"),
        ({"call": "f()"}, "import random\ndef f(): return random.random()", "a random draw"),
        ({"call": "f(n)", "given": {"n": {"range": [0, 3]}}}, "def f(n): return 1 / n", r"ZeroDivisionError.*`f\(0\)`"),
        ({"call": "f()"}, "def f(): return (n for n in [])", "a generator, which cannot be compared"),
    ],
)  # fmt: skip
def test_a_call_that_cannot_work_is_refused(call, reference, message, tmp_path):
    more = {"reference": write(tmp_path / "spec/r.py", reference).name} if reference else {}
    with pytest.raises(grader.SpecError, match=message):
        grade(spec_for(tmp_path, "python", {"a": call}, **more), "def f(): pass", "p.py")


@pytest.mark.parametrize(
    ("language", "literal", "actual", "is_same"),
    [
        ("python", "3", 3.0, True),
        ("python", "True", 2, False),
        ("c", "true", 2, True),
        ("c", "'a'", 97, True),
        ("java", "'a'", 97, False),
        ("python", "'1'", 1, False),
        ("python", "0.3", 0.1 + 0.2, True),
        ("python", "0.3", 0.3001, False),
        ("python", "0.0", 1e-9, False),
        ("python", "10000000000000001", 10**16, False),
        ("python", "{1, 2}", {2, 1}, True),
        ("python", "[1, 2]", [2, 1], False),
        ("python", "[]", (), False),
        ("python", "None", 0, False),
        ("java", "new int[] {1, -2}", [1, -2], True),
        ("cpp", '{{"a", 1e-3}}', {"a": 0.001}, True),
        ("c", "{'a', 'b'}", "ab", True),
    ],
)
def test_values_are_compared_as_values(language, literal, actual, is_same):
    notation = LANGUAGES[language].notation
    value = read_value(write_value(value_of(actual)))
    comparer = ValueComparer(Compare(), notation.numbers_are_truths)
    assert comparer.compare(value, notation.parse(literal)).is_same == is_same


def test_tolerance_is_for_reals_alone():
    comparer = ValueComparer(Compare(tolerance=1))
    assert comparer.compare(value_of([1.5]), value_of([2])).is_same
    assert comparer.compare(value_of(1), value_of(2)).difference
