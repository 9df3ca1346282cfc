package io.tablediff.checksum;

import io.tablediff.sql.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * What checksums say about a range.
 *
 * @param matchedRows rows on each side in the parts that are proven equal
 * @param suspects the other parts, in order
 */
public record ChecksumResult(long matchedRows, List<Suspect> suspects) {
    /**
     * A part that is not proven equal.
     *
     * @param rows the larger of its two row counts if more checksums could narrow it down, else zero
     */
    public record Suspect(KeyRange range, long rows) {}

    public static ChecksumResult unchecked(KeyRange range) {
        return new ChecksumResult(0, List.of(new Suspect(range, 0)));
    }

    /** For reading: no suspect is to be narrowed any more. */
    ChecksumResult withNeighboursJoined() {
        List<Suspect> joined = new ArrayList<>();
        for (Suspect suspect : suspects) {
            KeyRange range = suspect.range();
            boolean adjacent =
                    !joined.isEmpty() && Objects.equals(joined.getLast().range().upTo(), range.after());
            joined.add(new Suspect(
                    adjacent ? new KeyRange(joined.removeLast().range().after(), range.upTo()) : range, 0));
        }
        return new ChecksumResult(matchedRows, joined);
    }
}
