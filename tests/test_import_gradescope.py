"""Gradescope autograders, moved in with `grader init --tests`."""

import shutil

import pytest
from support import cli, need, students_in, write

from grader.author.importers.course import read_course
from grader.author.importers.formats import gradescope
from grader.errors import InputError

RUN_TESTS = """\
import unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
with open("/autograder/results/results.json", "w") as f:
    JSONTestRunner(stream=f, visibility="after_published").run(unittest.defaultTestLoader.discover("tests"))
"""
HEAD = "import subprocess, unittest\nfrom gradescope_utils.autograder_utils.decorators import *\n"
TESTS = f"""{HEAD}from starting import output_of
EACH = 1.5

class Runs(unittest.TestCase):
    @weight(2 * EACH)
    @visibility("visible")
    def test_small(self):
        self.assertEqual(output_of(2), "4")

    @weight(5)
    def test_zebra(self):
        self.assertEqual(output_of(7319), "14638")

class Files(unittest.TestCase):
    @weight(1)
    @visibility("visible")
    def test_is_there(self):
        open("/autograder/submission/twice.c").close()
"""
COURSE = {
    "setup.sh": "apt-get install -y python3 make\npip3 install -r /autograder/source/requirements.txt\n",
    "requirements.txt": "gradescope-utils\nsubprocess32\n",
    "run_autograder": (
        "#!/usr/bin/env bash\nHERE=/autograder/source\n"
        'if [ -f /autograder/submission/twice.c ]; then\n  cp /autograder/submission/twice.c "$HERE/"\nfi\n'
        "cd $HERE\ncc twice.c -o /autograder/source/twice\npython3 run_tests.py\n"
    ),
    "run_tests.py": RUN_TESTS,
    "tests/test_twice.py": TESTS,
    "tests/starting.py": (
        "import subprocess\ndef output_of(n):\n"
        "    return subprocess.check_output(['./twice', str(n)], text=True).strip()\n"
    ),
    "twice": "\x7fELF",
    "old.zip": "test_zebra",
    "deploy_key": "test_zebra",
    "tries/twice.c": "/* test_zebra */",
}
RIGHT = '#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **v) { printf("%d\\n", 2 * atoi(v[1])); }\n'


def course_in(folder, **changes):
    for name, text in (COURSE | changes).items():
        write(folder / "autograder" / name, text)
    return folder / "autograder"


def graded(folder, programs):
    for name, text in programs.items():
        write(folder / "class" / name, text)
    done = cli("grade", "spec", "class", "--out", "out", cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    return {name: one["score"] for name, one in students_in(folder / "out").items()}


def text_under(folder):
    return "".join(one.read_text("latin-1") for one in folder.rglob("*") if one.is_file())


@pytest.mark.slow
def test_a_zip_for_a_c_program_keeps_its_scores_and_its_secrets(tmp_path):
    shutil.make_archive(tmp_path / "upload", "zip", course_in(tmp_path))
    done = cli("init", "spec", "--tests", "upload.zip", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    programs = {
        "right/twice.c": RIGHT,
        "square/twice.c": RIGHT.replace("2 *", "atoi(v[1]) *"),
        "broken/twice.c": RIGHT.replace("); }", ") }"),
    }
    assert graded(tmp_path, programs) == {"right": 9, "square": 4, "broken": 1}
    assert "cannot run: twice.c:3" in text_under(tmp_path / "out")
    assert cli("publish", "spec", "copy", cwd=tmp_path).returncode == 0
    shown = text_under(tmp_path / "out") + text_under(tmp_path / "copy")
    assert "test_small" in shown
    assert "zebra" not in shown
    assert "7319" not in shown


@pytest.mark.slow
def test_a_hidden_test_runs_the_java_program_that_a_public_one_has_built(tmp_path):
    need("javac")
    tests = f"""{HEAD}
class Runs(unittest.TestCase):
    @weight(4)
    def test_it(self):
        self.assertEqual(subprocess.check_output(["java", "Hi"]), b"hi\\n")

class Builds(unittest.TestCase):
    @weight(1)
    @visibility("visible")
    def test_it(self):
        subprocess.check_call(["javac", "Hi.java"])
"""
    script = "cp -r /autograder/submission/* source/\ncd source; python3 run_tests.py\n"
    course_in(
        tmp_path, **{"run_autograder": script, "tests/test_twice.py": tests, "tries/twice.c": ""}
    )
    assert cli("init", "spec", "--tests", "autograder", cwd=tmp_path).returncode == 0
    program = 'class Hi { public static void main(String[] a) { System.out.println("hi"); } }\n'
    programs = {"right/Hi.java": program, "wrong/Hi.java": program.replace('"hi"', '"ho"')}
    assert graded(tmp_path, programs) == {"right": 5, "wrong": 1}


def test_the_script_gives_the_hand_in_the_setup_and_what_is_hidden(tmp_path):
    draft = gradescope.read(read_course(course_in(tmp_path)))
    assert (draft.language, draft.submitted) == ("c", ["twice.c"])
    assert draft.setup == ["cc twice.c -o ./twice || true"]
    assert (draft.packages, draft.system_packages) == (["gradescope-utils"], ["make"])
    assert [one.points for one in draft.rubric] == [4, 5]
    selected = [(one.select, one.hidden) for one in draft.suites]
    assert selected == [(("test_small", "Files"), False), (("test_zebra",), True)]
    assert sorted(draft.workspace) == ["pytest.ini", "tests/starting.py", "tests/test_twice.py"]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        (
            "run_autograder",
            "cd source\n./marks > ../results/results.json\n",
            "run_autograder:2: this writes",
        ),
        ("run_autograder", "cd source\n\ngit pull\n", "run_autograder:3: `git` needs the network"),
        (
            "run_autograder",
            "cd source\npython3 run_tests.py\npython3 late.py\n",
            ":3: this runs after",
        ),
        (
            "run_tests.py",
            RUN_TESTS.replace("stream=f", "post_processor=print"),
            ":4: post_processor",
        ),
        ("tests/test_twice.py", "class (:\n", "test_twice.py:1: this is not Python"),
    ],
)
def test_what_would_change_a_score_is_refused_with_its_line(tmp_path, name, text, said):
    with pytest.raises(InputError, match=said):
        gradescope.read(read_course(course_in(tmp_path, **{name: text})))


