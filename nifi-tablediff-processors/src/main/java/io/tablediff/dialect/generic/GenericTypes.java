package io.tablediff.dialect.generic;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.tablediff.model.DiffException;
import io.tablediff.model.Numbers;
import io.tablediff.model.Times;
import io.tablediff.model.ValueKind;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.JdbcTimes;
import io.tablediff.sql.Sql;
import java.math.BigDecimal;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;

/** Maps one column of JDBC's standard types. Text and bytes get no order, since metadata does not tell the collation. */
public final class GenericTypes {
    private static final int LONGEST_SMALL_VALUE = 4_096;
    private static final int FLOAT_BITS = 24;
    private static final int NANO_DIGITS = 9;
    private static final CharMatcher SPACE = CharMatcher.is(' ');

    private final JdbcColumn column;
    private final Vendor vendor;

    GenericTypes(JdbcColumn column, Vendor vendor) {
        this.column = column;
        this.vendor = vendor;
    }

    ColumnType.Builder map() {
        String name = column.typeName().toUpperCase(Locale.ROOT);
        if (name.startsWith("INTERVAL")) {
            return Intervals.of(name)
                    .map(intervals -> intervals.type(
                            column.typeName(),
                            vendor.intervalDigits(),
                            Objects.requireNonNullElse(column.digits(), NANO_DIGITS)))
                    .orElseGet(() -> refused(column.typeName()));
        }
        return switch (name) {
            case "UUID", "UNIQUEIDENTIFIER" -> of(ValueKind.UUID).reader(ColumnType.Reader.text(Ascii::toLowerCase));
            case "DECFLOAT" -> number();
            case "BINARY_FLOAT" -> floating(ValueKind.FLOAT);
            case "BINARY_DOUBLE" -> floating(ValueKind.DOUBLE);
            case "BIT VARYING" -> of(ValueKind.OTHER);
            default -> name.matches("DATETIMEOFFSET|TIMESTAMP.* WITH TIME ZONE") ? instant() : standard();
        };
    }

    /** A type that can be described, so that its column can be excluded, but that no statement may use. */
    public static ColumnType.Builder refused(String declared) {
        Function<String, DiffException> refusal = column -> new DiffException(column + " has the type " + declared
                + ", which cannot be read exactly. Add it to Excluded Columns, or compare a view that converts it");
        return ColumnType.of(declared, ValueKind.OTHER)
                .accepts(value -> false)
                .select(column -> {
                    throw refusal.apply("The column " + column);
                })
                .bind(value -> {
                    throw refusal.apply("A column");
                });
    }

    /** Accepts the values that the parser takes. */
    public static Predicate<String> parsedBy(Function<String, ?> parser) {
        return value -> {
            try {
                return parser.apply(value) != null;
            } catch (DateTimeException | IllegalArgumentException | ArithmeticException unfit) {
                return false;
            }
        };
    }

    private ColumnType.Builder standard() {
        return switch (column.jdbcType()) {
            // Whether a TINYINT has a sign depends on the engine, which itself refuses what is out of range.
            case Types.TINYINT -> integer(Byte.SIZE + 1);
            case Types.SMALLINT -> integer(Short.SIZE);
            case Types.INTEGER -> integer(Integer.SIZE);
            case Types.BIGINT -> integer(Long.SIZE);
            case Types.DECIMAL, Types.NUMERIC -> decimal();
            case Types.REAL -> floating(ValueKind.FLOAT);
            case Types.FLOAT -> floating(column.size() == FLOAT_BITS ? ValueKind.FLOAT : ValueKind.DOUBLE);
            case Types.DOUBLE -> floating(ValueKind.DOUBLE);
            case Types.BOOLEAN -> bool();
            case Types.BIT -> column.size() > 1 ? of(ValueKind.BITS).length(column.size()) : bool();
            case Types.CHAR, Types.NCHAR ->
                text().reader(ColumnType.Reader.text(SPACE::trimTrailingFrom))
                        .accepts(value -> value.length() <= length() && !value.endsWith(" "));
            case Types.VARCHAR, Types.NVARCHAR -> text().exactMatch(vendor::like);
            case Types.LONGVARCHAR, Types.LONGNVARCHAR, Types.CLOB, Types.NCLOB ->
                text().exactMatch(vendor::like).unsearchable();
            case Types.BINARY -> binary().accepts(value -> value.length() / 2 == length());
            case Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
                binary().exactMatch((name, value) -> Sql.of(vendor.size(name), " = " + value.length() / 2));
            case Types.DATE ->
                parsed(ValueKind.DATE, LocalDate::parse)
                        .reader(JdbcTimes.reader(LocalDate.class, LocalDateTime::toLocalDate, LocalDate::toString))
                        .order("date");
            case Types.TIME ->
                clock(ValueKind.TIME, LocalTime::parse, "23:59:59")
                        .reader(JdbcTimes.reader(LocalTime.class, LocalDateTime::toLocalTime, Times::of));
            case Types.TIMESTAMP ->
                clock(ValueKind.TIMESTAMP, LocalDateTime::parse, "2030-01-31 23:59:59")
                        .reader(JdbcTimes.reader(LocalDateTime.class, timestamp -> timestamp, Times::of));
            case Types.TIMESTAMP_WITH_TIMEZONE -> instant();
            case Types.TIME_WITH_TIMEZONE -> zonedTime();
            default -> refused(column.typeName());
        };
    }

