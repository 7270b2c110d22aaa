"""Hangman, nim and pig: each variant of a reference must lose exactly its own item."""

import pytest
from support import causes, failure, grade, item, not_passed, variant

SEED = "srand((unsigned int)time(NULL));"
WORD = "words[rand() % WORDS]"
AGAIN = 'printf("Already tried.\\n");'
LIVES = '"\\nLives: %d\\n", lives'
SHOWN = "putchar(tried[word[i] - 'a'] ? word[i] : '_');"
LOSE = '"You lose. The word was %s.\\n", word'
LEGAL = "take >= 1 && take <= 3 && take <= sticks"
CHOICE = "sticks % 4 == 0 ? 1 : sticks % 4"
TAKES = '"Computer takes %d.\\nSticks: %d\\n", take, sticks'
ILLEGAL = 'printf("Illegal move.\\n");'
ROLL = "die = rand() % 6 + 1;"
BUST = 'Turn lost.\\n");\n            total = 0;\n            turns++;'
HOLD = "score);\n            total = 0;"
WON = 'printf("You won in %d turns.\\n", turns);'
EXIT = "return EXIT_SUCCESS;"
AGAIN_ASKED = 'char c; printf("Once more? "); scanf(" %c", &c); if (c == \'y\') return main();'

# The items that are lost, the cause if one must be named, and the edits.
HANGMAN = {
    "scaled": ("", WORD, "words[(int)(rand() / (RAND_MAX + 1.0) * 8)]"),
    "own generator": ("", WORD, "words[(unsigned)time(0) * 2654435761u >> 29]"),
    "closing pause": ("", EXIT, "getchar(); getchar(); return 0;"),
    "seven words": ("word secret-range", WORD, "words[rand() % 7]"),
    "an unlisted word": ("word secret-range", '"lemon"', '"melon"'),
    "all words unlisted": ("word", WORD, '(rand() % 2 ? "tiger" : "zebra")'),
    "not seeded": ("word secret-not-seeded", SEED, ""),
    "slow seed": ("word secret-slow-seed", SEED, "srand(time(0) / 3600);"),
    "first place only": (
        "reveal first-place-only",
        SHOWN, "putchar(tried[word[i] - 'a'] && strchr(word, word[i]) == word + i ? word[i] : '_');",
    ),
    "dashes": ("reveal", ": '_');", ": '-');"),
    "the word is shown": ("reveal", SHOWN, "putchar(word[i]);"),
    "five lives": ("lives", "lives = 6", "lives = 5"),
    "a hit costs": ("lives always-costs", "strchr(word, letter) == NULL", "1"),
    "nothing costs": ("lives never-costs", "lives--;", ""),
    "lives shown one too low": ("lives", LIVES, LIVES + " - 1"),
    "lives never shown": ("lives", LIVES, '"\\n"'),
    "no repeats": ("repeat", "if (tried[letter - 'a']) {", "if (0) {"),
    "only hits repeat": ("repeat", "if (tried[letter - 'a']) {", "if (tried[letter - 'a'] && strchr(word, letter)) {"),
    "a repeat costs": ("repeat", AGAIN, AGAIN + "if (lives > 1) lives--;"),
    "a silent repeat": ("repeat", AGAIN, ""),
    "z is forgotten": ("repeat", "tried[letter - 'a'] = 1;", "tried[letter - 'a'] = letter != 'z';"),
    "repeats are limited": ("repeat", AGAIN, AGAIN + "static int n; if (++n == 200) return 0;"),
    "no win message": ("win", 'printf("You win!\\n");', ""),
    "wins one early": ("win", "hidden > 0 &&", "hidden > 1 &&", "hidden == 0", "hidden <= 1"),
    "plays on after a win": ("win", "hidden > 0 && ", ""),
    "both endings": ("lose", "} else {", "} {"),
    "names another word": ("lose", LOSE, LOSE + "s[0]"),
    "loses at one": ("lose", "lives > 0", "lives > 1"),
    "plays on below zero": ("lose", " && lives > 0", ""),
    "offers another game": ("win lose", EXIT, AGAIN_ASKED),
    "spaced letters": ("wording", SHOWN, SHOWN + "putchar(' ');"),
    "other labels": ("wording", "Word: ", "So far -> ", LIVES, '"\\nYou have %d tries left\\n", lives'),
    "hearts": ("wording", LIVES, '"\\n%.*s\\n", lives, "******"'),
    "its own labels, and words for losing": (
        "wording", "Word: ", "", "Letter: ", "> ",
        LOSE, '"Bad luck, it was %s\\n", word', "Lives: ", "Left = ",
    ),
    "on one line": ("wording", LIVES, '" Lives: %d\\n", lives'),
    "instructions": ("wording", SEED, SEED + 'puts("Guess the word: find every letter and You win! You have 6 lives.");'),
    "shows the word again": ("wording", AGAIN, AGAIN + "show(word, tried, lives);"),
    "asks for a name": ("wording", SEED, SEED + 'char s[50]; printf("Who plays? "); scanf("%49s", s);'),
    "says goodbye": ("wording", EXIT, 'puts("Bye");'),
    "goodbye, and no win message": ("win wording", EXIT, 'puts("Bye");', 'printf("You win!\\n");', ""),
    "own words, and a hit costs": ("lives wording", "Lives: ", "Left = ", "strchr(word, letter) == NULL", "1"),
    "a crash on z": ("reveal memory", "lives--;", "lives--; if (letter == 'z') abort();"),
}  # fmt: skip
NIM = {
    "random when lost": ("", "? 1 :", "? rand() % 3 + 1 :"),
    "20 sticks": ("count", "sticks = 21", "sticks = 20"),
    "no last count": ("count", 'sticks -= ask(sticks);\n        printf', "sticks -= ask(sticks); if (sticks) printf"),
    "the computer's move is not taken off": ("count", "sticks -= take;", "sticks -= 1;"),
    "more than are left": ("illegal takes-too-many", " && take <= sticks", "", "sticks == 0", "sticks <= 0", "? 1 :", "? 3 :"),
    "zero": ("illegal takes-none", "take >= 1", "take >= 0"),
    "negative": ("illegal", "take >= 1", "take != 0"),
    "four": ("illegal", "take <= 3", "take <= 4"),
    "anything": ("illegal", LEGAL, "1"),
    "the last stick is refused": ("illegal last-stick-refused", "take <= sticks", "take < sticks"),
    "a silent refusal": ("illegal", ILLEGAL, ""),
    "an illegal move is taken off": ("illegal", ILLEGAL, ILLEGAL + "return take;"),
    "an illegal move ends it": ("illegal", ILLEGAL, ILLEGAL + "exit(0);"),
    "takes none": ("computer", CHOICE, "sticks % 4"),
    "sometimes takes four": ("computer", "? 1 :", "? rand() % 4 + 1 :"),
    "does not say what it takes": ("computer", TAKES, '"Sticks: %d\\n", sticks'),
    "always takes one": ("strategy", CHOICE, "1"),
    "one slip at 7": ("strategy", CHOICE, f"sticks == 7 ? 1 : {CHOICE}"),
    "random": ("strategy", CHOICE, "rand() % (sticks < 3 ? sticks : 3) + 1"),
    "always names the computer": ("winner", "You win!", "Computer wins!"),
    "names both": ("winner", 'win!\\n");', 'win!\\nComputer wins!\\n");'),
    "names nobody": ("winner", 'printf("You win!\\n");', ""),
    "plays on": ("winner", 'wins!\\n");\n            break;', 'wins!\\n");'),
    "own words": ("wording", TAKES, '"I remove %d, leaving %d\\n", take, sticks', "Illegal move.", "Not allowed"),
    "a plural": ("wording", TAKES, '"Computer takes %d stick%s.\\nSticks: %d\\n", take, take > 1 ? "s" : "", sticks'),
    "an own winner": ("wording", "You win!", "Well played"),
    "the count again": ("wording", ILLEGAL, ILLEGAL + 'printf("Sticks: %d\\n", sticks);'),
    "a prompt with numbers": ("wording", "Take: ", "Take 1, 2 or 3: "),
    "own words, and no strategy": ("strategy wording", "Computer takes", "My move is", CHOICE, "1"),
}  # fmt: skip
PIG = {
    "an unused draw": ("", ROLL, "rand();" + ROLL),
    "seeds each roll": ("", ROLL, SEED + ROLL),
    "rounded": ("", ROLL, "die = (int)(rand() * 5.0 / RAND_MAX + 1.5);"),
    "keeps the last roll only": ("total", "total += die", "total = die"),
    "shows the total before": ("total", "die, total)", "die, total - die)"),
    "a 1 keeps the total": ("bust one-keeps-total", BUST, 'Turn lost.\\n"); turns++;'),
    "a 1 clears the score": ("bust one-clears-score", BUST, BUST + "score = 0;"),
    "a 1 is added": ("bust", "die == 1", "0"),
    "a 2 loses too": ("bust", "die == 1", "die <= 2", '1. Turn lost.\\n"', '%d. Turn lost.\\n", die'),
    "a hold keeps the total": ("hold", HOLD, "score);"),
    "a hold replaces the score": ("hold", "score += total", "score = total"),
    "30 is not enough": ("win goal-must-be-passed", "score < 30", "score <= 30"),
    "29 is enough": ("win", "score < 30", "score < 29"),
    "never won": ("win", "score < 30", "1"),
    "won on a roll": ("win", "score < 30", "score + total < 30"),
    "no win message": ("win", WON, ""),
    "lost turns uncounted": ("turns lost-turns-uncounted", BUST, 'Turn lost.\\n"); total = 0;'),
    "one turn too many": ("turns", "turns = 0", "turns = 1"),
    "0 to 5": ("die", "% 6 + 1", "% 6"),
    "1 to 5": ("die secret-range", "% 6 + 1", "% 5 + 1"),
    "1 to 7": ("die", "% 6 + 1", "% 7 + 1"),
    "2 to 7": ("die", "% 6 + 1", "% 6 + 2"),
    "not seeded": ("die secret-not-seeded", SEED, ""),
    "slow seed": ("die secret-slow-seed", SEED, "srand(time(0) / 3600);"),
    "one roll a turn": ("die draw-not-fresh", ROLL, "if (!total) " + ROLL),
    "one roll a game": ("die", ROLL, "", SEED, SEED + ROLL),
    "a singular": ("wording", WON, 'printf("You won in %d turn%s.\\n", turns, turns == 1 ? "" : "s");'),
    "two lines": ("wording", ". Turn", ".\\nTurn"),
    "own words": ("wording", "You rolled %d. Turn total: %d", "Die %d, sum %d", "You rolled 1. Turn lost.", "Die 1, oops", "Score", "Bank"),
    "a pause at the end": ("wording", EXIT, 'printf("Enter closes this"); getchar(); getchar();'),
}  # fmt: skip
GAMES = {"hangman": HANGMAN, "nim": NIM, "pig": PIG}


