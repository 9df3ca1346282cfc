package io.tablediff.compare;

import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.model.Both;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Side;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePlan;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Compares the rows that have given keys. */
public final class KeyComparer {
    private final Sessions sessions;
    private final TablePlan plan;
    private final TableMatch match;
    private final Both<KeyLookup> lookups;

    public KeyComparer(Sessions sessions, TablePlan plan) {
        this.sessions = sessions;
        this.plan = plan;
        this.match = plan.match();
        this.lookups = Both.of(side -> new KeyLookup(match, side));
    }

    /** Gives each difference to the consumer once, and returns the rows checked. Of a wanted row only the key counts. */
    public Both<Long> compare(List<Difference> wanted, Consumer<Difference> differing) {
        OneSidedLookup confirmation = new OneSidedLookup(sessions, plan, differing);
        Both<Long> rows;
        try (RowMatcher matcher = new RowMatcher(match, row -> {
            if (plan.filtered() && row.kind() != DiffKind.CHANGED) {
                confirmation.add(row);
            } else {
                differing.accept(row);
            }
        })) {
            rows = Both.of(side -> read(side, wanted, matcher));
            matcher.finish();
        }
        confirmation.flush();
        sessions.throttle(wanted.size());
        return rows;
    }

    private long read(Side side, List<Difference> wanted, RowMatcher matcher) {
        int width = match.pairs().size();
        AtomicLong rows = new AtomicLong();
        lookups.on(side).stream(sessions, wanted, List.of(OneSidedLookup.passesFilter(plan, side)), row -> {
            if ("1".equals(row.get(width))) {
                matcher.add(Difference.onlyOn(side, row.first(width)));
                rows.incrementAndGet();
            }
        });
        return rows.get();
    }
}
