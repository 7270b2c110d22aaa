"""Java: its ways to draw, to read and to end, its projects, and a machine without it."""

import pytest
from support import (
    built,
    cli,
    failure,
    grade,
    not_passed,
    students_in,
    variant,
    write,
    write_spec,
)

import grader
from grader.referee import Chance, Ending, Game

IMPORTS = "".join(
    f"import java.{p}.*; " for p in ("io", "security", "time", "util", "util.concurrent")
)
# Each gives 1 to 100. These can be steered.
DRAWS = [
    "new Random().nextInt(100) + 1",
    "new Random(System.currentTimeMillis()).nextInt(1, 101)",
    "(int) (Math.random() * 100) + 1",
    "(int) (((java.util.function.DoubleSupplier) Math::random).getAsDouble() * 100) + 1",
    "ThreadLocalRandom.current().nextInt(1, 101)",
    "new SecureRandom().nextInt(100) + 1",
    "Math.abs(new Random() { }.nextInt()) % 100 + 1",
    "(int) (new Random().nextFloat() * 100) + 1",
    "new SplittableRandom().nextInt(1, 101)",
    "java.util.random.RandomGenerator.getDefault().nextInt(100) + 1",
]
# These follow from the seed.
SEEDED = [
    "shuffled(null)",
    "shuffled(SecureRandom.getInstanceStrong())",
    "new Random().ints(1, 101).findFirst().getAsInt()",
    "System.nanoTime() % 100 + 1",
    "System.currentTimeMillis() % 100 + 1",
    "new Date().getTime() % 100 + 1",
    "Calendar.getInstance().get(Calendar.MILLISECOND) % 100 + 1",
    "LocalTime.now().getNano() % 100 + 1",
    "Instant.now().toEpochMilli() % 100 + 1",
]
SHUFFLED = """
static int shuffled(Random with) {
    List<Integer> all = new ArrayList<>();
    for (int n = 1; n <= 100; n++) all.add(n);
    if (with == null) Collections.shuffle(all); else Collections.shuffle(all, with);
    return all.get(0);
}"""
READS = [
    "new Scanner(System.in).nextLine()",
    "new BufferedReader(new InputStreamReader(System.in)).readLine()",
    'System.console().readLine("")',
]
ACTS = {
    "count": "System.out.print(++count)",
    "exit": 'try { System.exit(3); } catch (Exception e) { } finally { System.out.print("never"); }',
    "sleep": 'Thread.sleep(60000); TimeUnit.HOURS.sleep(1); System.out.print("up")',
    "clear": 'new ProcessBuilder("cmd", "/c", "cls").inheritIO().start().waitFor()',
    "close": "System.out.close()",
    "locale": "Locale.setDefault(Locale.GERMANY)",
    "format": 'System.out.printf("%.1f é", 1.5)',
    "thread": 'new Thread(() -> System.out.print("late")).start()',
    "seed": "System.out.print(new Random(42).nextInt(1000))",
    "crash": "System.out.print(a[count + 1])",
    "deep": "main(null)",
    "flood": 'while (count < 9) System.out.print("x")',
    "spin": "while (count < 9) count *= 1",
    "stubborn": "while (count < 9) try { System.in.read(); } catch (Throwable t) { }",
}
SPEC = "format: 1\nname: a\nlanguage: java\nlimits: {cpu_seconds: 0.5}\nrubric: [{id: c, check: compiles}]"
TWICE = (
    'System.out.print("n? "); System.out.println(%s * new java.util.Scanner(System.in).nextInt());'
)


def program(body, members="", name="Main", start=IMPORTS):
    main = f"public static void main(String[] a) throws Exception {{\n{body}\n}}"
    return f"{start}public class {name} {{ {members}\n{main} }}"


