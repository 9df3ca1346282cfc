package io.tablediff.run;

import static java.util.Objects.requireNonNull;

import io.tablediff.model.Row;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.ChunkId;
import io.tablediff.plan.RangeSplitter;
import io.tablediff.plan.TablePlan;
import io.tablediff.plan.TableSpec;
import io.tablediff.settings.Comparison;
import io.tablediff.settings.ComparisonSpec;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The transitions that open a chunk, a bounded number at a time. Each only counts if the table's cursor has not moved. */
final class Openings {
    static final int MOST_OPEN_CHUNKS = 256;

    private static final int MOST_OPEN_BYTES = 150_000;

    /** A table that has chunks left to plan. */
    record Position(
            RunHeader run,
            Comparison comparison,
            int table,
            TableProgress progress,
            RunState.PlanCursor cursor,
            boolean room) {
        TableSpec settings() {
            return new TableSpec(ComparisonSpec.parse(comparison), progress.pair());
        }
    }

    private Openings() {}

    static Optional<Chunk> open(
            RunState state, Position at, TablePlan plan, RangeSplitter.@Nullable Cut cut, boolean last) {
        Position now = position(state, at.run().id, at.table()).orElse(null);
        if (now == null
                || now.cursor().next() != at.cursor().next()
                || (now.progress().layout != null && !now.progress().layout.equals(plan.layout()))) {
            return Optional.empty();
        }
        if (now.progress().layout == null) {
            now.progress().begin(plan, state);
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

    static Optional<Chunk> claimLost(RunState state) {
        return firstLost(state).map(chunk -> {
            chunk.lost = false;
            chunk.repairing = false;
            chunk.attempt++;
            return issue(state, chunk, null);
        });
    }

    static Optional<OpenChunk> firstLost(RunState state) {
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

    static Optional<Position> position(RunState state, String run, int table) {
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

    static List<Integer> unplanned(RunState state, String run) {
        return state.isRun(run) ? state.tablesWith(RunState.PLANS) : List.of();
    }

    static boolean hasRoom(RunState state, int chunks) {
        return state.names(RunState.CHUNKS).size() + chunks <= MOST_OPEN_CHUNKS
                && state.bytes(RunState.CHUNKS) < MOST_OPEN_BYTES;
    }
}
