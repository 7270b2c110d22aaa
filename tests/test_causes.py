"""The common mistakes: each is named on its line, with the run's values, and never of an innocent one.

Each example is a function that gives a wrong answer. A language's examples are one program, so
that it is built once. `HERE` marks the line. An innocent example has the shape of a mistake, but is
wrong for another reason.
"""

import json
from typing import NamedTuple

import pytest
from support import explained, failure, slow_case, write_spec

from grader.explain.causes.table import MISTAKES
from grader.report.topics import topic_of_cause


class Example(NamedTuple):
    cause: str | None
    body: str
    due: str
    says: str = ""
    typed: str = ""
    before: str = ""


def innocent(body, due, typed="", before=""):
    return Example(None, body, due, "", typed, before)


SHOW = '\nprintf("%d\\n", n);'
C = [
    Example("scanf-code", 'double x = 0;\nscanf("%f", &x); HERE\nprintf("%.1f\\n", x);', "2.5", "Use %lf", "2.5"),
    Example("scanf-address", 'int n = 0;\nscanf("%d", n); HERE' + SHOW, "4", "`&n`", "4"),
    Example("scanf-text", 'int m, n;\nscanf("%d,%d", &m, &n); HERE' + SHOW, "4", 'nothing in `n`', "3 4"),
    Example("printf-code", 'int n = 3;\nprintf("%.1f\\n", n); HERE', "3.0", "`n` is an int"),
    Example("leftover-line-break", 'int n; char c;\nscanf("%d", &n);\nscanf("%c", &c); HERE\nn += c;' + SHOW, "98", "`c` becomes '\\n'", "1\na"),
    Example("empty-body", "int n = 1;\nif (n > 5); HERE\nn = 5;" + SHOW, "1", "test is false"),
    Example("empty-body", "int n = 0, i;\nfor (i = 0; i < 3; i++); HERE\n{ n += 2; }" + SHOW, "6", "after this loop"),
    Example("assignment-as-test", "int n = 1;\nif (n = 5) HERE\nn++;" + SHOW, "1", "from 1 to 5"),
    Example("chained-comparison", "int a = 4, b = 4, c = 4, n = 0;\nif (a == b == c) HERE\nn = 1;" + SHOW, "1", "1 == 4"),
    Example("bare-alternative", "int n = 7;\nif (n == 1 || 2) HERE\nn = 0;" + SHOW, "7", "`n` is 7"),
    Example("quoted-variable", "int n = 0; char x = 'B';\nif ('x' < 'a') HERE\nn = 1;" + SHOW, "1", "variable `x`"),
    Example("strings-compared", 'int n = 0; char s[] = "yes";\nif (s == "yes") HERE\nn = 1;' + SHOW, "1", 'hold "yes"'),
    Example("counter-shared", "int n = 0, i;\nfor (i = 0; i < 2; i++)\nfor (i = 0; i < 3; i++) HERE\nn++;" + SHOW, "6", "counts with `i`"),
    Example("index-outside", "int m[2][3] = {{1, 2, 3}, {4, 5, 6}}, n = 0, i;\nfor (i = 0; i <= 3; i++)\nn += m[0][i]; HERE" + SHOW, "6", "place 3, but `m[0]` has places 0 to 2"),
    Example("index-outside", "int k = 12, a[k], i;\nfor (i = 1; i <= k; i++) a[i] = i; HERE\nint n = a[0];" + SHOW, "1", "stores in place 12"),
    Example("size-of-parameter", "int a[5] = {0}, n = length(a);" + SHOW, "5", "of a pointer", before="int length(int a[]) {\nreturn sizeof(a) / sizeof(a[0]); HERE\n}"),
    Example("line-break-kept", 'char s[9]; int n = 0;\nfgets(s, 9, stdin);\nif (strcmp(s, "yes") == 0) HERE\nn = 1;' + SHOW, "1", 'is "yes\\n"', "yes"),
    Example("string-not-ended", "char s[9];\ns[0] = 'o'; s[1] = 'k';\nputs(s); HERE", "ok", "in place 2"),
    Example("result-dropped", "int n = 4;\ntwice(n); HERE" + SHOW, "8", "returns 8", before="int twice(int k) { return 2 * k; }"),
    Example("shadowed", "int n = 0;\nif (n < 1) {\nint n = 5; HERE\n}" + SHOW, "5", "a new `n`"),
    Example("parameter-changed", "int n = 4;\nclear(n);" + SHOW, "0", "`k` becomes 0", before="void clear(int k) {\nk = 0; HERE\n}"),
    Example("parameter-changed", "struct P p = {1};\nmove(p);\nint n = p.x;" + SHOW, "2", "`q.x` becomes 2", before="struct P { int x; };\nvoid move(struct P q) {\nq.x = 2; HERE\n}"),
    Example("swap-overwrites", "int m = 1, n = 2;\nm = n;\nn = m; HERE" + SHOW, "1", "the 1 in `m`"),
    Example("missing-break", "int n = 1;\nswitch (n) {\ncase 1: n = 10; HERE\ncase 2: n = 20;\n}" + SHOW, "10", "next case"),
    Example("caret-for-power", "int n = 5;\nn = n ^ 2; HERE" + SHOW, "25", "gives 7"),
    Example("whole-division", 'int sum = 7, n = 2;\ndouble mean = sum / n; HERE\nprintf("%.1f\\n", mean);', "3.5", "gives 3, not 3.5"),
    Example("whole-abs", 'double x = -2.5;\nx = abs(x); HERE\nprintf("%.1f\\n", x);', "2.5", "gives 2, not 2.5"),
    Example("fraction-stored", 'double x = 1.25;\nint n = x * 2; HERE\nprintf("%.1f\\n", 1.0 * n);', "2.5", "is 2.5"),
    Example("place-never-set", "int a[9], n = 0, i;\nfor (i = 0; i < 3; i++) a[i] = i;\nfor (i = 0; i <= 3; i++)\nn += a[i]; HERE" + SHOW, "3", "only places 0 to 2"),
    Example("no-branch-sets", "int a = 1, b = 1, n;\nif (a < b) n = a; HERE\nif (b < a) n = b;" + SHOW, "1", "no condition leads there"),
    Example("ends-without-return", "int n = sign(0);" + SHOW, "77", "`sign`", before="int sign(int k) {\nif (k > 0) return 1; HERE\n}"),
    Example("overflow", "char c = 'z';\nc = c + 13; HERE\nint n = c;" + SHOW, "135", "`c` becomes -121"),
    Example("overflow", 'int n = 100000;\nlong big = n * n; HERE\nprintf("%ld\\n", big);', "10000000000", "at most 2147483647"),
    Example("zero-by-zero", 'double x = 0;\nx = x / x; HERE\nprintf("%.0f\\n", x + 1);', "1", "0 by 0"),
    Example("reals-compared", "float x = 0.1; int n = 0;\nif (x == 0.1) HERE\nn = 1;" + SHOW, "1", "and 0.1."),
    Example("same-either-way", "int n = 1;\nif (n != 1 || n != 2) HERE\nn = 0;" + SHOW, "1", "whatever `n` is"),
    Example("counter-not-moved", "int a[2] = {1, 2}, n = 0, i = 0, k;\nfor (k = 0; k < 2; i++) HERE\nn += a[0] / (3 - i);" + SHOW, "3", "Nothing in it changes `k`"),
    Example("string-ends-early", 'char s[] = "ab", r[9] = "";\nfor (int i = 2; i >= 0; i--)\nr[2 - i] = s[i]; HERE\nprintf("[%s]\\n", r);', "[ba]", "in `s[2]` to `r[0]`"),
    Example("swapped-back", "int a[2] = {1, 2}, n;\nfor (int i = 0; i < 2; i++) {\nn = a[i];\na[i] = a[1 - i]; HERE\na[1 - i] = n;\n}\nn = a[0];" + SHOW, "2", "second time"),
    Example("copy-spreads", "int a[3] = {1, 2, 3};\nfor (int i = 1; i < 3; i++)\na[i] = a[i - 1]; HERE\nint n = a[2];" + SHOW, "2", "the 2 in `a[1]`"),
    Example("field-swapped", 'struct R r[2] = {{7, 1}, {8, 2}};\nint t = r[0].mark;\nr[0].mark = r[1].mark; HERE\nr[1].mark = t;\nprintf("%d\\n", r[0].id);', "8", "its own `id`", before="struct R { int id, mark; };"),
    Example("last-round-decides", "int n = 0;\nfor (int d = 2; d < 5; d++)\nif (9 % d == 0)\nn = 0;\nelse\nn = 1; HERE" + SHOW, "0", "set `n` to 0"),
    Example("line-cut", 'char s[4];\nfgets(s, sizeof s, stdin); HERE\nputs(s);', "hello", 'leaves out "lo"', "hello"),
    Example("read-fails", 'int n = 0, k = 0;\nfor (int i = 0; i <= 2; i++) { HERE\nscanf("%d", &k);\nn += k;\n}' + SHOW, "7", "In round 3", "3 4"),
    Example("end-mark-used", 'int n = 0, k = 0;\nwhile (k != -1) {\nscanf("%d", &k);\nn += k; HERE\n}' + SHOW, "7", "`k` is -1", "3 4 -1"),
    Example("use-after-free", "int *p = malloc(4), n;\n*p = 5;\nfree(p);\nn = *p == 5; HERE" + SHOW, "1", "has freed what `p`"),
    Example("string-shared", 'char s[9], *first;\nscanf("%s", s);\nfirst = s; HERE\nscanf("%s", s);\nputs(first);', "ant", 'both are "bee"', "ant bee"),
    Example("strings-compared", 'struct { char a[4], b[4]; } r = {"zoo", "ant"}; int n = 0;\nif (r.a < r.b) HERE\nn = 1;' + SHOW, "0", '"zoo" and "ant"'),
    Example("counter-shared", "int n = 0;\nfor (at = 0; at < 2; at++)\nn += three();" + SHOW, "6", "same global `at`", before="int at;\nint three(void) {\nint k = 0;\nfor (at = 0; at < 3; at++) k++; HERE\nreturn k;\n}"),
    Example("endless-recursion", "int n = halves(0);" + SHOW, "0", "`halves(0)`, `halves(0)`", before="int halves(int k) {\nif (k == 1) return 0; HERE\nreturn 1 + halves(k / 2);\n}"),
    innocent('int n = 0, k = 0;\nwhile (k != -1) {\nscanf("%d", &k);\nn += k;\n}\nn = n + 1;' + SHOW, "8", "3 4 -1"),
    innocent('int n = 0, k;\nwhile (scanf("%d", &k) == 1) n += k;' + SHOW, "8", "3 4"),
    innocent("int a[9] = {1, 2}, b[9], up[9];\nb[0] = 1; b[1] = 2; up[0] = 0;\nfor (int i = 0; i < 2; i++)\nif (b[i + 1] > a[i]) up[i + 1] = up[i] + 1;\nelse up[i + 1] = 0;\nint n = up[1];" + SHOW, "5"),
    innocent("int a[3] = {1, 2, 3};\nfor (int i = 2; i > 0; i--)\na[i] = a[i - 1];\nint n = a[2];" + SHOW, "5"),
    innocent("int a[3] = {1, 0, 0};\nfor (int i = 1; i < 3; i++) {\na[i] = a[i - 1];\nif (i > 1) a[i]++;\n}\nint n = a[2];" + SHOW, "5"),
    innocent("int n = 0, words = 0;\nfor (int d = 2; d < 5; d++) {\nwords += n;\nif (d == 3) n = 0;\nelse n = 1;\n}" + SHOW, "0"),
    innocent("int n = 1, m = 1;\nif (n != 1 || m != 2) n = 0;" + SHOW, "1"),
    innocent('struct { char name[5]; int age; } p[3];\nfor (int i = 0; i < 2; i++)\nscanf("%s %d", p[i].name, &p[i].age);\nint n = p[1].age;' + SHOW, "9", "al 7 bo 8"),
    innocent("struct { int age; } p[3];\nfor (int i = 0; i < 2; i++)\np[i].age = i;\nint n = p[1].age;" + SHOW, "9"),
    innocent("int n = 7;\nn = n / 2 + 1;" + SHOW, "3"),
    innocent('int n = 7;\ndouble unused = n / 2;\nprintf("%.1f\\n", n * 1.0);', "7.5"),
    innocent("int n = 1, a = 1, b = 1;\nif (a == b == n) n = 4;" + SHOW, "5"),
    innocent("int n;\nfor (n = 0; n < 3; n++);" + SHOW, "4"),
    innocent("int n = 2.5 + 0.25;" + SHOW, "3"),
    innocent("int n = 0;\nswitch (n) {\ncase 0: n += 1;\ncase 1: n += 2;\n}" + SHOW, "4"),
    innocent("int a[3] = {1, 2, 3}, n = 0;\nwhile (n < 3 && a[n] > 0) n++;" + SHOW, "2"),
    innocent("int k = 3, a[k], n;\na[k] = 5;\nn = a[k] + 1;" + SHOW, "5"),
    innocent("int a[2], n = 0, i;\nfor (i = 0; i < 2; i++) {\nn += a[i];\na[i] = 1;\n}" + SHOW, "0"),
    innocent("char s[9];\ns[0] = 'o'; s[1] = 0;\nputs(s);", "ok"),
]  # fmt: skip
PYTHON = [
    Example("in-place-result", "xs = [2, 1]\nxs = xs.sort() HERE\nprint(xs)", "[1, 2]", "`xs` becomes None"),
    Example("result-dropped", "s = 'a1'\ns.replace('1', '2') HERE\nprint(s)", "a2", "`s` stays"),
    Example("result-dropped", "print(gcd(13, 21))", "1", "nothing keeps", before="def gcd(a, b):\n if b == 0: return a\n gcd(b, a % b) HERE"),
    Example("list-shrinks", "xs = [-1, -2, 3]\nfor x in xs:\n if x < 0:\n  xs.remove(x) HERE\nprint(xs)", "[3]", "skips -2"),
    Example("list-shrinks", "xs = [-1, 2, 3]\nfor i in range(len(xs)):\n if xs[i] < 0:\n  del xs[i] HERE\nprint(xs)", "[2, 3]", "goes past its end"),
    Example("list-shrinks", "xs, n = [3, 2, 1], 0\nfor x in xs:\n xs.pop() HERE\n n += 1\nprint(n)", "3", "one round fewer"),
    Example("method-not-called", "xs = [2, 1]\nxs.sort HERE\nprint(xs)", "[1, 2]", "stays [2, 1]"),
    Example("result-dropped", "xs = [2, -1]\nsorted(xs, key=lambda x: abs(x)) HERE\nprint(xs)", "[-1, 2]", "`xs` stays"),
    Example("list-shared", "xs = [1]\nys = xs HERE\nys.append(2)\nprint(len(xs), len(ys))", "1 2", "changes `xs` too"),
    Example("rows-shared", "rows = [[0] * 2] * 2 HERE\nrows[0][0] = 1\nprint(rows)", "[[1, 0], [0, 0]]", "one list"),
    Example("rows-shared", "rows, row = [], []\nfor i in range(2):\n row.append(i)\n rows.append(row) HERE\nprint(rows)", "[[0], [0, 1]]", "2 places of `rows`"),
    Example("endless-recursion", "print(down(3))", "2", "`down(1)`, `down(-1)`", before="def down(k):\n if k == 0: return 0 HERE\n return 1 + down(k - 2)"),
    Example("read-fails", "input()\nprint(input()) HERE", "a", "has run out", "a"),
    innocent("print(deep(10**7))", "10000000", before="def deep(k):\n if k == 0: return 0\n return 1 + deep(k - 1)"),
    Example("one-round", "print(find([1, 2]))", "1", "first round", before="def find(xs):\n for x in xs:\n  if x == 2: return 1\n  else: return 0 HERE"),
    Example("bare-alternative", "s, n = 'q', 0\nif s == 'a' or 'e': HERE\n n = 1\nprint(n)", "0", "`s` is 'q'"),
    Example("ends-without-return", "print(sign(0))", "0", "gives None", before="def sign(k):\n if k > 0: return 1 HERE"),
    Example("shadowed", "reset()\nprint(total)", "0", "a new `total`", before="total = 3\ndef reset():\n total = 0 HERE"),
    innocent("xs = [-1, -2, 3]\nfor x in xs[:]:\n if x < 0:\n  xs.remove(x)\nprint(xs)", "[4]"),
    innocent("xs, i = [-1, 2], 0\nwhile i < len(xs):\n if xs[i] < 0: xs.pop(i)\n else: i += 1\nprint(xs)", "[4]"),
    innocent("xs = [1]\nys = xs\nys.append(2)\nprint(ys)", "[1, 3]"),
    Example("item-is-copy", "xs = [1, 2]\nfor x in xs:\n x = 2 * x HERE\nprint(xs)", "[2, 4]", "in `xs` stays"),
    Example("swapped-back", "xs = [1, 2]\nfor i in range(2):\n xs[i], xs[1 - i] = xs[1 - i], xs[i] HERE\nprint(xs)", "[2, 1]", "second time"),
    innocent("xs, ys = [1, 2], []\nfor x in xs:\n x = 2 * x\n ys.append(x)\nprint(xs + ys)", "[2]"),
    innocent("xs = [[1], [2]]\nfor x in xs:\n x += [0]\nprint(xs)", "[2]"),
    innocent("xs = [1, 2]\nxs.pop()\nprint(xs)", "[2]"),
]  # fmt: skip
OUT = "\nSystem.out.println(n);"
JAVA = [
    Example("strings-compared", 'String s = in.next(); int n = 0;\nif (s == "yes") HERE\nn = 1;' + OUT, "1", 'hold "yes"', "yes"),
    Example("leftover-line-break", "in.nextInt();\nString n = in.nextLine(); HERE\nSystem.out.println(n.length());", "3", '`n` becomes ""', "1\nAnn"),
    Example("list-shrinks", "var n = new ArrayList<>(List.of(-1, -2, 3));\nfor (int i = 0; i < n.size(); i++)\nif (n.get(i) < 0)\nn.remove(i); HERE" + OUT, "[3]", "skips -2"),
    Example("whole-division", "int a = 1;\ndouble n = a / 2; HERE" + OUT, "0.5", "not 0.5"),
    innocent("var n = new ArrayList<>(List.of(-1, -2, 3));\nfor (int i = 0; i < n.size(); i++)\nif (n.get(i) < 0)\nn.remove(i--);" + OUT, "[4]"),
]  # fmt: skip
CPP = [
    Example("list-shrinks", "vector<int> v = {-1, -2, 3};\nfor (int i = 0; i < v.size(); i++)\nif (v[i] < 0)\nv.erase(v.begin() + i); HERE\ncout << v.size() << endl;", "1", "skips -2"),
    Example("leftover-line-break", "int n; string s;\ncin >> n;\ngetline(cin, s); HERE\ncout << s.size() << endl;", "3", '`s` becomes ""', "1\nAnn"),
    Example("item-is-copy", "vector<int> v = {1};\nfor (int x : v)\nx++; HERE\ncout << v[0] << endl;", "2", "in `v` stays"),
    Example("item-is-copy", "vector<int> v = {1};\nfor (int x : v)\nif (x > 0) x++; HERE\nelse x--;\nfor (int x : v) cout << x << endl;", "2", "in `v` stays"),
    innocent("vector<int> v = {1};\nfor (int &x : v)\nx++;\ncout << v[0] << endl;", "3"),
    innocent("int n = 4;\nclear(n);\ncout << n << endl;", "1", before="void clear(int &k) {\nk = 0;\n}"),
]  # fmt: skip


