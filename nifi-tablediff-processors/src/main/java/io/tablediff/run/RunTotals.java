package io.tablediff.run;

import io.tablediff.summary.Coverage;
import io.tablediff.summary.Status;
import io.tablediff.summary.TableSummary;
import org.jspecify.annotations.Nullable;

/** The sum of the tables that have left a run. The run's verdict needs nothing else of them. */
@Stored
final class RunTotals {
    int tables;
    int describedTables;
    long rows;
    long differences;
    long recorded;
    Status status = Status.EQUAL;

    @Nullable
    Coverage coverage;

    /** The sum of the identities of all tables that were planned, and the tables that ended without one. */
    long identities;

    NumberSet unidentified = new NumberSet();

    void add(TableRun table, TableSummary summary) {
        tables++;
        status = status.orWorse(summary.status());
        if (!table.verifying) {
            describedTables += table.facts == null ? 0 : 1;
            rows += summary.processedRows();
            differences += summary.differences().total();
            recorded += table.totals.recorded;
            cover(summary.coverage());
        }
    }

    void cover(Coverage more) {
        coverage = coverage == null ? more : coverage.and(more);
    }
}
