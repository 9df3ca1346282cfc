package io.tablediff.sql;

import com.google.common.util.concurrent.Uninterruptibles;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/** Lets a stopping processor end the queries of its tasks. */
public final class Cancellation {
    private final Set<Statement> running = ConcurrentHashMap.newKeySet();
    private final CountDownLatch cancelled = new CountDownLatch(1);

    /** Ends a task without failing its work. */
    public static final class CancelledException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** Returns at once: cancelling a statement opens a connection, which may hang. */
    public void cancel() {
        cancelled.countDown();
        Thread.ofPlatform().daemon().name("TableDiff cancellation").start(() -> {
            // A cancel that arrives just before its query does nothing, so it is repeated.
            for (int round = 0; round < 60 && !running.isEmpty(); round++) {
                running.forEach(Cancellation::cancelQuietly);
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
            }
        });
    }

    public boolean isCancelled() {
        return cancelled.getCount() == 0;
    }

    public void check() {
        if (isCancelled()) {
            throw new CancelledException();
        }
    }

    public void sleep(Duration duration) {
        if (Uninterruptibles.awaitUninterruptibly(cancelled, duration)) {
            throw new CancelledException();
        }
    }

    void watch(Statement statement) {
        running.add(statement);
    }

    void forget(Statement statement) {
        running.remove(statement);
    }

    static void cancelQuietly(Statement statement) {
        try {
            statement.cancel();
        } catch (SQLException | RuntimeException expected) {
            // The statement has ended by itself.
        }
    }
}
