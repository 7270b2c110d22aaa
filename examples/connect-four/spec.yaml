format: 1
name: connect-four
title: Connect Four
languages: [c, cpp, python, java]
model: model.py
reference: reference.py

rubric:
  - {id: compiles, check: compiles, gate: true}
  - {id: board, title: A piece falls to the lowest empty cell, points: 3}
  - {id: turns, title: "X starts, and the right player is named", points: 2}
  - {id: range, title: A column outside 1 to 7 is refused, points: 2}
  - {id: full, title: A full column is refused, points: 2}
  - {id: straight, title: Four in a row or a column win, points: 3}
  - {id: diagonal, title: Four on a diagonal win, points: 3}
  - {id: no-win, title: Nothing else wins, points: 2}
  - {id: draw, title: A full board with no winner is a draw, points: 2}
  - {id: wording, title: The wording is exact, check: wording, points: 1}

wording:
  player: "Player {player}, "
  prompt: "column: "
  range: "No such column."
  full: "That column is full."
  win: "Player {player} wins!"
  draw: "It is a draw."
