package io.tablediff.engine;

import io.tablediff.compare.RowRecheck;
import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.model.Both;
import io.tablediff.plan.TableMatch;
import io.tablediff.repair.Fix;
import io.tablediff.repair.RepairTable;
import java.util.Iterator;
import java.util.function.Supplier;

/**
 * One look at the records of a chunk that waits. It sorts them into files, and drops the rows that are no longer
 * differences.
 */
final class SortedRecords<F extends FixSink> {
    /** The records that were confirmed before, and then the rows that both sides still hold as when the round began. */
    final F steady;

    /** The rows that have changed and still differ: as they are now, and as they were when the round began. */
    final F changed;

    final F changedAsBefore;

    /** Whether the target has come to hold what the source did, in any row. Something then feeds it. */
    boolean arrived;

    private final RepairTable table;

    SortedRecords(RepairTable table, Supplier<F> files) {
        this.table = table;

        this.steady = files.get();
        this.changed = files.get();
        this.changedAsBefore = files.get();
    }

    void sort(Sessions sessions, long confirmed, Iterator<Fix> records) {
        for (long kept = 0; kept < confirmed; kept++) {
            steady.add(records.next());
        }
        new RowRecheck<>(sessions, table.match(), Fix::row, this::sort).look(records);
    }

    private void sort(Fix candidate, Difference now) {
        TableMatch match = table.match();
        Difference before = candidate.row();
        // The source may have changed again since. That later change is as new as one to a row that was found equal.
        boolean delivered = !new Difference(before.source(), now.target(), before.sourceCopies(), now.targetCopies())
                .differs(match);
        arrived |= delivered;
        if (delivered || !now.differs(match)) {
            return;
        }
        if (match.keyed() ? now.equals(before) : Both.of(now::copies).equals(Both.of(before::copies))) {
            add(steady, candidate, now);
        } else {
            add(changed, candidate, now);
            add(changedAsBefore, candidate, before);
        }
    }

    private void add(F records, Fix candidate, Difference row) {
        for (long copy = 0; copy < row.records(); copy++) {
            records.add(new Fix(table, row, candidate.change()));
        }
    }
}
