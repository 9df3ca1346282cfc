package io.tablediff.repair;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import io.tablediff.connection.Sessions;
import io.tablediff.model.Row;
import io.tablediff.sql.Column;
import io.tablediff.sql.ForeignKey;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import io.tablediff.sql.WriteKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the steps of one transaction. The rows are locked and checked already, so a key is enough to name each. */
final class StepWriter implements UnitWriter.Sink {
    private static final int VALUES_PER_INSERT = 10_000;
    private static final int BYTES_PER_STATEMENT = 1 << 20;

    private final Sessions sessions;
    private final Session session;
    private final Map<Edit, LockedRow> locked;
    private final boolean allowCascades;
    private final List<Sql> statements = new ArrayList<>();
    private List<Step> together = List.of();
    private long sent;

    // Neighbouring writes of one shape become one statement: inserts always, others where each would scan the table.
    private final List<Sql> insertRows = new ArrayList<>();
    private final List<Step> scanningSteps = new ArrayList<>();
    private @Nullable Shape shape;
    private long bytes;

    private record Shape(WrittenTable table, WriteKind kind, List<Column> extra, List<Integer> assigned) {}

    StepWriter(Sessions sessions, Session session, Map<Edit, LockedRow> locked, boolean allowCascades) {
        this.sessions = sessions;
        this.session = session;
        this.locked = locked;
        this.allowCascades = allowCascades;
    }

    @Override
    public void write(Step step) {
        LockedRow row = requireNonNull(locked.get(step.edit()));
        if (step.kind() == WriteKind.INSERT) {
            row.applied().forEach(fix -> insert(step, extras(row, fix)));
        } else if (sharesScan(step)) {
            join(
                    new Shape(step.edit().destination(), step.kind(), List.of(), step.assigned()),
                    scanningSteps.size() < TableScans.rowsPerStatement(step));
            scanningSteps.add(step);
            bytes += step.edit().row().bytes();
        } else {
            endShape();
            statements.addAll(statements(step));
        }
    }

    @Override
    public List<Sql> statements(Step step) {
        LockedRow row = requireNonNull(locked.get(step.edit()));
        FixSql sql = FixSql.of(step.edit());
        Row from = step.from();
        if (from == null) {
            return row.applied().stream()
                    .map(fix -> extras(row, fix))
                    .map(extras ->
                            Sql.of(sql.insertInto(List.copyOf(extras.keySet())), " VALUES ", values(step, extras)))
                    .toList();
        }
        refuseCascade(step, sql.hasKey(from));
        if (step.to() != null) {
            return step.assigned().isEmpty() ? List.of() : List.of(sql.update(step, sql.hasKey(from)));
        }
        return sql.match().keyed() ? List.of(sql.delete(sql.hasKey(from))) : deleteCopies(sql, row);
    }

    @Override
    public void run(Sql statement) {
        flush();
        session.update(statement);
    }

    @Override
    public void check(References.Check check) {
        flush();
        if (session.queryLong(check.orphans()) > 0) {
            throw new RowException(check.problem(), RowException.Reach.CONFLICT);
        }
    }

    @Override
    public void together(List<Step> steps) {
        together = steps;
    }

    void flush() {
        endShape();
        send();
    }

    /** How many inserts, updates and deletes have been sent. */
    long sent() {
        return sent;
    }

    private void send() {
        session.write(statements);
        sent += statements.size();
        statements.clear();
    }

    private boolean sharesScan(Step step) {
        WrittenTable table = step.edit().destination();
        return TableScans.needed(table.match(), table.side())
                && table.writes().takesLongStatements()
                && locked.size() > 1
                && table.constraints(sessions).rules().isEmpty()
                && Cascades.setOffBy(sessions, step, allowCascades).isEmpty()
                && (step.to() == null
                        ? step.edit().copiesAfter() == 0
                        : !step.assigned().isEmpty());
    }

    private void insert(Step step, Map<Column, @Nullable String> extras) {
        WrittenTable table = step.edit().destination();
        Row row = requireNonNull(step.to());
        boolean room = table.writes().insertsManyRows()
                && insertRows.size() * (row.size() + extras.size()) < VALUES_PER_INSERT;
        join(new Shape(table, WriteKind.INSERT, List.copyOf(extras.keySet()), List.of()), room);
        insertRows.add(values(step, extras));
        bytes += row.bytes() + (extras.isEmpty() ? 0 : new Row(extras.values().toArray(new String[0])).bytes());
    }

