"""Variants of the reference: each must lose exactly its own item, for exactly its own cause."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import causes, edited_spec, failure, grade, item, not_passed, variant

from specs.tictactoe import game

PUT = "board[spot / SIZE][spot % SIZE] = playerNum == 1 ? 'X' : 'O';"
FREE = "(char)(row * SIZE + column + 1)"
ANTI_DIAGONAL = "(board[0][2] == mark && board[1][1] == mark && board[2][0] == mark)"
WINNER = "int winnerFound(void)\n{"
TURNS = "turn < SIZE * SIZE && winner == 0"
TAKEN = " || isMark(board[spot / SIZE][spot % SIZE])"
FIRST_TURN = "for (int turn = 0;"
PRINTING = "void printBoard(void)\n{"
BOARD = "char board[SIZE][SIZE];"


def tictactoe(*edits, spec="tictactoe"):
    return grade(spec, variant("tictactoe", *edits), "ASS6.C")


CORRECT = {
    "digits as characters": (FREE, "'1' + row * SIZE + column", '"%d", (int)spot', '"%c", spot'),
    "blank until marked": (FREE, "' '", "(int)spot", "row * 3 + column + 1"),
    "static and larger": (
        BOARD,
        "static char board[5][7];",
        "int winnerFound",
        "static int winnerFound",
    ),
    "typedef": (BOARD, "typedef unsigned char Row[SIZE]; Row board[SIZE];"),
    "no initBoard": ("initBoard", "setUp"),
    "old C": (
        "void markBoard(int playerNum);",
        "",
        "void markBoard(int playerNum)",
        "markBoard(playerNum) int playerNum;",
        WINNER,
        "winnerFound() {",
    ),
    "counts its moves": (
        BOARD,
        BOARD + "int moves;",
        PUT,
        PUT + "moves++;",
        WINNER,
        WINNER + "if (moves < 5) return 0;",
    ),
    "takes the board": (
        "winnerFound(void)",
        "winnerFound(char b[3][3])",
        "winnerFound()",
        "winnerFound(board)",
    ),
    "main reads the spot": (
        "markBoard(int playerNum)",
        "markBoard(int playerNum, int spot)",
        "    int spot;\n\n    do {",
        "#if 0",
        "    board[spot / SIZE][spot % SIZE] = p",
        "#endif\n    board[spot / SIZE][spot % SIZE] = p",
        "markBoard(turn % 2 + 1);",
        'int s; printf("it\'s player #%d\'s turn. please enter spot: ", turn % 2 + 1); scanf("%d", &s); markBoard(turn % 2 + 1, s - 1);',
    ),
    "greets with an example": (
        "initBoard();",
        'puts("Player 1 wins like this:\\nX X X\\n4 O 6\\nO 8 9"); initBoard();',
    ),
    "announces a draw": (
        "    return 0;\n}\n\nvoid initBoard(void)\n",
        '    if (!winner) puts("nobody wins!!!"); getchar(); getchar();\n}\nvoid initBoard(void)\n',
    ),
    "chatters about winning": (
        "    if (winner != 0) {",
        'if (!winner) puts("Stalemate! Try again to get a winner."); else printf("You won in 5 moves. Maybe player %d will win later.\\n", 3 - winner); if (winner != 0) {',
    ),
    "asks for Return at the end": (
        "    return 0;\n}\n\nvoid initBoard(void)\n",
        'printf("Press Return to close this window"); getchar(); getchar(); }\nvoid initBoard(void)\n',
    ),
    "no line break after the board": ('printf("\\n");', 'if (row < 2) printf("\\n");'),
    "waits for Enter first": (
        "initBoard();",
        'printf("Press Enter to start"); getchar(); initBoard();',
    ),
    "waits after the first board": (FIRST_TURN, 'puts("Hit any key..."); getchar();' + FIRST_TURN),
    "globals named like the library's": (
        BOARD,
        BOARD + "int time, clock, open;",
        PUT,
        PUT + "time++; clock++; open++;",
    ),
    "keeps a tally": (
        "    return 0;\n}\n\nvoid initBoard(void)\n",
        'printf("Player 1 wins: %d\\nPlayer 2 wins: %d\\nWinner: %d\\n", winner == 1, winner == 2, winner); }\nvoid initBoard(void)\n',
    ),
    "corners of o": (
        '"---+---+---\\n"',
        '"o---o---o---o\\n"',
        PRINTING,
        PRINTING + 'puts("oooooooooo");',
    ),
    "a heading of marks": (PRINTING, PRINTING + 'puts("X O X  TIC TAC TOE  O X O");'),
    "places its rows with codes": ('printf("\\n");', 'printf("\\033[%d;1H", 2 * row + 2);'),
    "places its rows with gotoxy": ('printf("\\n");', "gotoxy(1, 2 * row + 2);"),
    "asks for names": (
        "initBoard();",
        'char s[9]; for (int p = 1; p < 3; p++) { printf("Name of player %d: ", p); scanf("%8s", s); } initBoard();',
    ),
    "has a menu": (
        "initBoard();",
        'int c; printf("1. Play\\n2. Quit\\n> "); scanf("%d", &c); if (c != 1) return 0; initBoard();',
    ),
    "pauses after each move": (
        PUT,
        PUT + 'printf("Press Enter to continue..."); getchar(); getchar();',
    ),
    "takes the board and the player": (
        "winnerFound(void)",
        "winnerFound(char b[3][3], int p)",
        "winnerFound()",
        "winnerFound(board, 1)",
    ),
    "labels its rows": ('column == 0 ? " " : " | "', 'column == 0 ? "%d  " : " | ", row + 1'),
    "reads with getch": ('scanf("%d", &spot) != 1', "(spot = getch() - '0') < 0"),
    "pasted no-break spaces": ("\n    ", "\n\xa0\xa0\xa0\xa0"),
}
FAULTY = {
    "line-missed-357": ("winner-found", 20, (ANTI_DIAGONAL, "0")),
    "o-never-wins": ("winner-found", 16, ("hasLine('O')", "hasLine('0')")),
    "winner-always-1": ("winner-found", 16, ("return 2;", "return 1;")),
    "winners-swapped": (
        "winner-found",
        16,
        ("hasLine('X')", "hasLine('o' - 32)", "hasLine('O')", "hasLine('X')"),
    ),
    "winner-is-mark": (
        "winner-found",
        16,
        (
            "{\n        return 1;\n    }\n    if (hasLine",
            "return 'X'; if (hasLine",
            "return 2;",
            "return 'O';",
        ),
    ),
    "draw-not-zero": (
        "winner-found",
        20,
        (
            "return 2;\n    }",
            "return 2; } int n = 0; for (int i = 0; i < 9; i++) n += isMark(board[i / 3][i % 3]); if (n == 9) return -1;",
        ),
    ),
    "no-return-zero": ("winner-found", 20, ("return 2;\n    }", "return 2; } return -1;")),
    "false-line": (
        "winner-found",
        18,
        (ANTI_DIAGONAL, ANTI_DIAGONAL + " || " + ANTI_DIAGONAL.replace("[2][0]", "[2][1]")),
    ),
    "winner-assigns": (
        "winner-found",
        20,
        (
            WINNER,
            WINNER
            + "if (!hasLine('X') && !hasLine('O') && board[0][0] == 'O' && (board[0][0] = 1)) return 0;",
        ),
    ),
    "function-misnamed": ("winner-found", 14, ("winnerFound", "WinnerFound")),
    "mark-off-by-one": (
        "mark-board",
        18,
        (PUT, "if (++spot < 9) " + PUT, TAKEN, ""),
    ),
    "mark-is-zero": ("mark-board", 18, ("'O'", "'0'")),
    "mark-small-letter": ("mark-board", 18, ("'O'", "'o'", "'X'", "'x'")),
    "marks-swapped": ("mark-board", 18, ("playerNum == 1 ?", "playerNum == 2 ?")),
    "mark-always-same": ("mark-board", 18, ("playerNum == 1 ?", "(playerNum = 1) ?")),
    "mark-transposed": (
        "mark-board",
        18,
        ("[spot / SIZE][spot % SIZE]", "[spot % SIZE][spot / SIZE]"),
    ),
    "mark-ignores-player": (
        "mark-board",
        18,
        (PUT, "static int n; " + PUT.replace("playerNum == 1", "n++ % 2 == 0")),
    ),
    "reads-leftover-enter": (
        "mark-board",
        18,
        ('if (scanf("%d", &spot) != 1) {', "if ((spot = getchar() - '0') < 0) { return;"),
    ),
    "marks-as-numbers": ("print-board", 17, ('"%c", spot', '"%d", spot')),
    "spots-as-characters": ("print-board", 17, ('"%d", (int)spot', '"%c", spot')),
    "spots-as-codes": ("print-board", 17, (FREE, "'1' + row * SIZE + column")),
    "print-transposed": (
        "print-board",
        17,
        ("spot = board[row][column]", "spot = board[column][row]"),
    ),
    "spots-unnumbered": ("print-board", 17, ('"%d", (int)spot', '"."')),
    "scanf-waits": ("format", 21, ('scanf("%d"', 'scanf("%d\\n"')),
    "spots-missing": (
        "print-board",
        17,
        ("row < SIZE; row++) {\n        if", "row < 2; row++) { if"),
    ),
    "rows-not-broken": (
        "print-board",
        17,
        (
            'printf("\\n");',
            'printf(row == 1 ? "\\n" : " ");',
            '"---+---+---\\n"',
            'row == 1 ? "" : "---+---+---\\n"',
        ),
    ),
    "main-plays-on": (
        "main",
        21,
        (
            TURNS,
            "turn < 9",
            "winner = winnerFound();",
            'if (!winner && (winner = winnerFound())) printf("player %d wins!!!\\n", winner);',
            "if (winner != 0)",
            "if (0)",
        ),
    ),
    "main-eight-moves": ("main", 21, (TURNS, "turn < 8 && winner == 0")),
    "main-player-2-starts": ("main", 21, ("turn % 2 + 1", "2 - turn % 2")),
    "main-no-alternation": ("main", 21, ("turn % 2 + 1", "1")),
    "main-wrong-winner": ("main", 21, ('\\n", winner)', '\\n", 3 - winner)')),
    "main-stale-board": ("main", 21, ("    initBoard();", "")),
    "punctuation-extra": ("format", 21, ("wins!!!", "wins!!!!")),
}


@pytest.mark.slow_but_one_in(8)
@pytest.mark.parametrize("name", CORRECT)
def test_correct_however_written(name):
    student = tictactoe(*CORRECT[name])
    assert (not_passed(student), student.score, student.max_score) == ({}, 22, 20)


@pytest.mark.slow_but_one_in(7)
@pytest.mark.parametrize("cause", FAULTY)
def test_one_mistake_one_item_one_cause(cause):
    lost, score, edits = FAULTY[cause]
    student = tictactoe(*edits)
    assert (not_passed(student), student.score, causes(student)) == ({lost: "fail"}, score, {cause})


@pytest.mark.slow_but_one_in(6)
@pytest.mark.parametrize(
    ("summary", "edits"),
    [
        (
            "At the start, the board is not shown",
            ("initBoard();\n    printBoard();", "initBoard();"),
        ),
        ("is typed, the board is not shown", ("+ 1);\n        printBoard();", "+ 1);")),
        ('should print "player 1 wins!!!"', ("if (winner != 0)", "if (0)")),
        (
            'not "player 2 wins!!!"',
            ("if (winner != 0) {", 'if (winner) { printf("player %d wins!!!\\n", 3 - winner);'),
        ),
        ("acts as if it should print", ("if (winner != 0) {", "if (!winner) winner = 1; {")),
        ("should ask for more", (TURNS, "turn < 6 && winner == 0")),
    ],
)
def test_a_fault_in_main_is_told_and_costs_main_alone(summary, edits):
    student = tictactoe(*edits)
    assert not_passed(student) == {"main": "fail"}
    assert summary in failure(student, "main").summary


@pytest.mark.slow
def test_a_board_glued_to_the_next_words_hides_no_fault():
    glued = CORRECT["no line break after the board"]
    for cause in ("punctuation-extra", "main-wrong-winner", "line-missed-357"):
        lost, _, edits = FAULTY[cause]
        student = tictactoe(*glued, *edits)
        assert (not_passed(student), causes(student)) == ({lost: "fail"}, {cause})


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("slip", ["marks-swapped", "mark-is-zero"])
def test_a_wrong_mark_spares_a_winner_found_that_is_judged_from_games(slip):
    edits = {
        "marks-swapped": FAULTY[slip][2],
        "mark-is-zero": ("'X' : 'O'", "'X' : '0'", "spot == 'O'", "spot == '0'"),
    }[slip]
    assert not_passed(tictactoe(*CORRECT["takes the board and the player"], *edits)) == {
        "mark-board": "fail"
    }
    also_wrong = tictactoe(*CORRECT["takes the board and the player"], *edits, ANTI_DIAGONAL, "0")
    assert set(not_passed(also_wrong)) == {"mark-board", "winner-found"}


@pytest.mark.slow
def test_a_fourth_row_is_no_layout():
    student = tictactoe(
        BOARD, "char board[4][3];", "row < SIZE; row++) {\n        if", "row <= SIZE; row++) { if"
    )
    assert not_passed(student) == {"print-board": "fail"}
    assert "fourth row" in failure(student, "print-board").summary


@pytest.mark.slow
def test_a_key_with_no_lines_does_not_cost_the_grid_of_an_unreadable_board():
    key = PRINTING, PRINTING + 'puts("1 2 3\\n4 5 6\\n7 8 9\\n");'
    assert not_passed(tictactoe(*key, *FAULTY["spots-unnumbered"][2])) == {"print-board": "fail"}


@pytest.mark.slow_but_one_in(12)
@pytest.mark.parametrize(
    "shape", ["keeps a tally", "corners of o", "asks for names", "pauses after each move"]
)
@pytest.mark.parametrize("cause", ["main-wrong-winner", "punctuation-extra", "print-transposed"])
def test_what_is_forgiven_hides_no_fault(shape, cause):
    lost, _, edits = FAULTY[cause]
    assert not_passed(tictactoe(*edits, *CORRECT[shape])) == {lost: "fail"}


def test_a_function_that_takes_the_board_is_called_alone():
    student = tictactoe(*CORRECT["takes the board"], *FAULTY["main-no-alternation"][2])
    assert not_passed(student) == {"main": "fail"}


@pytest.mark.slow
def test_a_tally_is_no_win_line_however_that_is_worded():
    tally = (
        CORRECT["keeps a tally"][0],
        CORRECT["keeps a tally"][1].replace("Winner: %d", "Last: %d"),
    )
    assert not_passed(tictactoe(*tally, "wins!!!", "wins!")) == {"format": "fail"}


@pytest.mark.slow
def test_asking_to_play_again_is_not_playing_on():
    again = (
        'printf("Play again? "); scanf(" %c", &board[0][0]); return 0; }\nvoid initBoard(void)\n'
    )
    early = WINNER, WINNER + "if (board[0][0] == 'X' && board[0][1] == 2) return 1;"
    assert not_passed(tictactoe(CORRECT["keeps a tally"][0], again, *early)) == {
        "winner-found": "fail"
    }


@pytest.mark.slow
def test_a_spot_that_is_refused_is_told_as_that():
    student = tictactoe("spot >= SIZE * SIZE", "spot >= 8")
    assert failure(student, "mark-board").summary.endswith("but it asks for another spot.")


@pytest.mark.slow
def test_input_that_nothing_explains_fails_main_with_a_reason():
    student = tictactoe(PUT, PUT + 'printf("Sure? "); scanf("%d", &spot);')
    assert "the board is not shown" in failure(student, "main").summary


def test_one_wrong_board_in_5478_is_found():
    rare = 'if (!memcmp(board, "XOXO\\5\\6\\7XO", 9)) return 1;'
    student = tictactoe(WINNER, WINNER + rare)
    assert [part.id for part in item(student, "winner-found").parts if part.status == "fail"] == [
        "no-winner"
    ]
    assert len(failure(student, "winner-found").example.moves) == 6


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("shape", ["takes the board and the player", "counts its moves"])
def test_whole_games_find_the_fault_where_the_function_cannot_be_called_alone(shape):
    student = tictactoe(*CORRECT[shape], ANTI_DIAGONAL, "0")
    assert (not_passed(student), student.score) == ({"winner-found": "fail"}, 20)


def test_faults_in_all_three_functions_spare_main_and_the_wording():
    edits = [
        edit
        for name in ("mark-transposed", "marks-as-numbers", "line-missed-357")
        for edit in FAULTY[name][2]
    ]
    assert set(not_passed(tictactoe(*edits))) == {"mark-board", "print-board", "winner-found"}


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize(
    ("start", "lost"), [(WINNER, "winner-found"), ("void printBoard(void)\n{", "print-board")]
)
def test_an_endless_loop_costs_the_function_that_loops(start, lost, tmp_path):
    spec = edited_spec(tmp_path, "tictactoe", "cpu_seconds: 2", "cpu_seconds: 0.4")
    student = tictactoe(start, start + "while (board[1][1] == 'X');", spec=spec)
    assert not_passed(student) == {lost: "fail"}


@pytest.mark.slow
def test_main_is_observed_even_if_nobody_ever_wins():
    assert not_passed(tictactoe(WINNER, WINNER + "return 0;")) == {"winner-found": "fail"}


def test_the_tenth_move_is_free_unless_the_spec_says_otherwise(tmp_path):
    student = tictactoe(TURNS, "winner == 0")
    assert (student.score, [(n.id, n.for_instructor) for n in student.notes]) == (
        22,
        [("tenth-move", True)],
    )
    strict = edited_spec(tmp_path, "tictactoe", "costs_main: false", "costs_main: true")
    assert not_passed(tictactoe(TURNS, "winner == 0", spec=strict)) == {"main": "fail"}


def test_extra_credit_and_advice_are_not_required():
    student = tictactoe(
        '"---+---+---\\n"', '""', WINNER, WINNER + "int i = 3; char c = board[i][0];"
    )
    assert (not_passed(student), student.passed) == ({"grid": "fail", "memory": "fail"}, True)


@given(
    st.sampled_from(list(game.reachable())),
    st.sampled_from(["", " ", " | ", "\t", "│", "][", ", "]),
    st.sampled_from(["", "-----\n", "  |  |\n__|__|__\n", "\n"]),
    st.sampled_from(["", "Move 3 of 9\n", "1 2 3\n4 5 6\n7 8 9\n\n"]),
)
def test_any_layout_is_read(board, between_spots, between_rows, heading):
    rows = (between_spots.join(board[at : at + 3]) + "\n" for at in (0, 3, 6))
    text = heading + between_rows.join(rows)
    assert game.GRID.read(text, board) == board
    has_grid = between_spots in (" | ", "│", "][") and between_rows.strip() != ""
    assert board == game.EMPTY or (game.GRID.missing_lines(text, board) == []) == has_grid


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize(
    ("player", "mark", "lost"),
    [
        ("turn % 2 + 1", "playerNum == 1 ? 'X' : 'O'", set()),
        ("1", "playerNum == 1 ? 'X' : 'O'", {"main"}),
        ("turn % 2 + 1", "'X'", {"mark-board"}),
    ],
)
def test_the_spot_may_come_before_the_player(player, mark, lost):
    ask = 'printf("it\'s player #%d\'s turn. please enter spot: ", p); scanf("%d", &s);'
    student = tictactoe(
        *("markBoard(int playerNum)", "markBoard(int spot, int playerNum)"),
        *("    int spot;\n\n    do {", "#if 0"),
        *(PUT, f"#endif\nboard[spot / SIZE][spot % SIZE] = {mark};"),
        *("markBoard(turn % 2 + 1);", f"int s, p = {player}; {ask} markBoard(s - 1, p);"),
    )
    assert {name for name, status in not_passed(student).items() if status == "fail"} == lost
    assert lost or student.score == 22
