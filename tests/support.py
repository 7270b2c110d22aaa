"""What the tests share: ways to grade a program, and variants of the references."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path
from unittest import mock

import pytest
from forked_command import ForkedCommand

from grader.batch.examine import Examiner
from grader.batch.grading import grade_intake
from grader.batch.machine import own_machine
from grader.batch.settings import Settings
from grader.checks.loading import load_spec
from grader.crashes import HINTS_CRASHED
from grader.intake.own_work import read_own_work
from grader.languages.prepare import prepare_build
from grader.run.options import PlayOptions
from grader.run.runner import Runner
from grader.submission import Intake

ROOT = Path(__file__).resolve().parent.parent
GRADER = [sys.executable, "-m", "grader"]
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "string", "unistd"))
DOUBLER = (
    HEADERS + 'int main(void) { int n; printf("n? "); scanf("%d", &n); printf("%d\\n", 2 * n); }\n'
)
DOUBLING_SPEC = """\
format: 1
name: double
rubric:
  - {id: compiles, check: compiles, gate: true}
  - {id: doubles, points: 10}
games:
  - name: five
    item: doubles
    transcript: |
      n? <<5>>
      10
"""


def need(tool):
    path = shutil.which(tool)
    if path is None:
        (pytest.fail if os.environ.get("GRADER_REQUIRE_TOOLS") else pytest.skip)(f"needs {tool}")
    return path


def slow_case(*values, **options):
    """A case of a parametrized test that only `make test-slow` runs."""
    return pytest.param(*values, marks=pytest.mark.slow, **options)


def grade_samples(name, out, compiler="gcc"):
    """Grades a sample class. Its findings are cached, so only the first test to ask waits."""
    done = cli("grade", name, ROOT / "submissions" / name, "--out", out, env={"CC": need(compiler)})
    assert done.returncode == 0, done.stderr


def variant(assignment, *edits, suffix="c"):
    """The reference with each (old, new) pair applied; an edit that finds nothing is an error."""
    source = (ROOT / "reference" / assignment / f"{assignment}.{suffix}").read_text()
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    return source


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_spec(folder, text=DOUBLING_SPEC, more=""):
    return write(folder / "spec" / "spec.yaml", textwrap.dedent(text) + textwrap.dedent(more))


def edited_spec(folder, name, old, new):
    """A copy of a bundled spec, as an instructor would change it.

    It names the bundled code, whose plans are then shared with every other test.
    """
    copy = shutil.copytree(ROOT / "specs" / name, folder / name)
    text = (copy / "spec.yaml").read_text()
    assert old in text, old
    for key in "model", "referee":
        text = text.replace(f"\n{key}: ", f"\n{key}: {ROOT / 'specs' / name}/")
    return write(copy / "spec.yaml", text.replace(old, new))


def results_of(spec, source, name="mastermind.c", seed=0, use_cache=True, explain=False):
    """Grades one program. Only with `explain` do its failures get places and hints, which are slow."""
    assignment = load_spec(spec)
    with tempfile.TemporaryDirectory() as folder:
        submission = read_own_work(write(Path(folder, name), source), assignment.spec)
    settings = Settings(seed, use_cache=use_cache, hints=explain)
    machine = own_machine(assignment, True)
    with contextlib.nullcontext() if explain else no_places():
        return grade_intake(assignment, machine, Intake((submission,)), settings)


def no_places():
    return mock.patch.object(Examiner, "_diagnosed", lambda self, best: best.examination)


def grade(spec, source, name="mastermind.c", **options):
    return results_of(spec, source, name, **options).students[0]


def explained(spec, source, name="mastermind.c", **options):
    return grade(spec, source, name, explain=True, **options)


def not_passed(student):
    return {item.id: item.status for item in student.items if item.status != "pass"}


def item(student, item_id):
    return next(one for one in student.items if one.id == item_id)


def failure(student, item_id):
    return item(student, item_id).failures[0]


def causes(student):
    return {f.cause.id for one in student.items for f in one.failures if f.cause}


@contextlib.contextmanager
def built(source, spec="mastermind", name="main.c", in_bulk=True, beside=None, settings=()):
    assignment = load_spec(spec)
    with tempfile.TemporaryDirectory() as folder:
        for other, text in (beside or {}).items():
            write(Path(folder, other), text)
        submission = read_own_work(write(Path(folder, name), source), assignment.spec)
        machine = own_machine(assignment, True)
        with prepare_build(assignment, machine, submission, Path(folder)) as build:
            compiled = build.compile()
            assert compiled.succeeded, compiled.log
            options = PlayOptions(in_bulk=in_bulk, settings=settings)
            with Runner(build.executable, options) as program:
                yield program


def assert_no_crash(errors):
    assert "Traceback" not in errors and HINTS_CRASHED not in errors, errors


def cli(*arguments, cwd=None, env=None, fresh=False, **options):
    """Runs the command in a fork. With `fresh`, or `subprocess` options, it is a new interpreter."""
    words, environment = [str(one) for one in arguments], {**os.environ, **(env or {})}
    if fresh or options:
        done = subprocess.run(
            [*GRADER, *words],
            capture_output=True,
            text=True,
            cwd=cwd,
            env=environment,
            **options,
        )
    else:
        done = ForkedCommand(words, cwd or Path.cwd(), environment).finish()
    assert_no_crash(done.stderr)
    return done


def students_in(out):
    return {one["id"]: one for one in json.loads((out / "results.json").read_text())["students"]}


def processes_under(folder):
    """Live processes whose working directory is, or was, inside `folder`."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if str((entry / "cwd").readlink()).startswith(str(folder)):
                found.append(int(entry.name))
    return found


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def doc_blocks(page, language):
    """The fenced blocks of one language in a page of the manual, in order."""
    return re.findall(rf"^```{language}\n(.*?)^```$", (ROOT / page).read_text(), re.M | re.S)


def doc_block(page, language, holding):
    """The one fenced block of a language in a page of the manual that holds some text."""
    (block,) = [block for block in doc_blocks(page, language) if holding in block]
    return block


def shell(script, cwd, env=None):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, **(env or {})}
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script],
        cwd=cwd,
        env=environment,
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
    )
    assert_no_crash(done.stderr)
    return done