def functions(examples, head="void"):
    return "".join(f"{o.before}\n{head} f{n}() {{\n{o.body}\n}}\n" for n, o in enumerate(examples))


def choice(examples):
    return "".join(f"if (which == {n}) f{n}();\n" for n in range(len(examples)))


def c_program(examples):
    main = (
        f"int main(int count, char **words) {{ int which = atoi(words[1]);\n{choice(examples)}}}\n"
    )
    return (
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
        + functions(examples)
        + main
    )


def cpp_program(examples):
    return "#include <iostream>\n#include <vector>\nusing namespace std;\n" + c_program(examples)


def java_program(examples):
    start = "import java.util.*;\nclass Main { static Scanner in = new Scanner(System.in);\n"
    main = "public static void main(String[] words) { int which = Integer.parseInt(words[0]);\n"
    return start + functions(examples, "static void") + main + choice(examples) + "} }\n"


def python_program(examples):
    bodies = [one.body.replace("\n", "\n ") for one in examples]
    parts = (f"{o.before}\ndef f{n}():\n {bodies[n]}\n" for n, o in enumerate(examples))
    return "import sys\n" + "".join(parts) + "globals()['f' + sys.argv[1]]()\n"


PROGRAMS = {
    "c": (C, c_program, "main.c"),
    "cpp": (CPP, cpp_program, "main.cpp"),
    "java": (JAVA, java_program, "Main.java"),
    "python": (PYTHON, python_program, "main.py"),
}


