package io.tablediff.sql;

import io.tablediff.model.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One side of a table, read by ranges over an index.
 *
 * @param rangeColumns empty where no index serves, and then the only range is the whole table
 * @param condition the user's filter, or empty
 */
public record Scan(Table table, @Nullable String index, List<Column> rangeColumns, Sql condition) {
    /** The FROM and WHERE clauses for one range, such as {@code FROM t WHERE id > ? AND id <= ? AND (filter)}. */
    public Sql from(KeyRange range) {
        return from(range, bind(range.after()), bind(range.upTo()));
    }

    /**
     * How many ranges one statement may join with OR. Over several columns it is one: a planner may search the index only by
     * what all the ranges have in common, such as their first column, and then scan far more than they hold.
     */
    public int mostRanges() {
        return rangeColumns.size() == 1 ? table.dialect().rangesPerScan() : 1;
    }

    /** The rows in any of these ranges, of which there are at most {@link #mostRanges}. */
    public Sql from(List<KeyRange> ranges) {
        if (ranges.size() == 1) {
            return from(ranges.getFirst());
        }
        List<Sql> each = ranges.stream()
                .map(range -> Sql.of("(", within(range, bind(range.after()), bind(range.upTo())), ")"))
                .toList();
        return from(Sql.of("(", Sql.join(" OR ", each), ")"));
    }

    /** The FROM and WHERE clauses for a range of this shape, with the given expressions for its bounds. */
    public Sql from(KeyRange shape, List<Sql> after, List<Sql> upTo) {
        return from(within(shape, after, upTo));
    }

    public List<Sql> bind(@Nullable Row bound) {
        return bound == null ? List.of() : Column.bind(rangeColumns, bound);
    }

    public Scan and(Sql another) {
        return new Scan(table, index, rangeColumns, Sql.and(List.of(condition, another)));
    }

    /** Qualified, because a bare name in ORDER BY would mean the selected text and not the indexed column. */
    public String orderBy(List<Column> columns) {
        return columns.isEmpty()
                ? ""
                : columns.stream()
                        .map(column -> table.quotedName() + "." + column.quoted())
                        .collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    private Sql from(Sql inRange) {
        return Sql.of(
                " FROM ",
                table.quoted(),
                index == null ? "" : table.dialect().indexHint(index),
                Sql.where(inRange, condition));
    }

    private Sql within(KeyRange shape, List<Sql> after, List<Sql> upTo) {
        int shared = shape.sharedPrefix();
        List<String> columns = rangeColumns.stream().map(Column::quoted).toList();
        List<Sql> conditions = new ArrayList<>();
        // PostgreSQL ends a row comparison's scan by its first column only, so equal leading columns are spelled out.
        for (int i = 0; i < shared; i++) {
            conditions.add(Sql.of(columns.get(i), " = ", after.get(i)));
        }
        List<String> rest = columns.subList(shared, columns.size());
        if (!after.isEmpty()) {
            conditions.add(table.dialect().compareRows(rest, ">", after.subList(shared, after.size())));
        }
        if (!upTo.isEmpty()) {
            Sql below = table.dialect().compareRows(rest, "<=", upTo.subList(shared, upTo.size()));
            boolean withNulls = after.isEmpty() && rangeColumns.getFirst().mayHoldNull();
            conditions.add(withNulls ? Sql.of("(", below, " OR ", columns.getFirst(), " IS NULL)") : below);
        }
        return Sql.and(conditions);
    }
}
