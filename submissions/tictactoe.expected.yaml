# The verdict that each sample must get. The samples are model-written and model-labelled.
format: 1
programs:
  correct-line-table: {score: 22}
  correct-plain-rows: {score: 20, fails: [grid]}
  correct-boxed-digit-characters: {score: 22}
  correct-windows-console: {score: 22}
  correct-old-c: {score: 22}
  correct-turns-never-counted: {score: 22}
  correct-fgets-larger-board: {score: 22}
  diagonal-never-wins: {score: 20, fails: [winner-found]}
  diagonal-checked-twice: {score: 20, fails: [winner-found]}
  chained-comparison: {score: 14, fails: [winner-found, grid]}
  early-return-int-board: {score: 17, fails: [char-board, winner-found]}
  middle-row-marked-backwards: {score: 18, fails: [mark-board]}
  zero-for-o: {score: 18, fails: [mark-board]}
  marks-printed-as-numbers: {score: 17, fails: [print-board]}
  turn-never-changes: {score: 21, fails: [main]}
  capitalised-messages: {score: 21, fails: [format]}
  reads-past-board: {score: 22, fails: [memory]}
  undeclared-variable: {score: 0, fails: [compiles]}
