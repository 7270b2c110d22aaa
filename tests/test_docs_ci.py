"""Runs the commands of docs/ci.md, the action's steps and the platforms' scripts."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from msgspec.structs import replace
from support import (
    DOUBLER,
    DOUBLING_SPEC,
    ROOT,
    cli,
    doc_block,
    need,
    shell,
    variant,
    write,
    write_spec,
)

import grader

PAGE = "docs/ci.md"
CHECK = doc_block(PAGE, "sh", "--min-score 70")
GRADE = doc_block(PAGE, "sh", "grader grade ")
GRADESCOPE = doc_block(PAGE, "sh", "grader gradescope")
CLASSROOM50 = doc_block(PAGE, "sh", "--classroom50")
PYTEST_INI = doc_block(PAGE, "ini", "grader_spec")
PUBLISH = doc_block("docs/specs.md", "sh", "grader publish")
WRONG = variant("mastermind", " - blacks;", ";")
HIDDEN_SPEC = DOUBLING_SPEC.replace(
    "games:",
    "  - {id: large, points: 5}\n  - {id: memory, check: memory}\n  - {id: words, check: wording}\ngames:",
) + (
    '  # Tries 70707.\n  - {name: game 70707, item: large, hidden: true, transcript: "n? <<70707>>\\n141414\\n"}\n'
)


@pytest.fixture
def repository(tmp_path):
    write(tmp_path / "submissions/s1/mastermind.c", WRONG)
    write(tmp_path / "submissions/s2/mastermind.c", variant("mastermind", "guess: ", "\\1\\033"))
    return tmp_path


def test_thresholds_and_junit(repository):
    own = repository / "submissions/s1"
    assert [shell(CHECK.replace("70", top), own).returncode for top in ("75", "75.5")] == [0, 1]
    suite = ElementTree.parse(own / "junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("12", "1")
    assert "already black" in suite.find("testcase[@name='whites']/failure").text
    assert [
        shell(GRADE.strip() + more, repository).returncode for more in ("", " --min-score 80")
    ] == [0, 1]
    assert (
        "\\x01\\e"
        in ElementTree.parse(repository / "graded/junit.xml").findall(".//failure")[1].text
    )


def test_github_gets_annotations_and_a_summary_and_students_give_no_orders(tmp_path):
    orders = "\\n  ::error::forged ##[error]forged | <b>\\n::stop-commands::x\\n"
    source = variant(
        "mastermind", "Enter guess: ", orders, "int shared = 0;", "int shared = 0, grid[2][2];"
    )
    write(tmp_path / "class/::add-mask::a,b/mastermind.c", source)
    environment = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_WORKSPACE": str(tmp_path),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
    }
    line = source[: source.index("grid[2]")].count("\n") + 1
    for arguments in (
        ("check", "mastermind", "class/::add-mask::a,b"),
        ("grade", "mastermind", "class"),
    ):
        done = cli(*arguments, cwd=tmp_path, env=environment)
        commands = re.findall(r"(?m)^\s*::.*", done.stdout + done.stderr)
        assert "##[" not in done.stdout + done.stderr and len(commands) == 2
        assert all(
            one.startswith("::error file=class/%3A%3Aadd-mask%3A%3Aa%2Cb/mastermind.c,")
            for one in commands
        )
        assert f",line={line}," in commands[1]
    summary = (tmp_path / "summary").read_text()
    assert summary.count("86 / 100") == 2 and "<b>" not in summary


def test_the_workflows_pass_actionlint(tmp_path):
    shutil.copy(ROOT / "action.yml", tmp_path)
    (tmp_path / ".git").mkdir()
    for example in (*ROOT.glob("examples/github-*.yml"), ROOT / ".github/workflows/test.yml"):
        write(
            tmp_path / ".github/workflows" / example.name,
            example.read_text().replace("OWNER/grader@main\n", "./\n"),
        )
    done = subprocess.run(
        [need("actionlint"), "-verbose"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0 and "0 errors in 3 files" in done.stderr, done.stdout


@pytest.mark.slow
def test_the_actions_shell_steps(repository):
    action = yaml.load((ROOT / "action.yml").read_text(), yaml.BaseLoader)
    environment = {
        "GITHUB_ACTIONS": "true",
        "RUNNER_TEMP": str(repository / "temp"),
        "GITHUB_OUTPUT": str(repository / "output"),
    }
    for example, cwd, made in (
        ("student", "submissions/s1", "report.html"),
        ("class", ".", "index.html"),
    ):
        workflow = yaml.load((ROOT / f"examples/github-{example}.yml").read_text(), yaml.BaseLoader)
        given = next(iter(workflow["jobs"].values()))["steps"][1]["with"]
        values = {
            f"inputs.{name}": given.get(name, one.get("default"))
            for name, one in action["inputs"].items()
        }
        values["github.action_path"] = str(ROOT)
        for step in action["runs"]["steps"][example == "class" :]:
            filled = {name: values[text.strip("${} ")] for name, text in step["env"].items()}
            done = shell(step["run"], repository / cwd, environment | filled)
            assert done.returncode == 0, done.stderr
        assert {made, "junit.xml"} <= {
            path.name for path in (repository / cwd / "grader-reports").iterdir()
        }
    assert (repository / "output").read_text() == "score=75\n"


@pytest.mark.slow
def test_the_gitlab_job(repository):
    job = yaml.safe_load((ROOT / "examples/gitlab-ci.yml").read_text())["check"]
    own = repository / "submissions/s1"
    assert shell("\n".join(job["script"]), own, {"GRADER_SOURCE": str(ROOT)}).returncode == 0
    assert (
        ElementTree.parse(own / job["artifacts"]["reports"]["junit"]).getroot().get("failures")
        == "1"
    )


@pytest.mark.slow
def test_gradescopes_two_scripts():
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        shell(GRADESCOPE, root)
        zipfile.ZipFile(root / "autograder.zip").extractall(root / "source")
        (root / "results").mkdir()
        peeks = f'if (!access("{root}/source/spec/spec.yaml", 4)) abort(); srand('
        write(root / "submission/mastermind.c", WRONG)
        assert shell("bash source/setup.sh", root, {"AUTOGRADER": name}).returncode == 0

        def results():
            done = shell("bash source/run_autograder", root, {"AUTOGRADER": name})
            assert done.returncode == 0, done.stderr
            return json.loads((root / "results/results.json").read_text())

        found = results()
        assert (found["score"], sum(test["max_score"] for test in found["tests"])) == (75, 100)
        assert [
            (t["output_format"], "already black" in t["output"])
            for t in found["tests"]
            if t["status"] == "failed"
        ] == [("text", True)]
        if os.geteuid() == 0:
            script = root / "source/run_autograder"
            write(script, script.read_text().replace("--min-score", "--no-sandbox --min-score"))
            write(root / "submission/mastermind.c", WRONG.replace("srand(", peeks))
            assert results()["score"] == 75
        write(root / "source/spec/spec.yaml", "damaged")
        assert shell("bash source/run_autograder", root, {"AUTOGRADER": name}).returncode
        assert not (root / "results/results.json").exists()


def test_classroom_50(tmp_path):
    write(tmp_path / "a.c", variant("tictactoe"))
    command = CLASSROOM50.replace("mastermind", "tictactoe")
    assert "CLASSROOM, ASSIGNMENT" in shell(command, tmp_path).stderr
    given = dict.fromkeys(
        ("CLASSROOM", "ASSIGNMENT", "OWNER", "COMMIT_URL", "RELEASE_URL"), "x"
    ) | {"SUBMISSION_TAG": "submit/1"}
    assert [shell(command, tmp_path, given).returncode for _ in range(2)] == [0, 0]
    result = json.loads((tmp_path / "result.json").read_text())
    keys = "schema classroom assignment assignment_type owner submission commit release review datetime score max-score tests"
    assert (set(result), result["score"], result["max-score"]) == (set(keys.split()), 20, 20)
    assert all(
        type(test["score"]) is int and test["score"] <= test["max-score"]
        for test in result["tests"]
    )


def test_classroom_50_gets_no_rounded_full_marks_and_no_failed_extra(tmp_path):
    items = "  - {id: a, points: 0.25, rules: {require_functions: [f]}}\n"
    items += "  - {id: b, points: 1, extra: true, rules: {require_functions: [f]}}\ngames:"
    write_spec(
        tmp_path, DOUBLING_SPEC.replace("games:", items).replace("points: 10", "points: 99.75")
    )
    names = "CLASSROOM", "ASSIGNMENT", "OWNER", "COMMIT_URL", "RELEASE_URL", "SUBMISSION_TAG"
    program, file = write(tmp_path / "a.c", DOUBLER), tmp_path / "result.json"
    cli("check", tmp_path / "spec", program, "--classroom50", file, env=dict.fromkeys(names, "x"))
    result = json.loads(file.read_text())
    assert (result["score"], result["max-score"]) == (99, 100)
    assert [test["test-name"] for test in result["tests"] if not test["passed"]] == ["a"]


@pytest.mark.slow_but_one_in(4)
@pytest.mark.parametrize(
    "mistake",
    [
        'if (n > 9) printf("%d", n);',
        "int a[9]; a[n] = 0;",
        "if (n > 9) putchar(10);",
        "while (n > 9);",
    ],
)
def test_hidden_games_appear_nowhere_until_released(mistake, tmp_path):
    write_spec(tmp_path, HIDDEN_SPEC, "limits: {cpu_seconds: 0.3}")
    write(tmp_path / "class/s1/a.c", DOUBLER.replace('printf("%d', mistake + 'printf("%d'))
    github = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "out/summary")}
    files = [
        part
        for kind in ("json", "html", "junit", "gradescope")
        for part in (f"--{kind}", f"out/one.{kind}")
    ]
    runs = [
        ("grade", "class", "--out", "out"),
        ("check", "class/s1", *files),
        ("replay", "class/s1"),
    ]
    logs = [cli(verb, "spec", *more, cwd=tmp_path, env=github) for verb, *more in runs]
    said = "".join(done.stdout + done.stderr for done in logs)
    said += "".join(path.read_text() for path in (tmp_path / "out").rglob("*") if path.is_file())
    assert "A hidden test failed" in said and not re.search("70707|141414", said)
    assert "70707" in cli("check", "spec", "class/s1", "--release-hidden", cwd=tmp_path).stdout


def test_the_students_copy(tmp_path):
    write_spec(tmp_path, HIDDEN_SPEC)
    write(tmp_path / "spec/answer.c", DOUBLER)
    shell(PUBLISH.replace("square", "spec"), tmp_path)
    assert [path.name for path in (tmp_path / "for-students/spec").glob("[!.]*")] == ["spec.yaml"]
    assert "70707" not in (tmp_path / "for-students/spec/spec.yaml").read_text()
    student = grader.check(tmp_path / "for-students/spec", tmp_path / "spec/answer.c")
    assert (student.score, student.max_score, student.passed) == (10, 15, True)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mastermind", "tictactoe"])
def test_a_published_spec_reads_back_the_same(name, tmp_path):
    shell(PUBLISH.replace("square", name), tmp_path)
    assert grader.load_spec(tmp_path / "for-students" / name).spec == replace(
        grader.load_spec(name).spec, reference=None, samples=None
    )
    assert grader.check(tmp_path / "for-students" / name, ROOT / "reference" / name).passed


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize(
    ("options", "outcomes"),
    [
        ((), {"passed": 12, "failed": 1}),
        (("-k", "whites"), {"failed": 1, "deselected": 12}),
        (("-n", "2"), {"passed": 12, "failed": 1}),
        (("test_own.py",), {"passed": 1}),
    ],
)
def test_pytest_plugin(options, outcomes, pytester):
    write(pytester.path / "pytest.ini", PYTEST_INI)
    write(pytester.path / "mastermind.c", WRONG)
    pytester.makepyfile(test_own="def test_own(): pass")
    result = pytester.runpytest_subprocess(*options)
    result.assert_outcomes(**outcomes)
    assert ("already black" in result.stdout.str()) == ("failed" in outcomes)


def test_pytest_plugin_without_a_program_keeps_file_names_as_text(pytester):
    write(pytester.path / "pytest.ini", PYTEST_INI)
    write(pytester.path / "##[error]notes.txt", "")
    result = pytester.runpytest_subprocess("-k", "compiles")
    result.assert_outcomes(failed=1)
    assert "##\\[error]notes.txt" in result.stdout.str()
    assert "##[" not in result.stdout.str()


def test_the_plugin_loads_nothing_unless_asked():
    code = "import sys, grader._pytest; print([name for name in sys.modules if name.startswith('grader')])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "['grader._version', 'grader', 'grader._pytest']\n"
