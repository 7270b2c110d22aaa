# yaml-language-server: $schema=../spec.schema.json
# Pig for one player: roll a die to build a total, and hold to bank it, until the score is 30.
format: 1
name: pig
title: Pig
languages: [c, cpp, python, java]
model: model.py
style: style.css
# For `grader validate`, in a clone of the grader. Grading needs neither.
reference: ../../reference/pig/pig.c
samples: ../../submissions/pig

rubric:
  - {id: compiles, title: The program compiles, check: compiles, gate: true}
  - {id: total, title: A roll of 2 or more adds to the turn's total, points: 2}
  - {id: bust, title: A 1 loses the turn's total and keeps the score, points: 2}
  - {id: hold, title: Holding banks the total, points: 2}
  - {id: win, title: Holding at 30 or more wins and ends the game, points: 1}
  - {id: turns, title: The turns are counted, points: 1}
  - {id: die, title: The die is fair, points: 1}
  - {id: wording, title: The wording is exact, check: wording, points: 1}
  - {id: memory, title: No crash and no access out of bounds (advice only), check: memory}

wording:
  prompt: "Roll or hold? "
  rolled: "You rolled {die}. "
  total: "Turn total: {total}"
  lost: "Turn lost."
  score: "Score: {score}"
  win: "You won in {turns} turns."

games:
  - name: sample run
    ends: false
    transcript: |-
      Roll or hold? <<r>>
      You rolled 4. Turn total: 4
      Roll or hold? <<r>>
      You rolled 1. Turn lost.
      Roll or hold? <<r>>
      You rolled 6. Turn total: 6
      Roll or hold? <<h>>
      Score: 6
      Roll or hold? 
