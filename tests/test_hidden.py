"""A secret is planted in each kind of hidden test, and every output is searched for it."""

import base64
import re
import zipfile
import zlib

import pytest
from support import cli, explained, need, slow_case, students_in, write

from grader.checks.calls.check import Calls
from grader.report.formats import FORMATS

SECRET = re.compile(r"7001\d|1400\d\d|(?i:quokka)")
PACKED = re.compile(r'"packed": ?"([^"]*)"')
HEAD = "format: 1\nname: s\nlimits: {cpu_seconds: 0.3}\n"
CLASSROOM = "CLASSROOM", "ASSIGNMENT", "OWNER", "COMMIT_URL", "RELEASE_URL", "SUBMISSION_TAG"

GAMES = """\
reference: right.c
languages: [c, python]
other_wording: {"A quokka of a number!": ["What a quokka!"]}
rubric:
  - {id: shown, points: 1}
  - {id: typed}
  - {id: piped, points: 1}
  - {id: files, points: 1}
  - {id: made, points: 1}
  - {id: wording, check: wording, points: 1}
  - {id: memory, check: memory, points: 1}
  - {id: leaks, check: leaks, points: 1}
games:
  - {name: five, item: shown, transcript: "n? <<5>>\\nTwice: 10\\n"}
  - name: quokka  # 70011
    item: typed
    points: 1
    hidden: true
    transcript: "n? <<70011>>\\nTwice: 140022\\nA quokka of a number!\\n"
  - {name: quokkas, item: piped, hidden: true, input_file: quokka.in, output_file: quokka.out}
  - name: a quokka's file
    item: files
    hidden: true
    arguments: [quokka]
    files: {quokka.txt: {from: quokka.in}}
    expect_files: {quokka.txt: "70012\\n"}
    transcript: "n? <<70013>>\\nTwice: 140026\\nA quokka of a number!\\n"
generate:
  - {item: made, hidden: true, games: 2, inputs: [{range: [70014, 70019]}]}
  - {item: shown, games: 2, inputs: [{range: [1, 9]}]}
"""
IN_C = """#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    int n = 0;
    printf("n? ");
    scanf("%d", &n);
    MISTAKE
    printf("Twice: %d\\n", 2 * n);
    if (n > 99) puts("A large number!");
}
"""
# A file outlasts a game in one server.
HOARDS_IN_PYTHON = """n = input("n? ")
with open("seen", "a+") as seen:
    seen.write(n + " ")
    seen.seek(0)
    print(seen.read())
"""
GAME_SPEC = {
    "spec.yaml": HEAD + GAMES,
    "right.c": IN_C.replace("MISTAKE", "").replace("large", "quokka of a"),
    "quokka.in": "70012\n",
    "quokka.out": "n? Twice: 140024\nA quokka of a number!\n",
}
GAME_CLASS = {
    "rewords/a.c": IN_C.replace("MISTAKE", ""),
    "echoes/a.c": IN_C.replace("MISTAKE", 'printf("Got %d %s\\n", n, count > 1 ? words[1] : "");'),
    "overruns/a.c": IN_C.replace("MISTAKE", "int a[99]; a[n] = 1; n *= a[n];"),
    "leaks/a.c": IN_C.replace("MISTAKE", "if (n > 99) { char *volatile p = malloc(n); p = 0; }"),
    "hoards/a.py": HOARDS_IN_PYTHON,
    "triples/a.c": IN_C.replace("MISTAKE", "n *= 3;"),
}

CALL_SPEC = {
    "spec.yaml": HEAD
    + """\
reference: right.py
languages: [c, python, java]
rubric: [{id: shown, points: 1}, {id: hid}, {id: made, points: 1}, {id: last, points: 1}]
calls:
  - {item: shown, call: 'size("ab")', returns: 2}
  - {item: shown, call: 'size("quokkas")', returns: 7, hidden: true}
  - {item: hid, call: 'size("quokka")', returns: 'twice(70011) - 140016', hidden: true, points: 1}
  - {item: hid, call: 'twice(70012)', returns: 140024, hidden: true, points: 1}
  - {item: made, call: twice(n), given: {n: {range: [70013, 70019]}}, times: 2, hidden: true}
  - {item: last, call: 'size("abc")', returns: 3}
""",
    "right.py": "size = lambda text: len(text)\ntwice = lambda n: 2 * n\n",
}
CALL_CLASS = {
    "raises/a.py": "seen = []\ndef size(text):\n    seen.append(text)\n    raise ValueError(seen)\n"
    "twice = size\n",
    "names/a.py": "twice = lambda n: n\nsize = lambda text: type(text, (), {'__slots__': ()})()\n",
    "lacks/a.c": "int size(const char *text) { return 2; }\n",
    # It prints on past the end of its text, and so whatever lies beside that.
    "overruns/a.c": "#include <stdio.h>\nint twice(int n) { return n; }\n"
    "int size(const char *text) {\n"
    "    for (int at = -40; at < 80; at++) if (text[at] > 96) putchar(text[at]);\n"
    "    return 0;\n}\n",
}
JAVA_CALL_CLASS = {
    "raises/a.py": CALL_CLASS["raises/a.py"],
    # The JDK's own state outlasts a call in one server.
    "keeps/A.java": "public class A { static int twice(int n) { return n; }\n"
    "  static int size(String text) {\n"
    '    java.security.Security.setProperty("seen", java.security.Security.getProperty("seen") + text);\n'
    '    throw new IllegalStateException(java.security.Security.getProperty("seen")); } }',
}

