package io.tablediff.nifi;

import com.google.common.base.Ascii;
import io.tablediff.engine.RunStarter;
import io.tablediff.engine.Trigger;
import io.tablediff.model.DiffException;
import io.tablediff.settings.Comparison;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.nifi.annotation.behavior.InputRequirement;
import org.apache.nifi.annotation.behavior.TriggerSerially;
import org.apache.nifi.annotation.behavior.WritesAttribute;
import org.apache.nifi.annotation.behavior.WritesAttributes;
import org.apache.nifi.annotation.configuration.DefaultSchedule;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.annotation.documentation.UseCase;
import org.apache.nifi.components.ConfigVerificationResult;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.processor.VerifiableProcessor;
import org.jspecify.annotations.Nullable;

@Tags({"tablediff", "database", "jdbc", "compare", "diff", "chunk"})
@CapabilityDescription(
        "Starts a comparison of tables in two databases, or resumes one that was interrupted. Verifies the schemas, picks a key and an index, and emits a FlowFile for each range of rows while it is still planning. Each scheduled call or incoming FlowFile is one trigger, and one trigger finishes a run.")
@InputRequirement(InputRequirement.Requirement.INPUT_ALLOWED)
@TriggerSerially
@DefaultSchedule(period = "1 day")
@SeeAlso({
    ChecksumChunks.class,
    CompareAndBisect.class,
    ApplyRowFixes.class,
    ReportDiffRuns.class,
    TableDiffService.class
})
@WritesAttributes({
    @WritesAttribute(
            attribute = Attributes.RUN,
            description = "The run's id. It sorts by time and is safe as a folder name."),
    @WritesAttribute(attribute = Attributes.TABLE, description = "The source table's name."),
    @WritesAttribute(attribute = Attributes.CHUNK, description = "The chunk's number in its table, from 0."),
    @WritesAttribute(attribute = Attributes.FILENAME, description = "Safe as a file name, and unique within the run."),
    @WritesAttribute(attribute = Attributes.MIME_TYPE, description = "The content's format."),
    @WritesAttribute(attribute = Attributes.RECORDS, description = "The number of records in a file of records."),
    @WritesAttribute(attribute = Attributes.ERROR, description = "On failure: the cause.")
})
@UseCase(description = "Compare all tables of a schema each night", configuration = """
        Set "Tables" to `sales.*`, and add `!sales.audit_log` for each table to leave out.
        Set the Scheduling Strategy to CRON driven, with a schedule such as `0 0 2 * * ?`.
        """)
@UseCase(description = "Compare a table when another flow has loaded it", configuration = """
        Connect that flow to this processor, and set the Run Schedule to `0 sec`.
        Set "Tables" to `${table}`, where `table` is an attribute of the incoming FlowFile.
        """)
public class GenerateChunkRanges extends TableDiffProcessor implements VerifiableProcessor {
    static final Relationship CHUNKS =
            relationship("chunks", "A FlowFile for each range of rows. Connect it to ChecksumChunks.");
    static final Relationship SCHEMA_DIFFERENCES = optionalRelationship(
            "schema differences", "For each table whose definitions differ, a JSON line for each difference.");

    private static final List<PropertyDescriptor> PROPERTIES = Stream.of(
                    List.of(Descriptors.SERVICE), ComparisonProperties.ALL, ChangeProperties.ALL)
            .flatMap(List::stream)
            .toList();

    private volatile @Nullable String serviceId;

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return PROPERTIES;
    }

    @Override
    public Set<Relationship> getRelationships() {
        return Set.of(CHUNKS, SCHEMA_DIFFERENCES, FAILURE);
    }

    @Override
    public List<ConfigVerificationResult> verify(
            ProcessContext context, ComponentLog log, Map<String, String> attributes) {
        return Verification.ofComparison(context, attributes);
    }

    @Override
    protected Collection<ValidationResult> customValidate(ValidationContext context) {
        return ChangeProperties.validate(context);
    }

    /** A repair goes on while its generator is stopped, so it must hear that its settings are no longer the wanted ones. */
    @Override
    public void onPropertyModified(PropertyDescriptor property, @Nullable String oldValue, @Nullable String newValue) {
        if (property.equals(Descriptors.SERVICE)) {
            serviceId = newValue;
        }
        try {
            Optional.ofNullable(serviceId)
                    .filter(id -> isConfigurationRestored()
                            && getControllerServiceLookup().isControllerServiceEnabled(id))
                    .map(id -> ((ComparisonService) getControllerServiceLookup().getControllerService(id)).engine())
                    .or(this::lastEngine)
                    .ifPresent(engine -> engine.components().modified(getIdentifier(), property.getName()));
        } catch (DiffException e) {
            getLogger()
                    .warn("A live run could not be told that [{}] has changed. {}", property.getName(), e.getMessage());
        }
    }

    @Override
    boolean isPartOfEveryRun() {
        return false;
    }

    @Override
    void work(Task task) {
        ProcessContext context = task.context();
        FlowFile request = context.hasIncomingConnection() ? task.session().get() : null;
        // A schedule ticks on every node, and must start one run.
        boolean tickOfAnotherNode =
                task.engine().node().clustered() && !getNodeTypeProvider().isPrimary();
        if (request == null && (context.hasNonLoopConnection() || tickOfAnotherNode)) {
            return;
        }
        Comparison comparison =
                ComparisonProperties.evaluate(context, request == null ? Map.of() : request.getAttributes());
        Map<String, String> settings = new HashMap<>(Descriptors.changed(PROPERTIES, context));
        settings.put(ComparisonProperties.TABLES.getName(), Descriptors.abridge(comparison.tables()));
        Trigger trigger = new Trigger(
                comparison,
                getIdentifier(),
                ComparisonProperties.asTyped(context).fingerprint(),
                settings);
        RunStarter.Start start = new RunStarter(task.engine(), task.sessions(), trigger).start();
        task.sessions().release();
        if (start instanceof RunStarter.Busy) {
            // A FlowFile waits for its turn; a tick is dropped.
            task.session().rollback();
            task.rest();
            return;
        }
        if (request != null) {
            task.session().remove(request);
            task.session().commitAsync();
        }
        PlanOutput output = new PlanOutput(task);
        if (start instanceof RunStarter.Failed failed) {
            output.problem(failed.run(), 0, Ascii.truncate(comparison.tables(), 100, "..."), failed.cause());
        } else if (start instanceof RunStarter.Begun begun) {

            task.engine()
                    .planner()
                    .planAll(() -> task.engine().sessions(task.sessions().cancellation()), begun.run(), output);
            // Where every table failed, no worker will be called.
            task.engine().confirmer().confirmDue(task.sessions());
        }
    }
}
