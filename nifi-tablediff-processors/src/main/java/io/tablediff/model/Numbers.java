package io.tablediff.model;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Spells numbers. */
public final class Numbers {
    private static final Pattern PLAIN = Pattern.compile("-?(0|[1-9][0-9]*)(\\.[0-9]+)?");

    private Numbers() {}

    public static boolean isPlain(String text) {
        return PLAIN.matcher(text).matches();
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
