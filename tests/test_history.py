"""The few steps that are shown of how a wrong value came about."""

import json
import textwrap

import pytest
from support import ROOT, cli, need, slow_case, write

SUFFIXES = {"c": "c", "cpp": "cpp", "python": "py", "java": "java"}


def told(folder, language, source, *tests, kind="games"):
    """Returns the terminal's text, and for each test its history as lines."""
    rubric = [{"id": f"t{at}", "points": 1} for at in range(len(tests))]
    listed = [{"item": f"t{at}", **one} for at, one in enumerate(tests)]
    if kind == "games":
        listed = [{"name": one["item"], **one} for one in listed]
    spec = {"format": 1, "name": "steps", "language": language, "rubric": rubric, kind: listed}
    write(folder / "spec.yaml", json.dumps(spec | {"limits": {"cpu_seconds": 0.5}}))
    name = f"{'Main' if language == 'java' else 'main'}.{SUFFIXES[language]}"
    write(folder / "work" / name, textwrap.dedent(source))
    done = cli("check", "spec.yaml", "work", "--no-hints", "--json", "out.json", cwd=folder)
    [student] = json.loads((folder / "out.json").read_text())["students"]
    histories = [
        [f"{one['line']}: {one['text']}" for one in item["failures"][0].get("history", ())]
        for item in student["items"]
    ]
    return done.stdout, histories


COUNTS = """\
    #include <stdio.h>
    void tally(int *marks, int n, int *fails) {
        for (int i = 0; i < n; i++)
            if (marks[i] <= 40)
                *fails += 1;
    }
    int is_full(int n) {
        if (n > 3) return 1;
        return 0;
    }
    int main(void) {
        int marks[4], n, absent = 2, fails = 0, k = 0;
        scanf("%d", &n);
        for (int i = 0; i < n; i++) scanf("%d", &marks[i]);
        while (n == 1 && k != 5) k += 2;
        tally(marks, n, &fails);
        printf("absent: %d, fails: %d\\n", absent, fails);
        if (is_full(n)) puts("The room is full");
    }
"""


def test_a_count_a_missing_line_and_an_endless_loop_in_c(tmp_path):
    text, (count, missing, sample, endless, wording, hidden) = told(
        tmp_path,
        "c",
        COUNTS,
        {"input": "2 12 40\n", "output": "absent: 2, fails: 1\n"},
        {"input": "3 50 60 70\n", "output": "absent: 2, fails: 0\nThe room is full\n"},
        {"input": "3 50 60 70\n", "expect": {"regex": "is +full", "example": "The room is full"}},
        {"input": "1 50\n", "output": "absent: 2, fails: 0\n"},
        {"input": "2 50 60\n", "output": "absent: 2, failed: 0\n"},
        {"input": "2 13 40\n", "output": "absent: 2, fails: 1\n", "hidden": True},
    )
    assert count == [
        "12: `fails` is set to 0.",
        "14: `marks[1]` is set to 40.",
        "3: This loop goes round twice, for `i` = 0, 1.",
        "5: `fails` goes from 0 to 1, since `marks[i] <= 40` is true: `marks[0]` is 12.",
        "5: `fails` goes from 1 to 2, since `marks[i] <= 40` is true: `marks[1]` is 40.",
        "17: This prints `fails`, which is 2.",
    ]
    shown = text.partition("How it came about:")[2]
    assert shown.count("main.c:5: *fails += 1;") == 1 and "`fails` goes from 1 to 2" in shown
    assert missing[1:] == [
        "8: `n > 3` is false: `n` is 3. So `return 1` does not run.",
        "9: `is_full` returns 0.",
        '18: `is_full(n)` gives 0. So `puts("The room is full")` does not run.',
    ]
    assert sample == missing
    assert "this loop still goes on, since `n == 1 && k != 5` is true: `n` is 1" in endless[-1]
    assert wording == hidden == []


LISTS = """\
    def spread(xs):
        out = [0] * len(xs)
        same = out
        for i in range(len(xs)):
            same[i // 2] = xs[i]
        return out
    def order(xs):
        for i in range(len(xs) - 1):
            if xs[i] > xs[i + 1]:
                xs[i], xs[i + 1] = xs[i + 1], xs[i]
    def has(xs, x):
        for one in xs:
            if one == x:
                return True
            return False
    def mean(xs):
        kept = [one for one in xs if one > 0]
        return sum(kept) / len(kept)
"""


