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
        // A function whose result would pass the packet size gives NULL. That must not look like anything on the other
        // side.
        String lost = "'" + side + "'";
        List<String> parts = new ArrayList<>();
        for (Field field : request.fields()) {
            String text = field.text();
            String length = "LENGTH(" + text + ")";
            String digest = "IFNULL(SHA2(" + text + ", 256), " + lost + ")";
            if (field.shape() == Shape.DIGEST) {
                parts.add("IF(" + field.column().quoted() + " IS NULL, '', " + digest + ")");
            } else if (field.shape() != Shape.FIXED) {
                parts.add(orEmpty(field, length));
                parts.add(orEmpty(
                        field,
                        field.shape() == Shape.LONG_TEXT
                                ? "IF(" + length + " > " + Field.LONGEST_INLINE + ", " + digest + ", " + text + ")"
                                : text));
            } else {
                parts.add(orEmpty(field, text));
            }
        }
        // The binary separator spares every character set conversion. MariaDB cuts each row to the length that it
        // expects of it, which is too short for some numbers; the cast makes it expect a medium blob.
        String row = "IFNULL(CONCAT_WS(CAST(',' AS BINARY), " + String.join(",", parts) + "), CAST(" + lost
                + " AS CHAR(70000)))";
        String digest = "IF(@@group_concat_max_len = " + joinedLimit(side) + ", IFNULL(SHA2(GROUP_CONCAT(" + row
                + " SEPARATOR ';'), 256), IF(COUNT(*), NULL, '')), NULL)";
        // Rows come in the order of the forced index. Another order could only cause a needless mismatch.
        List<KeyRange> ranges = request.ranges();
        return Sql.join(
                " UNION ALL ",
                IntStream.range(0, ranges.size())
                        .mapToObj(i -> Sql.of(
                                "SELECT " + i + ", COUNT(*), " + digest,
                                request.scan().from(ranges.get(i))))
                        .toList());
    }

    /** IFNULL would print a number or date by the rules of a mixed type, so these become text first. */
    private static String orEmpty(Field field, String text) {
        if (!field.column().nullable()) {
            return text;
        }
        return field.column().type().kind().isFloating()
                ? "IFNULL(CONCAT(" + text + "),'')"
                : "IFNULL(" + text + ",'')";
    }
}