SUITES = """\
rubric: [{id: shown, points: 1}, {id: hid, points: 1}, {id: apart, points: 1}]
suites:
  - {item: shown, runner: RUNNER, files: [SHARED], select: ["*shown*"]}
  - {item: hid, runner: RUNNER, files: [SHARED], select: ["*quokka*"], hidden: true, share: true}
  - {item: apart, hidden: true, APART}
"""
PYTEST_SPEC = {
    "spec.yaml": f"{HEAD}language: python\nfile: a.py\n"
    + SUITES.replace("RUNNER", "pytest")
    .replace("SHARED", "test_a.py")
    .replace("APART", "runner: pytest, files: [test_quokka.py, conftest.py]")
    .replace("points: 1}]", "points: 1}, {id: run, points: 1}]")
    + "  - {item: run, runner: command, files: [quokka.sh], command: [./quokka.sh], hidden: true}\n",
    "test_a.py": "from a import twice\ndef test_shown(): assert twice(1) == 2\n"
    "def test_quokka(): assert twice(70011) == 140022\n",
    "test_quokka.py": "def test_it(twice): assert twice(70012) == 140024\n",
    "conftest.py": "import a, pytest\n@pytest.fixture\ndef twice(): return a.twice  # 70013\n",
    "quokka.sh": "#!/bin/sh\necho 70014; exit 1\n",
}
READS = "import glob, os\nall = ' '.join(open(f).read() for f in glob.glob('[tc]*.py'))\n"
PYTEST_CLASS = {
    "raises/a.py": READS + "def twice(n): raise Exception(all)\n",
    "loads/a.py": READS + "raise Exception(all)\n",
    "imports/a.py": READS + "raise ModuleNotFoundError(all, name=all[-40:])\n",
    "writes/a.py": READS
    + "for fd in range(1, 20):\n    try: os.write(fd, all.encode())\n    except OSError: pass\n"
    "os._exit(0)\n",
}

WORKSPACE_SPEC = {
    "spec.yaml": HEAD
    + """\
language: python
workspace: {folder: course, submitted: [a.py]}
reference: course/quokka
build: {packages: [gradescope-utils]}
rubric: [{id: shown, points: 1}, {id: hid, points: 1}, {id: marked, points: 1}]
suites:
  - {item: shown, runner: pytest, share: true}
  - {item: marked, runner: pytest, select: [test_late]}
  - {item: hid, runner: pytest, files: [tests/test_quokka.py], hidden: true}
""",
    "course/quokka/a.py": "def twice(n): return 2 * n  # 70010\n",
    "course/a.py": "def twice(n): return n + n  # 70015\n",
    "course/tests/test_a.py": """import unittest
from gradescope_utils.autograder_utils.decorators import visibility
from a import twice
from helpers import large, small
class Twice(unittest.TestCase):
    def test_shown(self): assert twice(small()) == 2
    @visibility("hidden")
    def test_quokka(self): assert twice(large()) == int(open("tests/large.txt").read())
    @visibility("after_published")
    def test_late(self): assert twice(70016) == 140032
""",
    "course/tests/helpers.py": "def small(): return 1\ndef large(): return 70011\n",
    "course/tests/large.txt": "140022",
    "course/tests/test_quokka.py": "import a\n"
    "def test_it(): assert a.twice(70012) == int(open('tests/due.txt').read())\n",
    "course/tests/due.txt": "140024",
}
READS_ALL = """import glob
all = " ".join(f + open(f).read() for f in glob.glob("**/*.[pt][yx]*", recursive=True) if f[-1] != "c" and f != "a.py")
def twice(n): raise Exception(" ".join(w for w in all.split() if "00" in w or "kka" in w))
"""
MAKE_SPEC = {
    "spec.yaml": """\
format: 1
name: s
workspace: {folder: course, submitted: [a.c], setup: [make]}
reference: right.c
rubric: [{id: shown, points: 1}, {id: hid, points: 1}]
suites:
  - {item: shown, runner: command, command: ./tester}
  - {item: hid, runner: command, command: ./tester < quokka.in, files: [more.c], hidden: true}
""",
    "right.c": "int twice(int n) { return 2 * n; } /* 70010 */\n",
    "course/Makefile": "tester: main.c more.c a.c\n\tcc -o $@ $^\n",
    "course/main.c": "int twice(int);\nint main(void) { return twice(1) != 2; }\n",
    "course/more.c": "int large = 70011;\n",
    "course/quokka.in": "70012\n",
}
MAKE_CLASS = {
    "greps/a.c": '#include <stdlib.h>\nint twice(int n) { return system("ls; grep -a 7001 *.c *.in"); }',
    "includes/a.c": '#include "more.c"\nint twice(int n) { return large large; }',
}

