package grader_junit;

import java.util.List;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs classes of JUnit Jupiter, all in one request. */
final class Junit5 implements TestExecutionListener, Main.Framework {
    private Events events;

    @Override
    public void run(List<String> classes, Set<String> leftOut, Events events) {
        this.events = events;
        PostDiscoveryFilter selected = node -> FilterResult.includedIf(!leftOut.contains(idOf(node.getUniqueId())));
        var request = LauncherDiscoveryRequestBuilder.request()
                .selectors(classes.stream().map(DiscoverySelectors::selectClass).toList())
                .filters(selected, EngineFilter.includeEngines("junit-jupiter"))
                // Each test has limits of its own, so only one may run at a time.
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        LauncherFactory.create().execute(request.build(), this);
    }

    /** Returns `package.Class.Nested#method`, or as much of it as a container has. */
    private static String idOf(UniqueId unique) {
        StringBuilder id = new StringBuilder();
        for (UniqueId.Segment part : unique.getSegments()) {
            switch (part.getType()) {
                case "class", "class-template" -> id.append(part.getValue().replace('$', '.'));
                case "nested-class", "nested-class-template" -> id.append('.').append(part.getValue());
                case "method", "test-template", "test-factory" -> id.append('#').append(part.getValue().split("\\(")[0]);
                default -> { }
            }
        }
        return id.toString();
    }

    @Override
    public void executionStarted(TestIdentifier node) {
        UniqueId unique = UniqueId.parse(node.getUniqueId());
        boolean isGenerated = unique.getSegments().get(unique.getSegments().size() - 1).getValue().startsWith("#");
        events.enter(idOf(unique), isGenerated ? node.getDisplayName() : "", node.isTest());
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        events.skip(idOf(UniqueId.parse(node.getUniqueId())), String.valueOf(reason));
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        boolean isSuccess = result.getStatus() == TestExecutionResult.Status.SUCCESSFUL;
        Throwable thrown = isSuccess ? null : result.getThrowable().orElseGet(AssertionError::new);
        events.leave(thrown, result.getStatus() == TestExecutionResult.Status.ABORTED);
    }
}
