"""Every key of a spec, with `tests.py`. The loader, the JSON Schema and the reference page all come from here."""

import builtins
from fnmatch import fnmatchcase
from typing import Annotated, Literal, get_args

from msgspec import Meta
from msgspec.structs import replace

from grader.spec.meanings import Meaning
from grader.spec.tests import (
    Compare,
    Defaults,
    Generator,
    ProgramName,
    RecordedCall,
    ScriptedCall,
    ScriptedGame,
    Suite,
    Workspace,
)
from grader.spec.yaml_mapping import Count, Name, Points, YamlMapping, doc

FORMAT = 1
MAX_SECRETS = 1000

Construct = Literal[
    "goto", "for", "while", "do", "switch", "ternary", "break", "continue", "struct", "pointer",
    "global-variable", "recursion",
]  # fmt: skip


class BuildOptions(YamlMapping, frozen=True, kw_only=True):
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
    packages: Annotated[
        tuple[str, ...],
        doc("Python packages that may be imported, as pip names them: `pandas>=2`."),
    ] = ()
    jars: Annotated[tuple[str, ...], doc("Java libraries: files beside the spec.")] = ()


class Limits(YamlMapping, frozen=True, kw_only=True):
    """What a program may use. A turn lasts from one typed line to the next request for input."""

    cpu_seconds: Annotated[float, Meta(gt=0, le=600), doc("CPU time in one turn.")] = 2
    wall_seconds: Annotated[
        float, Meta(gt=0, le=600), doc("Time in one turn spent neither computing nor reading.")
    ] = 1.5
    play_seconds: Annotated[
        float,
        Meta(gt=0, le=86400),
        doc(
            "CPU time for all the games of a model, a referee or a secret. Past it, their items wait for you."
        ),
    ] = 600
    memory_mb: Annotated[int, Meta(ge=16, le=65536), doc("Memory in use at once.")] = 256
    processes: Annotated[int, Meta(ge=1, le=1024), doc("Processes and threads at once.")] = 16
    output_kb: Annotated[int, Meta(ge=1, le=1 << 20), doc("Output in one turn.")] = 64
    file_kb: Annotated[int, Meta(ge=1, le=1 << 20), doc("Files written, in all.")] = 1024
    source_kb: Annotated[int, Meta(ge=1, le=1 << 16), doc("Source files, in all.")] = 256
    data_kb: Annotated[
        int, Meta(ge=0, le=1 << 20), doc("A student's own data files, in all; 200 files at most.")
    ] = 8192
    compile_seconds: Annotated[float, Meta(gt=0, le=600), doc("CPU time to compile.")] = 10


class Shape(YamlMapping, frozen=True, kw_only=True):
    """A variable, as the compiler sees it after typedefs and macros. Keys left out match anything."""

    name: Annotated[str | None, doc("Its name.")] = None
    type: Annotated[str | None, doc("Its element type; `int` and `char` cover their kin.")] = None
    dimensions: Annotated[Count | None, doc("Exactly this many; 0 is no array.")] = None
    min_dimensions: Annotated[Count | None, doc("At least this many.")] = None
    scope: Annotated[Literal["global", "local"] | None, doc("Where it is declared.")] = None


class HeaderField(YamlMapping, frozen=True, kw_only=True):
    """A `Name: value` line in the comment before the code."""

    name: Annotated[str, Meta(min_length=1), doc("The text before the colon, in any case.")]
    placeholder: Annotated[str | None, doc("A value that the student had to replace.")] = None


class Rules(YamlMapping, frozen=True, kw_only=True):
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
    """Says whether any rule needs the parsed program. Only the header is read from the text."""
    return replace(rules, header=()) != Rules()


class Part(YamlMapping, frozen=True, kw_only=True):
    """A share of an item, with its own points."""

    id: Annotated[Name, doc("Tests and referees name it as `ITEM/PART`.")]
    title: Annotated[str, doc("What students read.")] = ""
    points: Annotated[Points, doc("What it is worth.")] = 0


class Item(YamlMapping, frozen=True, kw_only=True):
    """One line of the rubric."""

    id: Annotated[Name, doc("Its name in results and commands.")]
    title: Annotated[str, doc("What students read.")] = ""
    points: Annotated[Points, doc("What it is worth. With parts, leave it out.")] = 0
    check: Annotated[
        Literal["play", "wording", "compiles", "file-name", "memory", "leaks", "manual"],
        doc(
            "What decides it. `play` means its tests, rules, model or referee; `manual`, a person."
        ),
    ] = "play"
    program: ProgramName = None
    gate: Annotated[bool, doc("Failing it makes the whole score 0.")] = False
    extra: Annotated[bool, doc("Extra credit: left out of the maximum.")] = False
    parts: Annotated[tuple[Part, ...], doc("Shares that are judged apart.")] = ()
    rules: Annotated[Rules | None, doc("Rules on the source code.")] = None

    @property
    def checks(self) -> tuple[str, ...]:
        """Returns the names under which findings about this item are filed."""
        return tuple(f"{self.id}/{part.id}" for part in self.parts) or (self.id,)

    @property
    def worth(self) -> float:
        return sum(part.points for part in self.parts) if self.parts else self.points


