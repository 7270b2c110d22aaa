format: 1
comments:
  ann-1:
    text: Name it better.
    item: style
    points: 1.0
    replaces: [41b07322, 053ada1b]
    round: 2
  ann-2: {text: Too long., item: style, points: 1.0}
  ann-3: {text: Neat., item: style, points: -2.0}
  ann-4: {text: Too long., item: style, points: -1.0}
students:
  s2:
    comments:
    - {id: ann-2}
    work: w0acf3925b3
  s3:
    items:
      style: {score: 4.0, comment: Seen.}
    work: w81487e6863
  s4:
    items:
      style: {score: 0}
      doubles: {comment: Seen.}
      doubles/large: {comment: Seen.}
    comments:
    - {id: ann-2}
    work: w0acf3925b3
  s5:
    items:
      doubles/large: {score: 4.0, comment: Seen.}
    comments:
    - {id: ann-3}
    - {id: ann-4}
    work: w81487e6863
  s6:
    items:
      style: {score: 5}
    comments:
    - {id: ann-1}
    - {id: ann-2}
    work: w0acf3925b3
