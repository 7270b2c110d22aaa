capitalised-messages:
  lost:
    format:
      causes: [several-slips]
      status: fail
  score: 21
chained-comparison:
  lost:
    grid: {status: fail}
    winner-found:
      causes: [chained-comparison]
      parts: {columns: fail, diagonals: fail, no-winner: pass, rows: fail}
      status: fail
  score: 14
correct-boxed-digit-characters:
  lost: {}
  score: 22
correct-fgets-larger-board:
  lost: {}
  score: 22
correct-line-table:
  lost: {}
  score: 22
correct-old-c:
  lost: {}
  score: 22
correct-plain-rows:
  lost:
    grid: {status: fail}
  score: 20
correct-turns-never-counted:
  lost: {}
  score: 22
correct-windows-console:
  lost: {}
  score: 22
diagonal-checked-twice:
  lost:
    winner-found:
      causes: [line-missed-357]
      parts: {columns: pass, diagonals: fail, no-winner: pass, rows: pass}
      status: fail
  score: 20
diagonal-never-wins:
  lost:
    winner-found:
      causes: [line-missed-357]
      parts: {columns: pass, diagonals: fail, no-winner: pass, rows: pass}
      status: fail
  score: 20
early-return-int-board:
  lost:
    char-board: {status: fail}
    winner-found:
      causes: [one-round]
      parts: {columns: fail, diagonals: pass, no-winner: pass, rows: fail}
      status: fail
  score: 17
marks-printed-as-numbers:
  lost:
    print-board:
      causes: [marks-as-numbers]
      status: fail
  score: 17
middle-row-marked-backwards:
  lost:
    mark-board: {status: fail}
  score: 18
reads-past-board:
  lost:
    memory:
      causes: [one-past-the-end]
      status: fail
  score: 22
turn-never-changes:
  lost:
    main:
      causes: [main-no-alternation]
      status: fail
  score: 21
undeclared-variable:
  lost:
    char-board: {blocked_by: compiles, status: skip}
    compiles:
      causes: [compile-is-used-but-never]
      status: fail
    format: {blocked_by: compiles, status: skip}
    grid: {blocked_by: compiles, status: skip}
    main: {blocked_by: compiles, status: skip}
    mark-board: {blocked_by: compiles, status: skip}
    memory: {blocked_by: compiles, status: skip}
    print-board: {blocked_by: compiles, status: skip}
    winner-found:
      blocked_by: compiles
      parts: {columns: skip, diagonals: skip, no-winner: skip, rows: skip}
      status: skip
  score: 0
zero-for-o:
  lost:
    mark-board:
      causes: [mark-is-zero]
      status: fail
  score: 18
