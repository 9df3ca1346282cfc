package io.tablediff.engine;

import com.google.common.base.Ascii;
import io.tablediff.checkpoint.CheckpointStore;
import io.tablediff.connection.Databases;
import io.tablediff.connection.Sessions;
import io.tablediff.incremental.ChangeBaseline;
import io.tablediff.io.Json;
import io.tablediff.model.Both;
import io.tablediff.model.DiffException;
import io.tablediff.model.Side;
import io.tablediff.plan.Selection;
import io.tablediff.plan.TableFinder;
import io.tablediff.plan.TablePair;
import io.tablediff.run.Event;
import io.tablediff.run.Permission;
import io.tablediff.run.Run;
import io.tablediff.run.RunHeader;
import io.tablediff.run.RunSpec;
import io.tablediff.settings.Comparison;
import io.tablediff.settings.ComparisonSpec;
import io.tablediff.sql.Database;
import io.tablediff.summary.RunSummary;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** Decides what a trigger means: a new run, the resumption of an interrupted one, or nothing yet. */
public record RunStarter(DiffEngine engine, Sessions sessions, Trigger trigger) {
    /** A run of up to this many tables keeps their list in the state, and opens them all at once. */
    private static final int FEW_TABLES = 32;

    private static final int LONGEST_SETTINGS_BYTES = 60_000;
    private static final DateTimeFormatter RUN_TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss-SSS").withZone(ZoneOffset.UTC);

    public sealed interface Start {}

    /** The run is to be planned. */
    public record Begun(String run) implements Start {}

    /** Another run is live. */
    public record Busy() implements Start {}

    public record Failed(String run, String cause) implements Start {}

    /** The unfinished run, as the trigger finds it. */
    private record Unfinished(
            RunSpec spec, boolean sameComparison, boolean yields, List<Integer> identified, long identities) {}

    public Start start() {
        long startedAt = engine.store().now();
        String id = RUN_TIME.format(Instant.ofEpochMilli(startedAt)) + "-"
                + UUID.randomUUID().toString().substring(0, 6);
        // An update and not a read, so that a run which has been idle for too long has ended.
        Optional<Unfinished> unfinished =
                engine.store().update(change -> change.checkpoint().run().map(run -> meet(run, change.now())));
        if (unfinished.filter(old -> !old.yields()).isPresent()) {
            return new Busy();
        }
        try (Watchdog.Activity starting = engine.watchdog().working()) {
            return Backoff.retrying(sessions, Backoff.RETRIES_AT_START, () -> resumeOrBegin(id, startedAt, unfinished));
        } catch (DiffException e) {
            String cause = "Cannot compare "
                    + Ascii.truncate(trigger.comparison().tables(), 200, "...") + ". " + e.getMessage();
            Map<String, String> settings = new TreeMap<>();
            settings().values().forEach(settings::putAll);
            return engine.store().update(change -> {
                change.checkpoint().refuse(RunSummary.failed(id, settings, startedAt, change.now(), cause));
                return new Failed(id, cause);
            });
        }
    }

    private Unfinished meet(Run run, long now) {
        RunHeader header = run.header();
        boolean same = run.spec()
                .comparison()
                .fingerprint()
                .equals(trigger.comparison().fingerprint());
        boolean reconfigured = run.spec().generator().equals(trigger.generator())
                && !header.configuration().equals(trigger.configuration());
        // On a single node, another instance means a restart. In a cluster it may be another node that is hard at work.
        boolean elsewhere = !header.instance().equals(engine.node().instance());
        boolean idle = header.idleMillis(now) >= Watchdog.SHORTEST_WAIT.toMillis();
        boolean interrupted = (elsewhere && !engine.node().clustered())
                || header.permission() != Permission.FULL
                || (idle && (elsewhere || header.hasMovedSinceResume()));
        return new Unfinished(
                run.spec(),
                same,
                reconfigured || (same && interrupted),
                run.agenda().identifiedTables(),
                run.identities());
    }

