import grader.Tests;
import java.util.ArrayList;
import java.util.List;
import org.junit.Ignore;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runners.BlockJUnit4ClassRunner;
import org.junit.runners.model.FrameworkMethod;
import org.junit.runners.model.InitializationError;

/** Runs JUnit 4's tests one at a time. It is compiled with the suite, against the course's jars. */
public final class GraderJunit4 extends RunListener {
    private Throwable thrown;
    private boolean hasRun;

    public static void main(String[] arguments) throws Exception {
        Tests tests = new Tests();
        List<Request> requests = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (Class<?> kind : tests.classes()) {
            for (Description test : leaves(requestFor(kind, tests).getRunner().getDescription())) {
                String name = kind.getSimpleName() + "." + test.getMethodName();
                boolean isEnabled = tests.runsDisabled || test.getAnnotation(Ignore.class) == null;
                if (isEnabled && test.getMethodName() != null && tests.isSelected(name)) {
                    requests.add(requestFor(kind, tests).filterWith(test));
                    names.add(name);
                }
            }
        }
        tests.found(names);
        for (Request request : requests.subList(Integer.parseInt(arguments[0]), requests.size())) {
            GraderJunit4 listener = new GraderJunit4();
            JUnitCore core = new JUnitCore();
            core.addListener(listener);
            tests.next();
            core.run(request);
            tests.result(listener.thrown != null || listener.hasRun ? listener.thrown : new AssertionError("It was skipped."));
        }
        tests.done();
    }

    private static Request requestFor(Class<?> kind, Tests tests) {
        return !tests.runsDisabled ? Request.aClass(kind) : new Request() {
            @Override
            public Runner getRunner() {
                try {
                    return new BlockJUnit4ClassRunner(kind) {
                        @Override
                        protected boolean isIgnored(FrameworkMethod method) {
                            return false;
                        }
                    };
                } catch (InitializationError unusual) {
                    return Request.aClass(kind).getRunner();
                }
            }
        };
    }

    private static List<Description> leaves(Description node) {
        List<Description> found = new ArrayList<>(node.isTest() ? List.of(node) : List.of());
        node.getChildren().forEach(child -> found.addAll(leaves(child)));
        return found;
    }

    @Override
    public void testFinished(Description test) {
        hasRun = true;
    }

    @Override
    public void testFailure(Failure failure) {
        thrown = thrown == null ? failure.getException() : thrown;
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        testFailure(failure);
    }
}