@pytest.mark.parametrize("language", ["c", "python", slow_case("cpp"), slow_case("java")])
def test_each_mistake_is_named_on_its_line_and_no_other_is(language, tmp_path):
    examples, program, file = PROGRAMS[language]
    source = program(examples)
    marked = iter(n for n, line in enumerate(source.split("\n"), 1) if line.endswith(" HERE"))
    games = [
        {"name": f"t{n}", "item": f"t{n}", "arguments": [str(n)], "input": f"{o.typed}\n", "output": f"{o.due}\n"}
        for n, o in enumerate(examples)
    ]  # fmt: skip
    rubric = [{"id": game["item"], "points": 1} for game in games]
    spec = {"format": 1, "name": "causes", "language": language, "rubric": rubric, "games": games}
    student = explained(
        write_spec(tmp_path, json.dumps({**spec, "hints": "none"})),
        source.replace(" HERE", ""),
        file,
    )
    said, due = [], []
    for n, one in enumerate(examples):
        found = failure(student, f"t{n}")
        named = [
            (found.cause.id, place.line, one.says if one.says in place.text else place.text)
            for place in found.places
            if place.kind == "cause"
        ]
        said.append((n, named))
        due.append((n, [(one.cause, next(marked), one.says)] if one.cause else []))
    assert [one for one in said if one not in due] == [one for one in due if one not in said]


