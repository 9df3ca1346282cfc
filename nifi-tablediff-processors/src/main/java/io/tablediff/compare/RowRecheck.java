package io.tablediff.compare;

import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.model.Both;
import io.tablediff.model.Row;
import io.tablediff.plan.TableMatch;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Reads rows that differed once more.
 *
 * @param seen how a candidate's row was at the last read
 * @param looked takes each candidate with its row as the two sides hold it now
 */
public record RowRecheck<T>(
        Sessions sessions, TableMatch match, Function<T, Difference> seen, BiConsumer<T, Difference> looked) {
    /** Takes a candidate for each diff record, so the copies of a row without a key follow each other. */
    public void look(Iterator<T> candidates) {
        Both<KeyLookup> lookups = Both.of(side -> new KeyLookup(match, side));
        Batches<T> batches = new Batches<>(batch -> {
            KeyLookup.findOnBoth(sessions, lookups, batch, seen, this::look);
            sessions.throttle(batch.size());
        });
        Difference last = null;
        while (candidates.hasNext()) {
            T candidate = candidates.next();
            Difference row = seen.apply(candidate);
            if (!row.equals(last)) {
                batches.add(candidate, row.bytes());
                last = row;
            }
        }
        batches.flush();
    }

    private void look(T candidate, Both<List<Row>> copies) {

        Difference now = Difference.ofCopies(copies);
        Findings.requireUniqueKey(match, now);
        looked.accept(candidate, now);
    }
}
