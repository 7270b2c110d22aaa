"""A recorded run: its steps, and the variables at each."""

import contextlib
import textwrap

from support import write, write_spec

from grader.batch.machine import own_machine
from grader.checks.loading import load_spec
from grader.explain.probed import ProbedProgram, Subject
from grader.intake.own_work import read_own_work
from grader.languages.prepare import prepare_build
from grader.languages.recording import MAX_STEPS
from grader.languages.syntaxes import SYNTAXES
from grader.run.options import PlayOptions
from grader.run.transcript import Game


@contextlib.contextmanager
def recorder(folder, language, **files):
    """Gives a function that records a game, and tells each step in a line."""
    suffix = {"python": "py", "java": "java"}[language]
    assignment = load_spec(str(write_spec(folder, more=f"language: {language}")))
    for name, text in files.items():
        write(folder / "work" / f"{name}.{suffix}", textwrap.dedent(text))
    submission = read_own_work(folder / "work", assignment.spec)
    with prepare_build(assignment, own_machine(assignment, True), submission, folder) as build:
        assert (compiled := build.compile()).succeeded, compiled.log
        subject = Subject(build, SYNTAXES[language], PlayOptions(), None, False)
        with ProbedProgram(subject, []) as program:

            def record(*moves, **options):
                [recording] = program.record([Game(moves, **options)])
                return recording, story(subject, recording)

            yield record


def story(subject, recording):
    """Each step's line, what it came to, and the variables that it changed."""
    lines = []
    stacks = [*(step.stack for step in recording.steps[1:]), recording.last_stack]
    for step, after in zip(recording.steps, stacks, strict=True):
        before = {frame.number: frame.variables for frame in step.stack}
        words = [str(subject.site(step.site).line)]
        if step.kind != "statement":
            words += [step.kind, step.returned.text if step.returned else "-"]
        if step.outcome is not None:
            words.append("yes" if step.outcome else "no")
        words += [
            f"{frame.function}:{name}={value.text}".lstrip(":")
            for frame in after
            for name, value in frame.variables.items()
            if before.get(frame.number, {}).get(name) != value
        ]
        lines.append(" ".join(words))
    return lines


PYTHON = """\
    import helper
    class Box:
        made = 0
        def __init__(self, items):
            self.items, self.me = items, self
        def __repr__(self): raise SystemExit
        __eq__ = __hash__ = __len__ = __repr__
    def evens(top):
        for n in range(top):
            if n % 2 == 0: yield n
    xs = [int(input("? ")),
          2]
    box = Box(xs); seen = {"b", "a"}
    if helper.grow(xs) > 5: print("big")
    elif xs: print("é")
    ys = sorted([e for e in evens(1)], key=lambda e: -e)
    while ys:
        try:
            helper.grow(ys.pop())
        except AttributeError:
            pass
    d = {"k": (1,), 2: None}
"""
HELPER = """\
    def grow(items):
        items.append(3)
        return len(items)
"""


def test_python_is_recorded_statement_by_statement(tmp_path):
    with recorder(tmp_path, "python", main=PYTHON, helper=HELPER) as record:
        recording, told = record("7")
        waiting, _ = record()
    assert told == [
        "3", "7 Box.made=0", "11 xs=[7, 2]",
        "13 __init__:self=Box() __init__:items=[7, 2]", "5 __init__:self=Box(items=[7, 2], me=…)",
        "5 return None", "13 resume None box=Box(items=[7, 2], me=…)", "13 seen={'a', 'b'}",
        "14 no grow:items=[7, 2]",
        "2 xs=[7, 2, 3] box=Box(items=[7, 2, 3], me=…) grow:items=[7, 2, 3]",
        "3", "3 return 3", "14 resume 3", "15 yes", "15",
        "16 evens:top=1", "9", "9 yes evens:n=0", "10 yes", "10", "10 return 0",
        "16 resume 0 evens:top=1 evens:n=0", "9 no", "9 return None", "16 resume None ys=[0]",
        "17", "17 yes", "19 ys=[] grow:items=0", "2", "2 return -", "19 resume -", "21", "17 no",
        "22 d={'k': (1,), 2: None}",
    ]  # fmt: skip
    last = recording.last_stack[0].variables
    assert dict(last["box"].parts)[".items"].identity == last["xs"].identity == 1
    assert [label for label, _ in last["d"].parts] == ["['k']", "[2]"]
    assert sorted({step.printed for step in recording.steps}) == [0, 2, 5]
    assert recording.is_whole and waiting.is_whole and waiting.steps == recording.steps[:3]


