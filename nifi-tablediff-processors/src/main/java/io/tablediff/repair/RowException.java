package io.tablediff.repair;

import io.tablediff.model.DiffException;

/** A write that the database would take, but that must not stand. */
final class RowException extends DiffException {
    private static final long serialVersionUID = 1L;

    private final Reach reach;

    enum Reach {
        /** The row fails. */
        ROW,
        /** Another fix may remove the obstacle. */
        CONFLICT,
        /** No row of the table may be written. */
        TABLE
    }

    RowException(String message) {
        this(message, Reach.ROW);
    }

    RowException(String message, Reach reach) {
        super(message);
        this.reach = reach;
    }

    Reach reach() {
        return reach;
    }
}
