"""init, record, validate and the schema."""

import json
import shutil

import jsonschema
import pytest
import yaml
from support import (
    DOUBLER,
    DOUBLING_SPEC,
    ROOT,
    cli,
    doc_block,
    failure,
    grade,
    not_passed,
    shell,
    slow_case,
    write,
    write_spec,
)

from grader.author.schema import json_schema, reference_page
from grader.checks.loading import load_spec
from grader.spec.assignment import bundled_names

SUMS = {
    "a.c": '#include <stdio.h>\nint main(void) { long n, s = 0; while (scanf("%ld", &n) == 1) printf("%ld\\n", s += n); fputs("debug", stderr); }',
    "a.cpp": "#include <iostream>\nint main() { long n, s = 0; while (std::cin >> n) std::cout << (s += n) << '\\n'; }",
    "a.py": "import sys\ns = 0\nfor line in sys.stdin:\n    s += int(line)\n    print(s)\n",
}


def test_a_spec_from_a_sample_run_and_a_recorded_one(tmp_path):
    shutil.copy(ROOT / "reference/pyramid/pyramid.c", tmp_path)
    write(tmp_path / "sample.txt", "Height: 3\n  #\n ###\n#####\n".replace(" ", "\xa0"))
    assert shell(doc_block("docs/specs.md", "sh", "grader record"), tmp_path).returncode == 0
    spec = tmp_path / "lab1/spec.yaml"
    assert [game.transcript for game in load_spec(spec).spec.games] == [
        "Height: <<3>>\n  #\n ###\n#####\n",
        "Height: <<0>>\nHeight: ",
    ]
    assert "# Typed lines are written" in spec.read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_init_from_marked_transcripts(encoding, tmp_path):
    write(tmp_path / "run 1.txt", "n?\xa0<<0123>>\r\n246\r\n\r\n".encode(encoding))
    assert cli("init", "new", "--transcript", "run 1.txt", cwd=tmp_path).returncode == 0
    assert (
        grade(tmp_path / "new", DOUBLER).passed
        and not grade(tmp_path / "new", DOUBLER.replace("2 *", "")).passed
    )
    assert "not empty" in cli("init", "new", "--transcript", "run 1.txt", cwd=tmp_path).stderr


def test_init_says_what_it_cannot_work_out(tmp_path):
    write(tmp_path / "run.txt", "n? 5\n11\n")
    write(tmp_path / "a.c", DOUBLER)
    assert (
        "Mark it as <<text>>" in cli("init", "new", "--transcript", "run.txt", cwd=tmp_path).stderr
    )
    assert (
        'run.txt:2: the reference prints "10"'
        in cli("init", "new", "--transcript", "run.txt", "--reference", "a.c", cwd=tmp_path).stderr
    )


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize("name", SUMS)
def test_init_from_test_files_takes_any_language(name, tmp_path):
    files = {
        "1.in": "1\r\n2\r\n",
        "1.out": "1\r\n3\r\n",
        "no.in": "5",
        "no.ans": "5",
        "big.in": "1\n" * 100_000,
    }
    files["big.out"] = "".join(f"{n + 1}\n" for n in range(100_000))
    for file, content in files.items():
        write(tmp_path / "cases" / file, content)
    cli("init", "new", "--tests", "cases", cwd=tmp_path)
    student = grade(tmp_path / "new", SUMS[name], name)
    assert [(item.id, item.status) for item in student.items] == [
        ("1", "pass"),
        ("big", "pass"),
        ("no", "pass"),
    ]
    wrong = grade(tmp_path / "new", SUMS[name].replace("s += ", "s = "), name)
    assert not_passed(wrong) == {"1": "fail", "big": "fail"}
    assert failure(wrong, "1").example.setup == "Input:\n1\n2"


@pytest.mark.parametrize("name", bundled_names())
def test_bundled_specs_are_valid(name):
    jsonschema.validate(
        yaml.safe_load((ROOT / "specs" / name / "spec.yaml").read_text()), json.loads(json_schema())
    )


@pytest.mark.slow_but_one_in(5)
@pytest.mark.parametrize("name", bundled_names())
def test_a_bundled_reference_passes_with_another_seed(name):
    """`make validate` tries more seeds, the other languages, and mutants."""
    reference = ROOT / "specs" / name / load_spec(name).spec.reference
    assert not_passed(grade(name, reference.read_text(), reference.name, seed=1)) == {}


def test_validate_finds_faults(tmp_path):
    write_spec(tmp_path, more="reference: a.c\nsamples: samples")
    write(tmp_path / "spec/a.c", DOUBLER.replace("2 *", "3 *"))
    write(tmp_path / "spec/samples/right/a.c", DOUBLER)
    write(tmp_path / "spec/samples.expected.yaml", "format: 1\nprograms: {right: {score: 0}}")
    done = cli("validate", "spec", cwd=tmp_path)
    assert (
        done.returncode == 1
        and 'a.c does not pass "doubles"' in done.stdout
        and "right gets 10" in done.stdout
    )


def test_the_schema_and_the_reference_page_cannot_drift():
    assert (ROOT / "specs/spec.schema.json").read_text() == json_schema()
    assert (ROOT / "docs/spec-reference.md").read_text() == reference_page()
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(
            yaml.safe_load(DOUBLING_SPEC.replace("points", "pionts")), json.loads(json_schema())
        )


@pytest.mark.parametrize("name", [slow_case("mastermind"), "pyramid"])
def test_a_copy_of_a_bundled_spec_stands_alone(name, tmp_path):
    assert cli("init", "mine", "--copy", name, cwd=tmp_path).returncode == 0
    proof = cli("validate", "mine", cwd=tmp_path)
    assert proof.returncode == 0 and "gets full marks" in proof.stdout
    text = (tmp_path / "mine/spec.yaml").read_text()
    assert "../" not in text and "\nname: mine\n" in text
    assert 'try "pyramid"' in cli("init", "other", "--copy", "piramid", cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("names", "items"),
    [
        ("in.1.txt out.1.txt in.10.txt out.10.txt in.2.txt out.2.txt", ["1", "2", "10"]),
        ("input_001.txt output_001.txt README.md", ["001"]),
        ("input/a.txt expected/a.txt", ["a"]),
        ("easy/1.in easy/1.out hard/1.in hard/1.ans", ["easy-1", "hard-1"]),
        ("test1/input.txt test1/expected_output.txt", ["test-1"]),
        ("Input1.TXT Output1.TXT", ["1"]),
    ],
)
def test_init_takes_test_folders_as_courses_keep_them(names, items, tmp_path):
    for name in names.split():
        write(tmp_path / "tests" / name, "5\n")
    assert cli("init", "spec", "--tests", "tests", cwd=tmp_path).returncode == 0
    student = grade(tmp_path / "spec", "print(input())", "a.py")
    assert [one.id for one in student.items] == items and student.score == len(items)


def test_init_takes_a_suite(tmp_path):
    write(
        tmp_path / "test_a.py",
        "from a import f\ndef test_1(): assert f(1)\ndef test_0(): assert f(0)",
    )
    assert "1 item, 2 points" in cli("init", "py", "--tests", "test_a.py", cwd=tmp_path).stdout
    assert grade(tmp_path / "py", "def f(n): return n", "a.py").score == 1
    write(
        tmp_path / "src/ATest.java", "public class ATest { @org.junit.Test public void one() {} }"
    )
    cli("init", "java", "--tests", "src", cwd=tmp_path)
    spec = load_spec(tmp_path / "java").spec
    assert (spec.language, spec.suites[0].runner) == ("java", "junit")