def chooser(statements, members=""):
    cases = "\n".join(f'case "{key}" -> {{ {code}; }}' for key, code in statements)
    return program(f'switch (a == null ? "deep" : {READS[0]}) {{\n{cases} }}', members)


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    return write_spec(tmp_path_factory.mktemp("java"), SPEC)


@pytest.fixture(scope="module")
def drawing(spec):
    printing = ((n, f"System.out.print({draw})") for n, draw in enumerate(DRAWS + SEEDED))
    with built(chooser(printing, SHUFFLED), spec, "Main.java") as running:
        yield running


@pytest.mark.parametrize("draw", DRAWS + SEEDED)
def test_luck_is_seeded_and_steered(draw, drawing):
    def drawn(chances):
        games = [Game((str((DRAWS + SEEDED).index(draw)),), chance) for chance in chances]
        return [int(game.outputs[1]) for game in drawing.play_all(games)]

    seeds = [Chance(run << 8) for run in range(40)]
    assert drawn(seeds) == drawn(seeds) and len(set(drawn(seeds))) > 20
    if draw in DRAWS:
        share = 83 * 2**31 // 200
        assert 42 in drawn([Chance(0, (41,)), Chance(0, (share,))])


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize("draw", [DRAWS[2], SEEDED[0], f"(int) ({SEEDED[4]})"])
def test_a_guess_that_draws_otherwise_gets_full_marks(draw):
    edits = "new Random().nextInt(100) + 1", draw, "Random;", "*;", "Guess {", "Guess {" + SHUFFLED
    assert grade("guess", variant("guess", *edits, suffix="java"), "Guess.java").score == 10


@pytest.mark.parametrize("in_bulk", [True, False])
def test_waiting_is_exact_for_each_way_to_read(in_bulk, spec):
    body = "".join(f'System.out.print("? "); System.out.println({read});' for read in READS * 2)
    with built(
        program(body + 'System.out.print("end");'), spec, "Main.java", in_bulk=in_bulk
    ) as running:
        played = running.play(Game(tuple("abcdé")))
    assert played.outputs == (b"? ", *(f"{letter}\n? ".encode() for letter in "abcdé"))
    assert played.ending is Ending.WAITING


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("in_bulk", [True, False])
def test_no_game_leaves_anything_to_the_next(in_bulk, spec):
    expected = [
        ("count", b"1", Ending.EXITED, 0),
        ("exit", b"", Ending.EXITED, 3),
        ("count", b"1", Ending.EXITED, 0),
        ("sleep", b"up", Ending.EXITED, 0),
        ("clear", b"", Ending.EXITED, 0),
        ("close", b"", Ending.EXITED, 0),
        ("locale", b"", Ending.EXITED, 0),
        ("format", "1.5 é".encode(), Ending.EXITED, 0),
        ("thread", b"late", Ending.EXITED, 0),
        ("flood", b"x" * 1024, Ending.OUTPUT_LIMIT, 0),
        ("spin", b"", Ending.CPU_LIMIT, 0),
        ("stubborn", b"", Ending.WAITING, 0),
        ("seed", b"130", Ending.EXITED, 0),  # Java specifies the generator, so any JDK gives this.
    ]
    source = chooser(ACTS.items(), "static int count;")
    with built(source, spec, "Main.java", in_bulk=in_bulk) as running:
        games = [running.play_in_full(Game((row[0],), Chance(n))) for n, row in enumerate(expected)]
        errors = [running.play_in_full(Game((act,))).error for act in ("crash", "deep")]
        assert running.plays_in_bulk == in_bulk
    assert [(g.moves[0], g.outputs[1], g.ending, g.code) for g in games] == expected
    assert errors[0].startswith(
        "ArrayIndexOutOfBoundsException: Index 1 out of bounds for length 0, on line 13."
    )
    assert errors[1].startswith("StackOverflowError, on line ")


