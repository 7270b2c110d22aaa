"""What an instructor could teach a class, for each kind of proved edit and for common causes."""

_OF_EDITS = {
    "Comparisons, and what happens when two values are equal": "comparison",
    "Building a condition from and, or and not": "condition chain",
    "Storing a value, and comparing two": "assignment",
    "Comparing and searching text": "equals case",
    "Turning a formula or a rule into an expression": "operator brackets order term sign",
    "Counting from the first value to the last: off by one": "bound",
    "A loop inside a loop": "outer-counter",
    "Checking each number in the code against the handout": "constant",
    "Writing for any input, and not for one example": "not-constant",
    "Choosing a type, and converting between types": "declaration cast type",
    "Whole-number division": "division",
    "Arrays and lists: sizes, indexes and items": "size index",
    "Changing a list, and making a copy of it": "copy no-result",
    "Which statements belong to a loop or a branch": "semicolon move-out move-in braces",
    "Chains of if and else": "else independent",
    "Starting values, and when to set a variable afresh": "no-start starting-value reset restart first-item",
    "Keeping track of what each variable holds": "variable name",
    "When a loop goes on, and when it ends": "step extra-step break repeat stop limit once-more",
    "Calling a function, and returning its result": "call return result unused",
    "Addresses and &": "address",
    "Formats for reading and printing values": "format",
    "Printing exactly what the handout shows": "text comma line-break",
    "Special cases, such as zero and an empty list": "guard",
    "Tracing by hand which statements run, and in what order": "place extra",
}
_OF_CAUSES = {
    "Printing exactly what the handout shows": (
        "letter-case spelling several-slips trailing-spaces blank-line-extra colour-codes "
        "prompt-extra spacing-missing spacing-extra spacing-wrong punctuation-missing "
        "punctuation-extra punctuation-wrong"
    ),
    "Formats for reading and printing values": (
        "leading-zeros decimals scanf-waits scanf-code scanf-text printf-code"
    ),
    "Addresses and &": "scanf-address",
    "Reading all of the input, and no more": "line-cut read-fails input-left end-mark-used",
    "The line break at the end of a line of input": "leftover-line-break line-break-kept",
    "Storing a value, and comparing two": "assignment-as-test",
    "Building a condition from and, or and not": (
        "chained-comparison bare-alternative same-either-way"
    ),
    "Comparing and searching text": "strings-compared",
    "Strings in C, and the '\\0' that ends one": "string-not-ended string-ends-early string-shared",
    "Chains of if and else": "no-branch-sets",
    "Which statements belong to a loop or a branch": "empty-body missing-break one-round",
    "Keeping track of what each variable holds": "quoted-variable counter-shared swap-overwrites",
    "Parameters, and which variable a name means": "parameter-changed shadowed",
    "Changing a list, and making a copy of it": (
        "in-place-result list-shrinks list-shared rows-shared item-is-copy"
    ),
    "Turning a formula or a rule into an expression": "caret-for-power",
    "Choosing a type, and converting between types": (
        "whole-abs fraction-stored overflow reals-compared"
    ),
    "Whole-number division": "fraction-lost whole-division",
    "Starting values, and when to set a variable afresh": "uninitialised last-round-decides",
    "When a loop goes on, and when it ends": "endless-loop counter-not-moved",
    "Swapping items, and moving them along an array": "swapped-back copy-spreads field-swapped",
    "Calling a function, and returning its result": (
        "no-return printed-not-returned other-type ends-without-return result-dropped "
        "method-not-called"
    ),
    "Naming functions as the handout does": "other-name other-signature function-misnamed",
    "Arrays and lists: sizes, indexes and items": (
        "one-past-the-end index-out-of-range no-room-for-text index-outside place-never-set "
        "place-not-filled size-of-parameter"
    ),
    "Pointers, and how long memory lasts": "bad-pointer null-pointer dead-variable use-after-free leak",
    "Recursion and its base case": "endless-recursion",
    "Special cases, such as zero and an empty list": "division-by-zero zero-by-zero",
    "Seeding a random generator": "secret-not-seeded secret-slow-seed secret-reseeded",
    "Drawing at random from the right range": (
        "secret-range secret-out-of-range secret-digit-missing"
    ),
    "Making each draw afresh, with the right odds": (
        "draw-not-fresh draw-not-shuffled draw-follows-move draw-odds draw-replaced"
    ),
}
_OF_STAGES = {
    "compile": "Reading the compiler's messages",
    "crash": "Reading an error message, and finding its line",
}

EDIT_TOPICS = {kind: topic for topic, kinds in _OF_EDITS.items() for kind in kinds.split()}
_CAUSE_TOPICS = {name: topic for topic, names in _OF_CAUSES.items() for name in names.split()}


def topic_of_cause(cause_id: str) -> str:
    """Returns the topic for a cause of the grader's own. It is empty for one of the spec's."""
    return _CAUSE_TOPICS.get(cause_id) or _OF_STAGES.get(cause_id.partition("-")[0], "")
