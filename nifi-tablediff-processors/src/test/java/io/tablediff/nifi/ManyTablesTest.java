package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.summary.RunSummary;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import io.tablediff.testkit.Engine;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** More tables than a run holds open at once. */
class ManyTablesTest {
    private static final int TABLES = 200;

    /** Each table refers to the last one, which is the last to be admitted. */
    private static Tables many() {
        Tables tables = Tables.on(Engine.H2).both("CREATE TABLE z (id INT PRIMARY KEY)");
        tables.both(IntStream.range(1, TABLES)
                .mapToObj("CREATE TABLE t%03d (id INT PRIMARY KEY REFERENCES z)"::formatted)
                .toArray(String[]::new));
        tables.flow().set("Tables", "*");
        return tables;
    }

    @Test
    void childrenWaitForAParentThatIsAdmittedLaterAndEveryTableIsReported() {
        try (Tables tables = many()) {
            tables.source().execute("INSERT INTO z VALUES (1)");
            tables.source()
                    .execute(IntStream.range(1, TABLES)
                            .mapToObj("INSERT INTO t%03d VALUES (1)"::formatted)
                            .toArray(String[]::new));

            RunSummary run = tables.flow().repair().summary();

            assertThat(run.tables()).hasSize(TABLES).allMatch(table -> table.status() == Status.REPAIRED);
            assertThat(tables.flow().compare().summary().status()).isEqualTo(Status.EQUAL);
        }
    }

    @Test
    void finishedTablesLeaveTheCheckpointAndARestartKeepsThem() {
        try (Tables tables = many()) {
            tables.target().execute("ALTER TABLE t199 ADD extra INT");
            TestFlow flow = tables.flow().start(false).trigger();
            IntStream.range(0, TABLES - 5).forEach(table -> flow.step());
            flow.report();
            assertThat(flow.state().keySet())
                    .filteredOn(key -> key.startsWith("table.") || key.startsWith("results."))
                    .hasSizeLessThan(8);
            flow.shutDown();

            RunSummary run = flow.compare().summary();

            assertThat(run.resumedChunks()).isEqualTo(TABLES - 5);
            assertThat(run.tables()).map(TableSummary::table).hasSize(TABLES).isSorted();
            assertThat(run.tables())
                    .filteredOn(table -> table.status() != Status.EQUAL)
                    .map(TableSummary::table)
                    .containsExactly("T199");
        }
    }
}
