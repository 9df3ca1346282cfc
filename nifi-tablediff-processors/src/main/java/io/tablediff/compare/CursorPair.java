package io.tablediff.compare;

import io.tablediff.connection.BoundedReads;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.sql.Column;
import io.tablediff.sql.Cursor;
import io.tablediff.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The same rows as they stream from both sides, counted and held to the limit on rows per second. */
final class CursorPair implements AutoCloseable {
    private static final int ROWS_PER_THROTTLE = 1_000;

    private final Sessions sessions;
    private final Map<Side, Cursor> opened = new ConcurrentHashMap<>();
    private final Both<Cursor> cursors;
    private long sourceRows;
    private long targetRows;
    private long throttled;

    CursorPair(
            Sessions sessions,
            Function<Side, List<Column>> columns,
            Function<Side, Sql> from,
            Function<Side, String> orderBy) {
        this.sessions = sessions;
        try {
            cursors = sessions.onBoth(session -> {
                Side side = session.side();
                Cursor cursor =
                        BoundedReads.open(sessions, side, columns.apply(side), from.apply(side), orderBy.apply(side));
                opened.put(side, cursor);
                return cursor;
            });
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** Null at the end. */
    @Nullable
    Row next(Side side) {
        Row row = cursors.on(side).next();
        if (row != null && side == Side.SOURCE) {
            sourceRows++;
        } else if (row != null) {
            targetRows++;
        }
        long read = count(side);
        if (read - throttled >= (row == null ? 1 : ROWS_PER_THROTTLE)) {
            sessions.throttle(read - throttled);
            throttled = read;
        }
        return row;
    }

    Both<Long> counts() {
        return new Both<>(sourceRows, targetRows);
    }

    private long count(Side side) {
        return side == Side.SOURCE ? sourceRows : targetRows;
    }

    @Override
    public void close() {
        opened.values().forEach(Cursor::close);
    }
}