class Reveal(YamlMapping, frozen=True, kw_only=True):
    """How a program is made to show its secret."""

    type: Annotated[tuple[str, ...], doc("The lines to type.")]
    pattern: Annotated[str, doc("What it prints then, with `{secret}` in the secret's place.")]


class Secret(YamlMapping, frozen=True, kw_only=True):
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


class Harness(YamlMapping, frozen=True, kw_only=True):
    """The parts of a C program that a referee may watch and call alone."""

    functions: Annotated[tuple[Name, ...], doc("Functions to watch and call.")] = ()
    setup: Annotated[tuple[Name, ...], doc("Functions that `main` may finish first.")] = ()
    variables: Annotated[tuple[Name, ...], doc("Global integers or arrays to read and set.")] = ()


AttemptRule = Literal["latest", "best", "last-on-time"]
ATTEMPT_RULES: tuple[str, ...] = get_args(AttemptRule)


class Deadline(YamlMapping, frozen=True, kw_only=True):
    """When work is due. Give a penalty, a cut-off or both."""

    due: Annotated[str, doc("Such as `2031-03-04 23:59`.")]
    zone: Annotated[str, doc("Such as `Asia/Singapore`, or `+08:00`.")]
    lms_zone: Annotated[str | None, doc("The zone of the LMS's times, if it is another.")] = None
    grace_minutes: Annotated[int, Meta(ge=0, le=1 << 20), doc("Lateness that is not counted.")] = 0
    penalty_percent_per_day: Annotated[
        float, Meta(ge=0, le=100), doc("Of the maximum score, for each day begun.")
    ] = 0
    cutoff: Annotated[str | None, doc("Work after this time scores 0.")] = None


