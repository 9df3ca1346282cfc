package io.tablediff.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Outcome;
import io.tablediff.repair.Fix;
import io.tablediff.repair.FixSpool;
import io.tablediff.repair.RepairLog;
import io.tablediff.repair.RepairOptions;
import io.tablediff.repair.RepairTable;
import io.tablediff.repair.RepairTables;
import io.tablediff.repair.Repairer;
import io.tablediff.run.Agenda;
import io.tablediff.run.Fixes;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Applies fixes of a live run. Each method returns what is to be done once the task's FlowFiles are committed.
 *
 * @param output hears what becomes of each fix
 * @param waiting takes the fixes that are to be tried again later
 */
public record RepairJob(
        DiffEngine engine,
        Sessions sessions,
        String run,
        RepairOptions options,
        RepairLog output,
        Consumer<Fix> waiting) {
    /** Hands over the records of the job's FlowFiles, one FlowFile at a time. */
    @FunctionalInterface
    public interface Input {
        void read(RepairTables tables, Consumer<Iterator<Fix>> reader);
    }

    /** One quick pass over one chunk's fixes. Deletes wait, and so does any batch that meets a constraint. */
    public Runnable applyChunk(String label, Fixes fixes, Input input) {
        Optional<String> refusal = new Guards(engine, sessions, run).refuseWrites(fixes.table());
        return logged(
                Map.of(label, fixes),
                log -> input.read(tables(), all -> {
                    Repairer repairer = repairer(log);
                    PeekingIterator<Fix> peeking = Iterators.peekingIterator(all);
                    refusal.filter(cause -> peeking.hasNext())
                            .ifPresent(cause -> repairer.refuse(peeking.peek().table(), cause));
                    repairer.applyEarly(peeking, fix -> waits(log, fix));
                }));
    }

    /** Applies the waiting fixes that this node holds, by their table's label, in an order that works across tables. */
    public Runnable applyWaiting(Map<String, Fixes> held, Agenda.Wave wave, Input input) {
        Guards guards = new Guards(engine, sessions, run);
        Agenda.Stuck fate = wave.stuckAmong(held.values());
        return logged(held, log -> {
            try (FixSpool spool = new FixSpool()) {
                input.read(tables(), all -> all.forEachRemaining(spool::add));
                Repairer repairer = repairer(log);
                for (RepairTable table : spool.tables()) {
                    guards.refuseWrites(requireNonNull(held.get(table.label())).table())
                            .ifPresent(cause -> repairer.refuse(table, cause));
                }
                Map<RepairTable, String> refusedDeletes = new HashMap<>();
                for (RepairTable table : spool.guardedTables(engine.policy())) {
                    guards.refuseDeletes(requireNonNull(held.get(table.label())).table())
                            .ifPresent(cause -> {
                                refusedDeletes.put(table, cause);
                                log.refused(table, cause);
                            });
                }
                repairer.applyAll(spool, refusedDeletes, stuck -> {
                    switch (fate) {
                        case WAITS -> waits(log, stuck);
                        case IS_DROPPED -> log.drops(stuck);
                        case FAILS -> log.unapplied(stuck, Outcome.FAILED, stuck.reason());
                    }
                });
            }
        });
    }

    private Runnable logged(Map<String, Fixes> fixes, Consumer<RunRepairLog> work) {
        RunRepairLog log = new RunRepairLog(engine.store(), run, fixes, output);
        try {
            work.accept(log);
            return log::finished;
        } catch (RuntimeException | Error e) {
            log.interrupted();
            throw e;
        }
    }

    private void waits(RunRepairLog log, Fix fix) {
        waiting.accept(fix);
        log.waits(fix);
    }

    private RepairTables tables() {
        return new RepairTables(sessions, () -> engine.cache().databases(sessions, run));
    }

    private Repairer repairer(RepairLog log) {
        return new Repairer(sessions, engine.policy(), options, log);
    }
}
