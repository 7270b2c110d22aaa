"""Two markers with two tabs each, in any order of acts, held against a plain record of those acts."""

import copy
import html
import random
import re
import shutil
import threading
from dataclasses import dataclass, field

import pytest
from courses import HALF, RIGHT, make_course, rows
from support import write

import grader
from grader.intake.roster import read_roster
from grader.marking.graded_class import GradedClass, stamp
from grader.marking.marker import Marker
from grader.marking.publisher import Publisher
from grader.marking.server import make_app
from grader.report.gradebook import fill_gradebook
from grader.results.stored import read_results

STUDENTS = ("101", "102")
WORTH = {"style": 5, "doubles": 10}
AUTOMATIC = {RIGHT: 10, HALF: 6}
OTHER = {"ann": "bo", "bo": "ann"}
# For each LMS: its gradebook's headings, a student's row, and the column of the grade.
GRADEBOOKS = {
    "canvas": ("Student,ID,Section,double (12)\n    Points Possible,,,15", "S {0},{0},A,"),
    "moodle": ("Identifier,Full name,Status,Maximum Grade,Grade", "Participant {0},S {0},Submitted,15.00,"),
    "blackboard": ("Last Name,First Name,Username,double [Total Pts: 15 Score] |7", "S,{0},{0},"),
    "brightspace": ("OrgDefinedId,double Points Grade <Numeric MaxPoints:15>,End-of-Line Indicator", "#{0},,#"),
}  # fmt: skip


@dataclass
class Acts:
    """What one marker has done to one student."""

    typed: dict = field(default_factory=dict)
    """For an item: the score, the other marker's mark that was on the page, and the work."""
    comments: dict = field(default_factory=dict)
    """For a comment's id, the work that it was given to."""
    confirmed: str = ""


class Tab:
    def __init__(self, desk, name):
        self.desk, self.name, self.student, self.undo = desk, name, STUDENTS[0], []
        self.page = self.fresh_page()

    def query(self):
        return {"student": stamp(self.student), "tab": self.name}

    def fresh_page(self):
        return self.desk.client.get("/k/student", query_string=self.query()).json["html"]

    def post(self, path, body):
        reply = self.desk.client.post(f"/k/{path}", query_string=self.query(), json=body)
        assert reply.status_code in (200, 400, 409)
        self.page = reply.json.get("html", self.page)
        return reply.json.get("said")

    def change(self, **change):
        """Returns what the page says, if the change was saved. Then it had shown the true marks."""
        was_current = scores_on(self.page) == scores_on(self.fresh_page())
        seen = re.search(r'data-seen="(\w+)"', self.page)[1]
        said = self.post("change", {"seen": seen, "is_alone": False, "change": change})
        assert was_current or not said
        return said

    def comments(self):
        return saved_on(self.page)


def saved_on(page):
    pattern = r'data-comment="([^"]+)" data-stamp="(\w+)" data-text="[^"]*" data-item="(\w*)" data-points="([^"]*)"'
    return {one[0]: (one[1], one[2], float(one[3] or 0)) for one in re.findall(pattern, page)}


def scores_on(page):
    return re.findall(r'class="number">([^<]*)<|class="small others">([^<]*)<', page)


def total_on(page):
    """Returns the score that a page shows as final, or an empty text."""
    found = re.search(r'id="score"><strong>([^<]*)</strong> / 15(.*)</p>', html.unescape(page))
    return "" if found[1] == "?" or found[2] else found[1]


class Desk:
    """A marker's own copy of the output folder, and the acts that it has been told of."""

    def __init__(self, folder, name):
        self.folder, self.name, self.out = folder, name, folder / "out"
        self.programs = {"101": RIGHT, "102": HALF}
        self.acts = {marker: {one: Acts() for one in STUDENTS} for marker in OTHER}
        marker, lock = Marker(GradedClass(self.out), name), threading.Lock()
        self.marker, self.publisher = marker, Publisher(marker.graded, lock)
        self.client = make_app(marker, self.publisher, lock, "k", False).test_client()
        self.tabs = [Tab(self, f"{name}{number}") for number in range(2)]

    def mark(self, marker, student, item, saved):
        """Returns what a marker's acts amount to: their name, the score, and the works seen."""
        acts = self.acts[marker][student]
        if item in acts.typed:
            score, _, work = acts.typed[item]
            return score, score, {work}
        given = [key for key in acts.comments if saved[key][1] == item and saved[key][2]]
        if not given:
            return None
        points = [saved[key][2] for key in given]
        start = AUTOMATIC[self.programs[student]] if item == "doubles" else 5 * (points[0] < 0)
        score = min(max(start + sum(points), 0), WORTH[item])
        return frozenset(given), score, {acts.comments[key] for key in given}


