package io.tablediff.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.tablediff.model.Row;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.ChunkId;
import io.tablediff.summary.RunProgress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a run has for its workers to do, and how much more it can take on. It changes nothing. */
public record Agenda(RunSpec spec, RunHeader header, NavigableMap<Integer, TableRun> tables) {
    public static final int MOST_OPEN_CHUNKS = 256;

    /** Chunks carry their bounds, and a key can be long. */
    private static final int MOST_BOUND_BYTES = 150_000;

    private static final int FEWEST_UNPLANNED_TABLES = 4;

    /** When this many tables have fixes parked, those are dealt with before more tables are admitted. */
    private static final int MOST_PARKED_TABLES = 64;

    /**
     * The waiting fixes of all tables, which are tried together since references cross tables.
     *
     * @param chunks by table, how many chunks have some
     * @param last whether no later table can free a fix that is stuck now
     * @param gathered whether sweeps have done what they can to bring the fixes to one node
     */
    public record Wave(Map<Integer, Integer> chunks, boolean last, boolean gathered) {
        /** What is to become of a fix that is stuck on the node which holds these. */
        public Stuck stuckAmong(Collection<Fixes> held) {
            if (!last) {
                return Stuck.WAITS;
            }
            boolean holdsAll = chunks.equals(held.stream()
                    .collect(Collectors.toMap(
                            Fixes::table, fixes -> fixes.attempts().size())));
            return holdsAll || gathered ? Stuck.FAILS : Stuck.IS_DROPPED;
        }
    }

    public enum Stuck {
        /** A table that is admitted later may free it. */
        WAITS,

        /** A fix on another node may be what it waits for. A sweep finds both again, on one node. */
        IS_DROPPED,
        FAILS
    }

    /** The second pass numbers the tables on. */
    public int tablesToAdmit() {
        return spec.tables() * (header.state == RunState.VERIFYING || header.admitted > spec.tables() ? 2 : 1);
    }

    public boolean wantsTables() {
        return header.admitted < tablesToAdmit()
                && inState(TableState.PLANNING).size() < FEWEST_UNPLANNED_TABLES
                && (tables.isEmpty() || (!header.crowded && newlyParkedTables() < MOST_PARKED_TABLES));
    }

    /** Whether there is planning to do, and room for this many more chunks. */
    public boolean canPlan(int chunks) {
        return mayIssue() && (wantsTables() || !inState(TableState.PLANNING).isEmpty()) && hasRoom(chunks);
    }

    /** The tables whose definitions have not been read yet. */
    public List<Integer> undescribedTables() {
        return IntStream.range(0, spec.tables())
                .filter(number -> number >= header.admitted
                        || (tables.containsKey(number) && requireNonNull(tables.get(number)).facts == null))
                .boxed()
                .toList();
    }

    /** Whether any planning is left, now or once there is room. */
    public boolean hasUnplanned() {
        return header.admitted < tablesToAdmit()
                || !inState(TableState.PLANNING).isEmpty();
    }

    private boolean hasRoom(int chunks) {
        int open = openChunks();
        long boundBytes = openChunkRuns()
                .flatMap(chunk -> Stream.of(chunk.range.after(), chunk.range.upTo()))
                .mapToLong(bound -> bound == null ? 0 : bound.bytes())
                .sum();
        return open == 0 || (open + chunks <= MOST_OPEN_CHUNKS && boundBytes < MOST_BOUND_BYTES);
    }

    boolean expectsFlowFiles() {
        return tables.values().stream()
                .anyMatch(
                        table -> !table.chunks.isEmpty() || (table.repair != null && table.repair.parked.areQueued()));
    }

    private boolean mayIssue() {
        return header.permission == Permission.FULL || header.permission == Permission.NO_RECOVERY;
    }

    private int openChunks() {
        return tables.values().stream().mapToInt(table -> table.chunks.size()).sum();
    }

