package io.tablediff.dialect.generic;

import com.google.common.base.CharMatcher;
import io.tablediff.model.DiffException;
import io.tablediff.model.Numbers;
import io.tablediff.model.Times;
import io.tablediff.model.ValueKind;
import io.tablediff.sql.ColumnType;
import java.math.BigDecimal;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.function.Function;

/** Maps JDBC's standard types. */
public final class GenericTypes {
    private GenericTypes() {}

    public static ColumnType.Builder map(JdbcColumn column) {
        String name = column.typeName();
        return switch (column.jdbcType()) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT ->
                number(column).integer(Long.SIZE, true);
            case Types.DECIMAL, Types.NUMERIC -> number(column).decimal(column.size(), column.digits());
            case Types.REAL -> typed(column, ValueKind.FLOAT, Float.class, Numbers::ofFloat, Float::valueOf);
            case Types.FLOAT, Types.DOUBLE ->
                typed(column, ValueKind.DOUBLE, Double.class, Numbers::ofDouble, Double::valueOf);
            case Types.BOOLEAN, Types.BIT ->
                typed(column, ValueKind.BOOLEAN, Boolean.class, String::valueOf, Boolean::valueOf);
            case Types.CHAR, Types.NCHAR ->
                ColumnType.of(name, ValueKind.TEXT)
                        .length(column.size())
                        .reader(ColumnType.Reader.text(CharMatcher.is(' ')::trimTrailingFrom));
            case Types.VARCHAR, Types.NVARCHAR, Types.CLOB ->
                ColumnType.of(name, ValueKind.TEXT).length(column.size());
            case Types.BINARY, Types.VARBINARY, Types.BLOB ->
                ColumnType.of(name, ValueKind.BINARY)
                        .reader(ColumnType.Reader.hex())
                        .bind(column.jdbcType(), HexFormat.of()::parseHex);
            case Types.DATE ->
                typed(column, ValueKind.DATE, LocalDate.class, LocalDate::toString, LocalDate::parse)
                        .order("date");
            case Types.TIME ->
                typed(column, ValueKind.TIME, LocalTime.class, Times::of, LocalTime::parse)
                        .scale(column.digits());
            case Types.TIMESTAMP ->
                typed(column, ValueKind.TIMESTAMP, LocalDateTime.class, Times::of, LocalDateTime::parse)
                        .scale(column.digits());
            case Types.TIMESTAMP_WITH_TIMEZONE ->
                typed(
                                column,
                                ValueKind.INSTANT,
                                OffsetDateTime.class,
                                time -> Times.of(time.toInstant()),
                                OffsetDateTime::parse)
                        .scale(column.digits());
            default -> throw new DiffException("The type " + name + " cannot be read exactly");
        };
    }

    private static ColumnType.Builder number(JdbcColumn column) {
        return typed(column, ValueKind.NUMBER, BigDecimal.class, BigDecimal::toPlainString, BigDecimal::new);
    }

    private static <T> ColumnType.Builder typed(
            JdbcColumn column,
            ValueKind kind,
            Class<T> type,
            Function<T, String> spell,
            Function<String, Object> parse) {
        return ColumnType.of(column.typeName(), kind)
                .bind(column.jdbcType(), parse)
                .reader((row, position) -> {
                    T value = row.getObject(position, type);
                    return value == null ? null : spell.apply(value);
                });
    }
}
