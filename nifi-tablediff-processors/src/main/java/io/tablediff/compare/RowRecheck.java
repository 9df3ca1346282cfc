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
 * Reads rows that differed once more, and sorts them by what became of them. A row that is right now is dropped. The
 * consumers get a candidate with its row's present state.
 *
 * @param seen how a candidate's row was at the last read
 * @param confirmed takes each row that both sides hold as before
 * @param changed takes each row that has changed and still differs
 */
public record RowRecheck<T>(
        Sessions sessions,
        TableMatch match,
        Function<T, Difference> seen,
        BiConsumer<T, Difference> confirmed,
        BiConsumer<T, Difference> changed) {
    /** Takes a candidate for each diff record, so the copies of a row without a key follow each other. */
    public void sort(Iterator<T> candidates) {
        Both<KeyLookup> lookups = Both.of(side -> new KeyLookup(match, side));
        Batches<T> batches = new Batches<>(batch -> {
            KeyLookup.findOnBoth(sessions, lookups, batch, seen, this::sort);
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

    private void sort(T candidate, Both<List<Row>> copies) {
        Difference before = seen.apply(candidate);
        Difference now = Difference.ofCopies(copies);
        Findings.requireUniqueKey(match, now);
        if (now.differs(match)) {
            boolean same =
                    match.keyed() ? now.equals(before) : Both.of(now::copies).equals(Both.of(before::copies));
            (same ? confirmed : changed).accept(candidate, now);
        }
    }
}
