package io.tablediff.nifi;

import static java.util.Objects.requireNonNull;

import io.tablediff.connection.Databases;
import io.tablediff.io.Spill;
import io.tablediff.model.DiffException;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Outcome;
import io.tablediff.repair.Fix;
import io.tablediff.repair.FixSpool;
import io.tablediff.repair.RepairOptions;
import io.tablediff.repair.RepairTable;
import io.tablediff.repair.RepairTables;
import io.tablediff.repair.Repairer;
import io.tablediff.run.Failures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.serialization.RecordReaderFactory;

/** Applies saved diff files. All that are in the queue make one job, so that order and the delete guard span them. */
record SavedRepair(Task task, RepairOptions options) {

    void apply(List<FlowFile> files) {
        List<FlowFile> inputs = new ArrayList<>(files);
        RepairTables tables = new RepairTables(task.sessions(), () -> Databases.identify(task.sessions()));
        try (FixSpool fixes = new FixSpool()) {
            Map<RepairTable, FlowFile> parents = new HashMap<>();
            Map<RepairTable, Long> deleteHashes = new HashMap<>();
            for (FlowFile file : files) {
                if (!isSound(file, tables)) {
                    inputs.remove(file);
                    continue;
                }
                read(file, tables, fix -> {
                    fixes.add(fix);
                    parents.putIfAbsent(fix.table(), file);
                    deleteHashes.merge(
                            fix.table(),
                            fix.row().kind() == DiffKind.TARGET_ONLY
                                    ? fix.row().leadingRow().hash(0)
                                    : 0,
                            Long::sum);
                });
            }
            Map<RepairTable, String> refusals = new HashMap<>();
            for (RepairTable table : fixes.guardedTables(task.runs().policy())) {
                task.runs()
                        .savedDeletes()
                        .book(
                                task.sessions(),
                                table,
                                fixes.count(table, DiffKind.TARGET_ONLY),
                                requireNonNull(deleteHashes.get(table)),
                                options)
                        .ifPresent(refusal -> {
                            refusals.put(table, refusal);
                            task.log().error("Table [{}]: {}", table.label(), refusal);
                        });
            }
            try (RepairOutput output = new RepairOutput(task, table -> requireNonNull(parents.get(table)))) {
                new Repairer(task.sessions(), task.runs().policy(), options, output)
                        .applyAll(fixes, refusals, fix -> output.unapplied(fix, Outcome.FAILED, fix.reason()));
            }
            task.session().remove(inputs);
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            if (!task.retryLater(inputs, e)) {
                task.fail(inputs, Failures.describe(e), e);
            }
        }
    }

    /** Reads the whole file before anything from it is written, and refuses it if any line is broken. */
    private boolean isSound(FlowFile file, RepairTables tables) {
        try {
            if (Attributes.DIFFERENCES.equals(file.getAttribute(Attributes.STAGE))) {
                throw new DiffException(
                        "These are one chunk's differences. To repair at once, connect the fixes relationship of CompareAndBisect, so that the run knows of it");
            }
            read(file, tables, fix -> {});
            return true;
        } catch (DiffException e) {
            if (e.isTransient()) {
                throw e;
            }
            task.sessions().release();
            task.fail(
                    List.of(file),
                    "Refused " + file.getAttribute(Attributes.FILENAME) + ", and wrote nothing from it. "
                            + e.getMessage(),
                    e);
            return false;
        }
    }

    private void read(FlowFile file, RepairTables tables, Consumer<Fix> consumer) {
        RecordReaderFactory readers =
                task.context().getProperty(ApplyRowFixes.RECORD_READER).asControllerService(RecordReaderFactory.class);
        FixFiles.open(task, file, in -> {
            // Failed rows and undo records are JSON Lines whatever the reader.
            if (readers == null
                    || String.valueOf(file.getAttribute(Attributes.FILENAME)).endsWith(".jsonl")) {
                tables.readSaved(in).forEachRemaining(consumer);
                return;
            }
            try (Spill lines = new Spill()) {
                new FlatRecords(task.log(), file).unpack(readers, in, lines.out());
                tables.readSaved(lines.in()).forEachRemaining(consumer);
            } catch (IOException e) {
                throw new DiffException("The Record Reader cannot read it: " + e.getMessage(), e);
            }
        });
    }
}
