package io.tablediff.repair;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Row;
import io.tablediff.plan.TableMatch;
import io.tablediff.sql.Column;
import io.tablediff.sql.Computed;
import io.tablediff.sql.Cursor;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Selectable;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.UniqueRule;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Asks the database which stored rows are in the way of new values, under a partial, expression, prefix or exclusion
 * constraint. For a unique index on {@code lower(login) WHERE active}:
 *
 * <pre>{@code
 * SELECT tablediff_n, id
 * FROM (SELECT tablediff_n, (lower(login)) AS tablediff_0
 *       FROM (SELECT 0 AS tablediff_n, login, active FROM t WHERE 1 = 0 UNION ALL SELECT 0, ?, ? UNION ALL ...) wanted
 *       WHERE active) a
 * JOIN (SELECT id, (lower(login)) AS tablediff_0 FROM t WHERE active) b ON b.tablediff_0 = a.tablediff_0
 * }</pre>
 *
 * The empty first branch gives the values their columns' types and collations.
 */
record Collisions(Sessions sessions, WrittenTable table, Constraints.Rule rule) {
    private static final int ROWS_PER_QUERY = 200;
    private static final Computed NUMBER = new Computed(Sql.of("tablediff_n"), ResultSet::getString, 1);

    /** The identities of the stored rows that each of these rows collides with, by its number in the list. */
    ListMultimap<Integer, Row> find(List<Row> rows) {
        TableMatch match = table.match();
        List<Selectable> columns = new ArrayList<>(match.keyColumns(table.side()));
        columns.add(NUMBER);
        ListMultimap<Integer, Row> found = ArrayListMultimap.create();
        Session session = sessions.on(table.database());
        for (List<Integer> numbers :
                Lists.partition(IntStream.range(0, rows.size()).boxed().toList(), ROWS_PER_QUERY)) {
            try (Cursor cursor = session.open(columns, from(rows, numbers), 0, 0)) {
                cursor.forEach(row -> found.put(
                        Integer.valueOf(requireNonNull(row.get(row.size() - 1))),
                        match.identity(table.side(), match.withKey(row))));
            } catch (DatabaseException e) {
                if (e.isTransient()) {
                    throw e;
                }
                // Such as an expression that fails on one of the values. The write will then tell.
                session.rollback();
            }
        }
        return found;
    }

    private Sql from(List<Row> rows, List<Integer> numbers) {
        UniqueRule unique = requireNonNull(rule.computed());
        List<Column> read = rule.positions().stream()
                .map(table.match().columns(table.side())::get)
                .toList();
        List<Sql> wanted = Lists.newArrayList(Sql.of(
                "SELECT 0 AS tablediff_n, ",
                names(read),
                " FROM ",
                table.table().quoted(),
                " WHERE 1 = 0"));
        numbers.forEach(number -> wanted.add(Sql.of(
                "SELECT " + number + ", ",
                Sql.join(", ", Column.bind(read, rows.get(number).select(rule.positions()))))));
        StringBuilder expanded = new StringBuilder();
        StringBuilder indexed = new StringBuilder();
        List<String> collides = new ArrayList<>();
        for (UniqueRule.Term term : unique.terms()) {
            String alias = "tablediff_" + collides.size();
            expanded.append(", (").append(term.expanded()).append(") AS ").append(alias);
            indexed.append(", (").append(term.indexed()).append(") AS ").append(alias);
            collides.add("b." + alias + " " + term.operator() + " a." + alias);
        }
        String where = unique.predicate().isEmpty() ? "" : " WHERE " + unique.predicate();
        return Sql.of(
                " FROM (SELECT tablediff_n" + expanded + " FROM (",
                Sql.join(" UNION ALL ", wanted),
                ") wanted" + where + ") a",
                " JOIN (SELECT ",
                names(table.match().keyColumns(table.side())),
                indexed + " FROM ",
                table.table().quoted(),
                where + ") b",
                " ON ",
                Sql.join(" AND ", collides));
    }

    private static Sql names(List<Column> columns) {
        return Sql.join(", ", Lists.transform(columns, Column::quoted));
    }
}
