"""The table of each language's `Syntax`, by the language's name.

It is apart from `LANGUAGES` so that only a program with a failure to explain waits for these imports.
"""

from grader.languages.c.grammar import GRAMMAR as C_GRAMMAR
from grader.languages.c.syntax import CppSyntax, CSyntax
from grader.languages.cpp.grammar import GRAMMAR as CPP_GRAMMAR
from grader.languages.java.syntax import JavaSyntax
from grader.languages.python.syntax import PythonSyntax
from grader.languages.syntax import Syntax

SYNTAXES: dict[str, Syntax] = {
    "c": CSyntax(C_GRAMMAR.parse),
    "cpp": CppSyntax(CPP_GRAMMAR.parse),
    "python": PythonSyntax(),
    "java": JavaSyntax(),
}
"""In a language with no row, failures get no traced place and no proved hint."""
