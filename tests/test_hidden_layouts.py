"""Hidden layouts, such as mines and ships: they are learnt, played and judged."""

import itertools
import random
import shutil
from collections import Counter

import pytest
from support import ROOT, cli, failure, grade, not_passed, write

from grader.randomness.layout_dealer import Layout, LayoutDealer
from grader.randomness.layout_fairness import _count_spacings, odds_of_any

MINESWEEPER = ROOT / "examples/minesweeper"
IN_PYTHON = (MINESWEEPER / "reference.py").read_text()
IN_C = r"""#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#define SIDE 5
#define MINES 3
int mine[SIDE + 2][SIDE + 2], seen[SIDE + 2][SIDE + 2];
void place(void) {
    for (int placed = 0; placed < MINES;) {
        int r = rand() % SIDE + 1, c = rand() % SIDE + 1;
        if (mine[r][c]) continue;
        mine[r][c] = 1;
        placed++;
    }
}
int main(void) {
    srand(time(NULL));
    place();
    for (int opened = 0, r, c;; opened++) {
        for (r = 1; r <= SIDE; r++)
            for (c = 1; c <= SIDE; c++) {
                int n = 0;
                for (int y = -1; y <= 1; y++)
                    for (int x = -1; x <= 1; x++) n += mine[r + y][c + x];
                printf("%c%c", seen[r][c] ? '0' + n : '.', c == SIDE ? '\n' : ' ');
            }
        if (opened == SIDE * SIDE - MINES) { puts("You win!"); return 0; }
        printf("Row and column: ");
        if (scanf("%d %d", &r, &c) != 2) return 0;
        if (mine[r][c]) { puts("Boom!"); return 0; }
        seen[r][c] = 1;
    }
}
"""
IN_JAVA = """import java.util.*;
public class Main {
    public static void main(String[] args) {
        List<Integer> cells = new ArrayList<>();
        for (int at = 0; at < 25; at++) cells.add(at);
        Collections.shuffle(cells);
        List<Integer> mines = cells.subList(0, 3);
        char[] board = ".".repeat(25).toCharArray();
        Scanner in = new Scanner(System.in);
        for (int opened = 0; ; opened++) {
            for (int at = 0; at < 25; at++) System.out.print(board[at] + (at % 5 == 4 ? "\\n" : " "));
            if (opened == 22) { System.out.println("You win!"); return; }
            System.out.print("Row and column: ");
            int r = in.nextInt() - 1, c = in.nextInt() - 1;
            if (mines.contains(5 * r + c)) { System.out.println("Boom!"); return; }
            board[5 * r + c] = '0';
            for (int m : mines) if (Math.abs(m / 5 - r) < 2 && Math.abs(m % 5 - c) < 2) board[5 * r + c]++;
        }
    }
}
"""
AGAIN, ROW, BOOM = "if (mine[r][c]) continue;", "r = rand() % SIDE + 1", "if (mine[r][c]) { puts"


