package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.testkit.Engine;
import org.junit.jupiter.api.Test;

/** A lookup can find far more than the rows that led to it: a partner outside the filter, or a newer version. */
class LargeLookupTest {
    private static final String CREATE = "CREATE TABLE t (id INT PRIMARY KEY, shown BOOLEAN, body TEXT)";

    @Test
    void aPartnerAboveTheRowLimitIsRefused() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).both(CREATE)) {
            tables.source().execute("INSERT INTO t VALUES (1, true, 'small')");
            tables.target().execute("INSERT INTO t VALUES (1, false, repeat('x', 65 << 20))");
            assertThat(tables.flow()
                            .set("Row Filter", "shown")
                            .compare()
                            .table()
                            .error())
                    .contains("above the limit of 64 MB");
        }
    }

    @Test
    void aRepairHoldsOnlySomeOfTheRowsThatHaveGrownAtOnce() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                .both(CREATE, "INSERT INTO t SELECT n, true, 'new' FROM generate_series(1, 42) n")) {
            tables.target().execute("UPDATE t SET body = 'old'");
            String saved = tables.flow().compare().file("differences.jsonl");
            tables.target()
                    .execute(
                            "UPDATE t SET body = repeat('x', 1 << 20) WHERE id <= 40",
                            "UPDATE t SET body = repeat('x', 65 << 20) WHERE id = 41");
            WatchedJdbc target = new WatchedJdbc(tables.target());
            try (TestFlow flow = new TestFlow(TestPool.of(tables.source()), target.pool()).set("Tables", "t")) {
                FlowResult result = flow.apply(saved);
                assertThat(result.records("skipped")).hasSize(40);
                assertThat(result.content("failed")).hasLineCount(1).contains("above the limit of 64 MB");
                assertThat(tables.inTarget("SELECT id FROM t WHERE body = 'new'"))
                        .isEqualTo("[[42]]");
                assertThat(target.mostRowsSent(sql -> sql.contains("\"body\""))).isLessThan(30);
            }
        }
    }
}