    private Start resumeOrBegin(String id, long startedAt, Optional<Unfinished> unfinished) {
        Databases databases = Databases.identify(sessions);

        Optional<String> discarded = Optional.empty();
        if (unfinished.isPresent()) {
            RunSpec old = unfinished.get().spec();
            discarded = whatChanged(unfinished.get(), databases)
                    .map(what -> "The checkpoint of run " + old.id() + " was discarded because " + what + " changed");
            Event resumed = new Event.Resumed(
                    engine.node().instance(),
                    trigger.configuration(),
                    engine.components().settings());
            if (discarded.isEmpty() && engine.store().tell(old.id(), resumed)) {
                return new Begun(old.id());
            }
        }
        if (Json.write(trigger.comparison()).getBytes(StandardCharsets.UTF_8).length > LONGEST_SETTINGS_BYTES) {
            throw new DiffException(
                    "The settings are longer than " + LONGEST_SETTINGS_BYTES + " bytes; use patterns in Tables");
        }
        Both<String> writeCounters =
                engine.policy().assumeIdleTarget() ? new Both<>("", "") : WriteCounters.read(sessions);
        Selection selection =
                new TableFinder(sessions, databases).selectAndCheck(ComparisonSpec.parse(trigger.comparison()));
        engine.cache().remember(id, databases, selection);
        RunSpec spec = spec(id, startedAt, databases, selection, writeCounters);
        Optional<String> note = discarded;
        return engine.store().update(change -> {
            note.ifPresent(cause -> change.tell(unfinished.orElseThrow().spec().id(), new Event.Abandoned(cause)));
            if (change.checkpoint().run().isEmpty()) {
                begin(change, spec);
                note.ifPresent(cause -> change.tell(id, new Event.RunNoted(cause)));
            }
            // A write whose outcome was unknown may have begun this very run.
            return change.checkpoint().run(id).isPresent() ? new Begun(id) : new Busy();
        });
    }

    private Optional<String> whatChanged(Unfinished old, Databases databases) {
        if (!old.sameComparison()) {
            return Optional.of("the settings");
        }
        if (!old.spec().databases().equals(databases.fingerprint())) {
            return Optional.of("a database");
        }
        List<TablePair> tables = old.spec().listed();
        if (tables == null) {
            Selection selection = new TableFinder(sessions, databases)
                    .select(ComparisonSpec.parse(old.spec().comparison()));
            if (!selection.fingerprint().equals(old.spec().selection())) {
                return Optional.of("the tables that Tables selects");
            }
            tables = selection.tables();
        }
        return Run.sum(TableIdentity.read(sessions, tables, old.identified())) == old.identities()
                ? Optional.empty()
                : Optional.of("a table or its columns");
    }

    private RunSpec spec(
            String id, long startedAt, Databases databases, Selection selection, Both<String> writeCounters) {
        Comparison comparison = trigger.comparison();
        String fingerprint = databases.fingerprint();
        ChangeBaseline baseline = !comparison.changes().keepsMarks()
                ? null
                : ChangeBaseline.take(
                        sessions.on(Side.SOURCE),
                        databases.both().source().defaultSchema(),
                        comparison.changes(),
                        engine.store().read(checkpoint -> checkpoint.marks().of(comparison, fingerprint)));
        return new RunSpec(
                id,
                startedAt,
                comparison,
                fingerprint,
                databases.both().map(Database::url),
                trigger.generator(),
                selection.tables().size(),
                selection.fingerprint(),
                selection.tables().size() <= FEW_TABLES ? selection.tables() : null,
                selection.leftOut(),
                baseline,
                baseline != null
                        && engine.store().read(checkpoint -> checkpoint.marks().isFullRunDue(comparison, fingerprint)),
                writeCounters);
    }

    private void begin(CheckpointStore.Change change, RunSpec spec) {
        Event.Resumed first = new Event.Resumed(engine.node().instance(), trigger.configuration(), settings());
        change.checkpoint().begin(Run.begin(spec, first, change.now()));
        engine.components().repairs().ifPresent(repairs -> change.tell(spec.id(), new Event.Wired(repairs)));
        if (spec.listed() != null) {
            change.tell(spec.id(), new Event.TablesAdmitted(0, spec.listed()));
        }
        if (spec.baseline() != null) {
            spec.baseline().notes().forEach(note -> change.tell(spec.id(), new Event.RunNoted(note)));
        }
    }

    private Map<String, Map<String, String>> settings() {
        Map<String, Map<String, String>> settings =
                new HashMap<>(engine.components().settings());
        settings.put(trigger.generator(), trigger.settings());
        return settings;
    }
}
