"""A hint is offered only if it is true."""

import json
import re

import pytest
from support import explained, need, write, write_spec

from grader.explain.varied_input import varied


def hints(folder, name, source, tests, reference=None):
    """Grades with one item for each test. Returns the hints of each item that has some."""
    spec = {"format": 1, "name": "t", "languages": ["c", "python", "java"], "hints": "edit"}
    spec["rubric"] = [{"id": f"t{at}", "points": 1} for at in range(len(tests))]
    for at, (given, due) in enumerate(tests.items()):
        if "(" in given:
            spec["languages"] = ["python"]
            spec.setdefault("calls", []).append({"item": f"t{at}", "call": given, "returns": due})
        else:
            game = {"name": f"t{at}", "item": f"t{at}", "input": given, "output": due}
            spec.setdefault("games", []).append(game)
    if reference:
        spec["reference"] = f"right{name[name.index('.') :]}"
        write(folder / "spec" / spec["reference"], reference)
    student = explained(write_spec(folder, json.dumps(spec)), source, name)
    assert any(item.failures for item in student.items)
    found = {
        item.id: [one for one in item.failures[0].places if one.kind.startswith("edit")]
        for item in student.items
        if item.failures
    }
    return {item: places for item, places in found.items() if places}


def test_an_edit_that_mends_one_test_of_a_mistake_is_no_hint(tmp_path):
    source = "def total(xs):\n    return xs[0] * 2\n"
    tests = {"total([1, 2])": "3", "total([5, 9, 17])": "31", "total([4, 19])": "23"}
    assert hints(tmp_path, "a.py", source, tests) == {}


def test_a_test_that_never_runs_the_edit_may_stay_wrong(tmp_path):
    source = "def is_adult(age):\n    return age > 18\ndef name_of(n):\n    return 'none'\n"
    tests = {"is_adult(18)": "True", "is_adult(3)": "False", "name_of(7)": "'seven'"}
    found = hints(tmp_path, "a.py", source, tests)
    assert list(found) == ["t0"] and "`age >= 18`" in found["t0"][0].text


def test_a_missing_return_is_not_blamed_on_the_last_line(tmp_path):
    source = "def f(xs):\n    for x in xs:\n        if x < 0:\n            return True\n        continue\n"
    tests = {"f([])": "False", "f([1])": "False", "f([-1])": "True"}
    (place,) = hints(tmp_path, "a.py", source, tests)["t0"]
    assert place.text.startswith("One more line") and "very end of this function" in place.text


def test_a_tuned_constant_needs_more_than_one_short_answer(tmp_path):
    found = hints(tmp_path, "a.py", "def f(n):\n    k = n * n\n    return k + 3\n", {"f(2)": "8"})
    assert found == {}


def test_a_bound_is_not_tuned_around_a_named_mistake(tmp_path):
    source = "def f(xs):\n    for i in range(len(xs) - 1):\n        if xs[i] == 0:\n            xs.pop(i)\n    return xs\n"
    tests = {"f([0, 0, 0, 5])": "[5]", "f([7, 0])": "[7]"}
    assert hints(tmp_path, "a.py", source, tests) == {}


def test_the_reference_refuses_an_edit_that_fits_only_the_tests(tmp_path):
    source = "def f(n):\n    return n // 4\n"
    tests = {"f(3)": "1", "f(6)": "2", "f(9)": "3", "f(30)": "10"}
    alike = "def f(n):\n    return int(n / 3)\n"
    assert "`3` for `4`" in hints(tmp_path / "a", "a.py", source, tests, alike)["t0"][0].text
    unlike = "def f(n):\n    return n // (4 if n % 3 else 3)\n"
    assert hints(tmp_path / "b", "a.py", source, tests, unlike) == {}


