package io.tablediff.sql;

import java.util.List;
import java.util.stream.Stream;

/**
 * An index of a table.
 *
 * @param plain whether it sorts all rows by exactly these columns: not partial, hashed, or over prefixes or expressions
 * @param distinctValues the statistics' estimate for its first column, or zero
 */
public record Index(
        String name, List<String> columns, boolean primary, boolean unique, boolean plain, long distinctValues) {
    /** For catalogs that list an index one column at a time. */
    public Index followedBy(Index next) {
        return new Index(
                name,
                Stream.concat(columns.stream(), next.columns.stream()).toList(),
                primary,
                unique,
                plain && next.plain,
                distinctValues);
    }
}
