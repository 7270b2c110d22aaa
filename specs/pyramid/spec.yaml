# yaml-language-server: $schema=../spec.schema.json
# A pyramid of a height from 1 to 8. Any other number is asked for again.
format: 1
name: pyramid
title: Pyramid
languages: [c, cpp, python, java]
reference: ../../reference/pyramid/pyramid.c
recorded: recorded.yaml

rubric:
  - {id: compiles, title: The program compiles, check: compiles, gate: true}
  - {id: shape, title: The pyramid has the right shape, points: 6}
  - {id: asks-again, title: A height outside 1 to 8 is asked for again, points: 3}
  - {id: wording, title: The wording is exact, check: wording, points: 1}

games:
  - name: sample run
    item: shape
    transcript: |
      Height: <<3>>
        #
       ###
      #####

generate:
  - item: shape
    inputs:
      - range: [1, 8]
  # These stop before a good height, so that a wrong shape does not cost this item too.
  - item: asks-again
    inputs:
      - repeat: [1, 4]
        choice: [{range: [-9, 0]}, {range: [9, 99]}]
