package io.tablediff.run;

/** The life of a table in a run. A further round or a sweep takes it back to an earlier state. */
public enum TableState {
    /** More chunks are to be cut. */
    PLANNING,

    /** All chunks are cut, and some are still to be compared. */
    COMPARING,

    /** All rows are compared, and some fixes have no outcome yet. */
    REPAIRING,

    /** No difference is left. It remains to show that no side was emptied meanwhile. */
    CONFIRMING,
    DONE
}
