package io.tablediff.nifi;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tablediff.model.Side;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A source and a target database on each engine, emptied between tests, since making one anew is slow on PostgreSQL. */
final class Scratch {
    private static final Map<List<Object>, TestDatabase> DATABASES = new HashMap<>();

    private Scratch() {}

    static TestDatabase emptied(Engine engine, Side side) {
        assumeTrue(engine.isAvailable());
        TestDatabase database = DATABASES.computeIfAbsent(List.of(engine, side), absent -> engine.createDatabase());
        switch (engine) {
            case POSTGRESQL -> {
                database.query(
                                "SELECT quote_ident(nspname) FROM pg_namespace WHERE nspname !~ '^pg_|^information_schema'")
                        .forEach(schema -> database.execute("DROP SCHEMA " + schema.getFirst() + " CASCADE"));
                database.execute("CREATE SCHEMA public");
            }
            case H2 -> database.execute("DROP ALL OBJECTS");
            default -> database.execute("DROP DATABASE " + database.name(), "CREATE DATABASE " + database.name());
        }
        return database;
    }
}
