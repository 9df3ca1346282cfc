package io.tablediff.run;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.tablediff.dialect.Sessions;
import io.tablediff.model.Comparison;
import io.tablediff.model.Row;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.ChunkId;
import io.tablediff.plan.Layout;
import io.tablediff.plan.RangeSplitter;
import io.tablediff.plan.SchemaDifference;
import io.tablediff.plan.TablePlan;
import io.tablediff.plan.TableSettings;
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
import org.jspecify.annotations.Nullable;

/**
 * Opens chunks in the checkpoint, a bounded number at a time. Each step only counts if the table's cursor has not moved,
 * so anyone may plan: the generator as a rule, and a worker when the generator has returned or died.
 */
public final class ChunkPlanner {
    private static final int MOST_OPEN_CHUNKS = 256;
    private static final int MOST_OPEN_BYTES = 150_000;
    private static final int PLANNING_THREADS = 3;
    private static final Duration POLL = Duration.ofMillis(50);

    /** The generator holds one of NiFi's few threads, which the workers may be waiting for. */
    private static final Duration LONGEST_WAIT_FOR_ROOM = Duration.ofSeconds(3);

    private final Checkpoint checkpoint;
    private final TableCache cache;
    private final Watchdog watchdog;
    private final Lock workerPlanning = new ReentrantLock();

    /** A table that has chunks left to plan. */
    private record Position(
            RunHeader run,
            Comparison comparison,
            int table,
            TableProgress progress,
            RunState.PlanCursor cursor,
            boolean room) {
        TableSettings settings() {
            return new TableSettings(comparison, progress.pair());
        }
    }

    ChunkPlanner(Checkpoint checkpoint, TableCache cache, Watchdog watchdog) {
        this.checkpoint = checkpoint;
        this.cache = cache;
        this.watchdog = watchdog;
    }

