"""Each name that the manual promises to a referee, used as the manual says.

`play_model` is left to the tests of tic-tac-toe, whose referee rests on it.
"""

import pytest
from support import (
    DOUBLER,
    DOUBLING_SPEC,
    HEADERS,
    built,
    cli,
    failure,
    grade,
    item,
    not_passed,
    write,
    write_spec,
)

import grader
from grader import referee
from grader.model import Grid
from grader.referee import Chance, Ending, Game

RUBRIC = "format: 1\nname: a\nreferee: referee.py\nrubric: [{id: a}, {id: b}, {id: c}, {id: d}]\n"
ECHO = (
    HEADERS
    + """int main(void) {
    int n;
    printf("%d\\n", rand() % 100);
    while (scanf("%d", &n) == 1 && n) {
        if (n == 8) abort();
        while (n == 9) puts("again");
        printf("%d\\n", n == 7 ? 0 : n);
    }
    return 3;
}"""
)
MARKER = (
    HEADERS
    + """char board[2][2];
void clear(void) { memcpy(board, "1234", 4); }
void mark(int spot) { board[spot / 2][spot % 2] = 'X'; }
int count(void) {
    int n = 0;
    for (int i = 0; i < 4; i++) n += board[i / 2][i % 2] == 'X';
    if (n == 4) abort();
    printf("n=%d\\n", n);
    return n;
}
int main(void) {
    int spot;
    clear();
    while (count() < 2 && scanf("%d", &spot) == 1) mark(spot);
}"""
)
HARNESS = "harness: {functions: [mark, count], setup: [clear], variables: [board]}\n"
GRID = Grid("{}|{}\n-+-\n{}|{}\n", [f"{spot}XO" for spot in "1234"])


def refereed(folder, code, more=""):
    write(
        folder / "spec/referee.py", f"from grader.referee import *\nCHECKS = list('abcd')\n{code}"
    )
    return write_spec(folder, RUBRIC, more)


@pytest.fixture(scope="module")
def echo():
    with built(ECHO) as program:
        yield program


def test_games_and_their_endings(echo):
    chance = Chance(seed=1, draws=(142,))
    games = [Game(moves, chance) for moves in [("5", "0", "6"), ("5",), ("8",), ("9",)]]
    exited, waiting, crashed, flooded = echo.play_all(games, check_memory=False)
    assert (exited.game, exited.moves, exited.code) == (games[0], ("5", "0"), 3)
    assert exited.outputs == echo.play(games[0]).outputs == (b"42\n", b"5\n", b"")
    endings = [one.ending for one in (exited, waiting, crashed, flooded)]
    assert endings[:3] == [Ending.EXITED, Ending.WAITING, Ending.CRASHED]
    assert [one.is_abnormal for one in endings] == [False, False, True, True]
    assert [one.is_runaway for one in endings] == [False, False, False, True]
    assert not exited.paused
    echo.confirm(exited)
    assert not echo.disagrees


def test_a_session(echo):
    with echo.start(Chance(draws=(7,))) as session:
        assert (session.reply, session.type("5"), session.is_waiting) == ("7\n", "5\n", True)
        assert (session.type("0"), session.is_waiting) == ("", False)
        assert session.finish().moves == ("5", "0")


def test_shrink(echo):
    failing = echo.play(Game(("1", "2", "7", "3")))
    assert referee.shrink(echo, failing, lambda game: b"0\n" in game.outputs[1:]).moves == ("7",)


