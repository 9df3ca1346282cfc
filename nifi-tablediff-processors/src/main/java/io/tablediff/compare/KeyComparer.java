package io.tablediff.compare;

import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.model.Both;
import io.tablediff.model.Side;
import io.tablediff.plan.TablePlan;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Compares the rows that have given keys. */
public final class KeyComparer {
    private final Sessions sessions;
    private final TablePlan plan;
    private final Both<KeyLookup> lookups;

    public KeyComparer(Sessions sessions, TablePlan plan) {
        this.sessions = sessions;
        this.plan = plan;
        this.lookups = Both.of(side -> new KeyLookup(plan.match(), side));
    }

    /** Gives each difference to the consumer once, and returns the rows checked. Of a wanted row only the key counts. */
    public Both<Long> compare(List<Difference> wanted, Consumer<Difference> differing) {
        Both<Long> rows;
        try (Findings findings = new Findings(sessions, plan, plan.filtered(), differing);
                RowMatcher matcher = new RowMatcher(plan.match(), findings::add)) {
            rows = Both.of(side -> read(side, wanted, matcher));
            matcher.finish();
            findings.finish();
        }
        sessions.throttle(wanted.size());
        return rows;
    }

    private long read(Side side, List<Difference> wanted, RowMatcher matcher) {
        AtomicLong rows = new AtomicLong();
        lookups.on(side).stream(
                sessions, wanted, FoundRow.projection(plan, side), FoundRow::values, (identity, row) -> {
                    if (row.selected()) {
                        matcher.add(Difference.onlyOn(side, row.values()));
                        rows.incrementAndGet();
                    }
                });
        return rows.get();
    }
}