class Marking:
    def __init__(self, graded, root):
        self.desks = {name: Desk(shutil.copytree(graded, root / name), name) for name in OTHER}
        self.reached = set()
        self.agreed = set()
        """Each comment, with a student and the points at which someone meant them to have it."""

    def act_at_random(self, choose):
        """Makes one act. Most are on one student's manual item, so that they meet."""
        name = choose(sorted(OTHER))
        which, choice = (name, choose([0, 0, 1])), choose([0, 0, 1, 2, 3])
        item, points = choose(["style", "style", "doubles"]), choose(["-3", "-1", "", "2"])
        score = (self.type_a_score, which, item, choose(["", "", "0", "2", "4", "5"]))
        reload = (self.reload, which, choose([*STUDENTS, STUDENTS[0], STUDENTS[0]]))
        act, *arguments = choose(
            [
                *[score, reload, (self.merge, name)] * 3,
                *[(self.undo, which), (self.take_a_comment_back, which, choice)] * 2,
                (self.write_a_comment, which, item, points),
                (self.give_a_comment, which, choice),
                (self.edit_a_comment, which, choice, item, points),
                (self.confirm_the_marks, which),
                (self.regrade, name, choose([RIGHT, HALF])),
            ]
        )
        print(act.__name__, arguments)
        act(*arguments)

    def tab(self, which):
        return self.desks[which[0]].tabs[which[1]]

    def do(self, tab, record, **change):
        """Asks for a change, and if it is saved, has `record` write it down."""
        desk, file = tab.desk, tab.desk.marker.file
        acts = desk.acts[desk.name][tab.student]
        before = copy.deepcopy(acts)
        if said := tab.change(**change):
            record(acts, desk.programs[tab.student])
            self.note_points(tab, change, acts.comments.keys() - before.comments.keys())
            if desk.marker.file != file:
                touched = before if before != acts or change["do"] != "write" else None
                tab.undo.append((tab.student, touched))
        else:
            assert desk.marker.file == file
            self.reached.add("a refusal")
        return said

    def note_points(self, tab, change, new):
        """An edit is meant for all who have the comment on that copy."""
        if change["do"] not in ("write", "give"):
            return
        key, students = change.get("id") or min(new), [tab.student]
        if change["do"] == "write":
            students = [
                s for acts in tab.desk.acts.values() for s in acts if key in acts[s].comments
            ]
        self.agreed.update((key, student, tab.comments()[key][1:]) for student in students)

    def reload(self, which, student):
        tab = self.tab(which)
        tab.student = student
        tab.page = tab.fresh_page()

    def type_a_score(self, which, item, score):
        tab = self.tab(which)
        other = tab.desk.mark(OTHER[which[0]], tab.student, item, saved_on(tab.fresh_page()))

        def record(acts, work):
            acts.typed.pop(item, None)
            if score:
                acts.typed[item] = float(score), other and other[0], work

        said = self.do(tab, record, do="score", item=item, score=score, reason="Why." * bool(score))
        if said and score:
            assert f'<span class="number">{score} / {WORTH[item]}</span>' in tab.page

    def write_a_comment(self, which, item, points):
        tab = self.tab(which)
        known = saved_on(tab.fresh_page()).keys()

        def record(acts, work):
            (new,) = tab.comments().keys() - known
            acts.comments[new] = work

        self.do(tab, record, do="write", text="Hm.", item=item, points=points, is_kept=True)

    def give_a_comment(self, which, choice):
        tab = self.tab(which)
        for key, (seen, _, _) in list(tab.comments().items())[choice:][:1]:
            self.do(
                tab,
                lambda acts, work, key=key: acts.comments.update({key: work}),
                do="give",
                id=key,
                stamp=seen,
            )

    def edit_a_comment(self, which, choice, item, points):
        tab = self.tab(which)
        for key, (seen, _, _) in list(tab.comments().items())[choice:][:1]:
            new = {"text": "Hm.", "item": item, "points": points, "is_kept": True}
            self.do(tab, lambda acts, work: None, do="write", id=key, stamp=seen, **new)

    def take_a_comment_back(self, which, choice):
        tab = self.tab(which)
        buttons = re.findall(
            r'data-given="([^"]+)" data-change=.{"do": "take", "position": (\d+)', tab.page
        )
        for key, position in buttons[choice % 2 :][:1]:
            self.do(
                tab,
                lambda acts, work, key=key: acts.comments.pop(key),
                do="take",
                position=int(position),
            )

    def confirm_the_marks(self, which):
        if 'id="keep"' in (tab := self.tab(which)).page:
            self.do(tab, lambda acts, work: setattr(acts, "confirmed", work), do="keep")

    def undo(self, which):
        tab = self.tab(which)
        if tab.post("undo", {}):
            tab.student, acts = tab.undo.pop()
            if acts:
                tab.desk.acts[which[0]][tab.student] = acts
            self.reached.add("an undo")

    def merge(self, name):
        source, target = self.desks[name], self.desks[OTHER[name]]
        if (file := source.out / f"marks/{name}.yaml").exists():
            write(target.out / f"marks/{name}.yaml", file.read_bytes())
            target.acts[name] = copy.deepcopy(source.acts[name])

    def regrade(self, name, program):
        desk = self.desks[name]
        desk.programs["101"] = program
        write(desk.folder / "class/101/p.py", program)
        grade(desk.folder)

    def every_final_mark_was_given_in_sight_and_all_outputs_agree(self):
        for desk in self.desks.values():
            with desk.publisher.running():
                pass
            assert not desk.publisher.problem
            results = read_results(desk.out)
            for student in results.students:
                page = desk.client.get("/k/student", query_string={"student": stamp(student.id)})
                self.check_marks(desk, student, saved_on(page.json["html"]))
                final = f"{student.score:g}" if student.is_final else ""
                assert total_on(page.json["html"]) == final
                assert set(shown_scores(desk, results, student).values()) == {final}

    def check_marks(self, desk, student, saved):
        work = desk.programs[student.id]
        for item in (one for one in student.items if one.id in WORTH):
            marks = {m: one for m in OTHER if (one := desk.mark(m, student.id, item.id, saved))}
            if student.conflicts:
                self.reached.add("a conflict")
                continue
            assert item.is_overridden == bool(marks), "a mark was lost or invented"
            if not (marks and student.is_final):
                continue
            is_confirmed = any(one[student.id].confirmed == work for one in desk.acts.values())

            def may_count(marker, item=item, marks=marks, is_confirmed=is_confirmed):
                _, score, works = marks[marker]
                other = marks.get(OTHER[marker])
                typed = desk.acts[marker][student.id].typed.get(item.id)
                is_undisputed = not other or other[1] == score or (typed and typed[1] == other[0])
                return score == item.score and is_undisputed and (works == {work} or is_confirmed)

            assert any(map(may_count, marks))
            for one in student.comments:
                if one.item == item.id and not one.is_uncounted:
                    assert (one.id, student.id, (one.item, one.points)) in self.agreed
            self.reached.add("a final mark of two" if len(marks) == 2 else "a final mark")
        if student.outdated:
            self.reached.add("replaced work")


