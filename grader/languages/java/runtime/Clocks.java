package grader;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;

/** Every way to ask for the time or to sleep, on the game's one clock. The names are as in Calls. */
public final class Clocks {
    private static final long POLL_NANOSECONDS = 5_000_000;
    /** For a suite whose tests look at the time. */
    private static final boolean IS_REAL = !Launch.setting("GRADER_REAL_CLOCK").isEmpty();

    public static long System_nanoTime() { return IS_REAL ? System.nanoTime() : Randomness.current.now(); }
    public static long System_currentTimeMillis() { return IS_REAL ? System.currentTimeMillis() : Randomness.current.now() / 1_000_000; }
    public static Instant Instant_now() { return IS_REAL ? Instant.now() : Instant.ofEpochSecond(0, Randomness.current.now()); }

    public static InstantSource InstantSource_system() { return Clock_systemUTC(); }
    public static Clock Clock_system(ZoneId zone) { return new GameClock(zone); }
    public static Clock Clock_systemUTC() { return Clock_system(ZoneOffset.UTC); }
    public static Clock Clock_systemDefaultZone() { return Clock_system(ZoneId.systemDefault()); }
    public static Clock Clock_tickMillis(ZoneId zone) { return Clock.tick(Clock_system(zone), Duration.ofMillis(1)); }
    public static Clock Clock_tickSeconds(ZoneId zone) { return Clock.tick(Clock_system(zone), Duration.ofSeconds(1)); }
    public static Clock Clock_tickMinutes(ZoneId zone) { return Clock.tick(Clock_system(zone), Duration.ofMinutes(1)); }

    public static LocalDate LocalDate_now() { return LocalDate_now(ZoneId.systemDefault()); }
    public static LocalDate LocalDate_now(ZoneId zone) { return LocalDate.now(Clock_system(zone)); }
    public static LocalTime LocalTime_now() { return LocalTime_now(ZoneId.systemDefault()); }
    public static LocalTime LocalTime_now(ZoneId zone) { return LocalTime.now(Clock_system(zone)); }
    public static LocalDateTime LocalDateTime_now() { return LocalDateTime_now(ZoneId.systemDefault()); }
    public static LocalDateTime LocalDateTime_now(ZoneId zone) { return LocalDateTime.now(Clock_system(zone)); }
    public static ZonedDateTime ZonedDateTime_now() { return ZonedDateTime_now(ZoneId.systemDefault()); }
    public static ZonedDateTime ZonedDateTime_now(ZoneId zone) { return ZonedDateTime.now(Clock_system(zone)); }
    public static OffsetDateTime OffsetDateTime_now() { return OffsetDateTime_now(ZoneId.systemDefault()); }
    public static OffsetDateTime OffsetDateTime_now(ZoneId zone) { return OffsetDateTime.now(Clock_system(zone)); }
    public static OffsetTime OffsetTime_now() { return OffsetTime_now(ZoneId.systemDefault()); }
    public static OffsetTime OffsetTime_now(ZoneId zone) { return OffsetTime.now(Clock_system(zone)); }
    public static Year Year_now() { return Year_now(ZoneId.systemDefault()); }
    public static Year Year_now(ZoneId zone) { return Year.now(Clock_system(zone)); }
    public static YearMonth YearMonth_now() { return YearMonth_now(ZoneId.systemDefault()); }
    public static YearMonth YearMonth_now(ZoneId zone) { return YearMonth.now(Clock_system(zone)); }
    public static MonthDay MonthDay_now() { return MonthDay_now(ZoneId.systemDefault()); }
    public static MonthDay MonthDay_now(ZoneId zone) { return MonthDay.now(Clock_system(zone)); }

    public static Calendar Calendar_getInstance() { return atNow(Calendar.getInstance()); }
    public static Calendar Calendar_getInstance(TimeZone zone) { return atNow(Calendar.getInstance(zone)); }
    public static Calendar Calendar_getInstance(Locale locale) { return atNow(Calendar.getInstance(locale)); }
    public static Calendar Calendar_getInstance(TimeZone zone, Locale locale) { return atNow(Calendar.getInstance(zone, locale)); }
    public static Calendar GregorianCalendar_getInstance() { return Calendar_getInstance(); }
    public static Calendar GregorianCalendar_getInstance(TimeZone zone) { return Calendar_getInstance(zone); }
    public static Calendar GregorianCalendar_getInstance(Locale locale) { return Calendar_getInstance(locale); }
    public static Calendar GregorianCalendar_getInstance(TimeZone zone, Locale locale) { return Calendar_getInstance(zone, locale); }

    /** These stand for `Date::new` and `GregorianCalendar::new`. */
    public static Date Date_new() { return new Date(System_currentTimeMillis()); }
    public static GregorianCalendar GregorianCalendar_new() { return atNow(new GregorianCalendar()); }

    /** Called with each new Date or Calendar whose constructor has read the machine's clock. */
    public static void setToNow(Object made) {
        if (made instanceof Date date) {
            date.setTime(System_currentTimeMillis());
        } else {
            atNow((Calendar) made);
        }
    }

    public static void Thread_sleep(long milliseconds) throws InterruptedException {
        TimeUnit_sleep(TimeUnit.MILLISECONDS, milliseconds);
    }

    public static void Thread_sleep(long milliseconds, int nanoseconds) throws InterruptedException {
        Thread_sleep(Duration.ofMillis(milliseconds).plusNanos(nanoseconds));
    }

    public static void Thread_sleep(Duration time) throws InterruptedException {
        TimeUnit_sleep(TimeUnit.NANOSECONDS, TimeUnit.NANOSECONDS.convert(time));
    }

    public static void TimeUnit_sleep(TimeUnit unit, long time) throws InterruptedException {
        if (IS_REAL) {
            unit.sleep(time);
            return;
        }
        Randomness game = Randomness.current;
        long span = unit.toNanos(time), until = game.slept() + span;
        Thread main = Program.mainThread;
        if (main == null || main == Thread.currentThread()) {
            game.sleepUntil(until);
            if (Program.hasOtherThreads()) {
                TimeUnit.NANOSECONDS.sleep(game.takeRealSleep(span));
            }
        } else {
            // A timer must not go off at once. Its time is skipped only if the program waits for it.
            for (; span > 0 && game.slept() < until && main.getState() != Thread.State.WAITING; span -= POLL_NANOSECONDS) {
                TimeUnit.NANOSECONDS.sleep(POLL_NANOSECONDS);
            }
            // A thread that an earlier game left behind must not print into this one.
            while (game != Randomness.current) {
                Thread.sleep(Long.MAX_VALUE);
            }
            game.sleepUntil(until);
        }
        Thread.sleep(0);
    }

    private static <T extends Calendar> T atNow(T calendar) {
        calendar.setTimeInMillis(System_currentTimeMillis());
        return calendar;
    }

    private static final class GameClock extends Clock {
        private final ZoneId zone;

        GameClock(ZoneId zone) { this.zone = zone; }

        @Override public ZoneId getZone() { return zone; }
        @Override public Clock withZone(ZoneId other) { return new GameClock(other); }
        @Override public Instant instant() { return Instant_now(); }
    }
}
