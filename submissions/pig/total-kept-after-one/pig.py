import random

score = 0
total = 0
turns = 0
while score < 30:
    choice = input("Roll or hold? ")
    if choice == "r":
        roll = random.randint(1, 6)
        if roll == 1:
            print("You rolled 1. Turn lost.")
            total == 0
            turns += 1
        else:
            total += roll
            print(f"You rolled {roll}. Turn total: {total}")
    else:
        score += total
        total = 0
        turns += 1
        print(f"Score: {score}")
print(f"You won in {turns} turns.")
