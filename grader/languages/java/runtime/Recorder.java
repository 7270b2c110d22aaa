package grader;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.internal.misc.Unsafe;

/**
 * Logs a game's steps, and what each changes, as languages/value_log.py reads them. The calls of it
 * are written by java/recording.py. Only the main thread is recorded.
 */
public final class Recorder {
    private static final int MAX_DEPTH = 200, MAX_WORK = 400_000, MAX_BYTES = 1 << 21;

    /** A running method, or the static fields. */
    private static final class Call {
        final Map<String, Integer> logged = new LinkedHashMap<>();
        final Set<String> assigned = new HashSet<>(), assigning = new HashSet<>();
        Map<String, Object> variables = new LinkedHashMap<>();
        Object self;
        int site;
        boolean isTesting, hasThrown;
    }

    public static boolean on;
    private static Recorder current;

    /** A StringBuffer, since the thread that times a game may read it. */
    private final StringBuffer log = new StringBuffer();
    private final Snapshots snapshots = new Snapshots(log);
    private final List<Call> stack = new ArrayList<>(List.of(new Call()));
    private final Set<String> ownTypes = new HashSet<>();
    private final List<Class<?>> waitingTypes = new ArrayList<>();
    private final Map<String, Field> statics = new LinkedHashMap<>();
    private int stepsLeft, printed;
    private boolean isLooking;

    private Recorder(int maxSteps) {
        stepsLeft = maxSteps;
    }

    static void begin(boolean isWanted, int maxSteps) {
        on = isWanted;
        current = on ? new Recorder(maxSteps) : null;
    }

    static void loaded(Class<?> type) {
        if (isRecording() || on && current.isLooking) {
            current.waitingTypes.add(type);
        }
    }

    static void printed(int end) {
        if (on) {
            current.printed = end;
        }
    }

    static byte[] bytes() {
        String entries = current.log.toString();
        return ("[" + entries.substring(Math.min(1, entries.length())) + "]").getBytes(StandardCharsets.UTF_8);
    }

    private static boolean isRecording() {
        return on && Thread.currentThread() == Program.mainThread && !Game.current.isOver && !current.isLooking;
    }

    private static Call top() {
        return current.stack.get(current.stack.size() - 1);
    }

    /** `types` names those that the method's file declares, whose static fields are the globals. */
    public static void entered(String function, Object self, String types) {
        if (isRecording()) {
            current.stopIf(current.stack.size() > MAX_DEPTH);
            Collections.addAll(current.ownTypes, types.split(" "));
            current.stack.add(new Call());
            top().self = self;
            current.log.append(",[\"e\"," + Values.quoted(function) + "]");
        }
    }

    /**
     * Takes the running method's variables. A name starts with `?` if it was declared with no value,
     * and with `=` if the coming step gives it one.
     */
    public static void sees(String names, Object[] values) {
        if (!isRecording()) {
            return;
        }
        Call call = top();
        call.assigned.addAll(call.assigning);
        call.assigning.clear();
        call.variables = new LinkedHashMap<>();
        if (call.self != null) {
            call.variables.put("this", call.self);
        }
        String[] marked = names.split(" ");
        for (int at = 0; at < values.length; at++) {
            char mark = marked[at].charAt(0);
            boolean mayBeUnset = mark == '?' || mark == '=';
            String name = marked[at].substring(mayBeUnset ? 1 : 0);
            call.variables.put(name, mayBeUnset && !call.assigned.contains(name) ? Snapshots.UNSET : values[at]);
            if (mark == '=') {
                call.assigning.add(name);
            }
        }
        call.assigned.retainAll(call.variables.keySet());
    }

    /** A test has failed unless `passed` or `interrupted` is called before the method's next step. */
    public static boolean at(int site, boolean isTest, String names, Object[] values) {
        if (isRecording()) {
            settle(false);
            current.stopIf(current.stepsLeft-- <= 0);
            sees(names, values);
            current.look();
            current.log.append(",[\"r\"," + site + "," + current.printed + "]");
            top().site = site;
            top().isTesting = isTest;
        }
        return true;
    }

    /** Makes a statement of an expression. */
    public static void idle(boolean unused) {}

    public static int site() {
        return top().site;
    }

    public static void passed() {
        if (isRecording()) {
            settle(true);
        }
    }

    /** An error may have ended the step before it was done. */
    public static void interrupted() {
        if (isRecording()) {
            top().assigning.clear();
            top().isTesting = false;
        }
    }

    public static void threw() {
        if (isRecording()) {
            top().isTesting = false;
            top().hasThrown = true;
        }
    }

    public static void left(boolean hasResult, Object result) {
        if (isRecording()) {
            settle(false);
            current.look();
            Integer number = hasResult && !top().hasThrown ? current.snapshots.numberOf(result) : null;
            current.log.append(",[\"l\"," + number + "," + current.printed + "]");
            current.stack.remove(current.stack.size() - 1);
            current.stepsLeft -= 2;
        }
    }

    private static void settle(boolean outcome) {
        if (top().isTesting) {
            top().isTesting = false;
            current.log.append(outcome ? ",[\"t\",true]" : ",[\"t\",false]");
        }
    }

    private void stopIf(boolean isDue) {
        if (isDue || snapshots.work > MAX_WORK || log.length() > MAX_BYTES) {
            throw Game.current.end(0, Game.CUT_SHORT);
        }
    }

    /** Logs the variables that have changed. */
    private void look() {
        isLooking = true;
        try {
            readStatics();
            snapshots.nextLook();
            for (int depth = 0; depth < stack.size(); depth++) {
                compare(depth, stack.get(depth));
            }
        } catch (IllegalAccessException | RuntimeException | LinkageError unreadable) {
            stopIf(true);
        } finally {
            isLooking = false;
        }
    }

    private void compare(int depth, Call call) {
        for (var names = call.logged.keySet().iterator(); names.hasNext();) {
            String name = names.next();
            if (!call.variables.containsKey(name)) {
                names.remove();
                stored(depth, name, null);
            }
        }
        for (var variable : call.variables.entrySet()) {
            Integer number = snapshots.numberOf(variable.getValue());
            if (!number.equals(call.logged.put(variable.getKey(), number))) {
                stored(depth, variable.getKey(), number);
            }
        }
    }

    private void stored(int depth, String name, Integer number) {
        log.append(",[\"s\"," + depth + "," + Values.quoted(name) + "," + number + "]");
    }

    /** To read a field would initialise its class, so each class waits until the program has done that. */
    private void readStatics() throws IllegalAccessException {
        for (Class<?> type : waitingTypes.toArray(new Class<?>[0])) {
            if (!Unsafe.getUnsafe().shouldBeInitialized(type) && ownTypes.contains(type.getSimpleName())) {
                waitingTypes.remove(type);
                for (Field field : type.getDeclaredFields()) {
                    if (Modifier.isStatic(field.getModifiers()) && !field.isSynthetic() && !field.isEnumConstant()) {
                        field.setAccessible(true);
                        String name = field.getName();
                        statics.put(statics.containsKey(name) ? type.getSimpleName() + "." + name : name, field);
                    }
                }
            }
        }
        for (var field : statics.entrySet()) {
            stack.get(0).variables.put(field.getKey(), field.getValue().get(null));
        }
    }
}
