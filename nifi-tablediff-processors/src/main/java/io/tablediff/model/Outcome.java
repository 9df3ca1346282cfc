package io.tablediff.model;

import com.fasterxml.jackson.annotation.JsonValue;

/** How a repair ends for one diff record. */
public enum Outcome {
    FAILED("failed"),

    /** The run or its table was given up before the row's turn came. */
    UNFINISHED("unfinished"),
    POLICY("policy"),
    CHANGED_SINCE("changedSince"),
    DRY_RUN("dryRun"),
    APPLIED("applied"),
    ALREADY_RIGHT("alreadyRight");

    private final String label;

    Outcome(String label) {
        this.label = label;
    }

    @JsonValue
    public String label() {
        return label;
    }
}
