package io.tablediff.repair;

import io.tablediff.connection.Sessions;
import io.tablediff.model.DiffKind;
import io.tablediff.model.Side;
import io.tablediff.plan.TableMatch;
import io.tablediff.settings.SyncPolicy;
import io.tablediff.sql.Access;
import io.tablediff.sql.Column;
import io.tablediff.sql.DatabaseException;
import io.tablediff.sql.Session;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Asks the databases, without writing, whether a repair under the sync policy would be allowed. */
public final class WriteRights {
    private static final Sql NO_ROW = Sql.of("1 = 0");

    private WriteRights() {}

    /** A sentence for each kind of write that would be refused. Empty also where an engine cannot be asked. */
    public static List<String> missing(Sessions sessions, TableMatch match, SyncPolicy policy) {
        List<String> refusals = new ArrayList<>();
        for (DiffKind kind : DiffKind.values()) {
            policy.writtenSide(kind)
                    .filter(side -> match.table(side).dialect().writes().explainChecksRights())
                    .ifPresent(side -> write(match, side, kind)
                            .flatMap(write -> refusal(sessions.on(side, Access.WRITE), Sql.of("EXPLAIN ", write))
                                    .or(() -> refusal(sessions.on(side), lock(match.table(side)))))
                            .ifPresent(cause ->
                                    refusals.add("A repair of " + kind.label() + " rows would fail. " + cause)));
        }
        sessions.release();
        return refusals;
    }

    private static Optional<String> refusal(Session session, Sql probe) {
        try {
            session.query(probe, row -> true);
            return Optional.empty();
        } catch (DatabaseException e) {
            session.rollback();
            return e.reason() == DatabaseException.Cause.REFUSED
                    ? Optional.ofNullable(e.getMessage())
                    : Optional.empty();
        }
    }

    /** Every write first locks its rows, which takes a right of its own. MySQL does not check that under EXPLAIN. */
    private static Sql lock(Table table) {
        return Sql.of(
                "SELECT 1 FROM ",
                table.quoted(),
                Sql.where(NO_ROW),
                table.dialect().writes().lockClause());
    }

    /** Empty if there is no column that such a write could assign. */
    private static Optional<Sql> write(TableMatch match, Side side, DiffKind kind) {
        FixSql sql = new FixSql(match, side);
        String table = match.table(side).quoted();
        List<Column> writable =
                match.columns(side).stream().filter(FixSql::isWritable).toList();
        if (kind == DiffKind.CHANGED) {
            List<String> assignments = writable.stream()
                    .filter(column -> match.keyed()
                            && !match.keyNames(side).contains(column.name())
                            && !column.is(Column.Trait.IDENTITY))
                    .map(column -> column.quoted() + " = " + column.quoted())
                    .toList();
            return assignments.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Sql.of("UPDATE ", table, " SET ", Sql.join(", ", assignments), Sql.where(NO_ROW)));
        }
        if (kind == DiffKind.onlyOn(side)) {
            return Optional.of(sql.delete(NO_ROW));
        }
        Sql columns = Sql.join(", ", writable.stream().map(Column::quoted).toList());
        return Optional.of(Sql.of(sql.insertInto(List.of()), " SELECT ", columns, " FROM ", table, Sql.where(NO_ROW)));
    }
}
