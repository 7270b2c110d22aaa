"""Hidden tests are taken out of the files that they share with public ones."""

import textwrap

import pytest
from support import cli, explained, failure, grade, item, need, not_passed, write

from grader.author.recording import reference_build
from grader.checks.loading import load_spec
from grader.checks.suites.hiding.public_files import with_public_suite_files
from grader.errors import SpecError

MEAN = "def mean(xs):\n    return sum(xs) / len(xs)\n"
PYTEST = {
    "test_stats.py": '''\
        """Tries 7001 in the end."""
        import sys
        import unittest
        import pytest
        from stats import mean, median7001

        sys.path.insert(0, ".")
        SMALL = [1, 2, 3]  # Not 7001.
        data = [7001, 7003]
        TABLE = []
        for n in (7001, 7002):
            TABLE.append(([n], n))
        # def test_old(): mean([7001])

        def close(a, b):
            return abs(a - b) < 1e-9

        def big():
            return [7001] * 3

        # The smallest.
        def test_public_small(pair):
            data = SMALL  # Its own.
            assert close(mean(data), 2) and mean(pair) == 2
            assert [close for close in SMALL] == SMALL

        # About 7001.
        @pytest.mark.parametrize("xs, due", TABLE)
        def test_hidden_table(xs, due, large):
            assert close(mean(xs), due) and mean(data) and mean(big()) and sys.argv
            assert mean(large) and median7001
            # Still 7001.

        @pytest.mark.parametrize("n", [
            pytest.param(1, id="public-one"),
            pytest.param(7001, id="hidden-one"),  # 7001
            pytest.param(2, id="public-two"),
        ])
        def test_rows(n):
            assert mean([n]) == n

        @pytest.mark.parametrize("n", [7001, 3], ids=["hidden-7001", "public"])
        def test_ids(n):
            assert mean([n]) == n

        class Mixed(unittest.TestCase):
            """With 7001."""
            LARGE = 7001
            maxDiff = None
            def setUp(self):
                numbers = [7001]
                self.few, = [[4]]
                self.many = numbers * 2
            def test_public_few(self):
                self.assertEqual(mean(self.few), 4)
            def test_hidden_many(self):
                self.assertEqual(mean(self.many), self.LARGE)

        class TestPublicOne:
            n = 5
            def test_one(self):
                assert mean([self.n]) == self.n

        class TestHiddenOne(TestPublicOne):
            n = 7001

        if __name__ == "__main__":
            test_hidden_table([7001], 7001, [1])
        ''',
    "conftest.py": """\
        import pytest
        @pytest.fixture
        def pair():
            return [1, 3]
        @pytest.fixture(name="large")
        def make_large():
            return [7001]
        """,
    "test_7001.py": "from stats import mean\ndef test_hidden_apart(): assert mean([7001])",
}
JUNIT = """\
    // Tries 7001 in the end.
    import static org.junit.jupiter.api.Assertions.*;
    import java.util.stream.IntStream;
    import org.junit.jupiter.api.*;
    import org.junit.jupiter.params.ParameterizedTest;
    import org.junit.jupiter.params.provider.*;

    public class StatsTest {
        static final int SMALL = 2, LARGE = 7001;
        int[] data = {7001};
        int few, many;

        @BeforeEach void make() {
            int n = 7001;
            few = 4;
            many = n;
        }

        /** The smallest. */
        @Test void publicSmall() {
            int data = SMALL;
            check(data + few);
        }

        /** About 7001. */
        @Test @DisplayName("7001") void hiddenLarge() { check(LARGE + many + data[0] + Cases.BIG); }

        @ParameterizedTest @MethodSource("large") void hiddenNamed(int n) { check(n); }
        static IntStream large() { return IntStream.of(7001); }
        @ParameterizedTest @MethodSource void hiddenOwn(int n) { check(n); }
        static IntStream hiddenOwn() { return IntStream.of(7001); }
        @ParameterizedTest @MethodSource void publicOwn(int n) { check(n); }
        static IntStream publicOwn() { return IntStream.of(Cases.LITTLE); }
        @Nested class hidden7001 { @Test void inner() { check(7001); } }

        private void check(int n) { assertEquals(2 * n, Stats.twice(n)); }
    }
    class Cases { static int LITTLE = 1; static int BIG = 7001; }
    """
JUNIT4 = """\
    import static org.junit.Assert.*;
    import org.junit.*;
    public class StatsTest {
        static java.util.List<Integer> large = new java.util.ArrayList<>();
        static { large.add(7001); }
        @Test public void publicSmall() { assertEquals(2, Stats.twice(1)); }
        @Test public void publicZero() { assertEquals(0, Stats.twice(0)); }
        @Test(timeout = 7001) public void hiddenLarge() { assertEquals(14002, Stats.twice(large.get(0))); }
    }
    """
SELECTS = 'select: ["*[pP]ublic*"]', 'select: ["*[hH]idden*"]'


def public_part(spec):
    assignment = load_spec(spec)
    return with_public_suite_files(assignment, lambda: reference_build(assignment))


def shared_spec(folder, files, selects=SELECTS, more=""):
    """A public and a hidden suite that both list all the files."""
    for name, text in files.items():
        write(folder / "spec" / name, textwrap.dedent(text))
    is_java = any(name.endswith(".java") for name in files)
    listed = f"runner: {'junit' if is_java else 'pytest'}, files: [{', '.join(files)}]"
    return write(
        folder / "spec/spec.yaml",
        f"format: 1\nname: s\n{'language: java' if is_java else 'language: python'}\n{more}\n"
        "rubric: [{id: pub, points: 5}, {id: hid, points: 5}]\n"
        f"suites:\n  - {{item: pub, {listed}, {selects[0]}}}\n"
        f"  - {{item: hid, {listed}, hidden: true, {selects[1]}}}\n",
    )