def test_a_python_recording_is_bounded(tmp_path):
    source = """\
        import random, sys
        def deep(n):
            return deep(n + 1)
        how, drawn = sys.argv[1], random.random()
        big = list(range(100_000)) if how == "big" else []
        if how == "deep":
            deep(0)
        while how != "ends":
            big.insert(0, len(big)) if big else None
        open("note", "w").write(sys.stdin.read())
        kept = open("note").read()
    """
    with recorder(tmp_path, "python", main=source) as record:
        loop, big, deep = (record(arguments=(how,))[0] for how in ("loop", "big", "deep"))
        ends, told = record(arguments=("ends",), piped=b"in")
    assert not (loop.is_whole or big.is_whole or deep.is_whole)
    assert all(100 < len(one.steps) < MAX_STEPS for one in (loop, big, deep))
    assert big.last_stack[0].variables["big"].text.endswith(", …]")
    assert ends.is_whole and told[-1] == "11 kept='in'"
    assert ends.last_stack[0].variables["drawn"] == loop.last_stack[0].variables["drawn"]


JAVA = """\
    import java.util.*;
    public class Main {
        static int calls;
        static char grow(List<Integer> items, int... more) {
            for (int one : more) {
                if (one < 0) break;
                items.add(one);
            }
            return calls++ > 0 ? 'b' : 'a';
        }
        public static void main(String[] args) {
            Scanner in = new Scanner(System.in);
            int n, sum = 0;
            try { n = Integer.parseInt("x"); } catch (RuntimeException e) { n = in.nextInt(); }
            Box box = new Box(n);
            grow(box.items, 4);
            grow(box.items, -1);
            for (int i = 0; i < 1; i++) box.text.append("é\\n");
            box.items.forEach(one -> { int twice = 2 * one; System.out.print(twice); });
            Map<String, int[]> map = new TreeMap<>(Map.of("k", new int[2]));
            while (n < 0) n = n < -1 ? n : deep(n);
            do sum += box.get(map); while (false);
        }
        static int deep(int n) { return deep(n); }
    }
"""
BOX = """\
    class Box {
        final java.util.List<Integer> items = new java.util.ArrayList<>();
        final StringBuilder text;
        Box(int size) { this("" + size); }
        Box(String start) { text = new StringBuilder(start); }
        int get(Object other) {
            if (!(other instanceof java.util.Map<?, ?> map)) return 0;
            return map.size();
        }
        public String toString() { throw new Error(); }
        public int hashCode() { throw new Error(); }
    }
"""


def test_java_is_recorded_statement_by_statement(tmp_path):
    with recorder(tmp_path, "java", Main=JAVA, Box=BOX) as record:
        recording, told = record("7")
        loop, deep = record("-2")[0], record("-1")[0]
    box = 'Box(items=[4], text="7é\\n")'
    assert told == [
        "12 main:in=<Scanner>", "13 main:n=? main:sum=0", "14", "14 main:n=7",
        '15 Box:this=Box(items=[], text=null) Box:start="7"', '5 Box:this=Box(items=[], text="7")',
        "5 return -", '15 resume - main:box=Box(items=[], text="7")',
        "16 grow:items=[] grow:more=[4]", "5", "5 yes grow:one=4", "6 no",
        '7 main:box=Box(items=[4], text="7") grow:items=[4]', "5 no",
        "9 calls=1", "9 return 'a'", "16 resume 'a'",
        "17 grow:items=[4] grow:more=[-1]", "5", "5 yes grow:one=-1", "6 yes", "6",
        "9 calls=2", "9 return 'b'", "17 resume 'b'",
        "18 main:i=0", "18 yes", f"18 main:box={box}", "18 main:i=1", "18 no",
        "19", '20 main:map={"k"=[0, 0]}', "21", "21 no",
        "22", f'22 get:this={box} get:other={{"k"=[0, 0]}}', "7 no", "8", "8 return 1",
        "22 resume 1 main:sum=1", "22 no", "22 return -",
    ]  # fmt: skip
    *_, main, get = recording.steps[-4].stack
    assert get.variables["this"].identity == main.variables["box"].identity > 0
    assert recording.is_whole and recording.steps[-1].printed == 1
    assert not (loop.is_whole or deep.is_whole)
    assert all(100 < len(one.steps) < 5000 for one in (loop, deep))
