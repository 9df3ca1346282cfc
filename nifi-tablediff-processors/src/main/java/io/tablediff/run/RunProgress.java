package io.tablediff.run;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How far the live run is.
 *
 * @param secondsLeft null until there is a rate to go by
 */
public record RunProgress(
        String run,
        int percent,
        long rows,
        long differences,
        long rowsPerSecond,
        @Nullable Long secondsLeft) {

    /** Tables that are not yet described count as being of the average size. */
    static RunProgress of(RunState state) {
        RunHeader run = state.get(RunState.RUN);
        List<TableProgress> tables = IntStream.range(0, run.tables)
                .mapToObj(table -> state.get(RunState.table(table)))
                .toList();
        List<TableProgress> begun =
                tables.stream().filter(table -> !table.schema.isEmpty()).toList();
        long rows = begun.stream()
                .mapToLong(table -> table.sourceRows + table.found.targetOnly())
                .sum();
        // Without statistics, the chunks planned so far tell the size.
        long chunkSize = state.get(RunState.COMPARISON).chunkSize();
        long known = begun.stream()
                .mapToLong(table -> Math.max(
                        table.sourceRows + table.found.targetOnly(),
                        table.layout == null
                                ? 0
                                : table.estimatedRows > 0 ? table.estimatedRows : (table.chunks - 1L) * chunkSize))
                .sum();
        long expected = Math.max(1, known * tables.size() / Math.max(1, begun.size()));
        long rate = rows * 1000 / Math.max(1, System.currentTimeMillis() - run.startedAt);
        return new RunProgress(
                run.id,
                (int) Math.min(99, rows * 100 / expected),
                rows,
                run.differences,
                rate,
                rate == 0 ? null : Math.max(0, expected - rows) / rate);
    }
}