    public List<Integer> inState(TableState state) {
        return tables.entrySet().stream()
                .filter(table -> table.getValue().state == state)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The attempts that are to be issued again. */
    public List<ChunkId> lostChunks() {
        List<ChunkId> lost = new ArrayList<>();
        tables.forEach((number, table) -> table.chunks.forEach((chunk, open) -> {
            if (open.state == ChunkState.LOST && mayIssue()) {
                lost.add(new ChunkId(spec.id(), number, chunk, open.attempt));
            }
        }));
        return lost;
    }

    /** The present attempt at an open chunk, as its FlowFile carries it. */
    public Chunk chunk(int number, int chunk, @Nullable List<Row> splits) {
        TableRun table = requireNonNull(tables.get(number));
        ChunkRun open = requireNonNull(table.chunks.get(chunk));
        TableFacts facts = requireNonNull(table.facts);
        return new Chunk(
                new ChunkId(spec.id(), number, chunk, open.attempt),
                spec.databases(),
                spec.comparison(),
                table.pair(),
                facts.layout(),
                open.range,
                open.partition,
                splits,
                open.sweep,
                facts.window());
    }

    /** Empty unless the waiting fixes are all that the run can work on. */
    public Optional<Wave> wave() {
        if (!areWaitingFixesDue()) {
            return Optional.empty();
        }
        boolean last = header.admitted >= spec.tables() || newlyParkedTables() == 0;
        // Fixes that were stuck before are left for the last wave, or they would be tried over and over.
        Map<Integer, TableRepair> due = Maps.filterValues(
                Maps.transformValues(tables, table -> requireNonNull(table.repair)),
                repair -> last || !repair.parked.retried);
        return Optional.of(new Wave(
                Map.copyOf(Maps.transformValues(due, repair -> repair.parked.waiting.size())),
                last,
                due.values().stream().anyMatch(repair -> repair.sweeps >= TableRepair.SWEEPS_TO_GATHER)));
    }

    public Set<Integer> tablesInWave() {
        return wave().map(wave -> wave.chunks().keySet()).orElse(Set.of());
    }

    /** The numbers of the tables whose identity the run has taken. */
    public List<Integer> identifiedTables() {
        return IntStream.range(0, Math.min(header.admitted, spec.tables()))
                .filter(number -> {
                    TableRun open = tables.get(number);
                    return open == null ? !header.totals.unidentified.contains(number) : open.identity() != 0;
                })
                .boxed()
                .toList();
    }

    /** Tables that are not yet described count as being of the average size. */
    public RunProgress progress(long differences, long now) {
        long rows = header.totals.rows;
        long known = rows;
        int described = header.totals.describedTables;
        for (TableRun table : tables.values()) {
            if (table.facts != null && !table.verifying) {
                long done = table.totals.sourceRows + table.totals.found.targetOnly();
                long estimate = table.facts.layout().estimatedRows();
                rows += done;
                // Without statistics, the chunks planned so far tell the size.
                known += Math.max(
                        done,
                        estimate > 0
                                ? estimate
                                : (table.totals.chunks - 1L) * spec.comparison().chunkSize());
                described++;
            }
        }
        return RunProgress.of(
                spec.id(), rows, known * spec.tables() / Math.max(1, described), differences, now - spec.startedAt());
    }

    private boolean areWaitingFixesDue() {
        return !tables.isEmpty()
                && !wantsTables()
                && tables.values().stream()
                        .allMatch(table -> table.state == TableState.REPAIRING
                                && table.chunks.isEmpty()
                                && requireNonNull(table.repair).parked.held.isEmpty());
    }

    private long newlyParkedTables() {
        return tables.values().stream()
                .filter(table ->
                        table.repair != null && table.repair.parked.areQueued() && !table.repair.parked.retried)
                .count();
    }

    private Stream<ChunkRun> openChunkRuns() {
        return tables.values().stream().flatMap(table -> table.chunks.values().stream());
    }
}
