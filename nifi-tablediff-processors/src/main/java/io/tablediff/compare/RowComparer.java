package io.tablediff.compare;

import io.tablediff.checksum.Verdict;
import io.tablediff.dialect.BoundedReads;
import io.tablediff.dialect.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.Chunk;
import io.tablediff.plan.TablePlan;
import io.tablediff.sql.Cursor;
import io.tablediff.sql.Sql;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Compares the rows of a chunk's suspect ranges. */
public final class RowComparer {
    private static final int ROWS_PER_THROTTLE = 1_000;

    private final Sessions sessions;
    private final TablePlan plan;

    public RowComparer(Sessions sessions, TablePlan plan) {
        this.sessions = sessions;
        this.plan = plan;
    }

    /** Gives each difference to the consumer once, and returns the rows checked on each side. */
    public Both<Long> compare(Chunk chunk, Verdict verdict, Consumer<Difference> differing) {
        Confirmation confirmation = new Confirmation(sessions, plan, differing);
        boolean confirm = Confirmation.isNeeded(plan);
        long sourceRows = verdict.matchedRows();
        long targetRows = verdict.matchedRows();
        // One-sided rows come only after the cursors are closed, so their connections are free for the lookups.
        try (RowMatcher matcher = new RowMatcher(plan.match(), row -> {
            if (confirm && row.kind() != DiffKind.CHANGED) {
                confirmation.add(row);
            } else {
                differing.accept(row);
            }
        })) {
            for (Verdict.Suspect suspect : verdict.suspects()) {
                Both<Long> rows = read(
                        side -> plan.scan(side, chunk.partition()).from(plan.spell(side, suspect.range())),
                        matcher::add);
                sourceRows += rows.source();
                targetRows += rows.target();
            }
            matcher.finish();
        }
        confirmation.flush();
        return new Both<>(sourceRows, targetRows);
    }

    /** Takes a row from each side in turn, so that where both come in one order few have to wait. */
    private Both<Long> read(Function<Side, Sql> from, Consumer<Difference> consumer) {
        Map<Side, Cursor> cursors = new ConcurrentHashMap<>();
        try {
            Both<Cursor> both = sessions.onBoth(session -> {
                Cursor cursor = BoundedReads.open(
                        sessions, session.side(), plan.match().columns(session.side()), from.apply(session.side()));
                cursors.put(session.side(), cursor);
                return cursor;
            });
            long sourceRows = 0;
            long targetRows = 0;
            for (long turn = 1; ; turn++) {
                Row source = both.source().next();
                if (source != null) {
                    sourceRows++;
                    consumer.accept(Difference.of(source, null));
                }
                Row target = both.target().next();
                if (target != null) {
                    targetRows++;
                    consumer.accept(Difference.of(null, target));
                }
                if (source == null && target == null) {
                    sessions.throttle((turn - 1) % ROWS_PER_THROTTLE);
                    return new Both<>(sourceRows, targetRows);
                }
                if (turn % ROWS_PER_THROTTLE == 0) {
                    sessions.throttle(ROWS_PER_THROTTLE);
                }
            }
        } finally {
            cursors.values().forEach(Cursor::close);
        }
    }
}