def published(spec):
    copy = spec.parent.with_name("copy")
    done = cli("publish", spec, copy)
    assert done.returncode == 0, done.stderr
    return copy, "".join(f"{path.name}\n{path.read_text()}" for path in sorted(copy.iterdir()))


def test_a_pytest_copy_has_all_that_is_public_and_nothing_else(tmp_path):
    spec = shared_spec(tmp_path, PYTEST)
    copy, text = published(spec)
    assert "7001" not in text
    assert "# The smallest." in text and "# Its own." in text and "sys.path.insert" in text
    for one in spec, copy:
        public = item(grade(one, MEAN, "stats.py"), "pub")
        assert (public.status, public.detail) == ("pass", "6 tests")


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("tests", [JUNIT, JUNIT4], ids=["5", "4"])
def test_a_junit_copy_has_all_that_is_public_and_nothing_else(tests, tmp_path):
    need("javac")
    selects = 'select: ["public*"]', 'select: ["hidden*"]'
    copy, text = published(shared_spec(tmp_path, {"StatsTest.java": tests}, selects))
    assert "7001" not in text
    program = "class Stats { static int twice(int n) { return 2 * n; } }"
    public = item(grade(copy, program, "Stats.java"), "pub")
    assert (public.status, public.detail) == ("pass", "2 tests")


PAIR = (
    "from stats import *\ndef test_public(): assert mean({})\ndef test_hidden(): assert mean({})\n"
)
PLAIN = PAIR.format("[1]", "[7001]")
ENTANGLED = {
    "public tests need test_hidden": PAIR.format("test_hidden()", "[7001]"),
    'some parts of "T"': 'T = {"a": [1], "b": [7001]}\n' + PAIR.format('T["a"]', 'T["b"]'),
    '"T" is set again': "T = [1]\n" + PAIR.format("T", "T") + "T = [7001]",
    "makes tests as it runs": PLAIN + "for n in 7001, 2: globals()[f'test_hidden{n}'] = id",
    "test_stats.py:4: this does not parse": PLAIN + "def (",
    'which tests "*[pP]ublic*" selects': PLAIN
    + "@mark.parametrize('n', [1, 7001], ids=lambda n: 'public' if n < 2 else 'b')\ndef test_n(n): pass",
    "a public suite runs it too": PLAIN + "def test_public_hidden(): mean([7001])",
    "test_stats.py:2: only hidden tests name this": "bank = Bank()\nrich = bank.open(7001)\n"
    + PAIR.format("bank", "rich"),
}


@pytest.mark.parametrize("why", ENTANGLED)
def test_what_cannot_be_parted_is_refused(why, tmp_path):
    spec = shared_spec(tmp_path, {"test_stats.py": ENTANGLED[why]})
    with pytest.raises(SpecError) as refusal:
        public_part(spec)
    assert why in str(refusal.value)


def test_a_hidden_suite_may_repeat_the_public_tests_but_not_the_other_way_round(tmp_path):
    spec = shared_spec(tmp_path, {"test_stats.py": PLAIN}, (SELECTS[0], ""))
    assert b"7001" not in public_part(spec).files["test_stats.py"]
    spec = shared_spec(tmp_path, {"test_stats.py": PLAIN}, ("", SELECTS[1]))
    done = cli("publish", spec, tmp_path / "copy")
    assert done.returncode == 2 and "test_stats.py:3: test_hidden is hidden" in done.stderr
    assert not (tmp_path / "copy").exists()
    student = explained(
        spec, "def mean(xs): raise Exception(open('test_stats.py').read())", "stats.py"
    )
    assert "test_public fails" in failure(student, "pub").summary
    assert "7001" not in repr(student)


def test_the_reference_proves_that_shared_data_and_helpers_can_go(tmp_path):
    files = {
        "test_stats.py": "import cases\n"
        + PAIR.format("cases.FEW", "cases.MANY + [*open('big.txt', 'rb').read()]"),
        "cases.py": "FEW = [1]\nMANY = [7001]",
        "big.txt": "7001",
    }
    write(tmp_path / "spec/stats.py", MEAN)
    _, text = published(shared_spec(tmp_path, files, more="reference: stats.py"))
    assert "7001" not in text and "big.txt" not in text
    # A program may use them all the same.
    assert not_passed(grade(tmp_path / "spec", f"from cases import MANY\n{MEAN}", "stats.py")) == {}
    write(tmp_path / "spec/stats.py", f"open('big' + '.txt')\n{MEAN}")
    done = cli("publish", tmp_path / "spec", tmp_path / "other")
    assert done.returncode == 2 and "test_public goes otherwise for the reference" in done.stderr


def test_a_command_cannot_be_parted(tmp_path):
    write(tmp_path / "spec/try.sh", '#!/bin/sh\ncat "$0"; exit 1 # 7001')
    suite = "runner: command, files: [try.sh], command: [./try.sh]"
    spec = write(
        tmp_path / "spec/spec.yaml",
        "format: 1\nname: s\nlanguage: python\nrubric: [{id: a, points: 1}, {id: b, points: 1}]\n"
        f"suites: [{{item: a, {suite}}}, {{item: b, {suite}, hidden: true}}]",
    )
    assert "give it a file of its own" in cli("publish", spec, tmp_path / "copy").stderr
    student = grade(spec, MEAN, "stats.py")
    assert student.score == 0 and "7001" not in repr(student)
