package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.model.Counts;
import io.tablediff.testkit.Engine;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PostgreSQL hashes some types as they are stored. No edit that their hashes could overlook passes for equal. */
class TypedHashTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "UUID | '00000000-0000-0001-0000-000000000002' | '00000000-0000-0002-0000-000000000001'",
                "DATE | 'infinity' | '-infinity'",
                "DATE | '2000-01-01' | NULL",
                "DATE | '0001-01-01' | '0001-01-01 BC'",
                "BYTEA | '' | NULL",
                "BYTEA | '\\x00' | '\\x0000'"
            })
    void changedAndSwappedValuesAreFound(String type, String one, String other) {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                .both(
                        "CREATE DOMAIN wrapped AS " + type,
                        "CREATE TABLE t (id INT PRIMARY KEY, a " + type + ", b wrapped)")) {
            String rows = "INSERT INTO t VALUES (1, %s, %s), (2, %s, %s)";
            tables.source().execute(rows.formatted(one, other, other, other));
            Map<String, Integer> changedRows = Map.of(
                    rows.formatted(one, other, other, other), 0,
                    rows.formatted(other, other, other, other), 1,
                    rows.formatted(one, one, other, other), 1,
                    rows.formatted(other, one, other, other), 1,
                    rows.formatted(one, other, one, one), 1,
                    rows.formatted(other, other, one, other), 2);

            changedRows.forEach((insert, changed) -> {
                tables.target().execute("DELETE FROM t", insert);
                assertThat(tables.flow().compare().table().differences())
                        .as(insert)
                        .isEqualTo(new Counts(changed, 0, 0));
            });
        }
    }
}
