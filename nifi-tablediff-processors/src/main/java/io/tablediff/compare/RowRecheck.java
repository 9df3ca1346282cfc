package io.tablediff.compare;

import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.model.Both;
import io.tablediff.model.Row;
import io.tablediff.plan.TableMatch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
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
    private static final int BATCH_ROWS = 1_000;
    private static final int BATCH_BYTES = 4 << 20;

    /** Takes a candidate for each diff record, so the copies of a row without a key follow each other. */
    public void sort(Iterator<T> candidates) {
        List<T> batch = new ArrayList<>();
        long bytes = 0;
        Difference last = null;
        while (candidates.hasNext()) {
            T candidate = candidates.next();
            Difference row = seen.apply(candidate);
            if (!row.equals(last)) {
                batch.add(candidate);
                bytes += row.bytes();
                last = row;
            }
            if (batch.size() >= BATCH_ROWS || bytes >= BATCH_BYTES || !candidates.hasNext()) {
                sortBatch(batch);
                batch.clear();
                bytes = 0;
            }
        }
    }

    private void sortBatch(List<T> batch) {
        List<Difference> rows = batch.stream().map(seen).toList();
        Both<Map<Row, List<Row>>> found =
                sessions.onBoth(session -> new KeyLookup(match, session.side()).find(session, rows));
        for (T candidate : batch) {
            Difference before = seen.apply(candidate);
            Row identity = before.identity(match);
            Difference now = Difference.ofCopies(found.map(copies -> copies.getOrDefault(identity, List.of())));
            if (now.differs(match)) {
                boolean same = match.keyed()
                        ? now.equals(before)
                        : Both.of(now::copies).equals(Both.of(before::copies));
                (same ? confirmed : changed).accept(candidate, now);
            }
        }
        sessions.throttle(batch.size());
    }
}
