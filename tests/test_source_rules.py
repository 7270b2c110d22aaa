import msgspec
import pytest
import yaml
from support import failure, grade, item, variant, write_spec

from grader.checks.loading import load_spec
from grader.checks.rules.header import check_header
from grader.checks.rules.syntax_rules import check_rules
from grader.languages import LANGUAGES
from grader.source.facts import file_unit
from grader.source.reading import read_facts
from grader.spec.model import Rules

SPEC = "format: 1\nname: rules\nrubric:\n  - {id: compiles, check: compiles}\n  - {id: rule, points: 1, rules: {%s}}\n"
NO_2D = "ban_variables: [{min_dimensions: 2}]"
NO_FOPEN = "ban_calls: [fopen, open]"
INT_ARRAY = "require_variables: [{type: int, dimensions: 1}]"

# A rule, code that starts on line 2, and the line of the breach: 0 for one with no line, None for none.
CASES = [
    (NO_2D, "int a[2][2];", 2),
    (NO_2D, "typedef int Row[2];\nRow a[2];", 3),
    (NO_2D, "#define GRID(name) int name[2][2]\n\nGRID(a);", 4),
    (NO_2D, "struct s {\nchar a[2][2]; };", 3),
    (NO_2D, "void f(int a[][2]) {}", 2),
    (NO_2D, "f() {\nstatic a[2][2]; }", 3),
    (NO_2D, '/* int a[2][2]; */ char *s = "int a[2][2];";\n#if 0\nint a[2][2];\n#endif', None),
    (NO_2D, "int a[2], b[2]; char *names[2]; int f(void) { return a[b[0]] + names[0][0]; }", None),
    (NO_FOPEN, '#define OPEN fopen\nvoid f(void) {\nOPEN("x", "r"); }', 4),
    (NO_FOPEN, "void *p = fopen;", 2),
    (NO_FOPEN, '#line 1 "other.c"\nvoid *p = fopen;', 1),
    (NO_FOPEN, 'int f(void) { int open = 1; puts("fopen()"); return open; } // fopen()', None),
    (INT_ARRAY, "typedef unsigned Code[4]; Code c;", None),
    (INT_ARRAY, "char c[4]; int *p; typedef int Unused[4];", 0),
    ("require_functions: [f]", "static f(a) int a; { return a; }", None),
    ("require_functions: [f]", "int f(void);", 0),
    ("require_functions: [winnerFound]", "\nint winnerfound(void) { return 0; }", 3),
    ("require_variables: [{name: b, scope: global}]", "void f(void) {\nint b; }", 3),
    ("ban_headers: [string.h]", "\n#include <string.h>", 3),
    ("ban_headers: [string.h]", "#if 0\n#include <string.h>\n#endif", None),
    ("ban_constructs: [goto]", "void f(void) { a:\ngoto a; }", 3),
    ("ban_constructs: [global-variable]", "int f(void);\nint g;", 3),
    (
        "ban_constructs: [recursion]",
        "void g(void); void f(void) { g(); }\nvoid g(void) { f(); }",
        2,
    ),
    ("require_constructs: [recursion]", "void g(void) {} void f(void) { g(); }", 0),
]


@pytest.mark.parametrize(("rule", "code", "line"), CASES)
def test_rule(rule, code, line, tmp_path):
    student = grade(
        write_spec(tmp_path, SPEC % rule), f"#include <stdio.h>\n{code}\nint main(void) {{}}\n"
    )
    assert item(student, "compiles").status == "pass", student.compiler_log
    assert (None if student.score else failure(student, "rule").line) == line


LOOP = "void f(int[] a) {\nfor (int n : a) { } }"
# As above, in a Java class.
JAVA_CASES = [
    (NO_2D, "int[] a[];", 2),
    (NO_2D, "void f() {\nList<ArrayList<Integer>> a; }", 3),
    (NO_2D, 'int[] a; String s = "int[][] b"; // int[][] c;', None),
    (INT_ARRAY, "ArrayList<Integer> a;", None),
    (INT_ARRAY, "char[] a;", 0),
    ("ban_variables: [{dimensions: 1}]", "public static void main(String[] a) { }", None),
    ("ban_calls: [sort]", "void f(int[] a) {\nArrays.sort(a); }", 3),
    ("ban_calls: [Arrays.sort]", "void sort(int[] a) {\njava.util.Arrays.sort(a); }", 3),
    ("ban_calls: [sort]", "void sort() { } void f() { sort(); }", None),
    ("ban_headers: [java.util.HashMap]", "\nObject a = new HashMap<>();", 3),
    ("ban_headers: [java.io]", "\njava.io.File f;", 3),
    ("ban_headers: [java.util.HashMap]", "Scanner in;", None),
    ("ban_constructs: [for]", LOOP, 3),
    ("ban_constructs: [global-variable]", "static final int N = 1; int own;\nstatic int all;", 3),
    ("ban_constructs: [recursion]", "int size(List<Integer> a) { return a.size(); }", None),
    ("require_constructs: [recursion]", "int f(int n) { return n < 1 ? 0 : A.f(n - 1); }", None),
    ("require_functions: [winnerFound]", "\nint winnerfound() { return 0; }", 3),
]


