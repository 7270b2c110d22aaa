# yaml-language-server: $schema=../spec.schema.json
# Blackjack: one round against the dealer, from one shuffled deck of 52 cards. Suits are not shown.
# Each gets two cards. The player types h to hit or s to stand, and then the dealer plays.
# Only the player can have a blackjack: the dealer's 21 is like any other.
format: 1
name: blackjack
title: Blackjack
languages: [c, cpp, python, java]
model: model.py
# For `grader validate`, in a clone of the grader. Grading needs neither.
reference: ../../reference/blackjack/blackjack.c
samples: ../../submissions/blackjack

rubric:
  - {id: compiles, title: The program compiles, check: compiles, gate: true}
  - {id: hand, title: "A hand starts with two cards, and a hit adds one at its end", points: 1}
  - {id: total, title: "J, Q and K count 10, and an ace 11 unless that goes over 21, or else 1", points: 1}
  - {id: hidden, title: The dealer's second card is hidden until the player stands, points: 1}
  - {id: blackjack, title: The player's 21 with two cards wins at once, points: 1}
  - {id: bust, title: The player loses at once on going over 21, points: 1}
  - {id: invalid, title: Any answer but h or s is asked for again, points: 1}
  - {id: dealer, title: "The dealer hits below 17, and stands on any 17", points: 1}
  - {id: winner, title: "The higher total wins unless it is over 21, and a tie is a push", points: 1}
  - {id: deck, title: "The cards come from one shuffled deck, and none is dealt twice", points: 1}
  - {id: wording, title: The wording is exact, check: wording, points: 1}
  - {id: memory, title: No crash and no access out of bounds (advice only), check: memory}

wording:
  face_up: "Dealer: {cards} ?"
  player: "You: {cards} ({total})"
  prompt: "Hit or stand? "
  invalid: "Please type h or s."
  blackjack: "Blackjack!"
  bust: "Bust!"
  dealer: "Dealer: {cards} ({total})"
  hits: "Dealer hits."
  win: "You win."
  lose: "You lose."
  push: "Push."

games:
  - name: sample run
    transcript: |
      Dealer: K ?
      You: A 5 (16)
      Hit or stand? <<h>>
      You: A 5 10 (16)
      Hit or stand? <<x>>
      Please type h or s.
      Hit or stand? <<h>>
      You: A 5 10 4 (20)
      Hit or stand? <<s>>
      Dealer: K 6 (16)
      Dealer hits.
      Dealer: K 6 2 (18)
      You win.
