"""The first place, and its cause, where the mistake is a decision or something that is missing."""

import json

import pytest
from support import explained, failure, write_spec

NO_BRANCH = """\
degrees = int(input("Degrees? "))
if degrees > 25:
    print("hot")
elif degrees > 10:
    print("mild")
"""
FULL_STOP = """\
degrees = int(input())
if degrees > 25:
    print("It is hot")
if degrees < 10:
    print("It is cold.")
if degrees == 20:
    print("It is mild.")
"""
COMES_FIRST = """\
#include <stdio.h>
int main(void) {
    int age;
    scanf("%d", &age);
    if (age >= 18) puts("adult");
    else if (age >= 65) puts("senior");
    else puts("child");
}
"""
NO_CASE = """\
#include <stdio.h>
int main(void) {
    int wheels;
    scanf("%d", &wheels);
    switch (wheels) {
        case 2: puts("bike"); break;
        case 4: puts("car"); break;
    }
}
"""
UNWRITTEN = """\
total = sum(range(int(input())))
print("Total", total)
if total > 100:
    print("big")
if total > 1000:
    print("huge")
"""
LET_THROUGH = """\
for word in input().split():
    n = int(word)
    if word[0] != "-":
        print(n)
"""
TWO_ANSWERS = """\
stock = int(input())
if stock == 0:
    print("sold out")
if stock > 5:
    print("plenty")
else:
    print("few")
"""
NO_PRINT = """\
total = 0
for word in input().split():
    total += len(word)
mean = total / 2
"""
MISCOUNT = """\
marks = 0
for sign in input():
    if sign == "." or sign == "!":
        marks += 1
print(marks)
"""
EVERY_ORDER = """\
n = int(input())
ways = 0
for a in range(1, 7):
    for b in range(1, 7):
        if a + b == n:
            ways += 1
print(ways)
"""
ITSELF = """\
days = input().split()
shared = "no"
for i in range(len(days)):
    for j in range(i, len(days)):
        if days[i] == days[j]:
            shared = "yes"
print(shared)
"""
ENDS_EARLY = """\
n = int(input())
for k in range(n // 2):
    square = k * k
    print(square)
"""
PASSED_OVER = """\
def swap_case(text):
    swapped = ""
    for one in text:
        if one.isupper():
            swapped += one.lower()
        elif one.islower():
            swapped += one.upper()
    return swapped
"""
DEFAULT = """\
def first_negative(numbers):
    for at in range(len(numbers)):
        if numbers[at] < 0:
            return at
    return 0
"""
DEAD_CODE = """\
def is_long(word):
    size = len(word.strip())
    return size
    return size > 3
"""
OTHER_RETURN = """\
def is_pair(cards):
    kinds = len(set(cards))
    if kinds > 2:
        return False
    return True
"""
CASES = {
    "no-branch": (NO_BRANCH, {"3": "Degrees? cold", "30": "Degrees? hot"}, 4, "no `else` follows"),
    "full-stop": (FULL_STOP, {"30": "It is hot.", "3": "It is cold."}, 3, "this line printed"),
    "comes-first": (COMES_FIRST, {"70": "senior", "30": "adult"}, 5, "line 6 would be true too"),
    "no-case": (NO_CASE, {"3": "other", "2": "bike"}, 5, "there is no `default`"),
    "unwritten": (UNWRITTEN, {"3": "Total 3\nMean 1", "5": "Total 10\nMean 2"}, 2, '"Mean"'),
    "let-through": (LET_THROUGH, {"4 0 -2 7": "4\n7", "1 -1": "1"}, 3, "lets '0' through"),
    "two-answers": (TWO_ANSWERS, {"0": "sold out", "2": "few"}, 4, '"few", which is extra'),
    "no-print": (NO_PRINT, {"a bcd": "2.0"}, 4, "none of its lines has printed"),
    "miscount": (MISCOUNT, {"a?b.": "2", "a.b!": "2"}, 3, "false for `sign` = 'a', '?' and 'b'"),
    "every-order": (EVERY_ORDER, {"5": "2", "2": "1"}, 4, "1, 4 and again for 4, 1"),
    "itself": (ITSELF, {"1 2": "no", "3 3": "yes"}, 4, "compares `days[0]` with itself"),
    "ends-early": (ENDS_EARLY, {"4": "0\n1\n4\n9"}, 2, "more is due when this loop ends"),
    "passed-over": (PASSED_OVER, {"swap_case('a-B')": "'A-b'"}, 6, "no branch takes '-'"),
    "default": (
        DEFAULT,
        {"first_negative([1, 2])": "-1", "first_negative([1, -2])": "1"},
        5,
        "when nothing matches",
    ),
    "dead-code": (DEAD_CODE, {"is_long('ab')": "False"}, 3, "line 4 can never run"),
    "other-return": (
        OTHER_RETURN,
        {"is_pair('aaa')": "False", "is_pair('aab')": "True", "is_pair('abc')": "False"},
        3,
        "Line 4 would return False",
    ),
}


