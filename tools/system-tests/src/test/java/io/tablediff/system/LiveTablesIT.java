package io.tablediff.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tablediff.launcher.Wait;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.ReplicaPair;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LiveTablesIT {
    private static final Orders ORDERS = new Orders(20_000);

    @Test
    void withAWriterOnBothSidesOnlyThePlantedDriftIsReported() throws IOException {
        SharedSandbox.server();
        try (Pair pair = Pair.empty(Engine.POSTGRESQL, Engine.POSTGRESQL);
                ScheduledExecutorService writer = Executors.newScheduledThreadPool(4)) {
            ORDERS.fillWithDrift(pair);
            AtomicInteger turns = new AtomicInteger();
            ScheduledFuture<?> writing = writer.scheduleWithFixedDelay(
                    () -> {
                        String change = change(turns.incrementAndGet());
                        pair.source().execute(change);
                        writer.schedule(() -> pair.target().execute(change), 500, TimeUnit.MILLISECONDS);
                    },
                    0,
                    100,
                    TimeUnit.MILLISECONDS);

            Launch.Outcome hasty = pair.run("Tables=orders", "Chunk Size=2000", "Assume Idle Target=true")
                    .finish();
            Launch.Outcome patient = pair.run("Tables=orders", "Chunk Size=2000", "Recheck Delay=2 sec")
                    .finish();

            assertThat(writing.isDone()).as("the writer has failed").isFalse();
            assertThat(Orders.reported(hasty))
                    .hasSizeGreaterThan(ORDERS.planted().size());
            assertThat(Orders.reported(patient.expect(1, "different")))
                    .containsExactlyInAnyOrderElementsOf(ORDERS.planted());
            assertThat(patient.counts("unstable")).containsExactly(0L);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL_LOGICAL"})
    void aRepairOfALaggingReplicaMendsTheDriftAndReplicationGoesOn(ReplicaPair.Kind kind) throws IOException {
        assumeTrue(kind.engine().isAvailable());
        try (ReplicaPair pair = new ReplicaPair(kind)) {
            pair.createTable("words", "id INTEGER PRIMARY KEY, word VARCHAR(10)");
            pair.source().execute("INSERT INTO words VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')");
            pair.awaitReplica();
            pair.replica().execute("UPDATE words SET word = 'drift' WHERE id = 1", "DELETE FROM words WHERE id = 2");
            pair.pause();
            pair.source().execute("UPDATE words SET word = 'new' WHERE id = 3", "INSERT INTO words VALUES (5, 'late')");
            // Imported here, so that the launcher and this test do not both import it.
            SharedSandbox.flow("compare-and-repair");
            Launch launch =
                    new Pair(pair.source(), pair.replica()).run("Tables=words").repairing();
            launch.start();

            Wait.until("the differences wait", Duration.ofMinutes(2), LiveTablesIT::areDifferencesWaiting);
            assertThat(Pair.words(pair.replica())).containsExactly("1 drift", "3 c", "4 d");
            pair.resume();

            assertThat(launch.finish().expect(0, "repaired").counts("changed", "sourceOnly", "targetOnly"))
                    .containsExactly(1L, 1L, 0L);
            pair.awaitReplica();
            assertThat(Pair.words(pair.replica())).containsExactly("1 a", "2 b", "3 new", "4 d", "5 late");
        }
    }

    private static boolean areDifferencesWaiting() throws IOException {
        return SharedSandbox.flow("compare-and-repair").status().queues("waiting").stream()
                .anyMatch(queue -> queue.destination().equals("CompareAndBisect") && queue.size() > 0);
    }

    /** Inserts, updates and deletes in turn, each on a row of its own that has no planted drift. */
    private static String change(int turn) {
        int id = 100 + turn * 7919 % 19_000;
        String unplanted = " WHERE id = " + id + " AND id % 997 NOT IN (0, 500)";
        return switch (turn % 3) {
            case 0 -> "INSERT INTO orders VALUES (" + (1_000_000 + turn) + ", 'new', 1, NULL)";
            case 1 -> "UPDATE orders SET status = 'returned'" + unplanted;
            default -> "DELETE FROM orders" + unplanted;
        };
    }
}
