package io.tablediff.sql;

/** What a borrowed connection is for. */
public enum Access {
    READ,
    WRITE,
    /** Writes that stay out of the replication stream. */
    WRITE_LOCALLY
}
