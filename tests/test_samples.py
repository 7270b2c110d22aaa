"""Each sample program gets the verdict, and the causes, on record for it."""

import golden
import pytest
import yaml
from support import ROOT, grade_samples, slow_case

from grader import read_results

DEMO = ("mastermind", "tictactoe")


@pytest.mark.parametrize(
    ("assignment", "compiler"),
    [(name, "gcc") for name in DEMO]
    + [slow_case(name, "clang") for name in DEMO]
    + [slow_case(name, "gcc") for name in golden.ASSIGNMENTS if name not in DEMO],
)
def test_sample_class(assignment, compiler, tmp_path):
    folder = ROOT / "submissions" / assignment
    grade_samples(assignment, tmp_path, compiler)
    results = read_results(tmp_path)
    expected = yaml.safe_load(folder.with_suffix(".expected.yaml").read_text())["programs"]
    verdicts = {
        one.id: (one.score, {item.id for item in one.items if item.status == "fail"})
        for one in results.students
    }
    assert len(verdicts) >= 12
    assert verdicts == {n: (one["score"], set(one.get("fails", []))) for n, one in expected.items()}
    assert golden.verdicts(results) == golden.stored(assignment)
