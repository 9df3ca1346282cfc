package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A statement that missed the index, or read it from its start, would examine many chunks' worth of rows. */
class IndexUseTest {
    private static final int ROWS = 30_000;
    private static final int CHUNK_ROWS = 1_000;

    enum Key {
        TEXT("code VARCHAR(40)", "code", "MD5(CONCAT(n))"),
        UUID("code UUID", "code", "CAST(MD5(CONCAT(n)) AS UUID)"),
        TEXT_AND_NUMBER("region VARCHAR(10), line INT", "region, line", "CONCAT('region', MOD(n, 3)), n"),
        THREE_COLUMNS(
                "tenant INT, code VARCHAR(40), line INT",
                "tenant, code, line",
                "MOD(n, 2), MD5(CONCAT(MOD(n, 701))), n");

        private final String columns;
        private final String names;
        private final String values;

        Key(String columns, String names, String values) {
            this.columns = columns;
            this.names = names;
            this.values = values;
        }
    }

    static Stream<Arguments> keys() {
        return Stream.of(Engine.POSTGRESQL, Engine.MYSQL, Engine.MARIADB)
                .flatMap(engine -> Stream.of(Key.values()).map(key -> Arguments.of(engine, key)));
    }

    @ParameterizedTest
    @MethodSource("keys")
    void aChunkExaminesItsOwnRowsWhereverItLies(Engine engine, Key key) {
        assumeTrue(engine.isAvailable());
        try (TestDatabase source = engine.createDatabase();
                TestDatabase target = engine.createDatabase()) {
            load(source, key, "0");
            load(target, key, "CASE WHEN MOD(n, 300) = 0 THEN 1 ELSE 0 END");
            TestPool sourcePool = TestPool.of(source);
            TestPool targetPool = TestPool.of(target);
            List<ExaminedRows> sides =
                    List.of(new ExaminedRows(engine, sourcePool), new ExaminedRows(engine, targetPool));
            LongSupplier examined =
                    () -> sides.stream().mapToLong(ExaminedRows::take).max().orElseThrow();
            try (TestFlow flow = new TestFlow(sourcePool, targetPool)
                    .set("Tables", "items")
                    .set("Chunk Size", Integer.toString(CHUNK_ROWS))) {
                flow.start(false).trigger();
                assertThat(examined.getAsLong()).as("rows examined to plan").isLessThan(2L * ROWS);

                List<Long> perChunk = new ArrayList<>();
                while (flow.state().keySet().stream().anyMatch(name -> name.startsWith("table."))
                        && perChunk.size() < 200) {
                    flow.step();
                    perChunk.add(examined.getAsLong());
                }

                assertThat(flow.finish().table().changed()).isEqualTo(ROWS / 300);
                assertThat(perChunk.stream().mapToLong(Long::longValue).sum())
                        .as("rows examined in all")
                        .isGreaterThanOrEqualTo(ROWS);
                // A checksum, a search for the rows that differ, and room for bounds that are drawn at random.
                assertThat(Collections.max(perChunk))
                        .as("the most of %s", perChunk)
                        .isLessThan(6L * CHUNK_ROWS);
            }
        }
    }

    private static void load(TestDatabase database, Key key, String amount) {
        boolean postgresql = database.engine() == Engine.POSTGRESQL;
        String numbers = postgresql ? "generate_series(1, %d) AS numbers (n)" : """
                (WITH RECURSIVE digits (d) AS (SELECT 0 UNION ALL SELECT d + 1 FROM digits WHERE d < 999)
                 SELECT high.d * 1000 + low.d + 1 AS n FROM digits high, digits low WHERE high.d < %d / 1000) numbers""";
        boolean asBytes = key == Key.UUID && !postgresql;
        database.execute(
                "CREATE TABLE items (%s, amount INT, PRIMARY KEY (%s))"
                        .formatted(asBytes ? "code BINARY(16)" : key.columns, key.names),
                "INSERT INTO items SELECT %s, %s FROM %s"
                        .formatted(asBytes ? "UNHEX(MD5(n))" : key.values, amount, numbers.formatted(ROWS)),
                postgresql ? "ANALYZE items" : "ANALYZE TABLE items");
    }
}
