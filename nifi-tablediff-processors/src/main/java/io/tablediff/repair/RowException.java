package io.tablediff.repair;

import io.tablediff.model.DiffException;

/** A write that the database would take, but that must not stand. */
final class RowException extends DiffException {
    private static final long serialVersionUID = 1L;

    private final boolean conflict;

    /** A conflict is an obstacle that another fix may remove. */
    RowException(String message, boolean conflict) {
        super(message);
        this.conflict = conflict;
    }

    boolean isConflict() {
        return conflict;
    }
}
