package io.tablediff.incremental;

import static io.tablediff.incremental.SyncedOrders.HISTORY;
import static io.tablediff.incremental.SyncedOrders.TIMESTAMPS;
import static io.tablediff.incremental.SyncedOrders.insert;
import static io.tablediff.incremental.SyncedOrders.update;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tablediff.io.Json;
import io.tablediff.model.Counts;
import io.tablediff.nifi.FlowResult;
import io.tablediff.nifi.TestFlow;
import io.tablediff.nifi.TestPool;
import io.tablediff.summary.Coverage;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for both methods. */
class IncrementalSyncTest {
    static Stream<Arguments> enginesAndMethods() {
        return Stream.of(Engine.POSTGRESQL, Engine.MYSQL, Engine.MARIADB)
                .flatMap(engine -> Stream.of(TIMESTAMPS, HISTORY).map(method -> Arguments.of(engine, method)));
    }

    @ParameterizedTest
    @MethodSource("enginesAndMethods")
    void looksOnlyAtChangedRowsAndWaitsForALongTransaction(Engine engine, String method) throws SQLException {
        try (SyncedOrders orders = SyncedOrders.synced(engine, method);
                Connection late = orders.begin(update(7, "late"))) {
            orders.source.execute(update(8, "prompt"), insert(300));
            // Past the second to which a mark is cut.
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1_100));
            TableSummary first =
                    orders.assertRepair("incremental", Status.REPAIRED).table();
            assertThat(first.differences()).isEqualTo(new Counts(1, 1, 0));
            assertThat(first.sourceRows()).isBetween(2L, 3L);
            orders.assertRepair("incremental", Status.UP_TO_DATE);

            late.commit();

