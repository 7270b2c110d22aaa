"""A hint is offered only if it is true."""

import json
import re

import pytest
from support import explained, need, write, write_spec

from grader.explain.varied_input import varied


def first_places(folder, name, source, tests, reference=None):
    """Grades with one item for each test. Returns the places of each item that fails."""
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
    return {item.id: item.failures[0].places for item in student.items if item.failures}


def hints(*arguments):
    """Returns the hints of each item that has some."""
    found = {
        item: [one for one in places if one.kind.startswith("edit")]
        for item, places in first_places(*arguments).items()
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


def test_a_slip_is_named_where_no_test_shows_it(tmp_path):
    source = (
        "def grade(n):\n    if n > 90:\n        return 'A'\n    if n > 80:\n        return 'B'\n"
        "    return 'F'\n"
    )
    tests = {"grade(90)": "'A'", "grade(85)": "'B'", "grade(9)": "'F'"}
    (place,) = hints(tmp_path, "a.py", source, tests)["t0"]
    assert place.line == 2 and place.text.endswith("Check line 4 for the same.")


def test_an_edit_that_steers_round_a_wrong_line_points_there(tmp_path):
    source = """\
def fee(age, price):
    if age > 65:
        return price // 2
    if age == 65:
        return price + age
    return price
"""
    tests = {"fee(65, 8)": "4", "fee(70, 6)": "3", "fee(20, 6)": "6"}
    place = first_places(tmp_path, "a.py", source, tests)["t0"][0]
    assert place.line == 5 and not place.kind.startswith("edit")


def test_a_bound_that_moves_every_right_test_needs_more_than_one_answer(tmp_path):
    source = """\
def evens(xs, n):
    found = 0
    for i in range(n):
        if xs[i] in (2, 4, 6):
            found += 1
    return found
"""
    tests = {f"evens([{n}, 3, 5], 2)": str(1 - n % 2) for n in range(1, 6)}
    assert hints(tmp_path, "a.py", source, {**tests, "evens([8, 3, 2], 2)": "1"}) == {}


def test_an_edit_may_not_bring_a_crash_on_further_input(tmp_path):
    source = "def f(a, b):\n    if a > 5:\n        return 12 // (a + b - 6)\n    return 0\n"
    tests = {"f(5, 3)": "6", "f(8, 1)": "4", "f(4, 1)": "0", "f(9, 3)": "2"}
    assert hints(tmp_path, "a.py", source, tests) == {}


def test_a_statement_too_many_is_not_told_to_move(tmp_path):
    source = """\
def total(xs):
    result = 0
    for x in xs:
        x = min(x, 10)
        result += x
    return result
"""
    tests = {"total([20, 1])": "21", "total([3, 40])": "43", "total([15])": "15", "total([2])": "2"}
    (place,) = hints(tmp_path, "a.py", source, tests)["t0"]
    assert (place.line, place.kind) == (4, "edit-extra")


def test_each_test_is_shown_only_its_own_edit_of_a_pair(tmp_path):
    source = "def f(n):\n    if n < 0:\n        return 10 - n\n    return 3 - n\n"
    tests = {"f(-2)": "-12", "f(-5)": "-15", "f(-9)": "-19", "f(4)": "1", "f(8)": "5", "f(9)": "6"}
    calls = [{"item": "a", "call": call, "returns": due} for call, due in tests.items()]
    spec = {"format": 1, "name": "t", "languages": ["python"], "calls": calls}
    spec["rubric"] = [{"id": "a", "points": 1}]
    (item,) = explained(write_spec(tmp_path, json.dumps(spec)), source, "a.py").items
    for failure in item.failures:
        lines = [one.line for one in failure.places if one.kind.startswith("edit")]
        assert lines == [3 if "f(-" in failure.summary else 4]


RUNS = """\
def runs(xs):
    found, size = [], 1
    for i in range(1, len(xs)):
        if xs[i] == xs[i - 1]:
            size += 1
        else:
            found.append(size)
            size = 1
    found.append(size)
    return found
"""
RUN_TESTS = {"runs([1, 1, 2])": "[2, 1]", "runs([1, 1, 1, 2, 2])": "[3, 2]", "runs([5])": "[1]"}
RUN_TESTS["runs([4, 4, 7, 7, 9])"] = "[2, 2, 1]"
SLIPS = {
    "restart": (RUNS.replace("            size = 1\n", ""), RUN_TESTS),
    "once-more": (RUNS.replace("\n    found.append(size)", ""), RUN_TESTS),
    "sign": (
        "def gap(a, b):\n    return a - b\n",
        {"gap(1, 4)": "3", "gap(2, 9)": "7", "gap(9, 4)": "5"},
    ),
    "outer-counter": (
        "def pairs(xs):\n    n = 0\n    for i in range(len(xs)):\n        for j in range(len(xs)):\n"
        "            n += xs[i] * xs[j]\n    return n\n",
        {"pairs([2, 3])": "6", "pairs([1, 2, 4])": "14", "pairs([5])": "0"},
    ),
    "not-constant": (
        "def total(n):\n    t = 0\n    for i in range(5):\n        t += i\n    return t\n",
        {f"total({n})": str(n * (n + 1) // 2) for n in (2, 3, 4, 6, 7, 9)},
    ),
    "extra-step": (
        '#include <stdio.h>\nint main(void) { int n, sum = 0; scanf("%d", &n);\n'
        "for (int i = 0; i < n; i++) {\nwhile (i < n && i % 3 != 2) sum += i++;\nsum += i;\ni++; }\n"
        'printf("%d\\n", sum); }\n',
        {"6": "15\n", "9": "36\n", "12": "66\n"},
    ),
}


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("kind", SLIPS)
def test_a_slip_in_a_loop_or_a_sign_is_named(tmp_path, kind):
    source, tests = SLIPS[kind]
    found = hints(tmp_path, "a.c" if "main" in source else "a.py", source, tests)
    assert [one.kind for one in found["t0"]] == [f"edit-{kind}"]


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


def test_a_move_into_an_else_names_the_else(tmp_path):
    source = """#include <stdio.h>
int main(void) {
    int n;
    scanf("%d", &n);
    if (n < 0)
        puts("no");
    else
        n = n * n;
        printf("%d\\n", n);
}
"""
    tests = {"-1": "no", "-7": "no", "3": "9", "0": "0"}
    assert "inside the `else` of line 7" in hints(tmp_path, "a.c", source, tests)["t0"][0].text


def test_an_array_that_is_sized_too_early_needs_no_starting_value(tmp_path):
    source = """#include <stdio.h>
int main(void) {
    int days;
    int rain[days];
    scanf("%d", &days);
    for (int i = 0; i < days; i++) scanf("%d", &rain[i]);
    printf("%d\\n", rain[days - 1]);
}
"""
    found = first_places(tmp_path, "a.c", source, {"1 5": "5", "2 3 4": "4", "3 1 2 9": "9"})
    told = " ".join(place.text for places in found.values() for place in places)
    assert "declare the array only after days has its value" in told
    assert "needs a starting value" not in told
