package io.tablediff.sql;

/** What a borrowed connection is for. */
public enum Access {
    READ,
    /** Reads while rows are locked on the other side, and so gives up soon if it meets a lock. */
    READ_BRIEFLY,
    WRITE,
    /** Writes that stay out of the replication stream. */
    WRITE_LOCALLY;

    public boolean writes() {
        return this == WRITE || this == WRITE_LOCALLY;
    }
}
