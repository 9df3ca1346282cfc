package io.tablediff.run;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended.
 *
 * @param elapsedMillis from the trigger until the last work was done
 * @param resumedChunks settled before a resume, and not read again
 * @param error why the run could not start
 */
public record RunSummary(
        int version,
        String run,
        Status status,
        String startedAt,
        long elapsedMillis,
        long resumedChunks,
        @Nullable String error,
        List<String> notes,
        List<TableSummary> tables) {
    private static final int VERSION = 1;

    static RunSummary of(RunHeader run, List<TableSummary> tables, @Nullable String error) {
        Status status = error != null
                ? Status.FAILED
                : tables.stream()
                        .map(TableSummary::status)
                        .max(Comparator.naturalOrder())
                        .orElse(Status.FAILED);
        return new RunSummary(
                VERSION,
                run.id,
                status,
                Instant.ofEpochMilli(run.startedAt).toString(),
                System.currentTimeMillis() - run.startedAt,
                run.resumedChunks,
                error,
                run.notes,
                tables);
    }

    public RunSummary withNote(String note) {
        List<String> all = Stream.concat(notes.stream(), Stream.of(note)).toList();
        return new RunSummary(version, run, status, startedAt, elapsedMillis, resumedChunks, error, all, tables);
    }

    public long differences() {
        return tables.stream().mapToLong(table -> table.differences().total()).sum();
    }
}
