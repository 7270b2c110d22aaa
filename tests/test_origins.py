"""The first place of a wrong value is where it was made, ordered or lost, and not where it shows."""

import json

import pytest
from support import explained, failure, write_spec


def first_places(folder, language, source, kind, tests):
    """Returns the first place of each failing test. Each test comes with whether it fails."""
    listed = [{"item": f"t{at}", **one} for at, (_, one) in enumerate(tests)]
    if kind == "games":
        listed = [{"name": one["item"], **one} for one in listed]
    spec = {"format": 1, "name": "x", "language": language, "hints": "none", kind: listed}
    spec["rubric"] = [{"id": one["item"], "points": 1} for one in listed]
    file = "a.c" if language == "c" else "a.py"
    student = explained(write_spec(folder, json.dumps(spec)), source, file)
    places = (failure(student, f"t{at}").places[0] for at, one in enumerate(tests) if one[0])
    return [f"{one.line}: {one.text}".partition(" This line may be right")[0] for one in places]


FUNCTIONS = """\
def with_tax(price):
    return price + price // 5 + 1
def bill(prices):
    lines = {name: with_tax(price) for name, price in prices}
    return [one for one in lines.items() if one[1] > 0]
def by_length(words):
    pairs = [(len(word), word) for word in words]
    pairs.sort(reverse=True)
    return [word for _, word in pairs]
def tally(words):
    seen = {}
    for word in words:
        seen[word] = 0
        seen[word] += 1
    return seen
def clauses(words):
    done, clause = [], ""
    for word in words:
        if word == ",":
            done.append(clause)
            clause = ""
        else:
            clause = clause + word
    return done
def half(n):
    return n / 2
def halves(text):
    return half(text.strip())
"""


def test_results_in_python(tmp_path):
    calls = [
        (True, "bill([('tea', 10), ('jam', 20)])", "[('tea', 12), ('jam', 24)]"),
        (True, "by_length(['bb', 'a', 'ccc'])", "['a', 'bb', 'ccc']"),
        (True, "tally(['a', 'b', 'a'])", "{'a': 2, 'b': 1}"),
        (True, "clauses(['a', ',', 'b', 'c'])", "['a', 'bc']"),
        (True, "halves('8')", "4.0"),
        (False, "half(8)", "4.0"),
    ]
    tests = [(fails, {"call": call, "returns": due}) for fails, call, due in calls]
    assert first_places(tmp_path, "python", FUNCTIONS, "calls", tests) == [
        "2: `with_tax` returns 13, where `price` is 10. The 13 in the result comes from here.",
        "8: `pairs` goes from [(2, 'bb'), (1, 'a'), (3, 'ccc')] to [(3, 'ccc'), (2, 'bb'), "
        "(1, 'a')]. The right items come out, but in the opposite order.",
        "13: `seen['a']` goes from 1 to 0. The 1 that line 14 stored there is lost before "
        "anything has used it.",
        "23: `clause` goes from 'b' to 'bc', since `word == \",\"` is false: `word` is 'c'. "
        "That leaves `clause` as 'bc', which is due, but no later step uses it.",
        "28: This calls `half` with '8', and that call stops on line 26. Where a test calls it "
        "directly, it is right.",
    ]


MODES = """\
#include <stdio.h>
int main(void) {
    int mode, n, fee, k = 0;
    char code[4];
    scanf("%d %d", &mode, &n);
    if (mode == 1) {
        code[k++] = '#';
        code[k++] = 'A' + n;
        code[k] = 0;
        printf("%s\\n", code);
    }
    if (mode == 2) {
        int change = 10 - n;
        if (change != 0) printf("%d\\n", change);
    }
    if (mode == 3) {
        if (n > 5)
            fee = 2;
        printf("%d\\n", fee);
    }
}
"""


def test_printed_values_in_c(tmp_path):
    games = [
        (True, "1 26", "#A"),
        (True, "2 14", "4"),
        (True, "3 1", "1"),
        (False, "1 2", "#C"),
        (False, "2 3", "7"),
        (False, "3 9", "2"),
    ]
    tests = [(fails, {"input": f"{given}\n", "output": f"{due}\n"}) for fails, given, due in games]
    assert first_places(tmp_path, "c", MODES, "games", tests) == [
        "8: `code[1]` is set to '[', where `n` is 26. The '[' that line 10 prints comes from here.",
        "13: `change` is set to -4, where `n` is 14. That has the wrong sign: 4 is due.",
        "17: `n > 5` is false: `n` is 1. So line 18 does not run. After that, `fee` still has no "
        "value.",
    ]


PLACES = """\
marks = [int(word) for word in input().split()]
row = [0] * len(marks)
for mark in marks:
    lower = sum(one < mark for one in marks)
    row[lower] = mark
for at in range(len(row)):
    print(row[at])
"""
DAYS = """\
first, last = map(int, input().split())
days = last - first
print(days)
"""
KEPT = """\
price = int(input())
fee = price // 10
if price > 50:
    fee = price // 20
print(fee)
"""
TEXTS = "ages = input().split()\nages.sort()\nprint(ages[0])\n"
USED_UP = """\
n = int(input())
back = 0
while n > 0:
    back = back * 10 + n % 10
    n //= 10
print(back + n)
"""
AFRESH = """\
for word in input().split():
    most = 0
    if len(word) > most:
        most = len(word)
        longest = word
print(longest)
"""
COLDEST = """\
best = 0
for one in map(int, input().split()):
    if one > best and one != 99:
        best = one
print(best)
"""
SHOWN = """\
row = [int(word) for word in input().split()]
for i in range(len(row)):
    for j in range(len(row) - 1):
        if row[j] > row[j + 1]:
            row[j], row[j + 1] = row[j + 1], row[j]
print(*row)
high = row[1]
print(high)
"""


@pytest.mark.parametrize(
    ("source", "games", "words"),
    [
        (PLACES, {"5 2 5": "2\n5\n5"}, "nothing is ever stored in `row[2]`"),
        (DAYS, {"1 4": "4", "2 9": "8", "5 5": "1"}, "is 1 too low, in other tests too"),
        (KEPT, {"60": "6"}, "Until then, `fee` held 6, which is due"),
        (
            TEXTS,
            {"10 9": "9"},
            "2: These items are texts, so `sort` compares them letter by letter: '10' comes before '9'.",
        ),
        (USED_UP, {"12": "33"}, "6: Here `n` is no longer 12: the loop on line 3"),
        (AFRESH, {"long a": "long"}, "so line 3 never sees what line 4 has stored"),
        (COLDEST, {"-4 -2": "-2"}, "1: `best` is set to 0. No value passes"),
        (SHOWN, {"8 5 2": "2 5 8\n8"}, "7: `high` is set to 5"),
    ],
    ids=["hole", "same-excess", "overwritten", "texts", "used-up", "afresh", "zero", "shown"],
)
def test_what_is_odd_in_the_values_is_said(tmp_path, source, games, words):
    tests = [(True, {"input": f"{one}\n", "output": f"{due}\n"}) for one, due in games.items()]
    assert words in first_places(tmp_path, "python", source, "games", tests)[0]
