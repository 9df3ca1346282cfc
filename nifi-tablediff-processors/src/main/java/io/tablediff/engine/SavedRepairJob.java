package io.tablediff.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.tablediff.checkpoint.Checkpoint;
import io.tablediff.checkpoint.SavedWrites;
import io.tablediff.connection.Sessions;
import io.tablediff.diff.Origin;
import io.tablediff.guard.Basis;
import io.tablediff.guard.WriteGuard;
import io.tablediff.model.Both;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Outcome;
import io.tablediff.repair.Fix;
import io.tablediff.repair.FixSpool;
import io.tablediff.repair.RepairLog;
import io.tablediff.repair.RepairOptions;
import io.tablediff.repair.RepairTable;
import io.tablediff.repair.Repairer;
import io.tablediff.sql.Sql;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Applies saved diff records. All that it is given make one job, so that order and the guards span the files. */
public final class SavedRepairJob implements AutoCloseable {
    private final DiffEngine engine;
    private final Sessions sessions;
    private final RepairOptions options;
    private final WriteGuard guard;
    private final FixSpool fixes = new FixSpool();

    /** A hash of each table's rows of each kind, which tells one file from another. */
    private final Map<RepairTable, Map<DiffKind, Long>> hashes = new HashMap<>();

    public SavedRepairJob(DiffEngine engine, Sessions sessions, RepairOptions options) {
        this.engine = engine;
        this.sessions = sessions;
        this.options = options;
        this.guard = new WriteGuard(engine.policy());
    }

    public void add(Fix fix) {
        fixes.add(fix);
        hashes.computeIfAbsent(fix.table(), table -> new EnumMap<>(DiffKind.class))
                .merge(fix.row().kind(), fix.row().leadingRow().hash(0), Long::sum);
    }

    public void apply(RepairLog log) {
        Repairer repairer = new Repairer(sessions, engine.policy(), options, log);
        Map<RepairTable, String> refusedDeletes = new HashMap<>();
        for (RepairTable table : fixes.tables()) {
            // An undo only takes back our own writes.
            if (!table.isUndo()) {
                Supplier<Both<Long>> rows = Suppliers.memoize(() -> count(table));
                refuseUpdates(table, rows)
                        .ifPresentOrElse(
                                cause -> repairer.refuse(table, cause),
                                () -> refuseDeletes(table, rows).ifPresent(cause -> refusedDeletes.put(table, cause)));
            }
        }
        refusedDeletes.forEach(log::refused);
        repairer.applyAll(fixes, refusedDeletes, fix -> log.unapplied(fix, Outcome.FAILED, fix.reason()));
    }

    @Override
    public void close() {
        fixes.close();
    }

    private Optional<String> refuseUpdates(RepairTable table, Supplier<Both<Long>> rows) {
        if (!guard.guardsUpdates() || fixes.count(table, DiffKind.CHANGED) == 0) {
            return Optional.empty();
        }
        // Counting a table is slow, and a few updates pass whatever its size.
        long total = engine.store()
                .read(checkpoint ->
                        entry(checkpoint, SavedWrites.Kind.UPDATES, table, 0).writes());
        long targetRows = guard.weighsUpdates(total) ? rows.get().target() : 0;
        return book(
                SavedWrites.Kind.UPDATES, table, targetRows, entry -> guard.refuseUpdates(entry.writes(), targetRows));
    }

    private Optional<String> refuseDeletes(RepairTable table, Supplier<Both<Long>> rows) {
        long deletes = fixes.count(table, DiffKind.TARGET_ONLY);
        if (!guard.guardsDeletes() || deletes == 0) {
            return Optional.empty();
        }
        if (Origin.UNKNOWN_ROWS.equals(table.origin().guardRows())) {
            return guard.refuseDeletes(
                    deletes,
                    new Basis.Unknown(
                            "The records are from a filtered chunk or an unfinished table, so the delete guard has no total and no row is deleted. Use the differences.jsonl of a finished run, or set Max Delete Percent to 100"));
        }
        Both<Long> now = rows.get();
        return book(
                SavedWrites.Kind.DELETES,
                table,
                now.target(),
                entry -> guard.refuseDeletes(
                        entry.writes(), new Basis.Counted(new Both<>(now.source(), entry.targetRows()))));
    }

    private Optional<String> book(
            SavedWrites.Kind kind,
            RepairTable table,
            long targetRows,
            Function<SavedWrites.Entry, Optional<String>> judge) {
        return engine.store().update(change -> {
            SavedWrites.Entry entry = entry(change.checkpoint(), kind, table, targetRows);
            Optional<String> refusal = judge.apply(entry);
            if (refusal.isEmpty() && !options.dryRun()) {
                change.checkpoint().savedWrites().book(kind, table.origin(), entry);
            }
            return refusal;
        });
    }

    private SavedWrites.Entry entry(Checkpoint checkpoint, SavedWrites.Kind kind, RepairTable table, long targetRows) {
        DiffKind rows = kind == SavedWrites.Kind.DELETES ? DiffKind.TARGET_ONLY : DiffKind.CHANGED;
        long file = requireNonNull(requireNonNull(hashes.get(table)).get(rows));
        return checkpoint
                .savedWrites()
                .with(
                        kind,
                        table.origin(),
                        fixes.count(table, rows),
                        file,
                        targetRows,
                        engine.store().now());
    }

    /** The tables as they are now, or the part of them that the run compared, if that is less. */
    private Both<Long> count(RepairTable table) {
        Both<Long> compared = table.origin().guardRows();
        return sessions.onBoth(session -> Math.min(
                compared == null || compared.equals(Origin.UNKNOWN_ROWS) ? Long.MAX_VALUE : compared.on(session.side()),
                session.queryLong(Sql.of(
                        "SELECT COUNT(*) FROM ",
                        table.match().table(session.side()).quoted()))));
    }
}
