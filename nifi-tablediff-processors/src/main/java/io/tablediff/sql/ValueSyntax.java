package io.tablediff.sql;

import com.google.common.base.CharMatcher;
import io.tablediff.model.Numbers;
import io.tablediff.model.Times;
import java.util.UUID;
import java.util.regex.Pattern;

/** Checks that a value is well spelled for its kind and within its column's length and scale. */
final class ValueSyntax {
    private static final CharMatcher HEX = CharMatcher.anyOf("0123456789abcdef").precomputed();
    private static final Pattern TIME = Pattern.compile("-?\\d{2,3}:\\d\\d:\\d\\d(\\.\\d+)?");
    private static final Pattern UUID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    private ValueSyntax() {}

    static boolean isWithin(ColumnType type, String value) {
        return switch (type.kind()) {
            case BOOLEAN -> value.equals("true") || value.equals("false");
            case NUMBER ->
                Numbers.isSpecial(value) || (Numbers.isPlain(value) && digitsFit(type, Numbers.trimFraction(value)));
            case FLOAT, DOUBLE -> Numbers.isSpecial(value) || Numbers.isPlain(value);
            case BITS ->
                value.length() == type.length() && CharMatcher.anyOf("01").matchesAllOf(value);
            case TEXT -> value.length() <= type.length() || value.codePointCount(0, value.length()) <= type.length();
            case BINARY -> value.length() % 2 == 0 && value.length() / 2 <= type.length() && HEX.matchesAllOf(value);
            case UUID -> UUID.matcher(value).matches();
            case DATE -> Times.isDate(value);
            case TIME -> TIME.matcher(value).matches() && scaleFits(type, value);
            case TIMESTAMP, INSTANT -> Times.isTimestamp(value) && scaleFits(type, value);
            case SET, JSON, OTHER -> true;
        };
    }

    private static boolean digitsFit(ColumnType type, String number) {
        int point = number.indexOf('.');
        int start = number.startsWith("-") ? 1 : 0;
        int wholeDigits = number.charAt(start) == '0' ? 0 : (point < 0 ? number.length() : point) - start;
        return wholeDigits <= Math.max(0, type.length()) && scaleFits(type, number);
    }

    private static boolean scaleFits(ColumnType type, String value) {
        Integer scale = type.scale();
        return scale == null || Times.fractionDigits(value) <= scale;
    }
}
