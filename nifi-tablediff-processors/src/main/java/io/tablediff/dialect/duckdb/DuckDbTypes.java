package io.tablediff.dialect.duckdb;

import io.tablediff.dialect.generic.GenericTypes;
import io.tablediff.model.Numbers;
import io.tablediff.model.Times;
import io.tablediff.model.ValueKind;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Sql;
import java.sql.Types;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Maps one type by its name. Values travel as the engine's text, since the driver's dates depend on the JVM's zone.
 *
 * @param standard the generic mapping of the same column
 */
record DuckDbTypes(String name, ColumnType.Builder standard) {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)");
    private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");

    ColumnType.Builder map() {
        return switch (name) {
            case "TINYINT", "UTINYINT" -> integer(8);
            case "SMALLINT", "USMALLINT" -> integer(16);
            case "INTEGER", "UINTEGER" -> integer(32);
            case "BIGINT", "UBIGINT" -> integer(64);
            case "HUGEINT", "UHUGEINT" -> integer(128);
            case "BIGNUM", "VARINT" -> asText(ValueKind.NUMBER).scale(0).accepts(Numbers::isPlain);
            case "BOOLEAN" -> standard;
            case "FLOAT", "DOUBLE" -> standard.bind(this::cast);
            case "BLOB" -> standard.exactMatch(null).order("bytes");
            case "VARCHAR" -> matchedAsText(ValueKind.TEXT).bind(value -> Sql.value(value, Types.VARCHAR));
            case "JSON" -> matchedAsText(ValueKind.JSON);
            case "UUID" -> asText(ValueKind.UUID).order("bytes");
            case "DATE" -> dated(ValueKind.DATE).order("date");
            case "TIME" ->
                asText(ValueKind.TIME)
                        .scale(6)
                        .order("time(6)")
                        .accepts(value -> value.matches("24:00:00|([01]\\d|2[0-3]):.*"));
            case "TIME_NS" -> asText(ValueKind.TIME).scale(9);
            case "TIMESTAMP_S" -> timestamp(ValueKind.TIMESTAMP, 0);
            case "TIMESTAMP_MS" -> timestamp(ValueKind.TIMESTAMP, 3);
            case "TIMESTAMP" -> timestamp(ValueKind.TIMESTAMP, 6);
            case "TIMESTAMP_NS" -> timestamp(ValueKind.TIMESTAMP, 9);
            case "TIMESTAMP WITH TIME ZONE" -> timestamp(ValueKind.INSTANT, 6);
            default -> withParameters();
        };
    }

    /** The text's bytes, which no collation applies to. */
    static String bytes(String column) {
        return "encode(CAST(" + column + " AS VARCHAR))";
    }

    private ColumnType.Builder withParameters() {
        if (DECIMAL.matcher(name).matches()) {
            return standard.bind(this::cast);
        }
        if (name.startsWith("ENUM(") && name.endsWith(")")) {
            List<String> labels = LABEL.matcher(name)
                    .results()
                    .map(label -> label.group(1).replace("''", "'"))
                    .toList();
            return asText(ValueKind.TEXT).accepts(labels::contains);
        }
        // The text of these does not say which of several types a value has.
        return name.matches("(?s).*\\b(UNION\\(|VARIANT\\b).*")
                ? GenericTypes.refused(name)
                : matchedAsText(ValueKind.OTHER).unsearchable();
    }

    private ColumnType.Builder asText(ValueKind kind) {
        return ColumnType.of(name, kind)
                .select(column -> "CAST(" + column + " AS VARCHAR)")
                .bind(this::cast);
    }

    private ColumnType.Builder matchedAsText(ValueKind kind) {
        return asText(kind)
                .size(column -> "octet_length(" + bytes(column) + ")")
                .exactMatch((column, value) -> Sql.of(bytes(column), " = encode(", Sql.value(value), ")"));
    }

    private ColumnType.Builder integer(int bits) {
        return asText(ValueKind.NUMBER).integer(bits, !name.startsWith("U"));
    }

    private ColumnType.Builder timestamp(ValueKind kind, int digits) {
        return dated(kind).scale(digits).order(kind + "(" + digits + ")");
    }

    /** {@code 0044-03-15 (BC) 12:00:00} is {@code -0043-03-15T12:00:00}; the engine reads that too, but no plus sign. */
    private ColumnType.Builder dated(ValueKind kind) {
        return asText(kind)
                .reader(ColumnType.Reader.text(
                        text -> Times.fromEra(text.contains(" (BC)") ? text.replace(" (BC)", "") + " BC" : text)))
                .bind(value -> cast(value == null ? null : value.replaceFirst("^\\+", "")))
                .accepts(Times::isRealOrInfinite);
    }

    private Sql cast(@Nullable String value) {
        return Sql.of("CAST(", Sql.value(value, Types.VARCHAR), " AS " + name + ")");
    }
}