def test_an_edit_may_not_change_what_a_loose_test_lets_pass(tmp_path):
    source = """\
a, b = map(int, input().split())
if a > b:
    print(a)
if str(b) in "45":
    print(b)
"""
    dues = {"9 2": "9", "3 4": "4", "1 7": "7", "2 8": "8", "1 6": "6", "3 9": "9"}
    games = [
        {"name": given, "item": "a", "input": given, "expect": {"regex": due, "example": due}}
        for given, due in dues.items()
    ]
    spec = {"format": 1, "name": "t", "languages": ["python"], "hints": "edit", "games": games}
    spec["rubric"] = [{"id": "a", "points": 1}]
    (item,) = explained(write_spec(tmp_path, json.dumps(spec)), source, "a.py").items
    assert item.status == "fail"
    assert not [one.text for one in item.failures[0].places if one.kind.startswith("edit")]


def test_an_edit_that_reads_past_an_array_is_no_hint(tmp_path):
    source = """\
#include <stdio.h>
int a[2] = {1, 1};
int main(void) {
    int n, count = 0;
    scanf("%d", &n);
    for (int i = 0; i < 2; i++)
        count += a[i] == 12345 ? 0 : n;
    printf("%d\\n", count);
}
"""
    found = hints(tmp_path, "a.c", source, {"1": "3\n", "5": "15\n", "7": "21\n"})
    assert not any(re.search(r"i <= 2|`3` for `2`", one.text) for one in found.get("t0", ()))


BLOCKS = {
    "a.py": (
        "n = int(input())\ntotal = 0\nfor i in range(n):\n    total += i\n"
        "    total *= 2\n    print(total)\n",
        "lines 5 and 6 should not be inside the `for` loop of line 3",
    ),
    "a.c": (
        '#include <stdio.h>\nint main(void) { int n, total = 0; scanf("%d", &n);\n'
        "for (int i = 0; i < n; i++) {\ntotal += i;\n"
        'total *= 2;\nprintf("%d\\n", total);\n}\n}\n',
        "lines 5 and 6 should not be inside the `for` loop of line 3",
    ),
    "A.java": (
        "public class A { public static void main(String[] args) {\n"
        "int n = new java.util.Scanner(System.in).nextInt(), total = 0, i = 0, next = 0;\n"
        "for (; i < n; i++)\ntotal += next;\nnext += 1;\nnext += 1;\n"
        "System.out.println(total);\n} }\n",
        "lines 5 and 6 should be inside the `for` loop of line 3, which without { and }",
    ),
}


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("name", BLOCKS)
def test_a_misplaced_block_is_named_with_its_loop(tmp_path, name):
    need("javac") if name.endswith(".java") else None
    source, words = BLOCKS[name]
    found = hints(tmp_path, name, source, {"3": "6\n", "4": "12\n", "6": "30\n"})
    assert len(found) == 3 and found["t0"][0].line == 5 and words in found["t0"][0].text


def test_one_slip_is_mended_in_every_branch(tmp_path):
    source = (
        "def grade(n):\n    if n > 90:\n        return 'A'\n    if n > 80:\n        return 'B'\n"
        "    if n > 70:\n        return 'C'\n    return 'F'\n"
    )
    tests = {"grade(90)": "'A'", "grade(80)": "'B'", "grade(70)": "'C'", "grade(9)": "'F'"}
    (place,) = hints(tmp_path, "a.py", source, tests)["t1"]
    assert place.text.startswith("Changes here and on line 4 and line 6")


def test_further_input_keeps_what_all_the_tests_have():
    tests = ["3\n10 20 35\n", "4\n-5 12 40 90\n", "2\n7 8\n"]
    further = varied(tests, False, 30)
    assert len(further) == 30 and further == varied(tests[::-1], False, 30)
    for size, *items in ([*map(int, text.split())] for text in further):
        assert len(items) == size and items == sorted(set(items))
        assert items[0] >= -5 and items[-1] <= 90
    calls = varied(['f("a1", 1, 9)', 'f("a1", 4, 6)', 'f("a1", 5, 20)'], True, 10)
    bounds = [re.fullmatch(r'f\("a1", (\d+), (\d+)\)', one).groups() for one in calls]
    assert len(bounds) == 10 and all(int(low) < int(high) for low, high in bounds)
