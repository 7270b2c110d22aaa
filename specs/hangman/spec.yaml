# yaml-language-server: $schema=../spec.schema.json
# Hangman: the program draws one of eight words, and the player has six lives to find its letters.
format: 1
name: hangman
title: Hangman
languages: [c, cpp, python, java]
model: model.py
style: style.css
# For `grader validate`, in a clone of the grader. Grading needs neither.
reference: ../../reference/hangman/hangman.c
samples: ../../submissions/hangman

rubric:
  - {id: compiles, title: The program compiles, check: compiles, gate: true}
  - {id: reveal, title: Every letter found is shown in its places, points: 3}
  - {id: lives, title: A new letter that the word lacks costs one of six lives, points: 2}
  - {id: repeat, title: A letter typed before changes nothing, points: 1}
  - {id: win, title: A whole word wins and ends the game, points: 1}
  - {id: lose, title: No lives left names the word and ends the game, points: 1}
  - {id: word, title: Any of the eight words can be drawn, points: 1}
  - {id: wording, title: The wording is exact, check: wording, points: 1}
  - {id: memory, title: No crash and no access out of bounds (advice only), check: memory}

wording:
  word: "Word: {mask}"
  lives: "Lives: {lives}"
  prompt: "Letter: "
  again: "Already tried."
  win: "You win!"
  lose: "You lose. The word was {word}."

games:
  - name: sample run
    secret: kiwi
    transcript: |
      Word: ____
      Lives: 6
      Letter: <<i>>
      Word: _i_i
      Lives: 6
      Letter: <<z>>
      Word: _i_i
      Lives: 5
      Letter: <<z>>
      Already tried.
      Letter: <<k>>
      Word: ki_i
      Lives: 5
      Letter: <<w>>
      Word: kiwi
      Lives: 5
      You win!
