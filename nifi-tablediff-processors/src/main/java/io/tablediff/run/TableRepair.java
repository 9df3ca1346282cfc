package io.tablediff.run;

import io.tablediff.model.Counts;
import io.tablediff.model.Outcome;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives each difference of a table that is being repaired its outcome, whichever way its fix travels. */
@Stored
final class TableRepair {
    /** After this many sweeps, fixes that are still stuck fail, on whichever nodes they are. */
    static final int SWEEPS_TO_GATHER = 2;

    static final int MOST_SWEEPS = 5;

    ParkedFixes parked = new ParkedFixes();

    /** Covers every chunk of this round with a row that was not seen right. A sweep reads it again. */
    @Nullable
    Span unresolved;

    int sweeps;

    /** How many changed rows the guard has passed, or why it lets nothing be written. */
    long passedChanges;

    String refusal = "";

    void judge(Event.UpdatesJudged judged, boolean crowded) {
        if (judged.refusal() == null) {
            passedChanges = Math.max(passedChanges, judged.changed());
        } else if (refusal.isEmpty()) {
            refusal = TableTotals.shorten(judged.refusal(), crowded);
        }
    }

    /** Takes the result of a chunk that was counted before, and has been compared again. */
    void recount(ChunkRun chunk, ChunkResult result, TableTotals totals) {
        addFound(chunk, chunk.account().recount(result.found(), !result.capped()), totals);
        // A row that is unstable now sends no fix, and must not pass for mended.
        totals.unstable = chunk.sweep
                ? Math.max(totals.unstable, result.unstable())
                : totals.unstable + Math.max(0, result.unstable() - chunk.unstable);
        chunk.unstable = Math.max(chunk.unstable, result.unstable());
        totals.partial |= result.capped();
    }

    /** Books a task's work on an open chunk, which the caller then settles. */
    void book(int number, ChunkRun chunk, Event.FixesTried tried, TableTotals totals) {
        addFound(chunk, chunk.account().book(tried.task(), tried.outcomes(), tried.waiting()), totals);
        totals.outcomes = totals.outcomes.plus(tried.outcomes().without(Outcome.ALREADY_RIGHT));
        if (tried.waiting().total() > 0) {
            parked.add(Fixes.Stage.WAITING, number, chunk.attempt, tried.waiting());
        }
        if (tried.waiting().total() > 0
                || !tried.outcomes().right().total().equals(tried.outcomes().total())) {
            leave(number, chunk);
        }
    }

    /** Books a task's work on fixes that were parked. */
    void book(Event.FixesTried tried, TableTotals totals) {
        Fixes fixes = tried.fixes();
        Counts passedOn = tried.waiting().plus(tried.dropped());
        totals.found = totals.found.plus(parked.account.book(tried.task(), tried.outcomes(), passedOn));
        totals.outcomes = totals.outcomes.plus(tried.outcomes().without(Outcome.ALREADY_RIGHT));
        parked.remove(fixes);
        parked.account.owe(tried.dropped());
        parked.retried |= fixes.stage() == Fixes.Stage.WAITING;
        if (tried.waiting().total() > 0) {
            parked.add(Fixes.Stage.WAITING, fixes.firstChunk(), fixes.nextAttempt(), tried.waiting());
        }
    }

    /** Moves the chunk's whole account to the parked fixes, since an interrupted task may have written some of them. */
    void hold(int number, ChunkRun chunk) {
        parked.add(Fixes.Stage.HELD, number, chunk.attempt, Counts.NONE);
        parked.account.absorb(chunk.account());
        chunk.account = new FixAccount();
        leave(number, chunk);
    }

    /** Differences that turned up only after the chunk was counted. */
    private void addFound(ChunkRun chunk, Counts surplus, TableTotals totals) {
        totals.found = totals.found.plus(chunk.pooled ? parked.account.withdraw(surplus) : surplus);
    }

    /** Closes a chunk's account. Rows that it still owes get this outcome, so none passes for right. */
    void close(int number, ChunkRun chunk, Outcome ofOwed, TableTotals totals) {
        if (chunk.account().owed().total() > 0) {
            leave(number, chunk);
        }
        close(chunk.account(), ofOwed, totals);
    }

    void closeParked(Outcome ofOwed, TableTotals totals) {
        close(parked.account, ofOwed, totals);
        parked = new ParkedFixes();
    }

    /**
     * One chunk that reads again all rows which were not seen right. It finds the rows that were left on purpose too,
     * so their outcomes are taken back, and it owes them together with the parked ones.
     */
    ChunkRun sweep(TableTotals totals) {
        ChunkRun sweep = new ChunkRun();
        sweep.state = ChunkState.LOST;
        sweep.sweep = true;
        sweep.range = Objects.requireNonNullElse(unresolved, Span.ALL).range();
        sweep.account = parked.account;
        sweep.account.owe(totals.outcomes.total().minus(totals.outcomes.right().total()));
        totals.outcomes = totals.outcomes.right();
        parked = new ParkedFixes();
        unresolved = null;
        sweeps++;
        return sweep;
    }

    private void leave(int number, ChunkRun chunk) {
        unresolved = Span.including(unresolved, number, chunk.range);
    }

    private static void close(FixAccount account, Outcome ofOwed, TableTotals totals) {
        totals.outcomes = totals.outcomes.plus(account.close(ofOwed));
        if (account.inDoubt() > 0) {
            totals.note(
                    "A repair was cut off while it committed, so a few more rows may be written than count as applied");
        }
    }
}
