package io.tablediff.dialect.sqlite;

import com.google.common.primitives.Longs;
import io.tablediff.dialect.generic.GenericTypes;
import io.tablediff.model.DiffException;
import io.tablediff.model.Numbers;
import io.tablediff.model.Times;
import io.tablediff.model.ValueKind;
import io.tablediff.sql.ColumnType;
import io.tablediff.sql.Sql;
import java.nio.charset.StandardCharsets;
import java.sql.Types;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Maps a declared type by SQLite's rules of affinity. Any column can hold any value. One that is foreign to its column
 * is spelled as an SQL literal, such as {@code 'n/a'} among numbers, and so equals only the same stored value.
 */
final class SqliteTypes {
    private static final String DAY = "\\d{4}-\\d\\d-\\d\\d";
    private static final String CLOCK = "\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?";
    private static final int NANO_DIGITS = 9;

    private SqliteTypes() {}

    static ColumnType.Builder map(String declared) {
        String name = declared.toUpperCase(Locale.ROOT).replaceAll("\\s*\\(.*", "");
        if (name.contains("INT") || name.startsWith("BOOL")) {
            return number(declared).integer(Long.SIZE, true);
        }
        if (name.matches(".*(CHAR|CLOB|TEXT).*|UUID")) {
            return text(declared, ValueKind.TEXT);
        }
        if (name.matches(".*(REAL|FLOA|DOUB).*")) {
            return stored(
                            declared,
                            ValueKind.DOUBLE,
                            value -> value instanceof Double number ? Numbers.ofDouble(number) : literal(value),
                            value -> isQuoted(value) ? parse(value) : Double.valueOf(value))
                    .accepts(value -> !value.equals("NaN"));
        }
        return switch (name) {
            case "BLOB" ->
                stored(
                                declared,
                                ValueKind.BINARY,
                                value -> value instanceof byte[] bytes
                                        ? HexFormat.of().formatHex(bytes)
                                        : "(" + literal(value) + ")",
                                value -> value.startsWith("(")
                                        ? parse(value.substring(1, value.length() - 1))
                                        : HexFormat.of().parseHex(value))
                        .size(SqliteTypes::size);
            case "DECIMAL", "NUMERIC", "NUMBER" ->
                number(declared)
                        .order("number")
                        .accepts(value -> !value.equals("NaN")
                                && spellNumber(parseNumber(value)).equals(Numbers.trimFraction(value)));
            case "JSON" -> text(declared, ValueKind.JSON);
            case "DATE" -> time(declared, ValueKind.DATE, DAY);
            case "TIME" -> time(declared, ValueKind.TIME, CLOCK);
            case "DATETIME", "TIMESTAMP" -> time(declared, ValueKind.TIMESTAMP, DAY + "[ T]" + CLOCK);
            default ->
                stored(declared, ValueKind.OTHER, SqliteTypes::literal, SqliteTypes::parse)
                        .accepts(GenericTypes.parsedBy(SqliteTypes::parse))
                        .size(SqliteTypes::size)
                        .exactMatch((column, value) -> Sql.of(
                                column,
                                " = ",
                                Sql.value(parse(value), Types.OTHER),
                                " COLLATE BINARY AND typeof(",
                                column,
                                ") = typeof(",
                                Sql.value(parse(value), Types.OTHER),
                                ")"));
        };
    }

    private static ColumnType.Builder stored(
            String declared, ValueKind kind, Function<Object, String> spell, Function<String, Object> parse) {
        return ColumnType.of(declared, kind).bind(Types.OTHER, parse).reader((row, column) -> {
            Object value = row.getObject(column);
            // The driver turns every byte that is not UTF-8 into the same character.
            if (value instanceof String text
                    && text.indexOf(0xfffd) >= 0
                    && !Arrays.equals(row.getBytes(column), text.getBytes(StandardCharsets.UTF_8))) {
                throw new DiffException("The column " + row.getMetaData().getColumnName(column)
                        + " holds text that is not valid UTF-8");
            }
            return value == null ? null : spell.apply(value);
        });
    }

    private static ColumnType.Builder number(String declared) {
        return stored(declared, ValueKind.NUMBER, SqliteTypes::spellNumber, SqliteTypes::parseNumber);
    }

    private static ColumnType.Builder text(String declared, ValueKind kind) {
        Function<Object, String> spell = value -> {
            if (value instanceof byte[]) {
                throw new DiffException("A column of the type " + declared
                        + " holds a blob. Exclude it, or compare a view that selects quote() of it");
            }
            return value.toString();
        };
        return stored(declared, kind, spell, value -> value)
                .size(SqliteTypes::size)
                .exactMatch((column, value) -> Sql.of(column, " = ", Sql.value(value), " COLLATE BINARY"));
    }

    /** Stored as text, in which one time has several spellings. */
    private static ColumnType.Builder time(String declared, ValueKind kind, String format) {
        Predicate<String> isTime = Pattern.compile(format).asMatchPredicate();
        ColumnType.Builder type = stored(
                        declared,
                        kind,
                        value -> value instanceof String text && isTime.test(text)
                                ? Times.fromSql(text)
                                : literal(value),
                        value -> isTime.test(value) ? Times.toSql(value) : parse(value))
                .accepts(isTime);
        return kind == ValueKind.DATE
                ? type
                : type.scale(NANO_DIGITS)
                        .unsearchable()
                        .exactMatch((column, value) -> Sql.of(
                                column,
                                " IN (",
                                isTime.test(value)
                                        ? Sql.join(", ", spellings(value))
                                        : Sql.value(parse(value), Types.OTHER),
                                ")"));
    }

    private static List<Sql> spellings(String time) {
        int digits = Times.fractionDigits(time);
        return IntStream.rangeClosed(0, NANO_DIGITS - digits)
                .mapToObj(zeros -> time + (digits == 0 && zeros > 0 ? "." : "") + "0".repeat(zeros))
                .flatMap(padded -> Stream.of(Times.toSql(padded), padded).distinct())
                .map(Sql::value)
                .toList();
    }

    /** A decimal is stored as a double, and stands for the shortest number that gives that double. */
    private static String spellNumber(Object value) {
        return value instanceof Double number ? Numbers.ofDouble(number) : literal(value);
    }

    private static Object parseNumber(String value) {
        return parse(isQuoted(value) ? value : Numbers.trimFraction(value));
    }

    private static String literal(Object value) {
        return switch (value) {
            case String text -> "'" + text.replace("'", "''") + "'";
            case byte[] bytes -> "X'" + HexFormat.of().formatHex(bytes) + "'";
            default -> value.toString();
        };
    }

    private static Object parse(String literal) {
        if (!isQuoted(literal)) {
            Long whole = Longs.tryParse(literal);
            return whole == null ? (Object) Double.valueOf(literal) : whole;
        }
        String inner = literal.substring(literal.indexOf('\'') + 1, literal.length() - 1);
        return literal.startsWith("X") ? HexFormat.of().parseHex(inner) : inner.replace("''", "'");
    }

    private static boolean isQuoted(String literal) {
        return literal.matches("(?s)X?'.*'");
    }

    private static String size(String column) {
        return "length(CAST(" + column + " AS BLOB))";
    }
}
