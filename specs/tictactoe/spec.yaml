# yaml-language-server: $schema=../spec.schema.json
# Tic-tac-toe for two players, built from markBoard(), printBoard() and winnerFound().
# The points are the handout's. It names no file, so a submission's one C file is taken.
format: 1
name: tictactoe
title: Tic-tac-toe
language: c
referee: referee.py
# For `grader validate`, in a clone of the grader. Grading needs neither.
reference: ../../reference/tictactoe/tictactoe.c
samples: ../../submissions/tictactoe

rubric:
  - id: compiles
    title: The program compiles
    check: compiles
    gate: true
  - id: main
    title: main() runs the game
    points: 1
  - id: char-board
    title: The global board is a two-dimensional char array
    points: 1
    rules:
      require_variables:
        - {name: board, scope: global, type: char, dimensions: 2}
  - id: mark-board
    title: markBoard() puts the player's mark on the spot typed
    points: 4
  - id: print-board
    title: printBoard() shows all nine spots
    points: 5
  - id: winner-found
    title: winnerFound() names the winner
    rules:
      require_functions: [winnerFound]
    parts:
      - {id: rows, title: rows, points: 2}
      - {id: columns, title: columns, points: 2}
      - {id: diagonals, title: diagonals, points: 2}
      - {id: no-winner, title: boards with no winner, points: 2}
  # This stands in for the handout's item 6, whose list of requirements is lost.
  - id: format
    title: The prompt and the win line are exact
    check: wording
    points: 1
  - id: grid
    title: The board has lines between its rows and columns
    points: 2
    extra: true
  - id: memory
    title: No crash and no access out of bounds (advice only)
    check: memory

wording:
  prompt: "it's player #{player}'s turn. please enter spot: "
  win: "player {player} wins!!!"

switches:
  # The handout's main() never counts turns, so a faithful copy asks for a tenth move after a draw.
  tenth_move_costs_main: false

harness:
  functions: [markBoard, printBoard, winnerFound]
  setup: [initBoard]
  variables: [board]

compare:
  strict_wording: false

build:
  flags: []
  windows_habits: true

limits:
  cpu_seconds: 2
  memory_mb: 256

# Boards are drawn here as in the sample run, but any layout passes. The model adds all eight lines
# for both players. "|2" lets a transcript begin with a space.
games:
  - name: sample run
    transcript: |2
       1 | 2 | 3
      ---+---+---
       4 | 5 | 6
      ---+---+---
       7 | 8 | 9
      it's player #1's turn. please enter spot: <<5>>
       1 | 2 | 3
      ---+---+---
       4 | X | 6
      ---+---+---
       7 | 8 | 9
      it's player #2's turn. please enter spot: <<1>>
       O | 2 | 3
      ---+---+---
       4 | X | 6
      ---+---+---
       7 | 8 | 9
      it's player #1's turn. please enter spot: <<6>>
       O | 2 | 3
      ---+---+---
       4 | X | X
      ---+---+---
       7 | 8 | 9
      it's player #2's turn. please enter spot: <<7>>
       O | 2 | 3
      ---+---+---
       4 | X | X
      ---+---+---
       O | 8 | 9
      it's player #1's turn. please enter spot: <<4>>
       O | 2 | 3
      ---+---+---
       X | X | X
      ---+---+---
       O | 8 | 9
      player 1 wins!!!
  - name: win on the ninth move
    transcript: |2
       1 | 2 | 3
      ---+---+---
       4 | 5 | 6
      ---+---+---
       7 | 8 | 9
      it's player #1's turn. please enter spot: <<1>>
       X | 2 | 3
      ---+---+---
       4 | 5 | 6
      ---+---+---
       7 | 8 | 9
      it's player #2's turn. please enter spot: <<2>>
       X | O | 3
      ---+---+---
       4 | 5 | 6
      ---+---+---
       7 | 8 | 9
      it's player #1's turn. please enter spot: <<3>>
       X | O | X
      ---+---+---
       4 | 5 | 6
      ---+---+---
       7 | 8 | 9
      it's player #2's turn. please enter spot: <<4>>
       X | O | X
      ---+---+---
       O | 5 | 6
      ---+---+---
       7 | 8 | 9
      it's player #1's turn. please enter spot: <<6>>
       X | O | X
      ---+---+---
       O | 5 | X
      ---+---+---
       7 | 8 | 9
      it's player #2's turn. please enter spot: <<8>>
       X | O | X
      ---+---+---
       O | 5 | X
      ---+---+---
       7 | O | 9
      it's player #1's turn. please enter spot: <<7>>
       X | O | X
      ---+---+---
       O | 5 | X
      ---+---+---
       X | O | 9
      it's player #2's turn. please enter spot: <<9>>
       X | O | X
      ---+---+---
       O | 5 | X
      ---+---+---
       X | O | O
      it's player #1's turn. please enter spot: <<5>>
       X | O | X
      ---+---+---
       O | X | X
      ---+---+---
       X | O | O
      player 1 wins!!!
  - name: draw
    transcript: |2
       1 | 2 | 3
      ---+---+---
       4 | 5 | 6
      ---+---+---
       7 | 8 | 9
      it's player #1's turn. please enter spot: <<1>>
       X | 2 | 3
      ---+---+---
       4 | 5 | 6
      ---+---+---
       7 | 8 | 9
      it's player #2's turn. please enter spot: <<2>>
       X | O | 3
      ---+---+---
       4 | 5 | 6
      ---+---+---
       7 | 8 | 9
      it's player #1's turn. please enter spot: <<3>>
       X | O | X
      ---+---+---
       4 | 5 | 6
      ---+---+---
       7 | 8 | 9
      it's player #2's turn. please enter spot: <<5>>
       X | O | X
      ---+---+---
       4 | O | 6
      ---+---+---
       7 | 8 | 9
      it's player #1's turn. please enter spot: <<4>>
       X | O | X
      ---+---+---
       X | O | 6
      ---+---+---
       7 | 8 | 9
      it's player #2's turn. please enter spot: <<6>>
       X | O | X
      ---+---+---
       X | O | O
      ---+---+---
       7 | 8 | 9
      it's player #1's turn. please enter spot: <<8>>
       X | O | X
      ---+---+---
       X | O | O
      ---+---+---
       7 | X | 9
      it's player #2's turn. please enter spot: <<7>>
       X | O | X
      ---+---+---
       X | O | O
      ---+---+---
       O | X | 9
      it's player #1's turn. please enter spot: <<9>>
       X | O | X
      ---+---+---
       X | O | O
      ---+---+---
       O | X | X