def shown_scores(desk, results, student):
    """Returns the final score that each output gives a student."""
    shown = {"report": total_on((desk.out / student.report).read_text())}
    shown["grades.csv"] = next(r for r in rows(desk.out / "grades.csv") if r["id"] == student.id)[
        "score"
    ]
    uploads = {"canvas": desk.out / "gradebook-upload.csv"}
    for lms in GRADEBOOKS.keys() - uploads.keys():
        filled = fill_gradebook(results, read_roster(desk.folder / f"{lms}.csv"), None)
        uploads[lms] = write(desk.folder / f"{lms}-upload.csv", filled.content)
    for lms, path in uploads.items():
        own = (row for row in rows(path) if any(student.id in cell for cell in row.values()))
        cells = (
            cell for row in own for head, cell in row.items() if re.match("double|Grade", head)
        )
        shown[lms] = next(cells, "")
    return shown


def grade(folder):
    places = (folder / name for name in ("spec", "class", "out"))
    grader.grade(*places, roster=folder / "canvas.csv")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = make_course(tmp_path_factory.mktemp("course"), {"101": RIGHT, "102": HALF})
    for lms, (headings, row) in GRADEBOOKS.items():
        write(folder / f"{lms}.csv", "\n".join([headings, *map(row.format, STUDENTS), ""]))
    grade(folder)
    return folder


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("seeds", [(0,), (1, 2, 3)])
def test_no_order_of_acts_loses_replaces_or_invents_a_mark(seeds, graded, tmp_path):
    reached = set()
    for seed in seeds:
        print("seed", seed)
        marking, choose = Marking(graded, tmp_path / str(seed)), random.Random(seed).choice
        for _ in range(80):
            marking.act_at_random(choose)
            marking.every_final_mark_was_given_in_sight_and_all_outputs_agree()
        reached |= marking.reached
    assert reached >= {"a refusal", "an undo", "a conflict", "replaced work", "a final mark of two"}
