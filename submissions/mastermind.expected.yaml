# The verdict that each sample must get. The samples are model-written and model-labelled.
format: 1
programs:
  correct-tally: {score: 100}
  correct-redraw-whole-number: {score: 100}
  correct-fgets-and-scaling: {score: 100}
  correct-windows-habits: {score: 100}
  correct-old-c: {score: 100}
  correct-getchar-and-sorting: {score: 100}
  correct-pow-and-closing-pause: {score: 100}
  whites-reuse-digit-loops: {score: 85, fails: [whites]}
  whites-reuse-digit-unrolled: {score: 85, fails: [whites]}
  whites-reuse-digit-lookup: {score: 85, fails: [whites]}
  whites-count-blacks-too: {score: 75, fails: [whites]}
  blacks-stop-at-first-miss: {score: 85, fails: [blacks]}
  win-only-ten-guesses: {score: 90, fails: [win]}
  give-up-prints-backwards: {score: 90, fails: [give-up]}
  secret-never-has-eight: {score: 90, fails: [secret]}
  wording-capital-whites: {score: 90, fails: [format]}
  writes-past-array-end: {score: 95, fails: [memory]}
  two-d-array-and-whites-once-per-value: {score: 81, fails: [whites, arrays]}
  missing-semicolon: {score: 0, fails: [compiles]}
  wrong-file-name: {score: 0, fails: [file-name]}
