# yaml-language-server: $schema=../spec.schema.json
# Guess the number: the program draws one from 1 to 100, and says whether each guess is high or low.
format: 1
name: guess
title: Guess the number
languages: [c, cpp, python, java]
reference: ../../reference/guess/guess.c
recorded: recorded.yaml

secret:
  range: [1, 100]
  reveal: {type: ["0"], pattern: "The number was {secret}."}
  item: secret

rubric:
  - {id: compiles, title: The program compiles, check: compiles, gate: true}
  - {id: hints, title: A wrong guess is called too low or too high, points: 4}
  - {id: win, title: The right guess ends the game, points: 2}
  - {id: give-up, title: Typing 0 shows the number and ends, points: 1}
  - {id: secret, title: Any number from 1 to 100 can be drawn, points: 2}
  - {id: wording, title: The wording is exact, check: wording, points: 1}

games:
  - name: sample run
    item: hints
    secret: 42
    ends: false
    transcript: |-
      Guess: <<50>>
      Too high.
      Guess: <<25>>
      Too low.
      Guess: 

generate:
  - item: hints
    inputs:
      - repeat: [1, 8]
        choice: ["{secret+1}", "{secret-1}", "{secret+30}", "{secret-30}"]
  - item: win
    games: 10
    inputs: ["{secret}"]
  - item: give-up
    games: 5
    inputs: ["0"]
