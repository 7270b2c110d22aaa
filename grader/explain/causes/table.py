"""The mistakes that are named. Those that are never meant, and those that lead to others, come first."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from grader.explain.causes import (
    arithmetic,
    arrays,
    conditions,
    formats,
    lists,
    loops,
    moves,
    pointers,
    reading,
    recursion,
    results,
    strings,
    unset,
    variables,
)
from grader.explain.causes.evidence import Evidence, Found
from grader.languages.traits import Trait


class Mistake(NamedTuple):
    id: str
    find: Callable[[Evidence], Iterator[Found]]
    needs: Trait
    """What a language must be like for it to be made."""
    lesson: str
    """The same for every student, so that the class page can group by it."""
    leaves_unset: bool = False
    """It is why a variable has no value, so it is said in place of that."""
    is_undefined: bool = False
    """C does not say what happens then, so the copy with probes may print something else."""
    needs_history: bool = True
    """It is looked for only if the wrong output can be followed back."""


MISTAKES = (
    Mistake(
        "scanf-code",
        formats.scanf_code,
        Trait.UNCHECKED,
        "Each % code in scanf must fit the type of its variable.",
        leaves_unset=True,
        is_undefined=True,
    ),
    Mistake(
        "scanf-address",
        formats.scanf_without_address,
        Trait.UNCHECKED,
        "scanf needs & before a variable, to know where to store what it reads.",
        leaves_unset=True,
        is_undefined=True,
    ),
    Mistake(
        "scanf-text",
        formats.scanf_text,
        Trait.UNCHECKED,
        "scanf stops at the first part of its format that does not match the input.",
        leaves_unset=True,
        is_undefined=True,
    ),
    Mistake(
        "printf-code",
        formats.printf_code,
        Trait.UNCHECKED,
        "Each % code in printf needs a value of its own type.",
        leaves_unset=True,
        is_undefined=True,
    ),
    Mistake(
        "leftover-line-break",
        formats.leftover_line_break,
        Trait.TYPED,
        "Reading a number or a word leaves the line break after it. Skip that before you read a "
        "character or a line.",
    ),
    Mistake(
        "line-cut",
        reading.line_cut,
        Trait.UNCHECKED,
        "fgets reads one character less than the size that it is given. Make room for the longest "
        "line.",
        needs_history=False,
    ),
    Mistake(
        "empty-body",
        conditions.empty_body,
        Trait.TYPED,
        "A ; straight after `if (...)`, `for (...)` or `while (...)` is its whole body.",
        leaves_unset=True,
    ),
    Mistake(
        "assignment-as-test",
        conditions.assignment_as_test,
        Trait.TYPED,
        "One = stores a value. To compare, write ==.",
    ),
    Mistake(
        "chained-comparison",
        conditions.chained_comparison,
        Trait.UNCHECKED,
        "A comparison takes two values only. Join two with &&, as in `a < b && b < c`.",
    ),
    Mistake(
        "bare-alternative",
        conditions.bare_alternative,
        Trait.LENIENT,
        'Each side of an "and" or an "or" must be a whole comparison, with its variable.',
    ),
    Mistake(
        "same-either-way",
        conditions.same_either_way,
        Trait.NONE,
        'To ask for none of some values, join the != tests with "and". To ask for any of them, '
        'join the == tests with "or".',
    ),
    Mistake(
        "quoted-variable",
        conditions.quoted_variable,
        Trait.NONE,
        "A name in quotes is only text. Leave them out to use the variable.",
    ),
    Mistake(
        "strings-compared",
        conditions.strings_compared,
        Trait.TYPED,
        "== and < compare the places where two strings are kept. To compare their letters, use "
        "strcmp() in C, or equals() in Java.",
    ),
    Mistake(
        "counter-shared",
        loops.counter_shared,
        Trait.TYPED,
        "A loop inside another needs a counter of its own.",
        leaves_unset=True,
    ),
    Mistake(
        "counter-not-moved",
        loops.counter_not_moved,
        Trait.TYPED,
        "The step of a `for` loop must change the variable that the loop tests.",
        leaves_unset=True,
        is_undefined=True,
    ),
    Mistake(
        "size-of-parameter",
        arrays.size_of_parameter,
        Trait.UNCHECKED,
        "A function is given only where an array starts, so sizeof cannot measure it. Pass its length too.",
        leaves_unset=True,
    ),
    Mistake(
        "use-after-free",
        pointers.used_after_free,
        Trait.UNCHECKED,
        "Memory must not be used once it is freed. Save what you need from it first.",
        leaves_unset=True,
        is_undefined=True,
    ),
    Mistake(
        "index-outside",
        arrays.index_outside,
        Trait.UNCHECKED,
        "An array of N places has the indexes 0 to N - 1, and nothing stops another from being used.",
        leaves_unset=True,
        is_undefined=True,
    ),
    Mistake(
        "string-not-ended",
        strings.string_not_ended,
        Trait.UNCHECKED,
        "A string that is built letter by letter needs '\\0' stored after its last one.",
        leaves_unset=True,
        is_undefined=True,
    ),
    Mistake(
        "string-ends-early",
        strings.string_ends_early,
        Trait.UNCHECKED,
        "A string ends at its first '\\0'. Its last letter is in place strlen(s) - 1.",
    ),
    Mistake(
        "line-break-kept",
        strings.line_break_kept,
        Trait.UNCHECKED,
        "fgets keeps the line break at the end of what it reads. Take it off before you compare.",
    ),
    Mistake(
        "method-not-called",
        results.method_not_called,
        Trait.DYNAMIC,
        "A method runs only if () follows its name.",
    ),
    Mistake(
        "in-place-result",
        results.in_place_result,
        Trait.DYNAMIC,
        "Methods such as sort() and append() change their list and give None. Call them on a line "
        "of their own.",
    ),
    Mistake(
        "result-dropped",
        results.result_dropped,
        Trait.NONE,
        "A result is lost unless it is stored, returned or used.",
    ),
    Mistake(
        "shadowed",
        variables.shadowed,
        Trait.NONE,
        "A variable that is made inside a block or a function hides an outer one of the same name.",
        leaves_unset=True,
    ),
    Mistake(
        "parameter-changed",
        variables.parameter_changed,
        Trait.NONE,
        "A parameter is the function's own variable. Storing in it does not change the caller's.",
        leaves_unset=True,
    ),
    Mistake(
        "item-is-copy",
        variables.item_is_copy,
        Trait.LISTS,
        "Storing in a loop's own variable does not change the list. Use an index, or in C++ a "
        "reference (&).",
    ),
    Mistake(
        "swap-overwrites",
        variables.swap_overwrites,
        Trait.NONE,
        "To swap two values, save the first before it is overwritten.",
    ),
    Mistake(
        "swapped-back",
        moves.swapped_back,
        Trait.NONE,
        "A loop that swaps pairs must visit each pair only once, so it must stop half way.",
    ),
    Mistake(
        "copy-spreads",
        moves.copy_spreads,
        Trait.NONE,
        "Each item must be copied before its place is overwritten. Go through the places in "
        "another order, or copy into a second array.",
    ),
    Mistake(
        "field-swapped",
        moves.field_swapped,
        Trait.NONE,
        "To put records in order, swap whole records, and not only the field that is compared.",
    ),
    Mistake(
        "rows-shared",
        lists.rows_shared,
        Trait.REFERENCES,
        "Storing a list in several places does not copy it. Make a new list for each place.",
    ),
    Mistake(
        "list-shrinks",
        lists.list_shrinks,
        Trait.LISTS,
        "Removing from a list while a loop goes through it moves the later items. Build a new list "
        "instead.",
    ),
    Mistake(
        "list-shared",
        lists.list_shared,
        Trait.REFERENCES,
        "= does not copy a list or an array. Make a copy if the first must stay as it is.",
    ),
    Mistake(
        "string-shared",
        pointers.string_shared,
        Trait.UNCHECKED,
        "= does not copy a string. To keep one, copy it into an array of its own with strcpy().",
    ),
    Mistake(
        "one-round",
        loops.one_round,
        Trait.NONE,
        "A loop that is left on every way through its body never repeats. Leave it early "
        "only under a test, and deal with the other case after the loop.",
    ),
    Mistake(
        "last-round-decides",
        loops.last_round_decides,
        Trait.NONE,
        "If both branches set a flag, only the last round counts. Set it before the loop, and "
        "change it in one branch only.",
    ),
    Mistake(
        "missing-break",
        conditions.missing_break,
        Trait.TYPED,
        "A case runs on into the next unless it ends with `break`.",
    ),
    Mistake(
        "caret-for-power",
        arithmetic.caret_for_power,
        Trait.NONE,
        "^ combines bits; it does not raise to a power. For a square, write `x * x`.",
    ),
    Mistake(
        "whole-division",
        arithmetic.whole_division,
        Trait.TYPED,
        "Dividing two whole numbers drops the fraction. Make one of them a double first.",
    ),
    Mistake(
        "whole-abs",
        arithmetic.whole_abs,
        Trait.NO_OVERLOADS,
        "abs() is for whole numbers, and drops the fraction. fabs() keeps it.",
    ),
    Mistake(
        "fraction-stored",
        arithmetic.fraction_stored,
        Trait.UNCHECKED,
        "A whole-number type cannot hold a fraction. Use a double.",
    ),
    Mistake(
        "endless-recursion",
        recursion.never_ends,
        Trait.NONE,
        "A function that calls itself needs a case that stops it, and every chain of calls must "
        "reach that case.",
        needs_history=False,
    ),
    Mistake(
        "read-fails",
        reading.read_fails,
        Trait.NONE,
        "A program must read just the values that are typed, in their order.",
        leaves_unset=True,
        is_undefined=True,
        needs_history=False,
    ),
    Mistake(
        "input-left",
        reading.input_left,
        Trait.NONE,
        "The program reads less than is typed. Compare its reads with the form of the input.",
        leaves_unset=True,
        is_undefined=True,
        needs_history=False,
    ),
    Mistake(
        "place-never-set",
        unset.place_never_set,
        Trait.UNCHECKED,
        "A place in an array holds a leftover value until something is stored in it. Compare the "
        "indexes that store with those that read.",
        leaves_unset=True,
        is_undefined=True,
    ),
    Mistake(
        "place-not-filled",
        unset.place_not_filled,
        Trait.TYPED,
        "Only the places of an array that were read into hold input. Compare the indexes that store "
        "with those that read.",
    ),
    Mistake(
        "no-branch-sets",
        unset.no_branch_sets,
        Trait.UNCHECKED,
        "The conditions leave out a case, in which the variable gets no value.",
        leaves_unset=True,
        is_undefined=True,
    ),
    Mistake(
        "ends-without-return",
        results.no_return,
        Trait.LENIENT,
        "Every way through a function must end in a `return` with a value.",
        is_undefined=True,
    ),
    Mistake(
        "end-mark-used",
        reading.end_mark_used,
        Trait.NONE,
        "The value that marks the end of the input is not part of it. Test each value before you "
        "use it.",
    ),
    Mistake(
        "overflow",
        arithmetic.overflow,
        Trait.TYPED,
        "A number is too large for its type, and so turns into another.",
    ),
    Mistake(
        "zero-by-zero",
        arithmetic.zero_by_zero,
        Trait.TYPED,
        "0 divided by 0 is not a number (nan), and is equal to nothing, not even to itself.",
    ),
    Mistake(
        "reals-compared",
        conditions.reals_compared,
        Trait.TYPED,
        "Numbers with fractions are rounded as they are worked out, so == can fail on two that "
        "should be equal.",
    ),
)

WHATEVER_THE_BOUNDS = ("list-shrinks", "one-round", "last-round-decides", "copy-spreads")
"""Mistakes in a loop's body that a change of its bounds can hide from a test, but cannot mend."""

EFFECTS = (
    "index-outside",
    "place-never-set",
    "place-not-filled",
    "no-branch-sets",
    "ends-without-return",
    "endless-recursion",
    "read-fails",
    "input-left",
)
"""Faults that often show on another line than the one to change."""
