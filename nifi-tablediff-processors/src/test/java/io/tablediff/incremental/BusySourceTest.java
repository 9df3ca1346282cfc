package io.tablediff.incremental;

import static io.tablediff.incremental.SyncedOrders.HISTORY;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tablediff.summary.Coverage;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import io.tablediff.testkit.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Writers commit late and out of order, and the flow restarts in mid-run. No change may be lost. */
class BusySourceTest {
    private static final int WRITERS = 4;
    private static final int RUNS = 12;
    private static final long SEED = 7;

    @ParameterizedTest
    @MethodSource("io.tablediff.incremental.IncrementalSyncTest#enginesAndMethods")
    void endsWithTablesThatAFullRunFindsEqual(Engine engine, String method) {
        AtomicBoolean writing = new AtomicBoolean(true);
        Random random = new Random(SEED);
        try (SyncedOrders orders = SyncedOrders.synced(engine, method);
                ExecutorService threads = Executors.newCachedThreadPool()) {
            List<CompletableFuture<Void>> writers = IntStream.range(0, WRITERS)
                    .mapToObj(
                            writer -> CompletableFuture.runAsync(() -> write(orders, method, writer, writing), threads))
                    .toList();
            long found = 0;
            try {
                for (int run = 0; run < RUNS; run++) {
                    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(random.nextInt(400)));
                    orders.flow.start(true).trigger();
                    if (random.nextBoolean()) {
                        orders.flow.start(true).trigger();
                    }
                    TableSummary table = orders.flow.finish().table();
                    assertThat(table.coverage()).isEqualTo(Coverage.INCREMENTAL);
                    found += table.differences().total();
                }
            } finally {
                writing.set(false);
            }
            writers.forEach(CompletableFuture::join);
            assertThat(found).isPositive();

            assertThat(orders.flow.repair().table().coverage()).isEqualTo(Coverage.INCREMENTAL);
            orders.flow.set("Change Detection", "Checksums");
            orders.assertRepair("full", Status.EQUAL);
        }
    }

    /** Each row is written once, so that no later write can make up for a lost one. */
    private static void write(SyncedOrders orders, String method, int writer, AtomicBoolean writing) {
        Random random = new Random(SEED + writer);
        for (int id = 2 + writer; writing.get(); id += WRITERS) {
            String statement = id > 200 || random.nextInt(3) == 0
                    ? SyncedOrders.insert(1_000 + id)
                    : method.equals(HISTORY) && id % 13 == 0
                            ? "DELETE FROM orders WHERE id = " + id
                            : SyncedOrders.update(id, "written");
            try (Connection transaction = orders.begin(statement)) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(writer == 0 ? 2_500 : random.nextInt(300)));
                if (random.nextInt(6) == 0) {
                    transaction.rollback();
                } else {
                    transaction.commit();
                }
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
