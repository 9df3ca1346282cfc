package io.tablediff.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import io.tablediff.testkit.Engine;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecheckedSyncTest {
    @ParameterizedTest
    @ValueSource(strings = {SyncedOrders.TIMESTAMPS, SyncedOrders.HISTORY})
    void aRowThatWouldNotHoldStillIsSyncedByTheNextRun(String method) {
        try (SyncedOrders orders = SyncedOrders.synced(Engine.POSTGRESQL, method)) {
            orders.source.execute(SyncedOrders.update(5, "hot"), SyncedOrders.update(6, "calm"));
            AtomicInteger version = new AtomicInteger();
            // Changes to the target leave no trace in the source, so only a mark that stayed can bring the row back.
            orders.flow.set("Recheck Delay", "20 ms").losing((relationship, flowFile) -> {
                if (relationship.equals("waiting")) {
                    orders.target.execute(SyncedOrders.update(5, "version " + version.incrementAndGet()));
                }
                return false;
            });

            assertThat(orders.assertRepair("incremental", Status.INCOMPLETE).table())
                    .returns(1L, TableSummary::changed)
                    .returns(1L, TableSummary::unstable);

            orders.flow.losing((relationship, flowFile) -> false);
            assertThat(orders.assertRepair("incremental", Status.REPAIRED)
                            .table()
                            .changed())
                    .isOne();
            orders.assertSameRows();
        }
    }
}
