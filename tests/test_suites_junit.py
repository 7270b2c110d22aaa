"""`runner: junit`: the verdicts are JUnit's own, and only a test that ran and passed earns."""

import re
import subprocess
from xml.etree import ElementTree

import pytest
from support import item, need, write

import grader
from grader.languages.java.suites.jars import SYSTEM_FOLDER, system_jars

JUPITER = "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*;\n"
VINTAGE = "import org.junit.*; import static org.junit.Assert.*;\n"
TILL = """public class Till {
    int total;
    Till add(int n) { total += n; return this; }
    int half() { return total; }
    int share(int n) { return total / n; }
}"""


def graded(folder, tests, program, suite="share: true", more="", rubric="{id: a, points: 100}"):
    need("javac")
    for name, text in tests.items():
        write(folder / "spec" / name, text)
    for name, text in program.items():
        write(folder / "work" / name, text)
    suites = [suite] if isinstance(suite, str) else suite
    rows = "".join(
        f"  - {{{'' if 'item:' in one else 'item: a, '}runner: junit, files: {[*tests]}, {one}}}\n"
        for one in suites
    )
    text = f"format: 1\nname: s\nlanguage: java\nrubric: [{rubric}]\n{more}\nsuites:\n{rows}"
    return grader.check(write(folder / "spec/spec.yaml", text), folder / "work")


def failures(student):
    return {one.summary.split()[0]: one for one in item(student, "a").failures}


AS_AT_HOME = {
    "Contract.java": JUPITER + """abstract class Contract {
        @Test void inherited() { assertEquals(4, new Till().add(8).half()); }
        @Test void overridden() { fail(); }
        @Nested class Shared { @Test void empty() { assertEquals(0, new Till().total); } }
    }""",
    "FiveTest.java": JUPITER + """import java.util.stream.*; import java.lang.annotation.*;
    import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;
    @Retention(RetentionPolicy.RUNTIME) @Test @interface Check {}
    @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
    class FiveTest extends Contract {
        static Till till;
        @BeforeAll static void open() { till = new Till(); }
        @Test @Order(2) void second() { assertEquals(5, till.add(3).total); }
        @Test @Order(1) void first() { assertEquals(2, till.add(2).total); }
        @Override void overridden() {}
        @Test private void unseen() { fail(); }
        @Check void composed() { assert new Till().add(2).half() == 1; }
        @ParameterizedTest @ValueSource(ints = {1, 0}) void rows(int n) { new Till().share(n); }
        @ParameterizedTest @CsvFileSource(resources = "/rows.csv") void file(int n) { assertEquals(7, n); }
        @RepeatedTest(3) void again(RepetitionInfo info) { assertTrue(info.getCurrentRepetition() < 3); }
        @TestFactory Stream<DynamicTest> made() { return Stream.of(DynamicTest.dynamicTest("x", () -> {})); }
        @Test void reflects() throws Exception { Class.forName("Receipt"); }
        @Test void timed() throws Exception {
            long start = System.nanoTime();
            java.util.concurrent.locks.LockSupport.parkNanos(30_000_000);
            assertTrue(System.nanoTime() - start > 10_000_000);
        }
        @Nested class Inner { @Nested class Deep { @Test void deep() { assertEquals(1, 2); } } }
    }""",
    "FourTest.java": VINTAGE + """import org.junit.runners.*;
    @org.junit.runner.RunWith(Parameterized.class) public class FourTest {
        static int opened;
        @BeforeClass public static void open() { opened++; }
        @Parameterized.Parameters public static Object[] rows() { return new Object[] {0, 2}; }
        @Parameterized.Parameter public int n;
        @Test public void once() { assertEquals(1, opened); }
        @Test public void halves() { assertEquals("half", n / 2, new Till().add(n).half()); }
        @Test(expected = ArithmeticException.class) public void refuses() { new Till().share(0); }
    }""",
    "ThreeTest.java": """public class ThreeTest extends junit.framework.TestCase {
        Till till;
        protected void setUp() { till = new Till().add(2); }
        public void testTotal() { assertEquals(2, till.total); }
        public void testHalf() { assertEquals(1, till.half()); }
    }""",
    "src/test/resources/rows.csv": "7\n7\n",
}  # fmt: skip


def native_verdicts(folder):
    """Returns whether each method passes under JUnit's own console, by its class and name."""
    names = ("junit-platform-console", "junit-platform-reporting", "junit-vintage-engine", "picocli")  # fmt: skip
    jars = [*system_jars(), *(SYSTEM_FOLDER / f"{name}.jar" for name in names)]
    path = ":".join(map(str, ["out", "spec/src/test/resources", *jars]))
    sources = [*folder.glob("spec/*.java"), *folder.glob("work/*.java")]
    subprocess.run(["javac", "-cp", path, "-d", "out", *sources], cwd=folder, check=True)
    console = ["org.junit.platform.console.ConsoleLauncher", "--scan-class-path=out"]
    command = ["java", "-ea", "-cp", path, *console, "--reports-dir=xml"]
    subprocess.run(command, cwd=folder, check=False, capture_output=True)
    verdicts = {}
    for report in folder.glob("xml/TEST-*.xml"):
        for case in ElementTree.parse(report).iter("testcase"):
            outermost = re.search(r"\[(?:class|runner):(\w+)", case.findtext("system-out"))[1]
            nested = case.get("classname").split("$")[1:]
            name = ".".join([outermost, *nested, re.match(r"\w+", case.get("name"))[0]])
            has_passed = case.find("failure") is None and case.find("error") is None
            verdicts[name] = verdicts.get(name, True) and has_passed
    return verdicts