def edited(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


def with_model(folder, *pairs):
    copy = shutil.copytree(MINESWEEPER, folder / "spec", ignore=shutil.ignore_patterns("__*"))
    write(copy / "model.py", edited((copy / "model.py").read_text(), *pairs))
    return copy


def failing(lost):
    return dict.fromkeys(lost.split(), "fail")


@pytest.mark.slow_but_one_in(6)
@pytest.mark.parametrize(
    ("lost", "cause", "edits"),
    [
        ("mines", "secret-cell-lost", [AGAIN, ""]),
        ("", "", []),
        ("", "", [ROW, "r = rand() / (RAND_MAX + 1.0) * SIDE + 1"]),
        ("", "", [AGAIN, "while (mine[r][c]) c = c % SIDE + 1;"]),
        ("mines", "secret-cell-lost", [AGAIN, "", "mine[r][c] = 1", "mine[r][c]++"]),
        ("mines", "secret-count", ["placed = 0", "placed = 1"]),
        ("counts", "", ["x <= 1", "x < 1"]),
        ("mines", "secret-count", ["placed < MINES", "placed <= MINES"]),
        ("mines", "secret-range", [ROW, "r = rand() % (SIDE - 1) + 1"]),
        ("mines", "secret-cell-lost", [ROW, "r = rand() % SIDE"]),
        ("mines", "secret-few-values", ["c = rand() % SIDE + 1", "c = r"]),
        ("mines", "secret-not-seeded", ["srand(time(NULL));", ""]),
        ("mines", "secret-slow-seed", ["time(NULL)", "time(NULL) / 3600"]),
        ("mines", "secret-few-values", ["time(NULL)", "time(NULL) % 97"]),
        ("mines", "secret-dependent", [AGAIN, "if (mine[r][c] | mine[r - 1][c] | mine[r + 1][c]) continue;"]),
        ("mines", "secret-redrawn", ["seen[r][c] = 1;", "seen[r][c] = 1; __builtin_memset(mine, 0, sizeof mine); place();"]),
        ("counts", "", ["'0' + n", "'0' + n % 3"]),
        ("boom", "", [BOOM, "if (0) { puts"]),
        ("boom", "", [BOOM, "if (mine[r][c] && r * c < 25) { puts"]),
        ("boom", "", [BOOM, "if (mine[r - 1][c - 1]) { puts"]),
        ("boom", "", ['puts("Boom!"); return 0;', 'puts("Boom!");']),
        ("win", "", ["SIDE - MINES)", "SIDE - MINES - 1)"]),
        ("wording", "", ["Boom!", "You stepped on a mine."]),
        ("counts", "", [BOOM, f"if (r == SIDE) abort(); {BOOM}"]),
    ],
)  # fmt: skip
def test_one_mistake_in_minesweeper_costs_one_item(lost, cause, edits):
    student = grade(MINESWEEPER, edited(IN_C, *edits), "a.c")
    assert not_passed(student) == failing(lost)
    if cause:
        assert failure(student, lost).cause.id == cause


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "name"), [(IN_PYTHON, "a.py"), (IN_JAVA, "Main.java")], ids=["py", "java"]
)
def test_mines_may_be_sampled_or_shuffled(source, name):
    assert not_passed(grade(MINESWEEPER, source, name)) == {}


@pytest.mark.slow
@pytest.mark.parametrize(("side", "mines"), [(6, 4), (9, 10)])
@pytest.mark.parametrize(
    ("lost", "edits"), [("", []), ("mines", [AGAIN, ""]), ("counts", ["x <= 1", "x < 1"])]
)
def test_larger_boards(side, mines, lost, edits, tmp_path):
    spec = with_model(tmp_path, "= 5, 3", f"= {side}, {mines}")
    source = edited(IN_C, "SIDE 5", f"SIDE {side}", "MINES 3", f"MINES {mines}", *edits)
    assert not_passed(grade(spec, source, "a.c")) == failing(lost)


@pytest.mark.slow
def test_a_program_that_reads_no_move_fails_though_no_layout_is_learnt():
    statuses = not_passed(grade(MINESWEEPER, "int main(void) { return 0; }", "a.c"))
    assert "fail" in statuses.values()
    assert statuses.keys() >= {"mines", "counts", "boom", "win"}


