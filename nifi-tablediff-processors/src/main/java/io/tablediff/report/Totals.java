package io.tablediff.report;

import io.tablediff.summary.Coverage;
import io.tablediff.summary.TableSummary;
import java.util.List;
import java.util.function.ToLongFunction;

/** The row counts of some tables, as printed. */
record Totals(String sourceRows, String targetRows, String changed, String sourceOnly, String targetOnly) {
    static Totals of(List<TableSummary> tables) {
        return new Totals(
                sum(tables, TableSummary::sourceRows),
                sum(tables, TableSummary::targetRows),
                sum(tables, TableSummary::changed),
                sum(tables, TableSummary::sourceOnly),
                sum(tables, TableSummary::targetOnly));
    }

    private static String sum(List<TableSummary> tables, ToLongFunction<TableSummary> count) {
        if (tables.stream().allMatch(table -> table.coverage() == Coverage.NONE)) {
            return "\u2013";
        }
        return Words.number(tables.stream().mapToLong(count).sum());
    }
}
