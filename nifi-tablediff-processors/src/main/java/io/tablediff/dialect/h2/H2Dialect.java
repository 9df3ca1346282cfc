package io.tablediff.dialect.h2;

import io.tablediff.dialect.generic.GenericDialect;
import io.tablediff.sql.Sql;
import io.tablediff.sql.Table;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Optional;

/** H2 2.x. */
public final class H2Dialect extends GenericDialect {
    public H2Dialect(DatabaseMetaData metadata) throws SQLException {
        super(metadata);
    }

    @Override
    public Optional<Sql> deleteOne(Table table, Sql condition) {
        return Optional.of(Sql.of("DELETE FROM ", table.quoted(), " WHERE ", condition, " FETCH FIRST ROW ONLY"));
    }
}
