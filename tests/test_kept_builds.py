"""What one test has built outlasts a later test that is stopped."""

from support import grade, need, write, write_spec

SPEC = """
format: 1
name: echo
language: c
workspace: {folder: course, submitted: [main.c]}
rubric: [{id: all, points: 4}]
suites: [{item: all, runner: pytest, share: true, seconds: 0.5}]
"""
TESTS = """
import os, subprocess

def test_compile():
    os.mkdir("bin")
    subprocess.run(["cc", "main.c", "-o", "bin/main"], check=True)

def test_data():
    open("leftover", "x").close()

def test_stopped():
    open("bin/main", "w").close()
    while True:
        pass

def test_after():
    assert subprocess.run(["bin/main"]).returncode == 7
    assert not os.path.exists("leftover")
"""


def test_a_limit_costs_one_test_though_an_earlier_one_built_the_program(tmp_path):
    need("cc")
    write(tmp_path / "spec/course/test_main.py", TESTS)
    student = grade(write_spec(tmp_path, SPEC), "int main(void) { return 7; }\n", "main.c")
    assert student.score == 3
