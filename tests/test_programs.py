"""Several programs in one hand-in."""

import zipfile

import msgspec
import pytest
from support import cli, students_in, write, write_spec

from grader.checks.loading import load_spec
from grader.errors import SpecError
from grader.intake.collect import read_class
from grader.intake.own_work import read_own_work
from grader.results.overrides import Overrides

SPEC = r"""
    format: 1
    name: lab
    language: python
    reference: solution
    rubric:
      - {id: twice, points: 1}
      - {id: square, program: ex2.py, points: 2}
      - {id: half, points: 4}
      - {id: wording, check: wording, points: 8}
    games:
      - {name: three, item: twice, program: ex1.py, transcript: "n? <<3>>\nTwice: 6\n"}
    generate:
      - {item: square, inputs: [{range: [1, 9]}], games: 3}
    calls:
      - {item: half, program: ex3.py, call: half(8)}
"""
RIGHT = {
    "ex1.py": 'from asking import ask\nprint("Twice:", ask() * 2)\n',
    "ex2.py": "from asking import ask\nn = ask()\nprint(n * n)\n",
    "ex3.py": "def half(n):\n    return n // 2\n",
    "asking.py": 'def ask():\n    return int(input("n? "))\n',
}
WRONG = RIGHT | {"ex2.py": RIGHT["ex2.py"].replace("*", "+")}


def hand_in(folder, files):
    for name, text in files.items():
        write(folder / name, text)
    return folder


def graded(spec, folder):
    done = cli("grade", spec, folder / "class", "--out", folder / "out")
    assert (folder / "out" / "results.json").exists(), done.stderr
    return students_in(folder / "out")


def test_a_missing_or_broken_program_costs_only_its_own_items(tmp_path):
    spec = write_spec(tmp_path, SPEC)
    hand_in(spec.parent / "solution", RIGHT)
    renamed = {name.replace("ex1", "EX1").replace("ex2", "ex2 (1)"): RIGHT[name] for name in RIGHT}
    renamed["asking-1.py"] = renamed.pop("asking.py")
    students = {
        "renamed": {f"lab/{name}": text for name, text in renamed.items()},
        "missing": {name.replace("ex1", "first"): text for name, text in RIGHT.items()},
        "broken": RIGHT | {"ex3.py": "def half(n:\n"},
        "wrong": WRONG,
        "twins": {
            f"{top}/{name}": one[name] for top, one in (("a", RIGHT), ("b", WRONG)) for name in one
        },
    }
    for name, files in students.items():
        hand_in(tmp_path / "class" / name, files)
    found = graded(spec, tmp_path)
    scores = {name: one["score"] for name, one in found.items()}
    assert scores == {"renamed": 15, "missing": 14, "broken": 11, "wrong": 13, "twins": 5}
    assert found["missing"]["items"][0]["failures"][0]["summary"] == "ex1.py was not handed in."
    assert "first.py" in found["missing"]["concern"]
    assert found["twins"]["items"][1]["is_undecided"]
    assert found["wrong"]["items"][1]["places"][0] == {"file": "ex2.py", "line": 3}
    assert {one["name"] for one in found["wrong"]["sources"]} == set(RIGHT)
    hand_in(tmp_path / "class" / "wrong", RIGHT)
    assert graded(spec, tmp_path)["wrong"]["score"] == 15


@pytest.mark.slow
def test_validate_publish_and_replay_know_each_program(tmp_path):
    spec = write_spec(tmp_path, SPEC.replace("program: ex1.py,", "program: ex1.py, hidden: true,"))
    hand_in(spec.parent / "solution", RIGHT)
    proof = cli("validate", spec, "--mutants").stdout
    assert "solution gets full marks" in proof
    assert proof.count("are caught") == 3
    assert cli("publish", spec, tmp_path / "copy").returncode == 0
    assert not list((tmp_path / "copy").rglob("ex*.py"))
    assert cli("check", tmp_path / "copy", hand_in(tmp_path / "right", RIGHT)).returncode == 0
    wrong = hand_in(tmp_path / "wrong", WRONG)
    replayed = cli("replay", tmp_path / "copy", wrong / "ex1.py", "--item", "square")
    assert (replayed.returncode, "Twice" in replayed.stdout) == (1, False)
    assert "ex2.py" in replayed.stdout
    assert "16" not in cli("play", spec, wrong / "ex1.py", input="4\n").stdout
    assert cli("record", spec, "--item", "square", input="4\n").returncode == 0
    assert load_spec(spec).spec.games[-1].program == "ex2.py"


C_SPEC = r"""
    format: 1
    name: lab
    rubric:
      - {id: one, program: ex1.c, points: 1}
      - {id: two, program: ex2.c, points: 2}
      - {id: memory, check: memory, points: 4}
    games:
      - {name: one, item: one, input: "", output: "2\n"}
      - {name: two, item: two, input: "", output: "4\n"}
"""


