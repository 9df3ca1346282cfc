package io.tablediff.dialect.mysql;

import io.tablediff.model.Side;
import io.tablediff.sql.Digests;
import io.tablediff.sql.KeyRange;
import io.tablediff.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Checksums inside MySQL and MariaDB: one SHA-256 over each range's joined rows, as a digest a row is most of the cost. */
final class MySqlDigests implements Digests {
    /**
     * GROUP_CONCAT cuts its result silently, at this limit and on MariaDB also at the packet size. The limit is even
     * on one side and odd on the other, and below the packet size, so two texts that were cut are never equal.
     */
    static String joinedLimit(Side side) {
        return "LEAST(@@max_allowed_packet, 67108864) DIV 4 * 2 + " + (side == Side.SOURCE ? 0 : 1);
    }

    @Override
    public String family() {
        return "MySQL";
    }

    @Override
    public Sql shared(Request request, Side side) {
        String digest = "SHA2(GROUP_CONCAT(" + row(request, side) + " SEPARATOR ';'),256)";
        // Rows come in the order of the forced index. Another order could only cause a needless mismatch.
        List<KeyRange> ranges = request.ranges();
        List<Sql> parts = IntStream.range(0, ranges.size())
                .mapToObj(i -> Sql.of(
                        "SELECT " + i + " i,COUNT(*) n," + digest + " d",
                        request.scan().from(ranges.get(i))))
                .toList();
        return Sql.of(
                "SELECT i, n, IF(@@group_concat_max_len = " + joinedLimit(side) + ", IF(n, d, ''), NULL) FROM (",
                Sql.join(" UNION ALL ", parts),
                ") parts");
    }

    /**
     * Within the family, the separator and the marker are bytes that UTF-8 never holds, so that text needs no length. A
     * binary separator also spares every character set conversion.
     */
    private static String row(Request request, Side side) {
        boolean family = request.sameFamily();
        String marker = family ? "X'FE'" : "''";
        // A function whose result would pass the packet size gives NULL, which must match nothing on the other side.
        String lost = "'" + side + "'";
        List<String> tokens = new ArrayList<>();
        tokens.add((family ? "X'FF'" : "_binary','") + " COLLATE `binary`");
        request.fields().forEach(field -> tokens.addAll(field.tokens(value(field, family, lost), marker)));
        // Otherwise a semicolon in the last text could pass for the end of the row.
        if (family && !tokens.getLast().equals(marker)) {
            tokens.add(marker);
        }
        // MariaDB cuts each row to the length that it expects of it, which is too short for some numbers; the cast
        // makes
        // it expect a medium blob.
        return "IFNULL(CONCAT_WS(" + String.join(",", tokens) + "),CAST(" + lost + " AS CHAR(70000)))";
    }

    private static List<String> value(Field field, boolean family, String lost) {
        String text = field.text();
        String length = "LENGTH(" + text + ")";
        String digest = "IFNULL(SHA2(" + text + ",256)," + lost + ")";
        return switch (field.shape()) {
            case FIXED -> List.of(text);
            case SHORT -> List.of(length, text);
            case SHORT_TEXT -> family ? List.of(text) : List.of(length, text);
            case LONG_TEXT ->
                List.of(length, "IF(" + length + ">" + Field.LONGEST_INLINE + "," + digest + "," + text + ")");
            case DIGEST -> List.of("IF(" + field.column().quoted() + " IS NULL,NULL," + digest + ")");
        };
    }
}
