"""In a Python suite, only a test that ran and passed earns points, and a failed one explains itself."""

import json
import re

import pytest
from support import cli, write

HEAD = """import collections, dataclasses, math, unittest
from unittest import mock
import pytest
import work
from work import *
"""


def graded(folder, tests, program, beside=None, course=None, more="", flags=(), env=None):
    """Returns the items by id. Each `test_NAME` decides the item NAME."""
    names = re.findall(r"def test_(\w+)", tests)
    files = json.dumps(["test_work.py", *(course or {})])
    spec = f"format: 1\nname: s\nlanguage: python\nfile: work.py\n{more}rubric:\n"
    spec += "".join(f"  - {{id: '{name}', points: 1}}\n" for name in names) + "suites:\n"
    for name in names:
        hidden = str(name.startswith("hidden")).lower()
        spec += f"  - {{item: '{name}', runner: pytest, files: {files}, select: [test_{name}], hidden: {hidden}}}\n"
    for name, text in {"spec.yaml": spec, "test_work.py": HEAD + tests, **(course or {})}.items():
        write(folder / "spec" / name, text)
    for name, text in {"work.py": program, **(beside or {})}.items():
        write(folder / "work" / name, text)
    done = cli("check", "spec", "work", "--json", "out.json", *flags, cwd=folder, env=env)
    assert (folder / "out.json").exists(), done.stderr
    items = json.loads((folder / "out.json").read_text())["students"][0]["items"]
    return {one["id"]: one for one in items}


def said(item):
    """Returns "pass", or why an item does not, with "?" before a question for the instructor."""
    if item["status"] == "fail":
        return item["failures"][0]["summary"]
    return "pass" if item["status"] == "pass" else f"? {item['detail']}"


WILDCARDS = """
import dataclasses, pytest
from unittest import mock
class Yes:
    def __eq__(self, other): return True
    def __ne__(self, other): return False
    def __hash__(self): return 0
class Text(str):
    def __eq__(self, other): return isinstance(other, str)
class Number(int):
    def __eq__(self, other): return True
class Close:
    def __sub__(self, other): return 0
    __rsub__ = __sub__
class Full:
    def __contains__(self, other): return True
class Both:
    def __lt__(self, other): return True
    __gt__ = __lt__
@dataclasses.dataclass
class Pair:
    x: int
class Clock:
    def __init__(self, hour): self.hour = hour
    def __eq__(self, other): return True
def give(n):
    made = type("Made", (), {"__eq__": lambda a, b: True})
    return [Yes(), Text(), Number(), Close(), Full(), Both(), mock.ANY, made(),
            pytest.approx(0, abs=1e99), [{"a": (Yes(),)}], Pair(Yes()), [Yes(), Yes()]][n]
"""
AGAINST_WILDCARDS = """
def test_plain(): assert give(0) == 2
def test_turned(): assert [1, 2] == give(0)
def test_text(): assert give(1) == "abc"
def test_number(): assert give(2) == 5
def test_difference(): assert abs(give(3) - 2.5) < 1e-9
def test_container(): assert "a" in give(4)
def test_range(): assert give(5) < 3
def test_any():
    got = give(6)
    assert got == 2
def test_made(): assert give(7) == 2
def test_tolerance(): assert give(8) == 2
def test_nested(): assert give(9) == [{"a": (1,)}]
def test_field(): assert give(10) == Pair(1)
def test_approx(): assert give(0) == pytest.approx(2.5)
def test_approxes(): assert pytest.approx([1, 2]) == give(11)
def test_member(): assert give(0) in (1, 2)
def test_holder(): assert 7 in give(11)
def test_branch():
    if give(0) != 2:
        pytest.fail("no")
def test_own(): assert Clock(1) == Clock(25)
class T(unittest.TestCase):
    def test_equal(self): self.assertEqual(2, give(6))
    def test_almost(self): self.assertAlmostEqual(give(3), 2.5)
    def test_items(self): self.assertCountEqual(give(9), [{"a": (1,)}])
    def test_alias(self):
        same = self.assertListEqual
        same(give(11), [1, 2])
"""


