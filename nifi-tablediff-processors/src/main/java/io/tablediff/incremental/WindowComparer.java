package io.tablediff.incremental;

import io.tablediff.compare.DistinctRows;
import io.tablediff.compare.KeyComparer;
import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.incremental.ChangedKeys.ChangedKey;
import io.tablediff.model.Both;
import io.tablediff.model.Change;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.ChangeWindow;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePlan;
import java.util.HashMap;
import java.util.List;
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
        // All keys are read first, since a connection serves one cursor at a time.
        try (DistinctRows keys =
                new DistinctRows(packed -> wanted(ChangedKey.unpack(packed)).identity(match), KEY_BYTES)) {
            changed.read(sessions, window.since(), key -> keys.add(key.packed()));
            keys.inBatches(BATCH_KEYS, packed -> {
                List<ChangedKey> batch = packed.stream().map(ChangedKey::unpack).toList();
                Map<Row, @Nullable Change> changes = new HashMap<>();
                batch.stream()
                        .filter(key -> key.change() != null)
                        .forEach(key -> changes.put(wanted(key).identity(match), key.change()));
                Both<Long> rows = comparer.compare(
                        batch.stream().map(this::wanted).toList(),
                        row -> differing.accept(row, changes.get(row.identity(match))));
                Stream.of(Side.values()).forEach(side -> checked.on(side).addAndGet(rows.on(side)));
            });
        }
        return checked.map(AtomicLong::get);
    }

    private Difference wanted(ChangedKey changed) {
        return Difference.of(match.withKey(changed.key()), null);
    }
}
