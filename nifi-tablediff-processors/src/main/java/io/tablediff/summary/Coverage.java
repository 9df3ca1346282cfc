package io.tablediff.summary;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Ascii;

/** Which rows a verdict is about. The widest comes first. */
public enum Coverage {
    FULL,

    /** Those that pass the Row Filter. */
    FILTERED,

    /** Those that changed since an earlier run. */
    INCREMENTAL,

    /** Those that were compared before the run stopped, so every count is a lower bound. */
    PARTIAL,
    NONE;

    @JsonValue
    public String label() {
        return Ascii.toLowerCase(name());
    }

    /** The coverage of two tables together. */
    public Coverage and(Coverage other) {
        Coverage narrower = compareTo(other) >= 0 ? this : other;
        return narrower == NONE && this != other ? PARTIAL : narrower;
    }

    @Override
    public String toString() {
        return label();
    }
}
