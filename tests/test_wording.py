"""Answer or wording: a right program's games make the spec, and an edit of it is graded."""

import re

import pytest
import recorded
import yaml
from support import cli, failure, grade, not_passed, write, write_spec

import grader
from grader.checks.transcripts.comparer import Comparer
from grader.checks.transcripts.plan import GamePlan
from grader.errors import SpecError
from grader.output.wording.fixed_text import FixedText
from grader.output.wording.judge import WordingJudge
from grader.run.transcript import Game
from grader.spec.script import Script, write_script

HANGMAN = """
word, found, lives = input("Secret: "), "", 2
while lives and set(word) - set(found):
    letter = input("Letter: ")
    found, lives = found + letter, lives - (letter not in word)
    print("Word:", "".join(c if c in found else "_" for c in word))
print("You win!" if lives else f"You lose. The word was {word}.")
"""
MENU = """
total = 0
while (choice := input("1. Add\\n2. Take\\n3. Stop\\nChoice: ")) != "3":
    if choice == "1":
        total += int(input("Amount: "))
        print("Total:", total)
    elif choice == "2" and (n := int(input("Amount: "))) <= total:
        total -= n
        print("Total:", total, end="\\n")
    elif choice == "2":
        print("Not enough.")
print("Goodbye.")
"""
# A right program, and the lines typed in each of its games.
PROGRAMS = {
    "day": ('print(["Monday", "Tuesday", "Wednesday", "Thursday"][int(input("Day: "))])', "1|3|0"),
    "hangman": (HANGMAN, "apple,p,a,l,e|apple,p,x,y|kiwi,i,z,q|fig,f,i,g"),
    "owed": ('d = int(input("Paid: ")) - 15\nprint(f"Left: {\'-\' * (d < 0)}${abs(d)}.50")', "10|7"),
    "compare": ('a, b = input("Two: ").split()\nprint(a, "<" if a < b else ">", b)', "3 5|1 2"),
    "shout": ('print("Loud:", input("Text: ").upper())', "hello|good day"),
    "cipher": ('print("Cipher:", "".join(chr(ord(c) + 1) if c.isalpha() else c for c in input("Text: ")))', "hello, you!|pretty"),
    "area": ('n = int(input("Side: "))\nprint("Area:", n * n)\nprint("Edge:", 4 * n)\nprint("Bye")', "3|7|5"),
    "one game": ('print("Twice is", 2 * int(input("n? ")))', "5"),
    "prime": ('n = int(input("N: "))\nprint(n, "is prime" if n in (7, 11, 13) else "is not prime")', "7|11|13|8"),
    "all prime": ('n = int(input("N: "))\nprint(n, "is prime")', "7|11|13"),
    "checksum": ('n = input("Card: ")\nprint(f"Checksum {sum(map(int, n))}: Valid")', "19|992"),
    "month": ('n = int(input("Month: "))\nprint("Valid" if 0 < n < 13 else "Invalid")', "3|12|13|0"),
    "advice": ('while (n := int(input("Guess: "))) != 42:\n    print("Too low." if n < 42 else "Too high.")\nprint("Correct!")', "10,90,42|41,43,42"),
    "palindrome": ('w = input("Word: ")\nprint("Palindrome" if w == w[::-1] else "Not a palindrome")', "noon|level|moon|lever"),
    "degrees": ('c = float(input("C: "))\nprint(c, "C is", c * 1.8 + 32, "F")', "0|100"),
    "price": ('print(f"Pay ${2 * int(input())}")', "4"),
    "all yes": ('input("Year: ")\nprint("yes")', "4|8"),
    "profit": ('n = int(input("N: "))\nprint("Profit:" if n > 0 else "Loss:", abs(n))', "5|7|9|-2|-3"),
    "grade": ('n = int(input("Mark: "))\nprint("You get an", "ABC"[n], "grade")', "0|1|2"),
    "rows": ('for r in range(1, int(input("Rows: ")) + 1):\n    print("#" * r)', "2|3"),
    "triangle": ('n = int(input("Rows: "))\nfor r in range(1, n + 1):\n    print(" " * (n - r) + " ".join("1" * r))', "2|3"),
    "list": ('print("Numbers:", *range(1, int(input("N: ")) + 1))', "2|4"),
    "bits": ('print("Bits:", format(int(input("N: ")), "04b"))', "2|5"),
    "again": ('for _ in range(int(input("N: "))):\n    print("Hello")', "2|3"),
    "menu": (MENU, "1,5,3|1,7,2,3,3|1,9,2,1,3|2,4,3|2,6,3|4,3"),
    "lines": ('print("Give a number.")\na = int(input())\nprint("Give another.")\nprint("Sum =", a + int(input()))', "1,2|3,5"),
    "long": ('for n in range(int(input("N: "))):\n    print("Square of", n, "is", n * n)', "300|200"),
    "max": ('a, b = int(input("a? ")), int(input("b? "))\nprint("Max:", max(a, b))', "3,5|9,2"),
    "sum": ('a, b = int(input("First number: ")), int(input("Second number: "))\nprint("Sum:", a + b)', "2,3|0,5|7,7"),
    "table": ('n = int(input("N: "))\nfor k in 1, 2, 3:\n    print(n, "x", k, "=", n * k)', "3|7"),
    "masked prompt": ('w = input("Secret: ")\ninput(f"Unscramble {w[::-1].upper()}: ")\nprint("Thanks")', "kiwi,a|lemon,b"),
}  # fmt: skip
WORDING, ANSWER, DOUBT = "wording", "answer", "cannot tell"
EDITS = [
    ("day", '"Thursday"', '"Tuesday"', ANSWER),
    ("day", '"Thursday"', '"Thirsday"', DOUBT),
    ("day", '"Thursday"', '"thursday."', WORDING),
    ("day", '"Tuesday"', '"Tuesday\\nWednesday"', DOUBT),
    ("day", "print([", 'print("It is", [', DOUBT),
    ("day", "print([", 'print("Day:", [', WORDING),
    ("day", "))])", '))])\nprint("Have a nice day")', WORDING),
    ("hangman", 'if c in found else "_" for c in word', 'if c in found and word.index(c) == i else "_" for i, c in enumerate(word)', ANSWER),
    ("hangman", "word was", "word is", WORDING),
    ("hangman", "was {word}", "was {found}", ANSWER),
    ("hangman", "You lose.", "You win!", ANSWER),
    ("hangman", '"Word:"', '"So far"', WORDING),
    ("hangman", "Letter: ", "Guess a letter (a-z): ", WORDING),
    ("owed", "(d < 0)", "0", ANSWER),
    ("price", "$", "", DOUBT),
    ("owed", "Left:", "You have", WORDING),
    ("owed", ".50", ".5", WORDING),
    ("compare", '"<" if', '">" if', ANSWER),
    ("shout", ".upper()", "", ANSWER),
    ("shout", ".upper()", '.upper().replace(" ", "")', ANSWER),
    ("shout", "Loud:", "LOUD -", WORDING),
    ("cipher", "+ 1", "+ 1 + (c == 'y')", ANSWER),
    ("cipher", "else c", "else c.strip('!')", ANSWER),
    ("cipher", "else c", "else c.strip(',')", ANSWER),
    ("cipher", "Cipher:", "Encrypted text:", WORDING),
    ("area", "Area:", "Aera:", WORDING),
    ("area", '"Area:", n * n', 'n * n, "is the area"', DOUBT),
    ("area", "n * n)", 'n * n, "square metres")', WORDING),
    ("area", "Area:", "Area =", WORDING),
    ("area", 'print("Bye")', "", DOUBT),
    ("area", 'print("Bye")', 'print("-----")\nprint("Bye")', WORDING),
    ("area", 'print("Area', 'print("You typed", n)\nprint("Area', WORDING),
    ("area", 'print("Bye")', 'print("Area:", n + n)\nprint("Bye")', ANSWER),
    ("area", "n * n)", "n * n, 0)", ANSWER),
    ("area", "n * n)", "-n * n)", ANSWER),
    ("area", "Area:", "Edge:", ANSWER),
    ("area", 'input("Side: ")', '(input(), print("Side: ", end=""))[0]', WORDING),
    ("one game", "Twice", "Half", DOUBT),
    ("one game", "Twice is", "twice is:", WORDING),
    ("prime", "(7, 11, 13)", "()", ANSWER),
    ("prime", '"is not prime"', '"is prime"', ANSWER),
    ("prime", "prime", "a prime number", DOUBT),
    ("all prime", '"is prime"', '"is prime" if n < 13 else "is composite"', DOUBT),
    ("all prime", "is prime", "is composite", DOUBT),
    ("prime", '"is not prime"', '"is composite"', WORDING),
    ("prime", 'n, "is prime" if n in (7, 11, 13) else "is not prime"', '"Yes" if n in (7, 11, 13) else "No"', DOUBT),
    ("checksum", "Valid", "Invalid", DOUBT),
    ("checksum", "Valid", "Not valid", DOUBT),
    ("checksum", "Checksum", "Sum", WORDING),
    ("checksum", "Valid", "Valid. Thank you.", WORDING),
    ("month", '"Valid"', '"Fine"', WORDING),
    ("month", '"Valid"', "str(None)", DOUBT),
    ("month", '"Valid" if 0 < n < 13 else "Invalid"', '"not valid" if 0 < n < 13 else "is valid"', DOUBT),
    ("month", '"Valid" if 0 < n < 13 else "Invalid"', '"Done"', ANSWER),
    ("month", '"Valid" if 0 < n < 13 else "Invalid"', "0 < n < 13", DOUBT),
    ("month", '"Valid"', '"Sorry, invalid"', ANSWER),
    ("month", '"Valid"', '("Valid" if n < 12 else "December")', DOUBT),
    ("advice", "Too low.", "Too small!", WORDING),
    ("advice", "Too low.", "That is too low.", DOUBT),
    ("advice", "Too low.", "Far too high!", DOUBT),
    ("advice", "Correct!", "Incorrect!", DOUBT),
    ("advice", "Too low.", "Toolow", WORDING),
    ("month", '"Valid"', '"Not valid"', DOUBT),
    ("month", '"Invalid"', '"Valid month"', DOUBT),
    ("grade", '"ABC"[n]', '"ABC"[n] + "-"', ANSWER),
    ("palindrome", "Not a", "Not", DOUBT),
    ("palindrome", "\n", '\nprint("You entered:", w)\n', WORDING),
    ("palindrome", "\n", '\nprint("Backwards:", w[::-1])\n', DOUBT),
    ("degrees", 'c, "C is", c * 1.8 + 32, "F"', '"Fahrenheit:", c * 1.8 + 32', DOUBT),
    ("area", "n * n)", 'f"{n * n}. Half of it: {n * n / 2}")', DOUBT),
    ("advice", 'Too low." if n < 42 else "Too high.', 'Higher" if n < 42 else "Lower', DOUBT),
    ("advice", 'Too low." if n < 42 else "Too high.', 'No.\\nHigher" if n < 42 else "No.\\nLower', DOUBT),
    ("advice", 'Too low." if n < 42 else "Too high.', 'Wrong" if n < 42 else "Wrong', ANSWER),
    ("advice", "Too low.", "", ANSWER),
    ("advice", "Correct!", "Correct! That was quick.", WORDING),
    ("advice", '"Guess: "))) != 42:\n    print("Too low."', '"1 to 99? "))) != 42:\n    print("Too small"', WORDING),
    ("advice", '"Guess: "))) != 42:\n    print("Too low."', '"Your try? "))) != 42:\n    print(""', ANSWER),
    ("area", 'n * n)\nprint("Edge:", 4 * n)', 'n * n, "inside, and", 4 * n, "around")', DOUBT),
    ("profit", '"Profit:" if n > 0 else "Loss:"', '"Deficit:" if n > 0 else "Gain:"', DOUBT),
    ("all yes", "yes", "no", DOUBT),
    ("profit", "Loss:", "Profit:", ANSWER),
    ("profit", '"Profit:" if n > 0 else "Loss:"', '"Result:"', ANSWER),
    ("profit", "Profit:", "Proffit:", WORDING),
    ("grade", "get an", "get a", WORDING),
    ("grade", "ABC", "ABB", ANSWER),
    ("grade", "ABC", "abc", ANSWER),
    ("rows", "range(1,", "range(2,", ANSWER),
    ("rows", "+ 1)", "+ 2)", ANSWER),
    ("rows", '"#"', '"*"', ANSWER),
    ("triangle", '" " * (n - r) + ', "", ANSWER),
    ("triangle", '"1" * r))', '"1" * r), end=" ")', ANSWER),
    ("list", "range(1,", "range(0,", ANSWER),
    ("list", "+ 1))", '+ 1), sep=", ")', WORDING),
    ("bits", "04b", "b", ANSWER),
    ("again", '")))', '")) - 1)', ANSWER),
    ("again", '")))', '")) + 1)', ANSWER),
    ("menu", "2. Take", "2) Withdraw", WORDING),
    ("menu", "Amount: ", "How much? ", WORDING),
    ("menu", '"Total:", total, end', '"Totl:", total, end', WORDING),
    ("menu", 'print("Total:", total)', 'print("Added.")\n        print("Total:", total)', WORDING),
    ("menu", 'print("Not enough.")', "pass", ANSWER),
    ("menu", 'print("Not enough.")', 'print("Not enough.\\nTotal:", total - n)', ANSWER),
    ("menu", 'enough.")', 'enough.")\n    else:\n        print("No such choice.")', WORDING),
    ("menu", "Goodbye.", "goodbye", WORDING),
    ("lines", "Give another.", "And the second", WORDING),
    ("lines", "Sum =", "Sum:", WORDING),
    ("lines", "a + int", "a * int", ANSWER),
    ("long", "Square", "Sqare", WORDING),
    ("long", "n * n", "n * n + (n == 250)", ANSWER),
    ("masked prompt", "[::-1]", "[::-2]", ANSWER),
    ("masked prompt", "Unscramble", "Solve", WORDING),
    ("sum", '"Sum:"', '"The sum of", a, "and", b, "is"', WORDING),
    ("sum", '"Sum:"', 'a, "+", b, "="', WORDING),
    ("sum", '"Sum:", a + b', 'f"{a}+{b}={a + b}"', WORDING),
    ("sum", '"Sum:", a + b', 'a, "+", b, "=", a * b', ANSWER),
    ("sum", '"Sum:", a + b', '"Sum:", a + b, b', ANSWER),
    ("sum", "Sum:", "Sum ->", WORDING),
    ("sum", "Second number", "Number 2", WORDING),
    ("sum", "Second number", "2nd number", WORDING),
    ("sum", "First number", "A number (1-100)", WORDING),
    ("max", '"Max:"', '"The larger of", a, "and", b, "is"', WORDING),
    ("max", '"Max:", max', '"The larger of", a, "and", b, "is", min', DOUBT),
    ("max", '"Max:", max(a, b)', 'a, "is larger than", b', DOUBT),
    ("table", '"x"', '"X"', DOUBT),
    ("table", '"x"', '"times"', DOUBT),
    ("table", '"x"', '"+"', ANSWER),
    ("list", "+ 1))", "+ 1), 2)", ANSWER),
    ("menu", 'print("Total:", total)', 'print("Total:", total)\n        print("Goodbye.")', ANSWER),
]  # fmt: skip
RUBRIC = [{"id": ANSWER, "points": 9}, {"id": WORDING, "check": "wording", "points": 1}]


