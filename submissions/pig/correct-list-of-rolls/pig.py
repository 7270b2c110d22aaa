import random


def turn():
    rolls = []
    while input("Roll or hold? ") == "r":
        rolls.append(random.choice([6, 5, 4, 3, 2, 1]))
        if rolls[-1] == 1:
            print("You rolled 1. Turn lost.")
            return None
        print(f"You rolled {rolls[-1]}. Turn total: {sum(rolls)}")
    return sum(rolls)


points = []
while sum(points) < 30:
    result = turn()
    if result is None:
        points.append(0)
    else:
        points.append(result)
        print("Score:", sum(points))
print("You won in", len(points), "turns.")
