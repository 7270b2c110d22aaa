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
  - name: generated
    item: hints
    secret: '1'
    ends: false
    spare: true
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
      Guess: 
  - name: generated
    item: win
    secret: '1'
    spare: true
    transcript: |
      Guess: <<1>>
      Correct!
  - name: generated
    item: give-up
    secret: '1'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 1.
  - name: generated
    item: hints
    secret: '2'
    ends: false
    spare: true
    transcript: |-
      Guess: <<32>>
      Too high.
      Guess: <<3>>
      Too high.
      Guess: <<32>>
      Too high.
      Guess: <<1>>
      Too low.
      Guess: <<1>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '2'
    spare: true
    transcript: |
      Guess: <<2>>
      Correct!
  - name: generated
    item: give-up
    secret: '2'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 2.
  - name: generated
    item: hints
    secret: '3'
    ends: false
    spare: true
    transcript: |-
      Guess: <<33>>
      Too high.
      Guess: <<2>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '3'
    spare: true
    transcript: |
      Guess: <<3>>
      Correct!
  - name: generated
    item: give-up
    secret: '3'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 3.
  - name: generated
    item: hints
    secret: '4'
    ends: false
    spare: true
    transcript: |-
      Guess: <<3>>
      Too low.
      Guess: <<5>>
      Too high.
      Guess: <<34>>
      Too high.
      Guess: <<3>>
      Too low.
      Guess: <<34>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '4'
    spare: true
    transcript: |
      Guess: <<4>>
      Correct!
  - name: generated
    item: give-up
    secret: '4'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 4.
  - name: generated
    item: hints
    secret: '5'
    ends: false
    spare: true
    transcript: |-
      Guess: <<35>>
      Too high.
      Guess: <<6>>
      Too high.
      Guess: <<4>>
      Too low.
      Guess: <<6>>
      Too high.
      Guess: <<6>>
      Too high.
      Guess: <<4>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '5'
    spare: true
    transcript: |
      Guess: <<5>>
      Correct!
  - name: generated
    item: give-up
    secret: '5'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 5.
  - name: generated
    item: hints
    secret: '6'
    ends: false
    spare: true
    transcript: |-
      Guess: <<7>>
      Too high.
      Guess: <<36>>
      Too high.
      Guess: <<36>>
      Too high.
      Guess: <<36>>
      Too high.
      Guess: <<36>>
      Too high.
      Guess: <<36>>
      Too high.
      Guess: <<5>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '6'
    spare: true
    transcript: |
      Guess: <<6>>
      Correct!
  - name: generated
    item: give-up
    secret: '6'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 6.
  - name: generated
    item: hints
    secret: '7'
    ends: false
    spare: true
    transcript: |-
      Guess: <<6>>
      Too low.
      Guess: <<6>>
      Too low.
      Guess: <<37>>
      Too high.
      Guess: <<6>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '7'
    spare: true
    transcript: |
      Guess: <<7>>
      Correct!
  - name: generated
    item: give-up
    secret: '7'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 7.
  - name: generated
    item: hints
    secret: '8'
    ends: false
    spare: true
    transcript: |-
      Guess: <<7>>
      Too low.
      Guess: <<38>>
      Too high.
      Guess: <<9>>
      Too high.
      Guess: <<7>>
      Too low.
      Guess: <<7>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '8'
    spare: true
    transcript: |
      Guess: <<8>>
      Correct!
  - name: generated
    item: give-up
    secret: '8'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 8.
  - name: generated
    item: hints
    secret: '9'
    ends: false
    spare: true
    transcript: |-
      Guess: <<8>>
      Too low.
      Guess: <<10>>
      Too high.
      Guess: <<10>>
      Too high.
      Guess: <<10>>
      Too high.
      Guess: <<10>>
      Too high.
      Guess: <<10>>
      Too high.
      Guess: <<39>>
      Too high.
      Guess: <<39>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '9'
    spare: true
    transcript: |
      Guess: <<9>>
      Correct!
  - name: generated
    item: give-up
    secret: '9'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 9.
  - name: generated
    item: hints
    secret: '10'
    ends: false
    spare: true
    transcript: |-
      Guess: <<40>>
      Too high.
      Guess: <<40>>
      Too high.
      Guess: <<40>>
      Too high.
      Guess: <<40>>
      Too high.
      Guess: <<9>>
      Too low.
      Guess: <<9>>
      Too low.
      Guess: <<9>>
      Too low.
      Guess: <<40>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '10'
    spare: true
    transcript: |
      Guess: <<10>>
      Correct!
  - name: generated
    item: give-up
    secret: '10'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 10.
  - name: generated
    item: hints
    secret: '11'
    ends: false
    spare: true
    transcript: |-
      Guess: <<10>>
      Too low.
      Guess: <<10>>
      Too low.
      Guess: <<41>>
      Too high.
      Guess: <<41>>
      Too high.
      Guess: <<12>>
      Too high.
      Guess: <<41>>
      Too high.
      Guess: <<12>>
      Too high.
      Guess: <<10>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '11'
    spare: true
    transcript: |
      Guess: <<11>>
      Correct!
  - name: generated
    item: give-up
    secret: '11'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 11.
  - name: generated
    item: hints
    secret: '12'
    ends: false
    spare: true
    transcript: |-
      Guess: <<11>>
      Too low.
      Guess: <<13>>
      Too high.
      Guess: <<11>>
      Too low.
      Guess: <<13>>
      Too high.
      Guess: <<42>>
      Too high.
      Guess: <<11>>
      Too low.
      Guess: <<42>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '12'
    spare: true
    transcript: |
      Guess: <<12>>
      Correct!
  - name: generated
    item: give-up
    secret: '12'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 12.
  - name: generated
    item: hints
    secret: '13'
    ends: false
    spare: true
    transcript: |-
      Guess: <<14>>
      Too high.
      Guess: <<14>>
      Too high.
      Guess: <<14>>
      Too high.
      Guess: <<14>>
      Too high.
      Guess: <<43>>
      Too high.
      Guess: <<12>>
      Too low.
      Guess: <<43>>
      Too high.
      Guess: <<43>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '13'
    spare: true
    transcript: |
      Guess: <<13>>
      Correct!
  - name: generated
    item: give-up
    secret: '13'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 13.
  - name: generated
    item: hints
    secret: '14'
    ends: false
    spare: true
    transcript: |-
      Guess: <<44>>
      Too high.
      Guess: <<13>>
      Too low.
      Guess: <<44>>
      Too high.
      Guess: <<15>>
      Too high.
      Guess: <<44>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '14'
    spare: true
    transcript: |
      Guess: <<14>>
      Correct!
  - name: generated
    item: give-up
    secret: '14'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 14.
  - name: generated
    item: hints
    secret: '15'
    ends: false
    spare: true
    transcript: |-
      Guess: <<45>>
      Too high.
      Guess: <<16>>
      Too high.
      Guess: <<14>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '15'
    spare: true
    transcript: |
      Guess: <<15>>
      Correct!
  - name: generated
    item: give-up
    secret: '15'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 15.
  - name: generated
    item: hints
    secret: '16'
    ends: false
    spare: true
    transcript: |-
      Guess: <<46>>
      Too high.
      Guess: <<46>>
      Too high.
      Guess: <<17>>
      Too high.
      Guess: <<15>>
      Too low.
      Guess: <<15>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '16'
    spare: true
    transcript: |
      Guess: <<16>>
      Correct!
  - name: generated
    item: give-up
    secret: '16'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 16.
  - name: generated
    item: hints
    secret: '17'
    ends: false
    spare: true
    transcript: |-
      Guess: <<16>>
      Too low.
      Guess: <<47>>
      Too high.
      Guess: <<47>>
      Too high.
      Guess: <<16>>
      Too low.
      Guess: <<47>>
      Too high.
      Guess: <<47>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '17'
    spare: true
    transcript: |
      Guess: <<17>>
      Correct!
  - name: generated
    item: give-up
    secret: '17'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 17.
  - name: generated
    item: hints
    secret: '18'
    ends: false
    spare: true
    transcript: |-
      Guess: <<48>>
      Too high.
      Guess: <<19>>
      Too high.
      Guess: <<48>>
      Too high.
      Guess: <<48>>
      Too high.
      Guess: <<17>>
      Too low.
      Guess: <<48>>
      Too high.
      Guess: <<48>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '18'
    spare: true
    transcript: |
      Guess: <<18>>
      Correct!
  - name: generated
    item: give-up
    secret: '18'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 18.
  - name: generated
    item: hints
    secret: '19'
    ends: false
    spare: true
    transcript: |-
      Guess: <<49>>
      Too high.
      Guess: <<20>>
      Too high.
      Guess: <<49>>
      Too high.
      Guess: <<49>>
      Too high.
      Guess: <<18>>
      Too low.
      Guess: <<20>>
      Too high.
      Guess: <<18>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '19'
    spare: true
    transcript: |
      Guess: <<19>>
      Correct!
  - name: generated
    item: give-up
    secret: '19'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 19.
  - name: generated
    item: hints
    secret: '20'
    ends: false
    spare: true
    transcript: |-
      Guess: <<21>>
      Too high.
      Guess: <<19>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '20'
    spare: true
    transcript: |
      Guess: <<20>>
      Correct!
  - name: generated
    item: give-up
    secret: '20'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 20.
  - name: generated
    item: hints
    secret: '21'
    ends: false
    spare: true
    transcript: |-
      Guess: <<20>>
      Too low.
      Guess: <<22>>
      Too high.
      Guess: <<51>>
      Too high.
      Guess: <<51>>
      Too high.
      Guess: <<20>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '21'
    spare: true
    transcript: |
      Guess: <<21>>
      Correct!
  - name: generated
    item: give-up
    secret: '21'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 21.
  - name: generated
    item: hints
    secret: '22'
    ends: false
    spare: true
    transcript: |-
      Guess: <<52>>
      Too high.
      Guess: <<21>>
      Too low.
      Guess: <<52>>
      Too high.
      Guess: <<23>>
      Too high.
      Guess: <<52>>
      Too high.
      Guess: <<23>>
      Too high.
      Guess: <<52>>
      Too high.
      Guess: <<52>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '22'
    spare: true
    transcript: |
      Guess: <<22>>
      Correct!
  - name: generated
    item: give-up
    secret: '22'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 22.
  - name: generated
    item: hints
    secret: '23'
    ends: false
    spare: true
    transcript: |-
      Guess: <<22>>
      Too low.
      Guess: <<22>>
      Too low.
      Guess: <<24>>
      Too high.
      Guess: <<22>>
      Too low.
      Guess: <<22>>
      Too low.
      Guess: <<22>>
      Too low.
      Guess: <<53>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '23'
    spare: true
    transcript: |
      Guess: <<23>>
      Correct!
  - name: generated
    item: give-up
    secret: '23'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 23.
  - name: generated
    item: hints
    secret: '24'
    ends: false
    spare: true
    transcript: |-
      Guess: <<25>>
      Too high.
      Guess: <<23>>
      Too low.
      Guess: <<54>>
      Too high.
      Guess: <<54>>
      Too high.
      Guess: <<54>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '24'
    spare: true
    transcript: |
      Guess: <<24>>
      Correct!
  - name: generated
    item: give-up
    secret: '24'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 24.
  - name: generated
    item: hints
    secret: '25'
    ends: false
    spare: true
    transcript: |-
      Guess: <<26>>
      Too high.
      Guess: <<55>>
      Too high.
      Guess: <<24>>
      Too low.
      Guess: <<24>>
      Too low.
      Guess: <<26>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '25'
    spare: true
    transcript: |
      Guess: <<25>>
      Correct!
  - name: generated
    item: give-up
    secret: '25'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 25.
  - name: generated
    item: hints
    secret: '26'
    ends: false
    spare: true
    transcript: |-
      Guess: <<27>>
      Too high.
      Guess: <<25>>
      Too low.
      Guess: <<27>>
      Too high.
      Guess: <<56>>
      Too high.
      Guess: <<27>>
      Too high.
      Guess: <<56>>
      Too high.
      Guess: <<56>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '26'
    spare: true
    transcript: |
      Guess: <<26>>
      Correct!
  - name: generated
    item: give-up
    secret: '26'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 26.
  - name: generated
    item: hints
    secret: '27'
    ends: false
    spare: true
    transcript: |-
      Guess: <<26>>
      Too low.
      Guess: <<57>>
      Too high.
      Guess: <<28>>
      Too high.
      Guess: <<26>>
      Too low.
      Guess: <<28>>
      Too high.
      Guess: <<57>>
      Too high.
      Guess: <<57>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '27'
    spare: true
    transcript: |
      Guess: <<27>>
      Correct!
  - name: generated
    item: give-up
    secret: '27'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 27.
  - name: generated
    item: hints
    secret: '28'
    ends: false
    spare: true
    transcript: |-
      Guess: <<58>>
      Too high.
      Guess: <<27>>
      Too low.
      Guess: <<29>>
      Too high.
      Guess: <<27>>
      Too low.
      Guess: <<58>>
      Too high.
      Guess: <<58>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '28'
    spare: true
    transcript: |
      Guess: <<28>>
      Correct!
  - name: generated
    item: give-up
    secret: '28'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 28.
  - name: generated
    item: hints
    secret: '29'
    ends: false
    spare: true
    transcript: |-
      Guess: <<28>>
      Too low.
      Guess: <<30>>
      Too high.
      Guess: <<59>>
      Too high.
      Guess: <<59>>
      Too high.
      Guess: <<28>>
      Too low.
      Guess: <<30>>
      Too high.
      Guess: <<30>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '29'
    spare: true
    transcript: |
      Guess: <<29>>
      Correct!
  - name: generated
    item: give-up
    secret: '29'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 29.
  - name: generated
    item: hints
    secret: '30'
    ends: false
    spare: true
    transcript: |-
      Guess: <<31>>
      Too high.
      Guess: <<60>>
      Too high.
      Guess: <<31>>
      Too high.
      Guess: <<31>>
      Too high.
      Guess: <<60>>
      Too high.
      Guess: <<60>>
      Too high.
      Guess: <<29>>
      Too low.
      Guess: <<60>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '30'
    spare: true
    transcript: |
      Guess: <<30>>
      Correct!
  - name: generated
    item: give-up
    secret: '30'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 30.
  - name: generated
    item: hints
    secret: '31'
    ends: false
    spare: true
    transcript: |-
      Guess: <<61>>
      Too high.
      Guess: <<30>>
      Too low.
      Guess: <<30>>
      Too low.
      Guess: <<30>>
      Too low.
      Guess: <<30>>
      Too low.
      Guess: <<32>>
      Too high.
      Guess: <<1>>
      Too low.
      Guess: <<30>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '31'
    spare: true
    transcript: |
      Guess: <<31>>
      Correct!
  - name: generated
    item: give-up
    secret: '31'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 31.
  - name: generated
    item: hints
    secret: '32'
    ends: false
    spare: true
    transcript: |-
      Guess: <<2>>
      Too low.
      Guess: <<31>>
      Too low.
      Guess: <<2>>
      Too low.
      Guess: <<33>>
      Too high.
      Guess: <<62>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '32'
    spare: true
    transcript: |
      Guess: <<32>>
      Correct!
  - name: generated
    item: give-up
    secret: '32'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 32.
  - name: generated
    item: hints
    secret: '33'
    ends: false
    spare: true
    transcript: |-
      Guess: <<3>>
      Too low.
      Guess: <<3>>
      Too low.
      Guess: <<32>>
      Too low.
      Guess: <<63>>
      Too high.
      Guess: <<3>>
      Too low.
      Guess: <<34>>
      Too high.
      Guess: <<3>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '33'
    spare: true
    transcript: |
      Guess: <<33>>
      Correct!
  - name: generated
    item: give-up
    secret: '33'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 33.
  - name: generated
    item: hints
    secret: '34'
    ends: false
    spare: true
    transcript: |-
      Guess: <<4>>
      Too low.
      Guess: <<35>>
      Too high.
      Guess: <<33>>
      Too low.
      Guess: <<64>>
      Too high.
      Guess: <<35>>
      Too high.
      Guess: <<64>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '34'
    spare: true
    transcript: |
      Guess: <<34>>
      Correct!
  - name: generated
    item: give-up
    secret: '34'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 34.
  - name: generated
    item: hints
    secret: '35'
    ends: false
    spare: true
    transcript: |-
      Guess: <<36>>
      Too high.
      Guess: <<65>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '35'
    spare: true
    transcript: |
      Guess: <<35>>
      Correct!
  - name: generated
    item: give-up
    secret: '35'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 35.
  - name: generated
    item: hints
    secret: '36'
    ends: false
    spare: true
    transcript: |-
      Guess: <<6>>
      Too low.
      Guess: <<37>>
      Too high.
      Guess: <<37>>
      Too high.
      Guess: <<66>>
      Too high.
      Guess: <<35>>
      Too low.
      Guess: <<66>>
      Too high.
      Guess: <<66>>
      Too high.
      Guess: <<35>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '36'
    spare: true
    transcript: |
      Guess: <<36>>
      Correct!
  - name: generated
    item: give-up
    secret: '36'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 36.
  - name: generated
    item: hints
    secret: '37'
    ends: false
    spare: true
    transcript: |-
      Guess: <<38>>
      Too high.
      Guess: <<67>>
      Too high.
      Guess: <<67>>
      Too high.
      Guess: <<38>>
      Too high.
      Guess: <<38>>
      Too high.
      Guess: <<67>>
      Too high.
      Guess: <<36>>
      Too low.
      Guess: <<38>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '37'
    spare: true
    transcript: |
      Guess: <<37>>
      Correct!
  - name: generated
    item: give-up
    secret: '37'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 37.
  - name: generated
    item: hints
    secret: '38'
    ends: false
    spare: true
    transcript: |-
      Guess: <<8>>
      Too low.
      Guess: <<39>>
      Too high.
      Guess: <<68>>
      Too high.
      Guess: <<39>>
      Too high.
      Guess: <<39>>
      Too high.
      Guess: <<37>>
      Too low.
      Guess: <<37>>
      Too low.
      Guess: <<8>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '38'
    spare: true
    transcript: |
      Guess: <<38>>
      Correct!
  - name: generated
    item: give-up
    secret: '38'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 38.
  - name: generated
    item: hints
    secret: '39'
    ends: false
    spare: true
    transcript: |-
      Guess: <<40>>
      Too high.
      Guess: <<69>>
      Too high.
      Guess: <<38>>
      Too low.
      Guess: <<38>>
      Too low.
      Guess: <<9>>
      Too low.
      Guess: <<38>>
      Too low.
      Guess: <<69>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '39'
    spare: true
    transcript: |
      Guess: <<39>>
      Correct!
  - name: generated
    item: give-up
    secret: '39'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 39.
  - name: generated
    item: hints
    secret: '40'
    ends: false
    spare: true
    transcript: |-
      Guess: <<39>>
      Too low.
      Guess: <<70>>
      Too high.
      Guess: <<70>>
      Too high.
      Guess: <<10>>
      Too low.
      Guess: <<41>>
      Too high.
      Guess: <<70>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '40'
    spare: true
    transcript: |
      Guess: <<40>>
      Correct!
  - name: generated
    item: give-up
    secret: '40'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 40.
  - name: generated
    item: hints
    secret: '41'
    ends: false
    spare: true
    transcript: |-
      Guess: <<40>>
      Too low.
      Guess: <<42>>
      Too high.
      Guess: <<42>>
      Too high.
      Guess: <<71>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '41'
    spare: true
    transcript: |
      Guess: <<41>>
      Correct!
  - name: generated
    item: give-up
    secret: '41'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 41.
  - name: generated
    item: hints
    secret: '42'
    ends: false
    spare: true
    transcript: |-
      Guess: <<43>>
      Too high.
      Guess: <<12>>
      Too low.
      Guess: <<41>>
      Too low.
      Guess: <<12>>
      Too low.
      Guess: <<12>>
      Too low.
      Guess: <<41>>
      Too low.
      Guess: <<72>>
      Too high.
      Guess: <<43>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '42'
    spare: true
    transcript: |
      Guess: <<42>>
      Correct!
  - name: generated
    item: give-up
    secret: '42'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 42.
  - name: generated
    item: hints
    secret: '43'
    ends: false
    spare: true
    transcript: |-
      Guess: <<44>>
      Too high.
      Guess: <<13>>
      Too low.
      Guess: <<42>>
      Too low.
      Guess: <<13>>
      Too low.
      Guess: <<42>>
      Too low.
      Guess: <<73>>
      Too high.
      Guess: <<73>>
      Too high.
      Guess: <<13>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '43'
    spare: true
    transcript: |
      Guess: <<43>>
      Correct!
  - name: generated
    item: give-up
    secret: '43'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 43.
  - name: generated
    item: hints
    secret: '44'
    ends: false
    spare: true
    transcript: |-
      Guess: <<14>>
      Too low.
      Guess: <<43>>
      Too low.
      Guess: <<14>>
      Too low.
      Guess: <<45>>
      Too high.
      Guess: <<14>>
      Too low.
      Guess: <<45>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '44'
    spare: true
    transcript: |
      Guess: <<44>>
      Correct!
  - name: generated
    item: give-up
    secret: '44'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 44.
  - name: generated
    item: hints
    secret: '45'
    ends: false
    spare: true
    transcript: |-
      Guess: <<46>>
      Too high.
      Guess: <<44>>
      Too low.
      Guess: <<15>>
      Too low.
      Guess: <<44>>
      Too low.
      Guess: <<15>>
      Too low.
      Guess: <<75>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '45'
    spare: true
    transcript: |
      Guess: <<45>>
      Correct!
  - name: generated
    item: give-up
    secret: '45'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 45.
  - name: generated
    item: hints
    secret: '46'
    ends: false
    spare: true
    transcript: |-
      Guess: <<76>>
      Too high.
      Guess: <<45>>
      Too low.
      Guess: <<16>>
      Too low.
      Guess: <<47>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '46'
    spare: true
    transcript: |
      Guess: <<46>>
      Correct!
  - name: generated
    item: give-up
    secret: '46'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 46.
  - name: generated
    item: hints
    secret: '47'
    ends: false
    spare: true
    transcript: |-
      Guess: <<17>>
      Too low.
      Guess: <<48>>
      Too high.
      Guess: <<17>>
      Too low.
      Guess: <<46>>
      Too low.
      Guess: <<17>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '47'
    spare: true
    transcript: |
      Guess: <<47>>
      Correct!
  - name: generated
    item: give-up
    secret: '47'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 47.
  - name: generated
    item: hints
    secret: '48'
    ends: false
    spare: true
    transcript: |-
      Guess: <<78>>
      Too high.
      Guess: <<49>>
      Too high.
      Guess: <<18>>
      Too low.
      Guess: <<47>>
      Too low.
      Guess: <<78>>
      Too high.
      Guess: <<18>>
      Too low.
      Guess: <<18>>
      Too low.
      Guess: <<78>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '48'
    spare: true
    transcript: |
      Guess: <<48>>
      Correct!
  - name: generated
    item: give-up
    secret: '48'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 48.
  - name: generated
    item: hints
    secret: '49'
    ends: false
    spare: true
    transcript: |-
      Guess: <<50>>
      Too high.
      Guess: <<48>>
      Too low.
      Guess: <<19>>
      Too low.
      Guess: <<50>>
      Too high.
      Guess: <<48>>
      Too low.
      Guess: <<50>>
      Too high.
      Guess: <<79>>
      Too high.
      Guess: <<50>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '49'
    spare: true
    transcript: |
      Guess: <<49>>
      Correct!
  - name: generated
    item: give-up
    secret: '49'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 49.
  - name: generated
    item: hints
    secret: '50'
    ends: false
    spare: true
    transcript: |-
      Guess: <<51>>
      Too high.
      Guess: <<20>>
      Too low.
      Guess: <<80>>
      Too high.
      Guess: <<80>>
      Too high.
      Guess: <<80>>
      Too high.
      Guess: <<80>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '50'
    spare: true
    transcript: |
      Guess: <<50>>
      Correct!
  - name: generated
    item: give-up
    secret: '50'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 50.
  - name: generated
    item: hints
    secret: '51'
    ends: false
    spare: true
    transcript: |-
      Guess: <<81>>
      Too high.
      Guess: <<52>>
      Too high.
      Guess: <<52>>
      Too high.
      Guess: <<50>>
      Too low.
      Guess: <<21>>
      Too low.
      Guess: <<52>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '51'
    spare: true
    transcript: |
      Guess: <<51>>
      Correct!
  - name: generated
    item: give-up
    secret: '51'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 51.
  - name: generated
    item: hints
    secret: '52'
    ends: false
    spare: true
    transcript: |-
      Guess: <<82>>
      Too high.
      Guess: <<82>>
      Too high.
      Guess: <<22>>
      Too low.
      Guess: <<53>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '52'
    spare: true
    transcript: |
      Guess: <<52>>
      Correct!
  - name: generated
    item: give-up
    secret: '52'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 52.
  - name: generated
    item: hints
    secret: '53'
    ends: false
    spare: true
    transcript: |-
      Guess: <<83>>
      Too high.
      Guess: <<52>>
      Too low.
      Guess: <<23>>
      Too low.
      Guess: <<52>>
      Too low.
      Guess: <<83>>
      Too high.
      Guess: <<23>>
      Too low.
      Guess: <<52>>
      Too low.
      Guess: <<23>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '53'
    spare: true
    transcript: |
      Guess: <<53>>
      Correct!
  - name: generated
    item: give-up
    secret: '53'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 53.
  - name: generated
    item: hints
    secret: '54'
    ends: false
    spare: true
    transcript: |-
      Guess: <<53>>
      Too low.
      Guess: <<55>>
      Too high.
      Guess: <<84>>
      Too high.
      Guess: <<24>>
      Too low.
      Guess: <<24>>
      Too low.
      Guess: <<84>>
      Too high.
      Guess: <<24>>
      Too low.
      Guess: <<84>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '54'
    spare: true
    transcript: |
      Guess: <<54>>
      Correct!
  - name: generated
    item: give-up
    secret: '54'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 54.
  - name: generated
    item: hints
    secret: '55'
    ends: false
    spare: true
    transcript: |-
      Guess: <<56>>
      Too high.
      Guess: <<54>>
      Too low.
      Guess: <<85>>
      Too high.
      Guess: <<56>>
      Too high.
      Guess: <<25>>
      Too low.
      Guess: <<56>>
      Too high.
      Guess: <<54>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '55'
    spare: true
    transcript: |
      Guess: <<55>>
      Correct!
  - name: generated
    item: give-up
    secret: '55'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 55.
  - name: generated
    item: hints
    secret: '56'
    ends: false
    spare: true
    transcript: |-
      Guess: <<26>>
      Too low.
      Guess: <<86>>
      Too high.
      Guess: <<86>>
      Too high.
      Guess: <<57>>
      Too high.
      Guess: <<86>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '56'
    spare: true
    transcript: |
      Guess: <<56>>
      Correct!
  - name: generated
    item: give-up
    secret: '56'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 56.
  - name: generated
    item: hints
    secret: '57'
    ends: false
    spare: true
    transcript: |-
      Guess: <<27>>
      Too low.
      Guess: <<56>>
      Too low.
      Guess: <<87>>
      Too high.
      Guess: <<58>>
      Too high.
      Guess: <<58>>
      Too high.
      Guess: <<58>>
      Too high.
      Guess: <<87>>
      Too high.
      Guess: <<56>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '57'
    spare: true
    transcript: |
      Guess: <<57>>
      Correct!
  - name: generated
    item: give-up
    secret: '57'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 57.
  - name: generated
    item: hints
    secret: '58'
    ends: false
    spare: true
    transcript: |-
      Guess: <<88>>
      Too high.
      Guess: <<28>>
      Too low.
      Guess: <<28>>
      Too low.
      Guess: <<88>>
      Too high.
      Guess: <<57>>
      Too low.
      Guess: <<57>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '58'
    spare: true
    transcript: |
      Guess: <<58>>
      Correct!
  - name: generated
    item: give-up
    secret: '58'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 58.
  - name: generated
    item: hints
    secret: '59'
    ends: false
    spare: true
    transcript: |-
      Guess: <<60>>
      Too high.
      Guess: <<58>>
      Too low.
      Guess: <<89>>
      Too high.
      Guess: <<60>>
      Too high.
      Guess: <<29>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '59'
    spare: true
    transcript: |
      Guess: <<59>>
      Correct!
  - name: generated
    item: give-up
    secret: '59'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 59.
  - name: generated
    item: hints
    secret: '60'
    ends: false
    spare: true
    transcript: |-
      Guess: <<59>>
      Too low.
      Guess: <<61>>
      Too high.
      Guess: <<30>>
      Too low.
      Guess: <<61>>
      Too high.
      Guess: <<61>>
      Too high.
      Guess: <<90>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '60'
    spare: true
    transcript: |
      Guess: <<60>>
      Correct!
  - name: generated
    item: give-up
    secret: '60'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 60.
  - name: generated
    item: hints
    secret: '61'
    ends: false
    spare: true
    transcript: |-
      Guess: <<60>>
      Too low.
      Guess: <<91>>
      Too high.
      Guess: <<91>>
      Too high.
      Guess: <<91>>
      Too high.
      Guess: <<91>>
      Too high.
      Guess: <<91>>
      Too high.
      Guess: <<31>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '61'
    spare: true
    transcript: |
      Guess: <<61>>
      Correct!
  - name: generated
    item: give-up
    secret: '61'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 61.
  - name: generated
    item: hints
    secret: '62'
    ends: false
    spare: true
    transcript: |-
      Guess: <<32>>
      Too low.
      Guess: <<92>>
      Too high.
      Guess: <<32>>
      Too low.
      Guess: <<61>>
      Too low.
      Guess: <<63>>
      Too high.
      Guess: <<92>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '62'
    spare: true
    transcript: |
      Guess: <<62>>
      Correct!
  - name: generated
    item: give-up
    secret: '62'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 62.
  - name: generated
    item: hints
    secret: '63'
    ends: false
    spare: true
    transcript: |-
      Guess: <<33>>
      Too low.
      Guess: <<33>>
      Too low.
      Guess: <<64>>
      Too high.
      Guess: <<62>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '63'
    spare: true
    transcript: |
      Guess: <<63>>
      Correct!
  - name: generated
    item: give-up
    secret: '63'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 63.
  - name: generated
    item: hints
    secret: '64'
    ends: false
    spare: true
    transcript: |-
      Guess: <<63>>
      Too low.
      Guess: <<65>>
      Too high.
      Guess: <<34>>
      Too low.
      Guess: <<94>>
      Too high.
      Guess: <<34>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '64'
    spare: true
    transcript: |
      Guess: <<64>>
      Correct!
  - name: generated
    item: give-up
    secret: '64'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 64.
  - name: generated
    item: hints
    secret: '65'
    ends: false
    spare: true
    transcript: |-
      Guess: <<95>>
      Too high.
      Guess: <<35>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '65'
    spare: true
    transcript: |
      Guess: <<65>>
      Correct!
  - name: generated
    item: give-up
    secret: '65'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 65.
  - name: generated
    item: hints
    secret: '66'
    ends: false
    spare: true
    transcript: |-
      Guess: <<96>>
      Too high.
      Guess: <<67>>
      Too high.
      Guess: <<65>>
      Too low.
      Guess: <<36>>
      Too low.
      Guess: <<36>>
      Too low.
      Guess: <<36>>
      Too low.
      Guess: <<96>>
      Too high.
      Guess: <<96>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '66'
    spare: true
    transcript: |
      Guess: <<66>>
      Correct!
  - name: generated
    item: give-up
    secret: '66'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 66.
  - name: generated
    item: hints
    secret: '67'
    ends: false
    spare: true
    transcript: |-
      Guess: <<68>>
      Too high.
      Guess: <<68>>
      Too high.
      Guess: <<68>>
      Too high.
      Guess: <<66>>
      Too low.
      Guess: <<66>>
      Too low.
      Guess: <<97>>
      Too high.
      Guess: <<97>>
      Too high.
      Guess: <<37>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '67'
    spare: true
    transcript: |
      Guess: <<67>>
      Correct!
  - name: generated
    item: give-up
    secret: '67'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 67.
  - name: generated
    item: hints
    secret: '68'
    ends: false
    spare: true
    transcript: |-
      Guess: <<98>>
      Too high.
      Guess: <<38>>
      Too low.
      Guess: <<98>>
      Too high.
      Guess: <<98>>
      Too high.
      Guess: <<69>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '68'
    spare: true
    transcript: |
      Guess: <<68>>
      Correct!
  - name: generated
    item: give-up
    secret: '68'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 68.
  - name: generated
    item: hints
    secret: '69'
    ends: false
    spare: true
    transcript: |-
      Guess: <<70>>
      Too high.
      Guess: <<99>>
      Too high.
      Guess: <<39>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '69'
    spare: true
    transcript: |
      Guess: <<69>>
      Correct!
  - name: generated
    item: give-up
    secret: '69'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 69.
  - name: generated
    item: hints
    secret: '70'
    ends: false
    spare: true
    transcript: |-
      Guess: <<100>>
      Too high.
      Guess: <<40>>
      Too low.
      Guess: <<40>>
      Too low.
      Guess: <<71>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '70'
    spare: true
    transcript: |
      Guess: <<70>>
      Correct!
  - name: generated
    item: give-up
    secret: '70'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 70.
  - name: generated
    item: hints
    secret: '71'
    ends: false
    spare: true
    transcript: |-
      Guess: <<70>>
      Too low.
      Guess: <<41>>
      Too low.
      Guess: <<70>>
      Too low.
      Guess: <<70>>
      Too low.
      Guess: <<41>>
      Too low.
      Guess: <<72>>
      Too high.
      Guess: <<41>>
      Too low.
      Guess: <<72>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '71'
    spare: true
    transcript: |
      Guess: <<71>>
      Correct!
  - name: generated
    item: give-up
    secret: '71'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 71.
  - name: generated
    item: hints
    secret: '72'
    ends: false
    spare: true
    transcript: |-
      Guess: <<73>>
      Too high.
      Guess: <<71>>
      Too low.
      Guess: <<42>>
      Too low.
      Guess: <<42>>
      Too low.
      Guess: <<42>>
      Too low.
      Guess: <<71>>
      Too low.
      Guess: <<42>>
      Too low.
      Guess: <<42>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '72'
    spare: true
    transcript: |
      Guess: <<72>>
      Correct!
  - name: generated
    item: give-up
    secret: '72'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 72.
  - name: generated
    item: hints
    secret: '73'
    ends: false
    spare: true
    transcript: |-
      Guess: <<43>>
      Too low.
      Guess: <<72>>
      Too low.
      Guess: <<72>>
      Too low.
      Guess: <<74>>
      Too high.
      Guess: <<74>>
      Too high.
      Guess: <<74>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '73'
    spare: true
    transcript: |
      Guess: <<73>>
      Correct!
  - name: generated
    item: give-up
    secret: '73'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 73.
  - name: generated
    item: hints
    secret: '74'
    ends: false
    spare: true
    transcript: |-
      Guess: <<75>>
      Too high.
      Guess: <<44>>
      Too low.
      Guess: <<44>>
      Too low.
      Guess: <<73>>
      Too low.
      Guess: <<75>>
      Too high.
      Guess: <<44>>
      Too low.
      Guess: <<73>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '74'
    spare: true
    transcript: |
      Guess: <<74>>
      Correct!
  - name: generated
    item: give-up
    secret: '74'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 74.
  - name: generated
    item: hints
    secret: '75'
    ends: false
    spare: true
    transcript: |-
      Guess: <<45>>
      Too low.
      Guess: <<74>>
      Too low.
      Guess: <<76>>
      Too high.
      Guess: <<76>>
      Too high.
      Guess: <<45>>
      Too low.
      Guess: <<76>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '75'
    spare: true
    transcript: |
      Guess: <<75>>
      Correct!
  - name: generated
    item: give-up
    secret: '75'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 75.
  - name: generated
    item: hints
    secret: '76'
    ends: false
    spare: true
    transcript: |-
      Guess: <<46>>
      Too low.
      Guess: <<46>>
      Too low.
      Guess: <<46>>
      Too low.
      Guess: <<77>>
      Too high.
      Guess: <<46>>
      Too low.
      Guess: <<75>>
      Too low.
      Guess: <<46>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '76'
    spare: true
    transcript: |
      Guess: <<76>>
      Correct!
  - name: generated
    item: give-up
    secret: '76'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 76.
  - name: generated
    item: hints
    secret: '77'
    ends: false
    spare: true
    transcript: |-
      Guess: <<78>>
      Too high.
      Guess: <<47>>
      Too low.
      Guess: <<78>>
      Too high.
      Guess: <<47>>
      Too low.
      Guess: <<78>>
      Too high.
      Guess: <<78>>
      Too high.
      Guess: <<47>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '77'
    spare: true
    transcript: |
      Guess: <<77>>
      Correct!
  - name: generated
    item: give-up
    secret: '77'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 77.
  - name: generated
    item: hints
    secret: '78'
    ends: false
    spare: true
    transcript: |-
      Guess: <<48>>
      Too low.
      Guess: <<48>>
      Too low.
      Guess: <<79>>
      Too high.
      Guess: <<79>>
      Too high.
      Guess: <<77>>
      Too low.
      Guess: <<79>>
      Too high.
      Guess: <<77>>
      Too low.
      Guess: <<79>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '78'
    spare: true
    transcript: |
      Guess: <<78>>
      Correct!
  - name: generated
    item: give-up
    secret: '78'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 78.
  - name: generated
    item: hints
    secret: '79'
    ends: false
    spare: true
    transcript: |-
      Guess: <<49>>
      Too low.
      Guess: <<49>>
      Too low.
      Guess: <<80>>
      Too high.
      Guess: <<78>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '79'
    spare: true
    transcript: |
      Guess: <<79>>
      Correct!
  - name: generated
    item: give-up
    secret: '79'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 79.
  - name: generated
    item: hints
    secret: '80'
    ends: false
    spare: true
    transcript: |-
      Guess: <<81>>
      Too high.
      Guess: <<79>>
      Too low.
      Guess: <<50>>
      Too low.
      Guess: <<50>>
      Too low.
      Guess: <<81>>
      Too high.
      Guess: <<81>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '80'
    spare: true
    transcript: |
      Guess: <<80>>
      Correct!
  - name: generated
    item: give-up
    secret: '80'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 80.
  - name: generated
    item: hints
    secret: '81'
    ends: false
    spare: true
    transcript: |-
      Guess: <<51>>
      Too low.
      Guess: <<51>>
      Too low.
      Guess: <<82>>
      Too high.
      Guess: <<80>>
      Too low.
      Guess: <<82>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '81'
    spare: true
    transcript: |
      Guess: <<81>>
      Correct!
  - name: generated
    item: give-up
    secret: '81'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 81.
  - name: generated
    item: hints
    secret: '82'
    ends: false
    spare: true
    transcript: |-
      Guess: <<81>>
      Too low.
      Guess: <<52>>
      Too low.
      Guess: <<52>>
      Too low.
      Guess: <<81>>
      Too low.
      Guess: <<83>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '82'
    spare: true
    transcript: |
      Guess: <<82>>
      Correct!
  - name: generated
    item: give-up
    secret: '82'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 82.
  - name: generated
    item: hints
    secret: '83'
    ends: false
    spare: true
    transcript: |-
      Guess: <<82>>
      Too low.
      Guess: <<82>>
      Too low.
      Guess: <<84>>
      Too high.
      Guess: <<84>>
      Too high.
      Guess: <<53>>
      Too low.
      Guess: <<53>>
      Too low.
      Guess: <<53>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '83'
    spare: true
    transcript: |
      Guess: <<83>>
      Correct!
  - name: generated
    item: give-up
    secret: '83'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 83.
  - name: generated
    item: hints
    secret: '84'
    ends: false
    spare: true
    transcript: |-
      Guess: <<85>>
      Too high.
      Guess: <<85>>
      Too high.
      Guess: <<54>>
      Too low.
      Guess: <<54>>
      Too low.
      Guess: <<54>>
      Too low.
      Guess: <<83>>
      Too low.
      Guess: <<54>>
      Too low.
      Guess: <<83>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '84'
    spare: true
    transcript: |
      Guess: <<84>>
      Correct!
  - name: generated
    item: give-up
    secret: '84'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 84.
  - name: generated
    item: hints
    secret: '85'
    ends: false
    spare: true
    transcript: |-
      Guess: <<55>>
      Too low.
      Guess: <<86>>
      Too high.
      Guess: <<55>>
      Too low.
      Guess: <<55>>
      Too low.
      Guess: <<55>>
      Too low.
      Guess: <<84>>
      Too low.
      Guess: <<84>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '85'
    spare: true
    transcript: |
      Guess: <<85>>
      Correct!
  - name: generated
    item: give-up
    secret: '85'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 85.
  - name: generated
    item: hints
    secret: '86'
    ends: false
    spare: true
    transcript: |-
      Guess: <<56>>
      Too low.
      Guess: <<56>>
      Too low.
      Guess: <<85>>
      Too low.
      Guess: <<87>>
      Too high.
      Guess: <<56>>
      Too low.
      Guess: <<85>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '86'
    spare: true
    transcript: |
      Guess: <<86>>
      Correct!
  - name: generated
    item: give-up
    secret: '86'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 86.
  - name: generated
    item: hints
    secret: '87'
    ends: false
    spare: true
    transcript: |-
      Guess: <<57>>
      Too low.
      Guess: <<57>>
      Too low.
      Guess: <<57>>
      Too low.
      Guess: <<86>>
      Too low.
      Guess: <<86>>
      Too low.
      Guess: <<86>>
      Too low.
      Guess: <<88>>
      Too high.
      Guess: <<57>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '87'
    spare: true
    transcript: |
      Guess: <<87>>
      Correct!
  - name: generated
    item: give-up
    secret: '87'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 87.
  - name: generated
    item: hints
    secret: '88'
    ends: false
    spare: true
    transcript: |-
      Guess: <<89>>
      Too high.
      Guess: <<58>>
      Too low.
      Guess: <<58>>
      Too low.
      Guess: <<87>>
      Too low.
      Guess: <<87>>
      Too low.
      Guess: <<58>>
      Too low.
      Guess: <<58>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '88'
    spare: true
    transcript: |
      Guess: <<88>>
      Correct!
  - name: generated
    item: give-up
    secret: '88'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 88.
  - name: generated
    item: hints
    secret: '89'
    ends: false
    spare: true
    transcript: |-
      Guess: <<88>>
      Too low.
      Guess: <<90>>
      Too high.
      Guess: <<59>>
      Too low.
      Guess: <<59>>
      Too low.
      Guess: <<90>>
      Too high.
      Guess: <<90>>
      Too high.
      Guess: <<59>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '89'
    spare: true
    transcript: |
      Guess: <<89>>
      Correct!
  - name: generated
    item: give-up
    secret: '89'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 89.
  - name: generated
    item: hints
    secret: '90'
    ends: false
    spare: true
    transcript: |-
      Guess: <<60>>
      Too low.
      Guess: <<60>>
      Too low.
      Guess: <<89>>
      Too low.
      Guess: <<89>>
      Too low.
      Guess: <<89>>
      Too low.
      Guess: <<60>>
      Too low.
      Guess: <<91>>
      Too high.
      Guess: 
  - name: generated
    item: win
    secret: '90'
    spare: true
    transcript: |
      Guess: <<90>>
      Correct!
  - name: generated
    item: give-up
    secret: '90'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 90.
  - name: generated
    item: hints
    secret: '91'
    ends: false
    spare: true
    transcript: |-
      Guess: <<90>>
      Too low.
      Guess: <<92>>
      Too high.
      Guess: <<61>>
      Too low.
      Guess: <<61>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '91'
    spare: true
    transcript: |
      Guess: <<91>>
      Correct!
  - name: generated
    item: give-up
    secret: '91'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 91.
  - name: generated
    item: hints
    secret: '92'
    ends: false
    spare: true
    transcript: |-
      Guess: <<62>>
      Too low.
      Guess: <<91>>
      Too low.
      Guess: <<62>>
      Too low.
      Guess: <<62>>
      Too low.
      Guess: <<93>>
      Too high.
      Guess: <<91>>
      Too low.
      Guess: <<62>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '92'
    spare: true
    transcript: |
      Guess: <<92>>
      Correct!
  - name: generated
    item: give-up
    secret: '92'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 92.
  - name: generated
    item: hints
    secret: '93'
    ends: false
    spare: true
    transcript: |-
      Guess: <<92>>
      Too low.
      Guess: <<94>>
      Too high.
      Guess: <<63>>
      Too low.
      Guess: <<92>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '93'
    spare: true
    transcript: |
      Guess: <<93>>
      Correct!
  - name: generated
    item: give-up
    secret: '93'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 93.
  - name: generated
    item: hints
    secret: '94'
    ends: false
    spare: true
    transcript: |-
      Guess: <<95>>
      Too high.
      Guess: <<64>>
      Too low.
      Guess: <<64>>
      Too low.
      Guess: <<93>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '94'
    spare: true
    transcript: |
      Guess: <<94>>
      Correct!
  - name: generated
    item: give-up
    secret: '94'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 94.
  - name: generated
    item: hints
    secret: '95'
    ends: false
    spare: true
    transcript: |-
      Guess: <<65>>
      Too low.
      Guess: <<65>>
      Too low.
      Guess: <<96>>
      Too high.
      Guess: <<96>>
      Too high.
      Guess: <<96>>
      Too high.
      Guess: <<94>>
      Too low.
      Guess: <<65>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '95'
    spare: true
    transcript: |
      Guess: <<95>>
      Correct!
  - name: generated
    item: give-up
    secret: '95'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 95.
  - name: generated
    item: hints
    secret: '96'
    ends: false
    spare: true
    transcript: |-
      Guess: <<66>>
      Too low.
      Guess: <<66>>
      Too low.
      Guess: <<95>>
      Too low.
      Guess: <<66>>
      Too low.
      Guess: <<97>>
      Too high.
      Guess: <<66>>
      Too low.
      Guess: <<95>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '96'
    spare: true
    transcript: |
      Guess: <<96>>
      Correct!
  - name: generated
    item: give-up
    secret: '96'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 96.
  - name: generated
    item: hints
    secret: '97'
    ends: false
    spare: true
    transcript: |-
      Guess: <<67>>
      Too low.
      Guess: <<67>>
      Too low.
      Guess: <<96>>
      Too low.
      Guess: <<98>>
      Too high.
      Guess: <<96>>
      Too low.
      Guess: <<67>>
      Too low.
      Guess: <<67>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '97'
    spare: true
    transcript: |
      Guess: <<97>>
      Correct!
  - name: generated
    item: give-up
    secret: '97'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 97.
  - name: generated
    item: hints
    secret: '98'
    ends: false
    spare: true
    transcript: |-
      Guess: <<68>>
      Too low.
      Guess: <<99>>
      Too high.
      Guess: <<97>>
      Too low.
      Guess: <<97>>
      Too low.
      Guess: <<68>>
      Too low.
      Guess: <<68>>
      Too low.
      Guess: <<99>>
      Too high.
      Guess: <<68>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '98'
    spare: true
    transcript: |
      Guess: <<98>>
      Correct!
  - name: generated
    item: give-up
    secret: '98'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 98.
  - name: generated
    item: hints
    secret: '99'
    ends: false
    spare: true
    transcript: |-
      Guess: <<100>>
      Too high.
      Guess: <<69>>
      Too low.
      Guess: <<98>>
      Too low.
      Guess: <<69>>
      Too low.
      Guess: <<69>>
      Too low.
      Guess: <<69>>
      Too low.
      Guess: 
  - name: generated
    item: win
    secret: '99'
    spare: true
    transcript: |
      Guess: <<99>>
      Correct!
  - name: generated
    item: give-up
    secret: '99'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 99.
  - name: generated
    item: hints
    secret: '100'
    ends: false
    spare: true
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
    item: win
    secret: '100'
    spare: true
    transcript: |
      Guess: <<100>>
      Correct!
  - name: generated
    item: give-up
    secret: '100'
    spare: true
    transcript: |
      Guess: <<0>>
      The number was 100.
