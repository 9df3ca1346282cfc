package io.tablediff.repair;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.tablediff.compare.KeyLookup;
import io.tablediff.diff.Difference;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.TableMatch;
import io.tablediff.sql.Column;
import io.tablediff.sql.Sql;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * For tables in which no index finds a row by its key. Each statement then reads the whole table, so a batch is larger,
 * and takes one statement to look its rows up and one to write them.
 */
final class TableScans {
    private static final int MOST_ROWS = 5_000;
    private static final int BATCHES_PER_WINDOW = 4;
    private static final int MOST_VALUES = 32_000;

    private TableScans() {}

    static boolean needed(TableMatch match, Side side) {
        return match.table(side).indexes().stream()
                .noneMatch(index -> !index.columns().isEmpty()
                        && (index.plain() || index.unique())
                        && match.position(side, index.columns().getFirst())
                                .filter(match.keyPositions()::contains)
                                .isPresent());
    }

    static boolean needed(TableMatch match) {
        return needed(match, Side.SOURCE) || needed(match, Side.TARGET);
    }

    /** Grows with the number of rows, so that the number of scans does not. */
    static int batchSize(int chosen, int rows) {
        return Math.max(chosen, Math.min(MOST_ROWS, Math.ceilDiv(rows, BATCHES_PER_WINDOW)));
    }

    /** The lookup for these rows on one side. */
    static KeyLookup lookup(RepairTable table, Side side, List<Difference> rows) {
        TableMatch match = table.match();
        if (rows.size() == 1
                || !needed(match, side)
                || !match.table(side).dialect().writes().takesLongStatements()) {
            return table.lookup(side);
        }
        return sieve(match, side, Lists.transform(rows, Difference::leadingRow))
                .map(position -> new KeyLookup(match, side, List.of(position), MOST_VALUES))
                .orElse(table.lookup(side));
    }

    /** How many steps like this one fit one of the statements below. A column's condition can take two values. */
    static int rowsPerStatement(Step step) {
        int key = step.edit().destination().match().keyPositions().size() * 2;
        return Math.max(1, MOST_VALUES / (1 + key + step.assigned().size() * (key + 1)));
    }

    /** {@code UPDATE t SET v = CASE WHEN id = ? THEN ? WHEN ... END WHERE ...}. The steps assign the same columns. */
    static Sql update(WrittenTable table, List<Step> steps) {
        List<Row> rows = Lists.transform(steps, step -> requireNonNull(step.from()));
        List<Sql> keys = rows.stream().map(table.sql()::hasKey).toList();
        List<Column> columns = table.match().columns(table.side());
        return table.sql()
                .update(
                        steps.getFirst().assigned(),
                        position -> choice(
                                keys,
                                i -> columns.get(position)
                                        .bind(requireNonNull(steps.get(i).to()).get(position))),
                        anyOf(table, rows, keys));
    }

    /** Deletes every copy of each row. */
    static Sql delete(WrittenTable table, List<Step> steps) {
        List<Row> rows = Lists.transform(steps, step -> requireNonNull(step.from()));
        return table.sql()
                .delete(anyOf(
                        table,
                        rows,
                        rows.stream()
                                .map(row -> table.match().keyed()
                                        ? table.sql().hasKey(row)
                                        : table.sql().isExactly(row, List.of()))
                                .toList()));
    }

    /** A list of one column's values rules most rows out quickly. A CASE, unlike a long OR, costs the planner nothing. */
    private static Sql anyOf(WrittenTable table, List<Row> rows, List<Sql> conditions) {
        Sql exact = Sql.of(choice(conditions, i -> Sql.of("1")), " = 1");
        return sieve(table.match(), table.side(), rows)
                .map(position -> {
                    Column column = table.match().columns(table.side()).get(position);
                    Sql listed = Sql.join(
                            ", ",
                            rows.stream()
                                    .map(row -> row.get(position))
                                    .distinct()
                                    .map(column::bind)
                                    .toList());
                    return Sql.of("CASE WHEN ", column.quoted(), " IN (", listed, ") THEN ", exact, " ELSE FALSE END");
                })
                .orElse(exact);
    }

    private static Sql choice(List<Sql> conditions, IntFunction<Sql> result) {
        return Sql.of(
                "CASE ",
                Sql.join(
                        " ",
                        IntStream.range(0, conditions.size())
                                .mapToObj(i -> Sql.of("WHEN ", conditions.get(i), " THEN ", result.apply(i)))
                                .toList()),
                " END");
    }

    /** The key column that tells these rows apart best, among those that a plain list of values can search. */
    private static Optional<Integer> sieve(TableMatch match, Side side, List<Row> rows) {
        return match.keyPositions().stream()
                .filter(position -> match.columns(side).get(position).type().searchable()
                        && match.pairs().get(position).hasOneSpelling()
                        && rows.stream().allMatch(row -> row.get(position) != null))
                .max(Comparator.comparingLong(position ->
                        rows.stream().map(row -> row.get(position)).distinct().count()));
    }
}
