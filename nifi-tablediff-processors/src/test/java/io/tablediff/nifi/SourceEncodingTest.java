package io.tablediff.nifi;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablediff.summary.Status;
import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** A PostgreSQL source that is not in UTF-8. */
class SourceEncodingTest {
    @Test
    void aKeyThatTheSourceCannotSpellIsDeleted() throws SQLException {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)) {
            tables.target().execute("CREATE TABLE t (id TEXT PRIMARY KEY)", "INSERT INTO t VALUES ('a'), ('ж')");

            FlowResult result =
                    repair(tables, "LATIN1", "CREATE TABLE t (id TEXT PRIMARY KEY); INSERT INTO t VALUES ('a'), ('é')");

            assertThat(result.table().status()).as(result.content("failed")).isEqualTo(Status.REPAIRED);
            assertThat(tables.inTarget("SELECT id FROM t ORDER BY id")).isEqualTo("[[a], [é]]");
        }
    }

    @Test
    void aByteThatIsNotUtf8IsTracedToItsColumnAndRow() throws SQLException {
        try (Tables tables = Tables.on(Engine.POSTGRESQL)) {
            String create = "CREATE TABLE t (id INT PRIMARY KEY, body TEXT)";
            tables.target().execute(create);

            assertThat(repair(tables, "SQL_ASCII", create + "; INSERT INTO t VALUES (1, 'é'), (2, E'caf\\351')")
                            .table()
                            .error())
                    .contains("Column body of the source", "where id is 2", "not valid UTF-8");
        }
    }

    private static FlowResult repair(Tables tables, String encoding, String statements) throws SQLException {
        TestDatabase server = tables.source();
        String name = server.name() + "_encoded";
        server.execute("CREATE DATABASE " + name + " ENCODING '" + encoding
                + "' TEMPLATE template0 LC_COLLATE 'C' LC_CTYPE 'C'");
        TestPool source = new TestPool(server.url().replace(server.name(), name), server.user(), server.password());
        try (TestFlow flow = new TestFlow(source, TestPool.of(tables.target()))) {
            try (Connection connection = source.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute(statements);
            }
            return flow.set("Tables", "t").withAllDeletes().repair();
        } finally {
            server.execute("DROP DATABASE " + name + " WITH (FORCE)");
        }
    }
}
