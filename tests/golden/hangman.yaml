correct-char-arrays:
  lost: {}
  score: 10
correct-class-and-mt19937:
  lost: {}
  score: 10
correct-sets:
  lost: {}
  score: 10
correct-shuffle-and-recursion:
  lost: {}
  score: 10
correct-string-builder:
  lost: {}
  score: 10
greeting-and-spaced-letters:
  lost:
    wording: {status: fail}
  score: 9
length-without-parentheses:
  lost:
    compiles:
      causes: [compile-length]
      status: fail
    lives: {blocked_by: compiles, status: skip}
    lose: {blocked_by: compiles, status: skip}
    memory: {blocked_by: compiles, status: skip}
    repeat: {blocked_by: compiles, status: skip}
    reveal: {blocked_by: compiles, status: skip}
    win: {blocked_by: compiles, status: skip}
    word: {blocked_by: compiles, status: skip}
    wording: {blocked_by: compiles, status: skip}
  score: 0
misses-free-after-first-hit:
  lost:
    lives: {status: fail}
  score: 8
missing-comma-joins-two-words:
  lost:
    word:
      causes: [secret-range]
      status: fail
  score: 9
never-seeded-and-five-lives:
  lost:
    lives: {status: fail}
    word:
      causes: [secret-not-seeded]
      status: fail
  score: 7
no-win-with-double-letters:
  lost:
    win: {status: fail}
  score: 9
plays-on-at-zero-lives:
  lost:
    lose: {status: fail}
  score: 9
repeated-miss-costs-again:
  lost:
    repeat:
      causes: [misses-forgotten]
      status: fail
  score: 9
reveals-first-place-only:
  lost:
    reveal:
      causes: [first-place-only]
      status: fail
  score: 7
