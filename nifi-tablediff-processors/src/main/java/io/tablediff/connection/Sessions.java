package io.tablediff.connection;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tablediff.dialect.Dialects;
import io.tablediff.model.Both;
import io.tablediff.model.DiffException;
import io.tablediff.model.Side;
import io.tablediff.sql.Access;
import io.tablediff.sql.Cancellation;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Session;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The connections of one task: at most one a side, borrowed on first use. */
public final class Sessions implements AutoCloseable {
    private static final ExecutorService OTHER_SIDE = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("TableDiff query ", 1).factory());
    private static final Semaphore LARGE_ROWS = new Semaphore(1, true);

    private final Pools pools;
    private final Cancellation cancellation;
    private final Map<Side, Session> open = new ConcurrentHashMap<>();
    private final Map<Side, Access> accesses = new ConcurrentHashMap<>();
    private boolean holdsLargeRows;
    private boolean holdsLocks;

    /** Another task holds large rows, and this one must let go of its locks before it waits for that. */
    public static final class LargeRowsTakenException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    public Sessions(Pools pools, Cancellation cancellation) {
        this.pools = pools;
        this.cancellation = cancellation;
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    public Session on(Side side) {
        Session session = open.get(side);
        return session == null ? on(side, Access.READ) : session;
    }

    /** Replaces the side's session if that was opened for something else. */
    public Session on(Side side, Access access) {
        if (accesses.put(side, access) != access) {
            release(side);
        }
        Session session = open.get(side);
        if (session == null) {
            session = borrow(side, access);
            open.put(side, session);
        }
        return session;
    }

    /** Runs on both sides at once, and returns only when both have ended. */
    public <T> Both<T> onBoth(Function<Session, T> work) {
        CompletableFuture<T> target = CompletableFuture.supplyAsync(() -> work.apply(on(Side.TARGET)), OTHER_SIDE);
        T source;
        try {
            source = work.apply(on(Side.SOURCE));
        } finally {
            target.handle((result, error) -> true).join();
        }
        try {
            return new Both<>(source, target.join());
        } catch (CompletionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw e;
        }
    }

    /** Waits as long as the limit on rows per second asks for rows that were just read. */
    public void throttle(long rows) {
        RateLimiter rate = pools.rowRate();
        while (rate != null && rows > 0 && !rate.tryAcquire(Ints.saturatedCast(rows))) {
            cancellation.sleep(Duration.ofMillis(5));
        }
    }

    /** Makes this the only task in the JVM that holds large rows, until it is closed. That bounds the heap by bytes. */
    public synchronized void admitLargeRows() {
        if (holdsLocks && !holdsLargeRows) {
            holdsLargeRows = LARGE_ROWS.tryAcquire();
            if (!holdsLargeRows) {
                throw new LargeRowsTakenException();
            }
        }
        while (!holdsLargeRows) {
            cancellation.check();
            holdsLargeRows = Uninterruptibles.tryAcquireUninterruptibly(LARGE_ROWS, Duration.ofMillis(200));
        }
    }

    /** While this is set, {@link #admitLargeRows} throws and does not wait: the task it waits for may need the locks. */
    public synchronized void holdingLocks(boolean holding) {
        holdsLocks = holding;
    }

    /** Ends the side's transaction, if it has a connection. */
    public void rollback(Side side) {
        Session session = open.get(side);
        if (session != null) {
            session.rollback();
        }
    }

    /** The longest that one statement may take, or zero. */
    public Duration queryTimeout() {
        return pools.queryTimeout();
    }

    /** Gives both connections back. Later work borrows new ones. */
    public void release() {
        try {
            if (open.size() == 2) {
                // At the same time, since each takes a round trip.
                onBoth(session -> {
                    release(session.side());
                    return true;
                });
            }
        } finally {
            release(Side.SOURCE);
            release(Side.TARGET);
        }
    }

    @Override
    public void close() {
        try {
            release();
        } finally {
            if (holdsLargeRows) {
                holdsLargeRows = false;
                LARGE_ROWS.release();
            }
        }
    }

    private void release(Side side) {
        Session session = open.remove(side);
        if (session != null) {
            session.close();
        }
    }

    private Session borrow(Side side, Access access) {
        cancellation.check();
        Connection borrowed = null;
        try {
            borrowed = pools.pools().on(side).borrow();
            // NiFi puts reflective proxies around a pool's objects, but not around what unwrap returns.
            Connection direct = Proxy.isProxyClass(borrowed.getClass()) ? borrowed.unwrap(Connection.class) : borrowed;
            return new Session(
                    side,
                    borrowed,
                    direct,
                    Dialects.of(direct.getMetaData()),
                    access,
                    cancellation,
                    pools.queryTimeout());
        } catch (SQLException | RuntimeException e) {
            closeAfterFailure(borrowed);
            throw e instanceof DiffException refusal ? refusal : connectionFailure(side, e);
        }
    }

    private static DatabaseException connectionFailure(Side side, Exception error) {
        // Wrong credentials and unknown databases last; a full pool or a server that is away does not.
        boolean lasting = Throwables.getCausalChain(error).stream()
                .anyMatch(cause -> cause instanceof SQLException sql
                        && Strings.nullToEmpty(sql.getSQLState()).matches("(28|3D|42)..."));
        return new DatabaseException(
                "Cannot connect to the " + side + " database",
                lasting ? DatabaseException.Cause.REFUSED : DatabaseException.Cause.OUTAGE,
                error);
    }

    private static void closeAfterFailure(@Nullable Connection connection) {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException expected) {
            // The first error is the one to report.
        }
    }
}
