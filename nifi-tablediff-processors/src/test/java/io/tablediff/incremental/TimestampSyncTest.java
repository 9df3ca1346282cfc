package io.tablediff.incremental;

import static io.tablediff.incremental.SyncedOrders.TIMESTAMPS;
import static io.tablediff.incremental.SyncedOrders.update;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.model.Counts;
import io.tablediff.nifi.TestFlow;
import io.tablediff.nifi.TestPool;
import io.tablediff.summary.Coverage;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import io.tablediff.testkit.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimestampSyncTest {
    private static final String SOFT_DELETE = "UPDATE orders SET deleted_at = CURRENT_TIMESTAMP(6) WHERE id <= ";

    @Test
    void copiesSoftDeletes() {
        try (SyncedOrders orders = SyncedOrders.synced(Engine.H2, TIMESTAMPS)) {
            orders.source.execute(SOFT_DELETE + 3);
            assertThat(orders.assertRepair("incremental", Status.REPAIRED)
                            .table()
                            .changed())
                    .isEqualTo(3);
            orders.assertSameRows();
        }
    }

    @ParameterizedTest
    @EnumSource(Engine.class)
    void turnsSoftDeletesIntoRealOnesUnderTheGuardOfTheWholeTable(Engine engine) {
        try (SyncedOrders orders = new SyncedOrders(engine, TIMESTAMPS)) {
            orders.target.execute("ALTER TABLE orders DROP COLUMN deleted_at");
            orders.flow.set("Soft Delete Column", "deleted_at").set(TIMESTAMPS, "updated_at");
            orders.assertRepair("full", Status.REPAIRED);

            orders.source.execute(SOFT_DELETE + 21);
            assertThat(orders.assertRepair("incremental", Status.FAILED).table().error())
                    .contains("21 of the target's 200 rows");
            orders.source.execute("UPDATE orders SET deleted_at = NULL WHERE id = 21");
            assertThat(orders.assertRepair("incremental", Status.REPAIRED)
                            .table()
                            .targetOnly())
                    .isEqualTo(20);

            assertThat(orders.target.query("SELECT COUNT(*), MIN(id) FROM orders"))
                    .containsExactly(List.of("180", "21"));
            orders.flow.set("Change Detection", "Checksums");
            orders.assertRepair("full", Status.EQUAL);
        }
    }

    @Test
    void allowanceCoversAWriterWhoseClockIsBehindAndRowsOfOneTime() {
        try (SyncedOrders orders = SyncedOrders.synced(Engine.H2, TIMESTAMPS)) {
            orders.flow.set("Late Commit Allowance", "");
            String behind = "UPDATE orders SET updated_at = TIMESTAMP WITH TIME ZONE '"
                    + Instant.now().minusSeconds(60) + "' WHERE id = ";
            for (int id = 1; id <= 2; id++) {
                orders.source.execute(behind + id);
                assertThat(orders.assertRepair("incremental", Status.REPAIRED)
                                .summary()
                                .notes())
                        .anyMatch(note -> note.contains("Late Commit Allowance"));
            }
            orders.assertSameRows();
        }
    }

    @Test
    void markComesFromTheDatabasesClockAlsoWhenDaylightSavingEnds() {
        try (SyncedOrders orders = new SyncedOrders(Engine.MYSQL, TIMESTAMPS)) {
            Stream.of(orders.source, orders.target)
                    .forEach(database -> database.execute("ALTER TABLE orders MODIFY updated_at datetime"));
            long tenToThreeInBerlin = Instant.parse("2023-10-29T00:50:00Z").getEpochSecond();
            TestPool source = TestPool.of(orders.source);
            try (TestFlow flow = new TestFlow(source, TestPool.of(orders.target))) {
                flow.set(Map.of("Tables", "orders", "Change Detection", TIMESTAMPS, TIMESTAMPS, "updated_at"));
                flow.set("Local Time Zone", "Europe/Berlin");
                source.wrapConnections(connection -> withClockAt(connection, tenToThreeInBerlin));
                flow.repair();
                orders.source.execute(
                        "UPDATE orders SET note = 'later', updated_at = '2023-10-29 02:10:00' WHERE id = 5");

                assertThat(flow.repair().table())
                        .returns(Coverage.INCREMENTAL, TableSummary::coverage)
                        .returns(1L, TableSummary::sourceRows);
                orders.assertSameRows();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Pacific/Honolulu"})
    void readsLocalTimestampsOfAZoneBehindUtc(String zone) {
        try (SyncedOrders orders = new SyncedOrders(Engine.POSTGRESQL, TIMESTAMPS)) {
            Stream.of(orders.source, orders.target)
                    .forEach(database -> database.execute("ALTER TABLE orders ALTER updated_at TYPE timestamp(0)"));
            orders.flow.set("Local Time Zone", zone).repair();
            orders.source.execute("SET TimeZone = 'Pacific/Honolulu'", update(5, "local"));

            assertThat(orders.assertRepair("incremental", Status.REPAIRED)
                            .table()
                            .sourceRows())
                    .isEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "2026-10-25T00:50:00Z, 2026-10-25T02:00",
        "2026-10-25T01:10:00Z, 2026-10-25T02:10",
        "2026-03-29T00:50:00Z, 2026-03-29T01:50",
        "2026-07-01T10:00:00Z, 2026-07-01T12:00"
    })
    void windowHoldsTheHourThatRepeats(Instant mark, LocalDateTime lowest) {
        assertThat(TimestampKeys.lowestLocalTime(mark, ZoneId.of("Europe/Berlin")))
                .isEqualTo(lowest);
    }

    @Test
    void followsARowOutOfTheFilterAndLeavesThoseOutsideIt() {
        try (SyncedOrders orders = SyncedOrders.synced(Engine.H2, TIMESTAMPS)) {
            orders.flow.set("Row Filter", "note = 'new'").repair();
            orders.source.execute(update(5, "done"), SyncedOrders.insert(300));

            assertThat(orders.assertRepair("incremental", Status.REPAIRED)
                            .table()
                            .differences())
                    .isEqualTo(new Counts(1, 0, 0));
        }
    }

    @Test
    void comparesInFullATableWithoutKeyOrTimestamps() {
        try (SyncedOrders orders = new SyncedOrders(Engine.H2, TIMESTAMPS)) {
            Stream.of(orders.source, orders.target)
                    .forEach(database -> database.execute(
                            "CREATE TABLE keyless (updated_at timestamp)",
                            "CREATE TABLE timeless (id int PRIMARY KEY)"));
            orders.flow.set("Tables", "*").repair();

            assertThat(orders.flow.repair().summary().tables())
                    .map(table -> table.coverage() + " " + table.notes())
                    .containsExactly(
                            "full [Compared in full, as it has no key]",
                            "incremental []",
                            "full [Compared in full, as it has none of the Timestamp Columns]");
        }
    }

    @Test
    void namesAColumnThatCannotServe() {
        try (SyncedOrders orders = new SyncedOrders(Engine.H2, TIMESTAMPS)) {
            assertThat(orders.flow
                            .set(TIMESTAMPS, "updatd_at")
                            .repair()
                            .summary()
                            .error())
                    .contains("Timestamp Columns names updatd_at");
            assertThat(orders.flow.set(TIMESTAMPS, "note").repair().table().error())
                    .contains("not a date or timestamp");
            assertThat(orders.flow
                            .set(TIMESTAMPS, "updated_at")
                            .set("Soft Delete Column", "id")
                            .repair()
                            .table()
                            .error())
                    .contains("Soft Delete Column names ID");
        }
    }

    private static Connection withClockAt(Connection connection, long seconds) {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET timestamp = " + seconds);
            return connection;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
