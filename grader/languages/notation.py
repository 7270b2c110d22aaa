"""How a language writes values. This is C's way, which the others change where they differ."""

import json
import re
from collections.abc import Mapping

from grader.languages.calls import CallCompileError
from grader.languages.values import Value
from grader.spec.input_checks import MIXED
from grader.text import visible

_TOKEN = (
    r"""\s*("(?:\\[ntr0\\"']|[^"\\])*"|'(?:\\[ntr0\\"']|[^'\\])*'|new [\w.]+(?:\[\])+\s*\{"""
    r"""|(?:List\.of|Set\.of|Arrays\.asList)\(|\.[A-Za-z_]\w*\s*=|[-+]?[\w.]+(?:(?<=\d[eE])[-+]\d+)?|\S)"""
)
_NUMBER = (
    r"([-+]?(?:0|[1-9]\d*))[uUlL]*|([-+]?(?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d+)?)[fFdD]?"
)
_WORDS = {
    **dict.fromkeys(("true", "True"), Value("truth", "1")),
    **dict.fromkeys(("false", "False"), Value("truth", "0")),
    **dict.fromkeys(("NULL", "null", "nullptr", "None"), Value("null")),
}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0"}
_CLOSERS = {"[": "]", "{": "}", "(": ")"}


class Notation:
    words: Mapping[str, str] = {"null": "NULL", "0": "false", "1": "true"}
    types: Mapping[str, str] = {
        "int": "int",
        "long": "long long",
        "real": "double",
        "truth": "int",
        "text": "char *",
    }
    brackets: Mapping[str, str] = {}
    """By kind, where they are not braces."""
    pair, field, instance = "{{{}, {}}}", ".{} = {}", "{{{1}}}"
    equality = ""
    """Code that asks a class whether two of its objects are equal, where a class can say."""
    numbers_are_truths = True
    has_exceptions = returns_null_unasked = False

    def parse(self, text: str) -> Value | None:
        """Returns the value of a plain literal; None if only the language itself can work it out."""
        tokens = re.findall(_TOKEN, text)[::-1]
        try:
            value = _take(tokens)
        except (ValueError, IndexError, RecursionError):
            return None
        return None if tokens else value

    def could_be_code(self, text: str, context: str) -> bool:
        """Whether the text may be code. Plain words are most likely text whose quotes YAML took."""
        words = re.findall(r"[^\W\d]\w*", text)
        is_known = bool(words) and (words[0] in re.findall(r"\w+", context) or "_" in words[0])
        return is_known or bool(re.search(r"[(\[{'\"]|\w(?:\.|::)\w|\d\s*[-+*/<]+\s*\d", text))

    def compile_error_in(self, error: str) -> CallCompileError | None:
        """Returns an uncaught error as a compile error, if it says what a compiler would have."""
        return None

    def show(self, value: Value) -> str:
        kind, text, items = value
        if kind in ("null", "truth", "nothing"):
            return self.words.get(text or kind, kind)
        if kind in ("real", "single"):
            return repr(float(text)) if kind == "real" else repr(float(f"{float(text):.7g}"))
        if kind in ("text", "character"):
            return self.quoted(text, "'" if kind == "character" else '"')
        if kind == "cycle":
            return f"<a link {text} back>"
        if kind == "field":
            return self.field.format(text, self.show(items[0]))
        if kind == "map":
            pairs = (self.pair.format(*map(self.show, (*one.items, one, one)[:2])) for one in items)
            return "{" + ", ".join(pairs) + "}"
        shown = map(self.show, items)
        inside = ", ".join(sorted(shown) if kind == "set" else shown)
        if kind == "object":
            return self.instance.format(text, inside)
        if kind in ("list", "tuple", "set", "braces"):
            return self.brackets.get(kind, "{}")[0] + inside + self.brackets.get(kind, "{}")[1]
        return text

    def quoted(self, text: str, quote: str) -> str:
        inside = json.dumps(text, ensure_ascii=False)[1:-1].replace("\\u0000", "\\0")
        return quote + visible(inside) + quote

    def type_name(self, kind: str) -> str:
        """Returns the language's name for a type as `input_checks.type_of` gives it."""
        return self.types[kind.rstrip("[]")] + " *" * kind.count("[")

    def declaration(self, name: str, kind: str, value: Value) -> str:
        """Returns a generated variable's declaration, as a student would write it."""
        if kind == "text":
            return f"char {name}[] = {self.show(value)};"
        typed = f"{self.type_name(kind.removesuffix('[]'))} {name}".replace("* ", "*")
        brackets = "[]" if kind.endswith("[]") else ""
        return f"{typed}{brackets} = {self.show(value)};"

    def can_stand_in_a_call(self, kind: str) -> bool:
        """Whether its literal would do in place of a generated variable."""
        return not kind.endswith("[]")

    def problem(self, setup: str, expression: str, kinds: Mapping[str, str]) -> str:
        """Returns what is wrong with a call, as far as can be told without a program."""
        mixed = [name for name, kind in kinds.items() if kind.startswith(MIXED)]
        return f'"{mixed[0]}" should have values of one type' if mixed else ""


def _take(tokens: list[str]) -> Value:
    token = tokens.pop()
    if token[0] in "\"'" and len(token) > 1:
        text = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])
        return Value("character" if token[0] == "'" and len(text) == 1 else "text", text)
    if number := re.fullmatch(_NUMBER, token):
        return Value("whole", str(int(number[1]))) if number[1] else Value("real", number[2])
    if token.endswith("=") and len(token) > 2:
        return Value("field", token.strip(".= "), (_take(tokens),))
    if token[-1] in _CLOSERS and token != "(":
        return _container(tokens, _CLOSERS[token[-1]])
    if token not in _WORDS:
        raise ValueError
    return _WORDS[token]


def _container(tokens: list[str], closer: str) -> Value:
    items, kind = list[Value](), "braces"
    while tokens[-1] != closer:
        items.append(_take(tokens))
        if tokens[-1] in (":", "="):
            tokens.pop()
            items[-1], kind = Value("tuple", items=(items[-1], _take(tokens))), "map"
        if tokens[-1] != closer and tokens.pop() != ",":
            raise ValueError
    tokens.pop()
    return Value(kind, items=tuple(items))
