package grader;

import java.lang.reflect.Field;
import java.time.DayOfWeek;
import java.time.Month;
import jdk.internal.misc.Unsafe;

/**
 * Makes the order of hashed collections repeatable, whatever this JVM has run before.
 *
 * `Set.of` and `Map.of` are salted anew for each run at home, so their salt follows from the seed.
 * Identity hash codes hardly change between runs at home, so they ignore the seed: an enum's comes
 * from its name, and any other object's from how many the program has made. The JVM keeps such a
 * code in the object's header, and makes one up only if none is there; we write ours there first.
 * A `hashCode` method would not do, since enums and arrays can have none, and reflection shows it.
 */
public final class HashOrder {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    /** Every HotSpot has room for a code of this size. */
    private static final long CODE_MASK = (1 << 25) - 1;
    private static final long LOCK_MASK = 7, UNLOCKED = 1;
    private static final int CODE_SHIFT = codeShift();
    /** A full collection needs more memory for each object that has a code. */
    private static final int MAX_OBJECTS = 1 << 20;
    private static final Field SALT = saltField("SALT32L"), IS_REVERSED = saltField("REVERSE");

    // Counted apart, since the arrays that javac makes for its own ends differ between releases.
    private static int ownObjects, libraryObjects;

    /** Starts a game. jdk.py keeps the readers of the salt from being compiled with its value. */
    static void start(long salt) {
        ownObjects = libraryObjects = 0;
        UNSAFE.putLong(UNSAFE.staticFieldBase(SALT), UNSAFE.staticFieldOffset(SALT), salt & 0xFFFF_FFFFL);
        UNSAFE.putBoolean(UNSAFE.staticFieldBase(IS_REVERSED), UNSAFE.staticFieldOffset(IS_REVERSED), salt % 2 == 0);
    }

    /** Called by each of the program's constructors, as soon as its superclass's has returned. */
    public static void ownObject(Object made) {
        if (made instanceof Enum<?> constant) {
            setCode(made, constant.name().hashCode());
        } else if (ownObjects < MAX_OBJECTS && setCode(made, ownObjects + 1)) {
            ownObjects++;
        }
    }

    /** Called with each array, and each object of the library, that the program makes. */
    public static void libraryObject(Object made) {
        if (libraryObjects < MAX_OBJECTS && made != null) {
            setCode(made, -++libraryObjects);
        }
    }

    /** Called with each class that the program loads, whether its own or the library's. */
    static void loaded(Class<?> type) {
        setCode(type, type.getName().hashCode());
        if (type.getClassLoader() != null) {
            return;
        }
        setCodesOfConstants(type);
        if (type.getName().startsWith("java.time.")) { // A date gives these without their being named.
            setCodesOfConstants(DayOfWeek.class);
            setCodesOfConstants(Month.class);
        }
    }

    private static void setCodesOfConstants(Class<?> type) {
        if (type.isEnum()) {
            for (Object constant : type.getEnumConstants()) {
                ownObject(constant);
            }
        }
    }

    /** Says whether it did, which it does not if the object is locked or has a code already. */
    private static boolean setCode(Object target, int number) {
        long header = UNSAFE.getLong(target, 0L);
        // Each step is one to one, so that no two numbers in use share a code.
        long code = number * 0x9E3779B1L & CODE_MASK;
        code ^= code >>> 13;
        return (header & (CODE_MASK << CODE_SHIFT | LOCK_MASK)) == UNLOCKED
                && UNSAFE.compareAndSetLong(target, 0L, header, header | code << CODE_SHIFT);
    }

    /** Finds where in a header this JVM keeps the code, by watching it write one. */
    private static int codeShift() {
        Object sample = new Object();
        long before = UNSAFE.getLong(sample, 0L), code = System.identityHashCode(sample);
        long written = UNSAFE.getLong(sample, 0L) ^ before;
        int shift = Long.numberOfTrailingZeros(written) - Long.numberOfTrailingZeros(code);
        if (written != code << shift) {
            throw new IllegalStateException("The grader needs a JDK with the HotSpot virtual machine.");
        }
        return shift;
    }

    private static Field saltField(String name) {
        try {
            return Class.forName("java.util.ImmutableCollections").getDeclaredField(name);
        } catch (ReflectiveOperationException absent) {
            throw new IllegalStateException("This JDK's Set.of is unknown to the grader.", absent);
        }
    }
}
