package io.tablediff.nifi;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterators;
import io.tablediff.compare.RowRecheck;
import io.tablediff.diff.DiffReader;
import io.tablediff.diff.Difference;
import io.tablediff.io.Json;
import io.tablediff.model.Both;
import io.tablediff.model.DiffException;
import io.tablediff.model.Side;
import io.tablediff.model.TableName;
import io.tablediff.plan.Chunk;
import io.tablediff.repair.Fix;
import io.tablediff.repair.RepairTable;
import io.tablediff.run.ChunkLedger;
import io.tablediff.sql.Replication;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;

/**
 * Holds a chunk's differences back until a second look confirms them. Meanwhile the chunk's FlowFile circles on the
 * waiting loop: its first line is the chunk, then come the confirmed records, then those still in doubt.
 */
final class Candidates {
    private static final int MOST_ROUNDS = 4;
    private static final Duration STOPPED_REPLICA_PATIENCE = Duration.ofMinutes(1);

    private final Task task;
    private final FlowFile input;
    private final Chunk chunk;
    private final RepairTable table;
    private final Supplier<Optional<Replication>> replica;

    /**
     * What a waiting FlowFile carries in an attribute.
     *
     * @param first the result of the chunk's comparison
     * @param confirmed how many of the records need no further look
     * @param position where the source was after the last read, or empty if the target does not follow it
     * @param proven whether no look so far has found the target to be a replica that may be behind
     */
    record Wait(ChunkLedger.Result first, int round, long confirmed, String position, long since, boolean proven) {}

    Candidates(Task task, FlowFile input, Chunk chunk, RepairTable table) {
        this.task = task;
        this.input = input;
        this.chunk = chunk;
        this.table = table;
        this.replica = Suppliers.memoize(() ->
                replication().filter(engine -> engine.isReplica(task.sessions().on(Side.TARGET), target())));
    }

    boolean areWaiting() {
        return input.getAttribute(Attributes.RECHECK) != null;
    }

    /** Whether differences would have to wait. */
    boolean mustWait() {
        return delay() > 0 || !position().isEmpty();
    }

    /** Takes what the comparison found, and consumes the input unless it throws. */
    void begin(RecordFile found, ChunkLedger.Result result) {
        if (found.counts().total() == 0) {
            emit(found, result, true);
            return;
        }
        String position = position();
        boolean unproven = replica.get().isPresent() && position.isEmpty();
        if (unproven) {
            task.runs()
                    .chunks()
                    .note(
                            chunk.id(),
                            "The target is a replica, but is not seen to follow the source, so differences may be lag");
        }
        if (delay() == 0 && position.isEmpty()) {
            emit(found, result, !unproven);
        } else {
            park(new Wait(result, 1, 0, position, System.currentTimeMillis(), !unproven), List.of(found));
        }
    }

    /** Takes the next look, if the replica is ready for it. */
    void resume() {
        Wait wait = Json.read(input.getAttribute(Attributes.RECHECK), Wait.class);
        Replication.Progress progress = wait.position().isEmpty()
                ? Replication.Progress.PASSED
                : replication().orElseThrow().progress(Both.of(task.sessions()::on), target(), wait.position());
        boolean passed = progress == Replication.Progress.PASSED;
        if (passed || delay() > 0) {
            look(wait, wait.proven() && passed);
            return;
        }
        long waited = System.currentTimeMillis() - wait.since();
        boolean stopped = progress == Replication.Progress.STOPPED;
        if (waited > task.runs().watchdog().stallTimeout().toMillis()
                || (stopped && waited > STOPPED_REPLICA_PATIENCE.toMillis())) {
            throw new DiffException("The target is a replica that has not caught up with the source in " + waited / 1000
                    + " s" + (stopped ? ", and its replication is stopped" : "")
                    + ". To compare it as it is, set a RowRecheck Delay");
        }
        circle(input, Math.clamp(waited / 4, 50, 2_000));
    }

