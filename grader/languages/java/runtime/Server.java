package grader;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/**
 * Plays batches of games in one JVM, by the protocol of run/wire.py.
 *
 * One thread plays, and the JVM's first thread times it. Java cannot stop a thread, so after a
 * game that will not end, the timer sends its record and ends the JVM.
 */
final class Server {
    private static final int CHANNEL = 4, SHAPES_BYTES = 32 * 12, END_OF_BATCH = -1;
    private static final int WITH_ARGUMENTS = 3, PIPED = 4;
    private static final long CHECK_MILLISECONDS = 10, CLOSING_MICROSECONDS = 500_000;
    private static final int GAMES_BETWEEN_COLLECTIONS = 8;
    private static final boolean USES_FILES = System.getenv("GRADER_USES_FILES") != null;

    private final Program program;
    private final DataInputStream requests;
    private final OutputStream replies;
    private final Locale locale = Locale.getDefault();
    private final Properties properties = (Properties) System.getProperties().clone();
    private volatile long turn, turnLimit, usualLimit, deadline;
    private Game unsent;
    private int played;
    volatile boolean isSpent;

    Server(Program program) throws ReflectiveOperationException {
        Constructor<FileDescriptor> descriptor = FileDescriptor.class.getDeclaredConstructor(int.class);
        descriptor.setAccessible(true);
        this.program = program;
        requests = new DataInputStream(new FileInputStream(descriptor.newInstance(CHANNEL)));
        replies = new FileOutputStream(descriptor.newInstance(CHANNEL));
    }

    void serve() throws IOException, InterruptedException {
        replies.write(new byte[SHAPES_BYTES]);
        new Thread(null, null, "main", Launch.STACK_BYTES) {
            @Override
            public void run() {
                try {
                    while (true) {
                        playBatch();
                    }
                } catch (IOException | RuntimeException | Error closed) {
                    Runtime.getRuntime().halt(closed instanceof EOFException ? 0 : 1);
                }
            }
        }.start();
        timeTurns();
    }

    /** What a program does after its last move is provoked by us, and gets little time. */
    void startTurn(boolean isClosing) {
        turnLimit = isClosing ? Math.min(CLOSING_MICROSECONDS, usualLimit) : usualLimit;
        turn++;
    }

    private void timeTurns() throws IOException, InterruptedException {
        for (long seen = -1, started = 0; true; Thread.sleep(CHECK_MILLISECONDS)) {
            synchronized (this) {
                if (unsent == null) {
                    continue;
                }
                long now = cpuMicroseconds();
                isSpent = now > deadline;
                if (seen != turn) {
                    seen = turn;
                    started = now;
                } else if (now - started > turnLimit) {
                    unsent.end(Game.OUT_OF_TIME, 0);
                    replies.write(unsent.record());
                    endBatch();
                    Runtime.getRuntime().halt(0);
                }
            }
        }
    }

    private void playBatch() throws IOException {
        ByteBuffer head = receive(20);
        ByteBuffer batch = receive(head.getInt());
        int games = head.getInt();
        usualLimit = Integer.toUnsignedLong(head.getInt());
        deadline = cpuMicroseconds() + Integer.toUnsignedLong(head.getInt());
        int room = head.getInt();
        isSpent = false;
        while (games-- > 0 && !play(batch, room).ranAway() && !isSpent) {
            continue;
        }
        endBatch();
    }

    private Game play(ByteBuffer batch, int room) throws IOException {
        long seed = batch.getLong();
        int start = batch.getInt();
        int[] draws = new int[batch.getInt()];
        byte[] typed = new byte[batch.getInt()], steps = new byte[batch.getInt()];
        Trace.begin(batch);
        for (int at = 0; at < draws.length; at++) {
            draws[at] = batch.getInt();
        }
        batch.get(typed).get(steps);
        String[] arguments = new String(steps, StandardCharsets.UTF_8).split("\0", -1);
        Randomness.start(seed, draws);
        Game game = new Game(this, typed, start == PIPED, room);
        synchronized (this) {
            startTurn(false);
            unsent = game;
        }
        game.end(program.run(Arrays.copyOf(arguments, start < WITH_ARGUMENTS ? 0 : arguments.length - 1)) << 8, 0);
        synchronized (this) {
            unsent = null;
            replies.write(game.record());
        }
        forgetGame();
        return game;
    }

    /** Undoes what a program can change outside its own classes. */
    private void forgetGame() {
        Thread.interrupted();
        Locale.setDefault(locale);
        TimeZone.setDefault(null);
        System.setProperties((Properties) properties.clone());
        // Files that programs leave open are closed only by the collector.
        if (USES_FILES && ++played % GAMES_BETWEEN_COLLECTIONS == 0) {
            System.gc();
        }
    }

    private void endBatch() throws IOException {
        long left = Math.max(deadline - cpuMicroseconds(), 0);
        replies.write(ByteBuffer.allocate(28).order(ByteOrder.nativeOrder())
                .putInt((int) left).putInt(END_OF_BATCH).array());
    }

    private ByteBuffer receive(int size) throws IOException {
        byte[] data = new byte[size];
        requests.readFully(data);
        return ByteBuffer.wrap(data).order(ByteOrder.nativeOrder());
    }

    /** From /proc, since the JDK's own meters are slow to load, and serve only without it. */
    private static long cpuMicroseconds() {
        try (FileInputStream file = new FileInputStream("/proc/self/stat")) {
            byte[] text = new byte[512];
            String line = new String(text, 0, file.read(text), StandardCharsets.ISO_8859_1);
            String[] fields = line.substring(line.lastIndexOf(')')).split(" ");
            return (Long.parseLong(fields[12]) + Long.parseLong(fields[13])) * 10_000;
        } catch (IOException absent) {
            return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos() / 1000;
        }
    }
}
