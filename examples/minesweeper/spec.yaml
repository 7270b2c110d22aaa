format: 1
name: minesweeper
title: Minesweeper
languages: [c, cpp, python, java]
model: model.py
reference: reference.py

rubric:
  - {id: compiles, check: compiles, gate: true}
  - {id: mines, title: Three mines lie anywhere on five by five, points: 2}
  - {id: counts, title: An opened cell counts the mines around it, points: 4}
  - {id: boom, title: A mine ends the game, points: 1}
  - {id: win, title: Opening all the other cells wins, points: 2}
  - {id: wording, title: The wording is exact, check: wording, points: 1}

wording:
  prompt: "Row and column: "
  boom: "Boom!"
  win: "You win!"
