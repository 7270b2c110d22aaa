"""pytest's suites give the results that they give at home, and which tests count is the course's to say."""

import subprocess
import sys
from textwrap import dedent
from xml.etree import ElementTree

import pytest
import yaml
from support import grade, item, not_passed, slow_case, write

MARKS = """\
import sys
LIMIT = 10
TABLE = [1, 2, 3]
def mean(xs):
    return sum(xs) / len(xs)
def top(xs):
    return xs[0]
def deep(n):
    return n and deep(n - 1)
if __name__ == "__main__":
    print(mean([*map(int, sys.stdin.read().split())]))
"""
PAIR = "def test_mean(): assert marks.mean([1, 3]) == 2\ndef test_top(): assert marks.top([1, 3]) == 3\n"

SUITES = {
    "a package with helpers, data and options": {
        "pyproject.toml": """
            [tool.pytest.ini_options]
            addopts = "-x -v --strict-markers --size=3 -m 'not heavy'"
            markers = ["heavy"]
            python_functions = ["test_*", "check_*"]
            filterwarnings = ["error"]
        """,
        "tests/__init__.py": "",
        "tests/data/rows.txt": ">>> 1 3",
        "tests/helpers.py": """
            from pathlib import Path
            ROW = [*map(int, (Path(__file__).parent / "data/rows.txt").read_text().split()[1:])]
        """,
        "tests/conftest.py": """
            import pytest
            from marks import mean
            def pytest_addoption(parser): parser.addoption("--size", type=int)
            @pytest.fixture(params=[1, 2], scope="module")
            def size(request): return request.config.option.size * request.param
            @pytest.fixture
            def untidy():
                yield
                mean([])
        """,
        "tests/test_marks.py": """
            import os, shutil, subprocess, sys, time, unittest, warnings
            import pytest
            import marks
            from .helpers import ROW
            def test_top(): assert marks.top(ROW) == 3
            def check_mean(size): assert marks.mean([size]) == 3
            def test_teardown(untidy): pass
            def test_warns(): warnings.warn("old")
            def test_deep(): marks.deep(5000)
            @pytest.mark.heavy
            def test_heavy(): assert False
            @pytest.mark.parametrize("n", [marks.LIMIT, 2, pytest.param(0, marks=pytest.mark.skip)])
            def test_rows(n): assert marks.mean([n]) == 10
            @pytest.mark.xfail(strict=True)
            def test_must_fail(): marks.mean([])
            @pytest.mark.xfail(strict=True)
            def test_fails_to_fail(): marks.mean([1])
            @pytest.mark.parametrize("python", ["python", sys.executable], ids="ab")
            def test_script(python):
                done = subprocess.run([python, "marks.py"], input=b"1 3", capture_output=True)
                assert done.stdout == b"2.0\\n"
            def test_fixtures(tmp_path, capfd, monkeypatch, cache):
                shutil.copy2("marks.py", tmp_path)
                monkeypatch.chdir(tmp_path)
                os.system("ls")
                assert capfd.readouterr().out == "marks.py\\n"
            def test_clock():
                start = time.perf_counter()
                sum(range(300_000))
                assert time.perf_counter() - start > 0.0005
            class Cases(unittest.TestCase):
                def test_each(self):
                    for xs in [], [1]:
                        with self.subTest(xs):
                            marks.top(xs)
                def test_exits(self): sys.exit(1)
                @unittest.expectedFailure
                def test_known(self): marks.mean([])
        """,
    },
    "doctests": {
        "pytest.ini": "[pytest]\naddopts = --doctest-modules --doctest-glob=*.md\ndoctest_optionflags = ELLIPSIS",
        "right.md": ">>> import marks\n>>> marks.mean([1, 0, 0])\n0.33...\n",
        "wrong.md": ">>> import marks\n>>> marks.top([1, 3])\n3\n",
        "examples.py": "import marks\ndef empty():\n    '''\n    >>> marks.mean([])\n    0\n    '''",
    },
    "importlib mode, and no capture": {
        "pytest.ini": "[pytest]\naddopts = -s --import-mode=importlib\npythonpath = lib",
        "lib/extra.py": "",
        "one/test_it.py": f"import extra, marks\nprint('x')\n{PAIR}",
        "two/test_it.py": "import marks\ndef test_other(): assert marks.top([3]) == 3",
    },
    "a project that is a package": {
        "__init__.py": "",
        "test_marks.py": f"from . import marks\n{PAIR}",
    },
    "a top level that needs the program": {
        "test_marks.py": f"""
import pytest
from marks import *
import marks
FIRST, SECOND, THIRD = TABLE
NAME = "%d" % marks.LIMIT
@pytest.mark.parametrize("n", [FIRST, SECOND, mean([4])])
def test_rows(n): assert n < 3
{PAIR}""",
    },
}
USUAL = "a package with helpers, data and options"


