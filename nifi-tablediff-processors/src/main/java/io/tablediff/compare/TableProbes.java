package io.tablediff.compare;

import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.model.Both;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePlan;
import io.tablediff.sql.Cursor;
import io.tablediff.sql.KeyRange;
import io.tablediff.sql.Scan;
import io.tablediff.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Quick looks at a table that read only a few of its rows. */
public record TableProbes(Sessions sessions, TablePlan plan) {
    private static final int FETCH_ROWS = 1_000;
    private static final int FIRST_ROWS = 32;

    /** Counts one side's selected rows, but stops at the limit, so that a small number does not cost a scan. */
    public long countUpTo(Side side, int limit) {
        return count(side, plan.scan(side, null).from(KeyRange.ALL), limit);
    }

    /** A target that was dropped and made anew looks the same to a mark, but for this. */
    public boolean targetWasEmptied() {
        return count(
                                Side.TARGET,
                                Sql.of(" FROM ", plan.match().table(Side.TARGET).quoted()),
                                1)
                        == 0
                && countUpTo(Side.SOURCE, 1) > 0;
    }

    /**
     * The side that has none of the other side's first rows, if there is one. Between tables that were found equal,
     * this shows a TRUNCATE or a swap on engines whose catalog does not.
     */
    public Optional<Side> sideWithoutFirstRows() {
        Both<List<Difference>> first = sessions.onBoth(session -> firstKeys(session.side()));
        Both<Boolean> lacking = sessions.onBoth(session -> {
            Side side = session.side();
            List<Difference> wanted = first.on(side.other());
            if (wanted.isEmpty() || !plan.match().keyed()) {
                // A filter may select nothing on one side, whose rows were then paired outside it.
                return !wanted.isEmpty() && !plan.filtered() && first.on(side).isEmpty();
            }
            return new KeyLookup(plan.match(), side)
                    .statements(wanted).stream().allMatch(from -> count(side, from, 1) == 0);
        });
        return Stream.of(Side.values()).filter(lacking::on).findFirst();
    }

    private List<Difference> firstKeys(Side side) {
        TableMatch match = plan.match();
        if (!match.keyed()) {
            return countUpTo(side, 1) == 0 ? List.of() : List.of(Difference.onlyOn(side, Row.of()));
        }
        Scan scan = plan.scan(side, null);
        Sql from = Sql.of(scan.from(KeyRange.ALL), scan.orderBy(scan.rangeColumns()));
        List<Difference> keys = new ArrayList<>();
        try (Cursor cursor = sessions.on(side).open(match.keyColumns(side), from, FIRST_ROWS, FIRST_ROWS)) {
            cursor.forEach(key -> keys.add(Difference.onlyOn(side, match.withKey(key))));
        }
        return keys;
    }

    private long count(Side side, Sql from, int limit) {
        long rows = 0;
        try (Cursor cursor =
                sessions.on(side).open(plan.match().keyColumns(side).subList(0, 1), from, FETCH_ROWS, limit)) {
            while (cursor.skip()) {
                rows++;
            }
        }
        return rows;
    }
}
