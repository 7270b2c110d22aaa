"""The first place of a failure that has no named cause and no proved edit."""

import json

import pytest
from support import explained, failure, write_spec

HELPER = """\
def is_leap(year):
    if year % 4 == 0 and year % 100 != 0:
        return True
    return False

answer = is_leap(int(input()))
if answer:
    print("leap")
else:
    print("common")
"""
TIE = """\
mark = int(input())
bonus = int(input())
if bonus > 0:
    mark = mark + bonus
if mark > 40:
    print("pass")
else:
    print("fail")
"""
EQUAL_VALUES = """\
evens = odds = 0
for word in input().split():
    if int(word) % 2 == 0:
        evens += 1
    else:
        odds = int(word) % 2
print("evens", evens, "odds", odds)
"""
LEFT_OVER = """\
total = 0
for row in input().split():
    for digit in row:
        total += int(digit)
    print(total)
"""
OWN_WORDS = """\
n = int(input())
if n % 2 == 0:
    print("It is even")
else:
    print("It is uneven")
"""
MISSING = """\
left = 5
while left > 0:
    left -= int(input())
    print(left)
if left < 0:
    print("You win!")
"""
LONG_RUN = """\
n = int(input())
total = 0
for i in range(1, n - 1):
    total += 1
print(total)
"""
NEVER_BEATEN = """\
least = 0
for n in map(int, input().split()):
    if n < least:
        least = n
print(least)
"""
LAST_GROUP = """\
best = 0
length = 0
for letter in input():
    if letter != " ":
        length += 1
    else:
        best = max(best, length)
        length = 0
print(best)
"""
KEYS = """\
seen = {}
for word in input().split():
    seen[word] = seen.get(word, 0) + 1
best = max(seen)
print(best)
"""
STATIC = """\
#include <stdio.h>
int digits(int n) {
    static int total = 0;
    if (n == 0) return total;
    total += n % 10;
    return digits(n / 10);
}
int main(void) {
    int n;
    while (scanf("%d", &n) == 1) printf("%d\\n", digits(n));
}
"""


@pytest.mark.parametrize(
    ("source", "tests", "line", "words"),
    [
        (HELPER, {"2000": "leap", "1996": "leap", "1999": "common"}, 2, "`year` is 2000"),
        (TIE, {"38\n2": "pass", "50\n1": "pass", "9\n1": "fail"}, 5, "`mark` is 40"),
        (EQUAL_VALUES, {"2 3 5": "evens 1 odds 2"}, 6, "what `odds` held before is dropped"),
        (LEFT_OVER, {"12 34": "3\n7", "5": "5"}, 3, "`total` is still 3 from an earlier round"),
        (OWN_WORDS, {"3": "It is odd", "4": "It is even"}, 5, 'printed "It is uneven"'),
        (MISSING, {"5": "0\nYou win!", "6": "-1\nYou win!"}, 5, "Line 6 would print the text"),
        (LONG_RUN, {"15000": "15000"}, 3, "This loop"),
        (NEVER_BEATEN, {"4 2 9": "2", "3 -1": "-1"}, 1, "so it stays 0"),
        (LAST_GROUP, {"a bcd": "3", "abc d": "3"}, 3, "`length` is 3, and that is never used"),
        (KEYS, {"a a b": "a", "a b b": "b"}, 4, "compares the keys"),
        (STATIC, {"12 34": "3\n7", "5": "5"}, 5, "The 3 is left over from an earlier call"),
    ],
    ids=[
        "helper",
        "tie",
        "equal-values",
        "left-over",
        "own-words",
        "missing",
        "long-run",
        "never-beaten",
        "last-group",
        "keys",
        "static",
    ],
)
def test_the_evidence_singles_out_the_line(tmp_path, source, tests, line, words):
    games = [
        {"name": f"t{at}", "item": "a", "input": f"{given}\n", "output": f"{due}\n"}
        for at, (given, due) in enumerate(tests.items())
    ]
    language, file = ("c", "a.c") if "#include" in source else ("python", "a.py")
    spec = {"format": 1, "name": "x", "language": language, "hints": "none", "games": games}
    spec["rubric"] = [{"id": "a", "points": 1}]
    student = explained(write_spec(tmp_path, json.dumps(spec)), source, file)
    first = failure(student, "a").places[0]
    assert (first.line, words in first.text) == (line, True), first