    private void look(Wait wait, boolean proven) {
        try (RecordFile confirmed = records();
                RecordFile changed = records()) {
            FixFiles.open(task, input, in -> {
                skipLine(in);
                Iterator<Fix> fixes =
                        Iterators.transform(new DiffReader(in, task.sessions()::admitLargeRows), table::bind);
                for (long kept = 0; kept < wait.confirmed(); kept++) {
                    confirmed.add(fixes.next(), null);
                }
                new RowRecheck<>(task.sessions(), table.match(), Fix::row, into(confirmed), into(changed)).sort(fixes);
            });
            long unstable = changed.counts().total();
            if (unstable == 0 || wait.round() == MOST_ROUNDS) {
                // Emitting commits the session, which must hold no other FlowFile by then.
                changed.finish().ifPresent(task.session()::remove);
                ChunkLedger.Result first = wait.first();
                emit(
                        confirmed,
                        new ChunkLedger.Result(first.rows(), confirmed.counts(), first.capped(), unstable),
                        proven);
                return;
            }
            String position = position();
            park(
                    new Wait(
                            wait.first(),
                            wait.round() + 1,
                            confirmed.counts().total(),
                            position,
                            System.currentTimeMillis(),
                            proven && (replica.get().isEmpty() || !position.isEmpty())),
                    List.of(confirmed, changed));
        }
    }

    private void park(Wait wait, List<RecordFile> records) {
        if (!task.context().hasConnection(CompareAndBisect.WAITING)) {
            throw new DiffException((delay() > 0 ? "Recheck Delay is set" : "The target is a replica")
                    + ", so differences must wait. Connect the waiting relationship of CompareAndBisect back to it");
        }
        ProcessSession session = task.session();
        List<FlowFile> parts =
                records.stream().flatMap(part -> part.finish().stream()).toList();
        try {
            FlowFile parked = session.write(input, out -> {
                out.write((new ChunkFile(chunk, null).toJson() + "\n").getBytes(StandardCharsets.UTF_8));
                parts.forEach(part -> session.exportTo(part, out));
            });
            circle(session.putAttribute(parked, Attributes.RECHECK, Json.write(wait)), delay());
        } finally {
            session.remove(parts);
        }
    }

    private void circle(FlowFile flowFile, long millis) {
        String notBefore = Long.toString(System.currentTimeMillis() + millis);
        task.session()
                .transfer(
                        task.session().putAttribute(task.settled(flowFile), Attributes.NOT_BEFORE, notBefore),
                        CompareAndBisect.WAITING);
    }

    private void emit(RecordFile records, ChunkLedger.Result result, boolean proven) {
        ProcessSession session = task.session();
        Optional<FlowFile> found = records.finish()
                .map(flowFile -> session.removeAttribute(flowFile, Attributes.RECHECK))
                .map(flowFile -> session.putAttribute(flowFile, Attributes.CAUGHT_UP, Boolean.toString(proven)));
        new DifferenceOutput(task, chunk, table).emit(input, found, result);
    }

    private RecordFile records() {
        return new RecordFile(task.session(), () -> task.settled(task.session().create(input)));
    }

    private BiConsumer<Fix, Difference> into(RecordFile records) {
        return (candidate, row) -> {
            for (long copy = 0; copy < row.records(); copy++) {
                records.add(new Fix(table, row, candidate.change()), null);
            }
        };
    }

    private String position() {
        return replica.get()
                .flatMap(engine -> engine.position(Both.of(task.sessions()::on), target()))
                .orElse("");
    }

    private Optional<Replication> replication() {
        return table.match().table(Side.TARGET).dialect().replication();
    }

    private TableName target() {
        return table.match().table(Side.TARGET).name();
    }

    private long delay() {
        return chunk.comparison().recheckMillis();
    }

    private static void skipLine(InputStream in) {
        try {
            int next;
            do {
                next = in.read();
            } while (next != '\n' && next != -1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
