package io.tablediff.compare;

import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.TablePlan;
import io.tablediff.sql.Column;
import io.tablediff.sql.Computed;
import io.tablediff.sql.Projection;
import java.util.List;

/**
 * A row that a lookup found.
 *
 * @param selected whether it passes its side's filter
 */
record FoundRow(Row values, boolean selected) {
    static Projection<FoundRow> projection(TablePlan plan, Side side) {
        List<Column> columns = plan.match().columns(side);
        return plan.filter(side).isEmpty()
                ? new Projection<>(columns, cursor -> new FoundRow(cursor.values(columns.size()), true))
                : Projection.of(
                        columns, Computed.flag(plan.filter(side)), (row, flag) -> new FoundRow(row, flag.equals("1")));
    }
}
