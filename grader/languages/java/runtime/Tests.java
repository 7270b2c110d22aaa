package grader;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** What the runners for JUnit 4 and 5 share. They speak as languages/suites.py describes. */
public final class Tests {
    private static final int MAX_MESSAGE = 2000;
    private final InputStream keyboard = System.in;
    private final PrintStream screen = System.out;
    private final List<String> files = words("GRADER_TEST_FILES");
    public final boolean runsDisabled = !Launch.setting("GRADER_RUN_DISABLED").isEmpty();

    public Tests() {
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
    }

    public List<Class<?>> classes() throws ClassNotFoundException {
        tell("\"loading\"");
        List<Class<?>> classes = new ArrayList<>();
        for (String name : words("GRADER_TEST_CLASSES")) {
            classes.add(Thread.currentThread().getContextClassLoader().loadClass(name));
        }
        return classes;
    }

    /** `name` is a class's simple name, a dot and a method's name. */
    public boolean isSelected(String name) {
        List<String> patterns = words("GRADER_SELECT");
        for (String pattern : patterns) {
            String any = Pattern.quote(pattern).replace("*", "\\E.*\\Q");
            if (name.matches("(.*\\.)?" + any + "([.\\[].*)?")) {
                return true;
            }
        }
        return patterns.isEmpty();
    }

    public void found(List<String> names) {
        tell("\"found\",[" + String.join(",", names.stream().map(Values::quoted).toList()) + "]");
    }

    public void next() {
        tell("\"next\"");
        try {
            keyboard.read();
        } catch (IOException closed) {
            throw new UncheckedIOException(closed);
        }
    }

    /** With null, the test has passed. */
    public void result(Throwable wrapped) {
        if (wrapped == null) {
            tell("\"result\"");
            return;
        }
        Throwable thrown = Program.unwrapped(wrapped);
        String said = thrown.getMessage() == null ? "" : thrown.getMessage().strip();
        said = thrown instanceof AssertionError && !said.isEmpty() ? said : thrown.getClass().getSimpleName() + ": " + said;
        StackTraceElement place = Program.ownFrame(thrown, file -> files.contains(file) || file.startsWith("GraderJunit"));
        place = place == null ? Program.ownFrame(thrown, file -> !files.contains(file)) : place;
        String where = place == null ? "\"\",0" : Values.quoted(place.getFileName()) + "," + place.getLineNumber();
        tell("\"result\"," + Values.quoted(said.substring(0, Math.min(said.length(), MAX_MESSAGE))) + "," + where);
    }

    public void done() {
        tell("\"done\"");
        Runtime.getRuntime().halt(0);
    }

    private void tell(String event) {
        screen.print(Caller.MARK + "[" + event + "]\n");
        screen.flush();
    }

    private static List<String> words(String setting) {
        return Launch.setting(setting).isEmpty() ? List.of() : Arrays.asList(Launch.setting(setting).split("\n"));
    }
}
