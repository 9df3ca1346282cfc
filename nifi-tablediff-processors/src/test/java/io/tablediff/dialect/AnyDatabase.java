package io.tablediff.dialect;

import io.tablediff.connection.Pools;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.Row;
import io.tablediff.model.TableName;
import io.tablediff.nifi.TestPool;
import io.tablediff.sql.Cancellation;
import io.tablediff.sql.Catalog;
import io.tablediff.sql.Column;
import io.tablediff.sql.Cursor;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import io.tablediff.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A throwaway database of any engine, with one connection of its own that also keeps an embedded one open. */
public final class AnyDatabase implements AutoCloseable {
    private final AnyEngine engine;
    private final String url;
    private final String user;
    private final String password;
    private final TestDatabase kit;
    private final Connection own;

    AnyDatabase(AnyEngine engine, String url, String user, String password, TestDatabase kit) {
        this.engine = engine;
        this.url = url;
        this.user = user;
        this.password = password;
        this.kit = kit;
        try {
            own = connect("");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public static Sessions sessions(Pools.Pool pool) {
        return new Sessions(new Pools(new Both<>(pool, pool), Duration.ofMinutes(1), null), new Cancellation());
    }

    public AnyEngine engine() {
        return engine;
    }

    public Connection connect(String options) throws SQLException {
        return DriverManager.getConnection(url + options, user, password);
    }

    public TestPool pool() {
        return new TestPool(url, user, password);
    }

    /** Both sides are this database. */
    public Sessions sessions(String options) {
        return sessions(() -> connect(options));
    }

    public void execute(String... statements) {
        for (String sql : statements) {
            try (Statement statement = own.createStatement()) {
                statement.execute(sql);
            } catch (SQLException e) {
                throw new IllegalStateException("%s failed on [%.300s]: %s".formatted(engine, sql, e.getMessage()), e);
            }
        }
    }

    /** Through the engine's own client if the test kit has one, and otherwise as plain statements. */
    public void runScript(List<String> statements, Path folder) throws IOException {
        if (kit == null) {
            // Derby's client takes AUTOCOMMIT for itself.
            execute(statements.stream()
                    .filter(sql -> !(engine == AnyEngine.DERBY && sql.matches("AUTOCOMMIT.*|COMMIT")))
                    .toArray(String[]::new));
        } else {
            kit.runScript(Files.writeString(folder.resolve("script.sql"), String.join(";\n", statements) + ";\n"));
        }
    }

    public static Table describe(Session session, String name) {
        Catalog catalog = session.dialect().catalog();
        String schema = catalog.identify(session).defaultSchema();
        TableName table = catalog.tables(session).stream()
                .map(Catalog.Listed::name)
                .filter(listed ->
                        listed.schema().equals(schema) && listed.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow();
        return catalog.describe(session, table);
    }

    /** In the order of the first column. */
    public static List<Row> read(Session session, Table table) {
        List<Row> rows = new ArrayList<>();
        String order = table.quoted() + "." + table.columns().getFirst().quoted();
        try (Cursor cursor =
                session.open(table.columns(), Sql.of(" FROM ", table.quoted(), " ORDER BY ", order), 0, 0)) {
            cursor.forEach(rows::add);
        }
        return rows;
    }

    public static Sql insert(Table table, Row row) {
        List<Column> columns = table.columns();
        return Sql.of(
                "INSERT INTO ",
                table.quoted(),
                " (",
                Sql.join(", ", columns.stream().map(Column::quoted).toList()),
                ")",
                table.dialect().writes().identityOverride(table),
                " VALUES (",
                Sql.join(
                        ", ",
                        IntStream.range(0, row.size())
                                .mapToObj(i -> columns.get(i).bind(row.get(i)))
                                .toList()),
                ")");
    }

    @Override
    public void close() throws SQLException {
        own.close();
        if (kit != null) {
            kit.close();
        }
    }
}
