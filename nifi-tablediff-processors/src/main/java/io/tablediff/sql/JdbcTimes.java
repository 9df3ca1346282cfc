package io.tablediff.sql;

import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * Passes local dates and times to and from drivers that lack {@code java.time}. The older calls go through the JVM's
 * zone, which has gaps, and the Julian calendar, unless they are given a calendar of their own.
 */
public final class JdbcTimes {
    private JdbcTimes() {}

    /** Reads by {@code java.time} until the driver refuses, and then takes the wanted part of a timestamp. */
    public static <T> ColumnType.Reader reader(
            Class<T> type, Function<LocalDateTime, T> part, Function<T, String> spell) {
        AtomicBoolean refused = new AtomicBoolean();
        return (row, column) -> {
            if (!refused.get()) {
                try {
                    T value = row.getObject(column, type);
                    return value == null ? null : spell.apply(value);
                } catch (SQLException unsupported) {
                    refused.set(true);
                }
            }
            Timestamp value = row.getTimestamp(column, calendar());
            return value == null
                    ? null
                    : spell.apply(part.apply(LocalDateTime.ofInstant(value.toInstant(), ZoneOffset.UTC)));
        };
    }

    /** Binds any object, with the older calls as the second try for a local date or time. */
    static void bind(PreparedStatement statement, int position, Object value) throws SQLException {
        try {
            statement.setObject(position, value);
        } catch (SQLException unsupported) {
            switch (value) {
                case LocalDate date ->
                    statement.setDate(
                            position, new Date(utc(date.atStartOfDay()).toEpochMilli()), calendar());
                case LocalTime time ->
                    statement.setTime(
                            position, new Time(utc(time.atDate(LocalDate.EPOCH)).toEpochMilli()), calendar());
                case LocalDateTime timestamp ->
                    statement.setTimestamp(position, Timestamp.from(utc(timestamp)), calendar());
                default -> throw unsupported;
            }
        }
    }

    private static Instant utc(LocalDateTime local) {
        return local.toInstant(ZoneOffset.UTC);
    }

    /** A calendar made from a zoned time is Gregorian for all years. */
    private static Calendar calendar() {
        return GregorianCalendar.from(Instant.EPOCH.atZone(ZoneOffset.UTC));
    }
}
