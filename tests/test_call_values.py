"""Values of calls: those that the student's code builds, and those of any depth or size."""

import pytest
from support import cli, failure, grade, item, need, write
from test_calls import returns, spec_for

from grader.languages.notation import Notation
from grader.languages.values import Value, read_value, value_of, write_value
from grader.output.compare import same_text
from grader.output.values import ValueComparer
from grader.spec.tests import Compare


def verdicts(student):
    assert not student.has_error, [one.detail for one in student.items]
    return {one.id: "cannot tell" if one.is_undecided else one.status for one in student.items}


def sums(names, new=""):
    return {
        name: returns(f"{new}{name}(1, 2).add({new}{name}(3, 4))", f"{new}{name}(4, 6)")
        for name in names
    }


PYTHON_CLASSES = """
import abc, cmath, math
class Plain:
    def __init__(self, x, y): self.x, self.y = x, y
    def add(self, o): return type(self)(self.x + o.x, self.y + o.y)
class Stub:
    def __init__(self, x, y): pass
    def add(self, o): return self
class Shown(abc.ABC):
    def __init__(self, x, y): self.x, self.y = x, y
    def add(self, o): return self
    def __repr__(self): return "Point"
class Half:
    def __init__(self, x, y): self.x = x
    def add(self, o): return Half(self.x + o.x, 0)
class Agreeable(Plain):
    def add(self, o): return self
    def __eq__(self, o): return True
class Polar:
    __slots__ = ("r", "a")
    def __init__(self, x, y): self.r, self.a = cmath.polar(complex(x, y))
    def add(self, o):
        z = cmath.rect(self.r, self.a) + cmath.rect(o.r, o.a)
        return Polar(z.real, z.imag)
class Counting(Plain):
    sums = 0
    def add(self, o):
        made = Plain.add(self, o)
        made.sums = self.sums + 1
        return made
    def __init__(self, x, y): self.x, self.y, self.sums = x, y, 0
class Equal(Counting):
    def __eq__(self, o): return (self.x, self.y) == (o.x, o.y)
class Fraction:
    def __init__(self, n, d): self.n, self.d = n, d
    def add(self, o): return Fraction(self.n * o.d + o.n * self.d, self.d * o.d)
    def __eq__(self, o): return self.n * o.d == o.n * self.d
class Reduced:
    def __init__(self, n, d): self.n, self.d = n // math.gcd(n, d), d // math.gcd(n, d)
def chain(xs): pass
def reverse(head): pass
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
"""


def test_python_classes_of_any_design_pass_and_stubs_do_not(tmp_path):
    wanted = {
        "Plain": "pass",
        "Polar": "pass",
        "Equal": "pass",
        "Stub": "fail",
        "Shown": "fail",
        "Agreeable": "fail",
        "Half": "cannot tell",
        "Counting": "cannot tell",
    }
    calls = sums(wanted) | {
        "unreduced": returns("Fraction(1, 4).add(Fraction(1, 4))", "Fraction(1, 2)"),
        "other-fraction": returns("Fraction(1, 4).add(Fraction(1, 4))", "Fraction(1, 3)"),
        "zero": returns("Reduced(0, 3)", "Reduced(0, 5)"),
        "functions": returns("fib(10)", "fib(9) + fib(8)"),
        "stub-functions": {**returns("reverse(chain([1, 2]))", "chain([2, 1])"), "hidden": True},
        "list": {**returns("chain(xs)", "chain(xs)"), "given": {"xs": {"list": {"range": [0, 9]}}}},
        "in-setup": returns("p.add(p)", "q", "p = Stub(1, 2); q = Stub(2, 4)"),
        "given": {**returns("Stub(n, 1)", "Stub(n, 1)"), "given": {"n": {"range": [0, 9]}}},
    }
    wanted |= dict.fromkeys(("unreduced", "zero", "functions"), "pass")
    wanted |= dict.fromkeys(("other-fraction", "given"), "fail")
    wanted |= dict.fromkeys(("stub-functions", "in-setup", "list"), "cannot tell")
    student = grade(spec_for(tmp_path, "python", calls, hints="none"), PYTHON_CLASSES, "p.py")
    assert verdicts(student) == wanted
    assert "`Stub(4, 6)` keeps none of its values" in failure(student, "Stub").summary
    assert "chain" not in item(student, "stub-functions").detail


