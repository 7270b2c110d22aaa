"""One table of source rules, over every language that has a parser.

A row is a rule and the programs that it is tried on. The verdict is written in the program:
`BAD` in a comment marks each line that breaks the rule, `UNSURE` each that cannot be decided, and
`MISSING` a requirement that is not met. A program with none of them keeps the rule.
"""

import re

import msgspec
import pytest
import yaml
from support import ROOT

from grader.checks.rules.syntax_rules import Undecided, check_rules
from grader.languages import LANGUAGES
from grader.source.facts import file_unit
from grader.source.reading import read_facts
from grader.spec.model import Rules

GRAMMARS = {one.suffixes[0][1:]: one.grammar for one in LANGUAGES.values() if one.grammar}
TABLE = yaml.safe_load((ROOT / "tests/source_rules.yaml").read_text())
ROWS = [
    pytest.param(row["rule"], suffix, row[key], id=f"{name}: {key}: {suffix}")
    for name, row in TABLE.items()
    for key in row
    if key != "rule"
    for suffix in key.split()
]


def outcomes(rule, suffix, files):
    """Each breach's and each doubt's place."""
    units = [file_unit(name, text.encode()) for name, text in files.items()]
    facts = read_facts(GRAMMARS[suffix], units)
    assert facts.unread == []
    return {
        ("UNSURE", *one.where) if isinstance(one, Undecided) else ("BAD", one.file, one.line)
        for one in check_rules(msgspec.convert(rule, Rules), facts)
    }


@pytest.mark.parametrize(("rule", "suffix", "program"), ROWS)
def test_rule(rule, suffix, program):
    files = program if isinstance(program, dict) else {f"main.{suffix}": program}
    expected = {
        ("BAD", "", 0) if word == "MISSING" else (word, name, number)
        for name, text in files.items()
        for number, line in enumerate(text.splitlines(), 1)
        for word in re.findall("BAD|UNSURE|MISSING", line)
    }
    assert outcomes(rule, suffix, files) == expected


def test_a_long_program_is_read_without_recursion():
    chain = " else ".join(f"if (n == {n}) return {n};" for n in range(1500))
    total = " + ".join(["n"] * 1500)
    program = f"int f(int n) {{ {chain}\nreturn f({total}); }}"
    assert outcomes({"ban_constructs": ["recursion"]}, "cpp", {"a": program}) == {("BAD", "a", 2)}


def test_a_walk_through_the_librarys_objects_is_followed_to_an_end():
    program = "import sys\nx = sys.last_traceback\nwhile x: x = x.tb_next or x.other\nx.close()"
    assert outcomes({"ban_calls": ["close"]}, "py", {"a": program}) == {("BAD", "a", 4)}


def test_code_that_the_parser_cannot_follow_decides_nothing():
    facts = read_facts(GRAMMARS["c"], [file_unit("a.c", b"void f(void) {\ngoto ) ; }")])
    found = check_rules(Rules(ban_constructs=("goto", "while")), facts)
    assert [(type(one), one.where.line) for one in found] == [(Undecided, 2)]
