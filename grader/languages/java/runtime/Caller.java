package grader;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;

/** The main class of a driver of calls. It answers as run/call_marks.py describes. */
public final class Caller {
    static final String MARK = "\u001e\u001fgrader ";
    private static final int CALLS_IN_A_CLASS = 16;
    private static Iterator<String> words;
    private static PrintStream screen;

    /** The request's first word is the package of the driver's classes, with a dot. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int one; (one = System.in.read()) > '\n';) {
            line.write(one);
        }
        words = Arrays.asList(line.toString(StandardCharsets.UTF_8).split(" ")).iterator();
        screen = System.out;
        String home = words.next().substring(1);
        int index = Integer.parseInt(words.next());
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        var call = loader.loadClass(home + "GraderCalls" + index / CALLS_IN_A_CLASS).getDeclaredMethod("call" + index);
        call.setAccessible(true);
        try {
            call.invoke(null);
        } catch (InvocationTargetException wrapped) {
            raised(Program.unwrapped(wrapped));
        }
    }

    /** The next generated value. */
    public static Object read(Class<?> type) {
        String word = words.next();
        if (type.isArray()) {
            Object list = Array.newInstance(type.getComponentType(), Integer.parseInt(word));
            for (int at = 0; at < Array.getLength(list); at++) {
                Array.set(list, at, read(type.getComponentType()));
            }
            return list;
        }
        return switch (type.getName()) {
            case "int" -> Integer.valueOf(word);
            case "long" -> Long.valueOf(word);
            case "double" -> Double.valueOf(word);
            case "boolean" -> Boolean.valueOf(word.equals("1"));
            default -> new String(HexFormat.of().parseHex(word.substring(1)), StandardCharsets.UTF_8);
        };
    }

    public static void start() {
        tell(MARK + "start");
    }

    public static void returned(Object value) {
        tell(MARK + "returns");
        tell(Values.json(value));
    }

    public static void returned() {
        tell(MARK + "returns\n[\"nothing\"]");
    }

    private static void raised(Throwable thrown) {
        if (thrown instanceof Game.Over over) {
            throw over;
        }
        StackTraceElement place = Program.ownFrame(thrown, "GraderCalls.java"::equals);
        List<Object> facts = new ArrayList<>();
        facts.add(thrown.getMessage() == null ? "" : thrown.getMessage());
        facts.add(place == null ? "" : place.getFileName());
        facts.add(place == null ? 0 : place.getLineNumber());
        for (Class<?> kind = thrown.getClass(); kind != null; kind = kind.getSuperclass()) {
            facts.add(kind.getSimpleName());
        }
        tell(MARK + "raises\n" + Values.json(facts));
    }

    private static void tell(String line) {
        screen.print(line + "\n");
        screen.flush();
    }
}
