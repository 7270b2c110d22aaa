def game():
    sticks = 21
    print("Sticks:", sticks)
    while True:
        n = int(input("Take: "))
        if n not in [1, 2, 3] or n > sticks:
            print("Illegal move.")
            continue
        sticks -= n
        print("Sticks:", sticks)
        if sticks == 0:
            return "You win!"
        n = sticks % 4
        if n == 0:
            n = 1
        sticks -= n
        print("Computer takes {}.".format(n))
        print("Sticks:", sticks)
        if sticks == 0:
            return "Computer wins!"


print("*** THE GAME OF NIM ***")
again = "y"
while again == "y":
    print(game())
    again = input("Play again? (y/n) ")
print("Thanks for playing!")
