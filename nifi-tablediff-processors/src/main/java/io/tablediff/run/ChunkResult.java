package io.tablediff.run;

import io.tablediff.model.Both;
import io.tablediff.model.Counts;

/**
 * What one comparison of a chunk found.
 *
 * @param capped whether it stopped at Max Differences, so that the chunk may hold more
 * @param unstable rows that differed anew at every look; they are not in {@code found}
 */
public record ChunkResult(Both<Long> rows, Counts found, boolean capped, long unstable) {
    public static ChunkResult equal(long rows) {
        return new ChunkResult(new Both<>(rows, rows), Counts.NONE, false, 0);
    }
}
