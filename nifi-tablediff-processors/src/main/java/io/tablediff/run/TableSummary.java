package io.tablediff.run;

import com.google.common.base.Strings;
import io.tablediff.model.Counts;
import io.tablediff.model.SyncPolicy;
import io.tablediff.repair.Outcome;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended for one table.
 *
 * @param processedRows distinct rows on the two sides together
 * @param repairs null in a run that only compares
 * @param fullyCompared whether every row was compared
 */
public record TableSummary(
        String table,
        String targetTable,
        String coverage,
        Status status,
        long sourceRows,
        long targetRows,
        long processedRows,
        long changed,
        long sourceOnly,
        long targetOnly,
        @Nullable Map<Outcome, Counts> repairs,
        int chunks,
        boolean fullyCompared,
        @Nullable String error,
        List<String> notes) {

    static TableSummary of(TableProgress table) {
        Counts found = table.found;
        Map<Outcome, Counts> repairs = null;
        if (table.repairs != null) {
            repairs = new EnumMap<>(Outcome.class);
            for (Outcome outcome : Outcome.values()) {
                repairs.put(outcome, table.repairs.getOrDefault(outcome, Counts.NONE));
            }
            // A chunk that was compared again after a crash no longer showed the rows that had been mended by then.
            if (table.stoppedBy.isEmpty()) {
                repairs.merge(Outcome.ALREADY_RIGHT, table.unaccounted(repairs), Counts::plus);
            }
        }
        String error = Stream.of(table.error, table.stoppedBy, table.uncomparedColumns)
                .filter(text -> !text.isEmpty())
                .distinct()
                .collect(Collectors.joining(". "));
        return new TableSummary(
                table.pair().label(),
                table.pair().names().target().toString(),
                table.filtered ? "filtered" : "full",
                status(table, repairs),
                table.sourceRows,
                table.targetRows,
                table.sourceRows + found.targetOnly(),
                found.changed(),
                found.sourceOnly(),
                found.targetOnly(),
                repairs,
                table.chunks,
                table.stoppedBy.isEmpty(),
                Strings.emptyToNull(error),
                table.notes);
    }

    public Counts differences() {
        return new Counts(changed, sourceOnly, targetOnly);
    }

    /** Why the extra rows of a table that was compared like this must not be deleted, if they must not. */
    public Optional<String> refuseDeletes(SyncPolicy policy) {
        return fullyCompared
                ? policy.refuseDeletes(targetOnly, sourceRows, targetRows)
                : Optional.of("The table was not fully compared, so no row is deleted");
    }

    private static Status status(TableProgress table, @Nullable Map<Outcome, Counts> repairs) {
        ToLongFunction<Outcome> rows = outcome ->
                repairs == null ? 0 : repairs.getOrDefault(outcome, Counts.NONE).total();
        if (table.failed || rows.applyAsLong(Outcome.FAILED) > 0) {
            return Status.FAILED;
        }
        if (!table.stoppedBy.isEmpty() || !table.uncomparedColumns.isEmpty()) {
            return Status.INCOMPLETE;
        }
        if (table.found.total() == 0) {
            return Status.EQUAL;
        }
        return rows.applyAsLong(Outcome.APPLIED) + rows.applyAsLong(Outcome.ALREADY_RIGHT) == table.found.total()
                ? Status.REPAIRED
                : Status.DIFFERENT;
    }
}