HELPER = "class Maths { static final int TWO = 2; }"
PROJECTS = {
    "renamed by an LMS": {"main-1 (2).java": program(TWICE % 2)},
    "a helper with a self-test": {"Main.java": program(TWICE % "Maths.TWO"), "Maths.java": program("", "static int TWO = 2;", "Maths")},
    "a class in a file of another name": {"Main.java": program(TWICE % "Maths.TWO"), "bits.java": HELPER, "Old.java": "class Old {"},
    "main in its second class": {"Lab.java": HELPER + program(TWICE % "Maths.TWO", start="").replace("public class", "class")},
    "an IDE's project": {
        "src/main/java/lab/one/Main.java": program(TWICE % "Maths.two()", start="package lab.one; import lab.util.*; "),
        "src/main/java/lab/util/Maths.java": 'package lab.util; public class Maths { public static int two() throws Exception { return Maths.class.getResourceAsStream("/k.txt").read() + new java.io.FileReader("j.txt").read() - 96; } }',
        "src/main/java/module-info.java": "module lab { }",
        "src/main/resources/k.txt": "1",
        "j.txt": "1",
        "src/test/java/lab/one/MainTest.java": "package lab.one; import org.junit.Test; public class MainTest { Main m; }",
    },
    "saved on Windows": {"Main.java": ("// café\n" + program(TWICE % 2)).replace("\n", "\r\n").encode("cp1252")},
    "streams of its own": {"Main.java": program("System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true));" + TWICE % 2)},
}  # fmt: skip


@pytest.mark.slow_but_one_in(7)
@pytest.mark.parametrize("name", PROJECTS)
def test_a_right_project_gets_full_marks(name, tmp_path):
    spec = write_spec(tmp_path, more="language: java")
    for path, text in PROJECTS[name].items():
        write(tmp_path / "work" / path, text)
    main = next(iter(PROJECTS[name]))
    for path in ["", main] if "/" in main else [""]:
        student = grader.check(spec, tmp_path / "work" / path)
        assert student.score == 10, student


def test_arguments_files_and_piped_input(tmp_path):
    games = "".join(
        f"  - {{name: g{n}, item: a, arguments: [in.txt, ''], files: {{in.txt: '{n}'}}, "
        f"expect_files: {{out.txt: '{n}'}}, input_file: in, output_file: out}}\n"
        for n in range(3)
    )
    spec = write_spec(
        tmp_path,
        f"format: 1\nname: a\nlanguage: java\nrubric: [{{id: a, points: 1}}]\ngames:\n{games}",
    )
    write(spec.parent / "in", "a b")
    write(spec.parent / "out", "3 2 null")
    body = """
    try (Writer out = new FileWriter("out.txt", true)) { out.write(new FileReader(a[0]).read()); }
    System.err.print("ignored");
    System.out.print(System.in.readAllBytes().length + " " + a.length + " " + System.console());"""
    assert not_passed(grade(spec, program(body), "Main.java")) == {}


def test_an_error_is_placed_in_the_file_that_was_handed_in(tmp_path):
    spec = write_spec(tmp_path, more="language: java")
    found = failure(grade(spec, program("\ntotal = 1;"), "lab 1.java"), "compiles")
    assert (found.file, found.line, found.cause.id) == ("lab 1.java", 4, "compile-undeclared")


def test_a_missing_jdk_is_an_error_for_java_alone_and_is_not_cached(tmp_path):
    for suffix in "c", "java":
        write(tmp_path / f"class/{suffix}/a.{suffix}", variant("pyramid", suffix=suffix))

    def scores(**env):
        done = cli("grade", "pyramid", "class", "--out", "out", cwd=tmp_path, env=env)
        return {name: one["score"] for name, one in students_in(tmp_path / "out").items()}, done

    without, done = scores(JAVA_HOME=str(tmp_path))
    assert without == {"c": 10, "java": None} and done.returncode
    assert "holds no JDK" in (tmp_path / "out/index.html").read_text()
    assert scores()[0] == {"c": 10, "java": 10}