def transcript(source, moves):
    played = recorded.play(source, Game(tuple(moves)))
    return write_script(Script(played.moves, tuple(map(bytes.decode, played.outputs))))


def spec_with(folder, games, **more):
    games = [{"name": f"game {n}", "item": ANSWER, **game} for n, game in enumerate(games)]
    spec = {"format": 1, "name": "case", "language": "python", "rubric": RUBRIC, "games": games}
    return write_spec(folder, yaml.dump(spec | more))


def spec_for(folder, name):
    source, games = PROGRAMS[name]
    played = [transcript(source, re.split(",(?! )", game)) for game in games.split("|")]
    return spec_with(folder, [{"transcript": text} for text in played])


def is_eliminated(fault):
    return fault.question is not None and fault.question.is_eliminated


def cost(spec, source):
    """What a script loses by its transcripts. No process is started."""
    plan = GamePlan(grader.load_spec(spec), None)
    games = [(test, recorded.play(source, test.game)) for test in plan.scripted]
    said = [one for test, game in games for one in test.turns_in(game)]
    fixed = FixedText([source])
    comparer = Comparer(plan.assignment.spec, WordingJudge(plan.key, fixed, said), fixed, list)
    faults = [fault for test, game in games for fault in comparer.faults(test, game)]
    if own := [fault for fault in faults if fault.check == ANSWER and not is_eliminated(fault)]:
        return DOUBT if all(fault.question for fault in own) else ANSWER
    return WORDING if faults else None