def play(game, name):
    return grade(game, variant(game, *GAMES[game][name][1:]), "main.c")


@pytest.mark.slow_but_one_in(8)
@pytest.mark.parametrize(("game", "name"), [(game, name) for game in GAMES for name in GAMES[game]])
def test_one_mistake_costs_one_item(game, name):
    student, told = play(game, name), set(GAMES[game][name][0].split())
    lost = told & {one.id for one in student.items}
    assert not_passed(student) == dict.fromkeys(lost, "fail")
    assert told - lost <= causes(student)


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize(
    ("game", "name", "lost", "moves"),
    [
        ("hangman", "five lives", "lives", 0),
        ("hangman", "z is forgotten", "repeat", 2),
        ("hangman", "no win message", "win", 3),
        ("nim", "zero", "illegal", 1),
        ("nim", "names nobody", "winner", 6),
        ("pig", "a 1 keeps the total", "bust", 3),
    ],
)
def test_the_game_shown_is_the_shortest(game, name, lost, moves):
    assert len(failure(play(game, name), lost).example.moves) == moves


def test_a_cause_is_not_named_unless_it_predicts_every_reply():
    nearly = "strchr(word, letter) == NULL", "letter != 'w'"
    student = grade("hangman", variant("hangman", *nearly), "main.c")
    assert (not_passed(student), causes(student)) == ({"lives": "fail"}, set())


def test_an_ending_that_a_charged_mistake_hides_says_so():
    assert (
        item(play("hangman", "nothing costs"), "lose").detail
        == 'No game reaches it, because of "lives".'
    )


def test_words_that_fit_no_message_go_to_the_instructor():
    source = variant("nim", "You win!", "Well played", "Computer wins!", "I won")
    student = grade("nim", source, "nim.c")
    asked = {(one.question.printed, one.question.due) for one in item(student, "winner").questions}
    assert not_passed(student) == {"winner": "skip", "wording": "fail"}
    assert asked == {("Well played", "You win!"), ("I won", "Computer wins!")}


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize("game", GAMES)
def test_a_program_that_says_nothing_earns_nothing(game):
    for source in "int main() {}", "#include <stdio.h>\nint main() { while (getchar() != EOF); }":
        assert grade(game, source, "main.c").score == 0
