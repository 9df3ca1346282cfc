package io.tablediff.dialect.postgresql;

import com.google.common.collect.Lists;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.sql.Column;
import io.tablediff.sql.Digests;
import io.tablediff.sql.KeyRange;
import io.tablediff.sql.Scan;
import io.tablediff.sql.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checksums inside PostgreSQL. Against another PostgreSQL, a table of {@code (id int, name text)} is hashed by this, where
 * each seed is a constant drawn from the run's salt:
 *
 * <pre>
 * SELECT tablediff_bounds.column1, part.*
 * FROM (VALUES (0, ?, ?), (1, ?, ?)) tablediff_bounds, LATERAL (
 *     SELECT count(*), coalesce(sum(hashint4extended(0, (
 *             coalesce(hashint4extended(0, id # seed), seed)
 *             # coalesce(hashtextextended(name::text COLLATE "C", seed), seed)))), 0)::text
 *     FROM t WHERE (id) &gt; (tablediff_bounds.column2) AND (id) &lt;= (tablediff_bounds.column3)) part</pre>
 *
 * <p>Against another engine the inner query joins the rows in the shared encoding:
 *
 * <pre>
 * SELECT count(*), CASE WHEN count(*) &lt; 245370
 *     THEN coalesce(encode(sha256(convert_to(string_agg(line, ';'), 'UTF8')), 'hex'), '') END
 * FROM (SELECT concat_ws(',', id, ''::text, octet_length(name::text), name::text COLLATE "C", ''::text) AS line
 *     FROM t WHERE ... ORDER BY t.id LIMIT 245370) lines</pre>
 */
final class PostgreSqlDigests implements Digests, Digests.Typed {
    /** Keeps one range's joined text well below the server's limit of 1 GB a value. */
    private static final int JOINED_BYTES = 256 << 20;

    private static final int LONGEST_FIXED_FIELD = 70;
    private static final int FIELDS_PER_CALL = 33;

    @Override
    public String family() {
        return "PostgreSQL";
    }

    @Override
    public Optional<Typed> typed() {
        return Optional.of(this);
    }

    @Override
    public Sql ranges(Request request, long salt) {
        String sum = "coalesce(sum(" + row(request.fields(), salt) + "), 0)::text";
        return forEachRange(request, from -> Sql.of("SELECT count(*), " + sum, from));
    }

    /**
     * The XOR of the columns' hashes, hashed once more. Each column has its own seed, so that two values of a row cannot
     * trade places unseen. The last hash keeps two rows from trading values unseen, as they could in a plain sum.
     */
    @Override
    public String row(List<Field> fields, long salt) {
        SplittableRandom seeds = new SplittableRandom(salt);
        List<String> hashes = new ArrayList<>();
        for (Field field : fields) {
            String hash = hash(field, hashes.size(), seed(seeds));
            // One NULL would make the row's hash NULL, and sum() would pass over that row.
            hashes.add("coalesce(" + hash + ", " + seed(seeds) + ")");
        }
        return "hashint4extended(0, " + xor(hashes) + ")";
    }

    @Override
    public Sql shared(Request request, Side side) {
        String row = sharedRow(request.fields(), request.sameFamily(), side, false);
        int longestRow = request.fields().stream()
                .mapToInt(field -> field.shape() == Shape.FIXED ? LONGEST_FIXED_FIELD : Field.LONGEST_INLINE)
                .sum();
        int mostRows = JOINED_BYTES / longestRow;
        String digest =
                "CASE WHEN count(*) < " + mostRows + " THEN coalesce(" + sha256("string_agg(line, ';')") + ", '') END";
        return forEachRange(
                request,
                from -> Sql.of(
                        "SELECT count(*), " + digest + " FROM (SELECT " + row + " AS line",
                        from,
                        request.scan().orderBy(request.order()),
                        " LIMIT " + mostRows + ") lines"));
    }

    @Override
    public String sharedRow(List<Field> fields, boolean sameFamily, Side side, boolean hashed) {
        // A function takes at most 100 arguments.
        String row = Lists.partition(fields, FIELDS_PER_CALL).stream()
                .map(group -> group.stream()
                        .flatMap(field -> Field.marked(value(field), "''::text").stream())
                        .collect(Collectors.joining(", ", "concat_ws(',', ", ")")))
                .collect(Collectors.joining(" || ',' || "));
        return hashed ? sha256(row) : row;
    }

    /**
     * Only these kinds are hashed as stored; the rest are printed first, since their own hashes have blind spots. That of
     * numeric ignores the sign, those of bigint and timestamp fold their two halves into one, and that of interval takes
     * a month for 30 days. A whole number avoids the folding by going in as the seed, of which all 64 bits count.
     */
    private static String hash(Field field, int position, String seed) {
        Column column = field.column();
        return switch (field.storedAs()) {
            case NUMBER -> "hashint4extended(" + position + ", " + column.quoted() + " # " + seed + ")";
            case UUID -> "uuid_hash_extended(" + column.quoted() + ", " + seed + ")";
            // SQL can reach the hashes of these two only through an array's, which is a constant for NULL.
            case DATE -> arrayHash(column.quoted(), seed);
            case BINARY -> arrayHash(column.selected(), seed);
            case null, default ->
                needsConversion(field)
                        ? arrayHash(utf8(field.text()), seed)
                        : "hashtextextended(" + field.text() + " COLLATE \"C\", " + seed + ")";
        };
    }

    /** The server hashes and measures text as it stores it, and the bytes of "Ã¼" in LATIN1 are those of "ü" in UTF8. */
    private static boolean needsConversion(Field field) {
        return !field.sameEncoding() && field.shape() != Shape.FIXED;
    }

    private static String arrayHash(String value, String seed) {
        return "hash_array_extended(ARRAY[" + value + "], " + seed + ")";
    }

    private static List<String> value(Field field) {
        String text = field.text();
        String column = field.column().quoted();
        String length = "octet_length(" + (needsConversion(field) ? utf8(text) : text) + ")";
        return switch (field.shape()) {
            // concat_ws prints a value anyway, so a cast would print it twice.
            case FIXED -> List.of(text.equals(column + "::text") ? column : text);
            case SHORT, SHORT_TEXT -> List.of(length, text + " COLLATE \"C\"");
            case LONG_TEXT ->
                List.of(
                        length,
                        "CASE WHEN " + length + " > " + Field.LONGEST_INLINE + " THEN " + sha256(text) + " ELSE " + text
                                + " END COLLATE \"C\"");
            case DIGEST -> List.of(sha256(text));
        };
    }

    /** Ranges whose conditions read alike share one VALUES list, and so one plan. The lists are joined by UNION ALL. */
    private static Sql forEachRange(Request request, UnaryOperator<Sql> aggregate) {
        Scan scan = request.scan();
        record RangeShape(boolean openBelow, boolean openAbove, int sharedPrefix) {}
        Map<RangeShape, List<Integer>> byShape = new LinkedHashMap<>();
        for (int i = 0; i < request.ranges().size(); i++) {
            KeyRange range = request.ranges().get(i);
            byShape.computeIfAbsent(
                            new RangeShape(range.after() == null, range.upTo() == null, range.sharedPrefix()),
                            shape -> new ArrayList<>())
                    .add(i);
        }
        List<Sql> branches = new ArrayList<>();
        for (List<Integer> positions : byShape.values()) {
            List<Sql> rows = new ArrayList<>();
            for (int position : positions) {
                KeyRange range = request.ranges().get(position);
                rows.add(Sql.of(
                        "(",
                        Sql.join(
                                ", ",
                                Stream.of(List.of(Sql.of(position)), scan.bind(range.after()), scan.bind(range.upTo()))
                                        .flatMap(List::stream)
                                        .toList()),
                        ")"));
            }
            KeyRange shape = request.ranges().get(positions.getFirst());
            List<Sql> after = boundColumns(shape.after(), 2);
            Sql from = scan.from(shape, after, boundColumns(shape.upTo(), 2 + after.size()));
            branches.add(Sql.of(
                    "SELECT tablediff_bounds.column1, part.* FROM (VALUES ",
                    Sql.join(", ", rows),
                    ") tablediff_bounds, LATERAL (",
                    aggregate.apply(from),
                    ") part"));
        }
        return Sql.join(" UNION ALL ", branches);
    }

    private static List<Sql> boundColumns(@Nullable Row bound, int first) {
        return IntStream.range(0, bound == null ? 0 : bound.size())
                .mapToObj(i -> Sql.of("tablediff_bounds.column" + (first + i)))
                .toList();
    }

    /** As a balanced tree, since a chain of 1,600 columns would overflow the parser's stack. */
    private static String xor(List<String> hashes) {
        int half = hashes.size() / 2;
        return half == 0
                ? hashes.getFirst()
                : "(" + xor(hashes.subList(0, half)) + " # " + xor(hashes.subList(half, hashes.size())) + ")";
    }

    private static String seed(SplittableRandom seeds) {
        return "'" + seeds.nextLong() + "'::int8";
    }

    private static String sha256(String text) {
        return "encode(sha256(" + utf8(text) + "), 'hex')";
    }

    private static String utf8(String text) {
        return "convert_to(" + text + ", 'UTF8')";
    }
}
