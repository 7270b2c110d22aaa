"""Words that the grader cannot judge: one question for the class, and what each answer does."""

import csv
import html
import re

import pytest
import yaml
from courses import marking
from playwright.sync_api import expect
from support import cli, grade, not_passed, students_in, write, write_spec

import grader
from grader.errors import SpecError

ADVICE = {
    "format": 1,
    "name": "advice",
    "language": "python",
    "rubric": [{"id": "advice", "points": 4}, {"id": "wording", "check": "wording", "points": 1}],
    "games": [
        {"name": f"guess {n}", "item": "advice", "transcript": f"Guess: <<{n}>>\nToo {word}.\n"}
        for n, word in [(10, "low"), (90, "high"), (41, "low"), (43, "high")]
    ],
}


def program(low, high):
    return f'print("{low}" if int(input("Guess: ")) < 42 else "{high}")\n'


def spec_in(folder, **more):
    return write_spec(folder, yaml.dump(ADVICE | more, allow_unicode=True))


@pytest.fixture
def course(tmp_path):
    for name, words in {
        "exact": ("Too low.", "Too high."),
        "own": ("Too small!", "Too big!"),
        "shouts": ("TOO SMALL", "TOO BIG"),
        "swapped": ("Too big!", "Too small!"),
    }.items():
        write(tmp_path / f"class/{name}.py", program(*words))
    return tmp_path


def scores(results):
    return {one.id: (one.score, one.is_final) for one in results.students}


def spec_lines(page):
    return [html.unescape(one) for one in re.findall(r'<code class="command">(.*?)<', page)]


def test_a_class_raises_one_question_for_each_text_and_one_line_settles_it(course):
    first = grader.grade(spec_in(course), course / "class", course / "out")
    waiting = dict.fromkeys(["own", "shouts", "swapped"], (0, False))
    assert scores(first) == {"exact": (5, True)} | waiting
    page = (course / "out/index.html").read_text()
    assert "2 open questions" in page
    with (course / "out/grades.csv").open(encoding="utf-8-sig") as file:
        assert "a decision on advice" in [*csv.DictReader(file)][1].values()

    right = [
        one
        for one in spec_lines(page)
        if re.search(r"small.*: {means.*low|big.*: {means.*high", one, re.I)
    ]
    meanings = yaml.safe_load("\n".join(right))
    assert len(meanings) == 2
    second = grader.grade(spec_in(course, meanings=meanings), course / "class", course / "out")
    assert second.run.from_cache == 4
    assert scores(second) == {
        "exact": (5, True),
        "own": (4, True),
        "shouts": (4, True),
        "swapped": (1, True),
    }
    assert "0 open questions" in (course / "out/index.html").read_text()


def test_markers_answer_for_everyone_and_a_disagreement_stays_open(course):
    spec = spec_in(course)
    grader.grade(spec, course / "class", course / "out")
    answers = 'format: 1\nmeanings:\n  Too small: {means: Too low}\n  too big: {means: "%s"}\n'
    write(course / "out/marks/ana.yaml", answers % "Too high.")
    assert scores(grader.grade(spec, course / "class", course / "out"))["own"] == (4, True)
    write(course / "out/marks/ben.yaml", answers % "Too low.")
    assert scores(grader.grade(spec, course / "class", course / "out"))["own"] == (0, False)
    assert "marks/ana.yaml and marks/ben.yaml disagree" in (course / "out/index.html").read_text()


def test_one_click_on_the_marking_page_answers_for_the_class_and_can_be_undone(course, page):
    grader.grade(spec_in(course), course / "class", course / "out")
    with marking(course / "out", "ann") as link:
        page.goto(link)
        expect(page.locator("#left")).to_have_text("3 of 4 left")
        for text, meaning in ("too small", "Too low."), ("too big", "Too high."):
            question = page.locator(".question", has_text=f"What does {text}")
            question.get_by_role("button", name=f"It means {meaning}").click()
            expect(question).to_contain_text("by marks/ann.yaml")
        expect(page.locator("#left")).to_have_text("0 of 4 left")
        page.keyboard.press("u")
        expect(page.locator("#left")).to_have_text("2 of 4 left")
        question.get_by_role("button", name="It is a wrong answer").click()
        expect(page.locator("#left")).to_have_text("0 of 4 left")
    found = {name: one["score"] for name, one in students_in(course / "out").items()}
    assert found == {"exact": 5, "own": 0, "shouts": 0, "swapped": 1}


