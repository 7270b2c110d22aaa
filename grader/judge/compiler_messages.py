"""Reads gcc's and clang's messages, and explains the commonest in plain words."""

import re
from collections.abc import Mapping

from grader.judge.findings import Diagnostic
from grader.judge.portability import WINDOWS_CALLS
from grader.text import decode

MAX_DIAGNOSTICS = 20

_MESSAGE = re.compile(r"^(?:\./)?([^\n:]+):(\d+):(?:\d+:)? (?:fatal )?(error|warning): (.*)", re.M)
_LINKER = re.compile(r"(undefined reference to|multiple definition of) [`'](?:__real_)?([^']+)'")
_UNPLACED = re.compile(r"^(?:cc1\w*: )?(?:fatal )?error: (.*)", re.M)

# A pattern, in gcc's words or clang's, and its advice; {0} is the name that the pattern caught.
ADVICE = {
    r"expected (?:'[,=]', )*(?:',' or )?';'": (
        "A semicolon is missing, here or at the end of the line before."
    ),
    r"'(\w+)' undeclared|undeclared identifier '(\w+)'": (
        "{0} is used but never declared. Check its spelling and capitals, and declare it first."
    ),
    r"expected declaration or statement at end of input|expected '}'": (
        "A { has no matching }. Indent the code to see which block is left open."
    ),
    r"expected identifier or '\(' before|extraneous closing brace|expected identifier or '\('": (
        "This code is outside any function. Look above it for a } too many, or a ; before a {."
    ),
    r"'(\w+)' was not declared in this scope": "{0} is used but never declared. Check its spelling and its #include.",
    r"expected ':'": "A line that starts with if, while, for or def must end with a colon.",
    r"unexpected indent|unindent|an indented block": "The indentation is off here. Lines in one block must start at the same column.",
    r"expected '\)'|was never closed": "A ( on this line has no matching ).",
    r"missing terminating": "A quotation mark is opened on this line and never closed.",
    r"stray '|unexpected character|non-ASCII characters|character <U\+": (
        "This line holds a character that C does not know, often a curly quote. Retype the line."
    ),
    r"(\S+): No such file|'(\S+)' file not found": (
        "The header {0} does not exist. Check its spelling, or hand it in with the program."
    ),
    r"undefined reference to 'main'": "There is no main() function, so the program has no start.",
    r"undefined reference to '(\w+)'": (
        "{0}() is called but never written. Check its spelling and capitals."
    ),
    r"implicit(?:ly)? declar\w+ (?:of |library )function '(\w+)'|undeclared (?:library )?function '(\w+)'": (
        "{0}() is used before it is declared. Add its #include, or a prototype above main()."
    ),
    r"conflicting types for '(\w+)'": (
        "{0} is declared differently in two places. Make its prototype match, above its first use."
    ),
    r"too (?:few|many) arguments to function": (
        "This call does not pass the number of values that the function takes."
    ),
    r"'else' without a previous 'if'": (
        "This else has no if. Look for a ; straight after the if, or for missing braces."
    ),
    r"lvalue required|not assignable": "The left of = must be a variable. To compare, use ==.",
    r"(?:expects argument of|specifies) type '[\w ]+ \*'.*has type '[\w ]+'": (
        "scanf needs the address of the variable: put & before its name."
    ),
    r"format '%\w+' expects|format specifies type|more '%' conversions": (
        "The % codes in this format do not match the values after it."
    ),
    r"assignment used as truth value|assignment as a condition": (
        "One = assigns, and is then nearly always true. To compare, use ==."
    ),
    r"'(\w+)' (?:is|may be) used uninitialized|variable '(\w+)' (?:is|may be) (?:used )?uninit": (
        "{0} is used before it is given a value, so it holds leftovers. Set it when you declare it."
    ),
    r"control reaches end of non-void|does not return a value": (
        "This function can end without a return, and then gives back a leftover value."
    ),
    r"returns address of local|address of stack memory": (
        "A local array is gone once its function returns. Have the caller pass one in."
    ),
    r"unused variable '(\w+)'|variable '(\w+)' set but not used": (
        "{0} is never used. Remove it, or check whether you meant to use it."
    ),
    r"clause does not guard|misleading indentation|has empty body": (
        "Only one statement belongs to this if or loop. Check its braces, and for a stray ;."
    ),
}


def read_diagnostics(log: bytes, shown_names: Mapping[str, str]) -> tuple[Diagnostic, ...]:
    """`shown_names` gives the student's own name for each compiled file."""
    text = decode(log)
    found = []
    for file, line, level, message in _MESSAGE.findall(text):
        is_habit = "implicit" in message and _quoted_name(message) in WINDOWS_CALLS
        if not file.startswith(("/", "<")) and not (is_habit and level == "warning"):
            file = shown_names.get(file, file)
            is_error = level == "error" or ("missing terminating" in message and " error: " in text)
            found.append(
                Diagnostic(
                    "error" if is_error else "warning", message, file, int(line), _advise(message)
                )
            )
    unplaced = [f"{problem} '{name}'" for problem, name in _LINKER.findall(text)]
    for message in unplaced + _UNPLACED.findall(text):
        found.append(Diagnostic("error", message, advice=_advise(message)))
    ordered = sorted(dict.fromkeys(found), key=lambda diagnostic: diagnostic.level)
    # After an error the compiler has lost its way, and its warnings mislead.
    worst = [one for one in ordered if one.level == ordered[0].level]
    return tuple(worst[:MAX_DIAGNOSTICS])


def uninitialised(diagnostic: Diagnostic) -> str:
    """The variable that a message says is used before it is set, if it says so."""
    return _quoted_name(diagnostic.message) if "uninitialized" in diagnostic.message else ""


def _quoted_name(message: str) -> str:
    found = re.search(r"'(\w+)", message)
    return found[1] if found else ""


def _advise(message: str) -> str:
    for pattern, advice in ADVICE.items():
        if found := re.search(pattern, message):
            return advice.replace("{0}", next(filter(None, found.groups()), ""))
    return ""
