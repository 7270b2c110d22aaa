"""The same input gives the same marks: hash orders, one today, and luck that we cannot control."""

import subprocess

import pytest
from support import built, grade, need, not_passed, variant, write, write_spec

from grader.referee import Chance, Game

SPEC = "format: 1\nname: a\nlanguage: %s\nrubric: [{id: c, check: compiles}]"
JAVA = """
import java.time.*; import java.util.*; import java.util.function.*;
public class Main {
    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES { }, STARS, MOONS }
    record Card(Suit suit, int rank) { }
    static class Pet {
        static Set<Pet> all = new HashSet<>();
        int number = all.size();
        Pet() { all.add(this); }
        public String toString() { return "pet" + number; }
    }
    static class Point { public boolean equals(Object other) { return true; } }
    static void say(Object... all) { System.out.println(Arrays.asList(all)); }
    public static void main(String[] a) throws Exception {
        switch (new Scanner(System.in).nextLine()) {
            case "salt" -> {
                var five = Set.of("a", "b", "c", "d", "e");
                var map = Map.of(1, 1, 2, 2, 3, 3, 4, 4);
                String last = "";
                for (int n = 0; n < 3000; n++) last = five + " " + map + Set.of(1, 2) + List.copyOf(Set.of(3, 4));
                say(last);
            }
            case "identity" -> {
                Set<Card> cards = new HashSet<>();
                for (Suit suit : Suit.values()) { cards.add(new Card(suit, 1)); new Pet(); }
                Set<Object> days = new HashSet<>();
                for (int day = 1; day < 8; day++) days.add(LocalDate.of(2031, 3, day).getDayOfWeek());
                say(new HashSet<>(List.of(Suit.values())), cards, Pet.all, days, Pet.class.hashCode());
                say(new Object(), new int[1], new int[1].clone(), new StringBuilder().hashCode(), new Point());
            }
            case "home" -> {
                var split = new SplittableRandom(42);
                say(split.nextInt(100), split.nextInt(5, 50), split.nextDouble(), split.nextLong(99), split.nextBoolean(),
                    split.split().nextInt(), split.ints(3, 0, 9).sum(), split.doubles(2).sum(), split.nextDouble(3));
                say(new HashSet<>(List.of(new Point(), new Point())).size(), Point.class.getDeclaredMethods().length);
                say(new Date().getClass(), new GregorianCalendar().getClass(), UUID.randomUUID().version());
                try {
                    for (int n = 0; n < 4; n++) switch (n * n * n * n) {
                        case 0 -> say(new StringBuilder(n > 0 ? new String("a") : new String("b")));
                        case 1 -> say(new long[n][n].length);
                        case 81 -> say(new int[] {1}[n]);
                        default -> say(switch (n) { case 1, 2, 3 -> new Card(Suit.STARS, n); default -> null; });
                    }
                } catch (RuntimeException thrown) {
                    say(thrown.getStackTrace()[0].getLineNumber());
                }
            }
            default -> {
                ZoneId zone = ZoneId.of("UTC");
                new Date(99, 1, 1, 1, 1); new GregorianCalendar(1999, 1, 1, 1, 1);
                Set<Object> days = new HashSet<>(List.of(LocalDate.now(), LocalDate.now(zone), LocalDate.now(Clock.system(zone)),
                    LocalDateTime.now(zone).toLocalDate(), ZonedDateTime.now(zone).toLocalDate(), OffsetDateTime.now().toLocalDate(),
                    Year.now().atMonthDay(MonthDay.now()), YearMonth.now().atDay(MonthDay.now(zone).getDayOfMonth())));
                for (Date date : List.of(new Date(), new Date() { }, ((Supplier<Date>) Date::new).get(), new GregorianCalendar().getTime(),
                        new GregorianCalendar(Locale.US).getTime(), GregorianCalendar.getInstance().getTime(),
                        Calendar.getInstance(TimeZone.getDefault()).getTime(), new Date(System.currentTimeMillis())))
                    days.add(LocalDate.ofInstant(date.toInstant(), zone));
                for (Object day : days) System.out.println(day);
            }
        }
    }
}"""
TODAYS = {
    "python": (
        "main.py",
        """
import datetime, time
input()
now, layout = datetime.datetime, "%Y-%m-%d"
days = {str(datetime.date.today()), time.strftime(layout)}
for moment in now.now(), now.today(), now.now(datetime.timezone.utc), now.fromtimestamp(time.time()):
    days.add(str(moment.date()))
for parts in time.localtime(), time.gmtime(), time.strptime(time.ctime()), time.strptime(time.asctime()):
    days.add(time.strftime(layout, parts))
print(*days, sep="\\n")
""",
    ),
    "c": (
        "main.c",
        r"""
#include <stdio.h>
#include <sys/time.h>
#include <time.h>
int main(void) {
    struct timeval fine; struct timespec finer; char day[20];
    getchar();
    time_t now = time(NULL);
    gettimeofday(&fine, NULL);
    clock_gettime(CLOCK_REALTIME, &finer);
    strftime(day, sizeof day, "%F", localtime(&now));
    if (finer.tv_sec - now < 2 && fine.tv_sec - now < 2 && localtime(&now)->tm_gmtoff == 0) puts(day);
}""",
    ),
    "java": ("Main.java", JAVA),
}