def test_the_best_attempt_waits_for_the_answers(tmp_path):
    write(tmp_path / "class/1-5 - Al - Mar 3, 2031 900 AM/a.py", program("Down", "Up"))
    rubric = [ADVICE["rubric"][0]]
    more = {
        "attempt": "best",
        "free_wording": True,
        "rubric": [*rubric, {"id": "c", "points": 1, "rules": {"ban_constructs": ["for"]}}],
    }
    write(
        tmp_path / "class/1-5 - Al - Mar 2, 2031 900 AM/a.py",
        "for _ in []: pass\n" + program("too low", "too high"),
    )
    spec = spec_in(tmp_path, **more)
    assert scores(grader.grade(spec, tmp_path / "class", tmp_path / "out")) == {"1": (1, False)}
    write(tmp_path / "out/marks/a.yaml", "format: 1\nmeanings: {Down: {means: Too high}}")
    with marking(tmp_path / "out", "b"):
        pass
    assert "another attempt" in (tmp_path / "out/grades.csv").read_text()
    assert scores(grader.grade(spec, tmp_path / "class", tmp_path / "out")) == {"1": (4, True)}


def test_with_no_instructor_the_item_is_not_earned_and_the_exact_words_are_given(course):
    done = cli("check", spec_in(course), course / "class/own.py")
    said = " ".join(done.stdout.split())
    assert done.returncode == 1
    assert 'should print "Too low.", not "Too small!"' in said
    assert "cannot tell" in said and "own.py:1" in said


LISTED = {"Too low.": ["too small", "bigger"], "Too high.": ["too large", "smaller"]}


@pytest.mark.parametrize(
    ("low", "high", "lost"),
    [
        ("Bigger!", "smaller...", {}),
        ("Your guess is bigger than mine.", "Your guess is smaller than mine.", {"advice": "skip", "wording": "fail"}),
        ("Your guess is smaller than mine.", "Your guess is bigger than mine.", {"advice": "skip", "wording": "fail"}),
        ("Smaller!", "Bigger!", {"advice": "fail"}),
    ],
)  # fmt: skip
def test_a_listed_wording_is_a_whole_line(low, high, lost, tmp_path):
    student = grade(spec_in(tmp_path, other_wording=LISTED), program(low, high), "a.py")
    assert not_passed(student) == lost
    if lost.get("advice") == "skip":
        assert all(one.question.suggested for one in student.items[0].questions)


def test_a_listed_wording_may_hold_values(tmp_path):
    games = [
        {"name": str(n), "item": "advice", "transcript": f"N: <<{n}>>\n{n} is {word}.\n"}
        for n, word in [(1, "odd"), (2, "not odd")]
    ]
    source = 'n = int(input("N: "))\nprint(n, "is odd." if n % 2 else "is even")'
    for listed in {"… is not odd.": ["… is even"]}, {"is not odd.": ["is even"]}:
        assert (
            grade(spec_in(tmp_path, games=games, other_wording=listed), source, "a.py").score == 5
        )


def test_a_student_is_given_the_words_with_their_values(tmp_path):
    games = [{"name": "a", "item": "advice", "transcript": "N: <<7>>\n7 is prime\n"}]
    student = grade(spec_in(tmp_path, games=games), 'print(input("N: "), "is odd")', "a.py")
    assert 'should print "7 is prime", not "7 is odd"' in student.items[0].failures[0].summary


def test_wording_by_elimination_is_listed_and_can_be_overruled(tmp_path):
    write(tmp_path / "class/a.py", program("Too big.", "Too high."))
    places = tmp_path / "class", tmp_path / "out"
    assert scores(grader.grade(spec_in(tmp_path), *places)) == {"a": (4, True)}
    assert "taken to mean that" in (tmp_path / "out/index.html").read_text()
    spec = spec_in(tmp_path, meanings={"Too big": {"means": "Too high."}})
    assert scores(grader.grade(spec, *places)) == {"a": (0, True)}


