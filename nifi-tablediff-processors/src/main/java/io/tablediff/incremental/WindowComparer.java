package io.tablediff.incremental;

import io.tablediff.compare.Difference;
import io.tablediff.compare.DistinctRows;
import io.tablediff.compare.KeyComparer;
import io.tablediff.dialect.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.Change;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.model.SyncPolicy;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePlan;
import io.tablediff.plan.Window;
import io.tablediff.sql.Cursor;
import io.tablediff.sql.KeyRange;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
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
    public Both<Long> compare(Window window, BiConsumer<Difference, @Nullable Change> differing) {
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

    /**
     * The rows of the whole table, for the delete guard. Counting stops where more rows could not change its verdict,
     * so that a few deletes do not cost a scan.
     */
    public Both<Long> countForGuard(SyncPolicy policy, long deletes) {
        int enough = (int) Math.min(Integer.MAX_VALUE, deletes * 100.0 / policy.maxDeletePercent() + 1);
        return sessions.onBoth(session -> count(
                session,
                plan.scan(session.side(), null).from(KeyRange.ALL),
                session.side() == Side.SOURCE ? 1 : enough));
    }

    /** A target that was dropped and made anew looks the same to a mark, but for this. */
    public boolean targetWasEmptied() {
        return count(
                                sessions.on(Side.TARGET),
                                Sql.of(" FROM ", match.table(Side.TARGET).quoted()),
                                1)
                        == 0
                && count(sessions.on(Side.SOURCE), plan.scan(Side.SOURCE, null).from(KeyRange.ALL), 1) > 0;
    }

    private long count(Session session, Sql from, int atMost) {
        long rows = 0;
        try (Cursor cursor = session.open(match.keyColumns(session.side()).subList(0, 1), from, BATCH_KEYS, atMost)) {
            while (cursor.skip()) {
                rows++;
            }
        }
        return rows;
    }

    private Difference wanted(Row entry) {
        return Difference.of(match.withKey(entry), null);
    }
}
