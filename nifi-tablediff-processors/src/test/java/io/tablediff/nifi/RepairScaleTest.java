package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.model.Counts;
import io.tablediff.model.Outcome;
import io.tablediff.summary.Status;
import io.tablediff.testkit.Engine;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Shapes on which a repair's work could grow with the square of the rows. */
class RepairScaleTest {

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, true", "POSTGRESQL, false", "MARIADB, true", "MYSQL, false"})
    void aTableWithoutAnIndexIsReadAboutAsOftenWhateverItsSize(Engine engine, boolean keyed) {
        assertThat(readsPerRow(engine, keyed, 20_000)).isLessThan(1.5 * readsPerRow(engine, keyed, 4_000));
    }

    private static double readsPerRow(Engine engine, boolean keyed, int rows) {
        try (Tables tables = Tables.on(engine).numbered(rows)) {
            String unindex =
                    "ALTER TABLE t DROP " + (engine == Engine.POSTGRESQL ? "CONSTRAINT t_pkey" : "PRIMARY KEY");
            tables.target().execute(unindex, "UPDATE t SET v = 0 WHERE id % 10 = 0");
            if (!keyed) {
                tables.source().execute(unindex);
            }
            TestPool target = TestPool.of(tables.target());
            ExaminedRows examined = new ExaminedRows(engine, target);
            try (TestFlow flow = new TestFlow(TestPool.of(tables.source()), target)) {
                String file = flow.set("Tables", "t").withAllDeletes().compare().file("differences.jsonl");
                examined.take();
                flow.apply(file);
                double reads = examined.take();
                tables.assertSame("SELECT * FROM t ORDER BY id");
                return reads / rows;
            }
        }
    }

    /** The padding makes the chain longer than what is ordered in memory at a time. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLongChainTakesNoRollbackForEachRow(boolean inserts) {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                .both(
                        "CREATE TABLE t (id INT PRIMARY KEY, up INT REFERENCES t, padding TEXT)",
                        "CREATE INDEX ON t (up)")) {
            (inserts ? tables.source() : tables.target())
                    .execute(
                            inserts
                                    ? "INSERT INTO t SELECT n, nullif(n + 1, 3001), repeat('x', 18000) FROM generate_series(1, 3000) n"
                                    : "INSERT INTO t SELECT n, nullif(n - 1, 0), repeat('x', 9000) FROM generate_series(1, 3000) n");
            WatchedJdbc target = new WatchedJdbc(tables.target());
            try (TestFlow flow = new TestFlow(TestPool.of(tables.source()), target.pool())) {
                assertThat(flow.set("Tables", "t")
                                .withAllDeletes()
                                .repair()
                                .table()
                                .status())
                        .isEqualTo(Status.REPAIRED);
                assertThat(target.statements(sql -> sql.contains("FOR UPDATE"))).isLessThan(100);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void manyCopiesOfARowGoInSeveralTransactionsAndComeBack(Engine engine) {
        try (Tables tables = Tables.on(engine)
                .numbered(4_000)
                .both("CREATE TABLE copies (v INT)", "INSERT INTO copies VALUES (7)")) {
            tables.source().execute("INSERT INTO copies SELECT 7 FROM t");

            FlowResult result = tables.flow().set("Tables", "copies").repair();

            assertThat(result.table().repairs()).containsEntry(Outcome.APPLIED, new Counts(0, 4_000, 0));
            assertThat(result.flowFiles("undo")).hasSize(8);
            tables.assertSame("SELECT COUNT(*) FROM copies");
            tables.flow().apply(result.content("undo"));
            assertThat(tables.inTarget("SELECT COUNT(*) FROM copies")).isEqualTo("[[1]]");

            for (String change : List.of("DELETE FROM copies WHERE v <> 7", "DELETE FROM copies")) {
                tables.source().execute(change, "INSERT INTO copies VALUES (7)");
                FlowResult compared = tables.flow().withAllDeletes().compare();
                assertThat(compared.file("fix.sql").lines().filter(line -> line.matches("(INSERT|DELETE).*")))
                        .hasSize(1);
                FixScripts.run(tables.target(), compared);
                tables.assertSame("SELECT COUNT(*) FROM copies");
            }
        }
    }
}
