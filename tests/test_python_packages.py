"""Installed packages in Python programs: numpy, pandas and matplotlib, and how a spec names them."""

import pytest
from support import built, failure, grade, not_passed, write, write_spec

from grader.checks.loading import load_spec
from grader.errors import InputError, SpecError
from grader.languages.pip_packages import find_packages, pip_requirements
from grader.run.transcript import Chance, Game

HEAD = """
format: 1
name: case
language: python
"""

TABLES = """
import numpy as np
import pandas as pd

def passed(xs): return np.mean(xs) >= 50
def total(xs): return np.sum(xs)
def tenths(): return np.array([0.1, 0.2], dtype="float32")
def means(): return pd.Series([20.0, 15.0], index=["a", "b"])
def ramp(): return np.arange(2000)
def labels(): return pd.Series([1, 2], index=["a", "b"])
def order(): return pd.DataFrame({"x": [1, 2]})
def table(): return pd.DataFrame({"n": range(500), "x": [None] + [0.5] * 499})
def london(): return pd.Timestamp("2024-07-01", tz="Europe/London").utcoffset().seconds
"""


@pytest.mark.slow
def test_calls_compare_arrays_and_tables_whole(tmp_path):
    calls = {
        "scalars": "call: '(passed([50, 70]), total([50, 70]))', returns: '(True, 120)'",
        "single": "call: tenths(), returns: '[0.1, 0.2]'",
        "as-list": "call: means(), returns: '[20, 15]'",
        "as-map": """call: means(), returns: "{'b': 15, 'a': 20}" """,
        "zone": "call: london(), returns: 3600",
        "same": "call: table().head(100)",
        "any-order": "call: order(), compare: {any_order: true}",
        **{name: f"call: {name}()" for name in ("ramp", "labels", "order", "table")},
    }
    spec = write_spec(
        tmp_path,
        HEAD + "build: {packages: [pandas]}\nreference: right.py\n",
        "rubric:\n"
        + "".join(f"- {{id: {name}, points: 1}}\n" for name in calls)
        + "calls:\n"
        + "".join(f"- {{item: {name}, {call}}}\n" for name, call in calls.items()),
    )
    write(spec.with_name("right.py"), TABLES)
    wrong = """
def ramp(): return np.where(np.arange(2000) == 1000, 0, np.arange(2000))
def labels(): return pd.Series([1, 2], index=["a", "c"])
def order(): return pd.DataFrame({"x": [1, 2]})[::-1]
right_table = table
def table(): return right_table().replace({"n": {250: 0}})
"""
    student = grade(spec, TABLES + wrong, "p.py")
    assert not_passed(student) == dict.fromkeys(["ramp", "labels", "order", "table"], "fail")
    assert "Series([1, 2], index=['a', 'c'])" in failure(student, "labels").summary
    assert "In row 250 of column 'n', it has 0 in place" in failure(student, "table").summary


CHART = """
import os
import matplotlib
matplotlib.use("TkAgg")
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

size = int(input("Size: "))
plt.figure(figsize=(1, 1))
pd.Series(np.ones((size, size)) @ np.ones(size)).plot()
plt.title("Rain", fontname="Comic Sans MS")
plt.savefig("chart.png")
plt.show()
print(sorted(os.listdir()))
"""


@pytest.mark.slow
def test_a_chart_is_drawn_within_limits_that_its_imports_alone_would_pass(tmp_path):
    spec = write_spec(
        tmp_path,
        HEAD,
        """
        build: {packages: [pandas, matplotlib]}
        limits: {cpu_seconds: 0.6, memory_mb: 16, processes: 1}
        rubric: [{id: chart, points: 1}, {id: loop, points: 1}]
        games:
          - {name: chart, item: chart, transcript: "Size: <<300>>\\n['chart.png', 'p.py']\\n"}
          - {name: loop, item: loop, transcript: "Size: <<0>>\\n"}
        """,
    )
    source = CHART.replace("plt.figure", "while not size: pass\nplt.figure")
    assert not_passed(grade(spec, source, "p.py")) == {"loop": "fail"}


@pytest.mark.parametrize("imports", ["import numpy as np", "import numpy as np, numpy.random"])
def test_numpy_is_seeded_alike_in_bulk_and_at_a_terminal(tmp_path, imports):
    source = f"{imports}\nprint(np.random.rand(), np.random.default_rng().random())"
    spec = write_spec(tmp_path, more="language: python\nbuild: {packages: [numpy]}")
    with built(source, spec, "a.py") as program:
        games = [Game(("a",), Chance(256)), Game(("b",), Chance(256)), Game((), Chance(512))]
        one, again, other = (program.play(game).outputs[0].split() for game in games)
        assert program.play_all(games) == [program.play(game) for game in games]
        assert program.plays_in_bulk
    assert one == again and all(a != b for a, b in zip(one, other, strict=True))


def test_a_library_sees_the_real_process_id(tmp_path):
    source = "import multiprocessing as m, os\nos.kill(m.current_process().pid, 0)\nprint('ok')"
    with built(source, write_spec(tmp_path, more="language: python"), "a.py") as program:
        assert program.play(Game()).outputs == (b"ok\n",)


def test_a_suite_has_the_real_clock_and_seeded_generators(tmp_path):
    suite = "suites: [{item: a, runner: pytest, files: [test_p.py], share: true}]"
    more = f"build: {{packages: [numpy]}}\nrubric: [{{id: a, points: 2}}]\n{suite}"
    spec = write_spec(tmp_path, HEAD, more)
    tests = """
import os, random, time, numpy
def test_clock():
    assert abs(time.time() - os.stat(__file__).st_mtime) < 3600
def test_draws():
    raise ValueError(random.random(), numpy.random.rand())
"""
    write(spec.with_name("test_p.py"), tests)
    one, other = (grade(spec, "x = 1", "p.py", use_cache=False) for _ in range(2))
    assert one.score == 1 and "ValueError" in failure(one, "a").summary
    assert failure(one, "a").summary == failure(other, "a").summary


def test_a_package_is_named_as_pip_or_as_an_import_names_it():
    names = ["Gradescope_Utils>=0.3", "PIL", "matplotlib.pyplot", "math", "gone; os_name=='none'"]
    assert pip_requirements(names[1:4]) == ["pillow", "matplotlib"]
    found = find_packages(names)
    assert {"gradescope_utils", "PIL", "numpy", "dateutil"} <= {one.name for one in found.paths}
    assert "matplotlib" in found.numerical_modules and "PIL" not in found.numerical_modules


def test_a_missing_package_comes_with_the_command_that_installs_it(tmp_path):
    with pytest.raises(InputError, match=r"numpy is at .*`pip install not-here 'numpy<1'`"):
        find_packages(["not-here", "pandas", "numpy<1"])
    with pytest.raises(SpecError, match='"numpy pandas" is not a package'):
        load_spec(write_spec(tmp_path, more="build: {packages: [numpy pandas]}"))
