package io.tablediff.connection;

import io.tablediff.model.DiffException;
import io.tablediff.model.Limits;
import io.tablediff.model.Side;
import io.tablediff.model.TooLargeException;
import io.tablediff.sql.Computed;
import io.tablediff.sql.Cursor;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Projection;
import io.tablediff.sql.RowStream;
import io.tablediff.sql.Selectable;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads rows in memory that is bounded by bytes, although drivers count rows. The SQL that its methods take starts at FROM.
 *
 * @param admitLargeRows is called before a row above {@link Limits#LARGE_ROW_BYTES} is read
 */
public record BoundedReads(Session session, Runnable admitLargeRows) {
    private static final int FETCH_BYTES = 8 << 20;
    private static final int MOST_ROWS_PER_FETCH = 5_000;
    private static final int SMALL_VALUE_BYTES = 40;

    /** What a read of few rows may hold without measuring them first. */
    private static final int UNMEASURED_BYTES = 16 << 20;

    private static final int FEWEST_ROWS_PER_FETCH = 100;

    public static BoundedReads of(Sessions sessions, Side side) {
        return new BoundedReads(sessions.on(side), sessions::admitLargeRows);
    }

    /** An aggregate, such as MAX, of the bytes that each row holds in those of the columns that can be large. */
    public static long measure(Session session, String aggregate, List<? extends Selectable> columns, Sql from) {
        List<String> sizes =
                sizes(columns).map(size -> "COALESCE(" + size + ", 0)").toList();
        return sizes.isEmpty()
                ? 0
                : session.queryLong(Sql.of("SELECT " + aggregate + "(", Sql.join(" + ", sizes), ")", from));
    }

    /**
     * Streams any number of rows. Where values can be large, the largest row is measured first.
     *
     * @param suffix an ORDER BY or a lock clause, which the measuring query must not have
     */
    public <T> RowStream<T> many(Projection<T> projection, Sql from, String suffix) {
        List<? extends Selectable> columns = projection.selected();
        long largest = measure(session, "MAX", columns, from);
        if (largest > Limits.ROW_BYTES) {
            throw new TooLargeException("The " + session.side() + " has a row of " + largest
                    + " bytes, above the limit of " + (Limits.ROW_BYTES >> 20) + " MB; exclude its large column");
        }
        if (largest > Limits.LARGE_ROW_BYTES) {
            admitLargeRows.run();
        }
        int fetchRows = Math.clamp(FETCH_BYTES / (smallBytes(columns) + largest), 1, MOST_ROWS_PER_FETCH);
        return projection.over(session.open(columns, Sql.of(from, suffix), fetchRows, 0));
    }

    /**
     * As {@link #many}, but in one statement as long as the rows turn out few and small, as those of a lookup nearly always do.
     *
     * @param expected about how many rows there are
     * @param atMost whether there cannot be more
     */
    public <T> RowStream<T> few(Projection<T> projection, Sql from, String suffix, int expected, boolean atMost) {
        List<? extends Selectable> columns = projection.selected();
        int rows = Math.max(expected, FEWEST_ROWS_PER_FETCH);
        if (smallBytes(columns) * rows > UNMEASURED_BYTES) {
            return many(projection, from, suffix);
        }
        // Streaming costs Connector/J two more statements, so rows that are known to be few come all at once.
        int fetchRows = atMost ? 0 : rows + 1;
        Sql whole = Sql.of(from, suffix);
        long largeColumns = sizes(columns).count();
        return largeColumns == 0
                ? projection.over(session.open(columns, whole, fetchRows, 0))
                : readIfSmall(projection, whole, fetchRows, UNMEASURED_BYTES / rows / largeColumns)
                        .map(RowStream::of)
                        .orElseGet(() -> many(projection, from, suffix));
    }

    /**
     * Empty if the rows are more than one fetch, or if a value is too large. The database withholds that, and says so:
     *
     * <pre>
     * SELECT id, CASE WHEN octet_length(body) &lt;= 16777 THEN body END,
     *     CASE WHEN octet_length(body) &gt; 16777 THEN 1 ELSE 0 END FROM ...</pre>
     */
    private <T> Optional<List<T>> readIfSmall(Projection<T> projection, Sql from, int fetchRows, long valueBytes) {
        List<Selectable> guarded = new ArrayList<>();
        for (Selectable column : projection.selected()) {
            Sql ifSmall =
                    Sql.of("CASE WHEN " + column.size() + " <= " + valueBytes + " THEN ", column.expression(), " END");
            guarded.add(column.size() == null ? column : new Computed(ifSmall, column.reader(), valueBytes));
        }
        guarded.add(Computed.flag(Sql.join(
                " OR ",
                sizes(projection.selected())
                        .map(size -> size + " > " + valueBytes)
                        .toList())));
        List<T> rows = new ArrayList<>();
        long mostRows = fetchRows == 0 ? Long.MAX_VALUE : fetchRows;
        try (Cursor cursor = session.open(guarded, from, fetchRows, 0)) {
            while (cursor.skip()) {
                rows.add(projection.mapper().apply(cursor));
                if ("1".equals(cursor.value(guarded.size() - 1)) || rows.size() > mostRows) {
                    return Optional.empty();
                }
            }
        } catch (DatabaseException e) {
            throw e;
        } catch (DiffException unreadable) {
            // Read plainly, the value fails again, with the name of its column.
            return Optional.empty();
        }
        return Optional.of(rows);
    }

    private static Stream<String> sizes(List<? extends Selectable> columns) {
        return columns.stream().flatMap(column -> Stream.ofNullable(column.size()));
    }

    /** The most that a row holds beside its large values. */
    private static long smallBytes(List<? extends Selectable> columns) {
        return columns.stream()
                .mapToLong(column -> SMALL_VALUE_BYTES + column.longest())
                .sum();
    }
}
