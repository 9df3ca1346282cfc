package io.tablediff.engine;

import io.tablediff.run.ChunkResult;
import io.tablediff.sql.Replication;
import java.time.Duration;
import java.util.Optional;

/**
 * The protocol for looking at a chunk's differences again, so that a change on its way to the target is not taken for
 * drift. This is its state, which travels with the chunk's FlowFile; it has no I/O and no clock.
 *
 * <p>A round watches rows from one state on. Rows that heal are dropped at every look. At the round's last look, those
 * that are as they were are confirmed, and those that have changed begin the next round.
 *
 * @param first the result of the chunk's comparison
 * @param confirmed how many of the records need no further look
 * @param position where the source was when the round began, or empty if the target is not seen to follow it
 * @param since when the round began
 * @param proven whether no look so far has found the target to be a replica that may be behind
 * @param lookedAfter how old the round was at its latest look, in milliseconds
 */
public record Recheck(
        ChunkResult first, int round, long confirmed, String position, long since, boolean proven, long lookedAfter) {
    static final long SECOND_LOOK_MILLIS = 5_000;

    private static final int MOST_ROUNDS = 4;
    private static final Duration STOPPED_REPLICA_PATIENCE = Duration.ofMinutes(1);

    /**
     * What the settings and the run so far ask for.
     *
     * @param delayMillis the Recheck Delay
     * @param secondLook whether rows in flight are watched for: the run repairs, or a database is being written
     * @param live whether others are seen to write
     * @param lagMillis the longest that a row of this run took to arrive
     */
    record Terms(long delayMillis, boolean secondLook, boolean live, long lagMillis, Duration patience) {
        boolean needWait() {
            return delayMillis > 0 || secondLook;
        }

        long firstWait() {
            return Math.max(delayMillis, secondLook ? SECOND_LOOK_MILLIS : 0);
        }
    }

    /** What to do about a replica before a look. */
    sealed interface Gate {}

    record Look(boolean proven) implements Gate {}

    record Wait(long millis) implements Gate {}

    record Fail(String cause) implements Gate {}

    static Recheck begin(ChunkResult first, String position, boolean proven, long now) {
        return new Recheck(first, 1, 0, position, now, proven, 0);
    }

    Gate gate(Replication.Progress progress, Terms terms, long now) {
        boolean passed = progress == Replication.Progress.PASSED;
        if (passed || terms.delayMillis() > 0) {
            return new Look(proven && passed);
        }
        long waited = now - since;
        boolean stopped = progress == Replication.Progress.STOPPED;
        if (waited > terms.patience().toMillis() || (stopped && waited > STOPPED_REPLICA_PATIENCE.toMillis())) {
            return new Fail("The target is a replica that has not caught up with the source in " + waited / 1000 + " s"
                    + (stopped ? ", and its replication is stopped" : "")
                    + ". To compare it as it is, set a Recheck Delay");
        }
        return new Wait(Math.clamp(waited / 4, 50, 2_000));
    }

    /** The lag that a row shows which has arrived since the look before. A late look does not make the lag longer. */
    long lagShown(long now) {
        return Math.min(now - since, lookedAfter + interval(lookedAfter));
    }

    /**
     * Whether the rows that are left may still be in flight. A replica's position settles that. Otherwise the round goes
     * on while rows arrive, and until it is half as old again as the longest lag. Where others write, it takes at least
     * two looks, so that a chunk with few rows in flight learns the lag from the other chunks.
     *
     * @param arrived whether this look has found rows that arrived by themselves
     */
    boolean goesOn(Terms terms, boolean arrived, long now) {
        if (!terms.secondLook() || !position.isEmpty() || !(terms.live() || arrived)) {
            return false;
        }
        // The margin is more than the time between two looks, since the chunk that shows the lag may look just after
        // this one.
        return arrived || now - since < terms.lagMillis() + Math.max(2 * SECOND_LOOK_MILLIS, terms.lagMillis() / 2);
    }

    /** Why a round that goes on must be given up, if it must. */
    Optional<String> overdue(Terms terms, long now) {
        return now - since > Math.max(terms.patience().toMillis(), 4 * terms.firstWait())
                ? Optional.of(
                        "Rows are still arriving in the target " + (now - since) / 1000
                                + " s after they were compared, which is beyond the Stall Timeout. Run again when its feed has caught up")
                : Optional.empty();
    }

    Recheck looked(boolean stillProven, long now) {
        return new Recheck(first, round, confirmed, position, since, stillProven, now - since);
    }

    /** How long to wait after a look that did not end the round. */
    long nextWait() {
        return interval(lookedAfter);
    }

    /** Rows that have changed in the last round too are unstable. */
    boolean isLastRound() {
        return round == MOST_ROUNDS;
    }

    Recheck nextRound(long confirmedNow, String newPosition, boolean stillProven, long now) {
        return new Recheck(first, round + 1, confirmedNow, newPosition, now, stillProven, 0);
    }

    private static long interval(long age) {
        return Math.max(SECOND_LOOK_MILLIS, age / 4);
    }
}
