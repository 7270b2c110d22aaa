accepts-more-than-left:
  lost:
    illegal:
      causes: [takes-too-many]
      status: fail
  score: 8
accepts-zero:
  lost:
    illegal:
      causes: [takes-none]
      status: fail
  score: 8
asks-to-play-again:
  lost:
    winner: {status: fail}
    wording:
      causes: [line-extra]
      status: fail
  score: 8
computer-always-random:
  lost:
    strategy: {status: fail}
  score: 8
computer-takes-zero:
  lost:
    computer: {status: fail}
  score: 8
correct-fgets-and-copies-player:
  lost: {}
  score: 10
correct-pile-object:
  lost: {}
  score: 10
correct-random-when-losing:
  lost: {}
  score: 10
correct-table-of-wins:
  lost: {}
  score: 10
correct-takes-one-when-losing:
  lost: {}
  score: 10
four-minus-player-and-accepts-negative:
  lost:
    illegal:
      causes: [takes-negative]
      status: fail
    strategy: {status: fail}
  score: 6
no-last-count:
  lost:
    count: {status: fail}
  score: 8
undeclared-variable:
  lost:
    compiles:
      causes: [compile-is-used-but-never]
      status: fail
    computer: {blocked_by: compiles, status: skip}
    count: {blocked_by: compiles, status: skip}
    illegal: {blocked_by: compiles, status: skip}
    memory: {blocked_by: compiles, status: skip}
    strategy: {blocked_by: compiles, status: skip}
    winner: {blocked_by: compiles, status: skip}
    wording: {blocked_by: compiles, status: skip}
  score: 0
winner-swapped:
  lost:
    winner: {status: fail}
  score: 9
