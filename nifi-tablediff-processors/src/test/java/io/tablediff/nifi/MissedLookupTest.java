package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.model.Both;
import io.tablediff.summary.Status;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * On some engines a value that was read does not find its own row: SQL Server's datetime, and Oracle's CHAR. Here a
 * proxy makes the values that start with "miss" do so.
 */
class MissedLookupTest {
    private static final String CAUSE = "does not find its own row";

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRESQL"})
    void aRepairDoesNotTakeTheRowForRight(Engine engine) {
        try (Tables tables = missing(engine, "PRIMARY KEY")) {
            assertThat(tables.flow().compare().table().changed()).isEqualTo(1);
            assertFails(tables.flow().repair());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRESQL"})
    void aSecondLookDoesNotDropTheRow(Engine engine) {
        try (Tables tables = missing(engine, "PRIMARY KEY")) {
            assertFails(tables.flow().set("Recheck Delay", "10 ms").compare());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRESQL"})
    void aRowWithoutAKeyIsNotDroppedUnderAFilter(Engine engine) {
        try (Tables tables = missing(engine, "")) {
            assertFails(tables.flow().set("Row Filter", "v >= 0").compare());
        }
    }

    /** A sample of the keys would show nothing, as all the others find themselves. */
    @Test
    void oneSuchKeyAmongManyIsNoticedWhereItsTypeIsNotKnownToBeSafe() {
        try (Tables tables = missing(Engine.H2, "PRIMARY KEY")) {
            tables.both(
                    "INSERT INTO t SELECT 'k' || x, 0 FROM SYSTEM_RANGE(1, 1000)",
                    "INSERT INTO t SELECT 'missed', v FROM t WHERE id = 'miss'",
                    "DELETE FROM t WHERE id = 'miss'");
            assertFails(tables.flow().repair());
        }
    }

    @ParameterizedTest
    @CsvSource({"H2, INT", "H2, VARCHAR(9)", "POSTGRESQL, TEXT", "MYSQL, INT"})
    void aRowThatBothSidesHaveDeletedIsRight(Engine engine, String keyType) {
        try (Tables tables = Tables.on(engine)
                .both(
                        "CREATE TABLE t (id " + keyType + " PRIMARY KEY, v INT)",
                        "INSERT INTO t VALUES ('1', 1), ('2', 2), ('3', 3)")) {
            tables.target().execute("UPDATE t SET v = 0 WHERE v = 1", "INSERT INTO t VALUES ('4', 4)");
            String saved = tables.flow().withAllDeletes().compare().file("differences.jsonl");
            tables.both("DELETE FROM t WHERE id = '1'");
            assertThat(outcomes(tables.flow().apply(saved))).containsExactly("alreadyRight");
            assertThat(outcomes(tables.flow().apply(saved))).containsExactly("alreadyRight", "alreadyRight");
            tables.assertSame("SELECT * FROM t ORDER BY id");
        }
    }

    private static List<String> outcomes(FlowResult result) {
        return result.records("skipped").stream()
                .map(record -> record.get("outcome").asText())
                .toList();
    }

    private static void assertFails(FlowResult result) {
        assertThat(result.table().status()).isEqualTo(Status.FAILED);
        assertThat(result.table().error()).contains(CAUSE);
    }

    /** One row differs, and its key finds nothing on either side. */
    private static Tables missing(Engine engine, String constraint) {
        Both<TestDatabase> databases = Both.of(side -> Scratch.emptied(engine, side));
        Both<TestPool> pools = databases.map(database -> {
            database.execute(
                    "CREATE TABLE t (id VARCHAR(9) " + constraint + ", v INT)",
                    "INSERT INTO t VALUES ('found', 1), ('miss', 2)");
            WatchedJdbc jdbc = new WatchedJdbc(database);
            jdbc.alterBoundValues(value -> value.toString().startsWith("miss") ? value + "!" : value);
            return jdbc.pool();
        });
        databases.target().execute("UPDATE t SET v = 3 WHERE id = 'miss'");
        return new Tables(
                databases.source(),
                databases.target(),
                new TestFlow(pools.source(), pools.target()).set("Tables", "t"));
    }
}
