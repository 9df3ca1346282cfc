package io.tablediff.testkit;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One throwaway database, whose user has every right. Closing it ends its connections and drops it. */
public abstract class TestDatabase implements AutoCloseable {
    private final Engine engine;
    private final String name;
    private final String url;
    private final Account account;

    TestDatabase(Engine engine, String name, String url, Account account) {
        this.engine = engine;
        this.name = name;
        this.url = url;
        this.account = account;
    }

    public Engine engine() {
        return engine;
    }

    public String name() {
        return name;
    }

    /** The JDBC URL, without credentials. For a server it ends in parameters, so {@code &name=value} may follow. */
    public String url() {
        return url;
    }

    public String user() {
        return account.user();
    }

    public String password() {
        return account.password();
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url, user(), password());
    }

    public void execute(String... statements) {
        execute(List.of(statements));
    }

    /** Runs the statements in order on one connection, so that a session setting holds for those after it. */
    public void execute(List<String> statements) {
        String current = "connect";
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            for (String sql : statements) {
                current = sql;
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw failure(current, e);
        }
    }

    /** The rows of a query, each value as the driver prints it, and null for NULL. */
    public List<List<@Nullable String>> query(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            int width = result.getMetaData().getColumnCount();
            List<List<@Nullable String>> rows = new ArrayList<>();
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>();
                for (int column = 1; column <= width; column++) {
                    row.add(result.getString(column));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw failure(sql, e);
        }
    }

    /**
     * Runs a script in the engine's own client ({@code psql}, {@code mysql}, {@code mariadb} or H2's RunScript) and
     * returns what that printed. The first error stops the script and is thrown with the client's output.
     */
    public abstract String runScript(Path script, String... clientOptions);

    @Override
    public abstract void close();

    @Override
    public String toString() {
        return url;
    }

    IllegalStateException failure(String action, SQLException cause) {
        return new IllegalStateException("%s failed on [%.500s]: %s".formatted(url, action, cause.getMessage()), cause);
    }
}
