# `grader doctor` grades the programs beside this file, whose marks are known.
format: 1
name: die
languages: [c, cpp, python, java]
secret:
  range: [1, 6]
  reveal: {type: ["0"], pattern: "It was {secret}."}
  item: secret
limits: {cpu_seconds: 1}
rubric:
  - {id: compiles, check: compiles, gate: true}
  - {id: play, points: 4}
  - {id: secret, points: 2}
  - {id: function, points: 2}
  - {id: wording, check: wording, points: 1}
  - {id: memory, check: memory, points: 1}
  - {id: no-copy, points: 1, rules: {ban_calls: [strcpy]}}
games:
  - {name: miss, item: play, secret: 3, transcript: "Guess: <<5>>\nNo.\nGuess: <<3>>\nYes.\n"}
  - {name: give up, item: play, secret: 6, transcript: "Guess: <<0>>\nIt was 6.\n"}
calls:
  - {item: function, call: "twice(4)", returns: 8}
