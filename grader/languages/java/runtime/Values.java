package grader;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes values as languages/values.py reads them. */
public final class Values {
    private static final int MAX_DEPTH = 100;
    private final Set<Object> around = Collections.newSetFromMap(new IdentityHashMap<>());

    static String json(Object value) {
        return new Values().of(value);
    }

    public static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char one : text.toCharArray()) {
            boolean isPlain = one >= ' ' && one < 127 && one != '"' && one != '\\';
            quoted.append(isPlain ? String.valueOf(one) : "\\u" + Integer.toHexString(0x10000 | one).substring(1));
        }
        return quoted.append('"').toString();
    }

    private static String written(String kind, Object text, List<String> items) {
        return "[\"" + kind + "\"," + quoted(text.toString()) + ",[" + String.join(",", items) + "]]";
    }

    private String of(Object value) {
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
            return written(atom, text, List.of());
        }
        if (around.size() > MAX_DEPTH || !around.add(value)) {
            return written("other", "...", List.of());
        }
        String whole = ofContainer(value);
        around.remove(value);
        return whole;
    }

    private String ofContainer(Object value) {
        List<String> items = new ArrayList<>();
        if (value.getClass().isArray()) {
            for (int at = 0; at < Array.getLength(value); at++) {
                items.add(of(Array.get(value, at)));
            }
            return written("list", "", items);
        }
        if (value instanceof Map.Entry<?, ?> pair) {
            return written("tuple", "", List.of(of(pair.getKey()), of(pair.getValue())));
        }
        if (value instanceof Collection || value instanceof Map) {
            for (Object one : value instanceof Map<?, ?> map ? map.entrySet() : (Collection<?>) value) {
                items.add(of(one));
            }
            String kind = value instanceof Map ? "map" : value instanceof Set ? "set" : "list";
            if (!kind.equals("list")) {
                Collections.sort(items);
            }
            return written(kind, "", items);
        }
        return value.getClass().getClassLoader() == null ? ofLibrary(value) : ofObject(value);
    }

    private static String ofLibrary(Object value) {
        boolean hasNoText = value.toString().endsWith("@" + Integer.toHexString(value.hashCode()));
        return hasNoText ? written("opaque", "a " + value.getClass().getSimpleName(), List.of()) : written("other", value, List.of());
    }

    private String ofObject(Object value) {
        List<String> fields = new ArrayList<>();
        for (Class<?> kind = value.getClass(); kind.getClassLoader() != null; kind = kind.getSuperclass()) {
            for (Field field : kind.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) || field.isSynthetic() || !field.trySetAccessible()) {
                    continue;
                }
                try {
                    fields.add(written("field", field.getName(), List.of(of(field.get(value)))));
                } catch (IllegalAccessException impossible) {
                    throw new AssertionError(impossible);
                }
            }
        }
        return written("object", value.getClass().getSimpleName(), fields);
    }
}