def course(folder, files, suites="share: true", more=""):
    """Writes a spec with an item for each of `suites`, all with these files."""
    for name, text in files.items():
        write(folder / "spec" / name, dedent(text))
    suites = {"a": suites} if isinstance(suites, str) else suites
    rubric = ", ".join(f"{{id: {name}, points: 10}}" for name in suites)
    rows = ", ".join(
        f"{{item: {name}, runner: pytest, files: {[*files]}, {keys}}}"
        for name, keys in suites.items()
    )
    head = "format: 1\nname: s\nlanguage: python\nfile: marks.py\nlimits: {cpu_seconds: 0.3}"
    return write(folder / "spec/spec.yaml", f"{head}\nrubric: [{rubric}]\nsuites: [{rows}]\n{more}")


def told(student, name="a"):
    return {one.summary.split()[0]: one.summary for one in item(student, name).failures}


def at_home(folder):
    """Returns whether each test passes under pytest itself, by its function's name, in order."""
    command = [sys.executable, "-m", "pytest", "--maxfail=0", "--junitxml=out.xml"]
    command += ["-p", "no:hypothesispytest", "-p", "no:xdist"]
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    results = {}
    for case in ElementTree.parse(folder / "out.xml").iter("testcase"):
        if case.find("skipped[@type='pytest.skip']") is None:
            has_failed = case.find("failure") is not None or case.find("error") is not None
            key = case.get("classname"), case.get("name")
            results[key] = results.get(key, True) and not has_failed
    return [(name.partition("[")[0], passed) for (_, name), passed in results.items()]


@pytest.mark.parametrize("name", [one if one == USUAL else slow_case(one) for one in SUITES])
def test_each_test_goes_as_it_does_at_home(name, tmp_path):
    student = grade(course(tmp_path, SUITES[name]), MARKS, "marks.py")
    write(tmp_path / "spec/marks.py", MARKS)
    home = at_home(tmp_path / "spec")
    failed = sorted(name for name, passed in home if not passed)
    assert 0 < len(failed) < len(home)
    ours = [one.summary.split()[0].partition("[")[0] for one in item(student, "a").failures]
    assert sorted(one.removeprefix("Cases.") for one in ours) == failed, told(student)
    assert item(student, "a").detail == f"{len(home) - len(failed)} of {len(home)} tests passed"


SKIPS = """
    import inspect, os, sys, unittest
    import pytest
    import marks
    from facts import ON_WINDOWS
    HAS_MEDIAN = inspect.isfunction(getattr(marks, "median", None))
    try:
        HAS_MODE = inspect.isfunction(marks.mode)
    except AttributeError:
        HAS_MODE = False
    def test_mean(): assert marks.mean([2]) == 2

    @pytest.mark.skipif(not HAS_MEDIAN, reason="not yet")
    def test_counts_by_flag(): pass
    @pytest.mark.skipif(not HAS_MODE, reason="not yet")
    def test_counts_by_import(): pass
    @pytest.mark.skipif("not hasattr(marks, 'median')")
    def test_counts_by_text(): pass
    @pytest.mark.xfail(not HAS_MEDIAN, reason="not yet")
    def test_counts_though_it_may_fail(): marks.median([1])
    def test_counts_inside():
        if not HAS_MEDIAN:
            pytest.skip()

    @pytest.mark.skipif(not ON_WINDOWS, reason="Windows")
    def test_off_by_helper(): assert False
    @pytest.mark.skipif("sys.platform != 'win32'")
    def test_off_by_text(): assert False
    @pytest.mark.xfail
    def test_off_as_known(): assert False
    @pytest.mark.slow
    def test_off_by_option(): assert False
    def test_off_inside():
        if os.name != "nt":
            pytest.skip()
    class Cases(unittest.TestCase):
        @unittest.skipUnless(HAS_MEDIAN, "not yet")
        def test_counts(self): pass
        @unittest.skipIf(sys.version_info > (3,), "old")
        def test_off(self): assert False
        def test_off_inside(self): self.skipTest("later")
"""
SKIPPING_FILES = {
    "test_marks.py": SKIPS,
    "facts.py": "import platform\nON_WINDOWS = platform.system() == 'Windows'",
    "conftest.py": """
        import pytest
        def pytest_addoption(parser): parser.addoption("--slow", action="store_true")
        def pytest_collection_modifyitems(config, items):
            for item in items:
                if "slow" in item.keywords and not config.getoption("--slow"):
                    item.add_marker(pytest.mark.skip)
    """,
    "test_extra.py": """
        import inspect, marks, pytest
        if not inspect.isclass(getattr(marks, "Extra", None)):
            pytest.skip("not yet", allow_module_level=True)
        def test_counts_with_its_file(): pass
    """,
    "test_windows.py": """
        import sys, pytest
        if sys.platform != "win32":
            pytest.skip("Windows", allow_module_level=True)
        def test_off_with_its_file(): assert False
    """,
}


