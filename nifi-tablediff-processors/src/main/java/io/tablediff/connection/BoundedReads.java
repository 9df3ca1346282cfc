package io.tablediff.connection;

import io.tablediff.model.DiffException;
import io.tablediff.model.Limits;
import io.tablediff.model.Side;
import io.tablediff.sql.Column;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Cursor;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import java.util.List;
import java.util.stream.Stream;

/** Opens cursors whose memory is bounded by bytes, although drivers count rows. */
public final class BoundedReads {
    private static final int FETCH_BYTES = 8 << 20;
    private static final int MOST_ROWS_PER_FETCH = 5_000;
    private static final int SMALL_VALUE_BYTES = 40;

    private BoundedReads() {}

    /** An aggregate, such as MAX, of the bytes that each row holds in those of the columns that can be large. */
    public static long measure(Session session, String aggregate, List<Column> columns, Sql from) {
        List<String> sizes = columns.stream()
                .flatMap(column -> Stream.ofNullable(column.type().size())
                        .map(size -> "COALESCE(" + size.apply(column.quoted()) + ", 0)"))
                .toList();
        return sizes.isEmpty()
                ? 0
                : session.queryLong(Sql.of("SELECT " + aggregate + "(", Sql.join(" + ", sizes), ")", from));
    }

    /** Selects the columns; the SQL starts at FROM. Where values can be large, the largest row is measured first. */
    public static Cursor open(Sessions sessions, Side side, List<Column> columns, Sql from) {
        return open(sessions, side, columns, from, "");
    }

    /** The ORDER BY clause comes apart, since the measuring query must not have it. */
    public static Cursor open(Sessions sessions, Side side, List<Column> columns, Sql from, String orderBy) {
        Session session = sessions.on(side);

        long rowBytes = 0;
        for (Column column : columns) {
            ColumnType type = column.type();

            rowBytes += SMALL_VALUE_BYTES
                    + (type.size() != null || type.length() == ColumnType.UNBOUNDED ? 0 : type.length());
        }
        long largest = measure(session, "MAX", columns, from);
        if (largest > Limits.ROW_BYTES) {
            throw new DiffException("The " + side + " has a row of " + largest + " bytes, above the limit of "
                    + (Limits.ROW_BYTES >> 20) + " MB; exclude its large column");
        }
        if (largest > Limits.LARGE_ROW_BYTES) {
            sessions.admitLargeRows();
        }
        return session.open(
                columns,
                Sql.of(from, orderBy),
                Math.clamp(FETCH_BYTES / (rowBytes + largest), 1, MOST_ROWS_PER_FETCH),
                0);
    }
}
