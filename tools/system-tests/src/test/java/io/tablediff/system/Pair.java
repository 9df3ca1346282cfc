package io.tablediff.system;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tablediff.launcher.Checkout;
import io.tablediff.launcher.nifi.Template;
import io.tablediff.launcher.run.Database;
import io.tablediff.launcher.run.Drivers;
import io.tablediff.launcher.run.RunRequest;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import io.tablediff.testkit.tables.Sides;
import java.io.IOException;
import java.nio.file.Path;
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

    /** The servers own these databases, so this pair needs no closing. */
    static Pair of(Sides sides) {
        return new Pair(sides.source().database(), sides.target().database());
    }

    static List<String> words(TestDatabase database) {
        return database.query("SELECT CONCAT(id, ' ', RTRIM(word)) FROM words ORDER BY id").stream()
                .map(List::getFirst)
                .toList();
    }

    Launch run(String... settings) throws IOException {
        return Launch.run(source.url(), target.url(), settings).withAccounts(this);
    }

    Launch apply(Path file) throws IOException {
        return new Launch("apply", "--source", source.url(), "--target", target.url(), file.toString())
                .withAccounts(this);
    }

    Launch undo(Path path) throws IOException {
        return new Launch("undo", "--source", source.url(), "--target", target.url(), path.toString())
                .withAccounts(this);
    }

    /** For tests that drive a flow from their own JVM. */
    RunRequest request(String template, String... settings) throws IOException {
        return request(Template.read(Checkout.current().template(template)), settings);
    }

    RunRequest request(Template template, String... settings) throws IOException {
        return RunRequest.of(
                template, side(source), side(target), new Drivers(Checkout.current(), ""), List.of(settings));
    }

    @Override
    public void close() {
        source.close();
        target.close();
    }

    private static Database side(TestDatabase database) {
        return Database.of(database.url(), database.user(), database.password());
    }
}
