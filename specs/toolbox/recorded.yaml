# Written by terminal-grader: `grader record SPEC --generated`.
format: 1
games: []

calls:
  - call: 'is_leap(year) #5d8d4a5c'
    given: '{"year": 1600}'
    returns: '["truth","1"]'
  - call: 'is_leap(year) #5d8d4a5c'
    given: '{"year": 1841}'
    returns: '["truth","0"]'
  - call: 'is_leap(year) #5d8d4a5c'
    given: '{"year": 2362}'
    returns: '["truth","0"]'
  - call: 'is_leap(year) #5d8d4a5c'
    given: '{"year": 2190}'
    returns: '["truth","0"]'
  - call: 'is_leap(year) #5d8d4a5c'
    given: '{"year": 1959}'
    returns: '["truth","0"]'
  - call: 'is_leap(year) #5d8d4a5c'
    given: '{"year": 1631}'
    returns: '["truth","0"]'
  - call: 'is_leap(year) #5d8d4a5c'
    given: '{"year": 1926}'
    returns: '["truth","0"]'
  - call: 'is_leap(year) #5d8d4a5c'
    given: '{"year": 1727}'
    returns: '["truth","0"]'
  - call: 'is_leap(year) #5d8d4a5c'
    given: '{"year": 2163}'
    returns: '["truth","0"]'
  - call: 'is_leap(year) #5d8d4a5c'
    given: '{"year": 2400}'
    returns: '["truth","1"]'
  - call: 'is_leap(year) #5d8d4a5c'
    given: '{"year": 1788}'
    returns: '["truth","1"]'
  - call: 'is_leap(year) #5d8d4a5c'
    given: '{"year": 2161}'
    returns: '["truth","0"]'
  - call: 'is_leap(year) #5d8d4a5c'
    given: '{"year": 2231}'
    returns: '["truth","0"]'
  - call: 'is_leap(year) #5d8d4a5c'
    given: '{"year": 1888}'
    returns: '["truth","1"]'
  - call: 'is_leap(year) #5d8d4a5c'
    given: '{"year": 2239}'
    returns: '["truth","0"]'
  - call: 'digit_sum(n) #34fe66d4'
    given: '{"n": 0}'
    returns: '["whole","0"]'
  - call: 'digit_sum(n) #34fe66d4'
    given: '{"n": -63988}'
    returns: '["whole","34"]'
  - call: 'digit_sum(n) #34fe66d4'
    given: '{"n": 99999}'
    returns: '["whole","45"]'
  - call: 'digit_sum(n) #34fe66d4'
    given: '{"n": 1}'
    returns: '["whole","1"]'
  - call: 'digit_sum(n) #34fe66d4'
    given: '{"n": -74911}'
    returns: '["whole","22"]'
  - call: 'digit_sum(n) #34fe66d4'
    given: '{"n": 43282}'
    returns: '["whole","19"]'
  - call: 'digit_sum(n) #34fe66d4'
    given: '{"n": -98962}'
    returns: '["whole","34"]'
  - call: 'digit_sum(n) #34fe66d4'
    given: '{"n": 50588}'
    returns: '["whole","26"]'
  - call: 'digit_sum(n) #34fe66d4'
    given: '{"n": -4046}'
    returns: '["whole","14"]'
  - call: 'digit_sum(n) #34fe66d4'
    given: '{"n": 62855}'
    returns: '["whole","26"]'
  - call: 'digit_sum(n) #34fe66d4'
    given: '{"n": -99999}'
    returns: '["whole","45"]'
  - call: 'digit_sum(n) #34fe66d4'
    given: '{"n": 41718}'
    returns: '["whole","21"]'
  - call: 'digit_sum(n) #34fe66d4'
    given: '{"n": -87704}'
    returns: '["whole","26"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": ""}'
    returns: '["whole","0"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "Z g NQbwnd "}'
    returns: '["whole","0"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "ekaqE"}'
    returns: '["whole","3"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "  aL"}'
    returns: '["whole","1"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "aaZJ"}'
    returns: '["whole","2"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "hGbBHWaaanM"}'
    returns: '["whole","3"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "jmx Xat c a"}'
    returns: '["whole","2"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "xx a bq "}'
    returns: '["whole","1"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "lRUaaq"}'
    returns: '["whole","3"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "zkLLa"}'
    returns: '["whole","1"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "ata"}'
    returns: '["whole","2"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "SaWryi d"}'
    returns: '["whole","2"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "  waLLIoeDT"}'
    returns: '["whole","4"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "kaO MH"}'
    returns: '["whole","2"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "m"}'
    returns: '["whole","0"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "u vWKViTaKW"}'
    returns: '["whole","3"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "DEfsXdaq"}'
    returns: '["whole","2"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "aaaVy mH"}'
    returns: '["whole","3"]'
  - call: 'count_vowels(text) #a666229d'
    given: '{"text": "aksaaa"}'
    returns: '["whole","4"]'
  - call: 'countdown(n) #e3625ca1'
    given: '{"n": 0}'
    prints:
      - |
        Go!
  - call: 'countdown(n) #e3625ca1'
    given: '{"n": 6}'
    prints:
      - |
        6
        5
        4
        3
        2
        1
        Go!
  - call: 'countdown(n) #e3625ca1'
    given: '{"n": 5}'
    prints:
      - |
        5
        4
        3
        2
        1
        Go!
  - call: 'countdown(n) #e3625ca1'
    given: '{"n": 3}'
    prints:
      - |
        3
        2
        1
        Go!
  - call: 'countdown(n) #e3625ca1'
    given: '{"n": 12}'
    prints:
      - |
        12
        11
        10
        9
        8
        7
        6
        5
        4
        3
        2
        1
        Go!
