"""A makefile with test targets. A point for each, or for each test of a framework's that it runs.

A target is a test if its name says so and it runs something; one that only gathers others stands for
those. One that just starts a framework's program becomes that runner's suite, and any other a command.
A target that cannot fail, whatever the answer, is left for a person to mark.
"""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.author.importers.builds.course_build import draft_for, points_of
from grader.author.importers.builds.cpp_project import COMPILER, CppProject
from grader.author.importers.builds.cpp_steps import cpp_suite
from grader.author.importers.builds.make_rules import Makefile, Rule, makefile_in
from grader.author.importers.course import Course
from grader.author.importers.draft import Draft
from grader.author.importers.formats import pairs
from grader.author.importers.hand_in import is_named_as_hidden
from grader.author.importers.shell import is_plain, split_commands, tool_of, words_of
from grader.checks.suites.commands.lines import C_SUFFIXES
from grader.checks.suites.runner import selected_by
from grader.errors import InputError
from grader.spec.tests import Suite
from grader.text import listing

_TEST_NAME = re.compile(r"(?i)test|(?<![a-z])(?:(?:mem)?check|valgrind|grade)(?![a-z])")
_OTHER_NAME = re.compile(
    r"(?i)\.(?:o|d|a|so|h|hpp|c|cc|cpp|txt|zip)$|%|^\.|latest"
    r"|(?<![a-z])(?:clean|debug|gdb|gen(?:erate)?|update|submit|cov(?:erage)?|g(?:oogle)?test|install)(?![a-z])"
)
_PRINTING = {"echo", "printf", "clear"}
_PREPARING = {*_PRINTING, "mkdir", "rm", "cp", "mv", "chmod", "ar", "touch", "ln"}
_IGNORES_FAILURE = re.compile(r"(?:\|\||;|\belse)\s*(?:true|:|echo|printf)\b")
_CAN_FAIL = re.compile(
    r"(?i)assert|\b(?:_?exit|abort|throw)\b|#\s*include\s*[<\"][^>\"]*(?:test|unit|check|criterion|catch)"
)
_JUDGES = re.compile(r"\b(?:diff|cmp|grep|test|error-exitcode)\b(?![./_-])|\[ |\.(?:sh|py)\b")


def find(course: Course) -> Sequence[str]:
    path = makefile_in(course.files)
    if path is None or not any(one.endswith(C_SUFFIXES) for one in course.files):
        return []
    try:
        project, makefile = CppProject(course.files), Makefile(path, course.files)
        targets = _test_targets(makefile)
        if pairs.find(course):  # Those can be graded where a target only shows their results.
            targets = {n: r for n, r in targets.items() if not _why_it_always_passes(r, project)}
        has_tests = targets or _test_programs(makefile, project)
    except InputError:
        return [path]
    is_broken = makefile.stray_line and any(map(_is_test_name, makefile.rules))
    return [path] if has_tests or is_broken else []


def read(course: Course) -> Draft:
    [path] = find(course)
    project, makefile = CppProject(course.files), Makefile(path, course.files)
    if makefile.stray_line:
        why = "make cannot read this line; a command starts with a tab"
        raise course.error(path, why, makefile.stray_line)
    draft, targets = draft_for(course), _test_targets(makefile)
    for name, rule in targets.items():
        _add_target(draft, name, rule, project, makefile)
    run = {posixpath.basename(word) for rule in targets.values() for word in _words_in(rule)}
    built = {name for target in targets for name in makefile.reach(target)}
    for program, target in _test_programs(makefile, project).items():
        if posixpath.basename(program) in run:
            continue
        if target in built:
            draft.not_carried_over.append(
                f"{path} builds {program} with its tests, but never runs it."
            )
        else:
            _add_program(draft, target, program, project)
    if not draft.suites:
        raise course.error(path, " ".join(["No test here can fail.", *draft.not_carried_over]))
    _hide_as_named(draft, course)
    return draft


def _hide_as_named(draft: Draft, course: Course) -> None:
    """Hides the targets whose names say so, with the files whose names do."""
    names = [suite.item for suite in draft.suites if is_named_as_hidden(suite.item)]
    files = tuple(path for path in course.files if is_named_as_hidden(path))
    if not names:
        return
    if not files:
        why = 'no file has "hidden" or "private" in its path, and students get the makefile'
        draft.not_carried_over.append(f"Students will see {listing(names)}: {why}.")
        return
    draft.suites = [
        replace(suite, hidden=True, files=files) if suite.item in names else suite
        for suite in draft.suites
    ]
    draft.carried_over.append(f"Hidden from students: {listing(names)}, with {listing(files)}.")


def _test_targets(makefile: Makefile) -> dict[str, Rule]:
    named = [name for name in makefile.rules if _is_test_name(name)]
    return {name: rule for top in named for name, rule in _running(top, makefile)}


def _programs(makefile: Makefile) -> dict[str, str]:
    """Returns the target that makes each program."""
    made = ((one, name) for name in makefile.rules for one in _programs_made_by(name, makefile))
    return {posixpath.normpath(program): name for program, name in reversed([*made])}


def _test_programs(makefile: Makefile, project: CppProject) -> dict[str, str]:
    return {
        program: target
        for program, target in reversed(_programs(makefile).items())
        if _is_test_name(posixpath.basename(program)) or project.test_program(program)
    }


def _words_in(rule: Rule) -> list[str]:
    return [posixpath.normpath(word) for one in _commands(rule) for word in words_of(one)]


def _is_test_name(name: str) -> bool:
    return bool(_TEST_NAME.search(name)) and not _OTHER_NAME.search(name)


