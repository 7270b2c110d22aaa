format: 1
name: double
rubric:
  - {id: compiles, check: compiles, gate: true}
  - {id: doubles, points: 10}
  - {id: style, check: manual, points: 2}
deadline: {due: 2031-03-04 23:59, zone: UTC, penalty_percent_per_day: 10}
games:
  - name: five
    item: doubles
    transcript: |
      n? <<5>>
      10
