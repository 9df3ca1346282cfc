package io.tablediff.dialect.mysql;

import com.google.common.collect.Lists;
import io.tablediff.model.Side;
import io.tablediff.sql.Digests;
import io.tablediff.sql.KeyRange;
import io.tablediff.sql.Sql;
import java.util.List;
import java.util.StringJoiner;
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
        // These statements and their answers are most of a run's bytes on the network. Half of the digest is 128 bits.
        String sent = request.sameFamily() ? "LEFT(d, 32)" : "d";
        return Sql.of(
                "SELECT i, n, IF(@@group_concat_max_len = " + joinedLimit(side) + ", IF(n, " + sent
                        + ", ''), NULL) FROM (",
                Sql.join(" UNION ALL ", parts),
                ") parts");
    }

    /**
     * Within the family, bytes that UTF-8 never holds stand between rows, between fields and for NULL, so that text needs
     * no length and NULL no marker. A binary separator also spares every character set conversion.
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

    /** IFNULL would print a float by the rules of a mixed type, so that becomes text first. */
    private static String neverNull(Field field, String token) {
        String text = field.column().type().kind().isFloating() ? "CONCAT(" + token + ")" : token;
        // Beside text, MariaDB would take the bare byte for a character.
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