@pytest.mark.parametrize("more", ["", slow_case("reference: right.py")])
def test_a_skip_is_disabled_only_if_no_students_work_decides_it(more, tmp_path):
    write(
        tmp_path / "spec/right.py", MARKS + "def median(xs): pass\nmode = median\nclass Extra: pass"
    )
    student = grade(course(tmp_path, SKIPPING_FILES, more=more), MARKS, "marks.py")
    assert item(student, "a").detail == "1 of 8 tests passed", told(student)
    assert all("counts" in name for name in told(student)), told(student)


MAY_BE_THE_MACHINE = """
    import os, sys, unittest, pytest, marks
    HAS_TOOL = os.path.exists("/no/such/tool")
    def has(name): return hasattr(sys.modules["mark" + "s"], name)
    @pytest.mark.skipif(not HAS_TOOL or not hasattr(marks, "mean"), reason="not yet")
    def test_marked(): pass
    def test_inside():
        if marks.mean([2]) == 2:
            if not HAS_TOOL: pytest.skip()
    class Cases(unittest.TestCase):
        @unittest.skipUnless(HAS_TOOL, "no tool")
        def test_decorated(self): pass
        def test_work(self):
            if not hasattr(marks, "median"): self.skipTest("not yet")
    def test_unclear():
        if not has("median"): pytest.skip()
"""


@pytest.mark.parametrize("reference", ["", "reference: right.py"])
def test_a_skip_that_may_be_the_machines_costs_no_mark(reference, tmp_path):
    write(tmp_path / "spec/right.py", MARKS + "def median(xs): pass")
    write(tmp_path / "spec/test_marks.py", dedent(MAY_BE_THE_MACHINE))
    wanted = dict.fromkeys(("marked", "inside", "decorated"), "skip")
    wanted |= {"work": "fail", "unclear": "fail" if reference else "skip"}
    spec = {
        "format": 1,
        "name": "marks",
        "language": "python",
        "file": "marks.py",
        "rubric": [{"id": one, "points": 1} for one in wanted],
        "suites": [
            {"item": one, "runner": "pytest", "files": ["test_marks.py"], "select": [f"test_{one}"]}
            for one in wanted
        ],
    }
    path = write(tmp_path / "spec/spec.yaml", yaml.safe_dump(spec) + reference)
    assert not_passed(grade(path, MARKS, "marks.py")) == wanted


def test_a_missing_name_costs_only_the_tests_that_use_it(tmp_path):
    files = {
        "conftest.py": """
            import pytest
            from marks import Book
            @pytest.fixture
            def book(): return Book()
        """,
        "test_marks.py": """
            import pytest
            import marks
            from marks import count, mean, Refusal
            try:
                from marks import first
            except ImportError:
                from marks import top as first
            SHELF = marks.Shelf(3)
            def test_mean(): assert mean([[2].count(2)]) == first([1])
            def test_book(book): pass
            def test_shelf(): assert SHELF is not None
            def test_has(): assert hasattr(marks, "count")
            def test_refuses():
                with pytest.raises(Refusal): mean([])
            @pytest.mark.parametrize("f", [mean, marks.median])
            def test_rows(f): assert callable(f)
            @pytest.mark.parametrize("n", marks.TABLE)
            def test_table(n): assert n > 0
        """,
    }
    student = grade(course(tmp_path, files), MARKS, "marks.py")
    failures = told(student)
    assert item(student, "a").detail == "3 of 8 tests passed", failures
    for test, name in ("book", "Book"), ("shelf", "Shelf"), ("rows[median]", "median"):
        assert f"There is no `{name}` in marks.py" in failures[f"test_{test}"]


@pytest.mark.slow
def test_whatever_ends_a_test_or_a_file_costs_only_that(tmp_path):
    files = {
        "test_a.py": "import marks\nmarks.leave()\ndef test_unloaded(): pass",
        "test_b.py": """
            import marks, pytest
            def test_interrupt(): raise KeyboardInterrupt
            def test_exit(): pytest.exit("over")
            def test_crash(): marks.crash()
            def test_memory(): marks.fill()
            def test_flood(): marks.flood()
            def test_last(): pass
        """,
    }
    program = """
        import os
        def leave(): os._exit(3)
        def crash(): os.kill(os.getpid(), 11)
        def fill(): return [b"x" * 2**20 + bytes([n % 9]) for n in range(2000)]
        def flood():
            while True: print("x" * 10000)
    """
    spec = course(tmp_path, files, "share: true, seconds: 5")
    student = grade(spec, dedent(program), "marks.py")
    failures = told(student)
    assert item(student, "a").detail == "1 of 7 tests passed", failures
    assert "being loaded" in failures["test_unloaded"]
    assert "KeyboardInterrupt" in failures["test_interrupt"]
    assert "segmentation fault" in failures["test_crash"]
    assert "MB of memory" in failures["test_memory"]
    assert "printed without stopping" in failures["test_flood"]


