import random

score = total = turns = 0
while score < 30:
    move = input("Roll or hold? ")
    if move == "h":
        score += total
        total = 0
        turns += 1
        print("Score:", score)
    if move == "r":
        die = random.randrange(1, 6)
        if die == 1:
            total = 0
            print("You rolled 1. Turn lost.")
        else:
            total += die
            print("You rolled %d. Turn total: %d" % (die, total))
print("You won in %d turns." % turns)
