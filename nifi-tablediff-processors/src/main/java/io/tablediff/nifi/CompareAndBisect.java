package io.tablediff.nifi;

import io.tablediff.checksum.ChecksumResult;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.plan.Chunk;
import io.tablediff.repair.Fix;
import io.tablediff.run.ChunkLedger;
import io.tablediff.run.TableWork;
import io.tablediff.run.Watchdog;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.nifi.annotation.behavior.InputRequirement;
import org.apache.nifi.annotation.behavior.WritesAttribute;
import org.apache.nifi.annotation.behavior.WritesAttributes;
import org.apache.nifi.annotation.configuration.DefaultSchedule;
import org.apache.nifi.annotation.configuration.DefaultSettings;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.MultiProcessorUseCase;
import org.apache.nifi.annotation.documentation.ProcessorConfiguration;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.serialization.RecordSetWriterFactory;

@Tags({"tablediff", "database", "jdbc", "compare", "diff", "bisect"})
@CapabilityDescription(
        "Narrows a mismatching chunk down by checksums, compares the remaining rows value by value, and emits a diff record for each row that differs. Never writes to a database.")
@InputRequirement(InputRequirement.Requirement.INPUT_REQUIRED)
@DefaultSchedule(concurrentTasks = 3)
@DefaultSettings(yieldDuration = "25 ms")
@SeeAlso({ChecksumChunks.class, ApplyRowFixes.class, ReportDiffRuns.class, TableDiffService.class})
@WritesAttributes({
    @WritesAttribute(attribute = Attributes.RECORDS, description = "The number of records in a file of records."),
    @WritesAttribute(attribute = "tablediff.changed", description = "Changed rows in the FlowFile."),
    @WritesAttribute(
            attribute = "tablediff.sourceOnly",
            description = "Rows in the FlowFile that only the source has."),
    @WritesAttribute(
            attribute = "tablediff.targetOnly",
            description = "Rows in the FlowFile that only the target has."),
    @WritesAttribute(attribute = Attributes.FILENAME, description = "Safe as a file name, and unique within the run."),
    @WritesAttribute(attribute = Attributes.MIME_TYPE, description = "The content's format."),
    @WritesAttribute(attribute = Attributes.ERROR, description = "On failure: the cause.")
})
@MultiProcessorUseCase(
        description = "Send differences to processors that read records",
        configurations = {
            @ProcessorConfiguration(
                    processorClass = CompareAndBisect.class,
                    configuration =
                            "Set Record Writer to a JsonRecordSetWriter that inherits the record schema, and connect records to QueryRecord."),
            @ProcessorConfiguration(
                    processorClassName = "org.apache.nifi.processors.standard.QueryRecord",
                    configuration = "Add a query such as SELECT * FROM FLOWFILE WHERE tablediff_kind = 'changed'.")
        })
public class CompareAndBisect extends TableDiffProcessor {
    static final PropertyDescriptor RECORD_WRITER = Descriptors.service(
                    "Record Writer",
                    "If set, the differences also go to the records relationship in this writer's format. It must inherit the record schema.",
                    RecordSetWriterFactory.class)
            .build();

    static final Relationship DIFFERENCES =
            relationship("differences", "A chunk's diff records as JSON Lines, to save or to send to ReportDiffRuns.");
    static final Relationship FIXES =
            relationship("fixes", "The same records, for ApplyRowFixes. A run repairs exactly when this is connected.");
    static final Relationship FIX_SQL = optionalRelationship(
            "fix sql",
            "A chunk's fixes as an SQL script. Its deletes are comments unless Max Delete Percent is 100, since a chunk cannot know the table's total.");
    static final Relationship RECORDS =
            optionalRelationship("records", "A chunk's differences in the Record Writer's format.");
    static final Relationship WAITING =
            relationship("waiting", "Differences that wait to be checked again. Connect it back to this processor.");

    /** Ends a comparison that has found enough. */
    private static final class EnoughException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(Descriptors.SERVICE, RECORD_WRITER);
    }

    @Override
    public Set<Relationship> getRelationships() {
        return Set.of(DIFFERENCES, FIXES, FIX_SQL, RECORDS, WAITING, FAILURE);
    }

    @Override
    Optional<Watchdog.Stage> stage() {
        return Optional.of(Watchdog.Stage.COMPARE);
    }

    @Override
    void work(Task task) {
        task.takeOne(any -> true)
                .ifPresentOrElse(
                        flowFile -> ChunkFile.process(task, flowFile, file -> compare(task, flowFile, file)),
                        task::rest);
    }

    private static void compare(Task task, FlowFile input, ChunkFile file) {
        Chunk chunk = file.chunk();
        Sessions sessions = task.sessions();
        TableWork table = task.runs().tables().of(sessions, chunk);
        Candidates candidates = new Candidates(task, input, chunk, table.records());
        if (candidates.areWaiting()) {
            candidates.resume();
            return;
        }
        ChecksumResult first =
                file.verdict() != null ? file.verdict() : table.comparer().checksum(sessions, chunk);
        // What may be only lag must not use up the limit.
        long limit = chunk.comparison().maxDifferences() == 0 || candidates.mustWait()
                ? 0
                : chunk.comparison().maxDifferences();
        try (RecordFile records =
                new RecordFile(task.session(), () -> task.settled(task.session().create(input)))) {
            Both<Long> rows;
            boolean capped = false;
            try {
                rows = table.comparer().compare(sessions, chunk, first, (row, change) -> {
                    for (long copy = 0; copy < row.records(); copy++) {
                        if (limit > 0 && records.counts().total() == limit && !chunk.sweep()) {
                            throw new EnoughException();
                        }
                        records.add(new Fix(table.records(), row, change), null);
                    }
                });
            } catch (EnoughException enough) {
                rows = Both.of(side -> first.matchedRows());
                capped = true;
            }
            candidates.begin(records, new ChunkLedger.Result(rows, records.counts(), capped));
        }
    }
}
