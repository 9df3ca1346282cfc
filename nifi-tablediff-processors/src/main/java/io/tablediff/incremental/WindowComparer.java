package io.tablediff.incremental;

import io.tablediff.compare.DistinctRows;
import io.tablediff.compare.KeyComparer;
import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.model.Both;
import io.tablediff.model.Change;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.ChangeWindow;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePlan;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the rows of a table that may have changed within a window. */
public final class WindowComparer {
    private static final int BATCH_KEYS = 1_000;
    private static final long KEY_BYTES = 16 << 20;

    private final Sessions sessions;
    private final TablePlan plan;
    private final TableMatch match;

    public WindowComparer(Sessions sessions, TablePlan plan) {
        this.sessions = sessions;
        this.plan = plan;
        this.match = plan.match();
    }

    /** Gives each difference to the consumer once, and returns the rows checked on each side. */
    public Both<Long> compare(ChangeWindow window, BiConsumer<Difference, @Nullable Change> differing) {
        ChangedKeys changed =
                window.history() == null ? new TimestampKeys(plan) : new HistoryKeys(plan, window.history());
        KeyComparer comparer = new KeyComparer(sessions, plan);
        Both<AtomicLong> checked = Both.of(side -> new AtomicLong());
        int keySize = match.keyPositions().size();
        // All keys are read first, since a connection serves one cursor at a time.
        try (DistinctRows keys = new DistinctRows(entry -> wanted(entry).identity(match), KEY_BYTES)) {
            changed.read(sessions, window.since(), keys::add);
            keys.inBatches(BATCH_KEYS, batch -> {
                Map<Row, Change> changes = new HashMap<>();
                batch.stream()
                        .filter(entry -> entry.get(keySize) != null || entry.get(keySize + 1) != null)
                        .forEach(entry -> changes.put(
                                wanted(entry).identity(match), new Change(entry.get(keySize), entry.get(keySize + 1))));
                Both<Long> rows = comparer.compare(
                        batch.stream().map(this::wanted).toList(),
                        row -> differing.accept(row, changes.get(row.identity(match))));
                Stream.of(Side.values()).forEach(side -> checked.on(side).addAndGet(rows.on(side)));
            });
        }
        return checked.map(AtomicLong::get);
    }

    private Difference wanted(Row entry) {
        return Difference.of(match.withKey(entry), null);
    }
}
