package grader;

import java.util.Random;

/** What `new Random` makes. With a seed, and no scripted draw, it gives Java's own numbers. */
public class SeededRandom extends Random {
    public SeededRandom() {
        super(Randomness.current.newSeed());
    }

    public SeededRandom(long seed) {
        super(seed);
    }

    @Override
    public int nextInt() {
        int draw = Randomness.current.draw();
        return draw < 0 ? super.nextInt() : draw;
    }

    @Override
    public int nextInt(int bound) {
        int draw = bound > 0 ? Randomness.current.draw() : -1;
        return draw < 0 ? super.nextInt(bound) : draw % bound;
    }

    @Override
    public int nextInt(int least, int bound) {
        int draw = least < bound ? Randomness.current.draw() : -1;
        return draw < 0 ? super.nextInt(least, bound) : (int) (least + draw % ((long) bound - least));
    }

    @Override
    public boolean nextBoolean() {
        int draw = Randomness.current.draw();
        return draw < 0 ? super.nextBoolean() : draw % 2 == 1;
    }

    @Override
    public double nextDouble() {
        int draw = Randomness.current.draw();
        return draw < 0 ? super.nextDouble() : draw / 0x1p31;
    }

    @Override
    public float nextFloat() {
        int draw = Randomness.current.draw();
        return draw < 0 ? super.nextFloat() : (draw >> 7) / 0x1p24f;
    }
}
