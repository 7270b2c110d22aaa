# Written by terminal-grader: `grader record SPEC --generated`.
format: 1

games:
  - name: generated
    item: deposit
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<999.99>>
      Balance: 999.99
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<0.01>>
      Balance: 1000.00
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<0.01>>
      Balance: 1000.01
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: deposit
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<376.40>>
      Balance: 376.40
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<671.72>>
      Balance: 1048.12
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: deposit
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<0.01>>
      Balance: 0.01
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<207.95>>
      Balance: 207.96
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<0.01>>
      Balance: 207.97
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<706.95>>
      Balance: 914.92
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: deposit
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<824.93>>
      Balance: 824.93
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: deposit
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<0.01>>
      Balance: 0.01
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<999.99>>
      Balance: 1000.00
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<999.99>>
      Balance: 1999.99
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: deposit
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<348.09>>
      Balance: 348.09
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<929.75>>
      Balance: 1277.84
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<384.22>>
      Balance: 1662.06
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<802.78>>
      Balance: 2464.84
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: deposit
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<999.99>>
      Balance: 999.99
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: deposit
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<255.65>>
      Balance: 255.65
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: withdraw
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<900>>
      Balance: 900.00
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<99.99>>
      Balance: 800.01
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<52.89>>
      Balance: 747.12
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<9.02>>
      Balance: 738.10
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: withdraw
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<856>>
      Balance: 856.00
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<0.01>>
      Balance: 855.99
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<65.88>>
      Balance: 790.11
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<74.42>>
      Balance: 715.69
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<10.80>>
      Balance: 704.89
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: withdraw
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<630>>
      Balance: 630.00
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<99.99>>
      Balance: 530.01
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<99.99>>
      Balance: 430.02
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: withdraw
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<900>>
      Balance: 900.00
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<46.23>>
      Balance: 853.77
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<79.81>>
      Balance: 773.96
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<99.99>>
      Balance: 673.97
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<0.01>>
      Balance: 673.96
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: withdraw
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<744>>
      Balance: 744.00
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<76.63>>
      Balance: 667.37
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<0.01>>
      Balance: 667.36
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<99.99>>
      Balance: 567.37
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<99.99>>
      Balance: 467.38
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: withdraw
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<676>>
      Balance: 676.00
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<0.01>>
      Balance: 675.99
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<44.13>>
      Balance: 631.86
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<0.01>>
      Balance: 631.85
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: withdraw
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<762>>
      Balance: 762.00
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<9.07>>
      Balance: 752.93
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<0.01>>
      Balance: 752.92
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<99.99>>
      Balance: 652.93
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: withdraw
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<900>>
      Balance: 900.00
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<0.01>>
      Balance: 899.99
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<22.97>>
      Balance: 877.02
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: overdraft
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<10>>
      Balance: 10.00
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<50.00>>
      Insufficient funds.
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<47.87>>
      Insufficient funds.
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<5>>
      Balance: 15.00
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: overdraft
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<10>>
      Balance: 10.00
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<10.01>>
      Insufficient funds.
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<18.94>>
      Insufficient funds.
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<5>>
      Balance: 15.00
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: overdraft
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<10>>
      Balance: 10.00
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<24.04>>
      Insufficient funds.
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<29.98>>
      Insufficient funds.
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<5>>
      Balance: 15.00
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: overdraft
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<10>>
      Balance: 10.00
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<49.84>>
      Insufficient funds.
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<50.00>>
      Insufficient funds.
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<5>>
      Balance: 15.00
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: overdraft
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<10>>
      Balance: 10.00
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<10.56>>
      Insufficient funds.
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<50.00>>
      Insufficient funds.
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<5>>
      Balance: 15.00
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: overdraft
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<10>>
      Balance: 10.00
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<10.01>>
      Insufficient funds.
      1) Deposit  2) Withdraw  3) Quit: <<2>>
      Amount: <<50.00>>
      Insufficient funds.
      1) Deposit  2) Withdraw  3) Quit: <<1>>
      Amount: <<5>>
      Balance: 15.00
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: menu
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<0>>
      No such choice.
      1) Deposit  2) Withdraw  3) Quit: <<0>>
      No such choice.
      1) Deposit  2) Withdraw  3) Quit: <<0>>
      No such choice.
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: menu
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<99>>
      No such choice.
      1) Deposit  2) Withdraw  3) Quit: <<4>>
      No such choice.
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: menu
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<4>>
      No such choice.
      1) Deposit  2) Withdraw  3) Quit: <<99>>
      No such choice.
      1) Deposit  2) Withdraw  3) Quit: <<4>>
      No such choice.
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: menu
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<5>>
      No such choice.
      1) Deposit  2) Withdraw  3) Quit: <<93>>
      No such choice.
      1) Deposit  2) Withdraw  3) Quit: <<5>>
      No such choice.
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: menu
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<0>>
      No such choice.
      1) Deposit  2) Withdraw  3) Quit: <<4>>
      No such choice.
      1) Deposit  2) Withdraw  3) Quit: 
  - name: generated
    item: menu
    ends: false
    transcript: |-
      1) Deposit  2) Withdraw  3) Quit: <<4>>
      No such choice.
      1) Deposit  2) Withdraw  3) Quit: <<4>>
      No such choice.
      1) Deposit  2) Withdraw  3) Quit: 