JUNIT = "import org.junit.*; import static org.junit.Assert.*;\n"
JUNIT_SPEC = {
    "spec.yaml": f"{HEAD}language: java\n"
    + SUITES.replace("RUNNER", "junit")
    .replace("SHARED", "ATest.java")
    .replace("APART", "runner: junit, files: [QuokkaTest.java]"),
    "ATest.java": JUNIT + "public class ATest {\n"
    "  static int quokka = A.quokka(70011);\n"
    "  @Test public void shown() { assertEquals(2, A.twice(1)); }\n"
    '  @Test public void quokka() { assertEquals("quokka", quokka, A.twice(70012)); }\n}\n',
    "QuokkaTest.java": JUNIT + "@org.junit.runner.RunWith(org.junit.runners.Parameterized.class)\n"
    "public class QuokkaTest {\n"
    "  @org.junit.runners.Parameterized.Parameters\n"
    "  public static Object[] rows() { return new Object[] {A.twice(70013)}; }\n"
    "  public QuokkaTest(int n) {}\n  @Test public void it() { fail(); }\n}\n",
}
JUNIT_CLASS = {
    "reflects/A.java": "public class A { static int twice(int n) { try {\n"
    '  throw new Error(java.util.Arrays.toString(Class.forName("ATest").getDeclaredMethods()) + n);\n'
    '} catch (ClassNotFoundException none) { throw new Error(n + ""); } } }',
    "writes/A.java": "public class A { static int twice(int n) {\n"
    "  new java.io.PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.out)).println(n);\n"
    "  System.exit(0); return 0; } }",
}

MODEL_SPEC = {
    "spec.yaml": HEAD
    + """\
language: python
model: model.py
wording: {ask: "n? ", twice: "Twice: {n}", bye: "Goodbye"}
rubric: [{id: twice, points: 1}, {id: wording, check: wording, points: 1}]
games:
  - {name: quokka, hidden: true, transcript: "n? <<70011>>\\nTwice: 140022\\nn? <<0>>\\nGoodbye\\n"}
""",
    "model.py": """from grader.model import Model
class Game(Model):
    def start(self, screen):
        return screen.ask("ask", 0, item="twice")
    def moves(self, state):
        return ["0", "1", "2"]
    def allows(self, state, move):
        return move.isdecimal()
    def turn(self, state, move, screen):
        if screen.says("bye", when=move == "0", item="twice"):
            return screen.end(item="twice")
        screen.say("twice", n=2 * int(move), item="twice")
        return screen.ask("ask", int(move) > 99, item="twice")
""",
}
DOUBLES = """last = 0
while n := int(input("n? ")):
    last = n
    print(TWICE)
print(BYE)
"""
MODEL_CLASS = {
    "wrong/a.py": DOUBLES.replace("TWICE", '"Twice:", 2 * n + n // 99').replace("BYE", "'Goodbye'"),
    "rewords/a.py": DOUBLES.replace("TWICE", '"Twice:", 2 * n').replace(
        "BYE", "'Goodbye' if last < 99 else f'So long {last}'"
    ),
}

KINDS = {
    "model": (MODEL_SPEC, MODEL_CLASS),
    "games": (GAME_SPEC, GAME_CLASS),
    "calls": (CALL_SPEC, CALL_CLASS),
    "pytest": (PYTEST_SPEC, PYTEST_CLASS),
    "workspace": (WORKSPACE_SPEC, {"reads/a.py": READS_ALL}),
}
SLOW_KINDS = {
    "make": (MAKE_SPEC, MAKE_CLASS),
    "java calls": (CALL_SPEC, JAVA_CALL_CLASS),
    "junit": (JUNIT_SPEC, JUNIT_CLASS),
}


