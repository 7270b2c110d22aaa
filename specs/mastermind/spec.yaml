# yaml-language-server: $schema=../spec.schema.json
# Mastermind: the program draws four digits from 1 to 8, and scores each guess in blacks and whites.
# The handout gives no points. These are ours; change them freely.
format: 1
name: mastermind
title: Mastermind
language: c
file: mastermind.c
model: model.py
style: style.css
# For `grader validate`, in a clone of the grader. Grading needs neither.
reference: ../../reference/mastermind/mastermind.c
samples: ../../submissions/mastermind

rubric:
  - id: file-name
    title: The file has the name that was asked for
    check: file-name
    gate: true
  - id: compiles
    title: The program compiles
    check: compiles
    points: 5
    gate: true
  - id: format
    title: The wording is exact
    check: wording
    points: 10
  - id: blacks
    title: Blacks are counted correctly
    points: 15
  - id: whites
    title: Whites are counted correctly
    parts:
      - {id: no-repeats, title: with no repeated digit, points: 10}
      - {id: repeats, title: with repeated digits, points: 15}
  - id: win
    title: It asks until four blacks, congratulates and ends
    points: 10
  - id: give-up
    title: Typing 0 shows the secret and ends
    points: 10
  - id: secret
    title: The secret is drawn fairly
    points: 10
  - id: memory
    title: No crash and no access out of bounds
    check: memory
    points: 5
  - id: arrays
    title: Arrays are used, all of one dimension
    points: 4
    rules:
      require_variables:
        - {type: int, dimensions: 1}
      ban_variables:
        - {min_dimensions: 2}
  - id: no-file-io
    title: No file is opened
    points: 3
    rules:
      ban_calls: [fopen, fopen64, fopen_s, freopen, tmpfile, mkstemp, open, open64, openat, creat]
  - id: header
    title: The header comment is filled in
    points: 3
    rules:
      header:
        - {name: Matric Number, placeholder: U051234A}
        - {name: Userid, placeholder: u0501234}
        - {name: Lab}
        - {name: Lab Group Number, placeholder: 99}
        - {name: Lab TA's Name, placeholder: "Who needs a lab TA when you're Bill Gates?"}
        - {name: Lab Session Date}
        - {name: Lab Session Time}
        - {name: Title, placeholder: I'm a moron if I forget to change this.}
        - {name: Purpose, placeholder: I'm a moron if I forget to change this.}

wording:
  prompt: "Enter guess: "
  score: "Blacks: {blacks}, whites: {whites}"
  win: "Congratulations, you win!"
  answer: "The answer is: {secret}"

# These are played with the very secrets shown, and then several thousand guesses besides.
games:
  - name: worked example
    secret: 3835
    transcript: |
      Enter guess: <<1234>>
      Blacks: 1, whites: 0
      Enter guess: <<5678>>
      Blacks: 0, whites: 2
      Enter guess: <<1375>>
      Blacks: 1, whites: 1
      Enter guess: <<5383>>
      Blacks: 0, whites: 4
      Enter guess: <<3835>>
      Blacks: 4, whites: 0
      Congratulations, you win!
  - name: first sample run
    secret: 7275
    transcript: |
      Enter guess: <<1234>>
      Blacks: 1, whites: 0
      Enter guess: <<5678>>
      Blacks: 1, whites: 1
      Enter guess: <<1655>>
      Blacks: 1, whites: 0
      Enter guess: <<1788>>
      Blacks: 0, whites: 1
      Enter guess: <<2275>>
      Blacks: 3, whites: 0
      Enter guess: <<7275>>
      Blacks: 4, whites: 0
      Congratulations, you win!
  - name: second sample run
    secret: 8721
    transcript: |
      Enter guess: <<1234>>
      Blacks: 0, whites: 2
      Enter guess: <<5678>>
      Blacks: 0, whites: 2
      Enter guess: <<2121>>
      Blacks: 2, whites: 0
      Enter guess: <<6565>>
      Blacks: 0, whites: 0
      Enter guess: <<8787>>
      Blacks: 2, whites: 0
      Enter guess: <<0>>
      The answer is: 8721

# The handout's deadline, as an example. To use one, remove the # signs.
# deadline:
#   due: 2006-04-07 23:59:59
#   zone: Asia/Singapore
#   grace_minutes: 10
#   penalty_percent_per_day: 10
#   cutoff: 2006-04-10 23:59:59

compare:
  forgive: [trailing-spaces, carriage-returns, final-blank-lines]
  strict_wording: false

build:
  flags: []
  windows_habits: true

limits:
  cpu_seconds: 2
  memory_mb: 256
