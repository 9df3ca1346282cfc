package io.tablediff.run;

import io.tablediff.sql.KeyRange;
import org.jspecify.annotations.Nullable;

/** The checkpoint's entry for a chunk that is on its way, with enough to issue it again. */
@Stored
final class OpenChunk {
    int table;
    int chunk;
    int attempt;
    KeyRange range = KeyRange.ALL;

    @Nullable
    Integer partition;

    boolean sweep;

    /** Whether its rows and differences are in the table's totals. */
    boolean counted;

    /** Whether its fixes were sent to be applied. */
    boolean repairing;

    /** Whether it waits for a worker to take it up again. */
    boolean lost;
}