def test_the_courses_mistakes_are_no_marks_and_cost_no_other_suite(tmp_path):
    files = {
        "test_a.py": """
            import marks, pytest
            def test_sound(): pass
            def test_fixture(mocker): pass
            def test_package(): pytest.importorskip("scipy")
        """,
        "test_b.py": "def test_typo(:",
        "test_c.py": "ROWS = open('rows.txt').read()\ndef test_data(): pass",
    }
    suites = {
        one: f"select: [test_{one}]" for one in ("sound", "fixture", "package", "typo", "data")
    }
    student = grade(course(tmp_path, files, suites), MARKS, "marks.py")
    assert item(student, "sound").score == 10
    for name, words in ("fixture", "mocker"), ("package", "scipy"), ("data", "rows.txt"):
        assert item(student, name).is_undecided and words in item(student, name).detail
    assert student.has_error and "test_b.py cannot be loaded" in item(student, "typo").detail


@pytest.mark.slow
def test_a_plugin_is_loaded_if_it_is_listed(tmp_path):
    files = {"pytest.ini": "[pytest]\naddopts = -n 2", "test_marks.py": f"import marks\n{PAIR}"}
    unlisted = grade(course(tmp_path, files), MARKS, "marks.py")
    assert unlisted.has_error and "no option -n" in item(unlisted, "a").detail
    spec = course(tmp_path, files, more="build: {packages: [pytest-xdist]}")
    assert grade(spec, MARKS, "marks.py").score == 5


@pytest.mark.slow
def test_a_limit_that_the_reference_meets_is_no_mark(tmp_path):
    write(tmp_path / "spec/right.py", "def fill(): return b'x' * 2**29\ndef loop(): pass")
    tests = "import marks\ndef test_fill(): marks.fill()\ndef test_loop(): marks.loop()"
    suites = {"fill": "select: [test_fill], seconds: 5", "loop": "select: [test_loop]"}
    spec = course(tmp_path, {"test_marks.py": tests}, suites, "reference: right.py")
    program = "def fill(): return b'x' * 2**29\ndef loop():\n    while True: pass"
    student = grade(spec, program, "marks.py")
    assert "even for the reference" in item(student, "fill").detail
    assert "without stopping" in told(student, "loop")["test_loop"]


@pytest.mark.slow
def test_a_src_layout_with_a_setup(tmp_path):
    tests = """
        import subprocess, sys
        from shop.till import total
        ROW = [*map(int, open("made.txt").read().split())]
        def test_total(): assert total(ROW) == 3 and open("a/b/out.txt", "w")
        def test_module(): subprocess.run([sys.executable, "-m", "shop.till"], check=True)
    """
    write(tmp_path / "spec/course/tests/test_till.py", dedent(tests))
    write(tmp_path / "spec/course/src/shop/__init__.py", "")
    workspace = "{folder: course, submitted: [src/shop/till.py], setup: ['echo 1 2 > made.txt; mkdir -p a/b']}"
    text = f"format: 1\nname: s\nlanguage: python\nworkspace: {workspace}\n"
    text += "rubric: [{id: a, points: 1}]\nsuites: [{item: a, runner: pytest}]"
    student = grade(write(tmp_path / "spec/spec.yaml", text), "total = sum", "till.py")
    assert (student.score, item(student, "a").detail) == (1, "2 tests"), item(student, "a")


def test_a_report_starts_with_what_it_can_show_and_says_it_once(tmp_path):
    write(tmp_path / "spec/test_marks.py", f"import marks\n{PAIR}")
    write(tmp_path / "spec/test_more.py", "import marks\ndef test_more(): assert marks.LIMIT")
    text = """
        format: 1
        name: s
        language: python
        file: marks.py
        rubric: [{id: more, points: 9}, {id: a}]
        suites:
          - {item: more, runner: pytest, files: [test_more.py], hidden: true}
          - {item: a, runner: pytest, files: [test_marks.py], points: {test_mean: 1, test_top: 1}}
    """
    student = grade(write(tmp_path / "spec/spec.yaml", dedent(text)), "input()", "marks.py")
    assert [one.id for one in student.to_fix] == ["a", "more"]
    assert [one.summary[:18] for one in item(student, "a").failures] == ["2 tests cannot run"]
