package io.tablediff.engine;

import io.tablediff.connection.Sessions;
import io.tablediff.model.DiffException;
import java.time.Duration;
import java.util.function.Supplier;

/** How long to wait before trying again what failed for a passing reason. */
public final class Backoff {
    /** Together about four minutes, which a database's restart fits into. */
    public static final int RETRIES = 14;

    /** Before a run has begun, nothing is lost by telling the operator soon. */
    static final int RETRIES_AT_START = 4;

    private Backoff() {}

    public static Duration before(int retry) {
        return Duration.ofMillis(Math.min(30_000, 250L << Math.min(retry, 10)));
    }

    static <T> T retrying(Sessions sessions, int retries, Supplier<T> work) {
        for (int retry = 0; ; retry++) {
            try {
                return work.get();
            } catch (DiffException e) {
                if (!e.isTransient() || retry == retries) {
                    throw e;
                }
                sessions.release();
                sessions.cancellation().sleep(before(retry));
            }
        }
    }
}