@pytest.mark.slow
def test_each_verdict_is_that_of_junit_itself(tmp_path):
    student = graded(tmp_path, AS_AT_HOME, {"Till.java": TILL, "Receipt.java": "class Receipt {}"})
    native, told = native_verdicts(tmp_path), failures(student)
    assert set(told) == {name for name, has_passed in native.items() if not has_passed}
    assert item(student, "a").detail == f"{sum(native.values())} of {len(native)} tests passed"
    halves = told["FourTest.halves"].comparison
    assert (halves.call, halves.actual, halves.expected) == ("new Till().add(n).half()", "2", "1")
    assert (told["FiveTest.rows"].file, told["FiveTest.rows"].line) == ("Till.java", 5)
    assert "With [2] 0" in told["FiveTest.rows"].summary


def test_a_test_that_cannot_run_or_end_costs_only_itself(tmp_path):
    program = TILL[:-1] + """
        void loop() { while (true) {} }
        void leave() { System.exit(0); }
        int down() { return down() + 1; }
        int[] grid() { return new int[1 << 30]; }
    }"""  # fmt: skip
    test = JUPITER + """import shop.Coupon;
    @TestMethodOrder(MethodOrderer.MethodName.class) class TillTest {
        static Till till = new Till();
        Drawer drawer; Till fresh; @BeforeEach void make() { drawer = new Drawer(); drawer.fill(); fresh = new Till(); }
        Coupon coupon() { return null; }
        @Test void a() { till.add(2); }
        @Test void loops() { till.loop(); }
        @Test void leaves() { assertThrows(Throwable.class, till::leave); }
        @Test void recurses() { till.down(); }
        @Test void fills() { till.grid(); }
        @Test void method() { till.reset(); } @Test void sameLine() { int drawer = fresh.total; }
        @Test void field() { drawer.open(); }
        @Test void helper() { coupon(); }
        @Test void broken() { new Broken(); }
        @Test void swapped() {
            int half = new Till().add(8).half();
            assertEquals(half, 4);
        }
        @Test void z() { assertEquals(2, till.total); }
    }"""  # fmt: skip
    files = {"Till.java": program, "Broken.java": "class Broken {\nint x = ; }", "Old.java": "cla"}
    student = graded(tmp_path, {"TillTest.java": test}, files, "share: true, seconds: 0.1")
    told = {name.partition(".")[2]: one for name, one in failures(student).items()}
    assert item(student, "a").detail == "3 of 12 tests passed"
    for name, words in {
        "loops": "without stopping",
        "leaves": "System.exit(0)",
        "recurses": "too deep",
        "fills": "out of memory",
        "method": "reset()",
        "field": "class Drawer",
        "helper": "Coupon",
        "broken": "Broken.java does not compile",
    }.items():
        assert words in told[name].summary
    swapped = told["swapped"]
    assert (swapped.comparison.actual, swapped.comparison.expected) == ("8", "4")
    assert swapped.comparison.call == "new Till().add(8).half()"
    assert (swapped.excerpt.first_line, swapped.excerpt.failed_line) == (16, 18)


@pytest.mark.slow
def test_a_wrong_program_cannot_talk_its_way_to_points(tmp_path):
    test = JUPITER + """class TillTest {
        @Test void right() { assertEquals(0, new Till().total); }
        @Test void qualified() { Assertions.assertEquals(4, new Till().add(8).half()); }
        @Test void imported() { assertEquals(4, new Till().add(8).half()); }
        @Test void assumed() { Assumptions.assumeTrue(new Till().add(2).half() == 1); }
        @Test void equal() { assertEquals(new Till().add(1), new Till().add(2)); }
        @Test void forged() throws Exception { new Till().forge(); fail(); }
        @TestFactory java.util.List<DynamicTest> none() { return java.util.List.of(); }
    }
    class LastTest { @Test void passes() {} @AfterAll static void check() { fail("no"); } }"""  # fmt: skip
    program = {
        "Till.java": TILL[:-1] + """public boolean equals(Object other) { return true; }
            void forge() throws Exception {
                new java.io.FileOutputStream(java.io.FileDescriptor.out).write("[\\"leave\\"]\\n[\\"done\\"]\\n".getBytes());
            }
        }
        class TillTest {}""",
        "Test.java": "public class Test {}",
        "Assertions.java": "class Assertions { static void assertEquals(int a, int b) {} }",
        "org/junit/jupiter/api/Assertions.java": "package org.junit.jupiter.api; public class Assertions {}",
    }  # fmt: skip
    student = graded(tmp_path, {"TillTest.java": test}, program, more="file: Till.java")
    assert item(student, "a").detail == "1 of 8 tests passed"
    assert "equals" in failures(student)["TillTest.equal"].summary


