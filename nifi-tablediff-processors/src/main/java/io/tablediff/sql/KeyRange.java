package io.tablediff.sql;

import io.tablediff.model.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows above {@code after}, up to and including {@code upTo}. A missing bound is open; NULLs count as lowest. */
public record KeyRange(@Nullable Row after, @Nullable Row upTo) {
    public static final KeyRange ALL = new KeyRange(null, null);

    /** Cuts at ascending bounds inside this range. */
    public List<KeyRange> split(List<Row> bounds) {
        List<KeyRange> parts = new ArrayList<>();
        Row lower = after;
        for (Row bound : bounds) {
            parts.add(new KeyRange(lower, bound));
            lower = bound;
        }
        parts.add(new KeyRange(lower, upTo));
        return parts;
    }

    /** How many leading columns are the same in both bounds, not counting the last. */
    public int sharedPrefix() {
        int shared = 0;
        while (after != null
                && upTo != null
                && shared < after.size() - 1
                && Objects.equals(after.get(shared), upTo.get(shared))) {
            shared++;
        }
        return shared;
    }

    @Override
    public String toString() {
        return "after " + (after == null ? "the start" : after) + " up to " + (upTo == null ? "the end" : upTo);
    }
}