def test_what_a_verdict_takes(tmp_path):
    code = """
def judge(program, spec, seed, verdict):
    game = program.play(Game(("8",)))
    figure = Figure("Drawn", ((Cell("x", "odd"),),), "grid")
    verdict.fail("a", verdict.ending(game), game, expected={1: "8\\n"}, caption="Eight.",
                 cause=Cause("eight", "Why."), figures=[figure], file="a.c", line=9)
    verdict.blocked("b", by="a")
    verdict.cannot_tell("c", "No evidence.")
    known = verdict.has_failed("a"), verdict.was_observed("a"), verdict.was_observed("d")
    verdict.passed("d", f"{spec.name} {seed} {known}")
    verdict.note("tip", "A tip.", for_instructor=True)
    verdict.concern("Look at this.")
"""
    student = grade(refereed(tmp_path, code), ECHO, "a.c", seed=4)
    assert not_passed(student) == {"a": "fail", "b": "skip", "c": "skip"}, item(student, "a").detail
    told = failure(student, "a")
    assert "crashed" in told.summary and told.example.turns[1].expected == "8\n"
    assert (told.cause, told.file, told.line) == (referee.Cause("eight", "Why."), "a.c", 9)
    assert (told.figures[0].caption, told.figures[0].rows[0][0].kind) == ("Drawn", "odd")
    assert item(student, "b").blocked_by == "a" and item(student, "c").is_undecided
    assert item(student, "d").detail == "a 4 (True, True, False)"
    assert ("tip", True) in [(one.id, one.for_instructor) for one in student.notes]
    assert "Look at this." in repr(student)


def test_record_faults_shrinks_and_explains(tmp_path):
    code = """
def review(game):
    for turn, move in enumerate(game.moves, 1):
        if plain_text(game.outputs[turn]) != move + "\\n":
            yield Fault("a", "echo", turn, expected=move + "\\n", printed=decode(game.outputs[turn]))

def explain(fault, game):
    yield Fault("a", "echo", fault.turn, fault.expected, summary=f"Not {fault.printed.strip()}.")

def judge(program, spec, seed, verdict):
    game = program.play(Game(("1", "2", "7", "3")))
    record_faults(program, verdict, [Reviewed(game, review, explain, can_shrink=True)])
"""
    told = failure(grade(refereed(tmp_path, code), ECHO), "a")
    assert (told.summary, told.example.moves) == ("Not 0.", ("7",))


def test_wording_switches_and_expected_outputs(tmp_path):
    code = """
CHECKS, WORDING, SWITCHES = ["doubles"], {"ask": ("name",)}, ["kind"]

def expected_outputs(spec, secret, moves):
    if moves[0] == "0":
        raise ValueError("zero is not allowed")
    return [spec.wording["ask"].format(name="n"), f"{2 * int(moves[0])}\\n"]

def judge(program, spec, seed, verdict):
    verdict.passed("doubles", f"kind: {spec.switches['kind']}")
"""
    write(tmp_path / "spec/referee.py", code)
    text = DOUBLING_SPEC.replace("    item: doubles\n", "")
    text += "referee: referee.py\nwording: {ask: '{name}? '}\nswitches: {kind: true}\n"
    assert item(grade(write_spec(tmp_path, text), DOUBLER), "doubles").detail == "kind: True"
    for old, new, said in [
        ("      10\n", "      11\n", 'should show "10"'),
        ("<<5>>", "<<0>>", "zero is not allowed"),
        ("{name}", "{who}", "should hold {name}"),
        ("kind:", "mild:", 'no referee reads "mild"'),
    ]:
        with pytest.raises(grader.SpecError, match=said):
            grader.load_spec(write_spec(tmp_path, text.replace(old, new)))


def test_chance_for_steers_play(tmp_path):
    code = """
def judge(program, spec, seed, verdict):
    verdict.passed("a")

def chance_for(program, spec, seed, secret):
    return Chance(seed, (int(secret),))
"""
    spec, source = refereed(tmp_path, code), write(tmp_path / "a.c", ECHO)
    assert "63" in cli("play", spec, source, "--secret", 63, input="0\n").stdout.split()


