"""`publish`: refreshing a copy, its version, and the starter repository."""

import json
import re
import shutil
import subprocess
import zipfile

import pytest
import yaml
from support import cli, need, shell, students_in, write, write_spec

from grader.languages.unwritten import is_unwritten

GAMES = """\
format: 1
name: double
language: python
rubric:
  - {id: small, points: 3}
  - {id: more, points: 2}
games:
  - {name: five, item: small, input_file: in.txt, output_file: five.txt}
  - {name: more, item: more, hidden: true, input: "70001\\n", output: "140002\\n"}
"""
PROJECT = """\
format: 1
name: fares
language: python
workspace: {folder: course, submitted: [fares/price.py]}
build: {packages: [tzdata]}
rubric:
  - {id: prices, points: 6}
  - {id: more, points: 4}
suites:
  - {item: prices, runner: pytest, files: [tests/test_price.py]}
  - {item: more, runner: pytest, files: [tests/test_more.py], hidden: true}
"""
STUB = "def price(age):\n    raise NotImplementedError\n"
SOLVED = "def price(age):\n    return 2 if age < 16 else 5  # swordfish\n"
# As the release 513d84d wrote it.
OLD_COPY = """\
format: 1
name: double
language: python

rubric:
  - id: small
    points: 3

games:
  - name: five
    item: small
    input_file: in.txt
    output_file: old.txt
"""


def contents(folder):
    return {
        one.relative_to(folder).as_posix(): one.read_bytes()
        for one in folder.rglob("*")
        if one.is_file()
    }


def games_spec(folder, more=""):
    write(folder / "spec/in.txt", "5\n")
    write(folder / "spec/five.txt", "10\n")
    return write_spec(folder, GAMES, more)


def project_spec(folder, starter=STUB, more=""):
    test = "from fares.price import price\n\ndef test_it():\n    assert price({}) == {}\n"
    files = {
        "README.md": "# Fares\n\nSee ages.csv.\n",
        ".gitignore": "*.csv\n",
        "fares/__init__.py": "",
        "fares/price.py": starter,
        "ages.csv": "3\n",
        "tests/test_price.py": test.format(3, 2),
        "tests/test_more.py": test.format(70001, 5),
    }
    for name, text in files.items():
        write(folder / "spec/course" / name, text)
    return write_spec(folder, PROJECT, more)


def publish(spec, folder, *flags):
    done = cli("publish", spec, folder, *flags)
    assert done.returncode == 0, done.stderr
    return re.search(r"Version (\w+)\.", done.stdout)[1]


def refused(spec, folder, *flags):
    before = contents(folder)
    done = cli("publish", spec, folder, *flags)
    assert done.returncode == 2 and contents(folder) == before, done.stdout + done.stderr
    return done.stderr


def test_publishing_again_refreshes_the_copy(tmp_path):
    spec, copy = games_spec(tmp_path), tmp_path / "double"
    write(copy / ".git/HEAD", "ref")
    first = publish(spec, copy)
    write(copy / "notes.txt", "mine")
    program = write(tmp_path / "own/a.py", "print(2 * int(input()))\n")
    assert f"version {first}" in cli("check", copy, program).stdout
    write(tmp_path / "spec/out/ten.txt", "10\n")
    spec.write_text(GAMES.replace("five.txt", "out/ten.txt"))
    assert publish(spec, copy) == publish(spec, tmp_path / "fresh") != first
    own = {".git/HEAD": b"ref", "notes.txt": b"mine"}
    assert contents(copy) == contents(tmp_path / "fresh") | own
    spec.write_text(GAMES)
    write(copy / "out/ten.txt", "edited")
    assert "out/ten.txt" in refused(spec, copy)
    write(copy / "out/ten.txt", "10\r\n")
    assert publish(spec, copy) == first and not (copy / "out").exists()


def test_only_a_copy_of_the_same_assignment_is_refreshed(tmp_path):
    spec, old = games_spec(tmp_path), tmp_path / "old"
    assert "holds the spec" in refused(spec, spec.parent)
    shutil.copytree(spec.parent, tmp_path / "backup")
    assert "not a published copy" in refused(spec, tmp_path / "backup")
    write(old / "old.txt", "10\n")
    write(old / "spec.yaml", "# By hand.\n" + OLD_COPY)
    assert "not a published copy" in refused(spec, old)
    write(old / "spec.yaml", OLD_COPY.replace("double", "other"))
    assert 'a copy of "other"' in refused(spec, old)
    write(old / "spec.yaml", OLD_COPY)
    publish(spec, old)
    assert contents(old).keys() == {"spec.yaml", "in.txt", "five.txt", ".grader-published.json"}
    (old / "five.txt").unlink()
    (old / "five.txt").symlink_to(spec.with_name("five.txt"))
    assert "in the way" in refused(spec, old)
    write(old / ".grader-published.json", "<<<<<<< HEAD")
    assert "damaged" in refused(spec, old)


