"""What is kept on disk of a model: its analysis, and its tables of clues."""

from msgspec.structs import replace

from grader.checks.model.analysis import ModelAnalysis, analyse
from grader.checks.model.loaded_model import load_model, prepare_model
from grader.checks.model.probes import Clue, Column, Probes
from grader.spec.assignment import find_spec, read_assignment
from grader.spec.document import Document


def test_a_later_run_finds_the_same_secrets_without_the_model(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path))
    loaded = load_model(read_assignment(Document(find_spec("mastermind"))))
    (deal,) = loaded.analysis.deals
    first, later = (Probes(loaded.rules, loaded.analysis, deal, loaded.identity) for _ in range(2))
    (guess,) = first.moves[first.main]
    clue = Clue(first.main, 1, Column.at(1, "score", "blacks"), "4")
    only_the_guess = 1 << first.everything.index(guess)
    assert first.fitting(None, clue) == only_the_guess
    monkeypatch.setattr(loaded.rules, "run", None)
    assert later.fitting(None, clue) == only_the_guess


def test_a_later_run_has_the_same_analysis_without_the_model(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_CACHE", str(tmp_path))
    loaded = load_model(read_assignment(Document(find_spec("nim"))))
    afresh = ModelAnalysis(loaded.rules, [])
    analyse(loaded.rules, [], "nim")
    monkeypatch.setattr(loaded.rules, "run", None)
    assert vars(analyse(loaded.rules, [], "nim")) == afresh.__getstate__()


def test_only_an_edit_that_bears_on_the_rules_needs_new_plans():
    loaded = load_model(read_assignment(Document(find_spec("nim"))))
    spec = loaded.spec

    def keeps_plans(**edit):
        edited = prepare_model(loaded.model, replace(spec, **edit))
        assert edited.spec != spec
        return edited.identity == loaded.identity

    assert keeps_plans(title="Sticks", rubric=tuple(replace(one, points=7) for one in spec.rubric))
    assert not keeps_plans(wording={**spec.wording, "prompt": "How many? "})
    assert not keeps_plans(switches={"misere": True})
    assert not keeps_plans(games=())