def first_failure(tmp_path, source, tests):
    language, file = ("c", "a.c") if "#include" in source else ("python", "a.py")
    spec = {"format": 1, "name": "x", "language": language, "hints": "none"}
    spec["rubric"] = [{"id": "a", "points": 1}]
    if source.startswith("def"):
        spec["calls"] = [{"item": "a", "call": call, "returns": due} for call, due in tests.items()]
    else:
        spec["games"] = [
            {"name": f"t{at}", "item": "a", "input": f"{given}\n", "output": f"{due}\n"}
            for at, (given, due) in enumerate(tests.items())
        ]
    return failure(explained(write_spec(tmp_path, json.dumps(spec)), source, file), "a")


@pytest.mark.parametrize(("source", "tests", "line", "words"), CASES.values(), ids=CASES)
def test_the_deciding_line_comes_first_with_its_cause(tmp_path, source, tests, line, words):
    first = first_failure(tmp_path, source, tests).places[0]
    assert (first.line, words in first.text) == (line, True), first


DIGIT_IN_A_NAME = """\
a1, a2 = map(int, input().split())
if a1 < 0:
    print("Lowest", a1)
"""
LOST_SIGN = """\
values = [abs(int(word)) for word in input().split()]
for at, value in enumerate(values):
    print(value)
    if at == 2:
        print("Done")
"""
TWO_ON_A_LINE = """\
#include <stdio.h>
int main(void) {
    int n, found = 0;
    scanf("%d", &n);
    for (int i = 1; i < 9; i++) {
        if (i * i == n)
            found = i; break;
    }
    printf("%d\\n", found);
}
"""
UNTRUE = {
    "digit-in-a-name": (DIGIT_IN_A_NAME, {"5 1": "Lowest 1", "-2 3": "Lowest -2"}, "would print"),
    "lost-sign": (LOST_SIGN, {"1 -2 3": "1\n-2\n3\nDone", "1 2 3": "1\n2\n3\nDone"}, "`else`"),
    "two-on-a-line": (TWO_ON_A_LINE, {"9": "3", "1": "1"}, "line 7 does not run"),
}


@pytest.mark.parametrize(("source", "tests", "words"), UNTRUE.values(), ids=UNTRUE)
def test_no_step_is_told_falsely(tmp_path, source, tests, words):
    found = first_failure(tmp_path, source, tests)
    told = " ".join(one.text for one in (*found.places, *found.history))
    assert found.history and words not in told


def test_a_line_that_barely_stands_out_is_not_blamed(tmp_path):
    source = "n = int(input())\nfee = n * 2 + 1\ntax = n * 3 + 1\ndue = fee + tax\nprint(due)\n"
    unsure = first_failure(tmp_path, source, {"4": "7"})
    sure = first_failure(tmp_path, NO_CASE, {"3": "other", "2": "bike"})
    assert "may be right" in unsure.places[0].text
    assert "may be right" not in sure.places[0].text
