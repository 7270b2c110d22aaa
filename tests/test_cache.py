"""Everything that can change a verdict empties the cache; nothing else runs a program again."""

import re
import shutil

import pytest
from support import DOUBLER, ROOT, cli, need, write, write_spec

from grader import read_results

MORE = "referee: referee.py\nreference: a.c\nbuild: {provided: [extra.h]}\n"
GRADE = ["grade", "spec", "class", "--out", "out"]


@pytest.fixture
def graded(tmp_path):
    write_spec(tmp_path, more=MORE)
    write(tmp_path / "spec/referee.py", "def judge(*_): pass\n")
    write(tmp_path / "spec/a.c", DOUBLER)
    write(tmp_path / "spec/extra.h", "")
    write(tmp_path / "class/s1/a.c", f"// {tmp_path}\n{DOUBLER}")
    assert not is_cached(tmp_path) and is_cached(tmp_path)
    return tmp_path


def is_cached(folder, *more, fresh=False, **environment):
    done = cli(*GRADE, *more, cwd=folder, env=environment, fresh=fresh)
    assert done.returncode == 0, done.stderr
    return read_results(folder / "out").run.from_cache == 1


def edit(path, old, new):
    assert old in path.read_text()
    write(path, path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("class/s1/a.c", "2 *", "3 *"),
        ("spec/spec.yaml", "      10", "      11"),
        ("spec/spec.yaml", "build:", "limits: {memory_mb: 99}\nbuild:"),
        ("spec/referee.py", "pass", "None"),
        ("spec/a.c", "2 *", "3 *"),
        ("spec/extra.h", "", " "),
    ],
)
def test_a_changed_file_invalidates(file, old, new, graded):
    edit(graded / file, old, new)
    assert not is_cached(graded)


@pytest.mark.slow
def test_another_compiler_invalidates(graded):
    assert not is_cached(graded, CC=need("clang"))


def test_the_seed_and_the_grader_invalidate(graded):
    assert not is_cached(graded, "--seed", 1)
    assert not is_cached(graded, "--no-cache")
    copy = shutil.copytree(ROOT / "grader", graded / "grader")
    assert not is_cached(graded, fresh=True) and is_cached(graded, fresh=True)
    edit(copy / "_version.py", '= "', '= "9')
    assert not is_cached(graded, fresh=True)


def test_points_deadline_and_overrides_run_nothing(graded):
    edit(graded / "spec/spec.yaml", "points: 10", "points: 7, title: New")
    edit(
        graded / "spec/spec.yaml",
        "build:",
        "deadline: {due: 2031-01-01 10:00, zone: UTC, penalty_percent_per_day: 5}\nbuild:",
    )
    assert is_cached(graded) and read_results(graded / "out").students[0].score == 7
    write(graded / "out/overrides.yaml", "format: 1\nstudents: {s1: {items: {doubles: 3}}}")
    assert is_cached(graded) and "3</strong> / 7" in (graded / "out/students/s1.html").read_text()


def test_a_stored_spec_keeps_its_lines_and_gives_way_to_an_edit_or_to_damage(tmp_path):
    def check():
        return cli("check", "spec", "a.c", cwd=tmp_path, env={"GRADER_CACHE": str(cache)})

    cache, spec = tmp_path / "cache", tmp_path / "spec/spec.yaml"
    write_spec(tmp_path)
    edit(spec, "item: doubles", "item: triples")
    first = check().stderr
    assert re.search(r'spec.yaml:\d\d?: .*"triples"', first)
    assert check().stderr == first
    (stored,) = (cache / "specs").iterdir()
    stored.write_bytes(stored.read_bytes().replace(b"triples", b"tripled"))
    assert check().stderr == first
    edit(spec, "triples", "squares")
    assert check().stderr == first.replace("triples", "squares")


def test_a_check_with_a_model_imports_no_other_kind_of_test():
    program = ROOT / "reference/mastermind/mastermind.c"
    done = cli("check", "mastermind", program, fresh=True, env={"PYTHONVERBOSE": "1"})
    imported = set(re.findall(r"(?m)^import 'grader\.([\w.]+)'", done.stderr))
    assert "checks.model.check" in imported
    assert imported.isdisjoint(["checks.calls", "checks.suites", "checks.transcripts.plan"])


def test_a_second_check_reads_the_spec_as_the_first_did(tmp_path):
    """It takes the spec from the cache, and must still find the recorded calls and the findings."""
    spec = """\
        format: 1
        name: s
        language: python
        reference: a.py
        rubric: [{id: f, points: 1}]
        calls: [{item: f, call: f(xs), given: {xs: {list: {range: [1, 9]}}}}]
        """
    write_spec(tmp_path, spec)
    write(tmp_path / "spec/a.py", "def f(xs): return sum(xs)")
    assert cli("publish", "spec", "copy", cwd=tmp_path).returncode == 0
    for from_cache in 0, 1:
        done = cli("check", "copy", "spec/a.py", "--json", "results.json", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        assert read_results(tmp_path).run.from_cache == from_cache
