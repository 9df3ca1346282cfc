package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import io.tablediff.testkit.Engine;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * After a repair every row of every table, listed or not, is as it was or as the source has it, and undo restores them
 * all. {@code -Dtablediff.schemas=1000} tries more.
 */
class RandomSchemaTest {
    private static final List<Engine> ENGINES =
            List.of(Engine.POSTGRESQL, Engine.MYSQL, Engine.POSTGRESQL, Engine.MARIADB);

    static IntStream seeds() {
        // The last two meet a circle that cascades, and a child table under suspended triggers.
        return IntStream.concat(
                IntStream.range(0, Integer.getInteger("tablediff.schemas", 16)), IntStream.of(150, 104));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aRepairOnlyMovesTowardsTheSourceAndCanBeUndone(int seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Engine engine = ENGINES.get(seed % ENGINES.size());
        RandomSchema schema = new RandomSchema(random, engine);
        List<RandomSchema.Shape> listed = schema.shapes()
                .subList(random.nextInt(4) == 0 ? 1 : 0, schema.shapes().size());
        boolean deletes = random.nextInt(4) > 0;
        boolean suspends = engine == Engine.POSTGRESQL && random.nextInt(3) > 0;
        try (Tables tables = Tables.on(engine)) {
            schema.create(tables.source(), false);
            schema.create(tables.target(), true);
            Map<String, List<String>> source = schema.dump(tables.source());
            Map<String, List<String>> before = schema.dump(tables.target());
            TestFlow flow = (deletes ? tables.flow().withAllDeletes() : tables.flow())
                    .set("Tables", listed.stream().map(RandomSchema.Shape::name).collect(Collectors.joining(", ")))
                    .set("Chunk Size", random.nextBoolean() ? "3" : "1000")
                    .set("Batch Size", random.nextBoolean() ? "2" : "100")
                    .set(suspends ? Map.of("Target Triggers", "Suspend") : Map.of());

            FlowResult result = flow.repair();

            Map<String, List<String>> after = schema.dump(tables.target());
            String story = "Seed %d on %s: %s%n%s".formatted(seed, engine, schema.shapes(), reasons(result));
            for (String row : Sets.union(before.keySet(), after.keySet())) {
                boolean isListed = listed.stream().anyMatch(shape -> row.startsWith(shape.name()));
                assertThat(after.get(row))
                        .as("%s %s", row, story)
                        .isIn(Arrays.asList(before.get(row), (isListed ? source : before).get(row)));
            }
            for (RandomSchema.Shape shape : schema.shapes()) {
                after.values().stream()
                        .filter(row -> row.getFirst().equals(shape.name()) && row.get(3) != null)
                        .forEach(row ->
                                assertThat(after).as(story).containsKey("t" + shape.parent() + " " + row.get(3)));
            }
            if (deletes
                    && listed.equals(schema.shapes())
                    && listed.stream().allMatch(shape -> isRepairable(shape, suspends))) {
                assertThat(after).as(story).isEqualTo(source);
            }
            FlowResult undone = flow.apply(result.content("undo"));
            // Undo obeys Target Triggers too, and takes an insert back by a delete, which can meet another trigger.
            if (undone.content("failed").contains("Target Triggers")) {
                schema.dropTriggers(tables.target());
                undone = flow.apply(undone.content("failed"));
            }
            assertThat(schema.dump(tables.target()))
                    .as("%s Undo: %s", story, reasons(undone))
                    .isEqualTo(before);
        }
    }

    /** A table whose triggers would fire, and cannot be suspended, may be refused. */
    private static boolean isRepairable(RandomSchema.Shape shape, boolean suspends) {
        return shape.trigger().isEmpty() || (suspends && !shape.unique().contains("DEFERRABLE"));
    }

    private static List<String> reasons(FlowResult result) {
        return result.records("failed").stream()
                .map(line -> line.get("table").asText() + line.get("key") + line.get("kind") + line.get("reason"))
                .toList();
    }
}
