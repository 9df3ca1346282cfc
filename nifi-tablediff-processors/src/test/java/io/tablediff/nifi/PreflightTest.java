package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.summary.Status;
import io.tablediff.testkit.Engine;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What stops a table before its first write. */
class PreflightTest {
    @Test
    void nothingIsWrittenToATableWithAnUnpairedColumn() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)) {
            tables.source()
                    .execute(
                            "CREATE TABLE t (\"CustomerId\" INT PRIMARY KEY, name TEXT)",
                            "INSERT INTO t VALUES (7, 'Ann')");
            tables.target()
                    .execute(
                            "CREATE TABLE t (customer_id SERIAL PRIMARY KEY, name TEXT)",
                            "INSERT INTO t VALUES (7, 'Anne')");
            FlowResult compared = tables.flow().withAllDeletes().compare();

            assertThat(compared.file("fix.sql")).contains("Column Mapping").doesNotContain("\nINSERT", "\nDELETE");
            for (FlowResult result :
                    List.of(tables.flow().repair(), tables.flow().apply(compared.file("differences.jsonl")))) {
                assertThat(result.content("failed")).contains("CustomerId in the source", "customer_id in the target");
            }
            assertThat(tables.inTarget("SELECT * FROM t")).isEqualTo("[[7, Anne]]");
        }
    }

    @Test
    void aMissingRightStopsTheTableOnlyIfItIsNeeded() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).numbered(3);
                LimitedAccount account = LimitedAccount.in(tables, "SELECT, UPDATE ON t")) {
            tables.target().execute("UPDATE t SET v = 0 WHERE id = 1", "DELETE FROM t WHERE id = 2");

            assertThat(account.flow().repair().records("failed"))
                    .hasSize(2)
                    .allMatch(line -> line.get("reason").asText().contains("sourceOnly rows would fail"));
            assertThat(tables.inTarget("SELECT v FROM t ORDER BY id")).isEqualTo("[[0], [3]]");

            tables.target().execute("INSERT INTO t VALUES (2, 2)");
            assertThat(account.flow().repair().table().status()).isEqualTo(Status.REPAIRED);
        }
    }

    @Test
    void aDeleteNamesTheColumnThatItCannotReadForUndo() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).both("CREATE TABLE t (id INT PRIMARY KEY, v INT, pin TEXT)");
                LimitedAccount account =
                        LimitedAccount.in(tables, "SELECT (id, v), INSERT (id, v), UPDATE (v), DELETE ON t")) {
            tables.target().execute("INSERT INTO t VALUES (3, 3, 'd')");

            assertThat(account.flow()
                            .withAllDeletes()
                            .set("Excluded Columns", "pin")
                            .repair()
                            .content("failed"))
                    .contains("column pin", "may not read");
        }
    }

    /** Earlier releases compared a table without its key if one side repeated that. */
    @Test
    void recordsMadeWithoutTheTablesKeyAreRefused() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL).both("CREATE TABLE t (id INT, v INT)")) {
            tables.source().execute("INSERT INTO t VALUES (1, 1)");
            tables.target().execute("INSERT INTO t VALUES (1, 0)");
            String keyless = tables.flow().compare().file("differences.jsonl");
            tables.source().execute("ALTER TABLE t ADD PRIMARY KEY (id)");

            assertThat(tables.flow().apply(keyless).content("failed")).contains("without their primary key");
            assertThat(tables.inTarget("SELECT * FROM t")).isEqualTo("[[1, 0]]");
        }
    }

    @Test
    void columnsThatMariaDbHidesFailTheTableAndAViewIsTheWayOut() {
        try (Tables tables = Tables.on(Engine.MARIADB).numbered(1).both("CREATE VIEW ids AS SELECT id FROM t");
                LimitedAccount account = LimitedAccount.in(tables, "SELECT (id) ON t", "SELECT ON ids")) {
            assertThat(account.flow().compare().table().error()).contains("compare a view");
            assertThat(account.flow().set("Tables", "ids").compare().table().status())
                    .isEqualTo(Status.EQUAL);
        }
    }
}
