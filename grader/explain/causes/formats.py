"""Reading and printing: formats that do not fit their values, and input that is left over."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.moment import Moment
from grader.explain.causes.numbers import BITS, REALS, a_type, number_type, plain_type
from grader.explain.causes.shapes import (
    arguments,
    called,
    is_address,
    quoted,
    root_of,
    sides,
    type_of,
    user_of,
)
from grader.languages.formats import CODE
from grader.languages.source import Source
from grader.source.tree import CALLS, bare, children, text_of, walk

_READ_WITH = {
    "char": "%c",
    "short": "%hd",
    "int": "%d",
    "long": "%ld",
    "float": "%f",
    "double": "%lf",
}
_WHOLE_SIZES = {"hh": "char", "h": "short", None: "int", "l": "long", "ll": "long"}


class Field(NamedTuple):
    """A code of a format, with the value that it is for."""

    source: Source
    call: Node
    code: re.Match[str]
    value: Node | None
    before: str
    """The format's text since the code before."""


def fields_of(run: Evidence, function: str) -> Iterator[Field]:
    """Yields the codes of each call whose format is written out, and is all understood."""
    for source, call in run.nodes(CALLS):
        given = arguments(call)
        if called(call) != function or not given or given[0].type != "string_literal":
            continue
        text = text_of(given[0])[1:-1].replace("%%", "")
        codes = list(CODE.finditer(text))
        if len(codes) == text.count("%"):
            starts = [0, *(one.end() for one in codes)]
            values = itertools.chain(given[1:], itertools.repeat(None))
            for code, value, start in zip(codes, values, starts, strict=False):
                yield Field(source, call, code, value, text[start : code.start()])


def _target(value: Node) -> Node:
    return bare(children(value)[0]) if is_address(value) else value


def _reads(run: Evidence, call: Node, value: Node) -> Iterator[Moment]:
    return (at for at in run.earlier_moments(call) if run.matters(at, root_of(value)))


def scanf_without_address(run: Evidence) -> Iterator[Found]:
    for source, call, code, value, _ in fields_of(run, "scanf"):
        if value and code[5] != "s" and plain_type(type_of(source, value)):
            for at in _reads(run, call, value):
                text = f"scanf is given the value of {quoted(value)}, not its address"
                yield Found(at, f"{text}. Write `&{text_of(value)}`.")


def scanf_code(run: Evidence) -> Iterator[Found]:
    for source, call, code, value, _ in fields_of(run, "scanf"):
        kind = plain_type(type_of(source, _target(value))) if value else ""
        if not (value and kind in _READ_WITH) or _read_type(code) in (kind, ""):
            continue
        # `%s` is rightly given the address of an array's first item.
        if code[5] == "s" and kind == "char" and _target(value).type != "identifier":
            continue
        for at in _reads(run, call, value):
            text = f"{quoted(_target(value))} is {a_type(kind)}, which {code[0]} does not read"
            yield Found(at, f"{text}. Use {_READ_WITH[kind]} with `&{text_of(_target(value))}`.")


def _read_type(code: re.Match[str]) -> str:
    if code[5] in "di":
        return _WHOLE_SIZES.get(code[4], "")
    if code[5] in "feg":
        return {None: "float", "l": "double"}.get(code[4], "")
    return {"%c": "char", "%s": "string"}.get(f"%{code[5]}", "")


def scanf_text(run: Evidence) -> Iterator[Found]:
    for _, call, code, value, before in fields_of(run, "scanf"):
        wanted = re.sub(r"\\[nt]|\s", "", before)
        if not value or not (wanted or code[3]):
            continue
        for at in _reads(run, call, value):
            after = at.after(_target(value))
            if after and not after.is_set and run.next_step(at):
                if wanted:
                    why = f'its format wants "{wanted}" to be typed first'
                else:
                    why = f"{code[0]} is for printf: scanf takes no number of decimals"
                yield Found(at, f"This scanf stores nothing in {quoted(_target(value))}: {why}.")


def leftover_line_break(run: Evidence) -> Iterator[Found]:
    reads = [
        (one.call, _target(one.value))
        for one in fields_of(run, "scanf")
        if one.value and one.code[0] == "%c" and not one.before
    ]
    for _, call in run.nodes(CALLS):
        name, given, store = called(call), arguments(call), sides(user_of(call))
        if name in ("getchar", "nextLine") and store:
            reads.append((call, store[0]))
        elif name in ("gets", "fgets", "getline") and given:
            is_stream_first = text_of(given[0]).endswith("cin") and len(given) > 1
            reads.append((call, given[1] if is_stream_first else given[0]))
    for call, target in reads:
        for at in _reads(run, call, target):
            got = at.after(target)
            # A program that looks for line breaks means to read them.
            is_letter = got is not None and got.text == r"'\n'" and got.text not in at.source.text
            is_line = got is not None and got.text in ('""', r'"\n"')
            if got and (is_letter or is_line) and (earlier := _word_read_before(run, at)):
                text = f"Here {quoted(target)} becomes {got.text}: the end of the line"
                yield Found(at, f"{text} that line {earlier.statement.line} read from.")


def _word_read_before(run: Evidence, at: Moment) -> Moment | None:
    """Returns the step that read last, if it read a word or a number and so left the line's end."""
    for step in reversed(range(at.step)):
        statement = run.dependencies.statement(step)
        names = [called(one) for one in walk(statement.node)] if not statement.is_test else []
        is_scanner = any(re.fullmatch("next(Int|Long|Double|Float|)", one) for one in names)
        if statement.reads_input or is_scanner:
            code = text_of(statement.node)
            is_word = is_scanner or re.search(r'%l*[dfs]"|cin\s*>>', code)
            return run.at(step) if is_word and not statement.is_test else None
        if "ignore" in names:
            return None
    return None


def printf_code(run: Evidence) -> Iterator[Found]:
    for source, call, code, value, _ in fields_of(run, "printf"):
        if problem := _misfit(source, code, value):
            for at in run.moments(call):
                yield Found(at, problem)


def _misfit(source: Source, code: re.Match[str], value: Node | None) -> str:
    if value is None:
        return f"No value follows the format for its {code[0]}."
    kind, letter = number_type(source, value), code[5]
    if is_address(value) and letter in "difc":
        return f"{quoted(value)} is where the variable is kept, not its value. Leave out the &."
    is_whole = letter in "diuc"
    if (
        (is_whole and kind in REALS)
        or (letter in "feg" and kind in BITS)
        or (letter == "s" and kind)
    ):
        right = "%f" if kind in REALS else _READ_WITH.get(kind, "%d")
        return (
            f"{quoted(value)} is {a_type(kind)}, which {code[0]} cannot print. Its code is {right}."
        )
    return ""
