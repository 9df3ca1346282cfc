package io.tablediff.sql;

import com.google.common.base.Ascii;
import io.tablediff.model.DiffException;
import io.tablediff.model.Row;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows as they stream from one query. */
public final class Cursor implements RowStream<Row> {
    private final Session session;
    private final PreparedStatement statement;
    private final ResultSet rows;
    private final List<? extends Selectable> columns;
    private final ColumnType.Reader[] readers;
    private boolean exhausted;
    private @Nullable String first;

    Cursor(Session session, PreparedStatement statement, ResultSet rows, List<? extends Selectable> columns) {
        this.session = session;
        this.statement = statement;
        this.rows = rows;
        this.columns = columns;
        this.readers = columns.stream().map(Selectable::reader).toArray(ColumnType.Reader[]::new);
    }

    @Override
    public @Nullable Row next() {
        return skip() ? values(readers.length) : null;
    }

    /** The first values of the present row. Some drivers let each value be read only once, and from left to right. */
    public Row values(int count) {
        @Nullable String[] values = new String[count];
        for (int i = 0; i < count; i++) {
            values[i] = value(i);
        }
        return new Row(values);
    }

    public @Nullable String value(int position) {
        try {
            String value = readers[position].read(rows, position + 1);
            if (position == 0) {
                first = value;
            }
            return value;
        } catch (SQLException e) {
            throw session.failure(e);
        } catch (DiffException e) {
            throw unreadable(position, e);
        }
    }

    /** Moves to the next row without reading it. False at the end. */
    public boolean skip() {
        session.cancellation().check();
        try {
            exhausted = exhausted || !rows.next();
            return !exhausted;
        } catch (SQLException e) {
            throw session.failure(e);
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

    /** The first column is most often the key, and so tells which row it is. */
    private DiffException unreadable(int position, DiffException cause) {
        if (!(columns.get(position) instanceof Column column)) {
            return cause;
        }
        String row = position > 0 && first != null && columns.getFirst() instanceof Column leading
                ? " where " + leading.name() + " is " + Ascii.truncate(first, 80, "...")
                : "";
        return new DiffException("Column " + column.name() + " of the " + session.side() + " cannot be read" + row
                + ". " + cause.getMessage());
    }
}
