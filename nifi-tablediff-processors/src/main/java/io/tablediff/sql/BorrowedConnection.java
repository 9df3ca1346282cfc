package io.tablediff.sql;

import io.tablediff.model.DiffException;
import io.tablediff.model.Side;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A borrowed connection. It gets the dialect's settings before its first statement, and goes back as it came. */
final class BorrowedConnection {
    private final Side side;
    private final Connection borrowed;
    private final Connection connection;
    private final Dialect dialect;
    private final Access access;
    private final Dialect.Settings settings;
    private final boolean transactional;

    private @Nullable Integer restoreIsolation;
    private @Nullable SQLException settingsFailure;
    private boolean restoreAutoCommit;
    private boolean autoCommitChanged;
    private boolean configured;
    private boolean prepared;
    private boolean begun;

    /** Where a failed transaction goes back to, so that it can still run the statements of its end. */
    private @Nullable Savepoint beforeWork;

    BorrowedConnection(Side side, Connection borrowed, Connection connection, Dialect dialect, Access access) {
        this.side = side;
        this.borrowed = borrowed;
        this.connection = connection;
        this.dialect = dialect;
        this.access = access;
        this.settings = dialect.settings(side, access);
        this.transactional = access.writes() || !settings.onBegin().isEmpty();
    }

    /** The connection with its settings made and its transaction begun. */
    Connection ready() throws SQLException {
        if (!configured) {
            configure();
            configured = true;
        }
        // Apart from the above, so that nothing runs on a session whose settings were refused.
        if (!prepared) {
            applySettings();
            prepared = true;
        }
        if (!begun) {
            begin();
            begun = true;
        }
        return connection;
    }

    void commit() throws SQLException {
        end();
        begun = false;
        connection.commit();
    }

    void rollback() throws SQLException {
        if (beforeWork != null) {
            connection.rollback(beforeWork);
            end();
        }
        begun = false;
        if (configured && transactional) {
            connection.rollback();
        }
    }

    void giveBack() {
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

    private void configure() throws SQLException {
        int leastIsolation = !access.writes()
                ? Connection.TRANSACTION_NONE
                : dialect.writes().writeIsolation();
        if (leastIsolation != Connection.TRANSACTION_NONE && connection.getTransactionIsolation() < leastIsolation) {
            restoreIsolation = connection.getTransactionIsolation();
            connection.setTransactionIsolation(leastIsolation);
        }
        restoreAutoCommit = connection.getAutoCommit();
        autoCommitChanged = restoreAutoCommit == transactional;
        if (autoCommitChanged) {
            connection.setAutoCommit(!transactional);
        }
    }

    private void applySettings() throws SQLException {
        try {
            // After a failure they may be made all the same. A second try would then save ours as the connection's own.
            if (settingsFailure != null) {
                throw settingsFailure;
            }
            execute(settings.onBorrow());
        } catch (SQLException e) {
            settingsFailure = e;
            explainRefusal(e);
            throw e;
        }
    }

    private void begin() throws SQLException {
        try {
            execute(settings.onBegin());
        } catch (SQLException e) {
            explainRefusal(e);
            throw e;
        }
        beforeWork = settings.onEnd().isEmpty() ? null : connection.setSavepoint();
    }

    private void end() throws SQLException {
        if (beforeWork != null) {
            execute(settings.onEnd());
            beforeWork = null;
        }
    }

    private void explainRefusal(SQLException error) {
        if (access == Access.WRITE_LOCALLY && dialect.classify(error) == DatabaseException.Cause.REFUSED) {
            throw new DiffException("This account may not keep writes from replicas; grant it that right, or set"
                    + " Propagate To Replicas to true. "
                    + DatabaseException.of(side, dialect, error).getMessage());
        }
    }

    private boolean restore() {
        try {
            // Turning auto-commit back on would commit, so the rollback comes first.
            rollback();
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