def test_a_starter_repository_is_checked_and_handed_in(tmp_path):
    spec, repository = project_spec(tmp_path), tmp_path / "class/ann"
    version = publish(spec, repository, "--starter")
    files = contents(repository)
    assert files["fares/price.py"] == STUB.encode() and "tests/test_price.py" in files
    assert not [name for name, data in files.items() if b"price(70001)" in data]
    assert files["README.md"].startswith(b"# Fares\n") and b"`grader check`" in files["README.md"]
    assert files[".grader/requirements.txt"].endswith(b".whl\ntzdata\n")
    write(repository / "fares/price.py", SOLVED)
    done = cli("check", cwd=repository / "tests")
    assert done.returncode == 0 and f"version {version}" in done.stdout, done.stdout + done.stderr
    assert "fares/price.py" in refused(spec, repository, "--starter")
    cli("grade", spec, tmp_path / "class", "--out", tmp_path / "out")
    assert students_in(tmp_path / "out")["ann"]["score"] == 10


@pytest.mark.parametrize(
    "starter, more",
    [
        (SOLVED, ""),
        pytest.param(SOLVED.replace("2 if", "3 if"), "reference: price.py", marks=pytest.mark.slow),
    ],
)
def test_a_solution_among_the_starters_stays_behind(tmp_path, starter, more):
    spec = project_spec(tmp_path, starter, more)
    write(spec.with_name("price.py"), starter)
    done = cli("publish", spec, tmp_path / "out", "--starter")
    assert done.returncode == 0 and "Left empty" in done.stderr, done.stderr
    files = contents(tmp_path / "out")
    assert files["fares/price.py"] == b"" and not any(b"swordfish" in one for one in files.values())


def test_a_stray_solution_is_refused(tmp_path):
    spec = project_spec(tmp_path, more="reference: price.py")
    write(spec.with_name("price.py"), SOLVED)
    write(spec.parent / "course/answers/old.py", SOLVED)
    assert "course/answers/old.py" in refused(spec, tmp_path / "out")


def test_a_workspace_must_say_what_students_write(tmp_path):
    spec = project_spec(tmp_path, SOLVED)
    spec.write_text(PROJECT.replace(", submitted: [fares/price.py]", ""))
    assert '"submitted"' in refused(spec, tmp_path / "out", "--starter")


def test_the_container_has_what_junit_needs(tmp_path):
    suite = "suites: [{item: small, runner: junit, files: [PriceTest.java]}]"
    text = GAMES.partition("  - {id: more")[0].replace("python", "java")
    spec = write_spec(tmp_path, text, suite)
    test = "class PriceTest { @org.junit.jupiter.api.Test void works() { new Price(); } }"
    write(spec.with_name("PriceTest.java"), test)
    publish(spec, tmp_path / "out", "--starter")
    for name in ".devcontainer/devcontainer.json", ".github/workflows/check.yml":
        assert "openjdk-17-jdk-headless junit4 junit5" in (tmp_path / "out" / name).read_text()


def test_a_spec_without_a_workspace_has_starters_too(tmp_path):
    spec, out = games_spec(tmp_path, "file: double.py\n"), tmp_path / "out"
    publish(spec, out, "--starter")
    assert (out / "double.py").read_bytes() == b""
    write(out / "README.md", "My own words")
    games_spec(tmp_path, "file: double.py\nstarter: given\n")
    write(spec.parent / "given/double.py", "print(2 * int(input()))\n")
    assert "it is a solution" in refused(spec, out, "--starter")
    write(spec.parent / "given/double.py", "print(int(input()))\n")
    publish(spec, out, "--starter")
    assert (out / "README.md").read_text() == "My own words"
    done = cli("check", "double.py", "--no-hints", cwd=out)
    assert done.returncode == 1 and "replay .grader/spec double.py" in done.stdout, done.stderr
    assert "Name the assignment" in cli("check", cwd=tmp_path).stderr
    assert "Name the assignment" in cli("check", "--gradescope", "r.json", cwd=out).stderr


@pytest.mark.slow
def test_each_of_several_programs_has_a_starter(tmp_path):
    spec, out = games_spec(tmp_path), tmp_path / "out"
    text = GAMES.replace("item: small,", "item: small, program: ex1.py,")
    write_spec(tmp_path, text.replace("item: more,", "item: more, program: ex2.py,"))
    publish(spec, out, "--starter")
    assert sorted(one.name for one in out.glob("*.py")) == ["ex1.py", "ex2.py"]
    write(out / "ex1.py", "print(2 * int(input()))\n")
    assert cli("check", cwd=out).returncode == 0
    write(spec.parent / "given/ex1.py", "print(2 * int(input()))\n")
    write(spec.parent / "given/ex2.py", "print(int(input()) * 2)\n")
    spec.write_text(spec.read_text() + "starter: given\n")
    assert "it is a solution" in refused(spec, tmp_path / "other", "--starter")


