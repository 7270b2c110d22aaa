package grader_junit;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Has JUnit run some classes. checks/suites/runners/junit/turns.py writes the plan and reads the events. */
public final class Main {
    /** One version of JUnit. Only those that the course's jars hold are compiled. */
    interface Framework {
        void run(List<String> classes, Set<String> leftOut, Events events) throws Exception;
    }

    /** The argument is a file, whose lines each start with a version and give a class, or with `-` and give a test. */
    public static void main(String[] arguments) throws Exception {
        List<String> plan = Files.readAllLines(Path.of(arguments[0]));
        Events events = new Events(System.in);
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
        Set<String> leftOut = Set.copyOf(linesOf(plan, "-"));
        try {
            // The Platform goes first, so that it reads its settings before the program can change any.
            for (String version : List.of("5", "4")) {
                List<String> classes = linesOf(plan, version);
                if (!classes.isEmpty()) {
                    Object framework = Class.forName("grader_junit.Junit" + version).getDeclaredConstructor().newInstance();
                    ((Framework) framework).run(classes, leftOut, events);
                }
            }
        } catch (Throwable thrown) {
            events.stop(thrown);
        }
        events.done();
    }

    private static List<String> linesOf(List<String> plan, String start) {
        List<String> found = new ArrayList<>();
        for (String line : plan) {
            if (line.startsWith(start)) {
                found.add(line.substring(start.length()));
            }
        }
        return found;
    }
}
