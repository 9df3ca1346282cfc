package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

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
}
