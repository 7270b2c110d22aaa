package grader;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Writes values as languages/values.py reads them. A linked list is as deep as it is long, so this
 * does not recurse.
 */
public final class Values {
    private record Named(String name, Object value) {}

    /** `items` is null for what is no container. */
    private record Part(String kind, Object text, Iterable<?> items) {}

    private record Open(Object value, Part part, Iterator<?> left) {}

    static String json(Object whole) {
        StringBuilder json = new StringBuilder();
        Map<Object, Integer> enteredAt = new IdentityHashMap<>();
        Deque<Open> stack = new ArrayDeque<>();
        Iterator<?> top = Collections.singleton(whole).iterator();
        int objects = 0;
        while (top.hasNext() || !stack.isEmpty()) {
            Iterator<?> left = stack.isEmpty() ? top : stack.peek().left();
            if (!left.hasNext()) {
                Open done = stack.pop();
                enteredAt.remove(done.value());
                objects -= done.part().kind().equals("object") ? 1 : 0;
                json.append("]]");
                continue;
            }
            Object value = left.next();
            Part part = enteredAt.containsKey(value) ? new Part("cycle", objects - enteredAt.get(value), null) : of(value);
            json.append(json.length() > 0 && json.charAt(json.length() - 1) == ']' ? ",[\"" : "[\"");
            json.append(part.kind()).append("\",").append(quoted(part.text().toString())).append(",[");
            if (part.items() == null) {
                json.append("]]");
            } else {
                enteredAt.put(value, objects);
                objects += part.kind().equals("object") ? 1 : 0;
                stack.push(new Open(value, part, part.items().iterator()));
            }
        }
        return json.toString();
    }

    public static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char one : text.toCharArray()) {
            boolean isPlain = one >= ' ' && one < 127 && one != '"' && one != '\\';
            quoted.append(isPlain ? String.valueOf(one) : "\\u" + Integer.toHexString(0x10000 | one).substring(1));
        }
        return quoted.append('"').toString();
    }

    private static Part of(Object value) {
        String atom = value == null ? "null"
                : value instanceof Boolean ? "truth"
                : value instanceof Character ? "character"
                : value instanceof CharSequence ? "text"
                : value instanceof Float ? "single"
                : value instanceof Integer || value instanceof Long || value instanceof Short
                        || value instanceof Byte || value instanceof BigInteger ? "whole"
                : value instanceof Number && value.getClass().getClassLoader() == null ? "real"
                : value instanceof Enum ? "other" : null;
        if (atom != null) {
            Object text = value instanceof Boolean truth ? (truth ? "1" : "0")
                    : value instanceof Enum<?> constant ? constant.name() : value == null ? "" : value;
            return new Part(atom, text, null);
        }
        if (value instanceof Part part) {
            return part;
        }
        if (value instanceof Named field) {
            return new Part("field", field.name(), Collections.singleton(field.value()));
        }
        List<Object> items = new ArrayList<>();
        if (value.getClass().isArray()) {
            for (int at = 0; at < Array.getLength(value); at++) {
                items.add(Array.get(value, at));
            }
            return new Part("list", "", items);
        }
        if (value instanceof Map.Entry<?, ?> pair) {
            Collections.addAll(items, pair.getKey(), pair.getValue());
            return new Part("tuple", "", items);
        }
        if (value instanceof Map<?, ?> map) {
            return new Part("map", "", map.entrySet());
        }
        if (value instanceof Collection<?> collection) {
            return new Part(value instanceof Set ? "set" : "list", "", collection);
        }
        return isLibrarys(value.getClass()) ? ofLibrary(value) : ofObject(value);
    }

    private static boolean isLibrarys(Class<?> kind) {
        return kind.getClassLoader() == null;
    }

    private static Part ofLibrary(Object value) {
        // Its text would be the student's own toString(), which may show anything.
        if (value instanceof Optional<?> maybe && maybe.isPresent() && !isLibrarys(maybe.get().getClass())
                && !(maybe.get() instanceof Enum)) {
            return new Part("object", "Optional", List.of(new Named("value", maybe.get())));
        }
        boolean hasNoText = value.toString().endsWith("@" + Integer.toHexString(value.hashCode()));
        return hasNoText ? new Part("opaque", "a " + value.getClass().getSimpleName(), null) : new Part("other", value, null);
    }

    private static Part ofObject(Object value) {
        List<Named> fields = new ArrayList<>();
        for (Class<?> kind = value.getClass(); kind != null; kind = kind.getSuperclass()) {
            if (kind == Throwable.class) {
                fields.add(new Named("message", ((Throwable) value).getMessage()));
                break;
            }
            for (Field field : kind.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                    fields.add(new Named(field.getName(), read(field, value)));
                }
            }
        }
        return new Part("object", value.getClass().getSimpleName(), fields);
    }

    private static Object read(Field field, Object owner) {
        try {
            field.trySetAccessible();
            return field.get(owner);
        } catch (IllegalAccessException closed) {
            return new Part("unread", "a private field of a library's class", null);
        }
    }
}