JAVA_CLASSES = """
class Stub { int x, y; Stub(int x, int y) { x = x; } Stub add(Stub o) { return this; } }
class Packed { long both; Packed(int x, int y) { both = 1000L * x + y; }
  Packed add(Packed o) { return new Packed(0, (int) (both + o.both)); } }
class Agreeable { int x, y; Agreeable(int a, int b) { x = a; y = b; }
  Agreeable add(Agreeable o) { return this; } public boolean equals(Object o) { return true; } }
class Equal { int x, y, sums; Equal(int a, int b) { x = a; y = b; }
  Equal add(Equal o) { x += o.x; y += o.y; sums++; return this; }
  public boolean equals(Object o) { return o instanceof Equal e && x == e.x && y == e.y; } }
"""
CPP_CLASSES = """
struct Stub { Stub(int, int) {} Stub add(Stub) { return *this; } };
class Packed { long both; public: Packed(int x, int y) : both(1000L * x + y) {}
  Packed add(Packed o) { return Packed(0, both + o.both); } };
struct Base { int x, y; };
struct Agreeable : Base { Agreeable(int a, int b) { x = a; y = b; }
  Agreeable add(Agreeable) { return *this; } bool operator==(const Agreeable &) const { return true; } };
struct Equal { int x, y, sums = 0; Equal(int a, int b) : x(a), y(b) {}
  Equal add(Equal o) { x += o.x; y += o.y; sums++; return *this; }
  bool operator==(const Equal &o) const { return x == o.x && y == o.y; } };
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tool", "language", "name", "source", "new"),
    [
        ("javac", "java", "Stub.java", JAVA_CLASSES, "new "),
        ("g++", "cpp", "p.cpp", CPP_CLASSES, ""),
    ],
    ids=["java", "cpp"],
)
def test_compiled_classes(tool, language, name, source, new, tmp_path):
    need(tool)
    wanted = {"Stub": "fail", "Packed": "pass", "Agreeable": "fail", "Equal": "pass"}
    spec = spec_for(tmp_path, language, sums(wanted, new), hints="none")
    assert verdicts(grade(spec, source, name)) == wanted


def test_c_structs(tmp_path):
    source = """
    typedef struct { int x, y; } Point;
    struct flags { unsigned on : 1; };
    struct either { int tag; union { int whole; float real; }; };
    Point point(int x, int y) { Point p = {0, 0}; return p; }
    struct flags off(void) { return (struct flags){0}; }
    struct either one(void) { return (struct either){1}; }
    """
    calls = {
        "stub": returns("point(1, 2)", "point(1, 2)"),
        "bits": returns("off()", "(struct flags){1}"),
        "union": returns("one()", "(struct either){1, {5}}"),
    }
    student = grade(spec_for(tmp_path, "c", calls, hints="none"), source, "p.c")
    assert verdicts(student) == {"stub": "fail", "bits": "fail", "union": "cannot tell"}


CHAIN = """
class Node:
    def __init__(self, value, next): self.value, self.next = value, next
def chain(n, last):
    head = Node(last, None)
    for value in range(n): head = Node(value, head)
    return head
def ring(back):
    head = chain(2, 0)
    head.next.next.next = head.next if back else head
    return head