    /** The generator's work: verifies every table, and emits chunks for as long as the workers keep taking them. */
    public void planAll(Supplier<Sessions> connections, String run, PlanListener listener) {
        try (Watchdog.Activity planning = watchdog.working()) {
            while (true) {
                Queue<Integer> tables = new ConcurrentLinkedQueue<>(checkpoint.read(state -> unplanned(state, run)));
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
        Optional<Chunk> lost = checkpoint.read(state -> firstLost(state).isPresent())
                ? checkpoint.update(ChunkPlanner::claimLost)
                : Optional.empty();
        if (lost.isPresent() || !workerPlanning.tryLock()) {
            return lost;
        }
        try {
            List<Chunk> planned = new ArrayList<>();
            checkpoint
                    .read(state -> state.find(RunState.RUN)
                            .filter(run -> !run.generating && hasRoom(state, 1))
                            .flatMap(run -> unplanned(state, run.id).stream()
                                    .findFirst()
                                    .flatMap(table -> position(state, run.id, table))))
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
        Optional<Position> position = checkpoint.read(state -> position(state, run, table));
        Optional<Chunk> chunk = position.flatMap(at -> step(sessions, at, listener));
        chunk.ifPresent(listener::chunk);
        return chunk.isPresent();
    }

    private Optional<Chunk> step(Sessions sessions, Position at, PlanListener listener) {
        try {
            return Backoff.retrying(sessions, Backoff.RETRIES, () -> {
                Layout layout = at.progress().layout;
                TableWork work = layout == null
                        ? verify(sessions, at, listener)
                        : cache.of(sessions, at.run().id, at.run().databases, at.settings(), layout);
                if (at.comparison().changes().keepsMarks()
                        && Marks.narrows(checkpoint, sessions, at.run().id, at.table(), work.plan())) {
                    RangeSplitter.Cut whole = at.room() ? new RangeSplitter.Cut(KeyRange.ALL, List.of()) : null;
                    return checkpoint.update(state -> open(state, at, work.plan(), whole, true));
                }
                boolean partitioned = work.plan().partitionCount() > 0;
                RangeSplitter.Cut cut = !at.room()
                        ? null
                        : work.splitter()
                                .next(sessions, at.cursor().after(), at.cursor().next());
                boolean last = partitioned
                        ? at.cursor().next() == work.plan().partitionCount() - 1
                        : cut != null && cut.range().upTo() == null;
                return checkpoint.update(state -> open(state, at, work.plan(), cut, last));
            });
        } catch (Cancellation.CancelledException e) {
            throw e;
        } catch (RuntimeException e) {
            sessions.release();
            String cause = Failures.describe(at.progress().pair().label(), e);
            listener.problem(at.run().id, at.table(), at.progress().pair().label(), cause);
            return checkpoint.update(state -> {
                position(state, at.run().id, at.table())
                        .ifPresent(same -> ChunkLedger.failTable(state, at.table(), cause));
                return Optional.empty();
            });
        }
    }

    private TableWork verify(Sessions sessions, Position at, PlanListener listener) {
        String label = at.progress().pair().label();
        Databases databases = cache.databases(sessions, at.run().id, at.run().databases);
        TablePlan plan = databases.plan(sessions, at.comparison(), at.progress().pair());
        List<SchemaDifference> differences = SchemaDifference.of(label, plan.match());
        if (!differences.isEmpty()) {
            listener.schemaDifferences(at.run().id, at.table(), differences);
        }
        SchemaDifference.uncompared(differences)
                .ifPresent(cause -> listener.problem(at.run().id, at.table(), label, "Table " + label + ": " + cause));
        return cache.remember(at.run().id, databases, plan);
    }

    private static Optional<Chunk> open(
            RunState state, Position at, TablePlan plan, RangeSplitter.@Nullable Cut cut, boolean last) {
        Position now = position(state, at.run().id, at.table()).orElse(null);
        if (now == null
                || now.cursor().next() != at.cursor().next()
                || (now.progress().layout != null && !now.progress().layout.equals(plan.layout()))) {
            return Optional.empty();
        }
        if (now.progress().layout == null) {
            now.progress().begin(plan, message -> Endings.shorten(state, message));
            Marks.beginTable(state, now.progress(), plan);
        }
        if (cut == null) {
            return Optional.empty();
        }
        OpenChunk chunk = new OpenChunk();
        chunk.table = at.table();
        chunk.chunk = now.progress().chunks++;
        chunk.range = cut.range();
        chunk.partition = plan.partitionCount() > 0 && !now.progress().incremental()
                ? at.cursor().next()
                : null;
        state.put(RunState.chunk(chunk.table, chunk.chunk), chunk);
        if (last) {
            state.remove(RunState.plan(chunk.table).name());
        } else {
            state.put(
                    RunState.plan(chunk.table),
                    new RunState.PlanCursor(at.cursor().next() + 1, cut.range().upTo()));
        }
        return Optional.of(issue(state, chunk, cut.splits()));
    }

    private static Optional<Chunk> claimLost(RunState state) {
        return firstLost(state).map(chunk -> {
            chunk.lost = false;
            chunk.repairing = false;
            chunk.attempt++;
            return issue(state, chunk, null);
        });
    }

    private static Optional<OpenChunk> firstLost(RunState state) {
        return state.chunks(RunState.CHUNKS).stream()
                .filter(chunk -> chunk.lost)
                .findFirst();
    }

    private static Chunk issue(RunState state, OpenChunk chunk, @Nullable List<Row> splits) {
        RunHeader run = state.get(RunState.RUN);
        TableProgress table = state.get(RunState.table(chunk.table));
        return new Chunk(
                new ChunkId(run.id, chunk.table, chunk.chunk, chunk.attempt),
                run.databases,
                state.get(RunState.COMPARISON),
                table.pair(),
                requireNonNull(table.layout),
                chunk.range,
                chunk.partition,
                splits,
                chunk.sweep,
                Marks.window(state, table));
    }

    private static Optional<Position> position(RunState state, String run, int table) {
        return state.isRun(run)
                ? state.find(RunState.plan(table))
                        .map(cursor -> new Position(
                                state.get(RunState.RUN),
                                state.get(RunState.COMPARISON),
                                table,
                                state.get(RunState.table(table)),
                                cursor,
                                hasRoom(state, 1)))
                : Optional.empty();
    }

    private static List<Integer> unplanned(RunState state, String run) {
        return state.isRun(run) ? state.tablesWith(RunState.PLANS) : List.of();
    }

    private static boolean hasRoom(RunState state, int chunks) {
        return state.names(RunState.CHUNKS).size() + chunks <= MOST_OPEN_CHUNKS
                && state.bytes(RunState.CHUNKS) < MOST_OPEN_BYTES;
    }

    private boolean awaitRoom(Cancellation cancellation, String run) {
        for (long polls = LONGEST_WAIT_FOR_ROOM.dividedBy(POLL); polls > 0; polls--) {
            if (checkpoint.read(state -> unplanned(state, run).isEmpty() || hasRoom(state, MOST_OPEN_CHUNKS / 8))) {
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
