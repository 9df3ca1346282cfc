package io.tablediff.repair;

import com.google.common.collect.Iterators;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Outcome;
import io.tablediff.settings.SyncPolicy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Applies fixes under the sync policy. Serves one task. */
public final class Repairer {
    private static final long WINDOW_BYTES = 24 << 20;
    private static final long BATCH_BYTES = 4 << 20;

    private final Sessions sessions;
    private final SyncPolicy policy;
    private final RepairOptions options;
    private final RepairLog log;
    private final BatchWriter writer;
    private final Map<RepairTable, Optional<String>> hazards = new HashMap<>();
    private final Map<RepairTable, String> refusedDeletes = new HashMap<>();

    public Repairer(Sessions sessions, SyncPolicy policy, RepairOptions options, RepairLog log) {
        this.sessions = sessions;
        this.policy = policy;
        this.options = options;
        this.log = log;
        ReplicaGuard replicas = new ReplicaGuard(sessions, options);
        this.writer = new BatchWriter(
                sessions,
                options,
                log,
                edit -> Optional.ofNullable(edit.after() == null ? refusedDeletes.get(edit.table()) : null)
                        .or(() -> replicas.refuse(edit)));
    }

    /** One quick pass while the comparison goes on. Deletes wait, and so does any batch that meets a constraint. */
    public void applyEarly(Iterator<Fix> fixes, Consumer<Fix> waiting) {
        pass(
                Iterators.filter(fixes, fix -> {
                    boolean guarded = fix.table().isGuardedDelete(fix.row().kind(), policy);
                    if (guarded) {
                        waiting.accept(fix.because("Deletes wait until the table is fully compared"));
                    }
                    return !guarded;
                }),
                false,
                waiting);
        writer.reportSequences();
    }

    /**
     * Passes over the fixes until all are done or a whole pass applies none.
     *
     * @param refusals why a table's deletes must fail, for each table that the guard stops
     * @param stuck takes what is left, with the reason
     */
    public void applyAll(FixSpool fixes, Map<RepairTable, String> refusals, Consumer<Fix> stuck) {
        refusedDeletes.putAll(refusals);
        FixSpool remaining = fixes;
        try {
            long before = -1;
            while (writer.applied() > before && !remaining.tables().isEmpty()) {
                before = writer.applied();
                try (FixSpool current = remaining) {
                    remaining = new FixSpool();
                    pass(current.read(sessions), true, remaining::add);
                }
            }
            remaining.read(sessions).forEachRemaining(stuck);
        } finally {
            remaining.close();
        }
        writer.reportSequences();
    }

    private void pass(Iterator<Fix> fixes, boolean isolateConflicts, Consumer<Fix> waiting) {
        Iterator<Fix> allowed = Iterators.filter(fixes, fix -> {
            boolean mended = fix.table().writtenSide(fix.row().kind(), policy).isPresent();
            if (!mended) {
                log.unapplied(
                        fix,
                        Outcome.POLICY,
                        "The sync policy leaves " + fix.row().kind().label() + " rows");
            }
            return mended && isSafe(fix);
        });
        new FixWindows(sessions, policy, allowed, WINDOW_BYTES, options.batchSize())
                .forEachRemaining(window -> Edit.byDatabase(window, policy).forEach((database, edits) -> {
                    apply(ChildTables.locate(sessions, edits), isolateConflicts, waiting);
                    // No transaction outlives a window, and a side that was written is read afresh.
                    sessions.release();
                }));
    }

    private boolean isSafe(Fix fix) {
        Optional<String> hazard = hazards.computeIfAbsent(fix.table(), table -> {
            Optional<String> found = Preflight.hazard(table);
            found.ifPresent(cause -> log.refused(table, cause));
            return found;
        });
        hazard.ifPresent(cause -> log.unapplied(fix, Outcome.FAILED, cause));
        return hazard.isEmpty();
    }

    private void apply(List<Edit> edits, boolean isolateConflicts, Consumer<Fix> waiting) {
        List<FixOrder.Unit> batch = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        for (Iterator<FixOrder.Unit> units = FixOrder.of(sessions, edits).iterator(); units.hasNext(); ) {
            batch.add(units.next());
            for (Edit edit : batch.getLast().edits()) {
                rows += edit.fixes().size();
                bytes += edit.row().bytes();
            }
            if (rows >= options.batchSize() || bytes >= BATCH_BYTES || !units.hasNext()) {
                writer.apply(batch, isolateConflicts, waiting);
                batch.clear();
                rows = 0;
                bytes = 0;
            }
        }
    }
}
