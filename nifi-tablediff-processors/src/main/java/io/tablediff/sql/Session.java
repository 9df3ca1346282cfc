package io.tablediff.sql;

import io.tablediff.model.DiffException;
import io.tablediff.model.Side;
import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A borrowed connection. It reports errors by side, can be cancelled, and goes back as it came. */
public final class Session implements AutoCloseable {
    private final Side side;
    private final Connection borrowed;
    private final Connection connection;
    private final Dialect dialect;
    private final Access access;
    private final Dialect.Settings settings;
    private final Cancellation cancellation;
    private final int timeoutSeconds;
    private final boolean transactional;
    private final int leastIsolation;
    private @Nullable Integer restoreIsolation;
    private boolean restoreAutoCommit;
    private boolean autoCommitChanged;
    private boolean configured;
    private boolean prepared;
    private boolean begun;

    @FunctionalInterface
    public interface Call<A, R extends @Nullable Object> {
        R apply(A argument) throws SQLException;
    }

    /** @param connection the borrowed connection, or the same without the proxies around it */
    public Session(
            Side side,
            Connection borrowed,
            Connection connection,
            Dialect dialect,
            Access access,
            Cancellation cancellation,
            Duration timeout) {
        this.side = side;
        this.borrowed = borrowed;
        this.connection = connection;
        this.dialect = dialect;
        this.access = access;
        this.settings = dialect.settings(side, access);
        this.cancellation = cancellation;
        this.timeoutSeconds = (int) Math.min(Integer.MAX_VALUE / 1000, Math.ceilDiv(timeout.toMillis(), 1000));
        this.transactional = access != Access.READ || !settings.onBegin().isEmpty();
        this.leastIsolation = access == Access.READ ? Connection.TRANSACTION_NONE : dialect.writeIsolation();
    }

    public Side side() {
        return side;
    }

    public Dialect dialect() {
        return dialect;
    }

