package io.tablediff.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablediff.connection.Sessions;
import io.tablediff.dialect.generic.GenericDialect;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.model.TableName;
import io.tablediff.sql.Access;
import io.tablediff.sql.Cancellation;
import io.tablediff.sql.Catalog;
import io.tablediff.sql.Column;
import io.tablediff.sql.Database;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Dialect;
import io.tablediff.sql.Index;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void describesColumnsIndexesAndReferences(AnyEngine engine) throws SQLException {
        try (AnyDatabase database = engine.create(folder);
                Sessions sessions = database.sessions("")) {
            database.execute(
                    "CREATE TABLE a_b (x INT NOT NULL, y INT NOT NULL, u INT NOT NULL UNIQUE, d INT DEFAULT 1, g INT GENERATED ALWAYS AS (u + 1)"
                            + (engine == AnyEngine.POSTGRESQL ? " STORED" : "") + ", PRIMARY KEY (y, x))",
                    "CREATE TABLE axb (p INT, q INT, r INT, s INT, FOREIGN KEY (p, q) REFERENCES a_b (y, x)"
                            + (engine == AnyEngine.DUCKDB ? "" : " ON DELETE CASCADE") + ")",
                    "CREATE INDEX ix ON a_b (d, x)",
                    "CREATE VIEW seen AS SELECT x FROM a_b");
            Session session = sessions.on(Side.SOURCE);
            Catalog catalog = session.dialect().catalog();
            Table table = AnyDatabase.describe(session, "a_b");

            assertThat(table.columns())
                    .map(column -> lower(column.name()) + (column.nullable() ? "?" : ""))
                    .containsExactly("x", "y", "u", "d?", "g?");
            assertThat(table.columns()).map(Column::needsValue).containsExactly(true, true, true, false, false);
            assertThat(table.columns())
                    .map(column -> column.is(Column.Trait.GENERATED))
                    .containsExactly(false, false, false, false, true);
            assertThat(table.columns().get(3).is(Column.Trait.HAS_DEFAULT)).isTrue();
            assertThat(table.indexes())
                    .filteredOn(Index::unique)
                    .map(index -> lower(index.columns()) + index.primary() + index.plain())
                    .containsExactlyInAnyOrder("[y, x]truetrue", "[u]falsetrue");
            assertThat(table.indexes())
                    .filteredOn(index -> !index.unique())
                    .map(index -> lower(index.columns()))
                    .isEqualTo(engine == AnyEngine.DUCKDB ? List.of() : List.of("[d, x]"));
            for (TableName name :
                    List.of(table.name(), AnyDatabase.describe(session, "axb").name())) {
                assertThat(catalog.foreignKeys(session, name))
                        .map(key -> lower(key.child().name()
                                        + key.childColumns()
                                        + key.parent().name()
                                        + key.parentColumns())
                                + key.cascadesDelete()
                                + key.cascadesUpdate())
                        .containsExactly("axb[p, q]a_b[y, x]" + (engine != AnyEngine.DUCKDB) + false);
            }
            assertThat(catalog.tables(session))
                    .filteredOn(listed -> !engine.isMySqlFamily()
                            || listed.name().schema().equals(table.name().schema()))
                    .map(listed -> lower(listed.name().name()) + " " + listed.base())
                    .containsExactlyInAnyOrder("a_b true", "axb true", "seen false");
            assertThat(AnyDatabase.describe(session, "seen").columns()).hasSize(1);
            assertThat(catalog.describe(session, new TableName(table.name().schema(), "missing"))
                            .columns())
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRESQL | INT GENERATED ALWAYS AS IDENTITY (START WITH 5)     | 4
            MYSQL      | INT AUTO_INCREMENT                                  |
            H2         | INT GENERATED ALWAYS AS IDENTITY (START WITH 5)     | 4
            SQLITE     | INTEGER                                             |
            DERBY      | INT GENERATED BY DEFAULT AS IDENTITY (START WITH 5) | 4
            HSQLDB     | INT GENERATED ALWAYS AS IDENTITY                    |
            HSQLDB     | INT GENERATED BY DEFAULT AS IDENTITY                |
            """)
    void writesIdentityColumnsAndClassifiesConflicts(AnyEngine engine, String type, BigDecimal last)
            throws SQLException {
        try (AnyDatabase database = engine.create(folder);
                Sessions sessions = database.sessions("")) {
            database.execute("CREATE TABLE counted (id " + type + " PRIMARY KEY, n INT NOT NULL)");
            Session session = sessions.on(Side.TARGET, Access.WRITE);
            Table table = AnyDatabase.describe(session, "counted");
            Column id = table.columns().getFirst();
            session.write(List.of(AnyDatabase.insert(table, Row.of("0", "1"))));
            session.commit();

            assertThat(id.is(Column.Trait.IDENTITY)).isTrue();
            assertThat(AnyDatabase.read(session, table)).containsExactly(Row.of("0", "1"));
            assertThat(session.dialect().catalog().sequence(session, table, id).isPresent())
                    .isEqualTo(last != null);
            assertThat(causeOf(session, AnyDatabase.insert(table, Row.of("0", "2"))))
                    .isEqualTo(DatabaseException.Cause.CONFLICT);
            assertThat(causeOf(session, AnyDatabase.insert(table, Row.of("1", null))))
                    .isEqualTo(DatabaseException.Cause.OTHER);
            assertThat(causeOf(session, Sql.of("DELETE FROM missing"))).isEqualTo(DatabaseException.Cause.REFUSED);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HSQLDB | INT ARRAY
            DERBY  | XML
            DUCKDB | UNION(a INT, b VARCHAR)
            """)
    void refusesAnUnreadableColumnOnlyWhenItIsRead(AnyEngine engine, String type) throws SQLException {
        try (AnyDatabase database = engine.create(folder);
                Sessions sessions = database.sessions("")) {
            database.execute("CREATE TABLE odd (id INT, unreadable " + type + ")");
            Session session = sessions.on(Side.SOURCE);
            Table table = AnyDatabase.describe(session, "odd");

            assertThat(table.columns()).hasSize(2);
            assertThatThrownBy(() -> AnyDatabase.read(session, table))
                    .hasMessageContainingAll(table.columns().getLast().name(), "Excluded Columns");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:h2:%s",
                "jdbc:sqlite:%s",
                "jdbc:duckdb:%s",
                "jdbc:derby:%s;create=true",
                "jdbc:hsqldb:file:%s;shutdown=true"
            })
    void knowsOneFileUnderTwoSpellings(String url) throws IOException {

        Path link = Files.createSymbolicLink(folder.resolve("link"), folder);
        Database first = identify(url.formatted(folder.resolve("one")));

        assertThat(identify(url.formatted(link + "/./one")))
                .extracting(Database::identity, Database::instance)
                .containsExactly(first.identity(), first.instance());
        assertThat(identify(url.formatted(folder.resolve("two"))).instance()).isNotEqualTo(first.instance());
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:h2:mem:,jdbc:h2:mem:",
        "jdbc:h2:mem:one,jdbc:h2:mem:two",
        "jdbc:sqlite::memory:,jdbc:sqlite::memory:",
        "jdbc:sqlite:file:one?mode=memory,jdbc:sqlite:file:two?mode=memory",
        "jdbc:duckdb:,jdbc:duckdb:",
        "jdbc:hsqldb:mem:one,jdbc:hsqldb:mem:two"
    })
    void tellsDatabasesInMemoryApart(String first, String second) {
        assertThat(identify(first).instance()).isNotEqualTo(identify(second).instance());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", ";DATABASE_TO_LOWER=TRUE;MODE=PostgreSQL", ";DATABASE_TO_UPPER=FALSE", ";MODE=MSSQLServer"})
    void seesWhatOnlyH2Has(String settings) throws SQLException {
        try (AnyDatabase database = new AnyDatabase(AnyEngine.H2, "jdbc:h2:mem:catalog" + settings, "sa", "", null);
                Sessions sessions = database.sessions("")) {
            database.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, hidden VARCHAR(9) INVISIBLE, kind INT, touched TIMESTAMP ON UPDATE LOCALTIMESTAMP)",
                    "CREATE INDEX ON t (kind)",
                    "INSERT INTO t (id, kind) SELECT n, MOD(n, 10) FROM SYSTEM_RANGE(1, 200) AS r (n)",
                    "ANALYZE");
            Table table = AnyDatabase.describe(sessions.on(Side.SOURCE), "t");

            assertThat(table.columns())
                    .map(column -> column.is(Column.Trait.AUTO_UPDATING))
                    .containsExactly(false, false, false, true);
            assertThat(table.columns().get(1).type().order()).isNotNull();
            assertThat(table.estimatedRows()).isEqualTo(200);
            assertThat(table.indexes().getLast().distinctValues()).isEqualTo(10);
            assertThat(table.dialect().limit(1).isPresent()).isEqualTo(!settings.contains("MSSQL"));
        }
    }

    @Test
    void givesTheIsolationLevelBack() throws SQLException {
        try (AnyDatabase database = AnyEngine.HSQLDB.create(folder);
                Connection connection = database.connect("")) {
            Dialect dialect = Dialects.of(connection.getMetaData());
            try (Session session = new Session(
                    Side.TARGET,
                    database.connect(""),
                    connection,
                    dialect,
                    Access.WRITE,
                    new Cancellation(),
                    Duration.ofMinutes(1))) {
                session.queryLong(Sql.of("SELECT 1", dialect.fromOneRow()));
                assertThat(connection.getTransactionIsolation()).isGreaterThan(Connection.TRANSACTION_READ_COMMITTED);
            }
            assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
        }
    }

    @Test
    void bindsLocalTimesThroughADriverWithoutJavaTime() throws SQLException {
        try (AnyDatabase database = AnyEngine.DERBY.create(folder);
                Connection connection = database.connect("");
                Session session = new Session(
                        Side.TARGET,
                        connection,
                        connection,
                        new GenericDialect(connection.getMetaData()),
                        Access.WRITE,
                        new Cancellation(),
                        Duration.ofMinutes(1))) {
            database.execute("CREATE TABLE times (d DATE, t TIME, s TIMESTAMP)");
            Table table = AnyDatabase.describe(session, "times");
            Row row = Row.of("1582-10-10", "02:30:00", "2024-03-10T02:30:00.000000001");
            session.write(List.of(AnyDatabase.insert(table, row)));

            assertThat(AnyDatabase.read(session, table)).containsExactly(row);
        }
    }

    private static Database identify(String url) {
        try (Sessions sessions = AnyDatabase.sessions(() -> DriverManager.getConnection(url))) {
            Session session = sessions.on(Side.SOURCE);
            return session.dialect().catalog().identify(session);
        }
    }

    private static DatabaseException.Cause causeOf(Session session, Sql statement) {
        DatabaseException error =
                Assertions.assertThrows(DatabaseException.class, () -> session.write(List.of(statement)));
        session.rollback();
        return error.reason();
    }

    private static String lower(Object name) {
        return name.toString().toLowerCase(Locale.ROOT);
    }
}
