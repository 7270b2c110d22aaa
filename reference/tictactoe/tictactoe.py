"""Tic-tac-toe for two players: a model answer, with the extra-credit grid."""

board = [["1", "2", "3"], ["4", "5", "6"], ["7", "8", "9"]]


def printBoard() -> None:
    print("\n---+---+---\n".join(" " + " | ".join(row) for row in board))


def markBoard(playerNum: int) -> None:
    """Asks until the player names a free spot."""
    while True:
        spot = input(f"it's player #{playerNum}'s turn. please enter spot: ").strip()
        for row in board:
            if spot.isdigit() and spot in row:
                row[row.index(spot)] = "X" if playerNum == 1 else "O"
                return


def winnerFound() -> int:
    columns = [[row[i] for row in board] for i in range(3)]
    diagonals = [[board[i][i] for i in range(3)], [board[i][2 - i] for i in range(3)]]
    for playerNum, mark in (1, "X"), (2, "O"):
        if [mark] * 3 in board + columns + diagonals:
            return playerNum
    return 0


def main() -> None:
    printBoard()
    for turn in range(9):
        markBoard(turn % 2 + 1)
        printBoard()
        if winner := winnerFound():
            print(f"player {winner} wins!!!")
            return


if __name__ == "__main__":
    main()
