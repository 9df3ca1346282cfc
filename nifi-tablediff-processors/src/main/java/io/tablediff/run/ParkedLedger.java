package io.tablediff.run;

import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** The last stage of a repairing run, when every row is compared and the fixes that had to wait are due. */
public final class ParkedLedger {
    /** After this many sweeps, fixes that are still stuck fail, on whichever nodes they are. */
    private static final int MOST_SWEEPS = 2;

    private final Checkpoint checkpoint;

    /**
     * The fixes that are due.
     *
     * @param chunks by table, the chunks that have some
     * @param totals by table, what the comparison found
     * @param lastChance whether stuck fixes fail even if other nodes hold fixes that could free them
     */
    public record Due(String run, Map<Integer, BitSet> chunks, Map<Integer, TableSummary> totals, boolean lastChance) {}

    ParkedLedger(Checkpoint checkpoint) {
        this.checkpoint = checkpoint;
    }

    public Optional<String> liveRun() {
        return checkpoint.read(state -> state.find(RunState.RUN).map(run -> run.id));
    }

    public Optional<Due> due() {
        return checkpoint.read(state -> {
            if (state.find(RunState.RUN).isEmpty()
                    || !state.names(RunState.CHUNKS).isEmpty()
                    || !state.names(RunState.PLANS).isEmpty()) {
                return Optional.empty();
            }
            Map<Integer, BitSet> chunks = new TreeMap<>();
            Map<Integer, TableSummary> totals = new TreeMap<>();
            boolean lastChance = false;
            for (int table : state.tablesWith(RunState.PARKED)) {
                chunks.put(table, state.get(RunState.parked(table)).chunks());
                totals.put(table, TableSummary.of(state.get(RunState.table(table))));
                lastChance |= state.get(RunState.table(table)).sweeps >= MOST_SWEEPS;
            }
            return Optional.of(new Due(state.get(RunState.RUN).id, chunks, totals, lastChance));
        });
    }

    /**
     * Adds what became of the fixes of these chunks.
     *
     * @param errors by table, what fails it
     * @param unfinished tables with stuck fixes that were dropped, for a sweep to gather on one node
     */
    public void done(
            String run,
            Map<Integer, BitSet> chunks,
            IntFunction<RepairTally> tallies,
            Map<Integer, String> errors,
            Set<Integer> unfinished) {
        checkpoint.update(state -> {
            chunks.forEach((table, done) -> {
                ParkedChunks parked =
                        state.isRun(run) ? state.find(RunState.parked(table)).orElse(null) : null;
                if (parked == null || !parked.chunks().intersects(done)) {
                    return;
                }
                TableProgress progress = state.get(RunState.table(table));
                if (errors.containsKey(table) && progress.stoppedBy.isEmpty()) {
                    progress.failed = true;
                    progress.error = Endings.shorten(state, errors.get(table));
                }
                tallies.apply(table).addTo(state, table);
                BitSet left = parked.chunks();
                left.andNot(unfinished.contains(table) ? new BitSet() : done);
                parked.bits = left.toByteArray();
                if (left.isEmpty()) {
                    state.remove(RunState.parked(table).name());
                }
                Endings.advance(state, table);
            });
            return true;
        });
    }

    /** Fails the tables whose waiting fixes cannot be tried at all. */
    public void fail(String run, Set<Integer> tables, String cause) {
        checkpoint.update(state -> {
            for (int table : tables) {
                if (state.isRun(run) && state.find(RunState.parked(table)).isPresent()) {
                    state.remove(RunState.parked(table).name());
                    ChunkLedger.failTable(state, table, cause);
                }
            }
            return true;
        });
    }
}