def test_points_name_no_test_that_hides_itself(tmp_path):
    tests = f"""{HEAD}import twice
class Runs(unittest.TestCase):
    def test_small(self): self.assertEqual(twice.of(2), 4)
    @visibility("hidden")
    def test_zebra(self): self.assertEqual(twice.of(3), 6)
"""
    write(tmp_path / "spec/test_twice.py", tests)
    write(
        tmp_path / "spec/spec.yaml",
        "format: 1\nname: twice\nlanguage: python\nfile: twice.py\n"
        "build: {packages: [gradescope-utils]}\nrubric: [{id: tests}]\nsuites:\n"
        "  - {item: tests, runner: pytest, files: [test_twice.py], points: {test_small: 1, test_zebra: 2}}\n",
    )
    assert graded(tmp_path, {"ann/twice.py": "def of(n): return n * n\n"}) == {"ann": 1}
    assert cli("publish", "spec", "copy", cwd=tmp_path).returncode == 0
    for shown in map(text_under, (tmp_path / "out", tmp_path / "copy")):
        assert "test_small" in shown
        assert "zebra" not in shown


GRADED_TEST = """\
import java.lang.annotation.*;
@Retention(RetentionPolicy.RUNTIME)
public @interface GradedTest {
    String name() default "";
    double max_score() default 1;
    String visibility() default "visible";
}
"""
JUNIT_TESTS = """\
import org.junit.*;
public class TwiceTest {
    @Test
    @GradedTest(name="Two (2), doubled", max_score=1.5)
    public void small() { Assert.assertEquals(4, Twice.of(2)); }

    // @GradedTest(max_score=9)
    @GradedTest(name="A zebra", max_score=3, visibility="after_due_date")
    @Test
    public void zebra() { Assert.assertEquals(14638, Twice.of(7319)); }
}
"""


@pytest.mark.slow
def test_junit_tests_keep_the_points_and_visibility_of_graded_test(tmp_path):
    need("javac")
    files = {
        "run_autograder": "cd source\ncp ../submission/Twice.java src/\njava Run > ../results/results.json\n",
        "src/GradedTest.java": GRADED_TEST,
        "src/TwiceTest.java": JUNIT_TESTS,
        "src/Run.java": "class Run { Object to = new GradedTestListenerJSON(), all = TwiceTest.class; }\n",
    }
    for name, text in files.items():
        write(tmp_path / "autograder" / name, text)
    done = cli("init", "spec", "--tests", "autograder", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    right = "class Twice { static int of(int n) { return 2 * n; } }\n"
    programs = {"right/Twice.java": right, "square/Twice.java": right.replace("2 *", "n *")}
    assert graded(tmp_path, programs) == {"right": 4.5, "square": 1.5}
    done = cli("publish", "spec", "copy", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    for shown in map(text_under, (tmp_path / "out", tmp_path / "copy")):
        assert "Two (2), doubled" in shown
        assert "zebra" not in shown
