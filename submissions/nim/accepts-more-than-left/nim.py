sticks = 21
print("Sticks:", sticks)
while True:
    take = int(input("Take: "))
    if take < 1 or take > 3:
        print("Illegal move.")
        continue
    sticks = sticks - take
    print("Sticks:", sticks)
    if sticks <= 0:
        print("You win!")
        break
    comp = sticks % 4
    if comp == 0:
        comp = 2
    print("Computer takes " + str(comp) + ".")
    sticks = sticks - comp
    print("Sticks:", sticks)
    if sticks <= 0:
        print("Computer wins!")
        break
