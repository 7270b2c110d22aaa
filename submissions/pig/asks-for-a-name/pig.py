import random

name = input("What is your name? ")
print("Hello " + name + ", let's play Pig!")
score = 0
turns = 0
while score < 30:
    turns += 1
    total = 0
    while True:
        if input("Roll or hold? (r/h) ") == "h":
            score += total
            print("Your score:", score)
            break
        die = random.randint(1, 6)
        if die == 1:
            print("You rolled a 1. Turn lost!")
            break
        total += die
        print(f"You rolled a {die}. Turn total: {total}")
print(f"You won in {turns} turns!")
