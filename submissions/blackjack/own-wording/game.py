from random import sample

RANKS = "A 2 3 4 5 6 7 8 9 10 J Q K".split()
cards = iter(sample(RANKS * 4, 52))


def best(hand):
    totals = {0}
    for card in hand:
        worth = (1, 11) if card == "A" else (min(RANKS.index(card) + 1, 10),)
        totals = {total + one for total in totals for one in worth}
    return max((total for total in totals if total <= 21), default=min(totals))


def show(name, hand):
    print(f"{name}: {', '.join(hand)} - total {best(hand)}")


def main():
    print("*** Welcome to the table ***")
    dealer = [next(cards), next(cards)]
    you = [next(cards), next(cards)]
    print(f"Dealer: {dealer[0]}, ?")
    show("Your hand", you)
    if best(you) == 21:
        print("BLACKJACK! You win!")
        return
    while True:
        answer = input("Hit or stand (h/s): ")
        if answer == "h":
            you.append(next(cards))
            show("Your hand", you)
            if best(you) > 21:
                print("Bust! You lose!")
                return
        elif answer == "s":
            break
        else:
            print("Please type h or s!")
    show("Dealer", dealer)
    while best(dealer) < 17:
        print("Dealer hits...")
        dealer.append(next(cards))
        show("Dealer", dealer)
    if best(dealer) > 21 or best(you) > best(dealer):
        print("You win!")
    elif best(you) == best(dealer):
        print("Push!")
    else:
        print("You lose!")


main()
