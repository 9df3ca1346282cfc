package io.tablediff.run;

import io.tablediff.sql.KeyRange;
import org.jspecify.annotations.Nullable;

/** The range from one chunk to another. Chunk numbers rise with the keys, so no keys need be compared. */
record Span(int lowest, int highest, KeyRange range) {
    static final Span ALL = new Span(0, Integer.MAX_VALUE, KeyRange.ALL);

    static Span including(@Nullable Span span, int chunk, KeyRange range) {
        if (span == null) {
            return new Span(chunk, chunk, range);
        }
        return new Span(
                Math.min(span.lowest, chunk),
                Math.max(span.highest, chunk),
                new KeyRange(
                        (chunk < span.lowest ? range : span.range).after(),
                        (chunk > span.highest ? range : span.range).upTo()));
    }
}
