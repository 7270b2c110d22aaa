"""The keys of a spec's tests: games, calls and suites."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, field

from grader.spec.yaml_mapping import Count, Points, YamlMapping, doc

Forgivable = Literal[
    "trailing-spaces",
    "carriage-returns",
    "final-blank-lines",
    "blank-lines",
    "spacing",
    "case",
    "punctuation",
    "colours",
    "outer-space",
    "prompts",
]
Hidden = Annotated[bool, doc("Students are told only whether it passed.")]
ProgramName = Annotated[
    str | None,
    doc("Where a hand-in has several programs: the source file of the one that is meant."),
]
Worth = Annotated[Points | None, doc("Its own share of its item, whose points are then the sum.")]


class Compare(YamlMapping, frozen=True, kw_only=True):
    """How output is compared."""

    forgive: Annotated[
        tuple[Forgivable, ...], doc("Differences that cost nothing. `[]` compares byte for byte.")
    ] = ("trailing-spaces", "carriage-returns", "final-blank-lines")
    strict_wording: Annotated[
        bool, doc("A wording slip also fails the item whose test saw it.")
    ] = False
    any_order: Annotated[bool, doc("The lines of one reply may come in any order.")] = False
    tolerance: Annotated[float, Meta(ge=0), doc("Numbers may be off by this much.")] = 0
    relative_tolerance: Annotated[
        float, Meta(ge=0), doc("Or by this share of the expected one.")
    ] = 0


class FileFrom(YamlMapping, frozen=True, kw_only=True):
    """A file that is given, or compared, byte for byte."""

    path: Annotated[str, doc("The file beside the spec that holds its bytes.")] = field(name="from")


Files = dict[str, str | FileFrom]


class Expected(YamlMapping, frozen=True, kw_only=True):
    """One right answer, under `expect`. Give one of the first seven keys."""

    contains: Annotated[str | None, doc("This text is somewhere in the output.")] = None
    ends_with: Annotated[str | None, doc("The output ends with this text.")] = None
    words: Annotated[
        str | None, doc("It ends with these words, in any case, and with any signs between them.")
    ] = None
    numbers: Annotated[
        str | None, doc("It has these numbers and no others. A first `...` stands for any numbers.")
    ] = None
    text: Annotated[str | None, doc("This is all of the output.")] = None
    regex: Annotated[str | None, doc("This Python regular expression is found in it.")] = None
    exit_status: Annotated[Count | None, doc("It exits with this, whatever it prints.")] = None
    example: Annotated[str | None, doc("With `regex`: a text that fits, to show students.")] = None
    compare: Annotated[Compare | None, doc("In place of the test's, for this answer.")] = None


class ScriptedGame(YamlMapping, frozen=True, kw_only=True):
    """One test under `games`: a transcript of the terminal, or an input and its output."""

    name: Annotated[str, doc("What students read.")]
    item: Annotated[
        str | None,
        doc(
            "The item that it decides. Not needed with a model or a referee, or for a person to look at."
        ),
    ] = None
    program: ProgramName = None
    secret: Annotated[str | None, doc("The secret that the program is led to draw.")] = None
    hidden: Hidden = False
    points: Worth = None
    ends: Annotated[bool, doc("The program ends after the last line.")] = True
    arguments: Annotated[tuple[str, ...], doc("The program's arguments.")] = ()
    exit_status: Annotated[Count | None, doc("The status that it must exit with.")] = None
    files: Annotated[Files, doc("Files that it is given: each name and its text.")] = {}
    expect_files: Annotated[Files, doc("Files that it must write.")] = {}
    patterns: Annotated[bool, doc("`{{...}}` in expected text is a regular expression.")] = False
    compare: Annotated[Compare | None, doc("In place of the spec's, for this test.")] = None
    spare: Annotated[bool, doc("Run only for a program that can draw no other test's secret.")] = (
        False
    )
    input_file: Annotated[str | None, doc("Read to its end, in place of typed lines.")] = None
    output_file: Annotated[str | None, doc("All that it must print for `input_file`.")] = None
    input: Annotated[str | None, doc("The text itself, in place of `input_file`.")] = None
    output: Annotated[str | None, doc("The text itself, in place of `output_file`.")] = None
    expect: Annotated[
        tuple[Expected, ...] | Expected,
        doc("In place of `output`: a looser answer, or several of which any one will do."),
    ] = ()
    message: Annotated[str, doc("What students read if it fails, even if it is hidden.")] = ""
    transcript: Annotated[
        str,
        doc("The dialogue. A typed line ends its line as `<<text>>`; `<<Ctrl-D>>` ends the input."),
    ] = ""

    @property
    def alternatives(self) -> tuple[Expected, ...]:
        return self.expect if isinstance(self.expect, tuple) else (self.expect,)

    @property
    def expected_texts(self) -> dict[str, str]:
        """Returns those of `expect_files` that are compared as text."""
        return {name: one for name, one in self.expect_files.items() if isinstance(one, str)}


class Input(YamlMapping, frozen=True, kw_only=True):
    """Lines or a value to generate. Give one of the first six keys; plain text stands for itself."""

    range: Annotated[
        tuple[str, ...],
        doc("A number from the first to the second, with as many decimals. An end may be `n - 1`."),
    ] = ()
    letters: Annotated[str, doc("A string of these characters, such as `a-z0-9 `.")] = ""
    list: Annotated[Input | str | None, doc("Several of this, on one line.")] = None
    choice: Annotated[tuple[Input | str, ...], doc("One of these, the simplest first.")] = ()
    sequence: Annotated[tuple[Input | str, ...], doc("All of these, in order.")] = ()
    line: Annotated[
        tuple[Input | str, ...], doc("All of these on one line, with spaces between.")
    ] = ()
    repeat: Annotated[
        tuple[Count, ...] | str,
        doc("The least and most times that it is used; or a number, or a `name`."),
    ] = ()
    length: Annotated[
        tuple[Count, ...] | str, doc("Likewise, for `letters` and `list`. Without it, 1 to 8.")
    ] = ()
    name: Annotated[str | None, doc("Later inputs can use its value; text, as `{name}`.")] = None
    separator: Annotated[str, doc("What stands between the values of a `list`.")] = " "
    sorted: Annotated[bool, doc("The values of a `list`, or its repeats, are in order.")] = False
    distinct: Annotated[bool, doc("No two of them are equal.")] = False


class Generator(YamlMapping, frozen=True, kw_only=True):
    """One entry under `generate`: tests whose right output the reference supplies."""

    item: Annotated[str, doc("The item that they decide.")]
    program: ProgramName = None
    inputs: Annotated[
        tuple[Input | str, ...],
        doc("What is typed. Text may hold `{secret}`, `{secret+1}` and the like."),
    ] = ()
    piped: Annotated[bool, doc("The input is not typed, but read to its end.")] = False
    arguments: Annotated[tuple[Input | str, ...], doc("Each line of these is an argument.")] = ()
    files: Annotated[Files, doc("Files that it is given.")] = {}
    exit_status: Annotated[
        Count | None, doc("The status that it must exit with, where the reference does so.")
    ] = None
    games: Annotated[int, Meta(ge=1, le=1000), doc("How many tests to make.")] = 20
    hidden: Annotated[bool, doc("Students are told only whether they passed.")] = False
    points: Worth = None


class ScriptedCall(YamlMapping, frozen=True, kw_only=True):
    """A call of the student's code. `setup`, `call` and `returns` are written in its language."""

    item: Annotated[str, doc("The item that it decides.")]
    program: ProgramName = None
    call: Annotated[
        str, Meta(min_length=1), doc("An expression: a call, or a variable to look at.")
    ]
    setup: Annotated[str, doc("Statements to run first. What they print is not judged.")] = ""
    returns: Annotated[
        str | None, doc("Its value. With no other expectation, the reference gives it.")
    ] = None
    raises: Annotated[str | None, doc("The exception that it must raise, or a kind of it.")] = None
    prints: Annotated[
        str | None, doc("All that it must print. A typed line ends its line as `<<text>>`.")
    ] = None
    same_output: Annotated[bool, doc("It must print what the reference prints.")] = False
    types: Annotated[tuple[str, ...], doc("Lines to type, where `prints` shows none.")] = ()
    files: Annotated[Files, doc("Files that it is given.")] = {}
    given: Annotated[
        dict[str, Input | str], doc("Variables with generated values, for `setup` and `call`.")
    ] = {}
    times: Annotated[int, Meta(ge=1, le=1000), doc("With `given`: how many calls to make.")] = 20
    frees: Annotated[bool, doc("Nothing may stay allocated after it, for `check: leaks`.")] = False
    language: Annotated[str | None, doc("Only programs in this language get it.")] = None
    compare: Annotated[Compare | None, doc("In place of the spec's, for this call.")] = None
    hidden: Hidden = False
    points: Worth = None

    @property
    def expects_nothing(self) -> bool:
        return (self.returns, self.raises, self.prints) == (None, None, None)

    @property
    def needs_reference(self) -> bool:
        return self.same_output or (self.expects_nothing and not self.frees)


