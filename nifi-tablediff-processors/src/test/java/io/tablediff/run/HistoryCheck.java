package io.tablediff.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multiset;
import io.tablediff.model.Counts;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Outcome;
import io.tablediff.settings.SyncPolicy;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Holds the end of a history against the model's rows.
 *
 * @param quiet whether nothing but the run changed the rows, and nothing but lost work disturbed it
 * @param swapped the table that was replaced during the run, or -1
 */
record HistoryCheck(
        List<List<ModelRow>> tables,
        SyncPolicy policy,
        boolean fixesConnected,
        boolean fires,
        boolean quiet,
        int swapped,
        Multiset<String> seen) {
    void check(ModelState state) {
        RunEnding ending = state.ending();
        Status status = ending.summary().status();
        List<TableSummary> summaries = state.tables();
        seen.add(status.label());
        assertThat(swapped >= 0 && status.isClean())
                .as("a clean run with a swapped table")
                .isFalse();
        assertThat(ending.abandoned() || summaries.size() == tables.size())
                .as("a result for each table")
                .isTrue();
        for (int number = 0; number < summaries.size(); number++) {
            TableSummary table = summaries.get(number);
            List<ModelRow> rows = tables.get(number);
            boolean wrong = rows.stream().anyMatch(ModelRow::isStillOwed);
            if (wrong && (table.status().isClean() || status.isClean())) {
                throw new AssertionError("A false verdict: " + table);
            }
            Tally repairs = new Tally(table.repairs() == null ? Map.of() : table.repairs());
            if (table.repairs() != null && !repairs.total().equals(table.differences())) {
                throw new AssertionError("Not one outcome for each difference: " + table);
            }
            boolean givenUp =
                    ending.abandoned() || String.valueOf(table.error()).contains("lost again");
            if (quiet && !givenUp) {
                checkTotals(number, table, repairs);
            }
        }
    }

    /** Where nobody else writes, every count is known, however often work was done again. */
    private void checkTotals(int number, TableSummary table, Tally repairs) {
        List<ModelRow> rows = tables.get(number);
        Function<Predicate<ModelRow>, Counts> count = test -> Counts.of(kind -> rows.stream()
                .filter(row -> row.atFirst == kind && test.test(row))
                .count());
        Tally expected = Tally.NONE;
        if (fixesConnected) {
            Predicate<ModelRow> left = row -> row.atFirst == DiffKind.TARGET_ONLY && !policy.deleteFromTarget();
            expected = expected.plus(Outcome.APPLIED, count.apply(row -> row.written))
                    .plus(Outcome.POLICY, count.apply(left))
                    .plus(
                            Outcome.FAILED,
                            count.apply(left.negate().and(row -> row.trouble.compareTo(ModelRow.Trouble.STUCK) >= 0)));
        }
        boolean mended = rows.stream().allMatch(row -> row.kind == null);
        if (!table.differences().equals(count.apply(row -> true))
                || table.sourceRows() != rows.size()
                || !Tally.NONE.plus(repairs).equals(expected)
                || (number != swapped && !fires && table.status().isClean() != mended)) {
            throw new AssertionError("Expected " + expected + " of " + count.apply(row -> true) + " in " + table);
        }
        seen.add("exact");
    }
}
