"""The arithmetic of C, C++ and Java: the type of an expression, and what a type can hold."""

import ctypes
import math
import re
from collections.abc import Callable

from tree_sitter import Node

from grader.explain.causes.shapes import called, function_named, operands, sign_of, type_of
from grader.languages.source import Source
from grader.source.tree import BINARY, LETTERS, NUMBERS, bare, children, text_of

REALS = ("double", "float")
BITS = {"char": 8, "byte": 8, "short": 16, "int": 32, "long": 64}
"""Of the signed types. An unsigned one may be meant to wrap round."""
ARITHMETIC = ("+", "-", "*", "/", "%")
FUNCTIONS: dict[str, Callable[..., float]] = {"sqrt": math.sqrt, "pow": math.pow, "fabs": math.fabs}


def plain_type(declared: str) -> str:
    """Returns one word for a declared type, such as `long` for `long long int`; else nothing."""
    words = set(declared.split())
    if "unsigned" in words or words >= {"long", "double"} or re.search(r"[*\[<]", declared):
        return ""
    return next(
        (one for one in (*REALS, "long", "short", "char", "byte", "int") if one in words), ""
    )


def number_type(source: Source, node: Node) -> str:
    """Returns the plain type in which an expression is worked out; empty if it is not known."""
    node = bare(node)
    if not source.syntax.declares_types:
        return ""
    if node.type in NUMBERS:
        return _literal_type(text_of(node).lower())
    if node.type in LETTERS:
        return "char"
    if pair := operands(node, *ARITHMETIC):
        return common_type(*(number_type(source, one) for one in pair))
    if node.type == "unary_expression" and sign_of(node) in ("+", "-"):
        return common_type(number_type(source, children(node)[0]), "int")
    if called(node) in FUNCTIONS and not function_named(source, called(node)):
        return "double"
    return "" if node.type in BINARY else plain_type(type_of(source, node))


def common_type(one: str, other: str) -> str:
    return next((kind for kind in ("", *REALS, "long") if kind in (one, other)), "int")


def _literal_type(text: str) -> str:
    if "x" in text or "u" in text:
        return ""
    if re.search("[.ef]", text):
        return "float" if text.endswith("f") else "double"
    return "long" if text.endswith("l") or len(text) > len("999999999") else "int"


def fits(number: float, kind: str) -> bool:
    return kind not in BITS or -(1 << BITS[kind] - 1) <= number < 1 << BITS[kind] - 1


def converted(number: float, kind: str) -> float | None:
    """Returns what a type makes of a number; None if it cannot hold it."""
    if kind in REALS:
        return ctypes.c_float(number).value if kind == "float" else float(number)
    return int(number) if kind in BITS and fits(number, kind) else None


def calculated(sign: str, left: float, right: float, kind: str) -> float | None:
    """Returns the result as if the type had no bounds."""
    if sign in ("+", "-", "*"):
        return {"+": left + right, "-": left - right, "*": left * right}[sign]
    if right == 0:
        return None
    if kind in REALS:
        return left / right if sign == "/" else None
    quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
    return quotient if sign == "/" else left - quotient * right


def shown(number: float) -> str:
    return str(number) if isinstance(number, int) else f"{number:.7g}"


def a_type(kind: str) -> str:
    return f"an {kind}" if kind.startswith(("i", "u")) else f"a {kind}"
