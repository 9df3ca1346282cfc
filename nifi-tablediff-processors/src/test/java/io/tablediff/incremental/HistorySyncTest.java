package io.tablediff.incremental;

import static io.tablediff.incremental.SyncedOrders.HISTORY;
import static io.tablediff.incremental.SyncedOrders.update;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablediff.model.Counts;
import io.tablediff.nifi.FlowResult;
import io.tablediff.summary.Status;
import io.tablediff.testkit.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.stream.Stream;
import org.apache.nifi.provenance.ProvenanceEventRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class HistorySyncTest {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void syncsDeletesAndMovedKeysAndNamesTheAuthor(Engine engine) {
        try (SyncedOrders orders = SyncedOrders.synced(engine, HISTORY)) {
            orders.source.execute(
                    "DELETE FROM orders WHERE id <= 15",
                    "UPDATE orders SET id = 300 WHERE id = 20",
                    update(30, "one"),
                    update(30, "two"));
            String newest = orders.source
                    .query("SELECT MAX(id) FROM change_log")
                    .getFirst()
                    .getFirst();
            orders.source.execute("UPDATE change_log SET changed_by = 'billing' WHERE id = " + newest);

            FlowResult result = orders.assertRepair("incremental", Status.REPAIRED);

            assertThat(result.table().differences()).isEqualTo(new Counts(1, 1, 16));
            JsonNode change = result.differences().stream()
                    .filter(record -> record.at("/key/id").asText().equals("30"))
                    .findFirst()
                    .orElseThrow()
                    .get("change");
            assertThat(change.get("author").asText()).isEqualTo("billing");
            assertThat(Instant.parse(change.get("time").asText()))
                    .isAfter(Instant.now().minusSeconds(600));
            assertThat(orders.flow.runnerOf("Dry Run").getProvenanceEvents())
                    .map(ProvenanceEventRecord::getDetails)
                    .anyMatch(details -> details != null
                            && details.contains(
                                    "billing at " + change.get("time").asText()));
            orders.assertSameRows();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM change_log WHERE id <= 2",
                "DELETE FROM change_log",
                "TRUNCATE change_log RESTART IDENTITY; UPDATE orders SET note = 'more' WHERE id > 190"
            })
    void purgedEntriesLeadToAFullRun(String purge) {
        try (SyncedOrders orders = SyncedOrders.synced(Engine.POSTGRESQL, HISTORY)) {
            orders.source.execute(update(5, "purged"), update(6, "kept"), purge);

            assertThat(orders.assertRepair("full", Status.REPAIRED).summary().notes())
                    .anyMatch(note -> note.contains("gap"));
            orders.assertSameRows();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void neitherARollbackNorAPurgeOfSyncedEntriesIsAGap(Engine engine) throws SQLException {
        try (SyncedOrders orders = SyncedOrders.synced(engine, HISTORY)) {
            orders.source.execute(update(4, "before"), "DELETE FROM change_log WHERE row_key = '1'");
            try (Connection undone = orders.begin(update(5, "undone"))) {
                undone.rollback();
            }
            orders.source.execute(update(6, "after"));

            assertThat(orders.assertRepair("incremental", Status.REPAIRED)
                            .table()
                            .changed())
                    .isEqualTo(2);
        }
    }

    @Test
    void markPassesAHoleOnceItsTransactionsHaveEndedThoughOthersAreOpen() throws SQLException {
        try (SyncedOrders orders = SyncedOrders.synced(Engine.POSTGRESQL, HISTORY);
                Connection undone = orders.begin(update(5, "undone"))) {
            orders.source.execute(update(6, "after the hole"));
            orders.assertRepair("incremental", Status.REPAIRED);
            undone.rollback();
            try (Connection later = orders.begin(update(7, "open"))) {
                assertThat(orders.assertRepair("incremental", Status.UP_TO_DATE)
                                .table()
                                .sourceRows())
                        .isEqualTo(1);
                assertThat(orders.assertRepair("incremental", Status.UP_TO_DATE)
                                .table()
                                .sourceRows())
                        .isZero();
                later.rollback();
            }
        }
    }

    @Test
    void truncatedTableIsComparedInFull() {
        try (SyncedOrders orders = SyncedOrders.synced(Engine.POSTGRESQL, HISTORY)) {
            orders.source.execute("TRUNCATE orders");
            orders.flow.withAllDeletes();

            assertThat(orders.assertRepair("full", Status.REPAIRED).table().targetOnly())
                    .isEqualTo(200);
        }
    }

    @Test
    void readsKeysOfSeveralColumns() {
        try (SyncedOrders orders = new SyncedOrders(Engine.POSTGRESQL, HISTORY)) {
            Stream.of(orders.source, orders.target)
                    .forEach(
                            database -> database.execute(
                                    "CREATE TABLE parts (a text, b uuid, c bytea, d timestamp, e numeric(30, 2), f char(4), PRIMARY KEY (a, b, c, d, e, f))"));
            orders.source.execute(
                    "CREATE TRIGGER parts_log AFTER INSERT ON parts FOR EACH ROW EXECUTE FUNCTION log_change('a', 'b', 'c', 'd', 'e', 'f')");
            // An empty target would be compared in full.
            orders.source.execute("INSERT INTO parts VALUES ('', gen_random_uuid(), '', '2030-01-01', 0, 'x')");
            orders.flow.set("Tables", "parts").repair();
            orders.source.execute(
                    "INSERT INTO parts VALUES ('it''s \"a\", b', gen_random_uuid(), '\\x00ff', '2030-01-01 10:00:00.50', 12345678901234567890.10, 'x')");

            assertThat(orders.assertRepair("incremental", Status.REPAIRED)
                            .table()
                            .sourceOnly())
                    .isEqualTo(1);
        }
    }

    @Test
    void mapsTheColumnsOfAnotherLogAndRefusesAnEntryThatIsNoKey() {
        try (SyncedOrders orders = new SyncedOrders(Engine.H2, SyncedOrders.TIMESTAMPS)) {
            orders.source.execute(
                    "CREATE TABLE change_log (seq int PRIMARY KEY, entity varchar(20), row_id varchar(20))",
                    "INSERT INTO change_log VALUES (1, 'other', 'x')");
            assertThat(orders.flow
                            .set("Change Detection", "history table")
                            .repair()
                            .summary()
                            .error())
                    .contains("no column id", "SEQ");
            orders.flow.set("History Columns", "ID -> seq, table -> entity");
            orders.assertRepair("full", Status.REPAIRED);

            orders.source.execute(
                    update(5, "late"), update(6, "prompt"), "INSERT INTO change_log VALUES (3, 'orders', '6')");
            orders.flow.set("Late Commit Allowance", "5 min");
            orders.assertRepair("incremental", Status.REPAIRED);
            orders.source.execute("INSERT INTO change_log VALUES (2, 'public.orders', '5')");
            orders.assertRepair("incremental", Status.REPAIRED);
            orders.assertSameRows();

            orders.source.execute("INSERT INTO change_log VALUES (4, 'orders', 'five')");
            assertThat(orders.assertRepair("none", Status.FAILED).table().error())
                    .contains("does not hold a key for [ID]");
        }
    }
}
