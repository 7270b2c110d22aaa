package grader_junit;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Notes what fails a test even if the test catches it. Nothing here can make a test pass. */
public final class Watch {
    private static final Map<Class<?>, Object> COMPARED = new ConcurrentHashMap<>();
    private static volatile Throwable first;

    /** Thrown in place of a test's code that does not compile with the program. */
    public static final class Missing extends Error {
        public Missing(String why) {
            super(why);
            note(this);
        }
    }

    static final class Exit extends Error {
        Exit(int status) {
            super(String.valueOf(status));
            note(this);
        }
    }

    static final class EqualToAll extends Error {
        EqualToAll(Class<?> kind) {
            super(kind.getName());
        }
    }

    /** Each `equals` of the student's calls this first. */
    public static void comparing(Object self) {
        COMPARED.put(self.getClass(), self);
    }

    public static void Runtime_exit(Runtime runtime, int status) { System_exit(status); }
    public static void Runtime_halt(Runtime runtime, int status) { System_exit(status); }

    /** Ends only the test. A test may expect the exit, and prevent it with a security manager. */
    @SuppressWarnings("removal")
    public static void System_exit(int status) {
        if (System.getSecurityManager() != null) {
            System.getSecurityManager().checkExit(status);
        }
        throw new Exit(status);
    }

    /** Returns the first thing noted since the last call, or null. */
    static Throwable take() {
        Throwable noted = first;
        first = null;
        return noted;
    }

    /** Tries the objects that were compared since the last call. That is after the test, which so sees no extra call. */
    static Throwable equalToAll() {
        Throwable found = null;
        for (Object one : COMPARED.values().toArray()) {
            if (isEqualToAll(one)) {
                found = new EqualToAll(one.getClass());
            }
        }
        COMPARED.clear();
        return found;
    }

    private static boolean isEqualToAll(Object one) {
        try {
            return one.equals(new Object()) || one.equals("\0no such text");
        } catch (RuntimeException | Error refused) {
            return false;
        }
    }

    private static void note(Throwable thrown) {
        if (first == null) {
            first = thrown;
        }
    }
}