COMPARED = [
    Example("input-left", 'for (i = 1; i < n; i++) scanf("%d", &a[i]); HERE\nk = a[n - 1];', "", 'goes on with "5"'),
    Example("place-not-filled", 'for (i = 0; i < n; i++) scanf("%d", &a[i]);\nk = a[n ? n : 0]; HERE', "", "only into places 0 to 1"),
    Example("index-outside", 'for (i = 0; i < n; i++) { scanf("%d", &k); a[k - 9] = k; } HERE\nk = 0;\nfor (i = 0; i < 9; i++) k += a[i];', "", "place -5"),
]  # fmt: skip


@pytest.mark.parametrize("one", COMPARED, ids=lambda one: one.cause)
def test_what_can_be_harmless_is_named_if_no_passing_test_does_it(one, tmp_path):
    tests = {"2\n4 5\n": "5", "3\n4 5 6\n": "6", "0\n": "0"}
    games = [
        {"name": f"t{n}", "item": f"t{n}", "input": typed, "output": f"{due}\n"}
        for n, (typed, due) in enumerate(tests.items())
    ]
    rubric = [{"id": game["item"], "points": 1} for game in games]
    spec = {"format": 1, "name": "last", "language": "c", "hints": "none", "rubric": rubric, "games": games}  # fmt: skip
    start = '#include <stdio.h>\nint room[99], a[9], n, i, k;\nint main() { scanf("%d", &n);\n'
    source = start + one.body + '\nprintf("%d\\n", n ? k : 0); }\n'
    student = explained(
        write_spec(tmp_path, json.dumps(spec)), source.replace(" HERE", ""), "main.c"
    )
    found = failure(student, "t0")
    line = source[: source.index(" HERE")].count("\n") + 1
    assert (found.cause.id, found.places[0].line) == (one.cause, line)
    assert one.says in found.places[0].text