SHIPS_SPEC = """format: 1
name: ships
languages: [c, cpp, python, java]
model: model.py
rubric:
  - {id: ships, title: Ships, points: 1}
  - {id: shots, title: Shots, points: 1}
  - {id: end, title: End, points: 1}
  - {id: wording, title: Wording, check: wording, points: 1}
wording: {row: "Row: ", column: "Column: ", hit: "Hit!", miss: "Miss.", win: "All sunk."}
"""
SHIPS_MODEL = """from grader.model import Model, OneOf
def ships(n):
    flat = [{(r, c + i) for i in range(n)} for r in range(5) for c in range(6 - n)]
    return flat + [{(c, r) for r, c in ship} for ship in flat]
FLEETS = OneOf({tuple(sorted(a | b)): 1 for a in ships(3) for b in ships(2) if not a & b}, "ships")
class Ships(Model):
    excused = ("end",)
    def start(self, screen):
        screen.ask("row", (screen.draw(FLEETS), (), None), item="end")
    def moves(self, state):
        _, shots, row = state
        free = [(r, c) for r in range(5) for c in range(5) if (r, c) not in shots]
        return {str(r if row is None else c) for r, c in free if row in (None, r)}
    def turn(self, state, move, screen):
        afloat, shots, row = state
        if row is None:
            return screen.ask("column", (afloat, shots, int(move)), item="end")
        cell = row, int(move)
        if not screen.says("hit", when=cell in afloat, item="shots"):
            screen.say("miss", item="shots")
        if screen.says("win", when=afloat == (cell,), item="end"):
            return screen.end(item="end")
        left = tuple(one for one in afloat if one != cell)
        screen.ask("row", (left, (*shots, cell), None), item="end")
    def case(self, state, move):
        return state[2], move, len(state[0])
"""
SHIPS = """import random
afloat = set()
for n in 3, 2:
    while True:
        r, c, down = random.randrange(5), random.randrange(6 - n), random.random() < 0.5
        ship = {(c + i, r) if down else (r, c + i) for i in range(n)}
        if not ship & afloat:
            break
    afloat |= ship
while afloat:
    cell = int(input("Row: ")), int(input("Column: "))
    print("Hit!" if cell in afloat else "Miss.")
    afloat.discard(cell)
print("All sunk.")
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lost", "edits"),
    [
        ("", []),
        ("ships", ["not ship & afloat", "True"]),
        ("ships", ["< 0.5", "< 0"]),
        ("shots", ['else "Miss."', 'else "Miss." if len(afloat) > 2 else "Hit!"']),
        ("end", ["while afloat", "while len(afloat) > 1"]),
        ("wording", ["Hit!", "You got one"]),
    ],
)
def test_over_a_thousand_listed_fleets_with_two_prompts_for_a_shot(lost, edits, tmp_path):
    write(tmp_path / "model.py", SHIPS_MODEL)
    spec = write(tmp_path / "spec.yaml", SHIPS_SPEC)
    assert not_passed(grade(spec, edited(SHIPS, *edits), "a.py")) == failing(lost)


TREASURE_SPEC = """format: 1
name: treasure
languages: [c, cpp, python, java]
model: model.py
rubric:
  - {id: chests, title: Chests, points: 1}
  - {id: finds, title: Finds, points: 1}
  - {id: steps, title: Steps, points: 1}
  - {id: end, title: End, points: 1}
  - {id: wording, title: Wording, check: wording, points: 1}
wording: {dig: "Dig: ", found: "Treasure!", steps: "It is {n} away.", over: "They were at {cells}."}
games:
  - name: sample
    secret: A1 C2 E4
    transcript: |
      Dig: <<A2>>
      It is 1 away.
      Dig: <<C2>>
      Treasure!
      Dig: <<E1>>
      It is 3 away.
      They were at A1 C2 E4.
"""
TREASURE_MODEL = """from grader.model import Model, SomeOf
CELLS = [r + c for r in "ABCDE" for c in "1234"]
class Treasure(Model):
    excused = ("end",)
    def start(self, screen):
        screen.ask("dig", (screen.draw(SomeOf(CELLS, 3, "chests")), 3), item="end")
    def moves(self, state):
        return CELLS
    def turn(self, state, move, screen):
        chests, digs = state
        if not screen.says("found", when=move in chests, item="finds"):
            far = (sum(abs(ord(a) - ord(b)) for a, b in zip(move, one)) for one in chests)
            screen.say("steps", item="steps", n=min(far))
        if screen.says("over", when=digs == 1, item="end", cells=chests):
            return screen.end(item="end")
        screen.ask("dig", (chests, digs - 1), item="end")
