"""Files as users stored them with each format. They must keep opening, so never edit them."""

import json

import pytest
from support import DOUBLER, ROOT, cli, students_in, write

from grader.results.stored import encode_results, read_results


@pytest.mark.parametrize("stored", sorted(ROOT.glob("tests/formats/*")), ids=lambda path: path.name)
def test_they_open_whole(stored, tmp_path):
    before = json.loads((stored / "results.json").read_text())
    assert json.loads(encode_results(read_results(stored))) == before
    assert cli("report", stored, "--out", tmp_path / "again").returncode == 0
    assert "Nearly." in (tmp_path / "again/students/s1.html").read_text()
    write(tmp_path / "class/s1/a.c", DOUBLER.replace("2 *", "3 *"))
    cli(
        "grade",
        stored,
        "class",
        "--out",
        "out",
        "--overrides",
        stored / "overrides.yaml",
        cwd=tmp_path,
    )
    assert students_in(tmp_path / "out")["s1"]["score"] == before["students"][0]["score"] == 6


def test_results_of_a_later_format_are_refused(tmp_path):
    write(tmp_path / "results.json", '{"format": 2}')
    assert "needs a newer grader" in cli("report", tmp_path).stderr
