package io.tablediff.nifi;

import com.google.common.collect.Lists;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A few small tables with random references, unique constraints, triggers and children. The two sides get unrelated
 * rows that each obey the constraints, so their keys and unique values collide in every way.
 */
final class RandomSchema {
    private static final int IDS = 7;

    private final Random random;
    private final Engine engine;
    private final List<Shape> shapes = new ArrayList<>();

    /** The unique constraint is a statement with {@code %1$s} for the table. */
    record Shape(
            String name,
            int parent,
            boolean required,
            String referenceOptions,
            String unique,
            String trigger,
            boolean child) {}

    RandomSchema(Random random, Engine engine) {
        this.random = random;
        this.engine = engine;
        boolean postgresql = engine == Engine.POSTGRESQL;
        int count = 2 + random.nextInt(3);
        for (int i = 0; i < count; i++) {
            shapes.add(new Shape(
                    "t" + i,
                    random.nextInt(count),
                    random.nextInt(3) == 0,
                    pick(
                            "",
                            "",
                            "",
                            "",
                            " ON DELETE CASCADE",
                            postgresql ? " DEFERRABLE" : "",
                            postgresql ? " INITIALLY DEFERRED" : ""),
                    pick(
                            "",
                            "ALTER TABLE %1$s ADD UNIQUE (u)",
                            engine == Engine.MARIADB ? "" : "CREATE UNIQUE INDEX %1$s_u ON %1$s ((abs(u)))",
                            postgresql ? "ALTER TABLE %1$s ADD UNIQUE (u) DEFERRABLE" : "",
                            postgresql ? "CREATE UNIQUE INDEX ON %1$s (u) WHERE v = 1" : ""),
                    random.nextInt(4) == 0 ? pick("INSERT", "UPDATE", "DELETE") : "",
                    postgresql && random.nextInt(3) == 0));
        }
    }

    List<Shape> shapes() {
        return shapes;
    }

    /** Each trigger leaves a trace in the table {@code audit}. */
    void create(TestDatabase database, boolean withTriggers) {
        List<List<Integer>> ids = shapes.stream()
                .map(shape -> shuffled().subList(0, 1 + random.nextInt(IDS)))
                .toList();
        List<String> statements = Lists.newArrayList("CREATE TABLE audit (id INT)");
        for (int i = 0; i < shapes.size(); i++) {
            Shape shape = shapes.get(i);
            statements.add("CREATE TABLE %s (id INT PRIMARY KEY, u INT NOT NULL, up INT%s, v INT)"
                    .formatted(shape.name(), shape.required() ? " NOT NULL" : ""));
            List<Integer> parents = ids.get(shape.parent());
            Iterator<Integer> unique = shuffled().iterator();
            for (int id : ids.get(i)) {
                Integer up =
                        shape.required() || random.nextBoolean() ? parents.get(random.nextInt(parents.size())) : null;
                statements.add("INSERT INTO %s VALUES (%d, %d, %s, %d)"
                        .formatted(shape.name(), id, unique.next(), up, random.nextInt(2)));
            }
            if (shape.child()) {
                statements.add("CREATE TABLE %1$s_kid (own INT) INHERITS (%1$s)".formatted(shape.name()));
                shuffled()
                        .subList(0, 2)
                        .forEach(id -> statements.add("INSERT INTO %s_kid VALUES (%d, 0, 0, 0, %d)"
                                .formatted(shape.name(), id, random.nextInt(2))));
            }
        }
        for (Shape shape : shapes) {
            statements.add("ALTER TABLE %s ADD FOREIGN KEY (up) REFERENCES t%d (id)%s"
                    .formatted(shape.name(), shape.parent(), shape.referenceOptions()));
            statements.add(shape.unique().formatted(shape.name()));
            if (withTriggers && !shape.trigger().isEmpty()) {
                String head = "CREATE TRIGGER %1$s_trace AFTER %2$s ON %1$s FOR EACH ROW "
                        .formatted(shape.name(), shape.trigger());
                statements.add(
                        engine == Engine.POSTGRESQL
                                ? "CREATE OR REPLACE FUNCTION trace() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN INSERT INTO audit VALUES (1); RETURN NULL; END$$; "
                                        + head + "EXECUTE FUNCTION trace()"
                                : head + "INSERT INTO audit VALUES (1)");
            }
        }
        statements.removeIf(String::isEmpty);
        database.execute(statements);
    }

    void dropTriggers(TestDatabase database) {
        database.execute(shapes.stream()
                .filter(shape -> !shape.trigger().isEmpty())
                .map(shape -> "DROP TRIGGER " + shape.name() + "_trace"
                        + (engine == Engine.POSTGRESQL ? " ON " + shape.name() : ""))
                .toList());
    }

    /** Every row of every table, by the table's name and the row's id. */
    Map<String, List<String>> dump(TestDatabase database) {
        List<String> queries = Lists.newArrayList("SELECT 'audit', COUNT(*), 0, 0, 0, 0 FROM audit");
        for (Shape shape : shapes) {
            queries.add("SELECT '%1$s', id, u, up, v, 0 FROM %2$s%1$s"
                    .formatted(shape.name(), shape.child() ? "ONLY " : ""));
            if (shape.child()) {
                queries.add("SELECT '%1$s_kid', id, u, up, v, own FROM %1$s_kid".formatted(shape.name()));
            }
        }
        return database.query(String.join(" UNION ALL ", queries)).stream()
                .collect(Collectors.toMap(row -> row.get(0) + " " + row.get(1), row -> row));
    }

    private List<Integer> shuffled() {
        List<Integer> values =
                new ArrayList<>(IntStream.rangeClosed(1, IDS).boxed().toList());
        Collections.shuffle(values, random);
        return values;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
