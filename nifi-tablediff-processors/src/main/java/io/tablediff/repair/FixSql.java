package io.tablediff.repair;

import static java.util.Objects.requireNonNull;

import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.TableMatch;
import io.tablediff.sql.Column;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The statements for one written table, shared by direct repair and by scripts. */
record FixSql(TableMatch match, Side side) {
    static FixSql of(Edit edit) {
        return new FixSql(edit.table().match(), edit.side());
    }

    /** Up to and including the list of columns, which are the compared ones and then the extra ones. */
    Sql insertInto(List<Column> extra) {
        List<String> names = Stream.concat(match.columns(side).stream(), extra.stream())
                .filter(FixSql::isWritable)
                .map(Column::quoted)
                .toList();
        return Sql.of(
                "INSERT INTO ",
                table().quoted(),
                " (",
                String.join(", ", names),
                ")",
                table().dialect().identityOverride(table()));
    }

    /** The row holds the compared values and then the extra ones. */
    Sql values(Row row, List<Column> extra) {
        List<Sql> values = new ArrayList<>();
        for (int i = 0; i < row.size(); i++) {
            if (isWritable(column(i, extra))) {
                values.add(column(i, extra).bind(row.get(i)));
            }
        }
        return Sql.join(", ", values);
    }

    Sql update(Step step, Sql condition) {
        Row to = requireNonNull(step.to());
        List<Column> assigned =
                step.assigned().stream().map(match.columns(side)::get).toList();
        List<Sql> assignments = new ArrayList<>();
        for (int position : step.assigned()) {
            Column column = match.columns(side).get(position);
            assignments.add(Sql.of(column.quoted(), " = ", column.bind(to.get(position))));
        }
        table().columns().stream()
                .filter(column -> column.is(Column.Trait.AUTO_UPDATING) && !assigned.contains(column))
                .forEach(column -> assignments.add(Sql.of(column.quoted(), " = ", column.quoted())));
        return Sql.of("UPDATE ", table().quoted(), " SET ", Sql.join(", ", assignments), " WHERE ", condition);
    }

    Sql delete(Sql condition) {
        return Sql.of("DELETE FROM ", table().quoted(), " WHERE ", condition);
    }

    Sql hasKey(Row row) {
        return matches(row, match.keyPositions().stream(), List.of());
    }

    /** Holds for rows with exactly these values. Generated columns follow from the others, and lag behind a step. */
    Sql isExactly(Row row, List<Column> extra) {
        return matches(
                row,
                IntStream.range(0, row.size())
                        .boxed()
                        .filter(i -> isWritable(column(i, extra))
                                || (match.keyed() && match.keyPositions().contains(i))),
                extra);
    }

    private Sql matches(Row row, Stream<Integer> positions, List<Column> extra) {
        return Sql.and(positions
                .map(i -> column(i, extra).type().matches(column(i, extra).quoted(), row.get(i)))
                .toList());
    }

    private Column column(int position, List<Column> extra) {
        List<Column> compared = match.columns(side);
        return position < compared.size() ? compared.get(position) : extra.get(position - compared.size());
    }

    private Table table() {
        return match.table(side);
    }

    static boolean isWritable(Column column) {
        return !column.is(Column.Trait.GENERATED);
    }
}
