package io.tablediff.dialect.postgresql;

import io.tablediff.dialect.generic.GenericTypes;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Sql;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The base types in a column that an extension or a user added to the server. Such a type may print less than it stores:
 * PostGIS's box2d prints 15 of its 17 digits, and seg 6 of its 9. So its text alone does not prove two values equal.
 *
 * @param names also those inside the column's domain, array, range or row type
 * @param send the function that gives the binary form of the column's own type; null if it has none
 */
record AddedTypes(List<String> names, @Nullable String send) {
    /** Their text is known to hold the whole value. */
    private static final Set<String> LOSSLESS = Set.of(
            "citext",
            "cube",
            "ean13",
            "geography",
            "geometry",
            "halfvec",
            "hstore",
            "isbn",
            "isbn13",
            "ismn",
            "ismn13",
            "issn",
            "issn13",
            "lquery",
            "ltree",
            "ltxtquery",
            "raster",
            "sparsevec",
            "upc",
            "vector");

    private static final String STORED_AS = " stored as ";
    private static final Pattern WITH_BYTES = Pattern.compile(STORED_AS + "\\p{XDigit}*\\z");

    boolean printWholeValues() {
        return LOSSLESS.containsAll(names);
    }

    /**
     * A value is its text if reading that text gives the same bytes. Otherwise its bytes follow, as in {@code 1.5 stored
     * as 3ff8000000000001}, and no repair can write it.
     *
     * <p>The type is refused if it has no binary form, or lies inside an array or row: their binary form holds the ids of
     * types, which differ between databases.
     *
     * @param cast the column's type, as a cast names it
     * @param asText the type as it would be if its text were known to be lossless
     */
    ColumnType.Builder checkedByBytes(String declared, String name, String cast, ColumnType.Builder asText) {
        if (send == null || !names.equals(List.of(name))) {
            ColumnType refused = GenericTypes.refused(declared).build();
            return GenericTypes.refused(declared)
                    .printer((column, peer) -> refused.select().apply(column));
        }
        UnaryOperator<String> exact = column -> {
            String bytes = send + "(" + column + ")";
            String reread = send + "(CAST(" + column + "::text AS " + cast + "))";
            return "(" + column + "::text || CASE WHEN " + bytes + " = " + reread + " THEN '' ELSE '" + STORED_AS
                    + "' || encode(" + bytes + ", 'hex') END)";
        };
        return asText.select(exact)
                .printer((column, peer) -> exact.apply(column))
                .exactMatch((column, value) -> Sql.of(exact.apply(column), " COLLATE \"C\" = ", Sql.value(value)))
                .accepts(value -> !WITH_BYTES.matcher(value).find());
    }
}
