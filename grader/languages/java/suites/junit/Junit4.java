package grader_junit;

import java.util.List;
import java.util.Set;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs classes of JUnit 3 and 4, each once and as a whole. */
final class Junit4 extends RunListener implements Main.Framework {
    private Events events;
    private String owner;
    private Description running;
    private Outcome ofTest, ofClass;

    /** The first thing that went wrong. */
    private static final class Outcome {
        Throwable thrown;
        boolean isAssumption;
    }

    @Override
    public void run(List<String> classes, Set<String> leftOut, Events events) throws ClassNotFoundException {
        this.events = events;
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        for (String name : classes) {
            owner = name.replace('$', '.');
            ofClass = new Outcome();
            events.enter(owner, "", false);
            core.run(Request.aClass(ClassLoader.getSystemClassLoader().loadClass(name)).filterWith(without(leftOut)));
            events.leave(ofClass.thrown, ofClass.isAssumption);
        }
    }

    private Filter without(Set<String> leftOut) {
        return new Filter() {
            @Override
            public boolean shouldRun(Description node) {
                return node.isTest() ? !leftOut.contains(idOf(node)) : node.getChildren().stream().anyMatch(this::shouldRun);
            }

            @Override
            public String describe() {
                return "the selected tests";
            }
        };
    }

    private String idOf(Description test) {
        return isMethod(test) ? test.getClassName().replace('$', '.') + "#" + test.getMethodName().split("[\\[(]", 2)[0] : owner;
    }

    /** JUnit reports a class that it cannot set up as a test of this name. */
    private static boolean isMethod(Description node) {
        return node.getMethodName() != null && !node.getMethodName().equals("initializationError");
    }

    @Override
    public void testStarted(Description test) {
        if (isMethod(test)) {
            running = test;
            ofTest = new Outcome();
            int bracket = test.getMethodName().indexOf('[');
            events.enter(idOf(test), bracket < 0 ? "" : test.getMethodName().substring(bracket), true);
        }
    }

    @Override
    public void testFinished(Description test) {
        if (test.equals(running)) {
            running = null;
            events.leave(ofTest.thrown, ofTest.isAssumption);
        }
    }

    @Override
    public void testIgnored(Description test) {
        events.skip(idOf(test), "it is ignored");
    }

    @Override
    public void testFailure(Failure failure) {
        note(failure, false);
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        note(failure, true);
    }

    private void note(Failure failure, boolean isAssumption) {
        Outcome outcome = running == null ? ofClass : ofTest;
        if (outcome.thrown == null) {
            outcome.thrown = failure.getException();
            outcome.isAssumption = isAssumption;
        }
    }
}
