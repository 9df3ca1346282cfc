package io.tablediff.system;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.io.IOException;
import java.util.List;

/** A source and a target database, dropped together. */
record Pair(TestDatabase source, TestDatabase target) implements AutoCloseable {
    static Pair empty(Engine source, Engine target) {
        assumeTrue(source.isAvailable() && target.isAvailable());
        return new Pair(source.createDatabase(), target.createDatabase());
    }

    /** The table "words", with one equal row and one difference of each kind. */
    static Pair workedExample(Engine engine) {
        Pair pair = empty(engine, engine);
        String create = "CREATE TABLE words (id INTEGER PRIMARY KEY, word CHAR(10))";
        pair.source.execute(create, "INSERT INTO words VALUES (1, 'HELLO'), (2, 'WORLD'), (3, 'good')");
        pair.target.execute(create, "INSERT INTO words VALUES (1, 'HELLO'), (2, 'world'), (4, 'good')");
        return pair;
    }

    static List<String> words(TestDatabase database) {
        return database.query("SELECT CONCAT(id, ' ', RTRIM(word)) FROM words ORDER BY id").stream()
                .map(List::getFirst)
                .toList();
    }

    Launch run(String... settings) throws IOException {
        return Launch.run(source, target, settings);
    }

    @Override
    public void close() {
        source.close();
        target.close();
    }
}
