package grader;

/** Takes the place of java.security.SecureRandom, whose providers are slow to start. */
public class SecureRandom extends SeededRandom {
    public SecureRandom() {}

    public SecureRandom(byte[] seed) {}

    public static SecureRandom getInstance(String algorithm) {
        return new SecureRandom();
    }

    public static SecureRandom getInstanceStrong() {
        return new SecureRandom();
    }

    public static byte[] getSeed(int size) {
        return new SecureRandom().generateSeed(size);
    }

    public byte[] generateSeed(int size) {
        byte[] seed = new byte[size];
        nextBytes(seed);
        return seed;
    }

    /** A seed only adds to a SecureRandom's own, so it never makes the numbers repeat. */
    @Override
    public void setSeed(long seed) {
        super.setSeed(Randomness.current.newSeed());
    }

    public void setSeed(byte[] seed) {}
}
