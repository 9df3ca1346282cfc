package io.tablediff.model;

/** What a column holds, which fixes how its values are spelled in rows and diff records. */
public enum ValueKind {
    /** {@code true} or {@code false}. */
    BOOLEAN,
    /** Plain decimal, or {@code NaN}, {@code Infinity}, {@code -Infinity}. */
    NUMBER,
    /** The shortest plain decimal that gives back the 32-bit value. */
    FLOAT,
    /** The shortest plain decimal that gives back the 64-bit value. */
    DOUBLE,
    /** A fixed number of binary digits. */
    BITS,
    /** Without {@code CHAR} padding. */
    TEXT,
    /** Members joined by commas, in any order. */
    SET,
    /** Lower-case hex. */
    BINARY,
    UUID,
    JSON,
    /** {@code 2030-01-31} */
    DATE,
    /** {@code 23:59:00.5}, without trailing zeros. */
    TIME,
    /** {@code 2030-01-31T23:59:00.5} */
    TIMESTAMP,
    /** {@code 2030-01-31T23:59:00.5Z}, always in UTC. */
    INSTANT,
    /** The engine's own lossless text, for arrays, intervals, ranges, geometry and the like. */
    OTHER;

    public boolean isNumeric() {
        return this == BOOLEAN || this == NUMBER || this == BITS || isFloating();
    }

    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    public boolean isTimestamp() {
        return this == TIMESTAMP || this == INSTANT;
    }
}
