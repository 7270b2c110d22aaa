"""Points a compiled class at our runtime for randomness, time, the console and exits.

The source is compiled as it stands, against the real library. References are changed here, and
new_objects.py adds calls. Line numbers stay right.
"""

import re
import struct
from collections.abc import Collection, Mapping

from grader.languages.java.bytecode import class_file
from grader.languages.java.bytecode.class_file import (
    CLASS,
    METHOD,
    NAME_AND_TYPE,
    ClassFile,
    Constant,
)
from grader.languages.java.bytecode.new_objects import showing_new_objects

_STAND_INS = (b"grader/Calls", b"grader/Clocks")
# These cannot be extended, or not cheaply, so ours stand wherever they are named.
_REPLACED = re.compile(
    rb"\b(L?)java/(?:io/(?=Console)|security/(?=SecureRandom)|util/(?=SplittableRandom)"
    rb"|util/concurrent/(?=ThreadLocalRandom))(?=(?:Console|[A-Za-z]+Random)(?![\w$]))"
)
# The library takes and gives these, so they stay, and `new` makes our subclass.
_EXTENDED = {b"java/util/Random": b"grader/SeededRandom"}
_SUPERCLASS_AT = 4
_STATIC_HANDLE, _CONSTRUCTOR_HANDLE = b"\x06", b"\x08"

Signatures = Collection[tuple[bytes, bytes]]
"""The name and descriptor of each method of a class."""


def rewrite(code: ClassFile, runtime: Mapping[bytes, Signatures]) -> ClassFile:
    """Returns the class as it is to be run, using up `code`. `runtime` has our classes, by name."""
    for index, (tag, data) in enumerate(code.constants):
        if tag == class_file.UTF8:
            code.constants[index] = Constant(tag, _REPLACED.sub(rb"\1grader/", data))
    methods = code.called()
    _make_our_subclasses(code, methods, runtime)
    for stand_in in _STAND_INS:
        _call_ours(code, methods, stand_in, runtime[stand_in])
        _refer_to_our_makers(code, methods, stand_in, runtime[stand_in])
    return showing_new_objects(code)


def _make_our_subclasses(
    code: ClassFile, methods: Mapping[int, tuple[bytes, ...]], runtime: Mapping[bytes, Signatures]
) -> None:
    for theirs, ours in _EXTENDED.items():
        made = {index: m[1:] for index, m in methods.items() if m[:2] == (theirs, b"<init>")}
        if not made or any(constructor not in runtime[ours] for constructor in made.values()):
            continue
        subclass = code.add(CLASS, ours)
        for index in made:
            code.constants[index] = code.constant(
                METHOD, subclass, code.constants[index].indexes[1]
            )
        news = (at + 1 for at in code.instructions() if code.body[at] == class_file.NEW)
        for at in (_SUPERCLASS_AT, *news):
            if code.class_name(code.index_at(at)) == theirs:
                struct.pack_into(">H", code.body, at, subclass)


def _call_ours(
    code: ClassFile, methods: Mapping[int, tuple[bytes, ...]], stand_in: bytes, ours: Signatures
) -> None:
    changed = set()
    for index, (owner, name, descriptor) in methods.items():
        own_name = b"%s_%s" % (owner.rpartition(b"/")[2], name)
        for own in descriptor, b"(L%s;%s" % (owner, descriptor[1:]):
            if owner.startswith(b"java/") and (own_name, own) in ours:
                named = code.add(NAME_AND_TYPE, own_name, own)
                code.constants[index] = code.constant(METHOD, code.add(CLASS, stand_in), named)
                changed.add(index)
    if not changed:
        return
    for at in code.instructions():
        if code.body[at] == class_file.INVOKE_VIRTUAL and code.index_at(at + 1) in changed:
            code.body[at] = class_file.INVOKE_STATIC
    for index, (tag, data) in enumerate(code.constants):
        if tag == class_file.HANDLE and int.from_bytes(data[1:], "big") in changed:
            code.constants[index] = Constant(tag, _STATIC_HANDLE + data[1:])


def _refer_to_our_makers(
    code: ClassFile, methods: Mapping[int, tuple[bytes, ...]], stand_in: bytes, ours: Signatures
) -> None:
    """Turns a reference such as `Date::new` into one to our `Date_new`."""
    for index, (tag, data) in enumerate(code.constants):
        if tag == class_file.HANDLE and data.startswith(_CONSTRUCTOR_HANDLE):
            owner, _, descriptor = methods[int.from_bytes(data[1:], "big")]
            maker = owner.rpartition(b"/")[2] + b"_new", b"%sL%s;" % (descriptor[:-1], owner)
            if maker in ours:
                method = code.add(
                    METHOD, code.add(CLASS, stand_in), code.add(NAME_AND_TYPE, *maker)
                )
                code.constants[index] = Constant(tag, _STATIC_HANDLE + method.to_bytes(2, "big"))
