package io.tablediff.repair;

import static java.util.Objects.requireNonNull;

import io.tablediff.diff.Difference;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Side;
import io.tablediff.plan.TableMatch;
import io.tablediff.settings.SyncPolicy;
import io.tablediff.sql.WriteKind;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What is to be mended in one table: which kinds of difference, and in changed rows which columns. */
final class Demand {
    private final Set<DiffKind> kinds = EnumSet.noneOf(DiffKind.class);
    private final BitSet changed = new BitSet();

    /** For a table whose differences are not all known yet. */
    static Demand anything(TableMatch match) {
        Demand demand = new Demand();
        demand.kinds.addAll(EnumSet.of(DiffKind.SOURCE_ONLY, DiffKind.TARGET_ONLY));
        if (match.keyed()) {
            demand.kinds.add(DiffKind.CHANGED);
            match.allPositions().forEach(demand.changed::set);
            match.keyPositions().forEach(demand.changed::clear);
        }
        return demand;
    }

    void add(Fix fix) {
        Difference row = fix.row();
        kinds.add(row.kind());
        if (row.kind() == DiffKind.CHANGED) {
            fix.table()
                    .match()
                    .changed(requireNonNull(row.source()), requireNonNull(row.target()))
                    .forEach(changed::set);
        }
    }

    boolean changes(int position) {
        return changed.get(position);
    }

    /** The kinds of difference that the policy mends in this table. */
    List<DiffKind> mendedIn(WrittenTable table, SyncPolicy policy) {
        return kinds.stream()
                .filter(kind -> table.isUndo()
                        ? table.side() == Side.TARGET
                        : policy.writtenSide(kind).equals(Optional.of(table.side())))
                .toList();
    }

    Set<WriteKind> writesTo(WrittenTable table, SyncPolicy policy) {
        Set<WriteKind> writes = EnumSet.noneOf(WriteKind.class);
        mendedIn(table, policy).forEach(kind -> writes.add(write(kind, table.side())));
        return writes;
    }

    static WriteKind write(DiffKind kind, Side written) {
        if (kind == DiffKind.CHANGED) {
            return WriteKind.UPDATE;
        }
        return kind == DiffKind.onlyOn(written) ? WriteKind.DELETE : WriteKind.INSERT;
    }
}
