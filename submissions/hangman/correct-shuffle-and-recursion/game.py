from random import shuffle


def ask(used):
    print("Letter: ", end="")
    x = input().strip().lower()
    if x in used:
        print("Already tried.")
        return ask(used)
    return x


def play(secret, used, lives):
    blanks = secret
    for ch in secret:
        if ch not in used:
            blanks = blanks.replace(ch, "_")
    print("Word: " + blanks)
    print("Lives: " + str(lives))
    if blanks == secret:
        print("You win!")
    elif lives < 1:
        print("You lose. The word was " + secret + ".")
    else:
        x = ask(used)
        if x not in secret:
            lives = lives - 1
        play(secret, used + [x], lives)


fruits = ["apple", "banana", "cherry", "grape", "kiwi", "lemon", "mango", "peach"]
shuffle(fruits)
play(fruits.pop(), [], 6)
