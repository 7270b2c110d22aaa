ace-always-11:
  lost:
    total:
      causes: [ace-always-11]
      status: fail
  score: 9
any-21-is-blackjack:
  lost:
    blackjack: {status: fail}
  score: 9
any-other-answer-stands:
  lost:
    invalid: {status: fail}
  score: 9
bust-at-21:
  lost:
    bust: {status: fail}
  score: 9
cards-go-back-in-the-deck:
  lost:
    deck: {status: fail}
  score: 9
correct-dealers-cards-first:
  lost: {}
  score: 10
correct-draws-again-if-dealt:
  lost: {}
  score: 10
correct-pick-and-remove:
  lost: {}
  score: 10
correct-shuffle-and-pop:
  lost: {}
  score: 10
dealer-hits-on-17:
  lost:
    dealer:
      causes: [hits-on-17]
      status: fail
  score: 9
dealer-hits-only-once:
  lost:
    dealer: {status: fail}
  score: 9
hit-deals-two-cards:
  lost:
    hand: {status: fail}
  score: 9
hole-card-shown:
  lost:
    hidden: {status: fail}
  score: 9
no-kings:
  lost:
    deck:
      causes: [secret-range]
      status: fail
  score: 9
not-shuffled:
  lost:
    deck:
      causes: [secret-not-seeded]
      status: fail
  score: 9
only-one-ace-drops-to-1:
  lost:
    total: {status: fail}
  score: 9
own-wording:
  lost:
    wording:
      causes: [punctuation-wrong]
      status: fail
  score: 9
tie-loses:
  lost:
    winner: {status: fail}
  score: 9
