package io.tablediff.repair;

import io.tablediff.model.Outcome;
import java.util.Optional;
import java.util.stream.Stream;

/** Why a row that was looked at needed no write. */
enum Skip {
    ALREADY_RIGHT(Outcome.ALREADY_RIGHT, "The row is right already"),
    CHANGED_SINCE(Outcome.CHANGED_SINCE, "The row has changed since it was compared"),
    DRY_RUN(Outcome.DRY_RUN, "Dry Run is on");

    private final Outcome outcome;
    private final String reason;

    Skip(Outcome outcome, String reason) {
        this.outcome = outcome;
        this.reason = reason;
    }

    static Skip of(Outcome outcome) {
        return valueOf(outcome.name());
    }

    /** For a fix that was put back with {@link #reason}. */
    static Optional<Skip> behind(Fix fix) {
        return Stream.of(values())
                .filter(skip -> skip.reason.equals(fix.reason()))
                .findFirst();
    }

    String reason() {
        return reason;
    }

    void report(Fix fix, RepairLog log) {
        log.unapplied(fix, outcome, reason);
    }
}