@pytest.mark.parametrize(("name", "old", "new", "lost"), EDITS)
def test_an_edit_costs_the_item_that_the_evidence_points_to(name, old, new, lost, tmp_path):
    source = PROGRAMS[name][0]
    assert old in source
    assert cost(spec_for(tmp_path, name), source.replace(old, new)) == lost


@pytest.mark.parametrize("says", ['"is not"', '"is"', '"is" if w == w[::-1] else "is no"'])
def test_a_marked_answer_is_not_found_inside_its_opposite(says, tmp_path):
    games = [
        {"transcript": f"Word: <<{word}>>\nThat [[{answer}]] a palindrome\n"}
        for word, answer in [("noon", "is"), ("anna", "is"), ("moon", "is not")]
    ]
    source = f'w = input("Word: ")\nprint("That", {says}, "a palindrome")'
    assert cost(spec_with(tmp_path, games, **MARKS), source) in (ANSWER, DOUBT)


def test_a_wrong_value_under_the_right_label_keeps_the_wording(tmp_path):
    source = PROGRAMS["area"][0].replace("n * n", "n")
    assert not_passed(grade(spec_for(tmp_path, "area"), source, "a.py")) == {ANSWER: "fail"}


@pytest.mark.parametrize(
    ("printed", "lost"),
    [
        ('"Type three integers >", m, "is the median"', WORDING),
        ('"Type 3 numbers >", m, "is less than", m + 9, "\\n", m, "is the median"', WORDING),
        ('"Type numbers (1-100) >", m, "is the median"', WORDING),
        ('"Type 3 numbers >", 3, "is the median"', ANSWER),
        ('"Type", m, "numbers >", m, "is the median"', ANSWER),
    ],
)
def test_a_number_in_a_piped_prompt_is_wording(printed, lost, tmp_path):
    games = [{"input_file": f"{n}.in", "output_file": f"{n}.out"} for n in (3, 5, 8)]
    for n in 3, 5, 8:
        write(tmp_path / f"spec/{n}.in", str(n))
        write(tmp_path / f"spec/{n}.out", f"Type 3 numbers > {n} is the median\n")
    found = cost(spec_with(tmp_path, games), f"m = int(input())\nprint({printed})")
    assert found == lost or (found, lost) == (DOUBT, ANSWER)


