package io.tablediff.dialect.mysql;

import com.google.common.collect.Lists;
import io.tablediff.model.Side;
import io.tablediff.sql.Digests;
import io.tablediff.sql.KeyRange;
import io.tablediff.sql.Sql;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Checksums inside MySQL and MariaDB. A range's rows are joined and hashed once, since a hash for each row would be most
 * of the cost. Within the family, a table of {@code (id INT, name VARCHAR(20))} is hashed by this:
 *
 * <pre>
 * SELECT i, n, IF(&#64;&#64;group_concat_max_len = limit, IF(n, LEFT(d, 32), ''), NULL) FROM (
 *     SELECT 0 i, COUNT(*) n, SHA2(GROUP_CONCAT(IFNULL(
 *             CONCAT_WS(X'FF' COLLATE `binary`, IFNULL(id, X'FE'), IFNULL(name, CAST(X'FE' AS BINARY))),
 *             CAST('source' AS CHAR(70000))) SEPARATOR X'FD'), 256) d
 *     FROM t FORCE INDEX (PRIMARY) WHERE id &gt; ? AND id &lt;= ?
 *     UNION ALL SELECT 1, COUNT(*), SHA2(...) FROM ...) parts</pre>
 *
 * <p>Against another engine a row is {@code CONCAT_WS(',', id, '', LENGTH(name), name, '')}, and semicolons join the rows.
 */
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
        String row = sharedRow(request.fields(), request.sameFamily(), side, false);
        String digest =
                "SHA2(GROUP_CONCAT(" + row + " SEPARATOR " + (request.sameFamily() ? "X'FD'" : "';'") + "),256)";
        // Rows come in the order of the forced index. Another order could only cause a needless mismatch.
        List<KeyRange> ranges = request.ranges();
        List<Sql> parts = IntStream.range(0, ranges.size())
                .mapToObj(i -> Sql.of(
                        i == 0 ? "SELECT 0 i,COUNT(*) n," + digest + " d" : "SELECT " + i + ",COUNT(*)," + digest,
                        request.scan().from(ranges.get(i))))
                .toList();
        // These statements and their answers are most of a run's bytes on the network, so within the family only half
        // of
        // the digest is sent. That is still 128 bits.
        String sent = request.sameFamily() ? "LEFT(d, 32)" : "d";
        return Sql.of(
                "SELECT i, n, IF(@@group_concat_max_len = " + joinedLimit(side) + ", IF(n, " + sent
                        + ", ''), NULL) FROM (",
                Sql.join(" UNION ALL ", parts),
                ") parts");
    }

    /**
     * Within the family, three bytes that never occur in UTF-8 give a row its structure: FD between rows, FF between fields
     * and FE for NULL. So text needs no length before it. A binary separator also spares every character set conversion.
     */
    @Override
    public String sharedRow(List<Field> fields, boolean sameFamily, Side side, boolean hashed) {
        // A function whose result would pass the packet size gives NULL, which must match nothing on the other side.
        String lost = "'" + side + "'";
        StringJoiner tokens = new StringJoiner(",");
        tokens.add((sameFamily ? "X'FF'" : "_binary','") + " COLLATE `binary`");
        for (Field field : fields) {
            List<String> value = value(field, sameFamily, lost);
            (sameFamily ? Lists.transform(value, token -> neverNull(field, token)) : Field.marked(value, "''"))
                    .forEach(tokens::add);
        }
        // MariaDB cuts each row to the length that it expects of it, which is too short for some numbers.
        // The cast makes it expect a medium blob.
        String row = "IFNULL(CONCAT_WS(" + tokens + "),CAST(" + lost + " AS CHAR(70000)))";
        return hashed ? "SHA2(" + row + ",256)" : row;
    }

    /** CONCAT_WS would skip a NULL. A float is made text first, since IFNULL would print it in another way. */
    private static String neverNull(Field field, String token) {
        String text = field.column().type().kind().isFloating() ? "CONCAT(" + token + ")" : token;
        // In IFNULL(text, X'FE'), MariaDB would take the byte for a character of the text's character set.
        boolean isText =
                field.shape() != Shape.FIXED || !text.equals(field.column().quoted());
        return "IFNULL(" + text + (isText ? ",CAST(X'FE' AS BINARY))" : ",X'FE')");
    }

    private static List<String> value(Field field, boolean sameFamily, String lost) {
        String text = field.text();
        String length = "LENGTH(" + text + ")";
        String digest = "IFNULL(SHA2(" + text + ",256)," + lost + ")";
        return switch (field.shape()) {
            case FIXED -> List.of(text);
            case SHORT -> List.of(length, text);
            case SHORT_TEXT -> sameFamily ? List.of(text) : List.of(length, text);
            case LONG_TEXT ->
                List.of(length, "IF(" + length + ">" + Field.LONGEST_INLINE + "," + digest + "," + text + ")");
            case DIGEST -> List.of("IF(" + field.column().quoted() + " IS NULL,NULL," + digest + ")");
        };
    }
}
