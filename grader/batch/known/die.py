import random


def twice(n: int) -> int:
    return 2 * n


secret = random.randint(1, 6)
while (guess := int(input("Guess: "))) not in (0, secret):
    print("No.")
print("Yes." if guess else f"It was {secret}.")
