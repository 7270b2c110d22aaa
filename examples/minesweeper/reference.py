import random

SIDE, MINES = 5, 3
mines = [divmod(at, SIDE) for at in random.sample(range(SIDE * SIDE), MINES)]
board = [["."] * SIDE for _ in range(SIDE)]
while True:
    for row in board:
        print(*row)
    if sum(row.count(".") for row in board) == MINES:
        print("You win!")
        break
    r, c = (int(word) - 1 for word in input("Row and column: ").split())
    if (r, c) in mines:
        print("Boom!")
        break
    board[r][c] = sum(abs(r - y) <= 1 and abs(c - x) <= 1 for y, x in mines)