@pytest.mark.parametrize(
    ("passed", "failed", "lost"),
    [
        ("Mark > You have an A grade", "Mark > ", ANSWER),
        ("Your mark > You have an A grade", "Your mark > ", ANSWER),
        ("Mark > You hav an A grade", "Mark > You hav", DOUBT),
        ("Mark > You have an A grade", "Mark > You have not passed", WORDING),
        ("Mark > You have a A grade", "Mark > You have failed the course", WORDING),
    ],
)
def test_a_piped_prompt_does_not_stand_for_a_missing_message(passed, failed, lost, tmp_path):
    due = {1: "failed the course", 2: "failed the course", 7: "an B grade", 9: "an A grade"}
    games = [{"input": f"{n}\n", "output": f"Mark > You have {due[n]}\n"} for n in due]
    source = f'n = int(input())\nprint("{failed}" if n < 5 else "{passed}" if n > 8 else "{passed.replace("A", "B")}")'
    assert cost(spec_with(tmp_path, games), source) == lost


def test_a_late_prompt_is_named(tmp_path):
    source = (
        'import sys\nsys.stdout.write("n? ")\nn = int(open(0).readline())\nprint("Twice is", 2 * n)'
    )
    student = grade(spec_for(tmp_path, "one game"), source, "a.py")
    assert not_passed(student) == {WORDING: "fail"}
    assert failure(student, WORDING).cause.id == "prompt-late"


