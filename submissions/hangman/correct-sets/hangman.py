import random

word = random.choice("kiwi mango apple peach lemon cherry banana grape".split())
tried = set()

while True:
    lives = 6 - len(tried - set(word))
    print("Word:", "".join(c if c in tried else "_" for c in word))
    print("Lives:", lives)
    if set(word) <= tried:
        print("You win!")
        break
    if lives == 0:
        print(f"You lose. The word was {word}.")
        break
    letter = input("Letter: ")
    while letter in tried:
        print("Already tried.")
        letter = input("Letter: ")
    tried.add(letter)