@pytest.mark.parametrize(("rule", "code", "line"), JAVA_CASES)
def test_rule_in_java(rule, code, line):
    source = f"import java.util.*; class A {{\n{code}\n}}".encode()
    facts = read_facts(LANGUAGES["java"].grammar, [file_unit("A.java", source)])
    breaches = check_rules(msgspec.convert(yaml.safe_load(f"{{{rule}}}"), Rules), facts)
    assert next((breach.line for breach in breaches), None) == line


@pytest.mark.parametrize(
    ("name", "source"),
    [
        (
            "a.cpp",
            "#include <algorithm>\n#include <cassert>\n#include <vector>\nusing Row = std::vector<int>;\n"
            "struct S { int mean() { return 1; } };\nint main() { std::vector<Row> a; assert(1);\n"
            "std::sort(a.begin(), a.end());\nfor (auto &row : a) { } }",
        ),
        (
            "a.java",
            "import java.util.*;\n\n\n\nclass A { int mean() { return 1; }\n"
            "public static void main(String[] all) { int[][] a = { };\nArrays.sort(a);\nfor (var row : a) { } } }",
        ),
    ],
)
def test_one_rubric_serves_several_languages(name, source, tmp_path):
    rules = [
        NO_2D,
        "ban_calls: [sort]",
        "ban_constructs: [for]",
        "ban_constructs: [ternary], require_functions: [mean]",
    ]
    rubric = "".join(f"  - {{id: r{n}, rules: {{{rule}}}}}\n" for n, rule in enumerate(rules))
    spec = write_spec(tmp_path, f"format: 1\nname: a\nlanguages: [cpp, java]\nrubric:\n{rubric}")
    lines = [[one.line for one in item.failures] for item in grade(spec, source, name).items]
    assert lines == [[6], [7], [8], []]


def last_fields(purpose):
    return " * Title: Mastermind\n * Purpose:", " *", "\n */", f"\n */\n/* Title: A */\n{purpose}"


@pytest.mark.parametrize(
    ("edits", "complaint"),
    [
        ((" * ", "// ", "/*\n", "", "\n */", ""), None),
        (("Userid:", "USER ID   :", "TA's", "TA\u2019s"), None),
        (("Purpose: Draws", "Purpose:\n * Draws"), None),
        (("/*\n * Matric", "#include <stdio.h>\n/* Matric"), None),
        (("Purpose: Draws", "Purpose:\n * A game: Draws", "Title: ", "Title: Lab - "), None),
        (
            (" * Title: Mastermind\n", "", "\n */", "\n */\n/* Title:           */\n/* Code */"),
            '"Title"',
        ),
        ((" * ", "\xa0*\xa0", "Lab ", "Lab\xa0", ": ", ":\xa0"), None),
        (("Purpose: Draws", "Purpose:\n\n *\n * Draws"), None),
        (
            last_fields("/* Purpose: */\n/*   */\n/* Plays a game, in a line that is longer. */"),
            None,
        ),
        (last_fields("// Purpose:\n//\n// Plays."), None),
        (last_fields("/* Purpose: */\n/*******/\n/* Prototypes */"), 'nothing for "Purpose"'),
        (last_fields("/* Purpose: */\n\n/* Prototypes */"), 'nothing for "Purpose"'),
        (last_fields("/* Purpose:\n*/\n/* Prototypes */"), 'nothing for "Purpose"'),
        (("Mastermind\n", "I\u2019m a moron if I forget to change this.\n"), "skeleton's text"),
        (("Lab: 4", "Lab:"), 'says nothing for "Lab"'),
        (("Number: all", "Number:  99  "), 'skeleton\'s text for "Lab Group Number"'),
        ((" * Title: Mastermind\n", ""), 'lacks "Title"'),
        (("/*\n * Matric", "int early; /* Matric"), "no comment before the code"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_header(edits, complaint, encoding):
    fields = load_spec("mastermind").spec.rubric[-1].rules.header
    source = variant("mastermind", *edits).encode(encoding)
    breaches = list(check_header(fields, source, "m.c", LANGUAGES["c"]))
    assert [complaint in breach.summary for breach in breaches] == [True] * (complaint is not None)