@pytest.mark.slow
def test_a_clone_runs_its_own_workflow(tmp_path):
    published, clone = tmp_path / "published", tmp_path / "clone"
    publish(project_spec(tmp_path), published, "--starter")
    git = f"{need('git')} -c user.name=a -c user.email=a@example.org"
    script = f"{git} init -q; {git} add -A; {git} commit -qm a; {git} clone -q . {clone}"
    assert shell(script, published).returncode == 0
    assert contents(clone / ".grader") == contents(published / ".grader")
    (wheel,) = clone.glob(".grader/*.whl")
    assert not any("_specs" in name for name in zipfile.ZipFile(wheel).namelist())
    container = json.loads((clone / ".devcontainer/devcontainer.json").read_text())
    assert "python3-venv" in container["build"]["args"]["PACKAGES"].split()
    write(clone / "fares/price.py", SOLVED)
    workflow = yaml.safe_load((clone / ".github/workflows/check.yml").read_text())
    steps = [one["run"] for one in workflow["jobs"]["check"]["steps"] if "run" in one]
    for step in (one for one in steps if "apt-get" not in one):
        done = shell(step, clone, {"RUNNER_TEMP": str(tmp_path)})
        assert done.returncode == 0, done.stdout + done.stderr
    assert "6 / 6" in done.stdout and (tmp_path / "report.html").is_file()
    linted = subprocess.run([need("actionlint")], cwd=clone, capture_output=True, text=True)
    assert linted.returncode == 0, linted.stdout


HALF = """
format: 1
name: half
language: python
workspace: {folder: course, submitted: [half.py]}
rubric: [{id: one, points: 1}, {id: two, points: 3}]
games:
  - {item: one, name: one, input: "1", output: "1"}
  - {item: two, name: two, input: "2", output: "4"}
  - {item: two, name: three, input: "3", output: "9"}
"""


def test_a_named_starter_that_earns_points_is_told_of(tmp_path):
    write(tmp_path / "spec/course/half.py", "print(input())\n")
    spec = write_spec(tmp_path, HALF, "starter: course\n")
    said = " ".join(cli("publish", spec, tmp_path / "out", "--starter").stderr.split())
    assert 'half.py earns 1 of the tests\' 4 points, for "one"' in said
    assert (tmp_path / "out/half.py").read_text() == "print(input())\n"


@pytest.mark.parametrize(
    "source, is_kept",
    [("print(2 * int(input()))\n", False), ("number = input()  # Square it.\n", True)],
)
def test_work_that_passes_one_test_stays_behind(tmp_path, source, is_kept):
    write(tmp_path / "spec/course/half.py", source)
    done = cli("publish", write_spec(tmp_path, HALF), tmp_path / "out", "--starter")
    assert (tmp_path / "out/half.py").read_text() == (source if is_kept else ""), done.stderr
    assert ("starter: course" in " ".join(done.stderr.split())) != is_kept


def test_a_stub_that_passes_by_luck_is_handed_out(tmp_path):
    stub = "int main(void) {\n    return 0;\n}\n"
    write(tmp_path / "spec/course/half.c", stub)
    text = HALF.replace("python", "c").replace("half.py", "half.c")
    spec = write_spec(tmp_path, text.replace('output: "1"', 'output: ""'))
    publish(spec, tmp_path / "out", "--starter")
    assert (tmp_path / "out/half.c").read_text() == stub


@pytest.mark.parametrize(
    "path, source, stub, work",
    [
        ("A.java", "class A {{ A() {{}} int[] f() {{ return null; }} boolean g(int n) {{ /* Do. */ return {}; }} }}", "false", "n > 0"),
        ("a.c", "#include <stdio.h>\nint f(int n) {{ (void)n; return {}; }} // Do.\n", "-1", "42"),
        ("a.h", "struct A {{ int f(int n) const {{ return {}; }} }};", "0", "n"),
        ("a.py", 'import math\ndef f(n):\n    "Do."\n    return {}\n', "[]", "[n]"),
        ("a.py", "def main(): pass\n{}\n", "main()", "print(input())"),
    ],
)  # fmt: skip
def test_a_source_is_unwritten_only_if_all_of_it_is(path, source, stub, work):
    assert is_unwritten(path, source.format(stub).encode())
    assert not is_unwritten(path, source.format(work).encode())


def test_work_that_passes_part_of_a_suite_stays_behind(tmp_path):
    spec = project_spec(tmp_path, "def price(age):\n    return {4: 2}[age]\n")
    tests = spec.parent / "course/tests/test_price.py"
    write(tests, tests.read_text() + "def test_four():\n    assert price(4) == 2\n")
    publish(spec, tmp_path / "out", "--starter")
    assert (tmp_path / "out/fares/price.py").read_text() == ""