"""
TREASURE = """import random
free = [r + c for r in "ABCDE" for c in "1234"]
chests = [free.pop(random.randint(0, len(free) - 1)) for _ in range(3)]
for _ in range(3):
    move = input("Dig: ")
    if move in chests:
        print("Treasure!")
    else:
        n = min(abs(ord(move[0]) - ord(r)) + abs(int(move[1]) - int(c)) for r, c in chests)
        print(f"It is {n} away.")
print("They were at", " ".join(sorted(chests)) + ".")
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lost", "edits"),
    [
        ("", []),
        ("chests", ["free.pop(random.randint(0, len(free) - 1))", "random.choice(free)"]),
        ("chests", ["randint(0", "randint(1"]),
        ("steps", ["min(abs", "max(abs"]),
        ("finds", ["in chests:", "in chests[:2]:"]),
        ("wording", ["It is {n} away", "Only {n} steps to go"]),
    ],
)
def test_treasure_with_three_digs_and_a_sample_run(lost, edits, tmp_path):
    write(tmp_path / "model.py", TREASURE_MODEL)
    spec = write(tmp_path / "spec.yaml", TREASURE_SPEC)
    assert not_passed(grade(spec, edited(TREASURE, *edits), "a.py")) == failing(lost)


@pytest.mark.parametrize(
    ("edits", "error"),
    [
        (["SomeOf(CELLS.values()", "SomeOf(range(900)"], "up to 144 values"),
        (["SomeOf(CELLS.values()", "SomeOf([0, *CELLS.values()]"], "each of its values once"),
        (["when=at in mines", "when=at == mines[0]"], "Each cell needs a first move"),
    ],
)
def test_a_layout_that_cannot_be_learnt_is_refused(edits, error, tmp_path):
    spec = with_model(tmp_path, *edits)
    result = cli("check", spec, write(tmp_path / "a.py", IN_PYTHON))
    assert "model.py: " in result.stderr and error in result.stderr


def test_spacings_are_counted_exactly():
    for distance in 1, 3, 7:
        layouts = itertools.combinations(range(11), 4)
        pairs = Counter(sum(cell + distance in one for cell in one) for one in layouts)
        assert _count_spacings(11, 4, distance) == pairs


def judged(cells, count, draw, seed=0):
    def learn(chances):
        masks = (sum(1 << cell for cell in draw(random.Random(one.seed))) for one in chances)
        return [Layout(mask, str(mask), True) for mask in masks]

    names = [*map(str, range(cells))]
    return LayoutDealer(
        odds_of_any(cells, count), names, range(count, count + 1), learn, seed
    ).judge()


@pytest.mark.parametrize(("cells", "count"), [(2, 1), (4, 2), (9, 8), (16, 2), (25, 3), (64, 10)])
def test_an_even_draw_passes(cells, count):
    for seed in range(5):
        assert judged(cells, count, lambda source: source.sample(range(cells), count), seed) is None


def test_a_draw_at_the_edge_of_fairness_passes():
    def draw(source):
        return source.sample(range(25), 3) if source.random() < 1 / 3 else (0, 1, 2)

    assert judged(25, 3, draw) is None


def two_side_by_side(source):
    first = source.randrange(25)
    pair = {first, (first + 1) % 25}
    return *pair, source.choice(sorted({*range(25)} - pair))


def mirrored(source):
    first = source.randrange(12)
    return first, 24 - first, source.choice(sorted({*range(25)} - {first, 24 - first}))


def one_column(source):
    column = source.randrange(5)
    return [5 * row + column for row in source.sample(range(5), 3)]


def one_fixed(source):
    return 0, *source.sample(range(1, 25), 2)


@pytest.mark.parametrize("draw", [two_side_by_side, mirrored, one_column, one_fixed])
def test_cells_that_depend_on_each_other_fail(draw):
    assert judged(25, 3, draw) is not None
