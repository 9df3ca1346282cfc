package io.tablediff.run;

import io.tablediff.model.Counts;
import io.tablediff.model.Outcome;
import java.util.Map;
import java.util.stream.Stream;

/** Compares a repaired table again within its run, until a round finds nothing. The counts of the rounds add up. */
final class RepairRounds {
    private RepairRounds() {}

    /** To be called when the run has no work left. True if it has some now. */
    static boolean beginNext(RunState state) {
        int rounds = state.get(RunState.COMPARISON).maxRepairRounds();
        boolean begun = false;
        for (int number = 0; rounds > 1 && number < state.get(RunState.RUN).tables; number++) {
            TableProgress table = state.get(RunState.table(number));
            Map<Outcome, Counts> repairs = TableSummary.of(table).repairs();
            if (repairs != null && table.earlierRounds + 1 < rounds && isWorthAnother(table, repairs)) {
                table.earlierRounds++;
                table.repairs = repairs;
                table.foundEarlier = table.found.total();
                table.superseded =
                        repairs.getOrDefault(Outcome.CHANGED_SINCE, Counts.NONE).total();
                // The deletes of all rounds are held against the rows that the target had at first.
                table.guardTargetRows = Math.max(table.guardTargetRows, table.targetRows);
                table.sourceRows = 0;
                table.targetRows = 0;
                table.unstable = 0;
                table.chunks += table.sweeps;
                table.sweeps = 0;
                state.put(RunState.plan(number), new RunState.PlanCursor(0, null));
                begun = true;
            }
        }
        return begun;
    }

    /** Not if a difference was left on purpose, as the sides then never match. */
    private static boolean isWorthAnother(TableProgress table, Map<Outcome, Counts> repairs) {
        return table.found.total() > table.foundEarlier
                && !table.failed
                && table.stoppedBy.isEmpty()
                && Stream.of(Outcome.POLICY, Outcome.DRY_RUN)
                        .allMatch(outcome ->
                                repairs.getOrDefault(outcome, Counts.NONE).total() == 0);
    }
}
