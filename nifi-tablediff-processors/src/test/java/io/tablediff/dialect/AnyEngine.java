package io.tablediff.dialect;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.Locale;
import java.util.UUID;

/** The test kit's engines, and the embedded ones that are reached through the generic dialect. */
public enum AnyEngine {
    POSTGRESQL,
    MYSQL,
    MARIADB,
    H2,
    SQLITE,
    DUCKDB,
    DERBY,
    HSQLDB;

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isMySqlFamily() {
        return this == MYSQL || this == MARIADB;
    }

    /** An empty database. Embedded ones keep their files in the folder. */
    public AnyDatabase create(Path folder) {
        String name = "db" + UUID.randomUUID().toString().replace("-", "");
        return switch (this) {
            case SQLITE ->
                embedded(
                        "jdbc:sqlite:" + folder.resolve(name) + "?synchronous=OFF&journal_mode=WAL&busy_timeout=10000");
            case DUCKDB -> embedded("jdbc:duckdb:" + folder.resolve(name + ".duckdb"));
            case DERBY -> embedded("jdbc:derby:memory:" + name + ";create=true");
            // Without checkpoints, whose timer can deadlock with a commit.
            case HSQLDB -> embedded("jdbc:hsqldb:mem:" + name + ";shutdown=true;hsqldb.log_size=0");
            default -> {
                Engine engine = Engine.valueOf(name());
                assumeTrue(engine.isAvailable(), engine + " is not installed");
                TestDatabase database = engine.createDatabase();
                yield new AnyDatabase(this, database.url(), database.user(), database.password(), database);
            }
        };
    }

    private AnyDatabase embedded(String url) {
        return new AnyDatabase(this, url, this == DERBY ? "APP" : this == HSQLDB ? "SA" : null, null, null);
    }
}
