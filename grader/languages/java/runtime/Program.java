package grader;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** A student's classes and their libraries. Each run loads them anew, so no static field outlives a game. */
final class Program {
    /** The exit status that stands for an uncaught exception. */
    static final int CRASHED = 113;
    private static final int MAX_FRAMES = 5;
    private static final String LOADER = "student";
    private static final String[] RESOURCE_FOLDERS = {"", "src/", "src/main/resources/", "src/main/java/"};

    static volatile Thread mainThread;

    private final ClassFolder own, libraries;
    private final String mainClass;

    Program(Path own, Path libraries, String mainClass) {
        this.own = new ClassFolder(own);
        this.libraries = new ClassFolder(libraries);
        this.mainClass = mainClass;
    }

    /** Gives the exit status, once every thread that would keep a JVM alive has ended. */
    int run(String[] arguments) {
        int status = 0;
        mainThread = Thread.currentThread();
        try {
            Loader loader = new Loader(LOADER, own, new Loader("library", libraries, Program.class.getClassLoader()));
            Thread.currentThread().setContextClassLoader(loader);
            callMain(loader.loadClass(mainClass), arguments);
        } catch (Throwable thrown) {
            report(thrown);
            status = CRASHED;
        }
        for (Thread other; (other = otherThread(false)) != null;) {
            try {
                other.join();
            } catch (InterruptedException interrupted) {
                continue;
            }
        }
        return status;
    }

    static boolean hasOtherThreads() {
        return otherThread(true) != null;
    }

    private static Thread otherThread(boolean mayBeDaemon) {
        Thread[] threads = new Thread[Thread.activeCount() + 1];
        for (int at = Thread.enumerate(threads) - 1; at >= 0; at--) {
            Thread one = threads[at];
            boolean isOwn = one.getContextClassLoader() == Thread.currentThread().getContextClassLoader();
            if (isOwn && one != Thread.currentThread() && (mayBeDaemon || !one.isDaemon())) {
                return one;
            }
        }
        return null;
    }

    /** From Java 25 on, main may be an instance's, and may take nothing. */
    private static void callMain(Class<?> owner, String[] arguments) throws Exception {
        Method main;
        try {
            main = owner.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException absent) {
            main = owner.getDeclaredMethod("main");
        }
        if (Modifier.isPrivate(main.getModifiers()) || main.getReturnType() != void.class) {
            main = owner.getDeclaredMethod("main");
        }
        Object instance = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = owner.getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        main.setAccessible(true);
        main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
    }

    static Throwable unwrapped(Throwable thrown) {
        while ((thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError)
                && thrown.getCause() != null) {
            thrown = thrown.getCause();
        }
        return thrown;
    }

    /** The innermost frame in the student's classes, but for those from files that are ours. */
    static StackTraceElement ownFrame(Throwable thrown, Predicate<String> isOurs) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (LOADER.equals(frame.getClassLoaderName()) && !isOurs.test(frame.getFileName())) {
                return frame;
            }
        }
        return null;
    }

    /** As the JVM would, but with the student's frames alone, which are the same on every JDK. */
    private static void report(Throwable wrapped) {
        Throwable thrown = unwrapped(wrapped);
        if (thrown instanceof Game.Over) {
            return;
        }
        StringBuilder text = new StringBuilder("Exception in thread \"main\" " + thrown + "\n");
        int shown = 0;
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (LOADER.equals(frame.getClassLoaderName()) && shown++ < MAX_FRAMES) {
                String place = frame.getFileName() + ":" + frame.getLineNumber();
                text.append("\tat " + frame.getClassName() + "." + frame.getMethodName() + "(" + place + ")\n");
            }
        }
        try {
            System.out.flush();
            System.err.print(text);
        } catch (Game.Over over) {
            return;
        }
    }

    private static final class Loader extends ClassLoader {
        private final ClassFolder folder;

        Loader(String name, ClassFolder folder, ClassLoader parent) {
            super(name, parent);
            this.folder = folder;
        }

        /** Its own first, since a failed search of the parents is slow. */
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> known = findLoadedClass(name);
            if (known != null) {
                return known;
            }
            byte[] code = folder.codeOf(name);
            Class<?> type = code == null ? Class.forName(name, false, getParent()) : defineClass(name, code, 0, code.length);
            HashOrder.loaded(type);
            if (code != null) {
                Recorder.loaded(type);
            }
            return type;
        }

        @Override
        protected URL findResource(String name) {
            for (String start : RESOURCE_FOLDERS) {
                try {
                    if (new File(start + name).isFile()) {
                        return new File(start + name).toURI().toURL();
                    }
                } catch (MalformedURLException impossible) {
                    throw new AssertionError(impossible);
                }
            }
            return null;
        }
    }

    /** Class files, each read once. */
    private static final class ClassFolder {
        private final Path folder;
        private final Map<String, byte[]> classes = new HashMap<>();

        ClassFolder(Path folder) {
            this.folder = folder;
        }

        synchronized byte[] codeOf(String name) throws ClassNotFoundException {
            if (!classes.containsKey(name)) {
                Path file = folder.resolve(name.replace('.', '/') + ".class");
                try {
                    classes.put(name, file.toFile().isFile() ? Files.readAllBytes(file) : null);
                } catch (IOException error) {
                    throw new ClassNotFoundException(name, error);
                }
            }
            return classes.get(name);
        }
    }
}
