package grader;

import java.util.random.RandomGenerator.SplittableGenerator;
import java.util.stream.Stream;

/**
 * Takes the place of java.util.SplittableRandom, which cannot be extended. With a seed, and no
 * scripted draw, it gives that class's own numbers.
 */
public final class SplittableRandom implements SplittableGenerator {
    private final SplittableGenerator real;

    public SplittableRandom() {
        this(Randomness.current.newSeed());
    }

    public SplittableRandom(long seed) {
        this(new java.util.SplittableRandom(seed));
    }

    private SplittableRandom(SplittableGenerator real) {
        this.real = real;
    }

    @Override
    public int nextInt() {
        int draw = Randomness.current.draw();
        return draw < 0 ? real.nextInt() : draw;
    }

    @Override
    public int nextInt(int bound) {
        int draw = bound > 0 ? Randomness.current.draw() : -1;
        return draw < 0 ? real.nextInt(bound) : draw % bound;
    }

    @Override
    public int nextInt(int least, int bound) {
        int draw = least < bound ? Randomness.current.draw() : -1;
        return draw < 0 ? real.nextInt(least, bound) : (int) (least + draw % ((long) bound - least));
    }

    @Override
    public boolean nextBoolean() {
        int draw = Randomness.current.draw();
        return draw < 0 ? real.nextBoolean() : draw % 2 == 1;
    }

    @Override
    public double nextDouble() {
        int draw = Randomness.current.draw();
        return draw < 0 ? real.nextDouble() : draw / 0x1p31;
    }

    @Override
    public float nextFloat() {
        int draw = Randomness.current.draw();
        return draw < 0 ? real.nextFloat() : (draw >> 7) / 0x1p24f;
    }

    @Override public long nextLong() { return real.nextLong(); }
    @Override public void nextBytes(byte[] bytes) { real.nextBytes(bytes); }

    @Override public SplittableRandom split() { return new SplittableRandom(real.split()); }
    @Override public SplittableRandom split(SplittableGenerator source) { return new SplittableRandom(real.split(source)); }
    @Override public Stream<SplittableGenerator> splits() { return real.splits().map(SplittableRandom::new); }
    @Override public Stream<SplittableGenerator> splits(long size) { return real.splits(size).map(SplittableRandom::new); }
    @Override public Stream<SplittableGenerator> splits(SplittableGenerator source) { return real.splits(source).map(SplittableRandom::new); }
    @Override public Stream<SplittableGenerator> splits(long size, SplittableGenerator source) { return real.splits(size, source).map(SplittableRandom::new); }
}
