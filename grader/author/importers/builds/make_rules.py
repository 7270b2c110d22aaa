"""Reads a makefile's rules, with its variables and the usual functions written out.

What only a run could tell, such as `$(shell ...)`, reads as empty.
"""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from grader.author.importers.course import text_of
from grader.errors import InputError
from grader.spec.project_paths import MAKEFILES

_MAX_DEPTH = 40
_MAX_EXPANSIONS = 200_000
_MAX_TEXT = 1_000_000
_BUILT_IN = {"CC": "cc", "CXX": "g++", "MAKE": "make", "RM": "rm -f", "AR": "ar", "CURDIR": "."}
_ASSIGNMENT = re.compile(r"(?:(?:export|override)\s+)*([^\s:=]+?)\s*([:?+!]*)=\s*(.*)")
_CONDITION = re.compile(r"(else\s+)?(ifn?eq|ifn?def)\b\s*(.*)")
_OF_EACH_WORD: dict[str, Callable[[str], str]] = {
    "notdir": posixpath.basename,
    "dir": lambda word: f"{posixpath.dirname(word) or '.'}/",
    "basename": lambda word: posixpath.splitext(word)[0],
    "strip": str,
    "abspath": str,
}


@dataclass
class Rule:
    line: int
    needs: list[str] = field(default_factory=list)
    recipe: list[str] = field(default_factory=list)

    def is_linked_by_make(self, target: str) -> bool:
        """Says whether one of make's own rules makes a program of the target."""
        own = {f"{target}{suffix}" for suffix in (".o", ".c", ".cc", ".cpp")}
        return not (self.recipe or "." in posixpath.basename(target) or own.isdisjoint(self.needs))


def makefile_in(files: Mapping[str, bytes], folder: str = ".") -> str | None:
    paths = (posixpath.normpath(f"{folder}/{name}") for name in MAKEFILES)
    return next((path for path in paths if path in files), None)


