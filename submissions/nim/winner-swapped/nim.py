sticks = 21
turn = "player"
print(f"Sticks: {sticks}")
while sticks > 0:
    if turn == "player":
        n = int(input("Take: "))
        while not 1 <= n <= min(3, sticks):
            print("Illegal move.")
            n = int(input("Take: "))
        turn = "computer"
    else:
        n = max(sticks % 4, 1)
        print(f"Computer takes {n}.")
        turn = "player"
    sticks -= n
    print(f"Sticks: {sticks}")
if turn == "player":
    print("You win!")
else:
    print("Computer wins!")
