package io.tablediff.sql;

import org.jspecify.annotations.Nullable;

/** What a query can select: a {@link Column}, or a {@link Computed} value. */
public interface Selectable {
    Sql expression();

    ColumnType.Reader reader();

    /** The most characters or bytes of a value, or zero if {@link #size} must tell or if its values are short. */
    long longest();

    /** The expression for a value's bytes; null unless values can be large. */
    @Nullable
    String size();
}
