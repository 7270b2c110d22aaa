"""Each sample program gets the verdict on record for it."""

import pytest
import yaml
from support import ROOT, cli, need, students_in


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("assignment", ["mastermind", "tictactoe"])
def test_sample_class(assignment, compiler, tmp_path):
    folder = ROOT / "submissions" / assignment
    done = cli("grade", assignment, folder, "--out", tmp_path, env={"CC": need(compiler)})
    assert done.returncode == 0, done.stderr
    expected = yaml.safe_load(folder.with_suffix(".expected.yaml").read_text())["programs"]
    verdicts = {
        name: (one["score"], {item["id"] for item in one["items"] if item["status"] == "fail"})
        for name, one in students_in(tmp_path).items()
    }
    assert len(verdicts) >= 12
    assert verdicts == {n: (one["score"], set(one.get("fails", []))) for n, one in expected.items()}
