package io.tablediff.compare;

import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.model.Both;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePlan;
import io.tablediff.sql.RowStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Quick looks at a table that read only a few of its rows. */
public record TableProbes(Sessions sessions, TablePlan plan) {
    private static final int FIRST_ROWS = 32;

    /** Counts one side's selected rows, but stops at the limit, so that a small number does not cost a scan. */
    public long countUpTo(Side side, int limit) {
        return plan.rows(side, null).countUpTo(sessions, limit);
    }

    /** A target that was dropped and made anew looks the same to a mark, but for this. */
    public boolean targetWasEmptied() {
        return plan.match().rows(Side.TARGET).countUpTo(sessions, 1) == 0 && countUpTo(Side.SOURCE, 1) > 0;
    }

    /**
     * The side that has none of the other side's first rows, if there is one. Between tables that were found equal,
     * this shows a TRUNCATE or a swap on engines whose catalog does not.
     */
    public Optional<Side> sideWithoutFirstRows() {
        Both<Boolean> lacking = plan.match().keyed() ? lacksFirstKeys() : lacksAllRows();
        return Stream.of(Side.values()).filter(lacking::on).findFirst();
    }

    private Both<Boolean> lacksFirstKeys() {
        Both<List<Difference>> first = sessions.onBoth(session -> firstKeys(session.side()));
        return sessions.onBoth(session -> {
            List<Difference> wanted = first.on(session.side().other());
            return !wanted.isEmpty()
                    && new KeyLookup(plan.match(), session.side())
                            .count(sessions, wanted)
                            .isEmpty();
        });
    }

    /** A filter may select nothing on one side, whose rows were then paired outside it. */
    private Both<Boolean> lacksAllRows() {
        Both<Boolean> empty = sessions.onBoth(session -> countUpTo(session.side(), 1) == 0);
        return Both.of(side -> !plan.filtered() && empty.on(side) && !empty.on(side.other()));
    }

    private List<Difference> firstKeys(Side side) {
        TableMatch match = plan.match();
        List<Difference> keys = new ArrayList<>();
        try (RowStream<Row> first = plan.rows(side, null).keys(sessions, match.keyColumns(side), FIRST_ROWS)) {
            first.forEach(key -> keys.add(Difference.onlyOn(side, match.withKey(key))));
        }
        return keys;
    }
}
