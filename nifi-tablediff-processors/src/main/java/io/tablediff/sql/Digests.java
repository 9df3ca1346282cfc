package io.tablediff.sql;

import io.tablediff.model.Side;
import io.tablediff.model.ValueKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the statements that count and hash ranges inside one engine. */
public interface Digests {
    /** How a column goes into the shared encoding. */
    enum Shape {
        /** As it is, since it holds no separator. */
        FIXED,
        /** Short, but free to hold a separator, so it follows its length in bytes: {@code 3,a,b}. */
        SHORT,
        /** The same, and known to be valid UTF-8 on both sides. */
        SHORT_TEXT,
        /** Follows its length, and is replaced by its SHA-256 if it is long. */
        LONG_TEXT,
        /** Always as its SHA-256, since printing it once more to learn its length would cost more than hashing it. */
        DIGEST
    }

    /**
     * One column of the hashed rows. Any value may be NULL, whatever the column declares.
     *
     * @param text the type's printed form
     * @param storedAs the kind that both sides store alike, if any. A number counts only if it is whole and within 64 bits
     * @param sameEncoding whether equal text has equal bytes in the two databases
     */
    record Field(
            Column column,
            String text,
            Shape shape,
            @Nullable ValueKind storedAs,
            boolean sameEncoding) {
        /** Longer text is replaced by its SHA-256 in the shared encoding. */
        public static final int LONGEST_INLINE = 1_024;

        /** What the field adds to a row. A NULL drops out of the joined row, so a marker ends each field. */
        public static List<String> marked(List<String> value, String marker) {
            return Stream.concat(value.stream(), Stream.of(marker)).toList();
        }
    }

    /**
     * A request for one result row a range: its position in the list, its row count, and a digest that is NULL if unknown.
     *
     * @param order the columns that put rows in the same order on both sides, as far as any do
     * @param sameFamily whether the other side's digests are written by the same class
     */
    record Request(Scan scan, List<Field> fields, List<Column> order, List<KeyRange> ranges, boolean sameFamily) {}

    /**
     * How one side's rows are hashed, wherever they are kept. Its other parts are those of a {@link Request}.
     *
     * @param salt for {@link Typed} hashes; null for the shared encoding
     */
    record Recipe(
            List<Field> fields,
            List<Column> order,
            boolean sameFamily,
            @Nullable Long salt) {}

    /** Engines of one family print values alike. */
    String family();

    /**
     * The encoding that all engines share: the hex SHA-256 of the rows in order, joined by semicolons. A row is its
     * fields joined by commas. Free text follows its byte length, NULL is left out, and an empty field follows each
     * column. A family may use a shorter encoding among its own engines.
     */
    Sql shared(Request request, Side side);

    /** The expression for one row in the shared encoding, or for its SHA-256. */
    String sharedRow(List<Field> fields, boolean sameFamily, Side side, boolean hashed);

    /** Empty unless two engines of this family have a faster way. */
    default Optional<Typed> typed() {
        return Optional.empty();
    }

    /** Salted 64-bit hashes of typed values. */
    interface Typed {
        /** As {@link Digests#shared}, but independent of row order. */
        Sql ranges(Request request, long salt);

        /** The expression for one row. */
        String row(List<Field> fields, long salt);
    }
}
