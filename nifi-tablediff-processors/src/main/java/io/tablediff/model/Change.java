package io.tablediff.model;

import com.google.common.base.Ascii;
import org.jspecify.annotations.Nullable;

/** Who last changed a row and when, as the history table says. */
public record Change(@Nullable String author, @Nullable String time) {
    private static final int LONGEST_AUTHOR = 100;

    public String describe() {
        return (author == null ? "unknown" : Ascii.truncate(author, LONGEST_AUTHOR, "..."))
                + (time == null ? "" : " at " + time);
    }
}
