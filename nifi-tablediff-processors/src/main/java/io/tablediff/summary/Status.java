package io.tablediff.summary;

import com.fasterxml.jackson.annotation.JsonValue;

/** The verdict on a table, or the worst of them for a run. The best comes first. */
public enum Status {
    /** Every selected row and column was compared, and none differs. */
    EQUAL("equal"),

    /** None of the rows that had changed differs. The other rows were not looked at. */
    UP_TO_DATE("upToDate"),

    /** Each difference was seen to be right afterwards. */
    REPAIRED("repaired"),
    DIFFERENT("different"),
    INCOMPLETE("incomplete"),
    FAILED("failed");

    private final String label;

    Status(String label) {
        this.label = label;
    }

    @JsonValue
    public String label() {
        return label;
    }

    /** Whether no difference is left, as far as the run looked. */
    public boolean isClean() {
        return compareTo(REPAIRED) <= 0;
    }

    public Status orWorse(Status other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
