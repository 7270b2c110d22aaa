# Written by terminal-grader: `grader record SPEC --generated`.
format: 1

games:
  - name: generated
    item: hints
    secret: '25'
    ends: false
    transcript: |-
      Guess: <<26>>
      Too high.
      Guess: <<24>>
      Too low.
      Guess: 
  - name: generated
    item: hints
    secret: '73'
    ends: false
    transcript: |-
      Guess: <<72>>
      Too low.
      Guess: <<43>>
      Too low.
      Guess: <<43>>
      Too low.
      Guess: <<43>>
      Too low.
      Guess: 
  - name: generated
    item: hints
    secret: '1'
    ends: false
    transcript: |-
      Guess: <<2>>
      Too high.
      Guess: <<31>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: 
  - name: generated
    item: hints
    secret: '84'
    ends: false
    transcript: |-
      Guess: <<85>>
      Too high.
      Guess: <<85>>
      Too high.
      Guess: <<54>>
      Too low.
      Guess: <<83>>
      Too low.
      Guess: 
  - name: generated
    item: hints
    secret: '1'
    ends: false
    transcript: |-
      Guess: <<31>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: <<31>>
      Too high.
      Guess: 
  - name: generated
    item: hints
    secret: '1'
    ends: false
    transcript: |-
      Guess: <<2>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: 
  - name: generated
    item: hints
    secret: '86'
    ends: false
    transcript: |-
      Guess: <<85>>
      Too low.
      Guess: <<85>>
      Too low.
      Guess: <<56>>
      Too low.
      Guess: <<56>>
      Too low.
      Guess: <<85>>
      Too low.
      Guess: <<85>>
      Too low.
      Guess: <<85>>
      Too low.
      Guess: 
  - name: generated
    item: hints
    secret: '1'
    ends: false
    transcript: |-
      Guess: <<2>>
      Too high.
      Guess: <<31>>
      Too high.
      Guess: 
  - name: generated
    item: hints
    secret: '18'
    ends: false
    transcript: |-
      Guess: <<19>>
      Too high.
      Guess: 
  - name: generated
    item: hints
    secret: '78'
    ends: false
    transcript: |-
      Guess: <<77>>
      Too low.
      Guess: <<48>>
      Too low.
      Guess: <<79>>
      Too high.
      Guess: 
  - name: generated
    item: hints
    secret: '26'
    ends: false
    transcript: |-
      Guess: <<25>>
      Too low.
      Guess: 
  - name: generated
    item: hints
    secret: '100'
    ends: false
    transcript: |-
      Guess: <<70>>
      Too low.
      Guess: <<99>>
      Too low.
      Guess: <<70>>
      Too low.
      Guess: <<99>>
      Too low.
      Guess: <<70>>
      Too low.
      Guess: <<99>>
      Too low.
      Guess: 
  - name: generated
    item: hints
    secret: '1'
    ends: false
    transcript: |-
      Guess: <<2>>
      Too high.
      Guess: <<31>>
      Too high.
      Guess: <<31>>
      Too high.
      Guess: 
  - name: generated
    item: hints
    secret: '1'
    ends: false
    transcript: |-
      Guess: <<2>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: <<31>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: 
  - name: generated
    item: hints
    secret: '6'
    ends: false
    transcript: |-
      Guess: <<36>>
      Too high.
      Guess: <<7>>
      Too high.
      Guess: 
  - name: generated
    item: hints
    secret: '1'
    ends: false
    transcript: |-
      Guess: <<31>>
      Too high.
      Guess: <<31>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: 
  - name: generated
    item: hints
    secret: '1'
    ends: false
    transcript: |-
      Guess: <<31>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: <<31>>
      Too high.
      Guess: <<2>>
      Too high.
      Guess: <<31>>
      Too high.
      Guess: <<31>>
      Too high.
      Guess: 
  - name: generated
    item: hints
    secret: '84'
    ends: false
    transcript: |-
      Guess: <<54>>
      Too low.
      Guess: <<54>>
      Too low.
      Guess: <<54>>
      Too low.
      Guess: <<85>>
      Too high.
      Guess: <<54>>
      Too low.
      Guess: <<54>>
      Too low.
      Guess: <<54>>
      Too low.
      Guess: 
  - name: generated
    item: hints
    secret: '100'
    ends: false
    transcript: |-
      Guess: <<99>>
      Too low.
      Guess: 
  - name: generated
    item: hints
    secret: '71'
    ends: false
    transcript: |-
      Guess: <<72>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '70'
    transcript: |
      Guess: <<70>>
      Correct!
  - name: generated
    item: win
    secret: '1'
    transcript: |
      Guess: <<1>>
      Correct!
  - name: generated
    item: win
    secret: '100'
    transcript: |
      Guess: <<100>>
      Correct!
  - name: generated
    item: win
    secret: '78'
    transcript: |
      Guess: <<78>>
      Correct!
  - name: generated
    item: win
    secret: '22'
    transcript: |
      Guess: <<22>>
      Correct!
  - name: generated
    item: win
    secret: '8'
    transcript: |
      Guess: <<8>>
      Correct!
  - name: generated
    item: win
    secret: '28'
    transcript: |
      Guess: <<28>>
      Correct!
  - name: generated
    item: win
    secret: '14'
    transcript: |
      Guess: <<14>>
      Correct!
  - name: generated
    item: give-up
    secret: '1'
    transcript: |
      Guess: <<0>>
      The number was 1.
  - name: generated
    item: give-up
    secret: '100'
    transcript: |
      Guess: <<0>>
      The number was 100.
