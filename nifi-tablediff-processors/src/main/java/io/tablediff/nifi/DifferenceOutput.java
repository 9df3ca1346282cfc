package io.tablediff.nifi;

import static java.util.Objects.requireNonNull;

import io.tablediff.compare.TableProbes;
import io.tablediff.model.Both;
import io.tablediff.model.Side;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.TablePlan;
import io.tablediff.repair.FixScript;
import io.tablediff.repair.FixSpool;
import io.tablediff.repair.RepairTable;
import io.tablediff.run.ChunkLedger;
import io.tablediff.settings.SyncPolicy;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.serialization.RecordSetWriterFactory;

/** Sends a compared chunk's differences out in each form that the flow uses, and moves the checkpoint on. */
record DifferenceOutput(Task task, Chunk chunk, RepairTable table) {

    /** Consumes the input, unless it throws. */
    void emit(FlowFile input, Optional<FlowFile> found, ChunkLedger.Result result) {
        ProcessSession session = task.session();
        ChunkLedger ledger = task.runs().chunks();
        if (found.isEmpty()) {
            session.remove(input);
            task.commitThen(() -> ledger.countAndSettle(chunk.id(), result));
            return;
        }
        boolean repairing = task.context().hasConnection(CompareAndBisect.FIXES);
        Map<FlowFile, Relationship> outputs = new LinkedHashMap<>();
        boolean current = false;
        try {
            prepare(found.get(), repairing, outputs);
            sizeForGuard(result.found().targetOnly());
            current = ledger.count(chunk.id(), result, repairing);
        } finally {
            if (!current) {
                session.remove(outputs.keySet());
            }
        }
        session.remove(input);
        if (current) {
            outputs.forEach(session::transfer);
            session.adjustCounter("Differences Found", result.found().total(), false);
            task.commitThen(repairing ? () -> {} : () -> ledger.settle(chunk.id()));
        }
    }

    private void prepare(FlowFile found, boolean repairing, Map<FlowFile, Relationship> outputs) {
        ProcessSession session = task.session();
        FlowFile records =
                session.putAllAttributes(found, Attributes.file(chunk, "differences.jsonl", Attributes.JSON_LINES));
        // A sweep finds nothing that was not reported before.
        if (chunk.sweep()) {
            outputs.put(session.putAttribute(records, Attributes.STAGE, Attributes.FIXES), CompareAndBisect.FIXES);
            return;
        }
        outputs.put(
                session.putAttribute(records, Attributes.STAGE, Attributes.DIFFERENCES), CompareAndBisect.DIFFERENCES);
        if (repairing) {
            outputs.put(
                    session.putAttribute(session.clone(records), Attributes.STAGE, Attributes.FIXES),
                    CompareAndBisect.FIXES);
        }
        RecordSetWriterFactory writers = task.context()
                .getProperty(CompareAndBisect.RECORD_WRITER)
                .asControllerService(RecordSetWriterFactory.class);
        if (writers != null) {
            FlowFile converted = derive(records, CompareAndBisect.RECORDS, outputs);
            AtomicReference<String> mimeType = new AtomicReference<>("");
            FixFiles.read(
                    task,
                    records,
                    table,
                    fixes -> session.write(
                            converted,
                            out -> mimeType.set(
                                    new FlatRecords(task.log(), converted).write(writers, table, fixes, out))));
            session.putAllAttributes(converted, Attributes.file(chunk, "records", requireNonNull(mimeType.get())));
        }
        if (task.context().hasConnection(CompareAndBisect.FIX_SQL)) {
            writeScripts(records, outputs);
        }
    }

    /** A window's rows say nothing of how large its table is. */
    private void sizeForGuard(long deletes) {
        SyncPolicy policy = task.runs().policy();
        if (chunk.window() != null && !chunk.sweep() && deletes > 0 && policy.deleteFromTarget()) {
            TablePlan plan = task.runs().tables().of(task.sessions(), chunk).plan();
            task.runs()
                    .chunks()
                    .size(
                            chunk.id(),
                            Both.of(side -> new TableProbes(task.sessions(), plan)
                                    .countUpTo(
                                            side,
                                            side == Side.SOURCE
                                                    ? 1
                                                    : (int) Math.min(
                                                            Integer.MAX_VALUE,
                                                            (deletes
                                                                                    + task.runs()
                                                                                            .chunks()
                                                                                            .targetOnly(chunk.id()))
                                                                            * 100.0
                                                                            / policy.maxDeletePercent()
                                                                    + 1))));
        }
    }

    private void writeScripts(FlowFile records, Map<FlowFile, Relationship> outputs) {
        SyncPolicy policy = task.runs().policy();
        Optional<String> unguarded = policy.maxDeletePercent() >= 100
                ? Optional.empty()
                : Optional.of("One chunk cannot tell whether Max Delete Percent holds");
        try (FixSpool fixes = new FixSpool()) {
            FixFiles.read(task, records, table, all -> all.forEachRemaining(fixes::add));
            for (Side side : FixScript.sides(fixes, policy)) {
                FlowFile script = derive(records, CompareAndBisect.FIX_SQL, outputs);
                task.session()
                        .write(
                                script,
                                out -> new FixScript(task.sessions(), policy, side, out)
                                        .write(fixes, any -> unguarded));
                task.session()
                        .putAllAttributes(script, Attributes.file(chunk, FixScript.filename(side), Attributes.SQL));
            }
        }
    }

    private FlowFile derive(FlowFile records, Relationship relationship, Map<FlowFile, Relationship> outputs) {
        FlowFile derived = task.session().removeAttribute(task.session().create(records), Attributes.STAGE);
        outputs.put(derived, relationship);
        return derived;
    }
}
