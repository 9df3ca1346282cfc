package io.tablediff.run;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Ascii;

/** The verdict on a table, or the worst of them for a run. */
public enum Status {
    EQUAL,
    REPAIRED,
    DIFFERENT,
    INCOMPLETE,
    FAILED;

    @JsonValue
    public String label() {
        return Ascii.toLowerCase(name());
    }
}
