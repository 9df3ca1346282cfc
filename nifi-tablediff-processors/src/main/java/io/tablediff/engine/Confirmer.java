package io.tablediff.engine;

import static java.util.Objects.requireNonNull;

import io.tablediff.checkpoint.CheckpointStore;
import io.tablediff.compare.TableProbes;
import io.tablediff.connection.Sessions;
import io.tablediff.plan.Layout;
import io.tablediff.plan.TablePair;
import io.tablediff.run.Event;
import io.tablediff.run.RunSpec;
import io.tablediff.run.RunState;
import io.tablediff.run.TableRun;
import io.tablediff.run.TableState;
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
                        return (Runnable)
                                () -> store.tell(spec.id(), confirmTable(sessions, spec, number, pair, layout));
                    });
        }));
    }

    private Event confirmTable(Sessions sessions, RunSpec spec, int number, TablePair pair, Layout layout) {
        try {
            Optional<String> doubt = Backoff.retrying(
                            sessions,
                            Backoff.RETRIES,
                            () -> new TableProbes(
                                            sessions,
                                            cache.table(sessions, spec, pair, layout)
                                                    .plan())
                                    .sideWithoutFirstRows())
                    .map(side -> "At the end the " + side + " has none of the " + side.other()
                            + "'s first rows, so a table was emptied or replaced during the run. Run again");
            return new Event.TableConfirmed(number, doubt.orElse(null));
        } catch (Cancellation.CancelledException e) {
            throw e;
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            return new Event.TableFailed(
                    number, "The table cannot be read at the end of the run. " + Failures.describe(e));
        }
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