    private ColumnType.Builder of(ValueKind kind) {
        return ColumnType.of(column.typeName(), kind);
    }

    private ColumnType.Builder parsed(ValueKind kind, Function<String, Object> parser) {
        return of(kind).bind(column.jdbcType(), parser).accepts(parsedBy(parser));
    }

    private ColumnType.Builder number() {
        return parsed(ValueKind.NUMBER, BigDecimal::new).reader(reader(BigDecimal.class, BigDecimal::toPlainString));
    }

    private ColumnType.Builder integer(int bits) {
        return number().integer(
                        bits, !column.typeName().toUpperCase(Locale.ROOT).contains("UNSIGNED"));
    }

    private ColumnType.Builder decimal() {
        Integer digits = column.digits();
        return digits == null || digits < 0 || column.size() <= 0
                ? number().order("number")
                : number().decimal((int) column.size(), digits);
    }

    private ColumnType.Builder floating(ValueKind kind) {
        return parsed(kind, kind == ValueKind.FLOAT ? Float::valueOf : Double::valueOf)
                .reader((row, position) -> switch (row.getObject(position)) {
                    case null -> null;
                    case Float number -> kind == ValueKind.FLOAT ? Numbers.ofFloat(number) : Numbers.ofDouble(number);
                    case Double number when kind == ValueKind.DOUBLE -> Numbers.ofDouble(number);
                    // Some engines keep a FLOAT in decimal, with more digits than a double has.
                    case BigDecimal number
                    when kind == ValueKind.DOUBLE
                            && BigDecimal.valueOf(number.doubleValue()).compareTo(number) == 0 ->
                        Numbers.ofDouble(number.doubleValue());
                    default ->
                        throw new DiffException("A value of the type " + column.typeName() + " cannot be read exactly");
                });
    }

    private ColumnType.Builder bool() {
        return parsed(ValueKind.BOOLEAN, Boolean::valueOf).scale(0).reader((row, position) -> {
            boolean value = row.getBoolean(position);
            return row.wasNull() ? null : Boolean.toString(value);
        });
    }

    /** Engines written in Java count UTF-16 units, and some cut surplus spaces off without an error. */
    private ColumnType.Builder text() {
        return sized(ValueKind.TEXT)
                .bind(column.jdbcType(), value -> value)
                .accepts(value -> value.length() <= length());
    }

    private ColumnType.Builder binary() {
        return sized(ValueKind.BINARY)
                .reader(ColumnType.Reader.hex())
                .bind(column.jdbcType(), HexFormat.of()::parseHex);
    }

    private ColumnType.Builder sized(ValueKind kind) {
        return of(kind).length(length()).size(length() > LONGEST_SMALL_VALUE ? vendor::size : null);
    }

    private long length() {
        return column.size() > 0 ? column.size() : ColumnType.UNBOUNDED;
    }

    private ColumnType.Builder instant() {
        return clock(ValueKind.INSTANT, OffsetDateTime::parse, "2030-01-31 23:59:59+00:00")
                .reader(reader(OffsetDateTime.class, time -> Times.of(time.toInstant())));
    }

    /** Spelled as PostgreSQL does. The offset is part of the value, though {@code =} ignores it. */
    private ColumnType.Builder zonedTime() {
        DateTimeFormatter format = new DateTimeFormatterBuilder()
                .append(DateTimeFormatter.ISO_LOCAL_TIME)
                .appendOffset("+HH:mm:ss", "+00")
                .toFormatter(Locale.ROOT);
        return parsed(ValueKind.OTHER, value -> OffsetTime.parse(value, format))
                .accepts(parsedBy(value -> OffsetTime.parse(value, format))
                        .and(value -> Times.fractionDigits(value.replaceAll("[-+].*", "")) <= digits("23:59:59+00:00")))
                .reader(reader(OffsetTime.class, format::format))
                .exactMatch((name, value) -> Sql.of(
                        "EXTRACT(TIMEZONE_HOUR FROM ",
                        name,
                        ") * 60 + EXTRACT(TIMEZONE_MINUTE FROM ",
                        name,
                        ") = " + OffsetTime.parse(value, format).getOffset().getTotalSeconds() / 60));
    }

    /** Some drivers tell the precision only by how much longer than the whole value the printed size is. */
    private int digits(String whole) {
        return Math.clamp(
                column.digits() == null ? column.size() - whole.length() - 1 : column.digits(), 0, NANO_DIGITS);
    }

    private ColumnType.Builder clock(ValueKind kind, Function<String, Object> parser, String whole) {
        int digits = digits(whole);
        return parsed(kind, parser)
                .scale(digits)
                .order((kind == ValueKind.TIME ? "time" : kind.name()) + "(" + digits + ")");
    }

    private static <T> ColumnType.Reader reader(Class<T> type, Function<T, String> spell) {
        return (row, position) -> {
            T value = type == BigDecimal.class ? type.cast(row.getBigDecimal(position)) : row.getObject(position, type);
            return value == null ? null : spell.apply(value);
        };
    }
}
