package io.tablediff.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Engine.class)
class TestDatabaseTest {
    @Parameter
    Engine engine;

    @BeforeEach
    void requireEngine() {
        assumeTrue(engine.isAvailable());
    }

    @Test
    void holdsAnyTextAndDemandsItsPassword() {
        try (TestDatabase database = engine.createDatabase()) {
            database.execute("CREATE TABLE t (a VARCHAR(9), b INT)", "INSERT INTO t VALUES ('é😀', NULL)");

            assertThat(database.query("SELECT a, b FROM t")).containsExactly(Arrays.asList("é😀", null));
            assertThatThrownBy(() -> DriverManager.getConnection(database.url(), database.user(), "wrong"))
                    .isInstanceOf(SQLException.class);
        }
    }

    @Test
    void scriptStopsAtItsFirstError(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(folder.resolve("script.sql"), """
                CREATE TABLE t (a INT);
                INSERT INTO t VALUES (1);
                INSERT INTO absent_table VALUES (2);
                INSERT INTO t VALUES (3);
                """);
        try (TestDatabase database = engine.createDatabase()) {
            assertThatThrownBy(() -> database.runScript(script))
                    .hasMessageContaining("absent_table")
                    .hasMessageNotContaining(database.password());
            assertThat(database.query("SELECT a FROM t")).containsExactly(List.of("1"));
        }
    }

    @Test
    void closingEndsOpenTransactions() throws SQLException {
        TestDatabase database = engine.createDatabase();
        database.execute("CREATE TABLE t (a INT)");
        Connection connection = database.connect();
        connection.setAutoCommit(false);
        connection.createStatement().execute("INSERT INTO t VALUES (1)");

        database.close();

        assertThat(connection.isValid(5)).isFalse();
    }
}
