import random


def human(sticks):
    while True:
        n = int(input("Take: "))
        if n in (1, 2, 3) and n <= sticks:
            return n
        print("Illegal move.")


def computer(sticks):
    n = sticks % 4 or random.randint(1, 3)
    print(f"Computer takes {n}.")
    return n


sticks = 21
my_turn = False
print("Sticks:", sticks)
while sticks:
    my_turn = not my_turn
    sticks -= human(sticks) if my_turn else computer(sticks)
    print("Sticks:", sticks)
print("You win!" if my_turn else "Computer wins!")