MARKS = {"answer_marks": ["[[", "]]"]}


@pytest.mark.parametrize(
    ("expected", "printed", "lost"),
    [
        ("Twice is [[10]]", "Twice is 10", None),
        ("Twice is [[10]]", "Doubled: 10", WORDING),
        ("Twice is [[10]]", "Twice is 10.0", ANSWER),
        ("Twice is [[10]]", "Twice is 10 12", ANSWER),
        ("Twice is [[10]]", "Twice is 10\\nTwice is 12", ANSWER),
        ("Say [[HI THERE!]]", "Say HI THERE", ANSWER),
        ("Say [[HI]]", "Say hi", ANSWER),
        ("List [[[1, 2]]]", "List [1, 2]", None),
        ("List [[[1, 2]]]", "Got [1, 2]", WORDING),
        ("List [[[1, 2]]]", "List [1,2]", ANSWER),
        ("Give 3 numbers > [[6]] wins", "Give three numbers: 6 is best", WORDING),
    ],
)
def test_the_author_can_mark_the_answer(expected, printed, lost, tmp_path):
    write(tmp_path / "spec/a.in", "5\n")
    write(tmp_path / "spec/a.out", expected)
    for game in (
        {"input_file": "a.in", "output_file": "a.out"},
        {"transcript": f"<<5>>\n{expected}"},
    ):
        found = cost(spec_with(tmp_path, [game], **MARKS), f'input()\nprint("{printed}")')
        assert found == lost or (found, lost) == (DOUBT, ANSWER)


