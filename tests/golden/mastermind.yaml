blacks-stop-at-first-miss:
  lost:
    blacks: {status: fail}
  score: 85
correct-fgets-and-scaling:
  lost: {}
  score: 100
correct-getchar-and-sorting:
  lost: {}
  score: 100
correct-old-c:
  lost: {}
  score: 100
correct-pow-and-closing-pause:
  lost: {}
  score: 100
correct-redraw-whole-number:
  lost: {}
  score: 100
correct-tally:
  lost: {}
  score: 100
correct-windows-habits:
  lost: {}
  score: 100
give-up-prints-backwards:
  lost:
    give-up:
      causes: [give-up-reversed]
      status: fail
  score: 90
missing-semicolon:
  lost:
    arrays: {blocked_by: compiles, status: skip}
    blacks: {blocked_by: compiles, status: skip}
    compiles:
      causes: ['compile-semicolon-is-missing,-here']
      status: fail
    format: {blocked_by: compiles, status: skip}
    give-up: {blocked_by: compiles, status: skip}
    memory: {blocked_by: compiles, status: skip}
    no-file-io: {blocked_by: compiles, status: skip}
    secret: {blocked_by: compiles, status: skip}
    whites:
      blocked_by: compiles
      parts: {no-repeats: skip, repeats: skip}
      status: skip
    win: {blocked_by: compiles, status: skip}
  score: 0
secret-never-has-eight:
  lost:
    secret:
      causes: [secret-digit-missing]
      status: fail
  score: 90
two-d-array-and-whites-once-per-value:
  lost:
    arrays: {status: fail}
    whites:
      causes: [whites-once-a-digit]
      parts: {no-repeats: pass, repeats: fail}
      status: fail
  score: 81
whites-count-blacks-too:
  lost:
    whites:
      causes: [whites-include-blacks]
      parts: {no-repeats: fail, repeats: fail}
      status: fail
  score: 75
whites-reuse-digit-lookup:
  lost:
    whites:
      causes: [whites-any-match]
      parts: {no-repeats: pass, repeats: fail}
      status: fail
  score: 85
whites-reuse-digit-loops:
  lost:
    whites:
      causes: [whites-any-match]
      parts: {no-repeats: pass, repeats: fail}
      status: fail
  score: 85
whites-reuse-digit-unrolled:
  lost:
    whites:
      causes: [whites-any-match]
      parts: {no-repeats: pass, repeats: fail}
      status: fail
  score: 85
win-only-ten-guesses:
  lost:
    win:
      causes: [guess-limit]
      status: fail
  score: 90
wording-capital-whites:
  lost:
    format:
      causes: [letter-case]
      status: fail
  score: 90
writes-past-array-end:
  lost:
    memory:
      causes: [one-past-the-end]
      status: fail
  score: 95
wrong-file-name:
  lost:
    file-name: {status: fail}
  score: 0
