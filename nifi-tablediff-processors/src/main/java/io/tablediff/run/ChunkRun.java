package io.tablediff.run;

import static java.util.Objects.requireNonNull;

import io.tablediff.sql.KeyRange;
import org.jspecify.annotations.Nullable;

/** A chunk that is on its way, with enough to issue it again. */
@Stored
final class ChunkRun {
    ChunkState state = ChunkState.ISSUED;
    int attempt;
    KeyRange range = KeyRange.ALL;

    @Nullable
    Integer partition;

    /** Whether it reads rows again that other chunks have counted, to recover their fixes. */
    boolean sweep;

    /** The chunk's own differences. Null until its rows are in the table's totals. */
    @Nullable
    FixAccount account;

    long unstable;

    /** Whether version 1 counted it. That kept no count for each chunk, so its rows are among the table's parked ones. */
    boolean pooled;

    FixAccount account() {
        return requireNonNull(account);
    }
}
