package grader;

import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** Starts a student's program: once, on this process's own streams, or as a server of games. */
public final class Launch {
    /** A game that is played by recursion may be thousands of moves long. */
    static final long STACK_BYTES = 16 << 20;

    /** The arguments are the folders of classes and of libraries, the main class, and then the program's own. */
    public static void main(String[] arguments) throws Exception {
        Program program = new Program(Path.of(arguments[0]), Path.of(arguments[1]), arguments[2]);
        if (System.getenv("GRADER_BULK") != null) {
            new Server(program).serve();
            return;
        }
        String[] draws = setting("GRADER_DRAWS").isEmpty() ? new String[0] : setting("GRADER_DRAWS").split(" ");
        int[] script = new int[draws.length];
        for (int at = 0; at < draws.length; at++) {
            script[at] = Integer.parseUnsignedInt(draws[at]);
        }
        Randomness.start(Long.parseUnsignedLong("0" + setting("GRADER_SEED")), script);
        Console.isAvailable = System.console() != null;
        boolean tells = System.getenv("GRADER_NOTICES") != null;
        boolean isTyped = tells && Console.isAvailable;
        if (tells) {
            notify('s');
        }
        System.setIn(new BufferedInputStream(new FilterInputStream(System.in) {
            @Override
            public int read(byte[] into, int start, int size) throws IOException {
                if (isTyped && available() == 0) {
                    Launch.notify('w');
                }
                int count = super.read(into, start, size);
                Randomness.current.typed();
                return count;
            }
        }));
        new Thread(null, null, "main", STACK_BYTES) {
            @Override
            public void run() {
                Calls.System_exit(program.run(Arrays.copyOfRange(arguments, 3, arguments.length)));
            }
        }.start();
    }

    /** See run/notices.py. It passes by System.out, whose buffer is the program's business. */
    static void notify(char letter) throws IOException {
        new FileOutputStream(FileDescriptor.out).write(new byte[] {0, 27, '_', 'g', (byte) letter, 0});
    }

    static String setting(String name) {
        String value = System.getenv(name);
        return value == null ? "" : value;
    }
}
