package grader;

/** Takes the place of java.util.concurrent.ThreadLocalRandom, which cannot be extended. */
public final class ThreadLocalRandom extends SeededRandom {
    public static ThreadLocalRandom current() {
        return new ThreadLocalRandom();
    }
}
