package grader;

/** Takes the place of java.util.SplittableRandom, which cannot be extended. */
public final class SplittableRandom extends SeededRandom {
    public SplittableRandom() {}

    public SplittableRandom(long seed) {
        super(seed);
    }

    public SplittableRandom split() {
        return new SplittableRandom(nextLong());
    }
}
