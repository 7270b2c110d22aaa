format: 1
students:
  s1: {comment: Nearly., due: 2031-03-06 23:59, items: {style: 2, doubles: {score: 4}}}
