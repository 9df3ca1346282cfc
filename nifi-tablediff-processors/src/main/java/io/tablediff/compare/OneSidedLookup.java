package io.tablediff.compare;

import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.model.Both;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.RepeatedKey;
import io.tablediff.plan.TableMatch;
import io.tablediff.plan.TablePlan;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Looks one-sided rows up on the other side, where a filter, another chunk or another part may have hidden them. */
final class OneSidedLookup {
    private final Sessions sessions;
    private final TablePlan plan;
    private final TableMatch match;
    private final Both<KeyLookup> lookups;
    private final Consumer<Difference> confirmed;

    OneSidedLookup(Sessions sessions, TablePlan plan, Consumer<Difference> confirmed) {
        this.sessions = sessions;
        this.plan = plan;
        this.match = plan.match();
        this.lookups = Both.of(side -> new KeyLookup(match, side));
        this.confirmed = confirmed;
    }

    /** Without a filter, a scan that holds every row with the key has already done the looking. */
    static boolean isNeeded(TablePlan plan) {
        return plan.filtered() || (plan.match().keyed() && !plan.rangesPinKeys());
    }

    /** Passes on each row that still differs once its partner, or all its copies, are known. */
    void confirm(List<Difference> oneSided) {
        if (match.keyed()) {
            KeyLookup.inHalves(oneSided, this::findPartners);
        } else {
            KeyLookup.findOnBoth(
                    sessions, lookups, oneSided, row -> row, (row, copies) -> report(Difference.ofCopies(copies)));
        }
    }

    private void findPartners(List<Difference> oneSided) {
        Both<Map<Row, List<FoundRow>>> found = sessions.onBoth(session -> {
            Side side = session.side();
            List<Difference> wanted =
                    oneSided.stream().filter(row -> row.row(side) == null).toList();
            return lookups.on(side).find(sessions, wanted, FoundRow.projection(plan, side), FoundRow::values);
        });
        for (Difference row : oneSided) {
            Side other = row.leadingSide().other();
            List<FoundRow> partners = found.on(other).getOrDefault(row.identity(match), List.of());
            if (partners.size() > 1) {
                throw RepeatedKey.failure(match, other);
            }
            if (partners.isEmpty()) {
                report(row);
            } else if (!isReportedElsewhere(other, partners.getFirst())) {
                report(row.plus(Difference.onlyOn(other, partners.getFirst().values())));
            }
        }
    }

    /** Where partners lie in two chunks, the chunk that holds the source's row reports the pair. */
    private boolean isReportedElsewhere(Side side, FoundRow partner) {
        return side == Side.SOURCE && !plan.rangesPinKeys() && partner.selected();
    }

    private void report(Difference row) {
        if (row.differs(match)) {
            confirmed.accept(row);
        }
    }
}
