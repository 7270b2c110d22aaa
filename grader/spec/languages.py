"""Languages, as data. A new one is a new row."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    title: str
    suffixes: tuple[str, ...]
    """In lower case; a file's own suffix is compared in any case."""
    helper_suffixes: tuple[str, ...]
    """Files that a program may include, but that are never the program."""
    entry_point: bytes
    """A pattern that tells the program from other source files."""
    comments: str
    """A pattern for one comment."""
    preamble: str
    """A pattern for one line that may stand before the header comment."""
    lexer: str
    compilers: tuple[str, ...] = ()
    compiler_variable: str = ""
    compile_as: str = ""
    flags: tuple[str, ...] = ()
    optional_flags: tuple[str, ...] = ()
    """Used if the compiler accepts them."""


_C_COMMENTS = r"//[^\n]*|/\*.*?\*/"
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
        flags=("-std=gnu17", "-fcommon", "-fsigned-char"),
        optional_flags=tuple(f"-Wno-error={name}" for name in _OLD_C),
    ),
}
