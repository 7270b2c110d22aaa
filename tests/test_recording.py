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
    assert recording.is_whole and waiting.is_whole and len(waiting.steps) == 2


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
    assert len(loop.steps) == MAX_STEPS > len(big.steps) > len(deep.steps) > 100
    assert big.last_stack[0].variables["big"].text.endswith(", …]")
    assert ends.is_whole and told[-1] == "11 kept='in'"
    assert ends.last_stack[0].variables["drawn"] == loop.last_stack[0].variables["drawn"]