@pytest.mark.slow
def test_c_programs_share_a_helper_and_a_memory_item_through_canvas(tmp_path):
    main = '#include <stdio.h>\n#include "t.h"\nint main(void) { int a[2] = {1, 2};\nprintf("%d\\n", X); }\n'
    right = {
        "ex1.c": main.replace("X", "twice(a[0])"),
        "ex2-1.c": main.replace("X", "twice(a[1])"),
        "t.h": "int twice(int);\n",
        "t.c": "int twice(int n) { return 2 * n; }\n",
    }
    overrun = main.replace("X", "(a[twice(1)] = 4, 4)")
    students = [right, right | {"ex1.c": "int mian(void) {"}, right | {"ex2-1.c": overrun}]
    for number, files in enumerate(students, 101):
        hand_in(tmp_path / "class", {f"s_{number}_900_{name}": one for name, one in files.items()})
    found = graded(write_spec(tmp_path, C_SPEC), tmp_path)
    assert [found[one]["score"] for one in ("101", "102")] == [7, 6]
    assert found["103"]["items"][2]["failures"][0]["file"] == "ex2.c"


@pytest.mark.slow
def test_java_classes_each_have_a_main_beside_a_suite(tmp_path):
    text = C_SPEC.replace("ex1.c", "One.java").replace("ex2.c", "Two.java")
    text = text.replace("id: memory, check: memory", "id: notes")
    more = """
        language: java
        workspace: {folder: course}
        suites: [{item: notes, runner: command, command: test -s notes.txt}]
    """
    write(tmp_path / "spec" / "course" / "README", "Lab\n")
    main = "public class N { public static void main(String[] a) { System.out.println(X); } }\n"
    right = {
        "src/One.java": main.replace("N", "One").replace("X", "Help.twice(1)"),
        "src/Two.java": main.replace("N", "Two").replace("X", "Help.twice(2)"),
        "src/Help.java": "class Help { static int twice(int n) { return 2 * n; } }\n",
        "notes.txt": "Done\n",
    }
    hand_in(tmp_path / "class" / "right", right)
    hand_in(tmp_path / "class" / "broken", right | {"src/One.java": "public class One {"})
    found = graded(write_spec(tmp_path, text, more), tmp_path)
    assert (found["right"]["score"], found["broken"]["score"]) == (7, 6)


def test_brightspace_uploads_are_taken_together(tmp_path):
    uploads = {"1": {"ex1.c": "old", "ex2.c": "only"}, "2": {"ex1.c": "new"}}
    for day, files in uploads.items():
        hand_in(tmp_path / "class" / f"101-900 - Ann Lee - Mar {day}, 2031 1015 AM", files)
    spec = load_spec(write_spec(tmp_path, C_SPEC)).spec
    (work,) = read_class(tmp_path / "class", spec, Overrides()).submissions
    assert {one.name: one.data for one in work.files} == {"ex1.c": b"new", "ex2.c": b"only"}
    # A cluster's workers get it as JSON.
    assert msgspec.json.decode(msgspec.json.encode(work), type=type(work)) == work


def test_programs_of_one_name_are_told_apart_by_their_folders(tmp_path):
    spec = write_spec(tmp_path, C_SPEC.replace("ex1.c", "a/main.c").replace("ex2.c", "b/main.c"))
    files = {"lab/a/main.c": "int main() {}", "lab/b/main.c": "int main(void) {}"}
    work = read_own_work(hand_in(tmp_path / "work", files), load_spec(spec).spec)
    assert {one.name: one.data.decode() for one in work.files} == files


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("program: ex2.c, ", "", "name the program that this tests"),
        ("ex2.c", "ex2.py", "no source file of this spec"),
        ("ex2.c", "../ex2.c", "a name or a path in a hand-in"),
        ("name: two,", "name: two, program: ex1.c,", "another program"),
        ("name: lab", "name: lab\n    file: ex1.c", "for a spec with one program"),
    ],
)
def test_a_mistake_in_naming_programs_is_refused(tmp_path, old, new, words):
    with pytest.raises(SpecError, match=words):
        load_spec(write_spec(tmp_path, C_SPEC.replace(old, new)))


def test_a_file_that_cannot_be_read_holds_only_its_own_student(tmp_path):
    spec = write_spec(tmp_path, SPEC)
    hand_in(spec.parent / "solution", RIGHT)
    hand_in(tmp_path / "class" / "ada", RIGHT)
    damaged = tmp_path / "class" / "bo.zip"
    with zipfile.ZipFile(damaged, "w") as archive:
        for name, text in RIGHT.items():
            archive.writestr(name, text)
    damaged.write_bytes(damaged.read_bytes().replace(b"input", b"imput"))
    ada, bo = read_class(tmp_path / "class", load_spec(spec).spec, Overrides()).submissions
    assert len(ada.programs) == 3
    assert bo.is_ambiguous and "asking.py: it is damaged" in bo.problem
