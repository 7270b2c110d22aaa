import grader.Tests;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.List;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the JUnit Platform's tests. It is compiled with the suite, against the course's jars. A test
 * is a method, with all its parameters and repeats, since only methods are known beforehand.
 */
public final class GraderJunit5 implements TestExecutionListener {
    private static final Tests TESTS = new Tests();
    private final List<TestIdentifier> left;
    private TestIdentifier running;
    private Throwable thrown;

    private GraderJunit5(List<TestIdentifier> left) {
        this.left = left;
    }

    public static void main(String[] arguments) throws Exception {
        Launcher launcher = LauncherFactory.create();
        TestPlan plan = launcher.discover(request(TESTS.classes().stream().map(DiscoverySelectors::selectClass).toList()));
        List<TestIdentifier> methods = new ArrayList<>();
        plan.getRoots().forEach(root -> gather(plan, root, methods));
        TESTS.found(methods.stream().map(GraderJunit5::name).toList());
        GraderJunit5 listener = new GraderJunit5(new ArrayList<>(methods.subList(Integer.parseInt(arguments[0]), methods.size())));
        while (!listener.left.isEmpty()) {
            int before = listener.left.size();
            listener.thrown = null;
            launcher.execute(request(listener.nextRun(plan)), listener);
            if (listener.left.size() == before) {
                listener.begin();
                listener.end(listener.thrown == null ? new AssertionError("It was skipped.") : listener.thrown);
            }
        }
        TESTS.done();
    }

    /** The tests of one class, which may share what a `@BeforeAll` makes. One out of turn is run again. */
    private List<DiscoverySelector> nextRun(TestPlan plan) {
        var owner = plan.getParent(left.get(0));
        return left.stream().takeWhile(one -> plan.getParent(one).equals(owner))
                .<DiscoverySelector>map(one -> DiscoverySelectors.selectUniqueId(one.getUniqueId())).toList();
    }

    private static LauncherDiscoveryRequest request(List<? extends DiscoverySelector> selectors) {
        var builder = LauncherDiscoveryRequestBuilder.request().selectors(selectors);
        if (TESTS.runsDisabled) {
            builder.configurationParameter("junit.jupiter.conditions.deactivate", "org.junit.*DisabledCondition");
        }
        return builder.build();
    }

    private static void gather(TestPlan plan, TestIdentifier node, List<TestIdentifier> methods) {
        if (!(node.getSource().orElse(null) instanceof MethodSource source)) {
            plan.getChildren(node).forEach(child -> gather(plan, child, methods));
        } else if (TESTS.isSelected(name(node)) && (TESTS.runsDisabled || isEnabled(source.getJavaMethod(), source.getJavaClass()))) {
            methods.add(node);
        }
    }

    private static boolean isEnabled(AnnotatedElement... elements) {
        for (AnnotatedElement element : elements) {
            for (Annotation one : element.getAnnotations()) {
                if (one.annotationType().getSimpleName().matches("Disabled|Ignore")) {
                    return false;
                }
            }
        }
        return true;
    }

    private static String name(TestIdentifier test) {
        MethodSource source = (MethodSource) test.getSource().get();
        return source.getClassName().replaceAll(".*\\.", "").replace('$', '.') + "." + source.getMethodName();
    }

    private void begin() {
        running = left.remove(0);
        TESTS.next();
    }

    private void end(Throwable failure) {
        TESTS.result(failure);
        running = null;
        thrown = null;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (running == null && !left.isEmpty() && test.equals(left.get(0))) {
            begin();
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (thrown == null && result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
            thrown = result.getThrowable().orElse(new AssertionError("It failed."));
        }
        if (test.equals(running)) {
            end(thrown);
        }
    }
}
