package io.tablediff.repair;

import io.tablediff.model.Side;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks for what makes a table unsafe to write, before anything is written to it. */
final class Preflight {
    private Preflight() {}

    /** Why nothing may be written to the table, if nothing may. */
    static Optional<String> hazard(RepairTable table) {
        return unpairedColumns(table).map(cause -> "Nothing is written to this table. " + cause);
    }

    /** An insert would leave such a column empty, and it may be the key that tells the rows apart. */
    private static Optional<String> unpairedColumns(RepairTable table) {
        List<String> unpaired = Stream.of(Side.values())
                .flatMap(side -> table.match().uncompared(side).stream()
                        .filter(column -> !table.match().isExcluded(column))
                        .map(column -> column.name() + " in the " + side))
                .toList();
        return unpaired.isEmpty() || table.isUndo()
                ? Optional.empty()
                : Optional.of("These columns have no partner: " + String.join(", ", unpaired)
                        + "; name them in Column Mapping or Excluded Columns");
    }
}
