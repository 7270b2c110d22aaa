import random

WORDS = ["apple", "banana", "cherry", "grape"
         "kiwi", "lemon", "mango", "peach"]


def hide(word, guesses):
    text = ""
    for c in word:
        if c in guesses:
            text += c
        else:
            text += "_"
    return text


def main():
    word = random.choice(WORDS)
    guesses = ""
    lives = 6
    print("Word: %s\nLives: %d" % (hide(word, guesses), lives))
    while True:
        g = input("Letter: ")
        if g in guesses:
            print("Already tried.")
            continue
        guesses += g
        if g not in word:
            lives -= 1
        print("Word: %s\nLives: %d" % (hide(word, guesses), lives))
        if hide(word, guesses) == word:
            print("You win!")
            return
        if lives == 0:
            print("You lose. The word was %s." % word)
            return


main()
