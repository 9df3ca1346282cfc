package io.tablediff.property;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.tablediff.dialect.AnyDatabase;
import io.tablediff.dialect.AnyEngine;
import io.tablediff.model.Both;
import io.tablediff.model.Side;
import io.tablediff.nifi.FlowResult;
import io.tablediff.nifi.TestFlow;
import io.tablediff.summary.Status;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The differences found are exactly the edits made, on random tables and pairs of engines, and a repair removes them.
 * {@code -Dtablediff.edits=100000} scales it up, {@code -Dtablediff.seed=N} starts at another scenario.
 */
class RandomEditsTest {
    private static final int EDITS = Integer.getInteger("tablediff.edits", 800);
    private static final long FIRST_SEED = Long.getLong("tablediff.seed", 1);
    private static final int MOST_ROWS = Math.clamp(EDITS / 50, 100, 2_000);
    private static final int MOST_FAILURES = 10;
    private static final List<AnyEngine> SERVERS = List.of(AnyEngine.POSTGRESQL, AnyEngine.MYSQL, AnyEngine.MARIADB);

    @TempDir
    Path folder;

    private final Map<List<Object>, AnyDatabase> databases = new HashMap<>();

    @AfterEach
    void dropDatabases() throws SQLException {
        for (AnyDatabase database : databases.values()) {
            database.close();
        }
    }

    @Test
    void findsExactlyTheEditsMade() {
        List<String> failures = new ArrayList<>();
        Set<Both<AnyEngine>> pairs = new HashSet<>();
        int edits = 0;
        int lone = 0;
        long seed = FIRST_SEED;
        for (; edits < EDITS && failures.size() < MOST_FAILURES; seed++) {
            // Neighbouring seeds would give nearly the same first numbers.
            Random random = new Random(new SplittableRandom(seed).nextLong());
            // Half of the pairs are two servers, since only those hash inside the databases.
            List<AnyEngine> choices = random.nextBoolean() ? SERVERS : List.of(AnyEngine.values());
            Both<AnyDatabase> pair = Both.of(side -> database(Family.pick(random, choices), side));
            Scenario scenario = new Scenario(random, pair, MOST_ROWS);
            try {
                scenario.load();
                check(scenario, pair, seed % 3 == 0);
            } catch (AssertionError | RuntimeException e) {
                failures.add("Seed %d, %s: %.1500s".formatted(seed, scenario, e));
            }
            pairs.add(pair.map(AnyDatabase::engine));
            edits += scenario.edits();
            if (seed % 50 == 0) {
                System.out.printf("%d edits by seed %d; failures: %s%n", edits, seed, failures);
            }
            lone += scenario.hasLoneEdits() ? scenario.edits() : 0;
        }
        System.out.printf(
                "%d edits (%d lone) in %d tables on %d pairs of engines; %d tables failed%n",
                edits, lone, seed - FIRST_SEED, pairs.size(), failures.size());
        assertThat(failures).isEmpty();
    }

    private static void check(Scenario scenario, Both<AnyDatabase> pair, boolean repair) {
        try (TestFlow flow = new TestFlow(pair.source().pool(), pair.target().pool())) {
            flow.set("Tables", Scenario.TABLE)
                    .set("Chunk Size", Integer.toString(scenario.chunkSize()))
                    .withAllDeletes();
            FlowResult result = repair ? flow.repair() : flow.compare();
            Status status = scenario.edits() == 0 ? Status.EQUAL : repair ? Status.REPAIRED : Status.DIFFERENT;
            assertThat(result.summary().status())
                    .as(() -> result.file("summary.txt") + result.content("failed"))
                    .isEqualTo(status);
            Multiset<String> found = HashMultiset.create(
                    result.differences().stream().map(RandomEditsTest::describe).toList());
            Multiset<String> made = HashMultiset.create(scenario.expected());
            assertThat(Multisets.difference(made, found)).as("missed").isEmpty();
            assertThat(Multisets.difference(found, made)).as("invented").isEmpty();
            if (repair) {
                assertThat(flow.set("Chunk Size", "50000").compare().summary().status())
                        .as("after the repair")
                        .isEqualTo(Status.EQUAL);
            }
        }
    }

    private static String describe(JsonNode record) {
        JsonNode row = record.hasNonNull("source") ? record.get("source") : record.get("target");
        String serial =
                row.has("seq") ? row.get("seq").asText() : row.get("SEQ").asText();
        List<String> changed = record.path("changedColumns")
                .valueStream()
                .map(name -> name.asText().toLowerCase(Locale.ROOT))
                .toList();
        return record.get("kind").asText() + " " + serial + " " + changed;
    }

    private AnyDatabase database(AnyEngine engine, Side side) {
        return databases.computeIfAbsent(List.of(engine, side), absent -> {
            AnyDatabase database = engine.create(folder);
            if (engine == AnyEngine.POSTGRESQL) {
                database.execute("CREATE EXTENSION citext", "CREATE TYPE letter AS ENUM ('z', 'a', 'm')");
            }
            database.execute("CREATE TABLE " + Scenario.TABLE + " (seq INT)");
            return database;
        });
    }
}
