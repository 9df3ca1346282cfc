package io.tablediff.nifi;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.RateLimiter;
import io.tablediff.dialect.Pools;
import io.tablediff.model.Both;
import io.tablediff.model.SyncPolicy;
import io.tablediff.run.Node;
import io.tablediff.run.RunContext;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.nifi.annotation.behavior.Stateful;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.annotation.lifecycle.OnDisabled;
import org.apache.nifi.annotation.lifecycle.OnEnabled;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.dbcp.DBCPService;
import org.jspecify.annotations.Nullable;

@Tags({"tablediff", "database", "jdbc", "compare", "repair", "checkpoint"})
@CapabilityDescription(
        "Names the source and target databases and the sync policy once for a TableDiff flow, and keeps the checkpoint of its run. One service serves one run at a time; give each target its own.")
@Stateful(
        scopes = Scope.CLUSTER,
        description =
                "The live run: its settings, the totals of each table and the bounds of its open chunks. Also the summaries that are not yet reported, and the marks of incremental sync. Clearing it discards the run, and makes the next one a full run.")
@SeeAlso({
    GenerateChunkRanges.class,
    ChecksumChunks.class,
    CompareAndBisect.class,
    ApplyRowFixes.class,
    ReportDiffRuns.class
})
public class TableDiffService extends AbstractControllerService implements ComparisonService {
    static final PropertyDescriptor SOURCE_POOL = Descriptors.service(
                    "Source Connection Pool",
                    "Connections to the database that holds the right rows. Comparing needs only SELECT.",
                    DBCPService.class)
            .required(true)
            .build();
    static final PropertyDescriptor TARGET_POOL = Descriptors.service(
                    "Target Connection Pool",
                    "Connections to the database that holds the copy. It may be the same pool, if the tables differ.",
                    DBCPService.class)
            .required(true)
            .build();
    static final PropertyDescriptor INSERT_INTO_TARGET = Descriptors.flag(
                    "Insert Into Target", "Whether a repair inserts rows that only the source has.", true)
            .build();
    static final PropertyDescriptor UPDATE_TARGET = Descriptors.flag(
                    "Update Target", "Whether a repair updates rows that have changed.", true)
            .build();
    static final PropertyDescriptor DELETE_FROM_TARGET = Descriptors.flag(
                    "Delete From Target", "Whether a repair deletes rows that only the target has.", false)
            .build();
    static final PropertyDescriptor INSERT_INTO_SOURCE = Descriptors.flag(
                    "Insert Into Source",
                    "Whether a repair copies rows that only the target has into the source.",
                    false)
            .build();
    static final PropertyDescriptor MAX_DELETE_PERCENT = Descriptors.required(
                    "Max Delete Percent",
                    "If more than this share of a table's target rows would be deleted, none is and the table fails. Up to 10 rows always pass, unless the source is empty. 100 turns the guard off.",
                    "10",
                    Descriptors::percent)
            .build();
    static final PropertyDescriptor QUERY_TIMEOUT = Descriptors.required(
                    "Query Timeout",
                    "The longest that one statement may take before its table fails. Zero means no limit.",
                    "30 min",
                    Descriptors::duration)
            .build();
    static final PropertyDescriptor STALL_TIMEOUT = Descriptors.required(
                    "Stall Timeout",
                    "A run that nothing works on for this long ends as incomplete.",
                    "30 min",
                    Descriptors::duration)
            .build();
    static final PropertyDescriptor MAX_ROWS_PER_SECOND = Descriptors.optional(
                    "Max Rows Per Second",
                    "Limits the rows that each node reads from each database while comparing, averaged over chunks.",
                    Descriptors::count)
            .build();

    private static final List<PropertyDescriptor> PROPERTIES = List.of(
            SOURCE_POOL,
            TARGET_POOL,
            INSERT_INTO_TARGET,
            UPDATE_TARGET,
            DELETE_FROM_TARGET,
            INSERT_INTO_SOURCE,
            MAX_DELETE_PERCENT,
            QUERY_TIMEOUT,
            STALL_TIMEOUT,
            MAX_ROWS_PER_SECOND);

    private volatile @Nullable RunContext runs;
    private volatile @Nullable ScheduledExecutorService clock;

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return PROPERTIES;
    }

    @Override
    protected Collection<ValidationResult> customValidate(ValidationContext context) {
        if (Descriptors.isOn(context, DELETE_FROM_TARGET) && Descriptors.isOn(context, INSERT_INTO_SOURCE)) {
            return List.of(new ValidationResult.Builder()
                    .subject(INSERT_INTO_SOURCE.getName())
                    .valid(false)
                    .explanation(
                            "a row that only the target has cannot be both deleted and copied; turn off this or Delete From Target")
                    .build());
        }
        return List.of();
    }

    @OnEnabled
    @SuppressWarnings("FutureReturnValueIgnored") // The task catches its own errors and ends with the executor.
    public void onEnabled(ConfigurationContext context) {
        Both<Pools.Pool> pools = new Both<>(SOURCE_POOL, TARGET_POOL).map(property -> {
            DBCPService pool = context.getProperty(property).asControllerService(DBCPService.class);
            // No attributes: a lookup service could lead both sides to one database.
            return () -> pool.getConnection(Map.of());
        });
        RateLimiter rate = Descriptors.value(context, MAX_ROWS_PER_SECOND, Descriptors::count)
                .map(RateLimiter::create)
                .orElse(null);
        SyncPolicy policy = new SyncPolicy(
                Descriptors.isOn(context, INSERT_INTO_TARGET),
                Descriptors.isOn(context, UPDATE_TARGET),
                Descriptors.isOn(context, DELETE_FROM_TARGET),
                Descriptors.isOn(context, INSERT_INTO_SOURCE),
                Descriptors.value(context, MAX_DELETE_PERCENT, Descriptors::percent)
                        .orElseThrow());
        RunContext enabled = new RunContext(
                new Pools(
                        pools,
                        Descriptors.value(context, QUERY_TIMEOUT, Descriptors::duration)
                                .orElseThrow(),
                        rate),
                policy,
                new ClusterState(getStateManager(), getNodeTypeProvider()),
                new Node(UUID.randomUUID().toString(), getNodeTypeProvider().isConfiguredForClustering()),
                Descriptors.value(context, STALL_TIMEOUT, Descriptors::duration).orElseThrow());
        ScheduledExecutorService ticking = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().daemon().name("TableDiff watchdog").factory());
        ticking.scheduleWithFixedDelay(() -> watch(enabled), 500, 500, TimeUnit.MILLISECONDS);
        runs = enabled;
        clock = ticking;
    }

    @OnDisabled
    public void onDisabled() {
        if (clock != null) {
            clock.close();
        }
    }

    @Override
    public RunContext context() {
        return requireNonNull(runs);
    }

    private void watch(RunContext context) {
        try {
            context.watchdog().tick().ifPresent(getLogger()::warn);
        } catch (RuntimeException e) {
            getLogger().debug("Cannot watch the run", e);
        }
    }
}
