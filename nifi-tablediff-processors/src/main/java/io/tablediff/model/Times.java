package io.tablediff.model;

import com.google.common.base.Strings;
import com.google.common.base.Verify;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells dates and times in ISO 8601. What no calendar holds, such as infinity or a zero date, passes unchanged. */
public final class Times {
    private static final int NANO_DIGITS = 9;
    private static final int DATE_LENGTH = "2030-01-31".length();
    private static final int CLOCK_LENGTH = "T23:59:00".length();
    private static final int YEAR_DIGITS = 4;
    private static final Pattern ERA = Pattern.compile("([-+]?\\d+)(-.*?)( BC)?");

    private Times() {}

    /** From SQL's {@code 2030-01-31 23:59:00.500}. */
    public static String fromSql(String timestamp) {
        return Numbers.trimFraction(timestamp).replace(' ', 'T');
    }

    /** {@code 0044-03-15 12:00:00+00 BC} is {@code -0043-03-15T12:00:00Z}. */
    public static String fromEra(String text) {
        String iso = text;
        if (text.endsWith("C") || text.indexOf('-') > 4) {
            Matcher era = ERA.matcher(text);
            Verify.verify(era.matches());
            int year = era.group(3) == null ? Integer.parseInt(era.group(1)) : 1 - Integer.parseInt(era.group(1));
            iso = (year < 0 ? "-" : year > 9999 ? "+" : "")
                    + Strings.padStart(Integer.toString(Math.abs(year)), 4, '0')
                    + era.group(2);
        }
        return (iso.endsWith("+00") ? iso.substring(0, iso.length() - 3) + "Z" : iso).replace(' ', 'T');
    }

    /** To SQL's spelling, without the zone letter. */
    public static String toSql(String timestamp) {
        return withoutZone(timestamp).replace('T', ' ');
    }

    public static String of(LocalTime time) {
        // A formatter takes several times as long.
        return time.getSecond() == 0 && time.getNano() == 0 ? time + ":00" : Numbers.trimFraction(time.toString());
    }

    public static String of(LocalDateTime timestamp) {
        return timestamp.toLocalDate() + "T" + of(timestamp.toLocalTime());
    }

    public static String of(Instant instant) {
        return of(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "Z";
    }

    public static String withoutZone(String timestamp) {
        return timestamp.endsWith("Z") ? timestamp.substring(0, timestamp.length() - 1) : timestamp;
    }

    public static Optional<LocalDateTime> parse(String timestamp) {
        try {
            return Optional.of(LocalDateTime.parse(withoutZone(timestamp)));
        } catch (DateTimeParseException notOnTheCalendar) {
            return Optional.empty();
        }
    }

    /** Whether it is spelled like {@code 2030-01-31} or is infinite. The day need not exist, as MySQL's 0000-00-00 does not. */
    public static boolean isDate(String value) {
        return endOfDate(value) == value.length() || isInfinite(value);
    }

    /** The same for {@code 2030-01-31T23:59:00}, with any fraction and an optional Z. */
    public static boolean isTimestamp(String value) {
        int clock = endOfDate(value);
        boolean spelled = clock > 0
                && hasField(value, clock, 'T')
                && hasField(value, clock + 3, ':')
                && hasField(value, clock + 6, ':');
        return spelled
                ? Numbers.isFractionOrEnd(value, clock + CLOCK_LENGTH, value.length() - (value.endsWith("Z") ? 1 : 0))
                : isInfinite(value);
    }

    /** For a well-spelled date or timestamp. False for a zero date, February 30 and the like. */
    public static boolean isRealOrInfinite(String value) {
        if (value.indexOf('-', 1) != YEAR_DIGITS || value.length() > DATE_LENGTH + CLOCK_LENGTH + NANO_DIGITS) {
            return isInfinite(value)
                    || parse(value.indexOf('T') < 0 ? value + "T00:00" : value).isPresent();
        }
        // Nearly every value comes this way, which is many times faster than parsing.
        int month = field(value, 4);
        int day = field(value, 7);
        return month >= 1
                && month <= 12
                && day >= 1
                && day <= Month.of(month).length(Year.isLeap(Integer.parseInt(value, 0, YEAR_DIGITS, 10)))
                && (value.length() == DATE_LENGTH
                        || (field(value, 10) < 24 && field(value, 13) < 60 && field(value, 16) < 60));
    }

    private static boolean isInfinite(String value) {
        return value.equals("infinity") || value.equals("-infinity");
    }

    /** Where the date at the start of the text ends, or -1 if there is none. Its year may have a sign and more digits. */
    private static int endOfDate(String value) {
        int start = value.startsWith("-") || value.startsWith("+") ? 1 : 0;
        int yearEnd = Numbers.endOfDigits(value, start);
        return yearEnd - start >= YEAR_DIGITS && hasField(value, yearEnd, '-') && hasField(value, yearEnd + 3, '-')
                ? yearEnd + 6
                : -1;
    }

    /** Whether the separator stands at this position, with exactly two digits after it. */
    private static boolean hasField(String value, int position, char separator) {
        return Numbers.endOfDigits(value, position + 1) == position + 3 && value.charAt(position) == separator;
    }

    /** The two digits after the separator at this position. */
    private static int field(String value, int position) {
        return (value.charAt(position + 1) - '0') * 10 + value.charAt(position + 2) - '0';
    }

    public static String toLocal(String instant, ZoneId zone) {
        return parse(instant)
                .map(utc -> of(LocalDateTime.ofInstant(utc.toInstant(ZoneOffset.UTC), zone)))
                .orElse(withoutZone(instant));
    }

    public static String toInstant(String local, ZoneId zone) {
        return parse(local).map(time -> of(time.atZone(zone).toInstant())).orElse(local);
    }

    /** The second instant with the same local time, in the hour that daylight saving repeats; else the instant itself. */
    public static String laterOccurrence(String instant, ZoneId zone) {
        return parse(instant)
                .map(utc -> of(utc.toInstant(ZoneOffset.UTC)
                        .atZone(zone)
                        .withLaterOffsetAtOverlap()
                        .toInstant()))
                .orElse(instant);
    }

    public static String round(String timestamp, Rounding rounding) {
        long unit = BigInteger.TEN.pow(NANO_DIGITS - rounding.digits()).longValueExact();
        return parse(timestamp)
                .map(time -> rounding.truncates() ? time : time.plusNanos(unit / 2))
                .map(time -> of(time.minusNanos(time.get(ChronoField.NANO_OF_SECOND) % unit))
                        + (timestamp.endsWith("Z") ? "Z" : ""))
                .orElse(timestamp);
    }

    public static int fractionDigits(String time) {
        int point = time.indexOf('.');
        return point < 0 ? 0 : withoutZone(time).length() - point - 1;
    }

    /** How a timestamp is brought to a coarser precision: half up, unless it is truncated. */
    public record Rounding(int digits, boolean truncates) {
        public long unitMicros() {
            return BigInteger.TEN.pow(6 - digits).longValueExact();
        }

        public long addedMicros() {
            return truncates ? 0 : unitMicros() / 2;
        }
    }
}
