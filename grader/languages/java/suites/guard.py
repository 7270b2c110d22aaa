"""Keeps a student's classes from standing in for the tests or their tools, or finds that they may."""

import re
from collections.abc import Collection, Iterable, Sequence

from tree_sitter import Node

from grader.languages.java.bytecode.class_file import ClassFile
from grader.languages.java.suites.source import JavaSource, name_of, simple_name, span_of
from grader.source.tree import text_of

TOOL_PACKAGE = re.compile(
    r"(?:org\.(?:junit|opentest4j|assertj|hamcrest|mockito|apiguardian)|junit\.(?:framework|runner"
    r"|extensions)|net\.bytebuddy|com\.google\.common\.truth|grader_junit)(?![\w$])"
)
_TOOL_SETTINGS = re.compile(
    r"\.class$|(?:^|/)junit-platform\.properties$|META-INF/services/org\.|mockito-extensions/"
)
_AS_A_TOOL = re.compile(r"@(\w+)|\b(\w+)\s*\.\s*(?:assert|assume|fail)\w*\s*\(")
_JUDGES = ("Math", "Arrays", "Objects", "String", "Integer", "Double", "Boolean", "System", "org")
_ASSERTION = re.compile(r"fail|assert(?:\w*Equals|True|False|\w*Null|\w*Same|Throws\w*|That|All)")
_KNOWN_EQUALS = (b"grader_junit/Watch", b"java/lang/Record")
_REACHES_IN = re.compile(
    rb"(?:try)?[sS]etAccessible|privateLookupIn|defineClass|loadLibrary|newProxyInstance|sun[./]misc[./]Unsafe"
    rb"|/proc/.*|org/junit/(?:platform|jupiter/api/extension)/.*"
)


def could_steer_junit(path: str) -> bool:
    """Says whether a student's file must stay off the class path."""
    return bool(_TOOL_SETTINGS.search(path))


def without_shadows(source: JavaSource, taken: Collection[str]) -> JavaSource:
    """Returns a student's file without the types that have these full names, or a tool's."""
    if TOOL_PACKAGE.match(source.package):
        return JavaSource(source.path, b"")
    shadows = (node for name, node in source.types.items() if name.partition("$")[0] in taken)
    return source.replaced((span_of(node), b"") for node in shadows)


def with_tools_named(
    test: JavaSource, students: Collection[str], tools: Collection[str]
) -> JavaSource:
    """Returns a test that imports by name each tool's class that one of the student's would hide.

    A class `Test` or `Assertions` in the test's package goes before an import with `*`.
    `students` and `tools` are the full names of their classes.
    """
    used = {mark or owner for mark, owner in _AS_A_TOOL.findall(test.data.decode())}
    hidden = sorted(name for name in used if test.full_name(name) in students)
    hidden = [name for name in hidden if name not in map(simple_name, test.imports)]
    packages = [one[:-1] for one in test.imports if one.endswith(".*")]
    names = [one + name for name in hidden for one in packages if one + name in tools]
    if not names:
        return test
    at = next(one for one in test.tree.children if one.type == "import_declaration").start_byte
    return test.replaced([(range(at, at), "".join(f"import {one};" for one in names).encode())])


def with_equals_watched(source: JavaSource) -> JavaSource:
    """Returns a student's file in which each `equals` first tells junit/Watch.java of its object."""
    if "equals" not in source.words:
        return source
    bodies = (one.child_by_field_name("body") for one in source.methods if _is_equals(one))
    starts = (body.start_byte + 1 for body in bodies if body)
    return source.replaced((range(at, at), b"grader_junit.Watch.comparing(this);") for at in starts)


def doubt_about(
    students: Iterable[ClassFile], tests: Sequence[JavaSource], asked_for: Collection[str]
) -> str:
    """Returns why a pass may not be the tests' own verdict; empty if nothing suggests it.

    `asked_for` are the simple names of the classes that the spec tells students to write.
    """
    for code in students:
        name = code.dotted_name
        for constant in code.constants:
            if _REACHES_IN.fullmatch(constant.data):
                return (
                    f"The class {name} uses {constant.data.decode(errors='replace')[:60]}, "
                    "with which it could change what the tests report."
                )
        if _has_unwatched_equals(code):
            return f"The class {name} has an equals method that could not be tried."
        if assertion := _own_assertion(code, name, tests):
            return f"The tests may get the student's {name}.{assertion}, not JUnit's."
        own = simple_name(name)
        if own in _JUDGES and own not in asked_for and any(_means(one, name) for one in tests):
            return f"The tests use {own}, and get the student's class of that name, not Java's."
    return ""


def _has_unwatched_equals(code: ClassFile) -> bool:
    methods = ((one.name, one.descriptor) for one in code.methods if one.code)
    is_known = any(one.data in _KNOWN_EQUALS for one in code.constants)
    return (b"equals", b"(Ljava/lang/Object;)Z") in methods and not is_known


def _own_assertion(code: ClassFile, name: str, tests: Sequence[JavaSource]) -> str:
    """Returns a method that is named like JUnit's, if a test imports it with all of its class's."""
    words = {word for one in tests if f"{name}.*" in one.imports for word in one.words}
    methods = (one.name.decode(errors="replace") for one in code.methods)
    return next((one for one in methods if one in words and _ASSERTION.fullmatch(one)), "")


def _means(test: JavaSource, name: str) -> bool:
    """Says whether a test's file gets this class where it calls on the class's simple name."""
    own = simple_name(name)
    if test.full_name(own) != name or own in map(simple_name, test.imports):
        return False
    is_its_subject = any(simple_name(one).startswith(own) for one in test.types)
    body = "".join(map(text_of, test.types.values()))
    return not is_its_subject and bool(re.search(rf"(?<![\w.]){own}\s*\.", body))


def _is_equals(method: Node) -> bool:
    parameters = text_of(method.child_by_field_name("parameters"))
    takes_object = re.fullmatch(r"\([^,]*\bObject\s+[\w$]+\s*\)", parameters)
    return name_of(method) == "equals" and bool(takes_object)
