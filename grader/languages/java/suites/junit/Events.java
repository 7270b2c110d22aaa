package grader_junit;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/** Tells the grader what happens, in lines of JSON. Each starts with a key that is typed before any of the program runs. */
final class Events {
    private static final int MAX_TEXT = 2000, MAX_FRAMES = 40, MAX_CAUSES = 8;
    /** A method's later cases share a turn, so that an endless row of them meets a limit. */
    private static final int MAX_TURNS = 200;
    private static final Pattern LIBRARY = Pattern.compile("(java|jdk|sun|junit|grader|grader_junit|org\\.(junit|assertj|hamcrest))\\.");

    private final FileOutputStream screen = new FileOutputStream(FileDescriptor.out);
    private final Map<String, Integer> turns = new HashMap<>();
    private final InputStream keyboard;
    private final String key;
    /** Given up when memory runs out, so that there is room to say so. */
    private byte[] reserve = new byte[1 << 20];

    Events(InputStream keyboard) {
        this.keyboard = keyboard;
        key = readLine();
    }

    /** A class, a method or one of its cases begins. `name` is a class's or a test's id. */
    synchronized void enter(String name, String label, boolean isCase) {
        tell("\"enter\"," + quoted(name) + "," + quoted(label) + "," + isCase);
        if (turns.merge(name, 1, Integer::sum) <= MAX_TURNS) {
            readLine();
        }
    }

    /** What was last entered ends. `thrown` is null if it went well. */
    synchronized void leave(Throwable thrown, boolean isAssumption) {
        Throwable noted = Watch.take();
        Throwable equal = Watch.equalToAll();
        if (noted != null) {
            fail(noted, false);
        } else if (thrown != null) {
            fail(thrown, isAssumption);
        } else if (equal != null) {
            fail(equal, false);
        }
        tell("\"leave\"");
    }

    synchronized void skip(String name, String reason) {
        tell("\"skip\"," + quoted(name) + "," + quoted(reason));
    }

    /** Ends the process for an error that JUnit does not go on from. */
    synchronized void stop(Throwable thrown) {
        reserve = null;
        tell("\"stop\"," + described(unwrapped(thrown), false));
        Runtime.getRuntime().halt(0);
    }

    synchronized void done() {
        tell("\"done\"");
        Runtime.getRuntime().halt(0);
    }

    private void fail(Throwable wrapped, boolean isAssumption) {
        Throwable thrown = unwrapped(wrapped);
        // Memory that is still held, or a thread that still runs, would cost the next test too.
        if (thrown instanceof OutOfMemoryError || isTimeout(thrown) || isTimeout(thrown.getCause())) {
            stop(thrown);
        }
        tell("\"fail\"," + described(thrown, isAssumption));
    }

    private static boolean isTimeout(Throwable thrown) {
        return thrown instanceof TimeoutException
                || thrown != null && thrown.getClass().getName().matches("org\\.junit\\..*Time(d?)[oO]utException");
    }

    private static Throwable unwrapped(Throwable thrown) {
        for (int depth = 0; depth < MAX_CAUSES && thrown.getCause() != null; depth++) {
            if (thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError
                    || thrown instanceof NoClassDefFoundError && thrown.getCause() instanceof ExceptionInInitializerError) {
                thrown = thrown.getCause();
            }
        }
        return thrown;
    }

    private static String described(Throwable thrown, boolean isAssumption) {
        List<String> frames = framesOf(thrown.getCause());
        frames.addAll(framesOf(thrown));
        return "{\"kind\":" + quoted(thrown.getClass().getName()) + ",\"message\":" + quoted(ask(thrown, "getMessage"))
                + ",\"expected\":" + quoted(ask(thrown, "getExpected")) + ",\"actual\":" + quoted(ask(thrown, "getActual"))
                + ",\"is_assertion\":" + (thrown instanceof AssertionError) + ",\"is_assumption\":" + isAssumption
                + ",\"frames\":" + frames + "}";
    }

    private static List<String> framesOf(Throwable thrown) {
        List<String> frames = new ArrayList<>();
        for (StackTraceElement frame : thrown == null ? new StackTraceElement[0] : thrown.getStackTrace()) {
            if (frames.size() < MAX_FRAMES && frame.getFileName() != null && !LIBRARY.matcher(frame.getClassName()).lookingAt()) {
                frames.add("[" + quoted(frame.getClassName()) + "," + quoted(frame.getFileName()) + "," + frame.getLineNumber() + "]");
            }
        }
        return frames;
    }

    /** Returns a getter's text, or null. Each framework has its own classes for what was compared. */
    private static String ask(Throwable thrown, String getter) {
        try {
            Class<?> owner = getter.equals("getMessage") ? Throwable.class : thrown.getClass();
            Object value = owner.getMethod(getter).invoke(thrown);
            if (value == null || value instanceof String) {
                return (String) value;
            }
            return (String) value.getClass().getMethod("getStringRepresentation").invoke(value);
        } catch (ReflectiveOperationException | RuntimeException absent) {
            return null;
        }
    }

    private static String quoted(String text) {
        if (text == null) {
            return "null";
        }
        StringBuilder json = new StringBuilder("\"");
        for (int letter : text.codePoints().limit(MAX_TEXT).toArray()) {
            if (letter < ' ' || letter == '"' || letter == '\\') {
                json.append(String.format("\\u%04x", letter));
            } else {
                json.appendCodePoint(letter);
            }
        }
        return json.append('"').toString();
    }

    private void tell(String event) {
        try {
            screen.write((key + "[" + event + "]\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException closed) {
            throw new UncheckedIOException(closed);
        }
    }

    private String readLine() {
        StringBuilder line = new StringBuilder();
        try {
            for (int letter; (letter = keyboard.read()) >= ' ';) {
                line.append((char) letter);
            }
        } catch (IOException closed) {
            throw new UncheckedIOException(closed);
        }
        return line.toString();
    }
}
