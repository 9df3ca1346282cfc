package io.tablediff.engine;

import io.tablediff.model.DiffException;

/** Words an error for the operator. */
public final class Failures {
    private Failures() {}

    public static String describe(String table, Throwable error) {
        return "Table " + table + ": " + describe(error);
    }

    /** An error that is not ours is named with its class, as its message alone may say little. */
    public static String describe(Throwable error) {
        return error instanceof DiffException ? String.valueOf(error.getMessage()) : error.toString();
    }
}
