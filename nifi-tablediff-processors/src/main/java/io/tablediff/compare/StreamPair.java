package io.tablediff.compare;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.Side;
import io.tablediff.sql.RowStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The same rows as they stream from both sides, counted and held to the limit on rows per second. */
final class StreamPair<T> implements AutoCloseable {
    private static final int ROWS_PER_THROTTLE = 1_000;

    private final Sessions sessions;
    private final Map<Side, RowStream<T>> opened = new ConcurrentHashMap<>();
    private final Both<RowStream<T>> streams;
    private long sourceRows;
    private long targetRows;
    private long throttled;

    /** What {@link #merge} does with the rows. */
    interface Pairing<T> {
        /** Deals with the two rows if they are partners. */
        boolean pair(T source, T target);

        /** Deals with the row if its partner is waiting. */
        boolean pairWithWaiting(Side side, T row);

        /**
         * Lets the row wait for its partner. False gives up.
         *
         * @param last whether the other side has no more rows
         */
        boolean keep(Side side, T row, boolean last);
    }

    StreamPair(Sessions sessions, Function<Side, RowStream<T>> open) {
        this.sessions = sessions;
        try {
            streams = sessions.onBoth(session -> {
                RowStream<T> stream = open.apply(session.side());
                opened.put(session.side(), stream);
                return stream;
            });
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /**
     * Reads both sides to their end, and is false if the pairing gave up. Where they come in one order, partners meet
     * here and few rows wait. No order is relied on.
     */
    boolean merge(Pairing<T> pairing) {
        T source = next(Side.SOURCE);
        T target = next(Side.TARGET);
        while (source != null && target != null) {
            if (!pairing.pair(source, target)) {
                // A side whose partner is already waiting has fallen behind, and catches up alone.
                if (pairing.pairWithWaiting(Side.SOURCE, source)) {
                    source = next(Side.SOURCE);
                    continue;
                }
                if (pairing.pairWithWaiting(Side.TARGET, target)) {
                    target = next(Side.TARGET);
                    continue;
                }
                if (!pairing.keep(Side.SOURCE, source, false) || !pairing.keep(Side.TARGET, target, false)) {
                    return false;
                }
            }
            source = next(Side.SOURCE);
            target = next(Side.TARGET);
        }
        Side longer = source != null ? Side.SOURCE : Side.TARGET;
        for (T row = source != null ? source : target; row != null; row = next(longer)) {
            if (!pairing.pairWithWaiting(longer, row) && !pairing.keep(longer, row, true)) {
                return false;
            }
        }
        return true;
    }

    /** The rows read so far. */
    Both<Long> counts() {
        return new Both<>(sourceRows, targetRows);
    }

    long count(Side side) {
        return side == Side.SOURCE ? sourceRows : targetRows;
    }

    @Override
    public void close() {
        opened.values().forEach(RowStream::close);
    }

    private @Nullable T next(Side side) {
        T row = streams.on(side).next();
        if (row != null && side == Side.SOURCE) {
            sourceRows++;
        } else if (row != null) {
            targetRows++;
        }
        long read = count(side);
        if (read - throttled >= (row == null ? 1 : ROWS_PER_THROTTLE)) {
            sessions.throttle(read - throttled);
            throttled = read;
        }
        return row;
    }
}