def _commands(rule: Rule) -> list[str]:
    """Returns the commands of a recipe that do more than build, print or tidy up."""
    commands = (one for line in rule.recipe for one in split_commands(line.lstrip("@+- ")))
    return [one for one in commands if "|" in one or not (_only_prepares(tool_of(words_of(one))))]


def _only_prepares(tool: str) -> bool:
    return tool in _PREPARING or bool(COMPILER.fullmatch(tool))


def _running(target: str, makefile: Makefile) -> Iterator[tuple[str, Rule]]:
    """Yields the targets that run something, of this one and those that it gathers."""
    waiting = [target]
    for name in waiting:
        rule = makefile.rule_for(name)
        if rule is None or _OTHER_NAME.search(name):
            continue
        commands = [words_of(one) for one in _commands(rule)]
        if any(tool_of(words) != "make" or "-C" in words for words in commands):
            yield name, rule
        elif len(waiting) < len(makefile.rules) + 1000:
            inner = [*rule.needs, *(word for words in commands for word in words[1:])]
            if not _programs_made_by(name, makefile):
                waiting += [one for one in dict.fromkeys(inner) if one not in waiting]


def _programs_made_by(target: str, makefile: Makefile) -> list[str]:
    rule = None if "%" in target else makefile.rule_for(target)
    if rule is None:
        return []
    commands = (
        words_of(one) for line in rule.recipe for one in split_commands(line.lstrip("@+- "))
    )
    links = [w for w in commands if COMPILER.fullmatch(tool_of(w)) and "-c" not in w]
    if rule.is_linked_by_make(target):
        return [target]
    return [words[words.index("-o") + 1] if "-o" in words[:-1] else "a.out" for words in links]


def _add_target(
    draft: Draft, name: str, rule: Rule, project: CppProject, makefile: Makefile
) -> None:
    commands, line = _commands(rule), f"make {shlex.quote(name)}"
    # Some makefiles count on their user to have built what a test runs.
    programs, reach = _programs(makefile), makefile.reach(name)
    used = dict.fromkeys(programs[word] for word in _words_in(rule) if word in programs)
    unbuilt = [target for target in used if target not in reach]
    tools = {
        tool_of(words_of(one))
        for text in rule.recipe
        for one in split_commands(text.lstrip("@+- "))
    }
    is_only_run = len(commands) == 1 and is_plain(commands[0]) and len(tools - _PRINTING) == 1
    needs = [*unbuilt, *rule.needs]
    if is_only_run and needs and (suite := cpp_suite(words_of(commands[0]), ".", project)):
        program = project.test_program(words_of(commands[0])[0])
        written = program.tests if program else ()
        tests = [
            test._replace(is_optional=test.is_optional and not suite.select)
            for test in selected_by(suite, written)
        ]
        suite = replace(suite, setup=(shlex.join(["make", *needs]),))
        if points := points_of(tests):
            draft.add(name, points, replace(suite, share=points > 1))
            return
    if why := _why_it_always_passes(rule, project):
        draft.add_manual(name, 1, f"`{line}` {why}")
    else:
        # As a step of its own, the build takes nothing from the test's time.
        built = [*unbuilt, *(one for one in rule.needs if one in programs.values())]
        setup = (shlex.join(["make", *built]),) if built else ()
        draft.add(name, 1, Suite(item="", runner="command", setup=setup, command=line))


def _add_program(draft: Draft, target: str, program: str, project: CppProject) -> None:
    """Adds a test program that the makefile builds, and leaves to its user to start."""
    setup, command = (f"make {shlex.quote(target)}",), shlex.quote(posixpath.join(".", program))
    name = posixpath.basename(program)
    if (known := project.test_program(program)) and (points := points_of(known.tests)):
        suite = Suite(item="", runner=known.runner, files=known.files, setup=setup, command=command)
        draft.add(name, points, replace(suite, share=points > 1))
    elif _only_prints(program, project):
        draft.add_manual(name, 1, f"{command} only prints, and exits with 0 whatever it finds")
    else:
        draft.add(name, 1, Suite(item="", runner="command", setup=setup, command=command))


def _why_it_always_passes(rule: Rule, project: CppProject) -> str:
    """Returns why a wrong answer would not fail a target; empty if it may."""
    lines = [line for line in rule.recipe if _commands(Rule(0, recipe=[line]))]
    heeded = [
        line
        for line in lines
        if not re.match(r"[@+ ]*-", line)
        and (re.search(r"\b(?:exit|false)\b|set -e", line) or not _IGNORES_FAILURE.search(line))
    ]
    commands = _commands(Rule(0, recipe=heeded))
    if any(_JUDGES.search(one.removeprefix("test")) or one.startswith("test ") for one in commands):
        return ""
    for words in map(words_of, commands):
        if tool_of(words) == "valgrind" and not any(project.test_program(one) for one in words):
            continue
        if tool_of(words) != "cat" and not _only_prints(words[0], project):
            return ""
    return "exits with 0 even if an answer is wrong"


def _only_prints(program: str, project: CppProject) -> bool:
    """Says whether a program is known to have no code of the course's that could make it fail."""
    sources = project.programs.get(posixpath.basename(program))
    has_sanitizer = project.makefile and b"-fsanitize" in project.files[project.makefile.path]
    if not sources or project.test_program(program) or has_sanitizer:
        return False
    own = [one for one in project.with_includes(sources) if project.is_test(one)]
    text = "\n".join(project.code[one] for one in own)
    returns = re.findall(r"\breturn\b\s*([^;]*);", text.partition("main")[2])
    return not _CAN_FAIL.search(text) and set(returns) <= {"0", "", "EXIT_SUCCESS"}