            assertThat(orders.assertRepair("incremental", Status.REPAIRED).keys("changed"))
                    .containsExactly(List.of("7"));
            orders.assertSameRows();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {TIMESTAMPS, HISTORY})
    void findsATransactionThatWasOpenDuringTheFirstRun(String method) throws SQLException {
        try (SyncedOrders orders = new SyncedOrders(Engine.POSTGRESQL, method);
                Connection late = orders.begin(update(7, "late"))) {
            orders.source.execute(update(8, "prompt"));
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1_100));
            orders.assertRepair("full", Status.REPAIRED);
            late.commit();

            orders.assertRepair("incremental", Status.REPAIRED);
            orders.assertSameRows();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {TIMESTAMPS, HISTORY})
    void markStaysBeforeADifferenceUntilItIsRepaired(String method) {
        try (SyncedOrders orders = SyncedOrders.synced(Engine.POSTGRESQL, method)) {
            orders.source.execute(update(5, "refused"));
            orders.target.execute("ALTER TABLE orders ADD CONSTRAINT picky CHECK (note <> 'refused')");
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1_100));
            assertThat(orders.flow.compare().table().status()).isEqualTo(Status.DIFFERENT);
            orders.assertRepair("incremental", Status.FAILED);
            orders.target.execute("ALTER TABLE orders DROP CONSTRAINT picky");

            orders.assertRepair("incremental", Status.REPAIRED);
            orders.assertSameRows();
        }
    }

    @Test
    void everyNthRunIsFullAndStaysSoWhileItLeavesADifference() {
        try (SyncedOrders orders = SyncedOrders.synced(Engine.H2, TIMESTAMPS)) {
            orders.flow.set("Full Run Every", "3 runs").set("Delete From Target", "false");
            orders.source.execute("DELETE FROM orders WHERE id = 1");
            assertThat(orders.assertRepair("incremental", Status.UP_TO_DATE).file("summary.txt"))
                    .contains("hard deletes");
            orders.assertRepair("incremental", Status.UP_TO_DATE);
            orders.assertRepair("full", Status.DIFFERENT);
            orders.flow.set("Delete From Target", "true");
            orders.assertRepair("full", Status.REPAIRED);
            orders.assertRepair("incremental", Status.UP_TO_DATE);
            orders.assertRepair("full", Status.EQUAL);
        }
    }

    @Test
    void emptiedTargetIsFilledAgain() {
        try (SyncedOrders orders = SyncedOrders.synced(Engine.POSTGRESQL, TIMESTAMPS)) {
            orders.target.execute("DROP TABLE orders", SyncedOrders.definition(Engine.POSTGRESQL));
            orders.assertRepair("full", Status.REPAIRED);
            orders.assertRepair("incremental", Status.UP_TO_DATE);
            orders.assertSameRows();
        }
    }

    @Test
    void otherColumnsOrSettingsHaveNoMark() {
        try (SyncedOrders orders = SyncedOrders.synced(Engine.H2, TIMESTAMPS)) {
            Stream.of(orders.source, orders.target)
                    .forEach(database -> database.execute("ALTER TABLE orders ADD extra int"));
            orders.assertRepair("full", Status.EQUAL);
            orders.flow.set("Excluded Columns", "note");
            orders.assertRepair("full", Status.EQUAL);
            orders.flow.set("Change Detection", " timestamp COLUMNS ");
            orders.assertRepair("incremental", Status.UP_TO_DATE);
        }
    }

    @Test
    void lostWindowAndLostFixesAreTakenUpAgain() {
        try (SyncedOrders orders = SyncedOrders.synced(Engine.POSTGRESQL, HISTORY)) {
            orders.source.execute(update(5, "changed"), "DELETE FROM orders WHERE id = 6");
            Set<String> toLose = new HashSet<>(Set.of("chunks", "waiting"));
            orders.flow.losing((relationship, flowFile) -> toLose.remove(relationship));

            assertThat(orders.assertRepair("incremental", Status.REPAIRED)
                            .table()
                            .differences())
                    .isEqualTo(new Counts(1, 0, 1));
            assertThat(toLose).isEmpty();
            orders.assertSameRows();
        }
    }

    @Test
    void repairsInRoundsUntilTheSidesMatch() {
        try (SyncedOrders orders = new SyncedOrders(Engine.H2, TIMESTAMPS)) {
            AtomicBoolean first = new AtomicBoolean(true);
            orders.flow.set("Max Repair Rounds", "5").set("Chunk Size", "500").losing((relationship, flowFile) -> {
                if (relationship.equals("fixes") && first.getAndSet(false)) {
                    orders.source.execute(update(5, "meanwhile"));
                }
                return false;
            });

            TableSummary table = orders.assertRepair("full", Status.REPAIRED).table();

            assertThat(table.notes()).anyMatch(note -> note.contains("3 rounds"));
            assertThat(table.sourceRows()).isEqualTo(200);
            orders.assertSameRows();
        }
    }

    @Test
    void roundsEndAtTheirLimit() {
        try (SyncedOrders orders = SyncedOrders.synced(Engine.H2, TIMESTAMPS)) {
            orders.source.execute(update(5, "restless"));
            orders.flow.set("Max Repair Rounds", "2").losing((relationship, flowFile) -> {
                if (relationship.equals("fixes")) {
                    orders.source.execute(update(5, UUID.randomUUID().toString()));
                }
                return false;
            });

            assertThat(orders.assertRepair("incremental", Status.DIFFERENT)
                            .table()
                            .changed())
                    .isEqualTo(2);
        }
    }

    @Test
    void targetThatIsDownFailsAloneAndCatchesUp() {
        try (SyncedOrders orders = SyncedOrders.synced(Engine.POSTGRESQL, HISTORY);
                TestDatabase second = Engine.POSTGRESQL.createDatabase()) {
            second.execute(SyncedOrders.definition(Engine.POSTGRESQL));
            TestPool pool = TestPool.of(second);
            try (TestFlow other = orders.flowTo(pool, HISTORY)) {
                other.repair();
                orders.source.execute(update(5, "while down"));
                pool.wrapConnections(IncrementalSyncTest::refuse);
                CompletableFuture<FlowResult> down = CompletableFuture.supplyAsync(other::repair);
                orders.assertRepair("incremental", Status.REPAIRED);
                assertThat(down.join().summary().status()).isEqualTo(Status.FAILED);
                pool.wrapConnections(UnaryOperator.identity());

                assertThat(other.repair().table())
                        .returns(Coverage.INCREMENTAL, TableSummary::coverage)
                        .returns(1L, TableSummary::changed)
                        .returns(Status.REPAIRED, TableSummary::status);
            }
        }
    }

    @Test
    void fanOutTemplateGivesEachTargetItsOwnServiceAndQueues() throws IOException {
        JsonNode flow = Json.read(Files.readString(Path.of("../templates/fan-out.json")), JsonNode.class)
                .get("flowContents");
        UnaryOperator<String> target = id -> id.substring(id.lastIndexOf('-'));

        assertThat(flow.findValuesAsText("Target Connection Pool")).contains("target-pool-1", "target-pool-2");
        assertThat(flow.get("processors"))
                .filteredOn(processor -> processor.get("properties").has("TableDiff Service"))
                .hasSize(10)
                .allMatch(processor -> processor
                        .at("/properties/TableDiff Service")
                        .asText()
                        .equals("service"
                                + target.apply(processor.get("identifier").asText())));
        assertThat(flow.get("connections"))
                .isNotEmpty()
                .allMatch(queue -> target.apply(queue.at("/source/id").asText())
                        .equals(target.apply(queue.at("/destination/id").asText())));
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void accountThatOnlySelectsSaysThatItReliesOnTheAllowance(Engine engine) throws SQLException {
        try (SyncedOrders orders = new SyncedOrders(engine, HISTORY)) {
            String reader = "reader_" + UUID.randomUUID().toString().substring(0, 8);
            String password = UUID.randomUUID().toString();
            orders.source.execute(
                    "CREATE USER " + reader + (engine == Engine.MYSQL ? " IDENTIFIED BY '" : " PASSWORD '") + password
                            + "'",
                    "GRANT SELECT ON orders TO " + reader,
                    "GRANT SELECT ON change_log TO " + reader);
            try (TestFlow flow = new TestFlow(
                            new TestPool(orders.source.url(), reader, password), TestPool.of(orders.target));
                    Connection late = orders.begin(update(7, "late"))) {
                flow.set(Map.of("Tables", "orders", "Change Detection", HISTORY, HISTORY, "change_log"));
                orders.source.execute(update(8, "prompt"));
                assertThat(flow.repair().summary().notes()).anyMatch(note -> note.contains("Late Commit Allowance"));
                late.commit();

                assertThat(flow.repair().table().coverage()).isEqualTo(Coverage.INCREMENTAL);
                orders.assertSameRows();
            } finally {
                orders.source.execute(
                        "REVOKE SELECT ON orders FROM " + reader,
                        "REVOKE SELECT ON change_log FROM " + reader,
                        "DROP USER " + reader);
            }
        }
    }

    @Test
    void methodWithoutItsPropertyIsInvalid() {
        try (SyncedOrders orders = SyncedOrders.synced(Engine.H2, TIMESTAMPS)) {
            orders.flow.set(TIMESTAMPS, " ").runnerOf(TIMESTAMPS).assertNotValid();
            orders.flow.set("Change Detection", "guessing").runnerOf(TIMESTAMPS).assertNotValid();
        }
    }

    private static Connection refuse(Connection connection) {
        try (connection) {
            throw new IllegalStateException("The server is away");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
