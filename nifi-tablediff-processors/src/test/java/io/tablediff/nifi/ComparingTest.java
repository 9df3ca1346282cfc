package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.io.Json;
import io.tablediff.model.Counts;
import io.tablediff.model.Outcome;
import io.tablediff.model.Side;
import io.tablediff.summary.RunSummary;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a comparison reports, and what it refuses. */
class ComparingTest {
    @ParameterizedTest
    @EnumSource(Engine.class)
    void workedExampleHasOneDifferenceOfEachKind(Engine engine) {
        try (Tables tables = Tables.on(engine).both("CREATE TABLE t (id INTEGER PRIMARY KEY, word CHAR(10))")) {
            tables.source().execute("INSERT INTO t VALUES (1, 'HELLO'), (2, 'WORLD'), (3, 'good')");
            tables.target().execute("INSERT INTO t VALUES (1, 'HELLO'), (2, 'world'), (4, 'good')");
            TableSummary table =
                    tables.flow().set("Delete From Target", "true").repair().table();
            assertThat(table.processedRows()).isEqualTo(4);
            assertThat(table.differences()).isEqualTo(new Counts(1, 1, 1));
            assertThat(table.repairs()).containsEntry(Outcome.APPLIED, new Counts(1, 1, 1));
            assertThat(table.status()).isEqualTo(Status.REPAIRED);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Tables               | missing       | source has no table
            Tables               | t -> missing  | target has no table
            Tables               | x*            | matches no table
            Key Columns          | nope          | source has no such column
            Key Columns          | v             | not unique in the target
            Excluded Columns     | nope          | neither the source nor the target
            Excluded Columns     | id            | key column id
            Excluded Columns     | other.v       | Tables does not select
            Row Filter           | nope > 1      | source database reports
            Target Row Filter    | nope > 1      | target database reports
            Partition Conditions | id < 3        | leave out 3 rows
            """)
    void badSettingFailsWithItsCause(String property, String value, String cause) {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).numbered(5)) {
            tables.target().execute("UPDATE t SET v = 1 WHERE id = 2");
            FlowResult result = tables.flow().set(property, value).compare();
            assertThat(result.summary().status()).isEqualTo(Status.FAILED);
            assertThat(result.errors()).singleElement().asString().contains(cause);
            assertThat(result.file("summary.txt")).contains(cause);
        }
    }

    @ParameterizedTest
    @EnumSource(Engine.class)
    void tableIsNotComparedWithItselfButWithItsNeighbour(Engine engine) {
        TestDatabase database = Scratch.emptied(engine, Side.SOURCE);
        database.execute(
                "CREATE TABLE t (id INT PRIMARY KEY)",
                "CREATE TABLE u (id INT PRIMARY KEY)",
                "INSERT INTO u VALUES (1)");
        try (TestFlow flow = TestFlow.between(database, database)) {
            assertThat(flow.set("Tables", "t").compare().errors())
                    .singleElement()
                    .asString()
                    .contains("the same table");
            assertThat(flow.set("Tables", "t -> u").compare().table().targetOnly())
                    .isEqualTo(1);
        }
    }

    @Test
    void columnOnOneSideKeepsTheTableFromBeingEqualUntilMappedOrExcluded() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).numbered(3)) {
            tables.target()
                    .execute(
                            "ALTER TABLE t RENAME v TO w",
                            "ALTER TABLE t ALTER w TYPE smallint",
                            "CREATE INDEX ON t (w)");
            FlowResult result = tables.flow().compare();
            assertThat(result.table().status()).isEqualTo(Status.INCOMPLETE);
            assertThat(result.errors())
                    .singleElement()
                    .asString()
                    .contains("Table t", "v is in the source only", "w is in the target only");
            assertThat(tables.flow()
                            .set("Excluded Columns", " V ;\r\n\"w\", ")
                            .compare()
                            .table()
                            .status())
                    .isEqualTo(Status.EQUAL);
            result = tables.flow()
                    .set("Excluded Columns", "")
                    .set("Column Mapping", "v->w")
                    .compare();
            assertThat(result.table().status()).isEqualTo(Status.EQUAL);
            assertThat(result.records("schema differences"))
                    .map(line -> line.get("kind").asText())
                    .containsExactly("narrowerTarget", "index");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Numeric Tolerance      | 0.01 | DECIMAL(9,3) | DECIMAL(9,3) | 1.004                         | 1.01
            Ignore Trailing Spaces | true | VARCHAR(9)   | VARCHAR(9)   | 'a '                          | 'a'
            Empty As Null          | true | VARCHAR(9)   | VARCHAR(9)   | ''                            | NULL
            Truncate Timestamps    | true | TIMESTAMP(6) | DATETIME(3)  | '2030-01-01 00:00:00.123600'  | '2030-01-01 00:00:00.123'
            """)
    void leniencyIsOptIn(
            String property,
            String value,
            String sourceType,
            String targetType,
            String sourceValue,
            String targetValue) {
        try (Tables tables = Tables.on(Engine.POSTGRESQL, Engine.MYSQL)) {
            tables.source()
                    .execute(
                            "CREATE TABLE t (id INT PRIMARY KEY, v " + sourceType + ")",
                            "INSERT INTO t VALUES (1, " + sourceValue + ")");
            tables.target()
                    .execute(
                            "CREATE TABLE t (id INT PRIMARY KEY, v " + targetType + ")",
                            "INSERT INTO t VALUES (1, " + targetValue + ")");
            assertThat(tables.flow().compare().table().changed()).isEqualTo(1);
            assertThat(tables.flow().set(property, value).compare().table().status())
                    .isEqualTo(Status.EQUAL);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void invalidBytesAreNotTakenForQuestionMarks(Engine engine) {
        try (Tables tables = Tables.on(engine)
                .both(
                        "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9) CHARACTER SET cp1250)",
                        "INSERT INTO t VALUES (1, 'a?'), (2, '?')")) {
            assertThat(tables.flow().compare().table().status()).isEqualTo(Status.EQUAL);
            tables.target().execute("SET sql_mode = ''", "UPDATE t SET v = X'81' WHERE id = 2");
            assertThat(tables.flow().compare().errors())
                    .singleElement()
                    .asString()
                    .contains("not valid cp1250");
        }
    }

    @Test
    void largeRowsOnBothSidesAreComparedAndRepaired() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                .both(
                        "CREATE TABLE t (id INT PRIMARY KEY, v TEXT)",
                        "INSERT INTO t SELECT n, repeat('x', 2000000) || random() FROM generate_series(1, 4) n")) {
            assertThat(tables.flow().set("Chunk Size", "1").repair().table().status())
                    .isEqualTo(Status.REPAIRED);
            tables.assertSame("SELECT md5(v) FROM t ORDER BY id");
            tables.target().execute("UPDATE t SET v = repeat('x', 70000000) WHERE id = 1");
            assertThat(tables.flow().compare().errors())
                    .singleElement()
                    .asString()
                    .contains("target has a row", "64 MB");
        }
    }

    @Test
    void partitionsAreChunksAndARowThatMovesBetweenThemIsReportedOnce() {
        try (Tables tables = Tables.on(Engine.MYSQL, Engine.POSTGRESQL).numbered(10)) {
            tables.target().execute("UPDATE t SET v = 9 WHERE id = 1");
            TableSummary table = tables.flow()
                    .set("Partition Conditions", "v <= 5\r\n\r\nWHERE v > 5;")
                    .compare()
                    .table();
            assertThat(table.chunks()).isEqualTo(2);
            assertThat(table.differences()).isEqualTo(new Counts(1, 0, 0));
            assertThat(tables.flow()
                            .set("Partition Conditions", "v <= 5\nv >= 5")
                            .compare()
                            .errors())
                    .singleElement()
                    .asString()
                    .contains("overlap on 1");
        }
    }

    @ParameterizedTest
    @EnumSource(Engine.class)
    void checksumsNarrowOneDifferenceToAFewRows(Engine engine) {
        try (Tables tables = Tables.on(engine).numbered(30_000)) {
            tables.target().execute("UPDATE t SET v = 0 WHERE id = 12345");
            WatchedJdbc target = new WatchedJdbc(tables.target());
            FlowResult result;
            try (TestFlow flow = new TestFlow(TestPool.of(tables.source()), target.pool())) {
                result = flow.set("Tables", "t").set("Chunk Size", "15,000").compare();
            }
            // A chunk's part holds about 470 rows. Checksums in the JVM read all rows.
            if (engine != Engine.H2) {
                assertThat(target.rowsSent(sql -> sql.matches("SELECT [\"`]id[\"`], .*")))
                        .as("rows read")
                        .isBetween(1L, 100L);
            }
            assertThat(result.keys("changed")).containsExactly(List.of("12345"));
            assertThat(result.table().sourceRows())
                    .isEqualTo(30_000)
                    .isEqualTo(result.table().targetRows());
            assertThat(result.flowFiles("match")).isNotEmpty();
            assertThat(Json.read(result.content("mismatch"), ChunkFile.class)
                            .verdict()
                            .suspects())
                    .hasSize(1);
        }
    }

    @Test
    void indexWhoseValuesRepeatLeastIsChosen() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                .both(
                        "CREATE TABLE t AS SELECT n % 2 AS few, n % 50 AS many FROM generate_series(1, 200) n",
                        "CREATE INDEX ON t (few)", "CREATE INDEX ON t (many)", "ANALYZE t")) {
            FlowResult result = tables.flow().set("Chunk Size", "20").compare();
            assertThat(Json.read(result.flowFiles("chunks").getFirst().getContent(), ChunkFile.class)
                            .chunk()
                            .layout()
                            .rangeColumns())
                    .containsExactly("many");
            assertThat(result.table().sourceRows()).isEqualTo(200);
        }
    }

    @Test
    void runStopsAtMaxDifferencesAndDeletesNothing() {
        try (Tables tables = Tables.on(Engine.H2).numbered(100)) {
            tables.source().execute("DELETE FROM t WHERE id < 50");
            TableSummary table = tables.flow()
                    .withAllDeletes()
                    .set("Max Differences", "5")
                    .set("Chunk Size", "20")
                    .repair()
                    .table();
            assertThat(table.status()).isEqualTo(Status.INCOMPLETE);
            assertThat(table.targetOnly()).isBetween(5L, 48L);
            assertThat(tables.inTarget("SELECT COUNT(*) FROM t")).isEqualTo("[[100]]");
        }
    }

    @Test
    void patternsRenamesAndPerTableSettingsSelectASchema() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)) {
            tables.source()
                    .execute(
                            "CREATE SCHEMA old",
                            "CREATE TABLE old.a AS SELECT 1 id, 1 v",
                            "CREATE TABLE old.b AS SELECT 1 id, 1 v",
                            "CREATE TABLE old.c AS SELECT 1 id, 1 v",
                            "CREATE TABLE old.tmp_1 (id INT)",
                            "CREATE TABLE old.lone (id INT)");
            tables.target()
                    .execute(
                            "CREATE SCHEMA new",
                            "CREATE TABLE new.\"A\" AS SELECT 1 id, 2 v",
                            "CREATE TABLE new.b AS SELECT 1 id, 2 v",
                            "CREATE TABLE new.renamed AS SELECT 1 id, 2 v",
                            "CREATE TABLE new.extra (id INT)");
            RunSummary run = tables.flow()
                    .set("Tables", "OLD.* -> new.*\n!tmp_*; old.c -> new.renamed,")
                    .set("Key Columns", "a.id")
                    .set("Excluded Columns", "b.v")
                    .set("Row Filter", "c: v > 5")
                    .compare()
                    .summary();
            assertThat(run.tables())
                    .map(table -> table.table() + " " + table.status().label() + " " + table.coverage() + " "
                            + table.changed())
                    .containsExactlyInAnyOrder(
                            "old.a different full 1",
                            "old.b equal full 0",
                            "old.c equal filtered 0",
                            "old.lone failed none 0",
                            "OLD.extra failed none 0");
        }
    }

    @Test
    void patternDropsNoSourceTableWhoseTargetIsTaken() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).numbered(1)) {
            tables.source().execute("CREATE TABLE a AS SELECT * FROM t");
            assertThat(tables.flow().set("Tables", "a -> t, *").compare().errors())
                    .singleElement()
                    .asString()
                    .contains("a and t the same target");
            assertThat(tables.flow()
                            .set("Tables", "a -> t, *, !t")
                            .compare()
                            .table()
                            .table())
                    .isEqualTo("a");
        }
    }

    @Test
    void columnTypeMayChangeUnderAPooledConnection() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).numbered(3)) {
            tables.target().execute("UPDATE t SET v = 0");
            for (int run = 0; run < 7; run++) {
                tables.flow().compare();
            }
            tables.both("ALTER TABLE t ALTER v TYPE bigint");
            assertThat(tables.flow().compare().table().changed()).isEqualTo(3);
        }
    }

    @Test
    void comparingNeedsOnlySelect() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).numbered(3)) {
            String reader = "reader_" + tables.source().name();
            tables.source().execute("CREATE ROLE " + reader + " LOGIN PASSWORD 'x'");
            tables.both("GRANT USAGE ON SCHEMA public TO " + reader, "GRANT SELECT ON t TO " + reader)
                    .target()
                    .execute("DELETE FROM t WHERE id = 1");
            try (TestFlow flow = new TestFlow(
                            new TestPool(tables.source().url(), reader, "x"),
                            new TestPool(tables.target().url(), reader, "x"))
                    .set("Tables", "t")) {
                assertThat(flow.compare().file("fix.sql")).contains("INSERT INTO");
                assertThat(flow.repair().content("failed")).contains("permission denied");
            }
        }
    }
}