def test_results_of_calls_in_python(tmp_path):
    _, (item, argument, early, crash) = told(
        tmp_path,
        "python",
        LISTS,
        {"call": "spread([5, 5, 0])", "returns": "[5, 5, 0]"},
        {"setup": "xs = [3, 2, 1]; order(xs)", "call": "xs", "returns": "[1, 2, 3]"},
        {"call": "has([4, 7], 7)", "returns": "True"},
        {"call": "mean([-2])", "returns": "-2"},
        kind="calls",
    )
    # It is stored through another name, and the store changes nothing.
    assert item[-2:] == [
        "5: `same[1]` is set to 0 again, where `xs[2]` is 0.",
        "6: `spread` returns [5, 0, 0], in which `out[1]` is 0.",
    ]
    assert argument[-2:] == [
        "10: `xs[0]` goes from 3 to 2, since `xs[i] > xs[i + 1]` is true: `xs[0]` is 3 and `xs[1]` is 2.",
        "8: When `order` ends, `xs[0]` is 2.",
    ]
    assert early[-2:] == [
        "13: `one == x` is false: `one` is 4 and `x` is 7. So line 14 does not run.",
        "15: `has` returns False in round 1 of the loop on line 12.",
    ]
    assert crash == [
        "17: `kept` is set to [], where `xs` is [-2].",
        "18: The program stops here, where `kept` is [] and `len(kept)` is 0.",
    ]


FLAGS = {
    "java": """\
        public class Main {
            static int odd = 0;
            public static void main(String[] args) {
                boolean seen = false;
                for (int n : new int[] {3, 4}) {
                    if (n % 2 == 1) seen = true;
                    if (seen) odd++;
                }
                System.out.println("Of " + 2 + ", odd: " + odd);
            }
        }
    """,
    "cpp": """\
        #include <iostream>
        int odd = 0, all[] = {3, 4};
        int main() {
            bool seen = false;
            for (int n : all) {
                if (n % 2 == 1) seen = true;
                if (seen) odd++;
            }
            std::cout << "Of " << 2 << ", odd: " << odd << std::endl;
        }
    """,
}


@pytest.mark.parametrize(("language", "tool"), [("java", "javac"), slow_case("cpp", "g++")])
def test_a_flag_that_is_never_reset(tmp_path, language, tool):
    need(tool)
    _, [steps] = told(
        tmp_path, language, FLAGS[language], {"input": "\n", "output": "Of 2, odd: 1\n"}
    )
    assert steps[-4:] == [
        "6: `seen` goes from false to true, since `n % 2 == 1` is true: `n` is 3.",
        "7: `odd` goes from 0 to 1, since `seen` is true.",
        "7: `odd` goes from 1 to 2, since `seen` is still true, from line 6 in an earlier round.",
        "9: This prints `odd`, which is 2.",
    ]


@pytest.mark.slow
def test_a_referee_that_names_a_function_starts_at_its_result(tmp_path):
    program = ROOT / "submissions" / "tictactoe" / "early-return-int-board"
    cli("check", "tictactoe", program, "--no-hints", "--json", tmp_path / "out.json")
    [student] = json.loads((tmp_path / "out.json").read_text())["students"]
    [wins] = (one for one in student["items"] if one["id"] == "winner-found")
    last = wins["failures"][0]["history"][-1]
    assert last["line"] == 70
    assert last["text"].startswith("`winnerFound` returns 0 in round 1 of the loop on line 62")


def test_a_count_of_some_runs_is_not_given_as_that_of_all(tmp_path):
    source = """\
        word = ""
        for letter in input():
            if letter == " ":
                word = ""
            else:
                word += letter
        print(len(word))
    """
    _, [history] = told(tmp_path, "python", source, {"input": "abcd eee\n", "output": "4\n"})
    assert any(one.startswith("6: In one stretch, this runs 3 times") for one in history)


def test_a_history_leaves_out_calls_and_prints_that_have_no_part_in_it(tmp_path):
    source = """\
        def total(n, so_far):
            if n == 0:
                return so_far
            so_far += n
            total(n - 1, so_far)
            return so_far
        n = int(input())
        if n < 5:
            print(total(n, 0))
        if n > 5:
            print("large", end="")
        if n > 6:
            print("huge", end="")
    """
    tests = {"input": "2\n", "output": "3\n"}, {"input": "7\n", "output": "large"}
    _, [deep, extra] = told(tmp_path, "python", source, *tests)
    assert deep and not any(one.startswith("3:") for one in deep)
    assert extra[-1].startswith("13: This text is printed, since `n > 6`")
