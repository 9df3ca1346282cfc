package io.tablediff.compare;

import io.tablediff.dialect.BoundedReads;
import io.tablediff.dialect.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePlan;
import io.tablediff.sql.Column;
import io.tablediff.sql.Cursor;
import io.tablediff.sql.Sql;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
        Confirmation confirmation = new Confirmation(sessions, plan, differing);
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
        Set<Row> unseen =
                wanted.stream().map(row -> row.identity(match)).collect(Collectors.toCollection(HashSet::new));
        List<Column> columns = Stream.concat(
                        match.columns(side).stream(), Stream.of(Confirmation.passesFilter(plan, side)))
                .toList();
        int width = match.pairs().size();
        long rows = 0;
        for (Sql from : lookups.on(side).statements(wanted)) {
            // A collation can bring rows that were not asked for, and one row in two statements.
            Set<Row> seen = new HashSet<>();
            try (Cursor cursor = BoundedReads.open(sessions, side, columns, from)) {
                for (Row row = cursor.next(); row != null; row = cursor.next()) {
                    Row identity = match.identity(side, row);
                    if (unseen.contains(identity) && "1".equals(row.get(width))) {
                        seen.add(identity);
                        matcher.add(Difference.onlyOn(side, row.first(width)));
                        rows++;
                    }
                }
            }
            unseen.removeAll(seen);
        }
        return rows;
    }
}
