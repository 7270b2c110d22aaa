package grader;

import java.io.BufferedReader;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;

/**
 * What the student's classes call in place of the library: `Math_random` for `Math.random`. An
 * instance's method takes the instance first. bytecode/rewrite.py reads the list from this class and Clocks.
 */
public final class Calls {
    private static BufferedReader lines;
    private static Randomness gameOfLines;

    public static double Math_random() { return Randomness.current.shared().nextDouble(); }
    public static double StrictMath_random() { return Math_random(); }
    public static void Collections_shuffle(List<?> list) { Collections.shuffle(list, Randomness.current.shared()); }
    public static RandomGenerator RandomGenerator_getDefault() { return new SeededRandom(); }
    public static RandomGenerator RandomGenerator_of(String algorithm) { return new SeededRandom(); }
    public static RandomGenerator RandomGeneratorFactory_create(RandomGeneratorFactory<?> factory) { return factory.create(Randomness.current.newSeed()); }
    public static RandomGenerator.SplittableGenerator RandomGenerator$SplittableGenerator_of(String algorithm) { return seeded(algorithm); }
    public static RandomGenerator.StreamableGenerator RandomGenerator$StreamableGenerator_of(String algorithm) { return seeded(algorithm); }
    public static RandomGenerator.JumpableGenerator RandomGenerator$JumpableGenerator_of(String algorithm) { return seeded(algorithm); }
    public static RandomGenerator.LeapableGenerator RandomGenerator$LeapableGenerator_of(String algorithm) { return seeded(algorithm); }

    private static <T extends RandomGenerator> T seeded(String algorithm) {
        return RandomGeneratorFactory.<T>of(algorithm).create(Randomness.current.newSeed());
    }

    /** With the bits that mark a random one: version 4, variant 2. */
    public static UUID UUID_randomUUID() {
        return new UUID(Randomness.current.newSeed() & ~0xF000L | 0x4000L, Randomness.current.newSeed() >>> 2 | Long.MIN_VALUE);
    }

    public static Console System_console() { return Console.isAvailable ? new Console() : null; }

    /** The library keeps one reader for the JVM's life, which would go on reading the first game's input. */
    public static String IO_readln() {
        if (gameOfLines != Randomness.current) {
            gameOfLines = Randomness.current;
            lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        }
        try {
            return lines.readLine();
        } catch (IOException error) {
            throw new IOError(error);
        }
    }

    public static String IO_readln(String prompt) {
        System.out.print(prompt);
        System.out.flush();
        return IO_readln();
    }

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

    private static final class Finished extends Process {
        @Override public OutputStream getOutputStream() { return OutputStream.nullOutputStream(); }
        @Override public InputStream getInputStream() { return InputStream.nullInputStream(); }
        @Override public InputStream getErrorStream() { return InputStream.nullInputStream(); }
        @Override public int waitFor() { return 0; }
        @Override public int exitValue() { return 0; }
        @Override public void destroy() {}
    }
}
