package io.tablediff.model;

/** Every stated limit. Past one, the work is refused with a message. */
public final class Limits {
    /** The values of one row together, as the database measures them. */
    public static final int ROW_BYTES = 64 << 20;

    /** One line of a diff file: two rows, in hex at worst. */
    public static final int RECORD_BYTES = 4 * ROW_BYTES + (1 << 20);

    /** Rows above this size are handled by one thread at a time. */
    public static final int LARGE_ROW_BYTES = 1 << 20;

    public static final int JSON_DEPTH = 1_000;
    public static final int JSON_NUMBER_DIGITS = 150_000;
    public static final int CHUNKS_PER_TABLE = 10_000;
    public static final int TABLES_PER_RUN = 10_000;

    private Limits() {}
}
