"""Java 25 and C23: on the toolchains that have them, and on those that do not.

GRADER_JDK25 and GRADER_GCC15 each name a folder with such a toolchain in its `bin`.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest
from support import HEADERS, ROOT, built, cli, need, students_in, write, write_spec

from grader.referee import Chance, Game

GAMES = """\
format: 1
name: double
language: %s
rubric:
  - {id: compiles, check: compiles, gate: true}
  - {id: doubles, points: 10}
games:
  - {name: three, item: doubles, transcript: "n? <<3>>\\n6\\n"}
  - {name: five, item: doubles, transcript: "n? <<5>>\\n10\\n"}
  - {name: nine, item: doubles, transcript: "n? <<9>>\\n18\\n"}
"""
JAVA_GAMES, C_GAMES = GAMES % "java", GAMES % "c"
ASKS = 'int n = Integer.parseInt(IO.readln("n? "));'
COMPACT = f"void main() {{\n    {ASKS}\n    IO.println(2 * n);\n}}\n"
SCANS = (
    'System.out.print("n? "); System.out.println(2 * new java.util.Scanner(System.in).nextInt());'
)
SIMPLE_JAVA = {
    "compact/Twice.java": COMPACT,
    "renamed/2 my-twice (1).java": COMPACT,
    "public-member/Twice.java": "public record Pair(int a) {}\n" + COMPACT,
    "instance/Twice.java": f"class Twice {{ void main() {{ {SCANS} }} }}",
    "module/Twice.java": f"import module java.base;\nclass Twice {{ public static void main(String[] a) {{ {SCANS} }} }}",
    "io/Twice.java": f"class Twice {{ public static void main(String[] a) {{\n{ASKS}\nIO.println(2 * n); }} }}",
}
NEWER_JAVA = {
    "terminal/Twice.java": "Object own = FileDescriptor.in;\n" + COMPACT,
    "private-main/Twice.java": "private void main(String[] a) {}\n" + COMPACT,
    "helper-main/Other.java": f"class A {{ void main() {{}} }} class B {{ public static void main(String[] a) {{ {SCANS} }} }}",
    "console/Twice.java": COMPACT.replace("IO.readln(", "System.console().readLine(Locale.US, "),
    "patterns/Twice.java": f"""
        sealed interface Shape {{}} record Line(int n, Object tag) implements Shape {{}}
        class Base {{ Base(Object made) {{}} }}
        class Early extends Base {{ int n; Early(int n) {{ this.n = n; var made = new int[n]; super(new Date()); }} }}
        void main() {{ {ASKS} Shape shape = new Line(new Early(n).n, new Object());
            IO.println(switch (shape) {{ case Line(int m, _) -> 2 * m; }}); }}""",
}


def c_program(body, top=""):
    return f'{HEADERS}{top}\nint main() {{\nint n;\nprintf("n? ");\nscanf("%d", &n);\n{body}\n}}\n'


HALVES = 'auto half = n / 2.0;\nprintf("%d\\n", (int)(half * 4));'
PRINTS = 'printf("%d\\n", 2 * n);'
ANY_GCC = {
    "auto/a.c": c_program(HALVES),
    "auto-in-a-macro/a.c": c_program(HALVES.replace("auto", "let"), "#define let auto"),
    "auto-and-keywords/a.c": c_program(f"bool b = true; constexpr int k = 2; typeof(n) *p = nullptr; {HALVES}"),
    "old-auto/a.c": c_program(f"auto int k = 1; auto j; {PRINTS}"),
    "own-keywords/a.c": c_program(f"int nullptr, constexpr; {PRINTS}", "typedef enum { false, true } bool;"),
    "empty-prototype/a.c": c_program('printf("%d\\n", twice(n));', "int twice();") + "int twice(int n) { return 2 * n; }",
    "old-warnings/a.c": c_program(f"char *p = &n; long at = p; skip(n); {PRINTS}") + "skip(n) { return; }",
}  # fmt: skip
ONLY_C23 = {
    "constant-size/a.c": c_program(PRINTS, "constexpr int SIZE = 3; int all[SIZE];"),
    "both-autos/a.c": c_program(f"auto int k = 1; {HALVES}"),
    "enum-type/a.c": c_program(PRINTS, "enum small : char { ONE };"),
}
# Each of these takes the source through the preprocessor and the parser.
PARSED = "  - {id: memory, check: memory}\n  - {id: tidy, rules: {ban_constructs: [goto]}}\ngames:"


def tool_in(variable, name):
    return need(f"{os.environ.get(variable, variable)}/bin/{name}")


@pytest.fixture
def jdk25():
    return {"JAVA_HOME": str(Path(tool_in("GRADER_JDK25", "javac")).parent.parent)}


@pytest.fixture
def gcc15():
    return {"CC": tool_in("GRADER_GCC15", "gcc"), "CXX": tool_in("GRADER_GCC15", "g++")}


def graded(folder, spec, programs, env):
    for name, source in programs.items():
        write(folder / "class" / name, source)
    done = cli(
        "grade", write_spec(folder, spec), folder / "class", "--out", folder / "out", env=env
    )
    assert (folder / "out/results.json").exists(), done.stderr
    return students_in(folder / "out")


def scores(students):
    return {name: one["score"] for name, one in students.items()}


def each(programs, score):
    return {name.partition("/")[0]: score for name in programs}


def lost(student):
    return {one["id"]: one["failures"] for one in student["items"] if one["status"] != "pass"}


@pytest.mark.slow
def test_simple_java_programs_pass_every_game(tmp_path, jdk25):
    programs = SIMPLE_JAVA | NEWER_JAVA
    assert scores(graded(tmp_path, JAVA_GAMES, programs, jdk25)) == each(programs, 10)


@pytest.mark.slow
def test_an_older_jdk_leaves_them_to_the_instructor(tmp_path):
    version = subprocess.run([need("javac"), "-version"], capture_output=True, text=True).stdout
    if int(version.split()[1].partition(".")[0]) >= 25:
        pytest.skip("this machine's own JDK has them")
    brace = {"brace/A.java": f"class A {{ int n; }}\nvoid f() {{}}\npublic static void main(String[] a) {{ {SCANS} }}\n}}"}  # fmt: skip
    students = graded(tmp_path / "open", JAVA_GAMES, SIMPLE_JAVA | brace, {})
    assert scores(students) == each(SIMPLE_JAVA, None) | {"brace": 0}
    assert "needs Java 25" in json.dumps(students["compact"])
    spec, one = JAVA_GAMES + "build: {flags: [--release=17]}", {"a/Twice.java": COMPACT}
    assert scores(graded(tmp_path / "named", spec, one, {})) == {"a": 0}


@pytest.mark.slow
@pytest.mark.parametrize("flags", ["--enable-preview", "--enable-preview, --release, '25'"])
def test_a_compact_file_with_previews_gets_calls_places_and_hints(tmp_path, jdk25, flags):
    spec = JAVA_GAMES + f"""\
