package io.tablediff.summary;

import org.jspecify.annotations.Nullable;

/**
 * How far the live run is.
 *
 * @param secondsLeft null until there is a rate to go by
 */
public record RunProgress(
        String run,
        int percent,
        long rows,
        long differences,
        long rowsPerSecond,
        @Nullable Long secondsLeft) {
    public static RunProgress of(String run, long rows, long expectedRows, long differences, long elapsedMillis) {
        long rate = rows * 1000 / Math.max(1, elapsedMillis);
        return new RunProgress(
                run,
                (int) Math.min(99, rows * 100 / Math.max(1, expectedRows)),
                rows,
                differences,
                rate,
                rate == 0 ? null : Math.max(0, expectedRows - rows) / rate);
    }
}
