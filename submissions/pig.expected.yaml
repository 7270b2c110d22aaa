# The verdict that each sample must get. The samples are model-written and model-labelled.
format: 1
programs:
  correct-die-class: {score: 10}
  correct-draws-before-asking: {score: 10}
  correct-list-of-rolls: {score: 10}
  correct-new-random-each-roll: {score: 10}
  correct-one-loop: {score: 10}
  total-is-last-roll: {score: 8, fails: [total]}
  total-kept-after-one: {score: 8, fails: [bust]}
  total-kept-after-hold: {score: 8, fails: [hold]}
  needs-more-than-thirty: {score: 9, fails: [win]}
  wins-on-a-roll: {score: 9, fails: [win]}
  correct-seeds-each-roll: {score: 10}
  asks-for-a-name: {score: 9, fails: [wording]}
  no-six-and-lost-turns-not-counted: {score: 8, fails: [turns, die]}
  crashes-on-the-last-line: {score: 9, fails: [win, memory]}
