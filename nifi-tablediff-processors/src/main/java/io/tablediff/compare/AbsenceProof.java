package io.tablediff.compare;

import com.google.common.collect.Iterables;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Row;
import io.tablediff.rows.Keys;
import io.tablediff.rows.RowSource;
import io.tablediff.sql.Column;
import io.tablediff.sql.KeyRange;
import io.tablediff.sql.Projection;
import io.tablediff.sql.RowStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Tells a row that was deleted from one that a lookup merely fails to find. {@code WHERE key = ?} can miss the very value
 * that was just read: SQL Server widens a datetime of .003 to .0033333, and Oracle compares a CHAR with its padding.
 *
 * <p>The proof reads keys by a scan, which binds no value. If the key's types are known to bind exactly, it is enough that
 * a sample of the keys find themselves. Otherwise all keys are read, and the missing ones must not be among them.
 */
final class AbsenceProof {
    private static final int SAMPLED_KEYS = 200;

    private final List<Column> columns;
    private final boolean unique;
    private final boolean sampleSuffices;
    private volatile boolean sampleFoundItself;

    /** @param unique whether a constraint holds the columns, which also shows that their values are short */
    AbsenceProof(List<Column> columns, boolean unique) {
        this.columns = columns;
        this.unique = unique;
        this.sampleSuffices =
                columns.stream().allMatch(column -> column.type().bindsExactly() && (unique || column.size() == null));
    }

    /** False if these values, which a lookup did not find, may belong to rows that are still there. */
    boolean holds(Sessions sessions, RowSource rows, Set<Row> missing) {
        if (missing.isEmpty() || columns.isEmpty() || sampleFoundItself) {
            return true;
        }
        Set<Row> present = sampleSuffices ? sample(sessions, rows) : scanFor(sessions, rows, missing);
        Set<Row> lost = notFound(sessions, rows, present);
        sampleFoundItself = sampleSuffices && !present.isEmpty() && lost.isEmpty();
        // A row that was there before a lookup and is there after it was missed. Any other was deleted in between.
        return lost.isEmpty() || scanFor(sessions, rows, lost).isEmpty();
    }

    private Set<Row> sample(Sessions sessions, RowSource rows) {
        Set<Row> sample = new HashSet<>();
        try (RowStream<Row> keys = rows.keys(sessions, columns, SAMPLED_KEYS)) {
            keys.forEach(sample::add);
        }
        return sample;
    }

    private Set<Row> scanFor(Sessions sessions, RowSource rows, Set<Row> values) {
        Set<Row> present = new HashSet<>();
        try (RowStream<Row> keys = rows.scan(sessions, Projection.of(columns), List.of(KeyRange.ALL))) {
            keys.forEach(key -> {
                if (values.contains(key)) {
                    present.add(key);
                }
            });
        }
        return present;
    }

    private Set<Row> notFound(Sessions sessions, RowSource rows, Set<Row> values) {
        Set<Row> lost = new HashSet<>(values);
        for (List<Row> batch : Iterables.partition(values, rows.keysPerLookup(columns.size()))) {
            try (RowStream<Row> found =
                    rows.lookup(sessions, Projection.of(columns), new Keys(columns, batch, unique))) {
                found.forEach(lost::remove);
            }
        }
        return lost;
    }
}
