package io.tablediff.checksum;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablediff.sql.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What checksums say about a range. It is stored in chunk FlowFiles.
 *
 * @param matchedRows rows on each side in the parts that are proven equal
 * @param suspects the other parts, in order
 */
public record ChecksumResult(long matchedRows, List<Suspect> suspects) {
    /**
     * A part that is not proven equal.
     *
     * @param rows the larger of its two row counts, as far as they are known
     * @param narrowable whether more checksums could prove most of it equal
     */
    public record Suspect(KeyRange range, long rows, boolean narrowable) {
        /** Release 0.1.0 stored no rows for a part that was not narrowable, and nothing else. */
        @JsonCreator
        static Suspect stored(
                @JsonProperty("range") KeyRange range,
                @JsonProperty("rows") long rows,
                @JsonProperty("narrowable") @Nullable Boolean narrowable) {
            return new Suspect(range, rows, narrowable != null ? narrowable : rows > 0);
        }
    }

    /** The whole range is to be read. */
    public static ChecksumResult unchecked(KeyRange range) {
        return new ChecksumResult(0, List.of(new Suspect(range, 0, false)));
    }

    /** The ranges of the suspects, with neighbours joined. */
    public List<KeyRange> suspectRanges() {
        List<KeyRange> joined = new ArrayList<>();
        for (Suspect suspect : suspects) {
            KeyRange range = suspect.range();
            boolean adjacent =
                    !joined.isEmpty() && Objects.equals(joined.getLast().upTo(), range.after());
            joined.add(adjacent ? new KeyRange(joined.removeLast().after(), range.upTo()) : range);
        }
        return joined;
    }
}
