"""Writes and builds the driver of calls for Java, leaving out whatever does not fit the program."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from grader.languages.caller import Caller
from grader.languages.calls import (
    CallCode,
    CallCompileError,
    numbered_request,
    with_names_replaced,
    without_compile_errors,
)
from grader.languages.java.bytecode.class_file import PRIVATE, STATIC, ClassFile
from grader.languages.java.grammar import is_compact
from grader.languages.java.javac_build import JavacBuild
from grader.languages.java.messages import javac_errors
from grader.languages.java.notation import JavaNotation
from grader.languages.literals import MULTILINE_LITERAL
from grader.text import decode

_FILE = "GraderCalls.java"
_CALLS_IN_A_CLASS = 16
_IMPORT = re.compile(r"(?m)^[ \t]*import +[\w.* ]+;")
_USUAL_IMPORTS = ("java.util", "java.io", "java.math", "java.util.function", "java.util.stream")
_BARE_NAME = re.compile(r"(?<![\w.])\w+")
_LAST_CALL = re.compile(r"(\w+)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\s*$")


def java_caller(program: JavacBuild, calls: Sequence[CallCode]) -> Caller:
    build = program.enter_context(program.compiled_copy({}))
    build.main_class = "grader.Caller"
    driver = _JavaDriver(build, program.main_class, calls)
    compile_errors = without_compile_errors(calls, driver.attempt)
    build.rewrite_classes(build.class_paths(_FILE.removesuffix(".java")))
    home = f":{driver.package}." if driver.package else ":"
    return Caller(
        build, lambda at, values: f"{home} {numbered_request(at, values)}", compile_errors
    )


class _JavaDriver:
    def __init__(self, build: JavacBuild, main_class: str, calls: Sequence[CallCode]) -> None:
        self._build, self._calls, self.package = build, calls, main_class.rpartition(".")[0]
        self._statics, self._packages = dict[tuple[str, bool], str](), {*_USUAL_IMPORTS}
        self._gives_value = dict[str, bool]()
        self._host = ""
        """The class that the driver extends, so that a call sees what its `main` does."""
        self._needing_an_object = set[str]()
        """The names that only an object of that class has."""
        classes = {path: ClassFile(path.read_bytes()) for path in build.class_paths()}
        for path, code in sorted(classes.items(), key=lambda one: one[1].dotted_name != main_class):
            self._take_in(code)
            if code.dotted_name == main_class and self._is_started_as_an_object(code):
                self._host_in(code, classes.values())
            path.write_bytes(bytes(code))
        self._statements = {at for at, call in enumerate(calls) if self._is_void(call)}

    def _take_in(self, code: ClassFile) -> None:
        """Lets a call name a class's static members alone, and reach them even if they are private."""
        name = code.dotted_name
        self._packages |= {name.rpartition(".")[0]} - {"", self.package}
        for member in (*code.fields, *code.methods):
            own, is_method = decode(member.name), member.descriptor.startswith(b"(")
            if is_method:
                is_void = member.descriptor.endswith(b"V")
                self._gives_value[own] = self._gives_value.get(own) or not is_void
            if member.flags & STATIC and "$" not in name + own:
                self._statics.setdefault((own, is_method), name)
                code.set_flags(member, member.flags & ~PRIVATE)

    def _is_started_as_an_object(self, code: ClassFile) -> bool:
        """Says whether it is the class of a compact source file, or one whose `main` is not static."""
        main = code.main_method()
        if main is None or not code.has_plain_constructor():
            return False
        return not main.flags & STATIC or self._is_compact

    @functools.cached_property
    def _is_compact(self) -> bool:
        return is_compact((self._build.folder / self._build.programs[0]).read_bytes())

    def _host_in(self, code: ClassFile, classes: Iterable[ClassFile]) -> None:
        """Lets a call name any of a class's members alone, its inner classes too."""
        self._host = code.dotted_name
        code.allow_subclasses()
        for member in (*code.fields, *code.methods):
            if not member.flags & STATIC:
                self._needing_an_object.add(decode(member.name))
                code.set_flags(member, member.flags & ~PRIVATE)
        inner = (one.dotted_name.partition("$") for one in classes)
        self._needing_an_object |= {name for outer, _, name in inner if outer == self._host}

    def _is_void(self, call: CallCode) -> bool:
        last = _LAST_CALL.search(re.sub(MULTILINE_LITERAL, '""', call.expression))
        return last is not None and self._gives_value.get(last[1]) is False

    def attempt(self, kept: Sequence[int]) -> Mapping[int, CallCompileError] | str:
        """Builds these calls. Returns those at fault, or the compiler's words if none is."""
        while True:
            lines = list(self._lines(kept))
            (self._build.folder / _FILE).write_text("\n".join(text for _, text in lines))
            if (result := self._build.javac([_FILE])).succeeded:
                return {}
            errors = [
                (lines[one.line - 1][0], one)
                for one in javac_errors(result.log)
                if one.file == _FILE and one.line <= len(lines)
            ]
            void = {at for at, one in errors if "'void' type" in one.message} - self._statements
            valued = {
                at for at, one in errors if "not a statement" in one.message
            } & self._statements
            if not (void or valued):
                compile_errors = {
                    at: CallCompileError(one.message, one.missing)
                    for at, one in reversed(errors)
                    if at >= 0
                }
                return compile_errors or decode(result.log) or result.ending.value
            self._statements = self._statements - valued | void
            self._calls = [
                c._replace(expression=f"({c.expression})") if at in valued else c
                for at, c in enumerate(self._calls)
            ]

    def _lines(self, kept: Sequence[int]) -> Iterator[tuple[int, str]]:
        """Yields the driver's lines, each with the index of its call.

        A class holds only a few calls, since each game loads it.
        """
        imports = (line for at in kept for line in _IMPORT.findall(self._calls[at].setup))
        head = [f"package {self.package};"] if self.package else []
        head += [f"import {name}.*;" for name in sorted(self._packages)]
        yield -1, " ".join([*head, *dict.fromkeys(imports)])
        for number in sorted({at // _CALLS_IN_A_CLASS for at in kept}):
            name = f"GraderCalls{number}"
            if self._host:
                yield (
                    -1,
                    f"final class {name} extends {self._host} {{ {name}() throws Throwable {{}}",
                )
            else:
                yield -1, f"final class {name} {{"
            for at in (at for at in kept if at // _CALLS_IN_A_CLASS == number):
                yield from ((at, line) for line in self._method(at).split("\n"))
            yield -1, "}"

    def _method(self, at: int) -> str:
        call = self._calls[at]
        types = {name: JavaNotation().type_name(kind) for name, kind in call.kinds}
        given = "".join(
            f"{t} {name} = ({t}) grader.Caller.read({t}.class); " for name, t in types.items()
        )
        own = {
            *types,
            *re.findall(r"[\w>\]] +(\w+) *[=;:,]", call.setup),
            *re.findall(r"(\w+) *->", call.setup + call.expression),
        }
        setup, expression = (
            self._qualified(one, own) for one in (_IMPORT.sub("", call.setup), call.expression)
        )
        answer = (
            f"{expression}\n; grader.Caller.returned();"
            if at in self._statements
            else f"grader.Caller.returned({expression}\n);"
        )
        body = f"{given}{setup}\n; grader.Caller.start(); {answer}"
        # An object is made only if it is needed, since a constructor may count or print.
        if self._needing_an_object & set(_BARE_NAME.findall(f"{setup};{expression}")) - own:
            made = f"new GraderCalls{at // _CALLS_IN_A_CLASS}().graderCall{at}();"
            body = f"{made} }} void graderCall{at}() throws Throwable {{ {body}"
        return f"static void call{at}() throws Throwable {{ {body} }}"

    def _qualified(self, code: str, own: set[str]) -> str:
        """Returns the code with its class before each static member that it names alone."""

        def qualified(found: re.Match[str]) -> str:
            before, after = code[: found.start()].rstrip(), code[found.end() :].lstrip()
            is_method = after.startswith("(")
            owner = self._statics.get((found[0], is_method))
            is_bare = not before.endswith((".", "::", "new")) and (is_method or found[0] not in own)
            return f"{owner}.{found[0]}" if owner and is_bare else found[0]

        if self._host and self._is_compact:
            # Such a file has no class by name, so `Maths.twice(3)` can only mean its own method.
            code = re.sub(
                rf"({MULTILINE_LITERAL})|(?<![\w.]){self._host}\s*\.",
                lambda one: one[1] or "",
                code,
            )
        return with_names_replaced(code, qualified)
