package io.tablediff.run;

import io.tablediff.model.Counts;
import java.util.Map;
import java.util.TreeMap;

/** The fixes of one table that sit in a queue while their chunks are settled. A table may have 10,000 such chunks. */
@Stored
final class ParkedFixes {
    FixAccount account = new FixAccount();
    NumberSet held = new NumberSet();
    NumberSet waiting = new NumberSet();

    /** The attempts other than the first, by chunk. The FlowFile of another attempt may hold other rows. */
    Map<Integer, Integer> attempts = new TreeMap<>();

    /** Whether some have been tried together with all that waited, and wait for tables that come later. */
    boolean retried;

    /** Whether only a sweep can show what became of the rows. */
    boolean untracked;

    boolean holds(Fixes fixes) {
        return fixes.attempts().entrySet().stream()
                .allMatch(chunk -> chunks(fixes.stage()).contains(chunk.getKey())
                        && chunk.getValue().equals(attempts.getOrDefault(chunk.getKey(), 0)));
    }

    void add(Fixes.Stage stage, int chunk, int attempt, Counts rows) {
        chunks(stage).add(chunk);
        if (attempt > 0) {
            attempts.put(chunk, attempt);
        }
        account.owe(rows);
    }

    void remove(Fixes fixes) {
        for (int chunk : fixes.attempts().keySet()) {
            chunks(fixes.stage()).remove(chunk);
            attempts.remove(chunk);
        }
    }

    /** Their FlowFiles are gone. The rows stay owed. */
    void lose() {
        held = new NumberSet();
        waiting = new NumberSet();
        attempts.clear();
        untracked = true;
    }

    boolean areQueued() {
        return !held.isEmpty() || !waiting.isEmpty();
    }

    boolean needSweep() {
        return untracked || account.owed().total() > 0;
    }

    private NumberSet chunks(Fixes.Stage stage) {
        return stage == Fixes.Stage.HELD ? held : waiting;
    }
}
