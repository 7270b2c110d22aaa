"""Plain words for Python's commonest errors."""

from grader.languages.hints import Hint


def _crash(error: str, advice: str, example: str) -> Hint:
    return Hint(error, rf"^{error}\b", advice, example, "crash")


HINTS = (
    Hint(
        "colon",
        r"expected ':'",
        "A line that starts with if, while, for or def must end with a colon.",
        "if 1\n    pass",
    ),
    Hint(
        "indentation",
        r"unexpected indent|unindent|an indented block",
        "The indentation is off here. Lines in one block must start at the same column.",
        "if 1:\npass",
    ),
    Hint(
        "open-bracket",
        r"'(.)' was never closed",
        "A {0} on this line is never closed.",
        "print(1\n",
    ),
    Hint(
        "open-quote",
        r"unterminated string",
        "A quotation mark is opened on this line and never closed.",
        'print("a)',
    ),
    _crash(
        "NameError",
        "A name is used before it is given a value. Check its spelling.",
        "print(total)",
    ),
    _crash(
        "UnboundLocalError",
        "A function reads a variable before setting it. Is `global` missing?",
        "n = 0\ndef add():\n    n += 1\nadd()",
    ),
    _crash(
        "TypeError",
        "Two kinds of value are mixed. int() makes a number of text, such as input() gives, and "
        "str() makes text of a number.",
        "input() + 1",
    ),
    _crash(
        "ValueError",
        "The text could not be converted. Check it first, or catch the error.",
        "int('a')",
    ),
    _crash("IndexError", "A list of N items has places 0 to N - 1.", "[1][1]"),
    _crash("KeyError", "The dictionary has no such key.", "{}[1]"),
    _crash(
        "AttributeError", "This kind of value has no such method. Check its spelling.", "[].add(1)"
    ),
    _crash("ZeroDivisionError", "The right side of a / or a % is 0.", "1 / 0"),
    _crash(
        "RecursionError",
        "A function calls itself with nothing to stop it.",
        "def f():\n    f()\nf()",
    ),
    _crash("EOFError", "It reads on after the input has ended.", "input()\ninput()"),
    _crash(
        "ModuleNotFoundError",
        "Only the standard library and your own files can be imported.",
        "import numpy",
    ),
)