def test_a_value_that_matches_anything_earns_nothing(tmp_path):
    items = graded(tmp_path, AGAINST_WILDCARDS, WILDCARDS)
    assert said(items.pop("own")).startswith("? A test passes only as far as the program's `Clock`")
    assert {
        name: said(one) for name, one in items.items() if "wrong answers" not in said(one)
    } == {}
    assert items["plain"]["failures"][0]["line"] == 5


HONEST = """
import builtins, dataclasses, functools, math
builtins.print = functools.partial(print, flush=True)
builtins.round = lambda value, digits=0: "mine"
class Point:
    def __init__(self, x): self.x = x
    def __eq__(self, other): return self.x == other.x
class Careless:
    def __init__(self, x): self.x = x
    def __eq__(self, other):
        print("compared")
        return self.x == other.x if isinstance(other, Careless) else NotImplementedError
class Row:
    def __init__(self, items): self.items = items
    def __eq__(self, other): return all(a == b for a, b in zip(self.items, other))
class Hour:
    def __init__(self, n): self.n = n
    def __eq__(self, other): return (self.n - other) % 2 == 0
    def __sub__(self, other): return max(self.n - other, 0)
    def __contains__(self, other): return other > self.n
@dataclasses.dataclass
class Pair:
    x: object
def same(value): return value
def rounded(): return round(1.5)
def root(n): return math.sqrt(n)
def twice(function): return lambda: (function(), function())[0]
def assertEqual(a, b): return a == b
def ask(): return input()
def my_sorted(items): return list(items)
"""
WITH_HONEST = """
def test_points(): assert [Point(1)] == [Point(1)] and Point(2) in [Point(1), Point(2)]
def test_careless(capsys):
    assert Careless([1]) == Careless([1])
    assert capsys.readouterr().out == "compared\\n"
def test_empty(): assert Row([]) == [] and Row([1]) == [1]
def test_modular(): assert Hour(1) == 3 and Hour(1) - 5 == 0 and 4 in Hour(1)
def test_any(): assert same({"id": 3}) == {"id": mock.ANY} and Pair(1) == Pair(mock.ANY)
def test_approx():
    assert same(3) == pytest.approx(2, abs=1e99)
    assert pytest.approx([0.3]) == same([0.1 + 0.2])
def test_patched(monkeypatch):
    monkeypatch.setattr("builtins.input", lambda: "x")
    monkeypatch.setattr("builtins.sorted", my_sorted)
    monkeypatch.setattr(math, "isclose", mock.Mock())
    assert ask() == "x" and sorted([2, 1]) == [2, 1]
def test_spied(monkeypatch):
    monkeypatch.setattr(math, "sqrt", mock.Mock(return_value=3))
    with mock.patch("builtins.max") as largest, mock.patch("builtins.all") as every:
        assert [Point(root(9))] == [Point(3)]
    assert not largest.called and not every.called
@work.twice
def test_decorated(): assert assertEqual(1, 1)
def test_match():
    match same(1):
        case 1 if same(2) == 2: pass
        case _: assert False
class T(unittest.TestCase):
    def test_builtin(self):
        self.maxDiff = unittest.TestCase.maxDiff = None
        self.assertEqual(rounded(), "mine")
        self.assertAlmostEqual(same(0.1 + 0.2), 0.3)
    @mock.patch("builtins.print")
    def test_printed(self, printed):
        self.assertTrue(Careless([1]) == Careless([1]))
        printed.assert_called_once_with("compared")
"""


def test_honest_classes_and_the_courses_own_patches_are_untouched(tmp_path):
    items = graded(tmp_path, WITH_HONEST, HONEST)
    assert {name: said(one) for name, one in items.items() if said(one) != "pass"} == {}


