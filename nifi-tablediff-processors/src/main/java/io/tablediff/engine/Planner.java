package io.tablediff.engine;

import io.tablediff.checkpoint.CheckpointStore;
import io.tablediff.connection.Sessions;
import io.tablediff.model.DiffException;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.TablePair;
import io.tablediff.run.Agenda;
import io.tablediff.run.Event;
import io.tablediff.run.Run;
import io.tablediff.run.RunSpec;
import io.tablediff.run.TableState;
import io.tablediff.sql.Cancellation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds the next chunk to issue. Anyone may plan: the generator as a rule, and a worker when the generator has left. */
public final class Planner {
    private static final int PLANNING_THREADS = 3;
    private static final int TABLES_PER_ADMISSION = 8;
    private static final Duration POLL = Duration.ofMillis(20);

    /** The generator holds one of NiFi's few threads, which the workers may be waiting for. */
    private static final Duration LONGEST_WAIT_FOR_ROOM = Duration.ofSeconds(3);

    private final CheckpointStore store;
    private final RunCache cache;
    private final Watchdog watchdog;

    /** The tables that a thread of this node is planning. Another node may plan one too, and one of them is refused. */
    private final Set<Integer> claimed = ConcurrentHashMap.newKeySet();

    Planner(CheckpointStore store, RunCache cache, Watchdog watchdog) {
        this.store = store;
        this.cache = cache;
        this.watchdog = watchdog;
    }

    /** The generator's work: emits chunks for as long as the workers keep taking them. */
    public void planAll(Supplier<Sessions> connections, String id, PlanListener listener) {
        RunSpec spec = store.readRun(id, run -> Optional.of(run.spec())).orElse(null);
        if (spec == null) {
            return;
        }
        List<Integer> undescribed;
        try {
            do {
                Parallel.run(Math.min(PLANNING_THREADS, spec.tables()), () -> {
                    try (Sessions sessions = connections.get();
                            Watchdog.Activity planning = watchdog.working()) {
                        while (planNext(sessions, spec, listener, listener::chunk, Integer.MAX_VALUE)) {
                            // A transaction would keep its locks on every table that it has read.
                            sessions.release();
                        }
                    }
                });
            } while (awaitWork(connections.get().cancellation(), id));
        } finally {
            undescribed = store.update(change -> {
                change.tell(id, new Event.GeneratorLeft());
                return change.checkpoint()
                        .run(id)
                        .map(run -> run.agenda().undescribedTables())
                        .orElse(List.of());
            });
        }
        if (listener.wantsSchemaDifferences()) {
            try (Sessions sessions = connections.get()) {
                undescribed.forEach(number ->
                        new TablePlanner(store, cache, sessions, spec, number, listener).tellSchemaDifferences());
            }
        }
    }

    /** Work for a worker with an empty queue: a lost chunk, or the next one if no generator is planning. */
    public Optional<Chunk> takeOver(Sessions sessions, PlanListener listener) {
        if (store.read(checkpoint -> checkpoint
                .run()
                .filter(run -> !run.agenda().lostChunks().isEmpty())
                .isPresent())) {
            return store.update(change -> change.checkpoint()
                    .run()
                    .flatMap(run -> run.agenda().lostChunks().stream()
                            .findFirst()
                            .filter(lost -> change.tell(lost.run(), new Event.ChunkReissued(lost)))
                            .map(lost -> run.agenda().chunk(lost.table(), lost.chunk(), null))));
        }
        List<Chunk> planned = new ArrayList<>();
        store.read(checkpoint -> checkpoint
                        .run()
                        .filter(run ->
                                !run.header().isGenerating() && run.agenda().canPlan(1))
                        .map(Run::spec))
                .ifPresent(spec -> {
                    try (Watchdog.Activity planning = watchdog.working()) {
                        while (planned.isEmpty() && planNext(sessions, spec, listener, planned::add, 1)) {
                            sessions.cancellation().check();
                        }
                    }
                });
        return planned.stream().findFirst();
    }

    /** Cuts chunks of one table, or else admits more tables. False if there is nothing to do for this thread. */
    private boolean planNext(
            Sessions sessions, RunSpec spec, PlanListener listener, Consumer<Chunk> issued, int mostChunks) {
        sessions.cancellation().check();
        if (admit(sessions, spec)) {
            return true;
        }
        Optional<Integer> table = store.readRun(
                spec.id(),
                run -> run.agenda().canPlan(1)
                        ? run.agenda().inState(TableState.PLANNING).stream()
                                .filter(claimed::add)
                                .findFirst()
                        : Optional.empty());
        table.ifPresent(number -> {
            try {
                TablePlanner planner = new TablePlanner(store, cache, sessions, spec, number, listener);
                Stream.generate(planner::nextChunk)
                        .limit(mostChunks)
                        .takeWhile(Optional::isPresent)
                        .forEach(chunk -> issued.accept(chunk.orElseThrow()));
            } finally {
                claimed.remove(number);
            }
        });
        return table.isPresent();
    }

    private boolean admit(Sessions sessions, RunSpec spec) {
        Optional<Integer> next = store.readRun(
                spec.id(),
                run -> run.agenda().canPlan(1) && run.agenda().wantsTables()
                        ? Optional.of(run.header().admitted())
                        : Optional.empty());
        next.ifPresent(first -> {
            Event event;
            try {
                List<TablePair> all =
                        Backoff.retrying(sessions, Backoff.RETRIES, () -> cache.selection(sessions, spec));
                int from = first % all.size();
                event = new Event.TablesAdmitted(
                        first, all.subList(from, Math.min(all.size(), from + TABLES_PER_ADMISSION)));
            } catch (DiffException e) {
                event = new Event.Abandoned("The tables cannot be selected any more. " + e.getMessage());
            }
            store.tell(spec.id(), event);
        });
        return next.isPresent();
    }

    /** False if all is planned, or if the workers are too far behind. */
    private boolean awaitWork(Cancellation cancellation, String id) {
        for (long polls = LONGEST_WAIT_FOR_ROOM.dividedBy(POLL); polls > 0; polls--) {
            Optional<Boolean> ready = store.readRun(
                    id,
                    run -> run.agenda().hasUnplanned()
                            ? Optional.of(run.agenda().canPlan(Agenda.MOST_OPEN_CHUNKS / 8))
                            : Optional.empty());
            if (ready.orElse(true)) {
                return ready.isPresent();
            }
            cancellation.sleep(POLL);
        }
        return false;
    }
}
