package io.tablediff.repair;

import io.tablediff.model.Outcome;
import io.tablediff.model.Side;
import java.util.List;

/** Hears what becomes of each fix. */
public interface RepairLog {
    /** Must make the records durable before it returns, for the database commits next. */
    void undo(List<Fix> records);

    /** The fixes, all of one table, are committed on this side. */
    void applied(List<Fix> fixes, Side side);

    void unapplied(Fix fix, Outcome outcome, String reason);

    /** Something about a table that the operator should know. */
    void note(RepairTable table, String note);

    /** A hazard keeps the whole table from being written. Each of its fixes is also reported, as failed. */
    default void refused(RepairTable table, String cause) {
        note(table, cause);
    }

    /** The transaction that is about to commit has fired the table's triggers, which may have written any other table. */
    default void triggersFired(RepairTable table) {}
}
