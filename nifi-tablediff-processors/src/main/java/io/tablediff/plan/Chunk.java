package io.tablediff.plan;

import io.tablediff.model.Row;
import io.tablediff.settings.Comparison;
import io.tablediff.sql.KeyRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A range of one table, with all that a node needs to work on it.
 *
 * @param databases the fingerprint of the two databases that the run is about
 * @param partition which of the user's partition conditions applies, if any
 * @param splits bounds that cut the range into parts; null if still to be found
 * @param sweep whether the range is read again only to recover fixes, so that its rows and differences are not counted
 * @param window null unless only the rows that have changed are compared
 */
public record Chunk(
        ChunkId id,
        String databases,
        Comparison comparison,
        TablePair table,
        Layout layout,
        KeyRange range,
        @Nullable Integer partition,
        @Nullable List<Row> splits,
        boolean sweep,
        @Nullable ChangeWindow window) {
    /** The same attempt, narrowed to a part of its range. */
    public Chunk within(KeyRange part) {
        return new Chunk(id, databases, comparison, table, layout, part, partition, null, sweep, window);
    }
}
