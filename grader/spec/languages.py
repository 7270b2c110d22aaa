"""Languages, as data. A new one is a new row."""

from collections.abc import Iterable
from dataclasses import dataclass

from grader.spec.model import Spec


@dataclass(frozen=True)
class Language:
    title: str
    suffixes: tuple[str, ...]
    """In lower case; a file's own suffix is compared in any case."""
    helper_suffixes: tuple[str, ...]
    """Files that a program may include, but that are never the program."""
    entry_point: bytes
    """A pattern that tells the program from other source files. A script needs none."""
    comments: str
    """A pattern for one comment."""
    preamble: str
    """A pattern for one line that may stand before the header comment."""
    lexer: str
    compilers: tuple[str, ...] = ()
    compiler_variable: str = ""
    compile_as: str = ""
    flags: tuple[str, ...] = ()
    lenient_flags: tuple[str, ...] = ()
    """Used if the compiler accepts them, unless the spec makes warnings errors."""
    sample: bytes = b""
    """A program that prints "ok". If it does not work, the fault is the machine's."""
    build: tuple[str, ...] = ()
    run: tuple[str, ...] = ()
    """With these, the language goes by commands and not through a native compiler."""
    plays_in_bulk: bool = True
    start_seconds: float = 0
    """CPU time that a program needs before it has done anything."""


# The standard library alone, so that a program does the same on every machine.
_PYTHON = ("{python}", "-S", "-s", "-B", "{tools}/python_runtime.py")
_C_COMMENTS = r"//[^\n]*|/\*.*?\*/"
_C_SAMPLE = b'#include <stdio.h>\nint main(void) { return puts("ok") < 0; }\n'
# Errors from gcc 14 and clang 16 on, though first-year courses have long accepted them.
_OLD_C = (
    "implicit-int",
    "implicit-function-declaration",
    "int-conversion",
    "incompatible-pointer-types",
    "incompatible-function-pointer-types",
    "return-mismatch",
    "return-type",
    "declaration-missing-parameter-type",
)

LANGUAGES = {
    "c": Language(
        title="C",
        suffixes=(".c",),
        helper_suffixes=(".h",),
        entry_point=rb"\bmain\s*\(",
        comments=_C_COMMENTS,
        preamble=r"#(?!\s*if\s+0)[^\n]*",
        lexer="c",
        compilers=("gcc", "clang", "cc"),
        compiler_variable="CC",
        compile_as="c",
        flags=("-std=gnu17", "-fsigned-char"),
        lenient_flags=tuple(f"-Wno-error={name}" for name in _OLD_C),
        sample=_C_SAMPLE,
    ),
    "cpp": Language(
        title="C++",
        suffixes=(".cpp", ".cc", ".cxx"),
        helper_suffixes=(".h", ".hpp"),
        entry_point=rb"\bmain\s*\(",
        comments=_C_COMMENTS,
        preamble=r"#(?!\s*if\s+0)[^\n]*",
        lexer="cpp",
        compilers=("g++", "clang++", "c++"),
        compiler_variable="CXX",
        compile_as="c++",
        flags=("-std=gnu++20", "-fsigned-char"),
        sample=_C_SAMPLE,
    ),
    "python": Language(
        title="Python",
        suffixes=(".py",),
        helper_suffixes=(),
        entry_point=b"",
        comments=r"#[^\n]*|\"\"\".*?\"\"\"|'''.*?'''",
        preamble=r"(?:import|from) [^\n]*",
        lexer="python",
        build=(*_PYTHON, "--check", "{source}"),
        run=(*_PYTHON, "{source}"),
        sample=b'print("ok")\n',
        start_seconds=0.1,
    ),
}


def languages_of(spec: Spec) -> list[Language]:
    if spec.language != "other":
        return list(LANGUAGES.values()) if spec.language == "any" else [LANGUAGES[spec.language]]
    other = Language(
        title="/".join(spec.build.suffixes),
        suffixes=tuple(suffix.lower() for suffix in spec.build.suffixes),
        helper_suffixes=(),
        entry_point=rb"\bmain\b",
        comments=rf"{_C_COMMENTS}|(?:#|--|;|%)[^\n]*",
        preamble=r"(?:import|package|use) [^\n]*",
        lexer="text",
        build=spec.build.command,
        run=spec.build.run,
        plays_in_bulk=False,
        start_seconds=0.5,
    )
    return [other]


def suffixes_of(spec: Spec) -> tuple[str, ...]:
    return tuple(suffix for language in languages_of(spec) for suffix in language.suffixes)


def language_of(name: str, among: Iterable[Language] = LANGUAGES.values()) -> Language | None:
    return next((one for one in among if name.lower().endswith(one.suffixes)), None)
