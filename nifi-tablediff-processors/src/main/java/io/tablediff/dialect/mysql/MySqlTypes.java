package io.tablediff.dialect.mysql;

import com.google.common.base.CharMatcher;
import io.tablediff.model.DiffException;
import io.tablediff.model.Numbers;
import io.tablediff.model.Times;
import io.tablediff.model.ValueKind;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.Types;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Maps one column's catalog entry to its type. Dates and decimals travel as the server's text, since the drivers
 * shift zones, refuse zero dates and print exponents.
 *
 * @param length characters, bytes, bits or digits
 */
record MySqlTypes(
        String declared, String name, long length, int scale, String charset, String collation, String serverVersion) {
    private static final Set<String> SUBSETS_OF_UTF8 = Set.of("utf8mb4", "utf8mb3", "utf8");
    /** Noncharacters, which Unicode keeps for such marks. */
    private static final String INVALID = "\ufdd0\ufdef";

    private static final Set<String> PADDED = Set.of("char", "enum", "set");
    private static final Set<String> CODE_POINT_COLLATIONS = Set.of("utf8mb4_0900_bin", "utf8mb4_nopad_bin");

    ColumnType map() {
        // In character sets such as cp932 two codes can be read as one character, which then finds only one of them.
        boolean oneCodeEach = charset.isEmpty() || charset.equals("latin1") || SUBSETS_OF_UTF8.contains(charset);
        return builder().bindsExactly(oneCodeEach).build();
    }

    private ColumnType.Builder builder() {
        return switch (name) {
            case "tinyint" -> integer(8);
            case "smallint" -> integer(16);
            case "mediumint" -> integer(24);
            case "int" -> integer(32);
            case "bigint" -> integer(64);
            case "year" ->
                integer(16)
                        .order(null)
                        .accepts(value -> value.equals("0")
                                || (value.length() == 4
                                        && value.compareTo("1901") >= 0
                                        && value.compareTo("2155") <= 0));
            case "decimal" ->
                number(scale)
                        .decimal((int) length, scale)
                        .select(column -> asText(bare(column)))
                        .accepts(value ->
                                !Numbers.isSpecial(value) && !(declared.contains("unsigned") && value.startsWith("-")));
            case "float" ->
                floating(
                        ValueKind.FLOAT,
                        value -> (double) Float.parseFloat(value),
                        value -> Numbers.ofFloat(value.floatValue()));
            case "double" -> floating(ValueKind.DOUBLE, Double::valueOf, Numbers::ofDouble);
            case "bit" -> bits();
            case "char", "varchar" -> text(ValueKind.TEXT).length(length).order(textOrder());
            // An enum sorts by position but compares as text, so it has no order that ranges could use.
            case "enum" -> text(ValueKind.TEXT).length(length).accepts(MySqlFits.labels(declared));
            case "set" -> text(ValueKind.SET).length(length).accepts(MySqlFits.labels(declared));
            case "tinytext", "text", "mediumtext", "longtext" ->
                large(text(ValueKind.TEXT).length(length))
                        .accepts(MySqlFits.charset(charset)
                                .and(value -> !SUBSETS_OF_UTF8.contains(charset)
                                        || value.getBytes(StandardCharsets.UTF_8).length <= length));
            case "jsontext" -> large(text(ValueKind.JSON));
            case "json" -> json();
            case "binary" -> binary().order("bytes").accepts(value -> value.length() == 2 * length);
            case "varbinary" -> binary().order("bytes");
            case "uuid" ->
                printed(ValueKind.UUID)
                        .order("uuid " + serverVersion)
                        .printer((column, peer) -> peer.type().kind() == ValueKind.BINARY
                                ? "REPLACE(" + asText(column) + ", '-', '')"
                                : asText(column));
            case "inet4", "inet6" -> printed(ValueKind.OTHER).length(45);
            case "date" ->
                printed(ValueKind.DATE)
                        .order("date")
                        .printer((column, peer) -> column)
                        .accepts(MySqlTypes::hasFourDigitYear);
            case "time" ->
                clocked(ValueKind.TIME)
                        .order("time(" + scale + ")")
                        .reader(ColumnType.Reader.text(Numbers::trimFraction));
            case "datetime" -> timestamp(ValueKind.TIMESTAMP, "").accepts(MySqlTypes::hasFourDigitYear);
            case "timestamp" -> timestamp(ValueKind.INSTANT, "Z").accepts(this::isInTimestampRange);
            // Blobs, and geometries and vectors in their stored form.
            default ->
                large(binary())
                        .exactMatch((column, value) -> Sql.of(
                                "CAST(",
                                column,
                                " AS BINARY) = ",
                                Sql.value(HexFormat.of().parseHex(value), Types.BINARY)));
        };
    }

    private ColumnType.Builder number(int decimals) {
        return ColumnType.of(declared, ValueKind.NUMBER)
                .bind(Types.DECIMAL, value -> new BigDecimal(Numbers.trimFraction(value)))
                .printer((column, peer) -> {
                    String zeros = peer.padding(decimals);
                    return zeros.isEmpty() ? bare(column) : "CONCAT(" + bare(column) + ", '" + zeros + "')";
                });
    }

    private ColumnType.Builder integer(int bits) {
        // The drivers take TINYINT(1) for a boolean and YEAR for a date.
        return number(0)
                .integer(bits, !declared.contains("unsigned"))
                .select(column -> bits <= 16 ? column + " + 0" : bare(column));
    }

    private String bare(String number) {
        return declared.contains("zerofill") || name.equals("year") ? number + " + 0" : number;
    }

    /** Widened by the addition: a FLOAT itself prints with only six digits. */
    private ColumnType.Builder floating(
            ValueKind kind, Function<String, Object> parse, Function<Double, String> spell) {
        return ColumnType.of(declared, kind)
                .select(column -> column + " + 0e0")
                .printer((column, peer) -> allDigits(column + " + 0e0"))
                .reader((row, column) -> {
                    double value = row.getDouble(column);
                    return row.wasNull() ? null : spell.apply(value);
                })
                .bind(Types.DOUBLE, parse)
                // FLOAT(7, 2) rounds what is written to it.
                .accepts(value ->
                        !Numbers.isSpecial(value) && (!declared.contains(",") || Times.fractionDigits(value) <= scale));
    }

    /** MySQL fits a computed double into 22 characters, which costs very small and large ones their last digits. */
    private String allDigits(String number) {
        return serverVersion.contains("MariaDB")
                ? number
                : "IF(ABS(%1$s) BETWEEN 1e-3 AND 1e15 OR %1$s = 0, CONCAT(%1$s), CAST(CAST(%1$s AS JSON) AS CHAR))"
                        .formatted(number);
    }

    private ColumnType.Builder bits() {
        UnaryOperator<String> digits = column -> "LPAD(BIN(" + column + " + 0), " + length + ", '0')";
        return ColumnType.of(declared, ValueKind.BITS)
                .length(length)
                .select(digits)
                .printer((column, peer) -> digits.apply(column))
                .bind(Types.DECIMAL, value -> new BigDecimal(new BigInteger(value, 2)));
    }

    private ColumnType.Builder text(ValueKind kind) {
        UnaryOperator<String> utf8 = this::asUtf8;
        ColumnType.Builder type = ColumnType.of(declared, kind)
                .select(utf8)
                .reader(ColumnType.Reader.text(text -> requireValid(unpadded(text))))
                .printer((column, peer) -> utf8.apply(column))
                .accepts(MySqlFits.charset(charset).and(value -> !(name.equals("char") && value.endsWith(" "))))
                .exactMatch((column, value) -> sameBytes(utf8.apply(column), value));
        // Compared with a bare value that its character set lacks, a column raises an error.
        return charset.equals("utf8mb4")
                ? type
                : type.bind(
                        value -> Sql.of("CONVERT(", utf8Value(value), " USING " + charset + ") COLLATE " + collation));
    }

    /** Bytes that are invalid in their character set all convert to question marks, so such a value is marked instead. */
    private String asUtf8(String column) {
        if (SUBSETS_OF_UTF8.contains(charset)) {
            return column;
        }
        String converted = "CONVERT(" + column + " USING utf8mb4)";
        String lossy = "LOCATE('?', CAST(" + converted + " AS BINARY)) AND CAST(CONVERT(" + converted + " USING "
                + charset + ") AS BINARY) <> CAST(" + column + " AS BINARY)";
        return charset.equals("latin1")
                ? converted
                : "IF(" + lossy + ", CONCAT(_utf8mb4'" + INVALID + "', CONVERT(HEX(" + column + ") USING utf8mb4)), "
                        + converted + ")";
    }

    /** The server strips trailing spaces from these types, but Connector/J pads them if the URL has padCharsWithSpace. */
    private String unpadded(String text) {
        return text.endsWith(" ") && PADDED.contains(name) && !charset.equals("binary")
                ? CharMatcher.is(' ').trimTrailingFrom(text)
                : text;
    }

    private String requireValid(String text) {
        if (text.startsWith(INVALID)) {
            throw new DiffException("A " + declared + " column holds bytes that are not valid " + charset
                    + "; correct them, or exclude the column");
        }
        return text;
    }

    private String textOrder() {
        if (name.equals("varchar") && CODE_POINT_COLLATIONS.contains(collation)) {
            return "code points";
        }
        boolean spacesCount = collation.contains("0900") || collation.contains("nopad");
        return spacesCount ? name + " " + collation : collation;
    }

    private ColumnType.Builder json() {
        return large(ColumnType.of(declared, ValueKind.JSON))
                .accepts(MySqlFits::keepsNumbers)
                .printer((column, peer) -> "CONVERT(" + column + " USING utf8mb4)")
                .bind(value -> Sql.of("CAST(", utf8Value(value), " AS JSON)"))
                // A decimal or date inside a document prints as something that parses to another type.
                .exactMatch((column, value) -> Sql.of(
                        "(", column, " = CAST(", utf8Value(value), " AS JSON) OR ", sameBytes(column, value), ")"));
    }

    private ColumnType.Builder binary() {
        return ColumnType.of(declared, ValueKind.BINARY)
                .length(length == 0 ? ColumnType.UNBOUNDED : length)
                .reader(ColumnType.Reader.hex())
                .bind(Types.BINARY, HexFormat.of()::parseHex)
                .printer((column, peer) -> peer.sameEngine() && peer.type().kind() == ValueKind.BINARY
                        ? column
                        : "LOWER(HEX(" + column + "))");
    }

    private static ColumnType.Builder large(ColumnType.Builder type) {
        return type.unsearchable().size(column -> "LENGTH(" + column + ")");
    }

    private ColumnType.Builder printed(ValueKind kind) {
        return ColumnType.of(declared, kind).select(MySqlTypes::asText).printer((column, peer) -> asText(column));
    }

    private ColumnType.Builder timestamp(ValueKind kind, String zone) {
        return clocked(kind)
                .order(kind + "(" + scale + ")")
                .reader(ColumnType.Reader.text(text -> Times.fromSql(text) + (text.startsWith("0000-00") ? "" : zone)))
                .bind(Types.VARCHAR, Times::toSql);
    }

    /** Prints as it is beside its own kind, and otherwise without trailing zeros, as PostgreSQL does. */
    private ColumnType.Builder clocked(ValueKind kind) {
        return printed(kind).scale(scale).printer((column, peer) -> {
            if (scale == 0 || (peer.sameEngine() && Objects.equals(peer.type().scale(), scale))) {
                return column;
            }
            Times.Rounding rounding = peer.rounding();
            String time = column;
            if (rounding != null) {
                // Arithmetic on a zero date gives NULL.
                String raised = "(" + column + " + INTERVAL " + rounding.addedMicros() + " MICROSECOND)";
                time = "COALESCE(" + raised + " - INTERVAL MICROSECOND(" + raised + ") % " + rounding.unitMicros()
                        + " MICROSECOND, " + column + ")";
            }
            return "TRIM(TRAILING _binary'.' FROM TRIM(TRAILING _binary'0' FROM " + time + "))";
        });
    }

    private boolean isInTimestampRange(String value) {
        // MariaDB 11.5 moved the end from 2038 to 2106.
        String end = serverVersion.matches("(11\\.([5-9]|1\\d)|1[2-9]\\.).*MariaDB.*")
                ? "2106-02-07T06:28:16"
                : "2038-01-19T03:14:08";
        return value.startsWith("0000-00-00")
                || (value.compareTo("1970-01-01T00:00:01") >= 0 && value.compareTo(end) < 0);
    }

    private static boolean hasFourDigitYear(String value) {
        return Character.isDigit(value.charAt(0));
    }

    private static String asText(String column) {
        return "CAST(" + column + " AS CHAR)";
    }

    /** Under NO_BACKSLASH_ESCAPES, Connector/J sends text that needs escaping as bytes of no character set. */
    private static Sql utf8Value(@Nullable String value) {
        return Sql.of("CONVERT(", Sql.value(value, Types.VARCHAR), " USING utf8mb4)");
    }

    private static Sql sameBytes(String text, String value) {
        return Sql.of("CAST(", text, " AS BINARY) = CAST(", Sql.value(value), " AS BINARY)");
    }
}
