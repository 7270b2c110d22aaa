"""What a hint says of each kind of edit."""

OF_TEXT = ("text", "comma", "line-break")
"""Those that change only the fixed text that is printed."""
OF_MISSING_CASES = ("guard", "return")
"""Those that say only that a case has no answer of its own, which no other edit gainsays."""
OF_FALSE_FORMS = ("chain", "assignment", "address", "equals", "unused", "no-result")
"""Those that can be made only where the code cannot mean what it says, and so are rarely luck."""
REMOVALS = ("extra", "extra-step", "term", "condition")
"""Those that can take out a statement, or a part of one."""
MOVES = {
    "move-out": "should not be inside {}",
    "move-in": "should be inside {}",
    "braces": "should be inside {}, which without { and } holds only one statement",
    "place": "and {} are in the wrong order",
    "once-more": "must be done once more, after {}",
}
"""What is said of the lines that are moved, and the statement that they are moved past."""

KINDS = {
    "comparison": "a comparison is not the right one",
    "operator": "an operator is not the right one",
    "condition": "the condition is not right",
    "chain": "each comparison needs both of its sides, with `and` or `or` between two of them",
    "assignment": "= stores a value, and == compares two",
    "equals": "== does not compare the letters of two strings",
    "brackets": "the operations are done in another order than you mean",
    "order": "two values are the wrong way round",
    "term": "the calculation has a part too many",
    "bound": "a value is off by one",
    "constant": "a constant is not the right one",
    "not-constant": "a fixed number stands where a variable should",
    "declaration": "a variable's type cannot hold all its values",
    "size": "an array is too small",
    "semicolon": "a ; ends this statement before its body",
    "else": "this test should be made only if the one before it fails",
    "line-break": "a line break is missing after this",
    "no-start": "a variable must be given its first value before this",
    "stop": "the program must stop after this",
    "variable": "a variable is not the right one",
    "name": "a name is not the right one",
    "index": "an item is mixed up with its place, or with its whole list",
    "copy": "a list is changed where a copy of it should be",
    "call": "a method is named, but not called",
    "division": "a division of whole numbers drops the fraction",
    "cast": "a value has the wrong type",
    "type": "a value has the wrong type",
    "address": "an & is missing, or is too much",
    "format": "a format does not fit the value, or what should be shown",
    "text": "the text to print is not quite right",
    "starting-value": "a variable needs a starting value",
    "reset": "a variable must be set afresh each time that this loop starts",
    "restart": "a variable must be set afresh after this, for what comes next",
    "once-more": "what a loop does for each group is not done for the last",
    "outer-counter": "where this loop starts or ends should depend on the loop around it",
    "sign": "a value can be negative here, where only its size is wanted",
    "comma": "print puts a space between its values, where none is wanted",
    "step": "the loop must change a variable that it tests",
    "return": "a `return` is missing",
    "result": "what is returned is not right",
    "guard": "a special case must be dealt with first",
    "break": "a loop or a case is not left when it should be",
    "place": "the statement is in the wrong place",
    "move-out": "something is inside a loop or a branch, where it should not be",
    "move-in": "something is outside the loop or the branch that it belongs in",
    "braces": "a loop or a branch needs braces around its statements",
    "first-item": "the search must start from one of the values, and not from a fixed number",
    "case": "capital and small letters are taken for different ones",
    "no-result": "a method that changes a list gives None, and that is stored",
    "unused": "a result is worked out, but not stored",
    "repeat": "this is done at most once, where it should be done for as long as its test holds",
    "independent": "this test should be made even if the one before it holds",
    "limit": "this loop's test ends it when it should go on",
    "extra": "the statement should not run here",
    "extra-step": "the loop's head and its body both move the same counter on",
}
