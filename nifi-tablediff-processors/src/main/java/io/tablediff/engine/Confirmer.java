package io.tablediff.engine;

import static java.util.Objects.requireNonNull;

import io.tablediff.checkpoint.CheckpointStore;
import io.tablediff.compare.TableProbes;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Counts;
import io.tablediff.plan.Layout;
import io.tablediff.plan.TablePair;
import io.tablediff.run.Event;
import io.tablediff.run.RunSpec;
import io.tablediff.run.RunState;
import io.tablediff.run.TableRun;
import io.tablediff.run.TableState;
import io.tablediff.run.Witness;
import io.tablediff.sql.Cancellation;
import io.tablediff.summary.Status;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The last look before a verdict stands. Chunks are compared one after another, so a table that was swapped, emptied or
 * altered half way would otherwise be called equal by rows that it no longer has.
 */
public final class Confirmer {
    /** On a live table, up to this many rows or this share of a chunk may be on their way, and raise no doubt. */
    private static final int ROWS_IN_FLIGHT = 10;

    private static final double SHARE_IN_FLIGHT = 0.1;

    private final CheckpointStore store;
    private final RunCache cache;
    private final Watchdog watchdog;
    private final Lock confirming = new ReentrantLock();

    Confirmer(CheckpointStore store, RunCache cache, Watchdog watchdog) {
        this.store = store;
        this.cache = cache;
        this.watchdog = watchdog;
    }

    /** Confirms the tables that wait for it, and then the run. False if there was nothing to do for this thread. */
    public boolean confirmDue(Sessions sessions) {
        if (!confirming.tryLock()) {
            return false;
        }
        try {
            boolean any = false;
            for (Optional<Runnable> next = next(sessions); next.isPresent(); next = next(sessions)) {
                try (Watchdog.Activity working = watchdog.working()) {
                    next.get().run();
                    sessions.release();
                }
                any = true;
            }
            return any;
        } finally {
            confirming.unlock();
        }
    }

    private Optional<Runnable> next(Sessions sessions) {
        return store.read(checkpoint -> checkpoint.run().flatMap(run -> {
            RunSpec spec = run.spec();
            if (run.header().state() == RunState.CONFIRMING) {
                List<Integer> identified = run.agenda().identifiedTables();
                return Optional.of(() -> confirmRun(sessions, spec, identified));
            }
            return run.agenda().inState(TableState.CONFIRMING).stream()
                    .findFirst()
                    .map(number -> {
                        TableRun table = requireNonNull(run.tables().get(number));
                        TablePair pair = table.pair();
                        Layout layout = table.facts().orElseThrow().layout();
                        Optional<Witness> witness =
                                table.witness().filter(any -> table.summary().status() == Status.REPAIRED);
                        return (Runnable) () ->
                                store.tell(spec.id(), confirmTable(sessions, spec, number, pair, layout, witness));
                    });
        }));
    }

    private Event confirmTable(
            Sessions sessions, RunSpec spec, int number, TablePair pair, Layout layout, Optional<Witness> witness) {
        try {
            Optional<String> doubt = Backoff.retrying(
                    sessions,
                    Backoff.RETRIES,
                    () -> doubt(sessions, spec, cache.table(sessions, spec, pair, layout), witness));
            return new Event.TableConfirmed(number, doubt.orElse(null));
        } catch (Cancellation.CancelledException e) {
            throw e;
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            return new Event.TableFailed(
                    number, "The table cannot be read at the end of the run. " + Failures.describe(e));
        }
    }

    /** A repair puts some first rows back into an emptied table, so a repaired table's first chunk is compared again. */
    private static Optional<String> doubt(Sessions sessions, RunSpec spec, TableWork table, Optional<Witness> witness) {
        return new TableProbes(sessions, table.plan())
                .sideWithoutFirstRows()
                .map(side -> "the " + side + " has none of the " + side.other() + "'s first rows")
                .or(() -> witness.filter(first -> {
                            Counts now = Witnesses.compareAgain(sessions, spec, table, first);
                            return now.sourceOnly() + now.targetOnly()
                                    > Math.max(ROWS_IN_FLIGHT, first.rows() * SHARE_IN_FLIGHT);
                        })
                        .map(first -> "one side lacks many rows that were right before"))
                .map(sign -> "At the end " + sign + ", so a table was emptied or replaced during the run. Run again");
    }

    private void confirmRun(Sessions sessions, RunSpec spec, List<Integer> identified) {
        Event verdict;
        try {
            verdict = new Event.RunConfirmed(Backoff.retrying(
                    sessions,
                    Backoff.RETRIES,
                    () -> TableIdentity.read(sessions, cache.selection(sessions, spec), identified)));
        } catch (Cancellation.CancelledException e) {
            throw e;
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            verdict = new Event.Abandoned(
                    "The tables cannot be confirmed at the end of the run. " + Failures.describe(e), Status.FAILED);
        }
        store.tell(spec.id(), verdict);
    }
}
