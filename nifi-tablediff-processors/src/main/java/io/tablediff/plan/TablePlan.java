package io.tablediff.plan;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Both;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.model.ValueKind;
import io.tablediff.rows.RowSource;
import io.tablediff.sql.KeyRange;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** All that is needed to read the same rows from both sides of one table. */
public final class TablePlan {
    private final TableSpec settings;
    private final Layout layout;
    private final TableMatch match;
    private final List<Integer> rangePositions;
    private final Both<Sql> filters;
    private final List<Sql> partitions;

    /** Chooses a layout. */
    public static TablePlan choose(Sessions sessions, TableSpec settings) {
        Both<Table> tables = settings.table().describe(sessions);
        return new TablePlan(settings, tables, new LayoutChooser(sessions, settings, tables).choose());
    }

    /** Follows an earlier choice. Empty if the tables have changed since. */
    public static Optional<TablePlan> follow(Sessions sessions, TableSpec settings, Layout layout) {
        Both<Table> tables = settings.table().describe(sessions);
        return TableMatch.fingerprint(tables).equals(layout.schema())
                ? Optional.of(new TablePlan(settings, tables, layout))
                : Optional.empty();
    }

    private TablePlan(TableSpec settings, Both<Table> tables, Layout layout) {
        this.settings = settings;
        this.layout = layout;
        this.match = new TableMatch(tables, settings.rules(tables), layout.key());
        this.rangePositions =
                match.positions(Side.SOURCE, layout.rangeColumns()).orElseThrow();
        this.filters = Both.of(settings::filter);
        // Copies of a row could fall into different parts on the two sides, and there is no key to find them by.
        this.partitions = match.keyed() ? settings.partitions() : List.of();
    }

    public TableSpec settings() {
        return settings;
    }

    public Layout layout() {
        return layout;
    }

    public TableMatch match() {
        return match;
    }

    public List<ColumnPair> rangePairs() {
        return rangePositions.stream().map(match.pairs()::get).toList();
    }

    public boolean ranged() {
        return !rangePositions.isEmpty();
    }

    public int partitionCount() {
        return partitions.size();
    }

    public Sql filter(Side side) {
        return filters.on(side);
    }

    public boolean filtered() {
        return filters.any(filter -> !filter.isEmpty());
    }

    /** Whether rows with the same key are certain to be in the same chunk. For text that rests on two collations agreeing. */
    public boolean rangesPinKeys() {
        return partitions.isEmpty()
                && match.keyPositions().containsAll(rangePositions)
                && rangePairs().stream().noneMatch(pair -> pair.types().source().kind() == ValueKind.TEXT);
    }

    /** Why the table cannot end equal or repaired whatever its chunks show, if there is such a reason. */
    public Optional<String> shortfall() {
        return Optional.ofNullable(layout.repeats()).map(repeats -> repeats.describe(match));
    }

    /** The rows that are compared, in one partition or in all. */
    public RowSource rows(Side side, @Nullable Integer partition) {
        return unfiltered(side)
                .where(Sql.and(List.of(
                        filter(side), match.present(side), partition == null ? Sql.EMPTY : partitions.get(partition))));
    }

    RowSource unfiltered(Side side) {
        Both<String> indexes = layout.indexes();
        return match.rows(side)
                .rangedBy(
                        rangePairs().stream().map(pair -> pair.on(side)).toList(),
                        indexes == null ? null : indexes.on(side));
    }

    public List<KeyRange> spell(Side side, List<KeyRange> ranges) {
        return ranges.stream().map(range -> spell(side, range)).toList();
    }

    /** Ranges are kept in the source's spelling. */
    public KeyRange spell(Side side, KeyRange range) {
        UnaryOperator<@Nullable Row> spelled = bound -> bound == null || side == Side.SOURCE
                ? bound
                : convertBound(Side.SOURCE, bound).orElseThrow();
        return new KeyRange(spelled.apply(range.after()), spelled.apply(range.upTo()));
    }

    /** Empty if the other side cannot hold the bound. */
    Optional<Row> convertBound(Side from, Row bound) {
        @Nullable String[] values = new String[bound.size()];
        for (int i = 0; i < values.length; i++) {
            String value = bound.get(i);
            values[i] = value == null
                    ? null
                    : match.pairs()
                            .get(rangePositions.get(i))
                            .convert(from, value)
                            .orElse(null);
            if (values[i] == null) {
                return Optional.empty();
            }
        }
        return Optional.of(new Row(values));
    }
}
