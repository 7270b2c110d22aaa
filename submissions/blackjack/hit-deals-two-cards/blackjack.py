import random


class Card:
    def __init__(self, rank, suit):
        self.rank = rank
        self.suit = suit

    def value(self):
        if self.rank == "A":
            return 11
        return 10 if self.rank in "JQK" else int(self.rank)


class Hand:
    def __init__(self):
        self.cards = []

    def total(self):
        total = sum(card.value() for card in self.cards)
        for card in self.cards:
            if card.rank == "A" and total > 21:
                total -= 10
        return total

    def __str__(self):
        return " ".join(card.rank for card in self.cards) + f" ({self.total()})"


ranks = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
deck = [Card(rank, suit) for rank in ranks for suit in "CDHS"]
random.shuffle(deck)
deck.pop()  # burn a card, as in a casino
you, dealer = Hand(), Hand()
for hand in (you, dealer, you, dealer):
    hand.cards.append(deck.pop(0))

print("Dealer:", dealer.cards[0].rank, "?")
print("You:", you)
if you.total() == 21:
    print("Blackjack!")
    print("You win.")
    raise SystemExit

while True:
    answer = input("Hit or stand? ").strip().lower()
    if answer == "s":
        break
    if answer != "h":
        print("Please type h or s.")
        continue
    card = deck.pop(0)
    you.cards.append(card)
    you.cards.append(deck.pop(0))
    print("You:", you)
    if you.total() > 21:
        print("Bust!")
        print("You lose.")
        raise SystemExit

print("Dealer:", dealer)
while dealer.total() <= 16:
    print("Dealer hits.")
    dealer.cards.append(deck.pop(0))
    print("Dealer:", dealer)

if you.total() == dealer.total():
    print("Push.")
elif you.total() < dealer.total() <= 21:
    print("You lose.")
else:
    print("You win.")