class Makefile:
    """A makefile's rules, with targets and paths as seen from its own folder."""

    def __init__(self, path: str, files: Mapping[str, bytes]) -> None:
        """Reads a makefile. Raises `InputError` for one whose variables grow without end."""
        self.path, self.folder = path, posixpath.dirname(path)
        top = f"{self.folder}/" if self.folder else ""
        self._files = {one.removeprefix(top): files[one] for one in files if one.startswith(top)}
        self._variables, self._expansions = dict(_BUILT_IN), 0
        self._included = {posixpath.basename(path)}
        self.rules: dict[str, Rule] = {}
        self.stray_line: int | None = None
        """The first line that make would stop at, with "missing separator"."""
        self._read(text_of(files[path]))

    def rule_for(self, target: str) -> Rule | None:
        """Returns a target's rule, or that of a pattern, with its recipe written out."""
        own, stem = self.rules.get(target), ""
        needs, recipe = (own.needs, own.recipe) if own else ([], [])
        for pattern, rule in self.rules.items():
            if "%" in pattern and rule.recipe and not recipe and (stem := _stem(pattern, target)):
                wanted = [one.replace("%", stem) for one in rule.needs]
                if pattern != "%" or all(one in self._files for one in wanted):
                    needs, recipe, own = [*wanted, *needs], rule.recipe, own or rule
        if own is None:
            return None
        self._variables |= {"@": target, "^": " ".join(needs), "<": "".join(needs[:1]), "*": stem}
        return Rule(own.line, needs, [self._expand(one).strip() for one in recipe])

    def reach(self, target: str) -> dict[str, Rule | None]:
        """Returns a target and all that it needs, however indirectly."""
        found, waiting = dict[str, Rule | None](), [target]
        for name in waiting:
            if name not in found and len(name) < 500:
                rule = found[name] = self.rule_for(name)
                if rule and name not in self._sources:
                    waiting += rule.needs
        return found

    @property
    def _sources(self) -> set[str]:
        return self._files.keys() - self.rules.keys()

    def _read(self, text: str) -> None:
        current: list[Rule] = []
        for number, line in self._live_lines(text):
            if line.startswith("\t") and current:
                for rule in current:
                    rule.recipe.append(line)
            elif not (line := re.sub(r"(?<!\\)#.*", "", line).strip()):
                continue
            elif found := _ASSIGNMENT.fullmatch(line):
                self._assign(*found.groups())
            elif found := re.fullmatch(r"[-s]?include\s+(.*)", line):
                for name in self._expand(found[1]).split():
                    if name in self._files and name not in self._included:
                        self._included.add(name)
                        self._read(text_of(self._files[name]))
            elif ":" in line and not line.startswith("vpath"):
                current = self._add_rule(line, number)
            elif current and not re.match(r"\$[({][a-z]+ |(?:un)?export\b|vpath\b", line):
                self.stray_line = self.stray_line or number

    def _live_lines(self, text: str) -> Iterator[tuple[int, str]]:
        """Yields whole lines, without `define` and the branches that are not taken."""
        branches: list[list[bool]] = []
        number, is_defining = 1, False
        for whole in re.split(r"(?<!\\)\n", text):
            line, bare = re.sub(r"\\\n\s*", " ", whole), whole.partition("#")[0].strip()
            if is_defining or bare.startswith("define "):
                is_defining = bare != "endef"
            elif found := _CONDITION.fullmatch(bare):
                if not (found[1] and branches):
                    branches.append([])
                branches[-1].append(not any(branches[-1]) and self._holds(found[2], found[3]))
            elif bare == "else" and branches:
                branches[-1].append(not any(branches[-1]))
            elif bare == "endif" and branches:
                branches.pop()
            elif all(one[-1] for one in branches):
                yield number, line
            number += whole.count("\n") + 1

    def _holds(self, kind: str, text: str) -> bool:
        if kind.endswith("def"):
            return bool(self._variables.get(text)) == (kind == "ifdef")
        sides = _arguments(text[1:-1]) if text.startswith("(") else text.split()
        values = {self._expand(side).strip(" \"'") for side in sides}
        return (len(values) == 1) == (kind == "ifeq")

    def _assign(self, name: str, kind: str, value: str) -> None:
        if kind == "+":
            value = f"{self._variables.get(name, '')} {value}"
        elif kind.startswith(":"):
            value = self._expand(value).replace("$", "$$")
        if kind != "?" or name not in self._variables:
            self._variables[name] = "" if kind == "!" else value

    def _add_rule(self, line: str, number: int) -> list[Rule]:
        head, _, command = line.partition(";")
        targets, *others = re.split(r"::?", self._expand(head))
        if not others or "=" in others[-1]:  # A target's own variable.
            return []
        rules = []
        for target in map(posixpath.normpath, targets.split()):
            rule = self.rules.setdefault(target, Rule(number))
            stem = _stem(others[0].strip(), target) if len(others) > 1 else "%"
            needs = others[-1].replace("|", " ").replace("%", stem).split()
            rule.needs += map(posixpath.normpath, needs)
            if command.strip():
                rule.recipe.append(command)
            rules.append(rule)
        return rules

    def _expand(self, text: str, depth: int = 0) -> str:
        self._expansions += 1
        if self._expansions > _MAX_EXPANSIONS or depth > _MAX_DEPTH or len(text) > _MAX_TEXT:
            raise InputError(f"{self.path}: its variables refer to themselves, or grow too large")
        done, at = "", 0
        while (start := text.find("$", at)) >= 0 and len(done) <= _MAX_TEXT:
            end = _end_of_reference(text, start + 1)
            inner = text[start + 1 : end]
            value = "$" if inner == "$" else self._value(inner[1:-1] or inner, depth + 1)
            done, at = done + text[at:start] + value, end
        return done + text[at:]

    def _value(self, reference: str, depth: int) -> str:
        if found := re.fullmatch(r"([a-z-]+)\s+(.*)", reference):
            return " ".join(self._call(found[1], _arguments(found[2]), depth))
        name, _, change = self._expand(reference, depth).partition(":")
        value = self._expand(self._variables.get(name, ""), depth)
        old, equals, new = change.partition("=")
        if not equals:
            return value
        old, new = (old, new) if "%" in old else (f"%{old}", f"%{new}")
        return " ".join(_substituted(old, new, word) for word in value.split())

    def _call(self, function: str, written: list[str], depth: int) -> list[str]:
        if function == "foreach" and len(written) == 3:
            made = []
            for word in self._expand(written[1], depth).split():
                self._variables[written[0]] = word
                made.append(self._expand(written[2], depth))
            return made
        *before, last = (self._expand(one, depth).strip() for one in written)
        words = last.split()
        match function, *before:
            case ("wildcard",):
                return [path for word in words for path in self._files if matches(path, word)]
            case ("shell",) if words[:1] == ["uname"]:
                return ["Linux"]
            case ("sort",):
                return sorted(set(words))
            case (name,) if name in _OF_EACH_WORD:
                return [_OF_EACH_WORD[name](word) for word in words]
            case "subst", old, new:
                return [last.replace(old, new)]
            case "patsubst", old, new:
                return [_substituted(old, new, word) for word in words]
            case "addprefix", prefix:
                return [prefix + word for word in words]
            case "addsuffix", suffix:
                return [word + suffix for word in words]
            case (("filter" | "filter-out"), patterns):
                kept = [w for w in words if any(w == p or _stem(p, w) for p in patterns.split())]
                return kept if function == "filter" else [w for w in words if w not in kept]
        return []


def matches(path: str, pattern: str) -> bool:
    """Says whether a shell would find a path by a pattern."""
    pattern = posixpath.normpath(pattern)
    return path.count("/") == pattern.count("/") and fnmatchcase(path, pattern)


def _stem(pattern: str, word: str) -> str:
    start, percent, end = pattern.partition("%")
    fits = percent and word.startswith(start) and word.endswith(end)
    return word[len(start) : len(word) - len(end)] if fits else ""


def _substituted(old: str, new: str, word: str) -> str:
    stem = _stem(old.removeprefix("./"), word.removeprefix("./"))
    return new.replace("%", stem, 1) if stem else word


def _end_of_reference(text: str, start: int) -> int:
    depth = 0
    for at in range(start, len(text)):
        depth += (text[at] in "({") - (text[at] in ")}")
        if depth <= 0:
            return at + 1
    return len(text)


def _arguments(text: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "({") - (character in ")}")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return parts
