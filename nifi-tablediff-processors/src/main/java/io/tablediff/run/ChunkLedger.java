package io.tablediff.run;

import io.tablediff.model.Both;
import io.tablediff.model.Counts;
import io.tablediff.plan.ChunkId;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * The transitions of a chunk: open, counted, then settled or parked. Each is safe to repeat, and does nothing for an
 * attempt that has been replaced. A chunk is settled only after the work that it stands for is durable.
 */
public final class ChunkLedger {
    private final Checkpoint checkpoint;

    /** What the first comparison of a chunk found. Unstable rows differed anew at every look, and are not in found. */
    public record Result(Both<Long> rows, Counts found, boolean capped, long unstable) {
        public Result(Both<Long> rows, Counts found, boolean capped) {
            this(rows, found, capped, 0);
        }
    }

    ChunkLedger(Checkpoint checkpoint) {
        this.checkpoint = checkpoint;
    }

    /** The rows that only the target had in the table's rounds so far. */
    public long targetOnly(ChunkId id) {
        return checkpoint.read(state -> open(state, id)
                .map(chunk -> state.get(RunState.table(id.table())).found.targetOnly())
                .orElse(0L));
    }

    public boolean isOpen(ChunkId id) {
        return checkpoint.read(state -> open(state, id).isPresent());
    }

    /** For a chunk without differences. */
    public void countAndSettle(ChunkId id, Result result) {
        update(id, (state, chunk) -> {
            count(state, chunk, result);
            settle(state, chunk);
        });
    }

    /** Fixes the chunk's counts before any repair can lower them. False if the attempt has been replaced. */
    public boolean count(ChunkId id, Result result, boolean repairing) {
        return update(id, (state, chunk) -> {
            count(state, chunk, result);
            chunk.repairing = repairing;
            if (repairing) {
                state.get(RunState.table(id.table())).addRepairs(Map.of());
            }
        });
    }

    /** Notes how many rows a table holds at least, where its chunk covers only those that have changed. */
    public void size(ChunkId id, Both<Long> rows) {
        update(id, (state, chunk) -> {
            TableProgress table = state.get(RunState.table(chunk.table));
            table.guardSourceRows = rows.source();
            table.guardTargetRows = Math.max(table.guardTargetRows, rows.target());
        });
    }

    /** Adds a remark to the summary of the chunk's table, once. */
    public void note(ChunkId id, String note) {
        update(id, (state, chunk) -> state.get(RunState.table(id.table())).note(note));
    }

    public void settle(ChunkId id) {
        update(id, ChunkLedger::settle);
    }

    /** Adds what became of the chunk's fixes; if some still wait, the chunk is parked and no longer holds up planning. */
    public void repaired(ChunkId id, RepairTally tally, boolean parked) {
        update(id, (state, chunk) -> {
            tally.addTo(state, id.table());
            if (parked) {
                ParkedChunks chunks = state.find(RunState.parked(id.table())).orElseGet(ParkedChunks::new);
                chunks.add(chunk);
                state.put(RunState.parked(id.table()), chunks);
            }
            settle(state, chunk);
        });
    }

    /** Fails the chunk's table. Other tables go on. */
    public void fail(ChunkId id, String cause) {
        update(id, (state, chunk) -> {
            state.remove(RunState.chunk(id.table(), id.chunk()).name());
            failTable(state, id.table(), cause);
        });
    }

    /** Ends the run, since what it compares has changed. */
    public void discard(String run, String cause) {
        checkpoint.update(state -> {
            if (state.isRun(run)) {
                Endings.abandon(state, cause);
            }
            return true;
        });
    }

    static void failTable(RunState state, int table, String cause) {
        state.get(RunState.table(table)).failed = true;
        Endings.stopTable(state, table, cause);
        Endings.advance(state, table);
    }

    private static void count(RunState state, OpenChunk chunk, Result result) {
        TableProgress table = state.get(RunState.table(chunk.table));
        if (chunk.counted) {
            // A replay sends no fix for an unstable row, which must not then pass for mended.
            table.unstable = Math.max(table.unstable, result.unstable());
            return;
        }
        chunk.counted = true;
        table.unstable += result.unstable();
        table.sourceRows += result.rows().source();
        table.targetRows += result.rows().target();
        table.found = table.found.plus(result.found());
        RunHeader run = state.get(RunState.RUN);
        run.differences += result.found().total();
        long limit = state.get(RunState.COMPARISON).maxDifferences();
        if (limit > 0 && (result.capped() || run.differences > limit)) {
            Set<Integer> stopped = Endings.uncompared(state);
            if (result.capped()) {
                stopped.add(chunk.table);
            }
            stopped.forEach(
                    each -> Endings.stopTable(state, each, "The run stopped at Max Differences (" + limit + ")"));
        }
    }

    private static void settle(RunState state, OpenChunk chunk) {
        state.remove(RunState.chunk(chunk.table, chunk.chunk).name());
        state.get(RunState.RUN).settledChunks += chunk.sweep ? 0 : 1;
        Endings.advance(state, chunk.table);
    }

    private boolean update(ChunkId id, BiConsumer<RunState, OpenChunk> transition) {
        return checkpoint.update(state -> {
            Optional<OpenChunk> chunk = open(state, id);
            chunk.ifPresent(found -> transition.accept(state, found));
            return chunk.isPresent();
        });
    }

    private static Optional<OpenChunk> open(RunState state, ChunkId id) {
        return state.isRun(id.run())
                ? state.find(RunState.chunk(id.table(), id.chunk())).filter(chunk -> chunk.attempt == id.attempt())
                : Optional.empty();
    }
}
