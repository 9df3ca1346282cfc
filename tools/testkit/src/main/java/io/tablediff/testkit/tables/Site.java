package io.tablediff.testkit.tables;

import static java.util.Objects.requireNonNull;

import io.tablediff.testkit.Engine;
import io.tablediff.testkit.TestDatabase;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** One side's database, and the URL by which the tools reach it. */
public record Site(TestDatabase database, String url) {
    private static final int FETCH_SIZE = 2000;

    public interface RowHandler {
        void accept(ResultSet row) throws SQLException;
    }

    public static Site of(TestDatabase database) {
        return new Site(database, database.url());
    }

    public Engine engine() {
        return database.engine();
    }

    public Sql sql() {
        return new Sql(engine());
    }

    public URI address() {
        return URI.create(url.substring("jdbc:".length()));
    }

    /** PostgreSQL's driver streams only inside a transaction. */
    public Connection connect() throws SQLException {
        Connection connection = DriverManager.getConnection(url, database.user(), database.password());
        connection.setAutoCommit(false);
        return connection;
    }

    public void execute(List<String> statements) {
        List<String> all = new ArrayList<>(statements);
        if (engine() == Engine.MYSQL) {
            all.addFirst("SET cte_max_recursion_depth = 1000000000");
        }
        database.execute(all);
    }

    public void stream(String query, RowHandler handler) throws SQLException {
        try (Connection connection = connect()) {
            stream(connection, query, handler);
        }
    }

    public void stream(Connection connection, String query, RowHandler handler) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(engine() == Engine.MYSQL ? Integer.MIN_VALUE : FETCH_SIZE);
            try (ResultSet rows = statement.executeQuery(query)) {
                while (rows.next()) {
                    handler.accept(rows);
                }
            }
        }
    }

    public long number(String query) {
        return Long.parseLong(requireNonNull(database.query(query).getFirst().getFirst()));
    }

    /** The first columns of a row, as text. */
    public static List<String> texts(ResultSet row, int columns) throws SQLException {
        List<String> values = new ArrayList<>(columns);
        for (int column = 1; column <= columns; column++) {
            values.add(Objects.requireNonNullElse(row.getString(column), "<null>"));
        }
        return values;
    }
}
