"""What a language is like, as far as that decides which mistakes can be made in it."""

import enum


class Trait(enum.Flag):
    NONE = 0
    TYPED = enum.auto()
    """Variables have declared types, numbers a fixed size, and blocks braces."""
    DYNAMIC = enum.auto()
    """A name can hold anything, a method or `None` too, and no compiler objects."""
    UNCHECKED = enum.auto()
    """Nothing guards memory, and a string is an array of one-byte characters."""
    LENIENT = enum.auto()
    """Any value can be a condition, and a function can end without its result."""
    LISTS = enum.auto()
    """Its library has lists that grow and shrink, and a loop over their items."""
    REFERENCES = enum.auto()
    """Assigning a list gives it a second name."""
    NO_OVERLOADS = enum.auto()
    """A function converts its arguments to the one type that it takes."""
