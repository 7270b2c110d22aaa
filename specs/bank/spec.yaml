# yaml-language-server: $schema=../spec.schema.json
# A bank account with a menu. The balance starts at 0, and may not fall below it.
format: 1
name: bank
title: Bank account
languages: [c, cpp, python, java]
reference: ../../reference/bank/bank.c
recorded: recorded.yaml

rubric:
  - {id: compiles, title: The program compiles, check: compiles, gate: true}
  - {id: deposit, title: Deposits add up, points: 3}
  - {id: withdraw, title: Withdrawals are taken off, points: 2}
  - {id: overdraft, title: A withdrawal of more than the balance is refused, points: 2}
  - {id: menu, title: An unknown choice shows the menu again, points: 1}
  - {id: quit, title: Choice 3 ends the program, points: 1}
  - {id: wording, title: The wording is exact, check: wording, points: 1}
  - {id: memory, title: No crash and no access out of bounds (advice only), check: memory}

# Each game uses as little as it can besides its own item, so that one mistake costs one item.
games:
  - name: quitting
    item: quit
    transcript: |
      1) Deposit  2) Withdraw  3) Quit: <<3>>
      Goodbye.
  - name: an amount that binary fractions hold just too small
    item: deposit
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<0.29>>
      Balance: 0.29
      1) Deposit  2) Withdraw  3) Quit: 
  - name: emptying the account
    item: withdraw
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<20.50>>
      Balance: 20.50
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<20.50>>
      Balance: 0.00
      1) Deposit  2) Withdraw  3) Quit: 

generate:
  - item: deposit
    games: 8
    inputs:
      - repeat: [1, 4]
        sequence: ["1", {range: [0.01, 999.99]}]
  - item: withdraw
    games: 8
    inputs:
      - sequence: ["1", {range: [500, 900]}]
      - repeat: [1, 4]
        sequence: ["2", {range: [0.01, 99.99]}]
  # The last deposit shows that a refusal left the balance alone.
  - item: overdraft
    games: 6
    inputs: ["1", "10", "2", {range: [10.01, 50.00]}, "2", {range: [10.01, 50.00]}, "1", "5"]
  - item: menu
    games: 6
    inputs:
      - repeat: [1, 3]
        choice: ["4", "0", {range: [5, 99]}]
