import random

score = 0
turn_total = 0
turns = 0
while score < 30:
    answer = input("Roll or hold? ")
    if answer == "r":
        dice = random.randint(1, 6)
        if dice == 1:
            print("You rolled 1. Turn lost.")
            turn_total = 0
            turns = turns + 1
        else:
            turn_total = turn_total + dice
            print("You rolled " + str(dice) + ". Turn total:", turn_total)
    elif answer == "h":
        score = score + turn_total
        turn_total = 0
        turns = turns + 1
        print("Score:", score)
print("You won in " + turns + " turns.")
