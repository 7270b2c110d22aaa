from random import random

score = 0
total = 0
turn = 1
while True:
    die = int(random() * 6) + 1
    print("Roll or hold?", end=" ")
    answer = input().strip()
    if answer == "h":
        score = score + total
        total = 0
        print("Score: " + str(score))
        if score >= 30:
            break
        turn = turn + 1
    elif die == 1:
        print("You rolled 1. Turn lost.")
        total = 0
        turn = turn + 1
    else:
        total = total + die
        print("You rolled " + str(die) + ". Turn total: " + str(total))
print("You won in " + str(turn) + " turns.")
