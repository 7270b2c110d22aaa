# The verdict that each sample must get. The samples are model-written and model-labelled.
format: 1
programs:
  correct-fgets-and-copies-player: {score: 10}
  correct-pile-object: {score: 10}
  correct-random-when-losing: {score: 10}
  correct-table-of-wins: {score: 10}
  correct-takes-one-when-losing: {score: 10}
  no-last-count: {score: 8, fails: [count]}
  accepts-more-than-left: {score: 8, fails: [illegal]}
  accepts-zero: {score: 8, fails: [illegal]}
  computer-takes-zero: {score: 8, fails: [computer]}
  computer-always-random: {score: 8, fails: [strategy]}
  winner-swapped: {score: 9, fails: [winner]}
  asks-to-play-again: {score: 8, fails: [winner, wording]}
  four-minus-player-and-accepts-negative: {score: 6, fails: [illegal, strategy]}
  undeclared-variable: {score: 0, fails: [compiles]}
