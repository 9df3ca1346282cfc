package io.tablediff.sql;

/** A rule of the database that a repair lifts for some statements of its own transaction. */
public enum Relaxation {
    /** Deferrable constraints are checked later. */
    DEFERRED_CONSTRAINTS,
    /** Triggers and rules do not fire. Foreign keys are then not checked either. */
    SUSPENDED_TRIGGERS,
    UNCHECKED_REFERENCES,
    /** The value that stands for a wrong one can be stored; see {@link Writes#isErrorValue}. */
    ERROR_VALUES;

    /** The statements that lift a rule and bring it back. */
    public record Switch(String on, String off) {}
}
