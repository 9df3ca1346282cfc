package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablediff.summary.Status;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random tables whose unique values and references move between rows. */
class RepairPropertyTest {
    private static final int SEEDS = Integer.getInteger("tablediff.repairSeeds", 16);
    private static final String ROWS = "SELECT id, seat, COALESCE(up, -1), v FROM t ORDER BY 1, 2, 3, 4";
    private static final String WITH_EXCLUDED =
            "SELECT id, seat, COALESCE(up, -1), v, memo FROM t ORDER BY 1, 2, 3, 4, 5";

    static IntStream seeds() {
        return IntStream.range(0, SEEDS);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void repairConvergesOnceAndUndoRestores(int seed) {
        Random random = new Random(seed);
        try (Tables tables = fill(seed, random)) {
            String before = tables.inTarget(WITH_EXCLUDED);
            FlowResult repaired = tables.flow().repair();
            assertThat(repaired.table().status())
                    .as("seed %s: %s %s", seed, repaired.table(), repaired.content("failed"))
                    .isEqualTo(Status.REPAIRED);
            assertThat(repaired.records("applied")).hasSameSizeAs(repaired.differences());
            tables.assertSame(ROWS);

            FlowResult again = tables.flow().apply(repaired.file("differences.jsonl"));
            assertThat(again.records("skipped"))
                    .hasSameSizeAs(repaired.differences())
                    .allMatch(line -> line.get("outcome").asText().equals("alreadyRight"));
            tables.assertSame(ROWS);

            List<String> undo = new ArrayList<>(repaired.flowFiles("undo").stream()
                    .map(MockFlowFile::getContent)
                    .toList());
            Collections.shuffle(undo, random);
            FlowResult undone = tables.flow().apply(undo.toArray(String[]::new));
            assertThat(tables.inTarget(WITH_EXCLUDED))
                    .as("seed %s: %s %s %s", seed, undone.errors(), undone.content("failed"), undone.content("skipped"))
                    .isEqualTo(before);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void rowWrittenAfterTheComparisonSurvivesTheFileAndTheScript(int seed) {
        Random random = new Random(seed);
        try (Tables tables = Tables.on(engine(seed), engine(seed / 4)).numbered(12)) {
            tables.source().execute("UPDATE t SET v = 0 WHERE id <= 4", "DELETE FROM t WHERE id > 8");
            tables.target().execute("DELETE FROM t WHERE id BETWEEN 5 AND 8");
            FlowResult compared = tables.flow().withAllDeletes().compare();
            String newer = IntStream.of(1, 5, 9)
                    .mapToObj(first -> Integer.toString(first + random.nextInt(4)))
                    .collect(Collectors.joining(","));
            tables.target()
                    .execute(
                            "DELETE FROM t WHERE id IN (" + newer + ")",
                            "INSERT INTO t VALUES (" + newer.replace(",", ", 77), (") + ", 77)");
            if (random.nextBoolean()) {
                assertThatThrownBy(() -> FixScripts.run(tables.target(), compared))
                        .hasMessageContaining("Rows left: 3");
            } else {
                assertThat(tables.flow()
                                .apply(compared.file("differences.jsonl"))
                                .records("skipped"))
                        .hasSize(3)
                        .allMatch(line -> line.get("outcome").asText().equals("changedSince"));
            }
            assertThat(tables.inTarget("SELECT v FROM t WHERE id IN (" + newer + ")"))
                    .isEqualTo("[[77], [77], [77]]");
            tables.assertSame("SELECT * FROM t WHERE id NOT IN (" + newer + ") ORDER BY id");
        }
    }

    @Test
    void rowThatChangedInTheSourceIsLeftAlone() {
        try (Tables tables = Tables.on(Engine.H2).numbered(3)) {
            tables.source()
                    .execute(
                            "UPDATE t SET v = 0 WHERE id = 1",
                            "DELETE FROM t WHERE id = 2",
                            "INSERT INTO t VALUES (4, 4)");
            String saved = tables.flow().withAllDeletes().compare().file("differences.jsonl");
            tables.source().execute("UPDATE t SET v = 5 WHERE id IN (1, 4)", "INSERT INTO t VALUES (2, 5)");
            assertThat(tables.flow().apply(saved).records("skipped")).hasSize(3);
            assertThat(tables.inTarget("SELECT * FROM t ORDER BY id")).isEqualTo("[[1, 1], [2, 2], [3, 3]]");
        }
    }

    private static Tables fill(int seed, Random random) {
        boolean keyed = seed % 3 != 0;
        Tables tables = Tables.on(engine(seed / 4), engine(seed))
                .both(
                        keyed
                                ? "CREATE TABLE t (id INT PRIMARY KEY, seat VARCHAR(3) NOT NULL UNIQUE, up INT, v INT, memo INT, FOREIGN KEY (up) REFERENCES t (id))"
                                : "CREATE TABLE t (id INT, seat VARCHAR(3), up INT, v INT, memo INT)");
        for (TestDatabase database : List.of(tables.source(), tables.target())) {
            List<Integer> ids = (keyed ? random.ints(0, 30).distinct() : random.ints(0, 4))
                    .limit(20)
                    .boxed()
                    .toList();
            Iterator<Integer> seats = (keyed ? random.ints(0, 22).distinct() : random.ints(0, 2)).iterator();
            List<String> statements = new ArrayList<>();
            ids.forEach(id -> statements.add("INSERT INTO t VALUES (" + id + ", 's" + seats.next() + "', NULL, "
                    + random.nextInt(2) + ", " + random.nextInt(3) + ")"));
            ids.stream()
                    .filter(id -> keyed && random.nextBoolean())
                    .forEach(id -> statements.add(
                            "UPDATE t SET up = " + ids.get(random.nextInt(ids.size())) + " WHERE id = " + id));
            database.execute(statements);
        }
        tables.flow()
                .withAllDeletes()
                .set("Excluded Columns", "memo")
                .set("Chunk Size", Integer.toString(1 + random.nextInt(25)))
                .set("Batch Size", Integer.toString(1 + random.nextInt(10)));
        return tables;
    }

    private static Engine engine(int turn) {
        return Engine.values()[turn % Engine.values().length];
    }
}
