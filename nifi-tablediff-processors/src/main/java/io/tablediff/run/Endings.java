package io.tablediff.run;

import com.google.common.base.Ascii;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The transitions that end a table or a run. */
final class Endings {
    /** Above this, messages are kept shorter, so that the state stays within ZooKeeper's megabyte. */
    static final int CROWDED_BYTES = 450_000;

    private Endings() {}

    /** Gives up the rest of a table's comparison. Chunks whose fixes are on their way stay open. */
    static void stopTable(RunState state, int table, String cause) {
        TableProgress progress = state.get(RunState.table(table));
        if (progress.stoppedBy.isEmpty()) {
            progress.stoppedBy = shorten(state, cause);
        }
        state.remove(RunState.plan(table).name());
        state.chunks(RunState.CHUNKS + table + ".").stream()
                .filter(chunk -> !chunk.counted)
                .forEach(
                        chunk -> state.remove(RunState.chunk(table, chunk.chunk).name()));
    }

    /** The tables that still have rows to compare. */
    static Set<Integer> uncompared(RunState state) {
        Set<Integer> tables = new TreeSet<>(state.tablesWith(RunState.PLANS));
        state.chunks(RunState.CHUNKS).stream()
                .filter(chunk -> !chunk.counted)
                .forEach(chunk -> tables.add(chunk.table));
        return tables;
    }

    /** Ends the run now; every table with work left is incomplete. */
    static void abandon(RunState state, String cause) {
        Set<Integer> tables = uncompared(state);
        tables.addAll(state.tablesWith(RunState.PARKED));
        state.chunks(RunState.CHUNKS).forEach(chunk -> tables.add(chunk.table));
        tables.forEach(table -> stopTable(state, table, cause));
        Stream.of(RunState.CHUNKS, RunState.PARKED)
                .flatMap(prefix -> state.names(prefix).stream())
                .forEach(state::remove);
        state.get(RunState.RUN).notes.add(cause);
        end(state);
    }

    /** Notes that the run got ahead on this table, and ends what has no work left. */
    static void advance(RunState state, int table) {
        state.get(RunState.RUN).idleMillis = 0;
        if (state.find(RunState.plan(table)).isEmpty()
                && state.find(RunState.parked(table)).isEmpty()
                && state.names(RunState.CHUNKS + table + ".").isEmpty()) {
            state.get(RunState.table(table)).layout = null;
            if (isDone(state) && !RepairRounds.beginNext(state)) {
                end(state);
            }
        }
    }

    static String shorten(RunState state, String message) {
        return Ascii.truncate(message, state.bytes("") > CROWDED_BYTES ? 60 : 500, "...");
    }

    private static boolean isDone(RunState state) {
        return Stream.of(RunState.CHUNKS, RunState.PLANS, RunState.PARKED)
                .allMatch(prefix -> state.names(prefix).isEmpty());
    }

    private static void end(RunState state) {
        Marks.endRun(state);
        RunHeader run = state.get(RunState.RUN);
        RunHistory.add(
                state,
                RunSummary.of(
                        run,
                        IntStream.range(0, run.tables)
                                .mapToObj(table -> TableSummary.of(state.get(RunState.table(table))))
                                .toList(),
                        null));
        state.names(RunState.TABLES).forEach(state::remove);
        state.remove(RunState.COMPARISON.name());
        state.remove(RunState.RUN.name());
    }
}
