import random

print("Welcome to Hangman!")
print("Can you guess the fruit?")
word = random.choice(["apple", "banana", "cherry", "grape", "kiwi", "lemon", "mango", "peach"])
board = ["_" for c in word]
guessed = []
lives = 6
print("Word:", " ".join(board))
print("Lives left:", lives)
while "_" in board and lives > 0:
    guess = input("Guess a letter: ")
    if guess in guessed:
        print("You already tried that one!")
    else:
        guessed.append(guess)
        for i in range(len(word)):
            if word[i] == guess:
                board[i] = guess
        if guess not in word:
            lives = lives - 1
        print("Word:", " ".join(board))
        print("Lives left:", lives)
if lives > 0:
    print("Congratulations, you win!")
else:
    print("Sorry, you lose. The word was", word)
