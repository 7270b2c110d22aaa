# The verdict that each sample must get. The samples are model-written and model-labelled.
format: 1
programs:
  correct-char-arrays: {score: 10}
  correct-class-and-mt19937: {score: 10}
  correct-sets: {score: 10}
  correct-shuffle-and-recursion: {score: 10}
  correct-string-builder: {score: 10}
  reveals-first-place-only: {score: 7, fails: [reveal]}
  misses-free-after-first-hit: {score: 8, fails: [lives]}
  repeated-miss-costs-again: {score: 9, fails: [repeat]}
  no-win-with-double-letters: {score: 9, fails: [win]}
  plays-on-at-zero-lives: {score: 9, fails: [lose]}
  missing-comma-joins-two-words: {score: 9, fails: [word]}
  greeting-and-spaced-letters: {score: 9, fails: [wording]}
  never-seeded-and-five-lives: {score: 7, fails: [lives, word]}
  length-without-parentheses: {score: 0, fails: [compiles]}