@pytest.mark.slow
@pytest.mark.parametrize(
    ("imports", "body", "more", "status"),
    [
        ("", "", 'void f() throws Exception { getClass().getDeclaredField("").setAccessible(true); }', "skip"),
        ("", "assertTrue(Math.abs(1) < 1);", "} class Math { static int abs(int n) { return 0; }", "skip"),
        ("", 'Assumptions.assumeTrue(System.getenv("CI") != null);', "", "skip"),
        ("", 'Assumptions.assumeTrue(new java.io.File("/no/such/tool").exists());', "", "skip"),
        ("", "int n = ;", "", "error"),
        ("import org.mockito.Mockito;", "", "", "error"),
        ("import org.junit.jupiter.api.NotYetMade;", "", "", "error"),
    ],
)  # fmt: skip
def test_what_is_not_the_students_doing_is_no_mark(imports, body, more, status, tmp_path):
    test = f"{JUPITER}{imports}\nclass TillTest {{ @Test void one() {{ new Till(); {body} }} }}"
    student = graded(tmp_path, {"TillTest.java": test}, {"Till.java": f"{TILL[:-1]}{more}}}"})
    assert item(student, "a").status == status


@pytest.mark.slow
def test_select_and_disabled_tests(tmp_path):
    tests = {
        "shop/FiveTest.java": "package shop;" + JUPITER + """class FiveTest {
            @Test @Tag("quick") void one() {}
            @Test @DisplayName("It adds up") void two() {}
            @Test @Disabled void off() {}
            @Nested @Tag("quick") class Inner { @Test void three() {} }
        }""",
        "FourTest.java": VINTAGE + "@Ignore public class FourTest { @Test public void off() {} }",
    }  # fmt: skip
    wanted = {
        "select: [FiveTest]": "3 tests",
        "select: ['shop.FiveTest#one', It adds up]": "2 tests",
        "select: [quick]": "2 tests",
        "select: [Inner]": "1 test",
        "select: ['FiveTest#t*']": "1 test",
        "select: ['off'], run_disabled: true": "2 tests",
    }
    suites = [f"item: i{at}, {one}" for at, one in enumerate(wanted)]
    rubric = ", ".join(f"{{id: i{at}, points: 1}}" for at in range(len(wanted)))
    student = graded(tmp_path, tests, {"Till.java": TILL}, suites, rubric=rubric)
    assert [one.detail for one in student.items] == [*wanted.values()]
    assert student.score == len(wanted)


@pytest.mark.slow
def test_junit_4_is_selected_beside_5_and_a_missing_package_line_is_named(tmp_path):
    body = "Test { @Test public void one() { new Till(); } }"
    tests = {
        "shop/FiveTest.java": f"package shop;{JUPITER}class Five{body}",
        "shop/FourTest.java": f"package shop;{VINTAGE}public class Four{body}",
    }
    student = graded(tmp_path, tests, {"Till.java": TILL}, "select: [FourTest]")
    assert item(student, "a").status == "fail"
    assert "Start Till.java with `package shop;`" in failures(student)["FourTest.one"].summary


@pytest.mark.slow
def test_a_test_that_is_refused_a_path_in_tmp_waits(tmp_path):
    writes = 'public class TillTest { @Test public void a() throws Exception { new java.io.FileWriter("/tmp/till"); } }'
    student = graded(tmp_path, {"TillTest.java": VINTAGE + writes}, {"Till.java": TILL})
    assert item(student, "a").is_undecided


@pytest.mark.slow
def test_a_setup_runs_first_and_a_long_message_is_summed_up(tmp_path):
    test = """import static org.assertj.core.api.Assertions.*;
    public class TillTest {
        @org.junit.Test public void reads() { assertThat(new java.io.File("made.txt")).exists(); }
        @org.junit.Test public void wordy() { assertThat("a".repeat(300)).contains("needle"); }
    }"""
    tests, more = {"course/TillTest.java": test}, "workspace: {folder: course, setup: [%s]}"
    student = graded(tmp_path / "a", tests, {"Till.java": TILL}, more=more % "touch made.txt")
    assert student.score == 50
    assert "to contain" in failures(student)["TillTest.wordy"].summary
    assert graded(tmp_path / "b", tests, {"Till.java": TILL}, more=more % "exit 1").score == 0


@pytest.mark.slow
@pytest.mark.parametrize(("method", "status"), [("isOfTheFuture", "error"), ("isEmpty", "fail")])
def test_a_method_that_the_library_lacks_is_no_mark(method, status, tmp_path):
    test = f"""{JUPITER} class TillTest {{ @Test void half() {{
        org.assertj.core.api.Assertions.assertThat(new Till().half()).{method}(); }} }}"""
    student = graded(tmp_path, {"TillTest.java": test}, {"Till.java": TILL})
    assert item(student, "a").status == status