    public <R extends @Nullable Object> R metadata(Call<DatabaseMetaData, R> call) {
        try {
            begin();
            return call.apply(connection.getMetaData());
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** For results that are known to be small. */
    public <R> List<R> query(Sql sql, Call<ResultSet, R> mapper) {
        List<R> results = new ArrayList<>();
        PreparedStatement statement = prepare(sql);
        try (ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
                results.add(mapper.apply(rows));
            }
            return results;
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            release(statement);
        }
    }

    public long queryLong(Sql sql) {
        return query(sql, row -> row.getLong(1)).getFirst();
    }

    /**
     * Selects the columns.
     *
     * @param from the statement from its FROM clause on
     * @param fetchRows how many rows the driver may hold, or zero for all
     * @param maxRows zero for all
     */
    public Cursor open(List<Column> columns, Sql from, int fetchRows, int maxRows) {
        PreparedStatement statement = prepare(Sql.of(
                "SELECT ", Sql.join(", ", columns.stream().map(Column::selected).toList()), from));
        try {
            if (fetchRows > 0) {
                statement.setFetchSize(dialect.fetchSize(fetchRows));
            }
            if (maxRows > 0) {
                statement.setMaxRows(maxRows);
            }
            return new Cursor(this, statement, statement.executeQuery(), columns);
        } catch (SQLException e) {
            release(statement);
            throw failure(e);
        }
    }

    /** Runs the statements in order, sending neighbours of the same text as one batch. */
    public void write(List<Sql> statements) {
        String pendingText = "";
        List<List<Sql.Value>> pending = new ArrayList<>();
        for (Sql sql : statements) {
            List<Sql.Value> values = new ArrayList<>();
            String text = sql.text(values);
            if (!text.equals(pendingText)) {
                writeBatch(pendingText, pending);
                pending.clear();
                pendingText = text;
            }
            pending.add(values);
        }
        writeBatch(pendingText, pending);
    }

    public void commit() {
        try {
            begun = false;
            connection.commit();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Ends the transaction, if there is one. The next statement begins another. */
    public void rollback() {
        try {
            begun = false;
            if (configured && transactional) {
                connection.rollback();
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        // Once more after a failure, since a late cancel can hit the first try.
        boolean restored = restore();
        if (!restored && !restore()) {
            try {
                connection.abort(Runnable::run);
            } catch (SQLException | RuntimeException expected) {
                // Already broken, so the pool will drop it.
            }
        }
        try {
            borrowed.close();
        } catch (SQLException expected) {
            // The work is done or has failed with a better message.
        }
    }

    Cancellation cancellation() {
        return cancellation;
    }

    RuntimeException failure(SQLException error) {
        if (cancellation.isCancelled()) {
            return new Cancellation.CancelledException();
        }
        // A batch's own message repeats the statement with all its values; the next one is the database's.
        SQLException cause = error instanceof BatchUpdateException && error.getNextException() != null
                ? error.getNextException()
                : error;
        return new DatabaseException("The " + side + " database reports", dialect.classify(cause), cause);
    }

    void release(Statement statement) {
        try {
            // H2 keeps the timeout on the connection.
            try (statement) {
                statement.setQueryTimeout(0);
            }
        } catch (SQLException expected) {
            // Its results are read, or it has failed with a better message.
        } finally {
            cancellation.forget(statement);
        }
    }

    private void writeBatch(String text, List<List<Sql.Value>> rows) {
        if (rows.isEmpty()) {
            return;
        }
        PreparedStatement statement = prepare(text, rows.getFirst());
        try {
            if (rows.size() == 1) {
                statement.executeUpdate();
                return;
            }
            for (List<Sql.Value> values : rows) {
                bind(statement, values);
                statement.addBatch();
            }
            statement.executeBatch();
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            release(statement);
        }
    }

    private PreparedStatement prepare(Sql sql) {
        List<Sql.Value> values = new ArrayList<>();
        return prepare(sql.text(values), values);
    }

    private PreparedStatement prepare(String text, List<Sql.Value> values) {
        PreparedStatement statement = null;
        try {
            begin();
            statement = connection.prepareStatement(text);
            cancellation.watch(statement);
            cancellation.check();
            statement.setQueryTimeout(timeoutSeconds);
            bind(statement, values);
            return statement;
        } catch (SQLException | RuntimeException e) {
            if (statement != null) {
                release(statement);
            }
            throw e instanceof SQLException error ? failure(error) : (RuntimeException) e;
        }
    }

    private static void bind(PreparedStatement statement, List<Sql.Value> values) throws SQLException {
        int position = 1;
        for (Sql.Value value : values) {
            switch (value.object()) {
                case null -> statement.setNull(position, value.jdbcType());
                case String text -> statement.setString(position, text);
                case Long number -> statement.setLong(position, number);
                case BigDecimal number -> statement.setBigDecimal(position, number);
                case byte[] bytes -> statement.setBytes(position, bytes);
                case Object other -> JdbcTimes.bind(statement, position, other);
            }
            position++;
        }
    }

    private void begin() throws SQLException {
        if (!configured) {
            if (leastIsolation != Connection.TRANSACTION_NONE
                    && connection.getTransactionIsolation() < leastIsolation) {
                restoreIsolation = connection.getTransactionIsolation();
                connection.setTransactionIsolation(leastIsolation);
            }
            restoreAutoCommit = connection.getAutoCommit();
            autoCommitChanged = restoreAutoCommit == transactional;
            if (autoCommitChanged) {
                connection.setAutoCommit(!transactional);
            }
            configured = true;
        }
        // Apart from the above, so that nothing runs on a session whose settings were refused.
        if (!prepared) {
            applySettings();
            prepared = true;
        }
        if (!begun) {
            execute(settings.onBegin());
            begun = true;
        }
    }

    private void applySettings() throws SQLException {
        try {
            execute(settings.onBorrow());
        } catch (SQLException e) {
            if (access != Access.WRITE_LOCALLY || dialect.classify(e) != DatabaseException.Cause.REFUSED) {
                throw e;
            }
            throw new DiffException("This account may not keep writes from replicas; grant it that right, or set"
                    + " Propagate To Replicas to true. " + failure(e).getMessage());
        }
    }

    private boolean restore() {
        try {
            // Turning auto-commit back on would commit, so the rollback comes first.
            if (configured && transactional) {
                connection.rollback();
            }
            if (configured) {
                execute(settings.onReturn());
                configured = false;
            }
            if (autoCommitChanged) {
                connection.setAutoCommit(restoreAutoCommit);
            }
            if (restoreIsolation != null) {
                connection.setTransactionIsolation(restoreIsolation);
            }
            return true;
        } catch (SQLException e) {
            return false;
        }
    }

    private void execute(List<String> statements) throws SQLException {
        for (String text : statements) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(text);
            }
        }
    }
}