def test_marks_reach_generated_games_written_files_and_the_students_copy(tmp_path):
    right = 'n = int(input("n? "))\nopen("o.txt", "w").write(f"Got {n}")\nprint("Result: small" if n < 99 else 0)'
    write(tmp_path / "spec/right.py", right)
    game = {"transcript": "n? <<5>>\nResult: [[small]]\n", "expect_files": {"o.txt": "Got [[5]]"}}
    generate = [{"item": ANSWER, "games": 4, "inputs": [{"range": [1, 50]}]}]
    spec = spec_with(tmp_path, [game], reference="right.py", generate=generate, **MARKS)
    assert cli("publish", spec, tmp_path / "copy").returncode == 0
    for one in spec, tmp_path / "copy":
        assert not_passed(
            grade(one, right.replace("Result:", "Size:").replace("Got", "Had"), "a.py")
        ) == {WORDING: "fail"}
        assert not_passed(grade(one, right.replace("small", "big"), "a.py")) == {ANSWER: "fail"}


def test_without_marks_brackets_are_ordinary_output(tmp_path):
    spec = spec_with(tmp_path, [{"transcript": "[[1, 2]]\n"}])
    assert grade(spec, "print([[1, 2]])", "a.py").score == 10
    assert grade(spec, 'print("1, 2")', "a.py").score <= 1


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (MARKS, r'spec.yaml:\d+: in "transcript", each "\[\[" needs its'),
        ({"answer_marks": ["[["]}, "what opens an answer and what closes it"),
        ({"answer_marks": ["<<", ">>"]}, "kept for typed text"),
        (MARKS | {"rubric": RUBRIC[:1]}, 'add an item with "check: wording"'),
    ],
)
def test_marks_that_cannot_work_are_refused(more, message, tmp_path):
    with pytest.raises(SpecError, match=message):
        grader.load_spec(spec_with(tmp_path, [{"transcript": "a [[1\n"}], **more))