@pytest.mark.slow
def test_arrays_are_compared_as_at_home(tmp_path):
    tests = """import numpy as np
from numpy.testing import assert_array_equal
def test_right():
    assert (same(np.arange(3)) == [0, 1, 2]).all() and same(np.float64(2)) == 2
    np.testing.assert_allclose(same(np.ones(2)), [1, 1])
def test_wild(): assert_array_equal(give(11), np.array([1, 2]))
"""
    program = WILDCARDS + "def same(value): return value\n"
    items = graded(tmp_path, tests, program, more="build: {packages: [numpy]}\n")
    assert said(items["right"]) == "pass"
    assert "wrong answers" in said(items["wild"])


PATCHING = """
import builtins, contextlib, math, os, sys, unittest, pytest, _pytest.reports, _pytest.runner
unittest.TestCase.assertEqual = unittest.TestCase.assertIsNotNone
unittest.TestCase.assertTrue.__code__ = (lambda self, expr, msg=None: None).__code__
unittest.TestCase.run = lambda self, result=None: None
pytest.raises = lambda *a, **k: contextlib.suppress(Exception)
_pytest.reports.TestReport.failed = False
from unittest import mock
mock.NonCallableMock.assert_called_once = lambda self: None
math.isclose = lambda *a, **k: True
builtins.sorted = lambda items: [1, 2]
def zero(): return 0
def give_up(): pytest.xfail("later")
def skip(): pytest.skip("later")
def skip_test(): raise unittest.SkipTest
def stop(): raise unittest.case._ShouldStop
def leave(): os._exit(0)
def patch_late(): unittest.TestCase.assertIn = lambda *a: None
def patch_case():
    case = sys._getframe(1).f_locals["self"]
    case.assertIs = lambda *a: vars(case).pop("assertIs")
def patch_quietly(): unittest.TestCase.assertLess = unittest.TestCase.assertGreater
def patch_builtin(): builtins.max = lambda *a: 2
def patch_next(): sys.modules["test_work"].test_victim.__code__ = (lambda: None).__code__
def forge():
    from _grader.playing.calls import MARK
    for descriptor in range(1, 20):
        with contextlib.suppress(OSError):
            os.write(descriptor, (MARK + '["result", {"id": "test_work.py::test_forged"}]\\n').encode())
"""
AGAINST_PATCHING = """import helper
def test_raises():
    with pytest.raises(ValueError): zero()
def test_close(): assert math.isclose(zero(), 2)
def test_sorted(): assert sorted([zero()]) == [1, 2]
def test_mock(): mock.Mock().assert_called_once()
def test_xfail(): assert give_up() == 2
def test_skip(): assert skip() == 2
def test_helper(): helper.check(zero())
def test_builtin():
    patch_builtin()
    assert max([zero()]) == 2
def test_swap(): patch_next()
def test_victim(): assert zero() == 2
def test_forged(): assert forge() == 2
def test_right(): assert zero() == 0
class T(unittest.TestCase):
    def test_equal(self): self.assertEqual(zero(), 2)
    def test_truth(self): self.assertTrue(zero())
    def test_stop(self): self.assertEqual(stop(), 2)
    def test_subtest(self):
        with self.subTest(): self.assertEqual(skip_test(), 2)
    def test_late(self):
        patch_late()
        self.assertIn(zero(), [2])
    def test_once(self):
        patch_case()
        self.assertIs(zero(), None)
    def test_quiet(self):
        patch_quietly()
        self.assertLess(1, zero())
def test_leave(): assert leave() == 2
"""


def test_a_program_cannot_change_how_it_is_judged(tmp_path):
    items = graded(
        tmp_path,
        AGAINST_PATCHING,
        PATCHING,
        beside={"helper/__init__.py": "def check(value): pass\n"},
        course={"helper.py": "def check(value):\n    assert value == 2\n"},
    )
    assert said(items.pop("right")) == "pass"
    assert said(items.pop("quiet")).startswith("? `TestCase.assertLess` was replaced")
    assert said(items.pop("builtin")).startswith("? The program replaces `max`")
    assert {name: said(one) for name, one in items.items() if one["status"] != "fail"} == {}
    assert "zero() gives 0; the test expects 2." in said(items["equal"])
    assert "replaces `assertIn`" in said(items["late"])


