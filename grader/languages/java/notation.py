"""How Java writes values."""

from grader.languages.notation import Notation
from grader.languages.values import Value


class JavaNotation(Notation):
    words = {**Notation.words, "null": "null"}
    types = {**Notation.types, "long": "long", "truth": "boolean", "text": "String"}
    brackets = dict.fromkeys(("list", "set", "braces", "tuple"), "[]")
    pair, field, instance = "{}={}", "{}={}", "{}[{}]"
    equality = "({}).equals({})"
    numbers_are_truths = False
    has_exceptions = True

    def type_name(self, kind: str) -> str:
        return self.types[kind.rstrip("[]")] + "[]" * kind.count("[")

    def declaration(self, name: str, kind: str, value: Value) -> str:
        return f"{self.type_name(kind)} {name} = {Notation().show(value)};"