def right(n): return chain(n, 7)
def wrong(n): return chain(n, WRONG_LAST)
def right_ring(): return ring(0)
def wrong_ring(): return ring(WRONG_LAST == 8)
"""
C_CHAIN = """#include <stdlib.h>
typedef struct Node { struct Node *next; int value; } Node;
Node *node(int v, Node *next) { Node *n = (Node *)malloc(sizeof *n); n->value = v; n->next = next; return n; }
Node *chain(int n, int last) { Node *h = node(last, 0); for (int v = 0; v < n; v++) h = node(v, h); return h; }
Node *ring(int back) { Node *h = chain(2, 0); h->next->next->next = back ? h->next : h; return h; }
Node *right(int n) { return chain(n, 7); }
Node *wrong(int n) { return chain(n, 8); }
Node *right_ring(void) { return ring(0); }
Node *wrong_ring(void) { return ring(1); }
"""
JAVA_CHAIN = """class Node { int value; Node next; Node(int v, Node n) { value = v; next = n; }
static Node chain(int n, int last) { Node h = new Node(last, null); for (int v = 0; v < n; v++) h = new Node(v, h); return h; }
static Node ring(boolean back) { Node h = chain(2, 0); h.next.next.next = back ? h.next : h; return h; }
static Node right(int n) { return chain(n, 7); }
static Node wrong(int n) { return chain(n, 8); }
static Node right_ring() { return ring(false); }
static Node wrong_ring() { return ring(true); }
}"""
CHAINS = {
    "p.py": ("python", "python3", CHAIN.replace("WRONG_LAST", "8")),
    "p.c": ("c", "gcc", C_CHAIN),
    "p.cpp": ("cpp", "g++", C_CHAIN),
    "Node.java": ("java", "javac", JAVA_CHAIN),
}


@pytest.mark.slow_but_one_in(4)
@pytest.mark.parametrize("name", CHAINS)
def test_a_long_list_is_compared_to_its_end(name, tmp_path):
    language, tool, source = CHAINS[name]
    need(tool)
    write(tmp_path / "spec/r.py", CHAIN.replace("WRONG_LAST", "7"))
    names = ["right(3000)", "wrong(3000)", "right_ring()", "wrong_ring()"]
    calls = {one.partition("(")[0]: {"call": one} for one in names}
    spec = spec_for(tmp_path, "any", calls, reference="r.py", hints="none", limits={})
    languages = ", ".join({language, "python"})
    write(spec, spec.read_text().replace("language: any", f"languages: [{languages}]"))
    if language == "python":  # A students' copy has the value recorded.
        assert cli("publish", spec, tmp_path / "copy").returncode == 0
        spec = tmp_path / "copy"
    student = grade(spec, source, name)
    assert verdicts(student) == {one: "pass" if "right" in one else "fail" for one in calls}
    assert "3,001 objects deep, it has 8 in place of 7." in failure(student, "wrong").summary


@pytest.mark.slow
def test_a_chain_too_long_for_the_stack_is_not_called_wrong(tmp_path):
    calls = {"long": returns("right(60000)", "chain(60000, 7)")}
    memory = [{"id": "memory", "points": 1, "check": "memory"}]
    spec = spec_for(tmp_path, "cpp", calls, rubric=memory, hints="none", limits={})
    assert verdicts(grade(spec, C_CHAIN, "p.cpp")) == {"long": "cannot tell", "memory": "pass"}


def test_check_takes_a_whole_number_of_any_length(tmp_path):
    spec = spec_for(tmp_path, "python", {"a": returns("f()", "9" * 5000)})
    write(tmp_path / "p.py", f"def f(): return {'9' * 5000}")
    assert cli("check", spec, tmp_path / "p.py").returncode == 0


def test_python_values_of_any_size(tmp_path):
    digits = "1" + "0" * 5000
    source = f"BIG = {digits}\ndef f(n): return BIG + n\ndef g(n): return list(range(n))"
    calls = {
        "literal": returns("f(0)", digits),
        "worked-out": returns("f(1)", "10 ** 5000 + 1"),
        "printed": {"call": "print(f(0))", "prints": digits + "\n"},
        "last-digit": returns("f(1)", digits),
        "infinite": returns("float('inf')", digits),
        "tiny": returns("0.0", "1.6e-19"),
        "rounded-zero": returns("0.1 + 0.2 - 0.3", "0"),
        "long": returns("g(20000)", "[*range(20000)]"),
        "too-long": returns("'x' * 5_000_000", "'xx' * 2_500_000"),
    }
    student = grade(spec_for(tmp_path, "python", calls, limits={}), source, "p.py")
    others = dict.fromkeys(("last-digit", "infinite", "tiny"), "fail") | {"too-long": "cannot tell"}
    assert verdicts(student) == dict.fromkeys(calls, "pass") | others


def test_a_tolerance_sees_the_last_of_many_digits():
    assert not same_text("9" * 6000 + "1", "9" * 6000 + "5", Compare(tolerance=0.1))


def an_object(name="Node", **fields):
    items = (Value("field", key, (value_of(one),)) for key, one in fields.items())
    return Value("object", name, tuple(items))


@pytest.mark.parametrize(
    ("actual", "due", "verdict"),
    [
        (an_object(value=1, next=None, cache=5), an_object(value=1, next=None), "same"),
        (an_object(data=1, next=None), an_object(value=1, next=None), "same"),
        (an_object(data=1, next=2), an_object(value=1, next=None), "wrong"),
        (an_object(minutes=90), an_object(h=1, m=30), "cannot tell"),
        (an_object(), an_object(h=1, m=30), "wrong"),
        (an_object("Cell", value=1), an_object(value=1), "cannot tell"),
        (an_object(next=None, value=1), Notation().parse("{1, NULL}"), "cannot tell"),
        (an_object(next=None, value=2), Notation().parse("{1, NULL}"), "wrong"),
        (Value("unread", "a pointer"), value_of([1]), "cannot tell"),
        (Value("opaque", "a generator"), value_of([1]), "wrong"),
        (an_object(value=1), read_value('["other","..."]'), "cannot tell"),
        (value_of({n + 0.0 for n in range(999)}), value_of({*range(999)}), "same"),
    ],
)
def test_a_design_that_was_the_students_choice_is_never_called_wrong(actual, due, verdict):
    result = ValueComparer(Compare()).compare(read_value(write_value(actual)), due)
    assert (
        "wrong" if result.difference else "cannot tell" if result.why_undecided else "same"
    ) == verdict


@pytest.mark.parametrize("text", ["", "]]", '["list","",[', '["null"]["null"]', '["whole","x"]'])
def test_a_garbled_value_is_none(text):
    assert read_value(text) is None


def test_what_may_be_right_beside_the_references_value_is_left_undecided(tmp_path):
    right = """
