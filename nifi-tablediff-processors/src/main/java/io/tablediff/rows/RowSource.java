package io.tablediff.rows;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Row;
import io.tablediff.sql.Column;
import io.tablediff.sql.Digests;
import io.tablediff.sql.KeyRange;
import io.tablediff.sql.Projection;
import io.tablediff.sql.RowStream;
import io.tablediff.sql.Sql;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one side. Comparing asks all its questions of this, and never learns where the rows are kept. Values and
 * bounds are spelled as this side spells them.
 */
public interface RowSource {
    /** Only the rows that also meet the condition, which may be empty. */
    RowSource where(Sql condition);

    /** The same rows, with ranges over these columns. The index begins with them; it is null if there are none. */
    RowSource rangedBy(List<Column> columns, @Nullable String index);

    /** The count and digest of each range, in order, worked out inside the database. */
    List<Checksum> checksums(Sessions sessions, Digests.Recipe recipe, List<KeyRange> ranges);

    /** How many ranges one scan can take. */
    int rangesPerScan();

    /** The rows in any of the ranges, in any order, in memory that is bounded by bytes. */
    <T> RowStream<T> scan(Sessions sessions, Projection<T> projection, List<KeyRange> ranges);

    /** As {@link #scan}, in the order of the range columns. That only saves work: no answer may rest on it. */
    <T> RowStream<T> scanInOrder(Sessions sessions, Projection<T> projection, List<KeyRange> ranges);

    /**
     * Columns that are known to be short, such as a key, in the order of the range columns.
     *
     * @param limit zero for all rows
     */
    RowStream<Row> keys(Sessions sessions, List<Column> columns, int limit);

    /** How many keys of this many columns one lookup can take. */
    int keysPerLookup(int columns);

    /** The rows with these keys, and perhaps others that a collation confuses with them. Memory is bounded by bytes. */
    <T> RowStream<T> lookup(Sessions sessions, Projection<T> projection, Keys keys);

    /** Up to so many bounds in the range, in ascending order, about a stride of rows apart. None holds a NULL. */
    List<Row> sample(Sessions sessions, KeyRange range, long stride, int count);

    /** The lowest and highest value of the first range column, which holds whole numbers. Empty without rows. */
    Optional<Span> span(Sessions sessions);

    /** Stops at the limit, so that a small number does not cost a scan. */
    long countUpTo(Sessions sessions, int limit);

    /** How many values of these columns occur in several rows, as far as the database can tell values apart. */
    long countRepeated(Sessions sessions, List<Column> columns);

    /** Some of those values. */
    List<Row> repeated(Sessions sessions, List<Column> columns, int limit);

    /** Counts the rows that the conditions do not take exactly once. */
    Coverage coverage(Sessions sessions, List<Sql> conditions);

    /** Whole numbers from the lowest up to and including the highest. */
    record Span(BigInteger lowest, BigInteger highest) {
        public BigInteger size() {
            return highest.subtract(lowest).add(BigInteger.ONE);
        }
    }

    /** How many rows meet none of some conditions, and how many meet several. */
    record Coverage(long leftOut, long overlapping) {}
}
