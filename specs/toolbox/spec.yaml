# yaml-language-server: $schema=../spec.schema.json
# Four small functions. A program may have a main of its own, or none.
format: 1
name: toolbox
title: A toolbox of functions
languages: [c, cpp, python, java]
reference: ../../reference/toolbox/toolbox.py
recorded: recorded.yaml

rubric:
  - {id: compiles, title: The program compiles, check: compiles, gate: true}
  - {id: leap, title: "is_leap(year) says whether it is a leap year", points: 2}
  - {id: digits, title: "digit_sum(n) adds the digits, whatever the sign", points: 3}
  - {id: vowels, title: "count_vowels(text) counts a, e, i, o and u in either case", points: 3}
  - {id: countdown, title: "countdown(n) prints n down to 1, and then Go!", points: 2}
  - {id: memory, title: No crash and no access out of bounds (advice only), check: memory}

calls:
  - {item: leap, call: is_leap(2024), returns: true}
  - {item: leap, call: is_leap(1900), returns: false}
  - {item: leap, call: is_leap(2000), returns: true}
  - {item: leap, call: is_leap(year), given: {year: {range: [1600, 2400]}}}
  - {item: digits, call: digit_sum(120), returns: 3}
  - {item: digits, call: digit_sum(n), given: {n: {range: [-99999, 99999]}}}
  - {item: vowels, call: 'count_vowels("AEIOU, aeiou, y")', returns: 10}
  - {item: vowels, call: count_vowels(text), given: {text: {letters: "a-zA-Z ", length: [0, 12]}}}
  - {item: countdown, call: countdown(2), prints: "2\n1\nGo!\n"}
  - {item: countdown, call: countdown(n), given: {n: {range: [0, 12]}}, times: 6, same_output: true}
