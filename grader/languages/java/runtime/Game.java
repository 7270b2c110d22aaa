package grader;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Stands in for the terminal in one game of bulk play, and keeps its record. */
final class Game {
    static final int WAITING = 1, FLOODED = 2, CUT_SHORT = 4, LEAKED = 8;
    static final int OUT_OF_TIME = 27;
    private static final int MAX_OUTPUT_BYTES = 1 << 23, MAX_REPORT_BYTES = 1 << 14;
    private static final String[] CLOSING_PRESSES = Launch.setting("GRADER_CLOSING").split("(?<=\n)");
    private static final ByteBuffer END_OF_INPUT = ByteBuffer.wrap("Ctrl-D\n".getBytes(StandardCharsets.UTF_8));
    private static final String[] EXTRA_PROMPTS = Launch.setting("GRADER_EXTRA_PROMPTS").split("\u001e");

    /** Unwinds the program once its game has ended. No `catch (Exception e)` stops it. */
    static final class Over extends Error {
        Over() {
            super(null, null, false, false);
        }
    }

    /** Null at a terminal. */
    static volatile Game current;

    private final Server server;
    private final int room;
    private final List<byte[]> lines = new ArrayList<>();
    private final List<byte[]> outputs = new ArrayList<>();
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final ByteArrayOutputStream report = new ByteArrayOutputStream();
    private final int moves;
    private int nextPrompt, outputBytes, status, flags;
    volatile boolean isOver;

    Game(Server server, byte[] typed, boolean isPiped, int room) {
        this.server = server;
        this.room = room;
        for (int start = 0, at = 0; at < typed.length && !isPiped; at++) {
            if (typed[at] == '\n') {
                lines.add(java.util.Arrays.copyOfRange(typed, start, at + 1));
                start = at + 1;
            }
        }
        moves = lines.size();
        for (String press : Trace.isOn() || Recorder.on ? new String[0] : CLOSING_PRESSES) {
            lines.add(press.getBytes(StandardCharsets.UTF_8));
        }
        Console.isAvailable = !isPiped;
        System.setIn(new BufferedInputStream(isPiped ? new Pipe(typed) : new Keyboard()));
        System.setOut(new Screen(false).printer());
        System.setErr(new Screen(isPiped).printer());
        current = this;
    }

    /** The first ending counts. `status` is as waitpid() gives it. */
    synchronized Over end(int status, int flags) {
        if (!isOver) {
            this.status = status;
            this.flags = flags;
            isOver = true;
            server.startTurn(true);
        }
        return new Over();
    }

    synchronized boolean ranAway() {
        return status == OUT_OF_TIME || (flags & (FLOODED | LEAKED)) != 0;
    }

    synchronized byte[] record() {
        int bytes = outputBytes + output.size();
        byte[] trace = Trace.bytes();
        ByteBuffer record = ByteBuffer.allocate(28 + 5 * (outputs.size() + 2) + bytes + trace.length + report.size());
        record.order(ByteOrder.nativeOrder()).putInt(status).putInt(flags).putInt(0);
        record.putInt(outputs.size()).putInt(bytes).putInt(trace.length).putInt(report.size());
        // The outputs are a MessagePack array of binaries.
        record.order(ByteOrder.BIG_ENDIAN).put((byte) 0xDD).putInt(outputs.size() + 1);
        for (byte[] one : outputs) {
            record.put((byte) 0xC6).putInt(one.length).put(one);
        }
        record.put((byte) 0xC6).putInt(output.size()).put(output.toByteArray());
        return record.put(trace).put(report.toByteArray()).array();
    }

    private synchronized byte[] nextLine() {
        if (isOver) {
            throw new Over();
        }
        while (nextPrompt < EXTRA_PROMPTS.length) {
            String[] prompt = EXTRA_PROMPTS[nextPrompt++].split("\u001f");
            if (prompt.length == 2 && output.toString(StandardCharsets.UTF_8).endsWith(prompt[0])) {
                return prompt[1].getBytes(StandardCharsets.UTF_8);
            }
        }
        nextPrompt = 0;
        boolean isMove = outputs.size() < moves;
        if (outputs.size() == lines.size()) {
            throw end(0, WAITING);
        }
        if (isMove && (server.isSpent || outputBytes > MAX_OUTPUT_BYTES)) {
            throw end(0, CUT_SHORT);
        }
        server.startTurn(!isMove);
        outputBytes += output.size();
        outputs.add(output.toByteArray());
        output.reset();
        return lines.get(outputs.size() - 1);
    }

    /** It gives a line at a time, as a terminal does, so a second Scanner finds the next one. */
    private final class Keyboard extends InputStream {
        private ByteBuffer unread = ByteBuffer.allocate(0);

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 255;
        }

        @Override
        public int read(byte[] into, int start, int size) {
            if (!unread.hasRemaining()) {
                unread = ByteBuffer.wrap(nextLine());
                Randomness.current.typed();
                if (unread.equals(END_OF_INPUT)) {
                    unread.position(unread.limit());
                    Trace.inputEnded = true;
                    return -1;
                }
            }
            int count = Math.min(size, unread.remaining());
            unread.get(into, start, count);
            return count;
        }

        @Override
        public int available() {
            return unread.remaining();
        }
    }

    private static final class Pipe extends ByteArrayInputStream {
        Pipe(byte[] data) {
            super(data);
        }

        @Override
        public synchronized int read(byte[] into, int start, int size) {
            Trace.inputEnded |= available() == 0;
            return super.read(into, start, size);
        }
    }

    private final class Screen extends OutputStream {
        private final boolean isReport;

        Screen(boolean isReport) {
            this.isReport = isReport;
        }

        PrintStream printer() {
            return new PrintStream(new BufferedOutputStream(this, 128), true, StandardCharsets.UTF_8);
        }

        @Override
        public void write(int one) {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] data, int start, int size) {
            synchronized (Game.this) {
                if (isOver) {
                    throw new Over();
                }
                if (isReport) {
                    report.write(data, start, Math.min(size, MAX_REPORT_BYTES - report.size()));
                    return;
                }
                output.write(data, start, Math.min(size, room + 1));
                Trace.printed(outputBytes + output.size());
                if (output.size() > room) {
                    throw end(0, FLOODED);
                }
            }
        }
    }
}
