package io.tablediff.launcher;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;

/** Polling with a deadline. */
public final class Wait {
    private static final long LONGEST_PAUSE_MILLIS = 200;

    /** Something to wait for. */
    public interface Condition {
        boolean holds() throws IOException;
    }

    private Wait() {}

    /** Whether the condition came true in time. Pauses grow with the wait, which they lengthen by about a tenth. */
    public static boolean atMost(Duration limit, Condition condition) throws IOException {
        long start = System.nanoTime();
        while (!condition.holds()) {
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            if (waited.compareTo(limit) > 0) {
                return false;
            }
            pause(Math.clamp(waited.toMillis() / 10, 10, LONGEST_PAUSE_MILLIS));
        }
        return true;
    }

    public static void until(String event, Duration limit, Condition condition) throws IOException {
        if (!atMost(limit, condition)) {
            throw new LauncherException("Waited " + limit.toSeconds() + " s in vain until " + event);
        }
    }

    private static void pause(long millis) throws InterruptedIOException {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting");
        }
    }
}
