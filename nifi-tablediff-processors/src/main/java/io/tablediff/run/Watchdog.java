package io.tablediff.run;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/**
 * Notices a run that nothing works on. Its open chunks are then lost, through a crash, a dead node or an emptied queue,
 * and are issued again. It goes by whether the checkpoint changes, so the nodes' clocks need not agree.
 */
public final class Watchdog {
    private static final int MOST_SWEEPS = 5;
    private static final Duration SHORTEST_WAIT = Duration.ofSeconds(4);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

    private final Checkpoint checkpoint;
    private final Duration stallTimeout;
    private final AtomicInteger tasks = new AtomicInteger();
    private final AtomicBoolean touched = new AtomicBoolean();
    private final Map<Stage, Set<String>> running = new EnumMap<>(Map.of(
            Stage.CHECKSUM,
            ConcurrentHashMap.<String>newKeySet(),
            Stage.COMPARE,
            ConcurrentHashMap.<String>newKeySet(),
            Stage.REPAIR,
            ConcurrentHashMap.<String>newKeySet()));
    private String lastSeen = "";
    private long lastSeenAt;

    public enum Stage {
        CHECKSUM,
        COMPARE,
        REPAIR
    }

    /** Ends a task. */
    public interface Activity extends AutoCloseable {
        @Override
        void close();
    }

    Watchdog(Checkpoint checkpoint, Duration stallTimeout) {
        this.checkpoint = checkpoint;
        this.stallTimeout = stallTimeout;
    }

    public Duration stallTimeout() {
        return stallTimeout;
    }

    /** Keeps the run alive until closed, however long a query takes. */
    public Activity working() {
        tasks.incrementAndGet();
        return tasks::decrementAndGet;
    }

    /** Keeps the run alive for a moment, for work that is known to be waiting its turn. */
    public void touch() {
        touched.set(true);
    }

    /** Chunks that wait for a stopped processor are not lost. */
    public void setRunning(Stage stage, String processor, boolean isRunning) {
        Set<String> processors = requireNonNull(running.get(stage));
        if (isRunning) {
            processors.add(processor);
        } else {
            processors.remove(processor);
        }
    }

    /** To be called about once a second. Returns what it did, for the log. */
    public synchronized Optional<String> tick() {
        boolean busy = touched.getAndSet(false) || tasks.get() > 0;
        long now = System.nanoTime();
        return checkpoint.update(state -> state.find(RunState.RUN).flatMap(run -> {
            String seen = run.id + " " + run.beat;
            if (!seen.equals(lastSeen)) {
                lastSeen = seen;
                lastSeenAt = now;
                return Optional.empty();
            }
            if (busy) {
                run.beat++;
                return Optional.empty();
            }
            long quietMillis = Duration.ofNanos(now - lastSeenAt).toMillis();
            long wait = Math.min(
                    Math.clamp(run.idleMillis, SHORTEST_WAIT.toMillis(), LONGEST_WAIT.toMillis()),
                    stallTimeout.toMillis() - run.idleMillis);
            return quietMillis < wait ? Optional.empty() : recover(state, run, quietMillis);
        }));
    }

    /** Marks every open chunk to be issued again. */
    static int reissue(RunState state, Predicate<OpenChunk> isLost) {
        List<OpenChunk> lost = state.chunks(RunState.CHUNKS).stream()
                .filter(chunk -> !chunk.lost && isLost.test(chunk))
                .toList();
        lost.forEach(chunk -> chunk.lost = true);
        return lost.size();
    }

    private Optional<String> recover(RunState state, RunHeader run, long quietMillis) {
        run.idleMillis += quietMillis;
        run.generating = false;
        if (run.idleMillis >= stallTimeout.toMillis()) {
            Endings.abandon(
                    state,
                    "Nothing worked on the run for the Stall Timeout of " + stallTimeout.toSeconds()
                            + " s; is a processor stopped or a queue full?");
            return Optional.of("Run [" + run.id + "] made no progress for the Stall Timeout and ends as incomplete");
        }
        if (!isRunning(Stage.CHECKSUM) || !isRunning(Stage.COMPARE)) {
            return Optional.empty();
        }
        if (isRunning(Stage.REPAIR)
                && state.names(RunState.CHUNKS).isEmpty()
                && state.names(RunState.PLANS).isEmpty()) {
            state.tablesWith(RunState.PARKED).forEach(table -> sweep(state, table));
        }
        int lost = reissue(state, chunk -> !chunk.repairing || isRunning(Stage.REPAIR));
        return lost == 0
                ? Optional.empty()
                : Optional.of("Run [" + run.id + "] lost [" + lost + "] chunks, which are issued again");
    }

    /** Replaces a table's parked chunks by one that covers them all. */
    private static void sweep(RunState state, int table) {
        TableProgress progress = state.get(RunState.table(table));
        if (progress.sweeps == MOST_SWEEPS) {
            state.remove(RunState.parked(table).name());
            ChunkLedger.failTable(
                    state,
                    table,
                    "The waiting fixes were lost again and again; connect waiting of ApplyRowFixes back to that processor");
            return;
        }
        OpenChunk sweep = new OpenChunk();
        sweep.table = table;
        sweep.chunk = progress.chunks + progress.sweeps++;
        sweep.range = state.get(RunState.parked(table)).hull;
        sweep.sweep = true;
        sweep.counted = true;
        state.put(RunState.chunk(table, sweep.chunk), sweep);
        state.remove(RunState.parked(table).name());
    }

    private boolean isRunning(Stage stage) {
        return !requireNonNull(running.get(stage)).isEmpty();
    }
}