def test_free_wording_makes_the_same_meaning_free(tmp_path):
    more = {"free_wording": True, "rubric": ADVICE["rubric"][:1]}
    source = program("Higher", "Lower")
    assert not_passed(grade(spec_in(tmp_path, **more), source, "a.py")) == {"advice": "skip"}
    more["meanings"] = {"higher": {"means": "Too low."}, "lower": {"means": "Too high."}}
    assert grade(spec_in(tmp_path, **more), source, "a.py").score == 4


def test_a_question_from_a_hidden_test_shows_none_of_it_and_can_be_answered(tmp_path):
    secret = {"name": "h", "item": "advice", "hidden": True, "transcript": "Guess: <<42>>\nXyzzy\n"}
    games = [*ADVICE["games"], secret]
    source = 'n = int(input("Guess: "))\nprint("Too low." if n < 42 else "Too high." if n > 42 else "Yes")'
    write(tmp_path / "class/a.py", source)
    grader.grade(spec_in(tmp_path, games=games), tmp_path / "class", tmp_path / "out")
    written = [one.read_text() for one in (tmp_path / "out").rglob("*.*") if one.is_file()]
    assert "1 open question" in "".join(written) and "xyzzy" not in "".join(written).lower()
    spec = spec_in(tmp_path, games=games, meanings={"Yes": {"means": "Xyzzy"}})
    assert grade(spec, source, "a.py").score == 4
    assert cli("publish", spec, tmp_path / "copy").returncode == 0
    assert "Xyzzy" not in (tmp_path / "copy/spec.yaml").read_text()


@pytest.mark.parametrize(
    ("meanings", "message"),
    [
        ({"Yes": {"means": "Too lwo."}}, 'no test expects the word "lwo"'),
        ({"Yes": {}}, 'give it "means"'),
        ({"Yes": {"means": "A", "does_not_mean": "a!"}}, "name the same text"),
        ({"Yes": {"means": "A"}, "yes!": {"means": "B"}}, "the same words as"),
    ],
)
def test_answers_that_cannot_hold_are_refused(meanings, message, tmp_path):
    with pytest.raises(SpecError, match=message):
        grader.load_spec(spec_in(tmp_path, meanings=meanings))


MONTH_MODEL = """
from grader.model import Model

class Month(Model):
    def start(self, screen):
        return screen.ask("prompt", 0, item="advice")

    def moves(self, state):
        return ["0", "1", "12", "13"]

    def turn(self, state, move, screen):
        is_valid = 1 <= int(move) <= 12
        screen.says("valid", when=is_valid, item="advice")
        screen.says("invalid", when=not is_valid, item="advice")
        return screen.end(item="advice")
"""
OPEN = {"advice": "skip", "wording": "fail"}


@pytest.mark.slow_but_one_in(4)
@pytest.mark.parametrize(
    ("valid", "invalid", "lost"),
    [
        ("Fine", "Invalid", {"wording": "fail"}),
        ("Valid", "not valid", OPEN),
        ("Not valid", "Invalid", OPEN),
        ("Valid. Thank you!", "Sorry, invalid", {"wording": "fail"}),
        ("not valid", "is valid", OPEN),
        ("is valid", "not valid", OPEN),
        ("Yes", "No", OPEN),
        ("Done", "Done", {"advice": "fail"}),
        ("Invalid", "Valid", {"advice": "fail"}),
    ],
)
def test_a_model_and_transcripts_give_one_verdict(valid, invalid, lost, tmp_path):
    source = f'print("{valid}" if 1 <= int(input("Month: ")) <= 12 else "{invalid}")'
    games = [
        {"name": f"m{n}", "item": "advice", "transcript": f"Month: <<{n}>>\n{word}\n"}
        for n, word in [(1, "Valid"), (12, "Valid"), (0, "Invalid"), (13, "Invalid")]
    ]
    wording = {"prompt": "Month: ", "valid": "Valid", "invalid": "Invalid"}
    write(tmp_path / "b/spec/model.py", MONTH_MODEL)
    by_games = spec_in(tmp_path / "a", games=games)
    by_model = spec_in(tmp_path / "b", games=[], model="model.py", wording=wording)
    assert not_passed(grade(by_games, source, "a.py")) == lost
    assert not_passed(grade(by_model, source, "a.py")) == lost
