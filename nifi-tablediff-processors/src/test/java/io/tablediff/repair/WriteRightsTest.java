package io.tablediff.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tablediff.connection.Sessions;
import io.tablediff.dialect.AnyDatabase;
import io.tablediff.model.Both;
import io.tablediff.plan.TableMatch;
import io.tablediff.settings.ColumnRules;
import io.tablediff.settings.Equality;
import io.tablediff.settings.SyncPolicy;
import io.tablediff.settings.TriggerPolicy;
import io.tablediff.sql.Table;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WriteRightsTest {
    private static final SyncPolicy ALL_WRITES =
            new SyncPolicy(true, true, true, false, 10, 25, false, TriggerPolicy.REFUSE);

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void eachMissingRightIsNamedAndNothingIsWritten(Engine engine) {
        assumeTrue(engine.isAvailable());
        try (TestDatabase database = engine.createDatabase()) {
            String user = "w" + UUID.randomUUID().toString().substring(0, 8);
            boolean postgresql = engine == Engine.POSTGRESQL;
            database.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, v INT, w INT GENERATED ALWAYS AS (v + 1) STORED)",
                    "INSERT INTO t (id, v) VALUES (1, 1)",
                    "CREATE USER " + user + (postgresql ? " PASSWORD" : " IDENTIFIED BY") + " 'secret'",
                    "GRANT SELECT ON t TO " + user);
            try {
                assertThat(missing(database, user, ALL_WRITES)).hasSize(3).allMatch(text -> text.contains("denied"));

                database.execute("GRANT INSERT ON t TO " + user);
                assertThat(missing(
                                database,
                                user,
                                new SyncPolicy(true, false, false, false, 10, 25, false, TriggerPolicy.REFUSE)))
                        .as("inserts, which lock their rows first; only MariaDB lets any reader lock")
                        .hasSize(engine == Engine.MARIADB ? 0 : 1);

                database.execute("GRANT UPDATE ON t TO " + user);
                assertThat(missing(database, user, ALL_WRITES))
                        .singleElement()
                        .asString()
                        .contains("targetOnly", "target");
                assertThat(missing(
                                database,
                                user,
                                new SyncPolicy(true, true, false, true, 10, 25, false, TriggerPolicy.REFUSE)))
                        .isEmpty();

                database.execute("GRANT DELETE ON t TO " + user);
                assertThat(missing(database, user, ALL_WRITES)).isEmpty();
                assertThat(database.query("SELECT id, v FROM t")).containsExactly(List.of("1", "1"));
            } finally {
                database.execute("DROP TABLE t", "DROP USER " + user);
            }
        }
    }

    private static List<String> missing(TestDatabase database, String user, SyncPolicy policy) {
        try (Sessions sessions =
                AnyDatabase.sessions(() -> DriverManager.getConnection(database.url(), user, "secret"))) {
            Both<Table> tables = sessions.onBoth(session -> AnyDatabase.describe(session, "t"));
            ColumnRules rules = new ColumnRules(List.of(), Map.of(), Equality.STRICT, null);
            return Preflight.preview(sessions, new TableMatch(tables, rules, List.of("id")), policy);
        }
    }
}
