package io.tablediff.sql;

import io.tablediff.model.Side;
import java.util.List;
import java.util.Optional;

/** Writes the statements that count and hash ranges inside one engine. */
public interface Digests {
    /**
     * One column of the hashed rows.
     *
     * @param text the type's printed form
     * @param free whether that text can hold any character, separators included
     * @param large whether it can be long enough to be worth a digest of its own
     * @param nullable on either side
     * @param integers whether both sides hold whole numbers of at most 64 bits
     */
    record Field(Column column, String text, boolean free, boolean large, boolean nullable, boolean integers) {
        /** Longer text is replaced by its SHA-256 in the shared encoding. */
        public static final int LONGEST_INLINE = 1_024;
    }

    /**
     * A request for one result row a range: its position in the list, its row count, and a digest that is NULL if unknown.
     *
     * @param order the columns that put rows in the same order on both sides, as far as any do
     */
    record Request(Scan scan, List<Field> fields, List<Column> order, List<KeyRange> ranges) {}

    /** Engines of one family print values alike. */
    String family();

    /**
     * The encoding that all engines share: the hex SHA-256 of the rows in order, joined by semicolons. A row is its
     * fields joined by commas, NULL being empty, and free text follows its byte length and a comma.
     */
    Sql shared(Request request, Side side);

    /** A faster checksum for two engines of this family, independent of row order. */
    default Optional<Sql> own(Request request, long salt) {
        return Optional.empty();
    }
}
