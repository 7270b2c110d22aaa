"""The model answer to `toolbox`."""


def is_leap(year: int) -> bool:
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def digit_sum(n: int) -> int:
    return sum(map(int, str(abs(n))))


def count_vowels(text: str) -> int:
    return sum(letter in "aeiou" for letter in text.lower())


def countdown(n: int) -> None:
    for number in range(n, 0, -1):
        print(number)
    print("Go!")
