package io.tablediff.repair;

import io.tablediff.connection.Sessions;
import io.tablediff.model.DiffKind;
import io.tablediff.settings.SyncPolicy;
import io.tablediff.sql.Access;
import io.tablediff.sql.Column;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Relaxation;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.WriteKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Asks a database, without writing, whether the account may do what a repair would. */
record WriteRights(Sessions sessions, WrittenTable written, SyncPolicy policy) {
    private static final Sql NO_ROW = Sql.of("1 = 0");

    /** A sentence for each kind of write that would be refused. Empty also where an engine cannot be asked. */
    List<String> missing(Demand demand) {
        if (!written.writes().explainChecksRights()) {
            return List.of();
        }
        // Every write first locks its rows, which takes a right of its own. MySQL does not check that under EXPLAIN.
        Optional<String> lock = refusal(Sql.of(
                "SELECT 1 FROM ",
                written.table().quoted(),
                Sql.where(NO_ROW),
                written.writes().lockClause()));
        List<String> refusals = new ArrayList<>();
        for (DiffKind kind : demand.mendedIn(written, policy)) {
            WriteKind write = Demand.write(kind, written.side());
            statement(write, demand)
                    .flatMap(sql ->
                            refusal(Sql.of("EXPLAIN ", sql)).or(() -> lock).or(() -> unreadColumn(write)))
                    .ifPresent(cause -> refusals.add("A repair of " + kind.label() + " rows would fail. " + cause
                            + "; grant the right, or change the sync policy"));
        }
        // The catalog is read next, which must not be done with the brief lock waits of a writing session.
        sessions.release();
        return refusals;
    }

    Optional<String> refusalOf(Relaxation.Switch relaxation) {
        Session session = session();
        Optional<String> refusal = refusal(() -> session.update(Sql.of(relaxation.on())));
        sessions.release();
        return refusal.map(cause -> "the account lacks the right (" + cause + ")");
    }

    /** The undo record of a deleted row, or of a row without a key, also holds the columns that are not compared. */
    private Optional<String> unreadColumn(WriteKind write) {
        return written.match().uncompared(written.side()).stream()
                .filter(column -> write == WriteKind.DELETE || !written.match().keyed())
                .filter(column -> refusal(Sql.of(
                                "SELECT ",
                                column.quoted(),
                                " FROM ",
                                written.table().quoted(),
                                Sql.where(NO_ROW)))
                        .isPresent())
                .findFirst()
                .map(column -> "Its undo records need the column " + column.name() + " of the " + written.database()
                        + ", which this account may not read");
    }

    private Optional<String> refusal(Sql query) {
        return refusal(() -> session().query(query, row -> true));
    }

    private Optional<String> refusal(Runnable probe) {
        try {
            probe.run();
            return Optional.empty();
        } catch (DatabaseException e) {
            if (e.reason() == DatabaseException.Cause.OUTAGE) {
                throw e;
            }
            session().rollback();
            return e.reason() == DatabaseException.Cause.REFUSED
                    ? Optional.ofNullable(e.getMessage())
                    : Optional.empty();
        }
    }

    private Session session() {
        return sessions.on(written.database(), Access.WRITE);
    }

    /** Empty if there is no column that such a write could assign. */
    private Optional<Sql> statement(WriteKind write, Demand demand) {
        String table = written.table().quoted();
        List<Column> columns = written.match().columns(written.side());
        return switch (write) {
            case DELETE -> Optional.of(written.sql().delete(NO_ROW));
            case INSERT ->
                Optional.of(Sql.of(
                        written.sql().insertInto(List.of()),
                        " SELECT ",
                        Sql.join(
                                ", ",
                                columns.stream()
                                        .filter(FixSql::isWritable)
                                        .map(Column::quoted)
                                        .toList()),
                        " FROM ",
                        table,
                        Sql.where(NO_ROW)));
            case UPDATE ->
                Optional.of(written.match().allPositions().stream()
                                .filter(demand::changes)
                                .map(columns::get)
                                .filter(column -> FixSql.isWritable(column) && !column.is(Column.Trait.INSERT_ONLY))
                                .map(column -> column.quoted() + " = " + column.quoted())
                                .toList())
                        .filter(assignments -> !assignments.isEmpty())
                        .map(assignments ->
                                Sql.of("UPDATE ", table, " SET ", Sql.join(", ", assignments), Sql.where(NO_ROW)));
        };
    }
}