    private static Sql values(Step step, Map<Column, @Nullable String> extras) {
        Row compared = requireNonNull(step.to());
        Row row = extras.isEmpty()
                ? compared
                : new Row(Stream.concat(compared.values().stream(), extras.values().stream())
                        .toArray(String[]::new));
        return Sql.of("(", FixSql.of(step.edit()).values(row, List.copyOf(extras.keySet())), ")");
    }

    private void join(Shape next, boolean room) {
        if (!room || bytes >= BYTES_PER_STATEMENT || !next.equals(shape)) {
            endShape();
            shape = next;
        }
    }

    private void endShape() {
        if (shape == null) {
            return;
        }
        if (shape.kind() == WriteKind.INSERT) {
            statements.add(
                    Sql.of(shape.table().sql().insertInto(shape.extra()), " VALUES ", Sql.join(", ", insertRows)));
        } else {
            scan(shape.table(), shape.kind());
        }
        // Many copies of a row must not pile up as statements.
        if (insertRows.size() > 1 || statements.size() >= VALUES_PER_INSERT) {
            send();
        }
        insertRows.clear();
        scanningSteps.clear();
        shape = null;
        bytes = 0;
    }

    /** The read-back sees only the rows that were meant, so the count must show that no other was hit. */
    private void scan(WrittenTable table, WriteKind kind) {
        send();
        long meant = scanningSteps.stream()
                .mapToLong(step -> requireNonNull(locked.get(step.edit())).count())
                .sum();
        int hit = session.update(
                kind == WriteKind.DELETE
                        ? TableScans.delete(table, scanningSteps)
                        : TableScans.update(table, scanningSteps));
        sent++;
        if (hit > meant) {
            throw new RowException("The write would change " + hit + " rows and not " + meant);
        }
    }

    /** Copies may differ in columns that are not compared, so each is named by all its values. */
    private List<Sql> deleteCopies(FixSql sql, LockedRow row) {
        Table table = row.edit().written();
        List<Column> extra = sql.match().uncompared(sql.side());
        Multiset<Row> doomed = LinkedHashMultiset.create(row.written().subList(0, row.count()));
        List<Sql> deletes = new ArrayList<>();
        doomed.forEachEntry((copy, count) -> session.dialect()
                .writes()
                .deleteSome(table, sql.isExactly(copy, extra), count)
                .ifPresent(deletes::add));
        if (!deletes.isEmpty()) {
            return deletes;
        }
        // Standard SQL cannot tell identical rows apart: all go, and those that should stay are put back.
        flush();
        for (Row copy : doomed.elementSet()) {
            long named = session.queryLong(
                    Sql.of("SELECT COUNT(*) FROM ", table.quoted(), " WHERE ", sql.isExactly(copy, extra)));
            if (named != Collections.frequency(row.written(), copy)) {
                throw new RowException(
                        "The table has no key, and its collation cannot tell this row from others that must stay");
            }
            deletes.add(sql.delete(sql.isExactly(copy, extra)));
        }
        row.written().stream()
                .skip(doomed.size())
                .filter(doomed::contains)
                .forEach(copy -> deletes.add(Sql.of(sql.insertInto(extra), " VALUES (", sql.values(copy, extra), ")")));
        return deletes;
    }

    /** Asked just before the write, since earlier steps may have taken the children away. */
    private void refuseCascade(Step step, Sql row) {
        for (ForeignKey key : Cascades.setOffBy(sessions, step, allowCascades)) {
            flush();
            if (session.queryLong(Cascades.countChildren(step.edit().written(), key, row, together)) > 0) {
                throw new RowException(Cascades.refusal(key), RowException.Reach.CONFLICT);
            }
        }
    }

    private static Map<Column, @Nullable String> extras(LockedRow row, Fix fix) {
        if (fix.restore().isEmpty()) {
            return row.extras();
        }
        Map<Column, @Nullable String> extras = new LinkedHashMap<>();
        fix.table().match().uncompared(row.edit().side()).stream()
                .filter(column -> fix.restore().containsKey(column.name()))
                .forEach(column -> extras.put(column, fix.restore().get(column.name())));
        return extras;
    }
}
