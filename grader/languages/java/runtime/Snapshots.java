package grader;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Looks into a program's values without running any of its code, and defines them in a recording's
 * log. Equal values have the same number there, so a variable has changed if its number has.
 */
final class Snapshots {
    static final Object UNSET = new Object();
    private static final int MAX_PARTS = 200, MAX_LETTERS = 100, MAX_NESTING = 40, MAX_WHOLES = 400;
    private static final String MORE = "\u2026", ESCAPED = "\n\t\r\b\f\0\\", ESCAPES = "ntrbf0\\";
    /** Others may be views of a program's own collection, and so call its methods. */
    private static final Set<String> COLLECTIONS = Set.of("ArrayList", "LinkedList", "ArrayDeque", "Vector", "Stack",
            "PriorityQueue", "HashSet", "LinkedHashSet", "TreeSet", "RegularEnumSet", "HashMap", "LinkedHashMap",
            "TreeMap", "Hashtable", "EnumMap", "Arrays$ArrayList", "ImmutableCollections$ListN",
            "ImmutableCollections$List12", "ImmutableCollections$SetN", "ImmutableCollections$Set12",
            "ImmutableCollections$MapN", "ImmutableCollections$Map1");

    /** A field's name, which is written with no quotes. */
    private static final class Name {
        final int number;
        final Field field;

        Name(int number, Field field) {
            this.number = number;
            this.field = field;
        }
    }

    /** An array or an object as it was last seen. `copy` is kept of a short array of primitives. */
    private static final class Known {
        int identity, look, number, wholes;
        boolean isOpen;
        Object copy;
    }

    private final StringBuffer log;
    private final Map<String, Integer> numbers = new HashMap<>();
    private final Map<Object, Integer> constants = new HashMap<>();
    private final Map<Object, Known> known = new IdentityHashMap<>();
    private final Map<Class<?>, List<Name>> fields = new HashMap<>();
    private int look = 1, wholes, cuts;
    /** Counts the values that were looked at. */
    int work;

    Snapshots(StringBuffer log) {
        this.log = log;
    }

    /** Is called once the program may have changed its values. */
    void nextLook() {
        look++;
    }

    int numberOf(Object value) {
        wholes = 0;
        return described(value, 0);
    }

    private int defined(String entry) {
        Integer number = numbers.get(entry);
        if (number == null) {
            numbers.put(entry, number = numbers.size());
            log.append(entry);
        }
        return number;
    }

    private int plain(String text, int identity) {
        return defined(",[\"p\"," + Values.quoted(text) + "," + identity + "]");
    }

    private int described(Object value, int nesting) {
        work++;
        if (value == UNSET) {
            return defined(",[\"p\",\"?\",0,false]");
        }
        if (value instanceof Name name) {
            return name.number;
        }
        if (isConstant(value)) {
            Integer number = constants.get(value);
            if (number == null) {
                work += value instanceof String text ? text.length() / 64 : 0;
                constants.put(value, number = plain(textOf(value), 0));
            }
            return number;
        }
        Known seen = known.get(value);
        if (seen != null && seen.look == look && wholes + seen.wholes <= MAX_WHOLES) {
            wholes += seen.wholes;
            return seen.number;
        }
        if (seen != null && seen.isOpen || nesting >= MAX_NESTING || wholes >= MAX_WHOLES) {
            cuts++;
            return plain(MORE, seen != null && seen.isOpen ? seen.identity : 0);
        }
        if (seen == null) {
            known.put(value, seen = new Known());
            seen.identity = known.size();
            // It is held from now on, so its size must count.
            work += value.getClass().isArray() ? Array.getLength(value) / 32 : 0;
        }
        int wholesBefore = wholes++, cutsBefore = cuts;
        if (seen.copy == null || !Objects.deepEquals(seen.copy, value)) {
            seen.isOpen = true;
            seen.number = whole(value, seen, nesting + 1);
            seen.isOpen = false;
        }
        // Where something was left out, the description depends on the way by which it was reached.
        seen.look = cuts == cutsBefore ? look : 0;
        seen.wholes = wholes - wholesBefore;
        return seen.number;
    }

