"""Every key of a spec. The loader, the JSON Schema and the reference page all come from here."""

from __future__ import annotations

import builtins
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

FORMAT = 1
MAX_SECRETS = 1000

Name = Annotated[str, Meta(pattern=r"^\w[\w.-]*$", max_length=80)]
Points = Annotated[float, Meta(ge=0, le=100_000)]
Count = Annotated[int, Meta(ge=0)]
Forgivable = Literal[
    "trailing-spaces",
    "carriage-returns",
    "final-blank-lines",
    "blank-lines",
    "spacing",
    "case",
    "punctuation",
    "colours",
]
Construct = Literal[
    "goto", "for", "while", "do", "switch", "ternary", "break", "continue", "struct", "pointer",
    "global-variable", "recursion",
]  # fmt: skip


def doc(text: str) -> Meta:
    return Meta(description=text)


class Node(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A mapping in a YAML file."""


class BuildOptions(Node, frozen=True, kw_only=True):
    """How a submission is compiled."""

    flags: Annotated[tuple[str, ...], doc("Extra compiler flags, such as `-std=c99`.")] = ()
    windows_habits: Annotated[
        bool, doc('Accept `conio.h`, `scanf_s`, `system("cls")` and the like, with a note.')
    ] = True
    all_sources: Annotated[
        bool, doc("Link every other source file in the program's folder, needed or not.")
    ] = False
    provided: Annotated[
        tuple[str, ...], doc("Your own source files, built with each submission.")
    ] = ()
    suffixes: Annotated[tuple[str, ...], doc("For `language: other`: how source files end.")] = ()
    command: Annotated[
        tuple[str, ...],
        doc("For `language: other`: the build command, if any. `{source}` is the program."),
    ] = ()
    run: Annotated[
        tuple[str, ...],
        doc("For `language: other`: the run command. `{build}` is the build folder."),
    ] = ()
    readable: Annotated[tuple[str, ...], doc("Further folders that the toolchain must read.")] = ()


class Limits(Node, frozen=True, kw_only=True):
    """What a program may use. A turn lasts from one typed line to the next request for input."""

    cpu_seconds: Annotated[float, Meta(gt=0, le=600), doc("CPU time in one turn.")] = 2
    wall_seconds: Annotated[
        float, Meta(gt=0, le=600), doc("Time in one turn spent neither computing nor reading.")
    ] = 1.5
    memory_mb: Annotated[int, Meta(ge=16, le=65536), doc("Memory in use at once.")] = 256
    processes: Annotated[int, Meta(ge=1, le=1024), doc("Processes and threads at once.")] = 16
    output_kb: Annotated[int, Meta(ge=1, le=1 << 20), doc("Output in one turn.")] = 64
    file_kb: Annotated[int, Meta(ge=1, le=1 << 20), doc("Files written, in all.")] = 1024
    source_kb: Annotated[int, Meta(ge=1, le=1 << 16), doc("Source files, in all.")] = 256
    data_kb: Annotated[
        int, Meta(ge=0, le=1 << 20), doc("A student's own data files, in all; 200 files at most.")
    ] = 8192
    compile_seconds: Annotated[float, Meta(gt=0, le=600), doc("CPU time to compile.")] = 10


class Compare(Node, frozen=True, kw_only=True):
    """How output is compared."""

    forgive: Annotated[
        tuple[Forgivable, ...], doc("Differences that cost nothing. `[]` compares byte for byte.")
    ] = ("trailing-spaces", "carriage-returns", "final-blank-lines")
    strict_wording: Annotated[
        bool, doc("A wording slip also fails the item whose test saw it.")
    ] = False
    tolerance: Annotated[float, Meta(ge=0), doc("Numbers may be off by this much.")] = 0
    relative_tolerance: Annotated[
        float, Meta(ge=0), doc("Or by this share of the expected one.")
    ] = 0


class Shape(Node, frozen=True, kw_only=True):
    """A variable, as the compiler sees it after typedefs and macros. Keys left out match anything."""

    name: Annotated[str | None, doc("Its name.")] = None
    type: Annotated[str | None, doc("Its element type; `int` and `char` cover their kin.")] = None
    dimensions: Annotated[Count | None, doc("Exactly this many; 0 is no array.")] = None
    min_dimensions: Annotated[Count | None, doc("At least this many.")] = None
    scope: Annotated[Literal["global", "local"] | None, doc("Where it is declared.")] = None


class HeaderField(Node, frozen=True, kw_only=True):
    """A `Name: value` line in the comment before the code."""

    name: Annotated[str, Meta(min_length=1), doc("The text before the colon, in any case.")]
    placeholder: Annotated[str | None, doc("A value that the student had to replace.")] = None


class Rules(Node, frozen=True, kw_only=True):
    """What the source must and must not contain. With `language: other`, only `header`."""

    require_functions: Annotated[tuple[str, ...], doc("Functions that it defines.")] = ()
    require_variables: Annotated[tuple[Shape, ...], doc("Variables that it declares.")] = ()
    require_constructs: Annotated[tuple[Construct, ...], doc("Constructs that it uses.")] = ()
    ban_variables: Annotated[tuple[Shape, ...], doc("Variables that it may not declare.")] = ()
    ban_calls: Annotated[tuple[str, ...], doc("Library functions that it may not use.")] = ()
    ban_headers: Annotated[tuple[str, ...], doc("Headers that it may not include.")] = ()
    ban_constructs: Annotated[tuple[Construct, ...], doc("Constructs that it may not use.")] = ()
    header: Annotated[tuple[HeaderField, ...], doc("Fields of the header comment.")] = ()


def needs_parsing(rules: Rules) -> bool:
    """The header is read from the text; every other rule, from the parsed program."""
    return replace(rules, header=()) != Rules()


class Part(Node, frozen=True, kw_only=True):
    """A share of an item, with its own points."""

    id: Annotated[Name, doc("Games and referees name it as `ITEM/PART`.")]
    title: Annotated[str, doc("What students read.")] = ""
    points: Annotated[Points, doc("What it is worth.")] = 0


class Item(Node, frozen=True, kw_only=True):
    """One line of the rubric."""

    id: Annotated[Name, doc("Its name in results and commands.")]
    title: Annotated[str, doc("What students read.")] = ""
    points: Annotated[Points, doc("What it is worth. With parts, leave it out.")] = 0
    check: Annotated[
        Literal["play", "wording", "compiles", "file-name", "memory", "manual"],
        doc(
            "What decides it. `play` means its games, rules, model or referee; `manual`, a person."
        ),
    ] = "play"
    gate: Annotated[bool, doc("Failing it makes the whole score 0.")] = False
    extra: Annotated[bool, doc("Extra credit: left out of the maximum.")] = False
    parts: Annotated[tuple[Part, ...], doc("Shares that are judged apart.")] = ()
    rules: Annotated[Rules | None, doc("Rules on the source code.")] = None

    @property
    def checks(self) -> tuple[str, ...]:
        """The names under which findings about this item are filed."""
        return tuple(f"{self.id}/{part.id}" for part in self.parts) or (self.id,)

    @property
    def worth(self) -> float:
        return sum(part.points for part in self.parts) if self.parts else self.points


class ScriptedGame(Node, frozen=True, kw_only=True):
    """A game written the way it looks in the terminal; or a file of input and a file of output."""

    name: Annotated[str, doc("What students read.")]
    item: Annotated[
        str | None, doc("The item that it decides. Not needed with a model or a referee.")
    ] = None
    secret: Annotated[str | None, doc("The secret that the program is led to draw.")] = None
    hidden: Annotated[bool, doc("Students are told only whether it passed.")] = False
    ends: Annotated[bool, doc("The program ends after the last line.")] = True
    arguments: Annotated[tuple[str, ...], doc("The program's arguments.")] = ()
    exit_status: Annotated[Count | None, doc("The status that it must exit with.")] = None
    files: Annotated[dict[str, str], doc("Files that it is given: each name and its text.")] = {}
    expect_files: Annotated[dict[str, str], doc("Files that it must write.")] = {}
    patterns: Annotated[bool, doc("`{{...}}` in expected text is a regular expression.")] = False
    compare: Annotated[Compare | None, doc("In place of the spec's, for this game.")] = None
    spare: Annotated[
        bool, doc("Played only for a program that can draw no other game's secret.")
    ] = False
    input_file: Annotated[str | None, doc("Read to its end, in place of typed lines.")] = None
    output_file: Annotated[str | None, doc("All that it must print for `input_file`.")] = None
    transcript: Annotated[str, doc("The game. A typed line ends its line as `<<text>>`.")] = ""


class Input(Node, frozen=True, kw_only=True):
    """Typed lines to generate. Use one key; plain text in place of this stands for itself."""

    range: Annotated[
        tuple[str, ...], doc("A number from the first to the second, with as many decimals.")
    ] = ()
    choice: Annotated[tuple[Input | str, ...], doc("One of these, the simplest first.")] = ()
    sequence: Annotated[tuple[Input | str, ...], doc("All of these, in order.")] = ()
    line: Annotated[
        tuple[Input | str, ...], doc("All of these on one line, with spaces between.")
    ] = ()
    repeat: Annotated[
        tuple[Count, ...], doc("The least and most times that its neighbour key is used.")
    ] = ()


class Generator(Node, frozen=True, kw_only=True):
    """Seeded games in which the reference gives the right output."""

    item: Annotated[str, doc("The item that they decide.")]
    inputs: Annotated[
        tuple[Input | str, ...],
        doc("What is typed. Text may hold `{secret}`, `{secret+1}` and the like."),
    ]
    games: Annotated[int, Meta(ge=1, le=1000), doc("How many to play.")] = 20
    hidden: Annotated[bool, doc("Students are told only whether they passed.")] = False


class Reveal(Node, frozen=True, kw_only=True):
    """How a program is made to show its secret."""

    type: Annotated[tuple[str, ...], doc("The lines to type.")]
    pattern: Annotated[str, doc("What it prints then, with `{secret}` in the secret's place.")]


class Secret(Node, frozen=True, kw_only=True):
    """A value that the program draws at random. Give `range` or `choices`."""

    range: Annotated[tuple[int, ...], doc("The least and the greatest; 1,000 values at most.")] = ()
    choices: Annotated[tuple[str, ...], doc("Every value that it may be.")] = ()
    reveal: Annotated[
        Reveal | None, doc("Without it, the secret is the guess that ends the game.")
    ] = None
    item: Annotated[str | None, doc("The item for drawing every value, and no other.")] = None

    @property
    def values(self) -> tuple[str, ...]:
        numbers = builtins.range(self.range[0], self.range[-1] + 1) if self.range else ()
        return self.choices or tuple(map(str, numbers[: MAX_SECRETS + 1]))


class Harness(Node, frozen=True, kw_only=True):
    """The parts of a C program that a referee may watch and call alone."""

    functions: Annotated[tuple[Name, ...], doc("Functions to watch and call.")] = ()
    setup: Annotated[tuple[Name, ...], doc("Functions that `main` may finish first.")] = ()
    variables: Annotated[tuple[Name, ...], doc("Global integers or arrays to read and set.")] = ()


class Deadline(Node, frozen=True, kw_only=True):
    """When work is due. Give a penalty, a cut-off or both."""

    due: Annotated[str, doc("Such as `2031-03-04 23:59`.")]
    zone: Annotated[str, doc("Such as `Asia/Singapore`, or `+08:00`.")]
    lms_zone: Annotated[str | None, doc("The zone of the LMS's times, if it is another.")] = None
    grace_minutes: Annotated[int, Meta(ge=0, le=1 << 20), doc("Lateness that is not counted.")] = 0
    penalty_percent_per_day: Annotated[
        float, Meta(ge=0, le=100), doc("Of the maximum score, for each day begun.")
    ] = 0
    cutoff: Annotated[str | None, doc("Work after this time scores 0.")] = None


class Spec(Node, frozen=True, kw_only=True):
    """An assignment."""

    format: Annotated[int, doc("The version of this file's format: 1.")]
    name: Annotated[Name, doc("Its name in results.")]
    title: Annotated[str, doc("The heading of its reports.")] = ""
    language: Annotated[
        str, doc("What students write in. `any` takes C, C++ or Python; `other` needs `build.run`.")
    ] = "c"
    languages: Annotated[tuple[str, ...], doc("In place of `language`: those to choose from.")] = ()
    file: Annotated[str | None, doc("The source file's name. Without it, any name will do.")] = None
    rubric: Annotated[tuple[Item, ...], Meta(min_length=1), doc("The items, in report order.")]
    games: Annotated[tuple[ScriptedGame, ...], doc("Scripted games.")] = ()
    reference: Annotated[str | None, doc("The model answer's source file.")] = None
    generate: Annotated[tuple[Generator, ...], doc("Games to generate.")] = ()
    recorded: Annotated[
        str | None, doc("Generated games on file, played where the reference is not at hand.")
    ] = None
    secret: Annotated[Secret | None, doc("What the program draws at random.")] = None
    samples: Annotated[
        str | None, doc("A folder of programs for `validate`, with `NAME.expected.yaml` beside it.")
    ] = None
    compare: Annotated[Compare, doc("How output is compared.")] = Compare()
    answer_marks: Annotated[
        tuple[Annotated[str, Meta(min_length=1)], ...],
        doc("What opens and what closes an answer in expected text, such as `['[[', ']]']`."),
    ] = ()
    build: Annotated[BuildOptions, doc("How a submission is compiled.")] = BuildOptions()
    limits: Annotated[Limits, doc("What a program may use.")] = Limits()
    deadline: Annotated[Deadline | None, doc("When work is due.")] = None
    withheld: Annotated[
        tuple[str, ...], doc("In a students' copy: the items that only hidden games decide.")
    ] = ()
    generated_in_advance: Annotated[
        bool, doc("In a students' copy: its generated games are among its scripted ones.")
    ] = False
    model: Annotated[str | None, doc("A Python file with the rules of a game.")] = None
    referee: Annotated[str | None, doc("A Python file that plays and judges for itself.")] = None
    wording: Annotated[
        dict[str, str], doc("Exact texts, by the names that the model or the referee uses.")
    ] = {}
    other_wording: Annotated[
        dict[str, tuple[str, ...]],
        doc("Other right ways to say a message, by its name; with no model, by its text."),
    ] = {}
    free_wording: Annotated[
        bool, doc("Only values, and which message is printed, matter. Wording costs nothing.")
    ] = False
    answers: Annotated[
        dict[str, str],
        doc("For questions that the game does not have: some of their words, and what to type."),
    ] = {}
    switches: Annotated[
        dict[str, bool], doc("Policies, by the names that the model or the referee uses.")
    ] = {}
    harness: Annotated[Harness, doc("What the referee may test alone.")] = Harness()
    style: Annotated[
        str | None, doc("A CSS file for the drawings of the model or the referee.")
    ] = None

    @property
    def code(self) -> str | None:
        """One of its Python files, if it has any. They share a folder."""
        return self.model or self.referee

    @property
    def max_score(self) -> float:
        return sum(item.worth for item in self.rubric if not item.extra)

    @property
    def played_checks(self) -> set[str]:
        """The items and parts that the spec's own games and secret decide."""
        items = [*(game.item for game in self.games), *(one.item for one in self.generate)]
        return set(filter(None, [*items, self.secret.item if self.secret else None]))

    @property
    def withheld_checks(self) -> tuple[str, ...]:
        """With every game hidden, wording and memory are decided after hand-in too."""
        is_blind = self.withheld and not (self.games or self.generate or self.code)
        blind = (
            item.id for item in self.rubric if is_blind and item.check in ("wording", "memory")
        )
        return *self.withheld, *blind

    @property
    def has_games(self) -> bool:
        return bool(self.played_checks or self.code)

    def checked_by(self, check: str) -> list[str]:
        """The ids of the items that have this `check`."""
        return [item.id for item in self.rubric if item.check == check]

    def item_checking(self, check: str) -> Item | None:
        return next((item for item in self.rubric if item.check == check), None)


class Recorded(Node, frozen=True, kw_only=True):
    format: int
    games: tuple[ScriptedGame, ...]
