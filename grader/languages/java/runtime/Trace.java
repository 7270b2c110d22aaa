package grader;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What the probes in a copy of the program call. It does what trace.c does for C. */
public final class Trace {
    private static final int VALUES = 4, MAX_PRINTS = 4096;
    private static final int[] edits = new int[2];
    private static final ByteArrayOutputStream prints = new ByteArrayOutputStream();
    private static int maxSteps, sites, steps, current, returned, thrownAt, printCount;
    private static int[] lastSteps, counts, changed;
    private static double[] values;
    private static Throwable latest;
    static boolean inputEnded;

    /** Reads the part of a game's head that is for it. */
    static void begin(ByteBuffer head) {
        edits[0] = head.getInt();
        edits[1] = head.getInt();
        maxSteps = head.getInt();
        sites = head.getInt();
        Recorder.begin(sites < 0, maxSteps);
        sites = Math.max(sites, 0);
        steps = current = returned = thrownAt = printCount = 0;
        inputEnded = false;
        prints.reset();
        lastSteps = new int[sites];
        counts = new int[sites];
        changed = new int[sites * VALUES];
        values = new double[sites * VALUES];
    }

    static boolean isOn() {
        return sites > 0;
    }

    public static boolean on(int edit) {
        return edits[0] == edit || edits[1] == edit;
    }

    /** True if the site's values are not wanted. */
    public static boolean at(int site) {
        if (++steps > maxSteps || Game.current.isOver) {
            throw Game.current.end(0, Game.CUT_SHORT);
        }
        if (isOn()) {
            lastSteps[current = site] = steps;
            counts[site]++;
        }
        return !isOn();
    }

    public static boolean see(int index, double value) {
        int slot = current * VALUES + index;
        if (counts[current] > 1 && Double.compare(values[slot], value) != 0) {
            changed[slot] = steps;
        }
        values[slot] = value;
        return true;
    }

    public static int caller() {
        return current;
    }

    public static void thrown(Throwable error) {
        if (error != latest) {
            latest = error;
            thrownAt = current;
        }
    }

    public static void back(int caller) {
        returned = current;
        current = caller;
    }

    static void printed(int end) {
        Recorder.printed(end);
        if (isOn() && printCount < MAX_PRINTS) {
            printCount++;
            prints.writeBytes(buffer(12).putInt(current).putInt(steps).putInt(end).array());
        }
    }

    static byte[] bytes() {
        if (!isOn()) {
            return Recorder.on ? Recorder.bytes() : new byte[0];
        }
        ByteBuffer out = buffer(24 + sites * (8 + 12 * VALUES) + prints.size());
        out.putInt(steps).putInt(thrownAt > 0 ? thrownAt : current).putInt(returned);
        out.putInt(inputEnded ? 1 : 0).putInt(printCount).putInt(0);
        for (int site = 0; site < sites; site++) {
            out.putInt(lastSteps[site]).putInt(counts[site]);
            for (int index = 0; index < VALUES; index++) {
                out.putInt(changed[site * VALUES + index]);
            }
            for (int index = 0; index < VALUES; index++) {
                out.putDouble(values[site * VALUES + index]);
            }
        }
        return out.put(prints.toByteArray()).array();
    }

    private static ByteBuffer buffer(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
    }
}
