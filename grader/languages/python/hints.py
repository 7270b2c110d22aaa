"""Plain words for Python's commonest errors."""

from grader.languages.hints import Hint


def _crash(error: str, advice: str, example: str, says: str = "", name: str = "") -> Hint:
    """Returns a hint on an error. `says` is a pattern in its message, if it has several causes."""
    return Hint(name or error, rf"^{error}\b.*(?:{says})", advice, example, "crash")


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
        "On this way through the function, {0} is read before any of its lines has set it.",
        "n = 0\ndef add():\n    n += 1\nadd()",
        r"'(\w+)'",
    ),
    _crash(
        "TypeError",
        "Text and a number are mixed. int() makes a number of text, such as input() gives, and "
        "str() makes text of a number.",
        "input() + 1",
        r"'str' and '(?:int|float)'|'(?:int|float)' and 'str'|concatenate str \(not \"(?:int|float)|'str' object cannot be interp",
    ),
    _crash(
        "(?:Type|Attribute)Error",
        "A value here is None. A function with no `return` gives that, and so do methods such as "
        "append() and sort(), which change their list.",
        "[].sort()[0]",
        "'NoneType'",
        "none",
    ),
    _crash(
        "TypeError",
        "The class has no __init__ that takes values. It is spelt with two underscores on each side.",
        "class A:\n    def _init_(self, n): pass\nA(1)",
        r": [A-Z]\w*\(\) takes no arguments",
        "no-init",
    ),
    _crash(
        "TypeError",
        "A method is given its object as well, so its first parameter must be `self`.",
        "class A:\n    def f(): pass\nA().f()",
        r"\w\.\w+\(\) takes 0 positional arguments but 1 was",
        "no-self",
    ),
    _crash(
        "ValueError",
        "The line holds several values. Take it apart with split() before converting each.",
        "int('1 2')",
        r": '-?[\d.]+(?: +-?[\d.]+)+ *'$",
        "no-split",
    ),
    _crash(
        "ValueError",
        "int() takes no text with a decimal point; float() does.",
        "int('1.5')",
        r"for int\(\).*: '-?\d*\.\d+'$",
        "int-of-decimal",
    ),
    _crash(
        "ValueError",
        "The text is not a number. Check it first, or catch the error.",
        "int('a')",
        "invalid literal for int|could not convert string",
    ),
    _crash(
        "IndexError",
        "A list of N items has places 0 to N - 1, and an empty one has none.",
        "[1][1]",
        "out of range",
    ),
    _crash("KeyError", "The dictionary has no such key.", "{}[1]"),
    _crash(
        "AttributeError",
        "A value of type {0} has no such method or attribute. Check its spelling, and that you mean this value.",
        "[].add(1)",
        r"'(list|tuple|str|int|float|dict|set)' object has no",
    ),
    _crash("ZeroDivisionError", "The right side of a / or a % is 0.", "1 / 0"),
    _crash(
        "RecursionError",
        "The calls go too deep. Does each one come nearer to a case that returns with no further call?",
        "def f():\n    f()\nf()",
    ),
    _crash("EOFError", "It reads on after the input has ended.", "input()\ninput()"),
    _crash(
        "ModuleNotFoundError",
        "Check its spelling. Besides the standard library and your own files, only what the course "
        "provides can be imported.",
        "import numpy",
    ),
)
