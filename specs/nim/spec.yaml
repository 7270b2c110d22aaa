# yaml-language-server: $schema=../spec.schema.json
# Nim: the player and the computer take 1 to 3 of 21 sticks in turn, and whoever takes the last wins.
format: 1
name: nim
title: Nim
languages: [c, cpp, python, java]
model: model.py
style: style.css
# For `grader validate`, in a clone of the grader. Grading needs neither.
reference: ../../reference/nim/nim.c
samples: ../../submissions/nim

rubric:
  - {id: compiles, title: The program compiles, check: compiles, gate: true}
  - {id: count, title: The count starts at 21 and falls by each move, points: 2}
  - {id: illegal, title: An illegal move is refused and asked for again, points: 2}
  - {id: computer, title: The computer answers with one legal move, points: 2}
  - {id: strategy, title: The computer leaves a multiple of 4 when it can, points: 2}
  - {id: winner, title: "Whoever takes the last stick is named, and the game ends", points: 1}
  - {id: wording, title: The wording is exact, check: wording, points: 1}
  - {id: memory, title: No crash and no access out of bounds (advice only), check: memory}

wording:
  sticks: "Sticks: {sticks}"
  prompt: "Take: "
  illegal: "Illegal move."
  takes: "Computer takes {taken}."
  player_wins: "You win!"
  computer_wins: "Computer wins!"

games:
  - name: sample run
    ends: false
    transcript: |-
      Sticks: 21
      Take: <<4>>
      Illegal move.
      Take: <<2>>
      Sticks: 19
      Computer takes 3.
      Sticks: 16
      Take: 
