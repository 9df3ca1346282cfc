package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.model.Counts;
import io.tablediff.summary.Status;
import io.tablediff.testkit.Engine;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many rows with a key of several columns are found by one list of keys, whatever the key's types. */
class CompositeLookupTest {
    private static final int ROWS = 4_000;

    @Test
    void keysThatTheCollationConfusesFindEachRowOnce() {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)
                .both(
                        "CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false)",
                        "CREATE TABLE t (a TEXT COLLATE caseless, b INT, PRIMARY KEY (a, b))",
                        "INSERT INTO t SELECT 'x' || n, n FROM generate_series(1, 3000) n",
                        "ANALYZE t")) {
            tables.source().execute("INSERT INTO t VALUES ('bob', 1)");
            tables.target().execute("INSERT INTO t VALUES ('Bob', 1)");

            FlowResult result =
                    tables.flow().withAllDeletes().set("Recheck Delay", "10 ms").repair();

            assertThat(result.table().differences()).isEqualTo(new Counts(0, 1, 1));
            assertThat(result.summary().status()).isEqualTo(Status.REPAIRED);
            assertThat(tables.inTarget("SELECT a FROM t WHERE a = 'bob'")).isEqualTo("[[bob]]");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "POSTGRESQL | TEXT COLLATE \"C\" | 'Ré''%d'",
                "POSTGRESQL | CHAR(9) | 'r%d'",
                "POSTGRESQL | NUMERIC | %d.50",
                "POSTGRESQL | TIMESTAMPTZ(3) | '2%03d-01-31 10:00:00.5+02'",
                "POSTGRESQL | INT[] | '{%d,NULL}'",
                "MYSQL | VARCHAR(9) | 'Ré''%d'",
                "MYSQL | VARCHAR(9) CHARACTER SET latin1 | 'Ré%d'",
                "MYSQL | BIGINT UNSIGNED | 18446744073709551%03d",
                "MYSQL | DATETIME(3) | '2%03d-01-31 10:00:00.5'",
                "MARIADB | VARCHAR(9) | 'Ré''%d'",
                "MARIADB | CHAR(9) CHARACTER SET latin1 | 'Ré%d'",
                "MARIADB | BIGINT UNSIGNED | 18446744073709551%03d",
                "MARIADB | DATETIME(3) | '2%03d-01-31 10:00:00.5'"
            })
    void everyDifferenceIsFoundAndMended(Engine engine, String type, String value) {
        try (Tables tables = Tables.on(engine)
                .both(
                        "CREATE TABLE t (a " + type + ", b INT, v INT, PRIMARY KEY (a, b))",
                        IntStream.range(0, ROWS)
                                .mapToObj(n -> "(" + value.formatted(n / 10) + ", " + n + ", 0)")
                                .collect(Collectors.joining(",", "INSERT INTO t VALUES ", "")))) {
            tables.source().execute("DELETE FROM t WHERE MOD(b, 100) = 1");
            tables.target().execute("DELETE FROM t WHERE MOD(b, 100) = 2", "UPDATE t SET v = 1 WHERE MOD(b, 8) = 4");

            FlowResult result =
                    tables.flow().withAllDeletes().set("Batch Size", "1000").repair();

            assertThat(result.table().differences()).isEqualTo(new Counts(ROWS / 8, ROWS / 100, ROWS / 100));
            assertThat(result.summary().status()).isEqualTo(Status.REPAIRED);
            tables.assertSame("SELECT * FROM t ORDER BY b");
        }
    }
}
