package io.tablediff.run;

import io.tablediff.model.Counts;
import io.tablediff.model.Outcome;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Follows some differences until each has an outcome. A row counts as right only if a task or a new comparison saw it
 * right; a row that nobody accounts for stays owed.
 */
@Stored
final class FixAccount {
    private Counts owed = Counts.NONE;

    /** Right without a write by the task that saw them. At the close they are shared out by {@link #writes}. */
    private Counts seenRight = Counts.NONE;

    /** By task, the progress of those that have not finished: they are at work, or were stopped or killed. */
    private Map<String, WriteProgress> writes = new TreeMap<>();

    Counts owed() {
        return owed;
    }

    void owe(Counts more) {
        owed = owed.plus(more);
    }

    void absorb(FixAccount other) {
        owe(other.owed);
        seenRight = seenRight.plus(other.seenRight);
        writes.putAll(other.writes);
    }

    /** Takes up to so many rows out, and returns how many there were too few. */
    Counts withdraw(Counts wanted) {
        Counts taken = wanted.atMost(owed);
        owed = owed.minus(taken);
        return wanted.minus(taken);
    }

    /**
     * The rows were compared again, and so many differ now. Returns how many of them are new.
     *
     * @param complete whether the comparison covered all the rows, so that one which it did not find is right
     */
    Counts recount(Counts differing, boolean complete) {
        Counts before = owed.plus(seenRight);
        Counts written = beyond(sum(WriteProgress::committed), seenRight);
        Counts unwritten = beyond(owed, written);
        Counts missing = beyond(unwritten, differing);
        seenRight = seenRight.plus(written).plus(complete ? missing : Counts.NONE);
        owed = complete ? differing : differing.plus(missing);
        return owed.plus(seenRight).minus(before);
    }

    void progress(String task, WriteProgress latest) {
        writes.merge(task, latest, (one, other) -> one.sequence() > other.sequence() ? one : other);
    }

    /** Takes a finished task's rows out, and returns how many more it reported than were owed. */
    Counts book(String task, Tally outcomes, Counts passedOn) {
        writes.remove(task);
        seenRight = seenRight.plus(outcomes.of(Outcome.ALREADY_RIGHT));
        return withdraw(outcomes.total().plus(passedOn));
    }

    /**
     * The outcomes of the rows that are left. What an interrupted task wrote counts as applied, also if its last commit
     * is known only from the rows being right.
     */
    Tally close(Outcome ofOwed) {
        Counts committed = sum(WriteProgress::committed);
        Counts ours = seenRight.atMost(committed.plus(sum(WriteProgress::inDoubt)));
        Counts unseen = beyond(committed, ours).atMost(owed);
        return Tally.NONE
                .plus(Outcome.APPLIED, ours.plus(unseen))
                .plus(Outcome.ALREADY_RIGHT, seenRight.minus(ours))
                .plus(ofOwed, owed.minus(unseen));
    }

    /** Owed rows whose transaction may or may not have committed. */
    long inDoubt() {
        return sum(WriteProgress::inDoubt).atMost(owed).total();
    }

    private Counts sum(Function<WriteProgress, Counts> part) {
        return writes.values().stream().map(part).reduce(Counts.NONE, Counts::plus);
    }

    private static Counts beyond(Counts counts, Counts limit) {
        return counts.minus(counts.atMost(limit));
    }
}
