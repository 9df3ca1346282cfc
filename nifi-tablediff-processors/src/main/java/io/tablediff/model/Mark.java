package io.tablediff.model;

import org.jspecify.annotations.Nullable;

/**
 * A point in the source's history. Every change before it was committed when it was taken.
 *
 * @param time by the source's clock, when the oldest open transaction began, in milliseconds
 * @param entry no entry of the history table up to this number can still appear
 * @param purged the entries up to this number were gone before the last full run, and are not missed
 * @param pending where {@code entry} can move once the transactions that were open then have ended
 */
public record Mark(
        long time, long entry, long purged, @Nullable Pending pending) {
    /**
     * The history table's newest entry at one time.
     *
     * @param fingerprint tells it from an entry that got its number after the table was emptied
     */
    public record Pending(long entry, long seenAt, String fingerprint) {}
}
