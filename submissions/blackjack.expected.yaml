# The verdict that each sample must get. The samples are model-written and model-labelled.
format: 1
programs:
  correct-dealers-cards-first: {score: 10}
  correct-draws-again-if-dealt: {score: 10}
  correct-pick-and-remove: {score: 10}
  correct-shuffle-and-pop: {score: 10}
  own-wording: {score: 9, fails: [wording]}
  ace-always-11: {score: 9, fails: [total]}
  only-one-ace-drops-to-1: {score: 9, fails: [total]}
  dealer-hits-on-17: {score: 9, fails: [dealer]}
  dealer-hits-only-once: {score: 9, fails: [dealer]}
  tie-loses: {score: 9, fails: [winner]}
  no-kings: {score: 9, fails: [deck]}
  cards-go-back-in-the-deck: {score: 9, fails: [deck]}
  not-shuffled: {score: 9, fails: [deck]}
  hole-card-shown: {score: 9, fails: [hidden]}
  bust-at-21: {score: 9, fails: [bust]}
  any-21-is-blackjack: {score: 9, fails: [blackjack]}
  any-other-answer-stands: {score: 9, fails: [invalid]}
  hit-deals-two-cards: {score: 9, fails: [hand]}
