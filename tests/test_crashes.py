"""A crash in the grader is shown, and costs no student a mark."""

import pytest
from support import DOUBLER, cli, explained, grade, not_passed, write, write_spec

from grader.crashes import HINTS_CRASHED, report_hint_crash

# Unlike any other test's program, so that none meets its unexplained result in the cache.
TRIPLER = DOUBLER.replace("2 * n", "n + n + n + 0")


def crash(*arguments):
    raise KeyError("planted")


@pytest.mark.parametrize("debug", ["", "1"])
def test_a_crash_while_judging_gives_no_score_and_a_traceback_on_request(
    tmp_path, monkeypatch, capsys, debug
):
    monkeypatch.setenv("GRADER_DEBUG", debug)
    monkeypatch.setattr("grader.batch.examine.best_pass", crash)
    student = grade(write_spec(tmp_path), DOUBLER, use_cache=False)
    assert student.score is None
    assert ("in crash" in capsys.readouterr().err) == bool(debug)


@pytest.mark.parametrize("debug", ["", "1"])
def test_a_crash_in_the_hints_is_told_and_leaves_the_marks(tmp_path, monkeypatch, capsys, debug):
    monkeypatch.setenv("GRADER_DEBUG", debug)
    monkeypatch.setattr("grader.explain.diagnosis.diagnosed", crash)
    monkeypatch.setattr("grader.batch.examine.report_hint_crash", report_hint_crash)
    student = explained(write_spec(tmp_path), TRIPLER, use_cache=False)
    assert (student.score, not_passed(student)) == (0, {"doubles": "fail"})
    errors = capsys.readouterr().err
    assert f"{HINTS_CRASHED}: KeyError (test_crashes.py:" in errors
    assert ("in crash" in errors) == ("planted" in errors) == bool(debug)


def test_a_crash_in_the_hints_fails_any_other_test(tmp_path, monkeypatch):
    monkeypatch.setattr("grader.explain.diagnosis.diagnosed", crash)
    with pytest.raises(pytest.fail.Exception, match="planted"):
        explained(write_spec(tmp_path), TRIPLER, use_cache=False)


def test_a_failure_leaves_gradescope_no_score(tmp_path):
    referee = "CHECKS = []\ndef judge(*_):\n    assert 'BROKEN' not in __import__('os').environ\n"
    write(write_spec(tmp_path, more="referee: referee.py").with_name("referee.py"), referee)
    write(tmp_path / "a.c", DOUBLER)
    check = "check", "spec", "a.c", "--no-cache", "--gradescope", "results.json"
    assert cli(*check, cwd=tmp_path).returncode == 0 and (tmp_path / "results.json").exists()
    assert cli(*check, cwd=tmp_path, env={"BROKEN": "1"}).returncode == 3
    assert not (tmp_path / "results.json").exists()
