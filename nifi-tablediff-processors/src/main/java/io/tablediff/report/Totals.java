package io.tablediff.report;

import io.tablediff.run.TableSummary;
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
        return Words.number(tables.stream().mapToLong(count).sum());
    }
}