def energy(volts): return 1.6e-19 * volts
def charge(n): return 1.6e-19 * n
def rest(x): return x + 0.2 - 0.3
class Stack:
    def __init__(self, items): self.items, self.top = items, len(items)
class Point:
    def __init__(self, x): self.x = x
class Pile:
    def __init__(self, each): self.each = each
class Node:
    def __init__(self, value, next=None): self.value, self.next = value, next
class Chain:
    def __init__(self, value): self.head = Node(value)
class Queue:
    def __init__(self, item): self.slots = [item]
"""
    write(tmp_path / "spec/r.py", right)
    source = right.replace("* volts", "/ volts").replace("1.6e-19 * n", "n * 16 / 1e20")
    source = source.replace("x + 0.2 - 0.3", "x - 0.1").replace("len(items)", "len(items) - 1")
    source = source.replace("= each", "= each[::-1]").replace(
        " = [item]", ", self.end = [item, None], 1"
    )
    source = source.replace("= Node(value)", "= Node(None, Node(value))")
    wanted = {
        "energy(2)": "cannot tell",
        "charge(3)": "pass",
        "rest(0.1)": "cannot tell",
        "rest(1)": "pass",
        "Stack([7])": "cannot tell",
        "Point(1)": "fail",
        "Point(0).x": "pass",
        "(Stack([7]), Point(1))": "fail",
        "Pile([70, 80])": "cannot tell",
        "Queue(7)": "cannot tell",
        "Chain(7)": "cannot tell",
    }
    calls = {f"c{at}": {"call": call} for at, call in enumerate(wanted)}
    spec = spec_for(tmp_path, "python", calls, reference="r.py")
    student = grade(spec, source.replace("self.x = x", "self.x = -x"), "p.py")
    assert dict(zip(wanted, verdicts(student).values(), strict=True)) == wanted


def test_the_fields_of_a_provided_class_have_one_meaning(tmp_path):
    write(tmp_path / "spec/box.py", "class Box:\n    def __init__(self, n): self.n = n\n")
    right = "from box import Box\ndef pack(n): return Box(n)\n"
    write(tmp_path / "spec/r.py", right)
    calls = {"a": {"call": "pack(1)"}}
    spec = spec_for(tmp_path, "python", calls, reference="r.py", build={"provided": ["box.py"]})
    assert verdicts(grade(spec, right.replace("Box(n)", "Box(-n)"), "p.py")) == {"a": "fail"}