def everything_in(folder):
    """The name and the text of each file, with what its archives and walkthroughs hold."""
    for path in sorted(one for one in folder.rglob("*") if one.is_file()):
        text = path.read_text(errors="replace")
        # Compressed text could match by chance, and would hide a real match.
        yield path.name, path.name + PACKED.sub("", text)
        for at, packed in enumerate(PACKED.findall(text)):
            yield (
                f"walkthrough {at} in {path.name}",
                zlib.decompress(base64.b64decode(packed)).decode(),
            )
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                for name in archive.namelist():
                    yield name, archive.read(name).decode(errors="replace")


@pytest.mark.parametrize("kind", [*KINDS, *map(slow_case, SLOW_KINDS)])
def test_no_output_holds_a_hidden_test(kind, tmp_path):
    spec, programs = (KINDS | SLOW_KINDS)[kind]
    if any(name.endswith(".java") for name in programs):
        need("javac")
    for folder, files in ("spec", spec), ("class", programs):
        for name, text in files.items():
            write(tmp_path / folder / name, text)
    out, names = tmp_path / "out", [name.partition("/")[0] for name in programs]
    runs = [["grade", "spec", "class", "--out", "out/class"], ["publish", "spec", "out/copy"]]
    for name in names:  # These are served from the cache.
        files = (word for one in FORMATS for word in (f"--{one}", f"out/{name}.{one}"))
        runs.append(["check", "spec", f"class/{name}", *files])
    runs.append(["replay", "spec", f"class/{names[0]}"])
    out.mkdir()
    ci = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(out / "summary")}
    for at, words in enumerate(runs):
        done = cli(*words, cwd=tmp_path, env=ci | dict.fromkeys(CLASSROOM, "x"))
        assert done.returncode in (0, 1) or words[0] == "replay", done.stderr
        write(out / f"{at}-{words[0]}.log", done.stdout + done.stderr)

    assert (out / "copy/spec.yaml").exists()
    for student in students_in(out / "class").values():
        assert re.search("[Aa] hidden (test|call)", str(student)), student
    found = {
        name: text[max(hit.start() - 150, 0) : hit.end() + 50]
        for name, text in everything_in(out)
        if (hit := SECRET.search(text))
    }
    assert not found
    if kind in ("games", "calls"):  # Their public tests fail too.
        assert any(name.startswith("walkthrough") for name, _ in everything_in(out))
    released = cli("check", "spec", f"class/{names[0]}", "--release-hidden", cwd=tmp_path)
    assert SECRET.search(released.stdout)


def test_a_hidden_command_in_a_workspace_needs_a_file_of_its_own(tmp_path):
    for name, text in MAKE_SPEC.items():
        write(
            tmp_path / "spec" / name, text.replace("./tester < quokka.in, files: [more.c]", "make")
        )
    done = cli("publish", "spec", "copy", cwd=tmp_path)
    assert "a file of its own" in " ".join(done.stderr.split()) and not (tmp_path / "copy").exists()


def test_a_grader_error_quotes_no_hidden_test(tmp_path):
    broken = {**PYTEST_SPEC, "conftest.py": "raise ValueError(70013)\n"}
    for name, text in broken.items():
        write(tmp_path / "spec" / name, text)
    program = write(tmp_path / "a.py", "def twice(n): return 2 * n\n")
    done = cli("check", tmp_path / "spec", program)
    said = " ".join((done.stdout + done.stderr).split())
    assert 'cannot tell whether "apart' in said
    assert not SECRET.search(said)


def test_a_crash_of_the_grader_quotes_no_hidden_test(tmp_path, monkeypatch):
    for name, text in CALL_SPEC.items():
        write(tmp_path / "spec" / name, text)
    monkeypatch.setattr(Calls, "judge", lambda self, play: {}[self.spec.calls[1].call])
    student = explained(tmp_path / "spec", CALL_SPEC["right.py"], "a.py", use_cache=False)
    assert "KeyError" in student.items[0].detail and not SECRET.search(repr(student))


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("source", ["1 / 0", "input()", "exit()", "import os; os._exit(0)"])
def test_a_program_that_stops_a_conftest_from_loading_is_no_grader_error(source, tmp_path):
    for name, text in PYTEST_SPEC.items():
        write(tmp_path / "spec" / name, text)
    student = explained(tmp_path / "spec", f"print('Hello', flush=True)\n{source}", "a.py")
    assert student.score == 0 and not student.has_error
