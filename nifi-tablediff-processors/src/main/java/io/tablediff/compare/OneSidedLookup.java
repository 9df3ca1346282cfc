package io.tablediff.compare;

import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.model.Both;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.model.ValueKind;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePlan;
import io.tablediff.sql.Column;
import io.tablediff.sql.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Looks one-sided rows up on the other side, where a filter, another chunk or another part may have hidden them. */
final class OneSidedLookup {
    private static final int BATCH_ROWS = 1_000;
    private static final int BATCH_BYTES = 4 << 20;

    private final Sessions sessions;
    private final TablePlan plan;
    private final TableMatch match;
    private final Consumer<Difference> confirmed;
    private final List<Difference> batch = new ArrayList<>();
    private long batchBytes;

    OneSidedLookup(Sessions sessions, TablePlan plan, Consumer<Difference> confirmed) {
        this.sessions = sessions;
        this.plan = plan;
        this.match = plan.match();
        this.confirmed = confirmed;
    }

    /** Without a filter, a scan that holds every row with the key has already done the looking. */
    static boolean isNeeded(TablePlan plan) {
        return plan.filtered() || (plan.match().keyed() && !plan.rangesPinKeys());
    }

    void add(Difference oneSided) {
        batch.add(oneSided);
        batchBytes += oneSided.bytes();
        if (batch.size() >= BATCH_ROWS || batchBytes >= BATCH_BYTES) {
            flush();
        }
    }

    void flush() {
        if (batch.isEmpty()) {
            return;
        }
        Both<Map<Row, List<Row>>> found = sessions.onBoth(session -> {
            Side side = session.side();
            List<Difference> wanted = batch.stream()
                    .filter(row -> !match.keyed() || row.row(side) == null)
                    .toList();
            return new KeyLookup(match, side)
                    .find(session, wanted, match.keyed() ? List.of(passesFilter(plan, side)) : List.of(), "");
        });
        for (Difference row : batch) {
            Both<List<Row>> present = found.map(rows -> rows.getOrDefault(row.identity(match), List.of()));
            (match.keyed()
                            ? paired(row, present.on(row.leadingSide().other()))
                            : Optional.of(Difference.ofCopies(present)))
                    .filter(now -> now.differs(match))
                    .ifPresent(confirmed);
        }
        batch.clear();
        batchBytes = 0;
    }

    /** Empty if the chunk that holds the source's row reports the pair. */
    private Optional<Difference> paired(Difference row, List<Row> partners) {
        if (partners.isEmpty()) {
            return Optional.of(row);
        }
        int width = match.pairs().size();
        Row partner = partners.getFirst();
        boolean reportedElsewhere =
                row.leadingSide() == Side.TARGET && !plan.rangesPinKeys() && "1".equals(partner.get(width));
        return reportedElsewhere
                ? Optional.empty()
                : Optional.of(row.plus(Difference.onlyOn(row.leadingSide().other(), partner.first(width))));
    }

    static Column passesFilter(TablePlan plan, Side side) {
        String flag = plan.filter(side).isEmpty() ? "1" : "CASE WHEN " + plan.filter(side) + " THEN 1 ELSE 0 END";
        return new Column("", flag, ColumnType.of("flag", ValueKind.NUMBER).build(), false, Set.of());
    }
}
