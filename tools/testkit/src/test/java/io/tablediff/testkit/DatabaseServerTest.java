package io.tablediff.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DatabaseServerTest {
    @ParameterizedTest
    @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
    void restartKeepsPortDataAndOptions(Engine engine) {
        assumeTrue(Installations.isAvailable(engine));
        try (DatabaseServer server = DatabaseServer.start(engine, "--max_connections=42")) {
            TestDatabase database = server.createDatabase();
            database.execute("CREATE TABLE t (a INT)", "INSERT INTO t VALUES (1)");

            server.stop();
            assertThatThrownBy(database::connect).isInstanceOf(SQLException.class);
            server.restart();

            String limit = engine == Engine.POSTGRESQL ? "current_setting('max_connections')" : "@@max_connections";
            assertThat(database.query("SELECT a, " + limit + " FROM t")).containsExactly(List.of("1", "42"));
            assertThat(Endpoint.parse(engine, server.endpoint().urlWithCredentials()))
                    .isEqualTo(server.endpoint());
        }
    }
}