class Spec(YamlMapping, frozen=True, kw_only=True):
    """An assignment."""

    format: Annotated[int, doc("The version of this file's format: 1.")]
    name: Annotated[Name, doc("Its name in results.")]
    title: Annotated[str, doc("The heading of its reports.")] = ""
    to_do: Annotated[
        tuple[str, ...], doc("What is left to write. While it lists anything, nobody is graded.")
    ] = ()
    language: Annotated[
        str, doc("What students write in. `any` takes C, C++ or Python; `other` needs `build.run`.")
    ] = "c"
    languages: Annotated[tuple[str, ...], doc("In place of `language`: those to choose from.")] = ()
    file: Annotated[str | None, doc("The source file's name. Without it, any name will do.")] = None
    rubric: Annotated[tuple[Item, ...], Meta(min_length=1), doc("The items, in report order.")]
    out_of: Annotated[
        Annotated[float, Meta(gt=0, le=1e6)] | None,
        doc("The full score. Each item's points are then what failing it takes off, down to 0."),
    ] = None
    games: Annotated[tuple[ScriptedGame, ...], doc("Tests of input and output.")] = ()
    calls: Annotated[tuple[ScriptedCall, ...], doc("Calls of functions and methods.")] = ()
    suites: Annotated[tuple[Suite, ...], doc("Test suites and commands.")] = ()
    workspace: Annotated[Workspace | None, doc("The course's own files, for its suites.")] = None
    defaults: Annotated[Defaults, doc("Keys that all tests have in common.")] = Defaults()
    reference: Annotated[str | None, doc("The source file of your own correct solution.")] = None
    starter: Annotated[
        str | None, doc("The file or folder that students start from, for `publish --starter`.")
    ] = None
    generate: Annotated[tuple[Generator, ...], doc("Tests to generate from the reference.")] = ()
    recorded: Annotated[
        str | None, doc("What the reference gave, on file, for where it is not at hand.")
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
    attempt: Annotated[AttemptRule, doc("Which of a student's attempts counts.")] = "latest"
    group_work: Annotated[
        bool | None,
        doc(
            "Whether a roster's groups hand in together. Without it, those do that hand in one program."
        ),
    ] = None
    hints: Annotated[
        Literal["line", "edit", "none"],
        doc("What a proved hint shows: its line and kind, the edit as well, or nothing."),
    ] = "line"
    build: Annotated[BuildOptions, doc("How a submission is compiled.")] = BuildOptions()
    limits: Annotated[Limits, doc("What a program may use.")] = Limits()
    deadline: Annotated[Deadline | None, doc("When work is due.")] = None
    withheld: Annotated[
        tuple[str, ...], doc("In a students' copy: the items that only hidden tests decide.")
    ] = ()
    generated_in_advance: Annotated[
        bool, doc("In a students' copy: its generated tests are listed under `games`.")
    ] = False
    is_library: Annotated[
        bool, doc("In a students' copy: no test needs a `main`, the hidden ones included.")
    ] = False
    recorded_calls: Annotated[
        tuple[RecordedCall, ...], doc("In a students' copy: what the reference gave.")
    ] = ()
    model: Annotated[str | None, doc("A Python file with the rules of a game.")] = None
    referee: Annotated[
        str | None, doc("A Python file that runs and judges a program by itself.")
    ] = None
    wording: Annotated[
        dict[str, str], doc("Exact texts, by the names that the model or the referee uses.")
    ] = {}
    other_wording: Annotated[
        dict[str, tuple[str, ...]],
        doc("Other whole lines that say a message, by its name; with no model, by its text."),
    ] = {}
    meanings: Annotated[
        dict[str, Meaning],
        doc("Answers to the class page's questions, by the text that students print."),
    ] = {}
    free_wording: Annotated[
        bool, doc("Only values, and which message is printed, matter. Wording costs nothing.")
    ] = False
    answers: Annotated[
        dict[str, str],
        doc("For prompts that the tests do not expect: some of their words, and what to type."),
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
        """Returns one of the spec's Python files, if it has any. They share a folder."""
        return self.model or self.referee

    @property
    def max_score(self) -> float:
        return self.out_of or sum(item.worth for item in self.rubric if not item.extra)

    @property
    def programs(self) -> tuple[str, ...]:
        """Returns the programs that a hand-in has. There are none if `file` says which is meant."""
        tests: tuple[ScriptedGame | Generator | ScriptedCall, ...]
        tests = (*self.games, *self.generate, *self.calls)
        named = [*(item.program for item in self.rubric), *(test.program for test in tests)]
        return () if self.file else tuple(dict.fromkeys(filter(None, named)))

    @property
    def submitted(self) -> tuple[str, ...]:
        """Returns the paths and patterns that students write in a workspace, if there is one."""
        return self.workspace.submitted if self.workspace else ()

    @property
    def editable(self) -> tuple[str, ...]:
        """Returns the workspace's files that students may change."""
        return self.workspace.editable if self.workspace else ()

    @property
    def setup(self) -> tuple[str, ...]:
        """Returns the commands that build the workspace."""
        return self.workspace.setup if self.workspace else ()

    def project_path(self, name: str) -> str:
        """Returns the path that a file beside the spec has in a project."""
        return name.removeprefix(f"{self.workspace.folder}/") if self.workspace else name

    @property
    def has_wording(self) -> bool:
        """Says whether any test has exact text, from which a program's words could differ."""
        return bool(self.code or self.generate or any(not one.expect for one in self.games))

    @property
    def tests(self) -> tuple[ScriptedGame | Generator | ScriptedCall | Suite, ...]:
        return *self.games, *self.generate, *self.calls, *self.suites

    @property
    def played_checks(self) -> set[str]:
        """Returns the items and parts that the spec's own tests and secret decide."""
        items = [one.item for one in self.tests]
        return set(filter(None, [*items, self.secret.item if self.secret else None]))

    @property
    def withheld_checks(self) -> tuple[str, ...]:
        """Returns the checks that are decided only after hand-in.

        With every game hidden, wording and memory are among them.
        """
        is_blind = self.withheld and not (self.games or self.generate or self.code)
        unseen = {"wording": True, "memory": not self.calls}
        unseen["leaks"] = not any(call.frees for call in self.calls)
        blind = (item.id for item in self.rubric if is_blind and unseen.get(item.check))
        return *self.withheld, *blind

    @property
    def has_games(self) -> bool:
        secret = self.secret and self.secret.item
        listed = any(one.item or self.is_for_looking(one) for one in self.games)
        return bool(listed or self.generate or secret or self.code)

    @property
    def has_transcripts(self) -> bool:
        """Says whether any item is decided by games whose right output is known beforehand."""
        return bool(any(one.item for one in self.games) or self.generate or self.recorded)

    @property
    def needs_main(self) -> bool:
        """Says whether the program must be whole. It need not be where only its parts are run."""
        return self.has_games or not (self.calls or self.suites or self.is_library)

    @property
    def needs_own_build(self) -> bool:
        """Says whether the grader compiles the program. It need not where the course's tools do."""
        reads_program = any(
            item.check == "compiles" or (item.rules and needs_parsing(item.rules))
            for item in self.rubric
        )
        return self.workspace is None or self.has_games or bool(self.calls) or reads_program

    def is_for_looking(self, game: ScriptedGame) -> bool:
        """Says whether a game is run only so that a person can see what it draws and prints."""
        expected = (game.output, game.output_file, game.input_file, game.exit_status)
        expects = (
            game.transcript
            or game.expect_files
            or game.expect
            or any(one is not None for one in expected)
        )
        return not (game.item or expects or self.code) and bool(self.checked_by("manual"))

    def is_own_test(self, path: str) -> bool:
        """Says whether a student's file is one of the tests that a suite asks them for."""
        patterns = (suite.own_tests for suite in self.suites if suite.own_tests)
        return any(fnmatchcase(path.rpartition("/")[2].lower(), one.lower()) for one in patterns)

    def checked_by(self, check: str) -> list[str]:
        """Returns the ids of the items that have this `check`."""
        return [item.id for item in self.rubric if item.check == check]

    def item_checking(self, check: str) -> Item | None:
        return next((item for item in self.rubric if item.check == check), None)


class Recorded(YamlMapping, frozen=True, kw_only=True):
    format: int
    games: tuple[ScriptedGame, ...]
    calls: tuple[RecordedCall, ...] = ()
