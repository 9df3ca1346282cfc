package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.model.Counts;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import io.tablediff.testkit.Engine;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One side declares a key and the other repeats it. */
class RepeatedKeyTest {
    private static final String KEYED = "CREATE TABLE t (id INT PRIMARY KEY, v INT)";
    private static final String KEYLESS = "CREATE TABLE t (id INT, v INT)";
    private static final String ROWS = "SELECT id, v FROM t ORDER BY id, v";

    @ParameterizedTest
    @EnumSource(Engine.class)
    void otherRowsAreRepairedAndTheRepeatedKeysAreLeftAlone(Engine engine) {
        try (Tables tables = Tables.on(engine)) {
            tables.source().execute(KEYED, "INSERT INTO t VALUES (1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6)");
            tables.target()
                    .execute(
                            KEYLESS,
                            "INSERT INTO t VALUES (1, 0), (2, 2), (3, 0), (5, 5), (6, 0), (2, 2), (3, 0), (3, 7), (9, 9)");
            TableSummary table = tables.flow().withAllDeletes().repair().table();
            assertThat(table.differences()).isEqualTo(new Counts(2, 1, 1));
            assertThat(table.status()).isEqualTo(Status.INCOMPLETE);
            assertThat(table.error())
                    .matches("(?i)The key \\(id\\) is not unique in the target: \\([23]\\) and 1 more .*");
            assertThat(tables.inTarget(ROWS))
                    .isEqualTo("[[1, 1], [2, 2], [2, 2], [3, 0], [3, 0], [3, 7], [4, 4], [5, 5], [6, 6]]");
            assertThat(tables.flow().repair().table().status()).isEqualTo(Status.INCOMPLETE);

            tables.target().execute("DELETE FROM t WHERE id IN (2, 3)");
            assertThat(tables.flow().repair().table().status()).isEqualTo(Status.REPAIRED);
            tables.assertSame(ROWS);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKeyThatTheSourceRepeatsIsNotWritten(boolean named) {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)) {
            tables.source()
                    .execute(KEYLESS, "CREATE INDEX ON t (id)", "INSERT INTO t VALUES (1, 1), (2, 2), (2, 3), (4, 4)");
            tables.target().execute(KEYED, "INSERT INTO t VALUES (1, 0), (2, 0)");
            tables.flow().set(named ? Map.of("Key Columns", "id") : Map.of());
            TableSummary table = tables.flow().set("Chunk Size", "2").repair().table();
            assertThat(table.error()).contains("not unique in the source: (2) ");
            assertThat(tables.inTarget(ROWS)).isEqualTo("[[1, 1], [2, 0], [4, 4]]");
        }
    }

    /** The database groups these two keys, but they are not the same. */
    @Test
    void keysThatOnlyACollationConfusesDoNotRepeat() {
        try (Tables tables = Tables.on(Engine.H2)) {
            tables.source().execute("CREATE TABLE t (id VARCHAR(9) PRIMARY KEY)");
            tables.target().execute("CREATE TABLE t (id VARCHAR_IGNORECASE(9))");
            tables.both("INSERT INTO t VALUES ('a'), ('A')");
            assertThat(tables.flow().compare().table().status()).isEqualTo(Status.EQUAL);
        }
    }
}
