# yaml-language-server: $schema=spec.schema.json
# A small game to start from. Put your handout's texts and rubric here, and its rules in model.py.
format: 1
name: starter
title: starter
languages: [c, cpp, python, java]
model: model.py

# Each item is passed or failed whole. The model names the item that each message and value costs.
rubric:
  - {id: compiles, title: The program compiles, check: compiles, gate: true}
  - {id: hints, title: A wrong guess is called too small or too large, points: 5}
  - {id: win, title: The right guess ends the game, points: 2}
  - {id: secret, title: Any number from 1 to 10 can be drawn, points: 2}
  - {id: wording, title: The wording is exact, check: wording, points: 1}

# One line of text each. A value goes into a {blank}.
wording:
  prompt: "Guess: "
  small: "Too small!"
  large: "Too large!"
  win: "Just right! It was {number}."
