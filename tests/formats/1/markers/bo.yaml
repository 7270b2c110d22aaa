format: 1
comments:
  ann-1:
    text: Too long.
    replaces: [41b07322, 053ada1b, d436cb3b]
    round: 3
  ann-2:
    text: Too long.
    item: doubles
    points: -2.0
    replaces: [dd23ad11]
    round: 1
  ann-3: {text: Neat., item: style, points: -2.0}
students:
  s3:
    comments:
    - {id: ann-3}
    work: w81487e6863
  s5:
    items:
      style: {score: 0}
    comments:
    - {id: ann-2}
    - {id: ann-1}
    work: w81487e6863
  s6:
    comments:
    - {id: ann-2}
    - {id: ann-1}
    work: w0acf3925b3
