package io.tablediff.run;

import com.google.common.base.Ascii;
import io.tablediff.connection.Databases;
import io.tablediff.connection.Sessions;
import io.tablediff.incremental.ChangeBaseline;
import io.tablediff.io.Json;
import io.tablediff.model.DiffException;
import io.tablediff.plan.TableFinder;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePair;
import io.tablediff.settings.Comparison;
import io.tablediff.settings.ComparisonSpec;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Decides what a trigger means: a new run, the resumption of an interrupted one, or nothing yet. */
public final class RunStarter {
    private static final DateTimeFormatter RUN_TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss-SSS").withZone(ZoneOffset.UTC);
    private static final int LONGEST_SETTINGS_BYTES = 60_000;

    private final Checkpoint checkpoint;
    private final TableCache cache;
    private final Node node;

    public sealed interface Start {}

    /** The run is to be planned. Each notice is something that the operator should hear. */
    public record Begun(String run, List<String> notices) implements Start {}

    /** Another run is live. */
    public record Busy() implements Start {}

    public record Failed(String run, String cause) implements Start {}

    /** The unfinished run, as a trigger finds it. */
    private record Met(RunHeader run, boolean same, boolean reconfigured) {}

    RunStarter(Checkpoint checkpoint, TableCache cache, Node node) {
        this.checkpoint = checkpoint;
        this.cache = cache;
        this.node = node;
    }

    public Start start(Sessions sessions, Trigger trigger) {
        RunHeader run = new RunHeader();
        run.startedAt = System.currentTimeMillis();
        run.id = RUN_TIME.format(Instant.ofEpochMilli(run.startedAt)) + "-"
                + UUID.randomUUID().toString().substring(0, 6);
        run.generator = trigger.generator();
        run.configuration = trigger.configuration();
        run.instance = node.instance();
        run.generating = true;
        Optional<Met> met = checkpoint.read(state -> state.find(RunState.RUN)
                .map(old -> new Met(
                        old,
                        state.get(RunState.COMPARISON)
                                .fingerprint()
                                .equals(trigger.comparison().fingerprint()),
                        old.generator.equals(trigger.generator())
                                && !old.configuration.equals(trigger.configuration()))));
        if (met.filter(old -> !old.reconfigured() && !(old.same() && isInterrupted(old.run())))
                .isPresent()) {
            return new Busy();
        }
        try {
            return Backoff.retrying(
                    sessions, Backoff.RETRIES_AT_START, () -> resumeOrBegin(sessions, trigger.comparison(), run, met));
        } catch (DiffException e) {
            String cause = "Cannot compare "
                    + Ascii.truncate(trigger.comparison().tables(), 200, "...") + ". " + e.getMessage();
            // The checkpoint of an unfinished run stays as it is.
            checkpoint.update(state -> {
                RunHistory.add(state, RunSummary.of(run, List.of(), cause));
                return true;
            });
            return new Failed(run.id, cause);
        }
    }

    private Start resumeOrBegin(Sessions sessions, Comparison comparison, RunHeader run, Optional<Met> met) {
        Databases databases = Databases.identify(sessions);
        run.databases = databases.fingerprint();
        Optional<String> change = met.flatMap(old -> !old.same()
                ? Optional.of("the settings")
                : !old.run().databases.equals(run.databases)
                        ? Optional.of("a database")
                        : changedTable(sessions, old.run().id));
        if (met.isPresent() && change.isEmpty() && resume(met.get().run().id, run.configuration)) {
            return new Begun(met.get().run().id, List.of());
        }
        if (Json.write(comparison).getBytes(StandardCharsets.UTF_8).length > LONGEST_SETTINGS_BYTES) {
            throw new DiffException(
                    "The settings are longer than " + LONGEST_SETTINGS_BYTES + " bytes; use patterns in Tables");
        }
        List<TablePair> tables = new TableFinder(sessions, databases)
                .selectAndCheck(ComparisonSpec.parse(comparison))
                .tables();
        run.tables = tables.size();
        run.notes = change
                .map(what -> "The checkpoint of run " + met.orElseThrow().run().id + " was discarded because " + what
                        + " changed")
                .stream()
                .toList();
        cache.remember(run.id, databases);
        Optional<ChangeBaseline> survey = Marks.survey(checkpoint, sessions, comparison, databases);
        return checkpoint.update(state -> {
            if (change.isPresent() && state.isRun(met.orElseThrow().run().id)) {
                Endings.abandon(state, run.notes.getFirst());
            }
            // A write whose outcome was unknown may have begun this very run.
            if (state.find(RunState.RUN).isPresent()) {
                return state.isRun(run.id) ? new Begun(run.id, run.notes) : new Busy();
            }
            begin(state, run, comparison, tables);
            survey.ifPresent(taken -> Marks.beginRun(state, taken));
            return new Begun(run.id, run.notes);
        });
    }

    private static void begin(RunState state, RunHeader run, Comparison comparison, List<TablePair> tables) {
        state.put(RunState.RUN, run);
        state.put(RunState.COMPARISON, comparison);
        for (int i = 0; i < tables.size(); i++) {
            TableProgress table = new TableProgress();
            table.pair = tables.get(i);
            state.put(RunState.table(i), table);
            state.put(RunState.plan(i), new RunState.PlanCursor(0, null));
        }
    }

    private boolean resume(String id, String configuration) {
        return checkpoint.update(state -> {
            if (!state.isRun(id)) {
                return false;
            }
            RunHeader run = state.get(RunState.RUN);
            run.instance = node.instance();
            run.configuration = configuration;
            run.resumedChunks = run.settledChunks;
            run.generating = true;
            return true;
        });
    }

    /** On a single node, another instance means a restart. In a cluster it may be another node that is hard at work. */
    private boolean isInterrupted(RunHeader run) {
        boolean elsewhere = !run.instance.equals(node.instance());
        // Resuming twice at one spot would only look like work, and put off the stall timeout.
        return (elsewhere && !node.clustered())
                || (run.idleMillis > 0 && (elsewhere || run.resumedChunks < run.settledChunks));
    }

    private Optional<String> changedTable(Sessions sessions, String run) {
        List<TableProgress> tables = checkpoint.read(state -> !state.isRun(run)
                ? List.of()
                : state.tablesWith(RunState.TABLES).stream()
                        .map(table -> state.get(RunState.table(table)))
                        .toList());
        return tables.stream()
                .filter(table -> !table.schema.isEmpty()
                        && TableFinder.describe(sessions, table.pair())
                                .map(TableMatch::fingerprint)
                                .filter(table.schema::equals)
                                .isEmpty())
                .findFirst()
                .map(table -> "the columns of " + table.pair().label());
    }
}
