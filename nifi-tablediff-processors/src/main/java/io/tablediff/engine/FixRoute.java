package io.tablediff.engine;

import io.tablediff.guard.WriteGuard;
import io.tablediff.run.Fixes;
import io.tablediff.run.Permission;
import io.tablediff.run.Run;
import io.tablediff.run.TableRun;
import io.tablediff.run.TableState;
import io.tablediff.settings.SyncPolicy;
import java.util.Set;
import java.util.function.Function;

/** What a live run wants done with one FlowFile of fixes. */
public enum FixRoute {
    /** Apply it now, by itself. */
    APPLY,

    /** Put it aside untried: the guard cannot judge its table before all of that is compared. */
    HOLD,

    /** Apply it together with all others of this route. */
    GATHER,

    /** Leave it in its queue. */
    LATER,

    /** The run no longer waits for it. */
    DROP;

    /**
     * The route of any fixes in this run. The function is valid only while the checkpoint is being read.
     *
     * @param canHold false while the loop is full, so that holding more would halt the run. The guard then judges each
     *     table by the part that is compared so far
     */
    public static Function<Fixes, FixRoute> in(Run run, SyncPolicy policy, boolean canHold) {
        Set<Integer> inWave = run.agenda().tablesInWave();
        return fixes -> {
            TableRun table = run.tables().get(fixes.table());
            if (table == null) {
                return DROP;
            }
            // A FlowFile reaches the loop a moment before the run hears of it, so one that is parked is kept until its
            // table ends.
            if (!table.expects(fixes)) {
                return fixes.stage() == Fixes.Stage.SENT ? DROP : LATER;
            }
            if (run.header().permission() == Permission.SUSPENDED) {
                return LATER;
            }
            boolean mayWrite =
                    table.state() == TableState.REPAIRING || !canHold || !new WriteGuard(policy).guardsUpdates();
            return switch (fixes.stage()) {
                case SENT -> mayWrite ? APPLY : HOLD;
                case HELD -> mayWrite ? APPLY : LATER;
                case WAITING -> inWave.contains(fixes.table()) ? GATHER : LATER;
            };
        };
    }
}
