package io.tablediff.dialect.h2;

import com.google.common.base.Ascii;
import io.tablediff.dialect.generic.GenericTypes;
import io.tablediff.dialect.generic.JdbcColumn;
import io.tablediff.io.Json;
import io.tablediff.model.Numbers;
import io.tablediff.model.ValueKind;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Dialect;
import io.tablediff.sql.Sql;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.Types;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Maps one of H2's single-valued types.
 *
 * @param standard the generic mapping, which serves where H2 adds nothing
 * @param collation the database's
 */
record H2Types(
        Function<JdbcColumn, ColumnType.Builder> standard, String name, long size, int digits, String collation) {
    private static final long LONGEST_VALUE = 1_000_000_000;

    ColumnType.Builder map() {
        return switch (name) {
            case "TINYINT" -> integer(Types.TINYINT, Byte.SIZE);
            case "SMALLINT" -> integer(Types.SMALLINT, Short.SIZE);
            case "INTEGER" -> integer(Types.INTEGER, Integer.SIZE);
            case "BIGINT" -> integer(Types.BIGINT, Long.SIZE);
            case "NUMERIC" -> as(Types.NUMERIC, "(" + size + ", " + digits + ")");
            case "DECFLOAT" -> decimalFloat();
            case "REAL" -> as(Types.REAL, "");
            case "DOUBLE PRECISION" -> as(Types.DOUBLE, "");
            case "BOOLEAN" -> as(Types.BOOLEAN, "").order("boolean");
            case "CHARACTER" -> text(Types.CHAR, column -> "RTRIM(" + column + ")");
            case "CHARACTER VARYING", "VARCHAR_IGNORECASE" -> text(Types.VARCHAR, column -> column);
            case "CHARACTER LARGE OBJECT" ->
                text(Types.VARCHAR, column -> column).order(null);
            case "BINARY" -> sized(Types.BINARY).order("bytes");
            case "BINARY VARYING" -> sized(Types.VARBINARY).exactMatch(null).order("bytes");
            case "BINARY LARGE OBJECT" -> sized(Types.BLOB).exactMatch(null);
            // Read as bytes, so that nothing is deserialized.
            case "JAVA_OBJECT" -> bytes(ValueKind.BINARY);
            case "GEOMETRY" -> bytes(ValueKind.OTHER).accepts(GenericTypes.parsedBy(HexFormat.of()::parseHex));
            case "UUID" -> ColumnType.of(name, ValueKind.UUID).order("bytes").bind(value -> cast(value, name));
            case "JSON" ->
                ColumnType.of(name, ValueKind.JSON)
                        .size(H2Types::size)
                        .bind(value -> Sql.of("(", cast(value, "VARCHAR"), " FORMAT JSON)"));
            case "DATE" -> as(Types.DATE, "");
            case "TIME" -> clock(Types.TIME);
            case "TIME WITH TIME ZONE" -> clock(Types.TIME_WITH_TIMEZONE);
            case "TIMESTAMP" -> clock(Types.TIMESTAMP);
            case "TIMESTAMP WITH TIME ZONE" -> clock(Types.TIMESTAMP_WITH_TIMEZONE);
            default -> name.startsWith("INTERVAL") ? interval() : GenericTypes.refused(name);
        };
    }

    /** Without the cast, labels would be compared as text in some plans and by position in others. */
    static ColumnType enumeration(List<String> labels, Dialect dialect) {
        String declared = labels.stream()
                .map(label -> Sql.value(label).render(dialect::literal))
                .collect(Collectors.joining(", ", "ENUM(", ")"));
        return ColumnType.of(declared, ValueKind.TEXT)
                .order("enum " + Json.fingerprint(labels))
                .accepts(Set.copyOf(labels)::contains)
                .bind(value -> cast(value, declared))
                .build();
    }

    static String size(String column) {
        return "OCTET_LENGTH(" + column + ")";
    }

    private ColumnType.Builder as(int jdbcType, String parameters) {
        return standard.apply(new JdbcColumn(jdbcType, name + parameters, size, digits));
    }

    private ColumnType.Builder clock(int jdbcType) {
        return standard.apply(new JdbcColumn(jdbcType, name.replaceFirst("\\w+", "$0(" + digits + ")"), size, digits));
    }

    private ColumnType.Builder interval() {
        String declared = name.equals("INTERVAL SECOND")
                ? name + "(" + size + ", " + digits + ")"
                : name.replaceFirst(" \\w+", "$0(" + size + ")").replace("SECOND", "SECOND(" + digits + ")");
        return standard.apply(new JdbcColumn(Types.OTHER, declared, size, digits));
    }

    private ColumnType.Builder sized(int jdbcType) {
        return size < LONGEST_VALUE
                ? as(jdbcType, "(" + size + ")")
                : as(jdbcType, "").length(ColumnType.UNBOUNDED);
    }

    private ColumnType.Builder integer(int jdbcType, int bits) {
        return as(jdbcType, "").integer(bits, true).reader(ResultSet::getString).bind(Types.BIGINT, Numbers::toLong);
    }

    private ColumnType.Builder decimalFloat() {
        return ColumnType.of(name + "(" + size + ")", ValueKind.NUMBER)
                .order("number")
                .reader(ColumnType.Reader.text(
                        text -> Numbers.isSpecial(text) ? text : new BigDecimal(text).toPlainString()))
                .bind(value -> cast(value, name))
                .accepts(value -> Numbers.isSpecial(value)
                        || new BigDecimal(value).stripTrailingZeros().precision() <= size);
    }

    /** The catalog does not give a collation's strength, so two databases of one collation may still sort differently. */
    private ColumnType.Builder text(int jdbcType, UnaryOperator<String> unpadded) {
        boolean collated = !Ascii.equalsIgnoreCase(collation, "OFF");
        ColumnType.Builder type = sized(jdbcType).order(collated ? null : "H2 " + name);
        return type.exactMatch(
                collated || name.equals("VARCHAR_IGNORECASE")
                        ? (column, value) -> Sql.of(
                                "STRINGTOUTF8(", unpadded.apply(column), ") = STRINGTOUTF8(", Sql.value(value), ")")
                        : null);
    }

    private ColumnType.Builder bytes(ValueKind kind) {
        return ColumnType.of(name, kind)
                .reader(ColumnType.Reader.hex())
                .size(H2Types::size)
                .bind(value -> Sql.of(
                        "CAST(",
                        Sql.value(value == null ? null : HexFormat.of().parseHex(value), Types.VARBINARY),
                        " AS " + name + ")"));
    }

    private static Sql cast(@Nullable String value, String type) {
        return Sql.of("CAST(", Sql.value(value, Types.VARCHAR), " AS " + type + ")");
    }
}
