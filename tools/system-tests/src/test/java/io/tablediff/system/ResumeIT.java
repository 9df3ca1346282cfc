package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.launcher.Wait;
import io.tablediff.testkit.Engine;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ResumeIT {
    private static final Orders ORDERS = new Orders(30_000);
    private static final String[] SETTINGS = {
        "Tables=orders", "Chunk Size=1000", "Delete From Target=true", "Max Rows Per Second=8000"
    };

    @Test
    void theSameCommandResumesAfterNiFiIsKilled() throws IOException {
        try (Pair pair = Pair.empty(Engine.POSTGRESQL, Engine.POSTGRESQL)) {
            Launch first = pair.run(SETTINGS).repairing();
            startAndAwaitRepairs(first, pair);

            SharedSandbox.server().kill();

            assertThat(first.finish().expect(2, "failed").err()).contains("the same command resumes it");
            Launch.Outcome resumed = pair.run(SETTINGS).repairing().finish().expect(0, "repaired");
            assertThat(resumed.summary().path("resumedChunks").asInt()).isPositive();
            assertThat(Orders.reported(resumed)).containsExactlyInAnyOrderElementsOf(ORDERS.planted());
            assertThat(Orders.digest(pair.target(), "TRUE")).isEqualTo(Orders.digest(pair.source(), "TRUE"));
        }
    }

    @Test
    void endingTheLauncherStopsTheFlowAndAnotherComparisonCanFollow() throws IOException {
        try (Pair pair = Pair.empty(Engine.POSTGRESQL, Engine.POSTGRESQL);
                Pair other = Pair.workedExample(Engine.POSTGRESQL)) {
            Launch first = pair.run(SETTINGS).repairing();

            startAndAwaitRepairs(first, pair).destroy();

            first.finish();
            Wait.until(
                    "the flow has stopped",
                    Duration.ofSeconds(30),
                    () -> SharedSandbox.flow("compare-and-repair").status().isStopped());
            Launch.Outcome next = other.run("Tables=words", "Delete From Target=true")
                    .repairing()
                    .finish();
            assertThat(next.expect(0, "repaired").records("differences.jsonl")).hasSize(3);
        }
    }

    private static Process startAndAwaitRepairs(Launch launch, Pair pair) throws IOException {
        ORDERS.fillWithDrift(pair);
        Process process = launch.start();
        Wait.until(
                "some missing rows are back",
                Duration.ofMinutes(1),
                () -> pair.target()
                                .query("SELECT id FROM orders WHERE id % 997 = 500")
                                .size()
                        >= 5);
        return process;
    }
}
