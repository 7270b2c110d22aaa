import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DOUBLING_SPEC, ROOT, edited_spec, write, write_spec

from grader.checks.loading import load_spec
from grader.errors import SpecError
from grader.spec.script import Script, parse_script, write_script

BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{b}: &{b} [{', '.join(['*' + a] * 9)}]\n" for a, b in zip("abcdefgh", "bcdefghi", strict=True)
)
MISTAKES = [
    ("points: 10", "pionts: 10", ':5: unknown key "pionts"; try "points"'),
    ("name: double\n", "name: double\nname: again\n", ':3: duplicate key "name"'),
    ("points: 10", "points: ten", ':5: "points" is "ten", but should be a number'),
    ("points: 10", "points: -1", "should be at least 0"),
    ("gate: true", "gate: maybe", "should be true or false"),
    ("check: compiles", "check: compile", 'try "compiles"'),
    ("item: doubles", "item: double", ':8: no played item "double"; try "doubles"'),
    ("id: compiles", "id: doubles", ':5: the id "doubles" is used twice'),
    ("format: 1\n", "", 'missing key "format"'),
    ("format: 1", "format: 2\nnovel: key", ":1: this grader reads format 1"),
    ("    item", "\titem", ":8: this line is indented with a tab"),
    ("name: five", "name: five: six", ":7: not valid YAML"),
    ("name: five", "name: [five]", ':7: "name" should be one value'),
    ("games:", "referee: gone.py\ngames:", ':6: there is no file "gone.py"'),
    ("games:", "x: " + "[" * 50 + "\ngames:", ":6: nested over 20 levels"),
    ("games:", BOMB + "games:", 'unknown key "a"'),
    ("games:", "#" * (1 << 20) + "\ngames:", "larger than the limit of 1,024 KB"),
    (DOUBLING_SPEC, "", ":1: the file is empty"),
]


@pytest.mark.parametrize(("old", "new", "message"), MISTAKES, ids=[m for _, _, m in MISTAKES])
def test_a_mistake_is_named_with_its_line(old, new, message, tmp_path):
    with pytest.raises(SpecError, match=rf"spec\.yaml(?s:.*){re.escape(message)}"):
        load_spec(write_spec(tmp_path, DOUBLING_SPEC.replace(old, new)))


def test_mistakes_are_reported_together(tmp_path):
    with pytest.raises(SpecError) as error:
        load_spec(write_spec(tmp_path, DOUBLING_SPEC.replace("gate", "gat").replace("10}", "x}")))
    assert re.findall(r"yaml:(\d+)", str(error.value)) == ["4", "5"]


@pytest.mark.parametrize("text", ["0123", "no", "1.10", "null", "~", "1e3", "12:30", "0x1F"])
def test_yaml_surprises_stay_text(text, tmp_path):
    more = f"  - {{name: {text}, item: doubles, transcript: {text}}}\n"
    game = load_spec(write_spec(tmp_path, DOUBLING_SPEC + more)).spec.games[-1]
    assert (game.name, game.transcript) == (text, text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_spec_as_people_save_it(encoding, tmp_path):
    saved = write(tmp_path / "saved.yaml", DOUBLING_SPEC.replace("\n", "\r\n").encode(encoding))
    assert load_spec(saved).spec == load_spec(write_spec(tmp_path)).spec


def test_wording_and_games_cannot_drift_apart(tmp_path):
    spec = edited_spec(tmp_path, "mastermind", "Blacks: 0, whites: 4", "Blacks: 1, whites: 3")
    line = spec.read_text().split("\n").index("      Blacks: 1, whites: 3") + 1
    with pytest.raises(SpecError, match=f':{line}: .* should show "Blacks: 0, whites: 4"'):
        load_spec(spec)


@given(
    st.lists(st.tuples(st.text("ab: \n<", max_size=8), st.text("ab1 >", max_size=5)), max_size=4)
)
def test_the_notation_round_trips(turns):
    outputs = (*(printed + " " for printed, _ in turns), "end\n")
    script = Script(tuple(typed for _, typed in turns), outputs)
    if not any("<<" in output for output in outputs):
        assert parse_script(write_script(script)) == script


def test_the_engine_knows_no_game():
    sources = [path for path in (ROOT / "grader").rglob("*.*") if path.suffix != ".pyc"]
    assert len(sources) > 50
    texts = {path: path.read_text().lower() for path in sources}
    for word in "blacks", "winnerfound", "mastermind", "tictactoe":
        assert [path for path, text in texts.items() if word in text] == []


def test_null_leaves_a_key_out_and_a_tag_is_refused(tmp_path):
    assert load_spec(write_spec(tmp_path, more="file: null\ntitle: null")).spec.file is None
    assert load_spec(write_spec(tmp_path, more="file: 'null'")).spec.file == "null"
    with pytest.raises(SpecError, match=r'spec.yaml:12: "title" has the tag !!binary'):
        load_spec(write_spec(tmp_path, more="title: !!binary aGk="))
