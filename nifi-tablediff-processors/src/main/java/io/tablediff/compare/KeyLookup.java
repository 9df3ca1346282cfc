package io.tablediff.compare;

import com.google.common.collect.Lists;
import io.tablediff.connection.BoundedReads;
import io.tablediff.connection.Sessions;
import io.tablediff.diff.Difference;
import io.tablediff.model.Row;
import io.tablediff.model.Side;
import io.tablediff.plan.TableMatch;
import io.tablediff.sql.Column;
import io.tablediff.sql.Cursor;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the present state of given rows on one side, outside any range or filter. The database narrows; Java matches. */
public final class KeyLookup {
    /** Rows without a key are searched by a few of their columns. */
    private static final int KEYLESS_SEARCH_COLUMNS = 6;

    private static final int MOST_VALUES = 2_000;

    private final TableMatch match;
    private final Side side;
    private final List<Integer> searched;

    public KeyLookup(TableMatch match, Side side) {
        this.match = match;
        this.side = side;
        Set<String> indexed = match.table(side).indexes().stream()
                .flatMap(index -> index.columns().stream())
                .collect(Collectors.toSet());
        this.searched = match.keyed()
                ? match.keyPositions()
                : match.keyPositions().stream()
                        .filter(position -> match.pairs().get(position).hasOneSpelling())
                        .sorted(Comparator.comparing((Integer position) ->
                                        !indexed.contains(column(position).name()))
                                .thenComparing(
                                        position -> column(position).type().size() != null))
                        .limit(KEYLESS_SEARCH_COLUMNS)
                        .toList();
    }

    public Map<Row, List<Row>> find(Session session, List<Difference> wanted) {
        return find(session, wanted, List.of(), "");
    }

    /**
     * The copies of each wanted row by its identity; rows that are not there have no entry.
     *
     * @param extra columns to read after the compared ones
     * @param suffix ends each statement, for instance to lock the rows
     */
    public Map<Row, List<Row>> find(Session session, List<Difference> wanted, List<Column> extra, String suffix) {
        Set<Row> identities = identities(wanted);
        Map<Row, List<Row>> found = new HashMap<>();
        for (Sql from : statements(wanted)) {
            // Two statements can return the same row when the collation confuses their keys.
            Map<Row, List<Row>> batch = new HashMap<>();
            try (Cursor cursor = session.open(columns(extra), Sql.of(from, suffix), match.keyed() ? 0 : 100, 0)) {
                cursor.forEach(row -> {
                    Row identity = match.identity(side, row);
                    if (identities.contains(identity)) {
                        List<Row> copies = batch.computeIfAbsent(identity, absent -> new ArrayList<>(1));
                        copies.add(!copies.isEmpty() && copies.getLast().equals(row) ? copies.getLast() : row);
                    }
                });
            }
            batch.forEach((identity, copies) ->
                    found.merge(identity, copies, (one, other) -> one.size() >= other.size() ? one : other));
        }
        return found;
    }

    /** Streams the rows that have a wanted key, in memory that is bounded by bytes. */
    void stream(Sessions sessions, List<Difference> wanted, List<Column> extra, Consumer<Row> found) {
        Set<Row> unseen = identities(wanted);
        for (Sql from : statements(wanted)) {
            // A collation can bring rows that were not asked for, and one row in two statements.
            Set<Row> seen = new HashSet<>();
            try (Cursor cursor = BoundedReads.open(sessions, side, columns(extra), from)) {
                cursor.forEach(row -> {
                    Row identity = match.identity(side, row);
                    if (unseen.contains(identity)) {
                        seen.add(identity);
                        found.accept(row);
                    }
                });
            }
            unseen.removeAll(seen);
        }
    }

    /** FROM and WHERE clauses that together select at least the wanted rows. */
    public List<Sql> statements(List<Difference> wanted) {
        Table table = match.table(side);
        List<Row> keys = wanted.stream()
                .flatMap(row -> searchValues(row).stream())
                .distinct()
                .toList();
        int perStatement = Math.clamp(
                MOST_VALUES / Math.max(1, searched.size()), 1, table.dialect().keysPerLookup());
        return Lists.partition(keys, perStatement).stream()
                .map(batch ->
                        Sql.of(" FROM ", table.quoted(), Sql.where(enclosed(condition(batch)), match.present(side))))
                .toList();
    }

    private Set<Row> identities(List<Difference> rows) {
        return rows.stream().map(row -> row.identity(match)).collect(Collectors.toCollection(HashSet::new));
    }

    private List<Column> columns(List<Column> extra) {
        return extra.isEmpty()
                ? match.columns(side)
                : Stream.concat(match.columns(side).stream(), extra.stream()).toList();
    }

    /** Each spelling that the key may have here. None if this side's columns cannot hold it. */
    private List<Row> searchValues(Difference row) {
        Row own = row.row(side);
        List<Row> keys = List.of(new Row(new String[searched.size()]));
        for (int i = 0; i < searched.size(); i++) {
            int position = searched.get(i);
            String value = (own == null ? row.leadingRow() : own).get(position);
            if (value != null) {
                List<Row> longer = new ArrayList<>(1);
                for (String spelling : own != null
                        ? List.of(value)
                        : match.pairs().get(position).spellings(side.other(), value)) {
                    for (Row key : keys) {
                        longer.add(key.with(i, spelling));
                    }
                }
                keys = longer;
            }
        }
        return keys;
    }

    private Sql condition(List<Row> keys) {
        if (searched.isEmpty()) {
            return Sql.EMPTY;
        }
        List<Column> columns = searched.stream().map(this::column).toList();
        boolean byEquality = columns.stream().allMatch(column -> column.type().searchable())
                && keys.stream().noneMatch(key -> key.values().contains(null));
        Optional<Sql> listed = byEquality ? listed(columns, keys) : Optional.empty();
        return listed.orElseGet(() -> Sql.join(
                " OR ",
                Lists.transform(
                        keys,
                        key -> Sql.of(
                                "(",
                                Sql.and(IntStream.range(0, key.size())
                                        .mapToObj(i -> columns.get(i)
                                                .type()
                                                .search(columns.get(i).quoted(), key.get(i)))
                                        .toList()),
                                ")"))));
    }

    private Optional<Sql> listed(List<Column> columns, List<Row> keys) {
        if (columns.size() > 1) {
            return match.table(side).dialect().rowIn(columns, keys);
        }
        Column only = columns.getFirst();
        return Optional.of(Sql.of(
                only.quoted(), " IN (", Sql.join(", ", Lists.transform(keys, key -> only.bind(key.get(0)))), ")"));
    }

    private static Sql enclosed(Sql condition) {
        return condition.isEmpty() ? condition : Sql.of("(", condition, ")");
    }

    private Column column(int position) {
        return match.columns(side).get(position);
    }
}
