package io.tablediff.run;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.tablediff.connection.Databases;
import io.tablediff.connection.Sessions;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.Layout;
import io.tablediff.plan.RangeSplitter;
import io.tablediff.plan.SchemaDifference;
import io.tablediff.plan.TableFinder;
import io.tablediff.plan.TablePlan;
import io.tablediff.settings.ComparisonSpec;
import io.tablediff.sql.Cancellation;
import io.tablediff.sql.KeyRange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Cuts tables into chunks. Anyone may plan: the generator as a rule, and a worker when the generator has returned or died. */
public final class ChunkPlanner {
    private static final int PLANNING_THREADS = 3;
    private static final Duration POLL = Duration.ofMillis(50);

    /** The generator holds one of NiFi's few threads, which the workers may be waiting for. */
    private static final Duration LONGEST_WAIT_FOR_ROOM = Duration.ofSeconds(3);

    private final Checkpoint checkpoint;
    private final TableCache cache;
    private final Watchdog watchdog;
    private final Lock workerPlanning = new ReentrantLock();

    ChunkPlanner(Checkpoint checkpoint, TableCache cache, Watchdog watchdog) {
        this.checkpoint = checkpoint;
        this.cache = cache;
        this.watchdog = watchdog;
    }

    /** The generator's work: verifies every table, and emits chunks for as long as the workers keep taking them. */
    public void planAll(Supplier<Sessions> connections, String run, PlanListener listener) {
        try (Watchdog.Activity planning = watchdog.working()) {
            while (true) {
                Queue<Integer> tables =
                        new ConcurrentLinkedQueue<>(checkpoint.read(state -> Openings.unplanned(state, run)));
                if (tables.isEmpty()) {
                    return;
                }
                inParallel(Math.min(PLANNING_THREADS, tables.size()), () -> {
                    try (Sessions sessions = connections.get()) {
                        for (Integer table = tables.poll(); table != null; table = tables.poll()) {
                            while (step(sessions, run, table, listener)) {
                                sessions.cancellation().check();
                            }
                        }
                    }
                });
                if (!awaitRoom(connections.get().cancellation(), run)) {
                    return;
                }
            }
        } finally {
            checkpoint.update(state -> {
                state.find(RunState.RUN)
                        .filter(header -> header.id.equals(run))
                        .ifPresent(header -> header.generating = false);
                return true;
            });
        }
    }

    /** Work for a worker with an empty queue: a lost chunk, or the next one if no generator is planning. */
    public Optional<Chunk> takeOver(Sessions sessions, PlanListener listener) {
        Optional<Chunk> lost =
                checkpoint.read(state -> Openings.firstLost(state).isPresent())
                        ? checkpoint.update(Openings::claimLost)
                        : Optional.empty();
        if (lost.isPresent() || !workerPlanning.tryLock()) {
            return lost;
        }
        try {
            List<Chunk> planned = new ArrayList<>();
            checkpoint
                    .read(state -> state.find(RunState.RUN)
                            .filter(run -> !run.generating && Openings.hasRoom(state, 1))
                            .flatMap(run -> Openings.unplanned(state, run.id).stream()
                                    .findFirst()
                                    .flatMap(table -> Openings.position(state, run.id, table))))
                    .ifPresent(position -> {
                        try (Watchdog.Activity planning = watchdog.working()) {
                            step(sessions, position, listener).ifPresent(planned::add);
                        }
                    });
            return planned.stream().findFirst();
        } finally {
            workerPlanning.unlock();
        }
    }

    /** False when the table has no more chunks for now. */
    private boolean step(Sessions sessions, String run, int table, PlanListener listener) {
        Optional<Openings.Position> position = checkpoint.read(state -> Openings.position(state, run, table));
        Optional<Chunk> chunk = position.flatMap(at -> step(sessions, at, listener));
        chunk.ifPresent(listener::chunk);
        return chunk.isPresent();
    }

    private Optional<Chunk> step(Sessions sessions, Openings.Position at, PlanListener listener) {
        try {
            return Backoff.retrying(sessions, Backoff.RETRIES, () -> {
                Layout layout = at.progress().layout;
                TableWork work = layout == null
                        ? verify(sessions, at, listener)
                        : cache.of(sessions, at.run().id, at.run().databases, at.settings(), layout);
                if (at.comparison().changes().keepsMarks()
                        && Marks.narrows(checkpoint, sessions, at.run().id, at.table(), work.plan())) {
                    RangeSplitter.Cut whole = at.room() ? new RangeSplitter.Cut(KeyRange.ALL, List.of()) : null;
                    return checkpoint.update(state -> Openings.open(state, at, work.plan(), whole, true));
                }
                boolean partitioned = work.plan().partitionCount() > 0;
                RangeSplitter.Cut cut = !at.room()
                        ? null
                        : work.comparer()
                                .splitter()
                                .next(sessions, at.cursor().after(), at.cursor().next());
                boolean last = partitioned
                        ? at.cursor().next() == work.plan().partitionCount() - 1
                        : cut != null && cut.range().upTo() == null;
                return checkpoint.update(state -> Openings.open(state, at, work.plan(), cut, last));
            });
        } catch (Cancellation.CancelledException e) {
            throw e;
        } catch (RuntimeException e) {
            sessions.release();
            String cause = Failures.describe(at.progress().pair().label(), e);
            listener.problem(at.run().id, at.table(), at.progress().pair().label(), cause);
            return checkpoint.update(state -> {
                Openings.position(state, at.run().id, at.table())
                        .ifPresent(same -> ChunkLedger.failTable(state, at.table(), cause));
                return Optional.empty();
            });
        }
    }

    private TableWork verify(Sessions sessions, Openings.Position at, PlanListener listener) {
        String label = at.progress().pair().label();
        Databases databases = cache.databases(sessions, at.run().id, at.run().databases);
        TablePlan plan = new TableFinder(sessions, databases)
                .plan(ComparisonSpec.parse(at.comparison()), at.progress().pair());
        List<SchemaDifference> differences = SchemaDifference.of(label, plan.match());
        if (!differences.isEmpty()) {
            listener.schemaDifferences(at.run().id, at.table(), differences);
        }
        SchemaDifference.uncompared(differences)
                .ifPresent(cause -> listener.problem(at.run().id, at.table(), label, "Table " + label + ": " + cause));
        return cache.remember(at.run().id, databases, plan);
    }

    private boolean awaitRoom(Cancellation cancellation, String run) {
        for (long polls = LONGEST_WAIT_FOR_ROOM.dividedBy(POLL); polls > 0; polls--) {
            if (checkpoint.read(state -> Openings.unplanned(state, run).isEmpty()
                    || Openings.hasRoom(state, Openings.MOST_OPEN_CHUNKS / 8))) {
                return true;
            }
            cancellation.sleep(POLL);
        }
        return false;
    }

    private static void inParallel(int threads, Runnable work) {
        try (ExecutorService others = Executors.newThreadPerTaskExecutor(
                Thread.ofPlatform().daemon().name("TableDiff planner ", 1).factory())) {
            List<CompletableFuture<Void>> started = IntStream.range(1, threads)
                    .mapToObj(thread -> CompletableFuture.runAsync(work, others))
                    .toList();
            work.run();
            started.forEach(CompletableFuture::join);
        } catch (CompletionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw e;
        }
    }
}