def test_functions_alone(tmp_path):
    """The referee asserts for itself. If it fails, each item has an error that names the line."""
    code = """
from grader.model import Grid

GRID = Grid("{}|{}\\n{}|{}\\n", [f"{spot}XO" for spot in "1234"])

def judge(program, spec, seed, verdict):
    count, board = program.functions["count"], program.variables["board"]
    assert (count.parameters, count.returns_value, count.can_be_called) == (0, True, True)
    assert (board.length, board.row_length) == (4, 2)
    full = Assign("board", tuple(b"XXXX"))
    usual, alone, stubbed = program.play_all([
        Game(("0", "3")),
        Game(steps=(full, Invoke("count")), skip_main=True),
        Game(("0", "3"), stubs=(Stub("count", (0, 2)),)),
    ], False)
    first, last = usual.calls_of("mark")[0], usual.calls_of("count")[-1]
    assert (first.function, first.argument, first.returned) == ("mark", 0, True)
    assert (bytes(first.before["board"]), bytes(first.after["board"])) == (b"1234", b"X234")
    assert (last.result, last.printed, last.moves_before, last.moves_after) == (2, b"n=2\\n", 2, 2)
    assert alone.unfinished_call.function == "count" and stubbed.moves == ("0",)
    verdict.passed("a")

    functions = Functions(program, spec, [usual], verdict)
    assert (functions.program, functions.games, functions.verdict) == (program, [usual], verdict)
    assert functions.can_call("mark", 1) and not functions.can_call("mark", 0)
    (storage,) = functions.storages("board", GRID, "1234", "XO", [("X", 0, first)], printer="")
    (call,) = functions.run([Invoke("mark", 2)], moves=()).calls_of("mark")
    assert isinstance(storage, Storage) and isinstance(call, Call)
    assert storage.read(call, after=True) == storage.characters(call, after=True) == "12X4"
    assert storage.values == tuple(b"XO") and not storage.writes_outside(call)
    counted = functions.on_boards("count", ["1234", "XOX4"], storage).calls_of("count")
    assert [one.result for one in counted] == [0, 2]
    verdict.passed("b")
    functions.fail("c", "Wrong.", ["1"], Cause("why", "Why."), GRID.compare("1X34", "1234"))
    assert functions.fails_to_finish("d", "count", [usual, alone])
"""
    student = grade(refereed(tmp_path, code, HARNESS), MARKER)
    assert not_passed(student) == {"c": "fail", "d": "fail"}, item(student, "a").detail
    told = failure(student, "c")
    assert (told.example.moves, told.cause.id, len(told.figures)) == (("1",), "why", 2)
    assert failure(student, "d").summary.startswith("count() does not finish.")


def test_a_grid_draws_and_reads():
    drawn = GRID.draw("X23O")
    assert drawn == "X|2\n-+-\n3|O\n" and GRID.read(drawn, "1234") == "X23O"
    assert GRID.is_drawn(drawn) and not GRID.is_drawn("Your move\n")
    assert GRID.missing_lines("X|2\n3|O\n", "X23O") == ["rows"]
    assert [GRID.extra_cells(text, "X23O") for text in (drawn, "X|2|X\n3|O\n")] == [0, 1]
    assert GRID.has_extra_row(drawn + "0|0\n", "X23O") and not GRID.has_extra_row(drawn, "X23O")
    assert GRID.compare("X234", "1234")[0].rows == GRID.figure("Right", "X234", [0]).rows


def test_text(tmp_path):
    assert referee.decode(b"a\xff") == "a\\xff"
    assert referee.plain_text(b"\x1b[31mred\x1b[0m\r\n") == "red\n"
    assert referee.screen_text(b"\x1b[2;1Hb\x1b[1;1Ha").split() == ["a", "b"]
    how = grader.load_spec(write_spec(tmp_path)).spec.compare
    assert referee.normalise("a  \n", how, False) == "a\n"
    assert referee.same_text("a\n\n", "a\n", how, True)
    assert not referee.same_text("b\n", "a\n", how, True)
    assert referee.name_slip("you win", "You win").id == "letter-case"
    assert referee.name_slip("You win", "You win") is None
    script = referee.parse_script("n? <<5>>\n10\n")
    assert (list(script.moves), list(script.outputs)) == (["5"], ["n? ", "10\n"])
    assert referee.listing(["a", "b", "c"], "or") == "a, b or c"