def test_what_just_the_failing_inputs_have_is_told_unless_it_may_be_chance(tmp_path):
    def told(lists):
        calls = [
            {"item": f"t{n}", "call": f"largest({xs})", "returns": str(max(xs))}
            for n, xs in enumerate(lists)
        ]
        rubric = [{"id": one["item"], "points": 1} for one in calls]
        spec = {"format": 1, "name": "largest", "language": "python", "hints": "none", "rubric": rubric, "calls": calls}  # fmt: skip
        source = "def largest(xs):\n    return max([0, *xs])\n"
        student = explained(
            write_spec(tmp_path / str(len(lists)), json.dumps(spec)), source, "main.py"
        )
        return failure(student, "t0").shared_input

    lists = [[-1, -2], [3, -1], [-7], [2], [1, 2, 3], [0, 5], [4, 4], [-3, -9, -4]]
    assert told(lists) == (
        "In each of the 3 public tests of `largest` that fail, `xs` has only negative numbers. "
        "That is so in none that passes."
    )
    assert told(lists[:2]) == ""


def test_every_mistake_has_an_example_and_a_topic():
    assert [one.id for one in MISTAKES if not topic_of_cause(one.id)] == []
    shown = {one.cause for examples, *_ in PROGRAMS.values() for one in examples}
    shown |= {one.cause for one in COMPARED}
    assert shown - {None} == {one.id for one in MISTAKES}


def test_a_named_mistake_takes_the_place_of_general_advice_on_an_error(tmp_path):
    spec = {
        "format": 1,
        "name": "causes",
        "language": "python",
        "hints": "none",
        "rubric": [{"id": "least", "points": 1}],
        "calls": [{"item": "least", "call": "least([2, 1])", "returns": "1"}],
    }
    source = "def least(xs):\n    xs = xs.sort()\n    return xs[0]\n"
    found = failure(explained(write_spec(tmp_path, json.dumps(spec)), source, "main.py"), "least")
    assert found.cause.id == "in-place-result"
    assert {one.kind: one.line for one in found.places} == {"cause": 2, "crash": 3}
