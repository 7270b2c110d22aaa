"""One run of a program, step by step, with its variables: the same in every language.

A trace (`explain/tracing.py`) only sums a run up, so it is cheap enough for many games. A recording
keeps each step, and is made only of the few games that a report shows. A language's runtime logs
events as the program runs, and `assemble` makes steps of them.
"""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

MAX_STEPS = 20_000
"""A recording stops here."""
MAX_PARTS = 200
"""Of one value, how many items or fields are recorded."""
MAX_DEPTH = 200
"""A recording stops at a call that is nested deeper."""


class Value(NamedTuple):
    """What a variable holds, or a part of that."""

    text: str
    """As the student would write it: `3`, `'a'`, `"abc"`, `[1, 2]`. A long one is cut short."""
    parts: tuple[tuple[str, "Value"], ...] = ()
    """Its items or fields, each with what follows the name to reach it: `[0]`, `['k']`, `.size`."""
    identity: int = 0
    """Equal for two names of one list, array or object; 0 for a value that cannot be shared."""
    is_set: bool = True
    """False while nothing has been stored in it. Its text is then `?`."""


FREED = Value("(freed)")
"""A pointer to memory that has been given back."""


class Frame(NamedTuple):
    """One call of a function. The globals are frame 0, whose function has no name."""

    number: int
    """Calls are numbered in order, so a recursive one is told from its caller."""
    function: str
    variables: Mapping[str, Value]
    """Those that can be named at this moment."""


class Step(NamedTuple):
    """A moment of the run. What a step does is the difference between its stack and the next step's.

    A `statement` is about to run, or a loop is about to test whether to go round. At a `return` a
    function's last statement has run. The caller's statement then goes on, as a `resume`.
    Outside Python, a `for` loop's own site runs again before each later round: that step is its `i++`.
    """

    kind: Literal["statement", "return", "resume"]
    site: int
    stack: tuple[Frame, ...]
    """The globals first, and the running function last. Steps share what has not changed."""
    printed: int
    """How many bytes the program has printed so far, as `Print.end` counts them."""
    outcome: bool | None = None
    """What the statement's condition came to."""
    returned: Value | None = None
    """At a `return` and at the `resume` after it, the function's result."""


class Recording(NamedTuple):
    steps: tuple[Step, ...]
    last_stack: tuple[Frame, ...]
    """The variables after the last step."""
    is_whole: bool
    """False if the run went on after the last step."""

    def stack_after(self, step: int) -> tuple[Frame, ...]:
        return self.steps[step + 1].stack if step + 1 < len(self.steps) else self.last_stack


class Entered(NamedTuple):
    """A function is called."""

    function: str


class Stored(NamedTuple):
    """A variable has a new value, or with None has gone out of sight."""

    depth: int
    """Its frame's place in the stack."""
    name: str
    value: Value | None


class Reached(NamedTuple):
    """A site is about to run. What has changed was `Stored` before."""

    site: int
    printed: int


class Tested(NamedTuple):
    """The condition of the running function's statement has been worked out."""

    outcome: bool


class Left(NamedTuple):
    """The running function returns, or an error leaves it. What has changed was `Stored` before.

    Outside any function, it says that the last statement is over and made no call that follows.
    """

    returned: Value | None
    printed: int


class Stopped(NamedTuple):
    """The run goes on, but its values would cost too much to read."""


Event = Entered | Stored | Reached | Tested | Left | Stopped


def assemble(events: Iterable[Event]) -> Recording:
    """Makes steps of a run's events. A wild write may have spoilt them, so it ends at one that does not fit."""
    steps: list[Step] = []
    stack: tuple[Frame, ...] = (Frame(0, "", {}),)
    # For each frame, the index of the step that began its running statement.
    running: list[int | None] = [None]
    calls = 0
    for event in events:
        if len(steps) >= MAX_STEPS:
            return Recording(tuple(steps), stack, is_whole=False)
        at = running[-1]
        if isinstance(event, Entered) and len(stack) <= MAX_DEPTH:
            calls += 1
            stack = (*stack, Frame(calls, event.function, {}))
            running.append(None)
        elif isinstance(event, Stored) and event.depth < len(stack):
            stack = _with_value(stack, event)
        elif isinstance(event, Reached):
            running[-1] = len(steps)
            steps.append(Step("statement", event.site, stack, event.printed))
        elif isinstance(event, Tested) and at is not None:
            steps[at] = steps[at]._replace(outcome=event.outcome)
        elif isinstance(event, Left) and len(stack) == 1:
            running[0] = None
        elif isinstance(event, Left):
            running.pop()
            returned, printed = event
            if at is not None:
                steps.append(Step("return", steps[at].site, stack, printed, None, returned))
            stack = stack[:-1]
            if (caller := running[-1]) is not None:
                steps.append(Step("resume", steps[caller].site, stack, printed, None, returned))
        else:
            return Recording(tuple(steps), stack, is_whole=False)
    return Recording(tuple(steps), stack, is_whole=True)


def _with_value(stack: tuple[Frame, ...], event: Stored) -> tuple[Frame, ...]:
    frame = stack[event.depth]
    variables = dict(frame.variables)
    if event.value is None:
        variables.pop(event.name, None)
    else:
        variables[event.name] = event.value
    return (*stack[: event.depth], frame._replace(variables=variables), *stack[event.depth + 1 :])
