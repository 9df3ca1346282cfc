package io.tablediff.engine;

import static java.util.Objects.requireNonNull;

import io.tablediff.checkpoint.CheckpointStore;
import io.tablediff.model.Counts;
import io.tablediff.model.DiffException;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Outcome;
import io.tablediff.model.Side;
import io.tablediff.repair.Fix;
import io.tablediff.repair.RepairLog;
import io.tablediff.repair.RepairTable;
import io.tablediff.run.Event;
import io.tablediff.run.Fixes;
import io.tablediff.run.Tally;
import io.tablediff.run.WriteProgress;
import io.tablediff.sql.Cancellation;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Passes on what becomes of each fix, and keeps the run told. Serves one task. */
final class RunRepairLog implements RepairLog {
    private final CheckpointStore store;
    private final String run;
    private final RepairLog output;

    private final String task = UUID.randomUUID().toString().substring(0, 8);
    private final Map<String, Progress> tables = new LinkedHashMap<>();
    private int sequence;
    private boolean firesTriggers;

    /** One table's share of the task. */
    private static final class Progress {
        private final Fixes fixes;
        private final Map<Outcome, Counts> outcomes = new EnumMap<>(Outcome.class);
        private final Set<String> notes = new LinkedHashSet<>();
        private Counts inDoubt = Counts.NONE;
        private Counts waiting = Counts.NONE;
        private Counts dropped = Counts.NONE;
        private @Nullable String error;

        Progress(Fixes fixes) {
            this.fixes = fixes;
        }

        void add(Fix fix, Outcome outcome) {
            outcomes.put(
                    outcome,
                    outcomes.getOrDefault(outcome, Counts.NONE)
                            .plusOne(fix.row().kind()));
        }
    }

    /** The fixes come by their table's label. */
    RunRepairLog(CheckpointStore store, String run, Map<String, Fixes> fixes, RepairLog output) {
        this.store = store;
        this.run = run;
        this.output = output;

        fixes.forEach((label, ofTable) -> tables.put(label, new Progress(ofTable)));
    }

    /**
     * The run is asked before every commit. So a task writes nothing more once its run has ended or is suspended, or
     * its chunk was given to another node, and what a killed task wrote is still known.
     */
    @Override
    public void undo(List<Fix> records) {
        tables.values().forEach(table -> table.inDoubt = Counts.NONE);
        Set<Progress> written = new LinkedHashSet<>();
        for (Fix record : records) {
            Progress table = of(record.table());
            table.inDoubt = table.inDoubt.plusOne(undoneKind(record));
            written.add(table);
        }
        if (!tell(written)) {
            written.forEach(table -> table.inDoubt = Counts.NONE);
            throw new Cancellation.CancelledException();
        }
        output.undo(records);
    }

    @Override
    public void triggersFired(RepairTable table) {
        firesTriggers = true;
    }

    @Override
    public void applied(List<Fix> fixes, Side side) {
        Progress table = of(fixes.getFirst().table());
        table.inDoubt = Counts.NONE;
        fixes.forEach(fix -> table.add(fix, Outcome.APPLIED));
        output.applied(fixes, side);
    }

    @Override
    public void unapplied(Fix fix, Outcome outcome, String reason) {
        of(fix.table()).add(fix, outcome);
        output.unapplied(fix, outcome, reason);
    }

    @Override
    public void note(RepairTable table, String note) {
        of(table).notes.add(note);
        output.note(table, note);
    }

    @Override
    public void refused(RepairTable table, String cause) {
        of(table).error = cause;
        output.refused(table, cause);
    }

    void waits(Fix fix) {
        of(fix.table()).waiting = of(fix.table()).waiting.plusOne(fix.row().kind());
    }

    void drops(Fix fix) {
        of(fix.table()).dropped = of(fix.table()).dropped.plusOne(fix.row().kind());
    }

    /** The task ends early, and its fixes will be tried again. */
    void interrupted() {
        try {
            tell(tables.values().stream()
                    .filter(table -> table.outcomes.containsKey(Outcome.APPLIED))
                    .toList());
        } catch (DiffException expected) {
            // The run knows of every commit but the last, and of that one as being in doubt.
        }
    }

    /** To be called when the task's FlowFiles are committed. */
    void finished() {
        store.update(change -> {
            for (Progress table : tables.values()) {
                table.notes.forEach(note -> change.tell(run, new Event.TableNoted(table.fixes.table(), note)));
                change.tell(
                        run,
                        new Event.FixesTried(
                                table.fixes,
                                task,
                                new Tally(table.outcomes),
                                table.waiting,
                                table.dropped,
                                table.error));
            }
            return true;
        });
    }

    private boolean tell(Collection<Progress> written) {
        sequence++;
        return written.isEmpty()
                || store.update(change -> written.stream()
                        .allMatch(table -> change.tell(
                                run,
                                new Event.Writing(
                                        table.fixes,
                                        task,
                                        new WriteProgress(
                                                sequence,
                                                table.outcomes.getOrDefault(Outcome.APPLIED, Counts.NONE),
                                                table.inDoubt),
                                        firesTriggers))));
    }

    private Progress of(RepairTable table) {
        return requireNonNull(tables.get(table.label()));
    }

    /** The kind of difference whose repair an undo record takes back. */
    private static DiffKind undoneKind(Fix record) {
        DiffKind kind = record.row().kind();
        if (kind == DiffKind.CHANGED || record.table().origin().undoes() == Side.SOURCE) {
            return kind;
        }
        return kind == DiffKind.TARGET_ONLY ? DiffKind.SOURCE_ONLY : DiffKind.TARGET_ONLY;
    }
}
