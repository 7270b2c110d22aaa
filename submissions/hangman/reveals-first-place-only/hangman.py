import random

words = ["apple", "banana", "cherry", "grape", "kiwi", "lemon", "mango", "peach"]
word = words[random.randint(0, 7)]
shown = ["_"] * len(word)
tried = []
lives = 6
print("Word:", "".join(shown))
print("Lives:", lives)
while lives > 0 and "_" in shown:
    letter = input("Letter: ")
    if letter in tried:
        print("Already tried.")
        continue
    tried.append(letter)
    if letter in word:
        shown[word.index(letter)] = letter
    else:
        lives -= 1
    print("Word:", "".join(shown))
    print("Lives:", lives)
if lives == 0:
    print("You lose. The word was " + word + ".")
else:
    print("You win!")