    private int whole(Object value, Known seen, int nesting) {
        Class<?> kind = value.getClass();
        List<Object> parts = new ArrayList<>();
        String form = "\"items\",[\"[\",\"\",\"]\"]";
        int size;
        if (kind.isArray()) {
            size = Array.getLength(value);
            for (int at = 0; at < Math.min(size, MAX_PARTS); at++) {
                parts.add(Array.get(value, at));
            }
            if (kind.getComponentType().isPrimitive() && size <= MAX_PARTS) {
                System.arraycopy(value, 0, seen.copy = Array.newInstance(kind.getComponentType(), size), 0, size);
            }
        } else if (kind.getClassLoader() != null && !kind.isHidden() && kind.getClassLoader() != getClass().getClassLoader()) {
            form = "\"fields\",[" + Values.quoted(nameOf(kind) + "(") + ",\"=\",\")\"]";
            size = fieldsOf(kind).size();
            for (Name name : fieldsOf(kind)) {
                parts.add(name);
                parts.add(read(name.field, value));
            }
        } else if (!COLLECTIONS.contains(kind.getName().replace("java.util.", ""))) {
            boolean isText = value instanceof StringBuilder || value instanceof StringBuffer;
            return plain(isText ? textOf(value) : "<" + nameOf(kind) + ">", seen.identity);
        } else if (value instanceof Map<?, ?> map) {
            form = "\"entries\",[\"{\",\"=\",\"}\"]";
            size = map.size();
            for (var left = map.entrySet().iterator(); left.hasNext() && parts.size() < 2 * MAX_PARTS;) {
                var entry = left.next();
                parts.add(entry.getKey());
                parts.add(entry.getValue());
            }
        } else {
            form = value instanceof Set ? "\"members\",[\"[\",\"\",\"]\"]" : form;
            size = ((Collection<?>) value).size();
            for (var left = ((Collection<?>) value).iterator(); left.hasNext() && parts.size() < MAX_PARTS;) {
                parts.add(left.next());
            }
        }
        StringBuilder entry = new StringBuilder(",[\"w\"," + form + "," + seen.identity + "," + size + ",[");
        for (int at = 0; at < parts.size(); at++) {
            entry.append(at == 0 ? "" : ",").append(described(parts.get(at), nesting));
        }
        return defined(entry.append("]]").toString());
    }

    /** Those that the program declares, and none of a superclass in the library. */
    private List<Name> fieldsOf(Class<?> kind) {
        if (!fields.containsKey(kind)) {
            List<Name> found = new ArrayList<>(kind.getClassLoader() == null ? List.of() : fieldsOf(kind.getSuperclass()));
            for (Field field : kind.getClassLoader() == null ? new Field[0] : kind.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic() && field.trySetAccessible()) {
                    found.add(new Name(plain(field.getName(), 0), field));
                }
            }
            fields.put(kind, found);
        }
        return fields.get(kind);
    }

    private static Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** A lambda's class is named by its address, and our stand-ins go by the library's names. */
    private static String nameOf(Class<?> kind) {
        return kind.isHidden() ? "lambda" : kind.isAnonymousClass() ? "object"
                : kind == SeededRandom.class ? "Random" : kind.getSimpleName();
    }

    private static boolean isConstant(Object value) {
        if (value == null || value instanceof String || value instanceof Character || value instanceof Boolean) {
            return true;
        }
        String home = value.getClass().getPackageName();
        return value instanceof Enum || value instanceof Number && (home.equals("java.lang") || home.equals("java.math"));
    }

    private static String textOf(Object value) {
        if (value instanceof CharSequence text) {
            String shown = literal(text.subSequence(0, Math.min(text.length(), MAX_LETTERS)).toString(), '"');
            return text.length() > MAX_LETTERS ? shown + MORE + " (length " + text.length() + ")" : shown;
        }
        String text = value instanceof Character ? literal(value.toString(), '\'')
                : value instanceof Enum<?> constant ? constant.name() : String.valueOf(value);
        return text.length() > MAX_LETTERS ? text.substring(0, MAX_LETTERS) + MORE : text;
    }

    private static String literal(String text, char quote) {
        StringBuilder written = new StringBuilder().append(quote);
        for (int at = 0, code; at < text.length(); at += Character.charCount(code)) {
            code = text.codePointAt(at);
            if (code == quote || ESCAPED.indexOf(code) >= 0) {
                written.append('\\').append(code == quote ? quote : ESCAPES.charAt(ESCAPED.indexOf(code)));
            } else if (Character.isISOControl(code) || Character.getType(code) == Character.SURROGATE) {
                written.append("\\u").append(Integer.toHexString(0x10000 | code).substring(1));
            } else {
                written.appendCodePoint(code);
            }
        }
        return written.append(quote).toString();
    }
}