@pytest.fixture(scope="module")
def java(tmp_path_factory):
    """The same program in one JVM for all its games, and in a JVM for each."""
    spec = write_spec(tmp_path_factory.mktemp("java"), SPEC % "java")
    with built(JAVA, spec, "Main.java") as shared, built(JAVA, spec, "Main.java", False) as alone:
        yield shared, alone


def said(program, move, seeds):
    games = program.play_each([Game((move,), Chance(seed << 8)) for seed in seeds])
    assert not any(game.code for game in games), games
    return [game.outputs[1] for game in games]


def test_the_order_of_set_of_follows_from_the_seed_alone(java):
    shared, alone = java
    orders = said(shared, "salt", range(12))
    assert len(set(orders)) > 4
    assert said(alone, "salt", [11, 10, 9]) == orders[:-4:-1]


def test_identity_hash_codes_are_the_same_in_every_run(java):
    shared, alone = java
    assert len({*said(shared, "identity", range(4)), *said(alone, "identity", [9])}) == 1


def test_a_rewritten_java_program_does_what_it_does_at_home(java, tmp_path):
    command = [need("java"), write(tmp_path / "Main.java", JAVA)]
    home = subprocess.run(command, input=b"home\n", capture_output=True, check=True).stdout
    assert said(java[0], "home", [0]) == [home]


@pytest.mark.parametrize("language", TODAYS)
def test_there_is_one_today_and_it_follows_from_the_seed(language, tmp_path):
    name, source = TODAYS[language]
    with built(source, write_spec(tmp_path, SPEC % language), name) as program:
        days = said(program, "today", [1, 2, 1])
    assert [len(one.split()) for one in days] == [1, 1, 1]
    assert days[0] == days[2] != days[1]


def test_a_datetime_is_the_real_class(tmp_path):
    source = """
import copy, datetime, pickle
class Stamp(datetime.datetime): pass
now = datetime.datetime.now()
assert pickle.loads(pickle.dumps(now)) == copy.deepcopy(now) == eval(repr(now)) == now
assert type(now) is type(datetime.datetime.min) is datetime.datetime
assert type(Stamp.now()) is Stamp and Stamp.today().year == now.year
print(2 * int(input("n? ")))
"""
    assert not_passed(grade(write_spec(tmp_path, more="language: python"), source, "a.py")) == {}


def test_a_course_library_starts_anew_in_each_game(tmp_path):
    library = """public class Std {
        static java.util.Random random = new java.util.Random(System.currentTimeMillis());
        static java.io.PrintWriter out = new java.io.PrintWriter(System.out, true);
        public static void roll() { out.println(random.nextInt(1000000)); } }"""
    source = """class Main { public static void main(String[] a) throws Exception {
        System.in.read(); Std.roll(); } }"""
    spec = write_spec(tmp_path, SPEC % "java" + "\nbuild: {jars: [std.jar]}")
    write(tmp_path / "Std.java", library)
    for command in ["javac", "Std.java"], ["jar", "cf", "spec/std.jar", "Std.class"]:
        subprocess.run([need(command[0]), *command[1:]], cwd=tmp_path, check=True)
    with built(source, spec, "Main.java") as program:
        first, second, third = said(program, "", [1, 2, 1])
    assert int(first) == int(third) != int(second)


def test_luck_that_ignores_the_seed_is_left_to_the_instructor():
    raw = "(syscall(SYS_getrandom, &luck, sizeof luck, 0), luck)"
    source = "#include <sys/syscall.h>\nlong syscall(long, ...);\nunsigned luck;\n"
    student = grade("guess", source + variant("guess", "rand()", raw), "guess.c")
    assert set(not_passed(student).values()) == {"skip"}
    assert all("same seed" in one.detail for one in student.items if one.status == "skip")
    assert student.items[0].status == "pass"
