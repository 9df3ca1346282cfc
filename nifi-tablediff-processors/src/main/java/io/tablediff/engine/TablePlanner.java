package io.tablediff.engine;

import static java.util.Objects.requireNonNull;

import io.tablediff.checkpoint.CheckpointStore;
import io.tablediff.checkpoint.Marks;
import io.tablediff.compare.TableProbes;
import io.tablediff.connection.Sessions;
import io.tablediff.incremental.ChangeBaseline;
import io.tablediff.model.DiffException;
import io.tablediff.plan.ChangeWindow;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.RangeSplitter;
import io.tablediff.plan.SchemaDifference;
import io.tablediff.plan.TablePair;
import io.tablediff.plan.TablePlan;
import io.tablediff.run.Event;
import io.tablediff.run.RunSpec;
import io.tablediff.run.TableFacts;
import io.tablediff.run.TableRun;
import io.tablediff.sql.Cancellation;
import io.tablediff.sql.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Describes one table of a run, and cuts it into chunks. */
record TablePlanner(
        CheckpointStore store, RunCache cache, Sessions sessions, RunSpec spec, int number, PlanListener listener) {
    /** Where the table's planning stands. The facts are null until it is described. */
    private record Position(
            TablePair pair, boolean verifying, @Nullable TableFacts facts, TableRun.Cursor cursor, int chunk) {}

    /** Empty when the table has no more chunks for now. An error that lasts fails the table. */
    Optional<Chunk> nextChunk() {
        sessions.cancellation().check();
        return store.readRun(
                        spec.id(),
                        run -> Optional.ofNullable(run.tables().get(number))
                                .filter(table -> run.agenda().canPlan(1))
                                .flatMap(table -> table.cursor()
                                        .map(cursor -> new Position(
                                                table.pair(),
                                                table.isVerifying(),
                                                table.facts().orElse(null),
                                                cursor,
                                                table.nextChunk()))))
                .flatMap(this::nextChunk);
    }

    /** For a table that a worker will plan, which has no route for them. An error shows when its turn comes. */
    void tellSchemaDifferences() {
        try {
            tellSchemaDifferences(
                    cache.plan(sessions, spec, cache.selection(sessions, spec).get(number))
                            .plan());
        } catch (DiffException expected) {
            // The table fails with this cause when it is planned.
        } finally {
            sessions.release();
        }
    }

    private Optional<Chunk> nextChunk(Position at) {
        try {
            return Backoff.retrying(sessions, Backoff.RETRIES, () -> cut(at));
        } catch (Cancellation.CancelledException e) {
            throw e;
        } catch (RuntimeException | VirtualMachineError | LinkageError e) {
            sessions.release();
            String cause = Failures.describe(at.pair().label(), e);
            listener.problem(spec.id(), number, at.pair().label(), cause);
            store.tell(spec.id(), new Event.TableFailed(number, cause));
            return Optional.empty();
        }
    }

    private Optional<Chunk> cut(Position at) {
        List<Event> described = new ArrayList<>();
        TableWork work = at.facts() == null
                ? cache.plan(sessions, spec, at.pair())
                : cache.table(sessions, spec, at.pair(), at.facts().layout());
        TableFacts facts = at.facts() == null ? describe(at, work.plan(), described) : at.facts();
        int partitions = facts.window() == null ? work.plan().partitionCount() : 0;
        RangeSplitter.Cut cut = facts.window() != null
                ? new RangeSplitter.Cut(KeyRange.ALL, List.of())
                : work.comparer()
                        .splitter()
                        .next(sessions, at.cursor().after(), at.cursor().next());
        boolean last = partitions > 0
                ? at.cursor().next() == partitions - 1
                : cut.range().upTo() == null;
        Event opened = new Event.ChunkOpened(
                number, at.chunk(), cut.range(), partitions > 0 ? at.cursor().next() : null, last);
        // If another node has described the table meanwhile, this cut may not fit its layout.
        return store.update(change -> described.stream().allMatch(event -> change.tell(spec.id(), event))
                        && change.tell(spec.id(), opened)
                ? change.checkpoint().run(spec.id()).map(run -> run.agenda().chunk(number, at.chunk(), cut.splits()))
                : Optional.empty());
    }

    /** Adds the events that tell the run of the table. */
    private TableFacts describe(Position at, TablePlan plan, List<Event> events) {
        String label = at.pair().label();
        List<SchemaDifference> differences =
                at.verifying() ? SchemaDifference.of(label, plan.match()) : tellSchemaDifferences(plan);
        Optional<String> shortfall = SchemaDifference.uncompared(differences).or(plan::shortfall);
        shortfall
                .filter(cause -> !at.verifying())
                .ifPresent(cause -> listener.problem(spec.id(), number, label, "Table " + label + ": " + cause));
        List<Event> notes = new ArrayList<>();
        Optional<Marks.Since> since = at.verifying() ? Optional.empty() : usableMark(plan, notes);
        List<String> excluded = plan.match().rules().excluded();
        TableFacts facts = new TableFacts(
                plan.layout(),
                TableIdentity.of(sessions, number, at.pair(), plan.layout().schema()),
                plan.filtered(),
                excluded.isEmpty() ? null : excluded,
                since.map(this::window).orElse(null),
                since.map(Marks.Since::fullAt).orElse(0L));
        events.add(new Event.TablePlanned(number, facts, differences, shortfall.orElse(null)));
        events.addAll(notes);
        return facts;
    }

    private List<SchemaDifference> tellSchemaDifferences(TablePlan plan) {
        List<SchemaDifference> differences =
                SchemaDifference.of(plan.settings().table().label(), plan.match());
        if (!differences.isEmpty() && listener.wantsSchemaDifferences()) {
            listener.schemaDifferences(spec.id(), number, differences);
        }
        return differences;
    }

    /** Empty if all rows are to be compared. */
    private Optional<Marks.Since> usableMark(TablePlan plan, List<Event> notes) {
        ChangeBaseline baseline = spec.baseline();
        if (baseline == null) {
            return Optional.empty();
        }
        Optional<Marks.Since> since = store.read(checkpoint -> checkpoint
                .marks()
                .since(spec, plan.settings().table(), plan.layout().schema()));
        Optional<String> obstacle =
                baseline.obstacle(plan, since.map(Marks.Since::name).orElse(""));
        obstacle.ifPresent(cause -> notes.add(new Event.TableNoted(number, "Compared in full, as " + cause)));
        if (since.isEmpty() || obstacle.isPresent() || new TableProbes(sessions, plan).targetWasEmptied()) {
            return Optional.empty();
        }
        if (baseline.guessesZone(plan)) {
            notes.add(
                    new Event.RunNoted(
                            "Local timestamps are read from up to a day before the mark, as their zone is not known; set Local Time Zone"));
        }
        return since;
    }

    private ChangeWindow window(Marks.Since since) {
        ChangeBaseline baseline = requireNonNull(spec.baseline());
        return new ChangeWindow(requireNonNull(baseline.usable().get(since.name())), baseline.history());
    }
}
