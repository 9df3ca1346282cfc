package io.tablediff.run;

import io.tablediff.model.Counts;
import io.tablediff.model.Outcome;
import io.tablediff.repair.Fix;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What became of one table's fixes in one task. */
public final class RepairTally {
    private final Map<Outcome, Counts> outcomes = new EnumMap<>(Outcome.class);
    private final Set<String> notes = new LinkedHashSet<>();

    public void add(Fix fix, Outcome outcome) {
        outcomes.put(
                outcome,
                outcomes.getOrDefault(outcome, Counts.NONE).plusOne(fix.row().kind()));
    }

    public void note(String note) {
        notes.add(note);
    }

    public long count(Outcome outcome) {
        return outcomes.getOrDefault(outcome, Counts.NONE).total();
    }

    void addTo(RunState state, int table) {
        TableProgress progress = state.get(RunState.table(table));
        progress.addRepairs(outcomes);
        notes.forEach(note -> progress.note(Endings.shorten(state, note)));
        // Rows that only failed for want of the rest of the comparison leave the table incomplete.
        if (count(Outcome.FAILED) > 0 && progress.stoppedBy.isEmpty()) {
            progress.failed = true;
            // A database's message can quote row values, which belong in the failed rows and not in the state.
            progress.error = progress.error.isEmpty()
                    ? "Some rows could not be repaired; the failed rows give the reasons"
                    : progress.error;
        }
    }
}
