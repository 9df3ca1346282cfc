package io.tablediff.model;

import com.fasterxml.jackson.annotation.JsonValue;

/** How a repair ends for one diff record. */
public enum Outcome {
    // Worst first: where a replay reports more rows than were found, the bad news is kept.
    FAILED("failed"),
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
