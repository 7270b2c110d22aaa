"""How C++ writes values."""

from grader.languages.notation import Notation
from grader.languages.values import Value


class CppNotation(Notation):
    words = {**Notation.words, "null": "nullptr"}
    types = {**Notation.types, "truth": "bool", "text": "std::string"}
    equality = "({}) == ({})"
    has_exceptions = True

    def type_name(self, kind: str) -> str:
        is_list = kind.endswith("[]")
        return f"std::vector<{self.type_name(kind[:-2])}>" if is_list else self.types[kind]

    def declaration(self, name: str, kind: str, value: Value) -> str:
        return f"{self.type_name(kind)} {name} = {self.show(value)};"

    def can_stand_in_a_call(self, kind: str) -> bool:
        return True
