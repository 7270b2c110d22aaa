package grader;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;

/**
 * What the student's classes call in place of the library: `Math_random` for `Math.random`. An
 * instance's method takes the instance first. rewrite.py reads the list from this class.
 */
public final class Calls {
    public static double Math_random() { return Luck.current.shared().nextDouble(); }
    public static double StrictMath_random() { return Math_random(); }
    public static void Collections_shuffle(List<?> list) { Collections.shuffle(list, Luck.current.shared()); }
    public static RandomGenerator RandomGenerator_getDefault() { return new SeededRandom(); }
    public static RandomGenerator RandomGenerator_of(String algorithm) { return new SeededRandom(); }
    public static UUID UUID_randomUUID() { return new UUID(Luck.current.newSeed(), Luck.current.newSeed()); }

    public static long System_nanoTime() { return Luck.current.now(); }
    public static long System_currentTimeMillis() { return Luck.current.now() / 1_000_000; }
    public static Instant Instant_now() { return Instant.ofEpochSecond(0, Luck.current.now()); }
    public static Clock Clock_systemUTC() { return Clock.fixed(Instant_now(), ZoneOffset.UTC); }
    public static Clock Clock_systemDefaultZone() { return Clock_systemUTC(); }
    public static LocalDate LocalDate_now() { return LocalDate.now(Clock_systemUTC()); }
    public static LocalTime LocalTime_now() { return LocalTime.now(Clock_systemUTC()); }
    public static LocalDateTime LocalDateTime_now() { return LocalDateTime.now(Clock_systemUTC()); }
    public static ZonedDateTime ZonedDateTime_now() { return ZonedDateTime.now(Clock_systemUTC()); }
    public static Calendar Calendar_getInstance() { return new GregorianCalendar(); }

    public static void Thread_sleep(long milliseconds) throws InterruptedException {
        TimeUnit_sleep(TimeUnit.MILLISECONDS, milliseconds);
    }

    public static void TimeUnit_sleep(TimeUnit unit, long time) throws InterruptedException {
        Luck.current.sleep(unit.toNanos(time));
        Thread.sleep(0);
    }

    public static Console System_console() { return Console.isAvailable ? new Console() : null; }

    public static void System_exit(int status) {
        if (Game.current != null) {
            throw Game.current.end((status & 255) << 8, 0);
        }
        Runtime.getRuntime().halt(status);
    }

    public static void Runtime_exit(Runtime runtime, int status) { System_exit(status); }
    public static void Runtime_halt(Runtime runtime, int status) { System_exit(status); }

    public static Process Runtime_exec(Runtime runtime, String line) throws IOException {
        return Runtime_exec(runtime, line.split(" +"));
    }

    public static Process Runtime_exec(Runtime runtime, String[] command) throws IOException {
        return ProcessBuilder_start(new ProcessBuilder(command));
    }

    /** Clearing the screen does nothing. Any other command needs a real terminal. */
    public static Process ProcessBuilder_start(ProcessBuilder builder) throws IOException {
        if (String.join(" ", builder.command()).matches("(?i)(cmd(\\.exe)? /c )?(cls|clear|pause)")) {
            return new Finished();
        }
        if (Game.current != null) {
            throw Game.current.end(0, Game.LEAKED);
        }
        return builder.start();
    }

    /** What `new Date` makes. */
    public static class Date extends java.util.Date {
        public Date() { super(System_currentTimeMillis()); }
        public Date(long milliseconds) { super(milliseconds); }
        public Date(int year, int month, int day) { super(year, month, day); }
    }

    /** What `new GregorianCalendar` makes. */
    public static class GregorianCalendar extends java.util.GregorianCalendar {
        public GregorianCalendar() { setTimeInMillis(System_currentTimeMillis()); }
        public GregorianCalendar(int year, int month, int day) { super(year, month, day); }
    }

    private static final class Finished extends Process {
        @Override public OutputStream getOutputStream() { return OutputStream.nullOutputStream(); }
        @Override public InputStream getInputStream() { return InputStream.nullInputStream(); }
        @Override public InputStream getErrorStream() { return InputStream.nullInputStream(); }
        @Override public int waitFor() { return 0; }
        @Override public int exitValue() { return 0; }
        @Override public void destroy() {}
    }
}
