"""Has a class show each object that it makes to our runtime, for a hash code or for the time."""

import functools
from collections.abc import Iterator, Mapping

from grader.languages.java.bytecode.class_file import (
    CLASS,
    INVOKE_SPECIAL,
    INVOKE_STATIC,
    INVOKE_VIRTUAL,
    METHOD,
    NAME_AND_TYPE,
    NEW,
    ClassFile,
    Member,
)
from grader.languages.java.bytecode.insertion import with_insertions

_LOAD_THIS, _DUPLICATE = 0x2A, 0x59
_NEW_ARRAYS = (0xBC, 0xBD, 0xC5)

Hook = tuple[bytes, bytes]
"""The class and the name of a method of ours that takes an object."""
_OWN_OBJECT = b"grader/HashOrder", b"ownObject"
_LIBRARY_OBJECT = b"grader/HashOrder", b"libraryObject"
_SET_TO_NOW = b"grader/Clocks", b"setToNow"
_READ_THE_CLOCK = (
    (b"java/util/Date", b"()V"),
    (b"java/util/GregorianCalendar", b"()V"),
    (b"java/util/GregorianCalendar", b"(Ljava/util/Locale;)V"),
    (b"java/util/GregorianCalendar", b"(Ljava/util/TimeZone;)V"),
    (b"java/util/GregorianCalendar", b"(Ljava/util/TimeZone;Ljava/util/Locale;)V"),
)


def showing_new_objects(code: ClassFile) -> ClassFile:
    """Returns the class with a call of our runtime after each instruction that makes an object."""

    @functools.cache
    def call(owner: bytes, name: bytes) -> bytes:
        named = code.add(NAME_AND_TYPE, name, b"(Ljava/lang/Object;)V")
        index = code.add(METHOD, code.add(CLASS, owner), named)
        return bytes([INVOKE_STATIC]) + index.to_bytes(2, "big")

    called = code.called()
    insertions = {
        at: bytes([load]) + call(*hook)
        for method in code.methods
        for at, load, hook in _new_objects(code, method, called)
    }
    return with_insertions(code, insertions)


def _new_objects(
    code: ClassFile, method: Member, called: Mapping[int, tuple[bytes, ...]]
) -> Iterator[tuple[int, int, Hook]]:
    """Yields each such instruction's place, the opcode that then loads the object, and its hook."""
    # For each `new` that awaits its constructor, whether the object will be left on the stack.
    unbuilt: list[bool] = []
    for span in code.instructions_of(method):
        at, opcode = span.start, code.body[span.start]
        if opcode == NEW:
            unbuilt.append(code.body[span.stop] == _DUPLICATE)
        elif opcode in _NEW_ARRAYS:
            yield at, _DUPLICATE, _LIBRARY_OBJECT
        elif opcode in (INVOKE_VIRTUAL, INVOKE_SPECIAL):
            owner, name, descriptor = called[code.index_at(at + 1)]
            reads_the_clock = (owner, descriptor) in _READ_THE_CLOCK
            if (name, descriptor) == (b"clone", b"()Ljava/lang/Object;"):
                yield at, _DUPLICATE, _LIBRARY_OBJECT
            elif name == b"<init>" and not unbuilt:  # It is `super(...)` or `this(...)`.
                yield at, _LOAD_THIS, _SET_TO_NOW if reads_the_clock else _OWN_OBJECT
            elif name == b"<init>":
                is_kept = unbuilt.pop()
                if is_kept and owner.startswith(b"java/"):
                    yield at, _DUPLICATE, _SET_TO_NOW if reads_the_clock else _LIBRARY_OBJECT
