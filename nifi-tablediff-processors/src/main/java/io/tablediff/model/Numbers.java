package io.tablediff.model;

import com.google.common.primitives.Longs;
import java.math.BigDecimal;

/** Spells numbers. */
public final class Numbers {

    private Numbers() {}

    /** An optional minus, digits without a leading zero, and perhaps a fraction. No pattern, as each written value is asked. */
    public static boolean isPlain(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        int point = endOfDigits(text, start);
        boolean whole = point == start + 1 || (point > start && text.charAt(start) != '0');
        return whole && isFractionOrEnd(text, point, text.length());
    }

    /** Exactly, or an ArithmeticException. */
    public static long toLong(String text) {
        Long plain = Longs.tryParse(text);
        return plain != null ? plain : new BigDecimal(text).longValueExact();
    }

    /** Whether the text between the two positions is nothing, or a point with digits. */
    static boolean isFractionOrEnd(String text, int start, int end) {
        return start == end || (start + 1 < end && text.charAt(start) == '.' && endOfDigits(text, start + 1) == end);
    }

    static int endOfDigits(String text, int start) {
        int end = start;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }

    public static boolean isSpecial(String text) {
        return text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity");
    }

    /** Drops the trailing zeros of a fraction, and then a bare point. Serves decimals and times alike. */
    public static String trimFraction(String text) {
        if (!text.endsWith("0") || text.indexOf('.') < 0) {
            return text;
        }
        int end = text.length();
        while (text.charAt(end - 1) == '0') {
            end--;
        }
        return text.substring(0, text.charAt(end - 1) == '.' ? end - 1 : end);
    }

    public static String ofDouble(double value) {
        return plain(value, Double.toString(value));
    }

    public static String ofFloat(float value) {
        return plain(value, Float.toString(value));
    }

    /** Every digit of the binary value, which is what a float is worth beside a decimal. */
    public static String exact(double value) {
        return Double.isFinite(value) ? trimFraction(new BigDecimal(value).toPlainString()) : Double.toString(value);
    }

    private static String plain(double value, String shortest) {
        if (value == 0) {
            return "0";
        }
        return trimFraction(shortest.indexOf('E') < 0 ? shortest : new BigDecimal(shortest).toPlainString());
    }
}
