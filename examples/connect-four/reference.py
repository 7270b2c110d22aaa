"""Connect Four, for two people."""

board = [["."] * 7 for _ in range(6)]


def show() -> None:
    for row in board:
        print(" ".join(row))


def has_four(player: str) -> bool:
    own = {(r, c) for r in range(6) for c in range(7) if board[r][c] == player}
    return any(
        all((r + n * down, c + n * across) in own for n in range(4))
        for r, c in own
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
    )


player = "X"
show()
while True:
    column = int(input(f"Player {player}, column: ")) - 1
    if not 0 <= column < 7:
        print("No such column.")
        continue
    if board[0][column] != ".":
        print("That column is full.")
        continue
    next(row for row in reversed(board) if row[column] == ".")[column] = player
    show()
    if has_four(player):
        print(f"Player {player} wins!")
        break
    if "." not in board[0]:
        print("It is a draw.")
        break
    player = "O" if player == "X" else "X"
