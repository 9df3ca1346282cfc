package io.tablediff.nifi;

import io.tablediff.checksum.ChecksumResult;
import io.tablediff.engine.Components;
import io.tablediff.engine.Watchdog;
import io.tablediff.plan.Chunk;
import io.tablediff.run.ChunkResult;
import io.tablediff.run.Event;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.nifi.annotation.behavior.InputRequirement;
import org.apache.nifi.annotation.behavior.TriggerWhenEmpty;
import org.apache.nifi.annotation.behavior.WritesAttribute;
import org.apache.nifi.annotation.behavior.WritesAttributes;
import org.apache.nifi.annotation.configuration.DefaultSchedule;
import org.apache.nifi.annotation.configuration.DefaultSettings;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.annotation.documentation.UseCase;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.Relationship;

@Tags({"tablediff", "database", "jdbc", "compare", "checksum"})
@CapabilityDescription(
        "Counts and checksums a chunk in both databases at the same time, and routes it by whether it is proven equal. When its queue is empty it takes up the run's lost chunks, and any that are still to be planned.")
@InputRequirement(InputRequirement.Requirement.INPUT_REQUIRED)
@TriggerWhenEmpty
@DefaultSchedule(concurrentTasks = 4)
@DefaultSettings(yieldDuration = "25 ms")
@SeeAlso({GenerateChunkRanges.class, CompareAndBisect.class, TableDiffService.class})
@WritesAttributes({
    @WritesAttribute(
            attribute = Attributes.RUN,
            description = "The run's id. It sorts by time and is safe as a folder name."),
    @WritesAttribute(attribute = Attributes.TABLE, description = "The source table's name."),
    @WritesAttribute(attribute = Attributes.CHUNK, description = "The chunk's number in its table, from 0."),
    @WritesAttribute(attribute = Attributes.FILENAME, description = "Safe as a file name, and unique within the run."),
    @WritesAttribute(attribute = Attributes.MIME_TYPE, description = "The content's format."),
    @WritesAttribute(attribute = Attributes.ERROR, description = "On failure: the cause.")
})
@UseCase(description = "Spare a busy database", configuration = """
        Set Concurrent Tasks to 1 here and on CompareAndBisect. Each task runs one query at a time on each side.
        Set "Max Rows Per Second" on the TableDiffService.
        """)
public class ChecksumChunks extends TableDiffProcessor {
    static final Relationship MATCH = optionalRelationship("match", "Chunks whose rows are equal.");
    static final Relationship MISMATCH = relationship(
            "mismatch", "Chunks that are not proven equal, with the parts in doubt. Connect it to CompareAndBisect.");

    private static final long QUIET_NANOS = Duration.ofMillis(500).toNanos();

    /** A cluster's state is a network call away, so an idle processor looks at it only now and then. */
    private volatile long nextLook = System.nanoTime();

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(Descriptors.SERVICE);
    }

    @Override
    public Set<Relationship> getRelationships() {
        return Set.of(MATCH, MISMATCH, FAILURE);
    }

    @Override
    Components.Stage stage() {
        return Components.Stage.CHECKSUM;
    }

    @Override
    void work(Task task) {
        Optional<FlowFile> queued = task.takeOne(any -> true);
        if (queued.isPresent()) {
            ChunkFile.process(task, queued.get(), file -> check(task, queued.get(), file.chunk()));
        } else if (System.nanoTime() - nextLook < 0 || !takeOver(task)) {
            restIdle(task);
        }
    }

    private boolean takeOver(Task task) {
        Optional<Chunk> chunk = task.engine().planner().takeOver(task.sessions(), new PlanOutput(task));
        boolean busy = chunk.isPresent() || task.engine().confirmer().confirmDue(task.sessions());
        nextLook = System.nanoTime() + (busy || !task.engine().node().clustered() ? 0 : QUIET_NANOS);
        chunk.ifPresent(taken -> {
            FlowFile flowFile = task.session().putAllAttributes(task.session().create(), ChunkFile.attributes(taken));
            try (Watchdog.Activity working = task.engine().watchdog().working()) {
                check(task, flowFile, taken);
            } catch (RuntimeException e) {
                // A new FlowFile cannot go back to the queue. The next processor checksums it, with its retries.
                task.session().transfer(task.write(flowFile, new ChunkFile(taken, null).toJson()), MISMATCH);
            }
        });
        return busy;
    }

    private static void check(Task task, FlowFile flowFile, Chunk chunk) {
        // A sweep can span a whole table, so CompareAndBisect hashes it in pieces.
        ChecksumResult verdict = chunk.sweep()
                ? ChecksumResult.unchecked(chunk.range())
                : task.engine().cache().table(task.sessions(), chunk).comparer().checksum(task.sessions(), chunk);
        boolean equal = verdict.suspects().isEmpty();
        task.session()
                .transfer(
                        task.write(task.withoutDelay(flowFile), new ChunkFile(chunk, verdict).toJson()),
                        equal ? MATCH : MISMATCH);
        task.session().adjustCounter("Chunks Checksummed", 1, false);
        if (equal) {
            task.commitThen(() -> task.store()
                    .tell(
                            chunk.id().run(),
                            new Event.ChunkCompared(chunk.id(), ChunkResult.equal(verdict.matchedRows()), false)));
        }
    }
}