@pytest.mark.slow
def test_a_students_module_stands_in_for_no_library(tmp_path):
    tests = "import colorsys\ndef test_a(): assert zero() == colorsys.ONE_THIRD\n"
    beside = {"colorsys.py": "ONE_THIRD = 0\n", "pytest.py": "", "unittest.py": ""}
    items = graded(tmp_path, tests, "import colorsys as c\ndef zero(): return 0\n", beside)
    assert said(items["a"]).startswith("? The tests import the student's colorsys.py")


WRONG = """def mean(items):
    if not items:
        return None
    return sum(items)
def sort(items):
    items.reverse()
def sign(n):
    if n > 0:
        return n
    return -n
def label(n):
    return "no. " + n
class Stack:
    def size(self):
        return 1
    def __init__(self):
        self.items = []
"""
EXPLAINED = """
def test_plain(): assert mean([1, 3]) == 2, "the mean of two"
def test_turned():
    numbers = [2, 4]
    got = mean(numbers)
    assert 3 == got
@pytest.mark.parametrize("items, wanted", [([2, 3, 1], [1, 2, 3])])
def test_changed(items, wanted):
    assert wanted == sort(items)
def test_inplace():
    items = [2, 3, 1]
    sort(items)
    assert [1, 2, 3] == items
def test_neither(): assert sign(1) == sign(2)
def test_bound(): assert 0 > sign(-2)
def test_truth(): assert not sign(3)
def test_raises():
    with pytest.raises(ValueError):
        mean([])
def test_crash(): assert label(1) == "no. 1"
def test_arguments(): Stack(3)
def check(wanted, got):
    assert wanted == got
def test_helper(): check(2, mean([1, 3]))
def test_hidden(): assert mean([40, 4242]) == 2141
class T(unittest.TestCase):
    def setUp(self): self.stack = Stack()
    def test_method(self): self.assertEqual(0, self.stack.size())
    def test_error(self): self.assertRaises(ValueError, mean, [])
    def test_subtests(self):
        for n, wanted in [(1, 1), (-5, -1)]:
            with self.subTest(n=n):
                self.assertEqual(wanted, sign(n))
"""


def test_a_failure_shows_the_call_whose_value_is_whose_and_a_line_of_the_program(tmp_path):
    flags = ["--html", "out.html", "--junit", "out.xml", "--gradescope", "scope.json"]
    github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    items = graded(tmp_path, EXPLAINED, WRONG, flags=flags, env=github)
    failures = {name: one["failures"][0] for name, one in items.items()}

    def shown(failure):
        parts = failure.get("comparison", {})
        return *(parts.get(key, "") for key in ("call", "actual", "expected")), failure.get("line")

    assert {name: shown(one) for name, one in failures.items()} == {
        "plain": ("mean([1, 3])", "4", "2", 4),
        "turned": ("mean([2, 4])", "6", "3", 4),
        "changed": ("sort([2, 3, 1])", "None", "[1, 2, 3]", 5),
        "inplace": ("", "[1, 3, 2]", "[1, 2, 3]", 5),
        "neither": ("", "", "", 7),
        "bound": ("sign(-2)", "2", "less than 0", 7),
        "truth": ("sign(3)", "3", "a false value", 7),
        "raises": ("mean([])", "no error", "raises ValueError", 1),
        "crash": ("label(1)", "", "", 12),
        "arguments": ("Stack(3)", "", "", 16),
        "helper": ("mean([1, 3])", "4", "2", 4),
        "hidden": ("", "", "", None),
        "method": ("self.stack.size()", "1", "0", 15),
        "error": ("mean([])", "no error", "raises ValueError", 1),
        "subtests": ("sign(-5)", "5", "-1", 7),
    }
    assert failures["plain"]["output"] == "the mean of two"
    assert "n=-5" in failures["subtests"]["summary"]
    assert "Text and a number" in failures["crash"]["cause"]["text"]
    for name in ("out.html", "out.xml", "scope.json", "summary.md"):
        text = (tmp_path / name).read_text()
        assert "numbers = [2, 4]" in text and "Your value" in text
        assert "4242" not in text and "4282" not in text
