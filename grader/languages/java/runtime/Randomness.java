package grader;

import java.util.Random;

/** All the randomness of one game: its generators' seeds, its scripted draws and its clock. */
final class Randomness {
    static volatile Randomness current;

    private final Random entropy;
    private final int[] draws;
    private int drawn;
    private long nanoseconds, looks, slept;
    /** How long the main thread may really sleep in all, to let other threads run. */
    private long realSleepLeft = 500_000_000;
    private Random shared;

    /** Begins a game's randomness. */
    static void start(long seed, int[] draws) {
        current = new Randomness(seed, draws);
        HashOrder.start(mixed(~seed));
    }

    private Randomness(long seed, int[] draws) {
        this.draws = draws;
        entropy = new Random(mixed(seed));
        // Seeds that differ only in their lowest byte are runs that start a few seconds apart.
        long seconds = 1_600_000_000 + Long.remainderUnsigned(mixed(seed >>> 8), 400_000_000) + 3 * (seed & 255);
        nanoseconds = seconds * 1_000_000_000 + entropy.nextInt(990_000_000);
    }

    /** SplitMix64's finish: Random gives alike first numbers for seeds that are near. */
    private static long mixed(long value) {
        value = (value + 1) * 0x9E3779B97F4A7C15L;
        value = (value ^ value >>> 30) * 0xBF58476D1CE4E5B9L;
        value = (value ^ value >>> 27) * 0x94D049BB133111EBL;
        return value ^ value >>> 31;
    }

    long newSeed() {
        return entropy.nextLong();
    }

    /** The next scripted draw, from 0 to 2^31 - 1; or -1 once they are used up. */
    synchronized int draw() {
        return drawn < draws.length ? draws[drawn++] & Integer.MAX_VALUE : -1;
    }

    /** The generator behind Math.random() and Collections.shuffle(). */
    synchronized Random shared() {
        return shared == null ? shared = new SeededRandom() : shared;
    }

    /** Each look moves the clock, and a busy wait moves it fast. */
    synchronized long now() {
        return nanoseconds += ++looks < 1000 ? 1009 : 10_000_019;
    }

    /** The time that has passed in sleep. Typing adds none, so no timer goes off in a long game. */
    synchronized long slept() {
        return slept;
    }

    synchronized void sleepUntil(long until) {
        long more = Math.max(until - slept, 0);
        slept += more;
        nanoseconds += more;
    }

    synchronized long takeRealSleep(long wanted) {
        long taken = Math.min(wanted, realSleepLeft);
        realSleepLeft -= taken;
        return taken;
    }

    synchronized void typed() {
        nanoseconds += 1_000_000_000 + entropy.nextInt(100_000_000);
    }
}