calls:
  - {{item: doubles, call: "twice(3)", returns: 6}}
  - {{item: doubles, call: "Twice.twice(4)", returns: 8}}
  - {{item: doubles, setup: "Box box = new Box(); box.put(new Pair(2));", call: "box.total", returns: 2}}
build: {{flags: [{flags}]}}
"""  # fmt: skip
    right = f"""import module java.base;
private int twice(int n) {{
    return n instanceof byte ? n * factor : 0;
}}
int factor = 2;
record Pair(int a) {{}}
class Box {{ int total; void put(Pair pair) {{ total += pair.a(); }} }}
{COMPACT.replace("2 * n", "twice(n)")}"""
    wrong = right.replace("n * factor", "n + factor")
    students = graded(
        tmp_path, spec, {"right/Twice-1.java": right, "wrong/Twice-1.java": wrong}, jdk25
    )
    assert scores(students) == {"right": 10, "wrong": 0}
    first = lost(students["wrong"])["doubles"][0]["places"][0]
    assert (first["file"], first["line"], first["kind"]) == ("Twice-1.java", 3, "edit-operator")


@pytest.mark.slow
def test_flags_that_the_compiler_refuses_cost_no_mark(tmp_path, jdk25):
    spec = JAVA_GAMES + "build: {flags: [--enable-preview, --release=21]}"
    assert scores(graded(tmp_path / "java", spec, {"a/A.java": COMPACT}, jdk25)) == {"a": None}
    spec = C_GAMES + "build: {flags: [-std=c97]}"
    assert scores(graded(tmp_path / "c", spec, {"a/a.c": c_program(PRINTS)}, {})) == {"a": None}


@pytest.mark.slow
def test_source_rules_see_through_modules_and_compact_files(tmp_path, jdk25):
    spec = """\
    format: 1
    name: rules
    language: java
    rubric:
      - {id: map, points: 1, rules: {ban_headers: [java.util.HashMap]}}
      - {id: regex, points: 1, rules: {ban_headers: [java.util.regex]}}
      - {id: sort, points: 1, rules: {ban_calls: [java.util.Arrays.sort]}}
      - {id: global, points: 1, rules: {ban_constructs: [global-variable]}}
      - {id: recursion, points: 1, rules: {require_functions: [down], require_constructs: [recursion]}}
    """
    down = "int down(int n) { return n < 1 ? 0 : down(n - 1); }"
    uses = "new HashMap<String, String>(); Arrays.sort(new int[1]); down(1);"
    programs = {
        "clean/A.java": f"final int K = 1; {down} void main() {{ String s; IO.println(down(K)); }}",
        "compact/A.java": f"int count; {down} void main() {{ count++; {uses} }}",
        "module/A.java": f"import module java.base;\nclass A {{ {down} void main() {{ {uses} }} }}",
    }
    students = graded(tmp_path, spec, programs, jdk25)
    assert {name: set(lost(one)) for name, one in students.items()} == {
        "clean": set(),
        "compact": {"map", "sort", "global"},
        "module": {"map", "sort"},
    }


@pytest.mark.slow
def test_newer_generators_follow_from_the_seed(tmp_path, jdk25, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", jdk25["JAVA_HOME"])
    draws = [
        "RandomGenerator.getDefault().nextLong()",
        'RandomGenerator.of("L64X128MixRandom").nextLong()',
        'RandomGenerator.JumpableGenerator.of("Xoshiro256PlusPlus").nextLong()',
        'RandomGenerator.SplittableGenerator.of("L32X64MixRandom").split().nextLong()',
        "RandomGeneratorFactory.getDefault().create().nextLong()",
        "Random.from(new SplittableRandom()).nextLong()",
        "ThreadLocalRandom.current().nextGaussian(0, 1)",
        "InstantSource.system().instant()",
        "Set.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20)",
    ]
    source = f"void main() {{ {' '.join(f'IO.println({one});' for one in draws)} }}"
    games = [Game(chance=Chance(seed)) for seed in (1, 1, 2 << 20)]
    seen = []
    for in_bulk in True, False:
        with built(source, "guess", "Draws.java", in_bulk) as program:
            seen.append([program.play(game).outputs[0].splitlines() for game in games])
    first, again, other = seen[0]
    assert seen[0] == seen[1] and first == again and len(first) == len(draws)
    assert all(one != two for one, two in zip(first, other, strict=True))


@pytest.mark.slow
@pytest.mark.parametrize(
    "spec", [C_GAMES, C_GAMES.replace("games:", PARSED)], ids=["plain", "parsed"]
)
def test_old_c_and_c23_pass_on_gcc_15(tmp_path, gcc15, spec):
    programs = ANY_GCC | ONLY_C23
    students = graded(tmp_path, spec, programs, gcc15)
    assert scores(students) == each(programs, 10) and not any(map(lost, students.values()))


@pytest.mark.parametrize("compiler", ["gcc", pytest.param("clang", marks=pytest.mark.slow)])
def test_an_older_compiler_gives_the_same_marks_or_none(tmp_path, compiler):
    typo = {"typo/a.c": c_program(HALVES.replace(";", "", 1))}
    students = graded(tmp_path, C_GAMES, ANY_GCC | ONLY_C23 | typo, {"CC": need(compiler)})
    for name in each(ONLY_C23, None):
        student = students.pop(name)
        assert student["score"] == 10 or (student["score"] is None and "C23" in json.dumps(student))
    assert scores(students) == each(ANY_GCC, 10) | {"typo": 0}


@pytest.mark.slow
@pytest.mark.parametrize("flags", ["-std=c23", "-std=c2x, -Wall, -Werror"])
def test_a_spec_may_name_c23_for_either_gcc(tmp_path, gcc15, flags):
    source = c_program(f"bool ok = true; typeof(n) *p = nullptr; if (ok && !p) {{ {HALVES} }}")
    spec = C_GAMES + f"build: {{flags: [{flags}]}}"
    for name, env in ("new", gcc15), ("old", {}):
        assert scores(graded(tmp_path / name, spec, {"a/a.c": source}, env)) == {"a": 10}


@pytest.mark.slow
def test_c23_gets_calls_and_places(tmp_path, gcc15):
    spec = C_GAMES + 'calls: [{item: doubles, call: "twice(3)", returns: 6}]'
    twice = (
        "int twice(int n) {\nauto half = n / 2.0;\nbool ok = true;\nreturn ok ? half * 4 : 0;\n}"
    )
    right = c_program('printf("%d\\n", twice(n));', twice)
    programs = {"right/a.c": right, "wrong/a.c": right.replace("* 4", "+ 4")}
    for name, env in ("new", gcc15), ("old", {}):
        students = graded(tmp_path / name, spec, programs, env)
        assert scores(students) == {"right": 10, "wrong": 0}
        assert lost(students["wrong"])["doubles"][0]["places"][0]["line"] == 8


@pytest.mark.slow
@pytest.mark.parametrize(
    "program",
    ["guess.java", "toolbox.java", "bank.java", "guess.cpp", "toolbox.c", "tictactoe.c"],
)
def test_references_get_full_marks(program, jdk25, gcc15):
    name = program.partition(".")[0]
    done = cli("check", name, ROOT / "reference" / name / program, env=jdk25 | gcc15)
    assert done.returncode == 0, done.stdout
