package io.tablediff.sql;

import io.tablediff.model.Row;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows as they stream from one query. */
public final class Cursor implements AutoCloseable {
    private final Session session;
    private final PreparedStatement statement;
    private final ResultSet rows;
    private final ColumnType.Reader[] readers;
    private boolean exhausted;

    Cursor(Session session, PreparedStatement statement, ResultSet rows, List<Column> columns) {
        this.session = session;
        this.statement = statement;
        this.rows = rows;
        this.readers = columns.stream().map(column -> column.type().reader()).toArray(ColumnType.Reader[]::new);
    }

    /** Null at the end. */
    public @Nullable Row next() {
        if (!skip()) {
            return null;
        }
        try {
            @Nullable String[] values = new String[readers.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = readers[i].read(rows, i + 1);
            }
            return new Row(values);
        } catch (SQLException e) {
            throw session.failure(e);
        }
    }

    /** Passes a row without reading it. False at the end. */
    public boolean skip() {
        session.cancellation().check();
        try {
            exhausted = exhausted || !rows.next();
            return !exhausted;
        } catch (SQLException e) {
            throw session.failure(e);
        }
    }

    public void forEach(Consumer<Row> consumer) {
        for (Row row = next(); row != null; row = next()) {
            consumer.accept(row);
        }
    }

    @Override
    public void close() {
        try {
            // Closing only the statement would make MariaDB's driver load all the unread rows.
            rows.close();
        } catch (SQLException expected) {
            // Its rows are read, or it has failed with a better message.
        } finally {
            session.release(statement);
        }
    }
}
