package io.tablediff.guard;

import io.tablediff.model.Counts;
import io.tablediff.model.Numbers;
import io.tablediff.settings.SyncPolicy;
import io.tablediff.summary.TableSummary;
import java.util.Optional;

/**
 * The rules of Max Delete Percent and Max Update Percent. A repair that would delete or overwrite much of a table more
 * likely has the wrong source, or one that was emptied, than that much drift. Each method gives the reason to refuse.
 */
public record WriteGuard(SyncPolicy policy) {
    private static final int DELETES_ALWAYS_ALLOWED = 10;
    private static final int UPDATES_ALWAYS_ALLOWED = 100;

    public boolean guardsDeletes() {
        return policy.deleteFromTarget() && policy.maxDeletePercent() < 100;
    }

    public boolean guardsUpdates() {
        return policy.updateTarget() && policy.maxUpdatePercent() < 100;
    }

    /** Whether the answer for this many updates depends on the table's size. */
    public boolean weighsUpdates(long changed) {
        return guardsUpdates() && changed > UPDATES_ALWAYS_ALLOWED;
    }

    public boolean weighsDeletes(long deletes) {
        return guardsDeletes() && deletes > DELETES_ALWAYS_ALLOWED;
    }

    /** Holds back the table's deletes. */
    public Optional<String> refuseDeletes(long deletes, Basis basis) {
        if (!guardsDeletes() || deletes == 0) {
            return Optional.empty();
        }
        return switch (basis) {
            case Basis.Unknown unknown -> Optional.of(unknown.why());
            case Basis.Counted counted
            when counted.rows().source() == 0 ->
                Optional.of("The source is empty, so none of the " + deletes
                        + " extra rows is deleted. Set Max Delete Percent to 100 to allow it");
            case Basis.Counted counted ->
                weighsDeletes(deletes)
                                && exceeds(
                                        deletes,
                                        policy.maxDeletePercent(),
                                        counted.rows().target())
                        ? Optional.of("Deleting " + deletes + " of the target's "
                                + counted.rows().target()
                                + " rows is above Max Delete Percent (" + Numbers.ofDouble(policy.maxDeletePercent())
                                + "), so none is deleted")
                        : Optional.empty();
        };
    }

    /** Holds back every write to the table. */
    public Optional<String> refuseUpdates(long changed, long targetRows) {
        return weighsUpdates(changed) && exceeds(changed, policy.maxUpdatePercent(), targetRows)
                ? Optional.of("Updating " + changed + " of the target's " + targetRows
                        + " rows is above Max Update Percent (" + Numbers.ofDouble(policy.maxUpdatePercent())
                        + "), so no row of the table is written. If the source is the right one, raise it")
                : Optional.empty();
    }

    /** By a run's own counts. Of a table that was compared in part, that part is judged. */
    public Optional<String> refuseUpdates(TableSummary table) {
        return refuseUpdates(table.changed(), table.rowsForGuard().target());
    }

    /** By a run's own counts. Part of a table is no ground for a delete, even with the guard off. */
    public Optional<String> refuseDeletes(TableSummary table) {
        Basis basis = Basis.of(table);
        return basis instanceof Basis.Unknown unknown
                ? Optional.of(unknown.why())
                : refuseDeletes(table.targetOnly(), basis);
    }

    /** The target rows at which these differences pass, so that counting can stop there. Zero if no count is needed. */
    public int rowsNeeded(Counts found) {
        double forDeletes = guardsDeletes() && found.targetOnly() > 0
                ? found.targetOnly() * 100 / policy.maxDeletePercent() + 1
                : 0;
        double forUpdates = weighsUpdates(found.changed()) ? found.changed() * 100 / policy.maxUpdatePercent() + 1 : 0;
        return (int) Math.min(Integer.MAX_VALUE, Math.max(forDeletes, forUpdates));
    }

    /**
     * What a table's differences would be now, going by one chunk that was compared a second time. Rows that have come
     * to differ in that chunk are taken to have done so all over the table.
     */
    public static Counts project(Counts found, long targetRows, Counts chunkBefore, Counts chunkNow, long chunkRows) {
        return Counts.of(kind -> found.get(kind)
                + (long) (Math.max(0, chunkNow.get(kind) - chunkBefore.get(kind)) * (double) targetRows / chunkRows));
    }

    private static boolean exceeds(long writes, double percent, long rows) {
        return writes * 100.0 > percent * rows;
    }
}
