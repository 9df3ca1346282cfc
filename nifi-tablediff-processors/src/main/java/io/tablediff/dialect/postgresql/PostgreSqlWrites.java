package io.tablediff.dialect.postgresql;

import io.tablediff.sql.Column;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import io.tablediff.sql.Writes;
import java.util.List;
import java.util.Optional;

/** Locks and writes on PostgreSQL. */
final class PostgreSqlWrites implements Writes {
    @Override
    public String identityOverride(Table table) {
        return table.columns().stream().anyMatch(column -> column.is(Column.Trait.IDENTITY))
                ? " OVERRIDING SYSTEM VALUE"
                : "";
    }

    @Override
    public boolean explainChecksRights() {
        return true;
    }

    @Override
    public boolean insertsManyRows() {
        return true;
    }

    @Override
    public Optional<Sql> deleteOne(Table table, Sql condition) {
        return Optional.of(Sql.of(
                "DELETE FROM ",
                table.quoted(),
                " WHERE (tableoid, ctid) = (SELECT tableoid, ctid FROM ",
                table.quoted(),
                " WHERE ",
                condition,
                " LIMIT 1) AND ",
                condition));
    }

    @Override
    public List<String> scriptOpening() {
        return List.of("SET client_encoding = 'UTF8'", "BEGIN", PostgreSqlDialect.VALUE_SETTINGS);
    }
}
