package io.tablediff.repair;

import static java.util.Objects.requireNonNull;

import io.tablediff.connection.Sessions;
import io.tablediff.model.Row;
import io.tablediff.sql.Column;
import io.tablediff.sql.ForeignKey;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the steps of one transaction. The rows are locked and checked already, so a key is enough to name each. */
final class StepWriter {
    private static final int VALUES_PER_INSERT = 10_000;
    private static final int BYTES_PER_INSERT = 1 << 20;

    private final Sessions sessions;
    private final Session session;
    private final boolean allowCascades;
    private final List<Sql> statements = new ArrayList<>();

    // Neighbouring inserts into the same columns become one statement.
    private final List<Sql> insertRows = new ArrayList<>();
    private List<Object> insertShape = List.of();
    private Sql insertHead = Sql.EMPTY;
    private long insertBytes;

    StepWriter(Sessions sessions, Session session, boolean allowCascades) {
        this.sessions = sessions;
        this.session = session;
        this.allowCascades = allowCascades;
    }

    void add(Step step, LockedRow locked) {
        FixSql sql = FixSql.of(step.edit());
        Row from = step.from();
        Row to = step.to();
        if (from == null) {
            locked.applied().forEach(fix -> insert(sql, requireNonNull(to), extras(locked, fix)));
            return;
        }
        endInsert();
        refuseCascade(step, sql.hasKey(from));
        if (to != null) {
            if (!step.assigned().isEmpty()) {
                statements.add(sql.update(step, sql.hasKey(from)));
            }
        } else if (sql.match().keyed()) {
            statements.add(sql.delete(sql.hasKey(from)));
        } else {
            deleteCopies(sql, locked);
        }
    }

    void flush() {
        endInsert();
        session.write(statements);
        statements.clear();
    }

    private void insert(FixSql sql, Row compared, Map<Column, @Nullable String> extras) {
        List<Column> extra = List.copyOf(extras.keySet());
        Row row = extra.isEmpty()
                ? compared
                : new Row(Stream.concat(compared.values().stream(), extras.values().stream())
                        .toArray(String[]::new));
        List<Object> shape = List.of(sql, extra);
        boolean full = insertRows.size() * row.size() >= VALUES_PER_INSERT
                || insertBytes >= BYTES_PER_INSERT
                || !session.dialect().writes().insertsManyRows();
        if (full || insertRows.isEmpty() || !shape.equals(insertShape)) {
            endInsert();
            insertShape = shape;
            insertHead = sql.insertInto(extra);
        }
        insertRows.add(Sql.of("(", sql.values(row, extra), ")"));
        insertBytes += row.bytes();
    }

    private void endInsert() {
        if (!insertRows.isEmpty()) {
            statements.add(Sql.of(insertHead, " VALUES ", Sql.join(", ", insertRows)));
        }
        insertRows.clear();
        insertBytes = 0;
    }

    /** Copies may differ in columns that are not compared, so each is named by all its values. */
    private void deleteCopies(FixSql sql, LockedRow locked) {
        Table table = locked.edit().written();
        List<Column> extra = sql.match().uncompared(sql.side());
        List<Row> doomed = locked.written().subList(0, locked.count());
        List<Optional<Sql>> singly = doomed.stream()
                .map(row -> session.dialect().writes().deleteOne(table, sql.isExactly(row, extra)))
                .toList();
        if (singly.getFirst().isPresent()) {
            singly.forEach(delete -> statements.add(delete.orElseThrow()));
            return;
        }
        // Standard SQL cannot tell identical rows apart: all go, and those that should stay are put back.
        Set<Row> removed = new LinkedHashSet<>(doomed);
        flush();
        for (Row row : removed) {
            long named = session.queryLong(
                    Sql.of("SELECT COUNT(*) FROM ", table.quoted(), " WHERE ", sql.isExactly(row, extra)));
            if (named != Collections.frequency(locked.written(), row)) {
                throw new RowException(
                        "The table has no key, and its collation cannot tell this row from others that must stay",
                        false);
            }
        }
        removed.forEach(row -> statements.add(sql.delete(sql.isExactly(row, extra))));
        locked.written().stream()
                .skip(doomed.size())
                .filter(removed::contains)
                .forEach(
                        row -> statements.add(Sql.of(sql.insertInto(extra), " VALUES (", sql.values(row, extra), ")")));
    }

    /** Asked just before the write, since earlier steps may have taken the children away. */
    private void refuseCascade(Step step, Sql row) {
        for (ForeignKey key : Cascades.setOffBy(sessions, step, allowCascades)) {
            flush();
            if (session.queryLong(Cascades.countChildren(step.edit().written(), key, row)) > 0) {
                throw new RowException(Cascades.refusal(key), true);
            }
        }
    }

    private static Map<Column, @Nullable String> extras(LockedRow locked, Fix fix) {
        if (fix.restore().isEmpty()) {
            return locked.extras();
        }
        Map<Column, @Nullable String> extras = new LinkedHashMap<>();
        fix.table().match().uncompared(locked.edit().side()).stream()
                .filter(column -> fix.restore().containsKey(column.name()))
                .forEach(column -> extras.put(column, fix.restore().get(column.name())));
        return extras;
    }
}
