package io.tablediff.nifi;

import io.tablediff.engine.Recheck;
import io.tablediff.io.Json;
import io.tablediff.model.Counts;
import io.tablediff.plan.Chunk;
import io.tablediff.repair.Fix;
import io.tablediff.repair.RepairTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;

/**
 * The FlowFile of a chunk whose differences wait for another look. Its first line is the chunk, then come the confirmed
 * records, then those still in doubt. An attribute holds the state of the {@link Recheck}.
 */
record WaitingChunk(Task task, FlowFile flowFile) {
    /** Empty for a chunk that is still to be compared. */
    Optional<Recheck> state() {
        return Optional.ofNullable(flowFile.getAttribute(Attributes.RECHECK))
                .map(json -> Json.read(json, Recheck.class));
    }

    void read(RepairTable table, Consumer<Iterator<Fix>> reader) {
        FixFiles.open(task, flowFile, in -> {
            skipLine(in);
            reader.accept(FixFiles.bind(task, in, table));
        });
    }

    /** All its records as a new FlowFile, which shares their bytes. */
    FlowFile records(Counts counts) {
        AtomicLong start = new AtomicLong();
        FixFiles.open(task, flowFile, in -> start.set(skipLine(in)));
        FlowFile records = task.session().clone(flowFile, start.get(), flowFile.getSize() - start.get());
        return task.session().putAllAttributes(task.withoutDelay(records), Attributes.counts(counts));
    }

    /** Replaces its content by the chunk and these records, and has it come back later. */
    void park(Chunk chunk, Recheck state, List<RecordFile> records, long millis) {
        ProcessSession session = task.session();
        List<FlowFile> parts =
                records.stream().flatMap(part -> part.finish().stream()).toList();
        try {
            FlowFile parked = session.write(flowFile, out -> {
                out.write((new ChunkFile(chunk, null).toJson() + "\n").getBytes(StandardCharsets.UTF_8));
                parts.forEach(part -> session.exportTo(part, out));
            });
            new WaitingChunk(task, session.putAttribute(parked, Attributes.RECHECK, Json.write(state))).delay(millis);
        } finally {
            session.remove(parts);
        }
    }

    /** In a flow without the loop, it waits in the queue that it came from. */
    void delay(long millis) {
        FlowFile delayed = task.session()
                .putAttribute(
                        task.withoutDelay(flowFile),
                        Attributes.NOT_BEFORE,
                        Long.toString(System.currentTimeMillis() + millis));
        if (task.context().hasConnection(CompareAndBisect.WAITING)) {
            task.session().transfer(delayed, CompareAndBisect.WAITING);
        } else {
            task.session().transfer(delayed);
        }
    }

    /** Returns how many bytes the line had. */
    private static long skipLine(InputStream in) {
        try {
            long bytes = 1;
            for (int next = in.read(); next != '\n' && next != -1; next = in.read()) {
                bytes++;
            }
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
