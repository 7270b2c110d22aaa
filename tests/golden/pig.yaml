asks-for-a-name:
  lost:
    wording: {status: fail}
  score: 9
correct-die-class:
  lost: {}
  score: 10
correct-draws-before-asking:
  lost: {}
  score: 10
correct-list-of-rolls:
  lost: {}
  score: 10
correct-new-random-each-roll:
  lost: {}
  score: 10
correct-one-loop:
  lost: {}
  score: 10
correct-seeds-each-roll:
  lost: {}
  score: 10
crashes-on-the-last-line:
  lost:
    memory: {status: fail}
    win: {status: fail}
  score: 9
needs-more-than-thirty:
  lost:
    win:
      causes: [goal-must-be-passed]
      status: fail
  score: 9
no-six-and-lost-turns-not-counted:
  lost:
    die:
      causes: [secret-range]
      status: fail
    turns:
      causes: [lost-turns-uncounted]
      status: fail
  score: 8
total-is-last-roll:
  lost:
    total: {status: fail}
  score: 8
total-kept-after-hold:
  lost:
    hold:
      causes: [hold-keeps-total]
      status: fail
  score: 8
total-kept-after-one:
  lost:
    bust:
      causes: [result-dropped]
      status: fail
  score: 8
wins-on-a-roll:
  lost:
    win: {status: fail}
  score: 9
