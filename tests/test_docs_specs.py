"""Follows the README and the tutorial, and grades a right program with the how-to pages' specs."""

import re
import shutil

import pytest
from support import ROOT, doc_block, grade, not_passed, shell, write, write_spec

TUTORIAL = "docs/tutorial.md"
ONE_ROW_SHORT = doc_block(TUTORIAL, "python", "height")
AREA = """
while (side := int(input("Side: "))) < 0:
    print("That is negative.")
print("Area:", side * side)
"""
SHELF = """
def initials(name): return "".join(word[0] for word in name.split())
def greet(): print("Hello,", input("Name: "))
def sort(xs): xs.sort()
class Shelf:
    def __init__(self, room): self.room = room
    def add(self, size):
        if size > self.room: raise ValueError
        self.room -= size
"""
LIST = """
#include <stdlib.h>
typedef struct Node { int value; struct Node *next; } Node;
Node *push(Node *next, int value) {
    Node *node = malloc(sizeof *node);
    *node = (Node){value, next};
    return node;
}
void free_list(Node *node) { if (node) { free_list(node->next); free(node); } }
"""
LARGEST = "print(max(int(input()) for _ in range(int(input()))))"


def run_step(holding, folder):
    return shell(doc_block(TUTORIAL, "sh", holding), folder)


def test_the_readme_shows_what_check_really_prints(tmp_path):
    write(tmp_path / "lab1.yaml", doc_block("README.md", "yaml", "name: lab1"))
    write(tmp_path / "student.py", ONE_ROW_SHORT)
    shown = shell("grader check lab1.yaml student.py", tmp_path).stdout
    assert doc_block("README.md", "text", "student.py:4") in shown


@pytest.mark.slow
def test_the_tutorial(tmp_path):
    spec = write(tmp_path / "lab1/spec.yaml", doc_block(TUTORIAL, "yaml", "name: lab1"))
    shutil.copy(ROOT / "reference/pyramid/pyramid.c", spec.parent)
    write(tmp_path / "student.py", ONE_ROW_SHORT)
    shown = run_step("check lab1 student.py", tmp_path).stdout
    assert doc_block(TUTORIAL, "text", "lab1: 4 / 10") in shown
    assert doc_block(TUTORIAL, "text", "student.py:4") in shown

    first = run_step("--mutants", tmp_path)
    assert first.returncode == 1 and doc_block(TUTORIAL, "text", "height > 9") in first.stdout
    write(spec, spec.read_text() + doc_block(TUTORIAL, "yaml", "generate:"))
    survivors = re.findall(r"(?m)^-  .*", run_step("--mutants", tmp_path).stdout)
    assert survivors and all("return" in line or "scanf" in line for line in survivors)

    assert run_step("grader publish", tmp_path).returncode == 0
    published = {path.name for path in (tmp_path / "for-students/lab1").iterdir()}
    assert published == {"spec.yaml", ".grader-published.json"}
    write(tmp_path / "submissions/ann.py", ONE_ROW_SHORT)
    assert run_step("grader grade", tmp_path).returncode == 0
    assert "ann" in (tmp_path / "graded/grades.csv").read_text()


def test_the_first_example_of_calls(tmp_path):
    page = "docs/calls.md"
    write(tmp_path / "digits.yaml", doc_block(page, "yaml", "name: digits"))
    source = "int digit_sum(int n) { return n > 0 ? n % 10 + digit_sum(n / 10) : 0; }"
    write(tmp_path / "student.c", source)
    shown = shell(doc_block(page, "sh", "grader check"), tmp_path).stdout
    assert "2 / 3" in shown and doc_block(page, "text", "should return") in shown


@pytest.mark.parametrize(
    ("page", "name", "file", "source"),
    [
        ("specs", "area", "a.py", AREA),
        ("specs", "total", "a.py", "import sys\nprint(sum(map(int, sys.stdin)))"),
        (
            "specs",
            "hours",
            "a.py",
            'n = int(input())\nprint("negative" if n < 0 else divmod(n, 60))',
        ),
        ("specs", "largest", "largest.py", LARGEST),
        ("specs", "number", "a.py", (ROOT / "reference/guess/guess.py").read_text()),
        ("calls", "shelf", "a.py", SHELF),
        ("calls", "largest", "largest.py", "def largest(xs, n): return max(xs)"),
        ("calls", "list", "a.c", LIST),
    ],
    ids=["dialogue", "piped", "loose", "generated", "secret", "objects", "given", "leaks"],
)
def test_a_right_program_passes_the_manuals_spec(page, name, file, source, tmp_path):
    spec = write_spec(tmp_path, doc_block(f"docs/{page}.md", "yaml", f"\nname: {name}\n"))
    write(spec.parent / file, source)
    assert not_passed(grade(spec, source, file)) == {}


def test_the_manuals_spec_with_a_hidden_test(tmp_path):
    write(tmp_path / "square/spec.yaml", doc_block("docs/specs.md", "yaml", "name: square"))
    assert shell(doc_block("docs/specs.md", "sh", "grader publish"), tmp_path).returncode == 0
    assert "70000" not in (tmp_path / "for-students/square/spec.yaml").read_text()
    assert grade(tmp_path / "square", "print(int(input()) ** 2)", "a.py").score == 5


def test_the_manuals_spec_for_a_workspace(tmp_path):
    spec = write_spec(tmp_path, doc_block("docs/suites.md", "yaml", "name: fares"))
    tests = "from fares.price import price\ndef test_1(): assert price(3) == 5\n"
    write(spec.parent / "course/tests/test_price.py", tests + "def test_2(): assert price(30) == 9")
    write(spec.parent / "course/fares/price.py", "def price(age): pass")
    write(spec.parent / "solution/fares/price.py", "def price(age): return 5 if age < 16 else 9")
    assert grade(spec, "def price(age): return 5", "Price (1).py").score == 3


def test_the_manuals_spec_for_a_suite(tmp_path):
    spec = write_spec(tmp_path, doc_block("docs/suites.md", "yaml", "name: words"))
    tests = """from words import count
def test_short(): assert count("a b") == 2
def test_long_line(): assert count("a " * 99) == 99
def test_long_page(): assert count("a\\n" * 99) == 99
"""
    write(spec.parent / "test_words.py", tests)
    only_spaces = "def count(text): return len(text.strip().split(' '))"
    assert grade(spec, only_spaces, "words.py").score == 4


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_in_the_manual_leads_somewhere():
    broken, count = [], 0
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", page.read_text()):
            target = page.parent / path if path else page
            count += 1
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert count > 20 and broken == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    pages = [page.name for page in ROOT.glob("docs/*.md")]
    assert [page for page in pages if f"(docs/{page})" not in readme] == []


@pytest.mark.parametrize(
    ("low", "high", "lost"),
    [
        ("too low", "too high", {"wording": "fail"}),
        ("Too small!", "Too high.", {"wording": "fail"}),
        ("Too high.", "Too low.", {"advice": "fail"}),
        ("Higher", "Lower", {"advice": "skip", "wording": "fail"}),
    ],
)
def test_the_results_on_the_page_about_wording(low, high, lost, tmp_path):
    spec = write_spec(tmp_path, doc_block("docs/wording.md", "yaml", "name: number"))
    program = f'print("{low}" if int(input("Guess: ")) < 50 else "{high}")'
    assert not_passed(grade(spec, program, "a.py")) == lost
