package io.tablediff.guard;

import io.tablediff.diff.Origin;
import io.tablediff.model.Both;
import io.tablediff.summary.TableSummary;

/** The size of a table, which a guard holds the number of writes against. */
public sealed interface Basis {
    /** The rows that were compared, or the least that the table holds. */
    record Counted(Both<Long> rows) implements Basis {}

    /** There is no total to go by, so nothing is deleted. */
    record Unknown(String why) implements Basis {}

    /** For the deletes of a run. What was not compared could hold any number more. */
    static Basis of(TableSummary table) {
        return table.fullyCompared()
                ? new Counted(table.rowsForGuard())
                : new Unknown("The table was not fully compared, so no row is deleted");
    }

    /** As the origin of a diff record keeps it. */
    default Both<Long> stored() {
        return this instanceof Counted counted ? counted.rows() : Origin.UNKNOWN_ROWS;
    }
}