class RecordedCall(YamlMapping, frozen=True, kw_only=True):
    """What the reference gave for a call. `publish` and `record` write these."""

    call: Annotated[str, doc("The call, and after `#` a digest of all else that decides it.")]
    given: Annotated[str, doc("The values of its variables, as JSON.")] = "{}"
    returns: Annotated[str | None, doc("The value, as JSON.")] = None
    prints: Annotated[
        tuple[str, ...], doc("What was printed before and after each typed line.")
    ] = ()


class Workspace(YamlMapping, frozen=True, kw_only=True):
    """The course's own files. Suites run in a copy of the student's project, with these laid over it."""

    folder: Annotated[
        str, doc("The folder beside the spec that holds them, laid out as a project is.")
    ]
    submitted: Annotated[
        tuple[str, ...],
        doc("The paths in a project that are the student's own; `*` stands for any text."),
    ] = ()
    editable: Annotated[
        tuple[str, ...],
        doc("Paths of your files that students may change. Yours serves if they hand in none."),
    ] = ()
    setup: Annotated[
        tuple[str, ...], doc("Shell commands that build the project, once, before its tests run.")
    ] = ()


class Suite(YamlMapping, frozen=True, kw_only=True):
    """Tests that a course already has, a command, or the students' own tests."""

    item: Annotated[str, doc("The item that it decides.")]
    runner: Annotated[
        Literal[
            "pytest",
            "junit",
            "doctest",
            "nbgrader",
            "command",
            "ctest",
            "googletest",
            "catch2",
            "doctest-cpp",
            "check50",
        ],
        doc("The tool that runs it. `pytest` runs unittest too, and `junit` 3, 4 and 5."),
    ]
    files: Annotated[tuple[str, ...], doc("The tests, and the files that they need.")] = ()
    select: Annotated[
        tuple[str, ...], doc("Only the tests with these names; `*` stands for any text.")
    ] = ()
    share: Annotated[bool, doc("Each test earns its share, in place of all or nothing.")] = False
    points: Annotated[
        dict[str, Points],
        doc("In place of `select`: names of tests, each with its own part of the item."),
    ] = {}
    has_hidden_parts: Annotated[
        bool, doc("In a students' copy: hidden tests of its item were left out.")
    ] = False
    run_disabled: Annotated[bool, doc("Also run the tests that are marked to be skipped.")] = False
    setup: Annotated[
        tuple[str, ...], doc("Shell commands that build what it needs, after the workspace's.")
    ] = ()
    command: Annotated[
        tuple[str, ...] | str,
        doc(
            "What to run: a line for the shell, or a list of words, which may hold `{source}`, `{sources}` and `{python}`."
        ),
    ] = ()
    input: Annotated[str, doc("For `runner: command`: what it reads.")] = ""
    expect: Annotated[
        tuple[Expected, ...] | Expected,
        doc("For `runner: command`: what it must print, besides exiting with 0."),
    ] = ()
    report: Annotated[
        str | None,
        doc("A JUnit XML file that the command writes. Without it, the exit status decides."),
    ] = None
    seconds: Annotated[
        Annotated[float, Meta(gt=0, le=3600)] | None,
        doc("CPU time for each of its commands, or for each of its tests."),
    ] = None
    options: Annotated[
        tuple[str, ...], doc("For `runner: doctest`: its option flags, such as `ELLIPSIS`.")
    ] = ()
    own_tests: Annotated[
        str | None, doc("The name of the student's test files, such as `test_*.py`.")
    ] = None
    wrong: Annotated[
        tuple[str, ...], doc("With `own_tests`: wrong programs, each of which they must fail.")
    ] = ()
    hidden: Hidden = False

    @property
    def alternatives(self) -> tuple[Expected, ...]:
        """Returns `expect` as a list."""
        return self.expect if isinstance(self.expect, tuple) else (self.expect,)


class Defaults(YamlMapping, frozen=True, kw_only=True):
    """For each test, generator and call that can have one of these keys, and leaves it out."""

    program: ProgramName = None
    exit_status: Annotated[Count | None, doc("For those that end.")] = None
    arguments: Annotated[tuple[str, ...], doc("The program's arguments.")] = ()
    files: Annotated[Files, doc("Files that it is given.")] = {}
    patterns: Annotated[bool, doc("`{{...}}` in expected text is a regular expression.")] = False
    hidden: Hidden = False
    points: Worth = None
