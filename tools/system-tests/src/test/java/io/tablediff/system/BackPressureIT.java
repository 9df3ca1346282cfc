package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tablediff.launcher.Wait;
import io.tablediff.launcher.nifi.Flow;
import io.tablediff.launcher.nifi.Template;
import io.tablediff.launcher.run.Run;
import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The flow's nine worker threads behind queues that hold two FlowFiles each. */
class BackPressureIT {
    private static final Orders ORDERS = new Orders(50_000);
    private static final List<String> NARROWED = List.of("chunks", "mismatch", "fixes", "undo");

    /** Twice as long as the watchdog waits before it takes work for lost. */
    private static final Duration BLOCKED = Duration.ofSeconds(9);

    @Test
    void aFullQueueHoldsTheRunUpAndNoWorkIsDoneTwice() throws IOException {
        try (Pair pair = Pair.empty(Engine.POSTGRESQL, Engine.POSTGRESQL)) {
            ORDERS.fillWithDrift(pair);
            Template template = narrowed(SharedSandbox.template("compare-and-repair"));
            SharedSandbox.importAnew(template);
            Run run = new Run(
                    SharedSandbox.server(),
                    pair.request(
                            template,
                            "Tables=orders",
                            "Chunk Size=1000",
                            "Delete From Target=true",
                            "Assume Idle Target=true",
                            "Max Update Percent=100"));
            Flow flow = run.flow();
            try {
                run.prepare();
                flow.start(name -> !name.equals(Run.GENERATOR) && !name.equals("Save results"));
                flow.runOnce(Run.GENERATOR);
                Wait.until("the first rows are written", Duration.ofMinutes(1), () -> flow.counter("Rows Applied") > 0);
                Uninterruptibles.sleepUninterruptibly(BLOCKED);
                assertThat(flow.counter("Rows Applied"))
                        .isLessThan(ORDERS.planted().size() / 2);

                flow.start("Save results"::equals);
                Wait.until(
                        "the run has ended",
                        Duration.ofMinutes(2),
                        () -> Activity.of(flow).liveRun().isEmpty());

                assertThat(flow.bulletinsAfter(-1)).isEmpty();
                assertThat(flow.counter("Chunks Checksummed")).isEqualTo(50);
                assertThat(List.of(flow.counter("Differences Found"), flow.counter("Rows Applied")))
                        .containsOnly((long) ORDERS.planted().size());
                assertThat(Orders.digest(pair.target(), "TRUE")).isEqualTo(Orders.digest(pair.source(), "TRUE"));
            } finally {
                flow.remove();
            }
        }
    }

    private static Template narrowed(Template template) {
        JsonNode definition = template.definition().deepCopy();
        for (JsonNode connection : definition.at("/flowContents/connections")) {
            if (connection
                    .path("selectedRelationships")
                    .valueStream()
                    .map(JsonNode::asText)
                    .anyMatch(NARROWED::contains)) {
                ((ObjectNode) connection).put("backPressureObjectThreshold", 2);
            }
        }
        return new Template(definition, "narrowed");
    }
}
