package io.tablediff.run;

import com.google.common.base.Strings;
import io.tablediff.diff.Origin;
import io.tablediff.model.Both;
import io.tablediff.model.Counts;
import io.tablediff.model.Outcome;
import io.tablediff.plan.SchemaDifference;
import io.tablediff.settings.SyncPolicy;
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
 * @param unstable rows that changed and still differed at every look; they are neither reported nor repaired
 * @param repairs null in a run that only compares
 * @param fullyCompared whether every row was compared
 * @param guardRows the rows that the delete guard goes by, if not those checked
 * @param schemaDifferences null if there are none, or too many to list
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
        long unstable,
        @Nullable Map<Outcome, Counts> repairs,
        int chunks,
        boolean fullyCompared,
        @Nullable Both<Long> guardRows,
        @Nullable String error,
        List<String> notes,
        @Nullable List<SchemaDifference> schemaDifferences) {
    /** How the note on schema differences begins. */
    public static final String SCHEMA_NOTE = "The schemas differ. ";

    static TableSummary of(TableProgress table) {
        Counts found = table.found;
        Map<Outcome, Counts> repairs = null;
        if (table.repairs != null) {
            repairs = new EnumMap<>(Outcome.class);
            for (Outcome outcome : Outcome.values()) {
                repairs.put(outcome, table.repairs.getOrDefault(outcome, Counts.NONE));
            }
            // A chunk that was compared again after a crash no longer showed the rows that had been mended by then.
            // In a table that was given up, nothing shows that they were.
            repairs.merge(
                    table.stoppedBy.isEmpty() ? Outcome.ALREADY_RIGHT : Outcome.FAILED,
                    table.unaccounted(repairs),
                    Counts::plus);
        }
        String error = Stream.of(table.error, table.stoppedBy, table.uncomparedColumns)
                .filter(text -> !text.isEmpty())
                .distinct()
                .collect(Collectors.joining(". "));
        return new TableSummary(
                table.pair().label(),
                table.pair().names().target().toString(),
                table.incremental() ? "incremental" : table.filtered ? "filtered" : "full",
                status(table, repairs),
                table.sourceRows,
                table.targetRows,
                table.sourceRows + found.targetOnly(),
                found.changed(),
                found.sourceOnly(),
                found.targetOnly(),
                table.unstable,
                repairs,
                table.chunks,
                table.stoppedBy.isEmpty(),
                table.guardTargetRows == 0
                        ? null
                        : new Both<>(
                                Math.max(table.guardSourceRows, table.sourceRows),
                                Math.max(table.guardTargetRows, table.targetRows)),
                Strings.emptyToNull(error),
                table.earlierRounds == 0
                        ? table.notes
                        : Stream.concat(
                                        table.notes.stream(),
                                        Stream.of("Compared in " + (table.earlierRounds + 1)
                                                + " rounds, whose differences add up"))
                                .toList(),
                table.schemaDifferences.isEmpty() ? null : table.schemaDifferences);
    }

    public Counts differences() {
        return new Counts(changed, sourceOnly, targetOnly);
    }

    /** Why the extra rows of a table that was compared like this must not be deleted, if they must not. */
    public Optional<String> refuseDeletes(SyncPolicy policy, long deletes) {
        if (!fullyCompared) {
            return Optional.of("The table was not fully compared, so no row is deleted");
        }
        // Chunks that were read again can show more than was counted, and then the counted rows are out of date too.
        if (deletes > targetOnly && policy.maxDeletePercent() < 100) {
            return Optional.of("More rows have left the source since the table was compared, so none is deleted");
        }
        return policy.refuseDeletes(
                targetOnly, rowsForGuard().source(), rowsForGuard().target());
    }

    public Both<Long> rowsForGuard() {
        return !fullyCompared
                ? Origin.UNKNOWN_ROWS
                : guardRows != null ? guardRows : new Both<>(sourceRows, targetRows);
    }

    private static Status status(TableProgress table, @Nullable Map<Outcome, Counts> repairs) {
        ToLongFunction<Outcome> rows = outcome ->
                repairs == null ? 0 : repairs.getOrDefault(outcome, Counts.NONE).total();
        if (table.failed) {
            return Status.FAILED;
        }
        if (!table.stoppedBy.isEmpty() || !table.uncomparedColumns.isEmpty()) {
            return Status.INCOMPLETE;
        }
        if (rows.applyAsLong(Outcome.APPLIED) + rows.applyAsLong(Outcome.ALREADY_RIGHT) + table.superseded
                != table.found.total()) {
            return Status.DIFFERENT;
        }
        if (table.unstable > 0) {
            return Status.INCOMPLETE;
        }
        return table.found.total() == 0 ? Status.EQUAL : Status.REPAIRED;
    }
}
